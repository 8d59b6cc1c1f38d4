# A 470 MB download. Keywords are still stemmed as English; if most notes are in one other language, also set
# `language` in index.yaml and search.yaml.
description: Embeds some 50 languages, and finds a note in one by a query in another. Needs the rerank extra.

components:
  # This model reads 128 tokens.
  splitter:
    init_parameters:
      max_tokens: 128
      tokenizer: &model sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  keywords:
    init_parameters:
      average_length: 65
  embedder: &documents
    type: haystack_integrations.components.embedders.sentence_transformers.sentence_transformers_document_embedder.SentenceTransformersDocumentEmbedder
    init_parameters: &parameters
      model: *model
      normalize_embeddings: true
      progress_bar: false
  query_embedder:
    type: haystack_integrations.components.embedders.sentence_transformers.sentence_transformers_text_embedder.SentenceTransformersTextEmbedder
    init_parameters: *parameters
  retriever:
    init_parameters:
      foreign_keyword_weight: null
  sentences:
    init_parameters:
      embedder: *documents
