#include "engine/source/scene/feed/change_log.h"

#include <string.h>
#include <zlib.h>

/* Decoding begins at the start of a block, so this bounds the cost of a seek. */
enum { ENTRIES_PER_BLOCK = 1 << 16 };

/* An entry is a bit mask of the fields that differ from the prediction, followed by those deltas.
 * The slot, line and frame are predicted from the previous entry, and the other fields from the
 * slot's last entry. The template, appearance and debug info are interned, so each is stored as its
 * address. */
enum delta_field {
    FIELD_X,
    FIELD_Y,
    FIELD_APPEARANCE,
    FIELD_DEBUG_INFO,
    FIELD_TEMPLATE,
    FIELD_NUMBER,
    FIELD_SLOT,
    FIELD_LINE,
    FIELD_FRAME,
    FIELD_COUNT
};

enum { MAX_VARINT_SIZE = 10 }; /* in bytes */

struct slot_history {
    uint32_t epoch; /* the other fields count as zero unless this equals the predictor's */
    uint32_t x, y, number, speed_x, speed_y;
    uintptr_t entry_template, appearance, debug_info;
};

/* The writer and the reader each have a predictor, which is reset at each block. */
struct delta_predictor {
    uint32_t epoch, frame, line, slot;
    GArray *histories; /* struct slot_history, indexed by slot */
};

struct compressed_block {
    int last_frame;
    size_t size; /* when decompressed */
    const Bytef *data;
    size_t compressed_size;
};

struct change_log {
    struct intern_pool *templates; /* a template is an entry with all its delta-encoded fields zero */

    struct arena *block_arena;
    GArray *blocks;         /* struct compressed_block */
    GByteArray *open_block; /* the next block, not yet compressed */
    size_t open_entry_count;
    struct delta_predictor write_predictor;

    guint read_block_index; /* `open_block` has the index after the last block */
    GByteArray *decompressed;
    size_t offset;
    struct delta_predictor read_predictor;
    /* The last seek target; the last frame whose entries may have been consumed. */
    int target_frame, last_read_frame;
    struct feed_log_entry entry;
};

static void reset_predictor(struct delta_predictor *predictor)
{
    *predictor = (struct delta_predictor){.epoch = predictor->epoch + 1, .histories = predictor->histories};
}

struct change_log *change_log_create(void)
{
    struct change_log *log = g_new0(struct change_log, 1);
    log->templates = intern_pool_create();
    log->blocks = g_array_new(FALSE, FALSE, sizeof(struct compressed_block));
    log->block_arena = arena_create_file_backed();
    log->open_block = g_byte_array_new();
    log->decompressed = g_byte_array_new();
    log->write_predictor.histories = g_array_new(FALSE, TRUE, sizeof(struct slot_history));
    log->read_predictor.histories = g_array_new(FALSE, TRUE, sizeof(struct slot_history));
    log->last_read_frame = -1;
    return log;
}

void change_log_destroy(struct change_log *log)
{
    g_array_unref(log->read_predictor.histories);
    g_array_unref(log->write_predictor.histories);
    g_byte_array_unref(log->decompressed);
    g_byte_array_unref(log->open_block);
    g_array_unref(log->blocks);
    arena_destroy(log->block_arena);
    intern_pool_destroy(log->templates);
    g_free(log);
}

static struct slot_history *get_slot_history(struct delta_predictor *predictor, uint32_t slot)
{
    if (slot >= predictor->histories->len)
        g_array_set_size(predictor->histories, slot + 1);
    struct slot_history *history = &g_array_index(predictor->histories, struct slot_history, slot);
    if (history->epoch != predictor->epoch)
        *history = (struct slot_history){.epoch = predictor->epoch};
    return history;
}

/* Both the writer and the reader use this function, so their predictions are identical. Sums wrap
 * around. */
static const struct slot_history *apply_deltas(struct delta_predictor *predictor,
                                               const int64_t deltas[static FIELD_COUNT])
{
    predictor->frame += (uint32_t)deltas[FIELD_FRAME];
    predictor->line += (uint32_t)deltas[FIELD_LINE];
    predictor->slot += (uint32_t)deltas[FIELD_SLOT] + 1;
    struct slot_history *history = get_slot_history(predictor, predictor->slot);
    const uint32_t x = (uint32_t)deltas[FIELD_X], y = (uint32_t)deltas[FIELD_Y];
    history->x += history->speed_x + x;
    history->y += history->speed_y + y;
    history->speed_x += history->entry_template ? x : 0;
    history->speed_y += history->entry_template ? y : 0;
    history->number += (uint32_t)deltas[FIELD_NUMBER];
    history->entry_template += (uintptr_t)deltas[FIELD_TEMPLATE];
    history->appearance += (uintptr_t)deltas[FIELD_APPEARANCE];
    history->debug_info += (uintptr_t)deltas[FIELD_DEBUG_INFO];
    return history;
}

