/* The value of CUDART_LITE_PEER_ACCESS when it is a list. Entries are separated by commas. Each
   names a pair of cards, joined by +, or one card for all its pairs. A name is a PCI bus id, or a
   UUID that may be cut short. */
#ifndef OS_PEER_LIST_H
#define OS_PEER_LIST_H

#include <stdbool.h>

/* The list that denies every pair. */
#define EVERY_PAIR ""

typedef struct {
    unsigned char uuid[16];
    char bus_id[32];
} CardNames;

bool is_peer_list(const char *text);
/* A card that is NULL is unknown, and so may be any other. */
bool peer_list_denies(const char *list, const CardNames *one, const CardNames *other);

#endif
