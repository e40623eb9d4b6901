// Refers to a callable that returns an error code, and must not outlive it. The tests wrap
// thousands of lambdas, and a std::function for each would double their compile time.
#pragma once

class Call {
  public:
    template <typename Callable>
    Call(const Callable &callable)
        : callable_(&callable), invoke_([](const void *erased) -> int {
              return (*static_cast<const Callable *>(erased))();
          }) {}

    int operator()() const {
        return invoke_(callable_);
    }

  private:
    const void *callable_;
    int (*invoke_)(const void *);
};
