#include "engine/capture/sdl2/image.h"

#include "engine/capture/sdl2/draw_pruning.h"
#include "engine/capture/sdl2/feed_writer.h"

#include <math.h>

/* Above these limits, the pixels of an image replace its draws. */
enum {
    MAX_DRAWS = 65536,
    MAX_RETAINED_DRAWS = 2048, /* from earlier frames */
    MAX_RETAINED_OVERDRAW = 8, /* the area of those draws, as a multiple of the image's */
    MAX_NESTED_DRAWS = 32768,
    MAX_NESTING_DEPTH = 4,
};

static GMutex lock;
static thread_local bool is_in_hook;
static GHashTable *images;
static unsigned current_frame = 1;

static void destroy_image(void *data)
{
    image_set_art(data, nullptr);
    g_free(data);
}

bool capture_lock(void)
{
    if (is_in_hook || !feed_writer_is_active())
        return false;
    g_mutex_lock(&lock);
    is_in_hook = true;
    if (!images)
        images = g_hash_table_new_full(nullptr, nullptr, nullptr, destroy_image);
    return true;
}

bool capture_unlock(void)
{
    is_in_hook = false;
    g_mutex_unlock(&lock);
    return false;
}

unsigned get_current_frame(void)
{
    return current_frame;
}

struct image *image_find(const void *handle)
{
    return g_hash_table_lookup(images, handle);
}

struct image *image_find_matching(GHRFunc predicate, void *context)
{
    return g_hash_table_find(images, predicate, context);
}

struct image *image_get(const void *handle, int width, int height)
{
    struct image *image = image_find(handle);
    if (image && image->width == width && image->height == height)
        return image;
    image = g_new(struct image, 1);
    *image = (struct image){.width = width, .height = height};
    g_hash_table_insert(images, (void *)(uintptr_t)handle, image);
    return image;
}

void image_remove(const void *handle)
{
    g_hash_table_remove(images, handle);
}

void image_set_art(struct image *image, struct art *art)
{
    art_release(image->art);
    image->art = art;
    g_clear_pointer(&image->draws, g_array_unref);
    g_clear_pointer(&image->shadow, g_free);
    image->shown_count = 0;
    image->is_draw_list_shared = image->needs_flattening = false;
}

static void prune_draws(struct image *image)
{
    if (!image->draws || image->is_draw_list_shared || image->shown_count == image->draws->len)
        return;
    const SDL_Rect whole = image_get_rect(image);
    draw_list_prune(image->draws, whole, current_frame);
    image->shown_count = image->draws->len;
    image->nesting_depth = image->nested_draw_count = 0;
    int64_t retained_count = 0, retained_area = 0;
    for (guint i = 0; i < image->draws->len; i++) {
        const struct draw *draw = &g_array_index(image->draws, struct draw, i);
        image->nesting_depth = MAX(image->nesting_depth, draw->nesting_depth);
        image->nested_draw_count = MIN(image->nested_draw_count + draw->nested_draw_count + 1, INT32_MAX / 2);
        if (draw->frame != current_frame) {
            const SDL_Rect bounds = draw_get_clipped_bounds(draw, whole);
            retained_count++;
            retained_area += (int64_t)bounds.w * bounds.h;
        }
    }
    image->needs_flattening |=
        image->nesting_depth > MAX_NESTING_DEPTH || image->nested_draw_count - image->draws->len > MAX_NESTED_DRAWS ||
        retained_count > MAX_RETAINED_DRAWS || retained_area > (int64_t)MAX_RETAINED_OVERDRAW * whole.w * whole.h;
}

bool image_should_flatten(struct image *image)
{
    prune_draws(image);
    return image->needs_flattening;
}

static GArray *share_draws(struct image *image)
{
    prune_draws(image);
    image->is_draw_list_shared = image->draws != nullptr;
    return image->draws ? g_array_ref(image->draws) : nullptr;
}

void image_copy_contents(struct image *image, struct image *source)
{
    image_set_art(image, art_share(source->art));
    image->name = source->name;
    image->draws = share_draws(source);
    image->nesting_depth = source->nesting_depth;
    image->nested_draw_count = source->nested_draw_count;
    image->shown_count = source->shown_count;
    image->is_draw_list_shared = source->is_draw_list_shared;
}

