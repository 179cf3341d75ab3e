#include "engine/timeline/recording/recorded_options.h"

#include "engine/base/path.h"
#include "engine/source/field_values.h"

#include <string.h>

/* The recorded options that have no command-line form. They keep the rules of a version 1 recording
 * when it is continued or converted. */
static const struct option_spec RULE_SPECS[] = {
    {"byond_rules", .type = OPTION_TYPE_FLAG, .offset = offsetof(struct source_options, feed.uses_byond_rules)},
    {"agi_version_1_rules", .type = OPTION_TYPE_FLAG,
     .offset = offsetof(struct source_options, agi.uses_version_1_rules)},
};

/* A key of a recording's `options`. A tile has one key for each of its integers. */
struct option_key {
    const struct option_spec *spec;
    const char *name;
    size_t offset;
    int min_value, max_value;
    /* The offset of the bool that marks the option as set; 0 if a zero value means unset. */
    size_t presence_offset;
};

static void append_keys(GArray *keys, const struct option_spec *spec)
{
    struct option_key key = {spec, spec->name, spec->offset, spec->min_value, spec->max_value, 0};
    if (spec->type == OPTION_TYPE_OPTIONAL_INTEGER) {
        key.presence_offset = spec->offset + offsetof(struct integer_option, is_set);
        key.offset += offsetof(struct integer_option, value);
    }
    if (spec->type != OPTION_TYPE_TILE && spec->type != OPTION_TYPE_REGION) {
        g_array_append_val(keys, key);
        return;
    }
    const struct option_key components[] = {
        {spec, "_x", offsetof(struct tile_option, tile.x), INT32_MIN, INT32_MAX, 0},
        {spec, "_y", offsetof(struct tile_option, tile.y), INT32_MIN, INT32_MAX, 0},
        {spec, "_radius", offsetof(struct tile_option, radius), spec->min_value, spec->max_value, 0}};
    for (int i = 0; i < (spec->type == OPTION_TYPE_REGION ? 3 : 2); i++) {
        g_autofree char *name = g_strconcat(spec->name, components[i].name, nullptr);
        key = components[i];
        key.name = g_intern_string(name);
        key.offset += spec->offset;
        key.presence_offset = spec->offset + offsetof(struct tile_option, is_set);
        g_array_append_val(keys, key);
    }
}

