"""Opens the pages of real runs in Chromium, and reads what they say."""

import json
import re
import shlex
import unittest
from xml.etree import ElementTree

from browser import Browser
from page_case import FIGURES, ROOT, PageCase
from page_figures import faults_of, setting_text, single_values

ENERGY = f"--energy {shlex.quote(str(ROOT / 'tests/fuzz/seeds/energy_table/measured.toml'))}"
EXPERIMENT = """topology = "mesh:4x4"
router.vcs = 2
[job.Train]
on = "nodes:0-3"
steps = 4
step = [{ compute = 100 }, { op = "all-reduce", bytes = 256 }]
[traffic.0]
rate = 0.2
[migrate.__proto__]
job = "Train"
to = "nodes:12-15"
at = 300
bytes = 512
"""


class Pages(PageCase):
    def test_a_migration_plays_and_follows_the_theme(self) -> None:
        browser = self.browser
        browser.set_theme("light")
        arguments = "migrate --from 10x1 --to 0x00 --bytes 256 --compare"
        result = self.show(arguments)
        self.assertEqual(self.text("#text pre"), self.output_of(arguments.split()))
        self.assertIn(f"by multipath takes {result['cycles']} cycles", self.text("#answer"))
        self.assertEqual(self.cycle(), 0)
        self.go_to(result["cycles"] // 2)
        self.assertEqual(self.text("#busy"), "Channels in use: 20.")
        browser.find("#cycle").send_keys(Browser.HOME)
        self.assertEqual(self.text("#busy"), "Channels in use: 0.")
        browser.find("#forward").click()
        self.assertEqual(self.cycle(), 1)
        browser.choose("#speed", "50")
        browser.find("#play").click()
        browser.wait_until("document.querySelector('#play').textContent === 'Play'")
        self.assertEqual(self.cycle(), result["cycles"])
        browser.choose("#source", "image 9")
        self.assertEqual(len(re.findall(r"9( → \d+)+ → 4\b", self.text("#paths"))), 3)
        self.assertEqual(
            browser.chart("strategies", "chart.data[0].x"),
            [strategy["cycles"] for strategy in result["strategies"]],
        )

        browser.set_theme("dark")
        self.assertEqual(browser.chart("network", "chart.layout.paper_bgcolor"), "#191f29")
        svg = browser.saved("network", "svg", self.folder)
        browser.set_theme("light")
        self.assertIn("fill: rgb(255, 255, 255)", svg)
        self.assertNotIn("rgb(25, 31, 41)", svg)
        self.assertNotIn("<image", svg)
        self.assertIn("15", ElementTree.fromstring(svg).itertext())

    def test_a_long_move_beside_traffic_is_shown_to_its_end(self) -> None:
        result = self.show(
            "migrate --from 000x --to 111x --bytes 64KiB --set node.max_packet_flits=4"
            " --set router.vcs=2 --background uniform:0.3 --pace 0.5"
        )
        spans = self.data("timeline")
        self.assertEqual({span["image"] for span in spans}, {"image 0", "image 1"})
        self.assertAlmostEqual(max(int(span["end"]) for span in spans), result["cycles"], delta=5)

    def test_stepwise_images_keep_their_own_hops_and_stayers_are_not_free(self) -> None:
        move = "--from 0000xx --to 0xx100 --strategy stepwise --bytes 64"
        plan = json.loads(self.output_of(f"paths {move} --json".split()))
        self.show(f"migrate {move}")
        hops = {(row["of"], int(row["from"]), int(row["to"])) for row in self.data("network")}
        paths = [move["paths"][0] for move in plan["moves"]]
        self.assertEqual(hops, {(f"image {p[0]}", *hop) for p in paths for hop in zip(p, p[1:])})
        self.show("migrate --from 00xx --to 0xx0 --bytes 64")
        holds = [row["holds"] for row in self.data("after")]
        self.assertEqual(holds[:7], ["0 stays", "", "2 stays", "", "1", "", "3"])

    def test_a_link_that_dies_is_marked(self) -> None:
        self.show("migrate --from 00x --to 11x --bytes 4KiB --fail-link 0-2@100 --fail-link 4-5")
        self.assertIn("The link 0–2 dies in cycle 100", self.text("#answer"))
        self.assertEqual(self.browser.chart("timeline", "chart.layout.shapes[0].x0"), 100)
        marked = "chart.data.find(trace => trace.name === 'failed link').hovertext"
        self.assertEqual(len(self.browser.chart("channels", marked)), 2)
        self.assertEqual(self.browser.chart("network", marked), ["4–5 has failed"])
        uses = [row for row in self.data("network") if (row["from"], row["to"]) == ("0", "2")]
        self.assertEqual(max(int(use["last_cycle"]) for use in uses), 99)

    def test_a_link_that_outlives_the_run_is_not_marked(self) -> None:
        self.show("migrate --from 00x --to 11x --bytes 64 --fail-link 0-2@100000")
        self.assertIn("so the link 0–2 never dies", self.text("#answer"))
        self.assertNotIn("dies in cycle", self.text("#answer"))
        self.assertNotIn("failed link", self.browser.texts(".legendtext"))

    def test_each_rival_plays_from_its_start_and_shows_progress(self) -> None:
        gauges = "chart.data.find(trace => trace.name === 'share received').marker.size[0]"
        for command, key in (
            ("migrate --from 00xx --to 11xx --bytes 1KiB", "strategies"),
            ("collective --topology cube:3 --op all-reduce --bytes 1KiB", "algorithms"),
        ):
            runs = self.show(f"{command} --compare")[key]
            for index, run in enumerate(runs):
                self.browser.choose("#run", str(index))
                self.assertEqual(self.text("#clock"), f"cycle 0 of {run['cycles']:,}")
                shares, sizes = [], []
                for cycle in (0, run["cycles"] // 2, run["cycles"]):
                    self.go_to(cycle)
                    shares.append(int(re.findall(r"\d+", self.text("#arrived"))[0]))
                    sizes.append(self.browser.chart("network", gauges))
                self.assertEqual(shares[::2], [0, 100])
                self.assertAlmostEqual(shares[1], 50, delta=25)
                self.assertLess(sizes[0], sizes[2])
                self.assertNotIn("other packets", self.browser.texts("#source option"))

    def test_a_comparison_says_by_how_much_one_wins_or_that_some_tie(self) -> None:
        runs = self.show("migrate --from 00x --to 11x --bytes 4KiB --compare")["strategies"]
        best, second = sorted(run["cycles"] for run in runs)[:2]
        self.assertIn(f"takes {second - best:,} cycles more", self.text("#answer"))
        self.show("migrate --from 0 --to 1 --bytes 64 --compare")
        self.assertRegex(self.text("#answer"), "a tie for the fastest strategy: multipath, single")

    def test_a_compaction_that_gains_nothing_says_why(self) -> None:
        self.show("compact --layout examples/layouts/nasa-waiting-64.csv --bytes 64")
        self.assertIn("needs 128 nodes, and only 75 are idle", self.text("#answer"))
        self.assertEqual(self.browser.texts("#before .legendtext"), ["free: *1*****"])

    def test_a_compaction_names_its_block_and_keeps_names_as_text(self) -> None:
        names = ["<b>=1</b>", "</script><img src=x onerror=alert(1)>", "=1+1"]
        rows = [f"{name},{place}" for name, place in zip(names, ["0000", "0100", "1000"])]
        (self.folder / "layout.csv").write_text(
            "\n".join(["job,partition", *rows, "__proto__,11xx"])
        )
        result = self.show("compact --topology cube:4 --layout layout.csv --bytes 64")
        self.assertGreaterEqual(result["jobs_moved"], 2)
        self.assertEqual(self.browser.texts("main script, main img"), [])
        self.assertIn(names[0], self.browser.texts("#before .bartext"))
        self.assertEqual(self.data("before")[8]["holds"], "'=1+1")
        (freed,) = re.findall(r"(\S+) is free\.", self.text("#text pre"))
        self.assertIn(f"The free partition is {freed}.", self.text("#answer"))
        self.assertEqual(self.browser.texts("#after .legendtext"), [f"free: {freed}"])

    def test_a_deadlock_shows_its_stuck_packets(self) -> None:
        result = self.show("send --topology cube:2 --packets examples/packets/square.csv", 1)
        self.assertEqual(self.browser.texts(".failure"), result["failed_checks"])
        self.assertEqual(self.text("#clock"), "cycle {0} of {0}".format(result["cycles"]))
        self.assertEqual(self.text("#busy"), "Channels in use: 4.")
        self.assertCountEqual(
            self.browser.texts("#stuck td:last-child"),
            [f"{link['from']} → {link['to']}" for link in result["deadlock_cycle"]],
        )

    def test_short_packets_are_stuck_in_buffers_and_delivered_ones_are_not(self) -> None:
        routes = ["0 1 3", "1 3 2", "3 2 0", "2 0 1"]
        rows = ["0,0,1,4,0 1", *(f"20,{r[0]},{r[-1]},28,{r}" for r in routes * 40)]
        (self.folder / "ring.csv").write_text("\n".join(["cycle,source,target,bytes,route", *rows]))
        result = self.show("send --topology cube:2 --packets ring.csv", 1)
        stuck = self.browser.texts("#stuck td:first-child")
        self.assertEqual(set(stuck), {f"{r[0]} → {r[-1]}" for r in routes})
        self.assertLessEqual(len(stuck), result["rows"] - result["delivered"])

    def test_a_trace_is_timed_from_before_the_start_up(self) -> None:
        seed = 2**63 - 1
        trace = "--netrace examples/traces/reads.tra.bz2"
        result = self.show(f"send --topology cube:6 --preset ipsc2 {trace} --seed {seed}")
        self.assertCountEqual(
            [(int(span["start"]), int(span["end"])) for span in self.data("timeline")],
            [(packet["created"], packet["delivered"]) for packet in result["packets"]],
        )

    def test_a_collective_has_a_page_and_a_wrong_figure_would_be_noticed(self) -> None:
        result = self.show(f"collective --topology torus:4x3 --op all-reduce --bytes 96 {ENERGY}")
        self.assertEqual(self.places(), [(node % 4, node // 4) for node in range(12)])
        spent = sum(float(row["link_pj"]) for row in self.data("channels"))
        self.assertAlmostEqual(spent, result["energy"]["link_pj"], places=3)
        self.browser.choose("#measure", "energy")
        self.assertEqual(self.text("#channels .cbtitle"), "energy on the link (pJ)")

        result["seconds"] *= 1.002
        result["config"]["router"]["vcs"] += 1
        result["new"] = 1
        faults = faults_of(self.browser.evaluate(FIGURES), result)
        self.assertEqual({f.split()[0] for f in faults}, {"seconds", "config.router.vcs", "new"})

    def test_traffic_states_its_saturation_and_shows_the_bottleneck(self) -> None:
        result = self.show(
            "traffic --topology file:examples/networks/fat-tree-16.csv --cycles 500"
            " --pattern bitcomp --find-saturation --reply-flits 2"
        )
        browser = self.browser
        self.assertRegex(
            self.text("#answer"), r"^The network saturates just above [\d.]+ flits per"
        )
        self.assertIn(result["diagnosis"]["where"], self.text("#answer"))
        curve = sorted(result["curve"], key=lambda point: float(point["offered"]))
        stable = [run for run in curve if run["settled"] and not run["saturated"]]
        others = [run for run in curve if run not in stable and not run["saturated"]]
        self.assertEqual(
            browser.chart("curve", "chart.data.map(trace => [trace.mode, trace.y])"),
            [
                ["lines+markers", [run["mean"] for run in stable]],
                ["markers", [run["mean"] for run in others]],
            ],
        )
        self.assertEqual(
            sum(browser.chart("histogram", "chart.data[0].y")), result["measured_packets"]
        )
        heights = [-y for _, y in self.places()]
        self.assertEqual(
            [sorted(set(heights)).index(y) for y in heights], [0] * 16 + [1] * 4 + [2] * 4
        )

    def test_saturated_traffic_names_one_channel_and_marks_it(self) -> None:
        saturated = "traffic --topology mesh:4x4 --rate 0.9 --cycles 2000"
        # Under an even load, no channel is to blame.
        use = self.show(saturated)["channel_use"]
        self.assertIn(f"channel is {use['max_from']} → {use['max_to']}", self.text("#answer"))
        self.assertEqual(self.browser.texts("#channels .legendtext"), ["busiest"])
        result = self.show(f"{saturated} --pattern transpose")
        worst = result["diagnosis"]["roots"][0]
        self.assertIn(f"most loaded is {worst['from']} → {worst['to']}.", self.text("#answer"))
        self.assertNotIn("busiest", self.text("#answer") + self.text("#diagnosis"))
        ring = "chart.data.filter(t => t.name === 'most loaded').map(t => [t.x[0], t.y[0]])[0]"
        ends = [complex(*self.places()[worst[end]]) for end in ("from", "to")]
        self.assertLess(abs(complex(*self.browser.chart("channels", ring)) - sum(ends) / 2), 0.2)

    def test_the_busiest_channel_is_that_of_the_json(self) -> None:
        mesh = "file:examples/networks/mesh-8x8.csv"
        use = self.show(f"traffic --topology {mesh} --cycles 500")["channel_use"]
        self.assertIn(
            f"busiest channel is {use['max_from']} → {use['max_to']}", self.text("#answer")
        )
        self.assertAlmostEqual(float(self.data("channels")[0]["busy"]), use["max"])
        places = [complex(*place) for place in self.places()]
        self.assertAlmostEqual(
            abs(places[0] - places[7]) / abs(places[0] - places[63]), 0.7, delta=0.05
        )

    def test_a_sweep_shows_what_ran_and_what_failed(self) -> None:
        self.sweep(
            'command = "traffic"\ncycles = 300\nrouter.vcs = 3\nrate = [0.1, 0.2]\n'
            '[[case]]\ntopology = "cube:2"\nrouter.buffer_flits = [1,2,3,4,5,6,7,8,9,10,11]\n'
            '[[case]]\ntopology = "cube:1"\n[[case]]\ntopology = "cube:99"\n',
            status=1,
        )
        browser = self.browser
        self.assertEqual(len(browser.texts("#failures li")), 2)
        self.assertEqual(len(set(browser.chart("lines", "chart.data.map(t => t.line.color)"))), 12)
        self.assertNotIn("null", browser.texts("#lines option"))
        browser.choose("#lines-y", "accepted")
        self.assertEqual(self.text("#lines h2"), "accepted against rate")
        cells = browser.texts("#settings td")
        shown = {key.split()[0]: text for key, text in zip(cells[::2], cells[1::2])}
        one = "traffic --topology cube:2 --cycles 1 --set router.vcs=3 --set router.buffer_flits=1"
        for key, value in single_values(
            json.loads(self.output_of(f"{one} --json".split()))["config"]
        ):
            self.assertEqual(shown[key].split(", ")[0].removesuffix(".0"), setting_text(value), key)

    def test_a_saturation_sweep_opens_on_saturation_and_wants_more_of_it(self) -> None:
        rows = self.sweep(
            'command = "traffic"\ntopology = "cube:2"\ncycles = 300\nfind-saturation = true\n'
            f'energy = {json.dumps(shlex.split(ENERGY)[1])}\nrouter.ports = ["one", "all"]\n'
        )
        saturations = [float(row["saturation"]) for row in rows]
        self.assertEqual(self.text("#lines h2"), "saturation against router.ports")
        self.assertEqual(self.browser.chart("lines", "chart.data[0].y"), saturations)
        # The table gives both routers one area.
        self.browser.choose("#pareto-x", "energy.area_um2")
        self.assertEqual(self.browser.texts("#pareto td:first-child"), ["ports all"])

    def test_an_experiment_shows_each_workload_and_what_it_loses(self) -> None:
        (self.folder / "run.toml").write_text(EXPERIMENT)
        result = self.show(f"run run.toml --alone {ENERGY}")
        spans = [[r["workload"], int(r["start"]), int(r["end"])] for r in self.data("timeline")]
        self.assertEqual(spans, [list(span.values()) for span in result["timeline"]])
        job, traffic = result["workloads"]["Train"], result["workloads"]["0"]
        together, alone = job["cycles"], job["alone"]["cycles"]
        self.assertIn(
            f"Train takes {together:,} cycles, against {alone:,} cycles alone: a loss of",
            self.text("#answer"),
        )
        self.assertIn(f"It stands still for {job['downtime']:,} cycles.", self.text("#answer"))
        rows = self.rows("workload-Train")
        self.assertRegex(rows["cycles"][2], rf"^{together - alone:,} cycles \(\d+%\)$")
        self.assertEqual(rows["steps"], ["4", "4", "", "that it finished"])
        # More is better here, so a lower figure is the loss.
        fairer = traffic["fairness"]["jain"] > traffic["alone"]["fairness"]["jain"]
        self.assertEqual(self.rows("workload-0")["fairness, jain"][2].startswith("gains"), fairer)
        self.assertEqual(self.text("#workload-__proto__ h2"), "[migrate.__proto__]")
        self.assertRegex(self.text("#clock"), rf"of {result['cycles']:,}$")
        self.assertEqual(len(self.data("energy")), 7)

    def test_an_experiment_shows_who_slows_whom(self) -> None:
        # Shortest routes within a row stay in it, so only `near` meets the job.
        (self.folder / "run.toml").write_text(
            'topology = "mesh:4x4"\n[job.row]\non = "nodes:0-3"\n'
            'step = [{ op = "all-reduce", bytes = "4KiB" }]\n'
            '[traffic.near]\non = "nodes:0-3"\nrate = 0.4\n'
            '[traffic.far]\non = "nodes:12-15"\nrate = 0.4\n'
        )
        job = self.show("run run.toml --alone")["workloads"]["row"]
        losses = dict(zip(self.browser.texts("#culprits th")[1:], self.rows("culprits")["row"]))
        self.assertRegex(losses["to near"], f"^{job['cycles'] - job['alone']['cycles']:,} cycles")
        self.assertEqual((losses["to far"], losses["to row"]), ("none", ""))
        self.assertIn("The largest loss is that of", self.text("#answer"))

    def test_a_move_that_another_builds_on_is_not_left_out(self) -> None:
        back = '[migrate.back]\njob = "Train"\nto = "nodes:0-3"\nat = 600\nbytes = 512\n'
        (self.folder / "run.toml").write_text(EXPERIMENT + back)
        self.show("run run.toml --alone")
        self.assertCountEqual(
            self.browser.texts("#culprits th")[2:], ["to Train", "to 0", "to back"]
        )

    def test_a_workload_of_an_unknown_kind_is_shown_as_it_declares(self) -> None:
        (self.folder / "run.toml").write_text(EXPERIMENT)
        self.show("run run.toml --alone")
        hits = {"unit": "<u>hits", "meaning": "<img src=x>", "label": "<b>", "better": "higher"}
        with self.edited_report() as report:
            report["detail"]["workloads"]["Train"] = {"kind": "<i>own"}
            report["result"]["workloads"]["Train"] = {"hits": 30, "ok": True, "alone": {"hits": 40}}
            for key in ("hits", "alone.hits"):
                report["figures"][f"workloads.Train.{key}"] = hits
        self.assertEqual(
            self.rows("workload-Train")["<b>"],
            ["30 <u>hits", "40 <u>hits", "10 <u>hits (25%)", "<img src=x>"],
        )
        self.assertIn("<b> of workload Train is 30 <u>hits, against 40", self.text("#answer"))
        self.assertEqual(self.browser.texts("main :is(i, u, b, img)"), [])

    def test_a_command_without_a_page_of_its_own_gets_the_general_one(self) -> None:
        cycles = self.show("collective --topology cube:2 --op all-reduce --bytes 64")["cycles"]
        with self.edited_report() as report:
            report["result"]["command"] = "own"
            del report["result"]["op"]
        self.assertIn(f"Workload own takes {cycles} cycles.", self.text("#answer"))
        self.assertIn("bytes verified", self.browser.texts(".headlines dt"))

    def test_an_experiment_that_deadlocks_shows_its_stuck_packets(self) -> None:
        (self.folder / "run.toml").write_text(
            'topology = "cube:2"\n[send.ring]\npackets = "examples/packets/square.csv"\n'
            '[collective.late]\nop = "all-reduce"\nat = 100000\n'
        )
        self.show("run run.toml", 1)
        self.assertIn("The network deadlocks.", self.text("#answer"))
        self.assertGreaterEqual(len(self.rows("stuck")), 4)

    def test_a_sweep_of_experiments_has_the_units_of_its_runs(self) -> None:
        (self.folder / "run.toml").write_text(EXPERIMENT)
        self.sweep('command = "run"\nfile = "run.toml"\ntraffic.0.rate = [0.1, 0.2]\n')
        titles = "[chart.layout.xaxis.title.text, chart.layout.yaxis.title.text]"
        self.assertEqual(
            self.browser.chart("lines", titles),
            ["traffic.0.rate (flits per node per cycle)", "workloads.0.latency.mean (cycles)"],
        )
        # Again, from the stored runs.
        self.show("sweep sweep.toml --out out")
        self.assertIn("workloads.Train.downtime (cycles)", self.browser.texts("#points th"))

    def test_moves_are_laid_out_on_any_network(self) -> None:
        for network in ("mesh:4x4", "file:examples/networks/fat-tree-16.csv"):
            self.show(f"migrate --topology {network} --from nodes:0-3 --to nodes:12-15 --bytes 64")
            holds = [row["holds"] for row in self.data("after")]
            self.assertEqual(holds, [""] * 12 + ["0", "1", "2", "3"])
            self.assertEqual(self.browser.chart("after", "chart.data[0].x"), [1] * 16)

    def test_a_closed_loop_states_its_transactions_and_every_figure_its_meaning(self) -> None:
        self.show(
            "traffic --topology mesh:4x4 --cycles 1000"
            " --outstanding 4 --targets nodes:0,1 --service-interval 20"
        )
        self.assertRegex(self.text("#answer"), r"^In a closed loop, .* 0\.\d+ a cycle")
        figures = self.rows("figures")
        self.assertEqual([key for key, row in figures.items() if not row[1]], ["version"])
        self.assertRegex(figures["round_trip.p50"][1], "^from making a request .*: the median$")

    def test_a_replay_counts_from_its_first_job_and_zooms(self) -> None:
        # Job 5 needs two nodes, while 1 and 3 hold one in each half. Job 6 is too large.
        jobs = [
            (1, 0, 90, 1),
            (2, 0, 10, 1),
            (3, 0, 90, 1),
            (4, 0, 10, 1),
            (5, 20, 10, 2),
            (6, 30, 1, 8),
        ]
        rows = [f"{job} {10**9 + at} 0 {run} {size}{' -1' * 13}" for job, at, run, size in jobs]
        (self.folder / "log.swf").write_text("\n".join(rows) + "\n")
        self.show(
            "replay log.swf --topology cube:2 --allocator buddy --compaction serial --bytes 64"
        )
        browser = self.browser
        self.assertIn("skipped 1 of the log’s rows (too large: 1)", self.text("#answer"))
        self.assertEqual(browser.texts("#compactions td")[:2], ["20.000", "5"])
        self.assertLessEqual({"1", "3", "5"}, set(browser.texts("#holdings .bartext")))
        span = "chart.layout.xaxis.range[1] - chart.layout.xaxis.range[0]"
        self.assertAlmostEqual(browser.chart("holdings", span), 90, places=3)
        drag = browser.pointer_at("#holdings .plot", 0, 0).click_and_hold().move_by_offset(100, 0)
        drag.release().perform()
        browser.wait_until("document.querySelector('#holdings .plot').layout.xaxis.range[0] > 0")
        labels = ElementTree.fromstring(browser.saved("holdings", "svg", self.folder)).itertext()
        self.assertNotIn("80", labels)

    def test_the_boxes_of_a_long_log_get_their_numbers_when_few_are_in_view(self) -> None:
        rows = [f"{job} {10 * job} 0 9 2{' -1' * 13}\n" for job in range(1, 4100)]
        (self.folder / "log.swf").write_text("".join(rows))
        self.show("replay log.swf --topology cube:1")
        self.assertEqual(self.browser.texts("#holdings .bartext"), [])
        self.browser.chart("holdings", "Plotly.relayout(chart, 'xaxis.range', [0, 0.02]) && 0")
        self.browser.next_frame()
        self.assertEqual(self.browser.texts("#holdings .bartext")[:3], ["1", "2", "3"])

    def test_a_console_error_would_be_noticed(self) -> None:
        self.page.write_text("<script>undefined_name</script>")
        self.browser.open(self.page)
        self.assertIn("ReferenceError", self.browser.complaints()[0])


if __name__ == "__main__":
    unittest.main()
