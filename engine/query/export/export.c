#include "engine/query/export/export.h"

#include "engine/base/atomic_file.h"
#include "engine/base/text.h"
#include "engine/explain/explanation.h"
#include "engine/paint/render_graph.h"
#include "engine/query/export/export_scene.h"
#include "engine/render_list/sprite_lookup.h"
#include "engine/source/source.h"
#include "engine/world/filter.h"
#include "engine/world/hud_border.h"

#include <inttypes.h>
#include <string.h>

/* Each extent includes the preceding ones. */
enum export_extent {
    EXPORT_EXTENT_CAUSES,    /* and their neighbors, if there are few */
    EXPORT_EXTENT_NEIGHBORS, /* everything that overlaps the subject */
    EXPORT_EXTENT_ALL,
    EXPORT_EXTENT_COUNT,
};

enum { MAX_OPTIONAL_NEIGHBORS = 12 };

static void add_root_atom(GHashTable *atoms, const struct render_list *list, sprite_id id)
{
    if (id != NO_SPRITE)
        g_hash_table_add(atoms, GUINT_TO_POINTER(list->sprites[render_list_get_root(list, id)->sprite].atom));
}

/* Returns the atoms of the roots that `explanation` references. */
static GHashTable *collect_referenced_atoms(const struct explanation *explanation)
{
    const struct render_list *list = explanation->composed->list;
    const char *eye = list->world->settings.viewer.eye.name;
    GHashTable *atoms = g_hash_table_new(nullptr, nullptr);
    g_hash_table_add(atoms, GUINT_TO_POINTER(explanation->path.atom));
    for (guint i = 0; i < explanation->causes->len; i++) {
        const struct cause *cause = &g_array_index(explanation->causes, struct cause, i);
        add_root_atom(atoms, list, cause->cause_sprite);
        add_root_atom(atoms, list, cause->defining_sprite);
        add_root_atom(atoms, list, cause->via);
    }
    struct appearance_path path;
    if (eye && world_find_sprite(list->world, eye, &path, nullptr))
        g_hash_table_add(atoms, GUINT_TO_POINTER(path.atom));
    return atoms;
}

static void select_referenced(struct export_selection *selection, const struct explanation *explanation)
{
    const struct render_list *list = selection->list;
    g_autoptr(GHashTable) atoms = collect_referenced_atoms(explanation);
    for (sprite_id id = 0; id < list->sprite_count; id++)
        if (g_hash_table_contains(atoms, GUINT_TO_POINTER(list->sprites[id].atom)))
            selection->is_selected[list->sprites[id].root] = true;
}

/* With a `max_count`, the neighbors are only context, so a backdrop whose art would dominate the file is omitted. */
static void select_neighbors(struct export_selection *selection, const struct render_graph *graph, struct rect box,
                             uint32_t max_count)
{
    const struct render_list *list = selection->list;
    g_autofree bool *overlaps = g_new0(bool, list->root_count);
    enum { MIN_BACKDROP_AREA = 256 * 256 };
    const int64_t max_area = max_count == UINT32_MAX ? INT64_MAX : MAX(rect_get_area(box), MIN_BACKDROP_AREA);
    uint32_t count = 0;
    for (draw_call_id id = 0; id < graph->draw_count; id++) {
        const struct sprite *sprite = &list->sprites[graph->draws[id].sprite];
        if (!overlaps[sprite->root] && rect_overlaps(graph->boxes[id], box) &&
            rect_get_area(graph->boxes[id]) <= max_area) {
            overlaps[sprite->root] = true;
            count++;
        }
    }
    for (uint32_t i = 0; count <= max_count && i < list->root_count; i++)
        selection->is_selected[i] |= overlaps[i];
}

/* What the selected roots depend on: planes, render targets and shared atoms. */
struct root_dependencies {
    GHashTable *planes, *target_names, *atoms;
};

static bool has_name(GHashTable *target_names, const char *name)
{
    return name && g_hash_table_contains(target_names, name);
}

static void add_name(GHashTable *target_names, const char *name)
{
    if (name)
        g_hash_table_add(target_names, (gpointer)(uintptr_t)name);
}

static void add_dependencies(const struct root_dependencies *dependencies, const struct sprite *sprite)
{
    const struct appearance *appearance = sprite->appearance;
    g_hash_table_add(dependencies->planes, GINT_TO_POINTER(sprite->plane));
    g_hash_table_add(dependencies->atoms, GUINT_TO_POINTER(sprite->atom));
    add_name(dependencies->target_names, appearance->render_source);
    add_name(dependencies->target_names, appearance->render_target);
    for (size_t i = 0; appearance->filters && i < appearance->filters->count; i++)
        add_name(dependencies->target_names, appearance->filters->items[i]->render_source);
}

