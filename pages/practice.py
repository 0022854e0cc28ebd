from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

import streamlit as st

from pages.shell import controls, navigation, state, waiting
from pages.shell.draw import draw
from pages.shell.elements import keeper
from pages.shell.frame import enter

from core.display.blocks import Heading, Note, Text, Unavailable
from core.errors import HatmatrixError
from core.lessons.practice import kinds, marking
from core.lessons.practice.options import Options
from core.lessons.practice.question import DIGITS, Choice, Part, Question, solution
from core.project.dataset import digest
from core.project.stored import link
from core.reports import practice
from core.text import language, sentences, tr

Made = TypeVar("Made")
fit = enter()
project = state.workspace().project
options = Options(state.settings(), fit)
if not options.kinds.choices:
    raise HatmatrixError(tr("This model supports no questions. Add a predictor, or use more rows."))


def wanted(*more: object) -> tuple[object, ...]:
    """All that the questions depend on."""
    return project.source, project.model, project.inference, options.kinds.value, language.current(), *more


def kept(name: str, make: Callable[[], Made], *more: object) -> Made:
    """By the visitor: a class would crowd everything else out of an example's shared cache."""
    if st.session_state.get(name, [None])[0] != wanted(*more):
        st.session_state[name] = wanted(*more), make()
    made: Made = st.session_state[name][1]
    return made


def answers_to(question: Question, kind: str, student: str) -> list[marking.Answer]:
    """Filed by what was asked, so that they come back after a reload, and in any language."""
    asked = project.source.name, project.model.formula, student, kind, [f"{p.answer:.6g}" for p in question.parts]
    return keeper.answers().setdefault(digest(repr(asked).encode())[:16], [None] * len(question.parts))


def ask(part: Part, key: str, answers: list[marking.Answer], place: int) -> None:
    label, keep = controls.literal(part.label), partial(answers.__setitem__, place)
    if isinstance(part, Choice):
        worded = dict(enumerate(map(controls.literal, part.options)))
        st.radio(label, list(worded), None, worded.__getitem__, **controls.bound(key, answers[place], keep))
        draw(filter(None, [marking.mark(part, answers[place])]))
        return
    box, verdict = st.columns((2, 3), vertical_alignment="bottom")
    box.text_input(label, max_chars=40, autocomplete="off", **controls.bound(key, answers[place] or "", keep))
    with verdict:
        draw(filter(None, [marking.mark(part, answers[place])]))


def answer() -> None:
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    with bar:
        student = controls.text(options.student, max_chars=40, width=170)
    if student == kinds.FIRST_STUDENT:  # as every visitor starts
        questions = state.workspace().fit(kinds.questions, options.kinds.value, student)
    else:
        questions = kept("practice_questions", partial(kinds.questions, fit, options.kinds.value, student), student)
    if not questions:
        raise HatmatrixError(tr("Choose at least one kind of question."))
    answers = {kind: answers_to(each, kind, student) for kind, each in questions.items()}
    with bar:
        option, order = options.question(questions), list(questions)
        kind = controls.select(option, width=300)
        following = order[(order.index(kind) + 1) % len(order)]
        controls.action(tr("Next"), state.store, option.key, following, key="practice.next")
        solved = sum(marking.is_solved(each, answers[name]) for name, each in questions.items())
        draw([Note(tr("Solved: {solved} of {total}.", solved=solved, total=len(order)))])
    question, (left, right) = questions[kind], st.columns(2, gap="large")
    with left:
        draw(question.given)
        if question.has_numbers:
            draw([Note(sentences(DIGITS, tr("Press Enter to check an answer.")))])
    with right:
        for place, part in enumerate(question.parts):
            ask(part, f"answer.{kind}.{place}", answers[kind], place)
        with st.expander(tr("Show the working"), key=f"working.{kind}"):
            draw(Text(solution(part)) for part in question.parts)


def set_questions() -> None:
    if not (chosen := controls.several(options.kinds)):
        raise HatmatrixError(tr("Choose at least one kind of question."))
    if lacking := [kinds.title(kind) for kind in kinds.KINDS if kind not in options.kinds.choices]:
        draw([Note(tr("This model cannot support: {kinds}.", kinds="; ".join(lacking)))])
    left, right = st.columns(2, gap="large")
    with left:
        draw([Heading(tr("Link")), Text(tr("Each student number gets its own figures. No answers are collected."))])
        try:
            query = link.query(replace(project, settings=options.for_students(), saved=()))
            st.code(navigation.address("practice", query), language=None)
        except HatmatrixError as error:
            draw([Unavailable(str(error))])
        if project.source.digest:
            draw([Note(tr("Whoever opens the link is asked for the same file."))])
    with right:
        draw([Heading(tr("Files"))])
        offer_files(chosen)


def offer_files(chosen: tuple[str, ...]) -> None:
    """They are made in the run, where there is a bar and a click stops the work. A download would have neither."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = controls.number(options.variants, width=170)
        if st.session_state.get("practice_asked") != wanted(count):
            ask_for = partial(st.session_state.update, practice_asked=wanted(count))
            controls.action(tr("Make the files"), ask_for, key="practice.run", type="primary")
            return
    with waiting.progress(tr("Working…")) as progress:
        files = kept("practice_files", partial(practice.files, fit, chosen, count, progress), count)
    with st.container(horizontal=True):
        for label, content, name in (
            (tr("Word sheet"), files.sheet, "practice.docx"),
            (tr("Answer key"), files.key, "practice-key.docx"),
            (tr("Moodle XML"), files.moodle, "practice.xml"),
        ):
            controls.download(label, partial(bytes, content), name, key=f"practice.{name}", icon=":material/download:")


with controls.tabs(options.tab) as tab:
    if tab == "answer":
        answer()
    else:
        set_questions()
