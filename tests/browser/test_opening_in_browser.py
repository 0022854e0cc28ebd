"""Files given by an impatient user on a slow computer. THROTTLE=4 makes it slower still."""

import os
import random
from contextlib import contextmanager

from openpyxl import Workbook
from playwright.sync_api import expect

from tests.pages.test_prepare_page import workbook

THROTTLE = int(os.environ.get("THROTTLE", "2"))


def table(rows):
    rng = random.Random(0)
    return "x,z,y\n" + "".join(f"{k % 9},{rng.random():.3f},{k % 9 + rng.random():.3f}\n" for k in range(rows))


@contextmanager
def slowly(visitor):
    visitor.throttle(THROTTLE)
    yield
    visitor.throttle(1)


def give(visitor, name, content):
    with visitor.page.expect_file_chooser() as chooser:
        visitor.widget("own").get_by_role("button", name="Upload", exact=True).click()
    with visitor.page.expect_response(lambda response: "upload_file" in response.url):
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})


def listed(visitor):
    visitor.widget("data").locator("input").click()
    visitor.page.get_by_role("option").first.wait_for()
    options = visitor.page.get_by_role("option").all_inner_texts()
    visitor.page.keyboard.press("Escape")
    return options


def pick_during_the_read(visitor, name, rows):
    """The list shuts when the read ends and its rows show. If that comes first, a user opens it again."""
    visitor.widget("data").locator("input").click()
    first = visitor.page.wait_for_function(
        """([name, rows]) => {
            const option = [...document.querySelectorAll("[role=option]")].find(each => each.textContent === name)
            option?.click()
            return option ? "pick" : document.querySelector(".hm-title")?.textContent.includes(rows) && "read"
        }""",
        arg=[name, rows],
    )
    return visitor if first.json_value() == "pick" else visitor.settle().choose("data", name)


def test_clicks_and_a_second_file_during_a_long_read_lose_nothing(visitor, tmp_path):
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [("x", "y"), *((k % 97, k % 97 + k % 13) for k in range(60_000))]:
        sheet.append(row)
    book.save(tmp_path / "long.xlsx")
    with slowly(visitor.open()):
        give(visitor, "long.xlsx", (tmp_path / "long.xlsx").read_bytes())
        visitor.page.get_by_role("tab", name="In words").click()
        give(visitor, "short.csv", table(30).encode())
    visitor.sees("30 rows").settle()
    assert listed(visitor)[:2] == ["short.csv", "long.xlsx"]
    give(visitor, "again.xlsx", (tmp_path / "long.xlsx").read_bytes())
    pick_during_the_read(visitor, "Body measurements (simulated)", "60,000 rows")
    visitor.sees("1,427 rows").settle().sees("1,427 rows")
    assert listed(visitor)[0] == "again.xlsx"


def test_escape_keeps_the_sheet(visitor):
    give(visitor.open(), "book.xlsx", workbook())
    visitor.sees("Data sheet").settle()
    visitor.widget("read.choice.sheet").locator("input").click()
    with slowly(visitor):
        visitor.page.get_by_role("option", name="Second").click()
        visitor.page.keyboard.press("Escape")
    expect(visitor.settle().widget("data").locator("input")).to_have_value("book.xlsx · Second")


def test_a_file_is_replaced_and_closed(visitor):
    give(visitor.open(), "f.csv", table(20).encode())
    visitor.sees("20 rows").settle().type("formula", "y ~ log(z)")
    visitor.widget("manage").get_by_role("button", name="Replace the file").click()
    box = visitor.page.get_by_test_id("stPopoverBody").locator("input[type=file]")
    box.set_input_files({"name": "g.csv", "mimeType": "text/plain", "buffer": table(25).encode()})
    visitor.sees("y ~ log(z) 25 rows").settle()
    give(visitor, "g.csv", table(28).encode())
    with slowly(visitor.sees("28 rows").settle()):
        visitor.widget("namesake.replace").get_by_role("button").dblclick()
    visitor.sees("y ~ log(z) 28 rows").settle().click("Close")
    with slowly(visitor):
        visitor.page.get_by_role("button", name="Close it").dblclick()
    visitor.sees("1,427 rows").settle()
    assert not [each for each in listed(visitor) if ".csv" in each]


def test_pasted_text_outlasts_the_closing_of_its_box(visitor):
    paste, box = visitor.sidebar.get_by_role("button", name="Paste"), visitor.page.get_by_test_id("stPopoverBody")
    visitor.open("fit")
    paste.click()
    box.locator("textarea").fill("y,x\n1,2\n2,5\n4,6")
    visitor.page.keyboard.press("Escape")
    box.wait_for(state="hidden")
    visitor.settle()
    paste.click()
    box.get_by_role("button", name="Open").click()
    visitor.sees("y ~ x", "3 rows")
