#include "engine/world/inline_icon.h"

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/world/vars/value_parser.h"

#include <string.h>

/* The properties that a map passes to the cels nested in it. */
struct inline_style {
    const struct inline_style *parent; /* may be null */
    GHashTable *palette;               /* character -> color; may be null */
    int32_t size[2];                   /* the size of a fill */
};

enum { DEFAULT_SIZE = 32, TRANSPARENT_CHARACTER = '.' };

static bool read_palette(GHashTable *palette, const struct document_value *map, GError **error)
{
    const struct value_parser parser = {.field_name = "a palette entry", .error = error};
    if (map->kind != VALUE_MAP)
        return error_set_at(error, map->location, "palette must be a map from characters to colors");
    for (uint32_t i = 0; i < map->count; i++) {
        const char *key = map->keys[i].text;
        uint32_t color = 0;
        if (!key || !g_utf8_validate(key, -1, nullptr) || g_utf8_strlen(key, -1) != 1)
            return error_set_at(error, map->keys[i].location, "a palette key must be one character, not '%s'",
                                key ? key : "");
        if (!value_parser_read_color(&parser, &map->items[i], &color, nullptr))
            return false;
        g_hash_table_insert(palette, GUINT_TO_POINTER(g_utf8_get_char(key)), GUINT_TO_POINTER(color));
    }
    return true;
}

/* Reads the `palette` and `size` of `value`, if it is a map. */
static bool read_style(struct inline_style *style, const struct document_value *value, GError **error)
{
    const struct document_value *palette = document_value_lookup(value, "palette");
    const struct document_value *size = document_value_lookup(value, "size");
    const struct value_parser parser = {.field_name = "size", .error = error};
    style->palette = palette ? g_hash_table_new(nullptr, nullptr) : nullptr;
    return (!palette || read_palette(style->palette, palette, error)) &&
           (!size || value_parser_read_size(&parser, size, style->size));
}

static bool find_color(const struct inline_style *style, gunichar character, uint32_t *color)
{
    gpointer found = nullptr;
    for (; style; style = style->parent)
        if (style->palette &&
            g_hash_table_lookup_extended(style->palette, GUINT_TO_POINTER(character), nullptr, &found))
            break;
    *color = GPOINTER_TO_UINT(found);
    return style || character == TRANSPARENT_CHARACTER;
}

/* Iterates over the rows of a list, or the lines of a string. */
struct row_iterator {
    const struct document_value *source;
    int count; /* the number of rows read */
    const char *start, *end;
    struct source_location location;
};

static struct row_iterator create_row_iterator(const struct document_value *cel)
{
    return (struct row_iterator){.source = cel->kind == VALUE_MAP ? document_value_lookup(cel, "pixels") : cel};
}

static bool advance_row(struct row_iterator *rows)
{
    const struct document_value *source = rows->source;
    if (source->kind == VALUE_LIST) {
        if ((uint32_t)rows->count == source->count)
            return false;
        const struct document_value *row = &source->items[rows->count];
        rows->start = row->text ? row->text : "";
        rows->end = rows->start + strlen(rows->start);
        rows->location = row->location;
    } else {
        rows->start = rows->count ? rows->end + (*rows->end == '\n') : source->text;
        if (!rows->start || !*rows->start)
            return false;
        rows->end = rows->start + strcspn(rows->start, "\n");
        rows->location = source->location;
    }
    rows->count++;
    return true;
}

static bool measure_row(const struct row_iterator *rows, const struct inline_style *style, int *width, GError **error)
{
    if (rows->start == rows->end || !g_utf8_validate(rows->start, rows->end - rows->start, nullptr))
        return error_set_at(error, rows->location,
                            "row %d must be text with a character for each pixel; put it in quotes", rows->count);
    *width = 0;
    for (const char *cursor = rows->start; cursor < rows->end; cursor = text_skip_character(cursor), ++*width) {
        uint32_t color = 0;
        if (!find_color(style, g_utf8_get_char(cursor), &color))
            return error_set_at(error, rows->location, "'%.*s', pixel %d of row %d, is not in the palette",
                                (int)(text_skip_character(cursor) - cursor), cursor, *width + 1, rows->count);
    }
    return true;
}

