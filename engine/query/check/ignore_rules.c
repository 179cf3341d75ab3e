#include "engine/query/check/ignore_rules.h"

#include "engine/base/document/document.h"
#include "engine/base/text.h"
#include "engine/render_list/sprite_lookup.h"
#include "engine/world/vars/value_parser.h"

#include <string.h>

static const char ss13_text[] = {
#embed "ss13.yaml"
    , '\0'};

/* A null field matches everything. Every other field is a list of strings. */
struct ignore_rule {
    finding_kinds kinds;
    const struct document_value *types, *ids, *cause_sprites, *files, *tiles;
};

struct check_rules {
    struct arena *arena;
    GArray *ignore_rules;
    bool includes_ties;
};

struct check_rules *check_rules_create(void)
{
    struct check_rules *rules = g_new0(struct check_rules, 1);
    rules->arena = arena_create();
    rules->ignore_rules = g_array_new(false, false, sizeof(struct ignore_rule));
    return rules;
}

void check_rules_destroy(struct check_rules *rules)
{
    if (!rules)
        return;
    g_array_unref(rules->ignore_rules);
    arena_destroy(rules->arena);
    g_free(rules);
}

/* A single string is equivalent to a list of one. */
static bool read_string_list(struct check_rules *rules, const struct document_value *map, const char *key,
                             const struct document_value **list, GError **error)
{
    const struct document_value *value = document_value_lookup(map, key);
    *list = value;
    if (!value)
        return true;
    if (value->kind != VALUE_LIST)
        *list = arena_memdup(rules->arena, &(struct document_value){.kind = VALUE_LIST, .count = 1, .items = value},
                             sizeof *value);
    for (uint32_t i = 0; i < (*list)->count; i++) {
        const struct document_value *item = &(*list)->items[i];
        if (item->kind != VALUE_TEXT && item->kind != VALUE_BARE)
            return error_set_at(error, item->location, "`%s` must be a string or a list of strings", key);
    }
    return true;
}

static bool validate_strings(const struct document_value *list, const char *pattern, const char *expected,
                             GError **error)
{
    for (uint32_t i = 0; list && i < list->count; i++)
        if (!g_regex_match_simple(pattern, list->items[i].text, G_REGEX_RAW, 0))
            return error_set_at(error, list->items[i].location, "expected %s, not \"%s\"", expected,
                                list->items[i].text);
    return true;
}

static bool read_ignore_rule(struct check_rules *rules, const struct document_value *map, GError **error)
{
    static const char *const KEYS[] = {"cause", "type", "id", "by", "file", "tile", nullptr};
    if (map->kind != VALUE_MAP || map->count == 0)
        return error_set_at(error, map->location, "expected a rule such as {type: /obj/effect/decal}");
    struct ignore_rule rule = {};
    const struct document_value *causes;
    if (!document_value_check_keys(map, KEYS, "a rule", error) ||
        !read_string_list(rules, map, "cause", &causes, error) ||
        !read_string_list(rules, map, "type", &rule.types, error) ||
        !read_string_list(rules, map, "id", &rule.ids, error) ||
        !read_string_list(rules, map, "by", &rule.cause_sprites, error) ||
        !read_string_list(rules, map, "file", &rule.files, error) ||
        !read_string_list(rules, map, "tile", &rule.tiles, error) ||
        !validate_strings(rule.types, "^(/\\w+)+/?$", "a type such as /obj/item", error) ||
        !validate_strings(rule.tiles, "^[1-9]\\d*,[1-9]\\d*(,[1-9]\\d*)?$",
                          "a tile in quotes, such as \"12,34\" or \"12,34,2\"", error))
        return false;
    rule.kinds = causes ? 0 : ~(finding_kinds)0;
    for (uint32_t i = 0; causes && i < causes->count; i++) {
        /* `check` never reports this cause, but `diff` and the debugger do. */
        if (g_ascii_strcasecmp(causes->items[i].text, cause_get_name(CAUSE_INVISIBLE)) == 0)
            rule.kinds |= FINDING_BIT(CAUSE_INVISIBLE);
        else if (!finding_kinds_add(&rule.kinds, causes->items[i].text, causes->items[i].location, error))
            return false;
    }
    g_array_append_val(rules->ignore_rules, rule);
    return true;
}

static bool read_ignore_rules(struct check_rules *rules, const struct document_value *list, GError **error)
{
    if (!list || list->kind == VALUE_NULL)
        return true;
    if (list->kind != VALUE_LIST)
        return error_set_at(error, list->location, "`ignore` must be a list of rules, each after a dash");
    for (uint32_t i = 0; i < list->count; i++)
        if (!read_ignore_rule(rules, &list->items[i], error))
            return false;
    return true;
}

static bool parse_rules(struct check_rules *rules, const char *name, const char *text, size_t length, GError **error)
{
    static const char *const KEYS[] = {"preset", "ties", "ignore", nullptr};
    const struct source_location start = {arena_strndup(rules->arena, name, strlen(name)), 1, 1};
    const struct document_value *root = document_parse_yaml(rules->arena, text, length, start, error);
    if (!root || root->kind == VALUE_NULL)
        return root != nullptr;
    if (root->kind != VALUE_MAP)
        return error_set_at(error, root->location, "expected the keys `preset`, `ties` or `ignore`");
    const struct document_value *presets;
    if (!document_value_check_keys(root, KEYS, "the rules", error) ||
        !read_string_list(rules, root, "preset", &presets, error))
        return false;
    for (uint32_t i = 0; presets && i < presets->count; i++)
        if (!check_rules_add_preset(rules, presets->items[i].text, presets->items[i].location, error))
            return false;
    const struct document_value *ties = document_value_lookup(root, "ties");
    return (!ties || value_parser_read_boolean(&(struct value_parser){.field_name = "ties", .error = error}, ties,
                                               &rules->includes_ties)) &&
           read_ignore_rules(rules, document_value_lookup(root, "ignore"), error);
}

