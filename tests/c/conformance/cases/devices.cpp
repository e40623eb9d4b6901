// Device queries, flags and limits, and peer calls with one device.
#include "fixtures.h"

#include <cstring>

CASE(device_arguments, PORTABLE) {
    int number = -7;
    cudaDeviceProp properties;
    SEE(cudaGetDeviceCount(&number));
    VALUE(number);
    SEE(cudaGetDeviceCount(nullptr));
    SEE(cudaGetDevice(nullptr));
    SEE(cudaGetDeviceFlags(nullptr));
    SEE(cudaSetDevice(-1));
    SEE(cudaSetDevice(1));
    SEE(cudaGetDeviceProperties(&properties, 1));
    SEE(cudaGetDeviceProperties(nullptr, 0));
    SEE(cudaGetDeviceProperties(nullptr, 1));
    for (const int attribute : {-1, 0, 44, 92, 96, 102, 9999}) {
        VALUE(attribute);
        SEE(cudaDeviceGetAttribute(&number, static_cast<cudaDeviceAttr>(attribute), 0));
    }
    SEE(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 1));
    SEE(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, -1));
    SEE(cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 0));
    SEE(cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 1));
    SEE(cudaRuntimeGetVersion(&number));
    VALUE(number / 1000);
    SEE(cudaRuntimeGetVersion(nullptr));
    SEE(cudaDriverGetVersion(&number));
    LOCAL(number);
    SEE(cudaDriverGetVersion(nullptr));

    char bus_id[32] = "";
    SEE(cudaDeviceGetPCIBusId(bus_id, sizeof bus_id, 1));
    SEE(cudaDeviceGetPCIBusId(nullptr, sizeof bus_id, 0));
    SEE(cudaDeviceGetPCIBusId(bus_id, 0, 0));
    SEE(cudaDeviceGetPCIBusId(bus_id, sizeof bus_id, 0));
    LOCAL(checksum(bus_id, strlen(bus_id)));
    SEE(cudaDeviceGetByPCIBusId(&number, bus_id));
    VALUE(number);
    SEE(cudaDeviceGetByPCIBusId(&number, "00ff:ff:1f.0"));
    SEE(cudaDeviceGetByPCIBusId(&number, "nonsense"));
    SEE(cudaDeviceGetByPCIBusId(&number, nullptr));
    SEE(cudaDeviceGetByPCIBusId(nullptr, bus_id));

    int list[] = {0, 0};
    int unknown[] = {1};
    SEE(cudaSetValidDevices(list, 1));
    SEE(cudaSetValidDevices(list, 2));
    SEE(cudaSetValidDevices(list, -1));
    SEE(cudaSetValidDevices(list, 0));
    SEE(cudaSetValidDevices(unknown, 1));
    SEE(cudaSetValidDevices(nullptr, 1));
    VALUE(primary_state());
}

CASE(device_properties, PORTABLE) {
    struct {
        cudaDeviceProp properties;
        unsigned char guard[64];
    } guarded;
    memset(&guarded, 0xee, sizeof guarded);
    SEE(cudaGetDeviceProperties(&guarded.properties, 0));
    VALUE(Bytes(guarded.guard, guarded.guard + 64) == Bytes(64, 0xee));
    VALUE(guarded.properties.warpSize);
    VALUE(guarded.properties.maxThreadsDim[2]);
    VALUE(guarded.properties.reserved[0]);
    VALUE(guarded.properties.name[255]);
    for (size_t at = 0; at < sizeof guarded.properties; at += sizeof(int)) {
        int word = 0;
        memcpy(&word, reinterpret_cast<char *>(&guarded.properties) + at, sizeof word);
        see_local("properties at " + std::to_string(at), word);
    }
    for (int attribute = 1; attribute < 160; attribute++) {
        int value = -7;
        const int result =
            cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(attribute), 0);
        see_local("attribute " + std::to_string(attribute) + ", result " + std::to_string(result),
                  value);
    }
}

