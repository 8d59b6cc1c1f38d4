# `--rerank` turns this on for one command. Any Haystack ranker can stand here: `brain pipelines edit rerank`.
description: Blends a cross-encoder's opinion into the order.

components:
  reranker:
    init_parameters:
      least_span: 15  # in this model's logits; make it 0 for another
      ranker:
        type: brain_components.retrievers.cross_encoder_ranker.CrossEncoderRanker
        init_parameters:
          model: cross-encoder/ms-marco-MiniLM-L6-v2
          english_only: true
