"""Our words in place of those that Streamlit draws, which are English alone."""

import json

from core import limits
from core.text import language, tr


def style() -> str:
    if language.current() == language.ENGLISH:
        return ""
    hint = '[data-testid="InputInstructions"]:has(span)'
    texts = {
        '[data-testid="stFileUploaderDropzone"] button p': tr("Upload"),
        '[data-testid="stFileUploaderDropzoneInstructions"] span': tr("Up to {size} MB", size=limits.UPLOAD_MB),
        '[data-key="__select_all__"] > *': tr("Select all"),
        hint: tr("Press Enter to apply"),
        f".stTextArea {hint}": tr("Press Ctrl+Enter to apply"),
        '[role="listbox"][data-empty] [role="option"] > *': tr("No results"),
        '[data-testid="stSkipToContent"]': tr("Skip to main content"),
    }
    # A placeholder can be hidden, but not reworded. This one shows while a drop-down's text is deleted.
    return '[placeholder="Choose an option"]::placeholder { opacity: 0; }' + "".join(  # not translated
        f"{place}, {place} * {{ font-size: 0 !important; }}"
        f"{place}::after {{ content: {json.dumps(text, ensure_ascii=False)}; font-size: 0.875rem; }}"
        for place, text in texts.items()
    )
