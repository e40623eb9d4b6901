// Makes each call of a list once for every bad value of every parameter, with the others valid, and
// then as it is written. The lists are included with CALL defined as here.
#pragma once

#include "call.h"

#include <cuda_runtime_api.h>

#include <climits>
#include <cstdint>
#include <cstring>
#include <functional>
#include <type_traits>

#define CALL(function, ...) ((void)visit, Swept(#function, &(function))(__VA_ARGS__))
#define CALL_ON(variant, function, ...) ((void)visit, Swept(#function, &(function))(__VA_ARGS__))

struct Props;
void sweep(void (*list)(const Props &, const std::function<void(const char *, Call)> &));

// A list may call one function several times, and `use` tells those calls apart.
struct Parameter {
    const char *function;
    int use, index;
};
// Returns 1 for the first use of a function, then 2, and so on.
int count_use(const char *function);
// Runs the call and prints its result, unless another process of the sweep is to do that.
void try_bad_call(Parameter parameter, const char *value_name, Call call);

template <typename T, typename = void> constexpr bool is_complete = false;
template <typename T> constexpr bool is_complete<T, std::void_t<decltype(sizeof(T))>> = true;

template <typename T> T filled_with(int byte) {
    T object{};
    memset(static_cast<void *>(&object), byte, sizeof(T));
    return object;
}

// `call` reads `argument` by reference. So this is instantiated once for each type, and not for
// each parameter of each function, which keeps the lists quick to compile.
template <typename T> void try_bad_values(Parameter parameter, T &argument, Call call) {
    const T valid = argument;
    const auto attempt = [&](const char *value_name, T value) {
        argument = value;
        try_bad_call(parameter, value_name, call);
        argument = valid;
    };
    using Target = std::remove_cv_t<std::remove_pointer_t<T>>;
    if constexpr (!std::is_pointer_v<T>) {
        attempt("zero", filled_with<T>(0));
        attempt("ones", filled_with<T>(UCHAR_MAX));
        attempt("large", filled_with<T>(0x40));
    } else {
        attempt("zero", nullptr);
        if constexpr (std::is_class_v<Target> && is_complete<Target>) {
            Target zeros = filled_with<Target>(0);
            Target ones = filled_with<Target>(UCHAR_MAX);
            attempt("to zeros", &zeros);
            attempt("to ones", &ones);
        }
    }
}

template <typename... Parameters> class Swept {
  public:
    Swept(const char *name, cudaError_t (*function)(Parameters...))
        : name_(name), use_(count_use(name)), function_(function) {}

    void operator()(Parameters... arguments) const {
        const auto call = [&] { return function_(arguments...); };
        [[maybe_unused]] int index = 0;
        (try_bad_values({name_, use_, index++}, arguments, call), ...);
        call();
    }

  private:
    const char *name_;
    int use_;
    cudaError_t (*function_)(Parameters...);
};
