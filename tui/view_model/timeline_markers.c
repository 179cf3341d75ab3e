#include "tui/view_model/timeline_markers.h"

#include "engine/query/search/watch_condition.h"

enum {
    MAX_FRAMES = 1 << 20,
    MIN_SAMPLES = 64,
    MAX_SAMPLES = 4096,
    /* No finer verdict pass starts after this much time has been spent. */
    BUDGET_US = 1500000,
    MAX_NEW_FRAMES_PER_SEEK = 16,
};

struct timeline_markers {
    struct timeline *timeline;
    guint history_hash; /* a hash of the edits and inputs */
    struct watch_condition verdict_condition;
    GByteArray *frame_flags; /* one byte per frame */
    int end_frame;

    int stride; /* of the current verdict pass; 0 after the last pass */
    int next_frame;
    gint64 elapsed_us;

    /* The scan for events, window exits and kills, and its state at the last scanned frame. */
    int scanned_count;
    uint64_t appearance_hash;
    GHashTable *window_exits; /* maps an atom_id to its flags */
    GArray *roots;
};

struct timeline_markers *timeline_markers_create(void)
{
    struct timeline_markers *markers = g_new0(struct timeline_markers, 1);
    markers->frame_flags = g_byte_array_new();
    markers->window_exits = g_hash_table_new(nullptr, nullptr);
    markers->roots = g_array_new(FALSE, FALSE, sizeof(atom_id));
    return markers;
}

void timeline_markers_destroy(struct timeline_markers *markers)
{
    sprite_tracker_clear(&markers->verdict_condition.sprite);
    g_byte_array_unref(markers->frame_flags);
    g_hash_table_unref(markers->window_exits);
    g_array_unref(markers->roots);
    g_free(markers);
}

bool seek_toward_frame(struct timeline *timeline, int frame, GError **error)
{
    return timeline_seek_toward(timeline, frame, MAX_NEW_FRAMES_PER_SEEK, error);
}

static guint hash_history(const struct source *source)
{
    const struct input_span inputs = input_log_get_entries(source->input_log);
    guint hash = 0;
    for (size_t i = 0; i < edits_get_count(source->edits); i++)
        hash = hash * 31 + g_str_hash(edits_get_text(source->edits, i));
    for (size_t i = 0; i < inputs.count; i++)
        hash = (hash * 31 + g_str_hash(inputs.items[i].text)) * 31 + (guint)inputs.items[i].frame;
    return hash;
}

/* Returns the smallest power of two that yields at most `max_samples` samples. */
static int compute_stride(const struct timeline_markers *markers, int max_samples)
{
    int stride = 1;
    while (markers->end_frame > stride * max_samples)
        stride *= 2;
    return stride;
}

static void begin_passes(struct timeline_markers *markers)
{
    markers->stride = markers->verdict_condition.sprite.id ? compute_stride(markers, MIN_SAMPLES) : 0;
    markers->next_frame = 0;
}

static void reset_markers(struct timeline_markers *markers, const struct sprite_tracker *selection, bool preserves_scan)
{
    sprite_tracker_clear(&markers->verdict_condition.sprite);

    markers->verdict_condition =
        (struct watch_condition){.kind = WATCH_VERDICT, .sprite = sprite_tracker_copy(selection)};
    for (guint i = 0; i < markers->frame_flags->len; i++)
        markers->frame_flags->data[i] &= preserves_scan ? (guint8)~MARKER_VERDICT_MASK : 0;
    markers->scanned_count = preserves_scan ? markers->scanned_count : 0;
    markers->elapsed_us = 0;
    begin_passes(markers);
}

void timeline_markers_set_target(struct timeline_markers *markers, struct timeline *timeline,
                                 const struct sprite_tracker *selection, int end)
{
    const guint history_hash = hash_history(timeline_get_source(timeline));
    const bool has_same_frames = timeline == markers->timeline && history_hash == markers->history_hash;
    const bool has_grown = MIN(end, MAX_FRAMES) > markers->end_frame;
    markers->timeline = timeline;
    markers->history_hash = history_hash;
    markers->end_frame = MIN(end, MAX_FRAMES);
    while ((int)markers->frame_flags->len < markers->end_frame)
        g_byte_array_append(markers->frame_flags, &(guint8){}, 1);
    const struct sprite_tracker *tracker = &markers->verdict_condition.sprite;
    const bool has_same_sprite =
        selection->child ? selection->child == tracker->child : g_strcmp0(selection->id, tracker->id) == 0;
    if (!has_same_frames || !has_same_sprite)
        reset_markers(markers, selection, has_same_frames && !timeline_get_world(timeline)->traits.has_spatial_index);
    else if (has_grown && markers->stride == 0)
        begin_passes(markers);
}

/* An AGI game is not scanned: its objects change cels constantly, and its events are its inputs. */
static bool is_scan_complete(const struct timeline_markers *markers)
{
    return markers->scanned_count >= markers->end_frame ||
           timeline_get_frame_count(markers->timeline) == SOURCE_UNBOUNDED_FRAME_COUNT;
}

bool timeline_markers_is_done(const struct timeline_markers *markers)
{
    return markers->end_frame <= 1 || (markers->stride == 0 && is_scan_complete(markers));
}

void timeline_markers_record_verdict(struct timeline_markers *markers, int frame, enum verdict_kind verdict)
{
    static const guint8 verdict_flags[] = {
        [VERDICT_VISIBLE] = MARKER_VISIBLE, [VERDICT_PARTIAL] = MARKER_PARTIAL, [VERDICT_HIDDEN] = MARKER_HIDDEN};
    if (frame < markers->end_frame)
        markers->frame_flags->data[frame] |= verdict_flags[verdict];
}

