"""What a command returns."""

import html
import json
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from . import _native
from ._call import Call
from ._native import InputError

# The same inputs give the same of these.
_WITNESSES = ("cycles", "flit_hops", "blocked_cycles")


class Page:
    """A report, which a notebook shows. `html` is the whole page."""

    def __init__(self, text: str) -> None:
        self.html = text

    def _repr_html_(self) -> str:
        return (f'<iframe srcdoc="{html.escape(self.html)}" '
                'sandbox="allow-scripts allow-downloads" '
                'style="width:100%;height:80vh;border:0"></iframe>')


class Result(dict[str, Any]):
    """The keys of the command's JSON. `text` is what the program would print for people.

    A check that fails does not raise: `result["ok"]` is then false.
    """

    def __init__(self, call: Call, outputs: list[str] | None = None) -> None:
        def perform(words: list[bytes], functions: Any) -> tuple[str, bytes]:
            # Either option has the command fill in its long lists.
            wish = [] if b"--explain" in words else [b"--json"]
            return _native.perform(call.command.name, words + wish, functions)

        (printed, text), named = call.make(perform, outputs)
        super().__init__(json.loads(named(printed)))
        self.text = named(text.decode(errors="replace"))
        self._call: Call | None = call

    def tables(self) -> list[str]:
        """The names that table() takes."""
        options = self._call.command.options if self._call else {}
        written = [name.removesuffix("_csv") for name in options if name.endswith("_csv")]
        if "energy" not in self and "energy" in written:
            written.remove("energy")
        return [*written, *(["results"] if self["command"] == "sweep" else []), *self._listed()]

    def table(self, name: str) -> Any:
        """A pandas DataFrame: a list of the JSON, by its dotted key, or a table that the command
        can write, such as "channels". For one of those, the command runs once more."""
        import pandas

        if name not in self.tables():
            raise InputError(f"there is no table {name!r}; there are {', '.join(self.tables())}")
        if name == "results" and self["command"] == "sweep":
            return pandas.read_csv(self["results"])
        if name == "workloads":
            return pandas.json_normalize(list(self[name].values())).set_axis(list(self[name]))
        if name in self._listed():
            return pandas.json_normalize(self._listed()[name])
        return self._written(f"--{name}-csv", pandas.read_csv)

    def page(self) -> Page:
        """The page of `html`, for a notebook. The command runs once more."""
        return Page(self._written("--html", partial(Path.read_text, encoding="utf-8")))

    def _listed(self) -> dict[str, Any]:
        def lists_in(table: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
            for key, value in table.items():
                if isinstance(value, dict):
                    yield from lists_in(value, f"{prefix}{key}.")
                elif isinstance(value, list) and value and isinstance(value[0], dict):
                    yield prefix + key, value

        return dict(lists_in(self, "")) | ({"workloads": None} if "workloads" in self else {})

    def _written(self, option: str, read: Any) -> Any:
        if self._call is None:
            raise InputError("a result that was pickled or copied cannot run again")
        with tempfile.TemporaryDirectory(prefix="flitcube-") as folder:
            file = Path(folder) / "output"
            again = Result(self._call, [option, str(file)])
            if any(again.get(key) != self.get(key) for key in _WITNESSES):
                raise InputError("a file or a function of this run has changed since; run it again")
            return read(file)

    # Its call may hold functions, which no other process could have.
    def __reduce__(self) -> tuple[Any, ...]:
        return _blank_result, (), {"text": self.text, "_call": None}, None, iter(self.items())

    def __str__(self) -> str:
        return self.text

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self.text)

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self.text)}</pre>"


def _blank_result() -> Result:
    return dict.__new__(Result)
