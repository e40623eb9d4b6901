#include "recorder/traffic.h"

#include "hooks/peers.h"
#include "recorder/contexts.h"
#include "recorder/record.h"

static bool is_enabled[MOST_CONTEXTS + 1][MOST_CONTEXTS + 1];

typedef struct {
    int device;
    CUcontext context; /* NULL for pooled and mapped memory */
    unsigned access;   /* of the current context's device */
} Place;

static Place place_of(CUdeviceptr address) {
    CUpointer_attribute attributes[] = {
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_CONTEXT,
        CU_POINTER_ATTRIBUTE_ACCESS_FLAGS};
    Place place = {0};
    unsigned type = 0;
    unsigned managed = 0;
    void *outputs[] = {&type, &managed, &place.device, (void *)&place.context, &place.access};
    if (behind.cuPointerGetAttributes(sizeof outputs / sizeof *outputs, attributes, outputs,
                                      address) != CUDA_SUCCESS ||
        type != CU_MEMORYTYPE_DEVICE || managed)
        place.device = -1;
    return place;
}

int device_of_memory(CUdeviceptr address) {
    return place_of(address).device;
}

static Place place_of_end(End end) {
    if (end.address)
        return place_of(end.address);
    return (Place){end.context ? device_of_context(context_index(end.context)) : -1, end.context,
                   0};
}

/* Access to pooled and mapped memory is granted by itself. So is that to another process's, which
   belongs to the context that opened it. */
static bool is_granted(Place place, int to_device) {
    const unsigned current = context_index(NULL);
    return place.access && device_of_context(current) == to_device &&
           (!place.context || context_index(place.context) == current);
}

static bool is_direct(Place to, Place from) {
    const unsigned one = to.context ? context_index(to.context) : NO_CONTEXT;
    const unsigned other = from.context ? context_index(from.context) : NO_CONTEXT;
    lock_record();
    const bool enabled = is_enabled[one][other] || is_enabled[other][one];
    unlock_record();
    return enabled || is_granted(to, from.device) || is_granted(from, to.device);
}

static bool may_be_direct(int to, int from) {
    int can = 0;
    return behind.cuDeviceCanAccessPeer(&can, from, to) == CUDA_SUCCESS && can &&
           !is_denied_pair(from, to);
}

bool has_several_devices(void) {
    int count = 0;
    return behind.cuDeviceGetCount(&count) == CUDA_SUCCESS && count > 1;
}

void note_traffic(End to_end, End from_end, uint64_t bytes) {
    if (bytes == 0)
        return;
    const Place to = place_of_end(to_end);
    const Place from = to.device < 0 ? to : place_of_end(from_end);
    if (from.device < 0 || from.device == to.device)
        return;
    const bool direct = is_direct(to, from);
    const bool could_be_direct = !direct && may_be_direct(to.device, from.device);
    lock_record();
    if (list_device(to.device) && list_device(from.device)) {
        Traffic *traffic = &record->traffic[from.device][to.device];
        Amount *amount = direct ? &traffic->direct : &traffic->through_host;
        amount->count++;
        amount->bytes += bytes;
        traffic->could_be_direct |= could_be_direct;
    }
    unlock_record();
}

void note_peer_access(CUcontext peer, bool enabled) {
    const unsigned own = context_index(NULL);
    const unsigned other = context_index(peer);
    lock_record();
    is_enabled[own][other] = enabled && own != NO_CONTEXT && other != NO_CONTEXT;
    unlock_record();
}

void forget_peers_of(unsigned context) {
    for (unsigned other = 0; other < MOST_CONTEXTS; other++)
        is_enabled[context][other] = is_enabled[other][context] = false;
}
