#include "engine/explain/overlap_notes.h"

#include "engine/explain/attribution/overlap_scan.h"
#include "engine/explain/coverage/mask_transform.h"
#include "engine/explain/explanation_notes.h"
#include "engine/render_list/inherited_style.h"

struct overlap_collector {
    struct explanation *explanation;
    const struct subject *subject;
    /* Maps a sprite to the struct sparse_mask of its pixels that the subject covers. */
    GHashTable *occluded;
    struct overlap_scan *opaque_scan, *visible_scan;
    sprite_id current_sprite;
};

typedef void overlap_handler(struct overlap_collector *collector, draw_call_id draw, const struct mask *intersection,
                             render_pass_id pass_id);

static bool should_search_source(const struct subject *subject, const struct draw_call *draw)
{
    return draw->source != NO_PASS && !draw->blit.transform.affine && draw->blit.blend == BLEND_OVERLAY &&
           (draw->kind == DRAW_RENDER_SOURCE || subject->graph->passes[draw->source].kind == PASS_RENDER_TARGET ||
            subject->list->sprites[draw->sprite].removal_cause == CAUSE_PLANE_MASTER);
}

/* `intersection` is where both the subject and draw call `id` draw, and `offset` translates it to
 * the pass that is being scanned. Recurses into plane masters and render sources. */
static void visit_overlap(struct overlap_collector *collector, draw_call_id id, struct mask intersection,
                          render_pass_id scanned_pass, struct point offset, overlap_handler *handler)
{
    const struct subject *subject = collector->subject;
    const struct render_graph *graph = subject->graph;
    const struct draw_call *draw = &graph->draws[id];
    const struct mask blend_identity = coverage_get_draw_masks(subject->coverage, id).blend_identity;
    mask_subtract(&intersection, &blend_identity);
    if (mask_is_empty(&intersection))
        return;
    if (!should_search_source(subject, draw)) {
        intersection = mask_translate(&intersection, offset.x, offset.y);
        handler(collector, id, &intersection, scanned_pass);
        return;
    }
    const struct blit_transform *transform = &draw->blit.transform;
    intersection = mask_translate(&intersection, -transform->dx, -transform->dy);
    offset = (struct point){offset.x + transform->dx, offset.y + transform->dy};
    const struct render_pass *source = &graph->passes[draw->source];
    for (draw_call_id inner = source->first_draw; inner < source->end_draw; inner++) {
        if (!rect_overlaps(graph->boxes[inner], intersection.box) ||
            subject_contains(subject, graph->draws[inner].sprite))
            continue;
        const struct mask drawn = coverage_get_draw_masks(subject->coverage, inner).drawn;
        visit_overlap(collector, inner, mask_intersect(subject->arena, &intersection, &drawn), scanned_pass, offset,
                      handler);
    }
}

static void visit_scanned_draw(struct overlap_collector *collector, draw_call_id id,
                               const struct sparse_mask *subject_pixels, overlap_handler *handler)
{
    const struct draw_call *draw = &collector->subject->graph->draws[id];
    if (subject_contains(collector->subject, draw->sprite))
        return;
    const struct mask drawn = coverage_get_draw_masks(collector->subject->coverage, id).drawn;
    visit_overlap(collector, id, sparse_mask_intersect_mask(subject_pixels, &drawn), draw->target, (struct point){},
                  handler);
}

static void record_occluded(struct overlap_collector *collector, draw_call_id id, const struct mask *intersection,
                            render_pass_id pass_id)
{
    const struct subject *subject = collector->subject;
    if (draw_call_get_blend_traits(&subject->graph->draws[id])->darkens ||
        sprite_is_plane_relay(subject->list, subject->graph->draws[id].sprite))
        return;
    gpointer sprite = GUINT_TO_POINTER(subject->graph->draws[id].sprite);
    struct sparse_mask *pixels = g_hash_table_lookup(collector->occluded, sprite);
    if (!pixels) {
        pixels = arena_memdup(subject->arena, &(struct sparse_mask){.arena = subject->arena}, sizeof *pixels);
        g_hash_table_insert(collector->occluded, sprite, pixels);
    }
    subject_project_to_screen(subject, pass_id, intersection, pixels);
}

static void visit_earlier_draw(void *collector, draw_call_id id, const struct sparse_mask *subject_pixels)
{
    visit_scanned_draw(collector, id, subject_pixels, record_occluded);
}

static void add_tint_note(struct overlap_collector *collector, enum note_kind kind, sprite_id cause_sprite,
                          enum var var)
{
    /* A descendant's own vars are reported only in its own explanation; a mob with overlays has a
     * dozen descendants. */
    const struct render_list *list = collector->subject->list;
    if (subject_contains(collector->subject, cause_sprite) &&
        subject_contains(collector->subject, list->sprites[cause_sprite].parent))
        return;
    explanation_add_note(
        collector->explanation,
        (struct note){.kind = kind, .sprite = collector->current_sprite, .other = cause_sprite, .var = var});
}

static void record_translucent_overlap(struct overlap_collector *collector, draw_call_id id,
                                       const struct mask *intersection, [[maybe_unused]] render_pass_id pass_id)
{
    const struct draw_call *draw = &collector->subject->graph->draws[id];
    const struct blend_traits *blend = draw_call_get_blend_traits(draw);
    collector->current_sprite = overlap_scan_find_first(collector->visible_scan, intersection)->sprite;
    add_tint_note(collector, blend->replaces_color || blend->darkens ? NOTE_DIMMED : NOTE_TINTED, draw->sprite,
                  blend->replaces_color ? VAR_NONE : VAR_BLEND_MODE);
}

