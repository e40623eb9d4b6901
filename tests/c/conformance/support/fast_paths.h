// Asserts that our runtime took a fast path, if a setting asks for it. On the vendor's it does
// nothing.
#pragma once

#include <string>

// Returns 0 on the vendor's runtime.
unsigned long long read_counter(const std::string &name);
// Makes the copies after which the default settings stage too, and are then checked like the
// others.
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
