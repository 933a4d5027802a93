"""What the tests of pages share. A console message or a request fails any of them, and so does a
figure or setting that differs from the command's JSON."""

import contextlib
import csv
import json
import os
import re
import shlex
import subprocess
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from browser import Browser
from page_figures import faults_of, figure_is

ROOT = Path(__file__).resolve().parents[2]
FIGURES = "[...document.querySelectorAll('.figure')].map(e => [e.dataset.key, e.textContent])"


class PageCase(unittest.TestCase):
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
        (self.folder / "examples").symlink_to(ROOT / "examples")

    def tearDown(self) -> None:
        self.assertEqual(self.browser.complaints(), [])

    def output_of(self, words: list[str], status: int = 0) -> str:
        command = [os.environ["FLITCUBE"], *words]
        run = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(run.returncode, status, run.stderr)
        return run.stdout

    def show(self, arguments: str, status: int = 0) -> Any:
        words = [*shlex.split(arguments), "--json", "--html", "page.html"]
        result = json.loads(self.output_of(words, status))
        self.browser.open(self.page)
        self.assertEqual(shlex.split(self.text("#command")), ["flitcube", *words])
        if result["command"] != "sweep":
            self.assertEqual(faults_of(self.browser.evaluate(FIGURES), result), [])
        return result

    def sweep(self, toml: str, status: int = 0) -> list[dict[str, str]]:
        (self.folder / "sweep.toml").write_text(toml)
        self.show("sweep sweep.toml --out out", status)
        rows = list(csv.DictReader((self.folder / "out/results.csv").read_text().splitlines()))
        cells = [cell for row in rows for cell in row.items()]
        for (key, written), shown in zip(cells, self.browser.texts("#points td"), strict=True):
            self.assertTrue(shown == written or figure_is(shown, json.loads(written)), key)
        return rows

    @contextlib.contextmanager
    def edited_report(self) -> Iterator[Any]:
        """The data of the page, which is then opened again: as if another program had made it."""
        pattern = '(?<=id="report">)(.*?)(?=</script>)'
        before, data, after = re.split(pattern, self.page.read_text(), maxsplit=1)
        report = json.loads(data)
        yield report
        self.page.write_text(before + json.dumps(report).replace("<", "\\u003c") + after)
        self.browser.open(self.page)

    def text(self, selector: str) -> str:
        return self.browser.texts(selector)[0]

    def data(self, section: str) -> list[dict[str, str]]:
        return list(csv.DictReader(self.browser.saved(section, "csv", self.folder).splitlines()))

    def rows(self, section: str) -> dict[str, list[str]]:
        """The rows of a section's tables, by their first cells."""
        rows = f"[...document.querySelectorAll('#{section} tbody tr')]"
        cells = self.browser.evaluate(f"{rows}.map(row => [...row.cells].map(e => e.textContent))")
        return {first: rest for first, *rest in cells}

    def cycle(self) -> int:
        return int(self.browser.evaluate("document.querySelector('#cycle').value"))

    def go_to(self, cycle: int) -> None:
        slider = "document.querySelector('#cycle')"
        self.browser.evaluate(f"({slider}.value = {cycle}, {slider}.oninput())")

    def places(self) -> list[tuple[float, float]]:
        x, y = self.browser.chart("channels", "[chart.data.at(-1).x, chart.data.at(-1).y]")
        return list(zip(x, y))
