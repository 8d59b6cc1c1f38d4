description: Embeds with the unquantized all-MiniLM-L6-v2, a larger download than `minilm` that indexes more slowly.

components:
  embedder:
    type: brain_components.embedders.onnx.OnnxDocumentEmbedder
    init_parameters: &model
      model: Xenova/all-MiniLM-L6-v2
      model_file: onnx/model.onnx
      lazy_load: true
  query_embedder:
    type: brain_components.embedders.onnx.OnnxTextEmbedder
    init_parameters: *model
