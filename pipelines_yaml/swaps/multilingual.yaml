# `brain index` turns this on by itself when a fifth of the notes are not in English, unless you have turned it off or
# chosen an embedder.
description: Embeds many languages, and finds a note in one by a query in another. A 220 MB download.
skip_missing: true  # An edited graph may not have them all.

components:
  splitter:
    init_parameters:
      max_tokens: 384  # Most languages take half as many tokens again as English.
      tokenizer: &model ibm-granite/granite-embedding-97m-multilingual-r2
  embedder:
    type: brain_components.embedders.onnx.OnnxDocumentEmbedder
    init_parameters: &parameters
      model: *model
      model_file: null  # built from the checkpoint
      pooling: cls
      lazy_load: true
      engine: onnxruntime
  query_embedder:
    type: brain_components.embedders.onnx.OnnxTextEmbedder
    init_parameters: *parameters
  retriever:
    init_parameters:
      foreign_keyword_weight: null
      cross_language: 1.0  # Makes up for the keywords that a note in another language than the query cannot have.
  gate:
    init_parameters:
      threshold: 0.36  # This model puts a question closer to unrelated notes than the English ones do.
  sentences: &compares
    init_parameters:
      embedder:
        type: brain_components.embedders.onnx.OnnxDocumentEmbedder
        init_parameters: *parameters
  rewrite: *compares
