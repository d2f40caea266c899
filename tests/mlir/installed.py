#!/usr/bin/env python3
"""Installs libdiag, builds foo/ against it with a shared and a static MLIR, and runs both programs.

usage: installed.py CMAKE BUILD [CMAKE-OPTION...]
"""
import os
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = """func.func @f(%m: memref<?xf32>) {
  %r = "foo.load"(%m) : (memref<?xf32>) -> f32
  return
}"""
EXPECTED = """\
  in pass --foo-lower
  LowerLoad declined, and gave no reason
  it would convert with a static shape: operand 0 as 'memref<4xf32>', not 'memref<?xf32>'
"""


def main(cmake: str, build: str, *options: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Naming the component keeps the install_manifest.txt of a real installation. The tree is
        # then moved, so that any path which names the prefix fails.
        subprocess.run([cmake, "--install", build, "--prefix", folder / "first", "--component", "Unspecified"],
                       env={**os.environ, "DESTDIR": ""}, check=True)
        prefix = (folder / "first").rename(folder / "moved")
        subprocess.run([cmake, "-S", Path(__file__).with_name("foo"), "-B", folder / "foo",
                        f"-DCMAKE_PREFIX_PATH={prefix}", *options], check=True)
        subprocess.run([cmake, "--build", folder / "foo"], check=True)
        for program in "foo-opt", "foo-opt-static":
            result = subprocess.run([folder / "foo" / program, "--allow-unregistered-dialect", "--foo-lower"],
                                    input=SOURCE, capture_output=True, text=True, check=False)
            if result.returncode != 1 or EXPECTED not in result.stderr:
                sys.exit(f"{program} gave status {result.returncode}, and printed:\n{result.stderr}")
        subprocess.run([prefix / "bin/mlir-opt-why", "--version"], check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
