#include "runtime/api/entry.h"

/* Not inline: a copy in each of some 300 entry points would add a sixth to the library. */
Status enter_context(void) {
    TRY(context_bind());
    preload_fatbins();
    return cudaSuccess;
}
