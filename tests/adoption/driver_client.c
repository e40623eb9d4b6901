/* Copies through the driver API alone, as bindings do, and prints how many copies were staged.
   Its argument is the name by which it opens the driver. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum {
    SIZE = 5 << 20
};

typedef int LookUp(const char *name, void **function, int version, long flags);
typedef int Function(long, long, long);
static LookUp *look_up;

static int call(const char *name, long first, long second, long third) {
    void *function = NULL;
    return look_up(name, &function, 11080, 0) || ((Function *)function)(first, second, third);
}

int main(int argc, char **argv) {
    static char sent[SIZE] = "first", received[SIZE];
    long context = 0;
    long memory = 0;
    long staged = -1;
    void *driver = dlopen(argc > 1 ? argv[1] : "libcuda.so.1", RTLD_NOW);
    if (!driver)
        return 35;
    look_up = (LookUp *)dlsym(driver, "cuGetProcAddress");
    sent[SIZE - 1] = 1;
    if (call("cuInit", 0, 0, 0) || call("cuDevicePrimaryCtxRetain", (long)&context, 0, 0) ||
        call("cuCtxSetCurrent", context, 0, 0) || call("cuMemAlloc", (long)&memory, SIZE, 0) ||
        call("cuMemcpyHtoD", memory, (long)sent, SIZE) ||
        call("cuMemcpyDtoH", (long)received, memory, SIZE) || memcmp(sent, received, SIZE) != 0)
        return 1;
    Function *count = (Function *)dlsym(driver, "cudartLiteGetFrontCounter");
    if (count)
        count((long)"ring.copies", (long)&staged, 0);
    printf(staged < 0 ? "no front\n" : "staged %ld\n", staged);
    return 0;
}
