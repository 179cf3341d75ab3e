#include "engine/explain/explanation.h"

#include "engine/explain/attribution/attribution.h"
#include "engine/explain/explanation_notes.h"
#include "engine/explain/mask_notes.h"
#include "engine/explain/overlap_notes.h"
#include "engine/explain/setting_notes.h"
#include "engine/explain/visibility_notes.h"
#include "engine/render_list/sprite_lookup.h"

static GArray *find_instances(struct explanation *explanation)
{
    const struct render_list *list = explanation->composed->list;
    const struct appearance_path *path = &explanation->path;
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(struct sprite_range));
    explanation->subject = NO_SPRITE;
    for (sprite_id id = render_list_find_sprite(list, path, 0); id != NO_SPRITE;
         id = render_list_find_sprite(list, path, list->sprites[id].subtree_end)) {
        const struct sprite_range range = {id,
                                           path->component == COMPONENT_ALL ? list->sprites[id].subtree_end : id + 1};
        g_array_append_val(ranges, range);
        if (explanation->subject == NO_SPRITE ||
            (list->sprites[explanation->subject].is_culled && !list->sprites[id].is_culled))
            explanation->subject = id;
    }
    explanation->instance_count = ranges->len;
    return ranges;
}

static struct rect get_subject_box(const struct explanation *explanation, const struct subject *subject)
{
    const struct sprite *sprite = &subject->list->sprites[explanation->subject];
    if (explanation->verdict.total > 0)
        return subject->total.box;
    return sprite->removal_cause == CAUSE_ABSENT ? (struct rect){} : sprite->box;
}

static void store_masks(struct explanation *explanation, const struct subject *subject)
{
    explanation->visible_mask =
        sparse_mask_flatten(explanation->arena, &subject->visible, explanation->composed->required_area);
    explanation->hidden_mask =
        sparse_mask_flatten(explanation->arena, &subject->total, explanation->composed->required_area);
    mask_subtract(&explanation->hidden_mask, &explanation->visible_mask);
}

/* Computes the verdict and returns the subject's sprite ranges. On success, the caller clears
 * `subject` and then frees the result. */
static GArray *measure_subject(struct explanation *explanation, struct subject *subject, GError **error)
{
    g_autoptr(GArray) ranges = find_instances(explanation);
    if (ranges->len == 0) {
        g_autoptr(GString) name = g_string_new(nullptr);
        world_format_name(&explanation->composed->world, &explanation->path, name);
        error_set(error, "there is no %s in this frame", name->str);
        return nullptr;
    }
    subject_init(subject, explanation->composed, &g_array_index(ranges, struct sprite_range, 0), ranges->len);
    explanation->verdict = subject_get_verdict(subject);
    return g_steal_pointer(&ranges);
}

bool explanation_compute_verdict(const struct world *world, const struct appearance_path *path, struct verdict *verdict,
                                 GError **error)
{
    struct explanation explanation = {
        .composed = composed_frame_create_with_subject(world, (struct rect){}, path->atom, error), .path = *path};
    struct subject subject;
    g_autoptr(GArray) ranges = explanation.composed ? measure_subject(&explanation, &subject, error) : nullptr;
    if (ranges)
        subject_clear(&subject);
    composed_frame_unref(explanation.composed);
    *verdict = explanation.verdict;
    return ranges != nullptr;
}

static bool fill_explanation(struct explanation *explanation, bool is_brief, GError **error)
{
    struct subject subject;
    g_autoptr(GArray) ranges = measure_subject(explanation, &subject, error);
    if (!ranges)
        return false;
    attribute_subject(&subject, explanation->subject, SIZE_MAX, explanation->causes);
    explanation->box = get_subject_box(explanation, &subject);
    explanation->icon_count = subject.icon_count;
    explanation->mask_icon_count = subject.mask_icon_count;
    explanation_add_relay_notes(explanation, &subject);
    if (!is_brief) {
        store_masks(explanation, &subject);
        explanation_add_mask_notes(explanation, &subject);
        explanation_add_setting_notes(explanation, &subject);
        explanation_add_overlaps(explanation, &subject);
        explanation_add_visibility_notes(explanation, &subject);
        explanation_collect_notes(explanation, &subject);
    }
    subject_clear(&subject);
    return true;
}

/* Takes ownership of `composed`, which is null after an error. */
static struct explanation *create_from_frame(struct composed_frame *composed, const struct appearance_path *path,
                                             bool is_brief, GError **error)
{
    if (!composed)
        return nullptr;
    g_autoptr(explanation_type) explanation = g_new0(struct explanation, 1);
    explanation->composed = composed;
    explanation->path = *path;
    explanation->arena = arena_create();
    explanation->causes = g_array_new(FALSE, FALSE, sizeof(struct cause));
    explanation->occluded_sprites = g_array_new(FALSE, FALSE, sizeof(struct occluded_sprite));
    explanation->notes = g_array_new(FALSE, FALSE, sizeof(struct note));
    return fill_explanation(explanation, is_brief, error) ? g_steal_pointer(&explanation) : nullptr;
}

struct explanation *explanation_create_near(const struct world *world, const struct appearance_path *path,
                                            struct rect area, GError **error)
{
    return create_from_frame(composed_frame_create_with_subject(world, area, path->atom, error), path, false, error);
}

struct explanation *explanation_create_in_frame(struct composed_frame *composed, const struct appearance_path *path,
                                                GError **error)
{
    const bool covers_screen = rect_equal(composed->required_area, settings_get_screen_box(&composed->world.settings));
    return covers_screen && render_list_find_sprite(composed->list, path, 0) != NO_SPRITE
               ? create_from_frame(composed_frame_ref(composed), path, false, error)
               : explanation_create(&composed->world, path, error);
}

struct explanation *explanation_create(const struct world *world, const struct appearance_path *path, GError **error)
{
    return explanation_create_near(world, path, (struct rect){}, error);
}

struct explanation *explanation_create_brief(const struct world *world, const struct appearance_path *path,
                                             GError **error)
{
    return create_from_frame(composed_frame_create_with_subject(world, (struct rect){}, path->atom, error), path, true,
                             error);
}

void explanation_destroy(struct explanation *explanation)
{
    if (!explanation)
        return;
    g_array_unref(explanation->causes);
    g_array_unref(explanation->occluded_sprites);
    g_array_unref(explanation->notes);
    composed_frame_unref(explanation->composed);
    arena_destroy(explanation->arena);
    g_free(explanation);
}

struct origin cause_get_subject_origin(const struct cause *cause, const struct render_list *list)
{
    const bool is_ordered_by_var =
        cause->kind == CAUSE_COVERED && cause->var != VAR_NONE && cause->comparison.earlier != NO_SPRITE;
    return is_ordered_by_var ? render_list_get_origin(list, cause->comparison.earlier, cause->var) : (struct origin){};
}
