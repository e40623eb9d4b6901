/* __device__, __constant__ and __managed__ variables. */
#include "runtime/api/copy/symbol.h"
#include "runtime/api/variants.h"
#include "runtime/convert/copy_request.h"
#include "runtime/kernels/kernel_rules.h"

cudaError_t cudaGetSymbolAddress(void **address, const void *symbol) {
    LOGGED(cudaGetSymbolAddress, address, symbol);
    CUdeviceptr found = 0;
    size_t size = 0;
    CHECK(enter_context());
    CHECK(variable_result(locate_variable(symbol, &found, &size)));
    REQUIRE(address);
    *address = (void *)found;
    return cudaSuccess;
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
    LOGGED(cudaGetSymbolSize, size, symbol);
    CUdeviceptr address = 0;
    size_t found = 0;
    CHECK(enter_context());
    CHECK(variable_result(locate_variable(symbol, &address, &found)));
    REQUIRE(size);
    *size = found;
    return cudaSuccess;
}

static Status locate_part(const void *symbol, size_t offset, size_t size, enum cudaMemcpyKind kind,
                          enum cudaMemcpyKind host_kind, void **part) {
    CUdeviceptr address = 0;
    size_t whole = 0;
    TRY(enter_context());
    TRY(variable_result(locate_variable(symbol, &address, &whole)));
    if (offset > whole || size > whole - offset)
        return cudaErrorInvalidValue;
    if (kind != host_kind && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
        return cudaErrorInvalidMemcpyDirection;
    *part = (void *)(address + offset);
    return cudaSuccess;
}

Status locate_symbol_target(const void *symbol, size_t offset, size_t size,
                            enum cudaMemcpyKind kind, void **to) {
    return locate_part(symbol, offset, size, kind, cudaMemcpyHostToDevice, to);
}

Status locate_symbol_source(const void *symbol, size_t offset, size_t size,
                            enum cudaMemcpyKind kind, void **from) {
    return locate_part(symbol, offset, size, kind, cudaMemcpyDeviceToHost, from);
}

static Status copy_to_symbol(const void *symbol, const void *from, size_t size, size_t offset,
                             enum cudaMemcpyKind kind, Ordering ordering) {
    void *to = NULL;
    if (size == 0)
        return enter_context();
    TRY(locate_symbol_target(symbol, offset, size, kind, &to));
    return copy_bytes(to, from, size, kind, ordering);
}

static Status copy_from_symbol(void *to, const void *symbol, size_t size, size_t offset,
                               enum cudaMemcpyKind kind, Ordering ordering) {
    void *from = NULL;
    if (size == 0)
        return enter_context();
    TRY(locate_symbol_source(symbol, offset, size, kind, &from));
    return copy_bytes(to, from, size, kind, ordering);
}

DEFINE_BLOCKING_AND_ASYNC(cudaMemcpyToSymbol, cudaMemcpyToSymbol_ptds, cudaMemcpyToSymbolAsync,
                          cudaMemcpyToSymbolAsync_ptsz,
                          copy_to_symbol(symbol, from, size, offset, kind, ordering),
                          (const void *, symbol), (const void *, from), (size_t, size),
                          (size_t, offset), (enum cudaMemcpyKind, kind))

DEFINE_BLOCKING_AND_ASYNC(cudaMemcpyFromSymbol, cudaMemcpyFromSymbol_ptds,
                          cudaMemcpyFromSymbolAsync, cudaMemcpyFromSymbolAsync_ptsz,
                          copy_from_symbol(to, symbol, size, offset, kind, ordering), (void *, to),
                          (const void *, symbol), (size_t, size), (size_t, offset),
                          (enum cudaMemcpyKind, kind))
