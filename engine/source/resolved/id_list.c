#include "engine/source/resolved/id_list.h"

#include "engine/source/resolved/decoder.h"

#include <string.h>

enum { CHECKPOINT_INTERVAL = 128 }; /* in frames */

/* A run of the previous list. With a count of 0, `start` is an id instead. */
struct id_run {
    uint32_t start, count;
};

struct id_list_history {
    GArray *runs;           /* struct id_run, of all frames */
    GArray *run_ends;       /* guint, for each frame */
    GPtrArray *checkpoints; /* the list before every CHECKPOINT_INTERVAL-th frame; made on demand */
    uint32_t last_length;   /* of the last frame's list */
    GArray *ids;            /* the list of `frame` */
    int frame;              /* -1 for the empty list before frame 0 */
};

int id_list_compare_ids(const void *first, const void *second)
{
    const atom_id a = *(const atom_id *)first, b = *(const atom_id *)second;
    return (a > b) - (a < b);
}

json_t *id_list_encode(const GArray *previous, const GArray *ids)
{
    const atom_id *old = (const void *)previous->data, *new = (const void *)ids->data;
    if (ids->len && ids->len == previous->len && memcmp(old, new, ids->len * sizeof *new) == 0)
        return json_pack("[[ii]]", 0, (int)ids->len);
    g_autoptr(GHashTable) indices = g_hash_table_new(nullptr, nullptr);
    for (guint i = 0; i < previous->len; i++)
        g_hash_table_insert(indices, GUINT_TO_POINTER(old[i]), GUINT_TO_POINTER(i));
    json_t *difference = json_array();
    json_int_t last_id = 0;
    for (guint i = 0; i < ids->len;) {
        const guint start = GPOINTER_TO_UINT(g_hash_table_lookup(indices, GUINT_TO_POINTER(new[i])));
        guint count = 0;
        while (start + count < previous->len && i + count < ids->len && old[start + count] == new[i + count])
            count++;
        json_array_append_new(difference,
                              count > 1 ? json_pack("[ii]", (int)start, (int)count) : json_integer(new[i] - last_id));
        last_id = count > 1 ? last_id : new[i];
        i += MAX(count, 1);
    }
    return difference;
}

struct id_list_history *id_list_history_create(void)
{
    struct id_list_history *history = g_new(struct id_list_history, 1);
    *history = (struct id_list_history){.runs = g_array_new(FALSE, FALSE, sizeof(struct id_run)),
                                        .run_ends = g_array_new(FALSE, FALSE, sizeof(guint)),
                                        .checkpoints = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                                        .ids = g_array_new(FALSE, FALSE, sizeof(atom_id)),
                                        .frame = -1};
    return history;
}

void id_list_history_destroy(struct id_list_history *history)
{
    g_array_unref(history->runs);
    g_array_unref(history->run_ends);
    g_ptr_array_unref(history->checkpoints);
    g_array_unref(history->ids);
    g_free(history);
}

static bool decode_run(const struct document_value *item, uint32_t previous_length, double last_id, struct id_run *run,
                       GError **error)
{
    double start = 0, count = 0;
    const bool is_valid =
        item->kind != VALUE_LIST
            ? decode_stored_number(item, "an id delta", -last_id, NO_ATOM - 1 - last_id, &start, error)
            : check_list_length(item, "a run", 2, 2, error) &&
                  decode_stored_number(&item->items[0], "an index", 0, previous_length, &start, error) &&
                  decode_stored_number(&item->items[1], "a count", 1, previous_length - start, &count, error);
    *run = is_valid ? (struct id_run){(uint32_t)(count > 0 ? start : last_id + start), (uint32_t)count}
                    : (struct id_run){};
    return is_valid;
}

bool id_list_history_append(struct id_list_history *history, const struct document_value *difference, GError **error)
{
    uint64_t length = 0;
    atom_id last_id = 0;
    if (!check_list_length(difference, "a list of ids", 0, LIMIT_SPRITES, error))
        return false;
    for (uint32_t i = 0; i < difference->count; i++) {
        struct id_run run;
        if (!decode_run(&difference->items[i], history->last_length, last_id, &run, error))
            return false;
        g_array_append_val(history->runs, run);
        last_id = run.count ? last_id : run.start;
        length += MAX(run.count, 1);
    }
    g_array_append_val(history->run_ends, history->runs->len);
    history->last_length = (uint32_t)length;
    return length <= LIMIT_SPRITES || error_set_code(error, ERROR_LIMIT_EXCEEDED, difference->location,
                                                     "a frame has more than the limit of %d atoms", LIMIT_SPRITES);
}

static void advance_frame(struct id_list_history *history)
{
    const int frame = ++history->frame;
    g_autoptr(GArray) previous = history->ids;
    if (frame == (int)history->checkpoints->len * CHECKPOINT_INTERVAL)
        g_ptr_array_add(history->checkpoints, g_array_ref(previous));
    history->ids = g_array_sized_new(FALSE, FALSE, sizeof(atom_id), previous->len);
    for (guint i = frame ? g_array_index(history->run_ends, guint, frame - 1) : 0;
         i < g_array_index(history->run_ends, guint, frame); i++) {
        const struct id_run *run = &g_array_index(history->runs, struct id_run, i);
        g_array_append_vals(history->ids, run->count ? &g_array_index(previous, atom_id, run->start) : &run->start,
                            MAX(run->count, 1));
    }
}

const GArray *id_list_history_get(struct id_list_history *history, int frame)
{
    const int checkpoint = MIN(frame / CHECKPOINT_INTERVAL, (int)history->checkpoints->len - 1);
    const int checkpoint_frame = checkpoint * CHECKPOINT_INTERVAL - 1;
    if (history->frame > frame || history->frame < checkpoint_frame) {
        g_array_unref(history->ids);
        history->ids = g_array_ref(history->checkpoints->pdata[checkpoint]);
        history->frame = checkpoint_frame;
    }
    while (history->frame < frame)
        advance_frame(history);
    return history->ids;
}
