#include "engine/query/fix/fix_search.h"

#include "engine/explain/subject.h"
#include "engine/paint/painter.h"
#include "engine/query/fix/fix_evaluation.h"
#include "engine/world/particles.h"

#include <string.h>

enum {
    /* The unit of work is one sprite in a render list. An evaluation costs at least
     * BASE_EVALUATION_WORK. */
    WORK_BUDGET = 40000,
    BASE_EVALUATION_WORK = 100,
    PIXELS_PER_WORK_UNIT = 256,
    STEPS_PER_WORK_UNIT = 16,
    /* A large frame gets these minimums, and fewer evaluations only if they would exceed MAX_WORK. */
    MAX_WORK = 1500000,
    SPRITE_WORK_FACTOR = 2,
    MIN_EVALUATIONS = 12,
    MIN_BRANCHES = 3,
    MAX_ROUNDS = 8,
    MAX_BEAM_WIDTH = 6,
    EVALUATIONS_PER_BEAM_SLOT = 30,
    /* A fix of at most this many vars that moves and removes nothing always ranks first. */
    SMALL_FIX_EDIT_COUNT = 3,
    /* An edit to the settings changes the entire screen, whose verdicts must then be computed. */
    MAX_PIXELS_FOR_SETTING_EDITS = 1 << 20,
};

/* Each call of fix_search_run restarts from `start`, and follows the same path through `result_cache`. */
struct fix_search {
    const struct timeline *timeline;
    const struct explanation *explanation;
    struct arena *arena;
    struct fix_search_node start;
    GHashTable *result_cache; /* like `visited`, but for all runs; its nodes are never expanded */
    unsigned visible_owners;  /* get_visible_owners of `explanation` */
    int64_t work_per_evaluation;
    guint min_evaluations;
    /* In a large frame the search is narrower, so that it can still reach the same depth. */
    guint beam_width;   /* nodes expanded per round */
    guint branch_count; /* evaluations per expanded node */
    /* The remaining fields belong to the current run. */
    gint64 deadline_us;
    bool is_past_deadline;
    bool is_interrupted; /* the deadline has passed and another evaluation was required */
    GPtrArray *nodes;    /* all evaluated nodes */
    GHashTable *visited; /* maps the joined edits to their node; null if an edit was rejected */
    int64_t work;
};

static bool contains_target(const struct fix_search_node *node, const char *target)
{
    for (size_t i = 0; i < node->count; i++)
        if (strcmp(node->edits[i]->target, target) == 0)
            return true;
    return false;
}

/* Returns whether `node` edits every var that `other` does. */
static bool includes_targets(const struct fix_search_node *node, const struct fix_search_node *other)
{
    for (size_t i = 0; i < other->count; i++)
        if (!contains_target(node, other->edits[i]->target))
            return false;
    return true;
}

static void add_edit(struct fix_search_node *node, const struct candidate_edit *edit)
{
    size_t index = node->count++;
    for (; index > 0 && strcmp(node->edits[index - 1]->target, edit->target) > 0; index--)
        node->edits[index] = node->edits[index - 1];
    node->edits[index] = edit;
    node->cost += edit->cost;
    node->is_nonlocal |= edit->is_nonlocal;
}

/* Returns an unevaluated node with the edits of `node`, except that of `target`. */
static struct fix_search_node copy_without_target(const struct fix_search_node *node, const char *target)
{
    struct fix_search_node reduced = {};
    for (size_t i = 0; i < node->count; i++)
        if (strcmp(node->edits[i]->target, target) != 0)
            add_edit(&reduced, node->edits[i]);
    return reduced;
}

