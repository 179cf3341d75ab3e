/* Reads the lines of resolved frames. */
#include "engine/base/document/jsonl_reader.h"
#include "engine/source/field_values.h"
#include "engine/source/recorded_text.h"
#include "engine/source/resolved/resolved_private.h"
#include "engine/source/resolved_frames.h"

#include <string.h>

static bool read_member_number(const struct document_value *map, const char *key, double minimum, double maximum,
                               double *number, GError **error)
{
    const struct document_value value = value_get_field(map, key);
    return decode_stored_number(&value, key, minimum, maximum, number, error);
}

/* Returns false if no trait has the name `text`. */
static bool set_trait(struct source_traits *traits, const char *text)
{
#define MATCH_TRAIT(name) || (strcmp(text, #name) == 0 && (traits->name = true))
    return false SOURCE_TRAITS(MATCH_TRAIT);
#undef MATCH_TRAIT
}

static bool read_traits(const struct document_value *map, struct source_traits *traits, GError **error)
{
    /* A `world` line may instead have `map`, which selects a static map or a round. */
    if (document_value_lookup(map, "map")) {
        double is_map;
        if (!read_member_number(map, "map", 0, 1, &is_map, error))
            return false;
        *traits = is_map != 0 ? STATIC_MAP_TRAITS : ROUND_TRAITS;
        return true;
    }
    const struct document_value *names = document_value_lookup(map, "traits");
    if (!names || names->kind != VALUE_LIST)
        return error_set_at(error, map->location, "`traits` must be a list of names");
    for (size_t i = 0; i < names->count; i++)
        if (names->items[i].kind != VALUE_TEXT || !set_trait(traits, names->items[i].text))
            return error_set_at(error, names->items[i].location, "`traits` has an unknown name");
    return true;
}

static bool read_world(struct resolved_source *resolved, const struct document_value *map, GError **error)
{
    struct source *source = &resolved->source;
    double is_lenient, initial_frame, level_count;
    if (!read_traits(map, &source->world.traits, error) ||
        !read_member_number(map, "lenient", 0, 1, &is_lenient, error) ||
        !read_member_number(map, "frame_time", 1e-6, 1e6, &source->frame_duration_ds, error) ||
        !read_member_number(map, "opening_frame", 0, INT32_MAX, &initial_frame, error) ||
        !read_member_number(map, "levels", 0, INT32_MAX, &level_count, error))
        return false;
    source->world.vars.is_lenient = is_lenient != 0;
    source->initial_frame = (int)initial_frame;
    source->level_count = (int)level_count;
    return true;
}

static bool read_constant(struct resolved_source *resolved, const struct document_value *pair, GError **error)
{
    const char *name, *text;
    if (!check_list_length(pair, "a constant", 2, 2, error) ||
        !recorded_text_decode(resolved->arena, &pair->items[0], &name, error))
        return false;
    const struct document_value number = {.kind = VALUE_NUMBER, .number = pair->items[1].number};
    const struct document_value *value = &number;
    if (pair->items[1].kind != VALUE_NUMBER)
        value = recorded_text_decode(resolved->arena, &pair->items[1], &text, error)
                    ? var_parse_user_text(resolved->arena, text, error)
                    : nullptr;
    if (value)
        g_tree_insert(resolved->constants, (void *)(uintptr_t)name,
                      arena_memdup(resolved->arena, value, sizeof *value));
    return value != nullptr;
}

/* `row` is [id, template, x, y] or [id, template, x, y, name]. Its id, x and y are relative to
 * those that `version` has on entry. */
static bool read_atom(struct resolved_source *resolved, const struct document_value *row, struct atom_version *version,
                      GError **error)
{
    const double limit = 2 * fixed_to_double(INT32_MAX) + 1, previous_id = version->id;
    const void *template;
    double id, x, y;
    if (!check_list_length(row, "an atom", 4, 5, error) ||
        !decode_stored_number(&row->items[0], "an id delta", -previous_id, NO_ATOM - 1 - previous_id, &id, error) ||
        !object_decoder_resolve(resolved->decoder, OBJECT_TEMPLATE, &row->items[1], &template, error) ||
        !decode_stored_number(&row->items[2], "x", -limit, limit, &x, error) ||
        !decode_stored_number(&row->items[3], "y", -limit, limit, &y, error))
        return false;
    version->id = (atom_id)(previous_id + id);
    version->template = template;
    version->x = fixed_from_double(fixed_to_double(version->x) + x);
    version->y = fixed_from_double(fixed_to_double(version->y) + y);
    if (row->count == 5)
        return recorded_text_decode(resolved->arena, &row->items[4], &version->name_suffix, error);
    g_autofree char *name = format_default_atom_name(version->id);
    version->name_suffix = arena_strndup(resolved->arena, name, strlen(name));
    return true;
}

