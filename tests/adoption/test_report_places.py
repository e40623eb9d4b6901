"""The places and names in a report. On the simulated driver."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from reporting import KERNEL, START
from tools import output_of


def pythons():
    """This one, pyenv's, and those that MORE_PYTHONS names."""
    root = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    found = [*map(str, root.glob("versions/3.1?.*/bin/python3"))]
    found += os.environ.get("MORE_PYTHONS", "").split()
    return sorted({*found, *[sys.executable] * (sys.version_info >= (3, 10))})


SCRIPT = """import runpy, threading
from ctypes import *
cuda, context = CDLL("libcuda.so.1"), c_void_p()
cuda.cuInit(0), cuda.cuDevicePrimaryCtxRetain(byref(context), 0), cuda.cuCtxSetCurrent(context)
allocate = runpy.run_path("site-packages/tool.py", globals())["allocate"]
def étape():
    yield [allocate(1) for _ in range(1)][0]
    yield allocate(2)
class Layer:
    def __init__(self):
        sorted([3], key=allocate)
list(étape()), Layer()
for cell in range(10, 50):
    exec(compile(f"allocate({cell})", f"cell{cell}", "exec"))
thread = threading.Thread(target=allocate, args=[4])
thread.start(), thread.join()
"""
TOOL = """def allocate(size):
    cuda.cuCtxSetCurrent(context)
    assert cuda.cuMemAlloc_v2(byref(c_void_p()), c_size_t(size)) == 0
"""


@pytest.mark.parametrize("python", pythons())
def test_gives_the_programs_own_line_of_python(report, tmp_path, python):
    (tmp_path / "site-packages").mkdir()
    (tmp_path / "site-packages/tool.py").write_text(TOOL)
    (tmp_path / "训练.py").write_text(SCRIPT)
    done, data = report(python, "训练.py", cwd=tmp_path, env={"LC_ALL": "C"})
    places = {row["bytes"]: row["place"] for row in data["processes"][0]["kept"]}
    assert done.returncode == 0 and places.pop(1).startswith("训练.py:7 in ")
    assert places == {
        2: "训练.py:8 in étape",
        3: "训练.py:11 in __init__",
        4: "site-packages/tool.py:3 in allocate",
        **{cell: f"cell{cell}:1 in <module>" for cell in range(10, 50)},
    }


def test_follows_frames_whose_size_varies(report_main):
    before = """
    #define APART __attribute__((noinline)) static
    APART void cudartVaries(size_t size, int room) {
        CUdeviceptr memory[room]; MUST(cuMemAlloc(memory, size)); __asm__ volatile("");
    }
    APART void one(int room) { cudartVaries(1, room); __asm__ volatile(""); }
    APART void two(int room) { volatile char more[64] = ""; cudartVaries(1000, room); more[0]; }
    """
    (process,) = report_main(
        f"{START} for (int i = 0; i < 300; i++) one(1 + i % 20), two(1 + i % 13)",
        "-O2",
        before=before,
    )[1]
    leaks = [(row["place"].split()[-1], row["bytes"]) for row in process["leaks"]]
    assert leaks == [("two", 300000), ("one", 300)]


@pytest.mark.parametrize("kind", ["-no-pie", "-pie"])
def test_takes_no_line_from_a_file_that_was_rebuilt(build, report, report_main, tmp_path, kind):
    leak = "static void {}(void) {{ void *memory; MUST(cudaMalloc(&memory, 1)); }}"
    assert "in innocent" in report_main("innocent()", kind, before=leak.format("innocent"))[0]
    shutil.move(tmp_path / "app", tmp_path / "next")
    assert "in leaky" in report_main("leaky()", kind, before=leak.format("leaky"))[0]
    text = report("--cuda", "13", "sh", "-c", "./app; mv next app", cwd=tmp_path)[0].stderr
    assert "app (since replaced)+0x" in text and "innocent" not in text


NESTED = """template <class, class> struct Add {};
template <int N> struct Sum { typedef Add<typename Sum<N - 1>::T, typename Sum<N - 1>::T> T; };
template <> struct Sum<0> { typedef float T; };
template <class> void kernel() {}
template void kernel<Sum<18>::T>();"""


def test_a_trace_has_many_names_and_cuts_a_huge_one(build, report_main, tmp_path):
    output_of(build.cxx_compiler, "-xc++", "-c", "-", "-o", tmp_path / "name.o", stdin=NESTED)
    huge = output_of("nm", tmp_path / "name.o").split()[-1]
    trace = tmp_path / "trace.json"
    report_main(
        f"""{KERNEL} char name[999];
        for (int i = 0; i < 2000; i++) {{
            sprintf(name, i % 2 ? "{huge}" : "_Z6kernelILi%dEEvv", i);
            MUST(cuLibraryGetKernel(&kernel, library, name));
            MUST(LAUNCH(0));
        }}
        MUST(cuCtxSynchronize())""",
        words=["--trace", trace],
    )
    events = json.loads(trace.read_text())["traceEvents"]
    names = [event["name"] for event in events if event.get("cat") == "launch"]
    assert names[::2] == [f"void kernel<{i}>()" for i in range(0, 2000, 2)]
    assert names[1].startswith("void kernel<Add<Add<") and len(names[1]) < 300
