/* Tab completion for prompts. */
#pragma once

#include "tui/view_model/view_model.h"

struct completion {
    struct view_model *model;
    /* The suffix of the input that a candidate replaces. Initially the entire argument; a
     * completion function may advance it, such as past the dot of `pen.la`. */
    const char *word;
    GPtrArray *candidates;
};

typedef void completion_func(struct completion *completion);

/* Returns the sorted, unique candidates for `text`, and stores in `*start` the byte offset at which
 * they apply. `complete` may be null. Free with g_ptr_array_unref. */
GPtrArray *completion_get_candidates(struct view_model *model, completion_func *complete, const char *text,
                                     size_t *start);

/* Adds a copy of `candidate` if it starts with the completion's `word`, ignoring case. */
void completion_add_candidate(struct completion *completion, const char *candidate);

/* Completes the ids of the listed sprites. */
void complete_sprites(struct completion *completion);
void complete_files(struct completion *completion);

/* Returns `name` with a leading ~/ expanded to the home directory. Free with g_free. */
char *expand_home_path(const char *name);
