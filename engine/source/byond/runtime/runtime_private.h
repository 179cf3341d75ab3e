/* The state that the parts of a running project share. It is the `host` of the VM. */
#pragma once

#include "engine/base/limits.h"
#include "engine/dm/vm/vm.h"
#include "engine/source/source.h"

struct appearance_context;
struct frame_log;
struct map_state;
struct client_state;

/* The built-in types that natives test for. */
struct runtime_types {
    const struct dm_type *atom, *movable, *obj, *mob, *turf, *area, *image, *client, *pixloc;
};

struct runtime {
    struct dm_vm *vm;
    /* For the pool, icons and warnings, which outlive the VM. Origins are relative to its directory. */
    struct source *source;
    struct runtime_types types;
    struct appearance_context *appearances; /* owned by appearance/ */
    struct map_state *map;
    struct client_state *client;
    struct frame_log *log;
    int icon_size[2]; /* world.icon_size, in pixels */
    uint32_t tag_slot;
    bool is_closing; /* the VM is being destroyed, so `destroy` hooks must not use other objects */
};

/* The first member of the native state of every /atom and /image. Only the frame log writes it. */
struct log_entry_ref {
    uint32_t id;          /* the engine's atom_id, or 0 until one is needed */
    uint32_t dirty_index; /* 1-based, in the log's list of changed objects; 0 if unchanged in this tick */
};

static inline struct runtime *runtime_from_vm(const struct dm_vm *vm)
{
    return vm->host;
}

void runtime_add_dirty_object(struct dm_vm *vm, struct dm_object *object);

/* Records that something drawn has changed in `object`, an /atom or an /image. An image is logged
 * only once it has an id, so the calls for temporary images need not be avoided. */
static inline void runtime_mark_dirty(struct dm_vm *vm, struct dm_object *object)
{
    if (((const struct log_entry_ref *)dm_object_get_state(object))->dirty_index == 0)
        runtime_add_dirty_object(vm, object);
}

/* Returns the engine's id of `object`, an /atom or an /image. Ids are never reused. */
atom_id runtime_get_atom_id(struct dm_vm *vm, struct dm_object *object);
/* Returns the live object that has `id`, borrowed, or null. */
struct dm_object *runtime_peek_object(struct dm_vm *vm, atom_id id);
/* Returns the `loc` of the /atom `object`, borrowed, or null. That of a turf is its area. */
struct dm_object *runtime_peek_loc(struct dm_object *object);

/* Truncates `number` to an int that is safe to add to another. NaN converts to 0. */
static inline int runtime_to_coordinate(float number)
{
    return number > -LIMIT_COORDINATE && number < LIMIT_COORDINATE ? (int)number
                                                                   : ((number > 0) - (number < 0)) * LIMIT_COORDINATE;
}

static inline int runtime_get_integer_argument(const struct dm_arguments *arguments, uint32_t index)
{
    return runtime_to_coordinate(dm_to_number(dm_peek_argument(arguments, index)));
}

const char *runtime_intern_name(const struct dm_vm *vm, const char *name);
/* Borrows the var `name` of `object`, which must store that value rather than compute it. Returns null if
 * `object` is null. */
dm_value runtime_peek_var(struct dm_vm *vm, dm_value object, const char *name);
int runtime_get_integer_var(struct dm_vm *vm, dm_value object, const char *name);
/* Returns the compile-time value of the world's var `name`. */
int runtime_get_initial_world_integer(struct dm_vm *vm, const char *name);
/* Replaces the items of the special `list` with those of `value`, or with `value` if it is not a list. */
void runtime_assign_list(struct dm_vm *vm, struct dm_list *list, dm_value value);
/* Parses "WIDTHxHEIGHT". Returns false, and leaves `size` unchanged, for any other value. */
bool runtime_parse_size(dm_value value, struct point *size);
/* Like runtime_parse_size, but also accepts a distance from the center. */
bool runtime_parse_view(dm_value value, struct point *size);
/* Returns world.view in tiles. */
struct point runtime_get_world_view(struct dm_vm *vm);
/* Copies the sight vars of `mob` to `viewer`. */
void runtime_read_mob_sight(struct dm_vm *vm, struct dm_object *mob, struct viewer_settings *viewer);
