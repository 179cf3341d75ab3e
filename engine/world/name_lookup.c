/* Resolves a name entered by the user to an appearance path. */
#include "engine/base/spelling_match.h"
#include "engine/world/world.h"

#include "engine/world/name_lookup.h"
#include <string.h>

/* One suffix after an id, such as `:overlay2`, `:icon` or `:hat`. */
struct suffix {
    const char *child_name;          /* an icon state or a name; null for the other forms */
    enum sprite_component component; /* COMPONENT_ALL for a step to a child */
    enum child_list list;
    guint64 number;
};

static bool parse_suffix(const char *text, struct suffix *suffix)
{
    *suffix = (struct suffix){};
    for (suffix->component = COMPONENT_PARTICLES; suffix->component != COMPONENT_ALL; suffix->component--)
        if (g_ascii_strcasecmp(text, sprite_component_get_name(suffix->component)) == 0)
            return true;
    for (; suffix->list <= CHILD_VIS_CONTENTS; suffix->list++) {
        const char *list_name = child_list_get_name(suffix->list);
        const size_t length = strlen(list_name);
        if (g_ascii_strncasecmp(text, list_name, length) == 0)
            return g_ascii_string_to_unsigned(text + length, 10, 0, G_MAXUINT64, &suffix->number, nullptr);
    }
    return false;
}

static bool has_exact_name(const struct world *world, const struct appearance_path *path, const char *text)
{
    g_autoptr(GString) name = g_string_new(nullptr);
    world_format_name(world, path, name);
    return strcmp(name->str, text) == 0;
}

static bool report_match_error(const struct world *world, const char *text, const struct name_matches *matches,
                               GError **error)
{
    if (matches->count == 0 && matches->suggestion)
        return error_set(error, "no sprite is named '%s'; did you mean '%s'?", text, matches->suggestion);
    if (matches->count == 0)
        return error_set(error, "no sprite is named '%s'", text);
    g_autoptr(GString) names = g_string_new(nullptr);
    for (size_t i = 0; i < MIN(matches->count, MAX_STORED_MATCHES); i++) {
        g_string_append(names, i ? ", " : "");
        world_format_name(world, &matches->paths[i], names);
    }
    if (matches->count > MAX_STORED_MATCHES)
        g_string_append_printf(names, " and %zu more", matches->count - MAX_STORED_MATCHES);
    return error_set(error, "'%s' matches %zu sprites: %s", text, matches->count, names->str);
}

/* Moves suffixes from the end of `base_name` to `suffixes`, until the remainder is an id. The error is about the
 * longest remainder that ends in no numbered step. */
static bool resolve_base_name(const struct world *world, char *base_name, GArray *suffixes,
                              struct appearance_path *path, GError **error)
{
    g_autoptr(GError) first_error = nullptr;
    for (;;) {
        struct name_matches matches = {};
        world->ops->find_by_name(world->context, base_name, &matches);
        g_autofree char *suggestion = matches.suggestion;
        char *colon = suffixes->len > LIMIT_NESTING ? nullptr : strrchr(base_name, ':');
        struct suffix suffix;
        const bool is_step = colon && parse_suffix(colon + 1, &suffix);
        *path = matches.paths[0];
        matches.suggestion = suggestion;
        if (matches.count == 1 && (!is_step || has_exact_name(world, path, base_name)))
            return true;
        if (!is_step && matches.count > 1)
            return report_match_error(world, base_name, &matches, error);
        if (!is_step && !first_error)
            report_match_error(world, base_name, &matches, &first_error);
        if (!colon)
            break;
        if (!is_step)
            suffix = (struct suffix){.child_name = colon + 1};
        g_array_append_val(suffixes, suffix);
        *colon = '\0';
    }
    g_propagate_error(error, g_steal_pointer(&first_error));
    return false;
}

static uint32_t count_children(const struct appearance *appearance, enum child_list list)
{
    const struct appearance_list *appearances = list == CHILD_UNDERLAYS ? appearance->underlays : appearance->overlays;
    const struct atom_list *atoms = list == CHILD_IMAGES ? appearance->images : appearance->vis_contents;
    if (list <= CHILD_OVERLAYS)
        return appearances ? appearances->count : 0;
    return atoms ? atoms->count : 0;
}

static bool report_suffix_error(const struct world *world, const struct appearance_path *path,
                                const struct suffix *suffix, uint32_t count, GError **error)
{
    g_autoptr(GString) name = g_string_new(nullptr);
    world_format_name(world, path, name);
    const char *list_name = child_list_get_name(suffix->list);
    if (path->component != COMPONENT_ALL)
        return error_set(error, "'%s' is a single sprite, so nothing may follow it", name->str);
    if (count == 0)
        return error_set(error, "'%s' has no %s", name->str, var_get_name(VAR_UNDERLAYS + (int)suffix->list));
    return error_set(error, "'%s' has no %s%" G_GUINT64_FORMAT "; the range is %s1 to %s%u", name->str, list_name,
                     suffix->number, list_name, list_name, count);
}

/* `path` must be less than LIMIT_NESTING deep. */
static void step_to_child(struct appearance_path *path, const struct appearance *appearance, enum child_list list,
                          uint32_t index)
{
    if (list <= CHILD_OVERLAYS) {
        path->steps[path->depth++] = (struct appearance_path_step){list, index};
        return;
    }
    path->atom = (list == CHILD_IMAGES ? appearance->images : appearance->vis_contents)->items[index];
    path->depth = 0;
}

static const struct appearance *resolve_appearance(const struct world *world, const struct appearance_path *path)
{
    struct atom atom;
    const struct appearance *appearance = nullptr;
    return world_get_atom(world, path->atom, &atom) && appearance_path_resolve(path, &atom, &appearance, nullptr)
               ? appearance
               : nullptr;
}

