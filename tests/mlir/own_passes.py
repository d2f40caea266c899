#!/usr/bin/env python3
"""Tests the diag-mlir library on foo-opt, whose patterns can crash, hang and write files.

usage: own_passes.py FOO-OPT FOO-OPT-WITHOUT-THE-LIBRARY LIBRARY
"""
import errno
import os
import re
import subprocess
import sys
import time
import unittest
from pathlib import Path

from tools import ToolTest, function

FOO_OPT, PLAIN, LIBRARY = (os.path.abspath(sys.argv.pop(1)) for _ in range(3))
ODD = function("", '"foo.odd"() : () -> ()')
SILENT = ["in pass --foo-lower", "LowerLoad declined, and gave no reason"]
TYPES = "its types are (memref<?xf32>) -> f32"
NOTHING = "found no small change, and no pass to run first, that would fix this"
STATIC = "it would convert with a static shape: operand 0 as 'memref<4xf32>', not 'memref<?xf32>'"


def load(attributes: str = "", name: str = "f") -> str:
    return function("%m: memref<?xf32>", f'%r = "foo.load"(%m) {{{attributes}}} : (memref<?xf32>) -> f32', name)


class FooTest(ToolTest):
    with_library, without_library = FOO_OPT, PLAIN


class Explanations(FooTest):
    def test_success_adds_nothing(self) -> None:
        self.check("--foo-lower", function("", '%r = "foo.value"() : () -> f32'), "")

    def test_a_reason(self) -> None:
        self.check("--foo-lower", ODD, "in pass --foo-lower\nLowerOdd declined: it is odd")

    def test_a_diagnostic_is_a_reason(self) -> None:
        self.check("--foo-lower", function("", '"foo.loud"() : () -> ()'), """
            in pass --foo-lower
            LowerLoud declined: it reported "it is too loud\"""")

    def test_a_variant(self) -> None:
        self.assertEqual(self.added_lines("--foo-lower", load()), [*SILENT, STATIC])

    def test_a_constant_operand_that_does_not_fold(self) -> None:
        lines = self.added_lines("--foo-lower", function("%a: i32, %b: i32", "%r = arith.muli %a, %b : i32"))
        self.assertEqual(lines[-1], "it would convert with a constant as operand 1, such as 2 : i32")

    def test_a_type_with_no_conversion_needs_no_rtti(self) -> None:
        self.check("--foo-lower", function("", '"foo.value"() ({\n^bb0(%a: f32, %b: f16):\n"bar.end"() : () -> ()\n}) : () -> ()'), """
            in pass --foo-lower
            LowerValue declined: the type converter has no conversion for 'f16' (block argument 1)""")

    def test_a_rollback_for_a_dynamic_rule(self) -> None:
        self.check("--foo-lower", function("", '%r = "foo.narrow"() : () -> f64'), """
            in pass --foo-lower
            LowerNarrow matched, but was rolled back: it made 'bar.narrow', which could not be handled
              'bar.narrow' is rejected by a dynamic legality rule, with types () -> f64, and this pass has no pattern for it
            it would convert with another element type: result 0 as 'f32', not 'f64'""")

    def test_a_missing_pass(self) -> None:
        self.check("--foo-lower", function("", '%r = "foo.sugar"() : () -> f32'), """
            in pass --foo-lower
            'foo.sugar' is marked illegal, and this pass has no pattern for it
            run --foo-desugar first: the conversion then succeeds in @f""")

    def test_a_conversion_that_does_not_repeat(self) -> None:
        self.check("--foo-lower", function("", '"foo.later"() : () -> ()'), """
            in pass --foo-lower
            not explained: the conversion did not fail in the same way a second time""")

    def test_preloading(self) -> None:
        self.assertIn("LowerOdd declined: it is odd", self.run_tool(PLAIN, "--foo-lower", ODD, LD_PRELOAD=LIBRARY).stderr)

    def test_switching_it_off(self) -> None:
        self.check("--foo-lower", ODD, "", DIAG_MLIR="0")

    def test_each_error_is_explained_with_threads(self) -> None:
        source = "".join(load(name=f"f{number}") for number in range(100))
        for _ in range(10):
            text = self.run_tool(FOO_OPT, "--foo-lower", source).stderr
            self.assertGreater(text.count("error: "), 0)
            self.assertEqual(text.count("error: "), text.count(STATIC), text)


