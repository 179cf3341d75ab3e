#include "engine/query/export/icon_exporter.h"

#include <string.h>

struct exported_icon_state {
    const char *name;
    const struct cel *cel;
};

struct exported_icon {
    const struct icon *source;
    char *name;
    GArray *states; /* struct exported_icon_state */
};

struct icon_exporter {
    GPtrArray *icons;
    GHashTable *by_name;
};

static void destroy_exported_icon(gpointer data)
{
    struct exported_icon *icon = data;
    g_free(icon->name);
    g_array_unref(icon->states);
    g_free(icon);
}

struct icon_exporter *icon_exporter_create(void)
{
    struct icon_exporter *exporter = g_new(struct icon_exporter, 1);
    *exporter = (struct icon_exporter){g_ptr_array_new_with_free_func(destroy_exported_icon),
                                       g_hash_table_new(g_str_hash, g_str_equal)};
    return exporter;
}

void icon_exporter_destroy(struct icon_exporter *exporter)
{
    g_hash_table_unref(exporter->by_name);
    g_ptr_array_unref(exporter->icons);
    g_free(exporter);
}

/* Returns false if `icon` has a different cel under the name of `state`. */
static bool try_add_state(struct exported_icon *icon, const struct exported_icon_state *state)
{
    for (guint i = 0; i < icon->states->len; i++) {
        const struct exported_icon_state *existing = &g_array_index(icon->states, struct exported_icon_state, i);
        if (strcmp(existing->name, state->name) == 0)
            return existing->cel == state->cel;
    }
    g_array_append_vals(icon->states, state, 1);
    return true;
}

static const char *add_state(struct icon_exporter *exporter, const struct icon *source,
                             const struct exported_icon_state *state)
{
    for (int variant = 1;; variant++) {
        g_autofree char *name =
            variant == 1 ? g_strdup(icon_get_name(source)) : g_strdup_printf("%s+%d", icon_get_name(source), variant);
        struct exported_icon *icon = g_hash_table_lookup(exporter->by_name, name);
        if (!icon) {
            icon = g_new(struct exported_icon, 1);
            *icon = (struct exported_icon){source, g_steal_pointer(&name), g_array_new(FALSE, FALSE, sizeof *state)};
            g_ptr_array_add(exporter->icons, icon);
            g_hash_table_insert(exporter->by_name, icon->name, icon);
        }
        if (icon->source == source && try_add_state(icon, state))
            return icon->name;
    }
}

const char *icon_exporter_add(struct icon_exporter *exporter, const struct cel_selector *selector,
                              const struct cel *cel, double time_ds)
{
    struct cel_selector resolved = *selector;
    if (!resolved.state)
        resolved.state = "";
    const struct cel_lookup lookup = cel_resolve(selector, time_ds);
    /* If the icon lacks the state, the state that is suggested instead is exported. */
    if (lookup.cause == CAUSE_MISSING_STATE)
        resolved.state = icon_find_nearest_state(selector->icon, resolved.state);
    else if (lookup.is_fallback)
        resolved.state = "";
    const struct exported_icon_state state = {resolved.state, cel ? cel : cel_resolve(&resolved, time_ds).cel};
    return state.name && state.cel ? add_state(exporter, selector->icon, &state) : icon_get_name(selector->icon);
}

/* Letters and digits come first, then enough ideographs for any cel of a readable size. */
static gunichar get_palette_character(guint index)
{
    static const char alphanumerics[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    enum { LATIN = 0x100, LATIN_COUNT = 0x1b0, IDEOGRAPHS = 0x20000 };
    if (index < sizeof alphanumerics - 1)
        return (gunichar)alphanumerics[index];
    index -= sizeof alphanumerics - 1;
    return index < LATIN_COUNT ? LATIN + index : IDEOGRAPHS + index - LATIN_COUNT;
}

struct palette {
    GHashTable *characters; /* keyed by color */
    GString *text;
};

static gunichar get_or_add_character(struct palette *palette, uint32_t color)
{
    gunichar character = GPOINTER_TO_UINT(g_hash_table_lookup(palette->characters, GUINT_TO_POINTER(color)));
    if (character)
        return character;
    character = get_palette_character(g_hash_table_size(palette->characters));
    g_hash_table_insert(palette->characters, GUINT_TO_POINTER(color), GUINT_TO_POINTER(character));
    g_string_append(palette->text, palette->text->len ? ", " : "");
    g_string_append(g_string_append_unichar(palette->text, character), ": ");
    yaml_writer_append_color(palette->text, color);
    return character;
}

static void write_pixels(struct yaml_writer *writer, const struct cel *cel, bool preserves_transparent_colors)
{
    g_autoptr(GHashTable) characters = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GString) colors = g_string_new(nullptr);
    g_autoptr(GString) rows = g_string_new(nullptr);
    struct palette palette = {characters, colors};
    for (int y = 0; y < cel->height; y++) {
        const uint32_t *pixel = cel_get_row(cel, y);
        g_string_append_printf(rows, "\n%*s", writer->indent + 2, "");
        for (int x = 0; x < cel->width; x++, pixel++) {
            const bool is_significant = preserves_transparent_colors ? *pixel : color_get_alpha(*pixel);
            g_string_append_unichar(rows, is_significant ? get_or_add_character(&palette, *pixel) : '.');
        }
    }
    yaml_writer_write_line(writer, "palette", "{%s}", colors->str);
    yaml_writer_write_line(writer, "pixels", "|%s", rows->str);
}

static bool is_single_color(const struct cel *cel)
{
    const size_t pixel_count = cel->stride * (size_t)cel->height;
    return pixel_count < 2 || memcmp(cel->pixels, cel->pixels + 1, (pixel_count - 1) * sizeof *cel->pixels) == 0;
}

static void write_cel(struct yaml_writer *writer, const char *key, const struct cel *cel,
                      bool preserves_transparent_colors)
{
    if (is_single_color(cel)) {
        g_autoptr(GString) color = g_string_new(nullptr);
        yaml_writer_append_color(color, cel->pixels[0]);
        yaml_writer_write_line(writer, key, "{size: [%d, %d], fill: %s}", MAX(cel->width, 1), MAX(cel->height, 1),
                               color->str);
        return;
    }
    yaml_writer_begin_block(writer, key);
    write_pixels(writer, cel, preserves_transparent_colors);
    yaml_writer_end_block(writer);
}

static void write_icon(struct yaml_writer *writer, const struct exported_icon *icon, bool preserves_transparent_colors)
{
    const struct exported_icon_state *states = &g_array_index(icon->states, struct exported_icon_state, 0);
    if (icon->states->len == 1 && !*states->name) {
        write_cel(writer, icon->name, states->cel, preserves_transparent_colors);
        return;
    }
    yaml_writer_begin_block(writer, icon->name);
    yaml_writer_begin_block(writer, "states");
    for (guint i = 0; i < icon->states->len; i++)
        write_cel(writer, states[i].name, states[i].cel, preserves_transparent_colors);
    yaml_writer_end_block(writer);
    yaml_writer_end_block(writer);
}

void icon_exporter_write(const struct icon_exporter *exporter, struct yaml_writer *writer,
                         bool preserves_transparent_colors)
{
    if (exporter->icons->len == 0)
        return;
    yaml_writer_begin_block(writer, "icons");
    for (guint i = 0; i < exporter->icons->len; i++)
        write_icon(writer, exporter->icons->pdata[i], preserves_transparent_colors);
    yaml_writer_end_block(writer);
}
