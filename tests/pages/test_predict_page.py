from tests.pages.app import App


def test_wire_bond_predicts_as_in_r_and_warns_outside_the_data():
    app = App("predict", "wire_bond").pick("predict.value.wire_length", 8.0).pick("predict.value.die_height", 275.0)
    assert "The mean 27.66 26.66 28.66 A new observation 27.66 22.81 32.51" in app.text
    assert "wire_length lies outside the data" in app.pick("predict.value.wire_length", 40.0).text


def test_a_file_is_predicted_for_its_visitor_alone():
    app, other = (App("predict", "wire_bond").set("predict.tab", "file") for _ in range(2))
    remembered = app.workspace.fit._call.cache.currsize
    app.test.main.file_uploader[0].upload("new.csv", b"Wire length,die_height\n8,275\n3,\n")
    assert "Predicted 1 of 2 rows." in app.run().text and "Row 2: die_height has a gap." in app.text
    assert app.workspace.fit._call.cache.currsize == remembered
    assert "Predicted" not in other.run().text
