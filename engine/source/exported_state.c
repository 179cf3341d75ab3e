#include "engine/source/exported_state.h"

#include "engine/base/limits.h"
#include "engine/source/field_values.h"

#include <stddef.h>

static const char *const STATUS_NAMES[] = {
    [ATOM_STATUS_CONTAINED] = "inside", [ATOM_STATUS_OTHER_LEVEL] = "other-level", [ATOM_STATUS_NOT_SPAWNED] = "unborn",
    [ATOM_STATUS_DELETED] = "deleted",  [ATOM_STATUS_KILLED] = "killed",           [ATOM_STATUS_ERASED] = "erased",
};

static const struct {
    const char *key;
    size_t offset;
    int min_value, max_value;
} INTEGER_FIELDS[] = {
    {"since", offsetof(struct atom, status_frame), 0, INT32_MAX},
    {"auto_priority", offsetof(struct atom, stale_priority), 0, 15},
    {"bound_x", offsetof(struct atom, bound_offset[0]), -LIMIT_COORDINATE, LIMIT_COORDINATE},
    {"bound_y", offsetof(struct atom, bound_offset[1]), -LIMIT_COORDINATE, LIMIT_COORDINATE},
};

static bool parse_status(const struct document_value *value, struct atom *atom, GError **error)
{
    for (size_t i = ATOM_STATUS_CONTAINED; value->text && i < G_N_ELEMENTS(STATUS_NAMES); i++)
        if (g_ascii_strcasecmp(value->text, STATUS_NAMES[i]) == 0) {
            atom->status = (int32_t)i;
            return true;
        }
    return error_set_at(error, value->location, "gone must be inside, other-level, unborn, deleted, killed or erased");
}

bool exported_state_parse(const struct document_value *map, struct atom *atom, GError **error)
{
    const char *keys[G_N_ELEMENTS(INTEGER_FIELDS) + 2] = {"gone"};
    for (size_t i = 0; i < G_N_ELEMENTS(INTEGER_FIELDS); i++)
        keys[i + 1] = INTEGER_FIELDS[i].key;
    if (map->kind != VALUE_MAP && map->kind != VALUE_NULL)
        return error_set_at(error, map->location, EXPORTED_STATE_KEY " must be a map, such as {gone: killed}");
    if (!document_value_check_keys(map, keys, EXPORTED_STATE_KEY, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(INTEGER_FIELDS); i++) {
        const struct document_value *value = value_find_non_null(map, INTEGER_FIELDS[i].key);
        if (value && !value_parse_bounded_integer(value, INTEGER_FIELDS[i].key, INTEGER_FIELDS[i].min_value,
                                                  INTEGER_FIELDS[i].max_value,
                                                  (int32_t *)((char *)atom + INTEGER_FIELDS[i].offset), error))
            return false;
    }
    const struct document_value *status = value_find_non_null(map, "gone");
    return !status || parse_status(status, atom, error);
}

bool exported_state_append_yaml(GString *out, const struct atom *atom)
{
    const size_t start = out->len;
    if (STATUS_NAMES[atom->status])
        g_string_append_printf(out, "{gone: %s", STATUS_NAMES[atom->status]);
    for (size_t i = 0; i < G_N_ELEMENTS(INTEGER_FIELDS); i++) {
        const int32_t number = *(const int32_t *)((const char *)atom + INTEGER_FIELDS[i].offset);
        if (number != 0 && number >= INTEGER_FIELDS[i].min_value)
            g_string_append_printf(out, "%s%s: %d", out->len > start ? ", " : "{", INTEGER_FIELDS[i].key, number);
    }
    return out->len > start && g_string_append_c(out, '}');
}
