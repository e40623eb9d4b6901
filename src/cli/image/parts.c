#include "cli/image/parts.h"

#include "cli/image/workspace.h"
#include "cli/quoting.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGE_PART = 100000,
    MOST_SIZES_SHOWN = 40
};

static int by_place(const void *one, const void *other) {
    return strcmp(((const Part *)one)->place, ((const Part *)other)->place);
}

static int by_file(const void *one, const void *other) {
    const Part *first = one;
    const Part *second = other;
    if (first->device != second->device)
        return first->device < second->device ? -1 : 1;
    return (first->inode > second->inode) - (first->inode < second->inode);
}

static const Part *part_at(const Parts *parts, const char *place) {
    const Part **found = (const Part **)tfind(&(Part){.place = place}, &parts->by_place, by_place);
    return found ? *found : NULL;
}

/* Returns the part itself, or an earlier one that compares equal. */
static const Part *enter(const Part *part, void **tree,
                         int (*compare)(const void *, const void *)) {
    const Part **found = (const Part **)tsearch(part, tree, compare);
    if (!found)
        give_up("out of memory");
    return *found;
}

static const char *described(const Part *part) {
    return part->kind == PART_FOLDER ? "a folder" : part->source;
}

static void add(Parts *parts, Part wanted) {
    const Part *other = part_at(parts, wanted.place);
    if (other && (other->kind != wanted.kind || by_file(other, &wanted) != 0 ||
                  (wanted.kind == PART_LINK && strcmp(other->source, wanted.source) != 0)))
        give_up(format("both %s and %s would be %s in the image", described(other),
                       described(&wanted), wanted.place));
    if (other)
        return;
    Part *part = new_array(1, sizeof *part);
    *part = wanted;
    part->place = format("%s", wanted.place);
    enter(part, &parts->by_place, by_place);
    other = part->kind == PART_COPY ? enter(part, &parts->by_file, by_file) : part;
    part->original = other == part ? NULL : other;
    part->layer = other->layer;
    parts->size += part->original ? 0 : part->size;
    *(parts->last ? &parts->last->next : &parts->first) = part;
    parts->last = part;
}

/* Follows the path from the image's root, which ".." cannot leave. It adds each folder on the way,
   since the kernel must be able to follow the same way. */
static const char *make_way(Parts *parts, Layer layer, const char *path) {
    char *place = new_array(strlen(path) + 1, 1);
    char *end = place;
    for (size_t length = 0; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        if (end > place)
            add(parts, (Part){.kind = PART_FOLDER, .layer = layer, .place = place});
        if (length == 2 && starts_with(path, ".."))
            end = end > place ? strrchr(place, '/') : end;
        else if (length > 1 || *path != '.')
            end += sprintf(end, "/%.*s", (int)length, path);
        *end = '\0';
    }
    return place;
}

void add_copy(Parts *parts, Layer layer, const char *path, const char *source) {
    struct stat facts;
    const char *file = realpath(source, NULL);
    if (!file || stat(file, &facts) != 0)
        give_up_on("read", source);
    if (!S_ISREG(facts.st_mode))
        give_up(format("%s is neither a plain file nor a folder", source));
    add(parts, (Part){PART_COPY, layer, make_way(parts, layer, path), file, facts.st_dev,
                      facts.st_ino, facts.st_size, 0, NULL, NULL});
}

void add_folder(Parts *parts, Layer layer, const char *path) {
    make_way(parts, layer, format("%s/.", path));
}

void add_link(Parts *parts, Layer layer, const char *path, const char *target) {
    const Part link = {.kind = PART_LINK,
                       .layer = layer,
                       .place = make_way(parts, layer, path),
                       .source = make_way(parts, layer, target)};
    if (strcmp(link.place, link.source) != 0)
        add(parts, link);
}

void add_default_text(Parts *parts, const char *path, const char *text) {
    const char *place = make_way(parts, LIBRARY_LAYER, path);
    if (!part_at(parts, place))
        add(parts, (Part){.kind = PART_TEXT, .place = place, .source = text});
}

static bool is_large(off_t size, const Parts *parts) {
    return size >= LARGE_PART && size >= parts->size / 1000;
}

static void print_size(off_t size, const char *what) {
    printf("%8.2f MB  %s\n", (double)size / 1e6, printable(what));
}

static Part *top_folder_of(const Parts *parts, const Part *part) {
    char *place = format("%.*s", 1 + (int)strcspn(part->place + 1, "/"), part->place);
    const Part *top = part_at(parts, place);
    free(place);
    return (Part *)top;
}

void print_sizes(const Parts *parts) {
    int shown = 0;
    for (const Part *part = parts->first; part; part = part->next) {
        if (part->original || part->kind != PART_COPY)
            continue;
        if (is_large(part->size, parts) && shown++ < MOST_SIZES_SHOWN)
            print_size(part->size, part->place);
        else
            top_folder_of(parts, part)->unlisted += part->size;
    }
    for (const Part *part = parts->first; part; part = part->next)
        if (is_large(part->unlisted, parts))
            print_size(
                part->unlisted,
                format("%s%s", part->place, part->kind == PART_FOLDER ? ", its other files" : ""));
    print_size(parts->size, "in all");
}