bool check_rules_read(struct check_rules *rules, const char *path, GError **error)
{
    size_t length;
    g_autofree char *text = vfs_read_text(nullptr, path, &length, error);
    return text && parse_rules(rules, path, text, length, error);
}

bool check_rules_add_preset(struct check_rules *rules, const char *name, struct source_location location,
                            GError **error)
{
    if (g_ascii_strcasecmp(name, "ss13") != 0)
        return error_set_at(error, location, "unknown preset \"%s\"; the only one is ss13", name);
    return parse_rules(rules, "ss13.yaml", ss13_text, strlen(ss13_text), error);
}

char *check_rules_find_file(const char *source_path)
{
    g_autofree char *absolute_path = g_canonicalize_filename(source_path, nullptr);
    /* The source may itself be a directory, as an AGI game is. */
    g_autofree char *directory = g_strconcat(absolute_path, "/", nullptr);
    for (char *slash; (slash = strrchr(directory, '/'));) {
        *slash = '\0';
        g_autofree char *path = g_strconcat(directory, "/" CHECK_RULES_FILE, nullptr);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return nullptr;
}

bool check_rules_includes_ties(const struct check_rules *rules)
{
    return rules->includes_ties;
}

/* Returns whether `text` begins with `prefix`, ending at a `separator` or at the end of `text`. */
static bool has_segment_prefix(const char *text, const char *prefix, char separator)
{
    size_t length = strlen(prefix);
    length -= length > 0 && prefix[length - 1] == separator;
    return strncmp(text, prefix, length) == 0 && (!text[length] || text[length] == separator);
}

/* A pattern is a type with its subtypes, or an id with wildcards. */
static bool matches_sprite(const struct document_value *patterns, const struct rule_subject *subject)
{
    if (!patterns || !subject->world)
        return !patterns;
    struct atom_identity identity;
    const bool has_type = world_identify_atom(subject->world, subject->atom, &identity);
    g_autoptr(GString) id = nullptr;
    for (uint32_t i = 0; i < patterns->count; i++) {
        const char *pattern = patterns->items[i].text;
        const bool is_type = has_type && pattern[0] == '/' && !strpbrk(pattern, "@*?");
        if (!is_type && !id && !subject->id)
            render_list_format_id(subject->list, subject->sprite, id = g_string_new(nullptr));
        if (is_type ? has_segment_prefix(identity.type, pattern, '/')
                    : g_pattern_match_simple(pattern, id ? id->str : subject->id))
            return true;
    }
    return false;
}

static bool matches_tile(const struct document_value *tiles, const struct rule_subject *subject)
{
    struct atom_identity identity;
    if (!tiles || !subject->world || !world_identify_atom(subject->world, subject->atom, &identity))
        return !tiles;
    g_autofree char *tile = g_strdup_printf("%d,%d,%d", identity.x, identity.y, identity.z);
    for (uint32_t i = 0; i < tiles->count; i++)
        if (has_segment_prefix(tile, tiles->items[i].text, ','))
            return true;
    return false;
}

/* A pattern matches a suffix of the absolute path that starts after a slash. */
static bool matches_source_path(const struct document_value *file_patterns, const char *file)
{
    if (!file_patterns || !file)
        return !file_patterns;
    g_autofree char *path = g_canonicalize_filename(file, nullptr);
    for (uint32_t i = 0; i < file_patterns->count; i++) {
        g_autofree char *pattern = g_strconcat("*/", file_patterns->items[i].text, nullptr);
        if (g_pattern_match_simple(g_strdelimit(pattern, "\\", '/'), path))
            return true;
    }
    return false;
}

static bool matches_id(const struct document_value *ids, const struct rule_subject *subject,
                       const struct load_problem *problem)
{
    if (!ids || subject->world || !problem)
        return matches_sprite(ids, subject);
    for (uint32_t i = 0; i < ids->count; i++)
        if (g_pattern_match_simple(ids->items[i].text, problem->subject))
            return true;
    return false;
}

static bool matches_file(const struct document_value *file_patterns, const struct finding_key *key)
{
    return matches_source_path(file_patterns, key->file) ||
           (key->problem && matches_source_path(file_patterns, key->problem->at.file));
}

bool check_rules_is_ignored(const struct check_rules *rules, const struct finding_key *key)
{
    const finding_kinds kinds = key->kind == CAUSE_NONE ? FINDINGS_HIDDEN : FINDING_BIT(key->kind);
    for (guint i = 0; rules && i < rules->ignore_rules->len; i++) {
        const struct ignore_rule *rule = &g_array_index(rules->ignore_rules, struct ignore_rule, i);
        if ((rule->kinds & kinds) == kinds && matches_sprite(rule->cause_sprites, &key->cause_sprite) &&
            matches_sprite(rule->types, &key->sprite) && matches_id(rule->ids, &key->sprite, key->problem) &&
            matches_tile(rule->tiles, &key->sprite) && matches_file(rule->files, key))
            return true;
    }
    return false;
}
