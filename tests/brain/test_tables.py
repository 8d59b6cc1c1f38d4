"""Questions that are computed from tables, aggregates and SQL."""

from datetime import date
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from brain import Brain, Filters
from brain.errors import UsageError

FILES = {
    "invoices.csv": "Invoice;Client;Status;Amount;Issued\n"
    "A-1;Ann Lee;Paid;1.234,50 €;23.01.2025\n"
    "A-2;Bo Chan;Sent;40,00 €;05.02.2025\n"
    "A-3;Ann Lee;Draft;TBD;06.02.2025\n"
    "A-4;Cy Diaz;Paid;60,00 €;01.03.2026\n"
    "A-5;Ann Lee;Sent;15,50 €;\n",
    "trip.md": "# Trip\n\nThe total cost of the ferry was 310 euros, and the latest sailing is at nine.\n\n"
    "| Stop | Nights | Spent | Booked |\n|---|---|---|---|\n| Bled | 3 | €90 | 02/03/2026 |\n"
    "| Split | 2 | $70 | 04/05/2026 |\n| **Total** | 5 | | |\n",
    "books/index.md": "All my books.",
    **{
        f"books/{title}.md": f"---\npages: {pages}\nprice: {price}\nowned: {owned}\nDue: {due}\ngenres: {genres}\n---\n"
        for title, pages, price, owned, due, genres in [
            ("Emma", 474, "$1,200", "true", "02/03/2026", "[classic, comedy]"),
            ("Dune", 412, "$8.50", "false", "04/05/2026", "[scifi, classic]"),
            ("Kim", 300, "ask", "true", "", "[spy]"),
        ]
    },
}


@pytest.fixture(scope="module")
def tables_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    for name, text in FILES.items():
        (folder / "notes" / name).parent.mkdir(exist_ok=True, parents=True)
        (folder / "notes" / name).write_text(text, encoding="utf-8")
    with Brain(folder / "home", "default") as brain:
        assert not brain.index(folder / "notes").failed
    return folder / "home"


@pytest.fixture
def tables(tables_home, notices, monkeypatch):
    monkeypatch.setenv("BRAIN_HOME", str(tables_home))
    with Brain(tables_home, on_notice=notices.append) as brain:
        yield brain


def test_the_result_is_the_first_line(tables):
    expected = {
        "What is the total amount of the invoices?": "€1,350",
        "How much did I bill Ann?": "€1,250",
        "average amount of paid invoices": "€647.25",
        "How many invoices are paid or sent?": "4 rows",
        "How many invoices are not paid?": "3 rows",
        "how many invoices are over 50": "2 rows",
        "How many invoices between 20 and 100 euros in 2025?": "1 row",
        "How many invoices were issued in February 2025?": "2 rows",
        "How many different clients are there?": "3",
        "Who has the most invoices?": "Ann Lee: 3",
        "What is the largest invoice?": "A-1 (€1,234.50)",
        "the 2 smallest invoices": "A-5 (€15.50); A-2 (€40)",
        "What is the latest invoice?": "A-4 (2026-03-01)",
        "total amount by status": "Paid: €1,294.50; Sent: €55.50; Draft: no number",
        "Which invoices have no issued date?": "A-5",
        "What percentage of invoices are paid?": "40%",
        "What percentage of Ann's invoices are paid?": "33.33%",
        "What share of the total amount is for Cy?": "4.44%",
        "Which clients have more than 2 invoices?": "Ann Lee: 3",
        "Which clients have a total amount over 50?": "Ann Lee: €1,250; Cy Diaz: €60",
        "What is the second largest invoice?": "A-4 (€60)",
        "How many invoices between December and February 2025?": "3 rows",
        "How many books are there?": "3 documents",
        "How many classic books do I not own?": "1 document",
        "Which book has the most pages?": "Emma (474)",
        "total nights on the trip": "5",
        "total spent on the trip": "€90 and $70",
    }
    assert {question: tables.ask(question).answer.split("\n")[0] for question in expected} == expected


def test_the_answer_says_what_was_computed_and_cites_the_rows(tables):
    answer = tables.ask("How much did I bill Ann?")
    assert answer.answer.split("\n")[2] == (
        'Sum of Amount in "invoices", where Client is "Ann Lee". It covers 3 of 5 rows. '
        '1 cell of Amount could not be read, and was left out: "TBD".'
    )
    assert [cited.quote[:7] for cited in answer.citations] == ["| A-1 |", "| A-3 |", "| A-5 |"]
    assert (answer.confidence, answer.short_answer, answer.computed["rows"]) == ("high", "€1,250", [[1250, "€"]])
    assert tables.ask("total nights on the trip").citations[0].lines == [7, 7]


