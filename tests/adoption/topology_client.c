/* Prints what the doctor would read of two cards, from a made-up tree. */
#include "cli/peers/topology.h"

#include <inttypes.h>
#include <stdio.h>

int main(int argc, char **argv) {
    const uint64_t memory = (uint64_t)24 << 30;
    if (argc != 4)
        return 1;
    const Socket one = examine_socket(argv[1], argv[2], memory);
    const Socket other = examine_socket(argv[1], argv[3], memory);
    const Causes causes = find_causes(&one, &other);
    printf("%s %d %d/%d %" PRIu64 "\n", kind_of_path(&one, &other), other.numa_node, other.lanes,
           other.most_lanes, other.bar1_bytes);
    for (size_t i = 0; i < causes.codes.count; i++)
        printf("%s: %s\n", causes.codes.items[i], causes.messages.items[i]);
    return 0;
}