static unsigned device_flags() {
    unsigned flags = 99;
    MUST(cudaGetDeviceFlags(&flags));
    return flags;
}

CASE(device_flags, PORTABLE) {
    VALUE(device_flags());
    SEE(cudaSetDeviceFlags(3));
    VALUE(primary_state());
    SEE(cudaInitDevice(1, 0, 0));
    SEE(cudaInitDevice(0, 0, 2));
    SEE(cudaInitDevice(1, 0, 2));
    SEE(cudaInitDevice(0, 3, cudaInitDeviceFlagsAreValid));
    VALUE(primary_state());
    SEE(cudaInitDevice(0, cudaDeviceScheduleYield, cudaInitDeviceFlagsAreValid));
    VALUE(device_flags());
    SEE(cudaInitDevice(0, cudaDeviceScheduleSpin, 0));
    VALUE(device_flags());
    SEE(cudaInitDevice(0, 3, 0));
    SEE(cudaInitDevice(0, 9, cudaInitDeviceFlagsAreValid));
    VALUE(device_flags());
    SEE(cudaInitDevice(0, 1 << 20, cudaInitDeviceFlagsAreValid));
    VALUE(current_context() != nullptr);
    device_memory(16);
    for (const unsigned flags : {12U, 0U, 3U, 5U, 7U, 0x10U, 0x80U, 0x100U, 1U << 20, 8U}) {
        VALUE(flags);
        SEE(cudaSetDeviceFlags(flags));
        VALUE(device_flags());
    }
    SEE(cudaSetDeviceFlags(device_flags()));
}

