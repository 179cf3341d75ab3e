/* The dmi_ and iconforge_ functions of rust-g. Each takes text, and returns text: a result or an error message. */
#include "engine/source/byond/runtime/icon/icon_private.h"

#include "engine/base/color.h"
#include "engine/dm/library/library.h"
#include "engine/image/icon_metadata.h"

#include <jansson.h>

/* The variant of a function whose result is returned by iconforge_check. */
enum { ASYNCHRONOUS = 1 };

static const char *get_text(const struct dm_arguments *arguments, uint32_t index)
{
    const dm_value value = dm_peek_argument(arguments, index);
    const enum dm_kind kind = dm_get_kind(value);
    const bool has_text = kind == DM_KIND_STRING || kind == DM_KIND_RESOURCE || kind == DM_KIND_FILE;
    return has_text ? ((const struct dm_string *)dm_get_pointer(value))->text : "";
}

static dm_value create_result(struct dm_vm *vm, const struct dm_arguments *arguments, const char *text)
{
    return arguments->variant == ASYNCHRONOUS ? dm_add_external_job(vm, text) : dm_create_string(vm, text);
}

/* Takes ownership of `json`, which is null if it had text that is not UTF-8. */
static dm_value create_json_result(struct dm_vm *vm, const struct dm_arguments *arguments, json_t *json)
{
    g_autofree char *text = json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(7));
    json_decref(json);
    return create_result(vm, arguments, text ? text : "null");
}

/* Returns why the icon at `path` cannot be read, or null. */
static const char *load_path(struct dm_vm *vm, struct icon_sheet *sheet, const char *path)
{
    const dm_value text = dm_create_string(vm, path);
    const bool is_loaded = icon_sheet_load(vm, sheet, text);
    dm_release(vm, text);
    if (!is_loaded)
        return "was not found";
    return sheet->file ? icon_get_error(sheet->file->icon) : nullptr;
}

static json_t *encode_state(const struct icon_state *state)
{
    json_t *object = json_pack("{sssi}", "name", state->name, "dirs", state->dir_count);
    if (state->frame_count > 1) {
        json_t *delays = json_array();
        for (int i = 0; i < state->frame_count; i++)
            json_array_append_new(delays, json_real(state->delays_ds ? state->delays_ds[i] : 1));
        json_object_set_new(object, "delays", delays);
    }
    if (state->rewind)
        json_object_set_new(object, "rewind", json_integer(1));
    if (state->movement)
        json_object_set_new(object, "movement", json_integer(1));
    if (state->loop_count)
        json_object_set_new(object, "loop", json_integer(state->loop_count));
    return object;
}

static json_t *encode_metadata(struct dm_vm *vm, const struct icon_sheet *sheet, bool has_only_names)
{
    struct icon *icon = icon_value_open(vm, sheet->resource, NO_LOCATION);
    json_t *states = json_array();
    for (size_t i = 0; i < icon_get_state_count(icon); i++) {
        const struct icon_state *state = icon_get_state(icon, i);
        json_array_append_new(states, has_only_names ? json_string(state->name) : encode_state(state));
    }
    return has_only_names ? states
                          : json_pack("{sisiso}", "width", sheet->size.x, "height", sheet->size.y, "states", states);
}

static dm_value read_icon_file(struct dm_vm *vm, const struct dm_arguments *arguments, bool has_only_names)
{
    struct icon_sheet sheet = {};
    const char *problem = load_path(vm, &sheet, get_text(arguments, 0));
    json_t *result =
        problem ? json_sprintf("%s %s", get_text(arguments, 0), problem) : encode_metadata(vm, &sheet, has_only_names);
    icon_sheet_clear(vm, &sheet);
    return create_json_result(vm, arguments, result);
}

static dm_value read_metadata(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    return read_icon_file(vm, arguments, false);
}

static dm_value read_state_names(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    return read_icon_file(vm, arguments, true);
}

/* Takes ownership of `png`, which is null after an error. */
static dm_value write_png(struct dm_vm *vm, const char *path, GBytes *png)
{
    g_autoptr(GBytes) owned = png;
    const bool is_written =
        owned && dm_write_file(vm, path, g_bytes_get_data(owned, nullptr), g_bytes_get_size(owned), false);
    return dm_create_string(vm, is_written ? "" : "the PNG file is invalid, or cannot be written");
}

static dm_value rewrite_description(struct dm_vm *vm, const struct dm_arguments *arguments, const char *description)
{
    g_autoptr(GBytes) png = dm_read_file_value(vm, dm_peek_argument(arguments, 0));
    return write_png(vm, get_text(arguments, 0), png ? replace_png_description(png, description) : nullptr);
}

