/* Finds what wrote the priorities against which the subject failed the priority test. */
#include "engine/explain/attribution/attribution.h"
#include "engine/explain/coverage/occluder_index.h"
#include "engine/paint/painter.h"

struct priority_query {
    struct cause_accumulator *accumulator;
    const struct draw_call *draw;
    const struct mask *priority_failed;
    /* The failed pixels that were decided on their own rows, and those under a control line. */
    struct mask direct, under_control_line;
    /* Sprites never change a control line, so the initial priorities determine the deciding row. */
    struct priority_screen initial_priorities;
};

/* The pixels that failed against one writer: [0] on their own rows, [1] under a control line. */
struct priority_failure {
    int end_row; /* the masks end above this row */
    struct mask masks[2];
    struct point deciding_pixels[2]; /* the first deciding pixel of each mask */
    int priority[2];
};

static void add_failed_pixel(const struct priority_query *query, struct priority_failure *failure,
                             struct point position, int row, int priority)
{
    const size_t is_under_control_line = row != position.y;
    if (!failure->masks[is_under_control_line].bits) {
        const struct rect box = query->priority_failed->box;
        failure->masks[is_under_control_line] =
            mask_create(query->accumulator->subject->arena,
                        (struct rect){box.x0, position.y, box.x1, MIN(failure->end_row, box.y1)});
        failure->deciding_pixels[is_under_control_line] = (struct point){position.x, row};
        failure->priority[is_under_control_line] = priority;
    }
    mask_set_bit(&failure->masks[is_under_control_line], position.x, position.y);
}

static void record_failure(const struct priority_query *query, const struct priority_failure *failure,
                           struct cause cause)
{
    for (size_t is_under_control_line = 0; is_under_control_line < G_N_ELEMENTS(failure->masks);
         is_under_control_line++) {
        cause.is_under_control_line = is_under_control_line;
        cause.deciding_pixel = failure->deciding_pixels[is_under_control_line];
        cause.screen_priority = failure->priority[is_under_control_line];
        struct cause *details = cause_accumulator_add(query->accumulator, &cause, query->draw->target,
                                                      &failure->masks[is_under_control_line]);
        if (details && !cause.is_from_background)
            cause_set_origin(details, query->accumulator->subject->list, cause.cause_sprite, VAR_PRIORITY);
    }
}

/* Advances `position` to the next failed pixel, and sets `row` to the row that decided there. Start
 * one pixel to the left of the box's top left. */
static bool find_next_failure(const struct priority_query *query, const struct mask *priority_failed,
                              struct point *position, int *row)
{
    const struct rect box = priority_failed->box;
    for (position->x++; position->y < box.y1; position->y++, position->x = box.x0)
        for (; position->x < box.x1; position->x++)
            if (mask_test_bit(priority_failed, position->x, position->y)) {
                *row = priority_find_effective_row(&query->initial_priorities, position->x, position->y);
                if (*row < query->initial_priorities.box.y1)
                    return true;
            }
    return false;
}

static struct point get_scan_start(const struct mask *priority_failed)
{
    return (struct point){priority_failed->box.x0 - 1, priority_failed->box.y0};
}

static struct origin get_background_origin(const struct world *world, int x, int y)
{
    const struct background_image *background = world->background;
    x += world->settings.screen.camera[0];
    y += world->settings.screen.camera[1];
    if (!background || !background->get_priority_origin ||
        !rect_contains_point(rect_from_size(0, 0, background->width, background->height), x, y))
        return (struct origin){.kind = ORIGIN_DEFAULT};
    return background->get_priority_origin(background, x, y);
}

/* Each picture command that has an origin is a separate cause. Also splits the failed pixels into
 * `direct` and `under_control_line`. */
static void attribute_to_background(struct priority_query *query)
{
    const struct world *world = query->accumulator->subject->list->world;
    /* The origin may change several times in each row, and each change allocates masks of this height. */
    enum { MAX_ROWS = 16 };
    struct cause cause = cause_from_kind(CAUSE_PRIORITY);
    cause.is_from_background = true;
    struct priority_failure failure = {.end_row = INT_MIN};
    struct point position = get_scan_start(query->priority_failed);
    int row;
    while (find_next_failure(query, query->priority_failed, &position, &row)) {
        mask_set_bit(row == position.y ? &query->direct : &query->under_control_line, position.x, position.y);
        const int priority = *priority_screen_get_cell(&query->initial_priorities, position.x, row);
        if (priority_is_sufficient(query->draw->priority, priority))
            continue;
        const struct origin origin = get_background_origin(world, position.x, row);
        if (origin.detail != cause.origin.detail || position.y >= failure.end_row) {
            record_failure(query, &failure, cause);
            failure = (struct priority_failure){.end_row = position.y + MAX_ROWS};
        }
        if (!failure.masks[0].bits && !failure.masks[1].bits)
            cause.origin = origin;
        add_failed_pixel(query, &failure, position, row, priority);
    }
    record_failure(query, &failure, cause);
}

