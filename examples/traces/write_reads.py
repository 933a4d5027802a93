#!/usr/bin/env python3
"""Writes reads.tra.bz2 into this folder: a small trace in Netrace's format.

Each of four ranks reads a cache line from the next, and then from the one after, once the first has
come. Each round is a region.
"""

import bz2
import struct
from pathlib import Path

RANKS = 4
READ_REQUEST = 1
READ_RESPONSE = 2


def packet(number: int, kind: int, source: int, target: int, waiters: list[int]) -> bytes:
    fields = (0, number, 0, kind, source, target, 0, len(waiters), *waiters)
    return struct.pack(f"<QIIBBBBB{len(waiters)}I", *fields)


def reads(distance: int, is_last: bool) -> bytes:
    first = 2 * RANKS * (distance - 1)
    requests, responses = b"", b""
    for rank in range(RANKS):
        home, answer = (rank + distance) % RANKS, first + RANKS + rank
        requests += packet(first + rank, READ_REQUEST, rank, home, [answer])
        responses += packet(answer, READ_RESPONSE, home, rank, [] if is_last else [answer + RANKS])
    return requests + responses


def main() -> None:
    regions = [reads(1, False), reads(2, True)]
    trace = struct.pack("<If30sBxQQII8x", 0x484A5455, 1.0, b"reads", RANKS, 0, 4 * RANKS, 0, 2)
    for offset in (0, len(regions[0])):
        trace += struct.pack("<3Q", offset, 0, 2 * RANKS)
    (Path(__file__).parent / "reads.tra.bz2").write_bytes(bz2.compress(trace + b"".join(regions)))


if __name__ == "__main__":
    main()
