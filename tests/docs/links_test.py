"""Every link of the manual, and every page that a source names, exists."""

import re
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ("app", "bench", "cmake", "include", "models", "python", "rtl", "scripts", "sw", "tb")


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors_of(page):
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)}


def broken_links(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose_of(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or anchor and anchor not in anchors_of(target):
            yield link


class Links(unittest.TestCase):
    def test_those_of_the_manual_lead_somewhere(self):
        for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]:
            self.assertEqual(list(broken_links(page)), [], page)

    def test_sources_name_only_pages_that_exist(self):
        for file in (file for folder in SOURCES for file in (ROOT / folder).rglob("*.*")):
            for page in re.findall(r"docs/[\w/-]+\.md", file.read_text(errors="replace")):
                self.assertTrue((ROOT / page).exists(), f"{file} names {page}")

    def test_a_missing_page_or_heading_is_caught(self):
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder) / "a.md"
            page.write_text("# One, two\n[a](#one-two) [b](a.md#three) [c](b.md)\n")
            self.assertEqual(list(broken_links(page)), ["a.md#three", "b.md"])


unittest.main()
