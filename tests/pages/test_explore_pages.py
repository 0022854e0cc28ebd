from tests.pages.app import App


def test_the_summary_describes_all_rows_and_gives_the_credit():
    text = App("summary", "penguins").text
    assert "344 rows. It has 8 columns. 11 rows have gaps (19 in all). No row is a duplicate." in text
    assert "Three species" not in text and "Source: Gorman" in text
    assert "4,202 (802) 2,700 ≤ 4,050 ≤ 6,300 1,200 0.19" in text
    assert "Adelie: 152 (44.2%)" in text


def test_a_simulated_example_says_so():
    assert "not real measurements. Simulated" in App("summary").text


def test_the_two_way_table_has_margins_and_shares():
    app = App("summary", "penguins").set("summary.tab", "two_way")
    app.pick("summary.down", "species").pick("summary.across", "sex")
    assert "Adelie 73 73 146" in app.text and "Total 165 168 333" in app.text and "11 rows" in app.text
    assert "Adelie 50.0% 50.0% 100.0%" in app.pick("summary.share", "row").text
    assert "Total 100.0% 100.0% 100.0%" in app.pick("summary.share", "column").text


def test_the_matrices_name_the_closest_pair():
    app = App("summary", "penguins").set("summary.tab", "correlation")
    assert "Of these variables, body_mass_g and flipper_length_mm are the closest pair: r = 0.87" in app.text
    assert "divide by n − 1" in app.pick("summary.matrix", "covariance").text
    assert "at least two" in app.pick("summary.correlated", []).text


def test_long_data_is_sorted_before_it_is_paged(monkeypatch):
    monkeypatch.setattr("core.analyses.summary.views._CELLS_A_PAGE", 20)
    app = App("summary").upload("a.csv", "y,x\n" + "".join(f"{k * k},{k % 7}\n" for k in range(25)))
    app.go("summary").set("summary.tab", "data").pick("summary.sort", "y").pick("summary.descending", True)
    assert app.pick("summary.rows", "21 to 25").test.dataframe[0].value["y"].tolist() == [16, 9, 4, 1, 0]


def test_the_scatter_opens_on_the_closest_predictor():
    app = App("scatter", "cheddar")
    assert "whole model, where Acetic = 5.498 and Lactic = 1.442. The model explains 65.2%" in app.text
    app.pick("scatter.shape", "Line")
    assert "H2S accounts for 57.1% of the variation in taste (r = 0.76). The slope is 5.78" in app.text
    assert app.text.startswith("Scatter and 3D taste ~ Acetic + H2S + Lactic 30 rows On its own")
    assert "parabola in H2S" in app.pick("scatter.shape", "Parabola").text
    assert app.set("scatter.tab", "matrix").charts
    assert "H2S follows taste most closely, with a correlation of 0.76" in app.text


def test_the_scene_says_which_model_it_shows():
    app = App("scatter", "cheddar").set("scatter.tab", "3d")
    assert "these two alone, taste ~ H2S + Lactic, with R² = 0.652" in app.text
    assert "full model at Acetic = 5.498" in app.pick("scene.model", "full").text


def test_too_few_numeric_columns_are_explained():
    app = App("scatter", "students", "weight_kg ~ 1")
    assert "height_cm is not in the model" in app.set("scatter.tab", "matrix").text
    assert "needs two numeric columns" in app.set("scatter.tab", "3d").text
    assert "needs a second numeric column" in app.upload("a.csv", "y,g\n1,a\n2,b\n4,a\n3,b\n").go("scatter").text