static bool is_dependency(const struct root_dependencies *dependencies, const struct sprite *sprite)
{
    const struct appearance *appearance = sprite->appearance;
    return ((appearance->appearance_flags & PLANE_MASTER) &&
            g_hash_table_contains(dependencies->planes, GINT_TO_POINTER(sprite->plane))) ||
           (sprite->role == ROLE_ROOT && g_hash_table_contains(dependencies->atoms, GUINT_TO_POINTER(sprite->atom))) ||
           has_name(dependencies->target_names, appearance->render_target) ||
           has_name(dependencies->target_names, appearance->render_source);
}

static void select_dependencies(struct export_selection *selection)
{
    const struct render_list *list = selection->list;
    g_autoptr(GHashTable) planes = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GHashTable) target_names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) atoms = g_hash_table_new(nullptr, nullptr);
    const struct root_dependencies dependencies = {planes, target_names, atoms};
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (sprite_id id = 0; id < list->sprite_count; id++)
            if (selection->is_selected[list->sprites[id].root])
                add_dependencies(&dependencies, &list->sprites[id]);
        for (sprite_id id = 0; id < list->sprite_count; id++)
            if (!selection->is_selected[list->sprites[id].root] && is_dependency(&dependencies, &list->sprites[id]))
                has_changed = selection->is_selected[list->sprites[id].root] = true;
    }
}

static bool is_out_of_sight(const struct explanation *explanation)
{
    return explanation->causes->len > 0 &&
           g_array_index(explanation->causes, struct cause, 0).kind == CAUSE_OUT_OF_SIGHT;
}

static void select_opaque_and_luminous(struct export_selection *selection)
{
    for (uint32_t i = 0; i < selection->list->root_count; i++) {
        const struct appearance *appearance = selection->list->roots[i].atom.appearance;
        selection->is_selected[i] |= appearance->opacity || appearance->luminosity;
    }
}

/* Reduces the screen of `settings` to `box` and a margin of one tile. Returns false if that changes nothing. */
static bool crop_screen(struct settings *settings, struct rect box)
{
    const struct rect view = settings_get_view_box(settings);
    const struct rect crop = rect_intersect(rect_inflate(box, settings->map.icon_size[0]), view);
    if (rect_is_empty(crop) || rect_contains_rect(crop, view))
        return false;
    settings->screen.width = rect_get_width(crop);
    settings->screen.height = rect_get_height(crop);
    settings->screen.camera[0] += crop.x0;
    settings->screen.camera[1] += crop.y0;
    return true;
}

/* Selects what to export for `explanation`. `composed` is its composed frame, or a larger one of
 * the same world. Free the result's `is_selected` with g_free. */
static struct export_selection select_roots(const struct explanation *explanation,
                                            const struct composed_frame *composed, enum export_extent extent)
{
    const struct render_list *list = composed->list;
    struct export_selection selection = {list, g_new0(bool, list->root_count), composed->world.settings, {0}};
    const int32_t *camera = composed->world.settings.screen.camera;
    const bool includes_all = extent == EXPORT_EXTENT_ALL;
    const struct rect screen = settings_get_screen_box(&selection.settings);
    selection.background_area = rect_translate(includes_all ? screen : explanation->box, camera[0], camera[1]);
    for (uint32_t i = 0; i < list->root_count; i++)
        selection.is_selected[i] = includes_all;
    select_referenced(&selection, explanation);
    select_neighbors(&selection, composed->graph, explanation->box,
                     extent == EXPORT_EXTENT_CAUSES ? MAX_OPTIONAL_NEIGHBORS : UINT32_MAX);
    if (extent == EXPORT_EXTENT_NEIGHBORS && settings_has_eye(&selection.settings))
        select_opaque_and_luminous(&selection);
    if (extent == EXPORT_EXTENT_CAUSES && !is_out_of_sight(explanation))
        selection.settings.viewer.eye = settings_make_default().viewer.eye;
    select_dependencies(&selection);
    return selection;
}

static char *make_cause_key(const struct render_list *list, const struct cause *cause)
{
    GString *key = g_string_new(cause_get_name(cause->kind));
    g_string_append_printf(key, " %d %d ", cause->comparison.rule, cause->is_under_control_line);
    if (cause->cause_sprite != NO_SPRITE)
        render_list_format_id(list, cause->cause_sprite, key);
    return g_string_free(key, FALSE);
}

/* Adds each cause's pixel count, multiplied by `sign`, and removes a sum of 0. The background's causes are split by the
 * command that drew them, which an export does not preserve, so equivalent causes are merged. */
