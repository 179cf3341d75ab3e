#include "engine/explain/mask_notes.h"

#include "engine/explain/explanation_notes.h"
#include "engine/explain/influence.h"

#include <string.h>

enum {
    MAX_CANDIDATES = 16, /* each costs up to three paints of the region that it shares with the subject */
    MAX_SAMPLED_PIXELS = 24,
};

/* Returns the last sprite that is opaque at `position` of pass `pass_id`, or NO_SPRITE. */
static sprite_id find_top_sprite(const struct subject *subject, render_pass_id pass_id, struct point position)
{
    const struct render_graph *graph = subject->graph;
    for (draw_call_id id = graph->passes[pass_id].end_draw; id-- > graph->passes[pass_id].first_draw;) {
        const struct draw_call *draw = &graph->draws[id];
        if (!rect_contains_point(graph->boxes[id], position.x, position.y))
            continue;
        const struct mask occludes = coverage_get_draw_masks(subject->coverage, id).occludes;
        if (!draw_call_get_blend_traits(draw)->replaces_color || !mask_test_bit(&occludes, position.x, position.y))
            continue;
        if (draw->source == NO_PASS)
            return draw->sprite;
        const struct rect box =
            blit_transform_get_source_box(&draw->blit.transform, rect_from_size(position.x, position.y, 1, 1));
        return find_top_sprite(subject, draw->source, (struct point){(box.x0 + box.x1) >> 1, (box.y0 + box.y1) >> 1});
    }
    return NO_SPRITE;
}

static void add_related_sprite(struct note *note, sprite_id id)
{
    for (size_t i = 0; i < note->related_count; i++)
        if (note->related[i] == id)
            return;
    if (note->related_count < G_N_ELEMENTS(note->related))
        note->related[note->related_count++] = id;
}

/* Stores in `note` the atoms that are on top at a sample of the `changed` pixels. */
static void find_affected_atoms(const struct subject *subject, const struct mask *changed, struct note *note)
{
    const int64_t stride = note->pixel_count / MAX_SAMPLED_PIXELS + 1;
    int64_t index = 0;
    for (int y = changed->box.y0; y < changed->box.y1; y++)
        for (int x = changed->box.x0; x < changed->box.x1; x++) {
            if (!mask_test_bit(changed, x, y) || index++ % stride != 0)
                continue;
            const sprite_id top =
                find_top_sprite(subject, render_graph_get_screen_pass(subject->graph), (struct point){x, y});
            if (top != NO_SPRITE)
                add_related_sprite(note, render_list_get_root(subject->list, top)->sprite);
        }
}

static void set_note_effect(struct note *note, const struct frame_difference *difference)
{
    note->pixel_count = mask_count_bits(&difference->pixels);
    note->is_latent = difference->is_latent;
    note->brightness_sign = (int8_t)((difference->brightness > 0) - (difference->brightness < 0));
}

static void measure_mask_effect(const struct subject *subject, const GArray *mask_ranges, struct note *note)
{
    const struct sprite_range *ranges = &g_array_index(mask_ranges, struct sprite_range, 0);
    const struct influence influence = influence_compute(subject->arena, subject->composed, ranges, mask_ranges->len);
    g_autofree bool *muted = g_new0(bool, subject->list->sprite_count);
    influence_mute_ranges(subject->composed, ranges, mask_ranges->len, false, muted);
    struct frame_difference difference =
        frame_difference_compute(subject->arena, subject->composed, nullptr, muted, &influence.pixels);
    if (mask_is_empty(&difference.pixels)) {
        const struct mask visible =
            sparse_mask_flatten(subject->arena, &subject->visible, subject->composed->required_area);
        difference = frame_difference_compute_latent(subject, muted, &visible, &influence.pixels);
    }
    set_note_effect(note, &difference);
    find_affected_atoms(subject, &difference.pixels, note);
}

