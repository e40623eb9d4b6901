/* Writes an image's parts into folders, so that any user can read them. */
#ifndef IMAGE_LAYOUT_H
#define IMAGE_LAYOUT_H

#include "cli/image/parts.h"

/* Each part goes under the folder of its layer. The folders may be the same. */
void lay_out(const Parts *parts, const char *const folders[LAYER_COUNT]);

#endif
