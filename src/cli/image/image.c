/* cudart-lite image: writes a container image of one program, or its root file system. */
#include "cli/image/archive.h"
#include "cli/image/layout.h"
#include "cli/image/workspace.h"
#include "cli/process.h"
#include "cli/quoting.h"
#include "cli/run/launch.h"
#include "cli/status.h"
#include "preload/runtime_name.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define WORD "[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*"
#define TAG "^(" WORD "(:[0-9]+)?/)?" WORD "(/" WORD ")*:[A-Za-z0-9_][A-Za-z0-9_.-]{0,127}$"

enum {
    LONGEST_TAG = 230 /* Tools allow 255 characters, with the prefix that they add. */
};

static const char *name_after(const char *program) {
    const char *name = "";
    bool has_gap = false;
    for (const char *at = base_name(program); *at; at++) {
        const bool fits = isalnum((unsigned char)*at);
        if (fits)
            name = format("%s%s%c", name, has_gap && *name ? "-" : "", tolower((unsigned char)*at));
        has_gap = !fits;
    }
    return *name ? name : "program";
}

static const char *choose_tag(const Options *options) {
    const char *given = options->tag ? options->tag : name_after(options->operands[0]);
    const char *tag = strchr(base_name(given), ':') ? given : format("%s:latest", given);
    regex_t pattern;
    if (strlen(tag) > LONGEST_TAG || regcomp(&pattern, TAG, REG_EXTENDED | REG_NOSUB) != 0 ||
        regexec(&pattern, tag, 0, NULL, 0) != 0)
        give_up(format(
            "%s cannot name an image; --tag takes NAME or NAME:VERSION, with NAME in lower case",
            given));
    return tag;
}

/* The working folder changes before the output is written. */
static const char *absolute(const char *path) {
    return *path == '/' ? path : format("%s/%s", get_current_dir_name(), path);
}

static void print_summary(const Contents *contents, const char *output, const char *content) {
    show_progress("");
    print_sizes(&contents->parts);
    printf("%s holds %s, served by %s\n", printable(output), content, contents->served_by);
}

/* Whatever else is printed, also by a trial run, must stay out of the archive. Returns stdout. */
static int set_stdout_aside(void) {
    const int descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (descriptor < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        give_up_on("write", "the output");
    if (isatty(descriptor))
        give_up("-o - writes an archive; send it to a pipe or a file");
    return descriptor;
}

static void send_archive(int descriptor) {
    dup2(descriptor, STDOUT_FILENO);
    run_tool((const char *[]){"cat", ARCHIVE_NAME, NULL});
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

static const char *replaceable(const char *name) {
    const char *output = absolute(name);
    struct stat facts;
    if (lstat(output, &facts) == 0 && !S_ISREG(facts.st_mode))
        give_up(format("cannot write %s: it is not a plain file", name));
    if (holds_code(output))
        give_up(format("cannot write %s: it is a program; -o takes the archive's name", name));
    return output;
}

static void write_image(const Options *options) {
    const char *tag = choose_tag(options);
    const int stream = strcmp(options->output, "-") == 0 ? set_stdout_aside() : -1;
    const char *folder = getenv("TMPDIR");
    const char *output = stream < 0
                             ? replaceable(options->output)
                             : format("%s/cudart-lite-image", folder && *folder ? folder : "/tmp");
    const char *workspace = open_workspace(output);
    const Contents contents = choose_contents(options, workspace);
    if (chdir(workspace) != 0)
        give_up_on("write", options->output);
    const char *digest = write_archive(&contents, options->operands + 1, tag);
    if (stream >= 0)
        send_archive(stream);
    else if (rename(ARCHIVE_NAME, output) != 0)
        give_up_on("write", options->output);
    print_summary(&contents, stream < 0 ? options->output : "The archive", tag);
    printf("sha256:%s\n", digest);
}

static void print_words(const char *heading, List words) {
    fputs(heading, stdout);
    for (size_t i = 0; i < words.count; i++)
        printf(" %s", printable(words.items[i]));
    putchar('\n');
}

static List created_folders;

/* Only those that are still empty go. */
static void remove_created_folders(void) {
    for (size_t i = created_folders.count; i > 0; i--)
        rmdir(created_folders.items[i - 1]);
}

static void create_folder(const char *path) {
    if (!*path || access(path, F_OK) == 0)
        return;
    create_folder(folder_of(path));
    if (mkdir(path, 0755) == 0 && chmod(path, 0755) == 0)
        append(&created_folders, path);
}

/* It is filled in place, since it may be a mount point, or the only place that we may write to. */
static void write_root(const Options *options) {
    const char *root = absolute(options->root);
    struct dirent **entries = NULL;
    if (scandir(root, &entries, NULL, NULL) > 2)
        give_up(format("%s is not empty", options->root));
    atexit(remove_created_folders);
    create_folder(root);
    const char *workspace = open_workspace(format("%s/", root));
    const Contents contents = choose_contents(options, workspace);
    const char *draft = format("%s/root", workspace);
    lay_out(&contents.parts, (const char *[]){draft, draft});
    const int count = scandir(draft, &entries, NULL, NULL);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 &&
            rename(format("%s/%s", draft, name), format("%s/%s", root, name)) != 0)
            give_up_on("write", options->root);
    }
    print_summary(&contents, options->root, "the program");
    print_words("Start it with:", contents.entry_point);
    print_words("And set:", contents.variables);
}

int make_image(const Options *options) {
    if (options->memory && !take_memory_limit(options->memory))
        return STATUS_BAD_INPUT;
    (options->root ? write_root : write_image)(options);
    return STATUS_HEALTHY;
}
