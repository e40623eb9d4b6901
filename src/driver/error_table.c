#include "driver/error_table.h"

#include "driver/error_list.h"
#include "os/string_list.h"

#define CODE(code, text) code,
static const unsigned short CODES[] = {EVERY_ERROR(CODE)};
#define NAME(code, text) #code "\0"
__extension__ static const char NAMES[] = EVERY_ERROR(NAME);
#define TEXT(code, text) text "\0"
__extension__ static const char TEXTS[] = EVERY_ERROR(TEXT);

static int index_of(Status status) {
    for (int i = 0; i < (int)(sizeof CODES / sizeof *CODES); i++)
        if (CODES[i] == status)
            return i;
    return -1;
}

static const char *look_up(const char *list, Status status) {
    const int index = index_of(status);
    return index < 0 ? NULL : nth_string(list, (size_t)index);
}

const char *error_name(Status status) {
    return look_up(NAMES, status);
}

const char *error_text(Status status) {
    return look_up(TEXTS, status);
}

cudaError_t to_runtime_error(Status status) {
    return index_of(status) < 0 ? cudaErrorUnknown : (cudaError_t)status;
}
