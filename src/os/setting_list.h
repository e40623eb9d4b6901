/* Every CUDART_LITE_* variable. The parser, `cudart-lite --help` and the manual all come from
   this table. After changing it, run scripts/write_manual.py. */
#ifndef OS_SETTING_LIST_H
#define OS_SETTING_LIST_H

/* X(name, kind, the words that it takes, the value that "on" stands for, the values as a message
     gives them, default, meaning)
   A word's value is its place in the list. "off" is always 0. */
#define EVERY_SETTING(X)                                                                           \
    X(DISABLE, WORD, "", 1, "yes or no", "no",                                                     \
      "Runs the program without cudart-lite, also inside a process tree that has it.")             \
    X(DRIVER_FRONT, WORD, "", 1, "yes or no", "yes",                                               \
      "With no, `cudart-lite run` leaves out the driver front, which serves programs that call "   \
      "the driver or have a static runtime.")                                                      \
    X(LOG, WORD, "off error info trace", LOG_INFO, "off, error, info or trace", "off",             \
      "Logs failing calls (error), also contexts and totals (info, or on), or every call "         \
      "(trace).")                                                                                  \
    X(LOG_FILE, PATH, "", 0, "a path, in which %p stands for the process id", "standard error",    \
      "Appends the log to a file or named pipe.")                                                  \
    X(COPY_THREADS, COUNT, "", USE_DEFAULT, "a whole number from 0 to 64, off or auto", "auto",    \
      "Sets the number of threads for staged copies. With 0 or off, the driver makes every copy.") \
    X(PEER_ACCESS, CARDS, "", USE_DEFAULT,                                                         \
      "auto, off, or pairs of cards by bus id or UUID, such as "                                   \
      "0000:17:00.0+0000:65:00.0,GPU-1f3a+GPU-92c4",                                               \
      "auto",                                                                                      \
      "Denies peer access to every pair of devices (off), or to those named. One card alone "      \
      "stands for all its pairs.")                                                                 \
    X(WAIT, WORD, "spin park block", WAIT_PARK, "spin, park or block", "spin",                     \
      "With park or block (or on), a thread sleeps instead of spinning while it waits for the "    \
      "device.")                                                                                   \
    X(MALLOC_CACHE, SIZE, "", 512 << 20, "a size such as 512M, 512MiB or 0.5G, on or off", "off",  \
      "Keeps up to this much memory from cudaFree for cudaMalloc to reuse. on means 512M.")        \
    X(MEMORY_LIMIT, LIMIT, "", NEEDS_VALUE,                                                        \
      "a size of 2M or more such as 6G, a share such as 25%, or off", "off",                       \
      "Makes each device appear this large to each process, as `cudart-lite run --memory` does.")  \
    X(FAST_PINNING, WORD, "", 1, "yes or no", "no",                                                \
      "Makes cudaMallocHost several times as fast, by registering huge pages with the driver.")    \
    X(LEAN, WORD, "", 1, "yes or no", "no",                                                        \
      "Halves the memory that each context takes, as `cudart-lite run --lean` does. Some "         \
      "recursive kernels then fault.")

#endif
