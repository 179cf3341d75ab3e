/* Constructors of the report tables. Each table lists the sprites that composed_frame_area_contains
 * accepts, and must be freed with table_destroy before its composed frame. */
#pragma once

#include "engine/explain/pixel_history.h"
#include "tui/report/tables/table.h"

/* Creates a table of the render list in draw order: the drawable sprites, or every appearance if
 * `include_all` is set. */
struct table *list_table_create(struct composed_frame *composed, bool include_all);
/* Creates a table of how each floating or inherited layer and plane was resolved. */
struct table *trace_table_create(struct composed_frame *composed);
/* Creates a table with a row for each group, followed by rows for its members and for the sprites
 * that left it. */
struct table *groups_table_create(struct composed_frame *composed);
/* Creates a table of the atoms that use a window, including killed atoms. */
struct table *windows_table_create(struct composed_frame *composed);

/* Creates a table of the draw calls that touched pixel (`x`, `y`), which must be on the screen and
 * inside the area of `composed`. */
struct table *pixel_table_create(struct composed_frame *composed, int x, int y);
const struct pixel_history *pixel_table_get_history(const struct table *table);

/* Creates a table of the vars of `sprite` and their origins: those that were set, or all of them if
 * `include_all` is set. The JSON key of a row is the name of the var that show_table_get_var
 * returns. */
struct table *show_table_create(struct composed_frame *composed, sprite_id sprite, bool include_all);
enum var show_table_get_var(const struct table *table, size_t index);

/* The tables that a kind of source displays instead of the standard ones. */
struct source_tables {
    struct table *(*create_trace_table)(struct composed_frame *composed);
    struct table *(*create_windows_table)(struct composed_frame *composed);
};
/* Returns the tables that tui/sources registers for `world`, or null. */
const struct source_tables *source_tables_get(const struct world *world);
