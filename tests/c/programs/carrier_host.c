/* Has no runtime itself. Opens two plug-ins that each carry one, and prints their kernels'
   stamps. */
#include "program.h"

#include <glob.h>
#include <pthread.h>
#include <unistd.h>

enum {
    ROUNDS = 20,
    INVALID_DEVICE = 101
};

static void *open_plugin(const char *name) {
    void *plugin = dlopen(name, RTLD_NOW | RTLD_GLOBAL);
    MUST(!plugin);
    return plugin;
}

static int call(void *plugin, const char *function) {
    return ((int (*)(void))dlsym(plugin, function))();
}

static int count_lines(const char *pattern, const char *start, const char *part) {
    char line[512];
    int count = 0;
    glob_t files;
    MUST(glob(pattern, 0, NULL, &files));
    for (size_t i = 0; i < files.gl_pathc; i++) {
        FILE *file = fopen(files.gl_pathv[i], "r");
        if (!file)
            continue;
        while (fgets(line, sizeof line, file))
            count += strncmp(line, start, strlen(start)) == 0 && strstr(line, part);
        fclose(file);
    }
    globfree(&files);
    return count;
}

static int workers(void) {
    return count_lines("/proc/self/task/*/comm", "cudart-copy", "");
}

/* Our pinned pages are not inherited by children. So are some of the driver's, whose number may
   vary a little. */
static int staging_mappings(void) {
    return count_lines("/proc/self/smaps", "VmFlags:", " dc ");
}

/* That thread has no context. */
static void *close_plugin(void *plugin) {
    MUST(dlclose(plugin));
    return NULL;
}

int main(void) {
    MUST(setenv("CUDART_LITE_COPY_THREADS", "2", 1));
    void *first = open_plugin("libcarrier1.so");
    printf("%d", call(first, "carrier_work"));
    int mappings = 0;
    for (int round = 0; round < ROUNDS; round++) {
        pthread_t closer;
        void *second = open_plugin("libcarrier2.so");
        MUST(call(first, "carrier_fail") != INVALID_DEVICE);
        const int stamp = call(second, "carrier_work");
        MUST(call(second, "carrier_ring_copies") != 2);
        MUST(call(first, "carrier_last_error") != INVALID_DEVICE);
        const int with_both = staging_mappings();

        MUST(pthread_create(&closer, NULL, close_plugin, second) || pthread_join(closer, NULL));
        MUST(dlopen("libcarrier2.so", RTLD_NOW | RTLD_NOLOAD) != NULL);
        MUST(staging_mappings() >= with_both);
        if (round == 0) {
            printf(" %d\n", stamp);
            mappings = staging_mappings();
        }
        MUST(staging_mappings() >= mappings + ROUNDS / 2);
        /* A thread that has been joined may take a moment to leave the list. */
        while (workers() != 2)
            usleep(1000);
        call(first, "carrier_work");
    }
    MUST(call(first, "carrier_ring_copies") != 2 * (ROUNDS + 1));
    return EXIT_SUCCESS;
}
