"""The reader's choices for the open or the waiting file, each beside a control that changes it."""

from functools import partial
from typing import Any

import streamlit as st

from core.analyses.sheet import reading as view
from core.data.options import Choice, ReadOptions, Value
from core.data.read import Reading
from core.display.blocks import Finding, Text
from core.text import sentences, tr

from .. import arrivals, controls, state
from ..draw import draw

_MOST_CHOICES = 25


def choices(
    name: str,
    content: bytes,
    options: ReadOptions,
    reading: Reading | None,
    question: Choice | None = None,
    sheet: Choice | None = None,
) -> None:
    def control(choice: Choice, key: str, **more: Any) -> None:
        option = choice.option or ""
        label = str(view.LABELS[option])

        def change(value: Value) -> None:
            if value is None and choice.alternatives:
                return
            workspace, new = state.workspace(), options.changed(option, value, choice.key)
            if option == "sheet" and not workspace.replacing:
                new = workspace.resumed(name, content, new)[1]
            arrivals.read_again(name, content, new, workspace.replacing)

        more |= controls.bound(f"read.{key}", choice.value, change)
        if choice.alternatives:
            values = [each for each in dict.fromkeys([*choice.alternatives, choice.value]) if each is not None]
            prompt = tr("Choose") if choice.message else tr("Automatic")
            # Escape empties a box that starts empty, so one with a value must not.
            first = None if choice.value is None else 0
            st.selectbox(label, values, first, partial(view.word, option), placeholder=prompt, **more)
        else:
            least = 0 if option == "header_row" else 1
            st.number_input(label, least, value=None, step=1, placeholder=tr("Automatic"), **more)

    notable = view.notable_choices(reading, question) + ([sheet] if sheet else [])
    for choice in notable[:_MOST_CHOICES]:
        words, side = st.columns((7, 2), vertical_alignment="center")
        with words:
            draw([Finding(choice.sentence, "caution") if choice is question else Text(choice.sentence)])
        if choice.option:
            visibility = "collapsed" if choice.alternatives else "visible"
            with side:
                control(
                    choice,
                    f"choice.{choice.option}.{choice.key}" if choice.key else f"choice.{choice.option}",
                    label_visibility=visibility,
                )
    if len(notable) > _MOST_CHOICES:
        draw([Text(sentences(*(choice.sentence for choice in notable[_MOST_CHOICES:])))])
    general = view.general_choices(name, content, options, reading)
    general = [choice for choice in general if choice.option != "sheet" or not sheet]
    if general:
        with st.expander(tr("All reading options"), expanded=reading is None and not question):
            with st.container(horizontal=True):
                for choice in general:
                    control(choice, str(choice.option))
            if reading and reading.top:
                draw([view.lines(reading)])
