# Query -> passages. `brain search` runs it, and so does ask.yaml. Mode, k and filters are inputs of a run.
metadata:
  description: Finds the best passage of each document, by keywords and meaning together.

components:
  # Sends the query down one side or both. `mode` is the default for `brain search --mode`.
  router:
    type: brain_components.retrievers.query_router.QueryRouter
    init_parameters:
      mode: hybrid

  # `language` must match `keywords` in index.yaml.
  query_keywords:
    type: brain_components.embedders.bm25.Bm25TextEncoder
    init_parameters:
      language: english

  # Any Haystack text embedder can stand here, as long as it matches `embedder` in index.yaml.
  query_embedder:
    type: brain_components.embedders.onnx.OnnxTextEmbedder
    init_parameters:
      model: Xenova/all-MiniLM-L6-v2
      model_file: onnx/model_quantized.onnx
      lazy_load: true

  # Scores every candidate on both sides and fuses the two. `fusion` is scores or ranks.
  retriever:
    type: brain_components.retrievers.hybrid_retriever.HybridRetriever
    init_parameters:
      top_k: 10
      group_by: document_id
      candidates: 100
      fusion: scores
      keyword_weight: 0.5
      document_store:
        type: brain_components.stores.edge.EdgeDocumentStore
        init_parameters:
          path: null

  # Keeps the best passage of each document. A Haystack ranker can go between the retriever and this.
  passages:
    type: brain_components.retrievers.passage_picker.PassagePicker

connections:
  - {sender: router.keywords, receiver: query_keywords.text}
  - {sender: router.meaning, receiver: query_embedder.text}
  - {sender: query_keywords.sparse_embedding, receiver: retriever.query_sparse_embedding}
  - {sender: query_embedder.embedding, receiver: retriever.query_embedding}
  - {sender: retriever.documents, receiver: passages.documents}
