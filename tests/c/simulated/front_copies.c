/* Every copy function of the driver front, compared with the driver behind it. */
#include "driver_client.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

typedef enum {
    UNIFIED,
    UP,
    DOWN,
    ROWS,
    BOX
} Shape;

typedef struct {
    const char *name, *symbol;
    Shape shape;
    bool per_thread;
} Variant;

#define BLOCKING(name, version, shape)          \
    {name, name version, shape, false}, {       \
        name, name version "_ptds", shape, true \
    }
#define ALL(name, version, shape)                                                         \
    BLOCKING(name, version, shape), {name "Async", name "Async" version, shape, false}, { \
        name "Async", name "Async" version "_ptsz", shape, true                           \
    }

static const Variant VARIANTS[] = {
    ALL("cuMemcpy", "", UNIFIED),     ALL("cuMemcpyHtoD", "_v2", UP),
    ALL("cuMemcpyDtoH", "_v2", DOWN), ALL("cuMemcpy2D", "_v2", ROWS),
    ALL("cuMemcpy3D", "_v2", BOX),    BLOCKING("cuMemcpy2DUnaligned", "_v2", ROWS)};
static const Variant *const END = VARIANTS + sizeof VARIANTS / sizeof *VARIANTS;

enum {
    ROOM = 8 * MIB
};

static CUdeviceptr device;
static unsigned char *host;

/* The two sides have different offsets and pitches, so that mixing them up shows. */
static CUDA_MEMCPY3D box_for(Shape shape, bool upload) {
    CUDA_MEMCPY3D box = {.srcXInBytes = 3,
                         .srcY = 2,
                         .srcPitch = 2100,
                         .srcHeight = 720,
                         .dstXInBytes = 17,
                         .dstY = 5,
                         .dstPitch = 2304,
                         .dstHeight = 710,
                         .WidthInBytes = 2051,
                         .Height = 2100,
                         .Depth = 1};
    if (shape == BOX) {
        box.Height = 700;
        box.Depth = 3;
        box.srcZ = 1;
    }
    box.srcMemoryType = upload ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
    box.dstMemoryType = upload ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST;
    box.srcHost = box.dstHost = host;
    box.srcDevice = box.dstDevice = device;
    return box;
}

/* A blocking function ignores the extra argument, which is stream 0. */
static CUresult copy_box(void *function, Shape shape, const CUDA_MEMCPY3D *b) {
    const CUDA_MEMCPY2D rows = {
        b->srcXInBytes,  b->srcY,  b->srcMemoryType, b->srcHost, b->srcDevice, NULL, b->srcPitch,
        b->dstXInBytes,  b->dstY,  b->dstMemoryType, b->dstHost, b->dstDevice, NULL, b->dstPitch,
        b->WidthInBytes, b->Height};
    return ((CUresult (*)(const void *, CUstream))function)(shape == BOX ? (const void *)b : &rows,
                                                            NULL);
}

static CUresult copy_run(void *function, bool upload, CUdeviceptr memory, size_t size) {
    return ((CUresult (*)(CUdeviceptr, CUdeviceptr, size_t, CUstream))function)(
        upload ? memory : (CUdeviceptr)host, upload ? (CUdeviceptr)host : memory, size, NULL);
}

static CUresult copy(void *function, Shape shape, bool upload) {
    const CUDA_MEMCPY3D box = box_for(shape, upload);
    return shape < ROWS ? copy_run(function, upload, device + 1, STAGED)
                        : copy_box(function, shape, &box);
}

static void set_up(void) {
    device = start_driver(ROOM);
    host = pattern(ROOM, 0);
}

/* Copies from `source` over a cleared destination, and gives all of that destination. */
static void copy_and_read(void *function, Shape shape, bool upload, const void *source,
                          void *result) {
    __typeof__(cuMemcpy) *plain_copy = behind("cuMemcpy");
    memset(result, 0, ROOM);
    memcpy(host, upload ? source : result, ROOM);
    OK(plain_copy(device, (CUdeviceptr)(upload ? result : source), ROOM));
    OK(copy(function, shape, upload));
    OK(plain_copy((CUdeviceptr)result, upload ? device : (CUdeviceptr)host, ROOM));
}

CASE(every_variant_is_staged_and_gives_the_drivers_bytes) {
    static char expected[ROOM], actual[ROOM];
    unsigned char *source = pattern(ROOM, 7);
    unsigned long long copies = 0;
    set_up();
    for (const Variant *variant = VARIANTS; variant < END; variant++) {
        EQUAL(looked_up(variant->name, 12000, variant->per_thread), in_front(variant->symbol));
        for (int upload = variant->shape == UP; upload <= (variant->shape != DOWN); upload++) {
            copy_and_read(behind(variant->symbol), variant->shape, upload, source, expected);
            copy_and_read(in_front(variant->symbol), variant->shape, upload, source, actual);
            OK(memcmp(expected, actual, ROOM));
            EQUAL(front_counter("ring.copies"), ++copies);
        }
    }
    EQUAL(copies, 36);
    free(source);
}

