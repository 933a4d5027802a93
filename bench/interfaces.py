"""What it costs to come through Python, and to run a long GOAL program."""

import importlib
import random
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from cores import random_move
from measure import Bench, print_header, print_row


def cpu_seconds(call: Callable[[], Any]) -> float:
    start = time.process_time()
    call()
    return time.process_time() - start


def random_call(bench: Bench, draw: random.Random) -> str:
    network = draw.choice(["cube:5", "cube:8", "mesh:8x8", "torus:6x6", "fattree:4,3", "bh:3,3,2"])
    return draw.choice([
        f"traffic --topology {network} --rate {draw.uniform(0.02, 0.3):.2f} "
        f"--cycles {bench.scaled(1e5)}",
        f"traffic --topology {network} --engine pins --warmup 0 --cycles {bench.scaled(3000)}",
        f"collective --topology {network} --op {draw.choice(['all-reduce', 'all-gather'])} "
        f"--bytes {bench.scaled(16384)}",
        f"{random_move(draw, 9, draw.randint(4, 7))} --bytes {bench.scaled(1 << 20)}"])


def python(bench: Bench) -> None:
    """The module beside the program; run it with the Python that the module was built for"""
    sys.path.insert(0, str(bench.flitcube.parent / "python"))
    module = importlib.import_module("flitcube")
    draw = random.Random(bench.matrix_seed)
    ratios = []
    for _ in range(bench.scaled(40)):
        line = random_call(bench, draw)
        command, *words = line.split()
        call = partial(getattr(module, command), **{
            name.lstrip("-"): value for name, value in zip(words[::2], words[1::2])})
        rounds = [(cpu_seconds(call), bench.once(line).seconds) for _ in range(bench.repeats)]
        ratios.append(min(own for own, _ in rounds) / min(other for _, other in rounds))

    def microseconds(call: Callable[[], Any]) -> list[float]:
        return [1e6 * cpu_seconds(call) for _ in range(bench.scaled(1000))]

    fabric = module.Fabric("cube:6")

    def step() -> None:
        fabric.send(draw.randrange(64), draw.randrange(64), 16)
        fabric.advance()

    print_header("Figure", "Cases", "Least", "Median", "Most")
    for name, values in (
            ("CPU time over the program's, of commands drawn at random", ratios),
            ("µs for a whole call that runs next to nothing", microseconds(
                partial(module.migrate, from_="0", to="1", bytes=1, set={"router.vcs": 2}))),
            ("µs for `send()` and `advance()` on the 6-cube", microseconds(step))):
        print_row(name, len(values), min(values), statistics.median(values), max(values))


def write_goal(bench: Bench, ranks: int, rounds: int, is_eager: bool) -> str:
    """In each round a rank computes, and sends to and receives from ranks that are drawn."""
    draw = random.Random(bench.matrix_seed)
    shifts = [draw.randrange(1, ranks) for _ in range(rounds)]
    path = bench.scratch / "program.goal"
    with path.open("w") as file:
        file.write(f"num_ranks {ranks}\n")
        for rank in range(ranks):
            file.write(f"rank {rank} {{\n")
            for at, shift in enumerate(shifts):
                source = "-1 tag -1" if is_eager else f"{(rank - shift) % ranks} tag {at}"
                file.write(f"c{at}: calc {draw.randrange(50)}\nr{at}: recv 32b from {source}\n"
                           f"s{at}: send 32b to {(rank + shift) % ranks} tag {at}\n")
                if at and not is_eager:
                    file.write(f"s{at} requires c{at}\nc{at} requires r{at - 1}\n")
            file.write("}\n")
    return str(path)


def goal(bench: Bench) -> None:
    """GOAL programs of 64 ranks on the 6-cube, reading included"""
    print_header("Program", "Operations", "Seconds", "µs an operation", "Peak MiB")
    for name, is_eager in (("in rounds", False), ("all at once, from any rank", True)):
        for operations in (1e5, 1e6, 4e6):
            path = write_goal(bench, 64, bench.scaled(operations / 3 / 64), is_eager)
            result = bench.timed(f"send --topology cube:6 --summary --goal {path}")
            count = result.field("ended_operations")
            print_row(name, count, result.seconds, 1e6 * result.seconds / count, result.peak_mib)
