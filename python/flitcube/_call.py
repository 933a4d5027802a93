"""Keywords as the words of a command line. What is no text goes into a file without a name."""

import contextlib
import os
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from . import _formats, _native
from ._commands import ANY_OPTION, Command, Option, keyword_of
from ._formats import is_single, word_of
from ._native import InputError

T = TypeVar("T")
Functions = dict[str, Callable[..., Any]]


class Call:
    """Holds copies of its inputs, so that it can be made again."""

    def __init__(self, command: Command, keywords: Mapping[str, Any]) -> None:
        self.command = command
        self.functions: Functions = {}
        # By names such as <topology>, which stand for their paths. A later one may name an earlier.
        self.files: dict[str, str] = {}
        # For the files that were dicts, the key on each line.
        self.keys: dict[str, list[str]] = {}
        self.words: list[str] = []
        self.outputs: list[str] = []
        for keyword, value in keywords.items():
            option = command.options.get(keyword) or command.options.get(keyword_of(keyword))
            if option is None:
                # The program names the nearest.
                self.words.append("--" + keyword.replace("_", "-"))
            elif value is not None:
                words = self.outputs if option.is_output else self.words
                words += self._words(option, value)

    def make(self, perform: Callable[[list[bytes], Functions], T],
             outputs: list[str] | None = None) -> tuple[T, Callable[[str], str]]:
        """Returns what `perform` does, and a function that puts names back in place of paths."""
        paths: dict[str, str] = {}

        def located(text: str) -> bytes:
            for name, path in paths.items():
                text = text.replace(name, path)
            if "\0" in text:
                raise InputError("a value holds a NUL")
            return os.fsencode(text)

        def named(text: str) -> str:
            for name, path in paths.items():
                text = re.sub(path + r"\b", name, text)
            return text

        with contextlib.ExitStack() as files:
            for name, text in self.files.items():
                file = files.enter_context(tempfile.TemporaryFile("wb", buffering=0))
                file.write(located(text))
                paths[name] = f"/proc/{os.getpid()}/fd/{file.fileno()}"
            words = self.words + (self.outputs if outputs is None else outputs)
            try:
                answer = perform(list(map(located, words)), self.functions)
            except InputError as error:
                raise InputError(self._in_python(named(str(error)))) from None
        return answer, named

    def _in_python(self, message: str) -> str:
        def key(match: re.Match[str]) -> str:
            keys = self.keys.get(match[1], [])
            return keys[int(match[2]) - 1] if int(match[2]) <= len(keys) else match[0]

        message = re.sub(r"(<\w+>):(\d+)", key, message)
        message = re.sub(r"; (see|for example:) flitcube .*", "", message)
        return re.sub(r"(?<![\w/.-])--[a-z][a-z-]*", lambda match: keyword_of(match[0]), message)

    def _words(self, option: Option, value: Any) -> Iterator[str]:
        if option.is_flag:
            if value not in (True, False):
                name = keyword_of(option.name)
                raise InputError(f"{name} is {value!r}; it must be True or False")
            yield from [option.name] if value else []
        elif option.is_positional:
            word = self._word(option, value)
            yield "./" + word if word.startswith("-") else word
        elif isinstance(value, Mapping) and "=" in option.placeholder:
            for key, leaf in _formats.leaves_of(value):
                yield from (option.name, f"{key}={self._word(_option_for(key), leaf)}")
        else:
            is_many = option.repeats and not is_single(value) and not isinstance(value, Mapping)
            for item in value if is_many else [value]:
                yield from (option.name, self._word(option, item))

    def _word(self, option: Option | None, value: Any) -> str:
        if is_single(value):
            is_path = isinstance(value, os.PathLike)
            return (option.file_prefix if option and is_path else "") + word_of(value)
        name = keyword_of(option.name) if option else "a setting"
        try:
            if callable(value) and name in ("pattern", "routing"):
                return self._function(name, value)
            if option and option.is_input:
                return option.file_prefix + self._file(name, value)
            parts = [word_of(part) if is_single(part) else "-".join(map(word_of, part))
                     for part in value]
        except TypeError as error:
            raise InputError(f"{name} cannot be {value!r:.60}: {error}") from None
        form = option.placeholder if option else ""
        separator = "-" if form.startswith("A-B") else ":" if form == "ON:OFF" else ","
        return ("nodes:" if form == "PLACE" else "") + separator.join(parts)

    def _function(self, kind: str, function: Callable[..., Any]) -> str:
        if self.command.runs_others:
            raise InputError(f"{self.command.name} starts other processes, which cannot call a "
                             f"function; loop over {kind}s in Python")
        name = _native.own_routing
        if kind == "pattern":
            name = f"{_native.own_pattern}:{len(self.functions)}"
        if self.functions.setdefault(name, function) != function:
            raise InputError("the workloads of one run can have one routing function between them")
        return name

    def _file(self, keyword: str, value: Any) -> str:
        keys = []
        if isinstance(value, Mapping) and keyword == "mapping":
            text = _formats.table_text([("rank", "node"), *value.items()])
        elif isinstance(value, Mapping):
            text = "\n".join(_formats.toml_lines(value, self._word_in_file))
            keys = [key for key, _ in _formats.leaves_of(value)]
        elif hasattr(value, "is_multigraph"):
            text = _formats.graph_text(value)
        else:
            text = _formats.table_text(value)
        name = f"<{keyword}{len(self.files)}>" if f"<{keyword}>" in self.files else f"<{keyword}>"
        self.files[name], self.keys[name] = text, keys
        return name

    # Other lists stay lists, since a sweep varies a key over one.
    def _word_in_file(self, key: str, value: Any) -> str | None:
        option = _option_for(key)
        if option is None or is_single(value) and not isinstance(value, os.PathLike):
            return None
        is_list = isinstance(value, (list, tuple, range)) or getattr(value, "ndim", 0) == 1
        if self.command.runs_others and is_list or isinstance(value, Mapping) and not value:
            return None
        return self._word(option, value)


def _option_for(key: str) -> Option | None:
    return ANY_OPTION.get(keyword_of(key.split(".")[-1]))
