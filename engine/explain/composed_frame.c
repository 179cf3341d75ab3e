#include "engine/explain/composed_frame.h"

#include "engine/explain/subject.h"
#include "engine/paint/painter.h"
#include "engine/world/filter.h"
#include "engine/world/hud_border.h"
#include "engine/world/screen_loc.h"

#include <inttypes.h>

enum { SMALL_SCREEN_PIXELS = 1 << 20 };

static bool check_area(const struct world *world, struct rect area, GError **error)
{
    return rect_get_area(area) <= LIMIT_SCREEN_PIXELS ||
           error_set_code(error, ERROR_LIMIT_EXCEEDED, world_get_setting_origin(world, VAR_SCREEN_WIDTH).location,
                          "the screen is %d by %d pixels (the limit is %" PRId64 " in total)%s", rect_get_width(area),
                          rect_get_height(area), LIMIT_SCREEN_PIXELS,
                          world->traits.is_screen_map_region ? "; --around selects a region" : "");
}

static bool build_for_area(struct composed_frame *composed, struct rect area, atom_id subject, GError **error)
{
    if (!check_area(&composed->world, area, error))
        return false;
    g_clear_pointer(&composed->graph, render_graph_destroy);
    g_clear_pointer(&composed->list, render_list_destroy);
    composed->required_area = area;
    composed->list = render_list_create(&composed->world, area, subject, error);
    composed->graph = composed->list ? render_graph_create(composed->list, error) : nullptr;
    return composed->graph != nullptr;
}

/* Returns whether a plane master does more than blend its plane, or mask it with another plane at
 * no offset. */
static bool master_displaces_plane(const struct appearance *appearance)
{
    for (size_t i = 0; appearance->filters && i < appearance->filters->count; i++) {
        const struct filter *filter = appearance->filters->items[i];
        const struct filter_traits *traits = &filter_traits[filter->type];
        if (!traits->is_pointwise || !traits->reads_map || filter->x != 0 || filter->y != 0)
            return true;
    }
    return appearance->transform || appearance_has_geometry(appearance);
}

static bool uses_render_targets(const struct appearance *appearance)
{
    for (size_t i = 0; appearance->filters && i < appearance->filters->count; i++)
        if (appearance->filters->items[i]->render_source)
            return true;
    return appearance->render_target != nullptr;
}

/* Returns whether any sprite can be drawn somewhere other than where its root positions it. */
static bool has_displaced_planes(const struct composed_frame *composed)
{
    const struct render_list *list = composed->list;
    for (sprite_id id = 0; (list->group_count || list->render_targets) && id < list->sprite_count; id++) {
        const struct sprite *sprite = &list->sprites[id];
        if (sprite->appearance->render_source ||
            (sprite->removal_cause == CAUSE_PLANE_MASTER ? master_displaces_plane(sprite->appearance)
                                                         : uses_render_targets(sprite->appearance)))
            return true;
    }
    return false;
}

/* Returns the bounding box of all sprites of the roots that intersect the area, and of those of
 * `subject`. */
static struct rect compute_required_area(const struct composed_frame *composed, atom_id subject)
{
    const struct render_graph *graph = composed->graph;

    g_autofree struct rect *boxes = g_new0(struct rect, composed->list->root_count);
    for (draw_call_id id = 0; id < graph->draw_count; id++) {
        const struct sprite *sprite = &composed->list->sprites[graph->draws[id].sprite];
        const enum render_pass_kind kind = graph->passes[graph->draws[id].target].kind;
        if ((kind == PASS_SCREEN || kind == PASS_PLANE) && sprite->removal_cause != CAUSE_PLANE_MASTER)
            boxes[sprite->root] = rect_union(boxes[sprite->root], graph->boxes[id]);
    }
    struct rect required_area = composed->area;
    for (uint32_t i = 0; i < composed->list->root_count; i++)
        if (rect_overlaps(boxes[i], composed->area) ||
            composed->list->sprites[composed->list->roots[i].sprite].atom == subject)
            required_area = rect_union(required_area, boxes[i]);
    return rect_intersect(required_area, render_graph_get_screen_box(graph));
}

