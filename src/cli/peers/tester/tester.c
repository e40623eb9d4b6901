/* The tester's start, and its loop over the command's requests. */
#include "cli/peers/tester/tester.h"

#include "cli/options.h"
#include "driver/error_table.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

struct Calls cu;
Device devices[MOST_CARDS];

/* PTX, so that it loads on any device. */
static const char KERNEL[] =
    ".version 7.0\n.target sm_50\n.address_size 64\n"
    ".visible .entry cudart_lite_move(.param .u64 to, .param .u64 from) {\n"
    ".reg .b32 block, size, thread, word; .reg .b64 first, at;\n"
    "mov.u32 block, %ctaid.x;\n"
    "mov.u32 size, %ntid.x;\n"
    "mov.u32 thread, %tid.x;\n"
    "mad.lo.u32 thread, block, size, thread;\n"
    "ld.param.u64 first, [from];\n"
    "mad.wide.u32 at, thread, 4, first;\n"
    "ld.u32 word, [at];\n"
    "ld.param.u64 first, [to];\n"
    "mad.wide.u32 at, thread, 4, first;\n"
    "st.u32 [at], word;\n"
    "ret; }\n";

#define LOOK_UP(name, version) \
    cu.name = (__typeof__(name) *)or_missing(driver_look_up(#name, version, false));

static CUresult missing(void) {
    return CUDA_ERROR_NOT_SUPPORTED;
}

static AnyFunction or_missing(AnyFunction function) {
    return function ? function : (AnyFunction)missing;
}

static CUresult start_driver(void) {
    if (!cu.cuInit) {
        TRY(driver_load(driver_open()));
        EVERY_CALL(LOOK_UP)
    }
    return cu.cuInit(0);
}

static CUresult start_device(int ordinal) {
    static CUkernel kernel;
    Device *device = &devices[ordinal];
    CUlibrary library = NULL;
    TRY(cu.cuDevicePrimaryCtxRetain(&device->context, ordinal));
    TRY(cu.cuCtxSetCurrent(device->context));
    if (!kernel) {
        TRY(cu.cuLibraryLoadData(&library, KERNEL, NULL, NULL, 0, NULL, NULL, 0));
        TRY(cu.cuLibraryGetKernel(&kernel, library, "cudart_lite_move"));
    }
    TRY(cu.cuKernelGetFunction(&device->kernel, kernel));
    TRY(cu.cuStreamCreate(&device->stream, CU_STREAM_NON_BLOCKING));
    TRY(cu.cuMemAlloc(&device->own, TRIAL_BYTES));
    return cu.cuMemAlloc(&device->offered, TRIAL_BYTES);
}

static CUresult describe_link(const Request *request, Reply *reply) {
    int offered = 0;
    int atomics = 0;
    TRY(cu.cuDeviceCanAccessPeer(&offered, request->device, request->owner));
    if (offered)
        cu.cuDeviceGetP2PAttribute(&atomics, CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED,
                                   request->device, request->owner);
    reply->offers_access = offered;
    reply->has_native_atomics = atomics;
    return CUDA_SUCCESS;
}

static CUresult answer(const Request *request, Reply *reply) {
    CardNames *names = &reply->names;
    if (request->task != TELL_VERSION)
        TRY(start_driver());
    switch (request->task) {
    case TELL_VERSION:
        reply->number = driver_peek_version();
        return CUDA_SUCCESS;
    case COUNT_CARDS:
        return cu.cuDeviceGetCount(&reply->number);
    case DESCRIBE_CARD:
        TRY(cu.cuDeviceGetUuid((CUuuid *)names->uuid, request->device));
        return cu.cuDeviceGetPCIBusId(names->bus_id, sizeof names->bus_id, request->device);
    case DESCRIBE_LINK:
        return describe_link(request, reply);
    case START_DEVICE:
        return start_device(request->device);
    case PREPARE_TRIAL:
        return prepare_trial(request, reply);
    case RUN_TRIAL:
        return run_trial(request, reply);
    case END_TRIAL:
        return end_trial(request, reply);
    case TIME_HOST_LINK:
        return time_host_link(request, reply);
    case TIME_PEER_LINK:
        return time_peer_link(request, reply);
    }
    return CUDA_ERROR_INVALID_VALUE;
}

/* An error that leaves every context working came from a lack of support or room. */
static bool are_contexts_sound(void) {
    for (const Device *device = devices; device < devices + MOST_CARDS; device++)
        if (device->context &&
            (cu.cuCtxSetCurrent(device->context) != 0 || cu.cuCtxSynchronize() != 0))
            return false;
    return true;
}

/* A tester that hangs on a dead link must not outlive an interrupted command. */
int serve_as_tester(void) {
    Request request;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    while (recv(STDIN_FILENO, &request, sizeof request, 0) == sizeof request) {
        Reply reply = {0};
        const CUresult result = answer(&request, &reply);
        if (result != CUDA_SUCCESS)
            snprintf(reply.error, sizeof reply.error, "%s", error_name(to_runtime_error(result)));
        reply.refused = result != CUDA_SUCCESS && are_contexts_sound();
        if (send(STDIN_FILENO, &reply, sizeof reply, MSG_NOSIGNAL) != sizeof reply)
            break;
    }
    return EXIT_SUCCESS;
}