@pytest.mark.parametrize(
    ("question", "part"),
    [
        ("How many invoices are disputed?", "disputed"),
        ("What is the total amount of the invoices for Zed?", "Zed"),
        ("What is the average weight of the books?", "weight"),
    ],
)
def test_a_part_that_cannot_be_bound_is_named_and_no_model_makes_up_a_number(tables, ollama, question, part):
    for answer in (tables.ask(question), tables.conversations.send(question, use_memory=False)):
        first = answer.answer.split("\n")[0]
        assert f'"{part}"' in first and not any(map(str.isdigit, first))
        assert answer.confidence != "high" and answer.computed is None and answer.short_answer is None
    assert not ollama.chats


@pytest.mark.parametrize("question", ["What was the total cost of the ferry?", "When is the latest sailing?"])
def test_an_ordinary_question_with_such_a_word_is_searched_for(tables, question):
    answer = tables.ask(question)
    assert answer.computed is None and "310 euros" in answer.answer


def test_a_question_that_reads_two_ways_gets_both_results(tables):
    answer = tables.ask("How many nights did I book in March 2026?")
    assert answer.confidence == "low" and answer.answer.startswith("3 (") and "read month first" in answer.answer


def test_a_changed_note_is_read_again_before_it_is_added_up(brain, notes):
    table = "# Bills\n\n| Bill | Amount |\n|---|---|\n| Gas | 10 |\n| Water | 5 |\n"
    brain.index(notes({"bills.md": table}), keyword_only=True)
    assert brain.ask("total amount of the bills").short_answer == "15"
    notes({"bills.md": f"{table}| Power | 20 |\n"})
    assert brain.ask("total amount of the bills").short_answer == "35"


def test_a_word_for_the_rows_is_no_filter_although_some_titles_have_it(brain, notes):
    heights = {"Snake Plant": 72, "Jade Plant": 34, "Fiddle Leaf Fig": 180}
    brain.index(notes({f"Houseplants/{name}.md": f"---\nheight: {cm}\n---\n" for name, cm in heights.items()}))
    assert brain.ask("What is my tallest plant?").short_answer == "Fiddle Leaf Fig (180)"


def test_a_table_that_only_shares_words_with_a_question_leaves_it_to_search(brain, notes):
    tables = {
        "van.md": "# Van\n\nA set of tyres costs 640 euros.\n\n| Odometer | Work |\n|-|-|\n"
        "| 163400 | Service |\n| 182700 | Four new tyres |\n",
        "syntax.md": "| Token | Description |\n|-|-|\n| ^a | Items that start with a |\n"
        "| !go$ | Items that do not end with go |\n| =b | Items that are b |\n",
        "clients.csv": "Client,Budget\nAnn,€400\nBo,€900\n",
    }
    brain.index(notes(tables))
    assert "640" in brain.ask("How much is a set of tyres for the van?", use_model=False).answer
    assert "!go$" in brain.ask("token for items that don't end with go", use_model=False).answer
    assert "1,300" not in brain.ask("How long do clients get to pay me?", use_model=False).answer


def test_a_template_in_a_databases_folder_is_no_row(brain, notes):
    folder, rows = f"Jobs {'1' * 32}", "Name,Status\nRoof,Done\nDoor,Open\n"
    files = {f"{folder}.csv": rows, f"{folder}_all.csv": rows}
    for n, (title, status) in enumerate([("Roof", "Done"), ("Door", "Open"), ("New job", "Open")], 2):
        files[f"{folder}/{title} {str(n) * 32}.md"] = f"# {title}\n\nStatus: {status}\n\nText.\n"
    brain.index(notes(files), keyword_only=True)
    assert len(brain.documents()) == 3
    assert brain.ask("How many rows does the Jobs database have?").short_answer == "2 rows"


def test_a_date_that_reads_two_ways_passes_a_filter_if_both_readings_do(tables, notices):
    assert [note.title for note in tables.documents(Filters(where="Due<2027-01-01"))] == ["Dune", "Emma"]
    assert not notices
    assert [note.title for note in tables.documents(Filters(where="Due<2026-05-01"))] == ["Emma"]
    assert "whether the day or the month comes first" in notices[0]


