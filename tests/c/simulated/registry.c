/* Registration, loading and unloading of fatbins. */
#include "check.h"
#include "fake_unit.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static Wrapper first = WRAPPER(1);
static Wrapper second = WRAPPER(2);
static char stubs[50000];

static void expect_launch(const void *entry, int image) {
    OK(launch(entry));
    EQUAL(sim_last_launch().image, image);
}

CASE(fatbins_load_on_first_use) {
    void **used = register_kernel(&first, &stubs[0], "used");
    void **unused = register_kernel(&second, &stubs[1], "unused");
    EQUAL(sim_calls("cuInit"), 0);
    OK(cudaFree(NULL));
    EQUAL(sim_live_libraries(), 0);
    expect_launch(&stubs[0], 1);
    expect_launch(&stubs[0], 1);
    OK(strcmp(sim_last_launch().name, "used"));
    EQUAL(sim_live_libraries(), 1);
    EQUAL(sim_calls("cuLibraryGetKernel"), 1);
    __cudaUnregisterFatBinary(used);
    __cudaUnregisterFatBinary(unused);
    EQUAL(sim_live_libraries(), 0);
    EQUAL(launch(&stubs[0]), cudaErrorInvalidResourceHandle);
}

CASE(eager_loading_comes_with_the_next_call) {
    static Wrapper broken;
    OK(setenv("CUDA_MODULE_LOADING", "EAGER", 1));
    register_kernel(&first, &stubs[0], "first");
    register_kernel(&broken, &stubs[2], "broken");
    OK(cudaFree(NULL));
    EQUAL(sim_live_libraries(), 1);
    __cudaUnregisterFatBinary(register_kernel(&second, &stubs[1], "gone at once"));
    register_kernel(&second, &stubs[1], "second");
    EQUAL(sim_live_libraries(), 1);
    OK(cudaSetDevice(0));
    EQUAL(sim_live_libraries(), 2);
    OK(cudaGetLastError());
    EQUAL(launch(&stubs[2]), cudaErrorInvalidKernelImage);
}

CASE(a_cached_handle_survives_a_failed_load) {
    const dim3 one = {1, 1, 1};
    cudaKernel_t cached = NULL;
    register_kernel(&first, &stubs[0], "kernel");
    sim_fail("cuLibraryLoadData", 0, CUDA_ERROR_OUT_OF_MEMORY);
    const cudaError_t found = __cudaGetKernel(&cached, &stubs[0]);
    /* CUDA 12 loads nothing until the launch. */
    EQUAL(CUDART_VERSION < 13000 ? launch(cached) : found, cudaErrorMemoryAllocation);
    OK(__cudaLaunchKernel(cached, one, one, NULL, 0, NULL));
    EQUAL(sim_last_launch().image, 1);
}

CASE(launch_arguments_arrive) {
    void *arguments[1];
    cudaLaunchAttribute attribute = {.id = cudaLaunchAttributePriority};
    const cudaLaunchConfig_t config = {{2, 3, 4}, {5, 6, 7}, 8, cudaStreamPerThread, &attribute, 1};
    register_kernel(&first, stubs, "kernel");
    for (int form = 0; form < 3; form++) {
        if (form == 2)
            OK(cudaLaunchKernelExC(&config, stubs, arguments));
        else
            OK((form ? cudaLaunchCooperativeKernel : cudaLaunchKernel)(
                stubs, config.gridDim, config.blockDim, arguments, 8, config.stream));
        const SimLaunch seen = sim_last_launch();
        OK(memcmp(&seen.config, (unsigned[]){2, 3, 4, 5, 6, 7, 8}, 7 * sizeof(unsigned)));
        TRUE(seen.config.hStream == CU_STREAM_PER_THREAD && seen.arguments == arguments);
        EQUAL(seen.config.attrs, form == 2 ? &attribute : NULL);
    }
}

CASE(variables_live_on_each_device) {
    static int shadow;
    void *addresses[2];
    set_number("SIM_DEVICES", 2);
    void **fatbin = register_kernel(&first, stubs, "kernel");
    __cudaRegisterVar(fatbin, (char *)&shadow, "shadow", "shadow", 0, sizeof shadow, 0, 0);
    for (int device = 0; device < 2; device++) {
        OK(cudaSetDevice(device));
        OK(cudaGetSymbolAddress(&addresses[device], &shadow));
        OK(cudaMemcpyToSymbol(&shadow, &device, sizeof device, 8, cudaMemcpyHostToDevice));
        OK(cudaFuncSetAttribute(stubs, cudaFuncAttributeMaxDynamicSharedMemorySize, 1));
    }
    for (int device = 0; device < 2; device++) {
        int value = -1;
        OK(cudaMemcpy(&value, (char *)addresses[device] + 8, sizeof value, cudaMemcpyDefault));
        EQUAL(value, device);
    }
    /* The offset wraps to before the variable, so the driver must not see this copy. */
    EQUAL(cudaMemcpyToSymbol(&shadow, addresses, 8, SIZE_MAX - 3, cudaMemcpyHostToDevice),
          cudaErrorInvalidValue);
    EQUAL(sim_calls("cuMemcpyHtoD"), 2);
    EQUAL(cudaGetSymbolAddress(NULL, &shadow), cudaErrorInvalidValue);
    EQUAL(cudaGetSymbolSize(NULL, &shadow), cudaErrorInvalidValue);
}

