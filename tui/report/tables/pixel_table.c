#include "tui/report/json_encode.h"
#include "tui/report/tables/report_tables.h"
#include "tui/report/text/value_format.h"

enum { SPRITE, PLANE, LAYER, RESULT, AFTER, COLUMN_COUNT };

static const struct table_column COLUMNS[COLUMN_COUNT] = {
    [SPRITE] = {"sprite", ALIGN_LEFT, ELLIPSIZE_START, 0}, [PLANE] = {"plane", ALIGN_RIGHT, ELLIPSIZE_NONE, 2},
    [LAYER] = {"layer", ALIGN_RIGHT, ELLIPSIZE_NONE, 1},   [RESULT] = {"result", ALIGN_LEFT, ELLIPSIZE_NONE, 0},
    [AFTER] = {"after", ALIGN_LEFT, ELLIPSIZE_NONE, 0},
};

static const struct table_column AGI_TABLE_COLUMNS[COLUMN_COUNT] = {
    [SPRITE] = {"object", ALIGN_LEFT, ELLIPSIZE_START, 0}, [PLANE] = {"pass", ALIGN_LEFT, ELLIPSIZE_NONE, 2},
    [LAYER] = {"key", ALIGN_RIGHT, ELLIPSIZE_NONE, 1},     [RESULT] = {"result", ALIGN_LEFT, ELLIPSIZE_NONE, 0},
    [AFTER] = {"after", ALIGN_LEFT, ELLIPSIZE_NONE, 0},
};

static const struct table_column DRAW_CALL_COLUMNS[COLUMN_COUNT] = {
    [SPRITE] = {"sprite", ALIGN_LEFT, ELLIPSIZE_START, 0}, [PLANE] = {"", ALIGN_RIGHT, ELLIPSIZE_NONE, 2},
    [LAYER] = {"call", ALIGN_LEFT, ELLIPSIZE_START, 1},    [RESULT] = {"result", ALIGN_LEFT, ELLIPSIZE_NONE, 0},
    [AFTER] = {"after", ALIGN_LEFT, ELLIPSIZE_NONE, 0},
};

static const char *const ROLE_NAMES[] = {[WRITE_ROLE_ICON] = "drawn",
                                         [WRITE_ROLE_MASK] = "mask",
                                         [WRITE_ROLE_PLANE_MASTER] = "plane-master",
                                         [WRITE_ROLE_EFFECT] = "effect"};

const struct pixel_history *pixel_table_get_history(const struct table *table)
{
    return table->data;
}

static const struct pixel_write *get_pixel_write(const struct table *table, size_t index)
{
    return &g_array_index(pixel_table_get_history(table)->writes, struct pixel_write, index);
}

static void fill_row(const struct table *table, size_t index, struct table_row *row)
{
    const struct render_list *list = table->composed->list;
    const struct pixel_write *pixel_write = get_pixel_write(table, index);
    const enum text_role role = pixel_write->is_drawn ? TEXT_ROLE_VISIBLE : TEXT_ROLE_HIDDEN;
    char after[COLOR_TEXT_SIZE];
    color_format(pixel_write->color_after, after);

    append_sprite_label(&row->cells[SPRITE], list, row->sprite);
    append_sort_keys(&row->cells[PLANE], &row->cells[LAYER], list, row->sprite);
    styled_text_append_symbol(&row->cells[RESULT], role,
                              pixel_write->is_drawn ? TEXT_SYMBOL_VISIBLE : TEXT_SYMBOL_HIDDEN);
    styled_text_printf(&row->cells[RESULT], role, " %s",
                       pixel_write->is_drawn ? ROLE_NAMES[pixel_write->role] : cause_get_name(pixel_write->cause));
    if (pixel_write->role == WRITE_ROLE_MASK && pixel_write->is_drawn) {
        styled_text_append(&row->cells[RESULT], role, " of ");
        append_sprite_id(&row->cells[RESULT], TEXT_ROLE_NAME, list, pixel_write->reader);
    }
    styled_text_append(&row->cells[AFTER], TEXT_ROLE_VALUE, after);
}

static json_t *encode_row(const struct table *table, size_t index)
{
    const struct pixel_write *pixel_write = get_pixel_write(table, index);
    json_t *object = json_object();
    encode_set_field(object, "id", encode_sprite(table->composed->list, pixel_write->sprite));
    encode_set_field(object, "drawn", json_boolean(pixel_write->is_drawn));
    encode_set_field(object, "cause", encode_string(cause_get_name(pixel_write->cause)));
    encode_set_field(object, "after", encode_color(pixel_write->color_after));
    if (pixel_write->role != WRITE_ROLE_ICON)
        encode_set_field(object, "role", encode_string(ROLE_NAMES[pixel_write->role]));
    if (pixel_write->reader != NO_SPRITE)
        encode_set_field(object, "reader", encode_sprite(table->composed->list, pixel_write->reader));
    return object;
}

static void destroy_history(void *data)
{
    pixel_history_destroy(data);
    g_free(data);
}

static const struct table_kind KIND = {
    .json_key = "history",
    .empty_message = "No sprite touches it.",
    .columns = COLUMNS,
    .column_count = COLUMN_COUNT,
    .indented_column = SPRITE,
    .fill_row = fill_row,
    .encode_row = encode_row,
    .destroy_data = destroy_history,
};

static const struct table_kind AGI_TABLE_KIND = {
    .json_key = "history",
    .empty_message = "No object touches it.",
    .columns = AGI_TABLE_COLUMNS,
    .column_count = COLUMN_COUNT,
    .fill_row = fill_row,
    .encode_row = encode_row,
    .destroy_data = destroy_history,
};

static const struct table_kind DRAW_CALL_KIND = {
    .json_key = "history",
    .empty_message = "No sprite touches it.",
    .columns = DRAW_CALL_COLUMNS,
    .column_count = COLUMN_COUNT,
    .indented_column = SPRITE,
    .fill_row = fill_row,
    .encode_row = encode_row,
    .destroy_data = destroy_history,
};

struct table *pixel_table_create(struct composed_frame *composed, int x, int y)
{
    const struct pixel_history history = pixel_history_create(composed, x, y);
    const struct source_traits traits = composed->world.traits;
    struct table *table = table_create(traits.has_draw_passes  ? &AGI_TABLE_KIND
                                       : traits.has_draw_calls ? &DRAW_CALL_KIND
                                                               : &KIND,
                                       composed);
    table->data = g_memdup2(&history, sizeof history);
    for (guint i = 0; i < history.writes->len; i++)
        table_add_row(table, (struct table_row_key){.sprite = get_pixel_write(table, i)->sprite});
    return table;
}