static void score_node(struct fix_search_node *node, const struct explanation *explanation)
{
    enum { REMOVED_SUBJECT_SCORE = 1000 };
    const int64_t total = explanation->verdict.total;
    node->verdict = explanation->verdict;
    node->causes_hash = 0;
    for (guint i = 0; i < explanation->notes->len; i++)
        node->causes_hash += g_array_index(explanation->notes, struct note, i).kind == NOTE_RELAY_OFFSET;
    node->hidden_fraction = total ? 0 : REMOVED_SUBJECT_SCORE;
    for (guint i = 0; i < explanation->causes->len; i++) {
        const struct cause *cause = &g_array_index(explanation->causes, struct cause, i);
        const guint fields[] = {cause->kind,
                                cause->cause_sprite,
                                cause->affected_sprite,
                                cause->defining_sprite,
                                cause->var,
                                cause->comparison.rule,
                                cause->via,
                                (guint)cause->pixel_count};
        node->hidden_fraction += total ? (double)cause->pixel_count / (double)total : 0;
        for (size_t j = 0; j < G_N_ELEMENTS(fields); j++)
            node->causes_hash = node->causes_hash * 31 + fields[j];
    }
}

static int64_t estimate_replay_work(const struct fix_search *search, const struct fix_search_node *node)
{
    const struct composed_frame *composed = search->explanation->composed;
    if (!fix_evaluation_requires_replay(search->timeline, search->explanation, node->edits, node->count))
        return 0;
    return (int64_t)composed->list->sprite_count * composed->world.frame / STEPS_PER_WORK_UNIT;
}

static bool is_budget_exhausted(const struct fix_search *search)
{
    return search->is_interrupted ||
           (search->work > WORK_BUDGET && g_hash_table_size(search->visited) >= search->min_evaluations);
}

static char *make_node_key(const struct fix_search_node *node)
{
    GString *key = g_string_new(nullptr);
    for (size_t i = 0; i < node->count; i++)
        g_string_append_c(g_string_append(key, node->edits[i]->text), '\n');
    return g_string_free(key, FALSE);
}

/* Returns a bit for each of the subject's nearest owners whose own icon has a visible pixel. */
static unsigned get_visible_owners(const struct explanation *explanation)
{
    enum { MAX_OWNERS = 4 };
    const struct sprite *sprites = explanation->composed->list->sprites;
    unsigned visible_owners = 0;
    sprite_id id = sprites[explanation->subject].parent;
    for (int depth = 0; depth < MAX_OWNERS && id != NO_SPRITE; depth++, id = sprites[id].parent) {
        struct subject owner;
        subject_init(&owner, explanation->composed, &(struct sprite_range){id, id + 1}, 1);
        visible_owners |= (unsigned)(subject_get_verdict(&owner).visible > 0) << depth;
        subject_clear(&owner);
    }
    return visible_owners;
}

static bool edits_only_deciding_settings(const struct fix_search_node *node)
{
    for (size_t i = 0; i < node->count; i++)
        if (node->edits[i]->cost >= COST_RESTORE_INHERITANCE)
            return false;
    return true;
}

/* Returns false if the edits of `node` turn an image into a mask, which does not reveal it. */
static bool classify_node(const struct fix_search *search, struct fix_search_node *node,
                          const struct explanation *edited)
{
    enum { DECISIVE_DIVISOR = 3 }; /* a decisive fix reveals at least a third of the hidden pixels */
    const struct explanation *original = search->explanation;
    const struct verdict before = original->verdict;
    if (edits_only_deciding_settings(node)) {
        node->is_decisive =
            fix_search_node_is_complete(node) ||
            DECISIVE_DIVISOR * (node->verdict.visible - before.visible) >= before.total - before.visible;
    } else if (edited->icon_count == original->icon_count) {
        if (edited->mask_icon_count > original->mask_icon_count)
            return false;
        node->is_nonlocal |= edited->mask_icon_count < original->mask_icon_count;
    }
    node->is_nonlocal |= (search->visible_owners & ~get_visible_owners(edited)) != 0;
    return true;
}

static struct fix_search_node *run_evaluation(struct fix_search *search, const struct fix_search_node *candidate,
                                              const struct fix_search_node *parent)
{
    struct fix_search_node *result = nullptr;
    struct fix_evaluation evaluation;
    if (fix_evaluation_begin(&evaluation, search->timeline, search->explanation, candidate->edits, candidate->count)) {
        result = arena_memdup(search->arena, candidate, sizeof *candidate);
        score_node(result, evaluation.explanation);
        if (!classify_node(search, result, evaluation.explanation))
            result = nullptr;
        else if (parent && !fix_search_node_is_complete(result) && result->causes_hash != parent->causes_hash)
            result->next_edits = candidate_edits_generate(search->arena, evaluation.explanation);
    }
    fix_evaluation_end(&evaluation);
    search->is_past_deadline = g_get_monotonic_time() >= search->deadline_us;
    return result;
}

