/* The layout of each struct that a recording stores as resolved frames. Keys, and the numbers of
 * enums, are part of the file format: docs/sessions.md. */
#pragma once

#include "engine/world/world.h"

/* In a stored note, these replace its atom's name and tile, so that atoms can share it. */
#define NOTE_NAME_MARK "\1"
#define NOTE_TILE_MARK "\2"
/* Returns the text for NOTE_TILE_MARK, "X,Y", of an atom at `x`, `y`. Free with g_free. */
char *note_format_tile(const struct settings *settings, fixed x, fixed y);
/* Returns the name of an atom that is stored without one, "0x0300011d". Free with g_free. */
char *format_default_atom_name(atom_id id);

struct note_list {
    size_t count;
    struct source_note items[];
};

struct problem_list {
    size_t count;
    const struct load_problem *items[]; /* once decoded, a null follows them */
};

/* The members that atoms may share: all but the id and the position. The struct has no padding. */
struct atom_template {
    struct atom atom;                    /* with x and y at 0 */
    const char *name_prefix;             /* the name up to its last '@', or null */
    const struct debug_info *origins;    /* from world_ops.get_origin */
    const struct note_list *notes;       /* may be null */
    const struct problem_list *problems; /* the result of world_get_atom_problems */
    uint32_t original_distance;          /* from the id that world_find_first_duplicate returns; 0 if none */
    uint32_t unused;
};

enum object_type {
    OBJECT_RECT,
    OBJECT_TRANSFORM,
    OBJECT_MATRIX,
    OBJECT_COLOR,
    OBJECT_ORIGIN,
    OBJECT_FILTER,
    OBJECT_FILTER_LIST,
    OBJECT_GRADIENT,
    OBJECT_PARTICLES,
    OBJECT_TRACK,
    OBJECT_ANIMATION,
    OBJECT_APPEARANCE,
    OBJECT_APPEARANCE_LIST,
    OBJECT_ATOM_LIST,
    OBJECT_NOTE_LIST,
    OBJECT_PROBLEM,
    OBJECT_PROBLEM_LIST,
    OBJECT_TEMPLATE,
    OBJECT_SETTINGS,
    /* These two are opaque, so they have no fields. */
    OBJECT_DEBUG_INFO,
    OBJECT_ICON,
    /* These occur only inside another object. */
    OBJECT_GENERATOR,
    OBJECT_GRADIENT_STOP,
    OBJECT_STEP,
    OBJECT_NOTE,
    OBJECT_WINDOW,
    OBJECT_ICON_STATE,
    OBJECT_TYPE_COUNT,
};

enum field_type {
    FIELD_INT32,
    FIELD_UINT32,
    FIELD_UINT16,
    FIELD_BOOL,
    FIELD_FLOAT,
    FIELD_DOUBLE,
    FIELD_TEXT,
    FIELD_PATH,      /* text that is redacted if it is an absolute path */
    FIELD_VAR_SET,   /* stored as the names of appearance vars */
    FIELD_REFERENCE, /* a pointer to an interned `target`, stored as its index */
    FIELD_INLINE,    /* a `target` itself */
};

/* A field that is larger than its type is an array. A field that has its default value, usually
 * zero bits, is not stored. */
struct schema_field {
    const char *key;
    size_t offset, size;
    double minimum, maximum; /* of a number */
    enum field_type type;
    enum object_type target;
    int32_t default_value; /* may be nonzero only for a single FIELD_INT32 */
    bool is_required;      /* a pointer that must not be null */
};

struct object_schema {
    const char *name;
    size_t size;
    const struct schema_field *fields; /* terminated by a null key */
    /* A flexible array member: `items.size` is the size of its count, at `count_offset`. */
    struct schema_field items;
    size_t count_offset;
    uint32_t min_count, max_count;
};

extern const struct object_schema OBJECT_SCHEMAS[OBJECT_TYPE_COUNT];

/* Returns the size of one element of `field`. */
size_t schema_get_element_size(const struct schema_field *field);
/* Returns the key of `var` in the origins of a debug info: "layer", "viewer.color", "declaration".
 */
const char *schema_get_var_key(enum var var);
