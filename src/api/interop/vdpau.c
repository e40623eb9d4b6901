/* VDPAU. */
#include "api/entry.h"
#include "runtime/primary.h"

cudaError_t cudaVDPAUGetDevice(int *device, unsigned int vdpau_device,
                               cudaVdpGetProcAddress *look_up) {
    LOGGED(cudaVDPAUGetDevice, device, vdpau_device, look_up);
    CHECK(runtime_init());
    return finish(driver.cuVDPAUGetDevice_v3010(device, vdpau_device, look_up));
}

/* The driver's only public way to tie a context to VDPAU is to create one, which becomes current.
 */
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

cudaError_t cudaGraphicsVDPAURegisterVideoSurface(struct cudaGraphicsResource **resource,
                                                  unsigned int surface, unsigned int flags) {
    LOGGED(cudaGraphicsVDPAURegisterVideoSurface, resource, surface, flags);
    CHECK(enter_context());
    return finish(driver.cuGraphicsVDPAURegisterVideoSurface_v3010(resource, surface, flags));
}

cudaError_t cudaGraphicsVDPAURegisterOutputSurface(struct cudaGraphicsResource **resource,
                                                   unsigned int surface, unsigned int flags) {
    LOGGED(cudaGraphicsVDPAURegisterOutputSurface, resource, surface, flags);
    CHECK(enter_context());
    return finish(driver.cuGraphicsVDPAURegisterOutputSurface_v3010(resource, surface, flags));
}
