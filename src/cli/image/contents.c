#include "cli/image/contents.h"

#include "cli/fitness.h"
#include "cli/image/needs.h"
#include "cli/image/workspace.h"
#include "cli/installation.h"
#include "os/settings.h"
#include "preload/entries.h"
#include "preload/runtime_name.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LIBRARY_PATH "LD_LIBRARY_PATH="
#define OUR_PREFIX "/opt/cudart-lite"
/* Where Kubernetes and NVIDIA's container toolkit put the driver. The toolkit also lists its own
   choice in the loader's cache. */
#define DRIVER_FOLDERS "/usr/local/nvidia/lib64:/usr/local/nvidia/lib:/usr/lib64:/usr/lib/wsl/lib"

typedef struct {
    Contents contents;
    Needs needs;
    int major; /* of our runtime, or 0 if the image does not get it */
} Plan;

static int choose_major(const Plan *plan, const Options *options) {
    const int major = options->major ? options->major : only_major(&plan->needs.survey);
    const List names[] = {plan->needs.libraries.names, plan->needs.libraries.missing};
    for (const List *list = names; options->major && list < names + 2; list++)
        for (size_t i = 0; i < list->count; i++)
            if (runtime_major(list->items[i]) && runtime_major(list->items[i]) != major)
                give_up(format("the program needs %s, and not CUDA %d", list->items[i], major));
    return major && spares_children(find_obstacle(&plan->needs.survey, major)) ? major : 0;
}

static const char *in_folder(const Plan *plan, const char *name) {
    return format("%s/%s", plan->needs.folder, base_name(name));
}

/* Returns true if our runtime stands in for this library. */
static bool link_to_our_runtime(Plan *plan, const char *name) {
    if (!plan->major ||
        (runtime_major(name) != plan->major && strcmp(base_name(name), "libcudart.so") != 0))
        return false;
    add_link(&plan->contents.parts, LIBRARY_LAYER, strchr(name, '/') ? name : in_folder(plan, name),
             in_folder(plan, format("libcudart.so.%d", plan->major)));
    return true;
}

/* Returns the first library with this file name, or the count if there is none. */
static size_t first_named(const Libraries *libraries, const char *name) {
    size_t i = 0;
    while (i < libraries->names.count && strcmp(base_name(libraries->names.items[i]), name) != 0)
        i++;
    return i;
}

static bool has_namesake(const Libraries *libraries, size_t index) {
    const char *name = base_name(libraries->names.items[index]);
    return first_named(libraries, name) < index || contains(&libraries->names, name);
}

static void add_libraries(Plan *plan) {
    static const char *const FOR_THE_DRIVER[] = {"libm.so.6", "libdl.so.2", "libpthread.so.0",
                                                 "librt.so.1"};
    const Libraries *libraries = &plan->needs.libraries;
    Parts *parts = &plan->contents.parts;
    for (size_t i = 0; i < libraries->missing.count; i++)
        if (!link_to_our_runtime(plan, libraries->missing.items[i]) &&
            first_named(libraries, libraries->missing.items[i]) == libraries->names.count)
            give_up(format("%s was not found; put its folder on LD_LIBRARY_PATH",
                           libraries->missing.items[i]));
    for (size_t i = 0; i < libraries->names.count; i++) {
        const char *name = libraries->names.items[i];
        if (link_to_our_runtime(plan, name))
            continue;
        add_copy(parts, LIBRARY_LAYER, strchr(name, '/') ? name : in_folder(plan, name),
                 libraries->paths.items[i]);
        if (strchr(name, '/') && !has_namesake(libraries, i))
            add_link(parts, LIBRARY_LAYER, in_folder(plan, name), name);
    }
    for (size_t i = 0; i < sizeof FOR_THE_DRIVER / sizeof *FOR_THE_DRIVER; i++)
        if (!contains(&libraries->names, FOR_THE_DRIVER[i]))
            add_copy(parts, LIBRARY_LAYER, in_folder(plan, FOR_THE_DRIVER[i]),
                     in_folder(plan, FOR_THE_DRIVER[i]));
}

static void add_our_runtime(Plan *plan) {
    add_copy(&plan->contents.parts, LIBRARY_LAYER,
             in_folder(plan, format("libcudart.so.%d", plan->major)), our_library(plan->major));
    link_to_our_runtime(plan, "libcudart.so");
}

static void add_installed(Contents *contents, const char *path) {
    add_copy(&contents->parts, LIBRARY_LAYER, format(OUR_PREFIX "%s", path),
             format("%s%s", folder_of(folder_of(own_file())), path));
}

/* The launcher comes too, so that a variable that is set for the container cannot push the front
   out. */
