#include "os/peer_list.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define HEX_DIGITS "0123456789abcdefABCDEF"
/* Quotes and carriage returns get into a value through an env file. */
#define PADDING " \t\r\n\"'"

enum {
    UUID_DIGITS = 32,
    LONGEST_ADDRESS_PART = 8
};

typedef struct {
    int digits; /* of a UUID; 0 for a bus id */
    unsigned char uuid[UUID_DIGITS];
    unsigned long address[3]; /* domain, bus and device */
} Name;

/* The readers return what follows their part, or NULL. */
static const char *read_uuid(const char *text, Name *name) {
    for (; *text && strchr(HEX_DIGITS "-", *text); text++) {
        if (*text == '-')
            continue;
        if (name->digits == UUID_DIGITS)
            return NULL;
        name->uuid[name->digits++] = (unsigned char)(*text % 16 + (*text > '9' ? 9 : 0));
    }
    return name->digits > 0 ? text : NULL;
}

/* Tools write the domain with four digits, eight or none. A card has only one function that counts.
 */
static const char *read_bus_id(const char *text, Name *name) {
    int parts = 0;
    for (bool more = true; more; text += more) {
        const size_t length = strspn(text, HEX_DIGITS);
        if (length == 0 || length > LONGEST_ADDRESS_PART || ++parts > 3)
            return NULL;
        memmove(name->address, name->address + 1, 2 * sizeof *name->address);
        name->address[2] = strtoul(text, NULL, 16);
        text += length;
        more = *text == ':';
    }
    return parts > 1 && text[0] == '.' && text[1] >= '0' && text[1] <= '7' ? text + 2 : NULL;
}

static const char *read_name(const char *text, Name *name) {
    text += strspn(text, PADDING);
    text = strncasecmp(text, "GPU-", 4) == 0 ? read_uuid(text + 4, name) : read_bus_id(text, name);
    return text ? text + strspn(text, PADDING) : NULL;
}

typedef struct {
    Name first, second;
    bool is_pair;
} Entry;

static const char *read_entry(const char *text, Entry *entry) {
    *entry = (Entry){0};
    text = read_name(text, &entry->first);
    entry->is_pair = text && *text == '+';
    text = entry->is_pair ? read_name(text + 1, &entry->second) : text;
    return text ? text + strspn(text, ",;" PADDING) : NULL;
}

bool is_peer_list(const char *text) {
    Entry entry;
    do
        text = read_entry(text, &entry);
    while (text && *text);
    return text != NULL;
}

static bool stands_for(const Name *name, const CardNames *card) {
    Name own = {0};
    if (!card)
        return true;
    for (int digit = 0; digit < name->digits; digit++)
        if (name->uuid[digit] != (card->uuid[digit / 2] >> (digit % 2 ? 0 : 4) & 15))
            return false;
    return name->digits > 0 || (read_bus_id(card->bus_id, &own) &&
                                memcmp(own.address, name->address, sizeof own.address) == 0);
}

static bool covers(const Entry *entry, const CardNames *first, const CardNames *second) {
    return stands_for(&entry->first, first) &&
           (!entry->is_pair || stands_for(&entry->second, second));
}

bool peer_list_denies(const char *list, const CardNames *one, const CardNames *other) {
    bool denies = !*list;
    for (Entry entry; !denies && *list && (list = read_entry(list, &entry));)
        denies = covers(&entry, one, other) || covers(&entry, other, one);
    return denies;
}
