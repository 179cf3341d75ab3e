/* Finds the roots that may draw in an area. */
#include "engine/source/round/round_private.h"
#include "engine/source/viewport.h"
#include "engine/world/hud_border.h"

#include <stdlib.h>

enum {
    /* Gliding and filtered atoms stay this close, so every atom in this range is included. */
    NEAR_TILES = 2,
    FAR_TILES = 16,      /* atoms farther away than this are never drawn */
    MAX_CHILD_DEPTH = 2, /* the depth to which visual contents and images are followed */
};

struct root_query {
    const struct round *round;
    /* Maps the ref of a nested atom to compute_child_margin + 1, since any number of atoms may
     * display it. */
    GHashTable *child_margin_cache;
    GArray *roots;
};

static int get_margin(const struct root_query *query, atom_id ref, int depth);

static int compute_child_margin(const struct root_query *query, atom_id ref, int depth)
{
    const struct round *round = query->round;
    const struct demo *demo = round->demo;
    const struct index_range contents = demo_get_vis_contents(demo, demo_get_state(demo, ref));
    int max_margin = 0;
    for (uint32_t i = 0; i < contents.count; i++) {
        const int margin = get_margin(query, demo_get_range_item(demo, contents, i), depth);
        max_margin = MAX(max_margin, margin);
    }
    for (atom_id child = demo_get_first_child(demo, ref); child; child = demo_get_next_sibling(demo, child)) {
        const bool is_shown = ref_get_kind(child) == REF_IMAGE && client_has_image(&round->client, child);
        const int margin = is_shown ? get_margin(query, child, depth) : 0;
        max_margin = MAX(max_margin, margin);
    }
    return max_margin;
}

static int get_cached_child_margin(const struct root_query *query, atom_id ref, int depth)
{
    gpointer key = GUINT_TO_POINTER(ref);
    int margin = GPOINTER_TO_INT(g_hash_table_lookup(query->child_margin_cache, key)) - 1;
    if (margin < 0) {
        margin = compute_child_margin(query, ref, depth);
        g_hash_table_insert(query->child_margin_cache, key, GINT_TO_POINTER(margin + 1));
    }
    return margin;
}

/* Returns how many pixels `ref` may draw beyond its tile, including its images and visual contents.
 * A running animation is unbounded. */
static int get_margin(const struct root_query *query, atom_id ref, int depth)
{
    const struct round *round = query->round;
    const struct demo_atom_state *state = demo_get_state(round->demo, ref);
    const struct animation *animation =
        appearance_cache_get_animation(round->appearance_cache, state->last_animate_call);
    if (animation && !animation_is_finished(animation, round->source.world.time_ds))
        return LIMIT_COORDINATE;
    const int step = MAX(abs(state->step[0]), abs(state->step[1])) / 256;
    const int own_margin = appearance_cache_get_margin(round->appearance_cache, state->appearance) + step;
    if (depth == MAX_CHILD_DEPTH || (!state->vis_contents && !demo_get_first_child(round->demo, ref)))
        return own_margin;
    return own_margin + (depth == 0 ? compute_child_margin : get_cached_child_margin)(query, ref, depth + 1);
}

static bool has_margin_beyond(const struct root_query *query, atom_id turf, int distance_px)
{
    const struct demo *demo = query->round->demo;
    for (atom_id child = demo_get_first_child(demo, turf); child; child = demo_get_next_sibling(demo, child))
        if (ref_get_kind(child) != REF_IMAGE && get_margin(query, child, 0) > distance_px)
            return true;
    return get_margin(query, turf, 0) > distance_px;
}

/* `distance_px` is the distance from the tile to the NEAR_TILES range, and is negative inside that
 * range. */
static void query_tile(const struct root_query *query, atom_id turf, int distance_px)
{
    const struct round *round = query->round;
    GArray *roots = query->roots;
    if (distance_px >= 0 && !has_margin_beyond(query, turf, distance_px))
        return;
    guint output_count = roots->len;
    if (demo_get_state(round->demo, turf)->appearance)
        g_array_append_val(roots, turf);
    demo_list_children(round->demo, turf, false, roots);
    for (guint i = output_count; i < roots->len; i++) {
        const atom_id ref = g_array_index(roots, atom_id, i);
        const appearance_record_id appearance = demo_get_state(round->demo, ref)->appearance;
        const bool is_on_hud =
            demo_get_appearance(round->demo, appearance)->screen_loc && client_has_on_screen(&round->client, ref);
        if (!is_on_hud && (distance_px < 0 || get_margin(query, ref, 0) > distance_px))
            g_array_index(roots, atom_id, output_count++) = ref;
    }
    g_array_set_size(roots, output_count);
}

