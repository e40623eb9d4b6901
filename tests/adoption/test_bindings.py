"""How other languages' bindings find the runtime and choose its functions."""

import json
import sys

from tools import exports

# Picks the properties function by which name exists, and gives it a struct with a guard behind.
PROPERTIES = """
import ctypes, sys
runtime = ctypes.CDLL(sys.argv[1])
assert hasattr(runtime, "cudartLiteGetCounter")
name, size = "cudaGetDeviceProperties", 1008
if hasattr(runtime, name + "_v2"):
    name, size = name + "_v2", 1032
room = ctypes.create_string_buffer(b"!" * (size + 256))
assert runtime[name](room, 0) == 0 and room.raw[size:-1] == b"!" * 256
print(size, room.value.decode())
"""

# The module stands for a framework's linked code.
MEMORY_MAP = """
import ctypes, sys
linked = ctypes.CDLL(sys.argv[1])
line = next(line for line in open("/proc/self/maps") if "libcudart" in line)
path = line.split(None, 5)[5].strip()
found, memory, stream = ctypes.CDLL(path), ctypes.c_void_p(), ctypes.c_void_p()
assert hasattr(found, "cudartLiteGetCounter")
assert found.cudaMalloc(ctypes.byref(memory), 4) == 0
assert found.cudaStreamCreate(ctypes.byref(stream)) == 0
assert linked.fill(memory, stream) == 0
back = ctypes.create_string_buffer(4)
assert found.cudaMemcpy(back, memory, 4, 2) == 0
print(back.raw.decode())
"""
LINKED = """
int cudaMemsetAsync(void *, int, unsigned long, void *), cudaStreamSynchronize(void *);
int fill(void *memory, void *stream) {
    return cudaMemsetAsync(memory, 'x', 4, stream) || cudaStreamSynchronize(stream);
}
"""


def test_every_name_of_the_newest_minor_binds_at_once(build, newest, compile_c):
    library = newest / "lib/libcudart.so.13"
    names = sorted(exports(library))
    text = f"""
        #include <dlfcn.h>
        {"".join(f"void {name}(void);" for name in names)}
        void (*imported[])(void) = {{{",".join(names)}}};
        const char *names[] = {{{json.dumps(names)[1:-1]}}};
        int main(void) {{
            void *runtime = dlopen("libcudart.so.13", RTLD_NOW);
            for (int i = 0; i < {len(names)}; i++)
                if (dlsym(runtime, names[i]) != (void *)imported[i]) return 1;
            return !dlsym(runtime, "cudartLiteGetCounter");
        }}"""
    program = compile_c("binding", text, "-fPIE", "-pie", library, "-ldl")
    assert len(names) > 450
    build.run([program], "lite", "missing", env={"LD_BIND_NOW": "1"})


def test_the_name_of_the_properties_function_tells_the_size(either):
    output = either.run([sys.executable, "-c", PROPERTIES, either.soname], "lite", "simulated")
    assert output == f"{1032 if either.major == 12 else 1008} Simulated GPU 0\n"


def test_the_runtime_in_the_memory_map_is_the_one_that_linked_code_uses(either, compile_c):
    module = compile_c("module.so", LINKED, "-shared", "-fPIC", either.vendor_library)
    for preload in (False, True):
        command = [sys.executable, "-c", MEMORY_MAP, module]
        assert either.run(command, "lite", "simulated", preload) == "xxxx\n"
