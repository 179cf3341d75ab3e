#include "tui/report/json_encode.h"
#include "tui/report/tables/report_tables.h"
#include "tui/report/text/value_format.h"

enum { NUMBER, SPRITE, PLANE, LAYER, PRIORITY, GROUP, SHOWN, CAUSE, COLUMN_COUNT };
enum { WITHOUT_CAUSE, WITH_CAUSE }; /* whether the row's JSON has a "cause" key */

static const struct table_column COLUMNS[COLUMN_COUNT] = {
    [NUMBER] = {"#", ALIGN_RIGHT, ELLIPSIZE_NONE, 5},     [SPRITE] = {"sprite", ALIGN_LEFT, ELLIPSIZE_START, 0},
    [PLANE] = {"plane", ALIGN_RIGHT, ELLIPSIZE_NONE, 2},  [LAYER] = {"layer", ALIGN_RIGHT, ELLIPSIZE_NONE, 0},
    [PRIORITY] = {"pri", ALIGN_RIGHT, ELLIPSIZE_NONE, 3}, [GROUP] = {"group", ALIGN_LEFT, ELLIPSIZE_START, 4},
    [SHOWN] = {"shown", ALIGN_LEFT, ELLIPSIZE_NONE, 0},   [CAUSE] = {"cause", ALIGN_LEFT, ELLIPSIZE_START, 1},
};

/* An AGI game sorts by pass and key, which replace the plane and layer columns. */
static const struct table_column AGI_TABLE_COLUMNS[COLUMN_COUNT] = {
    [NUMBER] = {"#", ALIGN_RIGHT, ELLIPSIZE_NONE, 5},     [SPRITE] = {"object", ALIGN_LEFT, ELLIPSIZE_START, 0},
    [PLANE] = {"pass", ALIGN_LEFT, ELLIPSIZE_NONE, 3},    [LAYER] = {"key", ALIGN_RIGHT, ELLIPSIZE_NONE, 2},
    [PRIORITY] = {"pri", ALIGN_RIGHT, ELLIPSIZE_NONE, 0}, [GROUP] = {"view", ALIGN_LEFT, ELLIPSIZE_END, 4},
    [SHOWN] = {"shown", ALIGN_LEFT, ELLIPSIZE_NONE, 0},   [CAUSE] = {"cause", ALIGN_LEFT, ELLIPSIZE_START, 1},
};

/* The call that drew a sprite replaces its plane and layer. */
static const struct table_column DRAW_CALL_COLUMNS[COLUMN_COUNT] = {
    [NUMBER] = {"#", ALIGN_RIGHT, ELLIPSIZE_NONE, 5},     [SPRITE] = {"sprite", ALIGN_LEFT, ELLIPSIZE_START, 0},
    [PLANE] = {"", ALIGN_RIGHT, ELLIPSIZE_NONE, 6},       [LAYER] = {"call", ALIGN_LEFT, ELLIPSIZE_START, 2},
    [PRIORITY] = {"pri", ALIGN_RIGHT, ELLIPSIZE_NONE, 3}, [GROUP] = {"into", ALIGN_LEFT, ELLIPSIZE_START, 4},
    [SHOWN] = {"shown", ALIGN_LEFT, ELLIPSIZE_NONE, 0},   [CAUSE] = {"cause", ALIGN_LEFT, ELLIPSIZE_START, 1},
};

static sprite_id get_group_owner(const struct render_list *list, sprite_id sprite)
{
    const group_id group = list->sprites[sprite].group;
    return group == NO_GROUP ? NO_SPRITE : list->groups[group].owner;
}

/* Skips images, which the engine treats as atoms but users do not. */
static sprite_id find_owning_atom(const struct render_list *list, sprite_id sprite)
{
    while (list->sprites[sprite].role != ROLE_ROOT && list->sprites[sprite].role != ROLE_VIS)
        sprite = list->sprites[sprite].parent;
    return sprite;
}

static int get_priority(const struct render_list *list, sprite_id sprite)
{
    return list->roots[list->sprites[sprite].root].priority;
}

