#include "contender.h"

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <fstream>
#include <iterator>
#include <sched.h>
#include <sys/mman.h>

void fail(const std::string &what) {
    fprintf(stderr, "benchmark failed: %s\n", what.c_str());
    _Exit(EXIT_FAILURE);
}

Library::Library(const std::string &path) : handle_(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) {
    require(handle_ != nullptr, "cannot open " + path);
}

void *Library::find(const char *name) const {
    return dlsym(handle_, name);
}

void *Library::required(const char *name) const {
    void *address = find(name);
    require(address != nullptr, std::string("no function ") + name);
    return address;
}

const Library &driver() {
    static const Library library("libcuda.so.1");
    return library;
}

int allowed_cpus() {
    cpu_set_t mask;
    MUST(sched_getaffinity(0, sizeof mask, &mask));
    return CPU_COUNT(&mask);
}

static std::string contents_of(const std::string &path) {
    std::ifstream file(path, std::ios::binary);
    require(file.good(), "cannot read " + path);
    return {std::istreambuf_iterator<char>(file), {}};
}

std::string private_copy_of(const std::string &path) {
    std::string copy = "/proc/self/fd/" + std::to_string(memfd_create("control", MFD_CLOEXEC));
    std::ofstream(copy, std::ios::binary) << contents_of(path);
    return copy;
}

const std::string &kernel_fatbin() {
    static const std::string fatbin = contents_of(KERNEL_FATBIN);
    return fatbin;
}

Contender::Contender(const std::string &path)
    : Library(path), unit_(Hooks(handle()), kernel_fatbin().data()) {
    unit_.add_kernel(kernel(), "count");
    unit_.complete();
    MUST(FUNCTION(*this, cudaSetDevice)(0));
}

unsigned long long Contender::counter(const char *name) const {
    unsigned long long value = 0;
    MUST(function<int(const char *, unsigned long long *)>("cudartLiteGetCounter")(name, &value));
    return value;
}
