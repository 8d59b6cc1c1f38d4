# Catalog documents -> the store. `brain index` runs it on batches: first with `embed` off, so that everything can be
# found by keyword at once, then with it on. After an edit here, the next `brain index` rebuilds the index.
metadata:
  description: Splits documents, encodes their keywords and meaning, and writes them to the store.
  version: 2

components:
  # Any splitter that copies a document's meta to its chunks can stand here, such as Haystack's DocumentSplitter.
  splitter:
    type: brain_components.splitters.atomic_code_splitter.AtomicCodeSplitter
    init_parameters:
      # The title and headings count towards the limit. This tokenizer counts quickly, and much as the embedder's does.
      max_tokens: 256
      tokenizer: Xenova/all-MiniLM-L6-v2
      # %% Comments %%, Templater's <% commands %> and Logseq's bookkeeping lines are left out, and so never quoted.
      with_comments: false

  # `language` picks the stemmer and stop words: auto for each note's own, or english, german, ..., or none. It must
  # match `query_keywords` in search.yaml.
  keywords:
    type: brain_components.embedders.bm25.Bm25DocumentEncoder
    init_parameters:
      language: auto
      b: 0.75

  # Takes the vectors that the catalog already has, and passes only new text to the embedder.
  vector_lookup:
    type: brain_components.embedders.vector_cache.VectorLookup
    init_parameters:
      vector_cache: null  # the brain's catalog

  # Any Haystack document embedder can stand here. Change `query_embedder` in search.yaml to match.
  embedder:
    type: brain_components.embedders.onnx.OnnxDocumentEmbedder
    init_parameters:
      model: ibm-granite/granite-embedding-small-english-r2
      model_file: null  # built from the checkpoint, once
      pooling: cls
      lazy_load: true
      engine: onnxruntime

  # Gives the chunks their new vectors and saves those in the catalog.
  vector_joiner:
    type: brain_components.embedders.vector_cache.VectorJoiner
    init_parameters:
      vector_cache: null  # the brain's catalog

  # The store must be the one that `retriever` reads in search.yaml. A null path is the brain's own index folder.
  writer:
    type: haystack.components.writers.document_writer.DocumentWriter
    init_parameters:
      policy: OVERWRITE
      document_store:
        type: brain_components.stores.edge.EdgeDocumentStore
        init_parameters:
          path: null

connections:
  - {sender: splitter.documents, receiver: keywords.documents}
  - {sender: keywords.documents, receiver: vector_lookup.documents}
  - {sender: vector_lookup.missing, receiver: embedder.documents}
  - {sender: vector_lookup.documents, receiver: vector_joiner.documents}
  - {sender: embedder.documents, receiver: vector_joiner.embedded}
  - {sender: vector_joiner.documents, receiver: writer.documents}