/* Returns a struct sprite_range for each sprite of `subject` that acts as a mask. */
static GArray *collect_mask_sprites(const struct subject *subject)
{
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(struct sprite_range));
    for (size_t i = 0; i < subject->range_count; i++)
        for (sprite_id id = subject->ranges[i].first; id < subject->ranges[i].end; id++)
            if (coverage_is_mask_sprite(subject->coverage, id) || coverage_is_direct_map(subject->coverage, id))
                g_array_append_vals(ranges, &(struct sprite_range){id, id + 1}, 1);
    return ranges;
}

/* Returns the draw calls of the filters whose maps depend on `ranges`, in dependency order. */
static GArray *collect_map_readers(const struct subject *subject, const struct sprite_range *ranges, size_t range_count)
{
    const struct render_graph *graph = subject->graph;
    GArray *readers = g_array_new(FALSE, FALSE, sizeof(draw_call_id));
    g_autofree bool *is_reached = render_graph_find_dependent_passes(graph, ranges, range_count, true);
    for (render_pass_id pass_id = 0; pass_id < graph->pass_count; pass_id++)
        for (draw_call_id id = graph->passes[pass_id].first_map_reader; is_reached[pass_id] && id != NO_DRAW;
             id = graph->draws[id].filter_step->next_map_reader)
            g_array_append_val(readers, id);
    return readers;
}

/* Returns the first filter of `readers` whose output is displayed, or else the last. */
static draw_call_id select_main_reader(const struct subject *subject, const GArray *readers)
{
    draw_call_id id = NO_DRAW;
    for (guint i = 0; i < readers->len; i++) {
        id = g_array_index(readers, draw_call_id, i);
        if (subject->coverage->pass_usages[subject->graph->draws[id].target].is_displayed)
            break;
    }
    return id;
}

static void add_reader_notes(struct explanation *explanation, const struct subject *subject)
{
    g_autoptr(GArray) masks = collect_mask_sprites(subject);
    if (masks->len == 0)
        return;
    const struct sprite_range *ranges = &g_array_index(masks, struct sprite_range, 0);
    g_autoptr(GArray) readers = collect_map_readers(subject, ranges, masks->len);
    const struct draw_call *main_reader = &subject->graph->draws[select_main_reader(subject, readers)];
    struct note note = {.kind = NOTE_MASK,
                        .sprite = ranges[0].first,
                        .other = main_reader->sprite,
                        .filter = main_reader->filter_step->filter,
                        .is_primary = true};
    const bool is_own_mask = masks->len == subject->icon_count || note.sprite == explanation->subject;
    measure_mask_effect(subject, masks, &note);
    /* Most atoms have a blocker that changes no pixel. */
    if (!is_own_mask && note.pixel_count == 0)
        return;
    explanation_add_note(explanation, note);
    for (guint i = 0; is_own_mask && i < readers->len; i++) {
        const struct draw_call *reader = &subject->graph->draws[g_array_index(readers, draw_call_id, i)];
        explanation_add_note(explanation, (struct note){.kind = NOTE_MASK,
                                                        .sprite = note.sprite,
                                                        .other = reader->sprite,
                                                        .filter = reader->filter_step->filter});
    }
}

struct mask_search {
    struct explanation *explanation;
    const struct subject *subject;
    struct mask total; /* of the subject, on the screen */
    bool *muted, *muted_with_subject;
};

