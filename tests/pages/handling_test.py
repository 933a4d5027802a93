"""Zooms, pans, filters, hides and saves in seeded random orders, and holds each chart to what the
reader has done so far."""

import json
import math
import random
import re
import unittest
from typing import Any
from xml.etree import ElementTree

from page_case import PageCase

SWEEP = """command = "traffic"
topology = "mesh:4x4"
cycles = 1000
rate = [0.05, 0.2, 0.5, 0.9]
router.vcs = [1, 2]
router.buffer_flits = [2, 8]
"""
SCREEN = """({
  axes: ['xaxis', 'yaxis'].map(side => chart.layout[side]),
  has_legend: chart.layout.showlegend,
  traces: chart.data.map(({name, visible, showlegend, x, y, line}) =>
      ({name, visible, is_listed: name !== undefined && showlegend !== false, x, y, line})),
})"""
STEPS = 30


def ranges_of(screen: Any) -> list[float]:
    return [round(end, 6) for axis in screen["axes"] for end in axis["range"]]


def share_along(axis: Any, value: float) -> float:
    low, high = axis["range"]
    return float(((math.log10(value) if axis.get("type") == "log" else value) - low) / (high - low))


class Reader:
    """Handles one chart, and knows what that should then show."""

    def __init__(self, case: PageCase, section: str, seed: int) -> None:
        self.case, self.browser, self.section = case, case.browser, section
        self.draw = random.Random(seed)
        self.hidden: set[str] = set()
        self.zoomed_to: list[float] | None = None
        self.colors: dict[str, str] = {}

    def screen(self) -> Any:
        self.browser.next_frame()
        return self.browser.chart(self.section, SCREEN)

    def press(self, title: str) -> None:
        self.browser.find(f'#{self.section} .modebar-btn[data-title="{title}"]').click()

    def drag(self, tool: str) -> None:
        before = ranges_of(self.screen())
        self.press(tool)
        start = [self.draw.randint(-150, -40), self.draw.randint(-80, -30)]
        way = [self.draw.randint(120, 250), self.draw.randint(80, 130)]
        pointer = self.browser.pointer_at(f"#{self.section} .nsewdrag", *start)
        pointer.click_and_hold().move_by_offset(*way).release().perform()
        self.zoomed_to = ranges_of(self.screen())
        self.case.assertNotEqual(self.zoomed_to, before)

    def zoom(self) -> None:
        self.drag("Zoom")

    def pan(self) -> None:
        self.drag("Pan")

    def take_another_tool(self) -> None:
        self.press(self.draw.choice(["Pan", "Zoom"]))

    def show_all(self) -> None:
        self.zoomed_to = ranges_of(self.screen())
        if self.draw.random() < 0.5:
            self.press("Reset axes")
        else:
            self.double_click()
        self.case.assertNotEqual(ranges_of(self.screen()), self.zoomed_to)
        self.zoomed_to = None

    def double_click(self) -> None:
        # Plotly counts the clicks that are 0.3 s apart at most, which a busy machine can miss.
        for _ in range(5):
            pointer = self.browser.pointer_at(f"#{self.section} .nsewdrag", 7, 9)
            pointer.pause(0.4).double_click().perform()
            if ranges_of(self.screen()) != self.zoomed_to:
                return

    def change_theme(self) -> None:
        self.browser.set_theme(self.draw.choice(["light", "dark"]))

    def resize(self) -> None:
        self.browser.driver.set_window_size(self.draw.randint(900, 1200), 1000)
        plot = f"document.querySelector('#{self.section} .plot')"
        self.browser.wait_until(f"Math.abs({plot}._fullLayout.width - {plot}.clientWidth) < 1")

    def click_legend(self) -> None:
        names = self.browser.texts(f"#{self.section} .legendtext")
        shown = set(names) - self.hidden
        # With all hidden, a chart has no scales to check.
        choices = [name for name in names if shown != {name}]
        if not choices:
            return
        name = self.draw.choice(choices)
        self.hidden ^= {name}
        entry = f"#{self.section} .legend .traces:nth-child({names.index(name) + 1}) .legendtoggle"
        self.browser.pointer_at(entry, 0, 0).click().perform()
        trace = (
            f"document.querySelector('#{self.section} .plot').data"
            f".find(trace => trace.name === {json.dumps(name)})"
        )
        self.browser.wait_until(f"({trace}.visible === true) === {json.dumps(name not in shown)}")

    def save(self) -> None:
        screen = self.screen()
        svg = ElementTree.fromstring(self.browser.saved(self.section, "svg", self.case.folder))

        def texts(kind: str) -> list[str]:
            return ["".join(part.itertext()) for part in svg.iter() if part.get("class") == kind]

        listed = [t["name"] for t in screen["traces"] if t["is_listed"] and t["visible"] is True]
        self.case.assertEqual(texts("legendtext"), listed if screen["has_legend"] else [])
        for axis, kind in zip(screen["axes"], ["xtick", "ytick"]):
            if axis.get("visible") is False or not self.zoomed_to or axis.get("type") == "log":
                continue
            ticks = [float(re.sub("−", "-", text.replace(",", ""))) for text in texts(kind)]
            first, last = (share_along(axis, tick) for tick in (min(ticks), max(ticks)))
            self.case.assertTrue(-0.01 < first < 0.4 and 0.6 < last < 1.01, (ticks, axis))

    def check(self) -> None:
        screen = self.screen()
        for trace in screen["traces"]:
            is_hidden = screen["has_legend"] and trace["name"] in self.hidden
            self.case.assertEqual(trace["visible"] is not True, is_hidden, trace["name"])
        if not self.zoomed_to:
            return
        # A network keeps its shape, so it shows more if its legend or colour bar leaves more room.
        slack = 0.1 if "scaleanchor" in screen["axes"][1] else 1e-4
        for at, end in enumerate(self.zoomed_to):
            self.case.assertAlmostEqual(
                share_along(screen["axes"][at // 2] | {"type": None}, end), at % 2, delta=slack
            )

    def wander(self, *actions: Any) -> None:
        common = [self.zoom, self.pan, self.take_another_tool, self.change_theme, self.save]
        for _ in range(STEPS):
            undo = [self.show_all] if self.zoomed_to else []
            self.draw.choice([*common, *undo, self.click_legend, self.click_legend, *actions])()
            self.check()


class SweepReader(Reader):
    def hold(self) -> None:
        key, values = self.draw.choice([("router\\.vcs", "12"), ("router\\.buffer_flits", "28")])
        self.choose(f"#lines-{key}", self.draw.choice(["", *values]))

    def plot_another(self) -> None:
        self.choose("#lines-y", self.draw.choice(["latency.mean", "accepted"]))

    def choose(self, chooser: str, value: str) -> None:
        if self.browser.find(chooser).get_attribute("value") != value:
            self.browser.choose(chooser, value)
            self.zoomed_to = None

    def check(self) -> None:
        super().check()
        screen = self.screen()
        for trace in screen["traces"]:
            color = trace["line"]["color"]
            self.case.assertEqual(self.colors.setdefault(trace["name"], color), color)
            if self.zoomed_to or trace["visible"] is not True:
                continue
            for axis, values in zip(screen["axes"], [trace["x"], trace["y"]]):
                self.case.assertTrue(all(0 <= share_along(axis, v) <= 1 for v in values), axis)


class Handling(PageCase):
    def test_a_sweep_in_random_hands(self) -> None:
        self.sweep(SWEEP)
        for seed in range(2):
            with self.subTest(seed=seed):
                self.browser.open(self.page)
                reader = SweepReader(self, "lines", seed)
                reader.wander(reader.hold, reader.hold, reader.plot_another, reader.resize)

    def test_a_network_in_random_hands(self) -> None:
        result = self.show("migrate --from 00x --to 11x --bytes 1KiB --fail-link 0-2@50 --compare")
        heat, player = Reader(self, "channels", 2), Reader(self, "network", 3)
        heat.wander(lambda: self.browser.choose("#measure", heat.draw.choice(["use", "stalls"])))
        player.wander(
            lambda: self.go_to(player.draw.randrange(result["cycles"])),
            lambda: self.browser.choose("#run", player.draw.choice("012")),
        )

    def test_a_chart_that_forgets_would_be_noticed(self) -> None:
        self.sweep(SWEEP)
        reader = SweepReader(self, "lines", 0)
        reader.zoom()
        reader.press("Reset axes")
        self.assertRaises(AssertionError, reader.check)
        reader.zoomed_to = None
        reader.check()
        reader.hidden = {self.text("#lines .legendtext")}
        self.assertRaises(AssertionError, reader.check)

    def test_saved_files_name_a_held_key_and_unsure_points_are_hollow(self) -> None:
        self.sweep(SWEEP)
        with self.edited_report() as report:
            columns = report["detail"]["columns"]
            for at, row in enumerate(report["detail"]["rows"]):
                row[columns.index("settled")], row[columns.index("saturated")] = at > 0, False
        self.browser.choose("#lines-router\\.vcs", "1")
        self.assertIn("with vcs 1", self.browser.saved("lines", "svg", self.folder))
        rows = self.data("lines")
        self.assertEqual({row["router.vcs"] for row in rows}, {"1"})
        self.assertEqual(rows[0]["settled"], "false")
        symbols = self.browser.chart("lines", "chart.data[0].marker.symbol")
        self.assertEqual(symbols[:2], ["circle-open", "circle"])


if __name__ == "__main__":
    unittest.main()
