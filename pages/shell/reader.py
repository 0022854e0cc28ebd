"""The reader's choices for the open or the waiting file, each beside a control that changes it."""

from functools import partial
from typing import Any

import streamlit as st

from core.data.options import Choice, ReadOptions, Value
from core.data.read import Reading
from core.views import reading as view
from core.views.blocks import Finding, Text

from . import controls, state
from .draw import draw

_MOST_CHOICES, _AUTOMATIC = 25, "Automatic"


def choices(name: str, content: bytes, options: ReadOptions, reading: Reading | None, question: Choice | None) -> None:
    def control(choice: Choice, key: str, **more: Any) -> None:
        option = choice.option or ""

        def change(value: Value) -> None:
            state.offer(name, content, options.changed(option, value, choice.key))

        more |= controls.bound(f"read.{key}", choice.value, change)
        if choice.alternatives:
            values = [each for each in dict.fromkeys([*choice.alternatives, choice.value]) if each is not None]
            prompt = "Choose" if choice.sentence else _AUTOMATIC
            st.selectbox(view.LABELS[option], values, None, partial(view.word, option), placeholder=prompt, **more)
        else:
            least = 0 if option == "header_row" else 1
            st.number_input(view.LABELS[option], least, value=None, step=1, placeholder=_AUTOMATIC, **more)

    notable = view.notable_choices(reading, question)
    for place, choice in enumerate(notable[:_MOST_CHOICES]):
        words, side = st.columns((7, 2), vertical_alignment="center")
        with words:
            draw([Finding(choice.sentence, "caution") if question else Text(choice.sentence)])
        if choice.option:
            label = "collapsed" if choice.alternatives else "visible"
            with side:
                control(choice, f"choice{place}.{choice.option}", label_visibility=label)
    if len(notable) > _MOST_CHOICES:
        draw([Text(" ".join(choice.sentence for choice in notable[_MOST_CHOICES:]))])
    general = view.general_choices(name, content, options, reading)
    if general:
        with st.expander("All reading options", expanded=reading is None and not question):
            with st.container(horizontal=True):
                for choice in general:
                    control(choice, str(choice.option))
            if reading and reading.top:
                draw([view.lines(reading)])
