"""What priority, multicast and adaptive routes buy, on machines that are drawn at random."""

import random

from measure import Bench, print_header, print_row, spread


def drawn_router(draw: random.Random) -> str:
    return (f"--set router.buffer_flits={draw.choice((8, 12, 16))} "
            f"--set router.stages={draw.randint(1, 3)} "
            f"--set router.arbiter={draw.choice(('round-robin', 'least-recent'))} "
            f"--seed {draw.randrange(1000)}")


def priority(bench: Bench) -> None:
    """The 99.9th percentile of urgent traffic beside saturating bulk, over what it has alone"""
    two = "--set router.vnets=2 --set traffic.urgent.vnet=1"
    strict = f"{two} --set router.priority=strict"
    designs = {"one network": "--set router.vcs=2", "two networks": two, "`strict`": strict,
               "`strict`, limit 64": f"{strict} --set router.starvation_limit=64"}
    file = bench.scratch / "urgent.toml"
    print_header("Routers", *designs)
    for ports in ("all", "one"):
        draw = random.Random(f"{bench.matrix_seed} {ports}")
        ratios: dict[str, list[float]] = {name: [] for name in designs}
        for _ in range(bench.scaled(10)):
            network = draw.choice(("cube:3", "cube:4", "mesh:4x4", "mesh:6x3", "bh:2,2,2"))
            window = f"cycles = {bench.scaled(10_000)}\n"
            file.write_text(
                f"topology = '{network}'\nrouter.ports = '{ports}'\n"
                f"[traffic.urgent]\nrate = {draw.choice((0.01, 0.02))}\n"
                f"packet-bytes = {draw.choice((4, 8, 16))}\n{window}"
                f"[traffic.bulk]\nrate = {5 if ports == 'all' else 1.2}\n"
                f"packet-flits = {draw.choice((32, 64, 256))}\n{window}")
            router = drawn_router(draw)
            alone = bench.once(f"run {file} {router} --set traffic.bulk.rate=0").field(
                "workloads", "urgent", "latency", "p999")
            for name, design in designs.items():
                tail = bench.once(f"run {file} {router} {design}").field(
                    "workloads", "urgent", "latency", "p999")
                ratios[name].append(tail / alone if tail and alone else float("inf"))
        print_row(f"{ports}-port", *(spread(each, 2) for each in ratios.values()))


def multicast(bench: Bench) -> None:
    """4 KiB from a node of a mesh to a row of it, over one send to the row's far end"""
    file = bench.scratch / "row.csv"

    def cycles(source: int, target: str, options: str) -> float:
        file.write_text(f"cycle,source,target,bytes\n0,{source},{target},4KiB\n")
        return float(bench.once(f"send --packets {file} {options}").field("cycles"))

    print_header("Switching", "Routers", "Multicast", "Copies")
    for switching in ("wormhole", "circuit", "cut-through", "store-and-forward"):
        for ports in ("all", "one"):
            draw = random.Random(f"{bench.matrix_seed} {switching} {ports}")
            merged, copied = [], []
            for _ in range(bench.scaled(25)):
                side = draw.randint(4, 12)
                first = side * draw.randrange(side)
                source = draw.choice((first, draw.randrange(side * side)))
                far = first + (0 if 2 * (source % side) >= side else side - 1)
                options = (f"--topology mesh:{side}x{side} --set router.switching={switching} "
                           f"--set router.ports={ports} {drawn_router(draw)}")
                others = [str(node) for node in range(first, first + side) if node != source]
                row = f"\"nodes:{','.join(others)}\""
                one = cycles(source, str(far), options)
                merged.append(cycles(source, row, f"{options} --set router.multicast=true") / one)
                copied.append(cycles(source, row, options) / one)
            print_row(f"`{switching}`", f"{ports}-port", spread(merged, 2), spread(copied, 2))


def adaptive(bench: Bench) -> None:
    """Saturation with four virtual channels and packets of 8 flits"""
    cases = [("mesh:8x8", pattern) for pattern in ("uniform", "transpose", "bitcomp", "randperm")]
    cases += [("cube:8", "uniform"), ("cube:8", "transpose")]
    print_header("Network", "Pattern", "`dor`", "`adaptive`", "Ratio")
    for network, pattern in cases if bench.scale >= 1 else [("cube:2", "bitcomp")]:
        traffic = f"traffic --topology {network} --set router.vcs=4 --pattern {pattern}"
        rates = [bench.once(f"{traffic} --routing {routing} --find-saturation").field("saturation")
                 for routing in ("dor", "adaptive")]
        print_row(f"`{network}`", f"`{pattern}`", *rates, rates[1] / rates[0])


def overload(bench: Bench) -> None:
    """Adaptive routes under overload for a million cycles; a deadlock ends the benchmark"""
    draw = random.Random(bench.matrix_seed)
    print_header("Network", "Switching", "Routers", "Pattern", "Accepted", "Flit-hops")
    for switching in ("wormhole", "circuit", "cut-through", "store-and-forward"):
        network = draw.choice(("mesh:4x4", "cube:4"))
        ports = draw.choice(("all", "one"))
        pattern = draw.choice(("uniform", "transpose", "bitcomp"))
        # A closed loop keeps every queue full, where an open one would be cut short.
        result = bench.once(
            f"traffic --topology {network} --routing adaptive --pattern {pattern} --outstanding 64 "
            f"--reply-flits 8 --set router.switching={switching} --set router.ports={ports} "
            f"--cycles {bench.scaled(1e6)} {drawn_router(draw)}")
        print_row(f"`{network}`", f"`{switching}`", f"{ports}-port", f"`{pattern}`",
                  result.field("accepted"), result.field("flit_hops"))
