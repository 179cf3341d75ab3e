/* Generates single edits that might remove one of an explanation's causes. Only an evaluation
 * determines whether they do. */
#pragma once

#include "engine/explain/explanation.h"

/* How undesirable an edit is to a developer. An edit to anything other than the subject costs
 * more. */
enum edit_cost {
    COST_DECIDING_SETTING = -10,  /* changes the setting that a note names as decisive */
    COST_RESTORE_INHERITANCE = 0, /* restores inheritance that was almost certainly intended */
    COST_LOW = 2,
    COST_MEDIUM = 5,
    COST_HIGH = 9,
    COST_DESTRUCTIVE = 100, /* moves or removes something */
};

struct candidate_edit {
    const char *text;        /* SPRITE.VAR=VALUE */
    const char *target;      /* SPRITE.VAR */
    const char *description; /* as in struct fix_edit */
    atom_id atom;            /* NO_ATOM for a setting */
    enum var var;
    struct origin origin;
    int cost;
    bool is_nonlocal; /* reorders a plane master or a relay, or moves a mask to another plane */
    /* Another edit that must be applied with this one, since either alone would move the sprite; or
     * null. */
    const struct candidate_edit *paired_edit;
};

/* Returns the distinct candidate edits for `explanation`, lowest cost first. The edits are
 * allocated in `arena`; the caller frees the array. */
GPtrArray *candidate_edits_generate(struct arena *arena, const struct explanation *explanation);

/* The remaining declarations are for the files that generate candidates. */

struct candidate_generator {
    const struct explanation *explanation;
    const struct render_list *list;
    struct arena *arena;
    GPtrArray *candidates;
};

/* Proposes setting `var` of `sprite` to the formatted value. NO_SPRITE selects the settings. */
void propose_edit(struct candidate_generator *generator, int cost, sprite_id sprite, enum var var, const char *format,
                  ...) G_GNUC_PRINTF(5, 6);
/* Proposes the value that `var` has in `target`, unless `sprite` already has that value. */
void propose_value(struct candidate_generator *generator, int cost, sprite_id sprite, enum var var,
                   const struct var_target *target);
/* Proposes `text` as the value of `var`, quoted as required. */
void propose_text(struct candidate_generator *generator, int cost, sprite_id sprite, enum var var, const char *text);
/* Proposes setting `added` and clearing `removed` in `var`, which is `appearance_flags` or
 * `vis_flags`. */
void propose_flags(struct candidate_generator *generator, int cost, sprite_id sprite, enum var var, int32_t added,
                   int32_t removed);
/* Proposes moving the subject out of its innermost KEEP_TOGETHER group, and setting `flags` too. */
void propose_group_exit(struct candidate_generator *generator, int cost, int32_t flags);

/* Returns a number with few digits just above `layer` (`direction` 1) or just below it (-1), such
 * as 3.6 for 3.5. Avoids integers, which many other sprites use, unless a float has no closer
 * value. */
float find_adjacent_layer(float layer, int direction);

/* Proposes edits for everything that covers or darkens the subject, and for its failed priority
 * tests. */
void propose_order(struct candidate_generator *generator);
/* Replaces propose_order for a source that has draw calls. */
void propose_draw_order(struct candidate_generator *generator);
/* Proposes edits for a `cause` that propose_order does not handle. */
void propose_for_cause(struct candidate_generator *generator, const struct cause *cause);
/* Proposes edits for the settings and blockers that the explanation's notes name. */
void propose_for_settings(struct candidate_generator *generator);
