#include "engine/query/fix/fix.h"

#include "engine/query/fix/fix_evaluation.h"
#include "engine/query/fix/fix_search.h"
#include "engine/query/fix/side_effects.h"

struct fix_job {
    const struct timeline *timeline;
    const struct explanation *explanation;
    struct fix_search *search; /* null once `best` is known */
    struct fix_search_node best[MAX_FIXES];
    size_t best_count;
    /* The sprites in `cached_area` that are visible without any fix; null until the first fix. */
    struct visible_set *visible_before;
    struct rect cached_area;
    struct fix_list *fixes; /* the elements of `best` whose side effects have been computed */
};

static void find_newly_hidden(struct fix_job *job, const struct fix_search_node *node, GPtrArray *ids)
{
    struct rect area = side_effects_get_area(job->explanation, node->edits, node->count);
    struct visible_set *after = nullptr;
    struct fix_evaluation evaluation;
    if (fix_evaluation_begin(&evaluation, job->timeline, job->explanation, node->edits, node->count)) {
        area = rect_union(area, side_effects_get_area(evaluation.explanation, node->edits, node->count));
        after = visible_set_create(evaluation.explanation, area);
    }
    fix_evaluation_end(&evaluation);
    if (!job->visible_before || !rect_equal(job->cached_area, area)) {
        visible_set_destroy(job->visible_before);
        job->visible_before = visible_set_create(job->explanation, area);
        job->cached_area = area;
    }
    if (after)
        visible_set_collect_removed(job->visible_before, after, job->fixes->arena, ids);
    visible_set_destroy(after);
}

struct fix_job *fix_job_create(const struct timeline *timeline, const struct explanation *explanation)
{
    struct fix_job *job = g_new(struct fix_job, 1);
    *job = (struct fix_job){.timeline = timeline, .explanation = explanation, .fixes = g_new0(struct fix_list, 1)};
    job->fixes->arena = arena_create();
    if (explanation->verdict.kind != VERDICT_VISIBLE)
        job->search = fix_search_create(timeline, explanation, job->fixes->arena);
    return job;
}

void fix_job_destroy(struct fix_job *job)
{
    g_clear_pointer(&job->search, fix_search_destroy);
    visible_set_destroy(job->visible_before);
    fix_list_destroy(job->fixes);
    g_free(job);
}

static void add_next_fix(struct fix_job *job)
{
    struct fix_list *fixes = job->fixes;
    const struct fix_search_node *node = &job->best[fixes->count];
    g_autoptr(GPtrArray) hidden_ids = g_ptr_array_new();
    find_newly_hidden(job, node, hidden_ids);
    struct fix *fix = &fixes->items[fixes->count++];
    *fix = (struct fix){.edit_count = node->count, .verdict = node->verdict, .hidden_count = hidden_ids->len};
    if (hidden_ids->len > 0)
        fix->hidden_ids = arena_memdup(fixes->arena, hidden_ids->pdata, hidden_ids->len * sizeof *hidden_ids->pdata);
    for (size_t i = 0; i < node->count; i++)
        fix->edits[i] = (struct fix_edit){node->edits[i]->text, node->edits[i]->description, node->edits[i]->origin};
}

void fix_job_run(struct fix_job *job, gint64 deadline_us)
{
    while (!fix_job_get_result(job)) {
        if (!job->search)
            add_next_fix(job);
        else if (fix_search_run(job->search, deadline_us, job->best, &job->best_count))
            g_clear_pointer(&job->search, fix_search_destroy);
        if (g_get_monotonic_time() >= deadline_us)
            return;
    }
}

const struct fix_list *fix_job_get_result(const struct fix_job *job)
{
    return job->search || job->fixes->count < job->best_count ? nullptr : job->fixes;
}

struct fix_list *fix_list_find(const struct timeline *timeline, const struct explanation *explanation)
{
    struct fix_job *job = fix_job_create(timeline, explanation);
    fix_job_run(job, G_MAXINT64);
    struct fix_list *fixes = g_steal_pointer(&job->fixes);
    fix_job_destroy(job);
    return fixes;
}

void fix_list_destroy(struct fix_list *fixes)
{
    if (!fixes)
        return;
    arena_destroy(fixes->arena);
    g_free(fixes);
}
