#include "engine/render_list/render_targets.h"
#include "tui/report/json_encode.h"
#include "tui/report/tables/report_tables.h"
#include "tui/report/text/value_format.h"

static const char *get_usage_name(const struct render_target_edge *edge)
{
    return edge->filter ? filter_type_get_name(edge->filter->type) : "icon";
}

/* Fills the row of a render target, or of a name that no sprite draws to. */
static void fill_target_row(const struct render_list *list, const struct render_target_edge *edge,
                            struct styled_text *sprite, struct styled_text *role)
{
    styled_text_append_symbol(sprite, TEXT_ROLE_DIM, TEXT_SYMBOL_GROUP);
    styled_text_append_spaces(sprite, 1);
    styled_text_append(sprite, TEXT_ROLE_NAME, edge->name);
    if (edge->target == NO_SPRITE) {
        styled_text_append(role, TEXT_ROLE_HIDDEN, "missing target");
        return;
    }
    const bool is_unread = edge->reader == NO_SPRITE && sprite_is_offscreen_only(&list->sprites[edge->target]);
    styled_text_append(role, is_unread ? TEXT_ROLE_HIDDEN : TEXT_ROLE_VALUE,
                       is_unread ? "unread target of " : "target of ");
    append_sprite_label(role, list, edge->target);
}

static void fill_reader_row(const struct render_list *list, const struct render_target_edge *edge,
                            struct styled_text *sprite, struct styled_text *role)
{
    styled_text_append_symbol(sprite, TEXT_ROLE_DIM, TEXT_SYMBOL_ARROW);
    styled_text_append_spaces(sprite, 1);
    append_sprite_label(sprite, list, edge->reader);
    if (edge->filter)
        styled_text_printf(role, TEXT_ROLE_DIM, "%s filter", get_usage_name(edge));
    else
        styled_text_printf(role, TEXT_ROLE_DIM, "relay on plane %d", list->sprites[edge->reader].plane);
    if (edge->error_cause == CAUSE_CYCLE)
        styled_text_append(role, TEXT_ROLE_HIDDEN, ", in a cycle");
}

static json_t *encode_reader(const struct render_list *list, const struct render_target_edge *edge)
{
    json_t *reader = json_object();
    encode_set_field(reader, "id", encode_sprite(list, edge->reader));
    encode_set_field(reader, "as", encode_string(get_usage_name(edge)));
    encode_set_field(reader, "fault", encode_string(cause_get_name(edge->error_cause)));
    return reader;
}

/* Returns a new JSON array with an object for each render target. */
static json_t *encode_render_targets(const struct render_list *list)
{
    g_autoptr(GArray) edges = render_list_collect_target_edges(list);
    json_t *targets = json_array(), *readers = nullptr;
    for (guint i = 0; i < edges->len; i++) {
        const struct render_target_edge *edge = &g_array_index(edges, struct render_target_edge, i);
        if (edge->is_first) {
            json_t *target = json_object();
            encode_set_field(target, "name", encode_string(edge->name));
            encode_set_field(target, "owner", encode_sprite(list, edge->target));
            encode_set_field(target, "readers", readers = json_array());
            json_array_append_new(targets, target);
        }
        if (edge->reader != NO_SPRITE)
            json_array_append_new(readers, encode_reader(list, edge));
    }
    return targets;
}

enum { SPRITE, ROLE, COLUMN_COUNT };
/* The `detail` of a row key is a group_id, the reason for a group exit, or an index into the render
 * target edges. */
enum { GROUP_ROW, MEMBER_ROW, EXIT_ROW, TARGET_ROW, READER_ROW };
static constexpr uint32_t NO_EXIT = UINT32_MAX;

static const struct table_column COLUMNS[COLUMN_COUNT] = {
    [SPRITE] = {"sprite", ALIGN_LEFT, ELLIPSIZE_START, 0},
    [ROLE] = {"role", ALIGN_LEFT, ELLIPSIZE_END, 0},
};

struct group_exit_index {
    uint32_t *first, *next; /* one linked list of group exits for each group */
    GArray *edges;
};

