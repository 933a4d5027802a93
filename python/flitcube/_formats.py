"""Python's values as the files that the program reads."""

import csv
import io
import json
import os
from collections.abc import Callable, Iterator, Mapping
from numbers import Number
from typing import Any

# A dict under one of these keys is a file of its own, and no table of the one around it.
_WHOLE_FILES = ("file", "mapping")


def is_single(value: object) -> bool:
    return isinstance(value, (str, Number, os.PathLike)) or getattr(value, "ndim", None) == 0


def word_of(value: Any) -> str:
    text = os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)
    return text.lower() if text in ("True", "False") and not isinstance(value, str) else text


def leaves_of(table: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Its values under dotted keys. None leaves a key out."""
    for key, value in table.items():
        if isinstance(value, Mapping) and value and key not in _WHOLE_FILES:
            yield from leaves_of(value, f"{prefix}{key}.")
        elif value is not None:
            yield f"{prefix}{key}", value


def toml_lines(table: Mapping[Any, Any], word_for: Callable[[str, Any], str | None]) -> list[str]:
    """A line for each leaf. `word_for` has a key and its value, and may give text in its place."""
    def quoted(text: str) -> str:
        return json.dumps(text, ensure_ascii=False)

    def written(key: str, value: Any) -> str:
        word = word_for(key, value)
        if word is not None or isinstance(value, (str, os.PathLike)):
            return quoted(word_of(value) if word is None else word)
        if isinstance(value, Mapping):
            return "{" + ", ".join(toml_lines(value, word_for)) + "}"
        if is_single(value):
            return word_of(value)
        return "[" + ", ".join(written(key, item) for item in value) + "]"

    return [".".join(map(quoted, key.split("."))) + " = " + written(key.split(".")[-1], value)
            for key, value in leaves_of(table)]


def _cell(value: Any) -> str:
    if value is None or is_single(value):
        return "" if value is None else word_of(value)
    return " ".join(map(word_of, value))


def table_text(rows: Any) -> str:
    """Of a DataFrame, of dicts with the columns as keys, or of bare rows such as a matrix."""
    if hasattr(rows, "to_csv"):
        is_matrix = list(rows.index) == list(rows.columns)
        return str(rows.to_csv(index=False, header=not is_matrix))
    rows = list(rows)
    text = io.StringIO()
    if rows and isinstance(rows[0], Mapping):
        columns = list({column: None for row in rows for column in row})
        rows = [columns, *([row.get(column) for column in columns] for row in rows)]
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def graph_text(graph: Any) -> str:
    """Of a NetworkX graph. GraphML takes no value such as a position."""
    import networkx

    plain = networkx.MultiDiGraph() if graph.is_directed() else networkx.MultiGraph()

    def singles(values: Mapping[Any, Any]) -> dict[str, str]:
        return {str(key): word_of(value) for key, value in values.items() if is_single(value)}

    plain.add_nodes_from((node, singles(values)) for node, values in graph.nodes(data=True))
    plain.add_edges_from((a, b, singles(values)) for a, b, values in graph.edges(data=True))
    return "\n".join(networkx.generate_graphml(plain))
