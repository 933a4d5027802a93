"""Records a run of $FLITCUBE, alters the record, and sees what check.py makes of that."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path


class CheckTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "one.csv").write_text("cycle,source,target,bytes\n0,0,7,16\n")
        self.commands = folder / "one.commands"
        self.commands.write_text("flitcube send --topology cube:3 --packets one.csv --json\n")
        self.results = folder / "one.results"
        self.assertEqual(self.check("--record").returncode, 0)
        self.line = json.loads(self.results.read_text())
        self.gave = self.line["gave"]

    def check(self, *options: str) -> subprocess.CompletedProcess[str]:
        script = Path(__file__).with_name("check.py")
        programs = Path(os.environ["FLITCUBE"]).parent
        words = [sys.executable, str(script), str(self.commands), str(programs), *options]
        return subprocess.run(words, capture_output=True, text=True, check=False)

    def expect(self, status: int, message: str) -> None:
        self.results.write_text(json.dumps(self.line))
        done = self.check()
        self.assertEqual(done.returncode, status)
        self.assertIn(message, done.stdout)

    def test_a_new_key_passes(self) -> None:
        del self.gave["flit_hops"]
        del self.gave["packets"][0]["hops"]
        self.expect(0, "0 of 1 commands differ")

    def test_a_changed_value_in_a_list_fails(self) -> None:
        self.gave["packets"][0]["delivered"] += 1
        self.expect(1, "packets[0].delivered was 14, and is 13")

    def test_a_changed_fraction_fails(self) -> None:
        self.gave["latency"]["mean"] += 1e-6
        self.expect(1, "latency.mean was 13.000001")

    def test_a_missing_key_fails(self) -> None:
        self.gave["latency"]["gone"] = 0
        self.expect(1, "latency.gone is missing")

    def test_a_shorter_list_fails(self) -> None:
        self.gave["packets"] *= 2
        self.expect(1, "packets had 2 items, and has 1")

    def test_another_exit_status_fails(self) -> None:
        self.gave["exit_status"] = 1
        self.expect(1, "exit_status was 1, and is 0")

    def test_a_changed_result_can_be_renewed(self):
        self.gave["flit_hops"] += 1
        self.expect(1, "flit_hops was")
        self.assertEqual(self.check("--renew").returncode, 1)
        self.assertEqual(self.check().returncode, 0)

    def test_results_are_not_recorded_twice(self) -> None:
        self.assertIn("never recorded again", self.check("--record").stderr)


if __name__ == "__main__":
    unittest.main()