static dm_value strip_metadata(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    return rewrite_description(vm, arguments, nullptr);
}

static int get_integer_field(const json_t *object, const char *key)
{
    const json_t *field = json_object_get(object, key);
    const double number = json_is_true(field) ? 1 : json_number_value(field);
    return (int)CLAMP(number, -ICON_MAX_CELLS, ICON_MAX_CELLS);
}

static void append_json_state(GString *description, const json_t *object)
{
    const json_t *delays = json_object_get(object, "delays");
    const char *name = json_string_value(json_object_get(object, "name"));
    g_autofree float *delays_ds = g_new(float, json_array_size(delays));
    for (size_t i = 0; i < json_array_size(delays); i++)
        delays_ds[i] = (float)json_number_value(json_array_get(delays, i));
    const int loop_count = get_integer_field(object, "loop");
    append_dmi_state(description,
                     &(struct icon_state){name ? name : "", get_integer_field(object, "movement"),
                                          get_integer_field(object, "rewind"), get_integer_field(object, "dirs"),
                                          (int)MAX(json_array_size(delays), 1), loop_count, .delays_ds = delays_ds});
}

static dm_value inject_metadata(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    json_auto_t *metadata = json_loads(get_text(arguments, 1), 0, nullptr);
    const json_t *states = json_object_get(metadata, "states");
    if (!states)
        return dm_create_string(vm, "the metadata is not a JSON object with states");
    g_autoptr(GString) description = create_dmi_description(
        (struct point){get_integer_field(metadata, "width"), get_integer_field(metadata, "height")});
    for (size_t i = 0; i < json_array_size(states); i++)
        append_json_state(description, json_array_get(states, i));
    return rewrite_description(vm, arguments, description->str);
}

static struct point get_size_arguments(const struct dm_arguments *arguments)
{
    const int64_t width = g_ascii_strtoll(get_text(arguments, 1), nullptr, 10);
    const int64_t height = g_ascii_strtoll(get_text(arguments, 2), nullptr, 10);
    return (struct point){(int)CLAMP(width, 0, INT32_MAX), (int)CLAMP(height, 0, INT32_MAX)};
}

/* The fourth argument has a color for each pixel, such as "#ff0000#00ff00". */
static dm_value create_png(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct point size = get_size_arguments(arguments);
    g_autoptr(GArray) pixels = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    const bool is_valid = parse_color_sequence(get_text(arguments, 3), pixels, nullptr) && pixels->len > 0 &&
                          pixels->len == (int64_t)size.x * size.y;
    return write_png(vm, get_text(arguments, 0), is_valid ? encode_png((void *)pixels->data, size) : nullptr);
}

/* Every filter is approximated by that of Scale(). */
static dm_value resize_png(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    g_autoptr(GBytes) png = dm_read_file_value(vm, dm_peek_argument(arguments, 0));
    g_autoptr(GBytes) stripped = png ? replace_png_description(png, nullptr) : nullptr;
    g_autoptr(icon_type) icon = stripped ? icon_create_from_bytes("", stripped) : nullptr;
    const struct icon_state *state = icon ? icon_get_state(icon, 0) : nullptr;
    const struct cel *cel = state ? icon_get_cel(icon, state, DIR_SOUTH, 0) : nullptr;
    const struct point size = get_size_arguments(arguments);
    if (!cel || !icon_sheet_check_size(vm, size))
        return write_png(vm, "", nullptr);
    g_autofree uint32_t *pixels = g_new(uint32_t, (size_t)size.x *size.y);
    cel_operation_apply(&(struct cel_operation){CEL_SCALE, size, .input_size = {cel->width, cel->height}}, cel->pixels,
                        nullptr, pixels);
    dm_account_work(vm, (uint64_t)size.x * size.y);
    return write_png(vm, get_text(arguments, 0), encode_png(pixels, size));
}

static dm_value load_gags_config(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    g_autoptr(GError) error = nullptr;
    load_greyscale_config(vm, get_text(arguments, 0), get_text(arguments, 1), get_text(arguments, 2), &error);
    return create_result(vm, arguments, error ? error->message : "OK");
}

