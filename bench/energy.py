"""How well --energy's table foretells the netlist."""

import random
from collections.abc import Callable

from measure import Bench, print_header, print_row

PATTERNS = ["uniform", "bitcomp", "bitrev", "transpose", "shuffle", "randperm", "neighbor",
            "hotspot"]
OPERATIONS = ["broadcast", "scatter", "gather", "all-gather", "reduce-scatter", "all-reduce",
              "all-to-all"]
SMALL = "flit_bytes=2 buffer_flits=4"
# For the 4-cube. The first is the default.
ROUTERS = [
    "",
    f"{SMALL} vcs=2",
    f"{SMALL} vcs=2 ports=one stages=2 crossbar=per-input vc_allocator=speculative",
    "flit_bytes=8 buffer_flits=2 stages=3 head_cycles=1 arbiter=least-recent",
    f"{SMALL} switching=circuit",
    "flit_bytes=2 switching=store-and-forward",
]
# Each with the ways in which traffic may use it.
MECHANISMS = {
    f"{SMALL} vnets=2 priority=strict starvation_limit=16":
        ["--vnet 0", "--vnet 1", "--reply-flits 4 --reply-vnet 1"],
    f"{SMALL} multicast=true": ["--fanout 2", "--fanout 6", "--fanout 15"],
    f"{SMALL} vcs=2 adaptive=true": ["--routing adaptive"],
}


def settings(router: str) -> str:
    return "".join(f" --set router.{setting}" for setting in router.split())


def random_move(draw: random.Random) -> str:
    free = draw.randint(1, 3)
    places: list[str] = []
    while len(set(places)) < 2:
        places = ["".join(draw.sample([draw.choice("01") for _ in range(4 - free)] + ["x"] * free,
                                      4)) for _ in range(2)]
    return f"migrate --from {places[0]} --to {places[1]} --bytes {draw.randint(100, 2000)}"


def energy(bench: Bench) -> None:
    """The table's energy over the simulated netlist's, on random work and routers for 16 nodes"""
    draw = random.Random(2)
    packets, links, tree = (bench.scratch / f"{name}.csv" for name in ("packets", "links", "tree"))
    tree.write_text("a,b\n" + "".join(f"{node},s{node // 4}\n" for node in range(16))
                    + "".join(f"s{leaf},s{4 + spine}\n" for leaf in range(4) for spine in range(2)))

    def traffic(router: str, shortest: int, longest: int) -> str:
        flits = draw.randint(shortest, min(longest, 8) if "forward" in router else longest)
        return (f"traffic --pattern {draw.choice(PATTERNS)} --warmup 200 --cycles 600 "
                f"--rate {0.02 * 50 ** draw.random():.3f} --seed {draw.randrange(1000)} "
                f"--packet-flits {flits}")

    def send(router: str) -> str:
        longest = draw.choice([0, 4, 12] if "forward" in router else [0, 4, 12, 72])
        cycles = sorted(draw.randrange(600) for _ in range(draw.randint(20, 600)))
        packets.write_text("cycle,source,target,bytes\n" + "".join(
            f"{cycle},{draw.randrange(16)},{draw.randrange(16)},{draw.randint(0, longest)}\n"
            for cycle in cycles))
        return f"send --packets {packets}"

    def hindrance() -> str:
        links.write_text(f"dimension,cycles_per_flit\n{draw.randrange(4)},{draw.randint(2, 4)}\n")
        stall = f"--eject-stall {0.9 * draw.random():.2f}"
        return draw.choice(["", "", stall, stall, f"--set link.cycles={draw.randint(2, 8)}",
                            f"--links {links}"])

    def on_cube(work: Callable[[str], str]) -> Callable[[], str]:
        def command() -> str:
            router = draw.choice(ROUTERS)
            return f"{work(router)} --topology cube:4 {hindrance()}{settings(router)}"
        return command

    def with_mechanism() -> str:
        router = draw.choice(list(MECHANISMS))
        options, rate = draw.choice(MECHANISMS[router]), 0.02 * 50 ** draw.random()
        if "multicast" in router:
            rate /= int(options.split()[1])
        else:
            options += f" --pattern {draw.choice(PATTERNS)}"
        return (f"traffic {options} --warmup 200 --cycles 600 --rate {rate:.4f} "
                f"--seed {draw.randrange(1000)} --packet-flits {draw.choice([1, 2, 4, 8, 32])} "
                f"--topology cube:4 {hindrance()}{settings(router)}")

    print_header("Work", "Runs", "Least", "Most")
    kinds: dict[str, Callable[[], str]] = {
        "traffic, packets of 4 to 32 flits": on_cube(lambda router: traffic(router, 4, 32)),
        "traffic, 2 or 3 flits": on_cube(lambda router: traffic(router, 2, 3)),
        "traffic, all header": on_cube(lambda router: traffic(router, 1, 1)),
        "lists of packets": on_cube(send),
        "migrations": on_cube(lambda _: random_move(draw)),
        "collectives": on_cube(lambda router: (
            f"collective --op {draw.choice(OPERATIONS)} --bytes {16 * draw.randint(1, 8)} "
            f"--algorithm {'ring' if 'ports=one' in router else 'cube'}")),
        "traffic through switches": lambda: (
            f"{traffic('', 1, draw.choice([1, 4, 32]))} --topology file:{tree} "
            f"--eject-stall {draw.choice([0, 0.9 * draw.random()]):.2f}{settings(SMALL)}"),
        "traffic with priority, multicasts or adaptive routes": with_mechanism,
    }
    for name, command in kinds.items():
        ratios = []
        for _ in range(bench.scaled(20)):
            priced = bench.once(f"{command()} --energy osu018 --energy-netlist").field("energy")
            ratios.append(priced["routers_pj"] / priced["netlist_pj"])
        print_row(name, len(ratios), f"{min(ratios):.3f}", f"{max(ratios):.3f}")
