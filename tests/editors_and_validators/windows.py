#!/usr/bin/env python3
"""Checks a fixed file and a diff from Windows, byte for byte. usage: windows.py COMMAND..."""
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

# A text stream would end at the Ctrl-Z, and change both line endings.
TEXT = b"\xEF\xBB\xBFone\r\n\x1A two\nbad\r\nend"
FIXED = TEXT.replace(b"bad", b"good")
ENVIRONMENT = os.environ | {"LC_ALL": "C.UTF-8", "GIT_CONFIG_GLOBAL": os.devnull}


class Files(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.file = self.folder / "é" / "東京📦.txt"
        self.file.parent.mkdir()
        self.file.write_bytes(TEXT)

    def output_of(self, mode: str) -> bytes:
        return subprocess.check_output([*sys.argv[1:], mode, ".\\é\\東京📦.txt"], cwd=self.folder,
                                       env=ENVIRONMENT, timeout=120)

    def test_the_fixed_file(self) -> None:
        self.assertEqual(self.output_of("fix"), FIXED)

    def test_git_applies_the_diff(self) -> None:
        subprocess.run(["git", "apply", "--whitespace=nowarn"], input=self.output_of("diff"),
                       cwd=self.folder, env=ENVIRONMENT, check=True)
        self.assertEqual(self.file.read_bytes(), FIXED)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
