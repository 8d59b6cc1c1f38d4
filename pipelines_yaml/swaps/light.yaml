# An answer then rests on shared words. It quotes a passage on the subject whether or not that answers the question, and
# the checker passes most false claims that use a note's words.
description: Does without the three reading models, for a smaller download and quicker answers that are wrong more often.
skip_missing: true  # An edited graph may not have them all.

components:
  relevance: &no_model
    init_parameters:
      model: null
  extractor: *no_model
  memory_extractor: *no_model
  checker: &by_words
    init_parameters:
      entailment: null
  stream: *by_words
  turn_checker: *by_words
  turn_stream: *by_words
