"""What firmware costs on the core rv32, in simulated cycles and in the time to simulate."""

import random

from measure import Bench, print_header, print_row

ON_CORES = "--set node.core=rv32"
STRATEGIES = ("multipath", "single", "ecube", "stepwise")


def random_move(draw: random.Random, dimensions: int, stars: int) -> str:
    def subcube() -> str:
        letters = ["x"] * stars + [draw.choice("01") for _ in range(dimensions - stars)]
        draw.shuffle(letters)
        return "".join(letters)

    return f"migrate --from {subcube()} --to {subcube()}"


def strategies(bench: Bench) -> None:
    """The cycles of each strategy against the size of an image, with firmware counted"""
    print_header("Bytes", *STRATEGIES)
    for size in (4 ** power for power in range(3, 11) if 4 ** power <= bench.scaled(1 << 20)):
        move = f"migrate --from 0000xx --to 0xx100 --bytes {size} {ON_CORES} --strategy"
        print_row(str(size), *(str(bench.once(move, each).field("cycles")) for each in STRATEGIES))


def turning_size(bench: Bench, move: str) -> int:
    """The least size from which multipath beats single, found by halving."""
    low, high = 0, 1 << 17
    while high - low > 16:
        size = (low + high) // 2
        many, one = (bench.once(f"{move} --bytes {size} {ON_CORES} --strategy", each)
                     .field("cycles") for each in STRATEGIES[:2])
        low, high = (low, size) if many < one else (size, high)
    return high


def cores(bench: Bench) -> None:
    """Moves drawn at random, on the core rv32"""
    draw = random.Random(bench.matrix_seed)
    instructions: list[float] = []
    sizes: list[float] = []
    while len(instructions) < bench.scaled(200):
        move = random_move(draw, 6, draw.choice([1, 2, 2, 3]))
        result = bench.once(f"{move} --bytes 1KiB {ON_CORES}")
        if result.field("paths_per_node") == 4:
            instructions.append(result.field("firmware", "instructions"))
            sizes.append(turning_size(bench, move))
    ratios: list[float] = []
    while len(ratios) < bench.scaled(20):
        move = random_move(draw, 10, draw.randint(4, 9))
        ratios.append(bench.timed(f"{move} {ON_CORES}").seconds / bench.timed(move).seconds)
    print_header("Figure", "Moves", "Least", "Median", "Most")
    for name, values in (("instructions of the busiest node: 6-cube, four paths", instructions),
                         ("bytes from which `multipath` beats `single` there", sizes),
                         ("CPU time over the ideal core's: 10-cube, 64 KiB", ratios)):
        values.sort()
        print_row(name, len(values), values[0], values[len(values) // 2], values[-1])
