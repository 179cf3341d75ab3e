/* A demo's records and its map. Atom states and the change log are in demo_log.c. */
#include "engine/source/round/demo_log.h"

#include "engine/base/limits.h"

#include <string.h>

static void clear_resource(gpointer resource)
{
    g_bytes_unref(((struct demo_resource *)resource)->embedded);
}

static void clear_player(gpointer player)
{
    g_array_unref(((struct demo_player *)player)->events);
}

/* The first element is all zeros, so that 0 can mean none. */
static GArray *create_one_based_array(size_t element_size)
{
    return g_array_set_size(g_array_new(FALSE, TRUE, (guint)element_size), 1);
}

struct demo *demo_create(struct intern_pool *pool)
{
    struct demo *demo = g_new(struct demo, 1);
    *demo = (struct demo){.pool = pool,
                          .arena = arena_create(),
                          .appearances = create_one_based_array(sizeof(struct appearance_record)),
                          .filters = create_one_based_array(sizeof(struct filter_record)),
                          .animate_calls = create_one_based_array(sizeof(struct animate_call_record)),
                          .animate_steps = g_array_new(FALSE, FALSE, sizeof(struct animate_step_record)),
                          .index_pool = create_one_based_array(sizeof(uint32_t)),
                          .resources = g_ptr_array_new_with_free_func(clear_resource),
                          .players = g_ptr_array_new_with_free_func(clear_player),
                          .players_by_ckey = g_hash_table_new(nullptr, nullptr),
                          .compact_pages = g_ptr_array_new_with_free_func(g_free),
                          .compact_slots = g_ptr_array_new(),
                          .spawn_changes = g_hash_table_new(nullptr, nullptr),
                          .frames = create_one_based_array(sizeof(struct demo_frame_start)),
                          .changes = create_one_based_array(sizeof(struct demo_log_entry))};
    g_array_index(demo->appearances, struct appearance_record, NO_APPEARANCE) =
        (struct appearance_record){.color = COLOR_WHITE, .layer = OBJ_LAYER, .plane = FLOAT_PLANE, .dir = DIR_SOUTH};
    return demo;
}

void demo_destroy(struct demo *demo)
{
    GArray *const arrays[] = {demo->appearances, demo->filters, demo->animate_calls, demo->animate_steps,
                              demo->index_pool,  demo->frames,  demo->changes};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    for (int kind = 0; kind < DEMO_KIND_COUNT; kind++)
        g_free(demo->pages[kind]);
    g_ptr_array_unref(demo->resources);
    g_ptr_array_unref(demo->players);
    g_ptr_array_unref(demo->compact_pages);
    g_ptr_array_unref(demo->compact_slots);
    g_hash_table_unref(demo->players_by_ckey);
    g_hash_table_unref(demo->spawn_changes);
    arena_destroy(demo->arena);
    g_free(demo);
}

const char *demo_set_size(struct demo *demo, int width, int height, int level_count)
{
    if (width < 1 || height < 1 || level_count < 1)
        return "the map has no tiles";
    if (width > LIMIT_MAP_SIDE || height > LIMIT_MAP_SIDE || level_count > LIMIT_MAP_LEVELS ||
        width * height * level_count > REF_INDEX_LIMIT)
        return "the map is too large (the limit is 1000 x 1000 x 100, and 16777216 tiles in total)";
    if (demo->level_count && (width != demo->width || height != demo->height))
        return "the map changes its width or height, which is not supported";
    demo->width = width;
    demo->height = height;
    demo->level_count = MAX(demo->level_count, level_count);
    return nullptr;
}

static int get_nesting_depth(const struct demo *demo, struct index_range appearances)
{
    int depth = 0;
    for (uint32_t i = 0; i < appearances.count; i++)
        depth = MAX(depth, demo_get_appearance(demo, demo_get_range_item(demo, appearances, i))->depth + 1);
    return depth;
}

