#include "engine/explain/coverage/sparse_mask.h"

enum { TILE_SHIFT = 6, TILE_SIZE = 1 << TILE_SHIFT };

static guint hash_tile(gconstpointer tile)
{
    const struct rect *box = &((const struct mask *)tile)->box;
    return (guint)(box->x0 >> TILE_SHIFT) * 2654435761U + (guint)(box->y0 >> TILE_SHIFT);
}

static gboolean tile_equal(gconstpointer a, gconstpointer b)
{
    return rect_equal(((const struct mask *)a)->box, ((const struct mask *)b)->box);
}

static int align_to_tile(int coordinate)
{
    return coordinate & ~(TILE_SIZE - 1);
}

static struct mask *find_tile(const struct sparse_mask *sparse, int x, int y)
{
    return g_hash_table_lookup(sparse->tiles, &(struct mask){.box = rect_from_size(x, y, TILE_SIZE, TILE_SIZE)});
}

static void add_to_tiles(struct sparse_mask *sparse, const struct mask *mask)
{
    for (int y = align_to_tile(mask->box.y0); y < mask->box.y1; y += TILE_SIZE)
        for (int x = align_to_tile(mask->box.x0); x < mask->box.x1; x += TILE_SIZE) {
            struct mask *tile = find_tile(sparse, x, y);
            if (!tile) {
                struct sparse_tile *node = arena_alloc(sparse->arena, sizeof *node);
                *node = (struct sparse_tile){mask_create(sparse->arena, rect_from_size(x, y, TILE_SIZE, TILE_SIZE)),
                                             sparse->head.next};
                sparse->head.next = node;
                tile = &node->mask;
                g_hash_table_add(sparse->tiles, tile);
            }
            mask_union(tile, mask);
            if (sparse->head.mask.bits)
                mask_subtract(tile, &sparse->head.mask);
        }
}

void sparse_mask_clear(struct sparse_mask *sparse)
{
    g_clear_pointer(&sparse->tiles, g_hash_table_unref);
    *sparse = (struct sparse_mask){.arena = sparse->arena};
}

/* Replaces the head with `mask`, and moves its pixels to the tiles. */
static void replace_head(struct sparse_mask *sparse, struct mask mask)
{
    const struct mask previous = sparse->head.mask;
    sparse->head.mask = mask;
    for (struct sparse_tile *tile = sparse->head.next; mask.bits && tile; tile = tile->next)
        mask_subtract(&tile->mask, &mask);
    add_to_tiles(sparse, &previous);
}

/* The head may be borrowed, so it is replaced and not modified. */
static void merge_into_head(struct sparse_mask *sparse, const struct mask *mask)
{
    const struct mask previous = sparse->head.mask;
    if (rect_contains_rect(previous.box, mask->box) && mask_get_overlap(mask, &previous) == MASK_OVERLAP_FULL)
        return;
    sparse->head.mask = mask_create(sparse->arena, sparse->box);
    mask_union(&sparse->head.mask, &previous);
    mask_union(&sparse->head.mask, mask);
}

void sparse_mask_add(struct sparse_mask *sparse, const struct mask *mask)
{
    enum { MIN_UNSPLIT_PIXELS = 1 << 18 };
    if (rect_is_empty(mask->box))
        return;
    const bool is_first = rect_is_empty(sparse->box);
    sparse->box = rect_union(sparse->box, mask->box);
    if (is_first) {
        sparse->head.mask = *mask;
        return;
    }
    /* Most unions are the size of an icon, for which a table of tiles costs more than a copy. */
    if (rect_get_width(sparse->box) <= TILE_SIZE && rect_get_height(sparse->box) <= TILE_SIZE) {
        merge_into_head(sparse, mask);
        return;
    }
    if (!sparse->tiles)
        sparse->tiles = g_hash_table_new(hash_tile, tile_equal);
    const int64_t head_area = rect_get_area(sparse->head.mask.box);
    if (rect_get_area(mask->box) >= MAX(2 * head_area, MIN_UNSPLIT_PIXELS)) {
        replace_head(sparse, *mask);
        return;
    }
    if (head_area > 0 && head_area < MIN_UNSPLIT_PIXELS)
        replace_head(sparse, (struct mask){});
    add_to_tiles(sparse, mask);
}