struct child_search {
    const struct world *world;
    struct name_matches by_state, by_name;
    struct spelling_match spelling; /* its word is the name to find */
    int remaining_visits;
};

static void match_child_text(struct child_search *search, const char *text, const struct appearance_path *path,
                             struct name_matches *matches)
{
    if (!text || !*text)
        return;
    if (g_ascii_strcasecmp(text, search->spelling.word) == 0)
        name_matches_add(matches, path);
    spelling_match_add_candidate(&search->spelling, text);
}

/* Tests the descendants that are `depth` steps below `path`. */
static void search_descendants(struct child_search *search, const struct appearance_path *path, int depth)
{
    const struct appearance *appearance = resolve_appearance(search->world, path);
    if (appearance && depth == 0) {
        match_child_text(search, appearance->icon_state, path, &search->by_state);
        match_child_text(search, appearance->name, path, &search->by_name);
    }
    if (!appearance || depth == 0 || path->depth == LIMIT_NESTING)
        return;
    for (enum child_list list = CHILD_UNDERLAYS; list <= CHILD_VIS_CONTENTS; list++)
        for (uint32_t i = 0; i < count_children(appearance, list) && search->remaining_visits-- > 0; i++) {
            struct appearance_path child = *path;
            step_to_child(&child, appearance, list, i);
            search_descendants(search, &child, depth - 1);
        }
}

enum { MAX_DEPTH = 8, MAX_VISITS = 100000 };

/* Searches the descendants of every root on the screen, as find_named_child does those of one. Returns false, leaving
 * `error` unset, if none matches. */
static bool find_child_on_screen(const struct world *world, const char *child_name, struct appearance_path *path,
                                 GError **error)
{
    const int32_t *camera = world->settings.screen.camera;
    g_autoptr(GArray) roots = g_array_new(false, false, sizeof(atom_id));
    world_query_roots(world, rect_translate(settings_get_screen_box(&world->settings), camera[0], camera[1]), roots);
    struct child_search search = {.world = world, .spelling.word = child_name, .remaining_visits = MAX_VISITS};
    for (int depth = 1; depth <= MAX_DEPTH && search.by_state.count + search.by_name.count == 0; depth++)
        for (guint i = 0; i < roots->len && search.remaining_visits-- > 0; i++)
            search_descendants(&search, &(struct appearance_path){.atom = g_array_index(roots, atom_id, i)}, depth);
    const struct name_matches *matches = search.by_state.count ? &search.by_state : &search.by_name;
    *path = matches->paths[0];
    return matches->count == 1 || (matches->count > 1 && report_match_error(world, child_name, matches, error));
}

/* The nearest descendants take precedence, and among them an icon state over a name. */
static bool find_named_child(const struct world *world, struct appearance_path *path, const char *child_name,
                             GError **error)
{
    struct child_search search = {.world = world, .spelling.word = child_name, .remaining_visits = MAX_VISITS};
    for (int depth = 1; depth <= MAX_DEPTH && search.by_state.count + search.by_name.count == 0; depth++)
        search_descendants(&search, path, depth);
    struct name_matches *matches = search.by_state.count ? &search.by_state : &search.by_name;
    if (matches->count == 1) {
        *path = matches->paths[0];
        return true;
    }
    g_autoptr(GString) owner = g_string_new(nullptr);
    world_format_name(world, path, owner);
    g_autofree char *text = g_strconcat(owner->str, ":", child_name, nullptr);
    g_autofree char *suggestion =
        search.spelling.best ? g_strconcat(owner->str, ":", search.spelling.best, nullptr) : nullptr;
    matches->suggestion = suggestion;
    return report_match_error(world, text, matches, error);
}

static bool follow_suffix(const struct world *world, struct appearance_path *path, const struct suffix *suffix,
                          GError **error)
{
    const struct appearance *appearance = resolve_appearance(world, path);
    if (path->component != COMPONENT_ALL || !appearance)
        return report_suffix_error(world, path, suffix, 0, error);
    if (suffix->child_name)
        return find_named_child(world, path, suffix->child_name, error);
    if (suffix->component != COMPONENT_ALL) {
        path->component = suffix->component;
        return true;
    }
    const uint32_t count = count_children(appearance, suffix->list);
    if (suffix->number == 0 || suffix->number > count || path->depth == LIMIT_NESTING)
        return report_suffix_error(world, path, suffix, count, error);
    step_to_child(path, appearance, suffix->list, (uint32_t)suffix->number - 1);
    return true;
}

bool world_find_sprite(const struct world *world, const char *text, struct appearance_path *path, GError **error)
{
    g_autofree char *base_name = g_strdup(text);
    g_autoptr(GArray) suffixes = g_array_new(false, false, sizeof(struct suffix));
    struct appearance_path found;
    if (!resolve_base_name(world, base_name, suffixes, &found, error))
        return false;
    for (guint i = suffixes->len; i-- > 0;)
        if (!follow_suffix(world, &found, &g_array_index(suffixes, struct suffix, i), error))
            return false;
    *path = found;
    return true;
}

bool world_find_sprite_or_child(const struct world *world, const char *text, struct appearance_path *path,
                                GError **error)
{
    g_autoptr(GError) atom_error = nullptr;
    g_autoptr(GError) child_error = nullptr;
    if (world_find_sprite(world, text, path, &atom_error))
        return true;
    struct name_matches matches = {};
    world->ops->find_by_name(world->context, text, &matches);
    g_free(matches.suggestion);
    if (matches.count == 0 && find_child_on_screen(world, text, path, &child_error))
        return true;
    g_propagate_error(error, child_error ? g_steal_pointer(&child_error) : g_steal_pointer(&atom_error));
    return false;
}
