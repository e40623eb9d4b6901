/* Tells whether the kernels of a file, of its libraries and of its Python packages load. */
#include "cli/doctor/findings.h"
#include "cli/fatbins.h"
#include "cli/python_path.h"

#include <string.h>

static Target target_of(const Machine *machine, int device) {
    const DeviceFacts *facts = &machine->devices[device];
    return (Target){facts->major * 10 + facts->minor, machine->driver_version};
}

static bool is_like_an_earlier_one(const Machine *machine, int device) {
    bool is_like = false;
    for (int earlier = 0; earlier < device; earlier++)
        is_like |= target_of(machine, earlier).capability == target_of(machine, device).capability;
    return is_like;
}

static KernelFit fit_of_file(const char *path, Target target) {
    ElfFile file;
    return elf_open(path, &file) == ELF_READ ? fit_of_kernels(&file, target)
                                             : (KernelFit){.fits = true};
}

static void add_misfit(Report *report, int device, const char *subject, KernelFit fit) {
    add_problem(report, fit.ptx_needs ? "ptx_too_new" : "no_kernel_image",
                format("on device %d, %s %s", device, subject,
                       explain_misfit(fit, target_of(&report->machine, device))));
}

/* A library may have kernels that only some cards use, so it is unfit only if none loads. NVIDIA's
 * are left out, since some are wholly for such cards. */
static void judge_libraries(Report *report, int device, List paths) {
    for (size_t i = 0; i < paths.count; i++) {
        if (starts_with(base_name(paths.items[i]), "libcuda.so") ||
            is_nvidias_library(paths.items[i]))
            continue;
        const KernelFit fit = fit_of_file(paths.items[i], target_of(&report->machine, device));
        if (!fit.fits && !fit.has_some_that_fit)
            add_misfit(report, device, format("its library %s", paths.items[i]), fit);
    }
}

static const char *package_of(const char *path, const char *folder) {
    const char *name = path + strlen(folder) + 1;
    return format("%.*s", (int)strcspn(name, "/"), name);
}

static bool has_kernels(const char *path) {
    ElfFile file;
    return elf_open(path, &file) == ELF_READ && contains(&file.imports, "__cudaRegisterFatBinary");
}

static bool is_framework(const char *package) {
    bool is_known = false;
    for (size_t i = 0; i < KNOWN_PACKAGE_COUNT; i++)
        is_known |= starts_with(KNOWN_PACKAGES[i].files, format("%s/", package));
    return is_known;
}

/* A package may have a library for each kind of card. The program need not import it, so one that
   is unfit is a problem only if it is a framework. */
static void judge_packages(Report *report, int device, const char *folder) {
    static const char *const PLACES[] = {"*/*.so", "*/lib/*.so"};
    const Target target = target_of(&report->machine, device);
    List unfit = {0};
    List judged = {0};
    for (size_t place = 0; place < sizeof PLACES / sizeof *PLACES; place++) {
        const List paths = files_matching(folder, PLACES[place]);
        for (size_t i = 0; i < paths.count; i++) {
            const char *package = package_of(paths.items[i], folder);
            if (contains(&judged, package) || !has_kernels(paths.items[i]))
                continue;
            const KernelFit fit = fit_of_file(paths.items[i], target);
            if (!fit.fits || fit.has_some_that_fit)
                append(fit.has_some_that_fit ? &judged : &unfit,
                       fit.has_some_that_fit ? package : paths.items[i]);
        }
    }
    for (size_t i = 0; i < unfit.count; i++) {
        const char *package = package_of(unfit.items[i], folder);
        if (contains(&judged, package))
            continue;
        append(&judged, package);
        const KernelFit fit = fit_of_file(unfit.items[i], target);
        const char *subject = format("the package %s cannot run, and needs another build: %s",
                                     package, unfit.items[i]);
        if (is_framework(package))
            add_misfit(report, device, subject, fit);
        else
            append(&report->notes,
                   format("on device %d, %s %s", device, subject, explain_misfit(fit, target)));
    }
}

void judge_kernels(Report *report, List package_folders) {
    const Machine *machine = &report->machine;
    const List libraries = machine->device_count && !report->survey.foreign_loader
                               ? trace_libraries(report->file, NULL).paths
                               : (List){0};
    for (int device = 0; device < machine->device_count; device++) {
        if (is_like_an_earlier_one(machine, device))
            continue;
        const KernelFit own = fit_of_file(report->file, target_of(machine, device));
        if (!own.fits)
            add_misfit(report, device, report->file, own);
        judge_libraries(report, device, libraries);
        for (size_t i = 0; i < package_folders.count; i++)
            if (*package_folders.items[i])
                judge_packages(report, device, package_folders.items[i]);
    }
}
