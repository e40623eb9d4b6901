__device__ int offset;
__managed__ int calls;

__device__ int scaled(int value) {
    calls++;
    return 10 * value;
}

__global__ void scale_offset(int *out) {
    *out = scaled(offset);
}

void launch_other_unit(int *out) {
    scale_offset<<<1, 1>>>(out);
}