static int get_distance_to_range(int coordinate, int first, int last)
{
    return MAX(MAX(first - coordinate, coordinate - last), 0);
}

static void query_map(const struct round *round, struct rect area, GArray *roots)
{
    g_autoptr(GHashTable) child_margin_cache = g_hash_table_new(nullptr, nullptr);
    const struct root_query query = {round, child_margin_cache, roots};
    const struct settings *settings = &round->source.world.settings;
    const struct rect area_tiles = viewport_get_covered_tiles(settings, area);
    const struct rect tiles = rect_intersect(rect_inflate(area_tiles, FAR_TILES), demo_get_tile_bounds(round->demo));
    for (int y = tiles.y1 - 1; y >= tiles.y0; y--)
        for (int x = tiles.x0; x < tiles.x1; x++) {
            const int distance = MAX(get_distance_to_range(x, area_tiles.x0, area_tiles.x1 - 1),
                                     get_distance_to_range(y, area_tiles.y0, area_tiles.y1 - 1));
            query_tile(&query, demo_tile_to_turf(round->demo, (struct demo_tile){x, y, round->level}),
                       (distance - NEAR_TILES - 1) * settings->map.icon_size[0]);
        }
}

/* The render list would find new icons, but not cels that are animated, displayed by another atom,
 * or later in a partly decoded image. Iterates backward because the HUD is last and has the largest
 * icons. */
static void preload_roots(const struct round *round, const GArray *roots)
{
    const struct demo *demo = round->demo;
    struct icon_preloader preload = {};
    for (guint i = roots->len; i-- > 0;) {
        const struct demo_atom_state *state = demo_get_state(demo, g_array_index(roots, atom_id, i));
        const struct index_range contents = demo_get_vis_contents(demo, state);
        appearance_cache_preload(round->appearance_cache, state->appearance, &preload);
        for (uint32_t k = 0; k < contents.count; k++)
            appearance_cache_preload(round->appearance_cache,
                                     demo_get_state(demo, demo_get_range_item(demo, contents, k))->appearance,
                                     &preload);
    }
    icon_preloader_run(&preload, round->source.world.time_ds);
}

static bool is_opaque(const struct demo *demo, atom_id ref)
{
    const appearance_record_id appearance = demo_get_state(demo, ref)->appearance;
    return appearance && demo_get_appearance(demo, appearance)->is_opaque;
}

static bool contains_opaque_atom(const struct demo *demo, atom_id turf)
{
    atom_id child = demo_get_first_child(demo, turf);
    while (child && !is_opaque(demo, child))
        child = demo_get_next_sibling(demo, child);
    return child || is_opaque(demo, turf);
}

/* Appends all atoms of the tile or none, so that an atom which an edit makes opaque retains its
 * order. */
static void query_opaque_tile(const struct demo *demo, atom_id turf, GArray *roots)
{
    if (!contains_opaque_atom(demo, turf))
        return;
    g_array_append_val(roots, turf);
    demo_list_children(demo, turf, false, roots);
}

/* A round records no luminosity. */
static void query_opaque_roots(const struct round *round, struct rect area, GArray *roots)
{
    /* The maximum offset of an atom from its tile. */
    enum { MAX_STEP_PX = INT16_MAX / 256 + 1 };
    const struct rect tiles =
        rect_intersect(viewport_get_covered_tiles(&round->source.world.settings, rect_inflate(area, MAX_STEP_PX)),
                       demo_get_tile_bounds(round->demo));
    for (int y = tiles.y1 - 1; round->level && y >= tiles.y0; y--)
        for (int x = tiles.x0; x < tiles.x1; x++)
            query_opaque_tile(round->demo, demo_tile_to_turf(round->demo, (struct demo_tile){x, y, round->level}),
                              roots);
}

void round_query_roots(void *context, struct rect area, unsigned filter, GArray *roots)
{
    const struct round *round = context;
    if (filter & ROOT_FILTER_SIGHT) {
        query_opaque_roots(round, area, roots);
        return;
    }
    if (round->level && !rect_is_empty(area))
        query_map(round, area, roots);
    g_array_append_vals(roots, round->screen->data, round->screen->len);
    if (!(filter & ROOT_FILTER_HUD))
        preload_roots(round, roots);
}
