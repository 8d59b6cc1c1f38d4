"""A Hypothesis strategy for Markdown, well formed or not."""

from hypothesis import strategies as st

_word = st.sampled_from(
    ["van", "tyres", "Antidisestablishmentarianism", "640", "予算を見直す。", "한국어", "é", "End.", "🚐"]
)
_words = st.lists(_word, min_size=1, max_size=40).map(" ".join)
_lines = st.lists(_words, min_size=1, max_size=8)
_block = st.one_of(
    _lines.map("\n".join),
    st.tuples(st.sampled_from(["# ", "## ", "#### ", "- ", "> ", "    ", "1. ", "#", "\t"]), _words).map("".join),
    st.tuples(st.sampled_from(["```", "~~~", "````"]), _lines, st.booleans()).map(
        lambda fence: f"{fence[0]}sh\n# comment\n\n" + "\n".join(fence[1]) + f"\n{fence[0]}" * fence[2]
    ),
    _lines.map(lambda rows: "| a | b |\n| - | - |\n" + "\n".join(f"| {row} | x |" for row in rows)),
    st.integers(1, 900).map(lambda length: "x" * length),
    st.sampled_from(["---", "===", "```", "- ```", "|", "title: x", " ", "<details>", "\f"]),
    st.text(st.characters(codec="utf-8", exclude_characters="\r"), max_size=60),
)
markdown = st.lists(st.tuples(_block, st.sampled_from(["\n", "\n\n"])).map("".join), max_size=8).map("".join)
