"""Each command gives the program's figures."""

import copy
import inspect
import json
import pickle
import shutil
import unittest
from pathlib import Path

import flitcube
from support import Case, figures, program

TINY = {"router.flit_bytes": 1, "router.buffer_flits": 2}
TINY_WORDS = "--set router.flit_bytes=1 --set router.buffer_flits=2"
CALLS = [
    ("run examples/experiments/control-and-bulk.toml --alone",
     dict(file="examples/experiments/control-and-bulk.toml", alone=True)),
    ("migrate --from 00x --to 1x1 --bytes 1KiB --compare --fail-link 0-1",
     dict(from_="00x", to="1x1", bytes="1KiB", compare=True, fail_link=[(0, 1)])),
    ("compact --layout examples/layouts/nasa-waiting-16.csv --bytes 256",
     dict(layout=Path("examples/layouts/nasa-waiting-16.csv"), bytes=256)),
    ("collective --topology cube:3 --on nodes:0,1,2,5 --msccl examples/programs/ring.xml",
     dict(topology="cube:3", on=[0, 1, 2, 5], msccl="examples/programs/ring.xml")),
    ("send --topology cube:2 --goal examples/programs/halo.goal",
     dict(topology="cube:2", goal="examples/programs/halo.goal", summary=False)),
    ("traffic --topology cube:4 --rate 0.3 --burst 5:9 --set router.vcs=2 --seed 4",
     dict(topology="cube:4", rate=0.3, burst=(5, 9), set={"router": {"vcs": 2}}, seed=4)),
    ("traffic --topology mesh:3x3 --find-saturation", dict(topology="mesh:3x3", find_saturation=1)),
    ("paths --from 00x --to 11x", dict(from_="00x", to="11x", strategy=None)),
    ("verify --topology cube:3 --bytes 8", dict(topology="cube:3", bytes=8)),
    ("sweep examples/sweeps/latency.toml --out swept",
     dict(file="examples/sweeps/latency.toml", out="swept")),
    ("topology --topology bh:2,3,2", dict(topology="bh:2,3,2")),
    ("replay --topology cube:5 examples/logs/synthetic.swf",
     dict(topology="cube:5", log="examples/logs/synthetic.swf")),
    ("fragmentation --topology cube:4 --jobs 200", dict(topology="cube:4", jobs=200)),
    ("synth --topology cube:3 --estimate", dict(topology="cube:3", estimate=True)),
    ("export --topology cube:1 --nodes dma --out rtl",
     dict(topology="cube:1", nodes="dma", out="rtl")),
    (f"prove --topology cube:1 {TINY_WORDS}", dict(topology="cube:1", set=TINY)),
    ("regress examples/regress/smoke.toml", dict(file="examples/regress/smoke.toml")),
]


def without_clock(result):
    """`prove` says how long it took."""
    return {key: value for key, value in result.items() if key != "arguments"
            and not (result["command"] == "prove" and "seconds" in key)}


class Commands(Case):
    def test_each_gives_the_figures_of_the_program(self):
        for line, keywords in CALLS:
            with self.subTest(line):
                result = getattr(flitcube, line.split()[0])(**keywords)
                shutil.rmtree("swept", ignore_errors=True)
                self.assertEqual(without_clock(result), without_clock(program(line)))
        functions = {name for name in flitcube.__all__ if name.islower()}
        self.assertEqual({line.split()[0] for line, _ in CALLS}, functions)

    def test_every_engine_gives_the_same_cycles(self):
        cycles = {flitcube.migrate(from_="00xx", to="11xx", bytes=99, engine=engine)["cycles"]
                  for engine in ("fast", "pins", "rtl", "cosim")}
        self.assertEqual(cycles, {program("migrate --from 00xx --to 11xx --bytes 99")["cycles"]})

    def test_a_result_can_explain_its_keys(self):
        result = flitcube.migrate(from_="0", to="1", bytes=8, explain=True)
        self.assertEqual(result["bytes_verified"], 8)
        self.assertRegex(result.text, r"\nbytes_verified +8 +bytes +\w")

    def test_a_failed_check_is_a_result(self):
        result = flitcube.send(topology="cube:2", packets="examples/packets/square.csv")
        self.assertFalse(result["ok"])
        self.assertIn("deadlock", result.text)

    def test_bad_input_raises_in_the_words_of_python(self):
        self.assertTrue(issubclass(flitcube.InputError, ValueError))
        for pattern, keywords in [
            ("no option 'packet_flit'; did you mean packet_flits", dict(packet_flit=3)),
            ("^packet_bytes and packet_flits both", dict(packet_bytes=3, packet_flits=3)),
            ("^rate is '-1'", dict(rate=-1)),
            ("^rate cannot be <object", dict(rate=object())),
            ("^drain is 'no'", dict(drain="no")),
            ("holds a NUL", dict(pattern="a\0")),
            ("cannot read \ufffd", dict(pattern="file:\udcff")),
            ("unknown key 'router.vc'", dict(set={"router.vc": 2})),
        ]:
            with self.subTest(pattern), self.refused(pattern):
                flitcube.traffic(topology="cube:2", **keywords)
        with self.refused("^migrate needs from_$"):
            flitcube.migrate(to="1")
        self.assertRaises(TypeError, flitcube.traffic, "cube:2")

    def test_functions_explain_themselves(self):
        self.assertIn("packet_flits: Length with the header", flitcube.traffic.__doc__)
        self.assertIn("from_", inspect.signature(flitcube.migrate).parameters)


