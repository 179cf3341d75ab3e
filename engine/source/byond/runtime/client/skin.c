#include "engine/source/byond/runtime/client/skin.h"

#include "engine/base/path.h"

#include <string.h>

/* A control, a menu item or a macro. Its "parent" is the window, menu or macro set that has it. */
struct skin_element {
    char *id;
    GHashTable *values;
};

struct skin {
    GPtrArray *elements;
    GHashTable *elements_by_id; /* the first element that has each lowercase id */
    GString *style_sheet;
    char *macro_set; /* the active one, or null for the first */
};

/* The parent of the macros of scripts and of the default skin, which are always active. */
#define BUILT_IN_MACRO_SET "<built-in>"

static void destroy_element(void *data)
{
    struct skin_element *element = data;
    g_hash_table_unref(element->values);
    g_free(element->id);
    g_free(element);
}

static const char *get_element_value(const struct skin_element *element, const char *name)
{
    const char *value = element ? g_hash_table_lookup(element->values, name) : nullptr;
    return value ? value : "";
}

static void set_element_value(struct skin_element *element, const char *name, const char *value)
{
    g_hash_table_insert(element->values, g_strdup(name), g_strdup(value));
}

static struct skin_element *add_element(struct skin *skin, const char *id, const char *parent)
{
    struct skin_element *element = g_new(struct skin_element, 1);
    *element =
        (struct skin_element){g_ascii_strdown(id, -1), g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    set_element_value(element, "parent", parent);
    set_element_value(element, "id", id);
    g_ptr_array_add(skin->elements, element);
    if (!g_hash_table_contains(skin->elements_by_id, element->id))
        g_hash_table_insert(skin->elements_by_id, element->id, element);
    return element;
}

static void add_built_in_macro(struct skin *skin, const char *name, const char *command)
{
    struct skin_element *element = add_element(skin, "", BUILT_IN_MACRO_SET);
    set_element_value(element, "name", name);
    set_element_value(element, "command", command);
}

/* Returns `text` without its quotes and escapes. Free with g_free. */
static char *unquote(const char *text)
{
    if (text[0] != '"')
        return g_strdup(text);
    GString *out = g_string_new(nullptr);
    for (text++; *text && *text != '"'; text++) {
        const bool is_escape = *text == '\\' && text[1];
        text += is_escape;
        g_string_append_c(out, is_escape && *text == 'n' ? '\n' : *text);
    }
    return g_string_free(out, FALSE);
}

static void parse_skin(struct skin *skin, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autofree char *section = g_strdup("");
    struct skin_element *element = nullptr;
    for (char **line = lines; *line; line++) {
        const bool is_indented = g_ascii_isspace(**line);
        char *name = g_strstrip(*line);
        const size_t name_length = strcspn(name, " \t=");
        g_autofree char *value = unquote(name + name_length + strspn(name + name_length, " \t="));
        name[name_length] = '\0';
        if (!is_indented && *name) {
            g_free(section);
            section = g_strdup(value);
            if (!skin->macro_set && strcmp(name, "macro") == 0)
                skin->macro_set = g_strdup(value);
        } else if (strcmp(name, "elem") == 0) {
            element = add_element(skin, value, section);
        } else if (element && *name) {
            set_element_value(element, name, value);
        }
    }
}

static struct skin_element *find_by_type(const struct skin *skin, const char *type)
{
    struct skin_element *first = nullptr;
    for (guint i = 0; i < skin->elements->len; i++) {
        struct skin_element *element = skin->elements->pdata[i];
        if (g_ascii_strcasecmp(get_element_value(element, "type"), type) != 0)
            continue;
        if (strcmp(get_element_value(element, "is-default"), "true") == 0)
            return element;
        first = first ? first : element;
    }
    return first;
}

static struct skin_element *find_element(const struct skin *skin, const char *control_id)
{
    if (control_id[0] == ':')
        return find_by_type(skin, strcmp(control_id, ":window") == 0 ? "main" : control_id + 1);
    const char *dot = strrchr(control_id, '.');
    g_autofree char *id = g_ascii_strdown(control_id, -1);
    struct skin_element *element = *id ? g_hash_table_lookup(skin->elements_by_id, id) : nullptr;
    return element || !dot ? element : g_hash_table_lookup(skin->elements_by_id, id + (dot + 1 - control_id));
}

void skin_add_script(struct skin *skin, const char *text)
{
    g_autoptr(GRegex) pattern = g_regex_new("<style>(.*?)</style>|([\\w+]+)\\s+return\\s+(\"(?:[^\"\\\\]|\\\\.)*+\")",
                                            G_REGEX_CASELESS | G_REGEX_DOTALL | G_REGEX_RAW, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, nullptr)) {
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        g_autofree char *command = groups[2] ? unquote(groups[3]) : nullptr;
        if (command)
            add_built_in_macro(skin, groups[2], command);
        else
            g_string_append(skin->style_sheet, groups[1]);
    }
}

