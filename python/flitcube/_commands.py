"""The commands and their options, as the program declares them."""

import keyword
from typing import Any, NamedTuple

from . import _native


class Option(NamedTuple):
    name: str
    help: str
    placeholder: str
    lines: list[str]
    default: str
    file_prefix: str
    is_flag: bool
    repeats: bool
    is_required: bool
    is_input: bool
    is_output: bool

    @property
    def is_positional(self) -> bool:
        return not self.name.startswith("-")

    def __str__(self) -> str:
        default = f" (default {self.default})" if self.default else ""
        return "\n    ".join([f"{keyword_of(self.name)}: {self.help}{default}", *self.lines])


class Command(NamedTuple):
    name: str
    summary: str
    runs_others: bool
    options: dict[str, Option]

    def __str__(self) -> str:
        return "\n".join([self.summary + ".", "", *map(str, self.options.values())])


def keyword_of(name: str) -> str:
    word = name.lstrip("-").lower().replace("-", "_")
    return word + "_" if keyword.iskeyword(word) else word


def _command(described: dict[str, Any]) -> Command:
    options = {keyword_of(each["name"]): Option(**each) for each in described["options"]}
    del options["json"]
    return Command(described["name"], described["summary"], described["runs_others"], options)


COMMANDS = {described["name"]: _command(described) for described in _native.commands()}
HANDLES = _command(_native.handle_command())
# A key of a file stands for the option of that name, whichever command has it.
ANY_OPTION = {name: option for each in COMMANDS.values() for name, option in each.options.items()}
