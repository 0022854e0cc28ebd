import streamlit as st

from pages.shell import old_controls as controls
from pages.shell import state
from pages.shell.answer import Answer
from pages.shell.draw import show
from pages.shell.frame import enter

from core.analyses.nested.views import anova_table, nested

MOST_PILLS = 12

fit = enter()
answer = Answer()


def ask_dropped() -> tuple[str, ...]:
    key, label = "nested.drop", "Terms to drop"
    if not 0 < len(fit.terms) <= MOST_PILLS:
        return controls.several(key, label, fit.terms)
    chosen = list(state.workspace().project.several(key, fit.terms))
    change = controls.bound(key, chosen, lambda new: state.store(key, tuple(new)))
    st.pills(label, fit.terms, selection_mode="multi", format_func=controls.literal, wrap=True, **change)
    return tuple(chosen)


def in_full() -> bool:
    return controls.toggle("nested.full", "Lay the test out in full")


def ask_block(k: int, left: list[str], start: list[str]) -> tuple[str, ...]:
    return controls.several(f"nested.block{k}", f"Block {k + 1}", left, start, placeholder="All the rest")


with controls.tabs("nested.tab", ["Drop terms", "Blocks", "Restrictions", "Another model", "ANOVA table"]) as tab:
    if tab == "Drop terms":
        with st.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute"):
            dropped = ask_dropped()
            full = in_full()
        answer.show(nested.dropping, dropped, full)

    elif tab == "Blocks":
        with st.container(horizontal=True):
            blocks = nested.in_blocks(fit, ask_block)
        answer.show(nested.blocks, blocks)
        if blocks and in_full():
            place = controls.switch("nested.block", "Block", range(1, len(blocks) + 1), len(blocks))
            show(nested.block_in_full, sum(blocks[: place - 1], ()), blocks[place - 1])

    elif tab == "Restrictions":
        with st.container(horizontal=True, vertical_alignment="bottom"):
            text = controls.text(
                "nested.restriction",
                "Restrictions on the coefficients",
                nested.first_restriction(fit),
                help="Use the names in the table of coefficients, as in `a = b`, `a + 2 * b = 1` or `a = 0, b = 0`.",
            )
            full = in_full()
        answer.show(nested.restriction, text, full)

    elif tab == "Another model":
        with st.container(horizontal=True, vertical_alignment="bottom"):
            text = controls.text(
                "nested.other",
                "A smaller or a larger model",
                ". ~ 1",
                help="A dot stands for that side of the current formula, as in `. ~ . + x^2`.",
            )
            full = in_full()
        answer.show(nested.against, text, full)

    else:
        with st.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute"):
            kind = controls.switch("nested.type", "Sums of squares", {1: "Type I", 2: "Type II", 3: "Type III"}, 2)
            full = in_full()
        answer.show(anova_table.each_term, kind)
        if full and fit.terms:
            show(anova_table.term_in_full, kind, controls.select("nested.term", "Term", fit.terms))