static bool has_atom(const struct sim_event *change)
{
    return change->kind != SIM_EVENT_SET_SETTINGS;
}

/* `previous_template` may be null. */
static const struct feed_log_entry *intern_template(struct change_log *log, const struct feed_log_entry *entry,
                                                    const struct feed_log_entry *previous_template)
{
    const struct sim_event *change = &entry->change;
    union {
        struct feed_log_entry entry_template;
        char bytes[sizeof *entry]; /* the padding is interned too */
    } normalized = {.bytes = {}};
    struct sim_event *template_change = &normalized.entry_template.change;
    normalized.entry_template.is_redeclared = entry->is_redeclared;
    template_change->kind = change->kind;
    memcpy(template_change->is_tile_coordinate, change->is_tile_coordinate, sizeof template_change->is_tile_coordinate);
    template_change->tile_settings = change->tile_settings;
    template_change->vars = change->vars;
    if (has_atom(change)) {
        template_change->atom = change->atom;
        template_change->atom.x = template_change->atom.y = template_change->atom.number = 0;
        template_change->atom.appearance = nullptr;
        template_change->atom.debug_info = nullptr;
    } else {
        template_change->settings = change->settings;
    }
    return previous_template && memcmp((const char *)previous_template, normalized.bytes, sizeof normalized.bytes) == 0
               ? previous_template
               : intern_bytes(log->templates, normalized.bytes, sizeof normalized.bytes);
}

/* Zigzag encoding: seven bits per byte, with the sign in the lowest bit. */
static size_t write_varint(uint8_t *out, int64_t number)
{
    uint64_t zigzag = (uint64_t)number << 1 ^ (number < 0 ? UINT64_MAX : 0);
    size_t count = 0;
    for (; zigzag >= 0x80; zigzag >>= 7)
        out[count++] = (uint8_t)(zigzag | 0x80);
    out[count] = (uint8_t)zigzag;
    return count + 1;
}

static int64_t read_varint(const uint8_t **in)
{
    uint64_t zigzag = 0;
    for (int shift = 0;; shift += 7) {
        const uint8_t byte = *(*in)++;
        zigzag |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return (int64_t)(zigzag >> 1 ^ (0 - (zigzag & 1)));
    }
}

static void compress_open_block(struct change_log *log)
{
    uLongf size = compressBound(log->open_block->len);
    g_autofree Bytef *compressed = g_malloc(size);
    if (compress2(compressed, &size, log->open_block->data, log->open_block->len, Z_BEST_SPEED) != Z_OK)
        g_error("out of memory");
    const struct compressed_block block = {(int)log->write_predictor.frame, log->open_block->len,
                                           arena_memdup(log->block_arena, compressed, size), size};
    if (log->read_block_index == log->blocks->len) {
        g_byte_array_set_size(log->decompressed, 0);
        g_byte_array_append(log->decompressed, log->open_block->data, log->open_block->len);
    }
    g_array_append_val(log->blocks, block);
    g_byte_array_set_size(log->open_block, 0);
    log->open_entry_count = 0;
    reset_predictor(&log->write_predictor);
}

static void append_entry(GByteArray *out, const int64_t deltas[static FIELD_COUNT])
{
    uint8_t bytes[MAX_VARINT_SIZE * (1 + FIELD_COUNT)];
    int field_mask = 0;
    for (int field = 0; field < FIELD_COUNT; field++)
        field_mask |= (deltas[field] != 0) << field;
    size_t size = write_varint(bytes, field_mask);
    for (; field_mask; field_mask &= field_mask - 1)
        size += write_varint(bytes + size, deltas[__builtin_ctz((unsigned)field_mask)]);
    g_byte_array_append(out, bytes, (guint)size);
}