static bool read_atoms(struct resolved_source *resolved, const struct document_value *list, GError **error)
{
    const struct value_span rows = value_to_span(list);
    struct atom_version version = {.frame = (int)resolved->frames->len};
    for (uint32_t i = 0; i < rows.count; i++) {
        if (!read_atom(resolved, &rows.items[i], &version, error))
            return false;
        g_array_append_val(resolved->versions, version);
    }
    return true;
}

static bool read_warning(struct resolved_source *resolved, const struct document_value *reference, GError **error)
{
    const void *object;
    if (!object_decoder_resolve(resolved->decoder, OBJECT_PROBLEM, reference, &object, error))
        return false;
    const struct load_problem *problem = object;
    warnings_add_problem(resolved->source.warnings, problem->kind, problem->subject, problem->at, "%s",
                         problem->message);
    return true;
}

static bool read_removed(struct resolved_source *resolved, const struct document_value *list, GError **error)
{
    const struct value_span ids = value_to_span(list);
    for (uint32_t i = 0; i < ids.count; i++) {
        double id;
        if (!decode_stored_number(&ids.items[i], "an id", 0, NO_ATOM - 1, &id, error))
            return false;
        const struct atom_version version = {(atom_id)id, .frame = (int)resolved->frames->len};
        g_array_append_val(resolved->versions, version);
    }
    return true;
}

static bool read_view(struct resolved_source *resolved, const struct document_value *map, GError **error)
{
    const struct document_value settings = value_get_field(map, "settings"), area = value_get_field(map, "area");
    const struct document_value roots = value_get_field(map, "roots"), occluders = value_get_field(map, "occluders");
    const void *settings_object, *area_object;
    double time, level;
    if (!read_member_number(map, "time", -1e15, 1e15, &time, error) ||
        !read_member_number(map, "level", 0, resolved->source.level_count, &level, error) ||
        !object_decoder_resolve(resolved->decoder, OBJECT_SETTINGS, &settings, &settings_object, error) ||
        !object_decoder_resolve(resolved->decoder, OBJECT_RECT, &area, &area_object, error) ||
        !id_list_history_append(resolved->roots, &roots, error) ||
        !id_list_history_append(resolved->occluders, &occluders, error) ||
        !read_removed(resolved, document_value_lookup(map, "removed"), error))
        return false;
    const struct resolved_frame frame = {time, settings_object, area_object, (int)level};
    g_array_append_val(resolved->frame_indices, resolved->frames->len);
    g_array_append_val(resolved->frames, frame);
    return true;
}

static bool read_uncompressed_line(struct resolved_source *resolved, const struct document_value *line, GError **error)
{
    static const struct {
        const char *key;
        bool (*read)(struct resolved_source *resolved, const struct document_value *body, GError **error);
    } readers[] = {{"atoms", read_atoms},
                   {"view", read_view},
                   {"constant", read_constant},
                   {"warning", read_warning},
                   {"world", read_world}};
    if (line->count != 1)
        return error_set_at(error, line->location, "a line of resolved frames must have exactly one key");
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++)
        if (value_key_equals(line->keys, readers[i].key))
            return readers[i].read(resolved, line->items, error);
    return object_decoder_read_line(resolved->decoder, line->keys, line->items, error);
}

static bool read_batch(struct resolved_source *resolved, const struct document_value *base64, GError **error)
{
    gsize size = 0;
    guchar *bytes = g_base64_decode(base64->kind == VALUE_TEXT ? base64->text : "", &size);
    struct jsonl_reader *lines = jsonl_reader_from_bytes("xz", g_bytes_new_take(bytes, size));
    g_autoptr(GError) cause = nullptr;
    struct jsonl_line line;
    while (jsonl_reader_read_line(lines, true, &line, &cause) == READ_STATUS_READY &&
           read_uncompressed_line(resolved, line.map, &cause))
        continue;
    const bool is_complete = !cause && !jsonl_reader_is_truncated(lines);
    jsonl_reader_close(lines);
    return is_complete || error_set_at(error, base64->location, "the compressed lines are corrupt: %s",
                                       cause ? cause->message : "they are truncated");
}

void resolved_truncate(struct source *source, int frame_count)
{
    GArray *indices = ((struct resolved_source *)source)->frame_indices;
    g_array_set_size(indices, MIN(indices->len, (guint)frame_count));
}

bool resolved_read_line(struct source *source, const struct document_value *line, GError **error)
{
    struct resolved_source *resolved = (struct resolved_source *)source;
    return line->count == 1 && value_key_equals(line->keys, "xz") ? read_batch(resolved, line->items, error)
                                                                  : read_uncompressed_line(resolved, line, error);
}
