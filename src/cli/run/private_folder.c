#include "cli/run/private_folder.h"

#include "cli/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool others_may_write(const struct stat *facts) {
    return facts->st_mode & (S_IWGRP | S_IWOTH);
}

/* Whoever can rename a folder above ours can replace ours. A sticky folder such as /tmp
   prevents that, but once it has been cleared anyone can create the same path. */
static bool is_safe_up_to_root(const char *path, bool lasting) {
    for (;; path = folder_of(path)) {
        struct stat facts;
        if (stat(*path ? path : "/", &facts) != 0 ||
            (facts.st_uid != 0 && facts.st_uid != geteuid()) ||
            (others_may_write(&facts) && (lasting || !(facts.st_mode & S_ISVTX))))
            return false;
        if (!*path)
            return true;
    }
}

/* Others may read it, so that a child that drops its privileges still finds the links. */
static const char *folder_under(const char *parent, const char *stem, bool lasting) {
    struct stat facts;
    parent = parent && *parent == '/' ? realpath(parent, NULL) : NULL;
    if (!parent || strpbrk(parent, ":;$\n") || !is_safe_up_to_root(parent, lasting))
        return NULL;
    const char *path = format("%s/%s%u", parent, stem, (unsigned)geteuid());
    mkdir(path, 0755);
    return lstat(path, &facts) == 0 && S_ISDIR(facts.st_mode) && facts.st_uid == geteuid() &&
                   !others_may_write(&facts) && access(path, W_OK) == 0
               ? path
               : NULL;
}

/* Places that are never cleaned come first, since a service may start children for months. */
const char *private_folder(const char *stem, bool lasting) {
    const char *home = getenv("HOME");
    const char *temporary = getenv("TMPDIR");
    const char *const parents[] = {getenv("XDG_CACHE_HOME"),
                                   home ? format("%s/.cache", home) : NULL,
                                   getenv("XDG_RUNTIME_DIR"), temporary ? temporary : "/tmp"};
    const char *path = NULL;
    for (size_t i = 0; i < sizeof parents / sizeof *parents && !path; i++)
        path = folder_under(parents[i], stem, lasting);
    return path;
}
