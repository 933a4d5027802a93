"""Ctrl-C, threads, type stubs and the example scripts."""

import contextlib
import io
import os
import re
import signal
import subprocess
import sys
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import flitcube
from support import EXAMPLES, Case

# Each would take hours.
ENDLESS = dict(topology="cube:8", rate=0.5, cycles=10**10)


class Interrupts(Case):
    def assert_stops(self, call):
        timer = threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT])
        timer.start()
        self.addCleanup(timer.cancel)
        self.assertRaises(KeyboardInterrupt, call)
        timer.join()
        self.assertTrue(flitcube.traffic(topology="cube:2")["ok"])

    def test_stop_a_run_and_write_no_file(self):
        self.assert_stops(lambda: flitcube.traffic(channels_csv="out.csv", **ENDLESS))
        self.assertFalse(Path("out.csv").exists())
        self.assert_stops(lambda: flitcube.traffic(engine="pins", **ENDLESS))

    def test_stop_runs_on_other_threads_and_in_other_processes(self):
        self.assert_stops(lambda: flitcube.traffic(topology="cube:8", cycles=10**10,
                                                   find_saturation=True))
        self.assert_stops(lambda: flitcube.sweep(
            {"command": "traffic", "seed": [1, 2], **ENDLESS}, out="swept"))

    def test_leave_a_fabric_fit_to_go_on(self):
        fabric = flitcube.Fabric("cube:8", no_skip=True)
        for node in range(256):
            fabric.send(node, 255 - node, 2**30)
        self.assert_stops(fabric.drain)
        now = fabric.now
        self.assertEqual((fabric.advance(5), fabric.now), ([], now + 5))


class Threads(Case):
    def test_run_while_another_is_in_a_run(self):
        fabric = flitcube.Fabric("cube:4", no_skip=True)
        fabric.send(0, 15, 2**24)
        thread = threading.Thread(target=fabric.drain)
        thread.start()
        with self.assertRaisesRegex(RuntimeError, "another thread"):
            while thread.is_alive():
                fabric.now
        thread.join()

    def test_give_the_results_of_one_thread_on_every_engine(self):
        def run(case):
            return flitcube.traffic(topology="cube:4", seed=case, cycles=400, warmup=0, rate=0.4,
                                    engine=["fast", "pins", "rtl"][case % 3],
                                    pattern=lambda node: node ^ (1 + case % 15))

        with ThreadPoolExecutor(6) as threads:
            self.assertEqual(list(threads.map(run, range(24))), list(map(run, range(24))))


class Scripts(Case):
    def output_of(self, script):
        done = subprocess.run([sys.executable, EXAMPLES / "python" / script, "picture.png"],
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertTrue(Path("picture.png").read_bytes().startswith(b"\x89PNG"))
        return done.stdout.splitlines()

    def test_the_curves_rank_the_routings_as_the_textbook_does(self):
        most = {line.split(":")[0]: float(line.split()[5])
                for line in self.output_of("latency_curves.py")}
        self.assertGreater(most["uniform dor"], most["uniform ROMM"])
        self.assertGreater(most["uniform ROMM"], most["uniform valiant"])
        self.assertGreater(most["transpose ROMM"], most["transpose valiant"])
        self.assertGreater(most["transpose valiant"], most["transpose dor"])

    def test_the_front_trades_area_for_time(self):
        cycles, areas = zip(*(map(float, line.split()[-2:])
                              for line in self.output_of("pareto.py")[1:]))
        self.assertGreater(len(areas), 3)
        self.assertEqual((sorted(areas), sorted(cycles, reverse=True)), (list(areas), list(cycles)))

    def test_the_blocks_of_the_manual_run(self):
        blocks = re.findall("```python\n(.*?)```", (EXAMPLES.parent / "docs/python.md").read_text(),
                            re.DOTALL)
        self.assertEqual(len(blocks), 3)
        for block in blocks:
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                exec(block, {})
            self.assertRegex(printed.getvalue(), r"\d")

    def test_the_stubs_pass_the_examples_and_catch_a_slip(self):
        Path("slip.py").write_text("import flitcube\nflitcube.traffic(rat=1)\n")
        done = subprocess.run(["mypy", "--strict", "--python-executable", sys.executable,
                               "--config-file", EXAMPLES.parent / "pyproject.toml", "slip.py",
                               *(EXAMPLES / "python").glob("*.py")], capture_output=True, text=True)
        self.assertRegex(done.stdout, 'Unexpected keyword argument "rat"(.|\n)*Found 1 error')


if __name__ == "__main__":
    unittest.main()
