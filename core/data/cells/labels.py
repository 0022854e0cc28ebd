"""A column of text to a factor, with the spellings of one label brought together."""

import re
import unicodedata
from collections import Counter, defaultdict
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...text import later
from ..grid import Cells, matches
from ..options import Choice, ReadOptions
from ..quoting import Listed, quote

MOSTLY_DISTINCT = 0.9
FEW_LEVELS = 10


def tidy(text: str) -> str:
    """One encoding of accents, single spaces, and nothing invisible."""
    return " ".join(unicodedata.normalize("NFC", re.sub("[\0\u200b\ufeff]", "", text)).split())


def text_column(name: str, cells: Cells, options: ReadOptions, choices: list[Choice]) -> Any:
    encoded = cells.text.dictionary_encode()
    labels, codes = encoded.dictionary, encoded.indices.to_numpy()
    untidy = ~matches(labels, "[!-~]+(?: [!-~]+)*")
    if untidy.any():
        tidied = pa.array([tidy(label) for label in labels.filter(untidy).to_pylist()], labels.type)
        labels = pc.replace_with_mask(labels, untidy, tidied)
    rows = np.full(len(cells), -1)
    distinct = len(labels.unique())
    if distinct > max(FEW_LEVELS, MOSTLY_DISTINCT * len(codes)):
        rows[cells.at] = codes
        return pd.array(labels.take(pa.array(rows, mask=rows < 0)), dtype="str")
    spellings: list[str] = labels.to_pylist()
    counts: Counter[str] = Counter()
    for spelling, count in zip(spellings, np.bincount(codes).tolist(), strict=True):
        counts[spelling] += count
    final = _final_spellings(name, counts, options, choices)
    levels = pd.Index(sorted(set(final.values())), dtype="str")
    rows[cells.at] = levels.get_indexer([final[spelling] for spelling in spellings])[codes]
    return pd.Categorical.from_codes(rows, levels)


def _final_spellings(name: str, counts: Counter[str], options: ReadOptions, choices: list[Choice]) -> dict[str, str]:
    """Labels that differ only in case, width or a final period take their commonest spelling."""
    unchanged = {label: label for label in counts}
    if {label.upper() for label in counts} <= {"TRUE", "FALSE"}:
        return {label: label.upper() for label in counts}
    by_key = defaultdict(list)
    for label, _ in counts.most_common():
        by_key[unicodedata.normalize("NFKC", label).casefold().removesuffix(".")].append(label)
    groups = [group for group in by_key.values() if len(group) > 1]
    if not groups:
        return unchanged
    # Case carries the meaning in genotypes such as Aa, and where it alone tells short codes apart.
    genotypes = all(re.fullmatch(r"(?:([a-z])\1)+", key) for key in by_key)
    codes = len(by_key) == 1 and len(groups[0][0]) < 4
    merge = not (genotypes or codes) if options.merge_labels is None else options.merge_labels
    found = Listed.of(" / ".join(map(quote, group[:3])) for group in groups)
    sentence = (
        later("In {column}, similar spellings are merged: {texts}.", column=quote(name), texts=found)
        if merge
        else later("In {column}, similar spellings are kept apart: {texts}.", column=quote(name), texts=found)
    )
    choices.append(Choice(sentence, "merge_labels", merge, (True, False), lossy=merge))
    return {label: group[0] for group in by_key.values() for label in group} if merge else unchanged
