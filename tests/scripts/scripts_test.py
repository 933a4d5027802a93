"""Shows each script that checks something a case that passes, and cases that must fail."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"


class ScriptTest(unittest.TestCase):
    def setUp(self) -> None:
        os.environ.pop("FLITCUBE_NO_SKIPS", None)
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, text: str) -> Path:
        file = self.root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text + "\n")
        return file

    def expect(self, status: int, part: str, script: str, *arguments: str) -> None:
        result = subprocess.run(
            [str(SCRIPTS / script), *arguments],
            cwd=self.root,
            env=os.environ | {"FLITCUBE": str(self.root / "flitcube")},
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        self.assertIn(part, result.stdout)


class Layers(ScriptTest):
    def test_includes_may_point_down(self) -> None:
        self.write("app/cli/a.cpp", '#include "tb/send/b.h"\n#include <CLI/App.hpp>')
        self.write("models/engines/c.cpp", '#include "models/fast/d.h"\n#include <systemc>')
        self.expect(0, "", "check_layers.py", ".")

    def test_each_rule_is_enforced(self) -> None:
        self.write("app/cli/b.h", "")
        for name, header, complaint in [
            ("tb/send/a.h", '"app/cli/b.h"', "tb/ is below app/"),
            ("tb/send/a.h", '"../../app/cli/b.h"', "tb/ is below app/"),
            ("sw/base/a.cpp", '"models/config/b.h"', "sw/ is below models/"),
            ("sw/base/a.cpp", "<systemc>", "only for models"),
            ("tb/send/a.cpp", "<zlib.h>", "only for app"),
            ("models/router/a.h", '"models/fast/b.h"', "only for models/fast, models/engines"),
        ]:
            with self.subTest(name=name, header=header):
                file = self.write(name, f"#include {header}")
                self.expect(1, complaint, "check_layers.py", ".")
                file.unlink()

    def test_folders_can_form_a_cycle_though_no_files_do(self) -> None:
        for one, other in [("a", "b"), ("b", "c"), ("c", "a")]:
            self.write(f"sw/{one}/x.cpp", f'#include "sw/{other}/y.h"')
        self.expect(1, "sw/c/x.cpp:1: includes sw/a/y.h", "check_layers.py", ".")

    def test_two_types_may_share_a_name_only_in_private(self) -> None:
        self.write("models/fast/a.h", "class Senders {\n};")
        self.write("tb/send/b.cpp", "namespace {\nstruct Senders {};\n}  // namespace")
        self.expect(0, "", "check_layers.py", ".")
        self.write("tb/send/c.h", "struct Senders final {};")
        self.expect(1, "c.h: defines Senders, as models/fast/a.h does", "check_layers.py", ".")


class Alone(ScriptTest):
    def expect_of_unit(self, status: int, part: str, source: str, header: str) -> None:
        first = self.write("a.cpp", "#include <vector>")
        second = self.write("b.cpp", source)
        self.write("c.h", header)
        unit = self.write("build/Unity/unit.cxx", f'#include "{first}"\n#include "{second}"')
        command = f"{os.environ.get('CXX', 'c++')} -o unit.o -c {unit}"
        entry = {"command": command, "file": str(unit)}
        self.write("build/compile_commands.json", json.dumps([entry]))
        self.expect(status, part, "check_alone.py", "build", "a.cpp", "b.cpp", "c.h")

    def test_files_that_include_what_they_use_pass(self) -> None:
        self.expect_of_unit(0, "", "#include <vector>\nstd::vector<int> v;", "int f();")

    def test_a_source_may_not_lean_on_its_unit(self) -> None:
        self.expect_of_unit(1, "b.cpp does not compile alone", "std::vector<int> v;", "")

    def test_a_header_may_not_lean_on_its_includer(self) -> None:
        source = '#include <vector>\n#include "c.h"'
        self.expect_of_unit(1, "c.h does not compile alone", source, "std::vector<int> f();")


class CheckDocs(ScriptTest):
    def expect_of_page(self, status: int, part: str, *blocks: str) -> None:
        body = "echo 'flitcube: this needs sta, which is not on the PATH' >&2; exit 2"
        self.write("flitcube", f"#!/bin/sh\n{body}").chmod(0o755)
        page = self.write("page.md", "\n".join(f"```sh\n{block}\n```" for block in blocks))
        self.expect(status, part, "check-docs", str(page))

    def test_a_missing_tool_skips_the_rest_of_its_page(self) -> None:
        self.expect_of_page(77, "this needs sta", "flitcube synth > table", "test -s table")

    def test_a_skip_hides_no_earlier_failure(self) -> None:
        self.expect_of_page(1, "status 2 from", "exit 2", "flitcube synth")

    def test_a_block_must_fail_for_the_reason_that_it_gives(self):
        body = 'case $1 in check) exit 1;; *) echo "no command $1"; exit 2;; esac'
        self.write("flitcube", f"#!/bin/sh\n{body}").chmod(0o755)
        for status, mark, block in [
            (0, "fails", "flitcube check"),
            (1, "fails", "flitcube chekc"),
            (1, "fails", "cp missing copy\nflitcube check"),
            (1, "fails", "true"),
            (0, "refused no command go", "flitcube go"),
            (1, "refused no command go", "flitcube og"),
            (1, "refused no command go", "flitcube check"),
        ]:
            with self.subTest(mark=mark, block=block):
                page = self.write("page.md", f"```sh {mark}\n{block}\n```")
                self.expect(status, "", "check-docs", str(page))

    def test_shown_output_must_be_what_was_printed(self):
        for status, shown in [
            (0, "1\n1.5\n(2)"), (0, "...\n1.5\n..."), (0, "...\n1\n...\n(2)\n..."),
            (1, "1\n(2)"), (1, "1\n1.5"), (1, "...\n1..\n..."), (1, "...\n5\n..."),
            (1, "...\n(2)\n1\n..."), (1, "...\n2"),
        ]:
            with self.subTest(shown=shown):
                page = self.write("page.md", "```sh\nprintf '1\\n1.5\\n(2)\\n'\n```\n\n"
                                  f"```output\n{shown}\n```\n")
                self.expect(status, "the output is not" * status, "check-docs", str(page))

    def test_a_table_must_have_been_printed_up_to_the_next_heading(self):
        for status, text in [(0, "| 1 |"), (1, "| 1 |\n\nAnd:\n\n| 2 |"), (0, "## Next\n\n| 2 |")]:
            with self.subTest(text=text):
                page = self.write("page.md", f"```sh table\necho '| 1 |'\n```\n\n{text}\n")
                self.expect(status, "printed the row | 2 |" * status, "check-docs", str(page))


class CompareEngines(ScriptTest):
    def expect_of_program(self, status: int, part: str, body: str) -> None:
        self.write("flitcube", f"#!/bin/sh\n{body}").chmod(0o755)
        self.expect(status, part, "compare-engines")

    def test_equal_cycles_pass(self) -> None:
        self.expect_of_program(0, "All three took the same 1,234 cycles", "echo cycles 1,234")

    def test_any_engine_that_differs_fails(self) -> None:
        for engine in ["pins", "rtl", "fast"]:
            body = f'case "$*" in *"--engine {engine} "*) echo cycles 8;; *) echo cycles 7;; esac'
            self.expect_of_program(1, "did not take the same", body)

    def test_a_failed_or_silent_run_fails(self) -> None:
        self.expect_of_program(1, "The run on the SystemC model failed", "echo cycles 7; exit 1")
        self.expect_of_program(1, "did not take the same", "true")


if __name__ == "__main__":
    unittest.main()