static void select_macro_set(struct skin *skin, const char *name)
{
    g_free(skin->macro_set);
    skin->macro_set = g_strdup(name);
}

static void add_default_macros(struct skin *skin)
{
    static const char *const keys[] = {"north",     "south",     "east",      "west",  "northeast",
                                       "northwest", "southeast", "southwest", "center"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_autofree char *name = g_strconcat(keys[i], "+REP", nullptr);
        g_autofree char *command = g_strconcat(".", keys[i], nullptr);
        add_built_in_macro(skin, name, command);
    }
}

struct skin *skin_create(struct vfs *vfs, const char *const *paths)
{
    struct skin *skin = g_new(struct skin, 1);
    *skin = (struct skin){.elements = g_ptr_array_new_with_free_func(destroy_element),
                          .elements_by_id = g_hash_table_new(g_str_hash, g_str_equal),
                          .style_sheet = g_string_new(nullptr)};
    for (; *paths; paths++) {
        size_t length;
        g_autofree char *text = vfs_read_text(vfs, *paths, &length, nullptr);
        if (text)
            (path_has_extension(*paths, ".dmf") ? parse_skin : skin_add_script)(skin, text);
    }
    const char *macro_set = skin_get_value(skin, ":window", "macro");
    if (*macro_set)
        select_macro_set(skin, macro_set);
    if (!skin->macro_set) {
        skin->macro_set = g_strdup("macro");
        add_default_macros(skin);
    }
    return skin;
}

void skin_destroy(struct skin *skin)
{
    g_free(skin->macro_set);
    g_string_free(skin->style_sheet, TRUE);
    g_hash_table_unref(skin->elements_by_id);
    g_ptr_array_unref(skin->elements);
    g_free(skin);
}

const char *skin_get_style_sheet(const struct skin *skin)
{
    return skin->style_sheet->str;
}

const char *skin_get_value(const struct skin *skin, const char *control_id, const char *name)
{
    if (!*control_id && (strcmp(name, "macros") == 0 || strcmp(name, "macro") == 0))
        return skin->macro_set;
    return get_element_value(find_element(skin, control_id), name);
}

void skin_set_value(struct skin *skin, const char *control_id, const char *name, const char *value)
{
    struct skin_element *element = find_element(skin, control_id);
    g_autofree char *text = unquote(value);
    set_element_value(element ? element : add_element(skin, control_id, ""), name, text);
    if (strcmp(name, "macro") == 0)
        select_macro_set(skin, text);
}

char *skin_get_map_control(const struct skin *skin)
{
    const struct skin_element *map = find_by_type(skin, "map");
    return map ? g_strconcat(get_element_value(map, "parent"), ".", get_element_value(map, "id"), nullptr)
               : g_strdup("mapwindow.map");
}

/* A macro's name, such as "CTRL+North+REP". */
struct macro_trigger {
    unsigned modifiers;
    bool has_key, is_any, repeats, is_release;
};

static struct macro_trigger parse_trigger(const char *name, const char *key)
{
    static const char *const modifier_names[] = {"shift", "ctrl", "alt"};
    g_auto(GStrv) parts = g_strsplit(name, "+", -1);
    struct macro_trigger trigger = {};
    for (char **part = parts; *part; part++) {
        const bool is_key = g_ascii_strcasecmp(*part, key) == 0;
        trigger.has_key |= is_key;
        trigger.is_any |= g_ascii_strcasecmp(*part, "any") == 0;
        trigger.repeats |= g_ascii_strcasecmp(*part, "rep") == 0;
        trigger.is_release |= g_ascii_strcasecmp(*part, "up") == 0;
        for (unsigned i = 0; i < G_N_ELEMENTS(modifier_names) && !is_key; i++)
            trigger.modifiers |= (unsigned)(g_ascii_strcasecmp(*part, modifier_names[i]) == 0) << i;
    }
    return trigger;
}

static bool is_macro_active(const struct skin *skin, const struct skin_element *element)
{
    const char *parent = get_element_value(element, "parent");
    return (strcmp(parent, BUILT_IN_MACRO_SET) == 0 || strcmp(parent, skin->macro_set) == 0) &&
           strcmp(get_element_value(element, "is-disabled"), "true") != 0;
}

void skin_list_commands(const struct skin *skin, const char *key, unsigned modifiers, enum key_action action,
                        GPtrArray *commands)
{
    for (guint i = 0; i < skin->elements->len; i++) {
        const struct skin_element *element = skin->elements->pdata[i];
        if (!is_macro_active(skin, element))
            continue;
        const struct macro_trigger trigger = parse_trigger(get_element_value(element, "name"), key);
        if (!(trigger.is_any || (trigger.has_key && trigger.modifiers == modifiers)) ||
            trigger.is_release != (action == KEY_RELEASE) || (action == KEY_REPEAT && !trigger.repeats))
            continue;
        GString *command = g_string_new(get_element_value(element, "command"));
        g_string_replace(command, "[[*]]", key, 0);
        g_ptr_array_add(commands, g_string_free(command, FALSE));
    }
}
