/* Peer access between devices. */
#include "cudart_lite.h"
#include "driver/error_table.h"
#include "driver/streams.h"
#include "runtime/api/forward.h"
#include "runtime/primary.h"

static Status check_pair(int device, int peer) {
    TRY(runtime_init());
    TRY(check_device(device));
    return check_device(peer);
}

cudaError_t cudaDeviceCanAccessPeer(int *can_access, int device, int peer) {
    LOGGED(cudaDeviceCanAccessPeer, can_access, device, peer);
    CHECK(check_pair(device, peer));
    return finish(driver.cuDeviceCanAccessPeer(can_access, device, peer));
}

FORWARD(cudaDeviceGetP2PAttribute, NEEDS_DRIVER, cuDeviceGetP2PAttribute, (int *, value),
        (enum cudaDeviceP2PAttr, attribute, CUdevice_P2PAttribute), (int, source),
        (int, destination))

static Status enter_primary_with_peer(int peer) {
    int device = 0;
    TRY(enter_context());
    TRY(context_primary_device(&device));
    return check_device(peer);
}

static Status enable_towards(int peer) {
    CUcontext context = NULL;
    TRY(primary_acquire(peer, &context));
    return driver.cuCtxEnablePeerAccess(context, 0);
}

static Status disable_towards(int peer) {
    CUcontext context = NULL;
    TRY(primary_if_active(peer, &context));
    return context ? (Status)driver.cuCtxDisablePeerAccess(context) : cudaErrorPeerAccessNotEnabled;
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned int flags) {
    LOGGED(cudaDeviceEnablePeerAccess, peer, flags);
    CHECK(enter_primary_with_peer(peer));
    REQUIRE(flags == 0);
    return finish(enable_towards(peer));
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
    LOGGED(cudaDeviceDisablePeerAccess, peer);
    CHECK(enter_primary_with_peer(peer));
    return finish(disable_towards(peer));
}

static Status set_peer_access(int device, int peer, bool enabled) {
    CUcontext context = NULL;
    int reachable = 0;
    TRY(check_pair(device, peer));
    TRY(driver.cuDeviceCanAccessPeer(&reachable, device, peer));
    if (!reachable)
        return enabled ? cudaErrorPeerAccessUnsupported : cudaSuccess;
    TRY(enabled ? primary_acquire(device, &context) : primary_if_active(device, &context));
    if (!context)
        return cudaSuccess;
    TRY(driver.cuCtxPushCurrent(context));
    const Status status = enabled ? enable_towards(peer) : disable_towards(peer);
    pop_context();
    const bool so_already =
        status == cudaErrorPeerAccessAlreadyEnabled || status == cudaErrorPeerAccessNotEnabled;
    return so_already ? cudaSuccess : status;
}

cudaError_t cudartLiteSetPeerAccess(int device, int peer, int enabled) {
    return to_runtime_error(set_peer_access(device, peer, enabled != 0));
}

FORWARD(cudaDeviceGetP2PAtomicCapabilities, NEEDS_DRIVER, cuDeviceGetP2PAtomicCapabilities,
        (unsigned int *, capabilities),
        (const enum cudaAtomicOperation *, operations, const CUatomicOperation *),
        (unsigned int, count), (int, source), (int, destination))