CASE(managed_slots_are_filled_before_use) {
    void *slots[2] = {NULL, NULL};
    void *address = NULL;
    void **fatbin = __cudaRegisterFatBinary(&first);
    __cudaRegisterManagedVar(fatbin, &slots[0], "one", "one", 0, 4, 0, 0);
    __cudaRegisterManagedVar(fatbin, &slots[1], "two", "two", 0, 4, 0, 0);
    __cudaRegisterFatBinaryEnd(fatbin);
    EQUAL(__cudaInitModule(NULL), 0);
    EQUAL(sim_calls("cuInit"), 0);
    sim_fail("cuLibraryGetManaged", 1, CUDA_ERROR_OUT_OF_MEMORY);
    OK(cudaFree(NULL));
    TRUE(!slots[0] != !slots[1]);
    EQUAL(__cudaInitModule(fatbin), 1);
    for (int i = 0; i < 2; i++) {
        OK(cudaGetSymbolAddress(&address, slots[i]));
        TRUE(address == slots[i]);
    }
    __cudaUnregisterFatBinary(fatbin);
    EQUAL(cudaGetSymbolAddress(&address, slots[0]), cudaErrorInvalidSymbol);
}

CASE(the_first_registration_of_an_address_wins) {
    void **earlier = register_kernel(&first, stubs, "shared");
    void **later = register_kernel(&second, stubs, "shared");
    for (size_t i = 1; i < 1000; i++)
        add_kernel(later, &stubs[i], "makes the table grow");
    expect_launch(stubs, 1);
    __cudaUnregisterFatBinary(earlier);
    expect_launch(stubs, 2);
}

/* A compiler that runs inside the program keeps its wrappers outside any file. */
CASE(a_unit_made_at_run_time_keeps_its_address) {
    Wrapper on_stack = WRAPPER(3);
    Wrapper *on_heap = malloc(sizeof *on_heap);
    TRUE(on_heap);
    *on_heap = second;
    void **earliest = register_kernel(&on_stack, stubs, "shared");
    void **later = register_kernel(on_heap, stubs, "shared");
    void **last = register_kernel(&first, stubs, "shared");
    expect_launch(stubs, 3);
    __cudaUnregisterFatBinary(last);
    __cudaUnregisterFatBinary(earliest);
    expect_launch(stubs, 2);
    __cudaUnregisterFatBinary(later);
    free(on_heap);
}

CASE(the_earliest_that_is_left_takes_over) {
    static Wrapper wrappers[40];
    static int images[40];
    void **fatbins[40];
    for (int i = 0; i < 40; i++) {
        images[i] = i;
        wrappers[i] = (Wrapper){0x466243b1, 1, &images[i], NULL};
        fatbins[i] = register_kernel(&wrappers[i], stubs, "shared");
        for (int own = 1; own <= 20; own++)
            add_kernel(fatbins[i], &stubs[20 * i + own], "own");
    }
    for (int gone = 0, earliest = 0; gone < 40; gone++) {
        const int next = gone * 17 % 40;
        while (!fatbins[earliest])
            earliest++;
        expect_launch(stubs, earliest);
        for (int own = 1; own <= 20; own++)
            expect_launch(&stubs[20 * next + own], next);
        __cudaUnregisterFatBinary(fatbins[next]);
        fatbins[next] = NULL;
    }
    EQUAL(launch(stubs), cudaErrorInvalidResourceHandle);
}

static void swap_plugins(bool unregister) {
    const void *previous_stub = NULL;
    int reuses = 0;
    for (int round = 0; round < 1000; round++) {
        const int number = 1 + round / 2 % 2;
        void *plugin = dlopen(number == 1 ? "libfake_plugin1.so" : "libfake_plugin2.so", RTLD_NOW);
        TRUE(plugin);
        void **fatbin = ((void **(*)(void))dlsym(plugin, "plugin_register"))();
        const void *stub = dlsym(plugin, "plugin_stub");
        expect_launch(stub, number);
        reuses += stub == previous_stub;
        previous_stub = stub;
        if (unregister)
            __cudaUnregisterFatBinary(fatbin);
        OK(dlclose(plugin));
    }
    TRUE(reuses > 900);
}