void change_log_append(struct change_log *log, const struct feed_log_entry *entry)
{
    const struct sim_event *change = &entry->change;
    struct delta_predictor *predictor = &log->write_predictor;
    const struct slot_history *history = get_slot_history(predictor, change->slot);
    const struct feed_log_entry *entry_template = intern_template(log, entry, (const void *)history->entry_template);
    int64_t deltas[FIELD_COUNT] = {[FIELD_TEMPLATE] = (intptr_t)((uintptr_t)entry_template - history->entry_template),
                                   [FIELD_SLOT] = (int32_t)(change->slot - predictor->slot - 1),
                                   [FIELD_LINE] = (int32_t)(entry->line - predictor->line),
                                   [FIELD_FRAME] = (int32_t)((uint32_t)change->frame - predictor->frame)};
    if (has_atom(change)) {
        const struct atom *atom = &change->atom;
        deltas[FIELD_X] = (int32_t)((uint32_t)atom->x - history->x - history->speed_x);
        deltas[FIELD_Y] = (int32_t)((uint32_t)atom->y - history->y - history->speed_y);
        deltas[FIELD_APPEARANCE] = (intptr_t)((uintptr_t)atom->appearance - history->appearance);
        deltas[FIELD_DEBUG_INFO] = (intptr_t)((uintptr_t)atom->debug_info - history->debug_info);
        deltas[FIELD_NUMBER] = (int32_t)((uint32_t)atom->number - history->number);
    }
    apply_deltas(predictor, deltas);
    append_entry(log->open_block, deltas);
    if (++log->open_entry_count == ENTRIES_PER_BLOCK)
        compress_open_block(log);
}

static const struct compressed_block *get_block(const struct change_log *log, guint index)
{
    return &g_array_index(log->blocks, struct compressed_block, index);
}

static void load_block(struct change_log *log, guint index)
{
    if (index != log->read_block_index && index < log->blocks->len) {
        const struct compressed_block *block = get_block(log, index);
        uLongf size = block->size;
        g_byte_array_set_size(log->decompressed, (guint)size);
        if (uncompress(log->decompressed->data, &size, block->data, block->compressed_size) != Z_OK)
            g_error("out of memory");
    }
    log->read_block_index = index;
    log->offset = 0;
    reset_predictor(&log->read_predictor);
}

/* Returns the offset after the next entry, or 0 if there is none. */
static size_t peek_entry(struct change_log *log, int64_t deltas[static FIELD_COUNT])
{
    if (log->read_block_index < log->blocks->len && log->offset == log->decompressed->len)
        load_block(log, log->read_block_index + 1);
    const GByteArray *bytes = log->read_block_index < log->blocks->len ? log->decompressed : log->open_block;
    if (log->offset == bytes->len)
        return 0;
    const uint8_t *in = bytes->data + log->offset;
    for (unsigned field_mask = (unsigned)read_varint(&in); field_mask; field_mask &= field_mask - 1)
        deltas[__builtin_ctz(field_mask)] = read_varint(&in);
    return (size_t)(in - bytes->data);
}

/* Consumes the next entry, unless there is none or its frame is after `last_frame`. */
static const struct slot_history *consume_entry(struct change_log *log, int last_frame)
{
    int64_t deltas[FIELD_COUNT] = {};
    const size_t end = peek_entry(log, deltas);
    if (!end || log->read_predictor.frame + deltas[FIELD_FRAME] > last_frame)
        return nullptr;
    log->offset = end;
    const struct slot_history *history = apply_deltas(&log->read_predictor, deltas);
    log->last_read_frame = (int)log->read_predictor.frame;
    return history;
}

int change_log_peek_frame(struct change_log *log)
{
    int64_t deltas[FIELD_COUNT] = {};
    return peek_entry(log, deltas) ? (int)(log->read_predictor.frame + deltas[FIELD_FRAME]) : INT_MAX;
}

static guint find_block_for_frame(const struct change_log *log, int frame)
{
    guint low = 0, high = log->blocks->len;
    while (low < high) {
        const guint middle = low + (high - low) / 2;
        if (get_block(log, middle)->last_frame < frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void change_log_seek(struct change_log *log, int frame)
{
    const guint block_index = find_block_for_frame(log, frame);
    if (log->last_read_frame >= frame || log->read_block_index < block_index)
        load_block(log, block_index);
    while (consume_entry(log, frame - 1))
        continue;
    log->last_read_frame = frame - 1;
    log->target_frame = frame;
}

const struct feed_log_entry *change_log_read_next(struct change_log *log)
{
    const struct slot_history *history = consume_entry(log, log->target_frame);
    if (!history)
        return nullptr;
    g_assert(history->entry_template); /* every entry was written with one */
    struct sim_event *change = &log->entry.change;
    log->entry = *(const struct feed_log_entry *)history->entry_template;
    log->entry.line = log->read_predictor.line;
    change->frame = log->target_frame;
    change->slot = log->read_predictor.slot;
    if (has_atom(change)) {
        change->atom.appearance = (const void *)history->appearance;
        change->atom.debug_info = (const void *)history->debug_info;
        change->atom.x = (fixed)history->x;
        change->atom.y = (fixed)history->y;
        change->atom.number = (int32_t)history->number;
    }
    return &log->entry;
}
