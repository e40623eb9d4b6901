/* Where the staging buffer and the worker threads are placed, on a machine whose /sys is made up.
 */
#include "round_trip.h"
#include "worker_threads.h"

#include <sched.h>

static const char *nodes[3];
static char cpu_list[32];

FILE *fopen(const char *path, const char *mode) {
    const char *text = strncmp(path, "/sys/devices/system/node/", 25) == 0 ? cpu_list : NULL;
    if (strncmp(path, "/sys/bus/pci/devices/0000:0", 27) == 0)
        text = nodes[path[27] - '0'];
    return text ? fmemopen((void *)text, strlen(text), "r") : NEXT(fopen)(path, mode);
}

static int mappings_that_prefer_a_node(void) {
    char line[512];
    int count = 0;
    FILE *maps = fopen("/proc/self/numa_maps", "r");
    if (!maps)
        exit(SKIPPED);
    while (fgets(line, sizeof line, maps))
        count += strstr(line, " prefer:") != NULL;
    fclose(maps);
    return count;
}

/* Each node has one CPU. */
static void copy_on_devices(int count, int workers) {
    cpu_set_t all;
    OK(sched_getaffinity(0, sizeof all, &all));
    if (CPU_COUNT(&all) < 2)
        exit(SKIPPED);
    snprintf(cpu_list, sizeof cpu_list, "4000-4003,%d\n", sched_getcpu());
    set_number("SIM_DEVICES", count);
    set_number("CUDART_LITE_COPY_THREADS", workers);
    for (int device = 0; device < count; device++) {
        OK(cudaSetDevice(device));
        ROUND_TRIP_BY("ring.copies");
    }
}

CASE(devices_of_one_node_share_its_workers) {
    nodes[0] = nodes[2] = "0\n";
    nodes[1] = "1\n";
    copy_on_devices(3, 1);
    EQUAL(await_sleeping_workers(2).on_one_cpu, 2);
}

CASE(the_staging_buffer_prefers_the_node) {
    nodes[0] = "0\n";
    copy_on_devices(1, 1);
    EQUAL(mappings_that_prefer_a_node(), 1);
}

CASE(workers_leave_a_node_with_too_few_cpus) {
    nodes[0] = "0\n";
    copy_on_devices(1, 2);
    EQUAL(await_sleeping_workers(2).on_one_cpu, 0);
}

CASE(without_a_node_nothing_is_placed) {
    nodes[0] = nodes[1] = "-1\n";
    copy_on_devices(2, 1);
    EQUAL(await_sleeping_workers(1).on_one_cpu, 0);
    EQUAL(mappings_that_prefer_a_node(), 0);
}
