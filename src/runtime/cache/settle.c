/* Gets the implicit synchronisation of a free by allocating one byte and really freeing it. A
   context synchronise is no substitute: it invalidates any capture in the context, makes memory
   pools release memory, and does not wait for peers. The free takes only microseconds as long as a
   second allocation, the anchor, keeps the driver from releasing the page that they share. */
#include "runtime/cache/settle.h"

#include <stdlib.h>

typedef struct Anchor {
    Block block;
    struct Anchor *next;
} Anchor;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Anchor *anchors;

static bool is_anchored(const BlockShape *shape) {
    for (const Anchor *anchor = anchors; anchor; anchor = anchor->next)
        if (same_shape(&anchor->block.shape, shape))
            return true;
    return false;
}

static void forget_dead_anchors(void) {
    for (Anchor **link = &anchors, *anchor = NULL; (anchor = *link);) {
        if (block_exists(&anchor->block)) {
            link = &anchor->next;
        } else {
            *link = anchor->next;
            free(anchor);
        }
    }
}

/* Failure is harmless: without an anchor, settling is only slower. */
static void add_anchor(const BlockShape *shape) {
    void *memory = NULL;
    Anchor *anchor = malloc(sizeof *anchor);
    if (!anchor || driver_allocate(shape, &memory) != 0) {
        free(anchor);
        return;
    }
    forget_dead_anchors();
    *anchor = (Anchor){{.address = (uintptr_t)memory, .shape = *shape}, anchors};
    block_identify(&anchor->block);
    anchors = anchor;
}

Status settle_as_free_would(BlockShape shape) {
    void *token = NULL;
    shape.size = 1;
    TRY(driver_allocate(&shape, &token));
    pthread_mutex_lock(&lock);
    if (!is_anchored(&shape))
        add_anchor(&shape);
    pthread_mutex_unlock(&lock);
    return driver_free(shape.kind, token);
}

void release_anchors(void) {
    pthread_mutex_lock(&lock);
    Anchor *anchor = anchors;
    anchors = NULL;
    pthread_mutex_unlock(&lock);
    for (Anchor *next = NULL; anchor; anchor = next) {
        next = anchor->next;
        if (block_exists(&anchor->block))
            driver_free(anchor->block.shape.kind, (void *)anchor->block.address);
        free(anchor);
    }
}
