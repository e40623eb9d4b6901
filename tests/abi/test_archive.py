"""The static archive: the names that it defines, and what becomes of them in a plug-in."""

import re

from tools import exports, output_of


def test_defines_the_api_alone_and_hides_it(either):
    listing = output_of("readelf", "--symbols", "--wide", either.archive)
    defined = re.findall(r"(?m)(?:GLOBAL|WEAK) +(\w+) +(?!UND)\w+ (\S+)$", listing)
    assert set(defined) == {("HIDDEN", name) for name in exports(either.library)}


def test_a_plugin_that_carries_it_offers_none_of_it(either):
    plugin = either.root / "tests/c/programs/libcarrier1.so"
    assert "carrier_work" in exports(plugin)
    assert not exports(plugin).keys() & exports(either.library).keys()
    assert "TEXTREL" not in output_of("readelf", "-d", plugin)


def test_leaves_the_stack_as_it_is(either):
    sections = output_of("readelf", "--sections", "--wide", either.archive)
    assert re.search(r"\.note\.GNU-stack +PROGBITS( +\w+){4} +0 ", sections)


def test_may_come_before_other_libraries_that_call_it(either, tmp_path):
    """NVIDIA's archive is one object, so existing link lines can depend on this."""
    (tmp_path / "later.c").write_text(
        "int cudaGraphDestroy(void *); int later(void) { return cudaGraphDestroy(0); }"
    )
    (tmp_path / "main.c").write_text(
        "int cudaFree(void *), later(void); int main(void) { return cudaFree(0) != later(); }"
    )
    output_of(either.c_compiler, "-c", tmp_path / "later.c", "-o", tmp_path / "later.o")
    output_of("ar", "rc", tmp_path / "later.a", tmp_path / "later.o")
    libraries = [either.archive, tmp_path / "later.a", "-ldl", "-lpthread"]
    output_of(either.c_compiler, tmp_path / "main.c", *libraries, "-o", tmp_path / "program")
    done = either.attempt([tmp_path / "program"], "stub", {"CUDART_LITE_LOG": "error"})
    assert done.returncode == 0 and "] cudaGraphDestroy(" in done.stderr
