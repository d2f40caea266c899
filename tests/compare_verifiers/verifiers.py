#!/usr/bin/env python3
"""Compares diag_verify's verdict with those of mlir-opt and clang.

Each seeded program is compiled once to learn what the tool reports. Directives are written for
those reports, in the forms that both sides read alike, and in most files one is then spoilt. The
tool verifies the file, and so does libdiag, given the tool's reports.
"""
import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

SEVERITIES = ("error", "warning", "remark", "note")
MISTAKES = ("none", "none", "none", "dropped", "doubled", "line", "severity", "words", "count")
GAP = ["", "", ""]  # room for directives between statements


@dataclass(frozen=True)
class Report:
    severity: str
    line: int
    message: str


@dataclass
class Tool:
    command: list[str]
    verify_flags: list[str]
    suffix: str
    write_program: Callable[[random.Random], list[str]]
    is_clang: bool


def c_program(rng: random.Random) -> list[str]:
    lines = list(GAP)
    for i in range(rng.randrange(5)):
        failure = f'_Static_assert(0, "check {i} failed"); '
        lines += [rng.choice([failure * rng.randint(1, 3), f"int v{i} = {i}.5;", f"int v{i};"]), *GAP]
    if rng.random() < 0.4:
        lines += ["int twice = 1;", *GAP, "int twice = 2;", *GAP]
    return lines


def mlir_program(rng: random.Random) -> list[str]:
    if rng.random() < 0.3:
        return [*GAP, *["func.func private @twice()", *GAP] * 2]
    count = rng.randint(1, 4)
    lines = ["module attributes {transform.with_named_sequence} {", *GAP]
    for i in range(count):
        lines += [f'"x.op{i}"() : () -> ()', *GAP]
    lines.append("transform.named_sequence @__transform_main(%root: !transform.any_op) {")
    for i in range(rng.randrange(5)):
        lines += [f'%h{i} = transform.structured.match ops{{["x.op{rng.randrange(count)}"]}} '
                  "in %root : (!transform.any_op) -> !transform.any_op",
                  f'transform.debug.emit_remark_at %h{i}, "check {i} ran" : !transform.any_op']
    return [*lines, "transform.yield", "}", "}"]


def run(command: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60, check=False)


def reports_of(tool: Tool, file: Path) -> list[Report]:
    header = rf"^{re.escape(str(file))}:(\d+):\d+: ({'|'.join(SEVERITIES)}): (.*)$"
    return [Report(severity, int(line), message) for line, severity, message
            in re.findall(header, run([*tool.command, str(file)]).stderr, re.M)]


def write_place(rng: random.Random, tool: Tool, home: int, target: int) -> str:
    places = [f"@{target - home:+}" if target != home else ""] * 2
    if tool.is_clang:
        places += [f"@{target}", "@*", "@*:*"]
    elif target != home:
        places += [" " + places[0], "@above" if target < home else "@below"]
    return rng.choice(places)


def write_count(rng: random.Random, count: int, mistake: str) -> str:
    if mistake == "count":
        return rng.choice([f"{count + 1} ", f"{count + 1}+ ", f"{count + 1}-9 ", f"1-{count} "])
    exact = f"{count} " if count > 1 else ""
    # clang is greedy, so the first of two open counts would take every report.
    return exact if mistake == "doubled" else rng.choice([exact, exact, "+ ", "1+ ", f"0-{count} "])


def add_directive(rng: random.Random, tool: Tool, lines: list[str], report: Report, count: int,
                  mistake: str) -> None:
    near = range(max(report.line - 3, 1), min(report.line + 3, len(lines)) + 1)
    home = rng.choice([n for n in near if tool.is_clang or "//" not in lines[n - 1]])
    target = report.line + (rng.choice([-1, 1]) if mistake == "line" else 0)
    severity = rng.choice(SEVERITIES) if mistake == "severity" else report.severity
    text = report.message[rng.randrange(3):].strip() + (" not" if mistake == "words" else "")
    is_regex = rng.random() < 0.25
    if is_regex:
        text = text[:2] + "{{.+}}" + text[4:]
    lines[home - 1] += (f" // expected-{severity}{'-re' if is_regex else ''}"
                        f"{write_place(rng, tool, home, target)} "
                        f"{write_count(rng, count, mistake) if tool.is_clang else ''}{{{{{text}}}}}")


def add_directives(rng: random.Random, tool: Tool, lines: list[str], reports: list[Report]) -> None:
    if not reports and rng.random() < 0.5:
        lines[-1] += " // expected-no-diagnostics"
    spoilt = rng.choice(reports) if reports else None
    for report, count in Counter(reports).items():
        mistake = rng.choice(MISTAKES) if report == spoilt else "none"
        for _ in range({"dropped": 0, "doubled": 2}.get(mistake, 1)):
            add_directive(rng, tool, lines, report, count, mistake)
    # clang takes "@*" and all up to a later colon for a file name.
    lines[:] = [line.replace("@* ", "@*:* ") if ":" in line else line for line in lines]


def compare(tool: Tool, verdict: str, seed: int, folder: Path) -> str:
    rng = random.Random(seed)
    file = folder / f"case{tool.suffix}"
    lines = tool.write_program(rng)
    file.write_text("\n".join(lines) + "\n", "utf-8")
    reports = reports_of(tool, file)
    add_directives(rng, tool, lines, reports)
    file.write_text("\n".join(lines) + "\n", "utf-8")
    theirs = run([*tool.command, *tool.verify_flags, str(file)])
    ours = run([verdict, str(file), "strict" if tool.is_clang else "plain",
                *(word for r in reports for word in (r.severity, str(r.line), r.message))])
    if (theirs.returncode, ours.returncode) in ((0, 0), (1, 3)):
        return "both pass" if ours.returncode == 0 else "both fail"
    print(f"seed {seed}:", file.read_text("utf-8"), theirs.stderr, ours.stderr, sep="\n")
    return "differ"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("verdict", help="the program built from verdict.c")
    parser.add_argument("--files", type=int, default=500, help="for each tool")
    parser.add_argument("--mlir-opt", default="mlir-opt-19")
    parser.add_argument("--clang", default="clang-19")
    arguments = parser.parse_args()
    tools = [Tool([arguments.mlir_opt, "-allow-unregistered-dialect", "-transform-interpreter",
                   "-mlir-print-op-on-diagnostic=false"], ["-verify-diagnostics"], ".mlir",
                  mlir_program, False),
             Tool([arguments.clang, "-fsyntax-only", "-fno-diagnostics-show-option"],
                  ["-Xclang", "-verify"], ".c", c_program, True)]
    is_right = True
    with tempfile.TemporaryDirectory() as folder:
        for tool in tools:
            counts = Counter(compare(tool, arguments.verdict, seed, Path(folder))
                             for seed in range(arguments.files))
            print(f"{tool.command[0]}: {counts['both pass']} files pass both, "
                  f"{counts['both fail']} fail both, {counts['differ']} differ")
            is_right &= set(counts) == {"both pass", "both fail"}
    sys.exit(0 if is_right else 1)


if __name__ == "__main__":
    main()
