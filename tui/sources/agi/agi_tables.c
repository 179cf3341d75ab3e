/* An AGI game has no floating layers and no windows. Its trace table resolves priorities, and its
 * objects collide with screen edges, the horizon and control lines. */
#include "tui/sources/agi/agi_tables.h"

#include "engine/render_list/sprite_lookup.h"
#include "engine/source/agi/agi_source.h"
#include "engine/source/agi/object_notes.h"
#include "tui/report/json_encode.h"
#include "tui/report/text/value_format.h"

enum { TRACE_OBJECT, TRACE_PRIORITY, TRACE_FROM, TRACE_ORIGIN, TRACE_COLUMN_COUNT };
enum { COLLISION_OBJECT, COLLISION_X, COLLISION_Y, COLLISION_KINDS, COLLISION_IGNORES, COLLISION_COLUMN_COUNT };

static const struct table_column TRACE_COLUMNS[TRACE_COLUMN_COUNT] = {
    [TRACE_OBJECT] = {"object", ALIGN_LEFT, ELLIPSIZE_START, 0},
    [TRACE_PRIORITY] = {"pri", ALIGN_RIGHT, ELLIPSIZE_NONE, 0},
    [TRACE_FROM] = {"from", ALIGN_LEFT, ELLIPSIZE_END, 0},
    [TRACE_ORIGIN] = {"set by", ALIGN_LEFT, ELLIPSIZE_END, 1},
};

static const struct table_column COLLISION_COLUMNS[COLLISION_COLUMN_COUNT] = {
    [COLLISION_OBJECT] = {"object", ALIGN_LEFT, ELLIPSIZE_START, 0},
    [COLLISION_X] = {"x", ALIGN_RIGHT, ELLIPSIZE_NONE, 1},
    [COLLISION_Y] = {"y", ALIGN_RIGHT, ELLIPSIZE_NONE, 2},
    [COLLISION_KINDS] = {"hits", ALIGN_LEFT, ELLIPSIZE_END, 0},
    [COLLISION_IGNORES] = {"ignores", ALIGN_LEFT, ELLIPSIZE_END, 3},
};

static const struct root_sprite *get_row_root(const struct table *table, size_t index)
{
    return render_list_get_root(table->composed->list, table_get_row_key(table, index)->sprite);
}

static const struct agi_object *get_row_object(const struct table *table, size_t index)
{
    const atom_id atom = table->composed->list->sprites[table_get_row_key(table, index)->sprite].atom;
    return &agi_get_interpreter(&table->composed->world)->state.objects[atom % AGI_ID_COUNT];
}

static void fill_trace_row(const struct table *table, size_t index, struct table_row *row)
{
    const struct root_sprite *root = get_row_root(table, index);
    const struct origin origin = render_list_get_origin(table->composed->list, row->sprite, VAR_PRIORITY);

    append_sprite_label(&row->cells[TRACE_OBJECT], table->composed->list, row->sprite);
    styled_text_printf(&row->cells[TRACE_PRIORITY], TEXT_ROLE_VALUE, "%d", root->priority);
    if (root->atom.priority != PRIORITY_AUTO)
        styled_text_append(&row->cells[TRACE_FROM], TEXT_ROLE_DEFAULT, "fixed");
    else if (root->atom.stale_priority)
        styled_text_printf(&row->cells[TRACE_FROM], TEXT_ROLE_NOTE, "stale at y %d", root->baseline);
    else
        styled_text_printf(&row->cells[TRACE_FROM], TEXT_ROLE_DEFAULT, "band of y %d", root->baseline);
    append_styled_origin(&row->cells[TRACE_ORIGIN], TEXT_ROLE_ORIGIN, &origin);
}

static json_t *encode_trace_row(const struct table *table, size_t index)
{
    const struct root_sprite *root = get_row_root(table, index);
    const struct origin origin = render_list_get_origin(table->composed->list, root->sprite, VAR_PRIORITY);
    json_t *object = json_object();
    encode_set_field(object, "id", encode_sprite(table->composed->list, root->sprite));
    encode_set_field(object, "var", encode_string(var_get_name(VAR_PRIORITY)));
    encode_set_field(object, "declared",
                     root->atom.priority == PRIORITY_AUTO ? encode_string("auto") : json_integer(root->priority));
    encode_set_field(object, "value", json_integer(root->priority));
    encode_set_field(object, "from", json_null());
    encode_set_field(object, "skipped", json_array());
    encode_set_field(object, "disputed", json_false());
    encode_set_field(object, "stale", json_boolean(root->atom.stale_priority));
    encode_set_field(object, "origin", encode_origin(&origin));
    return object;
}

