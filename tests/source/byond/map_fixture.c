#include "tests/source/byond/map_fixture.h"

#include "engine/base/text.h"

#include <string.h>

struct timeline *test_map_open(const char *code, const char *map, const struct source_options *options)
{
    harness_write_file("game.dme", code, -1);
    return test_timeline_open(harness_write_file("maps/m.dmm", map, -1), options);
}

struct timeline *test_map_open_tile(const char *code, const char *atoms)
{
    g_autofree char *map = g_strdup_printf("\"a\" = (%s)\n(1,1,1) = {\"\na\n\"}\n", atoms);
    return test_map_open(code, map, nullptr);
}

const char *test_map_get_open_error(const char *map, const struct source_options *options)
{
    const char *path = harness_write_file("m.dmm", map, -1);
    const char *message = test_timeline_get_open_error(path, options);
    return *message ? message + strlen(path) - strlen("m.dmm") : message;
}

const char *test_map_format_var(const struct timeline *timeline, const char *sprite, enum var var)
{
    struct appearance appearance = *test_timeline_get_atom(timeline, sprite).appearance;
    struct arena *arena = arena_create();
    const struct document_value value = var_read(arena, &(struct var_target){.appearance = &appearance}, var);
    char number[TEXT_NUMBER_SIZE];
    const char *text = value.kind == VALUE_NULL ? "null" : value.text;
    text = g_intern_string(value.kind == VALUE_NUMBER ? text_from_float((float)value.number, number) : text);
    arena_destroy(arena);
    return text;
}

static void append_id(const struct timeline *timeline, GString *out, atom_id id)
{
    if (out->len > 0)
        g_string_append_c(out, ' ');
    world_format_name(timeline_get_world(timeline), &(struct appearance_path){.atom = id}, out);
}

const char *test_map_query_roots(const struct timeline *timeline, struct rect area)
{
    const int32_t *camera = timeline_get_world(timeline)->settings.screen.camera;
    g_autoptr(GArray) roots = g_array_new(FALSE, FALSE, sizeof(atom_id));
    g_autoptr(GString) ids = g_string_new(nullptr);
    world_query_roots(timeline_get_world(timeline), rect_translate(area, camera[0], camera[1]), roots);
    for (guint i = 0; i < roots->len; i++) {
        CHECK(i == 0 || g_array_index(roots, atom_id, i - 1) < g_array_index(roots, atom_id, i));
        append_id(timeline, ids, g_array_index(roots, atom_id, i));
    }
    return g_intern_string(ids->str);
}

const char *test_map_query_all_roots(const struct timeline *timeline)
{
    return test_map_query_roots(timeline, settings_get_screen_box(&timeline_get_world(timeline)->settings));
}

const char *test_map_find_ids(const struct timeline *timeline, const char *text)
{
    struct name_matches matches = {};
    g_autoptr(GString) ids = g_string_new(nullptr);
    timeline_get_world(timeline)->ops->find_by_name(timeline_get_world(timeline)->context, text, &matches);
    for (size_t i = 0; i < MIN(matches.count, MAX_STORED_MATCHES); i++)
        append_id(timeline, ids, matches.paths[i].atom);
    if (matches.count == 0)
        g_string_printf(ids, "?%s", matches.suggestion ? matches.suggestion : "");
    g_free(matches.suggestion);
    return g_intern_string(ids->str);
}
