# Query -> passages. `brain search` runs it, and so does ask.yaml. Mode, k and filters are inputs of a run.
#
#   scope -> reader -> vocabulary -> router -+-> query_keywords -+-> retriever -> ranker -> reranker -> fresh -> passages
#                                            +-> query_embedder -+
#
# `brain` fills in each null `catalog` and `path`.
metadata:
  description: Finds the best passage of each document, by keywords and meaning together.
  version: 2

components:
  # Finds quoted phrases, identifiers and dates in the query.
  reader:
    type: brain_components.retrievers.query_reader.QueryReader
    init_parameters:
      dates: true
      notes: null  # The catalog, which knows each note's dates and whole text.

  # Turns --tag, --in, --where, --after and --before into a filter for the store. With --in, what those notes embed of
  # others is searched too, to `embed_depth` embeds inside embeds. With 0, none are.
  scope:
    type: brain.components.scope.SearchScope
    init_parameters:
      catalog: null
      embed_depth: 5

  # Weighs each word by its rarity, and corrects small typos. The store must be the one that index.yaml writes; a null path
  # is the brain's own index folder.
  vocabulary:
    type: brain_components.retrievers.vocabulary.Vocabulary
    init_parameters:
      language: &language auto  # must match `keywords` in index.yaml
      typos: true
      document_store: &store
        type: brain_components.stores.edge.EdgeDocumentStore
        init_parameters:
          path: null

  # Sends the query down one side or both. `mode` is the default for `brain search --mode`.
  router:
    type: brain_components.retrievers.query_router.QueryRouter
    init_parameters:
      mode: hybrid

  query_keywords:
    type: brain_components.embedders.bm25.Bm25TextEncoder
    init_parameters:
      language: *language

  # Any Haystack text embedder can stand here, as long as it matches `embedder` in index.yaml.
  query_embedder:
    type: brain_components.embedders.onnx.OnnxTextEmbedder
    init_parameters:
      model: ibm-granite/granite-embedding-small-english-r2
      model_file: null  # built from the checkpoint, once
      pooling: cls
      lazy_load: true
      engine: onnxruntime

  # Scores every candidate by its keywords, its whole note's keywords and its meaning. `fusion` is scores or ranks.
  retriever:
    type: brain_components.retrievers.hybrid_retriever.HybridRetriever
    init_parameters:
      top_k: &k 10
      spare: 20
      group_by: document_id
      candidates: 100
      fusion: scores
      keyword_weight: 0.5
      note_share: 0.35  # the whole note's part of the keywords
      hybrid_note_share: 0  # the same beside embeddings, where it does not help
      # For queries in other scripts, which an English embedder cannot read. Null for a multilingual one.
      foreign_keyword_weight: 0.8
      document_store: *store

  # Each number is the weight of a signal that `brain search --explain` shows. 0 turns it off.
  ranker:
    type: brain_components.retrievers.signal_ranker.SignalRanker
    init_parameters:
      coverage: 0.15
      proximity: 0.25
      title: 0.2
      exact: 2.0
      date: 1.0
      property_names: 0.5

  # Does nothing until it is given a Haystack ranker, as the `rerank` swap does.
  reranker:
    type: brain_components.retrievers.blended_reranker.BlendedReranker
    init_parameters:
      ranker: null
      depth: 10
      weight: 0.6

  # Drops passages whose file has changed or gone since it was indexed.
  fresh:
    type: brain.components.freshness.FreshnessFilter
    init_parameters:
      catalog: null
      top_k: *k

  # Keeps the best passage of each of the best documents, and puts a note before its conflict copies.
  passages:
    type: brain_components.retrievers.passage_picker.PassagePicker
    init_parameters:
      top_k: *k

connections:
  - {sender: scope.filters, receiver: reader.filters}
  - {sender: scope.embed, receiver: router.embed}
  - {sender: scope.sections, receiver: retriever.sections}
  - {sender: reader.query, receiver: vocabulary.query}
  - {sender: vocabulary.query, receiver: router.query}
  - {sender: vocabulary.terms, receiver: query_keywords.terms}
  - {sender: router.keywords, receiver: query_keywords.text}
  - {sender: router.meaning, receiver: query_embedder.text}
  - {sender: query_keywords.sparse_embedding, receiver: retriever.query_sparse_embedding}
  - {sender: query_keywords.note_sparse_embedding, receiver: retriever.note_sparse_embedding}
  - {sender: query_embedder.embedding, receiver: retriever.query_embedding}
  - {sender: vocabulary.terms, receiver: retriever.terms}
  - {sender: reader.filters, receiver: retriever.filters}
  - {sender: reader.reading, receiver: retriever.reading}
  - {sender: retriever.documents, receiver: ranker.documents}
  - {sender: reader.reading, receiver: ranker.reading}
  - {sender: vocabulary.terms, receiver: ranker.terms}
  - {sender: ranker.documents, receiver: reranker.documents}
  - {sender: reranker.documents, receiver: fresh.documents}
  - {sender: fresh.documents, receiver: passages.documents}
