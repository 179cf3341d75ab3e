#include "tui/report/change_groups.h"

#include "tui/report/diff_report.h"
#include "tui/report/json_encode.h"

#include <string.h>

enum { MAX_LISTED_TILES = 4, MAX_LISTED_TYPES = 5 };

static const char *const KIND_NAMES[] = {
    [ATOM_CHANGE_ADDED] = "added", [ATOM_CHANGE_REMOVED] = "removed", [ATOM_CHANGE_MODIFIED] = "changed"};

struct change_group {
    struct atom_change change;     /* for differences, only `type`, `ids` and `location` */
    struct text_document *example; /* describes the first difference; null for atoms */
    const char *first_map, *last_map;
    guint map_count, first_map_id_count;
};

struct change_groups {
    GPtrArray *groups;
    GHashTable *by_key;
    GStringChunk *strings;
    const char *revision;
    enum charset charset;
    bool names_maps;
};

static void destroy_group(void *data)
{
    struct change_group *group = data;
    g_clear_pointer(&group->example, text_document_destroy);
    g_array_unref(group->change.vars);
    g_ptr_array_unref(group->change.ids);
    g_free(group);
}

struct change_groups *change_groups_create(enum charset charset, bool names_maps, const char *revision)
{
    enum { STRING_BLOCK_SIZE = 1 << 16 };
    struct change_groups *groups = g_new(struct change_groups, 1);
    *groups = (struct change_groups){g_ptr_array_new_with_free_func(destroy_group),
                                     g_hash_table_new(g_str_hash, g_str_equal),
                                     g_string_chunk_new(STRING_BLOCK_SIZE),
                                     revision,
                                     charset,
                                     names_maps};
    return groups;
}

void change_groups_destroy(struct change_groups *groups)
{
    g_ptr_array_unref(groups->groups);
    g_hash_table_unref(groups->by_key);
    g_string_chunk_free(groups->strings);
    g_free(groups);
}

bool change_groups_is_empty(const struct change_groups *groups)
{
    return groups->groups->len == 0;
}

static const char *intern_text(const struct change_groups *groups, const char *text)
{
    return text ? g_string_chunk_insert_const(groups->strings, text) : nullptr;
}

/* Returns the group of `key`, which is created from `change` if it is new. */
static struct change_group *get_or_add_group(const struct change_groups *groups, const char *key,
                                             const struct atom_change *change)
{
    struct change_group *group = g_hash_table_lookup(groups->by_key, key);
    if (group)
        return group;
    group = g_new(struct change_group, 1);
    *group = (struct change_group){.change = *change};
    group->change.type = intern_text(groups, change->type);
    group->change.redrawn_state = intern_text(groups, change->redrawn_state);
    group->change.location =
        (struct source_location){intern_text(groups, change->location.file), change->location.line, 0};
    group->change.ids = g_ptr_array_new();
    group->change.vars = g_array_new(false, false, sizeof(struct var_change));
    for (guint i = 0; change->vars && i < change->vars->len; i++) {
        const struct var_change *var = &g_array_index(change->vars, struct var_change, i);
        const struct var_change copy = {intern_text(groups, var->name), intern_text(groups, var->before),
                                        intern_text(groups, var->after)};
        g_array_append_val(group->change.vars, copy);
    }
    g_ptr_array_add(groups->groups, group);
    g_hash_table_insert(groups->by_key, g_string_chunk_insert(groups->strings, key), group);
    return group;
}

static void add_id(const struct change_groups *groups, struct change_group *group, const char *id, const char *map)
{
    if (g_strcmp0(group->last_map, map) != 0) {
        group->last_map = intern_text(groups, map);
        group->first_map = group->map_count++ == 0 ? group->last_map : group->first_map;
    }
    group->first_map_id_count += group->map_count == 1;
    g_ptr_array_add(group->change.ids, g_string_chunk_insert(groups->strings, id));
}

static const char *replace_null(const char *text)
{
    return text ? text : "";
}

