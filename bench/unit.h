// Registers device code as nvcc's host code does.
#pragma once

#include <dlfcn.h>
#include <fatbinary_section.h>

struct Hooks {
    void **(*begin)(void *wrapper);
    void (*add_function)(void **, const void *, const char *, const char *, int, void *, void *,
                         void *, void *, void *);
    void (*end)(void **), (*unregister)(void **);

    explicit Hooks(void *library = RTLD_DEFAULT) {
        const auto find = [&](auto &hook, const char *name) {
            hook = reinterpret_cast<decltype(+hook)>(dlsym(library, name));
        };
        find(begin, "__cudaRegisterFatBinary");
        find(add_function, "__cudaRegisterFunction");
        find(end, "__cudaRegisterFatBinaryEnd");
        find(unregister, "__cudaUnregisterFatBinary");
    }
};

class Unit {
  public:
    Unit(const Hooks &hooks, const void *fatbin)
        : hooks_(hooks), wrapper_{FATBINC_MAGIC, FATBINC_VERSION,
                                  static_cast<const unsigned long long *>(fatbin), nullptr},
          handle_(hooks.begin(&wrapper_)) {}
    Unit(const Unit &) = delete;
    Unit &operator=(const Unit &) = delete;
    ~Unit() {
        hooks_.unregister(handle_);
    }
    void add_kernel(const void *stub, const char *name) {
        hooks_.add_function(handle_, stub, name, name, -1, nullptr, nullptr, nullptr, nullptr,
                            nullptr);
    }
    void complete() {
        hooks_.end(handle_);
    }

  private:
    Hooks hooks_;
    __fatBinC_Wrapper_t wrapper_;
    void **handle_;
};