CASE(plugins_reuse_addresses) {
    swap_plugins(true);
    EQUAL(sim_live_libraries(), 0);
}

CASE(plugins_reuse_addresses_without_unregistering) {
    swap_plugins(false);
}

CASE(a_closed_plugin_gives_way_with_nothing_mapped_in_its_place) {
    Wrapper on_stack = WRAPPER(3);
    void *plugin = dlopen("libfake_plugin1.so", RTLD_NOW);
    TRUE(plugin);
    ((void **(*)(void))dlsym(plugin, "plugin_register"))();
    const void *stub = dlsym(plugin, "plugin_stub");
    expect_launch(stub, 1);
    OK(dlclose(plugin));
    void **newcomer = register_kernel(&on_stack, stub, "newcomer");
    expect_launch(stub, 3);
    __cudaUnregisterFatBinary(newcomer);
}

static atomic_bool churning = true;

static void *launch_while_churning(void *unused) {
    do
        expect_launch(stubs, 1);
    while (churning && cudaDeviceSynchronize() == cudaSuccess);
    return unused;
}

CASE(lookups_hold_while_the_table_changes) {
    pthread_t threads[4];
    register_kernel(&first, stubs, "steady");
    for (int i = 0; i < 4; i++)
        OK(pthread_create(&threads[i], NULL, launch_while_churning, NULL));
    for (size_t count = 100; count < sizeof stubs; count += count / 8) {
        void **fatbin = __cudaRegisterFatBinary(&second);
        for (size_t i = 1; i <= count; i++)
            add_kernel(fatbin, &stubs[i], "passing");
        __cudaRegisterFatBinaryEnd(fatbin);
        expect_launch(&stubs[count], 2);
        __cudaUnregisterFatBinary(fatbin);
    }
    churning = false;
    for (int i = 0; i < 4; i++)
        OK(pthread_join(threads[i], NULL));
    EQUAL(sim_live_libraries(), 1);
}

static void **loading;

static void register_and_launch_another(void) {
    register_kernel(&second, &stubs[1], "another");
    expect_launch(&stubs[1], 2);
}

static void unregister_the_loading_fatbin(void) {
    __cudaUnregisterFatBinary(loading);
}

static void meanwhile(void) {
    in_thread(register_and_launch_another);
    in_child(unregister_the_loading_fatbin);
}

CASE(a_slow_load_holds_up_neither_threads_nor_children) {
    loading = register_kernel(&first, stubs, "slow");
    sim_intercept("cuLibraryLoadData", 0, meanwhile);
    expect_launch(stubs, 1);
    EQUAL(sim_live_libraries(), 2);
}

static pthread_t latecomer;

static void *launch_the_same_kernel(void *unused) {
    expect_launch(stubs, 1);
    return unused;
}

static void let_another_thread_arrive(void) {
    OK(pthread_create(&latecomer, NULL, launch_the_same_kernel, NULL));
    usleep(100000);
}

CASE(threads_that_arrive_together_load_a_fatbin_once) {
    register_kernel(&first, stubs, "kernel");
    sim_intercept("cuLibraryLoadData", 0, let_another_thread_arrive);
    expect_launch(stubs, 1);
    OK(pthread_join(latecomer, NULL));
    EQUAL(sim_calls("cuLibraryLoadData") + sim_calls("cuLibraryGetKernel"), 2);
}

/* Returns the heap that the registrations took. */
static size_t register_many(int fatbins, char *stubs) {
    enum {
        KERNELS_EACH = 48
    };
    Wrapper *wrappers = calloc((size_t)fatbins, sizeof *wrappers);
    int *images = calloc((size_t)fatbins, sizeof *images);
    if (!wrappers || !images)
        abort();
    const size_t before = heap_in_use();
    for (int i = 0; i < fatbins; i++) {
        images[i] = i;
        wrappers[i] = (Wrapper){0x466243b1, 1, &images[i], NULL};
        void **fatbin = __cudaRegisterFatBinary(&wrappers[i]);
        for (int kernel = 0; kernel < KERNELS_EACH; kernel++)
            add_kernel(fatbin, &stubs[i * KERNELS_EACH + kernel], "kernel");
        __cudaRegisterFatBinaryEnd(fatbin);
    }
    const size_t taken = heap_in_use() - before;
    for (int i = 0; i < fatbins; i += 7) {
        OK(launch(&stubs[i * KERNELS_EACH + i % KERNELS_EACH]));
        EQUAL(sim_last_launch().image, i);
    }
    return taken;
}

CASE(ten_times_pytorchs_registration_takes_ten_times_the_memory) {
    static char few[450 * 48];
    static char many[4500 * 48];
    const size_t once = register_many(450, few);
    TRUE(register_many(4500, many) <= 12 * once);
}
