"""Holds the figures and settings that a page shows against the JSON of its command."""

import math
import re
from collections.abc import Iterator
from typing import Any

# In the JSON's own units: seconds, picojoules and shares.
SCALES = {
    "%": 0.01,
    **{"days": 86400, "h": 3600, "min": 60, "s": 1, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9},
    **{"J": 1e12, "mJ": 1e9, "µJ": 1e6, "nJ": 1e3, "pJ": 1},
}
# The page says these in its heading, or has no use for them.
UNSHOWN = {"schema", "command"}


def single_values(value: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    """Everything but lists, under dotted keys."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from single_values(inner, f"{key}.{name}" if key else name)
    elif not isinstance(value, list):
        yield key, value


def value_at(result: Any, key: str) -> Any:
    for part in key.split("."):
        result = result[int(part) if isinstance(result, list) else part]
    return result


def setting_text(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(value)
    return str(value).lower() if isinstance(value, bool) else str(value).removesuffix(".0")


def figure_is(text: str, value: Any) -> bool:
    """To the four digits that a page gives, and exactly for whole numbers."""
    if isinstance(value, str):
        return text == value
    if value is None or isinstance(value, bool):
        return text == {None: "none", True: "yes", False: "no"}[value]
    parts = re.fullmatch(r"(-?[\d,.]+) ?(.*)", text)
    if parts is None:
        return False
    shown = float(parts[1].replace(",", ""))
    if isinstance(value, int) and parts[2] not in SCALES:
        return shown == value
    return math.isclose(shown * SCALES.get(parts[2], 1), value, rel_tol=6e-4)


def faults_of(figures: list[list[str]], result: Any) -> list[str]:
    """`figures` are the key and the text of each one on the page."""
    missing = {key for key, _ in single_values(result)} - {key for key, _ in figures} - UNSHOWN
    faults = [f"{key} is missing" for key in sorted(missing)]
    for key, text in figures:
        value = value_at(result, key)
        if not (
            text == setting_text(value) if key.startswith("config.") else figure_is(text, value)
        ):
            faults.append(f"{key} is {value}, but reads {text}")
    return faults
