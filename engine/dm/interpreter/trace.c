/* Interned call stacks. */
#include "engine/dm/interpreter/interpreter.h"

/* A proc that spawns a call of itself would otherwise make its stack grow forever. */
enum { MAX_DETACHED_DEPTH = 64 };

struct trace_record {
    struct dm_trace trace;
    uint32_t depth;
};

static guint hash_trace(const void *key)
{
    const struct dm_trace *trace = key;
    return (guint)(((uintptr_t)trace->caller * 31 + (uintptr_t)trace->site) / 8);
}

static gboolean are_traces_equal(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(struct dm_trace)) == 0;
}

GHashTable *dm_trace_table_create(void)
{
    return g_hash_table_new(hash_trace, are_traces_equal);
}

static uint32_t get_depth(const struct dm_trace *trace)
{
    return trace ? ((const struct trace_record *)trace)->depth : 0;
}

/* `frame` must have its `caller_trace`. */
static const struct dm_trace *intern_trace(struct dm_interpreter *interpreter, const struct dm_frame *frame)
{
    struct dm_site *site = dm_frame_get_site(frame);
    if (site->last_trace && site->last_trace->caller == frame->caller_trace)
        return site->last_trace;
    const struct trace_record key = {{frame->caller_trace, site}, get_depth(frame->caller_trace) + 1};
    struct trace_record *record = g_hash_table_lookup(interpreter->traces, &key);
    if (!record) {
        record = arena_memdup(interpreter->arena, &key, sizeof key);
        g_hash_table_add(interpreter->traces, record);
        dm_account_memory(interpreter->vm, 2 * sizeof key);
    }
    return site->last_trace = &record->trace;
}

static void compute_caller_trace(struct dm_interpreter *interpreter, struct dm_frame *top)
{
    /* The links are reversed on the way down and restored on the way up, which needs no stack. Meanwhile
     * the stack is hidden from the memory limit, whose message would show it. */
    struct dm_frame *running = g_steal_pointer(&interpreter->frame);
    struct dm_frame *frame = top, *callee = nullptr;
    while (frame && !frame->has_caller_trace) {
        struct dm_frame *caller = frame->caller;
        frame->caller = callee;
        callee = frame;
        frame = caller;
    }
    while (callee) {
        struct dm_frame *next = callee->caller;
        callee->caller = frame;
        callee->caller_trace = frame ? intern_trace(interpreter, frame) : nullptr;
        callee->has_caller_trace = true;
        frame = callee;
        callee = next;
    }
    interpreter->frame = running;
}

void dm_frame_save_caller_trace(struct dm_interpreter *interpreter, struct dm_frame *frame)
{
    compute_caller_trace(interpreter, frame);
    if (get_depth(frame->caller_trace) > frame->depth + MAX_DETACHED_DEPTH)
        frame->caller_trace = nullptr;
}

const struct dm_trace *dm_capture_trace(struct dm_vm *vm)
{
    struct dm_frame *frame = vm->interpreter->frame;
    if (!frame)
        return nullptr;
    if (!frame->has_caller_trace)
        compute_caller_trace(vm->interpreter, frame);
    return intern_trace(vm->interpreter, frame);
}

struct dm_trace_frame dm_trace_get_frame(const struct dm_trace *trace)
{
    return trace ? (struct dm_trace_frame){trace->site->code->proc, trace->site->location} : (struct dm_trace_frame){};
}
