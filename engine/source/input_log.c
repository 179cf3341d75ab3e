#include "engine/source/input_log.h"

#include <glib.h>
#include <stdint.h>

struct input_log {
    GArray *entries; /* struct input_entry, in frame order */
};

static void clear_entry(void *data)
{
    g_free(((struct input_entry *)data)->text);
}

struct input_log *input_log_create(void)
{
    struct input_log *input_log = g_new(struct input_log, 1);
    input_log->entries = g_array_sized_new(FALSE, FALSE, sizeof(struct input_entry), 1);
    g_array_set_clear_func(input_log->entries, clear_entry);
    return input_log;
}

void input_log_destroy(struct input_log *input_log)
{
    g_array_unref(input_log->entries);
    g_free(input_log);
}

static guint count_entries_before(const struct input_log *input_log, int64_t frame)
{
    guint low = 0, high = input_log->entries->len;
    while (low < high) {
        const guint middle = low + (high - low) / 2;
        if (g_array_index(input_log->entries, struct input_entry, middle).frame < frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void input_log_add(struct input_log *input_log, int frame, const char *text)
{
    const struct input_entry entry = {frame, g_strdup(text)};
    g_array_insert_val(input_log->entries, count_entries_before(input_log, (int64_t)frame + 1), entry);
}

void input_log_truncate(struct input_log *input_log, int frame)
{
    g_array_set_size(input_log->entries, count_entries_before(input_log, frame));
}

struct input_span input_log_get_frame_entries(const struct input_log *input_log, int frame)
{
    const guint first = count_entries_before(input_log, frame);
    return (struct input_span){&g_array_index(input_log->entries, struct input_entry, first),
                               count_entries_before(input_log, (int64_t)frame + 1) - first};
}

struct input_span input_log_get_entries(const struct input_log *input_log)
{
    return (struct input_span){&g_array_index(input_log->entries, struct input_entry, 0), input_log->entries->len};
}