/* Returns the cause that culls the sprite's own icon, or else the cause that hides the most
 * pixels. */
static struct cause get_row_cause(struct composed_frame *composed, sprite_id sprite, enum verdict_kind verdict)
{
    const struct sprite *self = &composed->list->sprites[sprite];
    if (self->removal_cause != CAUSE_NONE)
        return (struct cause){.kind = self->removal_cause, .cause_sprite = self->removed_by};
    if (verdict == VERDICT_VISIBLE)
        return (struct cause){.kind = CAUSE_NONE, .cause_sprite = NO_SPRITE};
    return composed_frame_get_main_cause(composed, sprite);
}

static void fill_group_cell(const struct render_list *list, sprite_id sprite, struct styled_text *cell)
{
    const sprite_id owner = get_group_owner(list, sprite);
    if (owner == sprite) {
        const bool is_master = list->groups[list->sprites[sprite].group].kind == GROUP_PLANE_MASTER;
        styled_text_append_symbol(cell, TEXT_ROLE_VALUE, TEXT_SYMBOL_GROUP);
        styled_text_append(cell, TEXT_ROLE_VALUE,
                           is_master                            ? " master"
                           : list->world->traits.has_draw_calls ? " target"
                                                                : " KT");
    } else if (owner != NO_SPRITE) {
        append_sprite_id(cell, TEXT_ROLE_DIM, list, owner);
    }
}

static void fill_cause_cell(const struct render_list *list, const struct cause *cause, struct table_row *row)
{
    struct styled_text *cell = &row->cells[CAUSE];
    if (cause->kind == CAUSE_NONE)
        return;
    row->cause_sprite = cause->cause_sprite == row->sprite ? NO_SPRITE : cause->cause_sprite;
    /* When the cell is truncated, an uncommon cause is more informative than the sprite responsible
     * for it. */
    if (cause->kind != CAUSE_COVERED && cause->kind != CAUSE_PRIORITY)
        row->end_ellipsized_cell = CAUSE;
    if (cause->kind == CAUSE_COVERED)
        styled_text_append(cell, TEXT_ROLE_DIM, "under ");
    else if (cause->kind == CAUSE_PRIORITY)
        styled_text_append(cell, TEXT_ROLE_DIM, "behind ");
    else
        styled_text_printf(cell, TEXT_ROLE_DEFAULT, "%s%s", cause_get_name(cause->kind),
                           row->cause_sprite == NO_SPRITE ? "" : ": ");
    if (cause->is_from_background)
        styled_text_append(cell, TEXT_ROLE_DEFAULT, "picture");
    else if (row->cause_sprite != NO_SPRITE)
        append_sprite_id(cell, TEXT_ROLE_DEFAULT, list, row->cause_sprite);
}

static void fill_view_cell(const struct render_list *list, sprite_id sprite, struct styled_text *cell)
{
    const struct appearance *appearance = list->sprites[sprite].appearance;
    if (appearance->icon && appearance->icon_state)
        styled_text_printf(cell, TEXT_ROLE_DIM, "%s %s", icon_get_name(appearance->icon), appearance->icon_state);
}

static void fill_row(const struct table *table, size_t index, struct table_row *row)
{
    const struct render_list *list = table->composed->list;
    styled_text_printf(&row->cells[NUMBER], TEXT_ROLE_DIM, "%zu", index + 1);
    append_sprite_label(&row->cells[SPRITE], list, row->sprite);
    append_sort_keys(&row->cells[PLANE], &row->cells[LAYER], list, row->sprite);
    (list->world->traits.has_draw_passes ? fill_view_cell : fill_group_cell)(list, row->sprite, &row->cells[GROUP]);
    if (get_priority(list, row->sprite) != PRIORITY_NONE)
        styled_text_printf(&row->cells[PRIORITY], TEXT_ROLE_DEFAULT, "%d", get_priority(list, row->sprite));
    if (row->skips_slow_cells)
        return;
    const struct verdict verdict = composed_frame_get_verdict(table->composed, row->sprite);
    const struct cause cause = get_row_cause(table->composed, row->sprite, verdict.kind);
    append_verdict_summary(&row->cells[SHOWN], &verdict);
    fill_cause_cell(list, &cause, row);
}

