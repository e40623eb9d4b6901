/* Calls that need a second GPU, a video engine or Tegra. */
#include "unmodelled.h"

static int vdpau_look_up(unsigned device, unsigned id, void **function) {
    return device && id && function;
}

CASE(vdpau) {
    int device = 0;
    cudaGraphicsResource_t resource = NULL;
    set_number("SIM_DEVICES", 2);
    PASSES_ON(cudaVDPAUGetDevice(&device, 5, vdpau_look_up), "cuVDPAUGetDevice", AT(&device), 5,
              AT(vdpau_look_up));
    EQUAL(cudaVDPAUSetVDPAUDevice(2, 5, vdpau_look_up), cudaErrorInvalidDevice);
    OK(cudaVDPAUSetVDPAUDevice(1, 5, vdpau_look_up));
    const SimCall call = sim_last_unmodelled_call();
    OK(strcmp(call.function, "cuVDPAUCtxCreate"));
    TRUE((int)call.arguments[2] == 1 && (int)call.arguments[3] == 5 &&
         call.arguments[4] == AT(vdpau_look_up));
    PASSES_ON(cudaGraphicsVDPAURegisterVideoSurface(&resource, 6, 1),
              "cuGraphicsVDPAURegisterVideoSurface", AT(&resource), 6, 1);
    PASSES_ON(cudaGraphicsVDPAURegisterOutputSurface(&resource, 7, 2),
              "cuGraphicsVDPAURegisterOutputSurface", AT(&resource), 7, 2);
}

CASE(tegra_and_video_calls) {
    cudaEvent_t event = NULL;
    cudaArray_t plane = NULL;
    void *function = NULL;
    const char *name = "name";
    PASSES_ON(cudaEventCreateFromEGLSync(&event, fake(1), 1), "cuEventCreateFromEGLSync",
              AT(&event), AT(fake(1)), 1);
    PASSES_ON(cudaDeviceGetNvSciSyncAttributes(fake(1), 0, 2), "cuDeviceGetNvSciSyncAttributes",
              AT(fake(1)), 0, 2);
    PASSES_ON(cudaArrayGetPlane(&plane, fake(2), 1), "cuArrayGetPlane", AT(&plane), AT(fake(2)), 1);
    PASSES_ON(cudaLibraryGetUnifiedFunction(&function, fake(3), name),
              "cuLibraryGetUnifiedFunction", AT(&function), AT(fake(3)), AT(name));
}

static CUDA_MEMCPY3D_PEER copied;

static CUresult note_copy(const CUDA_MEMCPY3D_PEER *copy) {
    copied = *copy;
    return CUDA_SUCCESS;
}

CASE(boxes_and_atomics_between_devices) {
    const struct cudaMemcpy3DPeerParms box = {.srcPtr = {fake(1), 64, 0, 4},
                                              .srcDevice = 2,
                                              .dstPtr = {fake(2), 32, 0, 8},
                                              .dstDevice = 3,
                                              .extent = {16, 2, 3}};
    const enum cudaAtomicOperation operation = cudaAtomicOperationCAS;
    unsigned capability = 0;
    set_number("SIM_DEVICES", 4);
    sim_provide("cuMemcpy3DPeer", 4000, (void *)note_copy);
    OK(cudaSetDevice(1));
    OK(cudaMemcpy3DPeer(&box));
    EQUAL(current_device(), 1);
    TRUE(!sim_primary_active(0) && copied.srcDevice == AT(fake(1)) && copied.dstHeight == 8);
    OK(cudaSetDevice(2));
    TRUE(copied.srcContext == current_context());
    OK(cudaSetDevice(3));
    TRUE(copied.dstContext == current_context());
    PASSES_ON(cudaDeviceGetP2PAtomicCapabilities(&capability, &operation, 1, 2, 3),
              "cuDeviceGetP2PAtomicCapabilities", AT(&capability), AT(&operation), 1, 2, 3);
}

CASE(choosing_a_device) {
    struct cudaDeviceProp wanted = {.name = "Simulated GPU 2"};
    int device = -1;
    set_number("SIM_DEVICES", 3);
    OK(cudaChooseDevice(&device, &wanted));
    EQUAL(device, 2);
    wanted.name[0] = '\0';
    OK(cudaChooseDevice(&device, &wanted));
    EQUAL(device, 0);
}
