#include "engine/source/round/appearance_cache.h"

#include "engine/source/round/plane_masters.h"

#include <math.h>
#include <stdlib.h>

enum { TILE_SIZE = 32 };

struct cached_appearance {
    const struct appearance *as_atom, *as_child;
    int32_t margin;
    bool has_margin, is_preloaded;
};

struct cached_animation {
    const struct animation *animation;
    bool is_cached;
};

struct appearance_cache {
    const struct source *source;
    const struct demo *demo;
    const GArray *masters;
    struct cached_appearance *entries;
    struct cached_animation *animations;
};

struct appearance_cache *appearance_cache_create(const struct source *source, const struct demo *demo,
                                                 const GArray *masters)
{
    struct appearance_cache *cache = g_new(struct appearance_cache, 1);
    *cache = (struct appearance_cache){source, demo, masters, g_new0(struct cached_appearance, demo->appearances->len),
                                       g_new0(struct cached_animation, demo->animate_calls->len)};
    cache->animations[0].is_cached = true;
    return cache;
}

void appearance_cache_destroy(struct appearance_cache *cache)
{
    if (!cache)
        return;
    g_free(cache->entries);
    g_free(cache->animations);
    g_free(cache);
}

static struct icon *open_icon(const struct source *source, const struct demo_resource *resource)
{
    const struct source_location file = {.file = source->path};
    if (resource->path && !resource->embedded)
        return icon_cache_open(source->icons, resource->path, nullptr, file);
    g_autofree char *name =
        resource->path ? g_strdup(resource->path) : g_strdup_printf("made-at-run-time-%u", resource->id);
    if (resource->embedded)
        return icon_cache_insert(source->icons, icon_create_from_bytes(name, resource->embedded), false);
    warnings_add(source->warnings, "icons that were not recorded", file,
                 "some icons were generated at run time and were not recorded; they draw nothing");
    return icon_cache_insert(source->icons, icon_create_missing(name, nullptr), false);
}

static struct icon *get_resource_icon(const struct appearance_cache *cache, struct demo_resource *resource)
{
    if (resource && !resource->icon)
        resource->icon = open_icon(cache->source, resource);
    return resource ? resource->icon : nullptr;
}

static const struct filter_list *make_filters(const struct appearance_cache *cache, struct index_range range)
{
    const struct filter *filters[MAX_FILTERS];
    const uint32_t count = MIN(range.count, MAX_FILTERS);
    for (uint32_t i = 0; i < count; i++) {
        const struct filter_record *record =
            &g_array_index(cache->demo->filters, struct filter_record, demo_get_range_item(cache->demo, range, i));
        struct filter filter = record->filter;
        filter.icon = get_resource_icon(cache, record->icon);
        if (filter.type == FILTER_ALPHA)
            filter.flags = plane_masters_get_mask_flags(cache->masters, filter.render_source);
        filters[i] = filter_intern(cache->source->pool, &filter);
    }
    return filter_list_intern(cache->source->pool, filters, count);
}

static const struct appearance_list *make_children(struct appearance_cache *cache, struct index_range range)
{
    g_autofree const struct appearance **children = g_new(const struct appearance *, range.count);
    for (uint32_t i = 0; i < range.count; i++)
        children[i] = appearance_cache_get_for_child(cache, demo_get_range_item(cache->demo, range, i));
    return appearance_list_intern(cache->source->pool, children, range.count);
}

static void set_color(struct intern_pool *pool, const struct appearance_record *record, struct appearance *appearance)
{
    struct color color = {.rgb = record->color | COLOR_BLACK};
    appearance->alpha = record->matrix ? 255 : (int32_t)color_get_alpha(record->color);
    if (record->matrix)
        color =
            (struct color){.matrix = intern_bytes(pool, record->matrix, sizeof *record->matrix), .rgb = COLOR_WHITE};
    if (color.matrix || color.rgb != COLOR_WHITE)
        appearance->color = intern_bytes(pool, &color, sizeof color);
}

