/* Where the log's lines go: CUDART_LITE_LOG_FILE, or stderr. */
#ifndef OBSERVE_LOG_FILE_H
#define OBSERVE_LOG_FILE_H

#include <stddef.h>

/* Reads the variable. The file is opened by the first write, and then stays open. */
void log_file_init(void);
/* A line that the file does not take goes to stderr. */
void log_file_write(const char *line, size_t length);

#endif
