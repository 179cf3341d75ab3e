/* Atom ids are refs. An atom can also be found by name or by its player's key, and `name@x,y,z` restricts the search to
 * a tile. */
#include "engine/base/spelling_match.h"
#include "engine/source/round/round_private.h"
#include "engine/source/viewport.h"

#include <string.h>

#define SYNTHETIC_ID_PREFIX "master"

/* Search ranges, narrowest first; the first that has a match is used. */
enum name_search_range { RANGE_VISIBLE, RANGE_LEVEL, RANGE_ROUND, RANGE_COUNT };

struct name_search {
    const struct round *round;
    char *name; /* may be empty */
    struct tile_suffix tile;
    struct rect visible_tiles;
    struct name_matches matches_by_range[RANGE_COUNT];
    /* A one-entry cache: adjacent atoms often have the same interned name. */
    const char *last_name;
    bool last_name_matches;
};

void round_append_name(void *context, atom_id id, GString *out)
{
    const struct round *round = context;
    if (ref_get_kind(id) == REF_SYNTHETIC && ref_get_index(id) < round->masters->len)
        g_string_append_printf(
            out, SYNTHETIC_ID_PREFIX "%d",
            g_array_index(round->masters, struct plane_master_defaults, ref_get_index(id)).appearance->plane);
    else
        g_string_append_printf(out, "0x%08x", id);
}

static atom_id resolve_exact_id(struct round *round, const char *text)
{
    gint64 plane;
    if (!g_str_has_prefix(text, SYNTHETIC_ID_PREFIX) ||
        !g_ascii_string_to_signed(text + strlen(SYNTHETIC_ID_PREFIX), 10, INT32_MIN, INT32_MAX, &plane, nullptr))
        return atom_name_parse_ref(text);
    const struct plane_master_defaults *master = plane_masters_find(round->masters, (int)plane);
    const struct plane_master_defaults *first = (const void *)round->masters->data;
    return master ? ref_make(REF_SYNTHETIC, (uint32_t)(master - first)) : 0;
}

static bool is_matching_name(struct name_search *search, const char *name)
{
    if (name != search->last_name) {
        search->last_name = name;
        search->last_name_matches = name && g_ascii_strcasecmp(name, search->name) == 0;
    }
    return search->last_name_matches || (!search->name[0] && search->tile.x);
}

static void match_atom(struct name_search *search, atom_id ref)
{
    const struct round *round = search->round;
    const appearance_record_id appearance = demo_get_state(round->demo, ref)->appearance;
    if (!appearance || !is_matching_name(search, demo_get_appearance(round->demo, appearance)->name))
        return;
    const struct demo_tile tile = demo_get_atom_tile(round->demo, ref);
    const struct tile_suffix requested = search->tile;
    if (requested.x && (tile.x != requested.x || tile.y != requested.y || (requested.z && tile.z != requested.z) ||
                        requested.duplicate_index))
        return;
    enum name_search_range range = RANGE_ROUND;
    if (tile.z && tile.z == round->level && ref_get_kind(ref) != REF_IMAGE)
        range = rect_contains_point(search->visible_tiles, tile.x, tile.y) ? RANGE_VISIBLE : RANGE_LEVEL;
    if (client_has_on_screen(&round->client, ref))
        range = RANGE_VISIBLE;
    struct name_matches *matches = &search->matches_by_range[range];
    if (matches->count < MAX_STORED_MATCHES)
        name_matches_add(matches, &(struct appearance_path){.atom = ref});
    else
        matches->count++;
}

static char *suggest_name(const struct demo *demo, const char *name_text)
{
    struct spelling_match spelling = {.word = name_text};
    g_autoptr(GHashTable) seen_names = g_hash_table_new(nullptr, nullptr);
    for (appearance_record_id appearance = 1; appearance < demo->appearances->len; appearance++) {
        const char *name = demo_get_appearance(demo, appearance)->name;
        if (name && g_hash_table_add(seen_names, GSIZE_TO_POINTER((gsize)name)))
            spelling_match_add_candidate(&spelling, name);
    }
    return spelling.distance > 0 ? g_strdup(spelling.best) : nullptr;
}

static void find_by_name(const struct round *round, const char *text, struct name_matches *matches)
{
    g_autofree struct name_search *search = g_new0(struct name_search, 1);
    g_autofree char *name = atom_name_split(text, &search->tile);
    search->round = round;
    search->name = name;
    const struct settings *settings = &round->source.world.settings;
    search->visible_tiles = viewport_get_covered_tiles(settings, settings_get_window_box(settings, WINDOW_GAME));
    for (uint32_t kind = 0; kind < DEMO_KIND_COUNT; kind++)
        for (uint32_t index = 0; index < round->demo->index_ends[kind]; index++)
            match_atom(search, ref_make(kind, index));
    for (enum name_search_range range = 0; range < RANGE_COUNT && matches->count == 0; range++)
        *matches = search->matches_by_range[range];
    if (matches->count == 0)
        matches->suggestion = suggest_name(round->demo, name);
}

/* Returns true for an id such as `0x0300011d:overlay3`, which is not a name and does not justify
 * searching every atom. */
static bool is_child_id(struct round *round, const char *text)
{
    g_autofree char *owner = g_strndup(text, strcspn(text, ":"));
    return resolve_exact_id(round, owner) || round_find_player_mob(round, owner);
}

void round_find_atoms(void *context, const char *text, struct name_matches *matches)
{
    struct atom atom;
    atom_id exact = resolve_exact_id(context, text);
    if (!exact)
        exact = round_find_player_mob(context, text);
    if (exact && round_get_atom(context, exact, &atom))
        name_matches_add(matches, &(struct appearance_path){.atom = exact});
    else if (!exact && text[0] && !is_child_id(context, text))
        find_by_name(context, text, matches);
}
