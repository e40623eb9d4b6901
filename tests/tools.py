"""Reads what binutils and the compiler say about libraries and headers."""

import re
import subprocess


def output_of(*command, stdin=None):
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{command}\n{done.stdout[-3000:]}{done.stderr[-3000:]}"
    return done.stdout


def exports(library):
    """Maps each exported name to its version node."""
    listing = output_of("nm", "--dynamic", "--defined-only", "--with-symbol-versions", library)
    return dict(re.findall(r"(?m)^\w+ [^A] (\w+)@*(\S*)$", listing))


def dynamic_entries(library, tag):
    return re.findall(rf"\({tag}\) +(?:[\w ]+: )?\[?([^]\n]+)", output_of("readelf", "-d", library))
