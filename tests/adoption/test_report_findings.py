"""What cudart-lite report finds in programs with planted bugs."""

import sys

import pytest
from reporting import MIB, SCRIPT, at, environment_for, report_on

from harness import has_gpu

SIMULATED = {"SIM_FAULTING_KERNEL": "astray"}


@pytest.fixture(params=["simulated", "gpu", "gpu_static"])
def find(request, build, tmp_path):
    """NVIDIA's static runtime refuses the simulated driver."""
    on_gpu, static = "gpu" in request.param, "static" in request.param
    if on_gpu and not has_gpu():
        pytest.skip("needs a GPU")

    def find(bug, variant="", env=None):
        program = build.root / f"tests/c/programs/planted_bugs{'_static' * static}{variant}"
        env = SIMULATED | {"EXPECT_RUNTIME": "vendor" if static else "lite"} | (env or {})
        done, report = report_on(
            build, tmp_path, program, bug, driver="real" if on_gpu else "simulated", env=env
        )
        assert done.stdout.endswith("done\n") or bug == "die", done
        (process,) = report["processes"]
        return done.stderr, process

    find.is_simulated = not on_gpu
    return find


def findings_in(process):
    return [key for key in ("fault", "out_of_memory", "unfit_code", "leaks") if process[key]]


def by_place(rows):
    return {
        row["place"].split()[0].split("/")[-1]: (row["kind"], row["count"], row["bytes"])
        for row in rows
    }


def test_names_the_kernel_that_faulted(find):
    text, process = find("fault")
    fault = process["fault"]
    (suspect,) = fault["suspects"]
    assert findings_in(process) == ["fault"] and fault["error"] == "CUDA_ERROR_ILLEGAL_ADDRESS"
    assert "write_astray<int>(int*, unsigned long)" in suspect["kernels"][0]
    assert (suspect["grid"], suspect["block"], suspect["shared_bytes"]) == (
        [2, 3, 1],
        [64, 1, 1],
        16,
    )
    assert at("astray") in suspect["place"] and fault["all_launches_followed"]
    assert f"{at('astray')} in fault" in text and "grid (2, 3, 1)" in text


def test_names_one_kernel_that_faults_at_once_among_threads(find):
    if find.is_simulated:
        pytest.skip("the simulated driver's kernels fault by name, whatever their arguments")
    (suspect,) = find("sudden")[1]["fault"]["suspects"]
    assert at("at once") in suspect["place"]


def test_kernels_in_many_streams_still_run_together(find):
    if find.is_simulated:
        pytest.skip("the simulated driver runs no kernel")
    assert find("meet")[1]["all_well"]


def test_names_the_error_at_which_a_program_gave_up(find):
    text, process = find("refuse")
    (error,) = process["errors"]
    assert at("refused") in error["place"] and "Memset" in error["call"] and not error["got_over"]
    assert (error["code"], error["device"], process["exit_status"]) == (1, 0, 3)
    assert "LAST ERRORS" in text and "no fault" not in text and not process["leaks"]


def test_names_it_when_launches_block(find):
    (suspect,) = find("fault", env={"CUDA_LAUNCH_BLOCKING": "1"})[1]["fault"]["suspects"]
    assert at("astray") in suspect["place"]


def test_looks_past_stubs_that_were_inlined(build, tmp_path):
    program = build.root / "tests/c/programs/planted_bugs_optimised"
    (process,) = report_on(build, tmp_path, program, "fault", env=SIMULATED)[1]["processes"]
    assert at("astray") in process["fault"]["suspects"][0]["place"]


def test_lists_the_kernels_that_could_have_faulted(find):
    text, process = find("streams")
    assert [at("in a stream") in each["place"] for each in process["fault"]["suspects"]] == [
        True
    ] * 2
    assert "in one of 2 launches" in text


def test_lists_the_kernels_of_a_graph_that_faulted(find):
    text, process = find("graph")
    (suspect,) = process["fault"]["suspects"]
    assert suspect["graph"] and at("graph") in suspect["place"] and "a graph launched" in text
    assert sorted(("astray" in name, "fine" in name) for name in suspect["kernels"]) == [
        (False, True),
        (True, False),
    ]


