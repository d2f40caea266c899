#!/usr/bin/env python3
"""Drives the example language server from real editors: open, type, see the error, apply the fix,
see it clear, and choose a stale fix. Debian: neovim, emacs-nox and elpa-eglot.
"""
import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PARAMETER = "%a = parameter() : tensor<2xf32>\n"
FILES = {
    "typed.hlo": PARAMETER,
    "saved.hlo": PARAMETER + "%b = negat(%a)\n",
    "includer.hlo": 'include "saved.hlo"\n',
}


def drive(server: Path, editor: str, *arguments: str | Path) -> None:
    with tempfile.TemporaryDirectory() as home:
        # Clients spell each of these characters in their own way in a URI.
        folder = Path(home) / "c++ 50% é"
        folder.mkdir()
        for name, text in FILES.items():
            (folder / name).write_text(text, "utf-8")
        environment = os.environ | {"SERVER": str(server), "HOME": home, "LC_ALL": "C.UTF-8"}
        done = subprocess.run([editor, *arguments], cwd=folder, env=environment, timeout=300,
                              stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    version = subprocess.check_output([editor, "--version"], text=True).splitlines()[0]
    if done.returncode != 0:
        sys.exit(f"{version} failed:\n{done.stdout}{done.stderr}")
    print(f"{version}: errors are shown, fixed and cleared, and stale fixes are refused")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder, with the examples")
    parser.add_argument("--nvim", nargs="+", default=["nvim"],
                        help="the Neovims to try; since 0.10 it pulls its diagnostics")
    arguments = parser.parse_args()
    server = arguments.build.resolve() / "examples/hlolsp"
    for nvim in arguments.nvim:
        drive(server, nvim, "--headless", "--clean", "-n", "-S", HERE / "neovim.lua")
    drive(server, "emacs", "--batch", "-l", HERE / "eglot.el")


if __name__ == "__main__":
    main()
