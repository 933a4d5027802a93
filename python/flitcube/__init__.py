"""A cycle-accurate emulator of all-port, source-routed routers.

Each command of the program is a function, with `_` for `-` in its options and `from_` for --from:

    flitcube.traffic(topology="cube:6", rate=0.3, set={"router.vcs": 2})["latency"]["p99"]
"""

import inspect as _inspect
import os as _os
from collections.abc import Callable as _Callable
from typing import Any as _Any

from . import _native
from ._call import Call as _Call
from ._commands import COMMANDS as _COMMANDS, Command as _Command
from ._handles import Fabric, Network
from ._native import Delivery, InputError
from ._result import Page, Result

__version__ = _native.version
__all__ = ["Delivery", "Fabric", "InputError", "Network", "Page", "Result"]

# Sweeps and regressions start it.
_PROGRAM = _os.path.realpath(_os.path.join(_os.path.dirname(__file__), "flitcube"))
_native.name_program(_os.fsencode(_PROGRAM))


def _function_for(command: _Command) -> _Callable[..., Result]:
    positional = [name for name, option in command.options.items() if option.is_positional]

    def function(*values: _Any, **keywords: _Any) -> Result:
        if len(values) > len(positional):
            raise TypeError(f"{command.name}() takes its options as keywords")
        return Result(_Call(command, dict(**dict(zip(positional, values)), **keywords)))

    kinds = _inspect.Parameter
    parameters = [kinds(name, kinds.POSITIONAL_OR_KEYWORD) if name in positional else
                  kinds(name, kinds.KEYWORD_ONLY, default=False if option.is_flag else None)
                  for name, option in command.options.items()]
    function.__name__ = function.__qualname__ = command.name
    function.__doc__ = str(command)
    setattr(function, "__signature__", _inspect.Signature(parameters, return_annotation=Result))
    return function


globals().update({name: _function_for(command) for name, command in _COMMANDS.items()})
__all__ += _COMMANDS