/* Builds the render list a second time if the verdicts depend on more than the area. */
static bool build_required_area(struct composed_frame *composed, atom_id subject, GError **error)
{
    const struct rect screen = settings_get_screen_box(&composed->world.settings);
    /* A player's view of a round is small, and its HUD would always cause the second build. */
    const bool is_large = composed->world.traits.is_screen_entire_level ||
                          (composed->world.traits.has_spatial_index && rect_get_area(screen) > SMALL_SCREEN_PIXELS);
    if (!is_large || rect_equal(composed->area, screen))
        return build_for_area(composed, screen, subject, error);
    if (!build_for_area(composed, composed->area, subject, error))
        return false;
    const struct rect required_area =
        has_displaced_planes(composed) ? screen : compute_required_area(composed, subject);
    return rect_equal(required_area, composed->area) || build_for_area(composed, required_area, subject, error);
}

/* Returns the root of an instance of `subject`, or null if it has none or one is not absent. */
static const struct root_sprite *find_absent_root(const struct render_list *list, atom_id subject)
{
    const struct root_sprite *root = nullptr;
    for (sprite_id id = 0; id < list->sprite_count; id++) {
        if (list->sprites[id].atom != subject)
            continue;
        root = render_list_get_root(list, id);
        if (list->sprites[root->sprite].removal_cause != CAUSE_ABSENT)
            return nullptr;
    }
    return root;
}

/* Composes the map control that `subject` is on instead, if it is not the displayed one. */
static bool switch_to_subject_control(struct composed_frame *composed, atom_id subject, GError **error)
{
    struct world *world = &composed->world;
    const struct root_sprite *root = subject == NO_ATOM ? nullptr : find_absent_root(composed->list, subject);
    if (!root || root->atom.status > ATOM_STATUS_NO_LOCATION || !settings_has_byond_rules(&world->settings))
        return true;
    const char *screen_loc = root->atom.appearance->screen_loc;
    const char *control = screen_loc ? screen_loc_get_control(world->vars.pool, screen_loc) : nullptr;
    if (control == world->settings.screen.control)
        return true;
    world->settings.screen.control = control;
    hud_border_update(world);
    composed->area = rect_intersect(composed->area, settings_get_screen_box(&world->settings));
    return build_required_area(composed, subject, error);
}

struct composed_frame *composed_frame_create_with_subject(const struct world *world, struct rect area, atom_id subject,
                                                          GError **error)
{
    g_autoptr(composed_frame_type) composed = g_new0(struct composed_frame, 1);
    composed->ref_count = 1;
    composed->world = *world;
    composed->area = rect_intersect(area, settings_get_screen_box(&world->settings));
    if (build_required_area(composed, subject, error) && switch_to_subject_control(composed, subject, error) &&
        paint_check_size(composed->graph, composed->required_area, error))
        return g_steal_pointer(&composed);
    return nullptr;
}

struct composed_frame *composed_frame_create(const struct world *world, struct rect area, GError **error)
{
    return composed_frame_create_with_subject(world, area, NO_ATOM, error);
}

bool composed_frame_set_area(struct composed_frame *composed, struct rect area)
{
    if (!rect_equal(composed->required_area, settings_get_screen_box(&composed->world.settings)))
        return false;
    composed->area = rect_intersect(area, composed->required_area);
    return true;
}

struct composed_frame *composed_frame_ref(struct composed_frame *composed)
{
    composed->ref_count++;
    return composed;
}

void composed_frame_unref(struct composed_frame *composed)
{
    if (!composed || --composed->ref_count > 0)
        return;
    g_clear_pointer(&composed->stored_results, g_hash_table_unref);
    g_clear_pointer(&composed->subtree_pixels, g_hash_table_unref);
    coverage_destroy(composed->coverage);
    render_graph_destroy(composed->graph);
    render_list_destroy(composed->list);
    g_free(composed);
}

