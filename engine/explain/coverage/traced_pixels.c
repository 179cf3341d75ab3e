#include "engine/explain/coverage/traced_pixels.h"

enum { MAX_RECORDED_PIXELS = 1 << 14 };

struct pass_record {
    struct mask mask;
    uint64_t variant;
    bool is_borrowed;
};

bool traced_pixels_add(struct traced_pixels *traced, render_pass_id pass_id, uint64_t variant, const struct mask *mask)
{
    if (!traced->by_pass)
        traced->by_pass = g_hash_table_new(nullptr, nullptr);
    struct pass_record *record = g_hash_table_lookup(traced->by_pass, GUINT_TO_POINTER(pass_id));
    if (!record)
        g_hash_table_insert(traced->by_pass, GUINT_TO_POINTER(pass_id),
                            record = arena_alloc(traced->arena, sizeof *record));
    const struct rect box = rect_union(record->mask.box, mask->box);
    if (!record->mask.bits || record->variant != variant || rect_get_area(box) > MAX_RECORDED_PIXELS) {
        *record = (struct pass_record){*mask, variant, true};
        return true;
    }
    const bool is_inside = rect_equal(box, record->mask.box);
    if (is_inside && mask_get_overlap(mask, &record->mask) == MASK_OVERLAP_FULL)
        return false;
    if (!is_inside || record->is_borrowed) {
        const struct mask previous = record->mask;
        *record = (struct pass_record){mask_create(traced->arena, box), variant, false};
        mask_union(&record->mask, &previous);
    }
    mask_union(&record->mask, mask);
    return true;
}

void traced_pixels_clear(struct traced_pixels *traced)
{
    g_clear_pointer(&traced->by_pass, g_hash_table_unref);
}
