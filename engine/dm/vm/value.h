/* The values of running DM code. Everything from DM_KIND_STRING on is reference counted.
 *
 * Ownership, in all of engine/dm/vm: a value that is passed to a function is borrowed, and a
 * returned value is owned by the caller, unless the function's name has `peek` (borrowed result) or
 * `_owned` (takes ownership of the argument). */
#pragma once

#include "engine/dm/program.h"

#include <string.h>

struct dm_vm;

/* The kind is in the top 16 bits, and a float or a pointer in the others. Zero is null. */
typedef struct {
    uint64_t bits;
} dm_value;

enum dm_kind : uint16_t {
    DM_KIND_NULL,
    DM_KIND_NUMBER,
    DM_KIND_TYPE,          /* const struct dm_type */
    DM_KIND_MODIFIED_TYPE, /* const struct dm_modified_type */
    DM_KIND_PROC,          /* const struct dm_proc */
    DM_KIND_STRING,        /* struct dm_string */
    DM_KIND_RESOURCE,      /* struct dm_string: the path of a 'file' in the resource cache */
    DM_KIND_FILE,          /* struct dm_string: the path given to file() */
    DM_KIND_LIST,          /* struct dm_list */
    DM_KIND_OBJECT,        /* struct dm_object */
    DM_KIND_HANDLE,        /* struct dm_handle */
};
enum { DM_KIND_SHIFT = 48 };

/* The first member of everything that is reference counted. */
struct dm_header {
    uint32_t ref_count;
    uint32_t id; /* the index in its kind's table, which a \ref shows */
};

/* Interned: equal text is the same string. `text` is NUL-terminated. */
struct dm_string {
    struct dm_header header;
    uint32_t length, hash;
    const char *name; /* the same text interned in the program's pool, once it has been looked up */
    char text[];
};

/* A native value that is not a datum, such as an appearance, a filter or a pointer. Its
 * implementation embeds this as its first member. */
struct dm_handle {
    struct dm_header header;
    const struct dm_handle_class *class;
};

static inline enum dm_kind dm_get_kind(dm_value value)
{
    return (enum dm_kind)(value.bits >> DM_KIND_SHIFT);
}

static inline void *dm_get_pointer(dm_value value)
{
    return (void *)(uintptr_t)(value.bits & ((1ULL << DM_KIND_SHIFT) - 1));
}

/* Does not change the reference count. A null `pointer` gives null. */
static inline dm_value dm_from_pointer(enum dm_kind kind, const void *pointer)
{
    return (dm_value){pointer ? (uint64_t)kind << DM_KIND_SHIFT | (uintptr_t)pointer : 0};
}

static inline dm_value dm_from_number(float number)
{
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return (dm_value){(uint64_t)DM_KIND_NUMBER << DM_KIND_SHIFT | bits};
}

static inline bool dm_is_null(dm_value value)
{
    return value.bits == 0;
}

static inline bool dm_is_number(dm_value value)
{
    return dm_get_kind(value) == DM_KIND_NUMBER;
}

/* Returns 0 for anything but a number. */
static inline float dm_to_number(dm_value value)
{
    const uint32_t bits = dm_is_number(value) ? (uint32_t)value.bits : 0;
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

/* Each of these returns null if `value` is of another kind. */
static inline struct dm_string *dm_as_string(dm_value value)
{
    return dm_get_kind(value) == DM_KIND_STRING ? dm_get_pointer(value) : nullptr;
}

static inline struct dm_list *dm_as_list(dm_value value)
{
    return dm_get_kind(value) == DM_KIND_LIST ? dm_get_pointer(value) : nullptr;
}

static inline struct dm_object *dm_as_object(dm_value value)
{
    return dm_get_kind(value) == DM_KIND_OBJECT ? dm_get_pointer(value) : nullptr;
}

static inline bool dm_is_counted(dm_value value)
{
    return dm_get_kind(value) >= DM_KIND_STRING;
}

static inline dm_value dm_retain(dm_value value)
{
    if (dm_is_counted(value))
        ((struct dm_header *)dm_get_pointer(value))->ref_count++;
    return value;
}

/* Frees `value`, whose count has reached zero. It never runs DM code and never recurses deeply: an
 * object with a Del() is queued for dm_run_pending_deletions. */
void dm_free_value(struct dm_vm *vm, dm_value value);

static inline void dm_release(struct dm_vm *vm, dm_value value)
{
    if (dm_is_counted(value) && --((struct dm_header *)dm_get_pointer(value))->ref_count == 0)
        dm_free_value(vm, value);
}

static inline void dm_store_owned(struct dm_vm *vm, dm_value *destination, dm_value value)
{
    const dm_value previous = *destination;
    *destination = value;
    dm_release(vm, previous);
}

static inline bool dm_is_true(dm_value value)
{
    if (dm_is_number(value))
        return dm_to_number(value) != 0;
    return dm_as_string(value) ? dm_as_string(value)->length != 0 : !dm_is_null(value);
}

dm_value dm_create_string(struct dm_vm *vm, const char *text);
dm_value dm_create_string_len(struct dm_vm *vm, const char *text, size_t length);
/* Returns the text of `string` as an interned name of the program, for looking up a var or proc. */
const char *dm_string_get_name(struct dm_vm *vm, struct dm_string *string);

/* Appends `value` as "[value]" shows it, but with no article before an atom's name. */
void dm_append_text(struct dm_vm *vm, GString *out, dm_value value);
/* Appends `text` without its encoded text macros, such as \proper. */
void dm_append_plain_text(GString *out, const char *text);
/* Appends `value` as an error message shows it: text is quoted, and null is "null". Runs no DM code. */
void dm_append_repr(struct dm_vm *vm, GString *out, dm_value value);
/* Expands the text macros and embedded expressions of `format`: see text_macros.h. */
dm_value dm_format_text(struct dm_vm *vm, const char *format, const dm_value *values, uint32_t count);

/* The operators on any operands, including overloads in native classes. The interpreter calls an
 * overload that is written in DM itself, so that it can sleep. */
dm_value dm_apply_unary(struct dm_vm *vm, enum dm_operator operator, dm_value operand);
dm_value dm_apply_binary(struct dm_vm *vm, enum dm_operator operator, dm_value left, dm_value right);
/* Implements `left op= right`, which changes a list in place. Returns the value to store. */
dm_value dm_apply_compound(struct dm_vm *vm, enum dm_operator operator, dm_value left, dm_value right);
dm_value dm_get_index(struct dm_vm *vm, dm_value container, dm_value index);
void dm_set_index(struct dm_vm *vm, dm_value container, dm_value index, dm_value value);
