#include "engine/raster/text/markup.h"

#include "engine/base/color.h"
#include "engine/base/text.h"
#include "engine/raster/text/style_sheet.h"

#include <math.h>
#include <string.h>

enum { MAX_DEPTH = 32, MAX_NAME_LENGTH = 15, MAX_ENTITY_LENGTH = 10, NO_BREAK_SPACE = 0xa0 };

struct element {
    char name[MAX_NAME_LENGTH + 1];
    struct text_style style;
};

struct markup_parser {
    GArray *chars;
    GArray *rules;                           /* struct style_rule */
    struct element open_elements[MAX_DEPTH]; /* element 0 is the root */
    int depth;
};

static gunichar get_last_character(const struct markup_parser *parser)
{
    const GArray *chars = parser->chars;
    return chars->len ? g_array_index(chars, struct styled_char, chars->len - 1).character : '\n';
}

static void append_character(struct markup_parser *parser, gunichar character)
{
    const struct styled_char styled_char = {character == '\t' ? ' ' : character,
                                            parser->open_elements[parser->depth].style};
    if (styled_char.character == '\n' ||
        !(g_unichar_iscntrl(styled_char.character) || g_unichar_iszerowidth(character)))
        g_array_append_val(parser->chars, styled_char);
}

static void set_alignment(enum text_alignment *alignment, const char *value)
{
    if (g_strv_contains((const char *[]){"left", "top", nullptr}, value))
        *alignment = ALIGN_START;
    else if (g_strv_contains((const char *[]){"center", "middle", nullptr}, value))
        *alignment = ALIGN_CENTER;
    else if (g_strv_contains((const char *[]){"right", "bottom", nullptr}, value))
        *alignment = ALIGN_END;
}

/* Parses a color that color_parse accepts, or rgb() or rgba() with numbers or percentages. */
static bool parse_css_color(const char *text, uint32_t *color)
{
    if (!g_str_has_prefix(text, "rgb(") && !g_str_has_prefix(text, "rgba("))
        return color_parse(text, color, nullptr);
    static const int shifts[] = {16, 8, 0, 24};
    *color = 0;
    text = strchr(text, '(') + 1;
    for (int i = 0; i < 4; i++) {
        char *end = nullptr;
        const double number = g_ascii_strtod(text, &end);
        if (end == text) {
            *color |= COLOR_BLACK;
            return i == 3;
        }
        const double channel = *end == '%' ? number * 255 / 100 : i == 3 ? number * 255 : number;
        *color |= (uint32_t)lround(fmin(fmax(channel, 0), 255)) << shifts[i];
        text = end + strspn(end, "%, /\t");
    }
    return true;
}

/* Handles both HTML attributes and CSS properties. */
static void set_property(struct text_style *style, const char *key, const char *value)
{
    uint32_t color = 0;
    if (strcmp(key, "color") == 0 && parse_css_color(value, &color))
        style->color = color;
    else if (strcmp(key, "-dm-text-outline") == 0 && parse_css_color(value, &color))
        style->outline_color = color;
    else if (strcmp(key, "align") == 0 || strcmp(key, "text-align") == 0)
        set_alignment(&style->horizontal_alignment, value);
    else if (strcmp(key, "valign") == 0 || strcmp(key, "vertical-align") == 0)
        set_alignment(&style->vertical_alignment, value);
    else if (strcmp(key, "font-weight") == 0)
        style->is_bold = strcmp(value, "bold") == 0;
    else if (strcmp(key, "text-decoration") == 0)
        style->is_underlined = strcmp(value, "underline") == 0;
}

/* Ignoring quotes, a word before = or : is a key, and the words up to the next key are its
 * values. Adds the values of `class` to `classes`, which may be null. */
static void set_properties(struct text_style *style, const char *text, GPtrArray *classes)
{
    static const char delimiters[] = " \t\r\n\"';=:/";
    g_autofree char *key = g_strdup("");
    for (text += strspn(text, delimiters); *text; text += strspn(text, delimiters)) {
        const bool is_function = g_str_has_prefix(text, "rgb(") || g_str_has_prefix(text, "rgba(");
        const size_t length = strcspn(text, is_function ? ");\"'" : delimiters);
        g_autofree char *value = g_strndup(text, length);
        text += length + strspn(text + length, " \t");
        if (*text == '=' || *text == ':') {
            g_free(key);
            key = g_steal_pointer(&value);
        } else if (classes && strcmp(key, "class") == 0) {
            g_ptr_array_add(classes, g_steal_pointer(&value));
        } else {
            set_property(style, key, value);
        }
    }
}

static void apply_rules(const GArray *rules, const char *tag, const char *attributes, struct text_style *style)
{
    if (rules->len == 0)
        return;
    g_autoptr(GPtrArray) classes = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    set_properties(&(struct text_style){}, attributes, classes);
    for (guint i = 0; i < rules->len; i++) {
        const struct style_rule *rule = &g_array_index(rules, struct style_rule, i);
        if (style_rule_matches(rule, tag, (const char *const *)classes->pdata))
            set_properties(style, rule->declarations, nullptr);
    }
}

