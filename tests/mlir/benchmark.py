#!/usr/bin/env python3
"""Measures what the diag-mlir library adds to pipelines that succeed.

It runs the same mlir-opt with and without the library, in turns, and compares their CPU time.
With --instructions it counts instructions with valgrind instead, which is slow but repeatable.
"""
import argparse
import os
import re
import statistics
import subprocess
import tempfile
from pathlib import Path

FUNCTION = """
func.func @f{number}(%m: memref<?xf32>, %n: index, %x: f32) -> f32 {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %end = arith.addi %n, %c0 : index
  %step = arith.muli %c1, %c1 : index
  %last = arith.subi %end, %step : index
  %again = arith.addi %last, %c1 : index
  %sum = scf.for %i = %c0 to %again step %step iter_args(%a = %x) -> f32 {{
    %v = memref.load %m[%i] : memref<?xf32>
    %w = arith.mulf %v, %one : f32
    %s = arith.addf %a, %w : f32
    memref.store %s, %m[%i] : memref<?xf32>
    scf.yield %s : f32
  }}
  return %sum : f32
}}"""
JOBS = {
    "one conversion of the module": "convert-scf-to-cf,convert-to-llvm",
    "conversions of each function": "func.func(convert-scf-to-cf,convert-arith-to-llvm,convert-index-to-llvm)",
    "--canonicalize on the module": "canonicalize",
    "--canonicalize on each function": "func.func(canonicalize)",
}


def cpu_seconds(command: list[str]) -> float:
    with subprocess.Popen(command) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"this failed: {command}")
    return float(usage.ru_utime + usage.ru_stime)


def instructions(command: list[str]) -> float:
    log = subprocess.run(["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null",
                          *command], capture_output=True, text=True, check=True).stderr
    return int(re.findall(r"I\s+refs:\s+([\d,]+)", log)[0].replace(",", "")) / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("with_library")
    parser.add_argument("without_library")
    parser.add_argument("--functions", type=int, default=4000)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--instructions", action="store_true")
    options = parser.parse_args()
    measure, unit = (instructions, "G instructions") if options.instructions else (cpu_seconds, "s")
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "in.mlir")
        source.write_text("".join(FUNCTION.format(number=n) for n in range(options.functions)), "utf-8")
        for job, pipeline in JOBS.items():
            arguments = [str(source), f"--pass-pipeline=builtin.module({pipeline})", "-o", os.devnull]
            pairs = [(measure([options.without_library, *arguments]), measure([options.with_library, *arguments]))
                     for _ in range(1 if options.instructions else options.rounds)]
            alone = statistics.median(plain for plain, _ in pairs)
            ratio = statistics.median(ours / plain for plain, ours in pairs)
            print(f"{job:32} {alone:6.2f} {unit} without the library, {ratio:.3f} times that with it", flush=True)


if __name__ == "__main__":
    main()
