#include "engine/query/search/watch_condition.h"

#include "engine/explain/explanation.h"
#include "engine/world/animation/animation.h"

#include <string.h>

void watch_condition_destroy(struct watch_condition *condition)
{
    if (!condition)
        return;
    sprite_tracker_clear(&condition->sprite);
    arena_destroy(condition->arena);
    g_free(condition);
}

static bool sample_explanation(struct watch_condition *condition, const struct world *world, struct watch_value *sample,
                               GError **error)
{
    const bool is_verdict = condition->kind == WATCH_VERDICT;
    if (!sprite_tracker_resolve(&condition->sprite, world, nullptr)) {
        sample->number = is_verdict ? VERDICT_HIDDEN : condition->cause == CAUSE_ABSENT;
        return true;
    }
    const struct world pruned_world = world_skip_removed_atoms(world);
    if (is_verdict) {
        struct verdict verdict;
        const bool is_computed = explanation_compute_verdict(&pruned_world, &condition->sprite.path, &verdict, error);
        sample->number = verdict.kind;
        return is_computed;
    }
    g_autoptr(explanation_type) explanation = explanation_create_brief(&pruned_world, &condition->sprite.path, error);
    for (guint i = 0; explanation && i < explanation->causes->len; i++)
        if (g_array_index(explanation->causes, struct cause, i).kind == condition->cause)
            sample->number = true;
    return explanation != nullptr;
}

static bool sample_pixel(struct point pixel, const struct world *world, struct watch_value *sample, GError **error)
{
    const struct rect box = rect_from_size(pixel.x, pixel.y, 1, 1);
    sample->exists = rect_contains_rect(settings_get_screen_box(&world->settings), box);
    if (!sample->exists)
        return true;
    const struct world pruned_world = world_skip_removed_atoms(world);
    g_autoptr(composed_frame_type) composed = composed_frame_create(&pruned_world, box, error);
    if (!composed)
        return false;
    struct surface surface = surface_create(box);
    composed_frame_paint(composed, SCREEN_VISUAL, &surface);
    sample->number = color_unpremultiply(*surface_get_pixel(&surface, pixel.x, pixel.y));
    surface_destroy(&surface);
    return true;
}

static bool sample_sprite(struct sprite_tracker *tracker, const struct world *world, struct watch_value *sample)
{
    struct animated_appearance storage;
    const struct appearance *appearance = sprite_tracker_resolve(tracker, world, nullptr)
                                              ? world_evaluate_appearance(world, &tracker->path, &storage)
                                              : nullptr;
    if (!appearance || !world_get_atom(world, tracker->path.atom, &sample->atom))
        return false;
    sample->appearance = animation_intern_values(world->vars.pool, appearance);
    /* A killed atom retains its vars and flags, as `show` and `windows` report them. */
    return sample->atom.status != ATOM_STATUS_NOT_SPAWNED && sample->atom.status != ATOM_STATUS_DELETED;
}

bool watch_condition_sample(struct watch_condition *condition, const struct world *world, struct watch_value *sample,
                            GError **error)
{
    *sample = (struct watch_value){.exists = true, .settings = world->settings};
    switch (condition->kind) {
    case WATCH_VERDICT:
    case WATCH_CAUSE:
        return sample_explanation(condition, world, sample, error);
    case WATCH_PIXEL:
        return sample_pixel(condition->pixel, world, sample, error);
    case WATCH_FLAG:
        sample->number =
            sample_sprite(&condition->sprite, world, sample) && (sample->atom.flags & (int)condition->flag);
        break;
    case WATCH_VAR:
        sample->exists = !condition->sprite.name || sample_sprite(&condition->sprite, world, sample);
        break;
    case WATCH_NUMBER:
        sample->exists =
            world->ops->get_number && world->ops->get_number(world->context, condition->number_name, &sample->number);
        break;
    }
    return true;
}

static struct var_target make_var_target(struct watch_value *sample)
{
    return (struct var_target){&sample->appearance, &sample->atom, &sample->settings};
}

