/* Fast per-sprite queries of a composed frame, for table rows. */
#include "engine/explain/attribution/attribution.h"
#include "engine/explain/coverage/own_tile_view.h"
#include "engine/render_list/prefetch.h"

/* With `muted`, finds the last unmuted sprite that is drawn at each pixel, even if it is
 * covered. */
static void find_top_sprites(struct composed_frame *composed, struct rect box, const bool *muted, sprite_id *top)
{
    for (int64_t i = 0; i < rect_get_area(box); i++)
        top[i] = NO_SPRITE;
    for (uint32_t i = 0; i < composed->list->draw_order.count; i++) {
        const sprite_id id = composed->list->draw_order.items[i];
        const draw_call_id draw = composed->graph->icon_draws[id];
        if (draw == NO_DRAW || composed->graph->draws[draw].kind == DRAW_RENDER_SOURCE || (muted && muted[id]) ||
            coverage_is_mask_sprite(composed_frame_get_coverage(composed), id))
            continue;
        struct subject icon;
        subject_init(&icon, composed, &(struct sprite_range){id, id + 1}, 1);
        const struct mask visible = sparse_mask_flatten(icon.arena, muted ? &icon.total : &icon.visible, box);
        for (int y = visible.box.y0; y < visible.box.y1; y++)
            for (int x = visible.box.x0; x < visible.box.x1; x++)
                if (mask_test_bit(&visible, x, y))
                    top[(size_t)(y - box.y0) * (size_t)rect_get_width(box) + (size_t)(x - box.x0)] = id;
        subject_clear(&icon);
    }
}

void composed_frame_find_top_sprites(struct composed_frame *composed, struct rect box, const bool *muted,
                                     sprite_id *top)
{
    find_top_sprites(composed, box, nullptr, top);
    if (!muted)
        return;
    g_autofree sprite_id *top_unmuted = g_new(sprite_id, (size_t)rect_get_area(box));
    find_top_sprites(composed, box, muted, top_unmuted);
    for (int64_t i = 0; i < rect_get_area(box); i++)
        if (top[i] != NO_SPRITE && muted[top[i]])
            top[i] = top_unmuted[i];
}

/* Returns null unless the draw call draws a cel on the screen with no transform or color matrix. */
static const struct cel *get_simple_cel(const struct composed_frame *composed, sprite_id id, draw_call_id draw_index)
{
    /* The sprite is already in the CPU cache, while its draw call may not be. */
    const struct sprite *sprite = &composed->list->sprites[id];
    if (composed->list->is_flat &&
        blit_is_simple(&(struct blit){.transform.affine = sprite->style.transform, .tint = sprite->style.tint}))
        return sprite->cel;
    const struct draw_call *draw = &composed->graph->draws[draw_index];
    const bool is_on_screen = draw->target == render_graph_get_screen_pass(composed->graph);
    return is_on_screen && blit_is_simple(&draw->blit) ? draw->blit.cel : nullptr;
}

/* Fast path: most sprites are one cel, drawn directly on the screen. */
static bool compute_single_cel_verdict(struct composed_frame *composed, sprite_id id, struct verdict *verdict)
{
    const draw_call_id draw_index = composed->graph->icon_draws[id];
    if (draw_index == NO_DRAW || composed->list->sprites[id].subtree_end != id + 1)
        return false;
    const struct cel *cel = get_simple_cel(composed, id, draw_index);
    if (!cel)
        return false;
    struct coverage *coverage = composed_frame_get_coverage(composed);
    /* Callers that need every verdict go through the sprites in order, which is not the order of their masks. */
    const draw_call_id upcoming =
        composed->graph->icon_draws[MIN(id + PREFETCH_AHEAD, composed->list->sprite_count - 1)];
    __builtin_prefetch(&coverage->visible_masks[upcoming == NO_DRAW ? draw_index : upcoming]);
    const struct mask *visible = coverage_get_own_tile_mask(coverage, draw_index);
    if (composed->coverage->has_blended_occluders[render_graph_get_screen_pass(composed->graph)] &&
        mask_is_empty(visible))
        return false;
    const int64_t total = cel->alpha_pixel_count;
    *verdict = verdict_from_counts(total, visible->bits == cel->alpha_mask.bits ? total : mask_count_bits(visible));
    return true;
}

/* A pane asks for its rows each time that it is drawn, so the expensive results are stored. */
struct stored_result {
    struct verdict verdict;
    struct cause *main_cause; /* null until it is computed */
};

static bool is_expensive(const struct composed_frame *composed, sprite_id sprite)
{
    enum { MIN_EXPENSIVE_PIXELS = 1 << 18 };
    if (sprite_has_many_descendants(composed->list, sprite))
        return true;
    for (sprite_id id = sprite; id < composed->list->sprites[sprite].subtree_end; id++) {
        const draw_call_id draw = composed->graph->icon_draws[id];
        if (draw != NO_DRAW && rect_get_area(composed->graph->boxes[draw]) >= MIN_EXPENSIVE_PIXELS)
            return true;
    }
    return false;
}

static struct stored_result *get_stored_result(struct composed_frame *composed, sprite_id sprite)
{
    if (!composed->stored_results)
        composed->stored_results = g_hash_table_new(nullptr, nullptr);
    struct stored_result *result = g_hash_table_lookup(composed->stored_results, GUINT_TO_POINTER(sprite));
    if (!result) {
        result = arena_alloc(composed_frame_get_coverage(composed)->arena, sizeof *result);
        result->verdict = subject_compute_verdict(composed, sprite);
        g_hash_table_insert(composed->stored_results, GUINT_TO_POINTER(sprite), result);
    }
    return result;
}

struct verdict composed_frame_get_verdict(struct composed_frame *composed, sprite_id sprite)
{
    struct verdict verdict;
    if (composed->list->sprites[sprite].is_culled)
        return verdict_from_counts(0, 0);
    if (compute_single_cel_verdict(composed, sprite, &verdict))
        return verdict;
    return is_expensive(composed, sprite) ? get_stored_result(composed, sprite)->verdict
                                          : subject_compute_verdict(composed, sprite);
}

struct cause composed_frame_get_main_cause(struct composed_frame *composed, sprite_id sprite)
{
    struct verdict verdict;
    if (compute_single_cel_verdict(composed, sprite, &verdict) && verdict.kind == VERDICT_VISIBLE)
        return cause_from_kind(CAUSE_NONE);
    struct stored_result *stored = is_expensive(composed, sprite) ? get_stored_result(composed, sprite) : nullptr;
    if (stored && stored->main_cause)
        return *stored->main_cause;
    struct subject subject;
    subject_init(&subject, composed, &(struct sprite_range){sprite, composed->list->sprites[sprite].subtree_end}, 1);
    const struct cause cause = attribute_first_cause(&subject, sprite);
    subject_clear(&subject);
    if (stored)
        stored->main_cause = arena_memdup(composed->coverage->arena, &cause, sizeof cause);
    return cause;
}

const char *verdict_get_name(enum verdict_kind kind)
{
    static const char *const names[] = {
        [VERDICT_HIDDEN] = "hidden", [VERDICT_PARTIAL] = "partial", [VERDICT_VISIBLE] = "visible"};
    return names[kind];
}
