#include "cli/python_path.h"

#include "cli/process.h"
#include "preload/runtime_name.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_python(const char *path) {
    const char *name = base_name(path);
    if (!starts_with(name, "python"))
        return false;
    /* Accepts python3.13t, but not python3-config. */
    name += strlen("python");
    return name[strspn(name, "0123456789.td")] == '\0';
}

/* Splits at blanks, and takes quotes as the shell and `env -S` do. */
static const char *next_word(char **line) {
    char *at = *line + strspn(*line, " \t");
    const char *word = *at ? "" : NULL;
    for (char quote = 0; *at && (quote || !strchr(" \t", *at)); at++) {
        if (quote ? *at == quote : strchr("\"'", *at) != NULL)
            quote = (char)(quote ? 0 : *at);
        else
            word = format("%s%c", word, *at);
    }
    *line = at;
    return word;
}

const char *python_behind(const char *program) {
    /* How pip starts a script whose interpreter has a long path, or one with spaces. */
    static const char THROUGH_SH[] = "#!/bin/sh\n'''exec' ";
    char start[4096] = "";
    if (is_python(program))
        return program;
    const int file = open(program, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return NULL;
    const ssize_t length = pread(file, start, sizeof start - 1, 0);
    close(file);
    if (length < 0 || !starts_with(start, "#!"))
        return NULL;
    const bool through_sh = starts_with(start, THROUGH_SH);
    char *line = start + (through_sh ? strlen(THROUGH_SH) : strlen("#!"));
    line[strcspn(line, "\r\n")] = '\0';
    for (const char *word = NULL; (word = next_word(&line));) {
        word += starts_with(word, "-S") ? strlen("-S") : 0;
        if (is_python(word))
            return find_program(word);
    }
    return NULL;
}

List files_matching(const char *folder, const char *pattern) {
    List files = {0};
    glob_t found;
    const char *quoted = "";
    for (const char *at = folder; *at; at++)
        quoted = format("%s%s%c", quoted, strchr("*?[{,}\\", *at) ? "\\" : "", *at);
    if (glob(format("%s/%s", quoted, pattern), GLOB_BRACE, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            append(&files, found.gl_pathv[i]);
    return files;
}

List ask_for_search_path(const char *interpreter) {
    /* The empty first item separates the paths from anything that Python prints at start-up.
       _exit does not wait for threads that start-up code left running. */
    const char *const command[] = {
        interpreter, "-c",
        "import os, sys; sys.stdout.write('\\0'.join(['', *sys.path, ''])); "
        "sys.stdout.flush(); os._exit(0)",
        NULL};
    return output_of(command, (const char *const[]){NULL}, '\0');
}

static List lines_of(const char *path) {
    List lines = {0};
    FILE *file = fopen(path, "re");
    char *line = NULL;
    for (size_t room = 0; file && getline(&line, &room, file) > 0;)
        append(&lines, format("%.*s", (int)strcspn(line, "\r\n"), line));
    free(line);
    if (file)
        fclose(file);
    return lines;
}

/* Returns the value of a line of pyvenv.cfg, or NULL. */
static const char *value_in(List lines, const char *key) {
    for (size_t i = 0; i < lines.count; i++)
        if (starts_with(lines.items[i], key))
            return lines.items[i] + strlen(key) + strspn(lines.items[i] + strlen(key), " =");
    return NULL;
}

static bool add_folder(List *path, const char *folder) {
    folder = realpath(folder, NULL);
    const bool is_new = folder && !contains(path, folder);
    if (is_new)
        append(path, folder);
    return is_new;
}

/* A line of a .pth file that is no folder is a comment or code. */
static void add_sites(List *path, const char *prefix, const char *pattern) {
    const List sites = files_matching(prefix, pattern);
    for (size_t i = 0; i < sites.count; i++) {
        const List files =
            add_folder(path, sites.items[i]) ? files_matching(sites.items[i], "*.pth") : (List){0};
        for (size_t file = 0; file < files.count; file++) {
            const List lines = lines_of(files.items[file]);
            for (const char **line = lines.items; line < lines.items + lines.count; line++)
                add_folder(path, **line == '/' ? *line : format("%s/%s", sites.items[i], *line));
        }
    }
}

List read_search_path(const char *interpreter) {
    const char *real = realpath(interpreter, NULL);
    const char *own = format("%s/..", folder_of(interpreter));
    const List settings = lines_of(format("%s/pyvenv.cfg", own));
    const char *shares =
        settings.count ? value_in(settings, "include-system-site-packages") : "true";
    const char *home = value_in(settings, "home");
    const char *version =
        real && is_python(real) && strchr(base_name(real), '.') ? base_name(real) : "python3*";
    const char *sites = format("lib{,64}/{%s,python3}/{site,dist}-packages", version);
    List path = {0};
    const List given = getenv("PYTHONPATH") ? split(getenv("PYTHONPATH"), ':') : (List){0};
    for (size_t i = 0; i < given.count; i++)
        add_folder(&path, given.items[i]);
    if (settings.count)
        add_sites(&path, own, sites);
    if (!real || !shares || strcasecmp(shares, "true") != 0)
        return path;
    const char *user = getenv("PYTHONUSERBASE");
    const char *user_home = getenv("HOME");
    const char *base = getenv("PYTHONHOME");
    user = user || !user_home ? user : format("%s/.local", user_home);
    if (user && !getenv("PYTHONNOUSERSITE"))
        add_sites(&path, user, sites);
    base = base ? base : format("%s/..", home ? home : folder_of(real));
    add_sites(&path, base, format("{,local/}%s", sites));
    return path;
}