static bool values_differ(const struct watch_condition *condition, struct watch_value previous,
                          struct watch_value current)
{
    if (!previous.exists || !current.exists)
        return previous.exists != current.exists;
    if (condition->kind != WATCH_VAR)
        return previous.number != current.number;
    const struct var_target previous_target = make_var_target(&previous), current_target = make_var_target(&current);
    return !var_equal(&previous_target, &current_target, condition->var);
}

/* `order` is negative, zero or positive, as from strcmp. */
static bool satisfies_comparison(enum comparison_op op, int order)
{
    static const bool TRUTH_TABLE[][3] = {
        [COMPARISON_EQUAL] = {false, true, false},   [COMPARISON_NOT_EQUAL] = {true, false, true},
        [COMPARISON_LESS] = {true, false, false},    [COMPARISON_LESS_EQUAL] = {true, true, false},
        [COMPARISON_GREATER] = {false, false, true}, [COMPARISON_GREATER_EQUAL] = {false, true, true},
    };
    return TRUTH_TABLE[op][1 + (order > 0) - (order < 0)];
}

static bool compare_numbers(enum comparison_op op, double a, double b)
{
    return satisfies_comparison(op, (a > b) - (a < b));
}

/* Lists, and values of different kinds, can be compared only for equality. */
static bool compare_values(enum comparison_op op, const struct document_value *a, const struct document_value *b)
{
    if (a->kind == VALUE_NUMBER && b->kind == VALUE_NUMBER)
        return compare_numbers(op, a->number, b->number);
    if (a->kind == VALUE_TEXT && b->kind == VALUE_TEXT)
        return satisfies_comparison(op, strcmp(a->text, b->text));
    g_autoptr(GString) first = g_string_new(nullptr);
    g_autoptr(GString) second = g_string_new(nullptr);
    document_value_format(first, a);
    document_value_format(second, b);
    return op == (g_string_equal(first, second) ? COMPARISON_EQUAL : COMPARISON_NOT_EQUAL);
}

/* "red" equals "#f00", and a null color equals white. */
static bool is_same_color(const struct color *a, const struct color *b)
{
    static const struct color NO_COLOR = {.rgb = COLOR_WHITE};
    a = a ? a : &NO_COLOR;
    b = b ? b : &NO_COLOR;
    return a->matrix == b->matrix && (a->matrix || a->rgb == b->rgb);
}

static bool compare_var(const struct watch_condition *condition, struct watch_value current)
{
    if (watch_condition_is_color(condition)) {
        const struct color *color =
            condition->var == VAR_COLOR ? current.appearance.color : current.settings.viewer.color;
        return satisfies_comparison(condition->op, !is_same_color(color, condition->color));
    }
    const struct var_target target = make_var_target(&current);
    g_autoptr(arena_type) arena = arena_create();
    const struct document_value value = var_read(arena, &target, condition->var);
    return compare_values(condition->op, &value, &condition->operand);
}

bool watch_condition_is_true(const struct watch_condition *condition, const struct watch_value *previous,
                             const struct watch_value *current)
{
    if (condition->op == COMPARISON_CHANGES)
        return previous && values_differ(condition, *previous, *current);
    if (!current->exists)
        return false;
    return condition->kind == WATCH_VAR ? compare_var(condition, *current)
                                        : compare_numbers(condition->op, current->number, condition->operand.number);
}

void watch_condition_format_value(GString *out, const struct watch_condition *condition,
                                  const struct watch_value *sample)
{
    struct watch_value copy = *sample;
    const struct var_target target = make_var_target(&copy);
    char color[COLOR_TEXT_SIZE];
    if (!sample->exists) {
        g_string_append(out, "absent");
    } else if (condition->kind == WATCH_VERDICT) {
        g_string_append(out, verdict_get_name((enum verdict_kind)sample->number));
    } else if (condition->kind == WATCH_VAR) {
        var_format(out, &target, condition->var);
    } else if (condition->kind == WATCH_PIXEL) {
        color_format((uint32_t)sample->number, color);
        g_string_append(out, color);
    } else if (condition->kind == WATCH_NUMBER) {
        document_value_format(out, &(struct document_value){.kind = VALUE_NUMBER, .number = sample->number});
    } else {
        g_string_append(out, sample->number != 0 ? "true" : "false");
    }
}
