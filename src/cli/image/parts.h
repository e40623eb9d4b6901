/* The files, folders and links of an image, each in a place of its own. */
#ifndef IMAGE_PARTS_H
#define IMAGE_PARTS_H

#include "cli/text.h"

#include <sys/stat.h>

typedef enum {
    LIBRARY_LAYER,
    PROGRAM_LAYER,
    LAYER_COUNT
} Layer;

typedef enum {
    PART_COPY,
    PART_FOLDER,
    PART_LINK,
    PART_TEXT
} PartKind;

typedef struct Part {
    PartKind kind;
    Layer layer;
    const char *place;  /* in the image, from its root */
    const char *source; /* the file to copy, the link's target, or the text */
    dev_t device;
    ino_t inode;
    off_t size;
    off_t unlisted; /* the bytes below it that print_sizes gives no line of their own */
    const struct Part *original; /* an earlier copy of the same file, which stores the bytes */
    struct Part *next;
} Part;

typedef struct {
    Part *first, *last; /* a folder comes before what it holds */
    void *by_place, *by_file;
    off_t size;
} Parts;

/* `path` is as the program will name it. Each gives up if something else has that place. */
void add_copy(Parts *parts, Layer layer, const char *path, const char *source);
void add_folder(Parts *parts, Layer layer, const char *path);
void add_link(Parts *parts, Layer layer, const char *path, const char *target);
/* Adds nothing if the place is taken. */
void add_default_text(Parts *parts, const char *path, const char *text);

/* Prints the size of each large file, of the rest by top folder, and of all. */
void print_sizes(const Parts *parts);

#endif
