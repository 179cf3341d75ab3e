#include "engine/timeline/checkpoints.h"

enum {
    INITIAL_INTERVAL = 64,     /* frames */
    RECENT_BUDGET_DIVISOR = 4, /* recent checkpoints get a quarter of the budget */
    /* The small allocations that every snapshot requires, regardless of its size. */
    OVERHEAD_BYTES = 512,
};

struct checkpoints {
    const struct source *source;
    size_t budget_bytes;
    GArray *periodic; /* struct checkpoint, in ascending order and at least `interval` apart */
    int64_t interval;
    size_t periodic_bytes;
    /* struct checkpoint, indexed by frame modulo the length. Replacing them one at a time lets the
     * allocator reuse the memory; new pages would cost several times as much as the copy. */
    GArray *recent;
    size_t max_snapshot_bytes;
};

static void clear_checkpoint(void *data)
{
    struct checkpoint *checkpoint = data;
    g_clear_pointer(&checkpoint->state, g_bytes_unref);
}

static GArray *create_checkpoint_array(void)
{
    GArray *list = g_array_new(FALSE, TRUE, sizeof(struct checkpoint));
    g_array_set_clear_func(list, clear_checkpoint);
    return list;
}

struct checkpoints *checkpoints_create(const struct source *source, size_t budget_bytes)
{
    struct checkpoints *checkpoints = g_new(struct checkpoints, 1);
    *checkpoints = (struct checkpoints){.source = source,
                                        .budget_bytes = budget_bytes,
                                        .periodic = create_checkpoint_array(),
                                        .interval = INITIAL_INTERVAL,
                                        .recent = create_checkpoint_array()};
    return checkpoints;
}

void checkpoints_destroy(struct checkpoints *checkpoints)
{
    g_array_unref(checkpoints->periodic);
    g_array_unref(checkpoints->recent);
    g_free(checkpoints);
}

static struct checkpoint *get_periodic(const struct checkpoints *checkpoints, guint index)
{
    return &g_array_index(checkpoints->periodic, struct checkpoint, index);
}

static int get_last_periodic_frame(const struct checkpoints *checkpoints)
{
    const guint count = checkpoints->periodic->len;
    return count ? get_periodic(checkpoints, count - 1)->frame : 0;
}

static size_t get_snapshot_size(GBytes *state)
{
    return g_bytes_get_size(state) + OVERHEAD_BYTES;
}

static size_t get_shared_size(const struct source *source)
{
    return source->ops->get_shared_snapshot_size ? source->ops->get_shared_snapshot_size(source) : 0;
}

static void release_periodic(struct checkpoints *checkpoints, struct checkpoint *checkpoint)
{
    checkpoints->periodic_bytes -= get_snapshot_size(checkpoint->state);
    clear_checkpoint(checkpoint);
}

void checkpoints_truncate(struct checkpoints *checkpoints, int frame)
{
    GArray *periodic = checkpoints->periodic;
    while (periodic->len && get_last_periodic_frame(checkpoints) >= frame) {
        release_periodic(checkpoints, get_periodic(checkpoints, periodic->len - 1));
        g_array_set_size(periodic, periodic->len - 1);
    }
    if (periodic->len == 0)
        checkpoints->interval = INITIAL_INTERVAL;
    g_array_set_size(checkpoints->recent, 0);
}

static struct checkpoint save_checkpoint(struct checkpoints *checkpoints)
{
    const struct source *source = checkpoints->source;
    const size_t previous_shared_size = get_shared_size(source);
    GBytes *state = source->ops->save(source);
    checkpoints->max_snapshot_bytes =
        MAX(checkpoints->max_snapshot_bytes, get_snapshot_size(state) + get_shared_size(source) - previous_shared_size);
    return (struct checkpoint){source->world.frame, state};
}

/* Doubles the interval, and retains the second checkpoint, the fourth and so on. */
static void halve_periodic(struct checkpoints *checkpoints)
{
    checkpoints->interval = MIN(2 * checkpoints->interval, INT_MAX);
    for (guint i = 0; i < checkpoints->periodic->len; i++) {
        struct checkpoint *checkpoint = get_periodic(checkpoints, i);
        if (i % 2)
            *get_periodic(checkpoints, i / 2) =
                (struct checkpoint){checkpoint->frame, g_steal_pointer(&checkpoint->state)};
        else
            release_periodic(checkpoints, checkpoint);
    }
    g_array_set_size(checkpoints->periodic, checkpoints->periodic->len / 2);
}

static bool is_over_budget(const struct checkpoints *checkpoints)
{
    return checkpoints->periodic_bytes + get_shared_size(checkpoints->source) >
           checkpoints->budget_bytes - checkpoints->budget_bytes / RECENT_BUDGET_DIVISOR;
}

void checkpoints_save_periodic(struct checkpoints *checkpoints)
{
    if (checkpoints->source->world.frame - get_last_periodic_frame(checkpoints) < checkpoints->interval)
        return;
    const struct checkpoint checkpoint = save_checkpoint(checkpoints);
    g_array_append_val(checkpoints->periodic, checkpoint);
    checkpoints->periodic_bytes += get_snapshot_size(checkpoint.state);
    /* The recent checkpoints may retain some of the shared memory. */
    if (is_over_budget(checkpoints))
        g_array_set_size(checkpoints->recent, 0);
    while (checkpoints->periodic->len && is_over_budget(checkpoints))
        halve_periodic(checkpoints);
}

/* `recent` must not be empty. */
static struct checkpoint *get_recent(const struct checkpoints *checkpoints, int frame)
{
    return &g_array_index(checkpoints->recent, struct checkpoint, (guint)frame % checkpoints->recent->len);
}

void checkpoints_save_recent(struct checkpoints *checkpoints, int target_frame)
{
    const size_t capacity = checkpoints->budget_bytes / RECENT_BUDGET_DIVISOR / MAX(checkpoints->max_snapshot_bytes, 1);
    const guint length = (guint)MIN(capacity, (size_t)checkpoints->interval);
    const int frame = checkpoints->source->world.frame;
    if (length != checkpoints->recent->len)
        g_array_set_size(g_array_set_size(checkpoints->recent, 0), length);
    if ((guint)(target_frame - frame) >= length)
        return;
    struct checkpoint *entry = get_recent(checkpoints, frame);
    clear_checkpoint(entry);
    *entry = save_checkpoint(checkpoints);
}

struct checkpoint checkpoints_find_nearest(const struct checkpoints *checkpoints, int frame)
{
    const struct checkpoint *recent = checkpoints->recent->len ? get_recent(checkpoints, frame) : nullptr;
    if (recent && recent->state && recent->frame == frame)
        return *recent;
    guint low = 0, high = checkpoints->periodic->len;
    while (low < high) {
        const guint middle = low + (high - low) / 2;
        if (get_periodic(checkpoints, middle)->frame <= frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? *get_periodic(checkpoints, low - 1) : (struct checkpoint){.frame = -1};
}
