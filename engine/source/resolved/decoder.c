#include "engine/source/resolved/decoder.h"

#include "engine/image/icon_metadata.h"
#include "engine/source/field_values.h"
#include "engine/source/recorded_text.h"
#include "engine/world/debug_info.h"
#include "engine/world/filter.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

enum { MAX_FIELDS = 64, MAX_DEFLATE_RATIO = 1032 };

struct object_decoder {
    struct intern_pool *pool;
    struct icon_cache *icons;
    struct arena *arena;                 /* for texts before they are interned */
    GPtrArray *objects[OBJECT_ICON + 1]; /* by index */
    GHashTable *vars;                    /* enum var, by key */
};

struct object_decoder *object_decoder_create(struct intern_pool *pool, struct icon_cache *icons)
{
    struct object_decoder *decoder = g_new(struct object_decoder, 1);
    *decoder = (struct object_decoder){pool, icons, arena_create(), .vars = g_hash_table_new(g_str_hash, g_str_equal)};
    for (size_t i = 0; i < G_N_ELEMENTS(decoder->objects); i++)
        decoder->objects[i] = g_ptr_array_new();
    for (enum var var = 0; var <= VAR_NONE; var++)
        g_hash_table_insert(decoder->vars, (void *)(uintptr_t)schema_get_var_key(var), GUINT_TO_POINTER(var));
    return decoder;
}

void object_decoder_destroy(struct object_decoder *decoder)
{
    if (!decoder)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(decoder->objects); i++)
        g_ptr_array_unref(decoder->objects[i]);
    g_hash_table_unref(decoder->vars);
    arena_destroy(decoder->arena);
    g_free(decoder);
}

bool decode_stored_number(const struct document_value *value, const char *name, double minimum, double maximum,
                          double *number, GError **error)
{
    const bool is_named =
        value->kind == VALUE_TEXT && g_strv_contains((const char *[]){"inf", "-inf", "nan", nullptr}, value->text);
    *number = is_named ? g_ascii_strtod(value->text, nullptr) : value->number;
    const bool is_in_range = isnan(*number) ? isinf(minimum) : *number >= minimum && *number <= maximum;
    return ((is_named || value->kind == VALUE_NUMBER) && is_in_range) ||
           error_set_at(error, value->location, "%s must be a number from %.10g to %.10g", name, minimum, maximum);
}

bool check_list_length(const struct document_value *value, const char *name, uint32_t min_count, uint32_t max_count,
                       GError **error)
{
    return (value->kind == VALUE_LIST && value->count >= min_count && value->count <= max_count) ||
           error_set_at(error, value->location, "%s must be a list of %u to %u items", name, min_count, max_count);
}

bool object_decoder_resolve(const struct object_decoder *decoder, enum object_type type,
                            const struct document_value *reference, const void **object, GError **error)
{
    const GPtrArray *objects = decoder->objects[type];
    const bool is_valid = reference->kind == VALUE_NUMBER && reference->number >= 0 && reference->number < objects->len;
    *object = is_valid ? objects->pdata[(guint)reference->number] : nullptr;
    if (!is_valid)
        error_set_at(error, reference->location, "expected the index of an earlier `%s` line, of %u",
                     OBJECT_SCHEMAS[type].name, objects->len);
    return is_valid;
}

bool object_decoder_read_text(const struct object_decoder *decoder, const struct document_value *value,
                              const char **text, GError **error)
{
    *text = nullptr;
    if (value->kind != VALUE_NULL && !recorded_text_decode(decoder->arena, value, text, error))
        return false;
    *text = intern_string(decoder->pool, *text);
    return true;
}

static bool decode_var(const struct object_decoder *decoder, const struct document_value *key, enum var *var,
                       GError **error)
{
    void *found = nullptr;
    const bool is_known =
        key->kind == VALUE_TEXT && g_hash_table_lookup_extended(decoder->vars, key->text, nullptr, &found);
    *var = (enum var)GPOINTER_TO_UINT(found);
    return is_known || error_set_at(error, key->location, "expected the name of a var");
}

static bool decode_var_set(const struct object_decoder *decoder, const struct document_value *list,
                           struct var_set *vars, GError **error)
{
    const struct value_span names = value_to_span(list);
    for (uint32_t i = 0; i < names.count; i++) {
        enum var var;
        if (!decode_var(decoder, &names.items[i], &var, error))
            return false;
        var_set_add(vars, var);
    }
    return true;
}

