"""What the tests of the diag-mlir library share: running a tool with and without the library."""
import os
import re
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path


def function(arguments: str, body: str, name: str = "f") -> str:
    """Returns a function whose body starts on line 2."""
    return f"func.func @{name}({arguments}) {{\n{body}\nreturn\n}}\n"


class ToolTest(unittest.TestCase):
    """Each test runs in an empty folder. A subclass sets the two programs."""
    with_library: str
    without_library: str

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_tool(self, program: str, flags: str, source: str, **settings: str) -> subprocess.CompletedProcess[str]:
        """The time limit is generous unless a test sets it, so that a busy machine changes no result."""
        environment = {"PATH": os.environ["PATH"], "DIAG_MLIR_SECONDS": "100", **settings}
        return subprocess.run([program, "--allow-unregistered-dialect", "--mlir-print-op-on-diagnostic=false",
                               *flags.split()], input=source, env=environment, cwd=self.folder,
                              capture_output=True, encoding="utf-8", timeout=300, check=False)

    def added_lines(self, flags: str, source: str, **settings: str) -> list[str]:
        """Returns the lines that the library adds to stderr, and requires that it changes nothing else."""
        ours = self.run_tool(self.with_library, flags, source, **settings)
        plain = self.run_tool(self.without_library, flags, source)
        self.assertEqual((ours.returncode, ours.stdout), (plain.returncode, plain.stdout), ours.stderr)
        lines, own = re.sub(r"\n {12}(?=\S)", " ", ours.stderr).splitlines(), plain.stderr.splitlines()
        self.assertEqual([line for line in lines if line in own], own)
        return [line.removeprefix("  ") for line in lines
                if line not in own and not line.lstrip(" 0123456789").startswith("|")]

    def check(self, flags: str, source: str, expected: str, **settings: str) -> None:
        self.assertEqual(self.added_lines(flags, source, **settings),
                         textwrap.dedent(expected).strip("\n").splitlines())