static struct group_exit_index *build_exit_index(const struct render_list *list)
{
    struct group_exit_index *exit_index = g_new(struct group_exit_index, 1);
    exit_index->edges = render_list_collect_target_edges(list);
    exit_index->first = g_new(uint32_t, list->group_count);
    exit_index->next = g_new(uint32_t, list->group_exit_count);
    for (group_id group = 0; group < list->group_count; group++)
        exit_index->first[group] = NO_EXIT;
    for (uint32_t i = list->group_exit_count; i-- > 0;) {
        if (list->sprites[list->group_exits[i].sprite].is_culled)
            continue;
        exit_index->next[i] = exit_index->first[list->group_exits[i].group];
        exit_index->first[list->group_exits[i].group] = i;
    }
    return exit_index;
}

static void destroy_exit_index(void *data)
{
    struct group_exit_index *exit_index = data;
    g_array_unref(exit_index->edges);
    g_free(exit_index->first);
    g_free(exit_index->next);
    g_free(exit_index);
}

static void fill_row(const struct table *table, size_t index, struct table_row *row)
{
    const struct render_list *list = table->composed->list;
    const struct table_row_key *key = table_get_row_key(table, index);
    struct styled_text *role = &row->cells[ROLE];
    if (key->variant >= TARGET_ROW) {
        const struct group_exit_index *exit_index = table->data;
        (key->variant == TARGET_ROW ? fill_target_row : fill_reader_row)(
            list, &g_array_index(exit_index->edges, struct render_target_edge, key->detail), &row->cells[SPRITE], role);
        return;
    }
    const int plane = list->sprites[row->sprite].plane;

    if (key->variant == MEMBER_ROW) {
        const bool is_owner = render_list_get_owned_group(list, row->sprite) != NO_GROUP;
        styled_text_append(role, TEXT_ROLE_DIM, is_owner ? "its own icon" : "member");
    } else if (key->variant == EXIT_ROW && key->detail == GROUP_EXIT_KEEP_APART) {
        styled_text_append(role, TEXT_ROLE_NOTE, "left: KEEP_APART");
    } else if (key->variant == EXIT_ROW) {
        styled_text_printf(role, TEXT_ROLE_NOTE, "left: plane %d", plane);
    } else if (list->groups[key->detail].kind == GROUP_KEEP_TOGETHER) {
        styled_text_append(role, TEXT_ROLE_VALUE,
                           list->world->traits.has_draw_calls ? "render target" : "KEEP_TOGETHER");
    } else {
        styled_text_printf(role, TEXT_ROLE_VALUE, "PLANE_MASTER of %d", plane);
    }
    if (key->variant != MEMBER_ROW) {
        styled_text_append_symbol(&row->cells[SPRITE], TEXT_ROLE_DIM,
                                  key->variant == GROUP_ROW ? TEXT_SYMBOL_GROUP : TEXT_SYMBOL_GROUP_EXIT);
        styled_text_append_spaces(&row->cells[SPRITE], 1);
    }
    append_sprite_label(&row->cells[SPRITE], list, row->sprite);
}

static json_t *encode_exits(const struct table *table, group_id group)
{
    const struct render_list *list = table->composed->list;
    const struct group_exit_index *exit_index = table->data;
    json_t *exits = json_array();
    for (uint32_t i = exit_index->first[group]; i != NO_EXIT; i = exit_index->next[i]) {
        const struct group_exit *group_exit = &list->group_exits[i];
        json_t *object = json_object();
        encode_set_field(object, "id", encode_sprite(list, group_exit->sprite));
        encode_set_field(object, "reason",
                         encode_string(group_exit->reason == GROUP_EXIT_PLANE ? "plane" : "keep-apart"));
        json_array_append_new(exits, object);
    }
    return exits;
}

