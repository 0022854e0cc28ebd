"""What all lessons share: their layout, seed and reset, and the links between a result and its lesson."""

from dataclasses import replace

import streamlit as st

from core.display.blocks import Finding, Text
from core.errors import HatmatrixError
from core.lessons.views import data as learn_data

from . import draw, navigation, state
from . import old_controls as controls
from .elements import board

_SEEDS = 10_000
_CORRELATIONS = (0.0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 1.0)  # the VIF is only 5 at 0.9


def link(lesson: str) -> None:
    """For a result page: a small link to the lesson, such as "learn_influence", that explains the result."""
    st.page_link(f"pages/{lesson}.py", label=f"Lesson: {navigation.TITLES[lesson]}", icon=":material/school:")


class Lesson:
    """An instruction, a picture with its controls beside it, and the point. Its settings start with `name.`."""

    def __init__(self, name: str, result_page: str) -> None:
        self.name = name
        with st.container(key="lesson", gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="center", key="lesson-head"):
                self._instruction = st.container()
                back = f"Your model: {navigation.TITLES[result_page]}"
                st.page_link(f"pages/{result_page}.py", label=back, icon=":material/arrow_back:")
            self.picture, side = st.columns((5, 2))
            self.controls = side.container(gap="xsmall", key="lesson-controls")
            self._point = st.container()

    def say(self, instruction: str, point: str) -> None:
        with self._instruction:
            draw.draw([Text(instruction)])
        with self._point:
            draw.draw([Finding(point, lead=True)])

    def switch(self, setting: str, label: str, options: dict[str, str]) -> str:
        """Options side by side, which explain themselves."""
        return controls.switch(f"{self.name}.{setting}", label, options, label_visibility="collapsed", width="stretch")

    def listed(self, setting: str, label: str, options: dict[str, str], default: str | None = None) -> str:
        """Options one under the other."""
        with st.container(key=f"lesson-listed-{setting}"):
            return controls.switch(f"{self.name}.{setting}", label, options, default, width="stretch")

    def correlation(self, label: str, default: float) -> float:
        """Of two predictors, in steps that shrink towards 1."""
        return controls.stops(f"{self.name}.r", label, _CORRELATIONS, default)

    def source(self, own: dict[str, str]) -> learn_data.Source:
        """A choice between the lesson's `own` data and the sidebar's, and then of the predictor."""
        choose = self.switch if len(own) == 1 else self.listed
        name = choose("data", "Data", own | {learn_data.YOURS: "Your data"})
        if name != learn_data.YOURS:
            return learn_data.Source(name)
        try:
            predictors = list(learn_data.numeric_predictors(state.workspace().fit.subject))
        except HatmatrixError:
            return learn_data.Source(name)  # the picture's place says why
        return learn_data.Source(name, controls.select(f"{self.name}.x", "Predictor", predictors))

    def footer(self, random: bool = True) -> int:
        """The last controls: a reset, and for a random picture its seed, which is returned."""
        seed, key = 1, f"{self.name}.seed"
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key="lesson-footer"):
            if random:
                seed = controls.number(key, "Seed", 1, 0, _SEEDS - 1)
                controls.action("Draw again", state.store, key, (seed + 1) % _SEEDS, key="lesson.again", type="primary")
            controls.action("Reset", self._reset, key="lesson.reset")
        return seed

    def _reset(self) -> None:
        workspace = state.workspace()
        others = tuple(each for each in workspace.project.settings if not each[0].startswith(f"{self.name}."))
        workspace.change(replace(workspace.project, settings=others))
        board.reset()