class ValuesForFiles(Case):
    def test_a_dict_is_an_experiment(self):
        Path("study.toml").write_text("""
            topology = "cube:3"
            router.vcs = 2
            [job.j]
            on = "nodes:0,1"
            step = [{ compute = 9 }, { op = "all-reduce", bytes = 64 }]
            [traffic.a]
            rate = 0.1
            drain = true
            expect.at_most.latency.mean = 1""")
        result = flitcube.run({
            "topology": "cube:3", "router.vcs": 2,
            "job": {"j": {"on": [0, 1],
                          "step": [{"compute": 9}, {"op": "all-reduce", "bytes": 64}]}},
            "traffic": {"a": {"rate": 0.1, "drain": True, "burst": None,
                              "expect.at_most.latency.mean": 1}}})
        self.assertFalse(result["ok"])
        self.assertEqual(figures(result), figures(program("run study.toml")))

    def test_a_fault_in_a_dict_names_its_key(self):
        with self.refused("^traffic.a.rate: rate is 'fast'"):
            flitcube.run({"topology": "cube:2", "traffic": {"a": {"cycles": 9, "rate": "fast"}}})

    def test_text_stays_text(self):
        with self.refused("no option|unknown key|pattern"):
            flitcube.run({"topology": "cube:2",
                          "traffic": {"a": {"pattern": 'uniform"\nrate = "1'}}})

    def test_rows_are_a_packet_file(self):
        import pandas
        rows = [{"cycle": 0, "source": 0, "target": 3, "bytes": 8, "id": "a", "route": [0, 2, 3]},
                {"cycle": 0, "source": 3, "target": 0, "bytes": 40, "after": "a"}]
        Path("rows.csv").write_text(
            "cycle,source,target,bytes,id,route,after\n0,0,3,8,a,0 2 3,\n0,3,0,40,,,a\n")
        expected = figures(program("send --topology cube:2 --packets rows.csv"))
        for packets in (rows, iter(rows), pandas.read_csv("rows.csv")):
            self.assertEqual(figures(flitcube.send(topology="cube:2", packets=packets)), expected)

    def test_a_sweep_is_a_dict_and_gives_a_table(self):
        experiment = {"topology": "cube:3", "traffic": {"a": {"rate": 0.1}}}
        sweep = {"command": "run", "file": experiment, "traffic.a.rate": [0.1, 0.4]}
        table = flitcube.sweep(sweep, out="swept").table("results")
        direct = flitcube.run(experiment, set={"traffic.a.rate": 0.4})["workloads"]["a"]
        self.assertAlmostEqual(table["workloads.a.latency.mean"][1], direct["latency"]["mean"])


class Results(Case):
    def setUp(self):
        super().setUp()
        self.experiment = {"topology": "mesh:2x2", "traffic": {"a": {"rate": 0.1}}}
        self.result = flitcube.run(self.experiment)

    def test_read_as_their_json_and_survive_pickling(self):
        self.assertEqual(json.loads(json.dumps(self.result)), self.result)
        for again in (pickle.loads(pickle.dumps(self.result)), copy.deepcopy(self.result)):
            self.assertEqual((again, again.text), (self.result, self.result.text))

    def test_give_the_tables_of_their_own_run(self):
        import pandas
        flitcube.run(self.experiment, channels_csv="channels.csv")
        self.experiment["traffic"]["a"]["rate"] = 0.5
        self.assertTrue(self.result.table("channels").equals(pandas.read_csv("channels.csv")))
        self.assertEqual(list(self.result.table("timeline").workload), ["a"])
        self.assertEqual(self.result.table("workloads")["latency.mean"]["a"],
                         self.result["workloads"]["a"]["latency"]["mean"])
        with self.refused("no table 'x'; there are channels"):
            self.result.table("x")

    def test_refuse_a_table_once_an_input_has_changed(self):
        Path("flows.csv").write_text("source,target,weight\n0,1,1\n")
        result = flitcube.traffic(topology="cube:2", pattern=Path("flows.csv"))
        self.assertEqual(list(result.table("flows").target), [1])
        Path("flows.csv").write_text("source,target,weight\n0,3,1\n")
        with self.refused("has changed"):
            result.table("flows")

    def test_show_themselves_and_keep_text_as_text(self):
        self.assertIn("latency", self.result._repr_html_())
        self.assertIn("<html", self.result.page().html)
        Path("<b>.csv").write_text("a,b\n0,1\n")
        shown = flitcube.topology(topology="file:<b>.csv")._repr_html_()
        self.assertIn("&lt;b&gt;", shown)


if __name__ == "__main__":
    unittest.main()
