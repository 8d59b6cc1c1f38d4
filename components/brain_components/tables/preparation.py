"""Settles the words whose meaning depends on their neighbours, before any part of the query is built."""

import re
from dataclasses import replace
from datetime import date

from brain_components.tables.mentions import EXTREMES, PERIODS, Mention, Question
from brain_components.tables.reading import ASKING, COMPUTING, SMALL, Reading
from brain_components.tables.words import plain_words, stems
from brain_components.text.numbers import Quantity
from brain_components.text.periods import Period

_MOST_COMPARED = 40


def prepare(reading: Reading) -> None:
    steps = (
        _preamble,
        _denied_values,
        _verbs,
        _row_nouns,
        _modifiers,
        _other_words,
        _chance_matches,
        _titles,
        _synonyms,
        _decades,
        _levels,
        _total_column,
        _negative_prefixes,
        _other_forms,
        _signs,
        _first_in_order,
        _columns_by_period,
    )
    for step in steps:
        step(reading)


def _preamble(reading: Reading) -> None:
    """What is said of oneself before the question, as in "I want to cut back. What are …", is no part of it."""
    opening = next(iter(reading.every(*ASKING, *COMPUTING)), None)
    earlier = reading.mentions[: reading.mentions.index(opening)] if opening else []
    is_personal = any(reading.vocabulary.has(one.text, "personal") for one in earlier)
    if is_personal and all(one.kind in (*SMALL, "unknown", "and") and not reading.is_name(one) for one in earlier):
        del reading.mentions[: len(earlier)]


def _verbs(reading: Reading) -> None:
    """The books that I "read" are not those whose status is "reading" or "to read"."""
    for mention in reading.every("value"):
        texts = mention.values[mention.columns[0]]
        is_other_form = all(text.endswith("ing") != mention.text.endswith("ing") for text in texts)
        is_denied = bool((denial := reading.before(mention)) and denial.kind == "not")
        if reading.is_verb(mention) and not is_denied and (mention.is_partial or is_other_form):
            _put(reading, mention, Mention(mention.start, mention.end, "unknown", mention.text))


def _chance_matches(reading: Reading) -> None:
    """Among many titles, nearly any word is in one. Several such words, with no "or" between them, name no rows."""
    parts = [one for one in reading.every("value") if one.is_partial and one.columns[0].is_unique]
    for one in parts:
        typed = {word.removesuffix("s") for word in plain_words(one.text)}
        texts = (text for texts in one.values.values() for text in texts)
        if not any(
            typed <= {word.removesuffix("s") for word in plain_words(text)} for text in texts
        ) and not one.text.endswith("es"):
            # "Run" is not a part of "Running short meetings".
            _put(reading, one, Mention(one.start, one.end, "unknown", one.text))
    parts = [one for one in parts if one in reading.mentions]
    is_named = any(one.names_table for one in reading.mentions)
    for one in (one for one in parts if one.text.islower() and reading.table.key in one.columns and not is_named):
        # "Ferns" may be some of the plants, or a word for all the rows that some of their names have.
        cosine = reading.meaning.of_table(one.text, reading.table)
        if cosine >= reading.meaning.same_word:
            _put(reading, one, Mention(one.start, one.end, "name", one.text, names_table=True))
        reading.may_mean_all |= reading.meaning.threshold <= cosine < reading.meaning.same_word
    parts = [one for one in parts if one in reading.mentions]
    if len(parts) > 1 + len(reading.every("and", "or")):
        for one in parts:
            _put(reading, one, Mention(one.start, one.end, "unknown", one.text))


def _other_words(reading: Reading) -> None:
    """ "Skip" is "not", "how deep" is Depth, and the "no" of "RSVP is no" is a value."""
    for mention in (one for one in reading.every("number") if one.text.isalpha() and one.amount == Quantity(1)):
        # "The most in one project".
        if (
            (before := reading.before(mention, ()))
            and before.kind in ("in", "filler")
            and (after := reading.after(mention, ()))
            and (after.names_table or after.kind == "rows")
        ):
            mention.kind = "filler"
    for mention in reading.every("omitting"):
        mention.kind = "not"
    for how in (one for one in reading.unused("unknown") if reading.vocabulary.has(one.text, "how")):
        adjective = reading.after(how, ())
        if adjective and (columns := reading.measured_by(adjective.text, reading.measures)):
            how.kind = "which"
            _put(reading, adjective, replace(adjective, kind="column", columns=columns, is_partial=True))
    for mention in reading.every("not"):
        named = reading.before(mention)
        column = named.columns[0] if named and named.kind == "column" and not reading.after(mention) else None
        if column and (texts := tuple(column.index.get(mention.text.casefold(), ()))):
            _put(reading, mention, replace(mention, kind="value", columns=[column], values={column: texts}))