static bool decode_numeric_element(const struct schema_field *field, const struct document_value *value, void *element,
                                   GError **error)
{
    const struct document_value zero = {.kind = VALUE_NUMBER, .location = value->location};
    double number;
    if (!decode_stored_number(value->kind == VALUE_NULL ? &zero : value, field->key, field->minimum, field->maximum,
                              &number, error))
        return false;
    if (field->type == FIELD_INT32)
        *(int32_t *)element = (int32_t)number;
    else if (field->type == FIELD_UINT32)
        *(uint32_t *)element = (uint32_t)number;
    else if (field->type == FIELD_UINT16)
        *(uint16_t *)element = (uint16_t)number;
    else if (field->type == FIELD_BOOL)
        *(bool *)element = number != 0;
    else if (field->type == FIELD_FLOAT)
        *(float *)element = (float)number;
    else
        *(double *)element = number;
    return true;
}

static bool decode_fields(const struct object_decoder *decoder, enum object_type type, const struct document_value *map,
                          char *object, GError **error);

/* A null `value` represents zero bits, which `element` must already contain. */
static bool decode_element(const struct object_decoder *decoder, const struct schema_field *field,
                           const struct document_value *value, void *element, GError **error)
{
    if (value->kind == VALUE_NULL && field->is_required)
        return error_set_at(error, value->location, "%s is missing", field->key);
    switch (field->type) {
    case FIELD_TEXT:
    case FIELD_PATH:
        return object_decoder_read_text(decoder, value, element, error);
    case FIELD_VAR_SET:
        return decode_var_set(decoder, value, element, error);
    case FIELD_REFERENCE:
        return value->kind == VALUE_NULL || object_decoder_resolve(decoder, field->target, value, element, error);
    case FIELD_INLINE:
        return decode_fields(decoder, field->target, value, element, error);
    default:
        return decode_numeric_element(field, value, element, error);
    }
}

/* `list` has `count` items, or is null. */
static bool decode_array(const struct object_decoder *decoder, const struct schema_field *field,
                         const struct document_value *list, size_t count, char *elements, GError **error)
{
    for (size_t i = 0; i < count; i++)
        if (!decode_element(decoder, field, list->items ? &list->items[i] : list,
                            elements + i * schema_get_element_size(field), error))
            return false;
    return true;
}

static bool decode_field(const struct object_decoder *decoder, const struct schema_field *field,
                         const struct document_value *value, char *bytes, GError **error)
{
    const uint32_t count = (uint32_t)(field->size / schema_get_element_size(field));
    if (field->default_value && value->kind == VALUE_NULL) {
        memcpy(bytes, &field->default_value, sizeof field->default_value);
        return true;
    }
    if (count == 1)
        return decode_element(decoder, field, value, bytes, error);
    return (value->kind == VALUE_NULL || check_list_length(value, field->key, count, count, error)) &&
           decode_array(decoder, field, value, count, bytes, error);
}

static bool decode_fields(const struct object_decoder *decoder, enum object_type type, const struct document_value *map,
                          char *object, GError **error)
{
    const struct object_schema *schema = &OBJECT_SCHEMAS[type];
    const char *keys[MAX_FIELDS] = {};
    size_t key_count = 0;
    if (!value_check_is_map(map, schema->name, error))
        return false;
    for (const struct schema_field *field = schema->fields; field->key; field++) {
        const struct document_value value = value_get_field(map, keys[key_count++] = field->key);
        if (!decode_field(decoder, field, &value, object + field->offset, error))
            return false;
    }
    keys[key_count] = schema->items.key;
    return map->kind == VALUE_NULL || document_value_check_keys(map, keys, schema->name, error);
}

static const void *intern_struct(const struct object_decoder *decoder, enum object_type type, const void *object,
                                 size_t size)
{
    const struct appearance_list *list = object;
    if (type == OBJECT_APPEARANCE_LIST)
        return appearance_list_intern(decoder->pool, list->items, list->count);
    return type == OBJECT_FILTER ? filter_intern(decoder->pool, object) : intern_bytes(decoder->pool, object, size);
}

static const void *decode_struct(const struct object_decoder *decoder, enum object_type type,
                                 const struct document_value *map, GError **error)
{
    const struct object_schema *schema = &OBJECT_SCHEMAS[type];
    const struct schema_field *items = &schema->items;
    const struct document_value list = items->key ? value_get_field(map, items->key) : (struct document_value){};
    if (items->key && !check_list_length(&list, items->key, schema->min_count, schema->max_count, error))
        return nullptr;
    const size_t capacity = (size_t)list.count + (type == OBJECT_PROBLEM_LIST);
    const size_t size = schema->size + capacity * schema_get_element_size(items);
    g_autofree char *object = g_malloc0(size);
    void *count = object + schema->count_offset;
    if (items->key && items->size == sizeof(uint32_t))
        *(uint32_t *)count = list.count;
    else if (items->key)
        *(size_t *)count = list.count;
    if (!decode_fields(decoder, type, map, object, error) ||
        !decode_array(decoder, items, &list, list.count, object + items->offset, error))
        return nullptr;
    return intern_struct(decoder, type, object, size);
}

