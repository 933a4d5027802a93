"""What virtual networks, priority, multicast and adaptive routes cost."""

from energy import settings
from measure import Bench, print_header, print_row

NETWORK, NODES = "--topology mesh:4x4", 16
SMALL = "flit_bytes=4 buffer_flits=4"
PLAIN = "vcs=2"
TWO_VNETS = "vcs=1 vnets=2"
# Each as options of `traffic`, and how often a byte of its `goodput` is delivered.
LOADS = {
    "requests and replies": ("--rate 0.3 --reply-bytes 32", 1),
    "6 random targets": ("--rate 0.03 --fanout 6", 6),
    "uniform": ("--rate 0.3", 1),
    "transpose": ("--rate 0.2 --pattern transpose", 1),
}
# A router's name, its settings, its load, and the options with which that load uses it.
COSTS = [
    ("plain", PLAIN, "requests and replies", ""),
    ("2 virtual networks", TWO_VNETS, "requests and replies", "--reply-vnet 1"),
    ("with strict priority", f"{TWO_VNETS} priority=strict", "requests and replies",
     "--reply-vnet 1"),
    ("with a starvation limit of 64", f"{TWO_VNETS} priority=strict starvation_limit=64",
     "requests and replies", "--reply-vnet 1"),
    ("plain", PLAIN, "6 random targets", ""),
    ("multicast", f"{PLAIN} multicast=true", "6 random targets", ""),
    ("plain", PLAIN, "uniform", ""),
    ("adaptive", f"{PLAIN} adaptive=true", "uniform", "--routing adaptive"),
    ("plain", PLAIN, "transpose", ""),
    ("adaptive", f"{PLAIN} adaptive=true", "transpose", "--routing adaptive"),
]


def costs(bench: Bench) -> None:
    """Each mechanism in osu018, on the 4 by 4 mesh with 2 virtual channels and 32-byte packets"""
    print_header("Router", "Area, mm²", "Flip-flops", "MHz", "Load", "pJ a delivered byte",
                 "Table over netlist")
    for name, own, load, options in COSTS:
        router = NETWORK + settings(f"{SMALL} {own}")
        cells = bench.once(f"synth --device osu018 {router}")
        offered, deliveries = LOADS[load]
        traffic = f"traffic {router} {offered} {options} --packet-bytes 32 --energy osu018"
        run = bench.once(f"{traffic} --cycles {bench.scaled(20_000)}")
        energy = run.field("energy")
        delivered = run.field("goodput") * deliveries * NODES * energy["cycles"]
        check = bench.once(f"{traffic} --warmup 200 --cycles 1000 --energy-netlist").field("energy")
        print_row(name, f"{cells.field('area_um2') / 1e6:.3f}", f"{cells.field('flip_flops'):,}",
                  cells.field("fmax_mhz"), load, f"{energy['total_pj'] / delivered:.1f}",
                  f"{check['routers_pj'] / check['netlist_pj']:.3f}")