static bool measure_rows(struct row_iterator rows, const struct inline_style *style, struct point *size, GError **error)
{
    *size = (struct point){};
    while (advance_row(&rows)) {
        int width = 0;
        if (!measure_row(&rows, style, &width, error))
            return false;
        if (size->x && width != size->x)
            return error_set_at(error, rows.location, "row %d is %d pixels wide, but the first is %d", rows.count,
                                width, size->x);
        *size = (struct point){width, rows.count};
    }
    if (size->x > MAX_DIMENSION || size->y > MAX_DIMENSION)
        return error_set_code(error, ERROR_LIMIT_EXCEEDED, rows.source->location,
                              "an icon's sides are limited to %d pixels", MAX_DIMENSION);
    return size->y || error_set_at(error, rows.source->location, "pixels must be a list of rows");
}

static bool read_fill(const struct document_value *fill, uint32_t *color, GError **error)
{
    return value_parser_read_color(&(struct value_parser){.field_name = "fill", .error = error}, fill, color, nullptr);
}

/* Returns the bytes of the `rgba` key. Free with g_bytes_unref. */
static GBytes *decode_rgba(const struct document_value *rgba)
{
    size_t size = 0;
    guchar *data = g_base64_decode(rgba->text ? rgba->text : "", &size);
    return g_bytes_new_take(data, size);
}

static bool check_rgba(const struct document_value *rgba, struct point size, GError **error)
{
    g_autoptr(GBytes) bytes = decode_rgba(rgba);
    const size_t expected_size = sizeof(uint32_t) * (size_t)size.x * (size_t)size.y;
    return g_bytes_get_size(bytes) == expected_size ||
           error_set_at(error, rgba->location, "rgba decodes to %zu bytes, but a size of %dx%d needs %zu",
                        g_bytes_get_size(bytes), size.x, size.y, expected_size);
}

/* Validates the cel `value` without allocating pixels. */
static bool measure_cel(const struct document_value *value, const struct inline_style *style, struct point *size,
                        GError **error)
{
    const struct document_value *fill = document_value_lookup(value, "fill");
    const struct document_value *declared_size = document_value_lookup(value, "size");
    const struct row_iterator rows = create_row_iterator(value);
    const struct document_value *rgba = document_value_lookup(value, "rgba");
    if (rgba) {
        *size = (struct point){style->size[0], style->size[1]};
        return rows.source || fill
                   ? error_set_at(error, rgba->location, "rgba cannot be combined with pixels or a fill")
                   : check_rgba(rgba, *size, error);
    }
    if (!rows.source && !fill)
        return error_set_at(error, value->location, "an inline icon needs pixels or a fill");
    if (rows.source && fill)
        return error_set_at(error, fill->location, "an inline icon has pixels or a fill, not both");
    if (fill) {
        uint32_t color = 0;
        *size = (struct point){style->size[0], style->size[1]};
        return read_fill(fill, &color, error);
    }
    if (!measure_rows(rows, style, size, error))
        return false;
    if (declared_size && (size->x != style->size[0] || size->y != style->size[1]))
        return error_set_at(error, declared_size->location, "size is %dx%d, but the pixels are %dx%d", style->size[0],
                            style->size[1], size->x, size->y);
    return true;
}

static const struct cel *draw_rgba(struct arena *arena, const struct document_value *rgba, struct point size,
                                   bool is_mirrored)
{
    g_autoptr(GBytes) bytes = decode_rgba(rgba);
    const uint8_t *in = g_bytes_get_data(bytes, nullptr);
    g_autofree uint32_t *pixels = g_malloc(g_bytes_get_size(bytes));
    for (int y = 0; y < size.y; y++)
        for (int x = 0; x < size.x; x++, in += sizeof *pixels)
            pixels[(size_t)y * (size_t)size.x + (size_t)(is_mirrored ? size.x - 1 - x : x)] =
                (uint32_t)in[3] << 24 | (uint32_t)in[0] << 16 | (uint32_t)in[1] << 8 | in[2];
    return cel_create(arena, pixels, (size_t)size.x, size.x, size.y);
}

