#include "engine/query/fix/candidate_edit.h"

#include "engine/explain/attribution/attribution.h"
#include "engine/render_list/sprite_lookup.h"

#include <string.h>

enum {
    MAX_CAUSES = 8, /* examined per explanation, besides those of draw order */
    OWNER_COST = 2,
    UNRELATED_SPRITE_COST = 4,
};

static int get_target_cost(const struct candidate_generator *generator, sprite_id sprite)
{
    const sprite_id subject = generator->explanation->subject;
    if (sprite == NO_SPRITE)
        return UNRELATED_SPRITE_COST;
    if (render_list_is_descendant(generator->list, subject, sprite))
        return sprite != subject;
    return render_list_is_descendant(generator->list, sprite, subject) ? OWNER_COST : UNRELATED_SPRITE_COST;
}

static struct origin get_edit_origin(const struct render_list *list, sprite_id sprite, enum var var)
{
    if (sprite == NO_SPRITE)
        return world_get_setting_origin(list->world, var);
    const struct origin origin = render_list_get_origin(list, sprite, var);
    return origin.kind == ORIGIN_DEFAULT ? render_list_get_origin(list, sprite, VAR_NONE) : origin;
}

static void add_candidate(struct candidate_generator *generator, const struct candidate_edit *candidate)
{
    for (guint i = 0; i < generator->candidates->len; i++) {
        struct candidate_edit *existing = generator->candidates->pdata[i];
        if (strcmp(existing->text, candidate->text) == 0) {
            existing->cost = MIN(existing->cost, candidate->cost);
            return;
        }
    }
    g_ptr_array_add(generator->candidates, arena_memdup(generator->arena, candidate, sizeof *candidate));
}

static bool reorders_shared_plane(const struct render_list *list, sprite_id sprite, enum var var)
{
    return (var == VAR_PLANE || var == VAR_LAYER) &&
           (list->sprites[sprite].removal_cause == CAUSE_PLANE_MASTER || sprite_is_plane_relay(list, sprite));
}

/* Returns whether `sprite` is drawn to a map, or is the master of a plane that is. */
static bool is_part_of_mask(const struct candidate_generator *generator, sprite_id sprite)
{
    struct composed_frame *composed = generator->explanation->composed;
    const struct coverage *coverage = composed_frame_get_coverage(composed);
    if (!generator->list->render_targets || render_list_get_owned_group(generator->list, sprite) == NO_GROUP)
        return coverage_is_mask_sprite(coverage, sprite);
    for (render_pass_id id = 0; id < composed->graph->pass_count; id++)
        if (composed->graph->passes[id].owner == sprite)
            return pass_usage_is_mask(&coverage->pass_usages[id]);
    return false;
}

/* Returns whether an edit of `var` would stop `sprite` from being the mask that it is meant to be.
 * An atom that is on a mask's plane by itself may be there by mistake. */
static bool breaks_mask(const struct candidate_generator *generator, sprite_id sprite, enum var var)
{
    const struct sprite *entry = &generator->list->sprites[sprite];
    const bool is_shared = entry->removal_cause == CAUSE_PLANE_MASTER || sprite_is_plane_relay(generator->list, sprite);
    const bool changes_role = var == VAR_RENDER_TARGET ||
                              (var == VAR_PLANE && (is_shared || entry->role != ROLE_ROOT)) ||
                              (is_shared && (var == VAR_FILTERS || var == VAR_COLOR));
    const struct explanation *explanation = generator->explanation;
    const bool is_subject_mask = explanation->icon_count > 0 && explanation->mask_icon_count == explanation->icon_count;
    return changes_role && ((is_shared && is_subject_mask) || is_part_of_mask(generator, sprite));
}

/* `layer` represents the order of the calls. */
static bool is_draw_call_argument(enum var var)
{
    return var_get_scope(var) <= SCOPE_ATOM && var != VAR_PLANE && var != VAR_APPEARANCE_FLAGS &&
           var != VAR_VIS_FLAGS && var != VAR_TILE && var != VAR_ICON_STATE && var != VAR_FILTERS;
}

