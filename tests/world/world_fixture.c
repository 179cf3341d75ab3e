#include "tests/world/world_fixture.h"

#include "engine/base/document/document.h"

#include <string.h>

static const char *const ids[FIXTURE_ATOM_COUNT] = {"hero", "1.10",      nullptr, "/obj/pen@1,2,1", "/obj/pen@1,2,1~2",
                                                    "map",  "a.x=b:icon"};

static bool get_atom(void *context, atom_id id, struct atom *atom)
{
    if (id < FIXTURE_ATOM_COUNT)
        *atom = ((const struct world_fixture *)context)->atoms[id];
    return id < FIXTURE_ATOM_COUNT;
}

static void query_roots(void *, struct rect, unsigned, GArray *roots)
{
    g_array_append_vals(roots, (atom_id[]){HERO, DUPLICATE_PEN}, 2);
}

static void append_atom_name(void *, atom_id id, GString *out)
{
    g_string_append_printf(out, "atom%u", id);
}

static void find_by_name(void *context, const char *text, struct name_matches *matches)
{
    for (atom_id id = 0; id < FIXTURE_ATOM_COUNT; id++)
        if (g_strcmp0(ids[id], text) == 0 || (g_str_equal(text, "pen") && (id == PEN || id == DUPLICATE_PEN)))
            name_matches_add(matches, &(struct appearance_path){.atom = id});
    const struct debug_info *hero = ((const struct world_fixture *)context)->atoms[HERO].debug_info;
    for (uint32_t i = 0; i < 2; i++)
        if (g_strcmp0(debug_info_get_id(debug_info_get_child(hero, CHILD_OVERLAYS, i)), text) == 0)
            name_matches_add(matches, &(struct appearance_path){.depth = 1, .steps = {{CHILD_OVERLAYS, i}}});
    if (matches->count == 0)
        matches->suggestion = g_strdup("hero");
}

static void add_hero_children(struct intern_pool *pool, struct atom *hero)
{
    struct appearance appearance = appearance_make_default(FLOAT_LAYER);
    const struct appearance *leaf = appearance_intern(pool, &appearance);
    appearance.overlays = appearance_list_intern(pool, &leaf, 1);
    const struct appearance *overlays[] = {appearance_intern(pool, &appearance), leaf};
    const struct debug_info *hat = debug_info_create(pool, intern_string(pool, "hat"), nullptr, 0);
    appearance = *hero->appearance;
    appearance.overlays = appearance_list_intern(pool, overlays, 2);
    appearance.images = atom_list_intern(pool, (atom_id[]){IMAGE}, 1);
    hero->appearance = appearance_intern(pool, &appearance);
    hero->debug_info = debug_info_set_children(pool, hero->debug_info, CHILD_OVERLAYS, &hat, 1);
}

struct world_fixture *world_fixture_create(void)
{
    static const struct world_ops ops = {.get_atom = get_atom,
                                         .query_roots = query_roots,
                                         .format_name = append_atom_name,
                                         .find_by_name = find_by_name};
    struct world_fixture *fixture = g_new0(struct world_fixture, 1);
    struct intern_pool *pool = intern_pool_create();
    fixture->arena = arena_create();
    fixture->warnings = warnings_create();
    fixture->edits = edits_create();
    fixture->world = (struct world){.ops = &ops,
                                    .context = fixture,
                                    .vars = {.pool = pool, .icons = icon_cache_create(fixture->warnings, nullptr)},
                                    .settings = settings_make_default()};
    const struct appearance appearance = appearance_make_default(OBJ_LAYER);
    for (atom_id id = 0; id < FIXTURE_ATOM_COUNT; id++) {
        const struct var_origin layer = {{{"t.yaml", id + 1, 1}, .kind = ORIGIN_FILE}, VAR_LAYER};
        fixture->atoms[id] = atom_make_default(appearance_intern(pool, &appearance));
        fixture->atoms[id].debug_info = debug_info_create(pool, intern_string(pool, ids[id]), &layer, 1);
        if (id != NUMERIC_ID && id != IMAGE)
            fixture->atoms[id].status = ATOM_STATUS_PLACED;
    }
    add_hero_children(pool, &fixture->atoms[HERO]);
    return fixture;
}

void world_fixture_destroy(struct world_fixture *fixture)
{
    g_clear_error(&fixture->error);
    edits_destroy(fixture->edits);
    icon_cache_destroy(fixture->world.vars.icons);
    intern_pool_destroy(fixture->world.vars.pool);
    warnings_destroy(fixture->warnings);
    arena_destroy(fixture->arena);
    g_free(fixture);
}

const struct document_value *world_fixture_parse_yaml(struct world_fixture *fixture, const char *text)
{
    const struct document_value *value =
        document_parse_yaml(fixture->arena, text, strlen(text), (struct source_location){"t.yaml", 1, 1}, nullptr);
    REQUIRE(value);
    return value;
}

const char *world_fixture_store_string(struct world_fixture *fixture, GString *text)
{
    const char *stored = arena_strndup(fixture->arena, text->str, text->len);
    g_string_free(text, true);
    return stored;
}

const char *world_fixture_pop_error(struct world_fixture *fixture)
{
    GString *message = g_string_new(fixture->error ? fixture->error->message : "no error");
    g_clear_error(&fixture->error);
    return world_fixture_store_string(fixture, message);
}
