"""Reads and writes the recordings of what NVIDIA's runtimes print.

A recording that resembles another is stored as a diff against it, whose first line is "--- " and
the other's name. To print one in full: recording_store.py 12.9/kernel_facts.txt
"""

import difflib
import re
import sys
from pathlib import Path

FOLDER = Path(__file__).parent / "recordings"
BASE = "--- "
# The other versions are stored as diffs against this one, and not the other way round.
MAIN_VERSION = "13.0"


def read(name):
    """Returns the full text of a recording such as "13.0/fills.txt", or None if there is none."""
    if not (FOLDER / name).exists():
        return None
    stored = (FOLDER / name).read_text()
    if not stored.startswith(BASE):
        return stored
    header, diff = stored.split("\n", 1)
    return patched(read(header.removeprefix(BASE)), diff)


def read_all():
    names = (str(path.relative_to(FOLDER)) for path in FOLDER.glob("*/*.txt"))
    return {name: read(name) for name in names}


def write_all(texts):
    """Replaces all the recordings, because a change to one changes the diffs against it."""
    stored, bases = {}, {}
    for name in sorted(texts, key=bases_first):
        stored[name] = shortest_form(texts[name], bases)
        bases[name] = texts[name]
    for path in FOLDER.glob("*/*.txt"):
        path.unlink()
    for name, content in stored.items():
        (FOLDER / name).parent.mkdir(exist_ok=True)
        (FOLDER / name).write_text(content)


def bases_first(name):
    """Puts the plain form of a case first, so that its variants are the ones stored as diffs."""
    return not name.startswith(MAIN_VERSION), ".per_thread" in name, "succeed" not in name, name


def shortest_form(text, bases):
    """A diff is harder to read than the text, so it must save at least half."""
    assert not text.startswith(BASE)
    lines = set(text.splitlines())
    diffs = [
        f"{BASE}{name}\n{diff_between(base, text)}"
        for name, base in bases.items()
        if len(lines.intersection(base.splitlines())) > len(lines) / 2
    ]
    return min((diff for diff in diffs if len(diff) <= len(text) / 2), key=len, default=text)


def diff_between(base, text):
    """A unified diff without context lines or file names."""
    old, new = base.splitlines(keepends=True), text.splitlines(keepends=True)
    diff = "".join(list(difflib.unified_diff(old, new, n=0))[2:])
    assert patched(base, diff) == text
    return diff


def patched(base, diff):
    lines = base.splitlines(keepends=True)
    hunks = re.findall(r"(?m)^@@ -\S+ \+(\d+)\S* @@\n((?:-.*\n)*)((?:\+.*\n)*)", diff)
    for first_line, removed, added in hunks:
        old, new = (re.findall(r".(.*\n)", part) for part in (removed, added))
        # A hunk that adds nothing names the line before it.
        start = int(first_line) - bool(new)
        assert lines[start : start + len(old)] == old, "the base of this diff has changed"
        lines[start : start + len(old)] = new
    return "".join(lines)


if __name__ == "__main__":
    sys.stdout.write(read(sys.argv[1]))