/* Returns the mask sprites that the pixels of the subject may depend on, topmost first. */
static GArray *collect_candidates(const struct mask_search *search)
{
    const struct subject *subject = search->subject;
    const struct render_graph *graph = subject->graph;
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(struct sprite_range));
    g_autofree struct rect *regions =
        render_graph_get_input_regions(graph, render_graph_get_screen_pass(graph), search->total.box);
    for (draw_call_id id = graph->draw_count; id-- > 0 && candidates->len < MAX_CANDIDATES;) {
        const struct draw_call *draw = &graph->draws[id];
        /* A map is not read where its reader has nothing to draw, but may have a latent effect. */
        const bool is_read = rect_overlaps(graph->boxes[id], regions[draw->target]);
        if (!draw_call_is_icon(draw) || !(is_read || rect_overlaps(graph->boxes[id], search->total.box)) ||
            sprite_is_plane_relay(subject->list, draw->sprite) || draw->sprite == search->explanation->subject)
            continue;
        const struct mask *visible = &subject->coverage->visible_masks[id];
        if ((coverage_is_mask_sprite(subject->coverage, draw->sprite) ||
             coverage_is_direct_map(subject->coverage, draw->sprite)) &&
            (!is_read || mask_get_box_overlap(visible, regions[draw->target]) != MASK_OVERLAP_NONE))
            g_array_append_vals(candidates, &(struct sprite_range){draw->sprite, draw->sprite + 1}, 1);
    }
    return candidates;
}

/* Returns how the sprites in `ranges` change the pixels in which the subject takes part. */
static struct frame_difference measure_candidates(const struct mask_search *search, const struct sprite_range *ranges,
                                                  size_t range_count)
{
    const struct subject *subject = search->subject;
    struct composed_frame *composed = subject->composed;
    const size_t sprite_count = subject->list->sprite_count;
    const struct influence influence = influence_compute(subject->arena, composed, ranges, range_count);
    const struct mask region = mask_intersect(subject->arena, &influence.pixels, &search->total);
    memset(search->muted, 0, sprite_count);
    influence_mute_ranges(composed, ranges, range_count, true, search->muted);
    struct frame_difference difference =
        frame_difference_compute(subject->arena, composed, nullptr, search->muted, &region);
    if (mask_is_empty(&difference.pixels)) {
        const bool is_mask = subject->mask_icon_count == subject->icon_count;
        struct rect box = {};
        for (size_t i = 0; i < range_count; i++)
            box = rect_union(box, subject->graph->boxes[subject->graph->icon_draws[ranges[i].first]]);
        const struct mask shown = sparse_mask_flatten(subject->arena, is_mask ? &subject->total : &subject->visible,
                                                      rect_intersect(box, search->total.box));
        return frame_difference_compute_latent(subject, search->muted, &shown, &region);
    }
    memcpy(search->muted_with_subject, search->muted, sprite_count);
    influence_mute_ranges(composed, subject->ranges, subject->range_count, false, search->muted_with_subject);
    struct mask involved = frame_difference_compute(subject->arena, composed, search->muted, search->muted_with_subject,
                                                    &difference.pixels)
                               .pixels;
    if (!subject_contains(subject, ranges[0].first)) {
        const struct mask visible = sparse_mask_intersect_mask(&subject->visible, &difference.pixels);
        mask_union(&involved, &visible);
    }
    difference.pixels = involved;
    return difference;
}

/* Returns the nearest ancestor of mask sprite `id` that is drawn as an image, or NO_SPRITE. */
static sprite_id find_displayed_owner(const struct subject *subject, sprite_id id)
{
    do
        id = subject->list->sprites[id].parent;
    while (id != NO_SPRITE && coverage_is_mask_sprite(subject->coverage, id));
    return id;
}

static bool is_drawn_over(const struct render_list *list, sprite_id first, sprite_id second)
{
    sprite_id via[2];
    const struct sort_comparison comparison = render_list_compare_sprites(list, first, second, via);
    return comparison.rule != SORT_RULE_NONE && comparison.first_is_later;
}

/* Returns whether any pixel of `changed` is outside the images of `owner` and its descendants. */
static bool is_outside_owner(const struct subject *subject, sprite_id owner, const struct mask *changed)
{
    struct mask outside = mask_crop(subject->arena, changed, changed->box);
    for (sprite_id id = owner; id < subject->list->sprites[owner].subtree_end; id++) {
        if (subject->graph->icon_draws[id] == NO_DRAW || coverage_is_mask_sprite(subject->coverage, id))
            continue;
        struct subject icon;
        subject_init(&icon, subject->composed, &(struct sprite_range){id, id + 1}, 1);
        const struct mask pixels = sparse_mask_flatten(icon.arena, &icon.total, outside.box);
        mask_subtract(&outside, &pixels);
        subject_clear(&icon);
    }
    return !mask_is_empty(&outside);
}

