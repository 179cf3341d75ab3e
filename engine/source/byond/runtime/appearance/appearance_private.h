/* The interfaces between the files of appearance/. */
#pragma once

#include "engine/dm/vm/value_trace.h"
#include "engine/source/byond/runtime/appearance/tuple.h"
#include "engine/source/byond/runtime/appearance/visual.h"

#include <math.h>

#define VAR_BIT(var) (UINT64_C(1) << (var))
static_assert(VISUAL_VAR_COUNT <= 64);

enum { NO_ARGUMENT_INDEX = INT32_MAX };

/* Where a value was written. It is resolved to a struct origin only when the appearance is converted. */
struct write_origin {
    const struct dm_value_trace *trace; /* null if it is unknown */
};

struct visual_entry {
    dm_value value;
    struct write_origin origin;
};

/* The initial appearance of a type. */
struct visual_defaults {
    const struct dm_type *type;
    struct visual_state *empty_state;
    uint64_t mask;                       /* the vars that differ from the built-in defaults */
    const struct debug_info *debug_info; /* the type's origins, once they are needed */
    dm_value values[VISUAL_VAR_COUNT];
};

/* Stores only the vars that were written, in the order of enum visual_var. */
struct visual_state {
    uint32_t ref_count;
    uint16_t count, capacity;
    uint64_t mask;
    struct visual_defaults *defaults;
    dm_value key; /* the cached result of visual_state_peek_key, or null */
    struct converted_appearance converted;
    struct visual_entry entries[];
};

/* An overlay or an underlay. */
struct child {
    struct visual_state *state;
    struct write_origin origin; /* where it was added */
    float added_ds;
};

/* The value of VISUAL_OVERLAYS or VISUAL_UNDERLAYS, which is null for an empty list. It is copy-on-write. */
struct child_array {
    struct dm_handle handle;
    uint32_t count, capacity;
    uint32_t depth; /* at least the nesting depth of its children */
    dm_value key;   /* a cached tuple of the keys of its children, or null */
    struct child *items;
};

enum special_list {
    LIST_UNDERLAYS,
    LIST_OVERLAYS,
    LIST_FILTERS,
    LIST_VERBS,
    LIST_VIS_CONTENTS,
    LIST_VIS_LOCS,
    SPECIAL_LIST_COUNT,
};

/* The state that most objects never need. */
struct visual_extras {
    struct dm_list *lists[SPECIAL_LIST_COUNT];
    dm_value particles, animation;
    struct write_origin vis_contents_origin, particles_origin;
};

struct appearance_context {
    struct dm_vm *vm;
    struct var_context vars;
    GHashTable *tuples;
    GHashTable *origins;         /* a struct dm_trace or a struct dm_value_trace -> its interned struct origin */
    GPtrArray *defaults;         /* every struct visual_defaults */
    GHashTable *attached_images; /* a movable -> the head of the linked list of the images whose `loc` it is */
    struct icon_context *icons;
    const struct dm_type *image_type, *mutable_appearance_type, *particles_type;
    struct visual_defaults *built_in_defaults; /* those of an /image that a project has not changed */
    const char *var_names[VISUAL_VAR_COUNT];   /* interned; null for a hidden var */
    enum var engine_vars[VISUAL_VAR_COUNT];    /* VAR_NONE if the engine has no such var */
    /* The target of the last animate(): an object, which is not counted, and one of its filters or a client. */
    struct dm_object *last_animated;
    dm_value last_animated_part;
    double last_animated_ds;
};

static inline struct appearance_context *get_context(const struct dm_vm *vm)
{
    return runtime_from_vm(vm)->appearances;
}

static inline struct visual *get_visual(struct dm_object *object)
{
    return dm_object_get_state(object);
}

/* Returns `number` without a negative zero or a NaN, so that equal numbers have equal bits. */
static inline dm_value make_canonical_number(float number)
{
    return dm_from_number(isnan(number) || number == 0 ? 0 : number);
}

/* Returns a value for a tuple whose low 32 bits are `id`. */
static inline dm_value make_id_value(atom_id id)
{
    return (dm_value){dm_from_number(0).bits | id};
}

/* Returns the index of the lowest bit of `*mask`, and clears it. */
static inline enum visual_var pop_var(uint64_t *mask)
{
    const enum visual_var var = (enum visual_var)__builtin_ctzll(*mask);
    *mask &= *mask - 1;
    return var;
}