CASE(device_limits, NEEDS_GPU) {
    for (int limit = -1; limit < 11; limit++) {
        size_t value = 7;
        VALUE(limit);
        SEE(cudaDeviceGetLimit(&value, static_cast<cudaLimit>(limit)));
        LOCAL(value);
        SEE(cudaDeviceSetLimit(static_cast<cudaLimit>(limit), value));
    }
    size_t size = 0;
    SEE(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
    SEE(cudaDeviceGetLimit(&size, cudaLimitStackSize));
    VALUE(size);
    SEE(cudaDeviceGetLimit(nullptr, cudaLimitStackSize));
    cudaFuncCache cache = cudaFuncCachePreferNone;
    SEE(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
    SEE(cudaDeviceSetCacheConfig(static_cast<cudaFuncCache>(9)));
    SEE(cudaDeviceGetCacheConfig(&cache));
    VALUE(cache);
    SEE(cudaDeviceGetCacheConfig(nullptr));
    int least = 7;
    int greatest = 7;
    SEE(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    VALUE(least);
    LOCAL(greatest);
    SEE(cudaDeviceGetStreamPriorityRange(nullptr, nullptr));
}

CASE(peer_with_one_device, PORTABLE) {
    int answer = -7;
    SEE(cudaDeviceCanAccessPeer(&answer, 0, 1));
    SEE(cudaDeviceCanAccessPeer(&answer, -1, 0));
    SEE(cudaDeviceCanAccessPeer(&answer, 1, 1));
    VALUE(answer);
    SEE(cudaDeviceCanAccessPeer(&answer, 0, 0));
    VALUE(answer);
    SEE(cudaDeviceCanAccessPeer(nullptr, 0, 0));
    SEE(cudaDeviceCanAccessPeer(nullptr, 0, 1));
    SEE(cudaDeviceGetP2PAttribute(&answer, cudaDevP2PAttrAccessSupported, 0, 0));
    SEE(cudaDeviceGetP2PAttribute(&answer, cudaDevP2PAttrAccessSupported, 0, 1));
    SEE(cudaDeviceGetP2PAttribute(nullptr, cudaDevP2PAttrAccessSupported, 0, 0));
    SEE(cudaDeviceEnablePeerAccess(0, 0));
    SEE(cudaDeviceEnablePeerAccess(1, 0));
    SEE(cudaDeviceEnablePeerAccess(0, 1));
    SEE(cudaDeviceEnablePeerAccess(1, 1));
    SEE(cudaDeviceDisablePeerAccess(0));
    SEE(cudaDeviceDisablePeerAccess(1));

    char *from = device_memory(256);
    char *to = device_memory(256);
    write_to(from, pattern(256, 1));
    SEE(cudaMemcpyPeer(to, 0, from, 0, 256));
    VALUE(read_back(to, 256) == pattern(256, 1));
    write_to(from, pattern(256, 2));
    SEE(cudaMemcpyPeerAsync(to, 0, from, 0, 256, new_stream()));
    VALUE(read_back(to, 256) == pattern(256, 2));
    SEE(cudaMemcpyPeer(to, 1, from, 0, 256));
    SEE(cudaMemcpyPeer(to, 0, from, -1, 256));
    SEE(cudaMemcpyPeerAsync(to, 1, from, 0, 256, nullptr));
    SEE(cudaMemcpyPeer(to, 1, from, 0, 0));
    SEE(cudaMemcpyPeerAsync(to, 1, from, 0, 0, nullptr));
    SEE(cudaMemcpyPeer(nullptr, 0, from, 0, 256));
    SEE(cudaMemcpyPeer(to, 0, from, 0, 257));
}

CASE(driver_entry_points, PER_THREAD | NEEDS_GPU) {
    void *address = untouched();
    auto status = static_cast<cudaDriverEntryPointQueryResult>(7);
    const auto look_up = [&](const char *name, unsigned version, unsigned long long flags) {
        address = untouched();
        status = static_cast<cudaDriverEntryPointQueryResult>(7);
        heading(std::string(name) + " at " + std::to_string(version) + ", flags " +
                std::to_string(flags));
        if (version)
            SEE(cudaGetDriverEntryPointByVersion(name, &address, version, flags, &status));
        else
            SEE(cudaGetDriverEntryPoint(name, &address, flags, &status));
        VALUE(status);
        VALUE(address == nullptr);
        VALUE(address == untouched());
    };
    for (const unsigned version : {0U, 12000U}) {
        for (const unsigned flags : {0U, 1U, 2U, 3U, 4U}) {
            void *per_thread = nullptr;
            MUST(DRIVER(cuGetProcAddress)("cuStreamQuery", &per_thread, 12000, 2, nullptr));
            look_up("cuStreamQuery", version, flags);
            VALUE(address == per_thread);
        }
        look_up("cuNoSuchThing", version, 0);
        look_up("cuCtxSynchronize", version, 0);
        VALUE(address == driver_symbol("cuCtxSynchronize"));
    }
    look_up("cuLibraryLoadData", 11000, 0);
    look_up("cuInit", 99000, 0);
    SEE(cudaGetDriverEntryPointByVersion("cuNoSuchThing", &address, 12000, 0, nullptr));
    SEE(cudaGetDriverEntryPoint("cuNoSuchThing", &address, 0, nullptr));
}

// Under a context of the program's own, the primary one shows whether a named device was started.
CASE(peer_copies_start_the_devices_named, PORTABLE) {
    for (const size_t size : {0, 1}) {
        for (const auto &[to, from] : {std::pair{0, 0}, {0, 5}, {5, 0}}) {
            for (const bool box : {false, true}) {
                in_child([&, to = to, from = from] {
                    new_user_context();
                    const cudaPitchedPtr rows = {device_memory(64), 8, 8, 1};
                    const cudaMemcpy3DPeerParms across = {
                        nullptr, {1, 0, 0}, rows, from, nullptr, {}, rows, to, {size, 1, 1}};
                    const int result = box ? cudaMemcpy3DPeer(&across)
                                           : cudaMemcpyPeer(rows.ptr, to, rows.ptr, from, size);
                    heading(listed(size, to, from, box, result, primary_state()));
                });
            }
        }
    }
}