/* A blocker is black on the plane of the glows, or is on a lower plane that masks theirs. */
static bool is_blocker(const struct sprite *sprite, int32_t glow_plane)
{
    struct point first;
    if (sprite->appearance->plane != glow_plane || !sprite->cel || !mask_find_first(&sprite->cel->alpha_mask, &first))
        return sprite->appearance->plane <= glow_plane;
    const struct color_matrix matrix = appearance_get_color_matrix(sprite->appearance->color);
    const uint32_t pixel = cel_get_row(sprite->cel, first.y)[first.x];
    float brightness = 0;
    for (size_t row = 0; row < G_N_ELEMENTS(matrix.m); row++)
        if (row >= 3 || (pixel >> (16 - 8 * row) & 0xff))
            brightness += matrix.m[row][0] + matrix.m[row][1] + matrix.m[row][2];
    return brightness <= 0;
}

/* Returns the first descendant of the root of `id` that is, or is declared as, a blocker. */
static sprite_id find_own_blocker(const struct subject *subject, sprite_id id, int32_t glow_plane)
{
    const struct sprite *sprites = subject->list->sprites;
    const sprite_id root = render_list_get_root(subject->list, id)->sprite;
    for (id = root + 1; id < sprites[root].subtree_end; id++)
        if ((coverage_is_mask_sprite(subject->coverage, id) || sprites[id].appearance->plane == glow_plane) &&
            is_blocker(&sprites[id], glow_plane))
            return id;
    return NO_SPRITE;
}

/* A glow should not light what is drawn over its owner, and a blocker should darken only what its
 * owner covers. */
static void diagnose_blocker(const struct subject *subject, const struct mask *changed, struct note *note)
{
    const struct render_list *list = subject->list;
    const sprite_id owner = find_displayed_owner(subject, note->other);
    if (owner == NO_SPRITE || list->sprites[owner].root == list->sprites[note->sprite].root)
        return;
    const sprite_id displayed = coverage_is_mask_sprite(subject->coverage, note->sprite)
                                    ? find_displayed_owner(subject, note->sprite)
                                    : note->sprite;
    const bool is_over_owner = displayed != NO_SPRITE && is_drawn_over(list, displayed, owner);
    if (note->brightness_sign > 0 && is_over_owner) {
        const sprite_id blocker = find_own_blocker(subject, note->sprite, list->sprites[note->other].plane);
        note->blocker_status = blocker == NO_SPRITE ? BLOCKER_MISSING : BLOCKER_INEFFECTIVE;
        add_related_sprite(note, owner);
        add_related_sprite(note, blocker);
    } else if (note->brightness_sign < 0 && (is_over_owner || is_outside_owner(subject, owner, changed))) {
        note->blocker_status = is_over_owner ? BLOCKER_OUT_OF_ORDER : BLOCKER_OUTSIDE_OWNER;
        add_related_sprite(note, owner);
    }
}

static void add_masked_by_note(const struct mask_search *search, const struct sprite_range *range,
                               const struct frame_difference *difference)
{
    const struct subject *subject = search->subject;
    g_autoptr(GArray) readers = collect_map_readers(subject, range, 1);
    const struct draw_call *reader = &subject->graph->draws[select_main_reader(subject, readers)];
    struct note note = {.kind = NOTE_MASKED_BY,
                        .sprite = search->explanation->subject,
                        .other = range->first,
                        .filter = reader->filter_step->filter,
                        .reader = reader->sprite};
    set_note_effect(&note, difference);
    if (subject->list->sprites[reader->sprite].removal_cause == CAUSE_PLANE_MASTER)
        diagnose_blocker(subject, &difference->pixels, &note);
    explanation_add_note(search->explanation, note);
}

