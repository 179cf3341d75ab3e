/* The clocks and the log of /world. */
#include "engine/dm/core/core.h"
#include "engine/dm/library/library.h"

#include <math.h>

enum { DECISECONDS_PER_DAY = 864000 };
/* The variants of the accessors. */
enum { VAR_TIME, VAR_TIME_OF_DAY, VAR_REAL_TIME, VAR_TICK_LAG, VAR_FPS, VAR_TICK_USAGE };

double dm_get_tick_lag_ds(const struct dm_vm *vm)
{
    return vm->heap->tick_lag_ds;
}

static double read_clock(struct dm_vm *vm, int variant)
{
    switch (variant) {
    case VAR_TIME:
        return dm_vm_get_time_ds(vm);
    case VAR_TIME_OF_DAY:
        return fmod(dm_get_real_time_ds(vm), DECISECONDS_PER_DAY);
    case VAR_REAL_TIME:
        return dm_get_real_time_ds(vm);
    case VAR_TICK_LAG:
        return vm->heap->tick_lag_ds;
    case VAR_FPS:
        return round(10 / vm->heap->tick_lag_ds);
    default:
        return dm_vm_get_tick_usage(vm) * 100;
    }
}

static dm_value get_clock(struct dm_vm *vm, struct dm_object *, int variant)
{
    return dm_from_number((float)read_clock(vm, variant));
}

/* A tick lasts a whole number of milliseconds. A value that is not positive selects the default. */
static void set_tick_rate(struct dm_vm *vm, struct dm_object *, int variant, dm_value value)
{
    const double number = dm_to_number(value);
    const double lag_ds = variant == VAR_FPS ? 10 / number : number;
    vm->heap->tick_lag_ds = number > 0 && isfinite(number) ? fmax(round(lag_ds * 100), 1) / 100 : 1;
}

void dm_initialize_world(struct dm_vm *vm, struct dm_object *world)
{
    struct intern_pool *pool = dm_program_get_pool(vm->program);
    const dm_value lag = dm_get_initial_var(vm, dm_from_object(world), intern_string(pool, "tick_lag"));
    const dm_value fps = dm_get_initial_var(vm, dm_from_object(world), intern_string(pool, "fps"));
    if (dm_to_number(lag) == 1)
        set_tick_rate(vm, world, VAR_FPS, fps);
    else
        set_tick_rate(vm, world, VAR_TICK_LAG, lag);
    dm_release(vm, lag);
    dm_release(vm, fps);
}

void dm_output_to_log(struct dm_vm *vm, dm_value value)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    dm_append_text(vm, text, value);
    if (!dm_heap_account(vm, (int64_t)(text->len + 4 * sizeof(char *))))
        return;
    GString *line = g_string_sized_new(text->len);
    dm_append_plain_text(line, text->str);
    g_ptr_array_add(vm->log, g_string_free(line, false));
    if (!dm_is_null(vm->heap->log_target))
        dm_output_to_file(vm, vm->heap->log_target, value);
}

static void append_log_path(struct dm_vm *vm, struct dm_handle *, GString *out)
{
    dm_append_text(vm, out, vm->heap->log_target);
}

/* world.log always reads as one handle, so that the VM's log gets its output even if it is redirected. */
static dm_value get_log(struct dm_vm *vm, struct dm_object *, int)
{
    static const struct dm_handle_class log_class = {.append_text = append_log_path};
    struct dm_heap *heap = vm->heap;
    if (dm_is_null(heap->log_stream))
        heap->log_stream = dm_from_pointer(DM_KIND_HANDLE, dm_handle_create(vm, &log_class, sizeof(struct dm_handle)));
    return dm_retain(heap->log_stream);
}

static void set_log(struct dm_vm *vm, struct dm_object *, int, dm_value value)
{
    const bool is_path = dm_get_kind(value) == DM_KIND_FILE || dm_as_string(value);
    dm_store_owned(vm, &vm->heap->log_target,
                   dm_retain(dm_from_pointer(DM_KIND_FILE, is_path ? dm_get_pointer(value) : nullptr)));
}

const struct dm_native_var dm_world_vars[] = {
    {"fps", get_clock, set_tick_rate, VAR_FPS},         {"log", get_log, set_log, 0},
    {"realtime", get_clock, nullptr, VAR_REAL_TIME},    {"tick_lag", get_clock, set_tick_rate, VAR_TICK_LAG},
    {"tick_usage", get_clock, nullptr, VAR_TICK_USAGE}, {"time", get_clock, nullptr, VAR_TIME},
    {"timeofday", get_clock, nullptr, VAR_TIME_OF_DAY}, {},
};
