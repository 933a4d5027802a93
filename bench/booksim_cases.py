"""Random configurations in BookSim's terms."""

import random
from dataclasses import dataclass, field

Keys = dict[str, str | int]

GRIDS = (("mesh", 2, 4), ("mesh", 2, 5), ("mesh", 2, 6), ("mesh", 3, 3), ("mesh", 4, 2),
         ("mesh", 6, 2), ("mesh", 8, 2), ("torus", 4, 2), ("torus", 5, 2), ("torus", 6, 2),
         ("torus", 8, 2))


@dataclass(frozen=True)
class Configuration:
    keys: Keys
    # The lines of the network file, for an anynet.
    network: list[str] = field(default_factory=list)

    @property
    def nodes(self) -> int:
        if self.network:
            return sum(line.count("node") for line in self.network)
        return int(int(self.keys["k"])**int(self.keys["n"]))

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


def random_grid(draw: random.Random, longest_stage: int) -> Configuration:
    topology, k, n = draw.choice(GRIDS)
    bits = (k**n).bit_length() - 1
    patterns = ["uniform"] * 5 + (["tornado", "neighbor"] if k > 2 else [])
    if k**n == 2**bits:
        patterns += ["bitcomp", "bitcomp", "bitrev", "shuffle"]
        patterns += ["transpose"] * 2 if bits % 2 == 0 else []
    vcs = [2, 4, 8, 16] + ([1] if topology == "mesh" else [])
    return Configuration({"topology": topology, "k": k, "n": n, "routing_function": "dim_order",
                          "traffic": draw.choice(patterns),
                          **random_router(draw, vcs, longest_stage)})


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
