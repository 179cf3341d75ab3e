#include "engine/query/check/baseline.h"

#include "engine/base/atomic_file.h"
#include "engine/base/document/document.h"
#include "engine/base/path.h"
#include "engine/base/text.h"
#include "engine/render_list/sprite_lookup.h"

#include <jansson.h>
#include <string.h>

#define VERSION_KEY "spritescope-baseline"

struct baseline_section {
    GTree *entries; /* "covered /obj/item/pen@12,34,1" to its count */
    bool accepts_all;
    size_t unmatched_count;
    /* These fields are valid while the section is open. */
    struct baseline_scope scope;
    GTree *accepted;              /* as `entries`, for all variants of the source */
    GTree *matched;               /* as `entries` */
    GHashTable *checked_subjects; /* maps the subject of a marked sprite to whether it was checked */
    bool is_unreliable;           /* input is missing, so a finding that is not matched may still exist */
};

struct baseline {
    char *path;
    bool is_rewritten;
    GTree *sections; /* by source */
};

static gint compare_strings(gconstpointer a, gconstpointer b, gpointer)
{
    return strcmp(a, b);
}

static void destroy_section(gpointer data)
{
    struct baseline_section *section = data;
    g_tree_unref(section->entries);
    g_tree_unref(section->accepted);
    g_tree_unref(section->matched);
    g_hash_table_unref(section->checked_subjects);
    g_free(section);
}

static struct baseline_section *get_or_add_section(struct baseline *baseline, const char *source)
{
    struct baseline_section *section = g_tree_lookup(baseline->sections, source);
    if (!section) {
        section = g_new0(struct baseline_section, 1);
        section->entries = g_tree_new_full(compare_strings, nullptr, g_free, nullptr);
        section->accepted = g_tree_new_full(compare_strings, nullptr, g_free, nullptr);
        section->matched = g_tree_new_full(compare_strings, nullptr, g_free, nullptr);
        section->checked_subjects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
        g_tree_insert(baseline->sections, g_strdup(source), section);
    }
    return section;
}

static guint get_entry_count(GTree *counts, const char *entry)
{
    return GPOINTER_TO_UINT(g_tree_lookup(counts, entry));
}

static void set_count(GTree *counts, const char *entry, guint count)
{
    g_tree_insert(counts, g_strdup(entry), GUINT_TO_POINTER(count));
}

static bool read_section(struct baseline_section *section, const struct document_value *list, GError **error)
{
    if (list->kind != VALUE_LIST)
        return error_set_at(error, list->location, "expected a list of findings");
    for (uint32_t i = 0; i < list->count; i++) {
        const struct document_value *entry = &list->items[i];
        if (entry->kind != VALUE_TEXT)
            return error_set_at(error, entry->location, "expected a finding, such as \"covered pen\"");
        set_count(section->entries, entry->text, get_entry_count(section->entries, entry->text) + 1);
    }
    return true;
}

static bool read_document(struct baseline *baseline, const struct document_value *root, GError **error)
{
    const struct document_value *version = root->kind == VALUE_MAP ? document_value_lookup(root, VERSION_KEY) : nullptr;
    const struct document_value *sources = version ? document_value_lookup(root, "sources") : nullptr;
    if (version && (version->kind != VALUE_NUMBER || version->number != 1))
        return error_set_at(error, version->location, "this program reads baselines of version 1");
    if (!sources || sources->kind != VALUE_MAP)
        return error_set_at(error, root->location, "this is not a baseline; --write-baseline creates one");
    for (uint32_t i = 0; i < sources->count; i++)
        if (!read_section(get_or_add_section(baseline, sources->keys[i].text), &sources->items[i], error))
            return false;
    return true;
}

static bool read_file(struct baseline *baseline, GError **error)
{
    size_t length;
    g_autofree char *text = vfs_read_text(nullptr, baseline->path, &length, error);
    if (!text || length == 0)
        return text != nullptr;
    const struct source_location start = {baseline->path, 1, 1};
    if (text[strspn(text, " \t\r\n")] != '{')
        return error_set_at(error, start, "this is not a baseline; --write-baseline creates one");
    g_autoptr(arena_type) arena = arena_create();
    const struct document_value *root = document_parse_json(arena, text, length, start, error);
    return root && read_document(baseline, root, error);
}

