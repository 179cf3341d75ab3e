/* The state that the files of the heap and of the core module share. */
#pragma once

#include "engine/dm/vm/heap.h"

/* The live values of one kind, by id. Ids are reused, as in BYOND. */
struct dm_id_table {
    void **entries; /* null at an unused id */
    uint32_t *free_ids;
    uint32_t length, capacity, free_count;
};

/* A set of strings with linear probing. Its capacity is a power of two. */
struct dm_string_table {
    struct dm_string **slots;
    uint32_t mask, count;
    GHashTable *by_id; /* only the strings whose ref has been taken have an id */
    uint32_t last_id;
};

struct dm_class_details {
    const struct dm_native_var **native_vars; /* by slot; shared with the parent if no var is added */
    uint16_t *stored_slots;                   /* the inverse of dm_class.storage */
    const struct dm_proc *del_proc;           /* null unless Del() is overridden */
    const struct dm_proc *text_proc;          /* operator"", or null */
    const struct dm_var *name_var;
    struct dm_string *tag; /* the initial tag, or null */
    size_t state_size;
    uint8_t ref_type;
    bool has_operators;
};

/* Built-in types. Those that no module declares are null. */
enum dm_known_type {
    DM_TYPE_DATUM,
    DM_TYPE_LIST,
    DM_TYPE_ALIST,
    DM_TYPE_ATOM,
    DM_TYPE_MOVABLE,
    DM_TYPE_AREA,
    DM_TYPE_TURF,
    DM_TYPE_OBJ,
    DM_TYPE_MOB,
    DM_TYPE_IMAGE,
    DM_TYPE_ICON,
    DM_TYPE_COUNT,
};

/* Names that are interned in the program's pool. */
struct dm_known_names {
    const char *del, *gender, *len, *name, *parent_type, *tag, *text_operator, *type;
};

/* An object or a list, without a reference to it. Its id may since have been reused. */
struct dm_container_id {
    enum dm_kind kind; /* DM_KIND_NULL for none */
    uint32_t id;
};

enum { DM_RECENT_REFERRER_COUNT = 32 };

struct dm_heap {
    struct dm_string_table strings;
    struct dm_id_table lists, objects, handles;
    int64_t unreported_size; /* not yet passed to dm_account_memory */

    struct arena *arena;                        /* the classes */
    struct dm_class **classes;                  /* by dm_type.index */
    GHashTable *native_classes;                 /* type -> GPtrArray of struct dm_native_class */
    const struct dm_native_proc **native_procs; /* by dm_proc.index */
    GHashTable *global_natives, *list_methods;  /* interned name -> struct dm_native_proc */
    const struct dm_type *types[DM_TYPE_COUNT];
    struct dm_known_names names;
    GHashTable *name_strings; /* interned name -> struct dm_string */
    GHashTable *objects_by_tag, *tags_by_object;
    GHashTable *vars_lists; /* object -> its `vars` list, while that is referenced */
    struct dm_list *global_vars;

    GString *format_buffer; /* null while it is in use */
    GArray *deferred_frees; /* of dm_value: those that were too deeply nested to free at once */
    GQueue pending_deletions;
    struct dm_object *collected; /* the object whose Del() dm_run_pending_deletions is calling */
    /* A ring buffer of the containers in which a search of the heap has found a reference to a deleted value. */
    struct dm_container_id recent_referrers[DM_RECENT_REFERRER_COUNT];
    size_t referrer_count;
    uint32_t last_cleared_index; /* of the item that `del` last cleared in a long list */

    dm_value log_stream, log_target;
    double tick_lag_ds;

    uint32_t free_depth;
    bool has_pending_deletions;
    bool is_shutting_down;
};

/* Counts `size` bytes against the memory limit, in batches. Returns false if the limit is exceeded. */
static inline bool dm_heap_account(struct dm_vm *vm, int64_t size)
{
    enum { BATCH_SIZE = 1 << 16 };
    const int64_t total = vm->heap->unreported_size += size;
    if (total < BATCH_SIZE && total > -BATCH_SIZE)
        return true;
    vm->heap->unreported_size = 0;
    return dm_account_memory(vm, total);
}

/* Counts a pass over `count` words against the instruction limit. */
static inline void dm_heap_account_scan(struct dm_vm *vm, size_t count)
{
    enum { MIN_COUNT = 64, WORDS_PER_INSTRUCTION = 4 };
    if (count >= MIN_COUNT)
        dm_account_work(vm, count / WORDS_PER_INSTRUCTION);
}

void dm_id_table_grow(struct dm_id_table *table);

/* Registers a new value, with one reference. */
static inline void dm_id_table_add(struct dm_id_table *table, struct dm_header *header)
{
    if (!table->free_count && table->length == table->capacity)
        dm_id_table_grow(table);
    *header = (struct dm_header){1, table->free_count ? table->free_ids[--table->free_count] : table->length++};
    table->entries[header->id] = header;
}

static inline void dm_id_table_remove(struct dm_id_table *table, const struct dm_header *header)
{
    table->entries[header->id] = nullptr;
    table->free_ids[table->free_count++] = header->id;
}

static inline dm_value dm_from_string(const struct dm_string *string)
{
    return dm_from_pointer(DM_KIND_STRING, string);
}

static inline struct dm_handle *dm_as_handle(dm_value value)
{
    return dm_get_kind(value) == DM_KIND_HANDLE ? dm_get_pointer(value) : nullptr;
}