static const struct cel *draw_cel(struct arena *arena, const struct document_value *value,
                                  const struct inline_style *style, struct point size, bool is_mirrored)
{
    struct row_iterator rows = create_row_iterator(value);
    if (document_value_lookup(value, "rgba"))
        return draw_rgba(arena, document_value_lookup(value, "rgba"), size, is_mirrored);
    if (!rows.source) {
        uint32_t color = 0;
        read_fill(document_value_lookup(value, "fill"), &color, nullptr);
        return cel_create_fill(arena, color, size.x, size.y);
    }
    g_autofree uint32_t *pixels = g_new(uint32_t, (size_t)size.x *size.y);
    for (uint32_t *row = pixels; advance_row(&rows); row += size.x) {
        const char *cursor = rows.start;
        for (int x = 0; x < size.x; x++, cursor = text_skip_character(cursor))
            find_color(style, g_utf8_get_char(cursor), &row[is_mirrored ? size.x - 1 - x : x]);
    }
    return cel_create(arena, pixels, (size_t)size.x, size.x, size.y);
}

#define STYLE_KEYS "palette", "size"
#define CEL_KEYS STYLE_KEYS, "pixels", "fill", "rgba"
#define STATE_KEYS CEL_KEYS, "frames", "dirs", "delay", "loop", "rewind"

enum { DIR_SLOT_COUNT = 8, CARDINAL_SLOT_COUNT = 4 };

/* In the order of an icon's direction slots. From the third slot onward, adjacent pairs are mirror
 * images. */
static const char *const dir_keys[DIR_SLOT_COUNT + 1] = {"south",     "north",     "east",      "west",
                                                         "southeast", "southwest", "northeast", "northwest"};

/* An icon is parsed twice: first with a null `icon`, to validate it and count its pixels, and then
 * to draw it. */
struct inline_icon_parser {
    struct icon *icon;
    int64_t pixel_count;
    GError **error;
    const struct inline_style *style;
    struct icon_state state; /* the state being parsed */
    GPtrArray *cels;         /* of the sequence being parsed */
    bool is_mirrored;
};

typedef bool node_parser(struct inline_icon_parser *parser, const struct document_value *value);

/* Checks the keys of `value` if it is a map, and parses it with its own style. */
static bool read_node(struct inline_icon_parser *parser, const struct document_value *value, const char *const *keys,
                      node_parser *read)
{
    const struct inline_style *parent = parser->style;
    struct inline_style style = {
        parent, nullptr, {parent ? parent->size[0] : DEFAULT_SIZE, parent ? parent->size[1] : DEFAULT_SIZE}};
    parser->style = &style;
    const bool is_read =
        (value->kind != VALUE_MAP || document_value_check_keys(value, keys, "an inline icon", parser->error)) &&
        read_style(&style, value, parser->error) && read(parser, value);
    parser->style = parent;
    g_clear_pointer(&style.palette, g_hash_table_unref);
    return is_read;
}

static bool reject_conflicting_keys(const struct inline_icon_parser *parser, const struct document_value *map,
                                    const char *key, const char *const *conflicting_keys)
{
    for (; *conflicting_keys; conflicting_keys++)
        if (document_value_lookup(map, *conflicting_keys))
            return error_set_at(parser->error, document_value_lookup(map, *conflicting_keys)->location,
                                "%s cannot be combined with %s; put it inside", *conflicting_keys, key);
    return true;
}

static bool read_cel(struct inline_icon_parser *parser, const struct document_value *value)
{
    struct point size = {};
    if (!measure_cel(value, parser->style, &size, parser->error))
        return false;
    parser->pixel_count += (int64_t)size.x * size.y;
    if (parser->pixel_count > LIMIT_PIXELS)
        return error_set_code(parser->error, ERROR_LIMIT_EXCEEDED, value->location, "an icon is limited to %d pixels",
                              LIMIT_PIXELS);
    const struct cel *cel =
        parser->icon ? draw_cel(icon_get_arena(parser->icon), value, parser->style, size, parser->is_mirrored)
                     : nullptr;
    g_ptr_array_add(parser->cels, (gpointer)(uintptr_t)cel);
    parser->state.frame_count = MAX(parser->state.frame_count, (int)parser->cels->len);
    return true;
}