static json_t *encode_row(const struct table *table, size_t index)
{
    const struct render_list *list = table->composed->list;
    const struct table_row_key *key = table_get_row_key(table, index);
    if (key->variant != GROUP_ROW)
        return nullptr;
    const struct sprite_group *group = &list->groups[key->detail];
    const sprite_id parent = group->parent == NO_GROUP ? NO_SPRITE : list->groups[group->parent].owner;

    json_t *members = json_array();
    for (uint32_t i = 0; i < group->members.count; i++)
        if (!list->sprites[group->members.items[i]].is_culled)
            json_array_append_new(members, encode_sprite(list, group->members.items[i]));

    json_t *object = json_object();
    encode_set_field(object, "owner", encode_sprite(list, group->owner));
    encode_set_field(object, "kind",
                     encode_string(group->kind == GROUP_PLANE_MASTER ? "plane-master" : "keep-together"));
    encode_set_field(object, "parent", encode_sprite(list, parent));
    encode_set_field(object, "members", members);
    encode_set_field(object, "escaped", encode_exits(table, key->detail));
    return object;
}

static void add_json_fields(const struct table *table, json_t *object)
{
    encode_set_field(object, "targets", encode_render_targets(table->composed->list));
}

static const struct table_kind KIND = {
    .json_key = "groups",
    .empty_message = "No group or plane master is here.",
    .columns = COLUMNS,
    .column_count = COLUMN_COUNT,
    .indented_column = SPRITE,
    .fill_row = fill_row,
    .encode_row = encode_row,
    .add_json_fields = add_json_fields,
    .destroy_data = destroy_exit_index,
};

static const struct table_kind DRAW_CALL_KIND = {
    .json_key = "groups",
    .empty_message = "Nothing is drawn into a texture or surface here.",
    .columns = COLUMNS,
    .column_count = COLUMN_COUNT,
    .indented_column = SPRITE,
    .fill_row = fill_row,
    .encode_row = encode_row,
    .add_json_fields = add_json_fields,
    .destroy_data = destroy_exit_index,
};

static void add_group(struct table *table, group_id group, uint16_t indent);

static void add_members(struct table *table, const struct sprite_array *members, group_id group, uint16_t indent)
{
    for (uint32_t i = 0; i < members->count; i++) {
        const sprite_id member = members->items[i];
        if (table->composed->list->sprites[member].is_culled)
            continue;
        const group_id owned_group = render_list_get_owned_group(table->composed->list, member);
        if (owned_group != NO_GROUP && owned_group != group)
            add_group(table, owned_group, indent);
        else if (group != NO_GROUP && composed_frame_area_contains(table->composed, member))
            table_add_row(table, (struct table_row_key){member, group, indent, MEMBER_ROW});
    }
}

static void add_group(struct table *table, group_id group, uint16_t indent)
{
    const struct render_list *list = table->composed->list;
    const struct group_exit_index *exit_index = table->data;
    const sprite_id owner = list->groups[group].owner;
    const guint start = table->row_keys->len;

    table_add_row(table, (struct table_row_key){owner, group, indent, GROUP_ROW});
    add_members(table, &list->groups[group].members, group, indent + 1);
    if (table->row_keys->len == start + 1 && !composed_frame_area_contains(table->composed, owner)) {
        g_array_set_size(table->row_keys, start);
        return;
    }
    for (uint32_t i = exit_index->first[group]; i != NO_EXIT; i = exit_index->next[i])
        table_add_row(table, (struct table_row_key){list->group_exits[i].sprite, list->group_exits[i].reason,
                                                    indent + 1, EXIT_ROW});
}

static void add_targets(struct table *table, const GArray *edges)
{
    for (guint i = 0; i < edges->len; i++) {
        const struct render_target_edge *edge = &g_array_index(edges, struct render_target_edge, i);
        if (edge->is_first)
            table_add_row(table, (struct table_row_key){edge->target == NO_SPRITE ? edge->reader : edge->target, i, 0,
                                                        TARGET_ROW});
        if (edge->reader != NO_SPRITE)
            table_add_row(table, (struct table_row_key){edge->reader, i, 1, READER_ROW});
    }
}

struct table *groups_table_create(struct composed_frame *composed)
{
    struct table *table = table_create(composed->world.traits.has_draw_calls ? &DRAW_CALL_KIND : &KIND, composed);
    struct group_exit_index *exit_index = table->data = build_exit_index(composed->list);
    add_members(table, &composed->list->top_level, NO_GROUP, 0);
    add_targets(table, exit_index->edges);
    return table;
}
