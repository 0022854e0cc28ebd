import streamlit as st

from core.views import nested
from pages.shell import controls, state
from pages.shell.draw import show
from pages.shell.frame import enter

MOST_BLOCKS = 6
fit = enter()


def in_full() -> bool:
    return controls.toggle("nested.full", "Lay the test out in full")


with controls.tabs("nested.tab", ["Drop terms", "Blocks", "Restrictions", "Another model", "ANOVA table"]) as tab:
    if tab == "Drop terms":
        with st.container(horizontal=True, vertical_alignment="bottom"):
            first = state.workspace().fit(nested.weakest)
            dropped = controls.several("nested.drop", "Terms to drop", fit.terms, first)
            full = in_full()
        show(nested.dropping, dropped, full)

    elif tab == "Blocks":
        blocks: list[tuple[str, ...]] = []
        left = fit.terms
        with st.container(horizontal=True):
            while left and len(blocks) < MOST_BLOCKS:
                start = [] if blocks else left[:1]
                label = f"Block {len(blocks) + 1}"
                block = controls.several(f"nested.block{len(blocks)}", label, left, start, placeholder="All the rest")
                blocks.append(block or tuple(left))
                left = [term for term in left if term not in blocks[-1]]
        show(nested.blocks, tuple(blocks))
        if blocks and in_full():
            place = controls.switch("nested.block", "Block", range(1, len(blocks) + 1), len(blocks))
            show(nested.block_in_full, sum(blocks[: place - 1], ()), blocks[place - 1])

    elif tab == "Restrictions":
        with st.container(horizontal=True, vertical_alignment="bottom"):
            names = list(fit.params.dropna().index)
            example = " = ".join(names[-2:]) if len(names) > 2 else f"{names[-1]} = 0"
            text = controls.text(
                "nested.restriction",
                "Restrictions on the coefficients",
                example,
                help="Use the names in the table of coefficients, as in `a = b`, `a + 2 * b = 1` or `a = 0, b = 0`.",
            )
            full = in_full()
        show(nested.restriction, text, full)

    elif tab == "Another model":
        with st.container(horizontal=True, vertical_alignment="bottom"):
            text = controls.text(
                "nested.other",
                "A smaller or a larger model",
                ". ~ 1",
                help="A dot stands for that side of the current formula, as in `. ~ . + x^2`.",
            )
            full = in_full()
        show(nested.against, text, full)

    else:
        with st.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute"):
            kind = controls.switch("nested.type", "Sums of squares", {1: "Type I", 2: "Type II", 3: "Type III"}, 2)
            full = in_full()
        show(nested.anova_table, kind)
        if full and fit.terms:
            show(nested.term_in_full, kind, controls.select("nested.term", "Term", fit.terms))
