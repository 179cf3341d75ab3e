/* Formats engine values for table cells and sentences. */
#pragma once

#include "engine/explain/explanation.h"
#include "tui/report/text/styled_text.h"

/* In CHARSET_PANE, this function and append_sprite_label append a sprite_label instead of the id. */
void append_sprite_id(struct styled_text *styled, enum text_role role, const struct render_list *list,
                      sprite_id sprite);
/* Returns a name that distinguishes a sprite whose id is only a position or a ref: an atom's name
 * or a child's icon state. `root` is NO_ATOM for a child. May return null. */
const char *get_display_name(const struct world *world, const struct appearance *appearance,
                             const struct debug_info *debug_info, atom_id root);
/* Appends the id of `sprite`, followed by its display name if it has one. */
void append_sprite_label(struct styled_text *styled, const struct render_list *list, sprite_id sprite);
void append_styled_float(struct styled_text *styled, enum text_role role, float number);
/* Appends `origin` in the format of origin_format_long; in CHARSET_PANE, without the directory of its file. */
void append_styled_origin(struct styled_text *styled, enum text_role role, const struct origin *origin);

/* Like append_styled_origin, but after a space and in parentheses. */
void append_parenthesized_origin(struct styled_text *styled, const struct origin *origin);

/* Returns the text before item `index` of `count` in a list such as "a, b and c". */
const char *get_list_separator(size_t index, size_t count);

/* Returns "stopped" or "updating", or null for an object that is not drawn. */
const char *get_draw_pass_name(const struct root_sprite *root);
/* Appends the two primary sort keys to `first` and `second`: plane and layer or, for AGI, pass and
 * baseline. */
void append_sort_keys(struct styled_text *first, struct styled_text *second, const struct render_list *list,
                      sprite_id sprite);

enum text_role verdict_get_text_role(enum verdict_kind kind);
/* Appends a symbol followed by "all", "none" or a percentage such as "62%". */
void append_verdict_summary(struct styled_text *styled, const struct verdict *verdict);
/* Returns `part` as a percentage of `total`. The result is between 1 and 99 unless `part` is none
 * or all of it. */
int compute_percentage(int64_t part, int64_t total);

/* Copies of the vars of a sprite and of its nearest atom, for reading through the var
 * descriptors. */
struct var_storage {
    struct appearance appearance;
    struct atom atom;
    struct settings settings;
};
/* Fills `storage` and returns a target that points into it. If `sprite` is NO_SPRITE, only the
 * settings are readable. */
struct var_target var_storage_load(struct var_storage *storage, const struct render_list *list, sprite_id sprite);