static void set_maptext(const struct maptext_record *maptext, struct appearance *appearance)
{
    appearance->maptext = maptext->text;
    appearance->maptext_x = maptext->x;
    appearance->maptext_y = maptext->y;
    appearance->maptext_width = MAX(maptext->width, 0);
    appearance->maptext_height = MAX(maptext->height, 0);
}

static struct appearance convert_scalar_vars(const struct appearance_record *record)
{
    struct appearance appearance = appearance_make_default(record->layer);
    appearance.name = record->name;
    /* The file does not distinguish null from "", and with no icon "" would select a state of the
     * owner's icon. */
    if (record->icon || (record->icon_state && *record->icon_state))
        appearance.icon_state = record->icon_state;
    appearance.screen_loc = record->screen_loc;
    appearance.transform = record->transform;
    appearance.glide_size = record->glide_size;
    appearance.pixel_x = record->pixel_x;
    appearance.pixel_y = record->pixel_y;
    appearance.pixel_w = record->pixel_w;
    appearance.pixel_z = record->pixel_z;
    appearance.plane = record->plane;
    appearance.dir = record->has_own_dir ? record->dir : 0;
    appearance.blend_mode = record->blend_mode <= BLEND_INSET_OVERLAY ? record->blend_mode : 0;
    appearance.appearance_flags = record->appearance_flags;
    appearance.vis_flags = record->vis_flags;
    appearance.invisibility = record->invisibility;
    appearance.opacity = record->is_opaque;
    appearance.mouse_opacity = record->mouse_opacity;
    appearance.animate_movement = record->animate_movement;
    appearance.override = record->overrides;
    return appearance;
}

const struct appearance *appearance_cache_get_for_child(struct appearance_cache *cache, appearance_record_id id)
{
    if (cache->entries[id].as_child)
        return cache->entries[id].as_child;
    const struct appearance_record *record = demo_get_appearance(cache->demo, id);
    struct appearance appearance = convert_scalar_vars(record);
    appearance.icon = get_resource_icon(cache, record->icon);
    appearance.overlays = make_children(cache, record->overlays);
    appearance.underlays = make_children(cache, record->underlays);
    appearance.filters = make_filters(cache, record->filters);
    set_color(cache->source->pool, record, &appearance);
    if (record->maptext)
        set_maptext(record->maptext, &appearance);
    const struct plane_master_defaults *master =
        appearance.appearance_flags & PLANE_MASTER ? plane_masters_find(cache->masters, appearance.plane) : nullptr;
    if (master)
        appearance.render_target = master->appearance->render_target;
    return cache->entries[id].as_child = appearance_intern(cache->source->pool, &appearance);
}

const struct appearance *appearance_cache_get_for_atom(struct appearance_cache *cache, appearance_record_id id)
{
    if (cache->entries[id].as_atom)
        return cache->entries[id].as_atom;
    struct appearance appearance = *appearance_cache_get_for_child(cache, id);
    appearance.dir = demo_get_appearance(cache->demo, id)->dir;
    return cache->entries[id].as_atom = appearance_intern(cache->source->pool, &appearance);
}

static const struct animate_call_record *get_call_record(const struct appearance_cache *cache, uint32_t call)
{
    return &g_array_index(cache->demo->animate_calls, struct animate_call_record, call);
}

static const struct animation *make_animation(struct appearance_cache *cache, const struct animate_call_record *record)
{
    const uint32_t count = MIN(record->step_count, ANIMATION_MAX_STEPS);
    g_autofree struct animation_step *steps = g_new(struct animation_step, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct animate_step_record *step =
            &g_array_index(cache->demo->animate_steps, struct animate_step_record, record->first_step + i);
        steps[i] = (struct animation_step){appearance_cache_get_for_atom(cache, step->to), step->duration_ds,
                                           step->easing, step->is_linear ? ANIMATION_LINEAR_TRANSFORM : 0};
    }
    const struct animation_call call = {.time_ds = record->time_ds,
                                        .from = appearance_cache_get_for_atom(cache, record->from),
                                        .steps = steps,
                                        .step_count = count,
                                        .loop_count = count == 1 ? 1 : record->loop_count,
                                        .flags = (record->ends_now ? ANIMATION_END_NOW : 0) |
                                                 (record->is_parallel ? ANIMATION_PARALLEL : 0)};
    return animation_begin(cache->source->pool, cache->animations[record->previous].animation, &call);
}

