import core as hm
from core.analyses.models.views import side_by_side
from core.display.blocks import Table
from core.model.spec import SavedModel


def test_a_saved_model_may_be_named_as_the_current_one_is():
    small, big = (hm.lm(formula, hm.example("cement")) for formula in ("y ~ x1", "y ~ x1 + x2"))
    blocks = side_by_side(big, (SavedModel("Current", small.model, small.inference),))
    table = next(block for block in blocks if isinstance(block, Table))
    assert [table.heading(column) for column in table.frame] == ["Current", "Current"]
    assert table.frame.loc["R²"].tolist() == ["0.5339", "0.9787"]  # from R