/* Returns the type that a type or a modified type names, or null for any other `value`. */
static inline const struct dm_type *dm_heap_get_type(dm_value value)
{
    if (dm_get_kind(value) == DM_KIND_MODIFIED_TYPE)
        return ((const struct dm_modified_type *)dm_get_pointer(value))->type;
    return dm_get_kind(value) == DM_KIND_TYPE ? dm_get_pointer(value) : nullptr;
}

static inline struct dm_object *dm_as_known_instance(const struct dm_vm *vm, dm_value value, enum dm_known_type type)
{
    return vm->heap->types[type] ? dm_as_instance(value, vm->heap->types[type]) : nullptr;
}

/* Returns the integer part of `value`, limited to [-2^30, 2^30]; 0 for anything but a number. */
static inline int32_t dm_heap_to_index(dm_value value)
{
    const float number = dm_to_number(value);
    if (number > -0x1p30F && number < 0x1p30F)
        return (int32_t)number;
    return number > 0 ? 1 << 30 : -(1 << 30);
}

/* Returns whether `var` has a slot in vm->globals instead of one in each instance. */
static inline bool dm_heap_is_global_var(const struct dm_var *var)
{
    return var->declaration->node->flags & DM_FLAG_STATIC;
}

/* string.c */
void dm_string_table_init(struct dm_string_table *table);
void dm_string_table_clear(struct dm_string_table *table);
void dm_string_free(struct dm_vm *vm, struct dm_string *string);
/* Assigns an id to `string` if it has none. */
uint32_t dm_string_get_id(struct dm_vm *vm, struct dm_string *string);
dm_value dm_concatenate_strings(struct dm_vm *vm, const struct dm_string *left, const struct dm_string *right);

/* list.c */
void dm_list_free(struct dm_vm *vm, struct dm_list *list);
/* Frees the memory of `list` without releasing its items. */
void dm_list_free_memory(struct dm_list *list);
/* Returns false if the memory limit does not allow `length` items. */
bool dm_list_reserve(struct dm_vm *vm, struct dm_list *list, size_t length);
/* `index` may be DM_LIST_END. An alist ignores a key that it already has. */
void dm_list_insert(struct dm_vm *vm, struct dm_list *list, uint32_t index, dm_value value);
void dm_list_set_item(struct dm_vm *vm, struct dm_list *list, uint32_t index, dm_value value);
void dm_list_resize(struct dm_vm *vm, struct dm_list *list, uint32_t length);
struct dm_list *dm_list_copy_range(struct dm_vm *vm, struct dm_list *list, uint32_t start, uint32_t end);
/* Gives `key` in `target` the value that it has in `source`, if it has one. */
void dm_list_copy_association(struct dm_vm *vm, struct dm_list *target, struct dm_list *source, dm_value key);
/* Removes the last item that equals `value`. Returns false if there is none. */
bool dm_list_remove_last(struct dm_vm *vm, struct dm_list *list, dm_value value);
/* Removes the items for whose index `should_remove` is true, in one pass. Returns how many there were. */
uint32_t dm_list_remove_flagged(struct dm_vm *vm, struct dm_list *list, const bool *should_remove);

/* list_operators.c. In these functions, an `operand` that is a list stands for its items. */
/* Returns the number of items that were inserted. `index` may be DM_LIST_END. */
uint32_t dm_list_insert_operand(struct dm_vm *vm, struct dm_list *list, uint32_t index, dm_value operand);
/* Returns the number of items that were removed: the last occurrence of each, or every occurrence. */
uint32_t dm_list_remove_operand(struct dm_vm *vm, struct dm_list *list, dm_value operand, bool removes_all);
/* Applies `list operator= operand`. Returns false if lists do not have `operator`. */
bool dm_list_apply_operator(struct dm_vm *vm, struct dm_list *list, enum dm_operator operator, dm_value operand);
bool dm_lists_are_equivalent(struct dm_vm *vm, struct dm_list *left, struct dm_list *right);

/* object.c */
/* Sets the tag of `object`; anything but a non-empty string removes it. */
void dm_object_set_tag(struct dm_vm *vm, struct dm_object *object, dm_value tag);
void dm_object_free(struct dm_vm *vm, struct dm_object *object);

/* vars.c */
dm_value dm_object_get_vars_list(struct dm_vm *vm, struct dm_object *object);
/* Empties the `vars` list of `object`, which must have one, and releases that list's reference to it. */
void dm_object_detach_vars_list(struct dm_vm *vm, struct dm_object *object);

/* operators.c */
/* Returns whether `value` is a resource or a file() with the extension of an image. */
bool dm_is_icon_file(dm_value value);

/* paths.c */
/* Appends the path by which code names `proc`. */
void dm_append_proc_path(GString *out, const struct dm_proc *proc);
/* Appends to `out` the procs in a group such as /mob/verb. Returns false if `path` is not a group. */
bool dm_list_proc_group(struct dm_vm *vm, const char *path, struct dm_list *out);
/* Reads a var of a proc, such as `name` or `desc`. Returns false if procs have no var `name`. */
bool dm_get_proc_var(struct dm_vm *vm, const struct dm_proc *proc, const char *name, dm_value *value);

/* text.c */
void dm_append_number(GString *out, float number);
/* Raises an error whose message is `prefix`, `value` as dm_append_repr shows it, and `suffix`. */
dm_value dm_raise_with_value(struct dm_vm *vm, const char *prefix, dm_value value, const char *suffix);

/* core/world.c */
/* Implements `world.log << value`. */
void dm_output_to_log(struct dm_vm *vm, dm_value value);

/* core/list_procs.c */
extern const struct dm_native_proc dm_list_methods[];
