"""Opens the pages of real runs in Chromium. A console message or a request fails any test."""

import json
import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from browser import Browser

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
MIGRATE = "migrate --from 10x1 --to 0x00 --bytes 256 --compare"


class Pages(unittest.TestCase):
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.driver.quit)
        cls.browser.driver.get("about:blank")
        cls.browser.complaints()

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.page = self.folder / "page.html"
        (self.folder / "examples").symlink_to(EXAMPLES)

    def tearDown(self) -> None:
        self.assertEqual(self.browser.complaints(), [])

    def run_flitcube(self, arguments: str, status: int = 0) -> Any:
        command = [os.environ["FLITCUBE"], *shlex.split(arguments), "--json", "--html", "page.html"]
        run = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(run.returncode, status, run.stderr)
        return json.loads(run.stdout)

    def show(self, arguments: str, status: int = 0) -> Any:
        result = self.run_flitcube(arguments, status)
        self.browser.open(self.page)
        return result

    def text(self, selector: str) -> str:
        return self.browser.texts(selector)[0]

    def cycle(self) -> int:
        return int(self.browser.evaluate("document.querySelector('#cycle').value"))

    def test_a_migration_plays_steps_and_follows_the_theme(self) -> None:
        self.browser.set_theme("light")
        result = self.show(MIGRATE)
        browser = self.browser
        streaming = browser.picture("network")
        self.assertEqual(self.text("#busy"), "Channels in use: 20.")

        browser.find("#cycle").send_keys(Browser.HOME)
        self.assertEqual(self.text("#busy"), "Channels in use: 0.")
        self.assertNotEqual(browser.picture("network"), streaming)
        browser.find("#forward").click()
        self.assertEqual(self.cycle(), 1)
        browser.choose("#speed", "50")
        browser.find("#play").click()
        browser.wait_until("document.querySelector('#play').textContent === 'Play'")
        self.assertEqual(self.cycle(), result["cycles"])

        browser.choose("#source", "node 9")
        self.assertEqual(len(re.findall(r"9( → \d+)+ → 4\b", self.text("#paths"))), 3)
        self.assertEqual(
            browser.chart("strategies", "chart.data.datasets[0].data"),
            [strategy["cycles"] for strategy in result["strategies"]],
        )

        sections = ["network", "strategies", "before", "timeline"]
        light = [browser.picture(section) for section in sections]
        browser.set_theme("dark")
        for section, picture in zip(sections, light):
            self.assertNotEqual(browser.picture(section), picture, section)

    def test_a_job_named_like_markup_stays_text(self) -> None:
        names = ["<script>", "</script><img src=x onerror=alert(1)>", "__proto__"]
        rows = [f"{name},{place}" for name, place in zip(names, ["0000", "0100", "1000"])]
        (self.folder / "layout.csv").write_text("\n".join(["job,partition", *rows, "big,11xx"]))
        result = self.show("compact --topology cube:4 --layout layout.csv --bytes 64")
        moved = [move["job"] for move in result["moves"]]
        self.assertGreaterEqual(len(moved), 2)
        self.assertEqual(self.browser.texts("#moves td:first-child"), moved)
        self.assertEqual(self.browser.texts("main script, main img"), [])
        self.browser.pointer_at("#before canvas", -120, -60).perform()
        self.assertEqual(self.text("#before .readout"), "Node 0: <script> on 0000")

    def test_a_compaction_of_1024_nodes_is_drawn(self) -> None:
        layout = "examples/layouts/synthetic-10-cube.csv"
        result = self.show(f"compact --topology cube:10 --layout {layout} --bytes 128")
        self.assertEqual(len(self.browser.texts("#moves td:first-child")), result["jobs_moved"])
        self.assertNotEqual(self.browser.picture("before"), self.browser.picture("after"))
        self.assertNotEqual(self.text("#busy"), "Channels in use: 0.")
        everything = self.browser.picture("network")
        self.browser.choose("#source", f"job {result['moves'][0]['job']}")
        self.assertNotEqual(self.browser.picture("network"), everything)

    def test_a_deadlock_is_named(self) -> None:
        result = self.show("send --topology cube:2 --packets examples/packets/square.csv", 1)
        self.assertEqual(self.browser.texts(".failure"), result["failed_checks"])

    def test_traffic_shows_its_curve_distribution_and_channels(self) -> None:
        result = self.show("traffic --topology cube:3 --cycles 1000 --find-saturation")
        browser = self.browser
        line, low, high = browser.chart("curve", "chart.data.datasets.map(set => set.data[0].y)")
        first = min(result["curve"], key=lambda point: float(point["offered"]))
        self.assertEqual(line, first["mean"])
        self.assertAlmostEqual(high - low, 2 * first["ci95"])
        bars = browser.chart("histogram", "chart.data.datasets[0].data")
        self.assertEqual(sum(bar["y"] for bar in bars), result["measured_packets"])
        browser.pointer_at("#heat canvas", 60, -20).perform()
        self.assertRegex(self.text("#heat .pointed"), r"^4 → [056]: [\d.]+%$")

    def test_a_sweep_has_a_line_for_each_design_and_a_pareto_front(self) -> None:
        (self.folder / "sweep.toml").write_text(
            'command = "traffic"\ntopology = "cube:2"\ncycles = 500\n'
            "rate = [0.1, 0.2]\nrouter.buffer_flits = [1, 2, 4, 8]\n"
        )
        self.run_flitcube("sweep sweep.toml --out out")
        self.add_areas({1: 100, 2: 900, 4: 300, 8: 400})
        browser = self.browser
        browser.open(self.page)
        lines = "chart.legend.legendItems.map(item => item.text)"
        self.assertEqual(browser.chart("lines", lines), [f"buffer_flits {n}" for n in (1, 2, 4, 8)])
        browser.choose("#lines-y", "accepted")
        self.assertEqual(browser.chart("lines", "chart.options.scales.y.title.text"), "accepted")
        front = browser.texts("#pareto td:first-child")
        self.assertEqual(front[:2], ["buffer_flits 1", "buffer_flits 4"])
        self.assertNotIn("buffer_flits 2", front)

    def test_a_sweep_over_words_puts_them_on_the_axis(self) -> None:
        (self.folder / "sweep.toml").write_text(
            'command = "migrate"\nfrom = "00x"\nto = "11x"\nstrategy = ["single", "multipath"]\n'
        )
        self.show("sweep sweep.toml --out out")
        single, multipath = self.browser.chart("lines", "chart.data.datasets[0].data")
        self.assertEqual([single["x"], multipath["x"]], ["single", "multipath"])
        self.assertGreater(single["y"], multipath["y"])

    def add_areas(self, luts: dict[int, int]) -> None:
        """Stands in for synthesis, which takes minutes."""
        html = self.page.read_text()
        data = html.split('id="report">')[1].split("</script>")[0]
        report = json.loads(data)
        columns = report["detail"]["columns"]
        columns.append("luts")
        for row in report["detail"]["rows"]:
            row.append(luts[row[columns.index("router.buffer_flits")]])
        self.page.write_text(html.replace(data, json.dumps(report)))

    def test_a_replay_marks_compactions_and_zooms(self) -> None:
        log = "examples/logs/synthetic.swf"
        result = self.show(f"replay {log} --topology cube:6 --compaction serial --bytes 64")
        browser = self.browser
        self.assertGreater(result["compactions"], 0)
        self.assertEqual(len(browser.texts("#compactions td:first-child")), result["compactions"])
        span = "chart.scales.x.max - chart.scales.x.min"
        whole = browser.chart("holdings", span)
        drag = browser.pointer_at("#holdings canvas", 0, 0).click_and_hold().move_by_offset(100, 0)
        drag.release().perform()
        self.assertLess(browser.chart("holdings", span), whole / 5)
        browser.find("#holdings button").click()
        self.assertEqual(browser.chart("holdings", span), whole)

    def test_a_console_error_would_be_noticed(self) -> None:
        self.page.write_text("<script>undefined_name</script>")
        self.browser.open(self.page)
        self.assertIn("ReferenceError", self.browser.complaints()[0])


if __name__ == "__main__":
    unittest.main()
