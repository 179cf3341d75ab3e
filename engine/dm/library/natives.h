/* The native functions and tables that module.c binds, by the file that defines them. */
#pragma once

#include "engine/dm/library/library_private.h"

typedef bool library_operator_function(struct dm_vm *vm, enum dm_operator operation, bool is_compound, dm_value left,
                                       dm_value right, dm_value *result);
typedef void library_object_hook(struct dm_vm *vm, struct dm_object *object);

/* text.c */
dm_native_function library_add_text, library_copy_text, library_splice_text, library_join_text, library_trim_text,
    library_count_characters, library_change_case, library_make_key, library_compare_texts, library_sort_texts,
    library_text_to_code_point, library_code_point_to_text;

/* text_search.c */
dm_native_function library_find_text, library_find_last_text, library_replace_text, library_split_text,
    library_span_text;

/* encoding.c; the variant of library_compute_hash is a GChecksumType. */
dm_native_function library_number_to_text, library_text_to_number, library_encode_html, library_decode_html,
    library_encode_url, library_decode_url, library_compute_hash;

/* math.c */
enum math_function {
    MATH_ABS,
    MATH_FLOOR,
    MATH_CEIL,
    MATH_TRUNC,
    MATH_FRACT,
    MATH_SIGN,
    MATH_SIN,
    MATH_COS,
    MATH_TAN,
    MATH_ARCSIN,
    MATH_ARCCOS,
    MATH_SQRT,
    MATH_IS_NAN,
    MATH_IS_INF,
};
/* The variant of library_find_extreme is 1 for max() and -1 for min(). */
dm_native_function library_apply_math, library_compute_arctangent, library_compute_logarithm, library_round_value,
    library_find_extreme, library_clamp_value, library_interpolate_values, library_turn_value;

/* random.c */
dm_native_function library_get_random, library_seed_random, library_test_probability, library_roll_dice,
    library_hash_noise;

/* time.c */
dm_native_function library_format_time;

/* colors.c */
dm_native_function library_format_color, library_split_color, library_sample_gradient;

/* file_procs.c */
dm_native_function library_create_file_value, library_read_text_file, library_append_text_file, library_test_file,
    library_delete_file, library_copy_file, library_cache_file, library_list_files, library_get_file_time;

/* external.c */
dm_native_function library_call_external, library_load_external, library_ignore_call;

/* matrix.c */
dm_native_function library_construct_matrix, library_turn_matrix;
extern const struct dm_native_proc library_matrix_procs[];
library_operator_function library_apply_matrix_operator;

/* vector.c */
struct vector_state {
    struct dm_vector vector;
    dm_value contents; /* the list that a for() iterates over */
};
dm_native_function library_construct_vector, library_turn_vector;
extern const struct dm_native_proc library_vector_procs[];
extern const struct dm_native_var library_vector_vars[];
library_operator_function library_apply_vector_operator;
library_object_hook library_initialize_vector, library_destroy_vector;
void library_visit_vector(struct dm_vm *vm, struct dm_object *object, dm_value_visitor *visit, void *context);
void library_append_vector_text(struct dm_vm *vm, struct dm_object *object, GString *out);
struct dm_list *library_peek_vector_contents(struct dm_vm *vm, struct dm_object *object);
dm_value library_get_vector_component(struct dm_vm *vm, struct dm_object *object, dm_value index);
void library_set_vector_component(struct dm_vm *vm, struct dm_object *object, dm_value index, dm_value value);

/* regex.c */
struct regex_state {
    struct regex_pattern *pattern; /* null until New() has succeeded */
    bool is_global;
};
dm_native_function library_construct_regex;
extern const struct dm_native_proc library_regex_procs[];
library_object_hook library_destroy_regex;

/* savefile.c */
struct savefile_state {
    struct savefile_tree *tree; /* null until New() has succeeded */
    char *directory;            /* absolute; null for the root */
    struct dm_list *directory_list;
    uint32_t position; /* the index of the next value in the directory's buffer */
};
extern const struct dm_native_proc library_savefile_procs[], library_datum_procs[];
extern const struct dm_native_var library_savefile_vars[];
library_operator_function library_apply_savefile_operator;
library_object_hook library_destroy_savefile;
dm_value library_get_savefile_entry(struct dm_vm *vm, struct dm_object *object, dm_value index);
void library_set_savefile_entry(struct dm_vm *vm, struct dm_object *object, dm_value index, dm_value value);

/* database.c; the state of a /database is a struct open_file pointer. */
extern const struct dm_native_proc library_database_procs[];
library_object_hook library_close_database;
