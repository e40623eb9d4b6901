// A conformance case only prints what it observes. The output is compared with that on NVIDIA's
// runtime.
#pragma once

#include "call.h"

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <functional>
#include <string>

enum Traits : unsigned {
    PORTABLE = 0,
    NEEDS_GPU = 1,  // runs device code, or depends on what the simulated driver does not model
    PER_THREAD = 2, // also run as a per-thread default stream build
    NO_DRIVER = 4,  // never recorded: compared live, under each kind of unusable driver
    STAGED = 8,     // needs staged copies, so the default settings get a test of their own
};

bool register_case(const char *name, unsigned traits, void (*body)());
bool running_case_has(Traits trait);

#define CASE(name, traits)                                                           \
    static void case_##name();                                                       \
    static const bool registered_##name = register_case(#name, traits, case_##name); \
    static void case_##name()

void see_call(const char *text, Call call);
void see_value(const std::string &text, long long value);
void must_succeed(const char *text, int result);
// Ends a case that this machine cannot run.
[[noreturn]] void skip_case(const char *reason);
void heading(const std::string &text);

// Prints a runtime call's result, then reads the last error and prints it too if it differs.
#define SEE(...) SEE_AS(#__VA_ARGS__, __VA_ARGS__)
#define SEE_AS(text, ...) see_call(text, [&]() -> int { return __VA_ARGS__; })
// Prints any integer expression, and leaves the last error alone.
#define VALUE(...) see_value(#__VA_ARGS__, static_cast<long long>(__VA_ARGS__))
// Set-up: silent unless it fails, which ends the case.
#define MUST(...) must_succeed(#__VA_ARGS__, __VA_ARGS__)

// A line that depends on the machine: compared between the runtimes on a GPU, never recorded.
void see_local(const std::string &text, long long value);
#define LOCAL(...) see_local(#__VA_ARGS__, static_cast<long long>(__VA_ARGS__))

void in_thread(const std::function<void()> &body);
// Runs the body in a forked child that ends through exit(), and prints its status unless 0.
void in_child(const std::function<void()> &body);

// The driver is opened by hand so that the program also starts without one.
void *driver_symbol(const char *name);
#define DRIVER_SPELLED(function) reinterpret_cast<decltype(&(function))>(driver_symbol(#function))
#define DRIVER(function) DRIVER_SPELLED(function)