static void append_word_if(struct styled_text *cell, enum text_role role, bool condition, const char *word)
{
    if (condition)
        styled_text_printf(cell, role, "%s%s", cell->text->len ? " " : "", word);
}

static void fill_collision_row(const struct table *table, size_t index, struct table_row *row)
{
    const struct agi_object *object = get_row_object(table, index);
    const struct atom *atom = &get_row_root(table, index)->atom;
    struct styled_text *ignores = &row->cells[COLLISION_IGNORES];
    append_sprite_label(&row->cells[COLLISION_OBJECT], table->composed->list, row->sprite);
    styled_text_printf(&row->cells[COLLISION_X], TEXT_ROLE_DEFAULT, "%d", fixed_floor_to_int(atom->x));
    styled_text_printf(&row->cells[COLLISION_Y], TEXT_ROLE_DEFAULT, "%d", fixed_floor_to_int(atom->y));
    for (unsigned bit = 0; agi_get_collision_name(bit); bit++)
        append_word_if(&row->cells[COLLISION_KINDS], TEXT_ROLE_PARTIAL, object->collisions & 1U << bit,
                       agi_get_collision_name(bit));
    if (!object->collisions)
        styled_text_append_symbol(&row->cells[COLLISION_KINDS], TEXT_ROLE_DIM, TEXT_SYMBOL_EMPTY);
    append_word_if(ignores, TEXT_ROLE_DIM, object->flags & AGI_IGNORES_HORIZON, "horizon");
    append_word_if(ignores, TEXT_ROLE_DIM, object->flags & AGI_IGNORES_BLOCKS, "blocks");
    append_word_if(ignores, TEXT_ROLE_DIM, object->flags & AGI_IGNORES_OBJECTS, "objects");
}

static json_t *encode_collision_row(const struct table *table, size_t index)
{
    const unsigned collisions = get_row_object(table, index)->collisions;
    const struct root_sprite *root = get_row_root(table, index);
    json_t *object = json_object(), *names = json_array();
    for (unsigned bit = 0; agi_get_collision_name(bit); bit++)
        if (collisions & 1U << bit)
            json_array_append_new(names, encode_string(agi_get_collision_name(bit)));
    encode_set_field(object, "id", encode_sprite(table->composed->list, root->sprite));
    encode_set_field(object, "x", json_integer(fixed_floor_to_int(root->atom.x)));
    encode_set_field(object, "y", json_integer(fixed_floor_to_int(root->atom.y)));
    encode_set_field(object, "horizontal", json_boolean(collisions & (AGI_COLLISION_LEFT | AGI_COLLISION_RIGHT)));
    encode_set_field(object, "vertical",
                     json_boolean(collisions & (AGI_COLLISION_TOP | AGI_COLLISION_BOTTOM | AGI_COLLISION_HORIZON)));
    encode_set_field(object, "plotted", json_true());
    encode_set_field(object, "killed", json_null());
    encode_set_field(object, "hits", names);
    return object;
}

static struct table *create_object_table(const struct table_kind *kind, struct composed_frame *composed)
{
    struct table *table = table_create(kind, composed);
    for (uint32_t i = 0; i < composed->list->root_count; i++)
        if (composed->list->roots[i].atom.status == ATOM_STATUS_PLACED)
            table_add_row(table, (struct table_row_key){.sprite = composed->list->roots[i].sprite});
    return table;
}

struct table *agi_trace_table_create(struct composed_frame *composed)
{
    static const struct table_kind KIND = {.json_key = "resolved",
                                           .empty_message = "No object is drawn.",
                                           .columns = TRACE_COLUMNS,
                                           .column_count = TRACE_COLUMN_COUNT,
                                           .fill_row = fill_trace_row,
                                           .encode_row = encode_trace_row};
    return create_object_table(&KIND, composed);
}

struct table *agi_collision_table_create(struct composed_frame *composed)
{
    static const struct table_kind KIND = {.json_key = "objects",
                                           .empty_message = "No object is drawn.",
                                           .columns = COLLISION_COLUMNS,
                                           .column_count = COLLISION_COLUMN_COUNT,
                                           .fill_row = fill_collision_row,
                                           .encode_row = encode_collision_row};
    return create_object_table(&KIND, composed);
}
