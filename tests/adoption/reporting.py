"""What the tests of cudart-lite report share."""

import importlib.util
import json
from pathlib import Path

import pytest

from harness import has_gpu

MIB = 1 << 20
PLANTED = Path(__file__).parents[1] / "c/programs/planted_bugs.cu"
SCRIPT = PLANTED.with_name("frameworks") / "planted_bugs.py"
# For the body of a program that calls the driver.
START = """CUcontext context;
MUST(cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context));"""
KERNEL = f"""{START} CUlibrary library; CUkernel kernel;
MUST(cuLibraryLoadData(&library, ".version 8", 0, 0, 0, 0, 0, 0));
MUST(cuLibraryGetKernel(&kernel, library, "planted"));"""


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


def environment_for(framework):
    """Skips the test unless SCRIPT can run on that framework."""
    if not has_gpu() or not importlib.util.find_spec(framework):
        pytest.skip(f"needs a GPU and {framework}")
    return {"EXPECT_RUNTIME": "vendor", "EXPECT_DRIVER": "front"}
