# PG_CONN_STR is an address such as postgresql://me@localhost/notes. A null table is named after this brain's folder.
description: Keeps the index in PostgreSQL. Needs the pgvector extra and PG_CONN_STR.

components:
  writer: &in_postgres
    init_parameters:
      document_store:
        type: brain_components.stores.pgvector.PgvectorStore
        init_parameters:
          connection_string: {type: env_var, env_vars: [PG_CONN_STR], strict: true}
          table_name: null
  vocabulary: *in_postgres
  retriever: *in_postgres
