/* A project's ignore rules and presets, which suppress findings of `check`. */
#pragma once

#include "engine/query/check/finding_kind.h"
#include "engine/render_list/render_list.h"

#define CHECK_RULES_FILE ".spritescope.yaml"

struct check_rules;

struct check_rules *check_rules_create(void);
void check_rules_destroy(struct check_rules *rules);

/* check_rules_read and check_rules_add_preset both add to the existing `rules`. */
bool check_rules_read(struct check_rules *rules, const char *path, GError **error);
bool check_rules_add_preset(struct check_rules *rules, const char *name, struct source_location location,
                            GError **error);

/* Returns the path of the CHECK_RULES_FILE in the nearest directory at or above that of
 * `source_path`, or null. Free with g_free. */
char *check_rules_find_file(const char *source_path);

/* Returns whether a rules file set `ties: true`. */
bool check_rules_includes_ties(const struct check_rules *rules);

/* A sprite that the rules match. `world` is null if there is none. */
struct rule_subject {
    const struct world *world;
    const char *id; /* if null, it is formatted from `list` and `sprite` */
    const struct render_list *list;
    sprite_id sprite;
    atom_id atom;
};

/* The properties of a finding that the rules match. */
struct finding_key {
    const char *file;
    finding_kind kind; /* CAUSE_NONE for a hidden sprite, regardless of the cause */
    struct rule_subject sprite, cause_sprite;
    const struct load_problem *problem; /* may be null */
};

/* Returns whether any of `rules`, which may be null, matches `key`. */
bool check_rules_is_ignored(const struct check_rules *rules, const struct finding_key *key);
