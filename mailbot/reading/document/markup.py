"""What a mail's schema.org markup says, as JSON-LD or as microdata."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from mailbot.reading.language.normalizing import collapse, visible

_DEEPEST = 8
_LONGEST_VALUE = 500


@dataclass(frozen=True)
class Markup:
    """Values by "Type.property", where the type is that of the thing that has the property."""

    values: dict[str, list[str]] = field(default_factory=dict)

    def all(self, *names: str) -> list[str]:
        return list(dict.fromkeys(value for name in names for value in self.values.get(name, ())))

    def first(self, *names: str) -> str | None:
        return next(iter(self.all(*names)), None)

    @property
    def types(self) -> set[str]:
        return {name.partition(".")[0] for name in self.values}


def read_markup(tree: LexborHTMLParser) -> Markup:
    found: list[tuple[str, str]] = []
    for script in tree.css('script[type="application/ld+json"]'):
        with suppress(ValueError, RecursionError):
            found += _json_values(json.loads(script.text(), strict=False), "", 0)
    found += [_microdata_value(node) for node in tree.css("[itemprop]:not([itemscope])")]
    values = defaultdict(list)
    for name, value in found:
        if text := collapse(visible(value[:_LONGEST_VALUE])):
            values[name].append(text)
    return Markup(dict(values))


def _type_name(url: object) -> str:
    return str(url).rpartition("/")[2]


def _json_values(data: Any, name: str, depth: int) -> Iterator[tuple[str, str]]:
    if depth > _DEEPEST:
        return
    if isinstance(data, dict):
        for key, value in data.items():
            yield from _json_values(value, f"{_type_name(data.get('@type'))}.{key}", depth + 1)
    elif isinstance(data, list):
        for value in data:
            yield from _json_values(value, name, depth + 1)
    elif data is not None:
        yield name, str(data)


def _microdata_value(node: LexborNode) -> tuple[str, str]:
    owner = node.parent
    while owner and owner.is_element_node and "itemtype" not in owner.attrs:
        owner = owner.parent
    kind = _type_name(owner.attrs.get("itemtype")) if owner and owner.is_element_node else ""
    return f"{kind}.{node.attrs.get('itemprop')}", node.attrs.get("content") or node.attrs.get("href") or node.text()
