/* Reads the variables of setting_list.h. One that cannot be read gets a line on stderr. */
#ifndef OS_SETTINGS_H
#define OS_SETTINGS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

enum {
    SETTING_UNSET = -1,
    MAX_COPY_THREADS = 64,
    WHOLE_DEVICE = 1 << 10
};

typedef enum {
    WAIT_SPIN,
    WAIT_PARK,
    WAIT_BLOCK
} WaitManner;

typedef enum {
    LOG_OFF,
    LOG_ERROR,
    LOG_INFO,
    LOG_TRACE
} LogLevel;

typedef struct {
    int copy_threads; /* or SETTING_UNSET */
    WaitManner wait;
    size_t malloc_cache; /* in bytes; 0 is off */
    /* In bytes, or in parts of WHOLE_DEVICE. At most one is set. */
    size_t memory_limit, memory_share;
    bool fast_pinning, lean;
    const char *denied_peers; /* see peer_list.h; NULL if there are none */
} Settings;

/* The front's preload library defines this: a bit for each variable that has had its line, since
   the runtime and the front both read them. */
extern atomic_uint cudartLiteComplaints __attribute__((weak, visibility("default")));

/* Filled when the runtime or the front starts. */
extern Settings settings;
void read_settings(void);

static inline bool has_memory_limit(void) {
    return settings.memory_limit || settings.memory_share;
}

#define MEMORY_LIMIT_VARIABLE "CUDART_LITE_MEMORY_LIMIT"
/* Reads it into `settings`. Returns false, after a line with this outcome, if it cannot. */
bool read_memory_limit(const char *outcome);

bool disable_setting(void);
bool driver_front_setting(void);
/* The two above in one, for the launched program. The launcher has made any complaint. */
bool front_is_wanted(void);
/* In lean mode, asks for one hardware queue unless the user has chosen a number. Call it before
   cuInit. */
void limit_queues_if_lean(void);
/* Returns what Settings holds. */
const char *denied_peers_setting(void);
LogLevel log_setting(void);
/* Returns NULL if it is not set. */
const char *log_file_setting(void);

#endif
