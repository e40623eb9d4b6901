/* The folder of links that puts the driver front before this machine's driver. */
#ifndef RUN_FRONT_LINKS_H
#define RUN_FRONT_LINKS_H

#include <stdbool.h>

#define NO_PLACE_FOR_LINKS \
    "there is no private place to write its links; point XDG_CACHE_HOME at a folder of your own"

typedef struct {
    const char *folder; /* NULL if the front cannot be used */
    const char *reason; /* then why not */
} FrontLinks;

/* Links to the driver that `program` would load. `program` may be NULL, or a script. See
   private_folder for `lasting`. */
FrontLinks make_front_links(const char *program, bool with_recorder, bool lasting);

#endif
