#include "cli/quoting.h"

#include "cli/text.h"

#include <string.h>

/* Returns the length of the UTF-8 character at `at`, or 0 if it is invalid. */
static int character_length(const unsigned char *at) {
    const int length = *at < 0x80   ? 1
                       : *at < 0xc2 ? 0
                       : *at < 0xe0 ? 2
                       : *at < 0xf0 ? 3
                       : *at < 0xf5 ? 4
                                    : 0;
    for (int i = 1; i < length; i++)
        if ((at[i] & 0xc0) != 0x80)
            return 0;
    /* Rejects overlong forms, surrogates, and code points above U+10FFFF. */
    const bool barred =
        length > 2 && ((*at == 0xe0 && at[1] < 0xa0) || (*at == 0xed && at[1] > 0x9f) ||
                       (*at == 0xf0 && at[1] < 0x90) || (*at == 0xf4 && at[1] > 0x8f));
    return barred ? 0 : length;
}

void put_json_string(FILE *file, const char *before, const char *text) {
    fprintf(file, "%s%s", before, text ? "\"" : "null");
    if (!text)
        return;
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        const int length = character_length(at);
        if (length == 0 || *at < ' ' || *at == '"' || *at == '\\')
            fprintf(file, "\\u%04x", length ? *at : 0xfffd);
        else
            fwrite(at, 1, (size_t)length, file);
        at += length ? length : 1;
    }
    fputc('"', file);
}

const char *truth(bool value) {
    return value ? "true" : "false";
}

const char *printable(const char *text) {
    char *safe = format("%*s", (int)(4 * strlen(text)), "");
    char *end = safe;
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        const int length = character_length(at);
        const bool controls = *at < ' ' || *at == 0x7f || (*at == 0xc2 && at[1] < 0xa0);
        const bool kept = length > 0 && !controls;
        end += kept ? sprintf(end, "%.*s", length, at) : sprintf(end, "\\x%02x", *at);
        at += kept ? length : 1;
    }
    return safe;
}
