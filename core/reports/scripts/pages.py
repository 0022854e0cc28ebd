"""Which section's lines of R a page shows."""

from ...analyses.effects.options import Options as EffectsOptions
from ...model.fit import Fit
from ...options import Settings

# For each page: the section of most of its tabs, and of the tabs that have another.
PAGES: dict[str, tuple[str, dict[object, str]]] = {
    **{page: (page, {}) for page in ("summary", "scatter", "diagnostics", "predict", "nested", "collinearity")},
    "robustness": ("robustness", {}),
    "fit": ("fit", {"bootstrap": "bootstrap"}),
    "effects": ("effects", {tab: tab for tab in ("slopes", "means", "mediation", "surface")}),
    "stepwise": ("stepwise", {tab: tab for tab in ("subsets", "stability")}),
    "validation": ("validation", {"shrinkage": "shrinkage"}),
    "models": ("saved", dict.fromkeys(("correlations", "hierarchical", "paragraph"), "thesis")),
}


def section_on(page: str, fit: Fit, settings: Settings) -> str:
    usual, by_tab = PAGES[page]
    if page == "effects" and fit.terms:  # the stored tab may be one that this model lacks
        return by_tab.get(EffectsOptions(settings, fit).tab.value, usual)
    return by_tab.get(dict(settings).get(f"{page}.tab"), usual)
