/* The built-in procs and types that need no map: text, math, random numbers, time, colors, files,
 * /regex, /matrix, /vector, /generator, /savefile and /database. */
#pragma once

#include "engine/base/affine.h"
#include "engine/dm/vm/vm.h"

extern const struct dm_module dm_library_module;

/* Sets vm->library. dm_vm_create calls it before it creates any object. A null vm->files is replaced
 * by an empty file system. */
void dm_library_create(struct dm_vm *vm, uint32_t seed);
/* Called after the heap is destroyed, since the `destroy` hooks of objects use vm->library. */
void dm_library_destroy(struct dm_vm *vm);

/* Returns a number in [0, 1) from the seeded sequence. */
double dm_get_random_fraction(struct dm_vm *vm);
/* Returns an integer in [0, `count`). */
uint32_t dm_get_random_index(struct dm_vm *vm, uint32_t count);

/* Returns world.realtime: the virtual time since 2000-01-01 UTC. Every run starts at the same date. */
double dm_get_real_time_ds(const struct dm_vm *vm);

dm_value dm_create_matrix(struct dm_vm *vm, const struct affine *matrix);
/* Returns false if `value` is not a /matrix. */
bool dm_get_matrix(struct dm_vm *vm, dm_value value, struct affine *matrix);

struct dm_vector {
    float components[3];
    uint32_t length; /* 2 or 3 */
};
dm_value dm_create_vector(struct dm_vm *vm, const struct dm_vector *vector);
/* Returns false if `value` is neither a /vector nor a list of two or three numbers. */
bool dm_get_vector(struct dm_vm *vm, dm_value value, struct dm_vector *vector);

/* Returns the arguments of generator() as an object's list (type, A, B, rand), or null if `value` is
 * not a /generator. The result is borrowed. */
struct dm_list *dm_peek_generator_arguments(struct dm_vm *vm, dm_value value);

/* Returns the 0xAARRGGBB `color` as "#rrggbb", or as "#rrggbbaa" if `has_alpha`. */
dm_value dm_create_color(struct dm_vm *vm, uint32_t color, bool has_alpha);
/* Returns false if `value` is not the text of a color. `has_alpha` may be null. */
bool dm_get_color(dm_value value, uint32_t *color, bool *has_alpha);

/* Returns the contents of a resource, a file(), a path in text or a value that the file encoder
 * accepts, followed by a NUL. Returns null if it is missing. */
GBytes *dm_read_file_value(struct dm_vm *vm, dm_value value);
/* Writes to the memory layer, within the memory limit. Returns false if `path` cannot be written. */
bool dm_write_file(struct dm_vm *vm, const char *path, const void *data, size_t size, bool should_append);
/* Writes the open savefiles and databases to the memory layer. Call it before listing the written files. */
void dm_flush_open_files(struct dm_vm *vm);
/* Implements `file << value`, where `file` is a DM_KIND_FILE. */
void dm_output_to_file(struct dm_vm *vm, dm_value file, dm_value value);
/* Implements fcopy_rsc() for a resource, a file() or a path in text; returns null for anything else. */
dm_value dm_copy_to_resource(struct dm_vm *vm, dm_value value);

/* Returns the file contents of `value`, such as an icon, followed by a NUL. Returns null for a value
 * that it does not handle. */
typedef GBytes *dm_file_encoder(struct dm_vm *vm, dm_value value);
/* dm_read_file_value tries `encoder` first. */
void dm_set_file_encoder(struct dm_vm *vm, dm_file_encoder *encoder);

/* Adds `functions` to the native library `library_name`, such as "rust_g"; the table ends with a null
 * name, and both arguments must outlive the VM. The library's file then appears to exist. */
void dm_add_external_functions(struct dm_vm *vm, const char *library_name, const struct dm_native_proc *functions);
/* Implements call_ext(library, name)(arguments) and call(library, name)(arguments). Raises an error
 * unless dm_add_external_functions has added the function. */
dm_value dm_call_external(struct dm_vm *vm, dm_value library, dm_value name, const struct dm_arguments *arguments);
/* Returns the id of a finished job of rust-g, for which the `*_check` functions return `result` once. */
dm_value dm_add_external_job(struct dm_vm *vm, const char *result);
/* The native function that takes a job's id and returns its result, for a table of functions. */
dm_value dm_take_external_job(struct dm_vm *vm, const struct dm_arguments *arguments);
