/* Offers copies to the staging engine. */
#ifndef CONVERT_STAGED_COPY_H
#define CONVERT_STAGED_COPY_H

#include "runtime/convert/copy_descriptor.h"
#include "staging/staging.h"

/* Each needs a current context. `staging` may be NULL. */
Outcome stage_run(Staging *staging, void *to, const void *from, size_t size,
                  enum cudaMemcpyKind kind, Ordering ordering);
Outcome stage_pitched(Staging *staging, const CopySide *to, const CopySide *from,
                      struct cudaExtent extent, enum cudaMemcpyKind kind, Ordering ordering);

/* Makes the driver's copy unless the outcome is that of a staged one. */
#define STAGED_OR(outcome, by_driver) \
    ((outcome).handled ? (outcome).status : staging_note_fallback(&(outcome), by_driver))

#endif
