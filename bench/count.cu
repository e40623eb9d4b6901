// Lets the benchmark check that every launch ran.
extern "C" __global__ void count(unsigned *launches) {
    ++*launches;
}
