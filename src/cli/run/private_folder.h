/* A folder in which no other user can change anything. */
#ifndef RUN_PRIVATE_FOLDER_H
#define RUN_PRIVATE_FOLDER_H

#include <stdbool.h>

/* Creates it if need be. Its name begins with `stem`, and its path is fit for a search path. A
   `lasting` path stays safe after a reboot. Returns NULL if there is no safe place to write. */
const char *private_folder(const char *stem, bool lasting);

#endif
