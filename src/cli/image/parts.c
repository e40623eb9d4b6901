#include "cli/image/parts.h"

#include "cli/image/workspace.h"
#include "cli/quoting.h"
#include "cli/text.h"

#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LARGE_PART = 100000
};

/* Follows the path from the image's root, which ".." cannot leave. With `root`, it creates each
   folder on the way there, since the kernel must be able to follow the same way. */
static const char *resolve(const char *path, const char *root) {
    const List steps = split(path, '/');
    const char *at = "";
    for (size_t i = 0; i < steps.count; i++) {
        const char *step = steps.items[i];
        if (root && *step && mkdir(format("%s%s", root, at), 0755) != 0 && errno != EEXIST)
            give_up_on("create", format("%s%s", root, at));
        if (strcmp(step, "..") == 0)
            at = *at ? folder_of(at) : at;
        else if (*step && strcmp(step, ".") != 0)
            at = format("%s/%s", at, step);
    }
    return at;
}

static void add(Part **parts, Part part) {
    const char *place = resolve(part.path, NULL);
    for (; *parts; parts = &(*parts)->next) {
        if (strcmp(resolve((*parts)->path, NULL), place) != 0)
            continue;
        if (strcmp((*parts)->source, part.source) == 0)
            return;
        give_up(format("both %s and %s would be %s in the image", (*parts)->source, part.source,
                       place));
    }
    *parts = new_array(1, sizeof part);
    **parts = part;
}

void add_copy(Part **parts, Layer layer, const char *path, const char *source) {
    const char *file = realpath(source, NULL);
    if (!file)
        give_up_on("read", source);
    add(parts, (Part){path, file, false, layer, NULL});
}

void add_link(Part **parts, Layer layer, const char *path, const char *target) {
    if (strcmp(resolve(path, NULL), resolve(target, NULL)) != 0)
        add(parts, (Part){path, target, true, layer, NULL});
}

/* It is relative, so that it never leads out of a root that has not been entered. */
static const char *link_text(const char *place, const char *target) {
    target = resolve(target, NULL);
    const char *way_up = "";
    const char *folder = folder_of(place);
    for (; !starts_with(target, format("%s/", folder)); folder = folder_of(folder))
        way_up = format("../%s", way_up);
    return format("%s%s", way_up, target + strlen(folder) + 1);
}

void lay_out(const Part *parts, const char *const folders[LAYER_COUNT]) {
    for (const Part *part = parts; part; part = part->next) {
        const char *place = resolve(part->path, folders[part->layer]);
        const char *file = format("%s%s", folders[part->layer], place);
        if (!part->is_link)
            run_tool((const char *[]){"cp", "-RLT", part->source, file, NULL});
        else if (symlink(link_text(place, part->source), file) != 0)
            give_up_on("create", file);
    }
}

static double bytes_counted;

static int count_file(const char *path, const struct stat *facts, int kind) {
    (void)path;
    bytes_counted += kind == FTW_F ? (double)facts->st_size : 0;
    return 0;
}

void print_sizes(const Part *parts) {
    double total = 0;
    for (const Part *part = parts; part; part = part->next) {
        bytes_counted = 0;
        if (!part->is_link)
            ftw(part->source, count_file, 1);
        if (bytes_counted >= LARGE_PART)
            printf("%8.2f MB  %s\n", bytes_counted / 1e6, printable(resolve(part->path, NULL)));
        total += bytes_counted;
    }
    printf("%8.2f MB  in all\n", total / 1e6);
}
