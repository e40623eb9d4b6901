// Lets the benchmark check that every launch ran.
extern "C" __global__ void count(unsigned *launches) {
    ++*launches;
}

static __device__ long long now_ns() {
    long long now = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

extern "C" __global__ void count_after(unsigned *launches, long long nanoseconds) {
    for (const long long start = now_ns(); now_ns() - start < nanoseconds;) {
    }
    ++*launches;
}

extern "C" __global__ void compare(unsigned *differs, const char *one, const char *other,
                                   size_t size) {
    const size_t threads = static_cast<size_t>(gridDim.x) * blockDim.x;
    for (size_t at = (blockIdx.x * blockDim.x) + threadIdx.x; at < size; at += threads)
        if (one[at] != other[at])
            *differs = 1;
}
