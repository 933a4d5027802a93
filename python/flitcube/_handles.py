"""A network to ask, and a fabric to step."""

from typing import Any

from . import _native
from ._call import Call
from ._commands import HANDLES


class Network(_native.Network):
    """A network and its routes, such as Network("mesh:8x8").

    It takes `routing`, `fail_link`, `links` and `set` as the commands do.
    """

    def __init__(self, topology: Any = None, **options: Any) -> None:
        Call(HANDLES, {"topology": topology, **options}).make(super().__init__)


class Fabric(_native.Fabric):
    """A fabric whose clock is yours: send(), advance(), and collect what that returns.

    It takes `routing`, `engine`, `set` and the other settings as the commands do.
    """

    def __init__(self, topology: Any = None, **options: Any) -> None:
        Call(HANDLES, {"topology": topology, **options}).make(super().__init__)