static bool read_frames(struct inline_icon_parser *parser, const struct document_value *frames)
{
    static const char *const keys[] = {CEL_KEYS, nullptr};
    if (frames->kind != VALUE_LIST || frames->count == 0)
        return error_set_at(parser->error, frames->location, "frames must be a list of pictures");
    for (uint32_t i = 0; i < frames->count; i++)
        if (!read_node(parser, &frames->items[i], keys, read_cel))
            return false;
    return true;
}

static bool read_sequence(struct inline_icon_parser *parser, const struct document_value *value)
{
    const struct document_value *frames = document_value_lookup(value, "frames");
    if (frames)
        return reject_conflicting_keys(parser, value, "frames", (const char *[]){"pixels", "fill", "rgba", nullptr}) &&
               read_frames(parser, frames);
    const bool is_cel_list = value->kind == VALUE_LIST && value->count &&
                             (value->items->kind == VALUE_LIST || value->items->kind == VALUE_MAP);
    return is_cel_list ? read_frames(parser, value) : read_cel(parser, value);
}

/* An omitted direction falls back to its mirror image, then east or west, then south, then the
 * first entry. */
static const struct document_value *find_dir_sequence(const struct document_value *dirs, int slot, bool *is_mirrored)
{
    enum { EAST_SLOT = 2 };
    const struct document_value *sequence = document_value_lookup(dirs, dir_keys[slot]);
    *is_mirrored = false;
    if (sequence)
        return sequence;
    sequence = slot >= EAST_SLOT ? document_value_lookup(dirs, dir_keys[slot ^ 1]) : nullptr;
    if (sequence) {
        *is_mirrored = true;
        return sequence;
    }
    if (slot == 0)
        return dirs->items;
    return find_dir_sequence(dirs, slot >= CARDINAL_SLOT_COUNT ? EAST_SLOT + slot % 2 : 0, is_mirrored);
}

/* Appends each direction's sequence to `sequences`. */
static bool read_dirs(struct inline_icon_parser *parser, const struct document_value *dirs, GPtrArray *sequences)
{
    static const char *const keys[] = {CEL_KEYS, "frames", nullptr};
    if (dirs->kind != VALUE_MAP || dirs->count == 0)
        return error_set_at(parser->error, dirs->location, "dirs must be a map from directions to pictures");
    if (!document_value_check_keys(dirs, dir_keys, "dirs", parser->error))
        return false;
    int slot_count = CARDINAL_SLOT_COUNT;
    for (int slot = CARDINAL_SLOT_COUNT; slot < DIR_SLOT_COUNT; slot++)
        if (document_value_lookup(dirs, dir_keys[slot]))
            slot_count = DIR_SLOT_COUNT;
    for (int slot = 0; slot < slot_count; slot++) {
        const guint frame_count = (guint)parser->state.frame_count;
        const struct document_value *sequence = find_dir_sequence(dirs, slot, &parser->is_mirrored);
        g_ptr_array_add(sequences, parser->cels = g_ptr_array_new());
        if (!read_node(parser, sequence, keys, read_sequence))
            return false;
        if (frame_count > 1 && parser->cels->len > 1 && parser->cels->len != frame_count)
            return error_set_at(parser->error, sequence->location, "this direction has %u frames, but another has %u",
                                parser->cels->len, frame_count);
    }
    return true;
}

static bool read_sequences(struct inline_icon_parser *parser, const struct document_value *value, GPtrArray *sequences)
{
    const struct document_value *dirs = document_value_lookup(value, "dirs");
    if (dirs)
        return reject_conflicting_keys(parser, value, "dirs",
                                       (const char *[]){"pixels", "fill", "rgba", "frames", nullptr}) &&
               read_dirs(parser, dirs, sequences);
    parser->is_mirrored = false;
    g_ptr_array_add(sequences, parser->cels = g_ptr_array_new());
    return read_sequence(parser, value);
}

