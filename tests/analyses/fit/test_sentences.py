import pytest

import core as hm
from core.analyses.fit.views.sentences import sentence
from core.text import numbers


@pytest.mark.parametrize(
    ("formula", "place", "value", "expected"),
    [
        ("prestige ~ education", 1, -2.5, "With a rise of 1 year in education, prestige is on average 2.5 lower."),
        # 10 log(1.1) = 0.953; exp(0.1) = 1.105; 1.1^2 = 1.21
        ("prestige ~ log(income)", 1, 10, "With a rise of 10% in income, prestige is on average 0.953 higher."),
        ("log(income) ~ women", 1, 0.1, "the median income is 10.5% higher."),
        ("log10(income) ~ log10(prestige)", 1, 2, "With a rise of 10% in prestige, the median income is 21% higher."),
        ("prestige ~ type", 1, 3, "When type is prof rather than bc, prestige is on average 3 higher."),
        ("prestige ~ center(women) * type", 2, 3, "3 higher. This holds where women = its mean."),
        ("prestige ~ women * type", 1, 3, "3 higher. This holds where type = bc."),
        ("prestige ~ log(income / education)", 1, 10, "rise of 10% in income/education, prestige is on average 0.953"),
        ("prestige ~ center(log(income))", 1, 10, "With a rise of 10% in income, prestige is on average 0.953 higher."),
        ("prestige ~ women + women^2", 1, 3, "read it from the effect plot"),
        ("prestige ~ 0 + type", 0, 3, "adds 3 to the fitted prestige. This holds where type = bc."),
        # exp(-0.1) = 0.9048
        ("log(income) ~ women", 1, -0.1, "1 percentage point in women, the median income is 9.52% lower."),
        ("log(income) ~ type", 1, 0.1, "When type is prof rather than bc, the median income is 10.5% higher."),
        ("log(income) ~ type", 2, -0.1, "When type is wc rather than bc, the median income is 9.52% lower."),
        ("women ~ type", 1, -3, "women is on average 3 percentage points lower."),
        ("women ~ type", 0, 12, "The fitted women is 12% where type = bc."),
        ("prestige ~ scale(women)", 1, 3, "With a rise of 1 standard deviation in women, prestige is on average 3"),
        ("prestige ~ women:type", 2, 3, "for each unit of women. This holds where type = prof."),
    ],
)
def test_a_coefficient_in_words(formula, place, value, expected):
    assert expected in sentence(hm.lm(formula, hm.example("prestige")), place, value)


def test_a_three_way_interaction_names_the_values_that_it_starts_from():
    fit = hm.lm("prestige ~ education * women * income", hm.example("prestige"))
    text = sentence(fit, fit.design.names.index("education:women"), 2)
    start = numbers.short(fit.params["education"])
    assert text == (
        "With a rise of 1 percentage point in women, the slope for education changes by +2. "
        f"This holds where income = 0. It starts from {start} where women = 0 and income = 0."
    )
