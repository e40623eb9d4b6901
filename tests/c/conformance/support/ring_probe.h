// Asserts which route a large copy took on our runtime. On the vendor's it does nothing.
#pragma once

// Ends the case unless the named counter rose by exactly `copies` during this object's life.
class ExpectRoute {
  public:
    explicit ExpectRoute(const char *counter, unsigned copies = 1);
    ExpectRoute(const ExpectRoute &) = delete;
    ExpectRoute &operator=(const ExpectRoute &) = delete;
    ~ExpectRoute();

  private:
    const char *counter_;
    unsigned long long expected_;
};

// Prints a copy's result, and checks its route.
#define SEE_ROUTE(counter, ...)                    \
    do {                                           \
        const ExpectRoute expected_route(counter); \
        SEE_AS(#__VA_ARGS__, __VA_ARGS__);         \
    } while (0)
