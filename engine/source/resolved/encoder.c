#include "engine/source/resolved/encoder.h"

#include "engine/source/recorded_text.h"
#include "engine/world/debug_info.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

struct object_encoder {
    struct line_batch *batch;
    struct redactor *redactor;
    struct intern_pool *origins;          /* interns the origins of debug infos */
    GHashTable *indices[OBJECT_ICON + 1]; /* by address */
    GHashTable *written_states;           /* a set of struct icon_state */
};

struct object_encoder *object_encoder_create(struct line_batch *batch, struct redactor *redactor)
{
    struct object_encoder *encoder = g_new(struct object_encoder, 1);
    *encoder = (struct object_encoder){batch, redactor, intern_pool_create(),
                                       .written_states = g_hash_table_new(nullptr, nullptr)};
    for (size_t i = 0; i < G_N_ELEMENTS(encoder->indices); i++)
        encoder->indices[i] = g_hash_table_new(nullptr, nullptr);
    return encoder;
}

void object_encoder_destroy(struct object_encoder *encoder)
{
    for (size_t i = 0; i < G_N_ELEMENTS(encoder->indices); i++)
        g_hash_table_unref(encoder->indices[i]);
    g_hash_table_unref(encoder->written_states);
    intern_pool_destroy(encoder->origins);
    g_free(encoder);
}

json_t *encode_stored_number(double number)
{
    if (!isfinite(number))
        return json_string(isnan(number) ? "nan" : number > 0 ? "inf" : "-inf");
    const bool is_integer = number == trunc(number) && fabs(number) < 0x1p53 && (number != 0 || !signbit(number));
    return is_integer ? json_integer((json_int_t)number) : json_real(number);
}

static json_t *encode_optional_text(const char *text)
{
    return text ? recorded_text_encode(text) : nullptr;
}

static json_t *encode_optional_path(const struct object_encoder *encoder, const char *path)
{
    return path ? recorded_text_encode(redactor_replace_path(encoder->redactor, path)) : nullptr;
}

static json_t *encode_var_set(const struct var_set *vars)
{
    json_t *names = json_array();
    for (enum var var = 0; (var = var_set_find_next(vars, var)) < VAR_COUNT; var++)
        json_array_append_new(names, json_string(schema_get_var_key(var)));
    return names;
}

static json_t *encode_struct(struct object_encoder *encoder, enum object_type type, const char *object);

static json_t *encode_element(struct object_encoder *encoder, const struct schema_field *field, const void *element)
{
    switch (field->type) {
    case FIELD_INT32:
        return json_integer(*(const int32_t *)element);
    case FIELD_UINT32:
        return json_integer(*(const uint32_t *)element);
    case FIELD_UINT16:
        return json_integer(*(const uint16_t *)element);
    case FIELD_BOOL:
        return json_integer(*(const bool *)element);
    case FIELD_FLOAT:
        return encode_stored_number(*(const float *)element);
    case FIELD_DOUBLE:
        return encode_stored_number(*(const double *)element);
    case FIELD_TEXT:
        return encode_optional_text(*(const char *const *)element);
    case FIELD_PATH:
        return encode_optional_path(encoder, *(const char *const *)element);
    case FIELD_VAR_SET:
        return encode_var_set(element);
    case FIELD_REFERENCE:
        return object_encoder_encode(encoder, field->target, *(const void *const *)element);
    default:
        return encode_struct(encoder, field->target, element);
    }
}

static json_t *encode_array(struct object_encoder *encoder, const struct schema_field *field, const char *elements,
                            size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, encode_element(encoder, field, elements + i * schema_get_element_size(field)));
    return array;
}

