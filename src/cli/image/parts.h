/* The files and links of an image, and how they are laid out in a folder. */
#ifndef IMAGE_PARTS_H
#define IMAGE_PARTS_H

#include <stdbool.h>

typedef enum {
    LIBRARY_LAYER,
    PROGRAM_LAYER,
    LAYER_COUNT
} Layer;

typedef struct Part {
    const char *path;   /* in the image, as the program will name it; relative to / */
    const char *source; /* the file or folder to copy, or the link's target */
    bool is_link;
    Layer layer;
    struct Part *next;
} Part;

/* Each gives up if another file has that path already. */
void add_copy(Part **parts, Layer layer, const char *path, const char *source);
void add_link(Part **parts, Layer layer, const char *path, const char *target);

/* Writes each part under the folder of its layer. The folders may be the same. */
void lay_out(const Part *parts, const char *const folders[LAYER_COUNT]);
/* Prints the size of each large part, and of all. */
void print_sizes(const Part *parts);

#endif
