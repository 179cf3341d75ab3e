/* The game's dictionary, and its inventory items. */
#pragma once

#include "engine/base/intern_pool.h"
#include "engine/source/agi/resources/resources.h"

enum { AGI_MAX_WORDS = 10, AGI_ANY_WORD = 1, AGI_REST_OF_LINE = 9999 };

/* A parsed input line, without the ignored words. It ends at the first unknown word, which has
 * group 0. */
struct agi_sentence {
    const char *words[AGI_MAX_WORDS]; /* interned */
    uint16_t groups[AGI_MAX_WORDS];
    uint8_t count;
    bool has_unknown;
    uint8_t padding[2]; /* explicit, because a saved game is interned */
};

/* Returns a table that maps each word of `file` to its group + 1. */
GHashTable *agi_dictionary_read(struct agi_bytes file);
struct agi_sentence agi_parse_sentence(GHashTable *dictionary, struct intern_pool *pool, const char *line);

struct agi_items {
    int count;
    const char *names[AGI_ID_COUNT];
    uint8_t rooms[AGI_ID_COUNT]; /* the initial room of each item */
};

/* Reads the OBJECT file into `items`. A game without that file, or with a placeholder, has no items. */
bool agi_items_read(struct agi_resources *resources, struct agi_items *items, GError **error);