static bool is_all_zero(const char *bytes, size_t size)
{
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static json_t *encode_struct(struct object_encoder *encoder, enum object_type type, const char *object)
{
    const struct object_schema *schema = &OBJECT_SCHEMAS[type];
    json_t *map = json_object();
    for (const struct schema_field *field = schema->fields; field->key; field++) {
        const char *bytes = object + field->offset;
        const size_t count = field->size / schema_get_element_size(field);
        if (field->default_value ? memcmp(bytes, &field->default_value, field->size) != 0
                                 : !is_all_zero(bytes, field->size))
            json_object_set_new(map, field->key,
                                count == 1 ? encode_element(encoder, field, bytes)
                                           : encode_array(encoder, field, bytes, count));
    }
    const struct schema_field *items = &schema->items;
    const void *count = object + schema->count_offset;
    if (items->key)
        json_object_set_new(
            map, items->key,
            encode_array(encoder, items, object + items->offset,
                         items->size == sizeof(uint32_t) ? *(const uint32_t *)count : *(const size_t *)count));
    return map;
}

static json_t *encode_debug_info_children(struct object_encoder *encoder, const struct debug_info *debug_info,
                                          enum child_list list)
{
    const size_t count = debug_info_get_child_count(debug_info, list);
    json_t *children = count ? json_array() : nullptr;
    for (size_t i = 0; i < count; i++)
        json_array_append_new(
            children, object_encoder_encode(encoder, OBJECT_DEBUG_INFO, debug_info_get_child(debug_info, list, i)));
    return children;
}

static json_t *encode_debug_info(struct object_encoder *encoder, const struct debug_info *debug_info)
{
    json_t *origins = json_object();
    for (enum var var = 0; var <= VAR_NONE; var++) {
        const struct origin *origin = debug_info_get_origin(debug_info, var);
        if (origin)
            json_object_set_new(
                origins, schema_get_var_key(var),
                object_encoder_encode(encoder, OBJECT_ORIGIN, intern_bytes(encoder->origins, origin, sizeof *origin)));
    }
    json_t *underlays = encode_debug_info_children(encoder, debug_info, CHILD_UNDERLAYS);
    json_t *overlays = encode_debug_info_children(encoder, debug_info, CHILD_OVERLAYS);
    return json_pack("{so* so so* so*}", "id", encode_optional_text(debug_info_get_id(debug_info)), "origins", origins,
                     "underlays", underlays, "overlays", overlays);
}

/* A state that was named in the Windows code page matches those bytes as well as UTF-8. */
static json_t *encode_state(struct object_encoder *encoder, struct icon *icon, const struct icon_state *state)
{
    static const struct schema_field delay = {.type = FIELD_FLOAT};
    struct icon_state copy = *state;
    g_autofree char *legacy_name = g_str_is_ascii(state->name)
                                       ? nullptr
                                       : g_convert(state->name, -1, "WINDOWS-1252", "UTF-8", nullptr, nullptr, nullptr);
    if (legacy_name && icon_find_state(icon, legacy_name, state->movement) == state)
        copy.name = legacy_name;
    json_t *map = encode_struct(encoder, OBJECT_ICON_STATE, (const char *)&copy);
    if (!state->delays_ds)
        return json_pack("[o]", map);
    return json_pack("[oo]", map,
                     encode_array(encoder, &delay, (const char *)state->delays_ds, (size_t)state->frame_count));
}

static json_t *encode_icon(struct object_encoder *encoder, struct icon *icon)
{
    json_t *states = json_array();
    for (size_t i = 0; i < icon_get_state_count(icon); i++)
        json_array_append_new(states, encode_state(encoder, icon, icon_get_state(icon, i)));
    const struct point size = icon_get_cell_size(icon);
    json_t *name = encode_optional_path(encoder, icon_get_name(icon));
    return json_pack("{so so* so* s[ii] so}", "name", name, "problem", encode_optional_text(icon_get_error(icon)),
                     "suggestion", encode_optional_path(encoder, icon_get_suggestion(icon)), "size", size.x, size.y,
                     "states", states);
}

json_t *object_encoder_encode(struct object_encoder *encoder, enum object_type type, const void *object)
{
    GHashTable *indices = encoder->indices[type];
    void *key = (void *)(uintptr_t)object, *index;
    if (!object)
        return json_null();
    if (!g_hash_table_lookup_extended(indices, key, nullptr, &index)) {
        json_t *map = type == OBJECT_ICON         ? encode_icon(encoder, key)
                      : type == OBJECT_DEBUG_INFO ? encode_debug_info(encoder, object)
                                                  : encode_struct(encoder, type, object);
        line_batch_add(encoder->batch, json_pack("{so}", OBJECT_SCHEMAS[type].name, map));
        index = GUINT_TO_POINTER(g_hash_table_size(indices));
        g_hash_table_insert(indices, key, index);
    }
    return json_integer(GPOINTER_TO_UINT(index));
}

/* Appends the cel's size to `sizes`, or null if it cannot be decoded, and its pixels to `pixels`.
 */
static void append_cel(const struct cel *cel, json_t *sizes, GArray *pixels)
{
    json_array_append_new(sizes, cel ? json_pack("[ii]", cel->width, cel->height) : json_null());
    const guint start = pixels->len;
    for (int y = 0; cel && y < cel->height; y++)
        g_array_append_vals(pixels, cel_get_row(cel, y), (guint)cel->width);
    for (guint i = start; i < pixels->len; i++)
        g_array_index(pixels, uint32_t, i) = GUINT32_TO_LE(g_array_index(pixels, uint32_t, i));
}

bool object_encoder_has_cels(const struct object_encoder *encoder, const struct icon_state *state)
{
    return g_hash_table_contains(encoder->written_states, state);
}

bool object_encoder_write_cels(struct object_encoder *encoder, struct icon *icon, size_t state_index)
{
    static const int slot_dirs[] = {DIR_SOUTH,
                                    DIR_NORTH,
                                    DIR_EAST,
                                    DIR_WEST,
                                    DIR_SOUTH | DIR_EAST,
                                    DIR_SOUTH | DIR_WEST,
                                    DIR_NORTH | DIR_EAST,
                                    DIR_NORTH | DIR_WEST};
    const struct icon_state *state = icon_get_state(icon, state_index);
    if (!g_hash_table_add(encoder->written_states, (void *)(uintptr_t)state))
        return false;
    json_t *reference = object_encoder_encode(encoder, OBJECT_ICON, icon);
    json_t *sizes = json_array();
    g_autoptr(GArray) pixels = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (int frame = 0; frame < state->frame_count; frame++)
        for (int slot = 0; slot < state->dir_count; slot++)
            append_cel(icon_get_cel(icon, state, slot_dirs[slot], frame), sizes, pixels);
    const uLong byte_count = pixels->len * sizeof(uint32_t);
    uLongf compressed_size = compressBound(byte_count);
    g_autofree Bytef *compressed = g_malloc(compressed_size);
    compress(compressed, &compressed_size, (const Bytef *)pixels->data, byte_count);
    g_autofree char *base64 = g_base64_encode(compressed, compressed_size);
    line_batch_add(encoder->batch,
                   json_pack("{s{so si so ss so*}}", "cels", "icon", reference, "state", (int)state_index, "sizes",
                             sizes, "pixels", base64, "problem", encode_optional_text(icon_peek_error(icon))));
    return true;
}
