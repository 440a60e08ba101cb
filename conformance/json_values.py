"""Values of every type, for the keys of manifests and configurations."""

from collections.abc import Iterator
from typing import Any

from .mock import Json

VALUES: dict[str, Any] = {
    "null": None,
    "empty-text": "",
    "word": "plain",
    "number": 3,
    "false": False,
    "empty-list": [],
    "list": ["plain"],
    "list-of-maps": [{"a": "b"}],
    "empty-map": {},
    "map": {"a": "b"},
}


def typed(keys: list[str]) -> Iterator[tuple[str, Json]]:
    """Each key with a value of each type. A key such as `a.b` is nested."""
    for key in keys:
        for shape, value in VALUES.items():
            for step in reversed(key.split(".")):
                value = {step: value}
            yield f"type/{key}/{shape}", value
