description: Gives the model four times as much of your notes to read. For a machine with a GPU.

components:
  search:
    init_parameters:
      top_k: 8
      per_document: 3
  prompt:
    init_parameters:
      passage_tokens: 1800
      max_passages: 8
