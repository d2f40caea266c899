#!/usr/bin/env python3
"""Turns coloured terminal output on stdin into an SVG picture on stdout.

The README's picture, from examples/samples:
    hlocheck --color always kernel.hlo model.hlo 2>&1 | ../../tests/tools/picture.py
"""
import re
import sys
from html import escape

COLOURS = {"31": "#ff7b72", "32": "#56d364", "35": "#d2a8ff", "36": "#56d4dd", "94": "#79b8ff"}
CELL, ROW, MARGIN = 8.4, 18, 14


def spans(line: str) -> str:
    """Each run is placed in its own cell, so that columns line up in any font."""
    drawn = []
    cell = 0
    for codes, text in re.findall(r"\033\[([0-9;]*)m([^\033]*)", "\033[0m" + line):
        colour = COLOURS.get(codes.split(";")[-1])
        style = f' fill="{colour}"' if colour else ""
        style += ' font-weight="bold"' if "1" in codes.split(";") else ""
        if text.strip():
            start = cell + len(text) - len(text.lstrip())
            drawn.append(f'<tspan x="{MARGIN + start * CELL:.1f}"{style}>{escape(text.strip())}</tspan>')
        cell += len(text)
    return "".join(drawn)


def main() -> None:
    lines = sys.stdin.read().splitlines()
    cells = max(len(re.sub(r"\033\[[0-9;]*m", "", line)) for line in lines)
    width, height = round(cells * CELL) + 2 * MARGIN, len(lines) * ROW + 2 * MARGIN
    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" fill="#e6edf3"'
          ' font-family="DejaVu Sans Mono, Menlo, monospace" font-size="13.95" xml:space="preserve">')
    print('<rect width="100%" height="100%" rx="6" fill="#161b22"/>')
    for number, line in enumerate(lines, 1):
        print(f'<text y="{MARGIN + number * ROW - 4}" style="white-space:pre">{spans(line)}</text>')
    print("</svg>")


if __name__ == "__main__":
    main()