const char *demo_add_appearance(struct demo *demo, const struct appearance_record *record, appearance_record_id *id)
{
    const int overlay_depth = get_nesting_depth(demo, record->overlays);
    const int underlay_depth = get_nesting_depth(demo, record->underlays);
    if (MAX(overlay_depth, underlay_depth) > LIMIT_NESTING)
        return DEMO_NESTING_ERROR;
    if (demo->appearances->len > REF_INDEX_LIMIT)
        return "there are too many appearances (the limit is 16777216)";
    *id = demo->appearances->len;
    g_array_append_vals(demo->appearances, record, 1);
    g_array_index(demo->appearances, struct appearance_record, *id).depth =
        (uint16_t)MAX(overlay_depth, underlay_depth);
    return nullptr;
}

struct index_range demo_append_indices(struct demo *demo, const uint32_t *indices, size_t count)
{
    const struct index_range range = {demo->index_pool->len, (uint32_t)count};
    g_array_append_vals(demo->index_pool, indices, (guint)count);
    return range;
}

struct demo_resource *demo_add_resource(struct demo *demo, uint32_t id)
{
    struct demo_resource *resource = arena_alloc(demo->arena, sizeof *resource);
    resource->id = id;
    g_ptr_array_add(demo->resources, resource);
    return resource;
}

struct demo_player *demo_get_or_add_player(struct demo *demo, const char *ckey)
{
    struct demo_player *player = g_hash_table_lookup(demo->players_by_ckey, ckey);
    if (player)
        return player;
    player = arena_alloc(demo->arena, sizeof *player);
    *player = (struct demo_player){ckey, ckey, g_array_new(FALSE, FALSE, sizeof(struct client_event))};
    g_ptr_array_add(demo->players, player);
    g_hash_table_insert(demo->players_by_ckey, GSIZE_TO_POINTER((gsize)ckey), player);
    return player;
}

const char *demo_intern_text(struct demo *demo, const char *text, size_t length)
{
    enum { TEXT_MACRO_PREFIX = 0xff };
    if (g_utf8_validate_len(text, length, nullptr))
        return intern_string_len(demo->pool, text, length);
    g_autoptr(GString) stripped = g_string_sized_new(length);
    for (size_t i = 0; i < length; i++) {
        if ((uint8_t)text[i] == TEXT_MACRO_PREFIX)
            i++;
        else
            g_string_append_c(stripped, text[i]);
    }
    g_autofree char *valid = g_utf8_make_valid(stripped->str, (gssize)stripped->len);
    return intern_string(demo->pool, valid);
}

atom_id demo_get_outermost_container(const struct demo *demo, atom_id ref)
{
    /* The loop is bounded because a corrupt round may have a containment cycle. */
    for (int depth = 0; depth < LIMIT_NESTING; depth++) {
        const atom_id loc = demo_get_state(demo, ref)->loc;
        if (ref_get_kind(loc) != REF_OBJ && ref_get_kind(loc) != REF_MOB)
            break;
        ref = loc;
    }
    return ref;
}

struct demo_tile demo_turf_to_tile(const struct demo *demo, atom_id ref)
{
    const int index = (int)ref_get_index(ref);
    const int tiles_per_level = demo->width * demo->height;
    if (ref_get_kind(ref) != REF_TURF || index >= tiles_per_level * demo->level_count)
        return (struct demo_tile){};
    return (struct demo_tile){index % demo->width + 1, index % tiles_per_level / demo->width + 1,
                              index / tiles_per_level + 1};
}

struct demo_tile demo_get_atom_tile(const struct demo *demo, atom_id ref)
{
    return demo_turf_to_tile(
        demo, ref_get_kind(ref) == REF_TURF ? ref : demo_get_state(demo, demo_get_outermost_container(demo, ref))->loc);
}

atom_id demo_tile_to_turf(const struct demo *demo, struct demo_tile tile)
{
    if (tile.x < 1 || tile.x > demo->width || tile.y < 1 || tile.y > demo->height || tile.z < 1 ||
        tile.z > demo->level_count)
        return 0;
    return ref_make(REF_TURF, (uint32_t)(tile.x - 1 + demo->width * (tile.y - 1 + demo->height * (tile.z - 1))));
}
