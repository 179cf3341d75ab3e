/* An engine result as rows, shared by panes, text output and JSON. Rows are computed on demand. */
#pragma once

#include "engine/explain/composed_frame.h"
#include "tui/report/text/styled_text.h"

#include <jansson.h>

enum { TABLE_MAX_COLUMNS = 10 };
constexpr size_t NO_ROW = SIZE_MAX;

enum column_alignment { ALIGN_LEFT, ALIGN_RIGHT };

struct table_column {
    const char *title;
    enum column_alignment alignment;
    enum ellipsize_mode ellipsize_mode;
    /* When the width is insufficient, the highest is dropped first; 0 is never dropped. */
    int drop_priority;
};

/* A reusable buffer for the cells of one row. */
struct table_row {
    struct styled_text cells[TABLE_MAX_COLUMNS];
    int indent;       /* in levels, applied to the table's `indented_column` */
    sprite_id sprite; /* the sprite that the row represents, or NO_SPRITE */
    /* A linked sprite, such as an occluder or the source of a layer; or NO_SPRITE. */
    sprite_id cause_sprite;
    /* Index of a cell that is truncated at its end regardless of its column's mode; or -1. */
    int end_ellipsized_cell;
    bool skips_slow_cells; /* set by the caller; the cells that need a verdict may stay empty */
};

struct table_row table_row_create(enum charset charset);
void table_row_destroy(struct table_row *row);

/* Identifies the content of a row. The table kind defines `variant` and `detail`. */
struct table_row_key {
    sprite_id sprite;
    uint32_t detail;
    uint16_t indent, variant;
};

struct table;

struct table_kind {
    const char *json_key;      /* the JSON key of the rows */
    const char *empty_message; /* shown when the table has no rows */
    const struct table_column *columns;
    int column_count, indented_column;
    void (*fill_row)(const struct table *table, size_t index, struct table_row *row);
    json_t *(*encode_row)(const struct table *table, size_t index);
    void (*add_json_fields)(const struct table *table, json_t *object); /* adds fields beside the rows; may be null */
    void (*destroy_data)(void *data);                                   /* may be null */
};

/* Borrows `composed`. */
struct table {
    const struct table_kind *kind;
    struct composed_frame *composed;
    GArray *row_keys; /* struct table_row_key, one per row */
    void *data;       /* private data of the table kind */
};

/* Creates a table with no rows. See report_tables.h for the specific tables. */
struct table *table_create(const struct table_kind *kind, struct composed_frame *composed);
void table_add_row(struct table *table, struct table_row_key key);
void table_destroy(struct table *table);

static inline size_t table_get_row_count(const struct table *table)
{
    return table->row_keys->len;
}

static inline const struct table_row_key *table_get_row_key(const struct table *table, size_t index)
{
    return &g_array_index(table->row_keys, struct table_row_key, index);
}

void table_fill_row(const struct table *table, size_t index, struct table_row *row);
/* Returns a new JSON reference, or null if the JSON of an earlier row already includes row
 * `index`. */
json_t *table_encode_row(const struct table *table, size_t index);
/* Returns the first row of `sprite`, or else the first row of one of its descendants, or else
 * NO_ROW. */
size_t table_find_row(const struct table *table, sprite_id sprite);