static void end_pass(struct timeline_markers *markers)
{
    const bool is_finest = markers->stride <= compute_stride(markers, MAX_SAMPLES);
    markers->stride = is_finest || markers->elapsed_us > BUDGET_US ? 0 : markers->stride / 2;
    markers->next_frame = 0;
}

/* Returns false if the seek fails. A frame that exceeds a limit gets no verdict. */
static bool sample_next_verdict(struct timeline_markers *markers)
{
    while (markers->next_frame < markers->end_frame &&
           markers->frame_flags->data[markers->next_frame] & MARKER_VERDICT_MASK)
        markers->next_frame += markers->stride;
    if (markers->next_frame >= markers->end_frame) {
        end_pass(markers);
        return true;
    }
    if (!seek_toward_frame(markers->timeline, markers->next_frame, nullptr))
        return false;
    const struct world *world = timeline_get_world(markers->timeline);
    if (world->frame != markers->next_frame)
        return true;
    const gint64 start_us = g_get_monotonic_time();
    struct watch_value sample;
    if (watch_condition_sample(&markers->verdict_condition, world, &sample, nullptr))
        timeline_markers_record_verdict(markers, world->frame, (enum verdict_kind)sample.number);
    markers->next_frame += markers->stride;
    markers->elapsed_us += g_get_monotonic_time() - start_us;
    return true;
}

/* On a station map something changes in every frame, so only the selection is scanned there. */
static void collect_scanned_roots(struct timeline_markers *markers, const struct world *world)
{
    g_array_set_size(markers->roots, 0);
    const struct world filtered_world = world_skip_removed_atoms(world);
    if (!world->traits.has_spatial_index)
        world_query_roots(&filtered_world, settings_get_screen_box(&world->settings), markers->roots);
    else if (markers->verdict_condition.sprite.id &&
             sprite_tracker_resolve(&markers->verdict_condition.sprite, world, nullptr))
        g_array_append_val(markers->roots, markers->verdict_condition.sprite.path.atom);
}

/* Motion changes neither the appearance nor the debug info, and every event changes one of them. */
static uint64_t hash_appearance(atom_id id, const struct atom *atom)
{
    const uint64_t mixed = ((uintptr_t)atom->appearance * 31 + (uintptr_t)atom->debug_info) * 31 + id;
    return (mixed ^ mixed >> 17) * UINT64_C(0x9e3779b97f4a7c15);
}

static unsigned scan_atom(struct timeline_markers *markers, atom_id id, const struct atom *atom,
                          GHashTable *window_exits)
{
    if (atom->status >= ATOM_STATUS_NOT_SPAWNED)
        return atom->status == ATOM_STATUS_KILLED && atom->status_frame == markers->scanned_count ? MARKER_KILL : 0;
    markers->appearance_hash += hash_appearance(id, atom);
    const unsigned sides = (unsigned)atom->flags & (ATOM_HORIZONTAL | ATOM_VERTICAL);
    if (!sides)
        return 0;
    void *key = GUINT_TO_POINTER(id);
    const unsigned old_sides = GPOINTER_TO_UINT(g_hash_table_lookup(markers->window_exits, key));
    g_hash_table_insert(window_exits, key, GUINT_TO_POINTER(sides));
    return sides & ~old_sides ? MARKER_WINDOW_EXIT : 0;
}

static bool scan_next_frame(struct timeline_markers *markers)
{
    if (!timeline_seek(markers->timeline, markers->scanned_count, nullptr))
        return false;
    const struct world *world = timeline_get_world(markers->timeline);
    const uint64_t old_appearance_hash = markers->appearance_hash;
    GHashTable *window_exits = g_hash_table_new(nullptr, nullptr);
    unsigned flags = 0;
    markers->appearance_hash = 0;
    collect_scanned_roots(markers, world);
    for (guint i = 0; i < markers->roots->len; i++) {
        const atom_id id = g_array_index(markers->roots, atom_id, i);
        struct atom atom;
        if (world_get_atom(world, id, &atom))
            flags |= scan_atom(markers, id, &atom, window_exits);
    }
    if (markers->appearance_hash != old_appearance_hash && !(flags & MARKER_KILL))
        flags |= MARKER_EVENT;
    if (markers->scanned_count > 0)
        markers->frame_flags->data[markers->scanned_count] |= (guint8)flags;
    g_hash_table_unref(markers->window_exits);
    markers->window_exits = window_exits;
    markers->scanned_count++;
    return true;
}

void timeline_markers_step(struct timeline_markers *markers)
{
    if (markers->stride > 0 && !sample_next_verdict(markers))
        markers->stride = 0;
    else if (markers->stride == 0 && !is_scan_complete(markers) && !scan_next_frame(markers))
        markers->scanned_count = markers->end_frame;
}

unsigned timeline_markers_get_flags(const struct timeline_markers *markers, int first, int end)
{
    const guint8 *frames = markers->frame_flags->data;
    unsigned flags = 0;
    for (int frame = first; frame < MIN(end, markers->end_frame); frame++)
        flags |= frames[frame];
    const int earliest = MAX(first - compute_stride(markers, MIN_SAMPLES), 0);
    for (int frame = first; frame < markers->end_frame && frame >= earliest; frame--) {
        if (flags & MARKER_VERDICT_MASK)
            break;
        flags |= frames[frame] & MARKER_VERDICT_MASK;
    }
    return flags;
}