/* Returns null if an edit is rejected. `parent` is the node that `candidate` extends, or null if
 * the result will not be expanded. */
static struct fix_search_node *evaluate_node(struct fix_search *search, const struct fix_search_node *candidate,
                                             const struct fix_search_node *parent)
{
    g_autofree char *key = make_node_key(candidate);
    gpointer existing = nullptr;
    if (g_hash_table_lookup_extended(search->visited, key, nullptr, &existing))
        return existing;
    if (!g_hash_table_lookup_extended(search->result_cache, key, nullptr, &existing)) {
        search->is_interrupted = search->is_past_deadline;
        if (search->is_interrupted)
            return nullptr;
        existing = run_evaluation(search, candidate, parent);
        g_hash_table_insert(search->result_cache, g_strdup(key), existing);
    }
    search->work += search->work_per_evaluation + estimate_replay_work(search, candidate);
    struct fix_search_node *node = existing ? g_memdup2(existing, sizeof *node) : nullptr;
    if (node)
        g_ptr_array_add(search->nodes, node);
    g_hash_table_insert(search->visited, g_steal_pointer(&key), node);
    return node;
}

/* Returns whether the known complete fixes make `candidate` redundant. */
static bool is_dominated(const struct fix_search *search, const struct fix_search_node *candidate)
{
    size_t better_count = 0;
    for (guint i = 0; i < search->nodes->len; i++) {
        const struct fix_search_node *existing = search->nodes->pdata[i];
        if (!fix_search_node_is_complete(existing) ||
            fix_search_node_get_class(existing) > fix_search_node_get_class(candidate))
            continue;
        if (includes_targets(candidate, existing) || candidate->count > existing->count + 1 ||
            fix_search_node_get_class(candidate) > fix_search_node_get_class(existing))
            return true;
        better_count += existing->count < candidate->count ||
                        (existing->count == candidate->count && existing->cost <= candidate->cost);
    }
    return better_count >= MAX_FIXES;
}

static bool is_within_cost_limit(const struct fix_search *search, const struct candidate_edit *edit)
{
    const struct composed_frame *composed = search->explanation->composed;
    const struct rect screen = settings_get_screen_box(&composed->world.settings);
    /* With an eye, only its view is ever drawn. */
    return edit->atom != NO_ATOM || rect_equal(composed->required_area, screen) ||
           settings_has_eye(&composed->world.settings) || rect_get_area(screen) <= MAX_PIXELS_FOR_SETTING_EDITS;
}

/* An edit that replaces one of `parent` was generated with that one applied, so its own origin is
 * not in the source. */
static const struct candidate_edit *restore_origin(struct arena *arena, const struct fix_search_node *parent,
                                                   const struct candidate_edit *edit)
{
    for (size_t i = 0; i < parent->count; i++)
        if (strcmp(parent->edits[i]->target, edit->target) == 0) {
            struct candidate_edit *copy = arena_memdup(arena, edit, sizeof *edit);
            copy->origin = parent->edits[i]->origin;
            return copy;
        }
    return edit;
}

