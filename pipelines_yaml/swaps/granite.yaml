description: Embeds English with a stronger model, which takes over twice as long to index. A 100 MB download.

components:
  embedder:
    type: brain_components.embedders.onnx.OnnxDocumentEmbedder
    init_parameters: &parameters
      model: ibm-granite/granite-embedding-small-english-r2
      model_file: null  # built from the checkpoint
      pooling: cls
      lazy_load: true
      engine: onnxruntime
  query_embedder:
    type: brain_components.embedders.onnx.OnnxTextEmbedder
    init_parameters: *parameters
