"""Codes whose labels say that there is no answer, in a column of measurements."""

import re
from typing import Any

# In English, Italian, Spanish, Portuguese, French, German, Polish and Croatian.
NO_ANSWER = re.compile(
    r"(?i)\b(refus\w*|declined|missing|unknown|skip(ped)?|inapplicable|don.?t know|do not know|can.?t (say|choose)|"
    r"no (answer|response|data|opinion)|not (applicable|asked|answered|available|ascertained|stated|known|recorded)|"
    r"prefer not|dk|iap|n/a|ns/n[cr]|rifiut\w+|mancante|non (s[ao]|risponde|applicabile|disponibile)|"
    r"(nessuna|mancata) risposta|no (sabe|contesta|responde|aplica|procede)|não (sabe|respond\w+|se aplica)|recus\w+|"
    r"ne sait pas|sans réponse|nsp|keine angabe|wei(ß|ss) nicht|verweigert|trifft nicht zu|"
    r"odmowa|nie (wiem|dotyczy)|brak (danych|odpowiedzi)|ne znam?|bez odgovora)\b|^na$"
)
# A label such as "99 or more" or "top-coded" belongs to a true value.
BOUND = re.compile(
    r"(?i)\d|\b(more|less|over|under|older|above|below|top|max\w*|min\w*|più|oltre|más|mais|plus|mehr)\b"
)
CUSTOMARY = re.compile(r"-\d+|9+[6-9]|7{2,}|8{2,}")


def unanswered(codes: list[Any], labels: dict[Any, str]) -> list[Any]:
    """Of the numeric codes in use: those labelled so, and those like -9 or 999 that lie far outside the others."""
    measured = [code for code in codes if code not in labels]
    low, high = min(measured, default=-float("inf")), max(measured, default=float("inf"))

    def is_apart(code: float) -> bool:
        # -5 is no stand-in on a scale that runs to 5.
        outside = (code < -3 and low >= 0 and -code not in labels) or code > 2 * high > 0
        return outside and bool(CUSTOMARY.fullmatch(f"{code:.15g}")) and not BOUND.search(labels[code])

    return [code for code in codes if code in labels and (NO_ANSWER.search(labels[code]) or is_apart(code))]
