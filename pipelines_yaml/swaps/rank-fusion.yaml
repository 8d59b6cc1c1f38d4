description: Fuses keywords and meaning by rank (reciprocal rank fusion) and not by score.

components:
  retriever:
    init_parameters:
      fusion: ranks
