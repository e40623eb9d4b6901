/* The CUDART_LITE_* variables. */
#ifndef CORE_SETTINGS_H
#define CORE_SETTINGS_H

enum {
    SETTING_UNSET = -1,
    MAX_COPY_THREADS = 64
};

/* CUDART_LITE_COPY_THREADS, read on first use. */
int copy_threads_setting(void);

#endif
