// A CUDA runtime opened by path, so that several can take turns in one process.
#pragma once

#include "unit.h"

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <string>

class Library {
  public:
    explicit Library(const std::string &path);
    // Returns NULL if the library lacks the name.
    void *find(const char *name) const;
    template <typename Function> Function *function(const char *name) const {
        return reinterpret_cast<Function *>(required(name));
    }

  protected:
    void *handle() const {
        return handle_;
    }

  private:
    void *required(const char *name) const;
    void *handle_;
};

// Two macros, so that cuda.h's macros expand to the versioned name before it is stringified.
#define FUNCTION_SPELLED(library, name) (library).function<decltype(name)>(#name)
#define FUNCTION(library, name) FUNCTION_SPELLED(library, name)

const Library &driver();
int allowed_cpus();
// Returns the path of an in-memory copy, which dlopen loads as a second, independent instance.
std::string private_copy_of(const std::string &path);
const std::string &kernel_fatbin();

class Contender : public Library {
  public:
    explicit Contender(const std::string &path);
    // Stands for the host stub of the kernel `count` in kernels.cu.
    const void *kernel() const {
        return this;
    }
    bool is_ours() const {
        return find("cudartLiteGetCounter") != nullptr;
    }
    // Only our runtime has counters.
    unsigned long long counter(const char *name) const;

  private:
    Unit unit_;
};

// Ends the benchmark: a figure from a run with a failed call or a wrong byte is worthless.
[[noreturn]] void fail(const std::string &what);
inline void require(bool condition, const std::string &what) {
    if (!condition)
        fail(what);
}
#define MUST(call) ((call) == 0 ? void() : fail(#call))
