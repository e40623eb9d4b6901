// Checks by its counter that our runtime took a fast path, if the settings turn that path on.
// Checks nothing on NVIDIA's runtime.
#pragma once

#include <string>

// Returns 0 on NVIDIA's runtime.
unsigned long long read_counter(const std::string &name);
// With fewer than three, the default settings stage no copy.
bool may_have_fewer_cpus_than(int count);
// Copies enough for the default settings to start staging, and checks that they did. From then on
// ExpectRoute checks copies under the default settings too.
void pay_for_staging();

// Ends the case unless the named counter rose by exactly `count` during this object's life.
// "wait.slept" stands for the sum of the wait counters.
class ExpectRoute {
  public:
    explicit ExpectRoute(std::string counter, unsigned count = 1);
    ExpectRoute(const ExpectRoute &) = delete;
    ExpectRoute &operator=(const ExpectRoute &) = delete;
    ~ExpectRoute();

  private:
    std::string counter_;
    unsigned long long expected_;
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