def _modifiers(reading: Reading) -> None:
    """In "battery health", the table's name only says whose column it is."""
    for mention in reading.every("column"):
        after = reading.after(mention, ())
        if not after or after.kind != "column" or set(after.columns) & set(mention.columns):
            continue
        is_plural = mention.text.endswith("s")
        if mention.names_table and not is_plural:
            _put(reading, mention, replace(mention, kind="name", columns=[], is_partial=False))


def _row_nouns(reading: Reading) -> None:
    """A table with a column "Deal value" is one of deals."""
    for mention in reading.every("column"):
        words = [plain_words(column.label) for column in mention.columns]
        if mention.is_partial and all(len(own) > 1 and f"{own[0]}s" == mention.text.casefold() for own in words):
            _put(reading, mention, replace(mention, kind="name", columns=[], is_partial=False, names_table=True))


def _synonyms(reading: Reading) -> None:
    """ "Tickets" names a table called Issues, and "deadline" a column called Due."""
    table, vocabulary = reading.table, reading.vocabulary
    names = {stem for name in (table.title, *table.names) for stem in stems(name)}
    people = [column for column in table.of_kind("text") if vocabulary.mentions(column.label, "people")]
    is_of_people = people == [table.key] and not table.has_titles
    for mention in reading.unused("unknown", "money", "value", "light"):
        alike = vocabulary.synonyms(stems(mention.text)[0]) if mention.end - mention.start == 1 else set()
        columns = [
            column for column in table.columns if alike & set(stems(column.label)[-1:] + stems(column.label)[:1])
        ]
        if mention.kind == "value" and not (mention.is_partial and (columns or alike & names)):
            continue
        if mention.kind not in ("money", "light") and (
            alike & names or (is_of_people and vocabulary.has(mention.text, "anyone"))
        ):
            _put(reading, mention, Mention(mention.start, mention.end, "name", mention.text, names_table=True))
        elif columns and mention.kind != "money":
            reading.take(mention.text, columns[0].name, is_sure=True)
            _put(
                reading, mention, Mention(mention.start, mention.end, "column", mention.text, columns, is_partial=True)
            )
        elif columns or alike & names:
            reading.weight += 1


def _levels(reading: Reading) -> None:
    """ "The highest priority" is the value High, where the others are Medium and Low."""
    levels = reading.vocabulary.listed("levels")
    for extreme in reading.every("most", "least"):
        named = reading.after(extreme, ())
        column = named.columns[0] if named and named.kind == "column" else None
        texts = column.distinct if column and column.kind == "text" else []
        is_level = texts and all(text.casefold() in levels for text in texts)
        if column and is_level and not reading.vocabulary.has(extreme.text, "quantity"):
            text = (max if extreme.kind == "most" else min)(texts, key=lambda one: levels.index(one.casefold()))
            _put(reading, extreme, replace(extreme, kind="value", columns=[column], values={column: (text,)}))


def _total_column(reading: Reading) -> None:
    """In "the average total", that word is a column."""
    for mention in reading.every("sum"):
        columns = [column for column in reading.measures if column.label.casefold() == mention.text.casefold()]
        if columns and reading.every("count", "average", "median", "over", "under", "at_least", "at_most", "between"):
            _put(reading, mention, replace(mention, kind="column", columns=columns))


def _decades(reading: Reading) -> None:
    for mention in reading.unused("unknown", "number"):
        if found := re.fullmatch(r"((?:19|20)\d0)['’]?s", mention.text):
            years = Period(date(int(found[1]), 1, 1), date(int(found[1]) + 9, 12, 31))
            _put(reading, mention, replace(mention, kind="period", amount=None, periods=(years,)))


def _negative_prefixes(reading: Reading) -> None:
    """ "Unpaid" is "not paid", if the table has that word."""
    for mention in reading.unused("unknown"):
        prefixes = reading.vocabulary.listed("negative_prefixes")
        rest = next((mention.text[len(one) :] for one in prefixes if mention.text.casefold().startswith(one)), "")
        found = Question(rest, reading.vocabulary, reading.question.today).mentions(reading.table) if rest[2:] else []
        named = found and (found[0] if found[0].kind in ("column", "value") else _other_form(reading, found[0]))
        if named:
            denial = Mention(mention.start, mention.start, "not", mention.text)
            _put(reading, mention, denial, replace(named, start=mention.start, end=mention.end))


def _other_forms(reading: Reading) -> None:
    for mention in reading.unused("unknown", "light"):
        if named := _other_form(reading, mention):
            _put(reading, mention, named)
            # A table that has the very word fits better.
            reading.weight -= named.weight / 2


