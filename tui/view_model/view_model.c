#include "tui/view_model/view_model.h"

#include "engine/base/task.h"
#include "engine/render_list/sprite_lookup.h"
#include "engine/source/project_types.h"

#include <string.h>

/* About 200 tiles of a station map. */
enum { LISTED_WIDTH = 512, LISTED_HEIGHT = 384 };

static void clear_cached_table(void *data)
{
    table_destroy(((struct cached_table *)data)->table);
}

struct view_model *view_model_create(struct timeline *timeline)
{
    struct view_model *model = g_new0(struct view_model, 1);
    model->timeline = timeline;
    model->cached_frame = view_model_get_frame(model);
    model->cached_generation = timeline_get_generation(timeline);
    model->step_direction = 1;
    model->fix_spans = g_array_new(FALSE, FALSE, sizeof(struct edit_span));
    model->camera = camera_create(&timeline_get_world(timeline)->settings);
    model->cursor = box_get_center(model->camera.screen);
    model->overrides = draw_overrides_create();
    model->visited_atoms = g_hash_table_new(nullptr, nullptr);
    model->selection_history = g_ptr_array_new_with_free_func(g_free);
    model->tables = g_array_new(FALSE, FALSE, sizeof(struct cached_table));
    g_array_set_clear_func(model->tables, clear_cached_table);
    return model;
}

static void invalidate_tables(struct view_model *model)
{
    g_array_set_size(model->tables, 0);
    model->revision++;
}

static void invalidate_composed_frame(struct view_model *model)
{
    invalidate_tables(model);
    g_clear_pointer(&model->composed, composed_frame_unref);
    g_clear_error(&model->compose_error);
}

static void invalidate_explanation(struct view_model *model)
{
    g_clear_pointer(&model->fix_job, fix_job_destroy);
    g_clear_pointer(&model->explanation, explanation_destroy);
    g_clear_error(&model->explanation_error);
    g_clear_pointer(&model->selection_diff, text_document_destroy);
    model->revision++;
}

static void invalidate_results(struct view_model *model)
{
    invalidate_explanation(model);
    invalidate_composed_frame(model);
    g_clear_pointer(&model->viewport_cache, viewport_cache_destroy);
}

void view_model_destroy(struct view_model *model)
{
    g_clear_pointer(&model->prefetch, view_model_destroy);
    invalidate_results(model);
    g_array_unref(model->fix_spans);
    g_hash_table_unref(model->visited_atoms);
    g_clear_pointer(&model->matches, g_ptr_array_unref);
    g_array_unref(model->tables);
    draw_overrides_destroy(&model->overrides);
    g_ptr_array_unref(model->selection_history);
    sprite_tracker_clear(&model->tracker);
    g_clear_pointer(&model->rules, check_rules_destroy);
    g_free(model);
}

static bool resolve_selection(struct view_model *model, GError **error)
{
    const bool exists = sprite_tracker_resolve(&model->tracker, timeline_get_world(model->timeline), error);
    model->selection = model->tracker.id;
    return exists;
}

/* Takes the results of `prefetch` if they belong to the current frame. `model` must have none. */
static void take_prefetched_results(struct view_model *model, struct view_model *prefetch)
{
    if (prefetch->cached_frame != model->cached_frame || prefetch->cached_generation != model->cached_generation)
        return;
    model->composed = g_steal_pointer(&prefetch->composed);
    model->viewport_cache = g_steal_pointer(&prefetch->viewport_cache);
    model->explanation = g_steal_pointer(&prefetch->explanation);
    GArray *empty_tables = model->tables;
    model->tables = prefetch->tables;
    prefetch->tables = empty_tables;
}

static void sync_with_timeline(struct view_model *model)
{
    if (model->tracker.child)
        resolve_selection(model, nullptr);
    invalidate_results(model);
    model->cached_frame = view_model_get_frame(model);
    model->cached_generation = timeline_get_generation(model->timeline);
    if (model->prefetch)
        take_prefetched_results(model, model->prefetch);
    g_clear_pointer(&model->prefetch, view_model_destroy);
    model->step_direction = 0;
    model->has_simulated_ahead = false;
    camera_set_screen(&model->camera, &timeline_get_world(model->timeline)->settings);
    model->cursor = box_clamp_point(model->camera.screen, model->cursor);
}

void view_model_refresh(struct view_model *model)
{
    if (model->cached_frame != view_model_get_frame(model) ||
        model->cached_generation != timeline_get_generation(model->timeline))
        sync_with_timeline(model);
}

void view_model_set_timeline(struct view_model *model, struct timeline *timeline)
{
    g_clear_pointer(&model->prefetch, view_model_destroy);
    model->timeline = timeline;
    g_hash_table_remove_all(model->visited_atoms);
    model->preloaded_block_count = 0;
    g_clear_pointer(&model->matches, g_ptr_array_unref);
    sync_with_timeline(model);
}

