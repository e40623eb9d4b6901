/* How well-known Python packages reach the GPU. */
#ifndef CLI_KNOWN_PACKAGES_H
#define CLI_KNOWN_PACKAGES_H

#include <stdbool.h>

enum {
    KNOWN_PACKAGE_COUNT = 5
};

typedef struct {
    const char *name;
    const char *files;  /* a pattern that shows it in a folder of packages */
    bool calls_driver;  /* itself or through a static runtime, and not through a shared one */
    const char *pinned; /* the copies for which it pins memory itself, or NULL */
} KnownPackage;

extern const KnownPackage KNOWN_PACKAGES[KNOWN_PACKAGE_COUNT];

#endif
