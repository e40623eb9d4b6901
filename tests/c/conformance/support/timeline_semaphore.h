// Vulkan's headers are not needed for so little: a timeline semaphore that the host can read.
#pragma once

#include "observe.h"

#include <cstdint>
#include <dlfcn.h>

class TimelineSemaphore {
  public:
    TimelineSemaphore() : loader_(dlopen("libvulkan.so.1", RTLD_NOW)) {
        const struct {
            Header header;
            const char *name;
            unsigned version;
            const char *engine;
            unsigned engine_version, api;
        } application = {{0}, "", 0, "", 0, 1U << 22 | 2U << 12};
        const struct {
            Header header;
            unsigned flags;
            const void *application;
            Names layers, extensions;
        } instance_info = {{1}, 0, &application, {}, {}};
        void *instance = nullptr;
        void *gpu = nullptr;
        unsigned count = 1;
        if (!loader_ || call("vkCreateInstance", &instance_info, nullptr, &instance) != 0 ||
            call("vkEnumeratePhysicalDevices", instance, &count, &gpu) < 0 || !gpu)
            skip_case("no Vulkan device");
        const float priority = 1;
        const char *const extension = "VK_KHR_external_semaphore_fd";
        const struct {
            Header header;
            unsigned enabled;
        } timelines = {{1000207000}, 1};
        const struct {
            Header header;
            unsigned flags, family, count;
            const float *priorities;
        } queue = {{2}, 0, 0, 1, &priority};
        const struct {
            Header header;
            unsigned flags, queue_count;
            const void *queues;
            Names layers, extensions;
            void *features;
        } device_info = {{3, &timelines}, 0, 1, &queue, {}, {1, &extension}, nullptr};
        MUST(call("vkCreateDevice", gpu, &device_info, nullptr, &device_));
        const struct {
            Header header;
            unsigned type;
            uint64_t value;
        } timeline = {{1000207002}, 1, 0};
        const struct {
            Header header;
            unsigned handle_types;
        } exported = {{1000077000, &timeline}, 1};
        const struct {
            Header header;
            unsigned flags;
        } semaphore_info = {{9, &exported}, 0};
        MUST(call("vkCreateSemaphore", device_, &semaphore_info, nullptr, &semaphore_));
    }
    int descriptor() const {
        const struct {
            Header header;
            void *semaphore;
            unsigned handle_type;
        } request = {{1000079001}, semaphore_, 1};
        const auto look_up = reinterpret_cast<void *(*)(void *, const char *)>(
            dlsym(loader_, "vkGetDeviceProcAddr"));
        int descriptor = -1;
        MUST(reinterpret_cast<int (*)(void *, const void *, int *)>(
            look_up(device_, "vkGetSemaphoreFdKHR"))(device_, &request, &descriptor));
        return descriptor;
    }
    uint64_t value() const {
        uint64_t value = 0;
        MUST(call("vkGetSemaphoreCounterValue", device_, semaphore_, &value));
        return value;
    }

  private:
    struct Header {
        int type;
        const void *next = nullptr;
    };
    struct Names {
        unsigned count;
        const char *const *names;
    };
    template <typename... Arguments> int call(const char *name, Arguments... arguments) const {
        return reinterpret_cast<int (*)(Arguments...)>(dlsym(loader_, name))(arguments...);
    }
    void *loader_;
    void *device_ = nullptr;
    void *semaphore_ = nullptr;
};
