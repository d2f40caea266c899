#!/usr/bin/env python3
"""Holds a page of the manual to the code.

- A `c` block that a `text` block directly follows is compiled and run, and must print that text.
  One with no `main` runs inside harness.c.
- Any other `c`, `cpp` or `yacc` block must stand in a file under examples/ or tests/.
- In a `console` block, each `$` command runs in a copy of examples/samples, with the examples on
  the PATH, and must print the lines below it. A block whose program was not built is skipped.
- A relative link must lead to a file.

With --update the page is rewritten with what was printed.
"""
import argparse
import difflib
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.M | re.S)
OPTIONAL_PROGRAMS = ("mlir-why", "calc")


@dataclass
class Build:
    compiler: list[str]
    libraries: list[str]
    examples: Path


def run(command: list[str], folder: Path, path: str = "") -> subprocess.CompletedProcess[str]:
    environment = {"PATH": f"{path}:{os.environ['PATH']}", "LC_ALL": "C"}
    return subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, encoding="utf-8", timeout=120, check=False)


def run_program(code: str, build: Build, folder: Path) -> str:
    is_whole = re.search(r"^int main\(", code, re.M)
    (folder / ("main.c" if is_whole else "fragment.inc")).write_text(code, "utf-8")
    if not is_whole:
        shutil.copy(ROOT / "tests/docs/harness.c", folder / "main.c")
    compiled = run([*build.compiler, "-std=c11", "-Wall", "-Wextra", "-Werror", f"-I{ROOT}/include",
                    "main.c", *build.libraries, "-o", "main"], folder)
    if compiled.returncode != 0:
        sys.exit(f"this does not compile:\n{code}\n{compiled.stdout}")
    result = run(["./main"], folder)
    return result.stdout + (f"[exit status {result.returncode}]\n" if result.returncode else "")


def run_commands(transcript: str, build: Build, folder: Path) -> str:
    commands = re.findall(r"^\$ (.*)\n", transcript, re.M)
    programs = {command.split()[0] for command in commands}
    if any(name in programs and not (build.examples / name).exists() for name in OPTIONAL_PROGRAMS):
        return transcript
    shutil.copytree(ROOT / "examples/samples", folder / "samples")
    return "".join(f"$ {command}\n" + run(["sh", "-c", command], folder / "samples",
                                          str(build.examples)).stdout for command in commands)


def require_excerpt(code: str) -> None:
    files = (file for top in ("examples", "tests") for file in (ROOT / top).rglob("*")
             if file.suffix in (".c", ".h", ".cpp", ".y"))
    if not any(" ".join(code.split()) in " ".join(file.read_text("utf-8").split()) for file in files):
        sys.exit(f"this has no output, and is in no file that is compiled:\n{code}")


def refresh(block: re.Match[str], build: Build) -> str:
    language, code, output = block.groups()
    with tempfile.TemporaryDirectory() as folder:
        if language == "console":
            return block[0].replace(code, run_commands(code, build, Path(folder)), 1)
        if language == "c" and output is not None:
            return f"```c\n{code}```\n\n```text\n{run_program(code, build, Path(folder))}```\n"
    if language in ("c", "cpp", "yacc"):
        require_excerpt(code)
    return block[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, nargs="+")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--cc", default="cc", help="the compiler and its flags")
    parser.add_argument("--update", action="store_true")
    arguments = parser.parse_args()
    folder = arguments.build.resolve()
    build = Build(shlex.split(arguments.cc), [str(folder / "src/libdiag.a")], folder / "examples")
    for page in arguments.pages:
        written = page.read_text("utf-8")
        for link in re.findall(r"\]\((?!\w+:|#)([^)#]+)", re.sub(r"`.*?`", "", BLOCK.sub("", written))):
            if not (page.parent / link).exists():
                sys.exit(f"{page}: the link to {link} leads nowhere")
        actual = BLOCK.sub(lambda block: refresh(block, build), written)
        if arguments.update:
            page.write_text(actual, "utf-8")
        elif actual != written:
            sys.exit("".join(difflib.unified_diff(written.splitlines(True), actual.splitlines(True),
                                                  str(page), "what was printed")))


if __name__ == "__main__":
    main()
