/* Another process opens memory through a file in /proc. Events cannot be opened. */
#include "model.h"

#include <fcntl.h>
#include <linux/memfd.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct {
    bool is_valid;
    int process, file, device;
    size_t size;
} Export;

static bool back_with(Allocation *memory, int file) {
    return mmap(memory->bytes, memory->size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file,
                0) != MAP_FAILED;
}

CUresult cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr address) {
    ENTER_CONTEXT();
    Allocation *memory = find_allocation(address);
    VALID(memory);
    if (!memory->shared_file) {
        /* glibc 2.17, which releases are built for, has no wrapper. */
        memory->shared_file = (int)syscall(SYS_memfd_create, "shared", MFD_CLOEXEC);
        NEED(write(memory->shared_file, memory->bytes, memory->size) == (ssize_t)memory->size &&
                 back_with(memory, memory->shared_file),
             OUT_OF_MEMORY);
    }
    const Export export = {true, getpid(), memory->shared_file, memory->device, memory->size};
    *handle = (CUipcMemHandle){0};
    memcpy(handle, &export, sizeof export);
    return CUDA_SUCCESS;
}

CUresult cuIpcGetEventHandle(CUipcEventHandle *handle, CUevent event) {
    ENTER_CONTEXT();
    NEED(event && (event->flags & CU_EVENT_INTERPROCESS), INVALID_HANDLE);
    memset(handle, 1, sizeof *handle);
    return CUDA_SUCCESS;
}

CUresult cuIpcOpenMemHandle(CUdeviceptr *address, CUipcMemHandle handle, unsigned flags) {
    ENTER_CONTEXT();
    VALID(address && handle.reserved[0] && flags == CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
    Export export;
    char path[64];
    memcpy(&export, &handle, sizeof export);
    const int device = current_context()->device;
    NEED(export.process != getpid(), INVALID_CONTEXT);
    NEED(export.device == device || reaches(device, export.device), PEER_ACCESS_UNSUPPORTED);
    snprintf(path, sizeof path, "/proc/%d/fd/%d", export.process, export.file);
    TRY(allocate(address, export.size, DEVICE, current_context()));
    Allocation *memory = find_allocation(*address);
    memory->is_imported = true;
    memory->device = export.device;
    memory->shared_file = open(path, O_RDWR | O_CLOEXEC);
    NEED(back_with(memory, memory->shared_file), MAP_FAILED);
    return CUDA_SUCCESS;
}

CUresult cuIpcOpenEventHandle(CUevent *event, CUipcEventHandle handle) {
    ENTER_CONTEXT();
    NEED(event && handle.reserved[0], MAP_FAILED);
    return CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuIpcCloseMemHandle(CUdeviceptr address) {
    ENTER_CONTEXT();
    Allocation *memory = find_allocation(address);
    VALID(memory && memory->is_imported);
    await_context(current_context());
    release(memory);
    return CUDA_SUCCESS;
}
