/* The state and the helpers that the files of the library share. */
#pragma once

#include "engine/dm/library/library.h"

#include <inttypes.h>
#include <math.h>

/* Every run starts at noon UTC on 2025-08-19, a date on which games have no holiday decorations. */
constexpr int64_t START_UNIX_TIME = 1755604800;
constexpr int64_t DM_EPOCH_UNIX_TIME = 946684800;

enum { MATRIX_VAR_COUNT = 6 };
enum regex_var {
    REGEX_NAME,
    REGEX_FLAGS,
    REGEX_TEXT,
    REGEX_MATCH,
    REGEX_INDEX,
    REGEX_NEXT,
    REGEX_GROUP,
    REGEX_VAR_COUNT
};

struct dm_library {
    GRand *random;
    struct dm_files *owned_files; /* null if the host has supplied vm->files */
    dm_file_encoder *file_encoder;
    GHashTable *open_files;         /* case-folded path -> struct open_file; not counted */
    GHashTable *external_libraries; /* name -> (function name -> const struct dm_native_proc) */
    GHashTable *jobs;               /* id -> result */
    GHashTable *timers;             /* name -> start time in seconds, as double * */
    struct regex_engine *regex_engine;
    size_t accounted_file_size; /* of the memory layer, when it was last counted against the limit */
    /* These are null in a program that was loaded without the library's prelude. */
    const struct dm_type *matrix_type, *vector_type, *regex_type, *savefile_type, *generator_type;
    uint32_t matrix_slots[MATRIX_VAR_COUNT], regex_slots[REGEX_VAR_COUNT], generator_slot;
    uint32_t last_job_id;
};

/* NUL-terminated text, which need not be valid UTF-8. */
struct text_view {
    const char *data;
    size_t length;
};

/* Byte offsets in a text; `end` is exclusive. */
struct text_range {
    size_t start, end;
};

/* The bits of the variant of a text proc. */
enum { TEXT_BY_CHARACTER = 1, TEXT_MATCH_CASE = 2, TEXT_INVERTED = 4 };

/* Returns an empty text unless `value` is a string. */
static inline struct text_view library_view_text(dm_value value)
{
    const struct dm_string *string = dm_as_string(value);
    return string ? (struct text_view){string->text, string->length} : (struct text_view){"", 0};
}

static inline struct text_view library_get_text(const struct dm_arguments *arguments, uint32_t index)
{
    return library_view_text(dm_peek_argument(arguments, index));
}

static inline float library_get_number(const struct dm_arguments *arguments, uint32_t index)
{
    return dm_to_number(dm_peek_argument(arguments, index));
}

/* Truncates `number` and clamps it to 53 bits. NaN gives 0. */
static inline int64_t library_to_integer(double number)
{
    return isnan(number) ? 0 : (int64_t)CLAMP(number, -0x1p53, 0x1p53);
}

/* Returns `fallback` unless the argument is a number. */
static inline int64_t library_get_integer(const struct dm_arguments *arguments, uint32_t index, int64_t fallback)
{
    const dm_value value = dm_peek_argument(arguments, index);
    return dm_is_number(value) ? library_to_integer(dm_to_number(value)) : fallback;
}

static inline struct dm_object *library_as_instance(dm_value value, const struct dm_type *type)
{
    return type ? dm_as_instance(value, type) : nullptr;
}

static inline void *library_get_state(dm_value object)
{
    return dm_object_get_state(dm_as_object(object));
}

/* library.c */

/* Returns whether a temporary buffer of `size` bytes is within the memory limit; stops the VM if not. */
bool library_check_size(struct dm_vm *vm, size_t size);
/* Frees `text`, and returns it as a string; returns null if an error is pending. */
dm_value library_finish_text(struct dm_vm *vm, GString *text);
/* Frees `text` with g_free, and returns it as a string. */
dm_value library_create_string_owned(struct dm_vm *vm, char *text);
/* Returns `value` as "[value]" shows it. */
dm_value library_to_text(struct dm_vm *vm, dm_value value);