/* If no draw call depends on the alpha of its destination, a fully covered one need not be painted. */
static bool can_skip_occluded_draws(const struct composed_frame *composed)
{
    const struct render_graph *graph = composed->graph;
    if (graph->pass_count > 1 || graph->has_priority_tests)
        return false;
    for (draw_call_id id = 0; id < graph->draw_count; id++)
        if (composed->coverage->draw_masks[id] && draw_call_get_blend_traits(&graph->draws[id])->preserves_alpha)
            return false;
    return true;
}

struct coverage *composed_frame_get_coverage(struct composed_frame *composed)
{
    if (!composed->coverage) {
        composed->coverage = coverage_create(composed->graph, composed->required_area);
        composed->skips_occluded_draws = can_skip_occluded_draws(composed);
    }
    return composed->coverage;
}

bool composed_frame_area_contains(const struct composed_frame *composed, sprite_id sprite)
{
    if (!composed->world.traits.has_spatial_index ||
        rect_equal(composed->area, settings_get_screen_box(&composed->world.settings)))
        return true;
    const draw_call_id draw = composed->graph->icon_draws[sprite];
    return rect_overlaps(composed->area,
                         draw == NO_DRAW ? composed->list->sprites[sprite].box : composed->graph->boxes[draw]);
}

bool composed_frame_has_priorities(const struct composed_frame *composed)
{
    return composed->graph->has_priority_tests || (composed->world.background && composed->world.background->priority);
}

/* Returns the last pass that `owner` owns, or NO_PASS. */
static render_pass_id find_last_owned_pass(const struct render_graph *graph, sprite_id owner)
{
    for (render_pass_id pass_id = render_graph_get_screen_pass(graph); pass_id-- > 0;)
        if (graph->passes[pass_id].owner == owner)
            return pass_id;
    return NO_PASS;
}

struct rect composed_frame_get_surface_box(const struct composed_frame *composed, sprite_id owner)
{
    const render_pass_id pass_id = find_last_owned_pass(composed->graph, owner);
    return pass_id == NO_PASS ? (struct rect){} : composed->graph->passes[pass_id].box;
}

void composed_frame_paint_surface(const struct composed_frame *composed, sprite_id owner, const bool *muted,
                                  struct surface *target)
{
    const render_pass_id pass_id = find_last_owned_pass(composed->graph, owner);
    if (pass_id == NO_PASS)
        surface_fill(target, 0);
    else
        paint_isolated_pass(composed->graph, pass_id, target, &(struct paint_options){.muted = muted});
}

void composed_frame_paint(const struct composed_frame *composed, enum screen_kind screen, struct surface *target)
{
    const struct coverage *coverage = composed->coverage;
    if (screen == SCREEN_VISUAL && coverage && coverage->painted_area.pixels &&
        rect_contains_rect(coverage->painted_area.box, target->box))
        surface_copy(target, &coverage->painted_area);
    else if (screen == SCREEN_VISUAL && coverage && composed->skips_occluded_draws)
        paint_screen(composed->graph, target, &(struct paint_options){.visible_masks = coverage->visible_masks});
    else
        composed_frame_paint_unmuted(composed, screen, nullptr, target);
}

void composed_frame_paint_unmuted(const struct composed_frame *composed, enum screen_kind screen, const bool *muted,
                                  struct surface *target)
{
    struct priority_screen priority = {};
    paint_screen(composed->graph, target,
                 &(struct paint_options){.muted = muted, .priority = screen == SCREEN_PRIORITY ? &priority : nullptr});
    for (int y = target->box.y0; screen == SCREEN_PRIORITY && y < target->box.y1; y++)
        for (int x = target->box.x0; x < target->box.x1; x++)
            *surface_get_pixel(target, x, y) = color_from_ega_index(*priority_screen_get_cell(&priority, x, y));
    g_free(priority.values);
}
