import streamlit as st

from pages.shell import controls, state
from pages.shell.answer import Answer
from pages.shell.draw import show
from pages.shell.frame import enter

from core.analyses.nested.options import Options
from core.analyses.nested.views import anova_table, nested
from core.text import tr

MOST_PILLS = 12

fit = enter()
options = Options(state.settings(), fit)
answer = Answer()


def ask_dropped() -> tuple[str, ...]:
    option = options.drop
    if not 0 < len(fit.terms) <= MOST_PILLS:
        return controls.several(option)
    choices = {term: controls.literal(wording) for term, wording in option.choices.items()}
    change = controls.worded(option.key, list(option.value), lambda new: state.store(option.key, tuple(new)), choices)
    st.pills(option.label, selection_mode="multi", wrap=True, **change)
    return option.value


def ask_block(place: int, left: list[str]) -> tuple[str, ...]:
    return controls.several(options.block(place, left), placeholder=tr("All the rest"))


with controls.tabs(options.tab) as tab:
    if tab == "drop":
        with st.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute"):
            dropped, full = ask_dropped(), controls.toggle(options.full)
        answer.show(nested.dropping, dropped, full)

    elif tab == "blocks":
        with st.container(horizontal=True):
            blocks = nested.in_blocks(fit, ask_block)
        answer.show(nested.blocks, blocks)
        if blocks and controls.toggle(options.full):
            place = controls.switch(options.block_in_full(len(blocks))) - 1
            show(nested.block_in_full, sum(blocks[:place], ()), blocks[place])

    elif tab == "restrictions":
        hint = tr("Use the names in Model fit's R summary, as in `a = b`, `a + 2 * b = 1` or `a = 0, b = 0`.")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            text, full = controls.text(options.restriction, help=hint), controls.toggle(options.full)
        answer.show(nested.restriction, text, full)

    elif tab == "other":
        hint = tr("A dot stands for that side of the current formula, as in `. ~ . + x^2`.")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            text, full = controls.text(options.other, help=hint), controls.toggle(options.full)
        answer.show(nested.against, text, full)

    else:
        with st.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute"):
            kind, full = controls.switch(options.anova_type), controls.toggle(options.full)
        answer.show(anova_table.each_term, kind)
        if full and fit.terms:
            show(anova_table.term_in_full, kind, controls.select(options.term))
