from playwright.sync_api import expect


def test_subsets_stability_and_robustness_draw_their_charts(visitor):
    charts = visitor.main.get_by_test_id("stVegaLiteChart").locator("svg.marks, canvas")
    visitor.open("stepwise").tab("All subsets").sees("The best of all subsets keeps")
    expect(charts).to_have_count(2)
    visitor.tab("Stability").sees("is better than chance")
    expect(charts).to_have_count(2)
    visitor.go("Compare", "Robustness").sees("The coefficient of height is positive")
    expect(charts).to_have_count(1)
