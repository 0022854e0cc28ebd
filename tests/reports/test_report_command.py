import sys

import openpyxl
import pytest

import core as hm
from core.command import main
from core.data.examples import FOLDER


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["hatmatrix", "report", *map(str, arguments)])
        return main(), "".join(capsys.readouterr())

    return command


def test_it_writes_a_web_page(run, tmp_path):
    assert run(FOLDER / "cheddar.csv", "taste ~ H2S + Lactic", "--sections", "fit") == (0, "Wrote report.html\n")
    text = (tmp_path / "report.html").read_text("utf-8")
    assert "cheddar.csv" in text and "0.6517" in text and "Diagnostics" not in text  # R's R-squared


def test_a_project_file_brings_its_own_model(run, tmp_path):
    stored = FOLDER.parent / "tests/project/fixtures/version_1.hatmatrix"
    assert run(stored, "--sections", "fit")[0] == 0
    assert "town: A" in (tmp_path / "report.html").read_text("utf-8")
    assert "holds its own model" in run(stored, "y ~ 1")[1]


def test_the_options_reach_the_model(run):
    formula, options = "body_mass_g ~ species", "--weights bill_depth_mm --exclude 1,5-7 --reference species Gentoo"
    more = "--cluster island --level 0.9 --sections fit -o out.xlsx"
    assert run(FOLDER / "penguins.csv", formula, *options.split(), *more.split())[0] == 0
    choices = {"reference": {"species": "Gentoo"}, "cluster": "island"}
    fit = hm.lm(formula, hm.example("penguins"), "bill_depth_mm", [1, 5, 6, 7], "cluster", **choices)
    name, *values = list(openpyxl.load_workbook("out.xlsx").active.values)[4]
    assert name == "species: Adelie" and values == pytest.approx(list(fit.tidy(0.9).loc["species[Adelie]"]))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv", "y ~ x"], "cannot be opened"),
        (["data.csv", "y ~ x"], "the option --decimal"),
        (["data.csv", "y ~ xx", "--decimal", ","], 'Did you mean "x"?'),
        (["data.csv", "y ~ x", "--decimal", ",", "--exclude", "9"], "no row 9"),
        (["data.csv", "y ~ x", "--decimal", ",", "--level", "95"], "between 0 and 1"),
        (["data.csv", "y ~ x", "-o", "./data.csv"], "would replace the data file"),
    ],
)
def test_bad_input_gets_a_message_and_no_file(run, tmp_path, arguments, message):
    (tmp_path / "data.csv").write_text("y\tx\n1,200\t1\n2,500\t2\n2,100\t4\n")
    status, said = run(*arguments)
    assert status == 1 and message in said
    assert [path.name for path in tmp_path.iterdir()] == ["data.csv"]
