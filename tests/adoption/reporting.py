"""What the tests of cudart-lite report share."""

import json
from pathlib import Path

MIB = 1 << 20
PLANTED = Path(__file__).parents[1] / "c/programs/planted_bugs.cu"


def at(tag, file=PLANTED):
    """Returns FILE:LINE of the line that ends in this tag."""
    lines = file.read_text().splitlines()
    (number,) = (n for n, line in enumerate(lines, 1) if line.endswith((f"// {tag}", f"# {tag}")))
    return f"{file.name}:{number}"


def report_on(build, folder, *words, **options):
    """Returns the finished process and its JSON report."""
    path = folder / "report.json"
    done = build.attempt([build.command, "report", "--json", path, *words], **options)
    report = json.loads(path.read_text())
    assert report["format_version"] == 1
    return done, report
