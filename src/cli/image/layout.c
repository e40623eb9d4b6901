#include "cli/image/layout.h"

#include "cli/image/workspace.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

enum {
    BETWEEN_CHECKS = 32 << 20
};

/* It is relative, so that it never leads out of a root that has not been entered. */
static const char *link_text(const Part *link) {
    const char *way_up = "";
    const char *folder = folder_of(link->place);
    for (; !starts_with(link->source, format("%s/", folder)); folder = folder_of(folder))
        way_up = format("../%s", way_up);
    return format("%s%s", way_up, link->source + strlen(folder) + 1);
}

/* `left` counts the bytes of the whole image down. */
static void copy(const char *source, const char *file, off_t *left) {
    struct stat facts;
    const int from = open(source, O_RDONLY | O_CLOEXEC);
    if (from < 0 || fstat(from, &facts) != 0)
        give_up_on("read", source);
    const int to = creat(file, facts.st_mode & 0111 ? 0755 : 0644);
    ssize_t sent = -1;
    while (to >= 0 && (sent = sendfile(to, from, NULL, BETWEEN_CHECKS)) > 0) {
        stop_if_interrupted();
        if (*left / BETWEEN_CHECKS != (*left - sent) / BETWEEN_CHECKS)
            show_progress(format("copying, %.0f MB to go", (double)(*left - sent) / 1e6));
        *left -= sent;
    }
    if (sent < 0 || close(to) != 0)
        give_up_on("copy", source);
    close(from);
}

/* A layer gets only the folders that it needs, so that programs can share one. */
static void make_folders_for(char *file) {
    char *slash = strrchr(file, '/');
    if (!slash)
        return;
    *slash = '\0';
    if (access(file, F_OK) != 0) {
        make_folders_for(file);
        if (mkdir(file, 0755) != 0)
            give_up_on("create", file);
    }
    *slash = '/';
}

static bool write_part(const Part *part, const char *folder, const char *file, off_t *left) {
    if (part->kind == PART_FOLDER)
        return mkdir(file, 0755) == 0 || errno == EEXIST;
    if (part->kind == PART_LINK)
        return symlink(link_text(part), file) == 0;
    if (part->original)
        return link(format("%s%s", folder, part->original->place), file) == 0;
    if (part->kind == PART_TEXT)
        write_file(file, part->source);
    else
        copy(part->source, file, left);
    return true;
}

void lay_out(const Parts *parts, const char *const folders[LAYER_COUNT]) {
    const mode_t users_mask = umask(022);
    off_t left = parts->size;
    show_progress("copying");
    for (const Part *part = parts->first; part; part = part->next) {
        char *file = format("%s%s", folders[part->layer], part->place);
        stop_if_interrupted();
        make_folders_for(file);
        if (!write_part(part, folders[part->layer], file, &left))
            give_up_on("create", part->place);
        free(file);
    }
    umask(users_mask);
}
