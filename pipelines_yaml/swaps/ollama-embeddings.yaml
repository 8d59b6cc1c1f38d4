# First run `ollama pull nomic-embed-text`. Another model wants other prefixes, or none: see its page.
description: Embeds with nomic-embed-text in Ollama, which can use a GPU.

components:
  embedder:
    type: brain_components.embedders.ollama.OllamaPrefixDocumentEmbedder
    init_parameters:
      model: &model nomic-embed-text
      url: null
      prefix: "search_document: "
  query_embedder:
    type: brain_components.embedders.ollama.OllamaPrefixTextEmbedder
    init_parameters:
      model: *model
      url: null
      prefix: "search_query: "
  retriever:
    init_parameters:
      foreign_keyword_weight: null
