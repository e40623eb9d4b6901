#include "os/setting_syntax.h"

#include <string.h>

bool normalise_value(const char *text, Value *value) {
    /* Quotes and carriage returns get into a value through an env file. */
    static const char PADDING[] = " \t\r\n\"'";
    text += strspn(text, PADDING);
    size_t length = strlen(text);
    while (length > 0 && strchr(PADDING, text[length - 1]))
        length--;
    if (length >= sizeof value->text)
        return false;
    for (size_t i = 0; i < length; i++)
        value->text[i] = (char)(text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]);
    value->text[length] = '\0';
    return true;
}

bool parse_word(const Value *value, const char *words, size_t *place) {
    for (*place = 0; *words; ++*place) {
        const size_t length = strcspn(words, " ");
        if (strncmp(value->text, words, length) == 0 && value->text[length] == '\0')
            return true;
        words += length + (words[length] != '\0');
    }
    return false;
}

bool parse_switch(const Value *value, bool *on) {
    size_t place = 0;
    const bool known = parse_word(value, "0 1 false true off on no yes n y", &place);
    *on = place % 2;
    return known;
}

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

/* Returns what follows the digits, or NULL if the number is too large. */
static const char *read_digits(const char *text, size_t *number) {
    for (*number = 0; is_digit(*text); text++)
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, *text - '0', number))
            return NULL;
    return text;
}

bool parse_count(const Value *value, size_t *count) {
    const char *rest = read_digits(value->text, count);
    return rest && rest != value->text && !*rest;
}

/* Returns the bytes in a unit such as "m", "mi", "mb" or "mib", or 0 if there is no such unit. */
static size_t size_of_unit(const char *text) {
    static const char PREFIXES[] = "kmgt";
    const char *prefix = *text ? strchr(PREFIXES, *text) : NULL;
    if (prefix)
        text += text[1] == 'i' ? 2 : 1;
    if (text[*text == 'b'] != '\0')
        return 0;
    return prefix ? (size_t)1 << 10 * (prefix - PREFIXES + 1) : 1;
}

bool parse_size(const Value *value, size_t *bytes) {
    const char *point = read_digits(value->text, bytes);
    if (!point)
        return false;
    const char *decimals = point + (*point == '.');
    size_t count = strspn(decimals, "0123456789");
    const size_t unit = size_of_unit(decimals + count + strspn(decimals + count, " "));
    /* A fraction without a unit may be meant as a share of the device, so it is refused. */
    if (unit == 0 || (point == value->text && count == 0) || (unit == 1 && *point == '.'))
        return false;
    size_t fraction = 0;
    while (count-- > 0)
        fraction = (fraction + (size_t)(decimals[count] - '0') * unit) / 10;
    return !__builtin_mul_overflow(*bytes, unit, bytes) &&
           !__builtin_add_overflow(*bytes, fraction, bytes);
}
