#include "engine/query/diff/diff_pictures.h"

#include "engine/explain/composed_frame.h"
#include "engine/image/png/png_writer.h"

#include <string.h>

/* Bounds the memory for a level that is too large to paint at once. */
enum { BAND_PIXELS = 1 << 22 };
enum { MARGIN_TILES = 2 };

static const uint32_t DIFFERENCE_COLOR = 0xffff00c8;

/* Both sides, in the coordinates of the later one. */
struct aligned_sides {
    struct diff_side sides[2];
    struct point offsets[2]; /* from the screen of each side */
    struct rect screen;      /* the union of both */
    struct point tile_size;
};

static const struct world *seek_side(struct diff_side side, GError **error)
{
    return timeline_seek(side.timeline, side.frame, error) ? timeline_get_world(side.timeline) : nullptr;
}

/* Returns the screen position of the southwest corner of a map, or 0,0 for any other source. */
static struct point get_anchor(const struct world *world)
{
    const struct rect tile = settings_get_tile_box(&world->settings, 1, 1);
    const int32_t *camera = world->settings.screen.camera;
    return world->traits.has_fixed_positions ? (struct point){tile.x0 - camera[0], tile.y1 - camera[1]}
                                             : (struct point){};
}

static bool align_sides(struct aligned_sides *aligned, GError **error)
{
    struct point anchor = {};
    for (int i = PICTURE_AFTER; i >= PICTURE_BEFORE; i--) {
        const struct world *world = aligned->sides[i].timeline ? seek_side(aligned->sides[i], error) : nullptr;
        if (!world && aligned->sides[i].timeline)
            return false;
        if (!world)
            continue;
        const struct point own_anchor = get_anchor(world);
        if (rect_is_empty(aligned->screen)) {
            anchor = own_anchor;
            aligned->tile_size = (struct point){world->settings.map.icon_size[0], world->settings.map.icon_size[1]};
        }
        aligned->offsets[i] = (struct point){anchor.x - own_anchor.x, anchor.y - own_anchor.y};
        aligned->screen = rect_union(aligned->screen, rect_translate(settings_get_screen_box(&world->settings),
                                                                     aligned->offsets[i].x, aligned->offsets[i].y));
    }
    return true;
}

/* Paints the side at `index` on the transparent `band`. */
static bool paint_side(const struct aligned_sides *aligned, int index, const struct surface *band, GError **error)
{
    if (!aligned->sides[index].timeline)
        return true;
    const struct world *world = seek_side(aligned->sides[index], error);
    if (!world)
        return false;
    const struct surface translated = surface_translate(band, -aligned->offsets[index].x, -aligned->offsets[index].y);
    struct surface target = surface_subview(&translated, settings_get_screen_box(&world->settings));
    if (rect_is_empty(target.box))
        return true;
    g_autoptr(composed_frame_type) composed = composed_frame_create(world, target.box, error);
    if (composed)
        composed_frame_paint(composed, SCREEN_VISUAL, &target);
    return composed != nullptr;
}

/* Called with the same rows of both sides. */
typedef bool band_visitor(void *context, struct surface bands[static 2], GError **error);

static bool visit_bands(const struct aligned_sides *aligned, struct rect area, band_visitor *visit, void *context,
                        GError **error)
{
    const int row_count = MAX(BAND_PIXELS / rect_get_width(area), 1);
    bool succeeded = true;
    for (int y = area.y0; y < area.y1 && succeeded; y += row_count) {
        const struct rect box = {area.x0, y, area.x1, MIN(y + row_count, area.y1)};
        struct surface bands[] = {surface_create(box), surface_create(box)};
        succeeded = paint_side(aligned, PICTURE_BEFORE, &bands[PICTURE_BEFORE], error) &&
                    paint_side(aligned, PICTURE_AFTER, &bands[PICTURE_AFTER], error) && visit(context, bands, error);
        surface_destroy(&bands[PICTURE_BEFORE]);
        surface_destroy(&bands[PICTURE_AFTER]);
    }
    return succeeded;
}

/* Adds `box` to `regions`, merging those that overlap, so that they stay disjoint. */
static void merge_region(GArray *regions, struct rect box)
{
    for (guint i = regions->len; i-- > 0;) {
        const struct rect other = g_array_index(regions, struct rect, i);
        if (rect_contains_rect(other, box))
            return;
        if (rect_overlaps(other, box)) {
            box = rect_union(box, other);
            g_array_remove_index_fast(regions, i);
            i = regions->len;
        }
    }
    g_array_append_val(regions, box);
}

struct region_finder {
    const struct aligned_sides *aligned;
    GArray *regions;
};

/* Returns the tile that contains the pixel at (`x`, `y`), with the margin. */
static struct rect get_margin_box(const struct aligned_sides *aligned, int x, int y)
{
    const struct point size = aligned->tile_size;
    const int left = x - (x - aligned->screen.x0) % size.x, top = y - (y - aligned->screen.y0) % size.y;
    return rect_intersect(aligned->screen,
                          rect_from_size(left - MARGIN_TILES * size.x, top - MARGIN_TILES * size.y,
                                         (2 * MARGIN_TILES + 1) * size.x, (2 * MARGIN_TILES + 1) * size.y));
}

