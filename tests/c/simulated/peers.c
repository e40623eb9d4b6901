#include "check.h"

enum {
    SIZE = 4096
};

static int devices;
static int island;

static bool reachable(int device, int peer) {
    return device != peer && device / island == peer / island;
}

static void expect_only_access(int device, int peer) {
    for (int from = 0; from < devices; from++)
        for (int to = 0; to < devices; to++)
            EQUAL(sim_peer_enabled(from, to), from == device && to == peer);
}

static void expect_copies_across(int device, int peer) {
    unsigned char *sent = pattern(SIZE, (unsigned)(device * devices + peer));
    unsigned char received[SIZE] = {0};
    OK(cudaSetDevice(peer));
    void *far = device_memory(SIZE);
    OK(cudaSetDevice(device));
    void *near = device_memory(SIZE);
    OK(cudaMemcpy(near, sent, SIZE, cudaMemcpyHostToDevice));
    OK(cudaMemcpyPeer(far, peer, near, device, SIZE));
    OK(cudaMemset(near, 0, SIZE));
    OK(cudaMemcpyPeerAsync(near, device, far, peer, SIZE, NULL));
    OK(cudaMemcpy(received, near, SIZE, cudaMemcpyDeviceToHost));
    OK(memcmp(sent, received, SIZE));
    free(sent);
}

static void check_pair(int device, int peer) {
    const bool can = reachable(device, peer);
    int value = -1;
    OK(cudaSetDevice(device));
    CUcontext binding = current_context();
    OK(cudaDeviceCanAccessPeer(&value, device, peer));
    EQUAL(value, can);
    if (device != peer) {
        OK(cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrPerformanceRank, device, peer));
        EQUAL(value, device * 8 + peer);
    }
    EQUAL(cudaDeviceEnablePeerAccess(peer, 0), can ? 0 : cudaErrorPeerAccessUnsupported);
    expect_only_access(can ? device : -1, peer);
    if (can)
        EQUAL(cudaDeviceEnablePeerAccess(peer, 0), cudaErrorPeerAccessAlreadyEnabled);
    expect_copies_across(device, peer);
    EQUAL(cudaDeviceDisablePeerAccess(peer), can ? 0 : cudaErrorPeerAccessNotEnabled);
    expect_only_access(-1, -1);
    TRUE(current_context() == binding);
}

static void check_reset_ends_access(int device, int peer, int victim) {
    OK(cudaSetDevice(device));
    OK(cudaDeviceEnablePeerAccess(peer, 0));
    OK(cudaSetDevice(victim));
    OK(cudaDeviceReset());
    EQUAL(sim_primary_references(victim), 0);
    OK(cudaSetDevice(device));
    EQUAL(cudaDeviceDisablePeerAccess(peer), cudaErrorPeerAccessNotEnabled);
    OK(cudaDeviceEnablePeerAccess(peer, 0));
    OK(cudaDeviceDisablePeerAccess(peer));
}

static void check_pairs_from(int first) {
    for (int device = first; device < devices; device++) {
        for (int peer = first; peer < devices; peer++) {
            check_pair(device, peer);
            if (reachable(device, peer)) {
                check_reset_ends_access(device, peer, peer);
                check_reset_ends_access(device, peer, device);
            }
        }
    }
    for (int device = 0; device < devices; device++)
        EQUAL(sim_primary_references(device), device >= first);
}

static void check_topology(void) {
    set_number("SIM_DEVICES", devices);
    set_number("SIM_ISLAND", island);
    check_pairs_from(1);
    TRUE(!sim_primary_active(0));
    check_pairs_from(0);
}

CASE(peer_matrix) {
    for (devices = 2; devices <= 8; devices++)
        for (island = 1; island <= 8; island *= 2)
            in_child(check_topology);
}

CASE(peer_queries_start_no_device) {
    int value = 0;
    set_number("SIM_DEVICES", 3);
    OK(cudaDeviceCanAccessPeer(&value, 1, 2));
    OK(cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrAccessSupported, 1, 2));
    EQUAL(sim_calls("cuDevicePrimaryCtxRetain"), 0);
    OK(cudaSetDevice(1));
    EQUAL(cudaDeviceDisablePeerAccess(2), cudaErrorPeerAccessNotEnabled);
    TRUE(!sim_primary_active(2));
    OK(cudaDeviceEnablePeerAccess(2, 0));
    TRUE(sim_primary_active(2) && !sim_primary_active(0));
    EQUAL(current_device(), 1);
}

static void expect_no_last_error(void) {
    OK(cudaGetLastError());
}

CASE(enabling_twice_is_an_error_of_one_thread) {
    set_number("SIM_DEVICES", 2);
    OK(cudaDeviceEnablePeerAccess(1, 0));
    EQUAL(cudaDeviceEnablePeerAccess(1, 0), cudaErrorPeerAccessAlreadyEnabled);
    in_thread(expect_no_last_error);
    OK(cudaFree(NULL));
    EQUAL(cudaGetLastError(), cudaErrorPeerAccessAlreadyEnabled);
    OK(cudaGetLastError());
}

CASE(peer_extension) {
    devices = 4;
    set_number("SIM_DEVICES", devices);
    set_number("SIM_ISLAND", 3);
    EQUAL(cudaMalloc(NULL, 0), cudaErrorInvalidValue);
    OK(cudaDeviceReset());
    OK(cuCtxSetCurrent(NULL));

    EQUAL(cudartLiteSetPeerAccess(1, 4, 1), cudaErrorInvalidDevice);
    EQUAL(cudartLiteSetPeerAccess(-1, 1, 0), cudaErrorInvalidDevice);
    EQUAL(cudartLiteSetPeerAccess(1, 3, 1), cudaErrorPeerAccessUnsupported);
    EQUAL(cudartLiteSetPeerAccess(1, 1, 1), cudaErrorPeerAccessUnsupported);
    OK(cudartLiteSetPeerAccess(1, 3, 0));
    OK(cudartLiteSetPeerAccess(1, 2, 0));
    for (int device = 0; device < devices; device++)
        TRUE(!sim_primary_active(device));

    OK(cudartLiteSetPeerAccess(1, 2, 1));
    OK(cudartLiteSetPeerAccess(1, 2, 7));
    expect_only_access(1, 2);
    TRUE(!current_context());

    CUcontext own = NULL;
    OK(cuCtxCreate(&own, NULL, 0, 3));
    OK(cudartLiteSetPeerAccess(1, 2, 0));
    OK(cudartLiteSetPeerAccess(1, 2, 0));
    expect_only_access(-1, -1);
    sim_fail("cuCtxEnablePeerAccess", 0, CUDA_ERROR_TOO_MANY_PEERS);
    EQUAL(cudartLiteSetPeerAccess(2, 1, 1), cudaErrorTooManyPeers);
    TRUE(current_context() == own);
    for (int device = 0; device < devices; device++)
        EQUAL(sim_primary_references(device), device == 1 || device == 2);
    EQUAL(cudaGetLastError(), cudaErrorInvalidValue);
}