/* Overlapping masks may each be redundant, and have an effect only together. */
static void add_redundant_masks(const struct mask_search *search, const GArray *redundant)
{
    const struct sprite_range *ranges = &g_array_index(redundant, struct sprite_range, 0);
    const struct frame_difference joint = measure_candidates(search, ranges, redundant->len);
    for (guint i = 0; i < redundant->len && !mask_is_empty(&joint.pixels); i++) {
        struct arena *arena = search->subject->arena;
        const struct influence influence = influence_compute(arena, search->subject->composed, &ranges[i], 1);
        const struct frame_difference shared = {mask_intersect(arena, &joint.pixels, &influence.pixels),
                                                joint.brightness, joint.is_latent};
        if (!mask_is_empty(&shared.pixels))
            add_masked_by_note(search, &ranges[i], &shared);
    }
}

static void add_masked_by_notes(struct explanation *explanation, const struct subject *subject)
{
    g_autofree bool *muted = g_new(bool, subject->list->sprite_count);
    g_autofree bool *muted_with_subject = g_new(bool, subject->list->sprite_count);
    const struct mask_search search = {
        explanation, subject, sparse_mask_flatten(subject->arena, &subject->total, subject->composed->required_area),
        muted, muted_with_subject};
    g_autoptr(GArray) candidates = collect_candidates(&search);
    g_autoptr(GArray) redundant = g_array_new(FALSE, FALSE, sizeof(struct sprite_range));
    for (guint i = 0; i < candidates->len; i++) {
        const struct sprite_range *range = &g_array_index(candidates, struct sprite_range, i);
        const struct frame_difference difference = measure_candidates(&search, range, 1);
        const bool is_own = subject_contains(subject, range->first);
        /* NOTE_MASK already reports the subject's own blocker. */
        if (!mask_is_empty(&difference.pixels) && !(is_own && difference.brightness < 0))
            add_masked_by_note(&search, range, &difference);
        else if (!is_own)
            g_array_append_vals(redundant, range, 1);
    }
    if (redundant->len > 1)
        add_redundant_masks(&search, redundant);
}

/* Cites the code that determines the blockers of the subject, if a glow shows through it. */
static void add_blocker_setting_notes(struct explanation *explanation, const struct subject *subject)
{
    const struct world *world = subject->list->world;
    bool lets_glow_through = false;
    for (guint i = 0; i < explanation->notes->len; i++) {
        const enum blocker_status status = g_array_index(explanation->notes, struct note, i).blocker_status;
        lets_glow_through |= status == BLOCKER_MISSING || status == BLOCKER_INEFFECTIVE;
    }
    if (!lets_glow_through || !world->ops->get_blocker_settings)
        return;
    g_autoptr(GArray) origins = g_array_new(FALSE, FALSE, sizeof(struct origin));
    const char *advice = world->ops->get_blocker_settings(world->context, explanation->path.atom, origins);
    for (guint i = 0; i < origins->len; i++) {
        const struct origin *origin = &g_array_index(origins, struct origin, i);
        explanation_add_note(explanation,
                             (struct note){.kind = NOTE_BLOCKER_SETTING,
                                           .sprite = explanation->subject,
                                           .other = NO_SPRITE,
                                           .text = i == 0 ? intern_string(world->vars.pool, advice) : nullptr,
                                           .origin = intern_bytes(world->vars.pool, origin, sizeof *origin)});
    }
}

void explanation_add_mask_notes(struct explanation *explanation, const struct subject *subject)
{
    if (!subject->list->render_targets || explanation->verdict.total == 0)
        return;
    add_reader_notes(explanation, subject);
    add_masked_by_notes(explanation, subject);
    add_blocker_setting_notes(explanation, subject);
}
