"""A mistake that somebody might make in the accelerator."""

from typing import NamedTuple


class Fault(NamedTuple):
    name: str
    # Below models/fast.
    file: str
    # An expression that occurs once in the file, and what takes its place.
    right: str
    wrong: str
    # The test that must fail.
    test: str = "UnderContention"