static bool add_band_regions(void *context, struct surface bands[static 2], GError **)
{
    const struct region_finder *finder = context;
    const struct rect box = bands->box;
    const int tile_width = finder->aligned->tile_size.x;
    for (int y = box.y0; y < box.y1; y++)
        for (int x = box.x0, end; x < box.x1; x = end) {
            end = MIN(x + tile_width - (x - finder->aligned->screen.x0) % tile_width, box.x1);
            if (memcmp(surface_get_pixel(&bands[PICTURE_BEFORE], x, y), surface_get_pixel(&bands[PICTURE_AFTER], x, y),
                       (size_t)(end - x) * sizeof(uint32_t)) != 0)
                merge_region(finder->regions, get_margin_box(finder->aligned, x, y));
        }
    return true;
}

/* Returns disjoint rects outside which the sides are equal. Free with g_array_unref. */
static GArray *find_candidate_areas(const struct aligned_sides *aligned)
{
    const struct timeline *before = aligned->sides[PICTURE_BEFORE].timeline,
                          *after = aligned->sides[PICTURE_AFTER].timeline;
    const struct world *first = before ? timeline_get_world(before) : nullptr,
                       *second = after ? timeline_get_world(after) : nullptr;
    g_autoptr(GArray) boxes = g_array_new(false, false, sizeof(struct rect));
    GArray *areas = g_array_new(false, false, sizeof(struct rect));
    if (!first || !second || first->ops != second->ops || !first->ops->find_changed_regions ||
        !first->ops->find_changed_regions(first, second, boxes))
        return g_array_append_vals(areas, &aligned->screen, 1);
    for (guint i = 0; i < boxes->len; i++) {
        const struct rect area = rect_intersect(
            rect_inflate(g_array_index(boxes, struct rect, i), MARGIN_TILES * aligned->tile_size.x), aligned->screen);
        if (!rect_is_empty(area))
            merge_region(areas, area);
    }
    return areas;
}

static gint compare_regions(gconstpointer first, gconstpointer second)
{
    const struct rect *a = first, *b = second;
    return a->y0 != b->y0 ? a->y0 - b->y0 : a->x0 - b->x0;
}

GArray *diff_find_picture_regions(struct diff_side before, struct diff_side after, GError **error)
{
    struct aligned_sides aligned = {.sides = {before, after}};
    if (!align_sides(&aligned, error))
        return nullptr;
    g_autoptr(GArray) areas = find_candidate_areas(&aligned);
    g_autoptr(GArray) regions = g_array_new(false, false, sizeof(struct rect));
    for (guint i = 0; i < areas->len; i++)
        if (!visit_bands(&aligned, g_array_index(areas, struct rect, i), add_band_regions,
                         &(struct region_finder){&aligned, regions}, error))
            return nullptr;
    g_array_sort(regions, compare_regions);
    return g_steal_pointer(&regions);
}

/* Returns an opaque gray with half the brightness of the premultiplied `pixel`. */
static uint32_t dim_pixel(uint32_t pixel)
{
    const uint32_t gray = ((pixel >> 16 & 0xff) + 2 * (pixel >> 8 & 0xff) + (pixel & 0xff)) / 8;
    return 0xff000000 | gray * 0x010101;
}

static bool write_band(struct png_writer *writer, const struct surface *band, GError **error)
{
    return !writer || png_writer_add_rows(writer, band->pixels, band->stride, rect_get_height(band->box), error);
}

static bool write_bands(void *context, struct surface bands[static 2], GError **error)
{
    struct png_writer **writers = context;
    struct surface *after = &bands[PICTURE_AFTER];
    if (!write_band(writers[PICTURE_BEFORE], &bands[PICTURE_BEFORE], error) ||
        !write_band(writers[PICTURE_AFTER], after, error))
        return false;
    for (int y = after->box.y0; y < after->box.y1; y++)
        for (int x = after->box.x0; x < after->box.x1; x++) {
            uint32_t *pixel = surface_get_pixel(after, x, y);
            *pixel = *pixel == *surface_get_pixel(&bands[PICTURE_BEFORE], x, y) ? dim_pixel(*pixel) : DIFFERENCE_COLOR;
        }
    return write_band(writers[PICTURE_DIFFERENCE], after, error);
}

bool diff_write_pictures(struct diff_side before, struct diff_side after, struct rect region,
                         char *const paths[static PICTURE_COUNT], GError **error)
{
    struct aligned_sides aligned = {.sides = {before, after}};
    struct png_writer *writers[PICTURE_COUNT] = {};
    bool succeeded = align_sides(&aligned, error);
    for (int i = 0; i < PICTURE_COUNT && succeeded; i++)
        if (paths[i]) {
            writers[i] = png_writer_create(paths[i], rect_get_width(region), rect_get_height(region), error);
            succeeded = writers[i] != nullptr;
        }
    succeeded = succeeded && visit_bands(&aligned, region, write_bands, writers, error);
    for (int i = 0; i < PICTURE_COUNT; i++) {
        succeeded = succeeded && (!writers[i] || png_writer_finish(writers[i], error));
        png_writer_destroy(writers[i]);
    }
    return succeeded;
}
