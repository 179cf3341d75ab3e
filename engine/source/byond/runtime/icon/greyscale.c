/* The greyscale recoloring of rust-g's iconforge. A configuration is JSON that gives each state a list of layers; a
 * layer is an icon state, a color matrix, a reference to another configuration, or a nested list. */
#include "engine/source/byond/runtime/icon/icon_private.h"

#include "engine/base/color.h"

#include <jansson.h>

enum { MAX_LAYER_DEPTH = 32, MAX_MATRIX_LENGTH = 20 };

struct greyscale_config {
    json_t *states;
    char *icon_path;
};

struct generator_state {
    struct dm_vm *vm;
    const struct greyscale_config *config;
    const GArray *colors; /* of uint32_t */
    int depth;
    GError **error;
};

void destroy_greyscale_config(void *data)
{
    struct greyscale_config *config = data;
    json_decref(config->states);
    g_free(config->icon_path);
    g_free(config);
}

bool load_greyscale_config(struct dm_vm *vm, const char *name, const char *json, const char *icon_path, GError **error)
{
    json_error_t parse_error;
    json_auto_t *states = json_loads(json, 0, &parse_error);
    if (!json_is_object(states))
        return error_set(error, "the greyscale configuration %s is not a JSON object: %s", name, parse_error.text);
    const struct greyscale_config config = {json_incref(states), g_strdup(icon_path)};
    g_hash_table_insert(get_icon_context(vm)->greyscale_configs, g_strdup(name), g_memdup2(&config, sizeof config));
    return true;
}

static const char *get_text_field(const json_t *layer, const char *key)
{
    const char *text = json_string_value(json_object_get(layer, key));
    return text ? text : "";
}

static const struct greyscale_config *find_config(struct dm_vm *vm, const char *name, GError **error)
{
    const struct greyscale_config *config = g_hash_table_lookup(get_icon_context(vm)->greyscale_configs, name);
    if (!config)
        error_set(error, "the greyscale configuration %s has not been loaded", name);
    return config;
}

/* Each of a layer's `color_ids` is a 1-based index in the current colors, or a color. */
static bool read_layer_colors(const struct generator_state *state, const json_t *layer, GArray *colors)
{
    const json_t *ids = json_object_get(layer, "color_ids");
    for (size_t i = 0; i < json_array_size(ids); i++) {
        const json_t *id = json_array_get(ids, i);
        const double number = json_number_value(id);
        uint32_t color = 0;
        if (number >= 1 && number <= state->colors->len)
            color = g_array_index(state->colors, uint32_t, (guint)number - 1);
        else if (!json_is_string(id) || !color_parse(json_string_value(id), &color, nullptr))
            return error_set(state->error, "a layer's color_ids has an item that is neither a color nor from 1 to %u",
                             state->colors->len);
        g_array_append_val(colors, color);
    }
    return true;
}

/* A nested list has the blend mode of its first layer. */
static bool read_blend_mode(const struct generator_state *state, const json_t *layer, enum icon_blend *mode)
{
    static const char *const names[] = {"add", "subtract", "multiply", "overlay", "and", "or", "underlay"};
    while (json_is_array(layer))
        layer = json_array_get(layer, 0);
    const char *name = get_text_field(layer, "blend_mode");
    for (*mode = ICON_ADD; *mode <= ICON_UNDERLAY; (*mode)++)
        if (g_ascii_strcasecmp(names[*mode], name) == 0)
            return true;
    return error_set(state->error, "\"%s\" is not a blend_mode", name);
}

static void copy_sheet(struct dm_vm *vm, struct icon_sheet *source, struct icon_sheet *copy)
{
    const dm_value resource = icon_sheet_to_resource(vm, source, (dm_value){});
    icon_sheet_load(vm, copy, resource);
    dm_release(vm, resource);
}

static bool generate_state_layer(const struct generator_state *state, const json_t *layer, const GArray *colors,
                                 struct icon_sheet *result)
{
    struct dm_vm *vm = state->vm;
    const char *name = get_text_field(layer, "icon_state");
    const dm_value path = dm_create_string(vm, state->config->icon_path);
    icon_sheet_load(vm, result, dm_from_pointer(DM_KIND_RESOURCE, dm_as_string(path)));
    dm_release(vm, path);
    if (icon_sheet_find_state(result, name, -1) < 0)
        return error_set(state->error, "the icon state \"%s\" was not found in %s", name, state->config->icon_path);
    const struct icon_selector selector = {dm_create_string(vm, name), .movement = -1};
    icon_sheet_extract(vm, result, &selector);
    dm_release(vm, selector.state);
    if (colors->len > 0)
        icon_sheet_blend_color(vm, result, g_array_index(colors, uint32_t, 0), ICON_MULTIPLY);
    return true;
}

