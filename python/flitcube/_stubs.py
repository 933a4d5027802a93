"""Writes __init__.pyi beside itself. The build runs this, as the program has the options."""

from pathlib import Path

from ._commands import COMMANDS, Command, Option

HEAD = '''import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ._handles import Fabric as Fabric, Network as Network
from ._native import Delivery as Delivery, InputError as InputError
from ._result import Page as Page, Result as Result

__version__: str
_Path = str | os.PathLike[str]
_Value = str | float | Iterable[Any]
# A dict, rows, a DataFrame or a graph stands for the file that would hold it.
_Input = _Path | Iterable[Any]
'''
OWN_TYPES = {"pattern": "_Input | Callable[[int], Any]",
             "routing": "str | Callable[[int, int], Iterable[Any]]"}


def type_of(keyword: str, option: Option) -> str:
    if option.is_flag:
        return "bool"
    if "=" in option.placeholder:
        return "Mapping[str, Any] | Iterable[str]"
    if option.is_input or option.is_output or option.placeholder == "DIR":
        return OWN_TYPES.get(keyword, "_Input" if option.is_input else "_Path")
    return OWN_TYPES.get(keyword, "_Value")


def stub_of(command: Command) -> str:
    def parameter(keyword: str, option: Option) -> str:
        rest = "" if option.is_required else " = ..." if option.is_flag else " | None = ..."
        return f"    {keyword}: {type_of(keyword, option)}{rest},"

    options = command.options.items()
    lines = [parameter(*item) for item in options if item[1].is_positional] + ["    *,"]
    lines += [parameter(*item) for item in options if not item[1].is_positional]
    return "\n".join([f"\ndef {command.name}(", *lines, ") -> Result:", f"    {str(command)!r}\n"])


if __name__ == "__main__":
    Path(__file__).with_name("__init__.pyi").write_text(
        HEAD + "".join(map(stub_of, COMMANDS.values())), encoding="utf-8")
