"""Draws bandwidth by size, as SVG, from the benchmark's table.

usage: plot.py < TABLE > SVG
"""

import math
import re
import sys

DIRECTIONS = ["pageable to device", "device to pageable"]
# In the order of the table's columns: a name, a colour and a dash pattern.
LINES = [
    ("NVIDIA's", "#d95f02", "none"),
    ("cudart-lite", "#1f66b4", "none"),
    ("pinned", "#666", "4"),
]
BYTES = {"B": 1, "KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30}
SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3}
TICKS = ["4 KiB", "64 KiB", "1 MiB", "16 MiB", "256 MiB", "4 GiB"]
WIDTH, HEIGHT, MARGIN = 360, 240, 50
GRID_STEP = 10

Curves = dict[int, list[float]]


def size_of(text: str) -> int:
    number, unit = text.split()
    return int(number) * BYTES[unit]


def bandwidth(cell: str, size: int) -> float:
    number, unit = cell.split()
    return float(number) if unit == "GB/s" else size / (float(number) * SECONDS[unit]) / 1e9


def read_curves(table: str, direction: str) -> Curves:
    rows = re.findall(rf"(?m)^\| {direction}, (\d+ \w+) \|([^|]+)\|([^|]+)\|([^|]+)\|", table)
    return {
        size_of(size): [bandwidth(cell, size_of(size)) for cell in cells]
        for size, *cells in rows
        if size_of(size) >= size_of(TICKS[0])
    }


def x_of(size: int) -> float:
    first, last = size_of(TICKS[0]), size_of(TICKS[-1])
    return WIDTH * math.log(size / first) / math.log(last / first)


def text(x: float, y: float, words: object, anchor: str = "middle", colour: str = "#000") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def panel(direction: str, curves: Curves, top: int) -> list[str]:
    def y_of(value: float) -> float:
        return HEIGHT * (1 - value / top)

    parts = [text(WIDTH / 2, -16, f"{direction.capitalize()}, GB/s")]
    for value in range(0, top + 1, GRID_STEP):
        parts.append(f'<path d="M0 {y_of(value):.0f}h{WIDTH}" stroke="#ddd"/>')
        parts.append(text(-8, y_of(value) + 4, value, "end"))
    parts += [text(x_of(size_of(tick)), HEIGHT + 20, tick) for tick in TICKS]
    for index, (name, colour, dashes) in enumerate(LINES):
        points = " ".join(
            f"{x_of(size):.0f},{y_of(row[index]):.0f}" for size, row in curves.items()
        )
        style = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
        parts.append(f'<polyline points="{points}" {style}/>')
        parts.append(text(8, 16 * (len(LINES) - index), name, "start", colour))
    return parts


def main() -> None:
    table = sys.stdin.read()
    panels = {direction: read_curves(table, direction) for direction in DIRECTIONS}
    if not all(panels.values()):
        sys.exit("The input lacks the benchmark's rows for plain copies.")
    highest = max(max(row) for curves in panels.values() for row in curves.values())
    top = math.ceil(highest / GRID_STEP) * GRID_STEP
    size = f'width="{2 * WIDTH + 4 * MARGIN}" height="{HEIGHT + 2 * MARGIN}"'
    print(
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    )
    print('<rect width="100%" height="100%" fill="#fff"/>')
    for index, (direction, curves) in enumerate(panels.items()):
        print(f'<g transform="translate({MARGIN + index * (WIDTH + 2 * MARGIN)} {MARGIN})">')
        print(*panel(direction, curves, top), "</g>", sep="\n")
    print("</svg>")


if __name__ == "__main__":
    main()
