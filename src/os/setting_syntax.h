/* Reads a setting's value as people type it. The program's locale makes no difference. */
#ifndef OS_SETTING_SYNTAX_H
#define OS_SETTING_SYNTAX_H

#include <stdbool.h>
#include <stddef.h>

/* A value in lower case, without the white space and quotes around it. */
typedef struct {
    char text[48];
} Value;

/* Each returns false if it cannot read its input. */
bool normalise_value(const char *text, Value *value);
/* `words` are separated by spaces. `place` is the value's index among them. */
bool parse_word(const Value *value, const char *words, size_t *place);
bool parse_switch(const Value *value, bool *on);
bool parse_count(const Value *value, size_t *count);
/* Every unit is a power of 1024, however it is spelled. */
bool parse_size(const Value *value, size_t *bytes);

#endif