/* visual_state.c */
static inline struct visual_state *visual_state_retain(struct visual_state *state)
{
    state->ref_count++;
    return state;
}
/* Returns the entry of `var`, or null if it has the type's default. */
const struct visual_entry *visual_state_find_entry(const struct visual_state *state, enum visual_var var);
/* Makes `*state` unshared, and returns its entry for `var`, which the caller may change. */
struct visual_entry *visual_state_edit_entry(struct dm_vm *vm, struct visual_state **state, enum visual_var var);
void visual_state_store_owned(struct dm_vm *vm, struct visual_state **state, enum visual_var var, dm_value value,
                              struct write_origin origin);

/* visual_defaults.c */
struct visual_defaults *visual_defaults_create_built_in(struct dm_vm *vm);
/* An atom whose ancestors set no name is named after its type, and its text is the first letter of its name. */
void derive_name_and_text(struct dm_vm *vm, struct dm_class *class);
/* `class` is that of an /atom or an /image. */
struct visual_defaults *get_class_defaults(struct dm_vm *vm, struct dm_class *class);
void visual_defaults_release_values(struct dm_vm *vm, struct visual_defaults *defaults);

/* visual.c */
/* Returns `value` if it is an /atom or an /image, and otherwise null. */
struct dm_object *as_visual_object(struct dm_vm *vm, dm_value value);
struct visual_state *peek_object_state(struct dm_vm *vm, struct dm_object *object);
/* Marks `object` as changed, and returns the address of its state. */
struct visual_state **edit_object_state(struct dm_vm *vm, struct dm_object *object);
/* Replaces every var of `object`, and takes ownership of `state`. */
void replace_object_state(struct dm_vm *vm, struct dm_object *object, struct visual_state *state);
/* Assigns any appearance var of `object`, without affecting its animations. */
void assign_object_var(struct dm_vm *vm, struct dm_object *object, enum visual_var var, dm_value value,
                       struct write_origin origin);
/* Implements `object.appearance = value`. */
void assign_appearance(struct dm_vm *vm, struct dm_object *object, dm_value value);
/* Returns `var` as DM code reads it; a list is a copy. */
dm_value read_state_var(struct dm_vm *vm, const struct visual_state *state, enum visual_var var);
struct visual_extras *get_extras(struct dm_object *object);
/* Borrows a special list of `object`, creating it if necessary. */
struct dm_list *peek_special_list(struct dm_vm *vm, struct dm_object *object, enum special_list kind);
/* Returns the var with the interned `name`, or VISUAL_VAR_COUNT. */
enum visual_var find_visual_var(const struct appearance_context *context, const char *name);
dm_native_var_reader read_traced_var;
void destroy_visual(struct dm_vm *vm, struct dm_object *object);
/* Fills the `var_names` and `engine_vars` of `context`. */
void name_visual_vars(struct appearance_context *context);
/* The vars of every /atom and /image, and those that areas and turfs lack. */
extern const struct dm_native_var common_visual_vars[], movable_visual_vars[];

/* var_coercion.c */
/* Returns `value` as `var` stores it. `var` is not a list of children, of filters or of verbs. Sets `alpha` to the
 * alpha component of a color, if it has one. */
dm_value coerce_var(struct dm_vm *vm, enum visual_var var, dm_value value, int *alpha);
/* These two take stored values. */
struct affine get_stored_transform(dm_value value);
struct color_matrix get_stored_color_matrix(dm_value value);
dm_value store_transform(struct dm_vm *vm, const struct affine *transform);
dm_value store_color_matrix(struct dm_vm *vm, const struct color_matrix *matrix, int *alpha);
/* Returns an immutable copy of a parameter of a filter or a particle set: a list, a matrix, a vector or a generator
 * becomes a tuple, and an /icon its resource. */
dm_value freeze_value(struct dm_vm *vm, dm_value value);

/* children.c */
extern const struct dm_list_ops child_list_ops;
/* Returns the state of anything that can be an overlay, or null. */
struct visual_state *create_state_from_value(struct dm_vm *vm, dm_value value, struct write_origin origin);
/* Returns the value of an `appearance` var. It is the same for equal states, and has the origins of the state for
 * which it was last returned. */
dm_value create_appearance_value(struct dm_vm *vm, struct visual_state *state);
bool is_appearance_value(dm_value value);
dm_value coerce_children(struct dm_vm *vm, dm_value value, struct write_origin origin);
dm_value children_to_list(struct dm_vm *vm, dm_value children);