bool view_model_load_rules(struct view_model *model, const char *preset, GError **error)
{
    const struct source *source = timeline_get_source(model->timeline);
    g_autofree char *path = check_rules_find_file(source->path);
    preset = preset ? preset : source_get_ignore_preset(source);
    struct check_rules *rules = check_rules_create();
    if ((preset && !check_rules_add_preset(rules, preset, NO_LOCATION, error)) ||
        (path && !check_rules_read(rules, path, error))) {
        check_rules_destroy(rules);
        return false;
    }
    g_clear_pointer(&model->rules, check_rules_destroy);
    model->rules = rules;
    model->preset = g_intern_string(preset);
    return true;
}

int view_model_get_frame(const struct view_model *model)
{
    return timeline_get_world(model->timeline)->frame;
}

int view_model_get_last_frame(const struct view_model *model)
{
    return timeline_get_frame_count(model->timeline) - 1;
}

/* A failed seek may recompute the frame at which it started, so the results are always discarded.
 */
bool view_model_seek(struct view_model *model, int frame, GError **error)
{
    const int distance = frame - model->cached_frame;
    const bool succeeded = timeline_seek(model->timeline, frame, error);
    sync_with_timeline(model);
    model->step_direction = !succeeded ? 0 : distance == -1 ? -1 : 1;
    return succeeded;
}

void view_model_restore_frame(struct view_model *model, int frame)
{
    if (!timeline_seek(model->timeline, frame, nullptr))
        sync_with_timeline(model);
}

bool view_model_queue_input(struct view_model *model, const char *entry, GError **error)
{
    if (model->has_simulated_ahead && !view_model_seek(model, view_model_get_frame(model) + 1, error))
        return false;
    return timeline_add_input(model->timeline, view_model_get_frame(model) + 1, entry, error);
}

static struct rect choose_listed_area(const struct view_model *model)
{
    if (!timeline_get_world(model->timeline)->traits.has_spatial_index)
        return model->camera.screen;
    const struct rect visible_area = camera_get_mapping(&model->camera).area;
    const int width = MIN(rect_get_width(visible_area), LISTED_WIDTH);
    const int height = MIN(rect_get_height(visible_area), LISTED_HEIGHT);
    const struct point cursor = box_clamp_point(visible_area, model->cursor);
    const struct rect previous_area = model->composed ? model->composed->area : (struct rect){};
    /* Reuse the area while the cursor stays inside it, so that table rows do not move. */
    if (rect_get_width(previous_area) == width && rect_get_height(previous_area) == height &&
        rect_contains_rect(visible_area, previous_area) && rect_contains_point(previous_area, cursor.x, cursor.y))
        return previous_area;
    return rect_from_size(CLAMP(cursor.x - width / 2, visible_area.x0, visible_area.x1 - width),
                          CLAMP(cursor.y - height / 2, visible_area.y0, visible_area.y1 - height), width, height);
}

struct composed_frame *view_model_get_composed_frame(struct view_model *model)
{
    view_model_refresh(model);
    const struct world *world = timeline_get_world(model->timeline);
    const struct rect area = choose_listed_area(model);
    if (model->composed ? rect_equal(model->composed->area, area)
                        : model->compose_error && !world->traits.has_spatial_index)
        return model->composed;
    if (model->composed && composed_frame_set_area(model->composed, area)) {
        invalidate_tables(model);
        return model->composed;
    }
    invalidate_composed_frame(model);
    model->composed = composed_frame_create(world, area, &model->compose_error);
    return model->composed;
}

const struct table *view_model_get_table(struct view_model *model, table_factory *factory)
{
    struct composed_frame *composed = view_model_get_composed_frame(model);
    if (!composed)
        return nullptr;
    for (guint i = 0; i < model->tables->len; i++)
        if (g_array_index(model->tables, struct cached_table, i).factory == factory)
            return g_array_index(model->tables, struct cached_table, i).table;
    const struct cached_table cached = {factory, factory(composed)};
    g_array_append_val(model->tables, cached);
    return cached.table;
}

const struct viewport_image *view_model_get_image(struct view_model *model, enum picture_kind kind)
{
    struct composed_frame *composed = view_model_get_composed_frame(model);
    if (!composed)
        return nullptr;
    composed_frame_get_coverage(composed);
    if (!model->viewport_cache)
        model->viewport_cache = viewport_cache_create(
            resolved_overrides_create(&model->overrides, &composed->world, view_model_get_explanation(model)));
    const struct viewport_mapping mapping = camera_get_mapping(&model->camera);
    return viewport_cache_get_image(model->viewport_cache, composed, kind, &mapping);
}

