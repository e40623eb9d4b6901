// Device objects that the workloads share. They are created through the driver, so they favour
// neither runtime.
#pragma once

#include "contender.h"

struct Objects {
    CUstream stream = nullptr;
    CUevent event = nullptr;
    CUkernel count = nullptr, count_after = nullptr, compare = nullptr;
    CUdeviceptr counter = 0;
    unsigned *pinned = nullptr;

    Objects();
    // These two wait for the device.
    void clear_counter() const;
    unsigned read_counter() const;
};

Objects &objects();
void synchronize();
CUstream new_stream();
char *device_memory(size_t size);
char *pinned_memory(size_t size);
char *untouched_pages(size_t size);