/* filters.c */
enum { FILTER_PARAMETER_COUNT = 21 };
/* A stored filter is a tuple with a frozen value for each of these. */
const char *get_filter_parameter_name(uint32_t index);
extern const struct dm_list_ops filter_list_ops;
dm_value create_filter(struct dm_vm *vm, const struct dm_arguments *arguments);
dm_value coerce_filters(struct dm_vm *vm, dm_value value);
dm_value filters_to_list(struct dm_vm *vm, dm_value filters);
/* Detaches the filters in `list`, whose owner is being destroyed. */
void detach_filters(struct dm_list *list);
/* Returns the object whose `filters` has the filter `value`, or null. */
struct dm_object *peek_filter_owner(dm_value value);
bool is_filter_value(dm_value value);
/* Writes a var of the filter `filter_value`, or adds to it if `is_relative`. Returns false if `name` is unknown. */
bool assign_filter_var(struct dm_vm *vm, dm_value filter_value, const char *name, dm_value value, bool is_relative);

/* object_lists.c */
extern const struct dm_list_ops verb_list_ops, vis_contents_ops, vis_locs_ops;
dm_value coerce_verbs(struct dm_vm *vm, dm_value value);
/* Replaces the items of the special `list` with `value`, which is a list, an item or null. */
void assign_list_items(struct dm_vm *vm, struct dm_list *list, dm_value value);
/* Removes `object` from every vis_contents and vis_locs. */
void unlink_vis_contents(struct dm_vm *vm, struct dm_object *object);

/* particles.c */
enum { PARTICLE_PARAMETER_COUNT = 24 };
extern const struct dm_native_var particle_vars[PARTICLE_PARAMETER_COUNT + 1];
struct particle_set {
    dm_value values[PARTICLE_PARAMETER_COUNT];
    GPtrArray *owners; /* the objects that draw it; not counted */
};
void create_particle_set(struct dm_vm *vm, struct dm_object *object);
void destroy_particle_set(struct dm_vm *vm, struct dm_object *object);
void visit_particle_values(struct dm_vm *vm, struct dm_object *object, dm_value_visitor *visit, void *context);
void assign_particles(struct dm_vm *vm, struct dm_object *object, dm_value value);
/* Returns a tuple of the frozen vars of the /particles `value`, or null. */
dm_value freeze_particles(struct dm_vm *vm, dm_value value);

/* animate.c */
dm_value call_animate(struct dm_vm *vm, const struct dm_arguments *arguments);

/* animation_history.c */
struct step_options {
    float duration_ds, delay_ds;
    int easing, flags, loop_count;
    bool has_loop_count;
    dm_value tag;
};
/* Records a call of animate() that changed `object` from the state `from`. */
void record_animation_step(struct dm_vm *vm, struct dm_object *object, struct visual_state *from,
                           const struct step_options *options, bool has_step);
/* Stops the animations of `object` from changing the vars in `mask`. */
void release_animated_vars(struct dm_vm *vm, struct dm_object *object, uint64_t mask);
dm_value call_flick(struct dm_vm *vm, const struct dm_arguments *arguments);
const struct animation *convert_animation(struct dm_vm *vm, dm_value history);

/* write_origins.c */
struct write_origin capture_origin(struct dm_vm *vm);
/* Like capture_origin, but also traces `value`, which the running instruction assigns. */
struct write_origin capture_value_origin(struct dm_vm *vm, dm_value value);
/* Captures `value`, the argument of the current native call that is named like `var`, or else is at `index`. */
struct write_origin capture_argument_origin(struct dm_vm *vm, enum visual_var var, uint32_t index, dm_value value);
struct origin resolve_origin(struct dm_vm *vm, struct write_origin write);
/* Returns the lines of the project that set the initial values in `defaults`. */
const struct debug_info *get_default_origins(struct dm_vm *vm, struct visual_defaults *defaults);

/* related_origins.c */
struct origin convert_value_step(struct dm_vm *vm, const struct dm_value_step *step);
bool is_prelude_file(const struct dm_vm *vm, const char *file);
/* Returns the `related` list for `origin`, whose value has each struct dm_value_step of `steps`, which may be null. */
const struct origin *create_related_origins(struct dm_vm *vm, const struct origin *origin, const GArray *steps);
