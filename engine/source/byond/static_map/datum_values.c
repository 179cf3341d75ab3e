#include "engine/source/byond/static_map/datum_values.h"

#include "engine/base/path.h"

#include <string.h>

enum { MAX_SCRIPT_BYTES = 1 << 17 };

/* Returns the initial value of var `name` of the type at `path`, or a null value if it is not a
 * constant. */
static struct document_value read_var(struct static_map *map, const char *path, const char *name)
{
    const struct symbol_resolver *resolver = type_tree_get_global_resolver(map->project->types);
    g_autofree char *symbol = g_strconcat(path, "::", name, nullptr);
    struct document_value value = {};
    return resolver->find_symbol(resolver->context, symbol, map->dmm->arena, &value) ? value
                                                                                     : (struct document_value){};
}

/* Every particle has the same icon and state, so a weighted list is reduced to its first entry. */
static struct document_value select_first_choice(struct document_value value)
{
    return value.count == 0 ? value : value.kind == VALUE_MAP ? value.keys[0] : value.items[0];
}

const struct document_value *datum_read_particles(struct static_map *map, const char *text)
{
    static const char *const names[] = {"icon",   "icon_state", "width",    "height",       "count",     "spawning",
                                        "bound1", "bound2",     "gravity",  "gradient",     "transform", "lifespan",
                                        "fade",   "fadein",     "color",    "color_change", "position",  "velocity",
                                        "scale",  "grow",       "rotation", "spin",         "friction",  "drift"};
    g_auto(GStrv) captures = g_regex_split_simple("^ *new *(/[\\w/]+) *(?:\\( *\\))? *$", text, G_REGEX_RAW, 0);
    const struct dm_type *type =
        g_strv_length(captures) > 1 ? type_tree_find_type(map->project->types, captures[1]) : nullptr;
    if (!type || !dm_type_descends_from(type, "/particles"))
        return nullptr;
    struct arena *arena = map->dmm->arena;
    struct document_value *keys = arena_alloc(arena, G_N_ELEMENTS(names) * sizeof *keys);
    struct document_value *items = arena_alloc(arena, G_N_ELEMENTS(names) * sizeof *items);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        keys[i] = (struct document_value){.kind = VALUE_TEXT, .text = names[i]};
        items[i] = read_var(map, type->path, names[i]);
        if (g_str_has_prefix(names[i], "icon"))
            items[i] = select_first_choice(items[i]);
    }
    const struct document_value value = {.kind = VALUE_MAP, .count = G_N_ELEMENTS(names), .items = items, .keys = keys};
    return arena_memdup(arena, &value, sizeof value);
}

/* `script` is text, or a .dms or .css file relative to the project. */
static const char *read_script(struct static_map *map, const struct document_value *script)
{
    if (script->kind != VALUE_RESOURCE)
        return script->kind == VALUE_TEXT ? intern_string(map->source.pool, script->text) : nullptr;
    if (!path_has_extension(script->text, ".dms") && !path_has_extension(script->text, ".css"))
        return nullptr;
    g_autofree char *path = g_build_filename(map->project->directory, script->text, nullptr);
    g_autoptr(GBytes) bytes = vfs_get_file_kind(map->source.vfs, path) == FILE_REGULAR
                                  ? vfs_load_file(map->source.vfs, path, MAX_SCRIPT_BYTES)
                                  : nullptr;
    if (!bytes || g_bytes_get_size(bytes) == 0)
        return nullptr;
    g_autofree char *text = g_utf8_make_valid(g_bytes_get_data(bytes, nullptr), (gssize)g_bytes_get_size(bytes));
    return intern_string(map->source.pool, text);
}

void datum_read_client(struct static_map *map)
{
    struct world *world = &map->source.world;
    if (!type_tree_find_type(map->project->types, "/client"))
        return;
    const struct document_value script = read_var(map, "/client", "script");
    world->settings.viewer.style_sheet = read_script(map, &script);
}
