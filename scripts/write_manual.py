#!/usr/bin/env python3
"""Rewrites the tables of docs/reference.md from those in the code, and the man page from that page.

usage: write_manual.py [FOLDER]

It needs only a C preprocessor. With FOLDER it writes both files there, and leaves docs/ alone.
"""

import ast
import os
import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MAN_HEAD = r""".\" scripts/write_manual.py writes this file from docs/reference.md.
.TH CUDART-LITE 1 "" cudart-lite
.SH NAME
cudart-lite \- run a program on an open CUDA runtime, or find out what is wrong"""

Rows = list[list[str]]


def rows_of(header: str, table: str) -> Rows:
    """The strings and names in each row of a table. Python reads such a row as C does."""
    source = f'#include "{header}"\n#define ROW(...) (__VA_ARGS__),\nTHE_ROWS [{table}(ROW)]\n'
    command = [*shlex.split(os.environ.get("CC", "cc")), "-E", "-P", f"-I{ROOT}/src", "-xc", "-"]
    text = subprocess.check_output(command, input=source, text=True)
    return [
        [str(cell.value) if isinstance(cell, ast.Constant) else ast.unparse(cell) for cell in row]
        for row in (
            node.elts
            for node in ast.walk(ast.parse(text.split("THE_ROWS")[1].strip()))
            if isinstance(node, ast.Tuple)
        )
    ]


def code(*words: str) -> str:
    return f"`{' '.join(filter(None, words))}`"


def tables() -> dict[str, Rows]:
    """Maps the first heading of each generated table to its rows."""
    commands = rows_of("cli/command_list.h", "EVERY_COMMAND")
    options = rows_of("cli/command_list.h", "EVERY_OPTION")
    settings = rows_of("os/setting_list.h", "EVERY_SETTING")
    counters = rows_of("observe/counters.h", "EVERY_COUNTER")
    return {
        "Command": [
            [code(name, "[OPTION]...", usage), meaning] for name, *_, usage, meaning in commands
        ],
        "Option": [
            [code(name, value), meaning, ", ".join(users.split()) or "all"]
            for users, name, value, *_, meaning in options
        ],
        "Variable": [
            [code(f"CUDART_LITE_{name}"), meaning, takes, default]
            for name, *_, takes, default, meaning in settings
        ],
        "Counter": [[code(name), meaning] for _, name, meaning in counters],
    }


def with_fresh_tables(page: str) -> str:
    blocks = page.strip().split("\n\n")
    for heading, rows in tables().items():
        (place,) = (n for n, block in enumerate(blocks) if block.startswith(f"| {heading} |"))
        lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows]
        blocks[place] = "\n".join(blocks[place].splitlines()[:2] + lines)
    return "\n\n".join(blocks) + "\n"


def roff_line(text: str) -> str:
    text = re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", text)
    text = text.replace(r"\|", "|").replace("\\", r"\e").replace("-", r"\-")
    text = re.sub("`([^`]+)`", r"\\fB\1\\fR", text)
    return rf"\&{text}" if text.startswith((".", "'")) else text


def roff_table(block: str) -> list[str]:
    """The first column is the term and the second its meaning. Later ones keep their headings."""
    headings, _, *rows = (line[2:-2].split(" | ") for line in block.splitlines())
    lines = []
    for term, meaning, *rest in rows:
        notes = [f"{heading}: {cell}." for heading, cell in zip(headings[2:], rest)]
        lines += [".TP", *map(roff_line, [term, meaning, *notes])]
    return lines


def man_page(page: str) -> str:
    """Takes the page from its first section on: headings, paragraphs, examples and tables."""
    lines = [MAN_HEAD]
    for block in page[page.index("## ") :].strip().split("\n\n"):
        if block.startswith("## "):
            lines.append(f".SH {block[3:].upper()}")
        elif block.startswith("|"):
            lines += roff_table(block)
        elif block.startswith("    "):
            lines += [".IP", ".nf", *map(roff_line, textwrap.dedent(block).splitlines()), ".fi"]
        else:
            lines += [".PP", *map(roff_line, block.splitlines())]
    return "\n".join([*lines, ".SH SEE ALSO", ".BR ld.so (8),", r".BR nvidia\-smi (1)", ""])


def main() -> None:
    if len(sys.argv) > 2 or not all(map(os.path.isdir, sys.argv[1:])):
        sys.exit(__doc__)
    folder = Path(sys.argv[1]) if sys.argv[1:] else ROOT / "docs"
    page = with_fresh_tables((ROOT / "docs/reference.md").read_text())
    (folder / "reference.md").write_text(page)
    (folder / "cudart-lite.1").write_text(man_page(page))


if __name__ == "__main__":
    main()