def test_names_who_holds_the_memory_that_ran_out(find):
    text, process = find("exhaust")
    lack = process["out_of_memory"]
    assert findings_in(process) == ["out_of_memory"] and at("too much") in lack["place"]
    assert list(by_place(lack["holders"]).items()) == [
        (at("hoard"), ("device memory", 3, 300 * MIB)),
        (at("small block"), ("device memory", 1, MIB)),
    ]
    assert lack["free_bytes"] + 301 * MIB + lack["outside_bytes"] == lack["total_bytes"]
    assert "asked for 1.0 TiB" in text


def test_lists_leaks_and_the_peak(find):
    text, process = find("leak")
    assert by_place(process["leaks"]) == {
        at("leaked"): ("device memory", 4, 400 * MIB),
        at("leaked too"): ("device memory", 4, 8 * MIB),
        at("pinned"): ("pinned memory", 1, MIB),
        at("event"): ("events", 1, 0),
        at("new stream"): ("streams", 1, 0),
    }
    assert process["peak_device_bytes"] == 500 * MIB and "400 MiB of device memory in 4" in text


def test_a_killed_program_has_holders_but_no_leaks(find):
    text, process = find("die")
    assert not findings_in(process) and process["ending"] == "cut_short"
    assert at("leaked") in process["kept"][0]["place"] and "by signal 9" in text


def test_says_what_the_kernels_were_built_for(find):
    text, process = find("launch", "_foreign", {"SIM_LAUNCH_ERROR": "209"})
    unfit = process["unfit_code"]
    capability = unfit["compute_capability"].replace(".", "")
    assert unfit["built_for"] == ["sm_110"] and at("launch") in unfit["place"]
    assert f"only for sm_110; rebuild it with nvcc -gencode arch=compute_{capability}," in text


def test_ranks_the_calls_that_block(find):
    text, process = find("time")
    rows = {row["waste"]: row for row in process["blocking"] if row["count"] == 200}
    assert at("pageable") in rows["pageable_async"]["place"]
    assert at("blocking") in rows["in_loop"]["place"] and rows["in_loop"]["bytes"] == 200 * MIB
    assert not findings_in(process) and "pageable memory made it block" in text


def test_a_correct_program_gets_no_finding(find):
    text, process = find("none")
    assert not findings_in(process) and not process["kept"] and "no fault, leak" in text
    assert process["all_well"] and not process["errors"]


@pytest.fixture
def find_in(build, tmp_path):
    def find_in(framework, bug):
        env = environment_for(framework)
        done, report = report_on(
            build, tmp_path, sys.executable, SCRIPT, framework, bug, driver="real", env=env
        )
        (process,) = report["processes"]
        return done.stderr, process

    return find_in


@pytest.mark.parametrize(("framework", "kernel"), [("torch", "index"), ("cupy", "astray")])
def test_finds_the_line_of_python_that_faulted(find_in, framework, kernel):
    text, process = find_in(framework, "fault")
    (suspect,) = process["fault"]["suspects"]
    assert findings_in(process) == ["fault"], text
    assert at(f"{framework} astray", SCRIPT) in suspect["place"] and kernel in suspect["kernels"][0]


def test_finds_the_line_of_a_backward_pass(find_in):
    (suspect,) = find_in("torch", "backward")[1]["fault"]["suspects"]
    assert at("torch backward", SCRIPT) in suspect["place"] and "scatter" in suspect["kernels"][0]


@pytest.mark.parametrize(
    ("framework", "bug", "line", "words"),
    [
        ("torch", "exhaust", "too much", "in 1 tensor"),
        ("torch", "limit", "past the limit", "look for a limit"),
        ("cupy", "exhaust", "too much", "cached block"),
    ],
)
def test_finds_the_line_of_python_that_holds_memory(find_in, framework, bug, line, words):
    text, process = find_in(framework, bug)
    lack = process["out_of_memory"]
    assert findings_in(process) == ["out_of_memory"] and words in text, text
    assert at(f"{framework} {line}", SCRIPT) in lack["place"] and not lack["got_over"]
    assert at(f"{framework} hoard", SCRIPT) in lack["holders"][0]["place"]
    assert at("torch freed", SCRIPT) not in text


def test_a_lack_of_memory_that_pytorch_got_over_is_no_headline(find_in):
    text, process = find_in("torch", "recover")
    assert process["out_of_memory"]["got_over"] and "OUT OF MEMORY" not in text, text