void change_groups_add_atoms(struct change_groups *groups, const struct atom_change *change, const char *map)
{
    g_autoptr(GString) key = g_string_new(nullptr);
    g_string_printf(key, "atom %d %s %s:%u %s", change->kind, change->type, change->location.file,
                    change->location.line, replace_null(change->redrawn_state));
    for (guint i = 0; i < change->vars->len; i++) {
        const struct var_change *var = &g_array_index(change->vars, struct var_change, i);
        g_string_append_printf(key, "\n%s\n%s\n%s", var->name, replace_null(var->before), replace_null(var->after));
    }
    struct change_group *group = get_or_add_group(groups, key->str, change);
    for (guint i = 0; i < change->ids->len; i++)
        add_id(groups, group, change->ids->pdata[i], map);
}

/* Returns the length of the type path at the start of `id`. */
static int get_type_length(const char *id)
{
    return (int)strcspn(id, "@");
}

static void append_verdict_key(GString *key, const struct sprite_snapshot *sprite, bool includes_types)
{
    const char *cause_id = sprite && sprite->cause_sprite && includes_types ? sprite->cause_sprite->id : "";
    if (sprite)
        g_string_append_printf(key, " %d %d %.*s", sprite->verdict.kind, sprite->cause, get_type_length(cause_id),
                               cause_id);
}

static void append_location_key(GString *key, struct source_location location)
{
    g_string_append_printf(key, " %s:%u", replace_null(location.file), location.line);
}

void change_groups_add_difference(struct change_groups *groups, const struct difference *difference,
                                  struct source_location location, bool is_from_code, const char *map)
{
    g_autofree char *type = g_strndup(difference->id, (size_t)get_type_length(difference->id));
    g_autoptr(GString) key = g_string_new(nullptr);
    g_string_printf(key, "difference %d %s", difference->kind, is_from_code ? "" : type);
    if (difference->swapped_with) {
        g_string_append_printf(key, " %d %.*s", difference->after->draw_index > difference->swapped_with->draw_index,
                               is_from_code ? 0 : get_type_length(difference->swapped_with->id),
                               difference->swapped_with->id);
    } else {
        append_verdict_key(key, difference->before, !is_from_code);
        append_verdict_key(key, difference->after, !is_from_code);
    }
    if (!is_from_code)
        append_location_key(key, location);
    for (uint32_t i = 0; i < difference->reason_count; i++) {
        const struct diff_reason *reason = &difference->reasons[i];
        g_autoptr(GString) reason_key = g_string_new(nullptr);
        g_string_printf(reason_key, "\n%d %d %s %s", reason->kind, reason->var, replace_null(reason->before),
                        replace_null(reason->after));
        append_location_key(reason_key, reason->kind == REASON_DISAPPEARED ? reason->before_origin.location
                                                                           : reason->after_origin.location);
        /* One line may have changed several of the sprites that are involved. */
        if (!strstr(key->str, reason_key->str))
            g_string_append(key, reason_key->str);
    }
    struct change_group *group =
        get_or_add_group(groups, key->str, &(struct atom_change){.type = type, .location = location});
    if (!group->example)
        group->example = diff_report_describe_difference(difference, groups->charset);
    add_id(groups, group, difference->id, map);
}

/* Appends the tiles of the ids from `first_index` on. Only tiles of the group's first map are listed. */
static void append_tiles(struct styled_text *styled, const struct change_group *group, guint first_index)
{
    const GPtrArray *ids = group->change.ids;
    const guint end = MIN(group->first_map_id_count, first_index + MAX_LISTED_TILES);
    for (guint i = first_index; i < end; i++)
        styled_text_printf(styled, TEXT_ROLE_DEFAULT, " %s",
                           (const char *)ids->pdata[i] + get_type_length(ids->pdata[i]));
    if (ids->len > end && end > first_index)
        styled_text_printf(styled, TEXT_ROLE_DEFAULT, " and %u more", ids->len - end);
}

static void append_map_count(struct styled_text *styled, const struct change_group *group)
{
    if (group->map_count > 1)
        styled_text_printf(styled, TEXT_ROLE_DEFAULT, " in %u maps", group->map_count);
}

