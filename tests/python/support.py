"""The module comes from the path and the program from FLITCUBE. Tests run in a scratch folder."""

import contextlib
import json
import os
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

import flitcube

EXAMPLES = Path(os.environ.get("EXAMPLES", Path(__file__).resolve().parents[2] / "examples"))


def program(line):
    done = subprocess.run([os.environ["FLITCUBE"], *shlex.split(line), "--json"],
                          capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


def figures(result):
    """All that does not say how the run was asked for."""
    return {key: value for key, value in result.items() if key not in ("arguments", "config")}


class Case(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        os.symlink(EXAMPLES, "examples")

    @contextlib.contextmanager
    def refused(self, pattern):
        with self.assertRaisesRegex(flitcube.InputError, pattern):
            yield
