"""What allocators waste, and what compaction gains, on layouts, random jobs and a real log."""

from measure import EXAMPLES, LAYOUTS, Bench, print_header, print_row

COMPACTED = ("nasa-waiting-16", "nasa-waiting-64", "nasa-busy-waiting-64", "synthetic-10-cube")
SCHEDULES = {"`single`": "serial --strategy single", "`multipath`": "serial",
             "`concurrent`": "concurrent"}


def compactions(bench: Bench) -> None:
    """Cycles to compact a layout: one job at a time on one path or several, or all together"""
    print_header("Layout", *SCHEDULES, "Bound")
    for name in COMPACTED[:bench.scaled(len(COMPACTED))]:
        runs = [bench.once(f"compact --schedule {schedule} --layout", LAYOUTS / f"{name}.csv")
                for schedule in SCHEDULES.values()]
        print_row(name, *(run.field("cycles") for run in runs), runs[-1].field("bound_cycles"))


def fragmentation(bench: Bench) -> None:
    """Percent of 1,024 nodes that are wasted, and the total with compaction at no cost"""
    print_header("Network", "Allocator", "Internal", "External", "Total", "Compacted")
    for network, allocator in (("cube:10", "buddy"), ("cube:10", "best-fit"),
                               ("bh:8,7,2", "cbfa-cbfr"), ("bh:8,7,2", "best-fit")):
        command = (f"fragmentation --topology {network} --allocator {allocator} "
                   f"--jobs {max(100, bench.scaled(20_000))}")
        plain, compacted = bench.once(command), bench.once(f"{command} --compaction free")
        shares = [*map(plain.field, ("internal", "external", "total")), compacted.field("total")]
        print_row(f"`{network}`", f"`{allocator}`", *(f"{100 * share:.1f}" for share in shares))


def log(bench: Bench) -> None:
    """The mean wait in seconds of the jobs of --log on a 7-cube, with the links of an iPSC/2"""
    file = bench.log or EXAMPLES / "logs" / "synthetic.swf"

    def wait(options: str) -> str:
        result = bench.once(f"replay --topology cube:7 --preset ipsc2 {options}", file)
        return f"{result.field('wait', 'mean'):,.1f}"

    print_header("Allocator", "Never compacted", "Compacted at no cost")
    for allocator in ("buddy", "gray", "complete", "best-fit"):
        print_row(f"`{allocator}`", *(wait(f"--allocator {allocator} --compaction {compaction}")
                                      for compaction in ("none", "free")))
    print()
    preset = bench.once("migrate --preset ipsc2 --from 0 --to 1 --bytes 8")
    megahertz = preset.field("config", "clock", "mhz")
    startup_cycles = preset.field("config", "node", "startup_cycles")
    print_header("Image of a node", "Suspension, s", *SCHEDULES)
    cases = (("100 KB", 1, 0), ("1 GB", 1e4, 0), ("5 GB", 5e4, 0), ("12 GB", 1.2e5, 0),
             ("100 KB", 1, 900))
    for image, times, suspension in cases[:bench.scaled(len(cases))]:
        # A slower clock stands for a larger image, and a send's start-up keeps its real time.
        machine = (f"--bytes 100KB --set clock.mhz={megahertz / times:.12f} "
                   f"--set node.startup_cycles={round(startup_cycles / times)} "
                   f"--set node.suspend_cycles={round(suspension * megahertz * 1e6)}")
        print_row(image, suspension,
                  *(wait(f"{machine} --compaction {schedule}") for schedule in SCHEDULES.values()))