static void expand_node(struct fix_search *search, struct fix_search_node *parent)
{
    const GPtrArray *next_edits = g_steal_pointer(&parent->next_edits);
    const guint max_node_count = search->nodes->len + search->branch_count;
    for (guint i = 0; i < next_edits->len && search->nodes->len < max_node_count && !is_budget_exhausted(search); i++) {
        const struct candidate_edit *edit = restore_origin(search->arena, parent, next_edits->pdata[i]);
        struct fix_search_node candidate = copy_without_target(parent, edit->target);
        if (edit->paired_edit)
            candidate = copy_without_target(&candidate, edit->paired_edit->target);
        if (candidate.count + (edit->paired_edit != nullptr) >= FIX_MAX_EDITS || !is_within_cost_limit(search, edit))
            continue;
        add_edit(&candidate, edit);
        if (edit->paired_edit)
            add_edit(&candidate, edit->paired_edit);
        if (!is_dominated(search, &candidate) && estimate_replay_work(search, &candidate) <= MAX_WORK)
            evaluate_node(search, &candidate, parent);
    }
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static gint compare_expansion_order(gconstpointer first, gconstpointer second)
{
    const struct fix_search_node *a = *(const struct fix_search_node *const *)first;
    const struct fix_search_node *b = *(const struct fix_search_node *const *)second;
    if (fix_search_node_get_class(a) != fix_search_node_get_class(b))
        return COMPARE(fix_search_node_get_class(a), fix_search_node_get_class(b));
    if (a->hidden_fraction != b->hidden_fraction)
        return COMPARE(a->hidden_fraction, b->hidden_fraction);
    return a->count != b->count ? COMPARE(a->count, b->count) : a->cost - b->cost;
}

/* Expands the best nodes from index `first` on. The last slot of a wide beam is reserved for a
 * move, for which no other edit can substitute. */
static void run_round(struct fix_search *search, guint first)
{
    g_autoptr(GPtrArray) frontier = g_ptr_array_new();
    for (guint i = first; i < search->nodes->len; i++)
        if (((const struct fix_search_node *)search->nodes->pdata[i])->next_edits)
            g_ptr_array_add(frontier, search->nodes->pdata[i]);
    g_ptr_array_sort(frontier, compare_expansion_order);
    for (guint i = 0, expanded_count = 0; i < frontier->len && expanded_count < search->beam_width; i++)
        if (expanded_count == 0 || expanded_count + 1 < search->beam_width ||
            fix_search_node_get_class(frontier->pdata[i]) == FIX_CLASS_DESTRUCTIVE) {
            expand_node(search, frontier->pdata[i]);
            expanded_count++;
        }
}

static gint compare_fix_quality(gconstpointer first, gconstpointer second)
{
    const struct fix_search_node *a = *(const struct fix_search_node *const *)first;
    const struct fix_search_node *b = *(const struct fix_search_node *const *)second;
    if (fix_search_node_get_class(a) != fix_search_node_get_class(b))
        return COMPARE(fix_search_node_get_class(a), fix_search_node_get_class(b));
    if (a->is_decisive != b->is_decisive)
        return b->is_decisive - a->is_decisive;
    if (fix_search_node_is_complete(a) != fix_search_node_is_complete(b))
        return fix_search_node_is_complete(b) - fix_search_node_is_complete(a);
    if (!fix_search_node_is_complete(a) && a->verdict.visible != b->verdict.visible)
        return COMPARE(b->verdict.visible, a->verdict.visible);
    return a->count != b->count ? COMPARE(a->count, b->count) : a->cost - b->cost;
}

static bool is_at_least_as_visible(const struct fix_search_node *node, const struct fix_search_node *other)
{
    return fix_search_node_is_complete(node) ||
           (!fix_search_node_is_complete(other) && node->verdict.visible >= other->verdict.visible);
}

static bool improves_visibility(const struct fix_search *search, const struct fix_search_node *node)
{
    return node->verdict.visible > search->explanation->verdict.visible;
}

/* Removes each edit that proves unnecessary. */
static struct fix_search_node *minimize_edits(struct fix_search *search, struct fix_search_node *node)
{
    for (size_t i = 0; node->count > 1 && i < node->count; i++) {
        if (node->edits[i]->paired_edit)
            continue;
        const struct fix_search_node candidate = copy_without_target(node, node->edits[i]->target);
        struct fix_search_node *reduced = evaluate_node(search, &candidate, nullptr);
        if (reduced && improves_visibility(search, reduced) && is_at_least_as_visible(reduced, node))
            return minimize_edits(search, reduced);
    }
    return node;
}

/* A fix that achieves less than an earlier one, with no fewer edits, is not reported. */
static bool is_useful_addition(const GPtrArray *selected, const struct fix_search_node *node)
{
    for (guint i = 0; i < selected->len; i++) {
        const struct fix_search_node *earlier = selected->pdata[i];
        if (node->is_nonlocal && !earlier->is_nonlocal)
            return false;
        if (!is_at_least_as_visible(earlier, node))
            continue;
        if (includes_targets(node, earlier) || fix_search_node_get_class(node) > fix_search_node_get_class(earlier) ||
            (!is_at_least_as_visible(node, earlier) && earlier->count <= MAX(node->count, SMALL_FIX_EDIT_COUNT)))
            return false;
    }
    return true;
}

/* The last slot is reserved for a complete fix, if the preceding ones are partial. */
static bool has_free_slot(const GPtrArray *selected, const struct fix_search_node *node)
{
    return selected->len < MAX_FIXES - 1 ||
           (selected->len < MAX_FIXES &&
            (fix_search_node_is_complete(node) || fix_search_node_get_class(node) == FIX_CLASS_DESTRUCTIVE));
}

/* The complete fix with the lowest cost is offered even if others edit fewer vars. */
static void promote_cheapest_fix(GPtrArray *ranked)
{
    guint cheapest = 0;
    for (guint i = 1; i < ranked->len; i++) {
        const struct fix_search_node *node = ranked->pdata[i], *best = ranked->pdata[cheapest];
        if (fix_search_node_is_complete(node) && !node->is_nonlocal && node->cost < best->cost)
            cheapest = i;
    }
    if (cheapest > 1)
        g_ptr_array_insert(ranked, 1, g_ptr_array_steal_index(ranked, cheapest));
}

static size_t select_best_fixes(struct fix_search *search, struct fix_search_node *best)
{
    g_autoptr(GPtrArray) ranked = g_ptr_array_new();
    g_autoptr(GPtrArray) selected = g_ptr_array_new();
    g_ptr_array_extend(ranked, search->nodes, nullptr, nullptr);
    g_ptr_array_sort(ranked, compare_fix_quality);
    promote_cheapest_fix(ranked);
    for (guint i = 0; i < ranked->len; i++) {
        struct fix_search_node *node = ranked->pdata[i];
        if (!improves_visibility(search, node) || !has_free_slot(selected, node) || !is_useful_addition(selected, node))
            continue;
        node = minimize_edits(search, node);
        if (is_useful_addition(selected, node))
            g_ptr_array_add(selected, node);
    }
    g_ptr_array_sort(selected, compare_fix_quality);
    for (guint i = 0; i < selected->len; i++) {
        best[i] = *(const struct fix_search_node *)selected->pdata[i];
        best[i].next_edits = nullptr;
    }
    return selected->len;
}

/* Each evaluation renders maptext and particles again. Sprites share equal cels. */
static int64_t estimate_attachment_work(const struct render_list *list)
{
    enum { PIXELS_PER_UNIT = 16, UNITS_PER_PARTICLE = 16 };
    g_autoptr(GHashTable) cels = g_hash_table_new(nullptr, nullptr);
    int64_t work = 0;
    for (const struct sprite *sprite = list->sprites; sprite < list->sprites + list->sprite_count; sprite++) {
        if (!sprite_is_attachment(sprite) || !g_hash_table_add(cels, GSIZE_TO_POINTER((gsize)sprite->cel)))
            continue;
        work += rect_get_area(sprite->box) / PIXELS_PER_UNIT;
        if (sprite->role == ROLE_PARTICLES)
            work += (int64_t)list->sprites[sprite->parent].appearance->particles->count * UNITS_PER_PARTICLE;
    }
    return work;
}

/* Estimates the work of one evaluation from the pixels that it paints and the masks that it computes. */
static int64_t estimate_pixel_work(const struct explanation *explanation)
{
    enum { MASK_BITS_PER_UNIT = 512, PAINTED_PIXELS_PER_UNIT = 256, FILTER_WORK_FACTOR = 8 };
    const struct render_graph *graph = explanation->composed->graph;
    const struct rect *regions = composed_frame_get_coverage(explanation->composed)->regions;
    int64_t pixel_count = 0;
    for (draw_call_id id = 0; id < graph->draw_count; id++) {
        const struct draw_call *draw = &graph->draws[id];
        const bool is_spatial = draw->filter_step && !filter_traits[draw->filter_step->filter->type].is_pointwise;
        if (!draw_call_is_plain_copy(draw) &&
            (graph->pass_count > 1 || !blit_is_simple(&draw->blit) || draw->priority != PRIORITY_NONE))
            pixel_count += rect_get_area(rect_intersect(graph->boxes[id], regions[draw->target])) *
                           (is_spatial || draw->priority != PRIORITY_NONE ? FILTER_WORK_FACTOR : 1);
    }
    return pixel_count / PAINTED_PIXELS_PER_UNIT + rect_get_area(explanation->box) / MASK_BITS_PER_UNIT;
}

static void compute_search_limits(struct fix_search *search)
{
    const struct composed_frame *composed = search->explanation->composed;
    int64_t pixel_count = rect_get_area(rect_intersect(search->explanation->box, composed->required_area));
    /* Groups and planes are painted to compute their coverage. */
    for (render_pass_id pass_id = 0; pass_id < render_graph_get_screen_pass(composed->graph); pass_id++)
        pixel_count += rect_get_area(rect_intersect(composed->graph->passes[pass_id].box, composed->required_area));
    search->work_per_evaluation =
        BASE_EVALUATION_WORK + composed->list->sprite_count + pixel_count / PIXELS_PER_WORK_UNIT;
    const int64_t full_work = BASE_EVALUATION_WORK + SPRITE_WORK_FACTOR * (int64_t)composed->list->sprite_count +
                              estimate_pixel_work(search->explanation) + estimate_attachment_work(composed->list);
    search->min_evaluations = (guint)CLAMP(MAX_WORK / full_work, 1, MIN_EVALUATIONS);
    search->work_per_evaluation = MAX(search->work_per_evaluation, full_work * WORK_BUDGET / MAX_WORK + 1);
    const guint evaluation_count = (guint)(WORK_BUDGET / search->work_per_evaluation);
    search->beam_width = CLAMP(evaluation_count / EVALUATIONS_PER_BEAM_SLOT, 1, MAX_BEAM_WIDTH);
    search->branch_count = MAX(evaluation_count / SMALL_FIX_EDIT_COUNT, MIN_BRANCHES);
}

static void clear_cached_node(void *data)
{
    struct fix_search_node *result = data;
    if (result)
        g_clear_pointer(&result->next_edits, g_ptr_array_unref);
}

struct fix_search *fix_search_create(const struct timeline *timeline, const struct explanation *explanation,
                                     struct arena *arena)
{
    struct fix_search *search = g_new(struct fix_search, 1);
    *search =
        (struct fix_search){.timeline = timeline,
                            .explanation = explanation,
                            .arena = arena,
                            .visible_owners = get_visible_owners(explanation),
                            .start = {.next_edits = candidate_edits_generate(arena, explanation)},
                            .result_cache = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, clear_cached_node)};
    score_node(&search->start, explanation);
    compute_search_limits(search);
    return search;
}

void fix_search_destroy(struct fix_search *search)
{
    g_hash_table_unref(search->result_cache);
    clear_cached_node(&search->start);
    g_free(search);
}

bool fix_search_run(struct fix_search *search, gint64 deadline_us, struct fix_search_node best[static MAX_FIXES],
                    size_t *count)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    search->deadline_us = deadline_us;
    search->is_past_deadline = search->is_interrupted = false;
    search->nodes = nodes;
    search->visited = visited;
    search->work = 0;
    struct fix_search_node start = search->start;
    expand_node(search, &start);
    for (guint round = 1, first = 0; round < MAX_ROUNDS && first < nodes->len; round++) {
        const guint end = nodes->len;
        run_round(search, first);
        first = end;
    }
    *count = select_best_fixes(search, best);
    return !search->is_interrupted;
}
