#include "observe.h"

#include "leak_check.h"
#include "which_runtime.h"

#include <map>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace {

struct Case {
    unsigned traits;
    void (*body)();
};

unsigned running_traits;

std::map<std::string, Case> &cases() {
    static std::map<std::string, Case> all;
    return all;
}

// Keeps recordings independent of where the formatter breaks a line.
std::string tidy(std::string text) {
    for (size_t at = text.find("( "); at != std::string::npos; at = text.find("( ", at))
        text.erase(at + 1, 1);
    return text;
}

void list_cases() {
    for (const auto &[name, entry] : cases())
        printf("%s%s%s%s%s\n", name.c_str(), entry.traits & NEEDS_GPU ? " gpu" : "",
               entry.traits & PER_THREAD ? " per_thread" : "",
               entry.traits & NO_DRIVER ? " no_driver" : "",
               entry.traits & STAGED ? " staged" : "");
}

} // namespace

bool register_case(const char *name, unsigned traits, void (*body)()) {
    return cases().emplace(name, Case{traits, body}).second;
}

bool running_case_has(Traits trait) {
    return running_traits & trait;
}

void see_call(const char *text, Call call) {
    const int result = call();
    const int last = cudaGetLastError();
    if (last == result)
        printf("%s -> %d\n", tidy(text).c_str(), result);
    else
        printf("%s -> %d, last error %d\n", tidy(text).c_str(), result, last);
}

void see_value(const std::string &text, long long value) {
    printf("  %s = %lld\n", tidy(text).c_str(), value);
}

void see_local(const std::string &text, long long value) {
    printf("~ %s = %lld\n", tidy(text).c_str(), value);
}

void must_succeed(const char *text, int result) {
    if (result == 0)
        return;
    printf("set-up failed with %d: %s\n", result, text);
    _exit(EXIT_FAILURE);
}

void skip_case(const char *reason) {
    printf("%s\n", reason);
    _exit(77);
}

void heading(const std::string &text) {
    printf("# %s\n", text.c_str());
}

void in_thread(const std::function<void()> &body) {
    std::thread(body).join();
}

void in_child(const std::function<void()> &body) {
    const pid_t child = fork();
    if (child == 0) {
        skips_leak_check = true;
        body();
        exit(EXIT_SUCCESS);
    }
    int status = -1;
    waitpid(child, &status, 0);
    if (status != 0)
        see_value("child's wait status", status);
}

void *driver_symbol(const char *name) {
    static void *const driver = dlopen("libcuda.so.1", RTLD_NOW);
    // Cases name their streams explicitly when they call the driver, so one variant serves.
    std::string plain = name;
    plain = plain.substr(0, plain.find("_pt"));
    void *symbol = driver ? dlsym(driver, plain.c_str()) : nullptr;
    must_succeed(name, symbol == nullptr);
    return symbol;
}

int main(int argc, char **argv) {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    if (argc != 2 || cases().count(argv[1]) == 0) {
        list_cases();
        return argc == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    require_runtime(getenv("EXPECT_RUNTIME"));
    running_traits = cases()[argv[1]].traits;
    cases()[argv[1]].body();
    return EXIT_SUCCESS;
}
