// Sweeps a list, in SHARES processes at once. A call that crashes or hangs ends its
// process, and a new one goes on after it.
#include "every_call.h"

#include <map>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

constexpr int SHARES = 4;
constexpr unsigned PATIENCE_S = 5;

// Shared with the process that waits for this one.
struct Position {
    long tried;
    bool in_call;
    char text[200];
};
Position *position;
Props props;
long reached;
int share;

// Asking for more than the device has free can hang it.
bool asks_for_managed_memory(const std::string &text) {
    return text.rfind("cudaMallocManaged 1 ", 0) == 0 && text != "cudaMallocManaged 1 zero";
}

bool is_capturing(CUstream stream) {
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    return DRIVER(cuStreamIsCapturing)(stream, &capture) != CUDA_SUCCESS ||
           capture != CU_STREAM_CAPTURE_STATUS_NONE;
}

// Leaves the stream as it was found. Some absurd sizes are accepted and fault a moment later, which
// counts as a crash of that call.
void settle(CUstream stream, bool was_capturing) {
    CUgraph graph = nullptr;
    if (was_capturing)
        return;
    if (is_capturing(stream))
        DRIVER(cuStreamEndCapture)(stream, &graph);
    if (DRIVER(cuStreamSynchronize)(stream) / 100 == CUDA_ERROR_ILLEGAL_ADDRESS / 100)
        abort();
}

void sweep_share(void (*list)(const Props &, const Visitor &)) {
    position = static_cast<Position *>(
        mmap(nullptr, sizeof *position, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    for (;;) {
        int status = -1;
        if (fork() == 0) {
            props = make_props();
            list(props, [](const char *, Call call) { call(); });
            _exit(EXIT_SUCCESS);
        }
        wait(&status);
        if (status == 0)
            return;
        if (!position->in_call && !*position->text)
            _exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE);
        printf("%s%s -> crash\n", position->in_call ? "" : "after ", position->text);
        *position = {position->tried, false, ""};
    }
}

} // namespace

void sweep(void (*list)(const Props &, const Visitor &)) {
    const rlimit no_dumps = {0, 0};
    MUST(setrlimit(RLIMIT_CORE, &no_dumps));
    for (share = 0; share < SHARES; share++) {
        if (fork() == 0) {
            sweep_share(list);
            _exit(EXIT_SUCCESS);
        }
    }
    for (int status = 0; wait(&status) > 0;)
        MUST(status);
}

int count_use(const char *function) {
    static std::map<std::string, int> uses;
    return ++uses[function];
}

void try_bad_call(Parameter parameter, const char *value_name, Call call) {
    const std::string use = parameter.use == 1 ? "" : "#" + std::to_string(parameter.use);
    const std::string text =
        parameter.function + use + " " + std::to_string(parameter.index) + " " + value_name;
    reached++;
    if (reached <= position->tried || reached % SHARES != share || asks_for_managed_memory(text))
        return;
    *position = {reached, true, ""};
    snprintf(position->text, sizeof position->text, "%s", text.c_str());
    alarm(PATIENCE_S);
    cudaGetLastError();
    const bool was_capturing = is_capturing(props.stream);
    const int result = call();
    settle(CU_STREAM_PER_THREAD, false);
    settle(props.stream, was_capturing);
    settle(CU_STREAM_LEGACY, false);
    position->in_call = false;
    printf("%s -> %d\n", text.c_str(), result);
}