class NeverWorse(FooTest):
    def processes_in_folder(self) -> list[Path]:
        """The tool and its children are the only processes that work in the test's folder."""
        if not Path("/proc/self/cwd").exists():
            self.skipTest("it needs /proc")
        return [link for link in Path("/proc").glob("[0-9]*/cwd") if self.is_in_folder(link)]

    def is_in_folder(self, link: Path) -> bool:
        try:
            return link.readlink() == self.folder.resolve()
        except OSError:
            return False

    def test_a_variant_that_dies(self) -> None:
        for action in "crash", "exit", "fatal":
            with self.subTest(action):
                self.assertEqual(self.added_lines("--foo-lower", load(f'if_static = "{action}"')), [*SILENT, TYPES, NOTHING])

    def test_a_variant_that_hangs(self) -> None:
        lines = self.added_lines("--foo-lower", load('if_static = "hang"'), DIAG_MLIR_SECONDS="3")
        self.assertEqual(lines[:-1], [*SILENT, TYPES])
        self.assertIn("time limit", lines[-1])
        self.assertEqual(self.processes_in_folder(), [])

    def test_a_replay_that_dies(self) -> None:
        for action in "crash", "exit", "fatal":
            with self.subTest(action):
                self.check("--foo-lower", load(f'in_replay = "{action}"'), """
                    in pass --foo-lower
                    the explanation is incomplete: the process that made it crashed""")

    def test_a_replay_that_hangs(self) -> None:
        self.check("--foo-lower", load('in_replay = "hang"'), """
            in pass --foo-lower
            the explanation is incomplete: it reached the time limit of 0.5 s for one explanation (see DIAG_MLIR_SECONDS)""",
                   DIAG_MLIR_SECONDS="0.5")
        self.assertEqual(self.processes_in_folder(), [])

    def test_the_limit_for_a_run(self) -> None:
        source = "// -----\n".join([load('in_replay = "hang"')] * 1000)
        lines = self.added_lines("--foo-lower --split-input-file", source, DIAG_MLIR_SECONDS="0.25")
        refusal = "not explained: this run has reached the time limit of 1 s for all explanations (see DIAG_MLIR_SECONDS)"
        self.assertGreaterEqual(lines.count(refusal), 996)

    def test_no_fork(self) -> None:
        self.check("--foo-lower", ODD, f"""
            in pass --foo-lower
            not explained: cannot start a child process: {os.strerror(errno.EAGAIN)}""", FOO_NO_FORK="1")

    def test_a_child_writes_nothing(self) -> None:
        self.assertEqual(self.added_lines("--foo-lower", load('in_replay = "write"')), [*SILENT, STATIC])
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_child_that_dies_leaves_the_output_file(self) -> None:
        """LLVM deletes the output file on a crash. The tool opens it before it runs any pass."""
        for action in "crash", "fatal":
            (self.folder / "in.mlir").write_text(load(f'in_replay = "{action}"') + "// -----\n" + load('in_replay = "hang"'))
            with subprocess.Popen([FOO_OPT, "--allow-unregistered-dialect", "--foo-lower", "--split-input-file", "in.mlir",
                                   "-o", "out.mlir"], cwd=self.folder, stderr=subprocess.PIPE, text=True) as tool:
                assert tool.stderr
                next(line for line in tool.stderr if "crashed" in line)
                self.assertTrue((self.folder / "out.mlir").exists())
                tool.kill()

    def test_no_child_outlives_a_killed_tool(self) -> None:
        (self.folder / "in.mlir").write_text(load('if_static = "hang"'))
        with subprocess.Popen([FOO_OPT, "--allow-unregistered-dialect", "--foo-lower", "in.mlir"], cwd=self.folder,
                              env={"DIAG_MLIR_SECONDS": "500"}) as tool:
            try:
                self.wait_for_processes(3)
            finally:
                tool.kill()
        self.wait_for_processes(0)

    def wait_for_processes(self, count: int) -> None:
        end = time.monotonic() + 60
        while len(self.processes_in_folder()) != count:
            self.assertLess(time.monotonic(), end, f"there were never {count} processes")
            time.sleep(0.05)

    def test_verify_diagnostics(self) -> None:
        """An explanation would quote the first error, and so match the wrong directive."""
        source = function("", '// expected-error@+2 {{too loud}}\n// expected-error@+1 {{failed to legalize}}\n"foo.loud"() : () -> ()')
        self.check("--foo-lower --verify-diagnostics", source, "")
        self.assertEqual(self.run_tool(FOO_OPT, "--foo-lower --verify-diagnostics", source).returncode, 0)


class Loops(FooTest):
    def test_a_loop_gets_one_warning_and_the_driver_continues(self) -> None:
        body = '"foo.ping"() {rounds = 150000} : () -> ()'
        lines = self.added_lines("--foo-ping-pong --mlir-disable-threading", function("", body) + function("", body, "g"))
        self.assertEqual(len(lines), 3, lines)
        self.assertRegex(lines[0], "^<stdin>:2:1: warning: the greedy driver is stuck in a loop on 'foo.p[io]ng'$")
        self.assertIn("in pass --foo-ping-pong", lines[1])
        self.assertRegex(lines[2], "P[io]ng and P[io]ng undo each other")

    def test_many_rewrites_are_not_a_loop(self) -> None:
        self.check("--foo-ping-pong", function("", '"foo.ping"() {rounds = 50} : () -> ()\n' * 3000), "")


class DirectUse(FooTest):
    def test_each_task_has_its_own_explainer_and_nothing_is_explained_twice(self) -> None:
        body = '"foo.value"() : () -> ()\n' * 100 + '"foo.odd"() : () -> ()'
        source = "".join(function("", body, f"f{number}") for number in range(100))
        for _ in range(5):
            result = self.run_tool(FOO_OPT, "--foo-direct", source)
            self.assertEqual(result.returncode, 0)
            self.assertEqual(len(set(re.findall(r":(\d+):1: error: failed to legalize", result.stderr))), 100)
            self.assertEqual(result.stderr.count("asked again"), 100)
            self.assertEqual(result.stderr.count("LowerOdd declined: it is odd"), 200)
            self.assertNotIn("in pass", result.stderr)

    def test_the_steps_that_need_no_child_process(self) -> None:
        for body, note in {
            '"foo.loud"() : () -> ()': 'LowerLoud declined: it reported "it is too loud"',
            '%r = "bar.narrow"() : () -> f64': "'bar.narrow' is rejected by a dynamic legality rule, with types () -> f64",
            '%r = "foo.narrow"() : () -> f64': "'bar.narrow' is rejected by a dynamic legality rule, with types () -> f64",
            '%r = "foo.value"() : () -> f16': "the type converter has no conversion for 'f16'",
        }.items():
            with self.subTest(body):
                self.assertIn(note, self.run_tool(PLAIN, "--foo-direct", function("", body)).stderr)


if __name__ == "__main__":
    unittest.main()
