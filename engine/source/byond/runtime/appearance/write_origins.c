/* Captures where a var is written, and resolves that to the engine's origins. */
#include "engine/source/byond/runtime/appearance/appearance_private.h"

#include "engine/world/debug_info.h"

enum { MAX_STACK_FRAMES = 256 };

struct write_origin capture_origin(struct dm_vm *vm)
{
    return (struct write_origin){dm_trace_value(vm, &(struct dm_value_query){})};
}

struct write_origin capture_value_origin(struct dm_vm *vm, dm_value value)
{
    return (struct write_origin){
        dm_trace_value(vm, &(struct dm_value_query){value, true, .read_native_var = read_traced_var})};
}

struct write_origin capture_argument_origin(struct dm_vm *vm, enum visual_var var, uint32_t index, dm_value value)
{
    const struct dm_value_query query = {value,          true, true, (int)index, get_context(vm)->var_names[var],
                                         read_traced_var};
    return (struct write_origin){dm_trace_value(vm, &query)};
}

/* Omits the frames in preludes, which have no file to open. */
static const struct origin *convert_stack(struct appearance_context *context, const struct dm_trace *trace)
{
    const struct dm_trace *unconverted[MAX_STACK_FRAMES];
    size_t count = 0;
    for (; trace && count < MAX_STACK_FRAMES && !g_hash_table_contains(context->origins, trace); trace = trace->caller)
        unconverted[count++] = trace;
    const struct origin *stack = g_hash_table_lookup(context->origins, trace);
    while (count-- > 0) {
        const struct dm_trace_frame frame = dm_trace_get_frame(unconverted[count]);
        if (!frame.proc || !frame.proc->is_built_in) {
            struct origin origin =
                convert_value_step(context->vm, &(struct dm_value_step){frame.location, .proc = frame.proc});
            origin.stack = stack;
            stack = intern_bytes(context->vars.pool, &origin, sizeof origin);
        }
        g_hash_table_insert(context->origins, (void *)(uintptr_t)unconverted[count], (void *)(uintptr_t)stack);
    }
    return stack;
}

struct origin resolve_origin(struct dm_vm *vm, struct write_origin write)
{
    struct appearance_context *context = get_context(vm);
    const struct origin *cached = write.trace ? g_hash_table_lookup(context->origins, write.trace) : &(struct origin){};
    if (cached)
        return *cached;
    const struct dm_value_step step = dm_value_trace_get_origin(write.trace);
    struct origin origin = convert_value_step(vm, &step);
    origin.stack = convert_stack(context, dm_value_trace_get_stack(write.trace));
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(struct dm_value_step));
    dm_value_trace_list_steps(vm, write.trace, steps);
    origin.related = create_related_origins(vm, &origin, steps);
    g_hash_table_insert(context->origins, (void *)(uintptr_t)write.trace,
                        (void *)(uintptr_t)intern_bytes(context->vars.pool, &origin, sizeof origin));
    return origin;
}

struct origin visual_convert_trace(struct dm_vm *vm, const struct dm_trace *trace)
{
    const struct origin *stack = convert_stack(get_context(vm), trace);
    struct origin origin = stack ? *stack : (struct origin){};
    origin.stack = stack;
    return origin;
}

/* Returns the assignment in the project that gives `var` its initial value, or null. */
static const struct dm_var *find_initializer(struct dm_vm *vm, const struct visual_defaults *defaults,
                                             enum visual_var var)
{
    const struct dm_var *initializer = dm_type_find_var(vm->program, defaults->type, get_context(vm)->var_names[var]);
    if (initializer && !is_prelude_file(vm, initializer->node->location.file))
        return initializer;
    const bool is_alpha_of_color = var == VISUAL_ALPHA && defaults->mask & VAR_BIT(VISUAL_ALPHA);
    return is_alpha_of_color ? find_initializer(vm, defaults, VISUAL_COLOR) : nullptr;
}

const struct debug_info *get_default_origins(struct dm_vm *vm, struct visual_defaults *defaults)
{
    const struct appearance_context *context = get_context(vm);
    struct intern_pool *pool = context->vars.pool;
    if (defaults->debug_info || !defaults->type)
        return defaults->debug_info;
    struct var_origin origins[VISUAL_FILTERS];
    size_t count = 0;
    for (enum visual_var var = 0; var < VISUAL_FILTERS; var++) {
        const struct dm_var *initializer =
            context->engine_vars[var] == VAR_NONE ? nullptr : find_initializer(vm, defaults, var);
        if (!initializer)
            continue;
        const struct dm_value_step step = dm_var_get_initializer_step(vm, initializer);
        struct origin origin = convert_value_step(vm, &step);
        origin.related = create_related_origins(vm, &origin, nullptr);
        origins[count++] = (struct var_origin){origin, context->engine_vars[var]};
    }
    defaults->debug_info = debug_info_create(pool, nullptr, origins, count);
    return defaults->debug_info;
}
