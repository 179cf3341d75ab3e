/* Finds the atoms of resolved frames by the names that a map or a round accepts: an id, or
 * `type_or_name@x,y,z~n`, in which `type_or_name` is a name, a type or some segments of one. */
#include "engine/base/spelling_match.h"
#include "engine/source/atom_name.h"
#include "engine/source/resolved/resolved_private.h"

#include <string.h>

/* The first rank that has any match is the result. */
enum match_rank { RANK_ID, RANK_TYPE, RANK_ON_SCREEN, RANK_PLACED, RANK_ELSEWHERE, RANK_COUNT };

struct atom_query {
    const struct resolved_source *resolved;
    const char *text;
    char *type_or_name;
    struct tile_suffix tile;
    atom_id ref; /* that `text` spells, or 0 */
};

static bool is_exact_id(const struct atom_query *query, const struct atom_version *version)
{
    const char *prefix = version->template->name_prefix ? version->template->name_prefix : "";
    return (query->ref && query->ref == version->id && !query->resolved->source.world.traits.has_type_path_ids) ||
           (g_str_has_prefix(query->text, prefix) && strcmp(query->text + strlen(prefix), version->name_suffix) == 0);
}

static struct point get_position(const struct atom_version *version)
{
    return (struct point){fixed_floor_to_int(version->x), fixed_floor_to_int(version->y)};
}

static bool is_on_queried_tile(const struct atom_query *query, const struct atom_version *version)
{
    const struct source *source = &query->resolved->source;
    struct tile_suffix tile;
    if (!query->tile.x)
        return true;
    if (!atom_name_parse_suffix(version->name_suffix, &tile)) {
        const struct point point = settings_pixel_to_tile(&source->world.settings, get_position(version));
        if (version->template->atom.status != ATOM_STATUS_PLACED)
            return false;
        tile = (struct tile_suffix){point.x, point.y, source->level, 1};
    }
    return tile.x == query->tile.x && tile.y == query->tile.y && (!query->tile.z || tile.z == query->tile.z) &&
           (!query->tile.duplicate_index || query->tile.duplicate_index == MAX(tile.duplicate_index, 1));
}

/* Returns RANK_COUNT if the atom does not match. */
static enum match_rank rank_atom(const struct atom_query *query, const struct atom_version *version)
{
    const struct world *world = &query->resolved->source.world;
    const struct atom *atom = &version->template->atom;
    const char *type = version->template->name_prefix, *name = atom->appearance->name;
    if (is_exact_id(query, version))
        return RANK_ID;
    const bool is_named = !query->type_or_name[0] || (type && type_path_has_segments(type, query->type_or_name)) ||
                          (name && g_ascii_strcasecmp(name, query->type_or_name) == 0);
    if (!is_named || version->frame > query->resolved->frame_index || atom->status >= ATOM_STATUS_NOT_SPAWNED ||
        !is_on_queried_tile(query, version))
        return RANK_COUNT;
    if (type && strcmp(type, query->type_or_name) == 0)
        return RANK_TYPE;
    if (atom->status != ATOM_STATUS_PLACED)
        return atom->status == ATOM_STATUS_NO_LOCATION && atom->appearance->screen_loc ? RANK_ON_SCREEN
                                                                                       : RANK_ELSEWHERE;
    const struct point position = get_position(version);
    return world->traits.is_screen_entire_level ||
                   rect_contains_point(settings_get_window_box(&world->settings, WINDOW_GAME), position.x, position.y)
               ? RANK_ON_SCREEN
               : RANK_PLACED;
}

static char *suggest_name(const struct atom_query *query)
{
    const GArray *versions = query->resolved->versions;
    struct spelling_match nearest = {.word = query->type_or_name};
    g_autoptr(GHashTable) visited_templates = g_hash_table_new(nullptr, nullptr);
    for (guint i = 0; i < versions->len; i++) {
        const struct atom_template *template = g_array_index(versions, struct atom_version, i).template;
        if (!template || !g_hash_table_add(visited_templates, (void *)(uintptr_t)template))
            continue;
        const char *type = template->name_prefix;
        const char *slash = type && query->type_or_name[0] != '/' ? strrchr(type, '/') : nullptr;
        if (type)
            spelling_match_add_candidate(&nearest, slash ? slash + 1 : type);
        if (template->atom.appearance->name)
            spelling_match_add_candidate(&nearest, template->atom.appearance->name);
    }
    return nearest.distance > 0 ? g_strdup(nearest.best) : nullptr;
}

void resolved_find_atoms(void *context, const char *text, struct name_matches *matches)
{
    struct atom_query query = {context, text, .ref = atom_name_parse_ref(text)};
    g_autofree char *type_or_name = query.type_or_name = atom_name_split(text, &query.tile);
    g_autofree struct name_matches *ranked = g_new0(struct name_matches, RANK_COUNT);
    const struct atom_version *versions = (const void *)query.resolved->versions->data;
    for (guint i = 0; text[0] && i < query.resolved->versions->len; i++) {
        const atom_id id = versions[i].id;
        const struct atom_version *version =
            i && versions[i - 1].id == id ? nullptr : resolved_get_version(query.resolved, id);
        const enum match_rank rank = version ? rank_atom(&query, version) : RANK_COUNT;
        if (rank != RANK_COUNT && ranked[rank].count < MAX_STORED_MATCHES)
            name_matches_add(&ranked[rank], &(struct appearance_path){.atom = id});
        else if (rank != RANK_COUNT)
            ranked[rank].count++;
    }
    for (enum match_rank rank = 0; rank < RANK_COUNT && matches->count == 0; rank++)
        *matches = ranked[rank];
    if (matches->count == 0 && type_or_name[0])
        matches->suggestion = suggest_name(&query);
}
