#!/usr/bin/env python3
"""Gives each text format, in both layouts, to Emacs's compilation mode and to the pattern of
VS Code's $gcc matcher, as they come and with the settings in docs/formats.md. Needs emacs.
"""
import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

HERE = Path(__file__).resolve().parent
GCC_PATTERN = re.compile(r"^(.*?):(\d+):(\d*):?\s+(?:fatal\s+)?(warning|error):\s+(.*)$")
MANUAL = (HERE.parents[1] / "docs/formats.md").read_text("utf-8").split("## Editors")[1]
EMACS_SETTING = MANUAL.split("```elisp")[1].split("```")[0]
VSCODE_SETTING = re.compile(json.loads(MANUAL.split("```json")[1].split("```")[0]))

# The reports of buffers.c: the word that each stands on, and its line.
REPORTS = [("error", "bad1", "main.txt:2"), ("error", "bad2", "main.txt:3"),
           ("error", "bad3", "main.txt:4"), ("error", "bad4", "lib.txt:2"),
           ("warning", "odd1", "main.txt:5"), ("error", "bad5", "main.txt:7")]


def emacs_entries(log: Path, setting: str) -> list[str]:
    listing = subprocess.check_output(
        ["emacs", "-Q", "--batch", "--eval", setting, "-l", HERE / "buffers.el"],
        encoding="utf-8", timeout=120,
        env=os.environ | {"LOG": str(log), "LC_ALL": "C.UTF-8"}, stdin=subprocess.DEVNULL)
    return [entry for entry in listing.splitlines() if not entry.startswith("info")]


def vscode_entries(log: Path, pattern: re.Pattern[str]) -> list[str]:
    matches = map(pattern.match, log.read_text("utf-8").splitlines())
    return [f"{match[4]}\t{match[1]}:{match[2]}" for match in matches if match]


def judge(log: Path, reader: str, found: list[str], expected: list[str], is_exact: bool) -> bool:
    """No entry may be missing. With `is_exact`, there may be no false entry either."""
    missing = list((Counter(expected) - Counter(found)).elements())
    false = list((Counter(found) - Counter(expected)).elements())
    is_right = not missing and not (false and is_exact)
    print(f"{log.stem:15} {reader:20} {len(missing)} missing, {len(false)} false",
          "" if is_right else f"FAILED: {missing} {false}")
    return is_right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder, with the tests")
    program = parser.parse_args().build.resolve() / "tests/editors_and_validators/consumer_buffers"
    verdicts = []
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([program], cwd=folder, check=True)
        for log in sorted(Path(folder).glob("*.log")):
            words = [f"{kind}\t{word}" for kind, word, _ in REPORTS]
            lines = [f"{kind}\t{line}" for kind, _, line in REPORTS]
            # The classic format does not indent source lines, so no setting can skip them.
            is_exact = not log.stem.startswith("classic")
            verdicts += [
                judge(log, "Emacs", emacs_entries(log, "nil"), words, log.stem == "short-latest"),
                judge(log, "VS Code", vscode_entries(log, GCC_PATTERN), lines, False),
                judge(log, "Emacs, configured", emacs_entries(log, EMACS_SETTING), words, is_exact),
                judge(log, "VS Code, configured", vscode_entries(log, VSCODE_SETTING), lines, is_exact)]
    sys.exit(len(verdicts) != 24 or not all(verdicts))


if __name__ == "__main__":
    main()
