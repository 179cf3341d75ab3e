/* A beam search: evaluates the candidate edits of each cause, then expands with those of the
 * remaining causes. */
#pragma once

#include "engine/query/fix/candidate_edit.h"
#include "engine/query/fix/fix.h"

/* A set of edits that have been evaluated together. No two have the same target. */
struct fix_search_node {
    const struct candidate_edit *edits[FIX_MAX_EDITS];
    size_t count;
    int cost; /* the sum of the edits' costs */
    /* An edit is nonlocal, or the edits hide the subject's owner or display one of its masks. */
    bool is_nonlocal;
    /* Every edit changes a deciding setting, and together they reveal much of what is hidden. */
    bool is_decisive;
    struct verdict verdict;
    double hidden_fraction; /* the causes' pixel counts, as fractions of the subject */
    guint causes_hash;      /* detects whether an edit changed anything */
    /* Candidates for the remaining causes; null if the node cannot be expanded. */
    GPtrArray *next_edits;
};

static inline bool fix_search_node_is_complete(const struct fix_search_node *node)
{
    return node->verdict.kind == VERDICT_VISIBLE;
}

/* A fix is offered only if none of a lower class achieves as much. */
enum fix_class { FIX_CLASS_ORDINARY, FIX_CLASS_DESTRUCTIVE, FIX_CLASS_NONLOCAL };

static inline enum fix_class fix_search_node_get_class(const struct fix_search_node *node)
{
    if (node->is_nonlocal)
        return FIX_CLASS_NONLOCAL;
    for (size_t i = 0; i < node->count; i++)
        if (node->edits[i]->cost >= COST_DESTRUCTIVE)
            return FIX_CLASS_DESTRUCTIVE;
    return FIX_CLASS_ORDINARY;
}

struct fix_search;

/* Borrows `timeline`, `explanation` and `arena`. The edits of the search's nodes are allocated in
 * `arena`. */
struct fix_search *fix_search_create(const struct timeline *timeline, const struct explanation *explanation,
                                     struct arena *arena);
void fix_search_destroy(struct fix_search *search);

/* Evaluates nodes until the monotonic time `deadline_us`, and at least one. Returns true when none
 * remains: `best` then contains `count` distinct nodes, best first, that make more of the subject
 * visible and have no redundant edit. */
bool fix_search_run(struct fix_search *search, gint64 deadline_us, struct fix_search_node best[static MAX_FIXES],
                    size_t *count);
