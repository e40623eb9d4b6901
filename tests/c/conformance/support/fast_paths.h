// Checks by its counter that our runtime took a fast path, if the settings turn that path on.
// Checks nothing on NVIDIA's runtime.
#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <string>

// Returns 0 on NVIDIA's runtime.
unsigned long long read_counter(const std::string &name);
// With fewer than three, the default settings stage no copy.
bool may_have_fewer_cpus_than(int count);
// True on our runtime or the front, unless the number of workers is set.
bool stages_by_default();
// Repeats the copy until it is staged.
void rehearse(const std::function<int()> &copy);
// Copies until the default settings stage both directions in the stream's context.
void pay_for_staging(char *device, size_t size, cudaStream_t stream);
void pay_for_staging();
// Makes the test report a skip, once its output has been compared.
void note_missed_path();

// Ends the case unless the named counter rose by exactly `count` during this object's life. A copy
// that the default settings declined is a missed path. "wait.parked" stands for the sum of the wait
// counters.
class ExpectRoute {
  public:
    explicit ExpectRoute(std::string counter, unsigned count = 1);
    ExpectRoute(const ExpectRoute &) = delete;
    ExpectRoute &operator=(const ExpectRoute &) = delete;
    ~ExpectRoute();

  private:
    std::string counter_;
    unsigned long long expected_, declined_before_;
};

// Prints a call's result, and checks its route.
#define SEE_ROUTE(counter, ...)                    \
    do {                                           \
        const ExpectRoute expected_route(counter); \
        SEE_AS(#__VA_ARGS__, __VA_ARGS__);         \
    } while (0)

// The same for a call that must not take the route.
#define SEE_NO_ROUTE(counter, ...)                    \
    do {                                              \
        const ExpectRoute expected_route(counter, 0); \
        SEE_AS(#__VA_ARGS__, __VA_ARGS__);            \
    } while (0)