static bool read_delays(const struct inline_icon_parser *parser, const struct document_value *delay, float *delays)
{
    const struct value_parser delay_parser = {.field_name = "delay", .error = parser->error};
    const bool is_list = delay->kind == VALUE_LIST;
    if (is_list && delay->count != (uint32_t)parser->state.frame_count)
        return error_set_at(parser->error, delay->location, "there are %u delays for %d frames", delay->count,
                            parser->state.frame_count);
    for (int i = 0; i < parser->state.frame_count; i++) {
        const struct document_value *item = is_list ? &delay->items[i] : delay;
        double delay_ds = 0;
        if (!value_parser_read_number(&delay_parser, item, &delay_ds))
            return false;
        delays[i] = (float)delay_ds;
        if (delays[i] <= 0)
            return value_parser_reject(&delay_parser, item, "above 0");
    }
    return true;
}

static bool read_timing(struct inline_icon_parser *parser, const struct document_value *value, float *delays)
{
    const struct document_value *delay = document_value_lookup(value, "delay");
    const struct document_value *loop = document_value_lookup(value, "loop");
    const struct document_value *rewind = document_value_lookup(value, "rewind");
    struct icon_state *state = &parser->state;
    state->delays_ds = delay ? delays : nullptr;
    return (!delay || read_delays(parser, delay, delays)) &&
           (!loop || value_parser_read_integer(&(struct value_parser){.field_name = "loop", .error = parser->error},
                                               loop, 0, UINT16_MAX, &state->loop_count)) &&
           (!rewind || value_parser_read_boolean(&(struct value_parser){.field_name = "rewind", .error = parser->error},
                                                 rewind, &state->rewind));
}

static void add_state(const struct inline_icon_parser *parser, const GPtrArray *sequences)
{
    const size_t count = (size_t)parser->state.frame_count * sequences->len;
    g_autofree const struct cel **cels = g_new(const struct cel *, count);
    for (size_t i = 0; i < count; i++) {
        const GPtrArray *sequence = g_ptr_array_index(sequences, i % sequences->len);
        cels[i] = g_ptr_array_index(sequence, sequence->len > 1 ? i / sequences->len : 0);
    }
    icon_add_state(parser->icon, &parser->state, cels);
}

static bool read_variant(struct inline_icon_parser *parser, const struct document_value *value)
{
    g_autoptr(GPtrArray) sequences = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    if (!read_sequences(parser, value, sequences))
        return false;
    parser->state.dir_count = (int)sequences->len;
    g_autofree float *delays = g_new(float, parser->state.frame_count);
    if (!read_timing(parser, value, delays))
        return false;
    if (parser->icon)
        add_state(parser, sequences);
    return true;
}

static bool read_state(struct inline_icon_parser *parser, const struct document_value *value)
{
    static const char *const keys[] = {STATE_KEYS, nullptr};
    const struct document_value *movement_state = document_value_lookup(value, "moving");
    if (!read_variant(parser, value))
        return false;
    parser->state = (struct icon_state){.name = parser->state.name, .movement = true};
    return !movement_state || read_node(parser, movement_state, keys, read_variant);
}

static bool read_states(struct inline_icon_parser *parser, const struct document_value *value)
{
    static const char *const keys[] = {STATE_KEYS, "moving", nullptr};
    const struct document_value *states = document_value_lookup(value, "states");
    parser->state = (struct icon_state){.name = ""};
    if (!states)
        return read_state(parser, value);
    enum { STYLE_KEY_COUNT = 2 };
    if (!reject_conflicting_keys(parser, value, "states", keys + STYLE_KEY_COUNT))
        return false;
    if (states->kind != VALUE_MAP)
        return error_set_at(parser->error, states->location, "states must be a map from names to pictures");
    for (uint32_t i = 0; i < states->count; i++) {
        const char *name = states->keys[i].text;
        parser->state = (struct icon_state){.name = name ? name : ""};
        if (!read_node(parser, &states->items[i], keys, read_state))
            return false;
    }
    return true;
}