/* Returns the keys of all recorded options, terminated by a null `spec`. Free with g_free. */
static struct option_key *list_keys(void)
{
    GArray *keys = g_array_new(TRUE, FALSE, sizeof(struct option_key));
    for (int i = 0; i < SOURCE_OPTION_COUNT; i++)
        if (SOURCE_OPTION_SPECS[i].recording != OPTION_NOT_RECORDED)
            append_keys(keys, &SOURCE_OPTION_SPECS[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(RULE_SPECS); i++)
        append_keys(keys, &RULE_SPECS[i]);
    return (struct option_key *)g_array_free(keys, FALSE);
}

const char *recorded_path_resolve(struct arena *arena, const char *directory, const char *path)
{
    g_autofree char *joined = g_build_filename(directory, strcmp(path, ".") ? path : nullptr, nullptr);
    return arena_strndup(arena, joined, strlen(joined));
}

static const void *get_member(const struct source_options *options, size_t offset)
{
    return (const char *)options + offset;
}

static bool is_text(const struct option_key *key)
{
    return key->spec->type == OPTION_TYPE_TEXT || key->spec->type == OPTION_TYPE_PATH;
}

static size_t get_value_size(const struct option_key *key)
{
    if (is_text(key) || key->spec->type == OPTION_TYPE_TEXT_LIST)
        return sizeof(char *);
    return key->spec->type == OPTION_TYPE_FLAG ? sizeof(bool) : sizeof(int);
}

static bool is_option_set(const struct source_options *options, const struct option_key *key)
{
    static const char zeros[sizeof(char *)];
    return key->presence_offset ? *(const bool *)get_member(options, key->presence_offset)
                                : memcmp(get_member(options, key->offset), zeros, get_value_size(key)) != 0;
}

static void set_option(struct source_options *options, const struct option_key *key, const void *value)
{
    memcpy((char *)options + key->offset, value, get_value_size(key));
    if (key->presence_offset)
        *((bool *)options + key->presence_offset) = true;
}

static json_t *encode_redacted(struct redactor *redactor, const char *text)
{
    const char *equals = strchr(text, '=');
    g_autofree char *value = g_strdup(equals ? equals + 1 : text);
    /* A type path looks like an absolute path, but has no extension. */
    if (strchr(value, '.'))
        redactor_replace_path(redactor, g_strstrip(g_strdelimit(value, "\"'", ' ')));
    g_autofree char *redacted = redactor_replace_in_text(redactor, text);
    return recorded_text_encode(redacted);
}

static json_t *encode_option(const struct option_key *key, const void *value, struct redactor *redactor)
{
    if (is_text(key))
        return encode_redacted(redactor, *(const char *const *)value);
    if (key->spec->type != OPTION_TYPE_TEXT_LIST)
        return key->spec->type == OPTION_TYPE_FLAG ? json_true() : json_integer(*(const int *)value);
    const bool is_code = key->offset == offsetof(struct source_options, run.evals);
    json_t *list = json_array();
    for (char *const *text = *(char *const *const *)value; *text; text++)
        json_array_append_new(list, is_code ? recorded_code_encode(redactor, *text) : encode_redacted(redactor, *text));
    return list;
}

json_t *recorded_options_encode(const struct source_options *options, struct redactor *redactor)
{
    g_autofree struct option_key *keys = list_keys();
    json_t *object = json_object();
    for (const struct option_key *key = keys; key->spec; key++)
        if (key->spec->type != OPTION_TYPE_PATH && is_option_set(options, key))
            json_object_set_new(object, key->name, encode_option(key, get_member(options, key->offset), redactor));
    return object;
}

static bool are_values_equal(const struct option_key *key, const void *a, const void *b)
{
    if (is_text(key))
        return strcmp(*(const char *const *)a, *(const char *const *)b) == 0;
    if (key->spec->type == OPTION_TYPE_TEXT_LIST)
        return g_strv_equal(*(const char *const *const *)a, *(const char *const *const *)b);
    return memcmp(a, b, get_value_size(key)) == 0;
}

const char *recorded_options_find_conflict(const struct source_options *recorded, const struct source_options *options)
{
    g_autofree struct option_key *keys = list_keys();
    for (const struct option_key *key = keys; key->spec; key++)
        if (key->spec->recording == OPTION_RECORDED_FIXED && is_option_set(options, key) &&
            !(is_option_set(recorded, key) &&
              are_values_equal(key, get_member(recorded, key->offset), get_member(options, key->offset))))
            return key->spec->name;
    return nullptr;
}

static bool decode_option(struct arena *arena, const struct option_key *key, const struct document_value *value,
                          struct source_options *options, GError **error)
{
    union {
        bool flag;
        int number;
        const char *text, **texts;
    } decoded = {.flag = g_strcmp0(value->text, "true") == 0};
    bool succeeded = true;
    if (is_text(key)) {
        succeeded = recorded_text_decode(arena, value, &decoded.text, error);
    } else if (key->spec->type == OPTION_TYPE_TEXT_LIST) {
        const struct value_span entries = value_to_span(value);
        decoded.texts = arena_alloc(arena, (entries.count + 1) * sizeof *decoded.texts);
        for (uint32_t i = 0; i < entries.count && succeeded; i++)
            succeeded = recorded_text_decode(arena, &entries.items[i], &decoded.texts[i], error);
    } else if (key->spec->type != OPTION_TYPE_FLAG) {
        succeeded =
            value_parse_bounded_integer(value, key->name, key->min_value, key->max_value, &decoded.number, error);
    }
    set_option(options, key, &decoded);
    return succeeded;
}

bool recorded_options_decode(struct arena *arena, const struct document_value *map, struct source_options *options,
                             GError **error)
{
    g_autofree struct option_key *keys = list_keys();
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, nullptr, TRUE);
    for (const struct option_key *key = keys; key->spec; key++)
        g_ptr_array_add(names, (void *)(uintptr_t)key->name);
    if (!document_value_check_keys(map, (const char *const *)names->pdata, "options", error))
        return false;
    for (const struct option_key *key = keys; key->spec; key++) {
        const struct document_value *value = document_value_lookup(map, key->name);
        if (value && !decode_option(arena, key, value, options, error))
            return false;
    }
    return true;
}

void recorded_options_apply(struct arena *arena, const struct source_options *recorded, const char *directory,
                            struct source_options *options)
{
    const struct source_options original = *options;
    g_autofree struct option_key *keys = list_keys();
    for (const struct option_key *key = keys; key->spec; key++) {
        const void *value = get_member(recorded, key->offset);
        if (key->spec->type != OPTION_TYPE_PATH) {
            if (is_option_set(recorded, key) && !is_option_set(&original, key))
                set_option(options, key, value);
        } else if (directory) {
            const char *path = *(const char *const *)value;
            path = path ? recorded_path_resolve(arena, directory, path) : nullptr;
            set_option(options, key, (const void *)&path);
        }
    }
}
