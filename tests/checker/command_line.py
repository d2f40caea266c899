#!/usr/bin/env python3
"""usage: command_line.py HLOCHECK. Each test runs it in a fresh copy of the samples."""
import json
import os
import random
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Callable, Optional

HERE = Path(__file__).resolve().parent
PROGRAM = str(Path(sys.argv[1]).resolve())
UNUSED = "%p = parameter() : tensor<4xf32>\n"
UNUSED_HEADER = "in.hlo:1:1: warning: unused parameter '%p' [unused-parameter]\n"
FIXED_TYPOS = ("%weights = parameter() : tensor<8x8xf32>\n%input = parameter() : tensor<4x8xf32>\n"
               "%hidden = dot(%input, %weights), precision=high\n")


def limit_file_size() -> None:
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))


class CommandLine(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name) / "samples"
        shutil.copytree(HERE.parents[1] / "examples/samples", self.folder)

    def write(self, text: str, name: str = "in.hlo") -> None:
        (self.folder / name).write_bytes(text.encode())

    def read(self, name: str = "in.hlo") -> str:
        return (self.folder / name).read_bytes().decode()

    def check(self, arguments: str, status: int, stdin: str = "",
              prepare: Optional[Callable[[], None]] = None) -> str:
        """Returns both streams, which must be UTF-8."""
        environment = {name: value for name, value in os.environ.items() if "COLOR" not in name}
        result = subprocess.run([PROGRAM, *arguments.split()], cwd=self.folder, env=environment,
                                input=stdin.encode(), stdout=subprocess.PIPE,
                                stderr=subprocess.STDOUT, preexec_fn=prepare, check=False)
        text = result.stdout.decode()
        self.assertEqual(result.returncode, status, text)
        self.assertNotRegex(text, "Sanitizer|runtime error")  # they too exit with 1
        return text

    def test_exit_codes(self) -> None:
        self.assertEqual(self.check("common.hlo", 0), "")
        self.assertTrue(self.check("model.hlo common.hlo", 1).endswith("\n2 errors\n"))
        self.assertIn("fatal error: failed to infer", self.check("fatal.hlo", 1))
        self.assertIn("cannot read 'absent'\n    = caused by: ", self.check("absent", 1))
        self.assertIn("cannot read '.'", self.check(".", 1))
        self.assertIn("usage:", self.check("--help", 0))
        self.assertIn("usage:", self.check("", 2))
        self.assertIn("usage:", self.check("--no-such-option common.hlo", 2))
        self.assertIn("did you mean 'json'?", self.check("--format jsno common.hlo", 2))
        self.assertIn("expected a number", self.check("-j many common.hlo", 2))

    def test_warning_options(self) -> None:
        self.write(UNUSED)
        self.assertEqual(self.check("--format short in.hlo", 0), UNUSED_HEADER + "1 warning\n")
        for options in ("-w", "-Wno-unused", "-Wno-unused-parameter", "-Werror -Wno-unused"):
            self.assertEqual(self.check(f"{options} in.hlo", 0), "")
        for options in ("-Werror", "-Werror=unused"):
            self.assertIn("error: unused parameter", self.check(f"{options} in.hlo", 1))
        self.assertNotIn("not declared", self.check("kernel.hlo", 1))
        self.assertIn("'tensor<4xf32>' is not declared", self.check("-Wstyle kernel.hlo", 1))
        self.assertIn("did you mean '-Wunused'?", self.check("-Wunsued common.hlo", 0))
        self.assertRegex(self.check("--list-rules", 0), "unused-parameter +unused +No operation")

    def test_error_limit(self) -> None:
        text = self.check("--max-errors 2 typos.hlo model.hlo", 1)
        self.assertEqual(text.count(": error: "), 2)
        self.assertIn("stopping at the limit of 2 errors", text)

    def test_formats(self) -> None:
        self.write(UNUSED)
        self.assertEqual(self.check("in.hlo", 0), f"{UNUSED_HEADER}  1 | {UNUSED}    | ^^\n1 warning\n")
        self.assertIn(f"\n{UNUSED}^~\n", self.check("--format classic in.hlo", 0))
        self.assertRegex(self.check("--format github in.hlo", 0), "^::warning file=in.hlo,line=1,")
        line, sarif, lsp = (json.loads(self.check(f"--format {name} in.hlo", 0))
                            for name in ("json", "sarif", "lsp"))
        self.assertEqual(line["message"], "unused parameter '%p'")
        self.assertEqual(sarif["runs"][0]["results"][0]["ruleId"], "unused-parameter")
        self.assertEqual(lsp["diagnostics"][0]["range"]["end"], {"line": 0, "character": 2})
        sarif = json.loads(self.check("--format sarif fatal.hlo", 1))
        self.assertIn("failed to infer", str(sarif))

    def test_color(self) -> None:
        plain = self.check("--color never model.hlo", 1)
        colored = self.check("--color always model.hlo", 1)
        self.assertEqual(self.check("model.hlo", 1), plain)
        self.assertNotEqual(colored, plain)
        self.assertEqual(re.sub("\033\\[[0-9;]*m", "", colored), plain)

    def test_threads_write_what_a_serial_run_does(self) -> None:
        self.write(UNUSED)
        files = " typos.hlo in.hlo kernel.hlo absent suite.bench common.hlo model.hlo" * 2
        for options in ("", "--format json", "--format sarif", "--max-errors 4", "-Werror -Wstyle",
                        "--pattern-stats -Rpass -Rpass-missed"):
            serial = self.check(options + files, 1)
            for threads in (2, 100):
                self.assertEqual(self.check(f"-j {threads} {options}{files}", 1), serial, options)
        self.assertIn("fatal error: failed to infer", self.check("-j 2 common.hlo fatal.hlo", 1))

    def test_standard_input(self) -> None:
        self.assertEqual(self.check("--format short -", 0, UNUSED),
                         UNUSED_HEADER.replace("in.hlo", "<stdin>") + "1 warning\n")
        self.assertEqual(self.check("-", 0), "")
        self.assertIn("cannot write '<stdin>'", self.check("--fix -", 1, self.read("typos.hlo")))

    def test_patterns(self) -> None:
        for place in ("4", "kernel.hlo:4"):
            why = self.check(f"--why {place} kernel.hlo", 1).split("patterns tried on line 4")[1]
            self.assertIn("dimension 0 may be out of bounds", why)
        self.assertRegex(self.check("--pattern-stats kernel.hlo", 1), "ParameterToArgument +2 +2 +0\n")
        self.assertIn("common.hlo:3:11: note: remark: ToLibraryCall applied",
                      self.check("-Rpass common.hlo", 0))
        self.assertIn("remark: FoldInverse declined", self.check("-Rpass-missed kernel.hlo", 1))

    def test_fix(self) -> None:
        (self.folder / "typos.hlo").chmod(0o640)
        (self.folder / "link.hlo").symlink_to("typos.hlo")
        self.assertIn("applied 3 fix(es)", self.check("--fix link.hlo", 0))
        self.assertEqual(self.read("typos.hlo"), FIXED_TYPOS)
        self.assertEqual((self.folder / "typos.hlo").stat().st_mode & 0o777, 0o640)
        self.assertEqual(self.check("--fix typos.hlo", 0), "")

    def test_fix_reaches_included_files_and_leaves_sketches(self) -> None:
        self.write('bench b from "typos.hlo"\n')
        self.check("--fix in.hlo", 0)
        self.assertEqual(self.read("typos.hlo"), FIXED_TYPOS)
        before = self.read("model.hlo")
        self.assertNotIn("sharidng", self.check("--fix model.hlo", 1))
        self.assertEqual(self.read("model.hlo"), before.replace("sharidng", "sharding"))

    def test_a_failed_write_leaves_the_file_whole(self) -> None:
        text = self.read("typos.hlo") + "// filler\n" * 200000
        self.write(text)
        names = set(self.folder.iterdir())
        self.assertIn("cannot write 'in.hlo'", self.check("--fix in.hlo", 1, prepare=limit_file_size))
        self.assertTrue(self.read() == text)
        self.assertEqual(set(self.folder.iterdir()), names)

    def test_diff(self) -> None:
        before = self.read("typos.hlo")
        text = self.check("--format short --diff typos.hlo", 1)
        self.assertIn("--- a/typos.hlo\n+++ b/typos.hlo\n@@ -1,3 +1,3 @@\n", text)
        self.assertIn("\n+%hidden = dot(%input, %weights), precision=high\n", text)
        self.assertEqual(self.read("typos.hlo"), before)

    def test_update_makes_any_sample_a_test(self) -> None:
        for name in ("typos.hlo", "model.hlo", "kernel.hlo", "fatal.hlo", "suite.bench", "common.hlo"):
            self.check(f"--verify {name}", 1)
            self.check(f"--update {name}", 0)
            updated = self.read(name)
            self.assertEqual(self.check(f"--verify {name}", 0) + self.check(f"--update {name}", 0), "")
            self.assertEqual(self.read(name), updated)

    def test_update_reaches_the_includes_of_every_section(self) -> None:
        self.write("%a = parameter() // expected-error {{needs a tpye}}\n", "header.hlo")
        self.write('include "header.hlo"\r\n// -----\r\n' + UNUSED.replace("\n", "\r\n"))
        self.check("--update in.hlo", 0)
        self.assertIn("{{a parameter needs a type}}", self.read("header.hlo"))
        self.assertTrue(self.read().endswith("> // expected-warning {{unused parameter '%p'}}\r\n"))

    def test_every_case_fails_once_its_directives_are_spoilt(self) -> None:
        shutil.copytree(HERE / "cases/include", self.folder / "include")
        for case in (HERE / "cases").glob("*.hlo"):
            text = case.read_text("utf-8")
            self.write(re.sub(r"expected-error(\S* {{)", r"expected-warning\1", text))
            self.check("--verify in.hlo", 1)
            self.check("--update in.hlo", 0)
            self.assertEqual(self.read(), text)

    def test_any_bytes(self) -> None:
        rng = random.Random(1)
        contents = {"a NUL byte": UNUSED.encode("utf-16"),
                    "expected a value": bytes(rng.randrange(1, 256) for _ in range(100000)),
                    "expected '='": b"%" + b"x" * 3000000,
                    "unknown value '%b9999'": b"".join(b"%%a%d = negate(%%b%d)\n" % (i, i)
                                                       for i in range(10000))}
        for message, content in contents.items():
            (self.folder / "in.hlo").write_bytes(content)
            text = self.check("in.hlo", 1)
            self.assertTrue(message in text and "\033" not in text, message)
        self.write("\ufeff" + UNUSED.replace("\n", "\r\n"))
        self.assertEqual(self.check("--format short in.hlo", 0), UNUSED_HEADER + "1 warning\n")

    def test_includes_end(self) -> None:
        self.write('include "./in.hlo"\ninclude "../samples/in.hlo"\n' + UNUSED)
        self.assertTrue(self.check("in.hlo", 0).endswith("\n1 warning\n"))
        for i in range(300):
            self.write(f'bench b from "{i + 1}"\n', str(i))
        self.assertIn("more than 256 files are included", self.check("--format json 0", 1))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