static void sum_cause_pixels(GHashTable *sums, const struct explanation *explanation, int sign)
{
    for (guint i = 0; i < explanation->causes->len; i++) {
        const struct cause *cause = &g_array_index(explanation->causes, struct cause, i);
        char *key = make_cause_key(explanation->composed->list, cause);
        const gssize sum = (gssize)GPOINTER_TO_SIZE(g_hash_table_lookup(sums, key)) + sign * MAX(cause->pixel_count, 1);
        g_hash_table_replace(sums, key, GSIZE_TO_POINTER(sum));
        if (sum == 0)
            g_hash_table_remove(sums, key);
    }
}

static bool explanations_match(const struct explanation *a, const struct explanation *b)
{
    g_autoptr(GHashTable) sums = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    sum_cause_pixels(sums, a, 1);
    sum_cause_pixels(sums, b, -1);
    return a->verdict.total == b->verdict.total && a->verdict.visible == b->verdict.visible &&
           g_hash_table_size(sums) == 0;
}

static bool reproduces_explanation(const GString *text, const char *path, const char *name,
                                   const struct explanation *explanation)
{
    struct source *source = source_open_text(path, text->str, text->len, nullptr);
    if (!source)
        return false;
    hud_border_update(&source->world);
    struct appearance_path subject_path;
    struct explanation *reproduced = world_find_sprite(&source->world, name, &subject_path, nullptr)
                                         ? explanation_create_brief(&source->world, &subject_path, nullptr)
                                         : nullptr;
    const bool is_same = reproduced && explanations_match(explanation, reproduced);
    explanation_destroy(reproduced);
    source_close(source);
    return is_same;
}

/* output_guard.c recognizes an export by the first line. */
static void write_header_comment(GString *text, const struct explanation *explanation, const char *name)
{
    g_autofree char *printable = text_escape_unprintable(name);
    g_string_printf(text,
                    "# %s is %s (%" PRId64 " of %" PRId64 " pixels show), as in frame %d of its "
                    "source.\n# Comments say where each value was set there.\n",
                    printable,
                    explanation->verdict.kind == VERDICT_PARTIAL ? "partly hidden"
                                                                 : verdict_get_name(explanation->verdict.kind),
                    explanation->verdict.visible, explanation->verdict.total, explanation->composed->world.frame);
}

/* An explanation on a map lists little more than its subject, but sight depends on everything in
 * view. */
static struct composed_frame *compose_sight_area(const struct explanation *explanation)
{
    const struct world *world = &explanation->composed->world;
    const struct settings *settings = &world->settings;
    if (!world->traits.is_screen_entire_level || !settings_has_eye(settings))
        return nullptr;
    const int range = MAX(settings->viewer.view[0] * settings->map.icon_size[0],
                          settings->viewer.view[1] * settings->map.icon_size[1]);
    return composed_frame_create_with_subject(world, rect_inflate(explanation->box, range), explanation->path.atom,
                                              nullptr);
}

/* Writes `selection` to `text`, and returns whether it reproduces `explanation`. */
static bool try_selection(const struct export_selection *selection, const struct explanation *explanation,
                          const char *name, const char *path, GString *text)
{
    write_header_comment(text, explanation, name);
    export_scene(selection, text);
    return reproduces_explanation(text, path, name, explanation);
}

char *export_to_yaml(const struct explanation *explanation, const char *path, GError **error)
{
    g_autoptr(GString) name = g_string_new(nullptr);
    g_autoptr(GString) text = g_string_new(nullptr);
    world_format_name(&explanation->composed->world, &explanation->path, name);
    g_autoptr(composed_frame_type) sight_frame = compose_sight_area(explanation);
    for (enum export_extent extent = 0; extent < EXPORT_EXTENT_COUNT; extent++) {
        const struct export_selection selection =
            select_roots(explanation, sight_frame ? sight_frame : explanation->composed, extent);
        /* The HUD, line of sight and rotation depend on the size of the screen, so a crop may change the answer. */
        struct export_selection cropped = selection;
        const bool is_reproduced = (extent != EXPORT_EXTENT_ALL && crop_screen(&cropped.settings, explanation->box) &&
                                    try_selection(&cropped, explanation, name->str, path, text)) ||
                                   try_selection(&selection, explanation, name->str, path, text);
        g_free(selection.is_selected);
        if (is_reproduced)
            return g_string_free(g_steal_pointer(&text), FALSE);
    }
    error_set(error, "no scene of one frame gives the same answer about %s, so none was written", name->str);
    return nullptr;
}

bool export_save_file(const struct explanation *explanation, const char *path, bool may_replace, GError **error)
{
    if (!may_replace && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return error_set_at(error, (struct source_location){.file = path}, "already exists");
    g_autofree char *text = export_to_yaml(explanation, path, error);
    return text && atomic_file_save_text(path, text, error);
}