bool view_model_continue_painting(struct view_model *model)
{
    view_model_refresh(model);
    return model->viewport_cache && model->composed &&
           viewport_cache_continue_painting(model->viewport_cache, model->composed);
}

struct draw_overrides *view_model_edit_overrides(struct view_model *model)
{
    g_clear_pointer(&model->viewport_cache, viewport_cache_destroy);
    if (model->prefetch)
        view_model_edit_overrides(model->prefetch);
    return &model->overrides;
}

bool view_model_preload_icons(struct view_model *model)
{
    enum { BLOCK_SIZE = 256, BUDGET_US = 2000 };
    const struct world *world = timeline_get_world(model->timeline);
    const struct rect grid = downscale_box(model->camera.screen, (struct point){BLOCK_SIZE, BLOCK_SIZE});
    const gint64 deadline_us = g_get_monotonic_time() + BUDGET_US;
    while (world->traits.has_spatial_index && model->preloaded_block_count < rect_get_area(grid)) {
        const int64_t index = model->preloaded_block_count++;
        const struct rect block = rect_from_size((int)(index % grid.x1) * BLOCK_SIZE,
                                                 (int)(index / grid.x1) * BLOCK_SIZE, BLOCK_SIZE, BLOCK_SIZE);
        struct composed_frame *composed =
            composed_frame_create(world, rect_intersect(block, model->camera.screen), nullptr);
        g_clear_pointer(&composed, composed_frame_unref);
        if (g_get_monotonic_time() >= deadline_us)
            return true;
    }
    return false;
}

const struct fix_list *view_model_search_fixes(struct view_model *model)
{
    enum { SLICE_US = 4000 };
    const gint64 deadline_us = g_get_monotonic_time() + SLICE_US;
    const struct explanation *explanation = view_model_get_explanation(model);
    if (!model->fix_job)
        model->fix_job = fix_job_create(model->timeline, explanation);
    fix_job_run(model->fix_job, deadline_us);
    if (task_is_canceled())
        g_clear_pointer(&model->fix_job, fix_job_destroy);
    return model->fix_job ? fix_job_get_result(model->fix_job) : nullptr;
}

void view_model_select_tracked(struct view_model *model, const struct sprite_tracker *tracker)
{
    const struct sprite_tracker copy = sprite_tracker_copy(tracker);
    sprite_tracker_clear(&model->tracker);
    model->tracker = copy;
    model->selection = copy.id;
    if (model->prefetch)
        invalidate_explanation(model->prefetch);
    if (model->overrides.stops_at_selection || model->overrides.shows_surface)
        view_model_edit_overrides(model);
    invalidate_explanation(model);
    /* The id of a child is valid only in this frame. */
    if (copy.id && strchr(copy.id, ':'))
        resolve_selection(model, nullptr);
}

void view_model_select_id(struct view_model *model, const char *id)
{
    g_autofree char *copy = g_strdup(id);
    view_model_select_tracked(model, &(struct sprite_tracker){.id = copy, .path.atom = NO_ATOM});
}

void view_model_select_sprite(struct view_model *model, const struct composed_frame *composed, sprite_id sprite)
{
    g_autoptr(GString) id = g_string_new(nullptr);
    render_list_format_id(composed->list, sprite, id);
    view_model_select_id(model, id->str);
}

const struct explanation *view_model_get_explanation(struct view_model *model)
{
    view_model_refresh(model);
    if (model->explanation || model->explanation_error || !model->selection)
        return model->explanation;
    const struct world *world = timeline_get_world(model->timeline);
    if (!resolve_selection(model, &model->explanation_error))
        return nullptr;
    const struct appearance_path path = model->tracker.path;
    struct composed_frame *composed = view_model_get_composed_frame(model);
    model->explanation = composed ? explanation_create_in_frame(composed, &path, &model->explanation_error)
                                  : explanation_create(world, &path, &model->explanation_error);
    return model->explanation;
}

sprite_id view_model_get_selected_sprite(struct view_model *model)
{
    const struct composed_frame *composed = view_model_get_composed_frame(model);
    const struct explanation *explanation = view_model_get_explanation(model);
    return composed && explanation ? render_list_find_sprite(composed->list, &explanation->path, 0) : NO_SPRITE;
}

bool view_model_is_selected(struct view_model *model, sprite_id sprite)
{
    const struct composed_frame *composed = view_model_get_composed_frame(model);
    const struct explanation *explanation = view_model_get_explanation(model);
    if (!composed || !explanation || sprite == NO_SPRITE)
        return false;
    struct appearance_path path;
    render_list_get_path(composed->list, sprite, &path);
    return path.atom == explanation->path.atom &&
           render_list_find_sprite(composed->list, &explanation->path, sprite) == sprite;
}
