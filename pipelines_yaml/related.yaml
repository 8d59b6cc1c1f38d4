# A note's id -> the notes nearest to it, each with a reason. `brain related` runs it. It loads no model.
#
#   meaning, words, title, mention, links, tags, family -> joiner -> standing -> variety -> passages -> fresh
#
# A note's score is the sum of each signal's value times its weight. A weight of 0 turns a signal off.
# `brain` fills in each null `catalog`, and `brain eval related FOLDER` measures a change.
metadata:
  description: Finds the notes that belong with one note, by meaning, words, links and place.
  version: 2

components:
  # The note's passages against each other note, by the stored vectors. From `min_cosine` on, that is reason enough.
  meaning:
    type: brain.components.related_signals.MeaningSignal
    init_parameters: {catalog: null, weight: 5.5, min_cosine: 0.3}

  # BM25, with the whole note as the query. From a TF-IDF cosine of `min_cosine` on, that is reason enough.
  words:
    type: brain.components.related_signals.WordSignal
    init_parameters: {catalog: null, weight: 2.0, min_cosine: 0.1}

  # The note's words against each other title.
  title:
    type: brain.components.related_signals.TitleSignal
    init_parameters: {catalog: null, weight: 2.0}

  # Another note's whole title or alias in the text.
  mention:
    type: brain.components.related_signals.MentionSignal
    init_parameters: {catalog: null, weight: 3.5}

  # Links and backlinks.
  links:
    type: brain.components.related_signals.LinkSignal
    init_parameters: {catalog: null, weight: 3.0}

  tags:
    type: brain.components.related_signals.TagSignal
    init_parameters: {catalog: null, weight: 1.0}

  # Subpages, attachments, and names such as van.tyres under van.
  family:
    type: brain.components.related_signals.FamilySignal
    init_parameters: {catalog: null, weight: 2.3}

  # Adds up the signals. A note for which none has a reason is left out. Connect any node that gives a Signal.
  joiner:
    type: brain.components.related_ranking.SignalJoiner
    init_parameters: {candidates: 150}

  standing:
    type: brain.components.related_ranking.StandingRanker
    init_parameters:
      catalog: null
      nearby: 3.2  # in the same small folder or branch
      length: 3.7  # a full note before a stub
      overview: 1.8  # has notes below it
      undated: 2.0  # a note on a subject before one of a day

  # Keeps near copies and the notes of one series from filling the list.
  variety:
    type: brain.components.related_ranking.VarietyRanker
    init_parameters: {catalog: null, weight: 3.0, top_k: 10}

  passages:
    type: brain.components.related_ranking.TellingPassages
    init_parameters: {catalog: null}

  # Drops notes whose file has changed since it was indexed.
  fresh:
    type: brain.components.freshness.FreshnessFilter
    init_parameters: {catalog: null}

connections:
  - {sender: meaning.signal, receiver: joiner.signals}
  - {sender: words.signal, receiver: joiner.signals}
  - {sender: title.signal, receiver: joiner.signals}
  - {sender: mention.signal, receiver: joiner.signals}
  - {sender: links.signal, receiver: joiner.signals}
  - {sender: tags.signal, receiver: joiner.signals}
  - {sender: family.signal, receiver: joiner.signals}
  - {sender: joiner.documents, receiver: standing.documents}
  - {sender: standing.documents, receiver: variety.documents}
  - {sender: variety.documents, receiver: passages.documents}
  - {sender: passages.documents, receiver: fresh.documents}