def _other_form(reading: Reading, mention: Mention) -> Mention | None:
    """Finds "Lost" for "lose", "Italy" for "Italian" and Supplier for "supplies": they begin alike, and mean much
    the same. A person's name must be exact.
    """
    table, word = reading.table, mention.text.casefold()
    people = [column for column in table.columns if reading.vocabulary.mentions(column.label, "people")]
    columns = [column for column in table.of_kind("text") if not column.is_unique and column not in people]
    options = [("value", text, one) for one in columns for text in one.distinct[:_MOST_COMPARED] if " " not in text]
    options = [option for option in options if mention.kind == "unknown" and option[1][0].casefold() == word[0]]
    for column in table.columns:
        shared = 1 if column.kind == "boolean" and mention.kind == "unknown" else 3
        if column.label[:shared].casefold() == word[:shared] and not reading.is_name(mention):
            options.append(("column", column.label, column))
    cosines = [
        reading.meaning.cosine(word, [text, _without_preposition(reading, text)])
        for _, text, _ in options[:_MOST_COMPARED]
    ]
    if not cosines:
        return None
    kind, text, column = options[cosines.index(max(cosines))]
    is_derived = kind == "column" and text[:5].casefold() == word[:5]
    if max(cosines) < (reading.meaning.threshold if is_derived else reading.meaning.same_word):
        return None
    reading.take(mention.text, text, is_sure=True)
    return replace(mention, kind=kind, columns=[column], values={column: (text,)})


def _without_preposition(reading: Reading, name: str) -> str:
    """ "Lent" of "Lent on"."""
    first, _, rest = name.partition(" ")
    return first if reading.vocabulary.has(rest, "in", "prepositions") else name


def _signs(reading: Reading) -> None:
    """ "Negative" is "under 0"."""
    for mention in reading.every("negative", "positive"):
        comparing = Mention(
            mention.start, mention.start, "under" if mention.kind == "negative" else "over", mention.text
        )
        _put(reading, mention, comparing, replace(mention, kind="number", amount=Quantity(0)))


def _first_in_order(reading: Reading) -> None:
    """The "first" of "largest first" asks for an order, and not for the earliest. So does "largest to smallest"."""
    for mention in reading.every(*EXTREMES):
        earlier = [one for one in reading.every(*EXTREMES) if mention.start - 3 <= one.start < mention.start]
        joint = reading.before(mention, ())
        is_end = reading.after(mention, ()) is None and reading.vocabulary.has(mention.text, "first")
        if earlier and (is_end or (joint and reading.vocabulary.has(joint.text, "to"))):
            mention.kind = "sort"


def _columns_by_period(reading: Reading) -> None:
    """With a column called "Monthly cost", "a month" names that and groups nothing."""
    for mention in reading.every(*PERIODS):
        columns = [one for one in reading.measures if reading.vocabulary.mentions(one.label, mention.kind)]
        if columns and not ((asking := reading.before(mention, ())) and asking.kind == "which"):
            if (by := reading.before(mention)) and by.kind == "by":
                by.kind = "filler"
            _put(reading, mention, replace(mention, kind="column", columns=columns, is_partial=True))


def _titles(reading: Reading) -> None:
    """ "Title" and "name" stand for the column that names the rows. "The renewal date" is one name, and not two."""
    for mention in reading.unused("unknown", "light", "value"):
        before = reading.before(mention, ())
        if mention.kind == "value" and not mention.is_partial:
            continue
        if reading.vocabulary.has(mention.text, "titles"):
            is_second = bool(before and before.kind == "column")
            _put(reading, mention, replace(mention, kind="filler" if is_second else "rows"))
        elif stems(mention.text) == ("date",) and (dates := reading.table.of_kind("date")):
            is_second = bool(before and set(before.columns) & set(dates))
            _put(reading, mention, replace(mention, kind="filler" if is_second else "column", columns=dates))


def _denied_values(reading: Reading) -> None:
    """In "we haven't started", the value "Not started" has the "not" in it. "We have started" is its opposite."""
    for mention in reading.every("value"):
        denial = reading.before(mention)
        texts = mention.values[mention.columns[0]]
        if mention.is_partial and all(reading.vocabulary.has(re.split(r"[\s-]", text)[0], "not") for text in texts):
            if denial and denial.kind == "not":
                denial.is_used = True
            else:
                _put(reading, mention, Mention(mention.start, mention.start, "not", mention.text), mention)


def _put(reading: Reading, old: Mention, *new: Mention) -> None:
    place = reading.mentions.index(old)
    reading.mentions[place : place + 1] = new
    reading.weight += sum(one.weight for one in new) - old.weight