static struct priority_failure compute_direct_failure(const struct priority_query *query,
                                                      const struct draw_masks *masks, int priority)
{
    struct arena *arena = query->accumulator->subject->arena;
    struct mask drawn = mask_create(arena, query->direct.box);
    mask_union(&drawn, &masks->drawn);
    mask_union(&drawn, &masks->no_destination);
    struct priority_failure failure = {.masks[0] = mask_intersect(arena, &drawn, &query->direct),
                                       .priority[0] = priority};
    return mask_find_first(&failure.masks[0], &failure.deciding_pixels[0]) ? failure : (struct priority_failure){};
}

static void attribute_to_sprite(const struct priority_query *query, draw_call_id writer)
{
    const struct subject *subject = query->accumulator->subject;
    const struct draw_call *draw = &subject->graph->draws[writer];
    const struct sprite *sprites = subject->list->sprites;
    if (priority_is_sufficient(query->draw->priority, draw->priority) ||
        sprites[draw->sprite].draw_index > sprites[query->draw->sprite].draw_index)
        return;
    const struct draw_masks masks = coverage_get_draw_masks(subject->coverage, writer);
    struct priority_failure failure = compute_direct_failure(query, &masks, draw->priority);
    failure.end_row = INT_MAX;
    struct point position = get_scan_start(&query->under_control_line);
    int row;
    while (find_next_failure(query, &query->under_control_line, &position, &row))
        if (mask_test_bit(&masks.drawn, position.x, row) || mask_test_bit(&masks.no_destination, position.x, row))
            add_failed_pixel(query, &failure, position, row, draw->priority);
    struct cause cause = cause_from_kind(CAUSE_PRIORITY);
    cause.cause_sprite = draw->sprite;
    record_failure(query, &failure, cause);
}

/* Sprites drawn consecutively at one priority fail against the same writers, so each pixel is
 * queried only for the first of them. */
static struct mask extract_untested_pixels(struct cause_accumulator *accumulator, draw_call_id id,
                                           const struct mask *priority_failed)
{
    const struct draw_call *draws = accumulator->subject->graph->draws;
    const draw_call_id last = accumulator->last_tested;
    if (last == NO_DRAW || id != last + 1 || draws[id].target != draws[last].target ||
        draws[id].priority != draws[last].priority)
        sparse_mask_clear(&accumulator->priority_failed);
    accumulator->last_tested = id;
    const struct mask already_tested = sparse_mask_intersect_mask(&accumulator->priority_failed, priority_failed);
    struct mask untested = mask_crop(accumulator->subject->arena, priority_failed, priority_failed->box);
    mask_subtract(&untested, &already_tested);
    sparse_mask_add(&accumulator->priority_failed, priority_failed);
    return untested;
}

void attribute_priority(struct cause_accumulator *accumulator, const struct placed_mask *placed,
                        const struct mask *priority_failed)
{
    const struct subject *subject = accumulator->subject;
    const struct mask untested = extract_untested_pixels(accumulator, placed->draw, priority_failed);
    if (mask_is_empty(&untested))
        return;
    struct priority_query query = {accumulator,
                                   &subject->graph->draws[placed->draw],
                                   &untested,
                                   mask_create(subject->arena, untested.box),
                                   mask_create(subject->arena, untested.box),
                                   paint_create_priority_screen(subject->list->world, untested.box)};
    attribute_to_background(&query);
    if (mask_is_empty(&query.under_control_line))
        query.under_control_line = (struct mask){};
    struct spatial_grid_iterator iterator = spatial_grid_query(
        accumulator->max_occluders == SIZE_MAX ? coverage_get_priority_draws(subject->coverage)
                                               : coverage_get_distinct_priority_draws(subject->coverage),
        query.initial_priorities.box, 0);
    for (uint32_t writer; spatial_grid_next(&iterator, &writer);)
        attribute_to_sprite(&query, writer);
    g_free(query.initial_priorities.values);
}