static void generate_matrix_layer(struct dm_vm *vm, const json_t *layer, struct icon_sheet *previous,
                                  struct icon_sheet *result)
{
    const json_t *rows = json_object_get(layer, "color_matrix");
    dm_value numbers[MAX_MATRIX_LENGTH];
    uint32_t count = 0;
    for (size_t row = 0; row < json_array_size(rows); row++) {
        const json_t *columns = json_array_get(rows, row);
        for (size_t i = 0; i < json_array_size(columns) && count < MAX_MATRIX_LENGTH; i++)
            numbers[count++] = dm_from_number((float)json_number_value(json_array_get(columns, i)));
    }
    copy_sheet(vm, previous, result);
    map_icon_colors(vm, result, numbers, count);
}

static bool generate_group(struct generator_state state, const json_t *group, struct icon_sheet *previous,
                           struct icon_sheet *result);

/* `previous` is the icon so far, to which a color matrix applies. */
static bool generate_layer(struct generator_state state, const json_t *layer, struct icon_sheet *previous,
                           struct icon_sheet *result)
{
    if (json_is_array(layer))
        return generate_group(state, layer, previous, result);
    const char *type = get_text_field(layer, "type");
    g_autoptr(GArray) colors = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    if (!read_layer_colors(&state, layer, colors))
        return false;
    if (strcmp(type, "icon_state") == 0)
        return generate_state_layer(&state, layer, colors, result);
    if (strcmp(type, "color_matrix") == 0) {
        generate_matrix_layer(state.vm, layer, previous, result);
        return true;
    }
    if (strcmp(type, "reference") != 0)
        return error_set(state.error, "\"%s\" is not a type of layer", type);
    state.config = find_config(state.vm, get_text_field(layer, "reference_type"), state.error);
    state.colors = colors;
    return state.config &&
           generate_group(state, json_object_get(state.config->states, get_text_field(layer, "icon_state")), previous,
                          result);
}

static bool generate_group(struct generator_state state, const json_t *group, struct icon_sheet *previous,
                           struct icon_sheet *result)
{
    if (++state.depth > MAX_LAYER_DEPTH || state.vm->has_error)
        return error_set(state.error, "layers are nested more than %d levels deep", MAX_LAYER_DEPTH);
    if (json_array_size(group) == 0)
        return error_set(state.error, "a state is missing, or has no list of layers");
    if (!generate_layer(state, json_array_get(group, 0), previous, result))
        return false;
    bool is_generated = true;
    for (size_t i = 1; is_generated && i < json_array_size(group); i++) {
        struct icon_sheet layer = {};
        enum icon_blend mode = ICON_ADD;
        is_generated = read_blend_mode(&state, json_array_get(group, i), &mode) &&
                       generate_layer(state, json_array_get(group, i), result, &layer);
        if (is_generated)
            icon_sheet_blend(state.vm, result, &layer, mode, (struct point){});
        icon_sheet_clear(state.vm, &layer);
    }
    return is_generated;
}

bool parse_color_sequence(const char *text, GArray *colors, GError **error)
{
    for (const char *start = strchr(text, '#'); start; start = strchr(start + 1, '#')) {
        g_autofree char *item = g_strndup(start, 1 + strcspn(start + 1, "#"));
        uint32_t color = 0;
        if (!color_parse(g_strchomp(item), &color, nullptr))
            return error_set(error, "\"%s\" is not a color", item);
        g_array_append_val(colors, color);
    }
    return true;
}

bool generate_greyscale_icon(struct dm_vm *vm, const char *name, const char *colors, struct icon_sheet *result,
                             GError **error)
{
    g_autoptr(GArray) parsed_colors = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    const struct generator_state state = {vm, find_config(vm, name, error), parsed_colors, 0, error};
    if (!state.config || !parse_color_sequence(colors, parsed_colors, error))
        return false;
    const char *state_name = nullptr;
    const json_t *group = nullptr;
    json_object_foreach(state.config->states, state_name, group)
    {
        struct icon_sheet empty = {}, generated = {};
        const bool is_generated = generate_group(state, group, &empty, &generated);
        const struct icon_selector selector = {dm_create_string(vm, state_name), .movement = -1};
        icon_sheet_insert(vm, result, &generated, &selector, 0);
        dm_release(vm, selector.state);
        icon_sheet_clear(vm, &generated);
        icon_sheet_clear(vm, &empty);
        if (!is_generated)
            return false;
    }
    return true;
}
