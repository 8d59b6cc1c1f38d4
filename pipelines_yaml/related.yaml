# A note's id -> the notes nearest to it, each with a reason. `brain related` runs it. It loads no model.
#
#   by_meaning, by_words, by_title, ... -> signal_sum -> standing -> variety -> telling -> unchanged
#
# A note's score is the sum of each signal's value times its weight. A weight of 0 turns a signal off.
# `brain` fills in each null `catalog`, and `brain eval related FOLDER` measures a change.
# A swap finds a node by its name in every graph, so these names are used in no other.
metadata:
  description: Finds the notes that belong with one note, by meaning, words, links and place.
  version: 2

components:
  # The note's passages against each other note, by the stored vectors. From `min_cosine` on, that is reason enough.
  by_meaning:
    type: brain.components.related_signals.MeaningSignal
    init_parameters: {catalog: null, weight: 5.5, min_cosine: 0.3}

  # BM25, with the whole note as the query. From a TF-IDF cosine of `min_cosine` on, that is reason enough.
  by_words:
    type: brain.components.related_signals.WordSignal
    init_parameters: {catalog: null, weight: 2.3, min_cosine: 0.1}

  # The note's words against each other title.
  by_title:
    type: brain.components.related_signals.TitleSignal
    init_parameters: {catalog: null, weight: 2.7}

  # Another note's whole title or alias in the text.
  by_mention:
    type: brain.components.related_signals.MentionSignal
    init_parameters: {catalog: null, weight: 3.5}

  # Links and backlinks.
  by_links:
    type: brain.components.related_signals.LinkSignal
    init_parameters: {catalog: null, weight: 3.0}

  by_tags:
    type: brain.components.related_signals.TagSignal
    init_parameters: {catalog: null, weight: 1.0}

  # Subpages, attachments, and names such as van.tyres under van.
  by_family:
    type: brain.components.related_signals.FamilySignal
    init_parameters: {catalog: null, weight: 2.8}

  # Adds up the signals. A note for which none has a reason is left out. Connect any node that gives a Signal.
  signal_sum:
    type: brain.components.related_ranking.SignalJoiner
    init_parameters: {candidates: 150}

  # Reorders those notes by what they are, and adds none.
  standing:
    type: brain.components.related_ranking.StandingRanker
    init_parameters:
      catalog: null
      nearby: 2.9  # in the same small folder or branch
      length: 2.7  # a full note before a stub
      overview: 0.7  # has notes below it
      subpage: 3.3  # one of those is near in meaning
      prominence: 2.1  # filed high up, or in a large branch
      undated: 2.5  # a note on a subject before one of a day
      crowding: 3.6  # taken off for being one of many that are alike in meaning
      contents: 4.0  # taken off for having hundreds of links, as a table of contents has

  # Keeps near copies and the notes of one series from filling the list.
  variety:
    type: brain.components.related_ranking.VarietyRanker
    init_parameters: {catalog: null, weight: 3.0, top_k: 10}

  telling:
    type: brain.components.related_ranking.TellingPassages
    init_parameters: {catalog: null}

  # Drops notes whose file has changed since it was indexed.
  unchanged:
    type: brain.components.freshness.FreshnessFilter
    init_parameters: {catalog: null}

connections:
  - {sender: by_meaning.signal, receiver: signal_sum.signals}
  - {sender: by_words.signal, receiver: signal_sum.signals}
  - {sender: by_title.signal, receiver: signal_sum.signals}
  - {sender: by_mention.signal, receiver: signal_sum.signals}
  - {sender: by_links.signal, receiver: signal_sum.signals}
  - {sender: by_tags.signal, receiver: signal_sum.signals}
  - {sender: by_family.signal, receiver: signal_sum.signals}
  - {sender: signal_sum.documents, receiver: standing.documents}
  - {sender: standing.documents, receiver: variety.documents}
  - {sender: variety.documents, receiver: telling.documents}
  - {sender: telling.documents, receiver: unchanged.documents}