void propose_edit(struct candidate_generator *generator, int cost, sprite_id sprite, enum var var, const char *format,
                  ...)
{
    /* A game's author cannot set a layer, nor renumber an object with one command. */
    const struct world *world = generator->list->world;
    if (!world_supports_var(world, var) || (world->traits.has_draw_passes && var == VAR_NUMBER))
        return;
    if (world->traits.has_draw_calls && !is_draw_call_argument(var))
        return;
    if (sprite != NO_SPRITE && sprite_is_attachment(&generator->list->sprites[sprite]))
        sprite = generator->list->sprites[sprite].parent;
    if (sprite != NO_SPRITE && breaks_mask(generator, sprite, var))
        return;
    struct candidate_edit candidate = {.atom = NO_ATOM,
                                       .var = var,
                                       .origin = get_edit_origin(generator->list, sprite, var),
                                       .cost = cost + get_target_cost(generator, sprite)};
    g_autoptr(GString) text = g_string_new(var_scope_get_name(var_get_scope(var)));
    if (sprite != NO_SPRITE) {
        candidate.atom = generator->list->sprites[sprite].atom;
        candidate.is_nonlocal = reorders_shared_plane(generator->list, sprite, var) ||
                                (var == VAR_PLANE && is_part_of_mask(generator, sprite));
        render_list_format_id(generator->list, sprite, text);
    }
    g_string_append_printf(text, ".%s", var_get_name(var));
    candidate.target = arena_strndup(generator->arena, text->str, text->len);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(g_string_append_c(text, '='), format, arguments);
    va_end(arguments);
    candidate.text = arena_strndup(generator->arena, text->str, text->len);
    add_candidate(generator, &candidate);
}

static bool has_value(const struct render_list *list, sprite_id sprite, enum var var, const struct var_target *target)
{
    struct settings settings = list->world->settings;
    if (sprite == NO_SPRITE)
        return var_equal(&(struct var_target){.settings = &settings}, target, var);
    struct appearance appearance = *list->sprites[sprite].appearance;
    struct atom atom = render_list_get_root(list, sprite)->atom;
    return var_equal(&(struct var_target){&appearance, &atom, &settings}, target, var);
}

void propose_value(struct candidate_generator *generator, int cost, sprite_id sprite, enum var var,
                   const struct var_target *target)
{
    if (has_value(generator->list, sprite, var, target))
        return;
    g_autoptr(GString) value = g_string_new(nullptr);
    var_format(value, target, var);
    propose_edit(generator, cost, sprite, var, "%s", value->str);
}

void propose_text(struct candidate_generator *generator, int cost, sprite_id sprite, enum var var, const char *text)
{
    /* All text vars are formatted identically, so `name` substitutes for `var`. */
    struct appearance appearance = {.name = text};
    g_autoptr(GString) value = g_string_new(nullptr);
    var_format(value, &(struct var_target){.appearance = &appearance}, VAR_NAME);
    propose_edit(generator, cost, sprite, var, "%s", value->str);
}

void propose_flags(struct candidate_generator *generator, int cost, sprite_id sprite, enum var var, int32_t added,
                   int32_t removed)
{
    struct appearance appearance = *generator->list->sprites[sprite].appearance;
    int32_t *flags = var == VAR_VIS_FLAGS ? &appearance.vis_flags : &appearance.appearance_flags;
    *flags = (*flags | added) & ~removed;
    propose_value(generator, cost, sprite, var, &(struct var_target){.appearance = &appearance});
}

void propose_group_exit(struct candidate_generator *generator, int cost, int32_t flags)
{
    const struct render_list *list = generator->list;
    const sprite_id subject = generator->explanation->subject;
    const group_id group = render_list_get_container(list, subject);
    if (group == NO_GROUP || list->groups[group].kind != GROUP_KEEP_TOGETHER)
        return;
    propose_flags(generator, cost, subject, VAR_APPEARANCE_FLAGS, KEEP_APART | flags, 0);
    if (!flags)
        propose_flags(generator, cost + 1, list->groups[group].owner, VAR_APPEARANCE_FLAGS, 0, KEEP_TOGETHER);
}

/* The explanation of an owner without an icon reports only that, but the user may be looking for
 * its descendants. */
static void propose_for_removed_descendants(struct candidate_generator *generator)
{
    const struct explanation *explanation = generator->explanation;
    const sprite_id end = generator->list->sprites[explanation->subject].subtree_end;
    if (explanation->verdict.total > 0 || explanation->path.component != COMPONENT_ALL)
        return;
    for (sprite_id id = explanation->subject + 1; id < MIN(end, explanation->subject + MAX_CAUSES); id++) {
        const struct cause cause = cause_from_removed_sprite(generator->list, id);
        propose_for_cause(generator, &cause);
    }
}

static gint compare_costs(gconstpointer first, gconstpointer second)
{
    const struct candidate_edit *const *a = first, *const *b = second;
    return (*a)->cost - (*b)->cost;
}

GPtrArray *candidate_edits_generate(struct arena *arena, const struct explanation *explanation)
{
    struct candidate_generator generator = {explanation, explanation->composed->list, arena, g_ptr_array_new()};
    for (guint i = 0, examined_count = 0; i < explanation->causes->len && examined_count < MAX_CAUSES; i++) {
        const struct cause *cause = &g_array_index(explanation->causes, struct cause, i);
        examined_count += cause->kind != CAUSE_COVERED;
        propose_for_cause(&generator, cause);
    }
    (generator.list->world->traits.has_draw_calls ? propose_draw_order : propose_order)(&generator);
    propose_for_settings(&generator);
    propose_for_removed_descendants(&generator);
    g_ptr_array_sort(generator.candidates, compare_costs);
    return generator.candidates;
}
