"""`hatmatrix report`: fit a model to a file, and write it up."""

import argparse
import sys
from pathlib import Path
from typing import Any

from ..data.options import DATE_ORDERS, DECIMALS, PERCENTS, AmbiguityError, ReadOptions
from ..dataset import file_dataset
from ..errors import HatmatrixError
from ..model.spec import COV_TYPES, Inference, Model
from ..project import Project
from ..views.choices import parse_rows
from ..views.report_brief import brief_of
from .saving import report

_READING: dict[str, dict[str, Any]] = {
    "sheet": {},
    "encoding": {},
    "separator": {},
    "decimal": {"choices": DECIMALS, "metavar": "MARK"},
    "date_order": {"choices": DATE_ORDERS},
    "percent": {"choices": PERCENTS},
    **{name: {"type": int, "metavar": "LINE"} for name in ("header_row", "first_row", "last_row")},
}


def write_report(arguments: list[str]) -> int:
    options = _report_parser().parse_args(arguments)
    try:
        print(f"Wrote {_report(options)}")
    except HatmatrixError as error:
        flag = f" Here the option is --{error.option.replace('_', '-')}." if isinstance(error, AmbiguityError) else ""
        print(f"hatmatrix: {error}{flag}", file=sys.stderr)
        return 1
    return 0


def _report_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="hatmatrix report", description="Fit a model and write it up.")
    parser.add_argument("file", type=Path, help="a data file")
    parser.add_argument("formula", help='as in "y ~ a + b"')
    parser.add_argument("-o", "--output", type=Path, default=Path("report.html"), help=".html, .docx, .xlsx or .tex")
    parser.add_argument("--title", default="")
    parser.add_argument("--sections", help='as in "fit,diagnostics", or "all"')
    model = parser.add_argument_group("the model")
    model.add_argument("--weights", metavar="COLUMN")
    model.add_argument("--exclude", default="", metavar="ROWS", help='as in "4,17-20"')
    model.add_argument("--reference", nargs=2, action="append", default=[], metavar=("COLUMN", "LEVEL"))
    model.add_argument("--errors", choices=COV_TYPES, help="the kind of standard error")
    model.add_argument("--cluster", metavar="COLUMN", help="implies --errors cluster")
    model.add_argument("--lags", type=int, help="implies --errors HAC")
    model.add_argument("--level", type=float, default=0.95, help="of confidence; default: 0.95")
    reading = parser.add_argument_group("the file", "What is not given is worked out.")
    for name, accepts in _READING.items():
        reading.add_argument(f"--{name.replace('_', '-')}", **accepts)
    return parser


def _report(options: argparse.Namespace) -> Path:
    try:
        content = options.file.read_bytes()
    except OSError as error:
        raise HatmatrixError(f'"{options.file}" cannot be opened: {error.strerror}.') from None
    if options.output.exists() and options.output.samefile(options.file):
        raise HatmatrixError("The report would replace the data file. Give -o another name.")
    dataset = file_dataset(options.file.name, content, ReadOptions(**{name: vars(options)[name] for name in _READING}))
    for choice in dataset.reading.choices:
        if choice.lossy:
            print(f"hatmatrix: {choice.sentence}", file=sys.stderr)
    implied = "cluster" if options.cluster else "classical" if options.lags is None else "HAC"
    excluded = parse_rows(options.exclude, dataset.reading.table)
    project = Project(
        dataset.source,
        Model(options.formula, options.weights, excluded, tuple(map(tuple, options.reference))),
        Inference(options.errors or implied, options.cluster, options.lags, options.level),
    )
    sections = None if options.sections is None else options.sections.replace(",", " ").split()
    fit, brief = dataset.fit(project).subject, brief_of(dataset, project)
    return report(fit, options.output, sections, title=options.title, brief=brief)