/* Appends text such as "changed @3,4,1: dir from SOUTH to EAST". */
static void append_atom_change(struct styled_text *styled, const struct change_groups *groups,
                               const struct change_group *group)
{
    const struct atom_change *change = &group->change;
    styled_text_append(styled, TEXT_ROLE_DEFAULT, KIND_NAMES[change->kind]);
    if (groups->names_maps)
        styled_text_printf(styled, TEXT_ROLE_DEFAULT, " %s", group->first_map);
    append_tiles(styled, group, 0);
    append_map_count(styled, group);
    if (change->redrawn_state) {
        styled_text_append(styled, TEXT_ROLE_DEFAULT, ": the pixels of the state ");
        styled_text_printf(styled, TEXT_ROLE_VALUE, "\"%s\"", change->redrawn_state);
    }
    for (guint i = 0; i < change->vars->len; i++) {
        const struct var_change *var = &g_array_index(change->vars, struct var_change, i);
        styled_text_printf(styled, TEXT_ROLE_DEFAULT, "%s %s %s ", i == 0 ? ":" : ";", var->name,
                           var->before && var->after ? "from" : "=");
        styled_text_append(styled, TEXT_ROLE_VALUE, var->before ? var->before : var->after);
        if (var->before && var->after) {
            styled_text_append(styled, TEXT_ROLE_DEFAULT, " to ");
            styled_text_append(styled, TEXT_ROLE_VALUE, var->after);
        }
    }
}

/* Writes the heading of the groups of atoms from `first_index` on that have the same type. */
static void write_type_heading(struct text_document *document, const GPtrArray *array, guint first_index)
{
    struct change_group *const *groups = (void *)array->pdata;
    const char *type = groups[first_index]->change.type;
    guint counts[G_N_ELEMENTS(KIND_NAMES)] = {};
    for (guint i = first_index; i < array->len && !groups[i]->example && groups[i]->change.type == type; i++)
        counts[groups[i]->change.kind] += groups[i]->change.ids->len;
    struct styled_text *styled = &text_document_add_line(document, 0)->styled;
    styled_text_append(styled, TEXT_ROLE_NAME, type);
    const char *separator = ":";
    for (size_t kind = 0; kind < G_N_ELEMENTS(counts); kind++)
        if (counts[kind] > 0) {
            styled_text_printf(styled, TEXT_ROLE_DEFAULT, "%s %u %s", separator, counts[kind], KIND_NAMES[kind]);
            separator = ",";
        }
}

static struct text_document *describe_atoms(const struct change_groups *groups, guint index, bool has_headings)
{
    const struct change_group *group = groups->groups->pdata[index];
    const struct change_group *previous = index > 0 ? groups->groups->pdata[index - 1] : nullptr;
    struct text_document *document = text_document_create(groups->charset);
    if (has_headings && (!previous || previous->change.type != group->change.type))
        write_type_heading(document, groups->groups, index);
    struct styled_text *styled = &text_document_add_line(document, has_headings)->styled;
    g_autoptr(GString) prefix = g_string_new(nullptr);
    if (group->change.is_location_before && groups->revision)
        g_string_printf(prefix, "%s:", groups->revision);
    source_location_append_prefix(prefix, group->change.location);
    if (has_headings)
        styled_text_append(styled, TEXT_ROLE_ORIGIN, prefix->str);
    else
        styled_text_printf(styled, TEXT_ROLE_NAME, "%s ", group->change.type);
    append_atom_change(styled, groups, group);
    return document;
}

static gint compare_type_counts(gconstpointer first, gconstpointer second, gpointer counts)
{
    const int difference =
        GPOINTER_TO_INT(g_hash_table_lookup(counts, second)) - GPOINTER_TO_INT(g_hash_table_lookup(counts, first));
    return difference ? difference : strcmp(first, second);
}

