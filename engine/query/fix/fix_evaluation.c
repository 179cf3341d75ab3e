#include "engine/query/fix/fix_evaluation.h"
#include "engine/base/task.h"

/* A replay of at most this many sprites times frames is cheap enough to run speculatively. */
enum { MAX_SPECULATIVE_REPLAY_COST = 20000 };

/* An atom that no window tests is positioned by the edit alone, regardless of earlier frames. */
static bool is_tested_by_windows(const struct world *world, atom_id id)
{
    struct atom atom;
    return id == NO_ATOM || (world_get_atom(world, id, &atom) && atom.windows);
}

bool fix_evaluation_requires_replay(const struct timeline *timeline, const struct explanation *original,
                                    const struct candidate_edit *const *candidates, size_t count)
{
    const struct world *world = timeline_get_world(timeline);
    const bool is_cheap = (int64_t)world->frame * original->composed->list->sprite_count <= MAX_SPECULATIVE_REPLAY_COST;
    for (size_t i = 0; timeline_get_source(timeline)->ops->step && i < count; i++)
        if (var_affects_step(candidates[i]->var) && (is_cheap || is_tested_by_windows(world, candidates[i]->atom)))
            return true;
    return false;
}

static bool add_edits(struct edits *edits, const struct world *world, const struct candidate_edit *const *candidates,
                      size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!edits_add(edits, world, candidates[i]->text, nullptr))
            return false;
    return true;
}

static bool replay_to_frame(struct source *source, int frame)
{
    bool is_running = source->ops->rewind(source, nullptr);
    while (is_running && source->world.frame < frame)
        is_running = !task_is_canceled() && source->ops->step(source, nullptr);
    return is_running;
}

bool fix_evaluation_begin(struct fix_evaluation *evaluation, const struct timeline *timeline,
                          const struct explanation *original, const struct candidate_edit *const *candidates,
                          size_t count)
{
    *evaluation = (struct fix_evaluation){.source = timeline_get_source(timeline)};
    const struct world *world = timeline_get_world(timeline);
    struct source *source = evaluation->source;
    const bool requires_replay = fix_evaluation_requires_replay(timeline, original, candidates, count);
    struct edits *edits = requires_replay ? source->edits : edits_create();
    const size_t original_count = edits_get_count(edits);
    if (requires_replay)
        evaluation->snapshot = source->ops->save(source);
    const bool is_applied =
        add_edits(edits, world, candidates, count) && (!requires_replay || replay_to_frame(source, world->frame));
    if (is_applied)
        evaluation->world = edits_apply(edits, requires_replay ? &source->world : world);
    if (requires_replay)
        edits_truncate(edits, original_count);
    else
        edits_destroy(edits);
    if (is_applied)
        evaluation->explanation = explanation_create_brief(&evaluation->world, &original->path, nullptr);
    return evaluation->explanation != nullptr;
}

void fix_evaluation_end(struct fix_evaluation *evaluation)
{
    explanation_destroy(evaluation->explanation);
    edits_release(&evaluation->world);
    if (!evaluation->snapshot)
        return;
    /* Only a rewind makes the source read its edits again. */
    evaluation->source->ops->rewind(evaluation->source, nullptr);
    evaluation->source->ops->restore(evaluation->source, evaluation->snapshot);
    g_bytes_unref(evaluation->snapshot);
}