static json_t *encode_row(const struct table *table, size_t index)
{
    const struct render_list *list = table->composed->list;
    const struct table_row_key *key = table_get_row_key(table, index);
    const sprite_id sprite = key->sprite;
    const sprite_id atom = find_owning_atom(list, sprite);
    const enum verdict_kind verdict = composed_frame_get_verdict(table->composed, sprite).kind;
    const int priority = get_priority(list, sprite);

    json_t *object = json_object();
    json_t *id = encode_sprite(list, sprite);
    encode_set_field(object, "id", id);
    encode_set_field(object, "atom", atom == sprite ? json_incref(id) : encode_sprite(list, atom));
    encode_set_field(object, "plane", json_integer(list->sprites[sprite].plane));
    encode_set_field(object, "layer", encode_float(list->sprites[sprite].layer));
    encode_set_field(object, "priority", priority == PRIORITY_NONE ? json_null() : json_integer(priority));
    encode_set_field(object, "group", encode_sprite(list, get_group_owner(list, sprite)));
    encode_set_field(object, "verdict", encode_string(verdict_get_name(verdict)));
    if (list->world->traits.has_draw_passes) {
        encode_set_field(object, "pass", encode_string(get_draw_pass_name(render_list_get_root(list, sprite))));
        encode_set_field(object, "key", json_integer(render_list_get_root(list, sprite)->baseline));
    }
    if (key->variant == WITH_CAUSE)
        encode_set_field(object, "cause",
                         encode_string(cause_get_name(get_row_cause(table->composed, sprite, verdict).kind)));
    return object;
}

static const struct table_kind KIND = {
    .json_key = "sprites",
    .empty_message = "Nothing is drawn here.",
    .columns = COLUMNS,
    .column_count = COLUMN_COUNT,
    .indented_column = SPRITE,
    .fill_row = fill_row,
    .encode_row = encode_row,
};

static const struct table_kind AGI_TABLE_KIND = {
    .json_key = "sprites",
    .empty_message = "No object is drawn.",
    .columns = AGI_TABLE_COLUMNS,
    .column_count = COLUMN_COUNT,
    .indented_column = SPRITE,
    .fill_row = fill_row,
    .encode_row = encode_row,
};

static const struct table_kind DRAW_CALL_KIND = {
    .json_key = "sprites",
    .empty_message = "Nothing is drawn here.",
    .columns = DRAW_CALL_COLUMNS,
    .column_count = COLUMN_COUNT,
    .indented_column = SPRITE,
    .fill_row = fill_row,
    .encode_row = encode_row,
};

/* Returns the number of KEEP_TOGETHER groups that contain `sprite`, excluding its own. */
static uint16_t get_group_depth(const struct render_list *list, sprite_id sprite)
{
    uint16_t depth = 0;
    for (group_id g = list->sprites[sprite].group; g != NO_GROUP; g = list->groups[g].parent)
        depth += list->groups[g].kind == GROUP_KEEP_TOGETHER && list->groups[g].owner != sprite;
    return depth;
}

struct table *list_table_create(struct composed_frame *composed, bool include_all)
{
    const struct render_list *list = composed->list;
    const struct source_traits traits = list->world->traits;
    struct table *table = table_create(traits.has_draw_passes  ? &AGI_TABLE_KIND
                                       : traits.has_draw_calls ? &DRAW_CALL_KIND
                                                               : &KIND,
                                       composed);
    for (uint32_t i = 0; i < list->draw_order.count; i++) {
        const sprite_id sprite = list->draw_order.items[i];
        if ((include_all || list->sprites[sprite].removal_cause == CAUSE_NONE) &&
            composed_frame_area_contains(composed, sprite))
            table_add_row(table, (struct table_row_key){.sprite = sprite,
                                                        .indent = get_group_depth(list, sprite),
                                                        .variant = include_all ? WITH_CAUSE : WITHOUT_CAUSE});
    }
    return table;
}
