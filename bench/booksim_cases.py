"""Random configurations in BookSim's terms."""

import random
from dataclasses import dataclass, field

Keys = dict[str, str | int]

GRIDS = (("mesh", 2, 4), ("mesh", 2, 5), ("mesh", 2, 6), ("mesh", 3, 3), ("mesh", 4, 2),
         ("mesh", 6, 2), ("mesh", 8, 2), ("torus", 4, 2), ("torus", 5, 2), ("torus", 6, 2),
         ("torus", 8, 2))
# For each topology with shared routers: its values of k, n and xr, and its routing functions.
SWITCHES = {
    "fattree": ([(2, 3, 1), (2, 4, 1), (3, 2, 1), (3, 3, 1), (4, 2, 1), (6, 2, 1)], ["nca"]),
    "dragonflynew": ([(1, 1, 1), (2, 1, 1)], ["min"]),
    "flatfly": ([(4, 2, 1), (3, 3, 1), (2, 2, 2), (3, 2, 2), (4, 1, 2), (3, 1, 3), (2, 1, 4)],
                ["ran_min", "ran_min", "xyyx", "valiant"]),
    "cmesh": ([(2, 2, 2), (3, 2, 2), (4, 2, 2), (4, 2, 2)],
              ["dor", "dor_no_express", "xy_yx", "xy_yx_no_express"]),
    "fly": ([(10, 1, 1), (4, 2, 1), (5, 2, 1), (3, 3, 1), (2, 4, 1), (2, 5, 1)], ["dest_tag"]),
}


@dataclass(frozen=True)
class Configuration:
    keys: Keys
    # The lines of the network file, for an anynet.
    network: list[str] = field(default_factory=list)

    @property
    def nodes(self) -> int:
        if self.network:
            return sum(line.count("node") for line in self.network)
        k, n = int(self.keys["k"]), int(self.keys["n"])
        if self.keys["topology"] == "dragonflynew":
            return 2 * k**2 * (2 * k**2 + 1)
        return int(k**n) * int(self.keys.get("c", 1))

    @property
    def packet_sizes(self) -> list[int]:
        """One for each class of traffic."""
        return [int(size) for size in str(self.keys["packet_size"]).strip("{}").split(",")]

    def __str__(self) -> str:
        return " ".join([statements(self.keys), " / ".join(self.network)]).strip()


def statements(keys: Keys) -> str:
    return " ".join(f"{key} = {value};" for key, value in keys.items())


def random_router(draw: random.Random, vcs: list[int], longest_stage: int) -> Keys:
    seldom_long = [1] * 7 + [longest_stage]
    allocators = ["islip", "separable_input_first"]
    return {
        "num_vcs": draw.choice(vcs),
        "vc_buf_size": draw.choice([2, 4, 8, 8, 16]),
        "routing_delay": draw.choice([0, 0, 1, 1, longest_stage]),
        "vc_alloc_delay": draw.choice(seldom_long),
        "sw_alloc_delay": draw.choice(seldom_long),
        "st_final_delay": draw.choice(seldom_long),
        "speculative": draw.choice([0, 1]),
        "vc_allocator": draw.choice(allocators),
        "sw_allocator": draw.choice(allocators),
        "input_speedup": draw.choice([1, 1, 1, 2, 2, 4]),
        "wait_for_tail_credit": draw.choice([0, 0, 1]),
        "credit_delay": draw.choice([0, 1, 2, 3]),
        "packet_size": draw.choice([1, 1, 1, 2, 4, 5, 8, 20]),
        "include_queuing": draw.choice([1, 1, 1, 0]),
        "injection_rate_uses_flits": 1,
    }


def bit_patterns(nodes: int) -> list[str]:
    bits = nodes.bit_length() - 1
    if nodes != 2**bits:
        return []
    return ["bitcomp", "bitcomp", "bitrev", "shuffle"] + ["transpose"] * (0 if bits % 2 else 2)