const char *image_get_name(const struct image *image)
{
    return image->name ? image->name : g_intern_static_string(image->draws ? "target" : "image");
}

/* Appends the art of `image` to `draws`. Uniform art, such as that of a new surface, is a fill. */
static void append_base_draw(const struct image *image, const struct call_stack *stack, GArray *draws)
{
    struct draw draw = {.name = image_get_name(image),
                        .art = art_share(image->art),
                        .source = image_get_rect(image),
                        .destination = convert_rect(image_get_rect(image)),
                        .color = {255, 255, 255, 255},
                        .stack = *stack};
    if (draw.art->is_uniform && !image->name) {
        const uint32_t pixel = draw.art->pixels[0];
        draw.name = g_intern_static_string("fill");
        draw.source = (SDL_Rect){0, 0, 1, 1};
        draw.color = (SDL_Color){(Uint8)(pixel >> 16), (Uint8)(pixel >> 8), (Uint8)pixel, (Uint8)(pixel >> 24)};
        g_clear_pointer(&draw.art, art_release);
    }
    if (draw.color.a != SDL_ALPHA_TRANSPARENT)
        draw_list_append(draws, &draw);
    draw_clear(&draw);
}

/* Makes `draws` writable, and removes the first `removed_count`. Art that the image has becomes its first draw. */
static void prepare_draw_list(struct image *image, const struct call_stack *stack, guint removed_count)
{
    if (image->draws && !image->is_draw_list_shared && removed_count == 0)
        return;
    GArray *draws = draw_list_create();
    for (guint i = removed_count; image->draws && i < image->draws->len; i++)
        draw_list_append(draws, &g_array_index(image->draws, struct draw, i));
    if (!image->draws && image->art && removed_count == 0)
        append_base_draw(image, stack, draws);
    g_clear_pointer(&image->art, art_release);
    g_clear_pointer(&image->draws, g_array_unref);
    image->draws = draws;
    image->shown_count -= MIN(removed_count, image->shown_count);
    image->is_draw_list_shared = false;
}

static bool is_valid_geometry(const struct draw *draw)
{
    const SDL_FRect box = draw->destination;
    return box.w > 0 && box.h > 0 && box.w < MAX_COORDINATE && box.h < MAX_COORDINATE &&
           fabsf(box.x) < MAX_COORDINATE && fabsf(box.y) < MAX_COORDINATE && isfinite(draw->angle);
}

/* Returns the draw of `image` that alone determines the pixels of `area`, if it is an unmodified copy of art, and
 * either replaces fills or has nothing below it. Otherwise returns null. */
static const struct draw *find_sole_copy(const struct image *image, SDL_Rect area)
{
    const struct draw *found = nullptr;
    bool has_fill = !image->has_alpha;
    for (guint i = 0; i < image->draws->len; i++) {
        const struct draw *draw = &g_array_index(image->draws, struct draw, i);
        const SDL_Rect bounds = draw_get_bounds(draw);
        if (!SDL_HasIntersection(&bounds, &area))
            continue;
        if (found || draw->members || draw->mesh)
            return nullptr;
        found = draw->art ? draw : nullptr;
        has_fill |= !found;
    }
    if (!found || !is_rect_inside(area, draw_get_bounds(found)) || !draw_is_plain_copy(found) ||
        found->blend_mode > SDL_BLENDMODE_BLEND)
        return nullptr;
    const bool keeps_alpha = found->blend_mode == SDL_BLENDMODE_NONE ? !found->ignores_alpha : !has_fill;
    return keeps_alpha || draw_has_opaque_source(found) ? found : nullptr;
}

/* Gives `draw` references to what it shows of `source`. Games erase sprites with many small copies of a background
 * surface, which would be slow to paint as groups. */
static void reference_source(struct draw *draw, struct image *source)
{
    prune_draws(source);
    const struct draw *copy = source->draws ? find_sole_copy(source, draw->source) : nullptr;
    draw->name = copy ? copy->name : image_get_name(source);
    draw->art = art_share(copy ? copy->art : source->art);
    if (copy) {
        draw->is_premultiplied = copy->is_premultiplied || copy->blend_mode == SDL_BLENDMODE_BLEND;
        draw->source.x += copy->source.x - (int)copy->destination.x;
        draw->source.y += copy->source.y - (int)copy->destination.y;
    }
    if (draw->art) {
        draw->is_cropped = draw->source.w != draw->art->width || draw->source.h != draw->art->height;
        return;
    }
    draw->members = share_draws(source);
    draw->is_cropped = draw->source.w != source->width || draw->source.h != source->height;
    draw->nesting_depth = source->nesting_depth + 1;
    draw->nested_draw_count = source->nested_draw_count;
}

