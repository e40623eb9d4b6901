#include "recorder/process.h"

#include "os/setting_syntax.h"
#include "os/unhooked.h"
#include "recorder/behind.h"
#include "recorder/python_line.h"
#include "recorder/record.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A library that the loader finds first may refuse a call, or pass it to the driver past us. */
static const char *find_hook_library(void) {
    for (Row row = 0; row < ROW_COUNT; row++) {
        void *first = UNHOOKED_DLSYM(RTLD_DEFAULT, symbol_of_row(row));
        Dl_info file;
        Dl_info own;
        if (first && first != driver_symbol(symbol_of_row(row)) && dladdr(first, &file) &&
            dladdr((void *)&record, &own) && file.dli_fbase != own.dli_fbase)
            return file.dli_fname;
    }
    return NULL;
}

Surroundings look_around(void) {
    const Surroundings found = {find_python(), find_hook_library()};
    /* Our failed lookups are not the program's errors. */
    dlerror();
    return found;
}

/* Those of torchrun, Open MPI, MPICH, PMIx and Slurm. An inner starter's come first. */
void read_rank(void) {
    static const char *const VARIABLES[] = {"RANK",      "OMPI_COMM_WORLD_RANK", "PMI_RANK",
                                            "PMIX_RANK", "LOCAL_RANK",           "SLURM_PROCID"};
    for (size_t i = 0; i < sizeof VARIABLES / sizeof *VARIABLES; i++) {
        const char *text = getenv(VARIABLES[i]);
        size_t rank = 0;
        Value value;
        if (text && normalise_value(text, &value) && parse_count(&value, &rank) &&
            rank <= INT32_MAX) {
            record->rank = (int32_t)rank;
            return;
        }
    }
}

static bool is_own_record(void) {
    return record && record->pid == (uint32_t)getpid();
}

static void note_status(int status, void *unused) {
    (void)unused;
    if (is_own_record())
        record->exit_status = status & UINT8_MAX;
}

/* It runs after the program's exit handlers, which may still hang or crash. */
__attribute__((destructor)) static void note_exit(void) {
    if (is_own_record())
        record->has_exited = true;
}

void describe_process(const Surroundings *surroundings) {
    int version = 0;
    behind.cuDriverGetVersion(&version);
    record->pid = (uint32_t)getpid();
    record->driver_version = (uint32_t)version;
    record->rank = record->exit_status = UNKNOWN;
    record->command = intern(program_invocation_short_name);
    record->hook_library = surroundings->hook_library ? intern(surroundings->hook_library) : 0;
    record->is_python = surroundings->is_python;
    record->caches_frees = settings.malloc_cache > 0;
    read_rank();
    on_exit(note_status, NULL);
}
