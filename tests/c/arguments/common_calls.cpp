// The lists that the conformance program has too.
#include "every_call.h"

CASE(common, PORTABLE) {
    sweep(every_call);
}

CASE(further, NEEDS_GPU) {
    sweep(every_further_call);
}
