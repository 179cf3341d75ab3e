#include "engine/source/scene/feed/atom_parse_cache.h"

#include "engine/base/document/document.h"
#include "engine/source/scene/atom_parser.h"
#include "engine/source/scene/feed/frame_splitter.h"
#include "engine/source/scene/limit_checker.h"
#include "engine/source/scene/scene_ids.h"

struct cached_atom {
    GString *key;
    struct declared_root root;
    struct id_symbol *symbol;
    const char *origin_override; /* of its line */
    int64_t sprite_count;
    uint32_t full_frame_serial; /* the last full frame that declared it */
};

struct atom_parse_cache {
    struct scene_parser *parser;
    GHashTable *by_key; /* struct cached_atom */
    GString *key;       /* of the atom being parsed */
};

static void destroy_cached_atom(void *data)
{
    struct cached_atom *cached = data;
    g_string_free(cached->key, TRUE);
    g_free(cached);
}

struct atom_parse_cache *atom_parse_cache_create(struct scene_parser *parser)
{
    struct atom_parse_cache *cache = g_new(struct atom_parse_cache, 1);
    *cache = (struct atom_parse_cache){
        parser,
        g_hash_table_new_full((GHashFunc)g_string_hash, (GEqualFunc)g_string_equal, nullptr, destroy_cached_atom),
        g_string_new(nullptr)};
    return cache;
}

void atom_parse_cache_destroy(struct atom_parse_cache *cache)
{
    g_hash_table_unref(cache->by_key);
    g_string_free(cache->key, TRUE);
    g_free(cache);
}

void atom_parse_cache_clear(struct atom_parse_cache *cache)
{
    g_hash_table_remove_all(cache->by_key);
}

/* The key is the atom's text with its position replaced by zero. An atom without an id is
 * identified by its `index` in the list. */
static void build_cache_key(GString *key, const struct atom_json_span *span, guint index)
{
    const char *next = span->start;
    const int first_axis = span->coordinates[0].start && span->coordinates[1].start &&
                           span->coordinates[1].start < span->coordinates[0].start;
    g_string_truncate(key, 0);
    for (int i = 0; i < 2; i++) {
        const struct json_span number = span->coordinates[i ^ first_axis];
        if (!number.start)
            continue;
        g_string_append_len(key, next, number.start - next);
        g_string_append_c(key, '0');
        next = number.end;
    }
    g_string_append_len(key, next, span->end - next);
    if (!span->has_id)
        g_string_append_len(key, (const char *)&index, sizeof index);
}

/* Returns true if nothing that could affect how its text parses has changed since `cached` was
 * stored. */
static bool is_cache_entry_valid(const struct scene_parser *parser, const struct cached_atom *cached)
{
    const struct sim_event *put_change = &cached->root.put_change;
    const struct atom *atom = scene_parser_get_atom(parser, put_change->slot);
    return !atom_is_absent(atom) && atom->appearance == put_change->atom.appearance &&
           cached->symbol->atom == put_change->slot && cached->symbol->id == cached->root.id &&
           cached->origin_override == parser->origin_override &&
           (!put_change->tile_settings || put_change->tile_settings == parser->tiling);
}

/* Returns false, with no side effects, if the text must be parsed anyway, if only to report an
 * error. */
static bool apply_cached_atom(struct scene_parser *parser, struct cached_atom *cached,
                              const struct atom_json_span *span, int64_t *sprite_count)
{
    struct sim_event put_change = cached->root.put_change;
    fixed *const coordinates[] = {&put_change.atom.x, &put_change.atom.y};
    for (int axis = 0; axis < 2; axis++)
        if (span->coordinates[axis].start)
            *coordinates[axis] = fixed_from_double(g_ascii_strtod(span->coordinates[axis].start, nullptr));
    const bool needs_warning =
        !parser->has_clamped_position && (ABS(put_change.atom.x) == INT32_MAX || ABS(put_change.atom.y) == INT32_MAX);
    if (needs_warning || !is_cache_entry_valid(parser, cached) ||
        *sprite_count + cached->sprite_count > LIMIT_SPRITES ||
        !scene_ids_acquire(parser, cached->symbol, span->location, nullptr))
        return false;
    if (!cached->root.has_number)
        put_change.atom.number = parser->root_count;
    parser->root_count++;
    scene_ids_assign_slot(parser, cached->symbol, SLOT_ROOT, span->location);
    scene_parser_put_atom(parser, put_change, true);
    *sprite_count += cached->sprite_count;
    cached->full_frame_serial = parser->full_frame_serial;
    return true;
}

/* If both `tile` and a position are set, the later key takes precedence. */
static bool has_tile_and_position(const struct atom_json_span *span, const struct document_value *map)
{
    return (span->coordinates[0].start || span->coordinates[1].start) && document_value_lookup(map, "tile");
}

static bool parse_atom(struct atom_parse_cache *cache, struct arena *arena, const struct atom_json_span *span,
                       int64_t *sprite_count, GError **error)
{
    struct scene_parser *parser = cache->parser;
    const int64_t previous_sprite_count = *sprite_count;
    const size_t declaration_count = parser->declaration_count;
    struct declared_root root;
    const struct document_value *map =
        document_parse_json(arena, span->start, (size_t)(span->end - span->start), span->location, error);
    if (!map || !limit_checker_check_values(parser->limit_checker, map, 0, sprite_count, error) ||
        !scene_parse_root(parser, map, &root, error))
        return false;
    if (parser->declaration_count > declaration_count + 1 ||
        appearance_references_atoms(root.put_change.atom.appearance) || has_tile_and_position(span, map))
        return true;
    struct cached_atom *cached = g_new(struct cached_atom, 1);
    *cached = (struct cached_atom){.key = g_string_new_len(cache->key->str, (gssize)cache->key->len),
                                   .root = root,
                                   .symbol = scene_symbols_find(parser->symbols, root.id),
                                   .origin_override = parser->origin_override,
                                   .sprite_count = *sprite_count - previous_sprite_count,
                                   .full_frame_serial = parser->full_frame_serial};
    g_hash_table_replace(cache->by_key, cached->key, cached);
    return true;
}

static gboolean is_stale([[maybe_unused]] void *key, void *cached, void *parser)
{
    return ((struct cached_atom *)cached)->full_frame_serial != ((struct scene_parser *)parser)->full_frame_serial;
}

bool atom_parse_cache_parse_roots(struct atom_parse_cache *cache, struct arena *arena, const GArray *spans,
                                  GError **error)
{
    int64_t sprite_count = 0;
    for (guint i = 0; i < spans->len; i++) {
        const struct atom_json_span *span = &g_array_index(spans, struct atom_json_span, i);
        build_cache_key(cache->key, span, i);
        struct cached_atom *cached = g_hash_table_lookup(cache->by_key, cache->key);
        if (!(cached && apply_cached_atom(cache->parser, cached, span, &sprite_count)) &&
            !parse_atom(cache, arena, span, &sprite_count, error))
            return false;
    }
    g_hash_table_foreach_remove(cache->by_key, is_stale, cache->parser);
    return true;
}
