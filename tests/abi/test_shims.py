"""Host code for NVIDIA's headers compiles unchanged against compat/include."""

from pathlib import Path

from tools import output_of


def run_on_ours(build, compiler, program_source, folders, program, *flags):
    includes = [f"-I{folder}" for folder in folders]
    output_of(
        compiler,
        program_source,
        "-o",
        program,
        *includes,
        f"-DCUDA_COMPAT_MAJOR={build.major}",
        *flags,
        build.library,
        "-ldl",
    )
    return build.run([program], "lite", "simulated", env={"SIM_DEVICES": "2"})


def test_c_plus_plus_sees_the_same_types(build, source, newest, tmp_path):
    def output_with(*folders):
        user = Path(__file__).parent / "shim_user.cpp"
        flags = ["-std=c++17", "-Wall", "-Werror", "-Wno-deprecated-declarations"]
        return run_on_ours(build, build.cxx_compiler, user, folders, tmp_path / "user", *flags)

    ours = output_with(source / "compat/include", source / "include")
    assert "float4 16 16\n" in ours
    assert ours == output_with(newest / "include")


def test_the_demo_builds_without_nvidias_headers(either, source, tmp_path):
    folders = [source / "compat/include", source / "include"]
    demo, flags = source / "examples/demo.c", ["-D_GNU_SOURCE", "-include", "cuda_runtime.h"]
    output = run_on_ours(either, either.c_compiler, demo, folders, tmp_path / "demo", *flags)
    assert f"runtime: {either.library}\n" in output
    assert output.count("every byte matches") == 2