/* Iterative, because each call depends on the previous one and an atom may have thousands. */
const struct animation *appearance_cache_get_animation(struct appearance_cache *cache, uint32_t call)
{
    if (cache->animations[call].is_cached)
        return cache->animations[call].animation;
    g_autoptr(GArray) uncached_calls = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t call_index = call; !cache->animations[call_index].is_cached;
         call_index = get_call_record(cache, call_index)->previous)
        g_array_append_val(uncached_calls, call_index);
    for (guint i = uncached_calls->len; i-- > 0;) {
        const uint32_t call_index = g_array_index(uncached_calls, uint32_t, i);
        cache->animations[call_index] =
            (struct cached_animation){make_animation(cache, get_call_record(cache, call_index)), true};
    }
    return cache->animations[call].animation;
}

void appearance_cache_preload(struct appearance_cache *cache, appearance_record_id id, struct icon_preloader *preload)
{
    if (cache->entries[id].is_preloaded)
        return;
    const struct appearance_record *record = demo_get_appearance(cache->demo, id);
    cache->entries[id].is_preloaded = true;
    icon_preloader_add_appearance(preload, appearance_cache_get_for_child(cache, id));
    for (uint32_t i = 0; i < record->overlays.count; i++)
        appearance_cache_preload(cache, demo_get_range_item(cache->demo, record->overlays, i), preload);
    for (uint32_t i = 0; i < record->underlays.count; i++)
        appearance_cache_preload(cache, demo_get_range_item(cache->demo, record->underlays, i), preload);
}

static int get_max_child_margin(struct appearance_cache *cache, struct index_range children)
{
    int margin = 0;
    for (uint32_t i = 0; i < children.count; i++)
        margin = MAX(margin, appearance_cache_get_margin(cache, demo_get_range_item(cache->demo, children, i)));
    return margin;
}

/* Returns the margin of the icon, maptext and children of `record`, before its own transform and
 * offsets. */
static int compute_local_margin(struct appearance_cache *cache, const struct appearance_record *record)
{
    int margin = get_max_child_margin(cache, record->overlays);
    const int underlay_margin = get_max_child_margin(cache, record->underlays);
    const struct maptext_record *maptext = record->maptext;
    if (record->icon) {
        const struct point size = icon_get_cell_size(get_resource_icon(cache, record->icon));
        margin = MAX(margin, MAX(size.x, size.y) - TILE_SIZE);
    }
    if (maptext)
        margin = MAX(margin, MAX(abs(maptext->x) + maptext->width, abs(maptext->y) + maptext->height));
    return MAX(margin, underlay_margin);
}

int appearance_cache_get_margin(struct appearance_cache *cache, appearance_record_id id)
{
    if (cache->entries[id].has_margin)
        return cache->entries[id].margin;
    const struct appearance_record *record = demo_get_appearance(cache->demo, id);
    const struct affine *transform = record->transform;
    double margin = compute_local_margin(cache, record);
    if (transform) {
        const double scale =
            fmax(fmax(fabs(transform->a) + fabs(transform->b), fabs(transform->d) + fabs(transform->e)), 1);
        margin = (margin + TILE_SIZE / 2.0) * scale - TILE_SIZE / 2.0 + fmax(fabs(transform->c), fabs(transform->f));
    }
    margin += MAX(abs(record->pixel_x + record->pixel_w), abs(record->pixel_y + record->pixel_z));
    cache->entries[id].has_margin = true;
    return cache->entries[id].margin = (int32_t)fmin(ceil(margin), LIMIT_COORDINATE);
}
