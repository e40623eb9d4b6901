/* VDPAU. */
#include "runtime/api/forward.h"
#include "runtime/primary.h"

FORWARD(cudaVDPAUGetDevice, NEEDS_DRIVER, cuVDPAUGetDevice_v3010, (int *, device),
        (unsigned int, vdpau_device), (cudaVdpGetProcAddress *, look_up))

/* The driver's only public way to tie a context to VDPAU is to create one, which becomes
   current. */
cudaError_t cudaVDPAUSetVDPAUDevice(int device, unsigned int vdpau_device,
                                    cudaVdpGetProcAddress *look_up) {
    LOGGED(cudaVDPAUSetVDPAUDevice, device, vdpau_device, look_up);
    CUcontext context = NULL;
    CHECK(runtime_init());
    CHECK(primary_check_inactive(device));
    REQUIRE(look_up);
    return finish(
        driver.cuVDPAUCtxCreate_v3020(&context, CU_CTX_MAP_HOST, device, vdpau_device, look_up));
}

FORWARD(cudaGraphicsVDPAURegisterVideoSurface, NEEDS_CONTEXT,
        cuGraphicsVDPAURegisterVideoSurface_v3010, (struct cudaGraphicsResource **, resource),
        (unsigned int, surface), (unsigned int, flags))

FORWARD(cudaGraphicsVDPAURegisterOutputSurface, NEEDS_CONTEXT,
        cuGraphicsVDPAURegisterOutputSurface_v3010, (struct cudaGraphicsResource **, resource),
        (unsigned int, surface), (unsigned int, flags))
