"""Which section's lines of R a page shows."""

from ...options import Settings

# For each page: the section of most of its tabs, and of the tabs that have another.
_SECTIONS: dict[str, tuple[str, dict[object, str]]] = {
    **{page: (page, {}) for page in ("summary", "scatter", "diagnostics", "predict", "nested", "collinearity")},
    "robustness": ("robustness", {}),
    "fit": ("fit", {"bootstrap": "bootstrap"}),
    "effects": ("effects", {tab: tab for tab in ("slopes", "means", "mediation", "surface")}),
    "stepwise": ("stepwise", {tab: tab for tab in ("subsets", "stability")}),
    "validation": ("validation", {"shrinkage": "shrinkage"}),
    "models": ("saved", dict.fromkeys(("correlations", "hierarchical", "paragraph"), "thesis")),
}


def section_on(page: str, settings: Settings) -> str | None:
    if page not in _SECTIONS:
        return None
    usual, by_tab = _SECTIONS[page]
    return by_tab.get(dict(settings).get(f"{page}.tab"), usual)
