import csv
from pathlib import Path

from playwright.sync_api import expect

import core as hm

DOTS = ".mark-symbol.role-mark path"


def test_a_clicked_row_is_lit_everywhere_excluded_and_put_back(visitor):
    visitor.open("diagnostics").choose("data", "Wire bond strength").tab("Influence")
    fit = hm.lm("pull_strength ~ wire_length + die_height", hm.example("wire_bond"), exclude=[17])
    visitor.main.locator(DOTS).nth(16).click()
    visitor.settle().sees("Selected: row 17", "With row 17")
    expect(visitor.main.locator(f"{DOTS}[stroke='#d6407f']")).to_have_count(2)
    visitor.click("Exclude").sees("24 of 25 rows; 1 excluded", f"from 2.288 to {fit.sigma:.3f}")
    visitor.click("Put row 17 back")
    expect(visitor.main).not_to_contain_text("excluded")


def test_predictions_for_a_file_download_with_their_text_inert(visitor, tmp_path):
    (tmp_path / "new.csv").write_text("name,Wire Length,die_height\n=1+1,8,275\nb,3,\n")
    visitor.open("predict").choose("data", "Wire bond strength").tab("A file")
    visitor.main.locator("input[type=file]").set_input_files(tmp_path / "new.csv")
    visitor.sees("Predicted 1 of 2 rows").settle()
    with visitor.page.expect_download() as download:
        visitor.click("Download the predictions")
    first, second = csv.DictReader(Path(download.value.path()).read_text("utf-8-sig").splitlines())
    assert (first["name"], first["predicted pull_strength"][:5]) == ("'=1+1", "27.66")
    assert second["note"] == "die_height has a gap."
