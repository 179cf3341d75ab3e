/* The interfaces between the files of icon/. */
#pragma once

#include "engine/source/byond/runtime/appearance/tuple.h"
#include "engine/source/byond/runtime/icon/icon_sheet.h"
#include "engine/source/byond/runtime/icon/icon_value.h"

struct icon_context {
    struct dm_vm *vm;
    struct icon_cache *cache;
    const struct dm_type *icon_type;
    GHashTable *files;             /* the struct dm_string of a resource, counted -> struct opened_icon */
    GPtrArray *retained;           /* the generated resources of engine icons and of deferred files, counted */
    GHashTable *greyscale_configs; /* name -> struct greyscale_config */
    uint32_t generated_count;
};

/* A generated resource is a tuple of these items, followed by its states. */
enum { RESOURCE_NAME, RESOURCE_WIDTH, RESOURCE_HEIGHT, RESOURCE_FIRST_STATE };

/* icon_resources.c */
struct icon_context *get_icon_context(const struct dm_vm *vm);
dm_value create_generated_resource(struct dm_vm *vm, const dm_value *items, uint32_t count);
/* Returns null if `value` is not a generated resource. */
const struct tuple *as_generated_resource(dm_value value);
/* `resource` is a DM_KIND_RESOURCE. */
struct opened_icon *open_icon_file(struct dm_vm *vm, dm_value resource, struct source_location location);
/* Writes `sheet` as a DMI file in the memory layer, which is encoded only if it is read as bytes. */
bool write_icon_file(struct dm_vm *vm, const char *path, struct icon_sheet *sheet);

/* icon_module.c */
/* Returns the sheet of `value`, or null if it is not an /icon. */
struct icon_sheet *peek_icon_sheet(struct dm_vm *vm, dm_value value);
/* Implements MapColors() with `count` arguments. */
void map_icon_colors(struct dm_vm *vm, struct icon_sheet *sheet, const dm_value *values, uint32_t count);

/* dmi_encoder.c. Each result is followed by a NUL, or is null on failure. */
GBytes *encode_dmi(struct dm_vm *vm, const struct icon_sheet *sheet);
GBytes *encode_png(const uint32_t *pixels, struct point size);
/* Returns `png` without its text chunks, and with the DMI `description` unless that is null. */
GBytes *replace_png_description(GBytes *png, const char *description);
GString *create_dmi_description(struct point size);
void append_dmi_state(GString *description, const struct icon_state *state);

/* greyscale.c */
void destroy_greyscale_config(void *data);
/* Appends to `colors` a uint32_t for each color in `text`, such as "#ff0000#00ff00". */
bool parse_color_sequence(const char *text, GArray *colors, GError **error);
bool load_greyscale_config(struct dm_vm *vm, const char *name, const char *json, const char *icon_path, GError **error);
bool generate_greyscale_icon(struct dm_vm *vm, const char *name, const char *colors, struct icon_sheet *result,
                             GError **error);

/* rust_g_icons.c */
extern const struct dm_native_proc rust_g_icon_functions[];

/* Returns `view` as the engine describes a state. The caller frees `delays_ds`, to which it points. */
struct icon_state describe_state(const struct state_view *view, float **delays_ds);