static atomic_bool released;

static void hold(void *unused) {
    (void)unused;
    while (!released)
        usleep(200);
}

static void *release_later(void *unused) {
    usleep(30000);
    released = true;
    return unused;
}

/* The legacy stream waits for a blocking stream, and the per-thread stream does not. */
CASE(stream_0_is_the_variants_own_default_stream) {
    CUstream blocking = NULL;
    set_up();
    OK(cuStreamCreate(&blocking, 0));
    for (const Variant *variant = VARIANTS; variant < END; variant++) {
        pthread_t releaser = pthread_self();
        const unsigned long long before = front_counter("ring.copies");
        released = false;
        OK(cuLaunchHostFunc(blocking, hold, NULL));
        if (!variant->per_thread)
            OK(pthread_create(&releaser, NULL, release_later, NULL));
        OK(copy(in_front(variant->symbol), variant->shape, variant->shape == UP));
        EQUAL(atomic_exchange(&released, true), !variant->per_thread);
        EQUAL(front_counter("ring.copies"), before + 1);
        if (!variant->per_thread)
            OK(pthread_join(releaser, NULL));
        OK(cuStreamSynchronize(blocking));
    }
}

static void spoil(CUDA_MEMCPY3D *box, int way) {
    size_t *const fields[] = {&box->srcXInBytes, &box->dstXInBytes, &box->dstY, &box->WidthInBytes};
    if (way < 4)
        *fields[way] = 4000;
    else if (way == 4)
        box->dstDevice = device + ROOM - MIB;
    else if (way == 5)
        box->srcHost = NULL;
    else
        box->dstDevice = (CUdeviceptr)host;
}

CASE(a_refusal_is_the_drivers_own) {
    set_up();
    for (const Variant *variant = VARIANTS; variant < END; variant++) {
        void *ours = in_front(variant->symbol);
        void *real = behind(variant->symbol);
        const bool upload = variant->shape != DOWN;
        const CUresult past_end =
            variant->shape < ROWS ? copy_run(real, upload, device + ROOM - MIB, STAGED) : 0;
        if (variant->shape < ROWS) {
            TRUE(past_end != CUDA_SUCCESS);
            EQUAL(copy_run(ours, upload, device + ROOM - MIB, STAGED), past_end);
            continue;
        }
        for (int way = 0; way < 7; way++) {
            CUDA_MEMCPY3D box = box_for(variant->shape, true);
            spoil(&box, way);
            const CUresult expected = copy_box(real, variant->shape, &box);
            TRUE(expected != CUDA_SUCCESS);
            EQUAL(copy_box(ours, variant->shape, &box), expected);
        }
    }
    EQUAL(front_counter("ring.copies"), 0);
}

CASE(without_a_live_context_the_driver_answers) {
    CUcontext own = NULL;
    host = pattern(ROOM, 0);
    EQUAL(cuMemcpyHtoD(1, host, STAGED), CUDA_ERROR_NOT_INITIALIZED);
    device = start_driver(ROOM);
    EQUAL(staged_of_round_trip(device), 2);
    OK(cuCtxSetCurrent(NULL));
    EQUAL(cuMemcpyHtoD(device, host, STAGED), CUDA_ERROR_INVALID_CONTEXT);
    OK(cuCtxCreate(&own, NULL, 0, 0));
    OK(cuMemAlloc(&device, ROOM));
    EQUAL(staged_of_round_trip(device), 2);
    OK(cuCtxDestroy(own));
    EQUAL(cuMemcpyDtoH(host, device, 8),
          ((__typeof__(cuMemcpyDtoH) *)behind("cuMemcpyDtoH_v2"))(host, device, 8));
}

CASE(unified_sides_are_told_apart_by_their_addresses) {
    set_up();
    for (int upload = 0; upload <= 1; upload++) {
        CUDA_MEMCPY3D box = box_for(BOX, upload);
        box.srcMemoryType = box.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
        *(upload ? &box.srcDevice : &box.dstDevice) = (CUdeviceptr)host;
        OK(cuMemcpy3D(&box));
    }
    EQUAL(front_counter("ring.copies"), 2);
}

CASE(downloads_are_staged_from_256_kib) {
    static char word[MIB / 4];
    set_up();
    OK(cuMemcpyHtoD(device, "abc", 4));
    OK(cuMemcpyDtoH(word, device, sizeof word - 1) || cuMemcpyDtoH(word, device, sizeof word));
    OK(strcmp(word, "abc"));
    EQUAL(front_counter("medium.copies"), 1);
}