static void visit_later_draw(void *collector, draw_call_id id, const struct sparse_mask *subject_pixels)
{
    visit_scanned_draw(collector, id, subject_pixels, record_translucent_overlap);
}

static void add_style_notes(struct overlap_collector *collector, const struct draw_call *draw)
{
    const struct render_list *list = collector->subject->list;
    const struct tint *tint = &draw->blit.tint;
    if (draw->filter_step && filter_traits[draw->filter_step->filter->type].applies_matrix)
        add_tint_note(collector, NOTE_TINTED, draw->sprite, VAR_FILTERS);
    if ((!tint->matrix && tint->multiply == COLOR_WHITE) || draw->kind == DRAW_FILTER_LAYER)
        return;
    const group_id container = render_graph_get_style_container(collector->subject->graph, draw);
    for (sprite_id id = draw->sprite; id != NO_SPRITE; id = style_find_ancestor(list, id, container, RESET_ALPHA))
        if (list->sprites[id].appearance->alpha < 255)
            add_tint_note(collector, NOTE_DIMMED, id, VAR_ALPHA);
    for (sprite_id id = draw->sprite; id != NO_SPRITE; id = style_find_ancestor(list, id, container, RESET_COLOR))
        if (sprite_has_own_tint(&list->sprites[id]))
            add_tint_note(collector, NOTE_TINTED, id, VAR_COLOR);
}

/* `visible` and `opaque` are pixels of the subject in the coordinates of the target of draw call
 * `id`. */
static void trace_draw(struct overlap_collector *collector, draw_call_id id, const struct mask *visible,
                       const struct mask *opaque)
{
    const struct subject *subject = collector->subject;
    const struct render_graph *graph = subject->graph;
    const struct draw_call *draw = &graph->draws[id];
    const struct render_pass *pass = &graph->passes[draw->target];
    const struct draw_masks masks = coverage_get_draw_masks(subject->coverage, id);
    const struct mask remaining = mask_intersect(subject->arena, visible, &subject->coverage->visible_masks[id]);
    const struct mask occluding = draw_call_get_blend_traits(draw)->darkens
                                      ? (struct mask){}
                                      : mask_intersect(subject->arena, opaque, &masks.occludes);
    overlap_scan_add(collector->opaque_scan,
                     &(struct placed_mask){id, occluding, collector->current_sprite, NO_SPRITE});
    if (!mask_is_empty(&remaining) && collector->explanation->verdict.visible > 0) {
        add_style_notes(collector, draw);
        overlap_scan_add(collector->visible_scan,
                         &(struct placed_mask){id, remaining, collector->current_sprite, NO_SPRITE});
    }
    for (draw_call_id reader = pass->first_reader; reader != NO_DRAW; reader = graph->draws[reader].next_reader) {
        const struct mask next_visible = mask_map_to_target(subject->arena, &graph->draws[reader], &remaining);
        const struct mask next_opaque = mask_map_to_target(subject->arena, &graph->draws[reader], &occluding);
        trace_draw(collector, reader, &next_visible, &next_opaque);
    }
}

static void collect_icon_overlaps(struct overlap_collector *collector, const struct subject_icon *icon)
{
    const struct draw_call *draw = &collector->subject->graph->draws[icon->draw];
    /* The colors of a mask, and what it covers in its own pass, are not part of the picture. */
    if (icon->is_degenerate || coverage_is_mask_sprite(collector->subject->coverage, draw->sprite))
        return;
    collector->current_sprite = draw->sprite;
    trace_draw(collector, icon->draw, &icon->placed, &icon->placed);
}

static gint compare_occluded_sprites(gconstpointer first, gconstpointer second)
{
    const struct occluded_sprite *a = first, *b = second;
    if (a->pixel_count != b->pixel_count)
        return a->pixel_count < b->pixel_count ? 1 : -1;
    return (a->sprite > b->sprite) - (a->sprite < b->sprite);
}

void explanation_add_overlaps(struct explanation *explanation, const struct subject *subject)
{
    g_autoptr(GHashTable) occluded = g_hash_table_new(nullptr, nullptr);
    struct overlap_collector collector = {.explanation = explanation,
                                          .subject = subject,
                                          .occluded = occluded,
                                          .opaque_scan = overlap_scan_create(subject, SCAN_EARLIER),
                                          .visible_scan = overlap_scan_create(subject, SCAN_LATER)};
    for (size_t i = 0; i < subject->icon_count; i++)
        collect_icon_overlaps(&collector, &subject->icons[i]);
    overlap_scan_run(collector.opaque_scan, visit_earlier_draw, &collector);
    overlap_scan_run(collector.visible_scan, visit_later_draw, &collector);
    overlap_scan_destroy(collector.opaque_scan);
    overlap_scan_destroy(collector.visible_scan);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, occluded);
    for (gpointer sprite, pixels; g_hash_table_iter_next(&iterator, &sprite, &pixels);) {
        sparse_mask_clip(pixels, render_graph_get_screen_box(subject->graph));
        const struct occluded_sprite occluded_sprite = {GPOINTER_TO_UINT(sprite), sparse_mask_count(pixels)};
        if (occluded_sprite.pixel_count > 0)
            g_array_append_val(explanation->occluded_sprites, occluded_sprite);
        sparse_mask_clear(pixels);
    }
    g_array_sort(explanation->occluded_sprites, compare_occluded_sprites);
}