static void add_our_front(Contents *contents) {
    if (!our_front("front"))
        give_up("the driver front is not installed");
    add_copy(&contents->parts, LIBRARY_LAYER, OUR_PREFIX "/bin/cudart-lite", own_file());
    add_installed(contents, "/lib/cudart-lite/front/cudart-lite-front.so");
    add_installed(contents, "/lib/cudart-lite/front/preload/" PRELOAD_STEM "front.so");
    add_installed(contents, "/lib/cudart-lite/preload/cudart-lite-restart.so");
    add_copy(&contents->parts, LIBRARY_LAYER, our_loader(), our_loader());
    contents->entry_point = split(OUR_PREFIX "/bin/cudart-lite run --", ' ');
}

static void add_ours(Plan *plan, bool wants_front) {
    const Survey *survey = &plan->needs.survey;
    const bool has_runtime = plan->major || survey->carried == STATIC_OURS;
    const bool has_front =
        !has_runtime || survey->carried == STATIC_VENDOR || survey->links_driver || wants_front;
    if (plan->major)
        add_our_runtime(plan);
    if (has_front)
        add_our_front(&plan->contents);
    plan->contents.served_by = !has_front    ? "our runtime"
                               : has_runtime ? "our runtime and the driver front"
                                             : "the driver front";
}

static void set_variable(List *variables, const char *assignment) {
    const size_t length = strcspn(assignment, "=");
    size_t at = 0;
    if (length == 0 || !assignment[length] || strcspn(assignment, " \t") < length)
        give_up(format("--env takes NAME=VALUE, and not %s", assignment));
    while (at < variables->count && strncmp(variables->items[at], assignment, length + 1) != 0)
        at++;
    if (at < variables->count)
        variables->items[at] = assignment;
    else
        append(variables, assignment);
}

static void add_variables(Plan *plan, const Options *options) {
    List *variables = &plan->contents.variables;
    const int major = plan->major ? plan->major : plan->needs.survey.carried_major;
    const char *capabilities = "NVIDIA_DRIVER_CAPABILITIES=";
    for (size_t i = 0; i < plan->needs.capabilities.count; i++)
        capabilities =
            format("%s%s%s", capabilities, i ? "," : "", plan->needs.capabilities.items[i]);
    append(variables, "PATH=/bin");
    append(variables, LIBRARY_PATH DRIVER_FOLDERS);
    append(variables, "NVIDIA_VISIBLE_DEVICES=all");
    append(variables, capabilities);
    if (major)
        append(variables, format("NVIDIA_REQUIRE_CUDA=cuda>=%d.0", major));
    if (options->lean)
        append(variables, "CUDART_LITE_LEAN=1");
    if (options->memory)
        append(variables, format(MEMORY_LIMIT_VARIABLE "=%s", options->memory));
    for (size_t i = 0; i < options->variables.count; i++) {
        const char *given = options->variables.items[i];
        set_variable(variables, starts_with(given, LIBRARY_PATH)
                                    ? format("%s:" DRIVER_FOLDERS, given)
                                    : given);
    }
}

/* Before 2.34, glibc reads these files through a library that it opens. */
static void add_user(Plan *plan) {
    const char *reader = in_folder(plan, "libnss_files.so.2");
    Parts *parts = &plan->contents.parts;
    add_default_text(parts, "/etc/passwd",
                     "root:x:0:0::/tmp:/bin/false\nnonroot:x:65532:65532::/tmp:/bin/false\n");
    add_default_text(parts, "/etc/group", "root:x:0:\nnonroot:x:65532:\n");
    if (access(reader, R_OK) == 0)
        add_copy(parts, LIBRARY_LAYER, reader, reader);
}

/* A path that it opened may have been worked out from its own, so it then keeps that. */
static void add_program(Contents *contents, const char *program, bool keeps_its_place) {
    const char *in_bin = format("/bin/%s", base_name(program));
    const char *place = keeps_its_place ? realpath(program, NULL) : in_bin;
    add_copy(&contents->parts, PROGRAM_LAYER, place, program);
    add_link(&contents->parts, PROGRAM_LAYER, in_bin, place);
    append(&contents->entry_point, in_bin);
}

Contents choose_contents(const Options *options, const char *workspace) {
    static Plan plan;
    const Needs *needs = &plan.needs;
    find_needs(&plan.needs, options, workspace);
    plan.major = choose_major(&plan, options);
    add_copy(&plan.contents.parts, LIBRARY_LAYER, needs->loader, needs->loader);
    add_libraries(&plan);
    add_ours(&plan, options->lean || options->memory);
    add_variables(&plan, options);
    add_program(&plan.contents, needs->program, needs->opens_by_absolute_path);
    for (size_t i = 0; i < needs->data_folders.count; i++)
        add_folder(&plan.contents.parts, PROGRAM_LAYER, needs->data_folders.items[i]);
    for (size_t i = 0; i < needs->data_files.count; i++)
        add_copy(&plan.contents.parts, PROGRAM_LAYER, needs->data_files.items[i],
                 needs->data_files.items[i]);
    add_user(&plan);
    return plan.contents;
}