def test_list_adds_up_a_property_also_by_group(tables, cli):
    run = cli("list", "--sum", "price", "--max", "pages", "--json")
    assert [(one["function"], one["value"], one["unit"]) for one in run.json["aggregates"]] == [
        ("sum", 1208.5, "$"),
        ("max", 474, ""),
    ]
    assert '1 cell of price could not be read, and was left out: "ask"' in run.err
    assert "classic 2 443" in " ".join(cli("list", "--avg", "pages", "--group-by", "genres").out.split())
    with pytest.raises(UsageError, match="genres holds no numbers"):
        tables.aggregate("sum", "genres")


def test_sql_reads_typed_tables(tables, cli, notices):
    listed = [row[0] for row in cli("sql", "--tables", "--json").json["rows"]]
    assert listed == ["documents", "tasks", "links", "books", "invoices", "trip"]
    query = "SELECT client, sum(amount) AS due FROM invoices WHERE issued < '2026' GROUP BY 1 ORDER BY 2 DESC"
    assert tables.sql(query).to_dict() == {"columns": ["Client", "due"], "rows": [["Ann Lee", 1234.5], ["Bo Chan", 40]]}
    assert "sees NULL" in notices[0]
    assert tables.sql("SELECT count(*) FROM documents, json_each(properties, '$.genres')").rows == [[5]]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("DELETE FROM documents", "read-only"),
        ("PRAGMA query_only = OFF", "read-only"),
        ("ATTACH 'other.db' AS other", "read-only"),
        ("VACUUM INTO 'copy.db'", "read-only"),
        ("SELECT 1; DROP TABLE documents", "one statement"),
        ("SELECT * FROM turns", "no such table"),
        ("WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) SELECT count(*) FROM n", "was stopped"),
        ("SELECT zeroblob(1e9)", "too big"),
    ],
)
def test_sql_refuses_to_write_or_to_run_on(tables, query, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UsageError, match=message):
        tables.sql(query, timeout=0.2)
    assert not [*tmp_path.iterdir()] and len(tables.documents()) == 6


def _binder():
    from brain_components.tables.binder import bind
    from brain_components.tables.markdown import find_tables
    from brain_components.tables.meaning import Meaning
    from brain_components.tables.mentions import Question
    from brain_components.tables.table import Row, Table
    from brain_components.tables.vocabulary import Vocabulary

    graph = yaml.safe_load((Path(__file__).parents[2] / "pipelines_yaml" / "ask.yaml").read_text("utf-8"))
    given = graph["components"]["table"]["init_parameters"]
    vocabulary = Vocabulary(given["words"], given["synonyms"])
    (found,) = find_tables(
        "| Job | Owner | Status | Cost | Year | Due | Paid |\n|-|-|-|-|-|-|-|\n"
        "| Roof | Ann Lee | Done | $5 | 2020 | 02/03/2026 | yes |\n| Door | | Open | TBD | 2021 | | no |\n"
        "| Wall | Ann Lee | Open | $7 | 2021 | 04/05/2026 | |\n"
    )
    table = Table("jobs", "Jobs", found.columns, [Row("id", line) for line in found.lines])
    phrases = [phrase.strip() for text in given["words"].values() for phrase in text.split(",")]
    return phrases, lambda text: bind(Question(text, vocabulary, date(2026, 6, 1)), [table], Meaning(lambda _: (), 0.4))


_PHRASES, _BIND = _binder()
_NAMES = ["jobs", "owner", "cost", "year", "due", "paid", "Ann", "Roof", "done", "3", "$6", "2021", "March", "9999"]
_QUESTIONS = st.lists(st.sampled_from(_PHRASES) | st.sampled_from(_NAMES), min_size=1, max_size=7)


@settings(max_examples=1500)
@given(_QUESTIONS)
def test_any_words_give_a_query_that_runs_or_none(words):
    from brain_components.tables import wording
    from brain_components.tables.query import run

    for binding in _BIND(" ".join(words)):
        for query in [binding.query, *binding.alternatives] if binding.query else ():
            result = run(query)
            assert wording.headline(result) and wording.described(query) and set(result.rows) <= set(result.covered)
            assert all(wording.source_label(result, row) for row in result.rows)


@settings(max_examples=300)
@given(_QUESTIONS, st.integers(1, 7))
def test_a_name_that_the_table_lacks_is_never_passed_over(words, place):
    words = ["count", *words]
    assert not any(one.query for one in _BIND(" ".join([*words[:place], "Zed", *words[place:]])))