def random_grid(draw: random.Random, longest_stage: int) -> Configuration:
    topology, k, n = draw.choice(GRIDS)
    patterns = ["uniform"] * 5 + (["tornado", "neighbor"] if k > 2 else []) + bit_patterns(k**n)
    vcs = [2, 4, 8, 16] + ([1] if topology == "mesh" else [])
    return Configuration({"topology": topology, "k": k, "n": n, "routing_function": "dim_order",
                          "traffic": draw.choice(patterns),
                          **random_router(draw, vcs, longest_stage)})


def random_switches(draw: random.Random, longest_stage: int) -> Configuration:
    topology = draw.choice(list(SWITCHES))
    sizes, functions = SWITCHES[topology]
    k, n, tile = draw.choice(sizes)
    # BookSim's express links pair up only if k is even.
    function = draw.choice([name for name in functions
                            if topology != "cmesh" or k % 2 == 0 or "no_express" in name])
    keys: Keys = {"topology": topology, "k": k, "n": n, "routing_function": function}
    if topology in ("flatfly", "cmesh"):
        keys |= {"c": tile**2, "xr": tile, "yr": tile, "x": k, "y": k,
                 "use_noc_latency": draw.choice([0, 1, 1])}
    nodes = Configuration(keys).nodes
    patterns = ["uniform"] * 4 + [f"tornado({{{nodes},1,1}})"] * 2 + bit_patterns(nodes)
    takes_classes = "yx" in function or function == "valiant"
    vcs = [2, 2, 3, 4] if function == "min" else [2, 4, 8] + ([] if takes_classes else [1, 3])
    keys["traffic"] = draw.choice(patterns)
    keys |= random_router(draw, vcs, longest_stage)
    if topology == "dragonflynew":
        # A credit takes 200 cycles to come back over a global link.
        keys["vc_buf_size"] = draw.choice([16, 64, 256])
    return Configuration(keys)


def random_classes(draw: random.Random, longest_stage: int) -> Configuration:
    """Two or three classes of traffic with equal loads, on a mesh of 16 nodes."""
    count = draw.choice([2, 2, 3])
    lengths = draw.choice([[1], [1, 2, 4, 8]])
    sizes = sorted(draw.choice(lengths) for _ in range(count))
    patterns = [draw.choice(["uniform"] * 3 + bit_patterns(16)) for _ in range(count)]
    return Configuration({"topology": "mesh", "k": 4, "n": 2, "routing_function": "dim_order",
                          "classes": count, "traffic": "{" + ",".join(patterns) + "}",
                          **random_router(draw, [1, 2, 4, 8], longest_stage),
                          "packet_size": "{" + ",".join(map(str, sizes)) + "}"})


def random_anynet(draw: random.Random, longest_stage: int) -> Configuration:
    """A tree with more links, whose routers have up to three nodes. All are numbered at random."""
    count = draw.randint(5, 16)
    routers = draw.sample(range(count), count)
    links = {frozenset((router, draw.choice(routers[:place])))
             for place, router in enumerate(routers) if place > 0}
    links |= {frozenset(draw.sample(routers, 2)) for _ in range(draw.randint(2, 2 * count))}
    shares = draw.choice([[1], [0, 1, 1, 1], [0, 1, 2, 3]])
    homes = routers[:4] + [router for router in routers[4:] for _ in range(draw.choice(shares))]
    draw.shuffle(homes)
    latencies = draw.choice([[1], [1, 1, 1, 2], [1, 2, 3, 8]])
    lines = []
    for router in range(count):
        words = [f"node {node}" for node, home in enumerate(homes) if home == router]
        words += [f"router {other} {draw.choice(latencies)}" for other in range(count)
                  if frozenset((router, other)) in links]
        lines.append(" ".join([f"router {router}", *words]))
    pattern = draw.choice(["uniform"] * 3 + [f"tornado({{{len(homes)},1,1}})"])
    return Configuration({"topology": "anynet", "routing_function": "min", "traffic": pattern,
                          **random_router(draw, [1, 2, 3, 4, 8], longest_stage)}, lines)
