/* Finds edits that make an explanation's subject more visible. Each fix is verified by
 * rendering. */
#pragma once

#include "engine/explain/explanation.h"
#include "engine/timeline/timeline.h"

enum { FIX_MAX_EDITS = 6, MAX_FIXES = 3 };

struct fix_edit {
    const char *text;        /* SPRITE.VAR=VALUE, for --set and timeline_add_edit */
    const char *description; /* the edit in the terms of the game's engine, as a gerund phrase; or null */
    /* Where the var is currently set, or else where its sprite is declared. */
    struct origin origin;
};

struct fix {
    struct fix_edit edits[FIX_MAX_EDITS];
    size_t edit_count;
    struct verdict verdict; /* of the subject, with the edits applied */
    /* The ids of the visible sprites that the fix would hide entirely, owners first. */
    const char *const *hidden_ids;
    size_t hidden_count;
};

/* A fix list borrows nothing from the explanation, and is valid for the lifetime of the
 * timeline. */
struct fix_list {
    struct fix items[MAX_FIXES]; /* best first */
    size_t count;
    struct arena *arena;
};

/* Finds fixes for `explanation`, which must be of the world of `timeline`. Both remain valid,
 * although the source is replayed for an edit that affects the step. The work is limited by a
 * count, not by time, so the result is deterministic. Never returns null. */
struct fix_list *fix_list_find(const struct timeline *timeline, const struct explanation *explanation);
void fix_list_destroy(struct fix_list *fixes);

/* An incremental version of fix_list_find. It borrows the explanation, so the timeline must not
 * change. */
struct fix_job;

struct fix_job *fix_job_create(const struct timeline *timeline, const struct explanation *explanation);
void fix_job_destroy(struct fix_job *job);
/* Evaluates candidates until the monotonic time `deadline_us`, and at least one if any remains. */
void fix_job_run(struct fix_job *job, gint64 deadline_us);
/* Returns null until the job has finished, and then the same result as fix_list_find, owned by
 * `job`. */
const struct fix_list *fix_job_get_result(const struct fix_job *job);