int64_t sparse_mask_count(const struct sparse_mask *sparse)
{
    int64_t count = 0;
    for (const struct sparse_tile *tile = &sparse->head; tile; tile = tile->next)
        count += mask_count_bits(&tile->mask);
    return count;
}

struct mask sparse_mask_flatten(struct arena *arena, const struct sparse_mask *sparse, struct rect box)
{
    if (!sparse->tiles)
        return mask_crop(arena, &sparse->head.mask, box);
    struct mask flat = mask_create(arena, rect_intersect(sparse->box, box));
    mask_union(&flat, &sparse->head.mask);
    for (int y = align_to_tile(flat.box.y0); y < flat.box.y1; y += TILE_SIZE)
        for (int x = align_to_tile(flat.box.x0); x < flat.box.x1; x += TILE_SIZE) {
            const struct mask *tile = find_tile(sparse, x, y);
            if (tile)
                mask_union(&flat, tile);
        }
    return flat;
}

struct mask sparse_mask_intersect_mask(const struct sparse_mask *sparse, const struct mask *mask)
{
    if (!sparse->tiles)
        return mask_intersect(sparse->arena, &sparse->head.mask, mask);
    const struct mask flattened = sparse_mask_flatten(sparse->arena, sparse, mask->box);
    return mask_intersect(sparse->arena, &flattened, mask);
}

static int64_t count_intersection(const struct sparse_mask *sparse, const struct mask *mask)
{
    int64_t count = mask_count_intersection(&sparse->head.mask, mask);
    const struct rect box = rect_intersect(sparse->box, mask->box);
    if (!sparse->tiles || rect_get_area(box) > (int64_t)g_hash_table_size(sparse->tiles) * TILE_SIZE * TILE_SIZE) {
        for (const struct sparse_tile *tile = sparse->head.next; tile; tile = tile->next)
            count += mask_count_intersection(&tile->mask, mask);
        return count;
    }
    for (int y = align_to_tile(box.y0); y < box.y1; y += TILE_SIZE)
        for (int x = align_to_tile(box.x0); x < box.x1; x += TILE_SIZE) {
            const struct mask *tile = find_tile(sparse, x, y);
            count += tile ? mask_count_intersection(tile, mask) : 0;
        }
    return count;
}

int64_t sparse_mask_count_filtered(const struct sparse_mask *sparse, const struct sparse_mask *include,
                                   const struct sparse_mask *exclude)
{
    int64_t count = 0;
    for (const struct sparse_tile *tile = &sparse->head; tile; tile = tile->next) {
        const struct mask excluded = sparse_mask_intersect_mask(exclude, &tile->mask);
        count += count_intersection(include, &tile->mask) - count_intersection(include, &excluded);
    }
    return count;
}

void sparse_mask_intersect(struct sparse_mask *sparse, const struct sparse_mask *other)
{
    struct sparse_mask result = {.arena = sparse->arena};
    for (const struct sparse_tile *tile = &sparse->head; tile; tile = tile->next) {
        const struct mask intersection = sparse_mask_intersect_mask(other, &tile->mask);
        sparse_mask_add(&result, &intersection);
    }
    sparse_mask_clear(sparse);
    *sparse = result;
}

void sparse_mask_subtract(struct sparse_mask *sparse, const struct sparse_mask *other)
{
    struct sparse_mask result = {.arena = sparse->arena};
    for (const struct sparse_tile *tile = &sparse->head; tile; tile = tile->next) {
        struct mask remaining = mask_crop(sparse->arena, &tile->mask, tile->mask.box);
        const struct mask removed = sparse_mask_flatten(sparse->arena, other, tile->mask.box);
        mask_subtract(&remaining, &removed);
        sparse_mask_add(&result, &remaining);
    }
    sparse_mask_clear(sparse);
    *sparse = result;
}

void sparse_mask_clip(struct sparse_mask *sparse, struct rect box)
{
    if (rect_contains_rect(box, sparse->box))
        return;
    const struct mask inside = sparse_mask_flatten(sparse->arena, sparse, box);
    sparse_mask_clear(sparse);
    sparse_mask_add(sparse, &inside);
}
