// Makes each call of a list once for every bad value of every parameter, with the others valid, and
// then as it is written. The lists are included with CALL defined as here.
#pragma once

#include <cuda_runtime_api.h>

#include <climits>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <tuple>
#include <type_traits>

#define CALL(function, ...) ((void)visit, Swept(#function, &(function))(__VA_ARGS__))
#define CALL_ON(variant, function, ...) ((void)visit, Swept(#function, &(function))(__VA_ARGS__))

struct Props;
void sweep(void (*list)(const Props &,
                        const std::function<void(const char *, const std::function<int()> &)> &));
// Runs the call and prints its result, unless that is another process's turn.
void try_bad_call(const std::string &text, const std::function<int()> &call);
// Returns the name, numbered from its second use on.
std::string next_label(const char *name);

template <typename T, typename = void> constexpr bool is_complete = false;
template <typename T> constexpr bool is_complete<T, std::void_t<decltype(sizeof(T))>> = true;

template <typename T> T filled_with(int byte) {
    T object{};
    memset(static_cast<void *>(&object), byte, sizeof(T));
    return object;
}

template <typename T, typename Try> void for_each_bad_value(Try attempt) {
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
        : label_(next_label(name)), function_(function) {}

    void operator()(Parameters... arguments) const {
        spoil_each({arguments...}, std::index_sequence_for<Parameters...>());
        function_(arguments...);
    }

  private:
    using Arguments = std::tuple<Parameters...>;

    template <size_t... Places>
    void spoil_each([[maybe_unused]] const Arguments &valid,
                    std::index_sequence<Places...> /*all*/) const {
        (spoil<Places>(valid), ...);
    }

    template <size_t Place> void spoil(Arguments arguments) const {
        using Type = std::tuple_element_t<Place, Arguments>;
        for_each_bad_value<Type>([&](const char *name, Type value) {
            std::get<Place>(arguments) = value;
            try_bad_call(label_ + " " + std::to_string(Place) + " " + name,
                         [&] { return std::apply(function_, arguments); });
        });
    }

    std::string label_;
    cudaError_t (*function_)(Parameters...);
};