static void open_element(struct markup_parser *parser, struct element element, const char *attributes)
{
    element.style = parser->open_elements[parser->depth].style;
    element.style.is_bold |= g_strv_contains((const char *[]){"b", "strong", nullptr}, element.name);
    element.style.is_underlined |= strcmp(element.name, "u") == 0;
    if (strcmp(element.name, "center") == 0)
        element.style.horizontal_alignment = ALIGN_CENTER;
    apply_rules(parser->rules, element.name, attributes, &element.style);
    set_properties(&element.style, attributes, nullptr);
    if (parser->depth + 1 < MAX_DEPTH)
        parser->open_elements[++parser->depth] = element;
}

static void close_element(struct markup_parser *parser, const char *name)
{
    for (int depth = parser->depth; depth > 0; depth--)
        if (strcmp(parser->open_elements[depth].name, name) == 0) {
            parser->depth = depth - 1;
            return;
        }
}

/* `tag` is the lowercase text between < and >. */
static void read_tag(struct markup_parser *parser, const char *tag)
{
    static const char *const block_elements[] = {"center", "div", "h1", "h2", "h3", "li", "p", nullptr};
    const bool is_closing = *tag == '/';
    const char *name = tag + is_closing;
    const size_t length = strcspn(name, " \t\r\n/");
    struct element element = {};
    memcpy(element.name, name, MIN(length, MAX_NAME_LENGTH));
    const bool is_break = strcmp(element.name, "br") == 0;
    if (is_break || (g_strv_contains(block_elements, element.name) && get_last_character(parser) != '\n'))
        append_character(parser, '\n');
    if (is_closing)
        close_element(parser, element.name);
    else if (!is_break && *name != '!' && strcmp(element.name, "img") != 0)
        open_element(parser, element, name + length);
}

/* `name` is the text between & and ;. Returns 0 if it is not an entity. */
static gunichar lookup_entity(const char *name)
{
    static const struct {
        const char *name;
        gunichar character;
    } entities[] = {{"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"quot", '"'}, {"apos", '\''}, {"nbsp", NO_BREAK_SPACE}};
    for (size_t i = 0; i < G_N_ELEMENTS(entities); i++)
        if (strcmp(name, entities[i].name) == 0)
            return entities[i].character;
    if (*name != '#')
        return 0;
    const bool is_hex = name[1] == 'x';
    guint64 number = 0;
    g_ascii_string_to_unsigned(name + 1 + is_hex, is_hex ? 16 : 10, 1, 0x10ffff, &number, nullptr);
    return (gunichar)number;
}

/* Reads the content of a style element, and returns the text from its end tag on. */
static const char *read_style_sheet(struct markup_parser *parser, const char *text)
{
    const char *end = text;
    while (*end && (*end != '<' || g_ascii_strncasecmp(end, "</style", strlen("</style")) != 0))
        end++;
    g_autofree char *css = g_ascii_strdown(text, end - text);
    style_sheet_parse(parser->rules, css);
    apply_rules(parser->rules, "body", "", &parser->open_elements[0].style);
    return end;
}

/* Reads one tag, entity or character, and returns the remaining text. */
static const char *read_token(struct markup_parser *parser, const char *text)
{
    if (*text == '<' && (g_ascii_isalpha(text[1]) || text[1] == '/' || text[1] == '!')) {
        const size_t length = strcspn(text + 1, "<>");
        if (text[1 + length] == '>') {
            g_autofree char *tag = g_ascii_strdown(text + 1, (gssize)length);
            if (strcmp(tag, "style") == 0 || g_str_has_prefix(tag, "style "))
                return read_style_sheet(parser, text + length + 2);
            read_tag(parser, tag);
            return text + length + 2;
        }
    }
    const char *end = *text == '&' ? memchr(text, ';', strnlen(text, MAX_ENTITY_LENGTH)) : nullptr;
    g_autofree char *name = end ? g_ascii_strdown(text + 1, end - text - 1) : nullptr;
    const gunichar entity = name ? lookup_entity(name) : 0;
    append_character(parser, entity ? entity : g_utf8_get_char(text));
    return entity ? end + 1 : text_skip_character(text);
}

GArray *markup_parse(const char *text)
{
    enum { MAX_BYTES = 1 << 18 }; /* more than the largest box can display */
    g_autoptr(GArray) rules = style_sheet_create();
    struct markup_parser parser = {.chars = g_array_new(false, false, sizeof(struct styled_char)),
                                   .rules = rules,
                                   .open_elements[0].style = {.color = COLOR_WHITE, .vertical_alignment = ALIGN_END}};
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)strnlen(text, MAX_BYTES));
    for (const char *cursor = valid; *cursor;)
        cursor = read_token(&parser, cursor);
    return parser.chars;
}
