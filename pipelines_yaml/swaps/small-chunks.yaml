description: Halves the size of chunks, for shorter and more exact passages.

components:
  splitter:
    init_parameters:
      max_tokens: 128
  keywords:
    init_parameters:
      average_length: 65