static void append_draw(struct image *target, const struct draw *draw)
{
    const SDL_Rect whole = image_get_rect(target), bounds = draw_get_clipped_bounds(draw, whole);
    const SDL_Rect overwritten =
        SDL_RectEquals(&bounds, &whole) ? draw_get_overwritten_area(draw, whole) : (SDL_Rect){};
    const guint obsolete_count = target->draws ? target->shown_count : 1;
    prepare_draw_list(target, &draw->stack, SDL_RectEquals(&overwritten, &whole) ? obsolete_count : 0);
    /* A sprite cannot lower the alpha of what is below it. A target that is copied without blending is usually opaque.
     */
    const bool replaces_alpha = draw->blend_mode == SDL_BLENDMODE_NONE && target->has_alpha && draw->angle == 0 &&
                                !draw->mesh && !draw_has_opaque_source(draw);
    if (replaces_alpha) {
        target->needs_flattening |= draw_list_erase_area(target->draws, bounds, whole) && !draw->members;
        target->needs_flattening &= !SDL_RectEquals(&bounds, &whole);
        target->shown_count = 0;
    }
    target->needs_flattening |= target->draws->len >= MAX_DRAWS;
    const bool is_erasure = replaces_alpha && !draw->art && !draw->members && draw->color.a == SDL_ALPHA_TRANSPARENT;
    if (!is_erasure && target->draws->len < MAX_DRAWS)
        draw_list_append(target->draws, draw);
}

void image_add_draw(struct image *target, struct image *source, struct draw draw, SDL_Rect clip)
{
    if (!is_valid_geometry(&draw) || (source && !source->draws && !source->art)) {
        draw_clear(&draw);
        return;
    }
    if (source) {
        reference_source(&draw, source);
    } else if (!draw.art && !draw.mesh) {
        draw.name = draw.name ? draw.name : g_intern_static_string("fill");
        draw.source = (SDL_Rect){0, 0, 1, 1};
    }
    draw.frame = current_frame;
    draw.ignores_alpha = !draw.mesh && (draw.blend_mode == SDL_BLENDMODE_MOD ||
                                        (draw.blend_mode == SDL_BLENDMODE_NONE && !target->has_alpha));
    const SDL_Rect whole = image_get_rect(target);
    if (!SDL_IntersectRect(&clip, &whole, &draw.clip))
        draw.clip = (SDL_Rect){clip.x, clip.y, 0, 0};
    draw.has_clip = !SDL_RectEquals(&draw.clip, &whole) && !is_rect_inside(draw_get_bounds(&draw), draw.clip);
    draw.clip_stack = target->clip_stack.addresses[0] ? target->clip_stack : target->viewport_stack;
    append_draw(target, &draw);
    draw_clear(&draw);
}

void image_add_patch(struct image *target, struct art *patch, SDL_Rect area, SDL_BlendMode blend_mode, void *caller)
{
    const struct draw draw = {.name = g_intern_static_string("pixels"),
                              .art = art_share(patch),
                              .stack = call_stack_capture(caller),
                              .source = {0, 0, area.w, area.h},
                              .destination = convert_rect(area),
                              .color = {255, 255, 255, 255},
                              .blend_mode = blend_mode};
    art_release(patch);
    image_add_draw(target, nullptr, draw, image_get_rect(target));
}

void image_present(struct image *image, struct art *screenshot, void *caller)
{
    struct image copy = {.width = image->width, .height = image->height};
    image_copy_contents(&copy, image);
    if (!copy.draws)
        prepare_draw_list(&copy, &(struct call_stack){{caller}}, 0);
    feed_writer_submit_frame((struct frame){.width = image->width,
                                            .height = image->height,
                                            .background = image->background,
                                            .draws = copy.draws,
                                            .screenshot = screenshot,
                                            .byte_count = image->nested_draw_count * sizeof(struct draw)});
    current_frame++;
}
