"""An R file's bytes to its parsed objects and back, with the gaps of the `rdata` library filled."""

import bz2
import gzip
import lzma
from collections.abc import Callable
from dataclasses import replace
from io import BytesIO
from typing import Any

import numpy as np
from rdata import parser, unparser
from rdata.parser import RData, RObject, RObjectInfo, RObjectType
from rdata.parser._parser import BYTECODE_SPECIAL_SET
from rdata.parser._xdr import ParserXDR

from ...errors import HatmatrixError
from ...text import tr
from ..size import check_size, check_unpacked

PACKERS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
NUMERIC = (RObjectType.INT, RObjectType.REAL, RObjectType.LGL)
WORKSPACE_MAGIC = 5  # bytes, as in "RDX3\n"
# Types in R's serialize.c.
WEAK_REFERENCE, RAW, PACKAGE, BASE_NAMESPACE, UNBOUND = 23, 24, 248, 250, 252


def _node(kind: RObjectType, value: Any, attributes: RObject | None = None, tag: RObject | None = None) -> RObject:
    return RObject(
        RObjectInfo(kind, "class" in pairs(attributes), bool(attributes), bool(tag), 0, 0), value, attributes, tag
    )


class _Parser(ParserXDR):  # type: ignore[misc]
    """Passes over what models and functions hold, and the library does not know."""

    def parse_R_object(
        self, reference_list: Any = None, bytecode_rep_list: Any = None, info_int: int | None = None
    ) -> RObject:
        start = self.file.tell()
        flags = int.from_bytes(self.file.read(4), "big")
        kind = flags & 255
        has_flags = info_int is None or RObjectType(info_int) not in BYTECODE_SPECIAL_SET
        if not (has_flags and kind in (WEAK_REFERENCE, RAW, PACKAGE, BASE_NAMESPACE, UNBOUND)):
            self.file.seek(start)
            return super().parse_R_object(reference_list, bytecode_rep_list, info_int)
        nothing = _node(RObjectType.NILVALUE, None)
        if kind == RAW:
            self.parse_string(self.parse_int())
        if kind == PACKAGE:
            self.parse_int()
            self._parse_vector_value(reference_list)
        if kind in (PACKAGE, WEAK_REFERENCE):
            reference_list.append(nothing)
        if flags & 512:  # it has attributes
            self.parse_R_object(reference_list, bytecode_rep_list)
        return nothing


def parse(content: bytes, rules: int) -> tuple[RData, dict[str, RObject]]:
    """The file, and its objects by name. The one object of an rds file is named ""."""
    data = _unpacked(content)
    is_workspace = data.startswith(b"RD")
    body = memoryview(data)[WORKSPACE_MAGIC if is_workspace else 0 :]
    try:
        if bytes(body[:2]) == b"X\n":
            parsed = _Parser(body[2:], expand_altrep=True, altrep_constructor_dict=_expanders(rules)).parse_all()
        else:
            suffix = ".rda" if is_workspace else ".rds"
            parsed = parser.parse_data(data, extension=suffix, altrep_constructor_dict=_expanders(rules))
    except (ValueError, NotImplementedError, LookupError, RecursionError) as error:
        if isinstance(error, HatmatrixError):
            raise
        raise HatmatrixError(
            tr(
                "The file is damaged, or holds an R object that cannot be read. "
                "In R, save the data frame alone with saveRDS() or write.csv()."
            )
        ) from error
    return parsed, pairs(parsed.object) if is_workspace else {"": parsed.object}


def _unpacked(content: bytes) -> bytes:
    """Unpacks once only to count, so that a file too large is refused without being held."""
    opener = next((opener for magic, opener in PACKERS.items() if content.startswith(magic)), None)
    if opener is None:
        return content
    with opener(BytesIO(content)) as stream:
        while stream.read(2**22):
            check_unpacked(stream.tell())
        stream.seek(0)
        return _unpacked(stream.read())


def _expanders(rules: int) -> dict[bytes, Any]:
    """R stores 1:1e9 in a few bytes. The library's own expansion cuts a descending sequence short."""
    total = 0

    def sequence(state: RObject) -> Any:
        nonlocal total
        count, start, step = state.value
        total += int(count)
        check_size(total, 1)
        return _node(RObjectType.REAL, None).info, start + step * np.arange(count)

    def as_in_format_1(state: RObject) -> Any:
        sequence(state)
        return parser.DEFAULT_ALTREP_MAP[b"compact_intseq"](state)

    whole = sequence if rules > 1 else as_in_format_1
    return {**parser.DEFAULT_ALTREP_MAP, b"compact_intseq": whole, b"compact_realseq": sequence}


def pairs(node: RObject | None) -> dict[str, RObject]:
    found = {}
    while node is not None and node.info.type == RObjectType.LIST and node.tag is not None:
        symbol = node.tag.referenced_object or node.tag
        found[symbol.value.value.decode(errors="replace")] = node.value[0]
        node = node.value[1]
    return found


def _pair_list(objects: dict[str, RObject]) -> RObject:
    node = _node(RObjectType.NILVALUE, None)
    for name, each in reversed(objects.items()):
        symbol = _node(RObjectType.SYM, _node(RObjectType.CHAR, name.encode()))
        node = _node(RObjectType.LIST, (each, node), tag=symbol)
    return node


def written(parsed: RData, name: str, frame: RObject, kept: set[str]) -> bytes:
    """A file of the frame alone, not packed: without its list columns' contents, or attributes but those `kept`."""

    def pruned(vector: RObject) -> RObject:
        if vector is not frame and vector.info.type not in (*NUMERIC, RObjectType.STR):
            return _node(RObjectType.VEC, [])
        attributes = {key: pruned(each) for key, each in pairs(vector.attributes).items() if key in kept}
        value = list(map(pruned, vector.value)) if vector is frame else vector.value
        return _node(vector.info.type, value, _pair_list(attributes) if attributes else None)

    alone = replace(parsed, object=_pair_list({name: pruned(frame)}) if name else pruned(frame))
    return bytes(unparser.unparse_data(alone, file_type="rda" if name else "rds"))
