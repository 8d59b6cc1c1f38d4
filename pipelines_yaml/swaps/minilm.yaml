# A brain that was begun when this was the default embedder keeps it, until `brain pipelines use --off minilm`.
description: Embeds with all-MiniLM-L6-v2, which indexes over twice as fast and finds somewhat less.

components:
  embedder:
    type: brain_components.embedders.onnx.OnnxDocumentEmbedder
    init_parameters: &model
      model: Xenova/all-MiniLM-L6-v2
      model_file: onnx/model_quantized.onnx
      lazy_load: true
  query_embedder:
    type: brain_components.embedders.onnx.OnnxTextEmbedder
    init_parameters:
      <<: *model
      engine: onnxruntime  # the same vectors as fastembed gives, with a quicker start