static const struct debug_info *add_debug_info_children(const struct object_decoder *decoder,
                                                        const struct debug_info *debug_info, enum child_list list,
                                                        const struct document_value *references, GError **error)
{
    static const struct schema_field child = {.type = FIELD_REFERENCE, .target = OBJECT_DEBUG_INFO};
    const struct value_span entries = value_to_span(references);
    g_autofree const struct debug_info **children = g_new0(const struct debug_info *, entries.count);
    for (uint32_t i = 0; i < entries.count; i++)
        if (!decode_element(decoder, &child, &entries.items[i], (void *)&children[i], error))
            return nullptr;
    return entries.count ? debug_info_set_children(decoder->pool, debug_info, list, children, entries.count)
                         : debug_info;
}

static const struct debug_info *decode_debug_info(const struct object_decoder *decoder,
                                                  const struct document_value *map, GError **error)
{
    const struct document_value id = value_get_field(map, "id"), references = value_get_field(map, "origins");
    const char *id_text;
    if (!value_check_is_map(&references, "origins", error) || !object_decoder_read_text(decoder, &id, &id_text, error))
        return nullptr;
    g_autofree struct var_origin *origins = g_new(struct var_origin, references.count);
    for (uint32_t i = 0; i < references.count; i++) {
        enum var var;
        const void *origin;
        if (!decode_var(decoder, &references.keys[i], &var, error) ||
            !object_decoder_resolve(decoder, OBJECT_ORIGIN, &references.items[i], &origin, error))
            return nullptr;
        origins[i] = (struct var_origin){*(const struct origin *)origin, var};
    }
    const struct debug_info *debug_info = debug_info_create(decoder->pool, id_text, origins, references.count);
    debug_info =
        add_debug_info_children(decoder, debug_info, CHILD_UNDERLAYS, document_value_lookup(map, "underlays"), error);
    return debug_info ? add_debug_info_children(decoder, debug_info, CHILD_OVERLAYS,
                                                document_value_lookup(map, "overlays"), error)
                      : nullptr;
}

static bool decode_size(const struct object_decoder *decoder, const struct document_value *value, struct point *size,
                        GError **error)
{
    static const struct schema_field field = {"size", 0, sizeof(int32_t[2]), FIELD_INT32, .maximum = LIMIT_COORDINATE};
    int32_t dimensions[2] = {};
    const bool is_valid = decode_field(decoder, &field, value, (char *)dimensions, error);
    *size = (struct point){dimensions[0], dimensions[1]};
    return is_valid;
}

/* `pair` is [fields] or [fields, delays]. Adds the state's cells to `cell_count`. */
static bool decode_state(const struct object_decoder *decoder, const struct document_value *pair, struct icon *icon,
                         size_t *cell_count, GError **error)
{
    static const struct schema_field delay = {"a delay", .type = FIELD_FLOAT, .minimum = -INFINITY,
                                              .maximum = INFINITY};
    struct icon_state state = {};
    if (!check_list_length(pair, "a state", 1, 2, error) || !pair->items ||
        !decode_fields(decoder, OBJECT_ICON_STATE, pair->items, (char *)&state, error))
        return false;
    const uint32_t frames = (uint32_t)state.frame_count;
    *cell_count += (size_t)state.dir_count * frames;
    if (!icon_metadata_is_valid_dir_count(state.dir_count) || *cell_count > ICON_MAX_CELLS)
        return error_set_at(error, pair->location, "dirs must be 1, 4 or 8, and an icon has at most %d cells",
                            ICON_MAX_CELLS);
    g_autofree float *delays = pair->count == 2 ? g_new(float, frames) : nullptr;
    if (delays && (!check_list_length(&pair->items[1], "delays", frames, frames, error) ||
                   !decode_array(decoder, &delay, &pair->items[1], frames, (char *)delays, error)))
        return false;
    state.delays_ds = delays;
    icon_add_state(icon, &state, nullptr);
    return true;
}

static struct icon *decode_icon(const struct object_decoder *decoder, const struct document_value *map, GError **error)
{
    static const char *const keys[] = {"name", "problem", "suggestion"};
    const char *texts[G_N_ELEMENTS(keys)];
    const struct document_value size_value = value_get_field(map, "size");
    struct point size;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const struct document_value text = value_get_field(map, keys[i]);
        if (!object_decoder_read_text(decoder, &text, &texts[i], error))
            return nullptr;
    }
    if (!decode_size(decoder, &size_value, &size, error))
        return nullptr;
    struct icon *icon =
        icon_cache_insert(decoder->icons, icon_create_missing(texts[0] ? texts[0] : "", texts[2]), true);
    icon_set_problem(icon, texts[1]);
    icon_set_cell_size(icon, size);
    const struct value_span states = value_to_span(document_value_lookup(map, "states"));
    size_t cell_count = 0;
    for (uint32_t i = 0; i < states.count; i++)
        if (!decode_state(decoder, &states.items[i], icon, &cell_count, error))
            return nullptr;
    return icon;
}

