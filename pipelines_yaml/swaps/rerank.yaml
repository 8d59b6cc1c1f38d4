# `--rerank` turns this on for one command. With a GPU, BAAI/bge-reranker-v2-m3 is stronger and reads many languages:
# name it in `brain pipelines edit rerank`.
description: Blends a cross-encoder's opinion into the order. Needs the rerank extra.

components:
  reranker:
    init_parameters:
      ranker:
        type: haystack_integrations.components.rankers.sentence_transformers.sentence_transformers_similarity.SentenceTransformersSimilarityRanker
        init_parameters:
          model: cross-encoder/ms-marco-MiniLM-L6-v2
          scale_score: false
          batch_size: 4