/* Appends the most frequent types among the ids after the first, or their tiles if all have the first one's type. */
static void append_other_sprites(struct styled_text *styled, const struct change_group *group)
{
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (guint i = 1; i < group->change.ids->len; i++) {
        char *type = g_strndup(group->change.ids->pdata[i], (size_t)get_type_length(group->change.ids->pdata[i]));
        g_hash_table_insert(counts, type, GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(counts, type)) + 1));
    }
    const guint type_count = g_hash_table_size(counts);
    if (type_count == 1 && g_hash_table_contains(counts, group->change.type)) {
        styled_text_append(styled, TEXT_ROLE_DEFAULT, group->first_map_id_count > 1 ? ":" : "");
        append_tiles(styled, group, 1);
        return;
    }
    g_autoptr(GList) types = g_list_sort_with_data(g_hash_table_get_keys(counts), compare_type_counts, counts);
    const GList *type = types;
    for (int i = 0; type && i < MAX_LISTED_TYPES; i++, type = type->next)
        styled_text_printf(styled, TEXT_ROLE_DEFAULT, "%s %d %s", i == 0 ? ":" : ",",
                           GPOINTER_TO_INT(g_hash_table_lookup(counts, type->data)), (const char *)type->data);
    if (type)
        styled_text_printf(styled, TEXT_ROLE_DEFAULT, " and %u other type%s", type_count - MAX_LISTED_TYPES,
                           type->next ? "s" : "");
}

static struct text_document *describe_differences(const struct change_groups *groups, struct change_group *group)
{
    struct text_document *document = g_steal_pointer(&group->example);
    if (groups->names_maps)
        styled_text_printf(&text_document_add_line(document, 1)->styled, TEXT_ROLE_DEFAULT, "It is in %s.",
                           group->first_map);
    if (group->change.ids->len == 1)
        return document;
    struct styled_text *styled = &text_document_add_line(document, 1)->styled;
    styled_text_printf(styled, TEXT_ROLE_DEFAULT, "The same for %u more", group->change.ids->len - 1);
    append_map_count(styled, group);
    append_other_sprites(styled, group);
    styled_text_append(styled, TEXT_ROLE_DEFAULT, ".");
    return document;
}

static gint compare_groups(gconstpointer first, gconstpointer second)
{
    const struct change_group *a = *(struct change_group *const *)first, *b = *(struct change_group *const *)second;
    int order = (a->example != nullptr) - (b->example != nullptr);
    order = order ? order : strcmp(a->change.type, b->change.type);
    order = order ? order : (int)a->change.kind - (int)b->change.kind;
    order = order ? order : g_strcmp0(a->change.location.file, b->change.location.file);
    return order ? order
                 : (a->change.location.line > b->change.location.line) -
                       (a->change.location.line < b->change.location.line);
}

void change_groups_visit(struct change_groups *groups, bool has_headings, change_group_visitor *visit, void *context)
{
    g_ptr_array_sort(groups->groups, compare_groups);
    for (guint i = 0; i < groups->groups->len; i++) {
        struct change_group *group = groups->groups->pdata[i];
        const struct source_location location = group->change.is_location_before
                                                    ? (struct source_location){.file = group->first_map}
                                                    : group->change.location;
        if (group->example)
            visit(context, "visibility", location, describe_differences(groups, group));
        else
            visit(context, "atom", location, describe_atoms(groups, i, has_headings));
    }
}

static json_t *encode_atoms(const struct change_group *group)
{
    const struct atom_change *change = &group->change;
    json_t *ids = json_array(), *vars = json_array();
    for (guint i = 0; i < change->ids->len; i++)
        json_array_append_new(ids, encode_string(change->ids->pdata[i]));
    for (guint i = 0; i < change->vars->len; i++) {
        const struct var_change *var = &g_array_index(change->vars, struct var_change, i);
        json_array_append_new(vars, json_pack("{so so so}", "var", encode_string(var->name), "before",
                                              encode_string(var->before), "after", encode_string(var->after)));
    }
    return json_pack("{so ss so so so so so so*}", "type", encode_string(change->type), "change",
                     KIND_NAMES[change->kind], "file", encode_string(change->location.file), "line",
                     change->location.line ? json_integer(change->location.line) : json_null(), "ids", ids, "vars",
                     vars, "map", encode_string(group->first_map), "state",
                     change->redrawn_state ? encode_string(change->redrawn_state) : nullptr);
}

void change_groups_encode_atoms(struct change_groups *groups, json_t *array)
{
    g_ptr_array_sort(groups->groups, compare_groups);
    for (guint i = 0; i < groups->groups->len; i++)
        if (!((const struct change_group *)groups->groups->pdata[i])->example)
            json_array_append_new(array, encode_atoms(groups->groups->pdata[i]));
}