static dm_value generate_gags(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    g_autoptr(GError) error = nullptr;
    struct icon_sheet sheet = {};
    if (generate_greyscale_icon(vm, get_text(arguments, 0), get_text(arguments, 1), &sheet, &error) &&
        !write_icon_file(vm, get_text(arguments, 2), &sheet))
        error_set(&error, "%s cannot be written", get_text(arguments, 2));
    icon_sheet_clear(vm, &sheet);
    return create_result(vm, arguments, error ? error->message : "OK");
}

static struct point get_sprite_size(struct dm_vm *vm, const json_t *sprite)
{
    const json_t *transforms = json_object_get(sprite, "transform");
    for (size_t i = json_array_size(transforms); i-- > 0;) {
        const json_t *transform = json_array_get(transforms, i);
        const char *type = json_string_value(json_object_get(transform, "type"));
        if (g_strcmp0(type, "Scale") == 0)
            return (struct point){get_integer_field(transform, "width"), get_integer_field(transform, "height")};
        if (g_strcmp0(type, "Crop") == 0)
            return (struct point){abs(get_integer_field(transform, "x2") - get_integer_field(transform, "x1")) + 1,
                                  abs(get_integer_field(transform, "y2") - get_integer_field(transform, "y1")) + 1};
    }
    const char *path = json_string_value(json_object_get(sprite, "icon_file"));
    struct icon_sheet sheet = {};
    const struct point size =
        load_path(vm, &sheet, path ? path : "") ? (struct point){ICON_DEFAULT_SIZE, ICON_DEFAULT_SIZE} : sheet.size;
    icon_sheet_clear(vm, &sheet);
    return size;
}

/* A PNG sprite sheet is only for browser windows, so its layout is computed, and its files have one blank pixel. */
static dm_value generate_sprite_sheet(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    if (strcmp(get_text(arguments, 4), "1") == 0)
        return dm_raise(vm, "iconforge_generate is not implemented for DMI output");
    json_auto_t *sprites = json_loads(get_text(arguments, 2), 0, nullptr);
    json_auto_t *counts = json_object();
    json_t *sizes = json_array(), *positions = json_object();
    const char *name = nullptr;
    const json_t *sprite = nullptr;
    json_object_foreach(sprites, name, sprite)
    {
        const struct point size = get_sprite_size(vm, sprite);
        g_autofree char *size_id = g_strdup_printf("%dx%d", size.x, size.y);
        const json_int_t position = json_integer_value(json_object_get(counts, size_id));
        json_object_set_new(counts, size_id, json_integer(position + 1));
        json_object_set_new(positions, name, json_pack("{sssI}", "size_id", size_id, "position", position));
        if (position > 0)
            continue;
        g_autofree char *path = g_strdup_printf("%s%s_%s.png", get_text(arguments, 0), get_text(arguments, 1), size_id);
        dm_release(vm, write_png(vm, path, encode_png(&(uint32_t){0}, (struct point){1, 1})));
        json_array_append_new(sizes, json_string(size_id));
    }
    return create_json_result(vm, arguments,
                              json_pack("{sosos{}ssss}", "sizes", sizes, "sprites", positions, "dmi_hashes",
                                        "sprites_hash", "", "error", ""));
}

static dm_value check_sprite_sheet_cache(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    return create_result(vm, arguments, "{\"result\":\"0\",\"fail_reason\":\"Sprite sheets are not cached.\"}");
}

static dm_value clean_up_cache(struct dm_vm *vm, const struct dm_arguments *)
{
    return dm_create_string(vm, "Ok");
}

const struct dm_native_proc rust_g_icon_functions[] = {
    {"dmi_create_png", .function = create_png},
    {"dmi_icon_states", .function = read_state_names},
    {"dmi_inject_metadata", .function = inject_metadata},
    {"dmi_read_metadata", .function = read_metadata},
    {"dmi_resize_png", .function = resize_png},
    {"dmi_strip_metadata", .function = strip_metadata},
    {"iconforge_cache_valid", .function = check_sprite_sheet_cache},
    {"iconforge_cache_valid_async", check_sprite_sheet_cache, .variant = ASYNCHRONOUS},
    {"iconforge_check", .function = dm_take_external_job},
    {"iconforge_cleanup", .function = clean_up_cache},
    {"iconforge_gags", .function = generate_gags},
    {"iconforge_gags_async", generate_gags, .variant = ASYNCHRONOUS},
    {"iconforge_generate", .function = generate_sprite_sheet},
    {"iconforge_generate_async", generate_sprite_sheet, .variant = ASYNCHRONOUS},
    {"iconforge_load_gags_config", .function = load_gags_config},
    {"iconforge_load_gags_config_async", load_gags_config, .variant = ASYNCHRONOUS},
    {},
};
