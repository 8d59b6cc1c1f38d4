description: Has the local model correct misread words in OCR text. A rewrite that loses content is thrown away.

components:
  ocr_cleaner:
    init_parameters:
      # Any Haystack chat generator can stand here.
      chat_generator:
        type: brain_components.answering.ollama_generator.OllamaGenerator
        init_parameters:
          model: null  # OLLAMA_MODEL, else a suitable installed one
          url: null  # OLLAMA_HOST
          generation_kwargs: {temperature: 0, num_ctx: 4096, num_predict: 1024}
