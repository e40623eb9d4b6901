// Device code that arrives and leaves while the program runs, and managed variables.
#include "fixtures.h"
#include "kernels.h"

#include <dlfcn.h>

namespace {

constexpr int MANAGED_PLUGIN = 3;

class Plugin {
  public:
    explicit Plugin(int number)
        : library_(dlopen(("libplugin" + std::to_string(number) + ".so").c_str(), RTLD_NOW)) {
        MUST(library_ == nullptr);
    }
    Plugin(const Plugin &) = delete;
    Plugin &operator=(const Plugin &) = delete;
    ~Plugin() {
        dlclose(library_);
    }
    int run(int *out) const {
        reinterpret_cast<void (*)(int *)>(dlsym(library_, "plugin_launch"))(out);
        MUST(cudaGetLastError());
        MUST(cudaStreamSynchronize(nullptr));
        return *out;
    }
    int *managed() const {
        return reinterpret_cast<int *(*)()>(dlsym(library_, "plugin_managed"))();
    }

  private:
    void *library_;
};

int *new_output() {
    return reinterpret_cast<int *>(pinned_memory(sizeof(int)));
}

} // namespace

CASE(plugins_in_turn, NEEDS_GPU) {
    int *out = new_output();
    int right = 0;
    for (int round = 0; round < 1000; round++)
        right += Plugin(1 + round % 2).run(out) == 1 + round % 2;
    VALUE(right);
    VALUE(dlopen("libplugin1.so", RTLD_NOW | RTLD_NOLOAD) != nullptr);
}

CASE(plugin_under_eager_loading, NEEDS_GPU) {
    setenv("CUDA_MODULE_LOADING", "EAGER", 1);
    int *out = new_output();
    const Plugin plugin(1);
    volatile int *flag = new_output();
    void *arguments[] = {&flag};
    *flag = 0;
    SEE(cudaLaunchKernel(spin_kernel, 1, 1, arguments, 0, new_stream(cudaStreamNonBlocking)));
    VALUE(plugin.run(out));
    *flag = 1;
    SEE(cudaDeviceSynchronize());
}

CASE(managed_variable, NEEDS_GPU) {
    const Plugin plugin(MANAGED_PLUGIN);
    VALUE(primary_state());
    int *variable = plugin.managed();
    VALUE(primary_state());
    VALUE(current_context() != nullptr);
    VALUE(*variable);
    *variable = 50;
    VALUE(plugin.run(new_output()));
    VALUE(*variable);

    void *address = nullptr;
    size_t size = 0;
    int value = 70;
    SEE(cudaGetSymbolAddress(&address, variable));
    SEE(cudaGetSymbolSize(&size, variable));
    VALUE(address == variable);
    VALUE(size);
    SEE(cudaMemcpyToSymbol(variable, &value, sizeof value, 0, cudaMemcpyHostToDevice));
    VALUE(plugin.run(new_output()));
    SEE(cudaMemcpyFromSymbol(&value, variable, sizeof value, 0, cudaMemcpyDeviceToHost));
    VALUE(value);

    heading("in another context");
    CUcontext other = new_user_context();
    VALUE(plugin.run(new_output()));
    MUST(DRIVER(cuCtxDestroy)(other));
    heading("after a reset");
    MUST(cudaDeviceReset());
    VALUE(plugin.run(new_output()));
    VALUE(plugin.managed() == variable);
    VALUE(*plugin.managed());
}