static bool read_icon(struct inline_icon_parser *parser, const struct document_value *value)
{
    static const char *const keys[] = {STATE_KEYS, "moving", "states", "base64", nullptr};
    return read_node(parser, value, keys, read_states);
}

bool inline_icon_is_data_url(const struct document_value *value)
{
    return document_value_is_text(value) && g_str_has_prefix(value->text, "data:") && strstr(value->text, ";base64,");
}

/* Returns the base64 text of the image file in `value`, or null if `value` describes its pixels instead. */
static const char *find_file_data(const struct document_value *value)
{
    if (inline_icon_is_data_url(value))
        return strstr(value->text, ";base64,") + strlen(";base64,");
    const struct document_value *data = value->kind == VALUE_MAP ? document_value_lookup(value, "base64") : nullptr;
    if (!data)
        return nullptr;
    return data->text ? data->text : "";
}

static struct icon *create_from_file_data(const char *name, const char *base64)
{
    size_t size = 0;
    guchar *data = g_base64_decode(base64, &size);
    g_autoptr(GBytes) bytes = g_bytes_new_take(data, size);
    return icon_create_from_bytes(name, bytes);
}

static bool check_file_data(const struct document_value *value, GError **error)
{
    if (value->kind == VALUE_MAP && value->count > 1)
        return error_set_at(error, value->location, "base64 is a complete image file, so it accepts no other key");
    g_autoptr(icon_type) icon = create_from_file_data("", find_file_data(value));
    return !icon_get_error(icon) || error_set_at(error, value->location, "the base64 data %s", icon_get_error(icon));
}

bool inline_icon_check(struct icon_cache *cache, const struct document_value *value, GError **error)
{
    struct inline_icon_parser parser = {.error = error};
    if (find_file_data(value))
        return check_file_data(value, error);
    if (value->kind != VALUE_MAP)
        return error_set_at(error, value->location,
                            "an inline icon is a map, such as {size: [32, 32], fill: \"#aa5500\"}");
    if (!read_icon(&parser, value))
        return false;
    return icon_cache_reserve_pixels(cache, parser.pixel_count) ||
           error_set_code(error, ERROR_LIMIT_EXCEEDED, value->location,
                          "all the inline icons together are limited to %d pixels", LIMIT_PIXELS);
}

struct icon *inline_icon_draw(const char *name, const struct document_value *value)
{
    if (find_file_data(value))
        return create_from_file_data(name, find_file_data(value));
    struct icon *icon = icon_create(name);
    read_icon(&(struct inline_icon_parser){.icon = icon}, value);
    return icon;
}

static void add_to_digest(GChecksum *digest, const struct document_value *value)
{
    const uint32_t shape[] = {value->kind == VALUE_BARE ? VALUE_TEXT : value->kind, value->count};
    g_checksum_update(digest, (const guchar *)shape, sizeof shape);
    if (value->text)
        g_checksum_update(digest, (const guchar *)value->text, (gssize)strlen(value->text) + 1);
    else
        g_checksum_update(digest, (const guchar *)&value->number, sizeof value->number);
    for (uint32_t i = 0; i < value->count; i++) {
        if (value->kind == VALUE_MAP)
            add_to_digest(digest, &value->keys[i]);
        add_to_digest(digest, &value->items[i]);
    }
}

struct icon *inline_icon_intern(struct icon_cache *cache, const struct document_value *value, GError **error)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA1);
    add_to_digest(digest, value);
    g_autofree char *name = g_strdup_printf(ICON_GENERATED_NAME_PREFIX "%.12s", g_checksum_get_string(digest));
    struct icon *icon = icon_cache_lookup_name(cache, name);
    if (icon || !inline_icon_check(cache, value, error))
        return icon;
    return icon_cache_insert(cache, inline_icon_draw(name, value), true);
}
