/* Findings that a project has accepted. Each is identified by its source, its cause, and on a map
 * its type and tile, or else its id, so that edits elsewhere in a file do not affect it. */
#pragma once

#include "engine/query/check/check.h"

struct baseline;
/* The accepted findings of one source. */
struct baseline_section;

/* Reads the baseline at `path`, whose source names are relative to its directory. With
 * `is_rewritten` the file need not exist, and each opened section replaces its checked entries with
 * the findings that it is given. Always fails for a file that is not a baseline. */
struct baseline *baseline_read(const char *path, bool is_rewritten, GError **error);
void baseline_destroy(struct baseline *baseline);
/* Replaces the file atomically. The same findings produce the same bytes. */
bool baseline_write(const struct baseline *baseline, GError **error);

/* The part of a source that is checked. An entry outside it is neither removed nor counted as
 * unmatched. */
struct baseline_scope {
    bool is_partial;   /* only a part is checked, so an entry that has no tile may be outside it */
    int level;         /* 0 for all */
    struct rect tiles; /* of a cropped map; empty for all */
    bool has_ties, has_areas;
    bool is_edited; /* the picture is not that of the source alone, so no entry is checked */
};

/* Returns the section for `source_path` and `variant`, which is owned by `baseline`. `variant`
 * lists the options that select another picture of the source, as in " --frame 40", and may be
 * empty. A rewrite replaces the entries of that variant only, but those of any variant accept a
 * finding. */
struct baseline_section *baseline_open_section(struct baseline *baseline, const char *source_path, const char *variant,
                                               const struct baseline_scope *scope);
/* Moves the entries of the section for `from_path` to the section for `to_path`. */
void baseline_move_section(struct baseline *baseline, const char *from_path, const char *to_path);
/* Returns whether `section` accepts the finding. Each entry accepts one finding. */
bool baseline_match_finding(struct baseline_section *section, const struct render_list *list,
                            const struct finding *finding);
/* Records whether `sprite` was checked. On a cropped map, an unmarked sprite was not. */
void baseline_mark_sprite(struct baseline_section *section, const struct render_list *list, sprite_id sprite,
                          bool is_checked);
/* Ends the check of `section`, whose source has `world`. */
void baseline_close_section(struct baseline_section *section, const struct world *world);
/* Returns the number of checked entries of the closed sections that matched no finding. */
size_t baseline_count_unmatched(const struct baseline *baseline);
