# Setting QDRANT_URL turns this on. A null index is a collection named after this brain's folder.
description: Keeps the index on a Qdrant server. Needs the qdrant extra and QDRANT_URL.

components:
  writer: &on_the_server
    init_parameters:
      document_store:
        type: brain_components.stores.qdrant.QdrantStore
        init_parameters:
          url: null
          index: null
          api_key: {type: env_var, env_vars: [QDRANT_API_KEY], strict: false}
  vocabulary: *on_the_server
  retriever: *on_the_server