/* Returns `count` pixels in the icon's arena, or null. */
static uint32_t *inflate_pixels(const struct object_decoder *decoder, const struct document_value *base64,
                                int64_t count, struct icon *icon, GError **error)
{
    gsize compressed_size = 0;
    g_autofree guchar *compressed = g_base64_decode(base64->kind == VALUE_TEXT ? base64->text : "", &compressed_size);
    const uLong expected_size = (uLong)count * sizeof(uint32_t);
    uLongf size = expected_size;
    uint32_t *pixels = size <= compressed_size * MAX_DEFLATE_RATIO && icon_cache_reserve_pixels(decoder->icons, count)
                           ? arena_alloc(icon_get_arena(icon), size + 1)
                           : nullptr;
    if (!pixels || uncompress((Bytef *)pixels, &size, compressed, compressed_size) != Z_OK || size != expected_size) {
        error_set_at(error, base64->location, "pixels must be zlib data of %lu bytes, in base64", expected_size);
        return nullptr;
    }
    for (int64_t i = 0; i < count; i++)
        pixels[i] = GUINT32_FROM_LE(pixels[i]);
    return pixels;
}

static bool decode_cels(const struct object_decoder *decoder, const struct document_value *map, GError **error)
{
    const struct document_value reference = value_get_field(map, "icon"), index = value_get_field(map, "state");
    const struct document_value sizes = value_get_field(map, "sizes"), base64 = value_get_field(map, "pixels");
    const struct document_value problem = value_get_field(map, "problem");
    const void *object;
    const char *problem_text;
    double state_index;
    if (!object_decoder_resolve(decoder, OBJECT_ICON, &reference, &object, error) ||
        !object_decoder_read_text(decoder, &problem, &problem_text, error))
        return false;
    struct icon *icon = (void *)(uintptr_t)object;
    if (!decode_stored_number(&index, "state", 0, (double)icon_get_state_count(icon) - 1, &state_index, error))
        return false;
    const struct icon_state *state = icon_get_state(icon, (size_t)state_index);
    const uint32_t cell_count = (uint32_t)(state->dir_count * state->frame_count);
    if (!check_list_length(&sizes, "sizes", cell_count, cell_count, error))
        return false;
    g_autofree struct point *cel_sizes = g_new(struct point, cell_count);
    int64_t pixel_count = 0;
    for (uint32_t i = 0; i < cell_count; i++) {
        if (!decode_size(decoder, &sizes.items[i], &cel_sizes[i], error))
            return false;
        pixel_count = MIN(pixel_count + (int64_t)cel_sizes[i].x * cel_sizes[i].y, LIMIT_PIXELS + 1);
    }
    const uint32_t *pixels = inflate_pixels(decoder, &base64, pixel_count, icon, error);
    for (uint32_t i = 0; pixels && i < cell_count; i++) {
        if (cel_sizes[i].x && cel_sizes[i].y)
            icon_set_cel(icon, state->first_cell + i,
                         cel_create_borrowed(icon_get_arena(icon), pixels, cel_sizes[i].x, cel_sizes[i].y));
        pixels += (size_t)cel_sizes[i].x * (size_t)cel_sizes[i].y;
    }
    icon_set_problem(icon, problem_text);
    return pixels != nullptr;
}

bool object_decoder_read_line(struct object_decoder *decoder, const struct document_value *key,
                              const struct document_value *body, GError **error)
{
    if (body->kind != VALUE_MAP)
        return error_set_at(error, body->location, "%s must be a map", key->text);
    if (value_key_equals(key, "cels"))
        return decode_cels(decoder, body, error);
    enum object_type type = 0;
    while (type <= OBJECT_ICON && !value_key_equals(key, OBJECT_SCHEMAS[type].name))
        type++;
    if (type > OBJECT_ICON)
        return error_set_at(error, key->location, "a recording has no line of type '%s'", key->text);
    const void *object = type == OBJECT_ICON         ? decode_icon(decoder, body, error)
                         : type == OBJECT_DEBUG_INFO ? decode_debug_info(decoder, body, error)
                                                     : decode_struct(decoder, type, body, error);
    if (!object)
        return false;
    g_ptr_array_add(decoder->objects[type], (void *)(uintptr_t)object);
    return type != OBJECT_APPEARANCE_LIST || ((const struct appearance_list *)object)->depth <= LIMIT_NESTING + 1 ||
           error_set_code(error, ERROR_LIMIT_EXCEEDED, body->location,
                          "appearances are nested deeper than the limit of %d", LIMIT_NESTING);
}
