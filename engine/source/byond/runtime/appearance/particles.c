/* /particles. Its vars are native, so that a write can mark the objects that draw the set as changed. */
#include "engine/source/byond/runtime/appearance/appearance_private.h"

static struct particle_set *get_particle_set(struct dm_object *object)
{
    return dm_object_get_state(object);
}

static dm_value get_particle_var(struct dm_vm *, struct dm_object *object, int variant)
{
    return dm_retain(get_particle_set(object)->values[variant]);
}

static void set_particle_var(struct dm_vm *vm, struct dm_object *object, int variant, dm_value value)
{
    struct particle_set *set = get_particle_set(object);
    dm_store_owned(vm, &set->values[variant], dm_retain(value));
    for (guint i = 0; set->owners && i < set->owners->len; i++)
        runtime_mark_dirty(vm, set->owners->pdata[i]);
}

#define ROW(index, name) [index] = {#name, get_particle_var, set_particle_var, index}

const struct dm_native_var particle_vars[PARTICLE_PARAMETER_COUNT + 1] = {
    ROW(0, width),         ROW(1, height),    ROW(2, count),     ROW(3, spawning),    ROW(4, bound1),
    ROW(5, bound2),        ROW(6, gravity),   ROW(7, gradient),  ROW(8, transform),   ROW(9, lifespan),
    ROW(10, fade),         ROW(11, fadein),   ROW(12, icon),     ROW(13, icon_state), ROW(14, color),
    ROW(15, color_change), ROW(16, position), ROW(17, velocity), ROW(18, scale),      ROW(19, grow),
    ROW(20, rotation),     ROW(21, spin),     ROW(22, friction), ROW(23, drift),
};

void create_particle_set(struct dm_vm *vm, struct dm_object *object)
{
    for (int i = 0; i < PARTICLE_PARAMETER_COUNT; i++) {
        const char *name = intern_string(dm_program_get_pool(vm->program), particle_vars[i].name);
        const struct dm_var *var = dm_type_find_var(vm->program, object->class->type, name);
        get_particle_set(object)->values[i] = dm_retain(object->class->defaults[var->slot]);
    }
}

void destroy_particle_set(struct dm_vm *vm, struct dm_object *object)
{
    struct particle_set *set = get_particle_set(object);
    g_autoptr(GPtrArray) owners = g_steal_pointer(&set->owners);
    for (int i = 0; i < PARTICLE_PARAMETER_COUNT; i++)
        dm_store_owned(vm, &set->values[i], (dm_value){});
    for (guint i = 0; owners && i < owners->len; i++) {
        runtime_mark_dirty(vm, owners->pdata[i]);
        dm_store_owned(vm, &get_extras(owners->pdata[i])->particles, (dm_value){});
    }
}

void visit_particle_values(struct dm_vm *vm, struct dm_object *object, dm_value_visitor *visit, void *context)
{
    for (int i = 0; i < PARTICLE_PARAMETER_COUNT; i++)
        visit(vm, &get_particle_set(object)->values[i], context);
}

void assign_particles(struct dm_vm *vm, struct dm_object *object, dm_value value)
{
    struct dm_object *particles = dm_as_instance(value, get_context(vm)->particles_type);
    const struct visual_extras *existing = get_visual(object)->extras;
    struct dm_object *previous = existing ? dm_as_object(existing->particles) : nullptr;
    if (particles == previous)
        return;
    if (previous && get_particle_set(previous)->owners)
        g_ptr_array_remove_fast(get_particle_set(previous)->owners, object);
    if (particles) {
        struct particle_set *set = get_particle_set(particles);
        set->owners = set->owners ? set->owners : g_ptr_array_new();
        g_ptr_array_add(set->owners, object);
        get_extras(object)->particles_origin = capture_origin(vm);
    }
    dm_store_owned(vm, &get_extras(object)->particles, dm_retain(dm_from_object(particles)));
}

dm_value freeze_particles(struct dm_vm *vm, dm_value value)
{
    dm_value items[PARTICLE_PARAMETER_COUNT];
    for (int i = 0; i < PARTICLE_PARAMETER_COUNT; i++)
        items[i] = freeze_value(vm, get_particle_set(dm_as_object(value))->values[i]);
    const dm_value tuple = tuple_create(vm, items, PARTICLE_PARAMETER_COUNT);
    release_values(vm, items, PARTICLE_PARAMETER_COUNT);
    return tuple;
}
