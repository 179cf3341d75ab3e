/* The internals of the var table: var descriptors and var types. */
#pragma once

#include "engine/world/vars/value_parser.h"
#include "engine/world/vars/vars.h"

struct var_descriptor {
    const char *name;
    enum var_scope scope;
    const struct var_type *type;
    size_t offset;                      /* in the appearance, the atom or the settings */
    int32_t min, max;                   /* the range of a number */
    const struct constant *enumerators; /* the enum values or flags */
    const char *prefix;                 /* the enumerators' common prefix, which input may omit */
};

/* One var of one target. */
struct var_field {
    const struct var_descriptor *descriptor;
    const struct var_target *target;
    void *data;
};

struct var_parse_input {
    const struct document_value *value; /* never a null value */
    const struct var_context *context;
    struct value_parser parser;
    struct var_set *changed_vars;
};

struct var_type {
    size_t size;
    /* Modifies the field only on success. */
    bool (*parse)(const struct var_field *field, const struct var_parse_input *input);
    struct document_value (*read)(const struct var_field *field, struct arena *arena);
    /* Optional. If it returns false, the result of `read` is formatted instead. */
    bool (*format)(const struct var_field *field, GString *out);
};

/* var_scalars.c */
extern const struct var_type var_type_integer, var_type_rounded_integer, var_type_boolean, var_type_offset,
    var_type_ratio, var_type_layer, var_type_plane, var_type_priority, var_type_enumeration, var_type_dir,
    var_type_flags;
/* var_geometry.c */
extern const struct var_type var_type_position, var_type_tile, var_type_velocity, var_type_point, var_type_size,
    var_type_float_pair, var_type_flip, var_type_rect, var_type_window, var_type_transform, var_type_eye, var_type_view;
/* var_colors.c */
extern const struct var_type var_type_color, var_type_rgba;
/* var_references.c */
extern const struct var_type var_type_text, var_type_nonempty_text, var_type_screen_loc, var_type_icon,
    var_type_children;
/* var_filters.c and var_particles.c */
extern const struct var_type var_type_filters, var_type_particles;

/* Parses a color matrix in any form that the `color` var accepts. */
bool var_parse_matrix(const struct value_parser *parser, const struct document_value *list,
                      struct color_matrix *matrix);

/* Parses one of the enumerators of `descriptor`, or a number if `descriptor` has a range. */
bool var_parse_enumerator(const struct var_descriptor *descriptor, const struct value_parser *parser,
                          const struct document_value *value, int32_t *result);
/* Parses a set of `enumerators`, as a list or joined by |. The input may omit `prefix`, which may
 * be null. */
bool var_parse_flags(const struct value_parser *parser, const struct document_value *value,
                     const struct constant *enumerators, const char *prefix, int32_t *flags);

/* Constructors for the result of `read`. A null `text` yields a null value. */
struct document_value var_make_number_value(double number);
struct document_value var_make_text_value(struct arena *arena, const char *text);
struct document_value var_make_list_value(struct arena *arena, const double *numbers, size_t count);
struct document_value var_make_color_value(struct arena *arena, uint32_t pixel);
struct document_value var_make_matrix_value(struct arena *arena, const struct color_matrix *matrix);
/* Implements `read` for any var that is one int32_t. */
struct document_value var_read_integer(const struct var_field *field, struct arena *arena);
/* Implements `format` for any var that points to a list, or is null if the list is empty. */
bool var_format_empty_list(const struct var_field *field, GString *out);
