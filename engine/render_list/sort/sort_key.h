/* The sort key of a sprite. Sorting and explaining both use it, so they cannot disagree. */
#pragma once

#include "engine/render_list/sort/sort_rules.h"

/* Compared as one 128-bit integer, with `words[0]` as the high half. */
struct sort_key {
    uint64_t words[2];
};

struct sort_key sort_key_compute(const struct render_list *list, sprite_id sprite);

static inline int sort_key_compare(const struct sort_key *a, const struct sort_key *b)
{
    const int word = a->words[0] == b->words[0];
    return (a->words[word] > b->words[word]) - (a->words[word] < b->words[word]);
}

/* Returns the rule of the first field in which `a` and `b` differ, or SORT_RULE_NONE. */
enum sort_rule sort_key_find_deciding_rule(const struct sort_key *a, const struct sort_key *b);
