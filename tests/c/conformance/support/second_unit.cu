#include "kernels.h"

#define UNIT 2
#include "twice_registered.cuh"

void launch_from_second_unit(int *out) {
    store_unit<int><<<1, 1>>>(out);
}
