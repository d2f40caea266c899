#!/usr/bin/env python3
"""Holds a page of the manual to the code.

- A `c` block that a `text` block directly follows is compiled and run, and must print that text.
  One with no `main` runs inside harness.c.
- A block that opens with "```LANGUAGE file=NAME" is a file for the commands further down the page.
  If examples/NAME exists, the block must be a copy of it.
- Any other `c`, `cpp` or `yacc` block must stand in a file under examples/ or tests/.
- In a `console` block, each `$` command runs in a copy of examples/samples, with the examples on
  the PATH, and must print the lines below it. There `cc` finds the library that was just built, as
  if it were installed. If a block's program was not built, the rest of
  the page is still checked, and the exit status is 77, which ctest shows as "Skipped".
- A relative link must lead to a file, and to a heading if it names one.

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
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.M | re.S)
OPTIONAL_PROGRAMS = ("mlir-why", "mlir-opt-why", "calc", "unit_test")
SKIPPED = 77
WARNINGS = ["-std=c11", "-Wall", "-Wextra", "-Werror"]


@dataclass
class Build:
    compiler: list[str]
    libraries: list[str]
    examples: Path
    not_built: set[str] = field(default_factory=set)


def run(command: list[str], folder: Path, path: str = "") -> subprocess.CompletedProcess[str]:
    # The long limit keeps a busy machine from cutting an MLIR explanation short.
    environment = {"PATH": f"{path}:{os.environ['PATH']}", "LC_ALL": "C", "DIAG_MLIR_SECONDS": "100"}
    return subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, encoding="utf-8", timeout=120, check=False)


def run_program(code: str, build: Build, folder: Path) -> str:
    is_whole = re.search(r"^int main\(", code, re.M)
    (folder / ("main.c" if is_whole else "fragment.inc")).write_text(code, "utf-8")
    if not is_whole:
        shutil.copy(ROOT / "tests/docs/harness.c", folder / "main.c")
    compiled = run([*build.compiler, *WARNINGS, f"-I{ROOT}/include",
                    "main.c", *build.libraries, "-o", "main"], folder)
    if compiled.returncode != 0:
        sys.exit(f"this does not compile:\n{code}\n{compiled.stdout}")
    result = run(["./main"], folder)
    return result.stdout + (f"[exit status {result.returncode}]\n" if result.returncode else "")


def install_compiler(build: Build, folder: Path) -> Path:
    """Returns a folder for the PATH, with a `cc` that finds <diag/diag.h> and -ldiag."""
    tools = folder / "tools"
    tools.mkdir()
    (tools / "libdiag.a").symlink_to(build.libraries[0])
    command = [shutil.which(build.compiler[0]) or "", *build.compiler[1:], *WARNINGS,
               f"-I{ROOT}/include", f"-L{tools}"]
    (tools / "cc").write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n', "utf-8")
    (tools / "cc").chmod(0o755)
    return tools


def run_commands(transcript: str, files: dict[str, str], build: Build, folder: Path) -> str:
    commands = re.findall(r"^\$ (.*)\n", transcript, re.M)
    words = {word for command in commands for word in command.split()}
    missing = {name for name in OPTIONAL_PROGRAMS
               if name in words and not (build.examples / name).exists()}
    if missing:
        build.not_built |= missing
        return transcript
    shutil.copytree(ROOT / "examples/samples", folder / "samples")
    for name, text in files.items():
        (folder / "samples" / name).write_text(text, "utf-8")
    path = f"{install_compiler(build, folder)}:{build.examples}"
    return "".join(f"$ {command}\n" + run(["sh", "-c", command], folder / "samples", path).stdout
                   for command in commands)


def require_excerpt(code: str) -> None:
    files = (file for top in ("examples", "tests") for file in (ROOT / top).rglob("*")
             if file.suffix in (".c", ".h", ".cpp", ".y"))
    if not any(" ".join(code.split()) in " ".join(file.read_text("utf-8").split()) for file in files):
        sys.exit(f"this has no output, and is in no file that is compiled:\n{code}")


def anchors_of(page: Path) -> set[str]:
    """The names that GitHub gives the page's headings, for links such as page.md#a-heading."""
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def require_links(page: Path) -> None:
    prose = re.sub(r"`.*?`", "", BLOCK.sub("", page.read_text("utf-8")))
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            sys.exit(f"{page}: the link to {file}#{anchor} leads nowhere")


def refresh(block: re.Match[str], files: dict[str, str], build: Build) -> str:
    """Returns the block as it should read. If the block is a file, adds it to `files`."""
    language, name, code, output = block.groups()
    if name:
        example = ROOT / "examples" / name
        files[name] = example.read_text("utf-8") if example.exists() else code
        return block[0].replace(code, files[name], 1)
    with tempfile.TemporaryDirectory() as folder:
        if language == "console":
            return block[0].replace(code, run_commands(code, files, build, Path(folder)), 1)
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
        require_links(page)
        files: dict[str, str] = {}
        actual = BLOCK.sub(lambda block: refresh(block, files, build), written)
        if arguments.update:
            page.write_text(actual, "utf-8")
        elif actual != written:
            sys.exit("".join(difflib.unified_diff(written.splitlines(True), actual.splitlines(True),
                                                  str(page), "what was printed")))
    if build.not_built:
        print(f"Skipped the examples of programs that were not built: {sorted(build.not_built)}")
        sys.exit(SKIPPED)


if __name__ == "__main__":
    main()
