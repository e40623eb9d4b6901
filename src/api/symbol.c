/* __device__, __constant__ and __managed__ variables. */
#include "api/memcpy.h"

cudaError_t cudaGetSymbolAddress(void **address, const void *symbol) {
    CUdeviceptr found = 0;
    size_t size = 0;
    CHECK(enter_context());
    CHECK(locate_variable(symbol, &found, &size));
    REQUIRE(address);
    *address = (void *)found;
    return cudaSuccess;
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
    CUdeviceptr address = 0;
    size_t found = 0;
    CHECK(enter_context());
    CHECK(locate_variable(symbol, &address, &found));
    REQUIRE(size);
    *size = found;
    return cudaSuccess;
}

static Status locate_part(const void *symbol, size_t offset, size_t size, void **part) {
    CUdeviceptr address = 0;
    size_t whole = 0;
    TRY(locate_variable(symbol, &address, &whole));
    if (offset > whole || size > whole - offset)
        return cudaErrorInvalidValue;
    *part = (void *)(address + offset);
    return cudaSuccess;
}

static Status check_kind(enum cudaMemcpyKind kind, enum cudaMemcpyKind host_kind) {
    const bool valid =
        kind == host_kind || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault;
    return valid ? cudaSuccess : cudaErrorInvalidMemcpyDirection;
}

static Status copy_to_symbol(const void *symbol, const void *from, size_t size, size_t offset,
                             enum cudaMemcpyKind kind, Ordering ordering) {
    void *to = NULL;
    TRY(enter_context());
    if (size == 0)
        return cudaSuccess;
    TRY(locate_part(symbol, offset, size, &to));
    TRY(check_kind(kind, cudaMemcpyHostToDevice));
    return copy_bytes(to, from, size, kind, ordering);
}

static Status copy_from_symbol(void *to, const void *symbol, size_t size, size_t offset,
                               enum cudaMemcpyKind kind, Ordering ordering) {
    void *from = NULL;
    TRY(enter_context());
    if (size == 0)
        return cudaSuccess;
    TRY(locate_part(symbol, offset, size, &from));
    TRY(check_kind(kind, cudaMemcpyDeviceToHost));
    return copy_bytes(to, from, size, kind, ordering);
}

BLOCKING_TWINS(cudaMemcpyToSymbol,
               (const void *symbol, const void *from, size_t size, size_t offset,
                enum cudaMemcpyKind kind),
               copy_to_symbol, (symbol, from, size, offset, kind))

BLOCKING_TWINS(cudaMemcpyFromSymbol,
               (void *to, const void *symbol, size_t size, size_t offset, enum cudaMemcpyKind kind),
               copy_from_symbol, (to, symbol, size, offset, kind))

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size,
                                    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream) {
    return finish(copy_to_symbol(symbol, from, size, offset, kind, ASYNC_ON(stream)));
}
PTSZ_TWIN(cudaMemcpyToSymbolAsync,
          (const void *symbol, const void *from, size_t size, size_t offset,
           enum cudaMemcpyKind kind, cudaStream_t stream),
          (symbol, from, size, offset, kind, stream))

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream) {
    return finish(copy_from_symbol(to, symbol, size, offset, kind, ASYNC_ON(stream)));
}
PTSZ_TWIN(cudaMemcpyFromSymbolAsync,
          (void *to, const void *symbol, size_t size, size_t offset, enum cudaMemcpyKind kind,
           cudaStream_t stream),
          (to, symbol, size, offset, kind, stream))
