#include "engine/explain/deciding_flag.h"
#include "engine/render_list/float_trace.h"
#include "engine/render_list/sprite_lookup.h"
#include "tui/report/json_encode.h"
#include "tui/report/tables/report_tables.h"
#include "tui/report/text/value_format.h"

enum { VAR, VALUE, ORIGIN, COLUMN_COUNT };

static const struct table_column COLUMNS[COLUMN_COUNT] = {
    [VAR] = {"var", ALIGN_LEFT, ELLIPSIZE_NONE, 0},
    [VALUE] = {"value", ALIGN_LEFT, ELLIPSIZE_END, 0},
    [ORIGIN] = {"origin", ALIGN_LEFT, ELLIPSIZE_START, 0},
};

enum var show_table_get_var(const struct table *table, size_t index)
{
    return (enum var)table_get_row_key(table, index)->detail;
}

/* Reports the unset plane of a root as 0, as DM does. */
static struct var_target load_var_target(struct var_storage *storage, const struct render_list *list, sprite_id sprite)
{
    const struct var_target target = var_storage_load(storage, list, sprite);
    if (list->sprites[sprite].role == ROLE_ROOT && storage->appearance.plane == FLOAT_PLANE &&
        render_list_get_origin(list, sprite, VAR_PLANE).kind == ORIGIN_DEFAULT)
        storage->appearance.plane = 0;
    return target;
}

/* `tile` is derived from x and y, so it has the origin of x. */
static struct origin get_var_origin(const struct render_list *list, sprite_id sprite, enum var var)
{
    return render_list_get_origin(list, sprite, var == VAR_TILE ? VAR_X : var);
}

/* Appends the resolved value of a floating layer or plane. */
static void append_resolved_value(const struct render_list *list, enum var var, struct table_row *row)
{
    struct styled_text *cell = &row->cells[VALUE];
    struct float_trace_step step;
    if ((var != VAR_LAYER && var != VAR_PLANE) || !render_list_trace_float(list, row->sprite, var, &step))
        return;
    styled_text_append_spaces(cell, 1);
    styled_text_append_symbol(cell, TEXT_ROLE_DIM, TEXT_SYMBOL_ARROW);
    styled_text_append_spaces(cell, 1);
    append_styled_float(cell, TEXT_ROLE_VALUE, step.value);
    if (step.provider == NO_SPRITE)
        return;
    row->cause_sprite = step.provider;
    styled_text_append(cell, TEXT_ROLE_DIM, " from ");
    append_sprite_id(cell, TEXT_ROLE_NAME, list, step.provider);
}

static void append_deciding_flag(const struct render_list *list, enum var var, struct table_row *row)
{
    const struct deciding_flag *flag = deciding_flag_find(list, row->sprite, var);
    if (flag)
        styled_text_printf(&row->cells[VALUE], TEXT_ROLE_NOTE, " (%s)", flag->name);
}

static void fill_row(const struct table *table, size_t index, struct table_row *row)
{
    const struct render_list *list = table->composed->list;
    const enum var var = show_table_get_var(table, index);
    const struct origin origin = get_var_origin(list, row->sprite, var);
    const bool is_set = origin.kind != ORIGIN_DEFAULT;
    struct var_storage storage;
    const struct var_target target = load_var_target(&storage, list, row->sprite);
    g_autoptr(GString) value = g_string_new(nullptr);

    var_format(value, &target, var);
    styled_text_append(&row->cells[VAR], is_set ? TEXT_ROLE_DEFAULT : TEXT_ROLE_DIM, var_get_name(var));
    styled_text_append(&row->cells[VALUE], is_set ? TEXT_ROLE_VALUE : TEXT_ROLE_DIM, value->str);
    append_resolved_value(list, var, row);
    append_deciding_flag(list, var, row);
    append_styled_origin(&row->cells[ORIGIN], is_set ? TEXT_ROLE_ORIGIN : TEXT_ROLE_DIM, &origin);
}

static json_t *encode_row(const struct table *table, size_t index)
{
    const struct render_list *list = table->composed->list;
    const sprite_id sprite = table_get_row_key(table, index)->sprite;
    const enum var var = show_table_get_var(table, index);
    const struct origin origin = get_var_origin(list, sprite, var);
    struct var_storage storage;
    const struct var_target target = load_var_target(&storage, list, sprite);
    struct arena *arena = arena_create();
    const struct document_value value = var_read(arena, &target, var);

    json_t *object = json_object();
    encode_set_field(object, "value", encode_value(&value));
    encode_set_field(object, "origin", encode_origin(&origin));
    if (origin.kind == ORIGIN_TYPE)
        encode_set_field(object, "type", encode_string(origin.detail));
    const struct deciding_flag *flag = deciding_flag_find(list, sprite, var);
    if (flag)
        encode_set_field(object, "flag", encode_string(flag->name));
    arena_destroy(arena);
    return object;
}

static const struct table_kind KIND = {
    .json_key = "vars",
    .empty_message = "Every var is at its default.",
    .columns = COLUMNS,
    .column_count = COLUMN_COUNT,
    .indented_column = VAR,
    .fill_row = fill_row,
    .encode_row = encode_row,
};

struct table *show_table_create(struct composed_frame *composed, sprite_id sprite, bool include_all)
{
    const enum sprite_role role = composed->list->sprites[sprite].role;
    const enum var_scope max_scope = role == ROLE_ROOT || role == ROLE_VIS ? SCOPE_ATOM : SCOPE_APPEARANCE;
    const struct world *world = &composed->world;
    struct table *table = table_create(&KIND, composed);
    for (enum var var = 0; var < VAR_COUNT; var++)
        if (var_get_scope(var) <= max_scope && ((include_all && world_supports_var(world, var)) ||
                                                (get_var_origin(composed->list, sprite, var).kind != ORIGIN_DEFAULT &&
                                                 (var != VAR_TILE || world_supports_var(world, var)))))
            table_add_row(table, (struct table_row_key){.sprite = sprite, .detail = var});
    return table;
}
