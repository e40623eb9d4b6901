#include "runtime/kernels/loader.h"

static Status fill_managed_slots(Fatbin *fatbin) {
    for (Symbol *symbol = fatbin->symbols; symbol; symbol = symbol->next_in_fatbin) {
        if (symbol->kind != SYMBOL_MANAGED || symbol->handle)
            continue;
        CUdeviceptr address = 0;
        TRY(driver.cuLibraryGetManaged(&address, NULL, fatbin->library, symbol->name));
        *symbol->managed_slot = (void *)address;
        symbol->handle = fatbin->library;
        registry_publish(symbol, (void *)address);
    }
    return cudaSuccess;
}

static Status load_library(Fatbin *fatbin) {
    TRY(fatbin->barred);
    if (!fatbin->library) {
        /* The image stays mapped until it is unregistered, so the driver need not copy it. */
        CUlibraryOption option = CU_LIBRARY_BINARY_IS_PRESERVED;
        void *value = (void *)1;
        CUlibrary library = NULL;
        TRY(driver.cuLibraryLoadData(&library, fatbin->origin.wrapper, NULL, NULL, 0, &option,
                                     &value, 1));
        fatbin->library = library;
    }
    return fatbin->has_managed ? fill_managed_slots(fatbin) : cudaSuccess;
}

static Status load_handle(Symbol *symbol) {
    Fatbin *fatbin = symbol->fatbin;
    CUkernel kernel = NULL;
    if (symbol->handle)
        return cudaSuccess;
    if (symbol->kind == SYMBOL_KERNEL) {
        TRY(driver.cuLibraryGetKernel(&kernel, fatbin->library, symbol->name));
        TRY(registry_add_way_back(fatbin, kernel, symbol->address));
    }
    symbol->handle = kernel ? (void *)kernel : (void *)fatbin->library;
    return cudaSuccess;
}

/* `symbol` may be NULL. A failure is not cached, since it may be a temporary lack of memory. */
static Status load(Fatbin *fatbin, Symbol *symbol) {
    if (runtime.forked)
        return cudaErrorInitializationError;
    pthread_mutex_lock(&fatbin->load_lock);
    Status status = load_library(fatbin);
    if (status == 0 && symbol)
        status = load_handle(symbol);
    pthread_mutex_unlock(&fatbin->load_lock);
    return status;
}

Status load_fatbin(Fatbin *fatbin) {
    return load(fatbin, NULL);
}

/* Loads the symbol and fills in the view's handle, which is still NULL. */
static Status load_symbol(const void *address, SymbolView *view) {
    Symbol *symbol = registry_hold_symbol(address);
    if (!symbol)
        return cudaErrorCudartUnloading;
    const Status status = load(symbol->fatbin, symbol);
    view->handle = symbol->handle;
    registry_release(symbol->fatbin);
    return status;
}

static Status not_found(Status error) {
    return registration_was_lost ? cudaErrorMemoryAllocation : error;
}

Status kernel_for_stub(const void *stub, CUkernel *kernel) {
    SymbolView view;
    if (!symbol_table_peek(stub, &view) || view.kind != SYMBOL_KERNEL)
        return not_found(cudaErrorInvalidDeviceFunction);
    if (!view.handle)
        TRY(load_symbol(stub, &view));
    *kernel = view.handle;
    return cudaSuccess;
}

Status kernel_for_entry(const void *entry, CUkernel *kernel) {
    const Status status = kernel_for_stub(entry, kernel);
    if (status != cudaErrorInvalidDeviceFunction || !entry)
        return status;
    *kernel = (CUkernel)entry;
    return cudaSuccess;
}

Status function_for_entry(const void *entry, CUfunction *function) {
    CUkernel kernel = NULL;
    TRY(kernel_for_entry(entry, &kernel));
    return driver.cuKernelGetFunction(function, kernel);
}

const void *stub_for_kernel(CUkernel kernel) {
    SymbolView view;
    return symbol_table_peek(kernel, &view) && view.kind == SYMBOL_LOADED_KERNEL ? view.handle
                                                                                 : NULL;
}

Status locate_variable(const void *symbol, CUdeviceptr *address, size_t *size) {
    SymbolView view;
    if (!symbol_table_peek(symbol, &view) ||
        (view.kind != SYMBOL_VARIABLE && view.kind != SYMBOL_MANAGED))
        return not_found(cudaErrorInvalidSymbol);
    if (!view.handle)
        TRY(load_symbol(symbol, &view));
    if (view.kind == SYMBOL_MANAGED)
        return driver.cuLibraryGetManaged(address, size, view.handle, view.name);
    return driver.cuLibraryGetGlobal(address, size, view.handle, view.name);
}

void consider_new_fatbins(void) {
    CUmoduleLoadingMode mode = CU_MODULE_LAZY_LOADING;
    driver.cuModuleGetLoadingMode(&mode);
    /* A fatbin stays listed while it loads, so other threads wait for eager loading too. */
    for (Fatbin *fatbin = registry_hold_new(); fatbin; fatbin = registry_hold_new()) {
        /* A load failure is ignored here, and reported when the fatbin is first used. */
        if (mode == CU_MODULE_EAGER_LOADING || fatbin->has_managed)
            load_fatbin(fatbin);
        registry_mark_considered(fatbin);
        registry_release(fatbin);
    }
}