struct baseline *baseline_read(const char *path, bool is_rewritten, GError **error)
{
    struct baseline *baseline = g_new(struct baseline, 1);
    *baseline = (struct baseline){g_strdup(path), is_rewritten,
                                  g_tree_new_full(compare_strings, nullptr, g_free, destroy_section)};
    if ((is_rewritten && !g_file_test(path, G_FILE_TEST_EXISTS)) || read_file(baseline, error))
        return baseline;
    baseline_destroy(baseline);
    return nullptr;
}

void baseline_destroy(struct baseline *baseline)
{
    if (!baseline)
        return;
    g_tree_unref(baseline->sections);
    g_free(baseline->path);
    g_free(baseline);
}

bool baseline_write(const struct baseline *baseline, GError **error)
{
    json_t *sources = json_object();
    for (GTreeNode *node = g_tree_node_first(baseline->sections); node; node = g_tree_node_next(node)) {
        const struct baseline_section *section = g_tree_node_value(node);
        json_t *list = json_array();
        for (GTreeNode *entry = g_tree_node_first(section->entries); entry; entry = g_tree_node_next(entry))
            for (guint i = 0; i < GPOINTER_TO_UINT(g_tree_node_value(entry)); i++)
                json_array_append_new(list, json_string(g_tree_node_key(entry)));
        json_object_set_new(sources, g_tree_node_key(node), list);
    }
    json_t *root = json_pack("{s:i, s:o}", VERSION_KEY, 1, "sources", sources);
    char *json_text = json_dumps(root, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    g_autofree char *text = g_strconcat(json_text, "\n", nullptr);
    free(json_text);
    json_decref(root);
    return atomic_file_save_text(baseline->path, text, error);
}

/* Returns `source_path` relative to the baseline file. Free with g_free. */
static char *get_section_name(const struct baseline *baseline, const char *source_path)
{
    g_autofree char *directory = g_path_get_dirname(baseline->path);
    g_autofree char *relative = path_make_relative(source_path, directory);
    return g_utf8_make_valid(relative, -1);
}

static gboolean raise_count(gpointer entry, gpointer count, gpointer counts)
{
    set_count(counts, entry, MAX(get_entry_count(counts, entry), GPOINTER_TO_UINT(count)));
    return false;
}

struct baseline_section *baseline_open_section(struct baseline *baseline, const char *source_path, const char *variant,
                                               const struct baseline_scope *scope)
{
    g_autofree char *name = get_section_name(baseline, source_path);
    g_autofree char *variant_prefix = g_strconcat(name, " --", nullptr);
    g_autofree char *raw_key = g_strconcat(name, variant, nullptr);
    g_autofree char *key = g_utf8_make_valid(raw_key, -1);
    struct baseline_section *section = get_or_add_section(baseline, key);
    for (GTreeNode *node = g_tree_node_first(baseline->sections); node; node = g_tree_node_next(node)) {
        const char *other_key = g_tree_node_key(node);
        const struct baseline_section *other = g_tree_node_value(node);
        if (strcmp(other_key, name) == 0 || g_str_has_prefix(other_key, variant_prefix))
            g_tree_foreach(other->entries, raise_count, section->accepted);
    }
    g_tree_remove_all(section->matched);
    g_hash_table_remove_all(section->checked_subjects);
    section->scope = *scope;
    section->accepts_all = baseline->is_rewritten;
    section->is_unreliable = false;
    return section;
}

void baseline_move_section(struct baseline *baseline, const char *from_path, const char *to_path)
{
    g_autofree char *from_name = get_section_name(baseline, from_path);
    g_autofree char *to_name = get_section_name(baseline, to_path);
    const struct baseline_section *from = g_tree_lookup(baseline->sections, from_name);
    if (!from || strcmp(from_name, to_name) == 0)
        return;
    g_tree_foreach(from->entries, raise_count, get_or_add_section(baseline, to_name)->entries);
    g_tree_remove(baseline->sections, from_name);
}

/* Returns the part of an entry that follows its kind. Free with g_free. */
static char *format_subject(const struct render_list *list, sprite_id sprite)
{
    g_autoptr(GString) subject = g_string_new(nullptr);
    struct atom_identity identity;
    if (world_identify_atom(list->world, list->sprites[sprite].atom, &identity))
        g_string_append_printf(subject, "%s@%d,%d,%d", identity.type, identity.x, identity.y, identity.z);
    else
        render_list_format_id(list, sprite, subject);
    return g_utf8_make_valid(subject->str, -1);
}

bool baseline_match_finding(struct baseline_section *section, const struct render_list *list,
                            const struct finding *finding)
{
    g_autofree char *subject = finding->sprite == NO_SPRITE ? g_utf8_make_valid(finding->problem.subject, -1)
                                                            : format_subject(list, finding->sprite);
    g_autofree char *entry = g_strconcat(finding_kind_get_name(finding->kind), " ", subject, nullptr);
    const guint count = get_entry_count(section->matched, entry);
    const bool is_new = count >= get_entry_count(section->accepted, entry);
    section->is_unreliable |= finding->problem.message || (is_new && finding->kind == CAUSE_MISSING_ICON);
    /* The findings of unread input are unknown, so a baseline that is written must not hide it. */
    if (section->accepts_all ? load_problem_is_unbounded(&finding->problem) : is_new)
        return false;
    set_count(section->matched, entry, count + 1);
    return true;
}

void baseline_mark_sprite(struct baseline_section *section, const struct render_list *list, sprite_id sprite,
                          bool is_checked)
{
    g_autofree char *subject = format_subject(list, sprite);
    /* Atoms of one type on one tile share a subject, which is checked only if they all are. */
    if (!is_checked || !g_hash_table_contains(section->checked_subjects, subject))
        g_hash_table_insert(section->checked_subjects, g_steal_pointer(&subject), GINT_TO_POINTER(is_checked));
}

/* Reads the "@x,y,z" that ends `subject`. */
static bool parse_tile(const char *subject, struct atom_identity *tile)
{
    const char *at = strrchr(subject, '@');
    g_auto(GStrv) numbers = g_strsplit(at && *subject == '/' ? at + 1 : "", ",", -1);
    if (g_strv_length(numbers) != 3)
        return false;
    *tile = (struct atom_identity){.x = (int)g_ascii_strtoll(numbers[0], nullptr, 10),
                                   .y = (int)g_ascii_strtoll(numbers[1], nullptr, 10),
                                   .z = (int)g_ascii_strtoll(numbers[2], nullptr, 10)};
    return true;
}

static bool is_entry_checked(const struct baseline_section *section, const struct world *world, const char *entry)
{
    const struct baseline_scope *scope = &section->scope;
    const char *space = strchr(entry, ' ');
    const char *subject = space ? space + 1 : entry;
    struct atom_identity tile;
    if (scope->is_edited)
        return false;
    if (!parse_tile(subject, &tile))
        return !scope->is_partial;
    if ((scope->level && tile.z != scope->level) || (!scope->has_ties && g_str_has_prefix(entry, "tie ")) ||
        (!scope->has_areas && g_regex_match_simple("^/area[/@]", subject, 0, 0)))
        return false;
    gpointer is_checked;
    if (g_hash_table_lookup_extended(section->checked_subjects, subject, nullptr, &is_checked))
        return is_checked != nullptr;
    /* The atom may have been deleted, or only be drawn outside the screen. */
    return rect_is_empty(scope->tiles) || (rect_contains_point(scope->tiles, tile.x, tile.y) &&
                                           !world_find_sprite(world, subject, &(struct appearance_path){}, nullptr));
}

void baseline_close_section(struct baseline_section *section, const struct world *world)
{
    section->unmatched_count = 0;
    for (GTreeNode *node = g_tree_node_first(section->entries); node; node = g_tree_node_next(node)) {
        const char *entry = g_tree_node_key(node);
        const guint count = GPOINTER_TO_UINT(g_tree_node_value(node));
        const guint matched_count = get_entry_count(section->matched, entry);
        if (matched_count >= count)
            continue;
        const bool is_checked = is_entry_checked(section, world, entry);
        if (!section->accepts_all)
            section->unmatched_count += is_checked ? count - matched_count : 0;
        else if (!is_checked || section->is_unreliable)
            set_count(section->matched, entry, count);
    }
    if (section->accepts_all) {
        g_tree_remove_all(section->entries);
        g_tree_foreach(section->matched, raise_count, section->entries);
    }
}

size_t baseline_count_unmatched(const struct baseline *baseline)
{
    size_t total = 0;
    for (GTreeNode *node = g_tree_node_first(baseline->sections); node; node = g_tree_node_next(node))
        total += ((const struct baseline_section *)g_tree_node_value(node))->unmatched_count;
    return total;
}