/* text.c */

/* Returns the offset of the character after the one at `offset`, which is before the end of `text`. */
size_t library_skip_character(struct text_view text, size_t offset);
/* Returns the code point at `offset`, or the byte there if it does not begin valid UTF-8. */
gunichar library_decode_character(struct text_view text, size_t offset);
/* Converts a DM position to a byte offset in `text`, clamped. 0 is the end, and a negative one counts from there. */
size_t library_position_to_offset(struct text_view text, int64_t position, int variant);
dm_value library_offset_to_position(struct text_view text, size_t offset, int variant);
/* Reads the arguments Start, at `index`, and End. The range is inverted if End is before Start. */
struct text_range library_get_range(struct text_view text, const struct dm_arguments *arguments, uint32_t index);
void library_append_in_case(GString *out, struct text_view text, bool is_upper);

/* regex/: the text procs with a /regex as their second argument. */

void library_destroy_regex_engine(struct regex_engine *engine);
dm_value library_find_regex(struct dm_vm *vm, const struct dm_arguments *arguments);
dm_value library_replace_regex(struct dm_vm *vm, const struct dm_arguments *arguments);
dm_value library_split_by_regex(struct dm_vm *vm, const struct dm_arguments *arguments);

/* Appends the result of calling `proc` with `values`, for a replacement that is a proc. */
void library_append_call_result(struct dm_vm *vm, GString *out, dm_value proc, const dm_value *values, uint32_t count);

/* matrix.c and vector.c */

/* Returns the vector of `value`, or null if it is not a /vector. */
struct dm_vector *library_as_vector(struct dm_vm *vm, dm_value value);
dm_value library_interpolate_matrices(struct dm_vm *vm, dm_value from, dm_value to, double fraction);
dm_value library_interpolate_vectors(struct dm_vm *vm, dm_value from, dm_value to, float fraction);

/* random.c */

/* The output function of SplitMix64, as a hash. */
uint64_t library_mix_bits(uint64_t bits);

/* time.c */

/* Returns the virtual time as seconds since 1970. */
double library_get_unix_time(const struct dm_vm *vm);
/* Returns null if the date is out of range. */
GDateTime *library_create_date(double unix_time, double offset_hours);

/* file_procs.c */

/* Returns the path of a string, a file() or a resource, and otherwise null. */
const char *library_peek_path(dm_value value);
/* Returns a resource with `size` bytes of `data`. `name` is a file name for it. */
dm_value library_create_resource(struct dm_vm *vm, const char *name, const void *data, size_t size);

/* A savefile or a database. All objects that open one path share it, and it is written to the memory
 * layer only before a file proc runs and when the last of them closes it. An implementation embeds it. */
struct open_file {
    const struct open_file_class *class;
    char *path; /* null for a temporary or deleted file */
    uint32_t ref_count;
    bool is_dirty;
};

struct open_file_class {
    /* `contents` is null for a new file. Raises an error and returns null on failure. */
    struct open_file *(*load)(struct dm_vm *vm, const char *path, GBytes *contents);
    GBytes *(*serialize)(struct open_file *file);
    void (*destroy)(struct dm_vm *vm, struct open_file *file);
};

/* `name` is a path or a file(); any other value gives a temporary file, with the contents of a resource.
 * Raises an error and returns null on failure. */
struct open_file *library_open_file(struct dm_vm *vm, const struct open_file_class *class, dm_value name);
void library_flush_file(struct dm_vm *vm, struct open_file *file);
/* `file` may be null. */
void library_close_file(struct dm_vm *vm, struct open_file *file);

/* savefile.c */

/* Returns the contents of the /savefile `value`, or null if it is not one. */
GBytes *library_serialize_savefile(struct dm_vm *vm, dm_value value);
