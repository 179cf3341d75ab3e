#include "engine/render_list/float_trace.h"
#include "tui/report/json_encode.h"
#include "tui/report/tables/report_tables.h"
#include "tui/report/text/value_format.h"

enum { SPRITE, VAR, VALUE, FROM, SKIPPED, COLUMN_COUNT };

static const struct table_column COLUMNS[COLUMN_COUNT] = {
    [SPRITE] = {"sprite", ALIGN_LEFT, ELLIPSIZE_START, 0},     [VAR] = {"var", ALIGN_LEFT, ELLIPSIZE_NONE, 0},
    [VALUE] = {"value", ALIGN_LEFT, ELLIPSIZE_START, 0},       [FROM] = {"from", ALIGN_LEFT, ELLIPSIZE_START, 1},
    [SKIPPED] = {"walked past", ALIGN_LEFT, ELLIPSIZE_END, 2},
};

static struct float_trace_step get_trace_step(const struct table *table, size_t index)
{
    const struct table_row_key *key = table_get_row_key(table, index);
    struct float_trace_step step = {};
    render_list_trace_float(table->composed->list, key->sprite, (enum var)key->detail, &step);
    return step;
}

/* Rounds to 7 significant digits, which removes the error of float arithmetic such as 2.41 - 0.01. */
static float round_for_display(float number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return (float)g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.7g", number), nullptr);
}

static void fill_value_cell(const struct float_trace_step *step, enum var var, struct styled_text *cell)
{
    if (step->is_inherited)
        styled_text_append(cell, TEXT_ROLE_DEFAULT, "INHERIT");
    else if (var == VAR_LAYER)
        append_styled_float(cell, TEXT_ROLE_DEFAULT, round_for_display(step->declared));
    else if (step->declared == FLOAT_PLANE)
        styled_text_append(cell, TEXT_ROLE_DEFAULT, "FLOAT");
    else
        styled_text_printf(cell, TEXT_ROLE_DEFAULT, "FLOAT%+.0f", (double)step->declared - FLOAT_PLANE);
    styled_text_append_spaces(cell, 1);
    styled_text_append_symbol(cell, TEXT_ROLE_DIM, TEXT_SYMBOL_ARROW);
    styled_text_append_spaces(cell, 1);
    append_styled_float(cell, TEXT_ROLE_VALUE, round_for_display(step->value));
}

static void fill_row(const struct table *table, size_t index, struct table_row *row)
{
    const struct render_list *list = table->composed->list;
    const enum var var = (enum var)table_get_row_key(table, index)->detail;
    const struct float_trace_step step = get_trace_step(table, index);

    row->cause_sprite = step.provider;
    append_sprite_label(&row->cells[SPRITE], list, row->sprite);
    styled_text_append(&row->cells[VAR], TEXT_ROLE_DIM, var_get_name(var));
    fill_value_cell(&step, var, &row->cells[VALUE]);
    if (step.provider == NO_SPRITE)
        styled_text_append(&row->cells[FROM], TEXT_ROLE_DIM, "no owner");
    else
        append_sprite_id(&row->cells[FROM], TEXT_ROLE_DEFAULT, list, step.provider);
    if (step.is_disputed)
        styled_text_append(&row->cells[FROM], TEXT_ROLE_NOTE, " (disputed)");
    for (uint32_t i = 0; i < MIN(step.skipped_count, FLOAT_TRACE_MAX_SKIPPED); i++) {
        styled_text_append(&row->cells[SKIPPED], TEXT_ROLE_DIM, i > 0 ? ", " : "");
        append_sprite_id(&row->cells[SKIPPED], TEXT_ROLE_DIM, list, step.skipped[i]);
    }
}

static json_t *encode_row(const struct table *table, size_t index)
{
    const struct render_list *list = table->composed->list;
    const struct table_row_key *key = table_get_row_key(table, index);
    const struct float_trace_step step = get_trace_step(table, index);

    json_t *skipped = json_array();
    for (uint32_t i = 0; i < MIN(step.skipped_count, FLOAT_TRACE_MAX_SKIPPED); i++)
        json_array_append_new(skipped, encode_sprite(list, step.skipped[i]));

    json_t *object = json_object();
    encode_set_field(object, "id", encode_sprite(list, key->sprite));
    encode_set_field(object, "var", encode_string(var_get_name((enum var)key->detail)));
    encode_set_field(object, "declared", encode_float(step.declared));
    encode_set_field(object, "value", encode_float(step.value));
    encode_set_field(object, "from", encode_sprite(list, step.provider));
    encode_set_field(object, "skipped", skipped);
    encode_set_field(object, "disputed", json_boolean(step.is_disputed));
    return object;
}

static const struct table_kind KIND = {
    .json_key = "resolved",
    .empty_message = "No layer or plane floats here.",
    .columns = COLUMNS,
    .column_count = COLUMN_COUNT,
    .indented_column = SPRITE,
    .fill_row = fill_row,
    .encode_row = encode_row,
};

static const struct table_kind DRAW_CALL_KIND = {
    .json_key = "resolved",
    .empty_message = "Sprites are drawn in the order of their calls.",
    .columns = COLUMNS,
    .column_count = COLUMN_COUNT,
    .indented_column = SPRITE,
    .fill_row = fill_row,
    .encode_row = encode_row,
};

struct table *trace_table_create(struct composed_frame *composed)
{
    static const enum var FLOATING_VARS[] = {VAR_LAYER, VAR_PLANE};
    const struct source_tables *replacements = source_tables_get(&composed->world);
    if (replacements)
        return replacements->create_trace_table(composed);
    struct table *table = table_create(composed->world.traits.has_draw_calls ? &DRAW_CALL_KIND : &KIND, composed);
    struct float_trace_step step;
    for (sprite_id sprite = 0; !composed->world.traits.has_draw_calls && sprite < composed->list->sprite_count;
         sprite++)
        for (size_t i = 0; i < G_N_ELEMENTS(FLOATING_VARS); i++)
            if (render_list_trace_float(composed->list, sprite, FLOATING_VARS[i], &step) &&
                composed_frame_area_contains(composed, sprite))
                table_add_row(table, (struct table_row_key){.sprite = sprite, .detail = FLOATING_VARS[i]});
    return table;
}
