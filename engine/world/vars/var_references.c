/* Var types for text, and for references to icons and other appearances. */
#include "engine/world/inline_icon.h"
#include "engine/world/screen_loc.h"
#include "engine/world/vars/var_type.h"

/* Returns the interned source text of a scalar, or null on error. */
static const char *intern_scalar_text(const struct var_parse_input *input)
{
    const struct document_value *value = input->value;
    if (value->kind == VALUE_LIST || value->kind == VALUE_MAP) {
        value_parser_reject(&input->parser, value, "text");
        return nullptr;
    }
    if (value->text)
        return intern_string(input->context->pool, value->text);
    g_autoptr(GString) number = g_string_new(nullptr);
    document_value_format(number, value);
    return intern_string(input->context->pool, number->str);
}

static bool parse_text(const struct var_field *field, const struct var_parse_input *input)
{
    const char *text = intern_scalar_text(input);
    if (text)
        *(const char **)field->data = text;
    return text != nullptr;
}

static struct document_value read_text(const struct var_field *field, struct arena *arena)
{
    return var_make_text_value(arena, *(const char **)field->data);
}

const struct var_type var_type_text = {sizeof(char *), parse_text, read_text, nullptr};

static bool parse_nonempty_text(const struct var_field *field, const struct var_parse_input *input)
{
    const char *text = intern_scalar_text(input);
    if (text)
        *(const char **)field->data = *text ? text : nullptr;
    return text != nullptr;
}

const struct var_type var_type_nonempty_text = {sizeof(char *), parse_nonempty_text, read_text, nullptr};

static bool parse_screen_loc(const struct var_field *field, const struct var_parse_input *input)
{
    const char *text = intern_scalar_text(input);
    if (!text)
        return false;
    g_autoptr(GError) parse_error = nullptr;
    if (*text && !screen_loc_check(text, &parse_error) && !input->parser.is_lenient)
        return error_set_at(input->parser.error, input->value->location, "%s", parse_error->message);
    *(const char **)field->data = *text && !parse_error ? text : nullptr;
    return true;
}

const struct var_type var_type_screen_loc = {sizeof(char *), parse_screen_loc, read_text, nullptr};

static bool parse_icon(const struct var_field *field, const struct var_parse_input *input)
{
    const struct var_context *context = input->context;
    const struct document_value *value = input->value;
    struct icon *icon = nullptr;
    if (value->kind == VALUE_MAP || value->kind == VALUE_LIST || inline_icon_is_data_url(value)) {
        icon = inline_icon_intern(context->icons, value, input->parser.error);
        if (!icon)
            return false;
    } else if (!value->text || value->kind == VALUE_PATH) {
        return value_parser_reject(&input->parser, value, "a name, a file or an inline icon");
    } else if (*value->text) {
        icon = icon_cache_open(context->icons, value->text, context->icon_directory, value->location);
    }
    *(struct icon **)field->data = icon;
    return true;
}

static struct document_value read_icon(const struct var_field *field, struct arena *arena)
{
    const struct icon *icon = *(struct icon **)field->data;
    return var_make_text_value(arena, icon ? icon_get_name(icon) : nullptr);
}

const struct var_type var_type_icon = {sizeof(struct icon *), parse_icon, read_icon, nullptr};

static bool parse_children(const struct var_field *field, const struct var_parse_input *input)
{
    if (input->value->kind != VALUE_LIST || input->value->count > 0)
        return error_set_at(input->parser.error, input->value->location, "%s can only be emptied here, with []",
                            input->parser.field_name);
    *(const void **)field->data = nullptr;
    return true;
}

static struct document_value read_children(const struct var_field *field, struct arena *)
{
    static_assert(offsetof(struct appearance_list, count) == 0 && offsetof(struct atom_list, count) == 0);
    const uint32_t *count = *(const void **)field->data;
    return var_make_number_value(count ? *count : 0);
}

bool var_format_empty_list(const struct var_field *field, GString *out)
{
    if (*(const void **)field->data)
        return false;
    g_string_append(out, "[]");
    return true;
}

const struct var_type var_type_children = {sizeof(void *), parse_children, read_children, var_format_empty_list};
