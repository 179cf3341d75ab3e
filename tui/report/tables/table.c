#include "tui/report/tables/table.h"

struct table_row table_row_create(enum charset charset)
{
    struct table_row row = {.sprite = NO_SPRITE, .cause_sprite = NO_SPRITE, .end_ellipsized_cell = -1};
    for (int i = 0; i < TABLE_MAX_COLUMNS; i++)
        row.cells[i] = styled_text_create(charset);
    return row;
}

void table_row_destroy(struct table_row *row)
{
    for (int i = 0; i < TABLE_MAX_COLUMNS; i++)
        styled_text_destroy(&row->cells[i]);
}

struct table *table_create(const struct table_kind *kind, struct composed_frame *composed)
{
    struct table *table = g_new(struct table, 1);
    *table = (struct table){kind, composed, g_array_new(false, false, sizeof(struct table_row_key)), nullptr};
    return table;
}

void table_add_row(struct table *table, struct table_row_key key)
{
    g_array_append_val(table->row_keys, key);
}

void table_destroy(struct table *table)
{
    if (!table)
        return;
    if (table->kind->destroy_data)
        table->kind->destroy_data(table->data);
    g_array_unref(table->row_keys);
    g_free(table);
}

void table_fill_row(const struct table *table, size_t index, struct table_row *row)
{
    for (int i = 0; i < table->kind->column_count; i++)
        styled_text_clear(&row->cells[i]);
    row->indent = table_get_row_key(table, index)->indent;
    row->sprite = table_get_row_key(table, index)->sprite;
    row->cause_sprite = NO_SPRITE;
    row->end_ellipsized_cell = -1;
    table->kind->fill_row(table, index, row);
}

json_t *table_encode_row(const struct table *table, size_t index)
{
    return table->kind->encode_row(table, index);
}

size_t table_find_row(const struct table *table, sprite_id sprite)
{
    size_t descendant_row = NO_ROW;
    for (size_t i = 0; sprite != NO_SPRITE && i < table_get_row_count(table); i++) {
        const sprite_id row_sprite = table_get_row_key(table, i)->sprite;
        if (row_sprite == sprite)
            return i;
        if (descendant_row == NO_ROW && render_list_is_descendant(table->composed->list, sprite, row_sprite))
            descendant_row = i;
    }
    return descendant_row;
}
