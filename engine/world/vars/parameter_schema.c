#include "engine/world/vars/parameter_schema.h"

#include <string.h>

static struct var_field get_field(const struct parameter_schema *schema, size_t index)
{
    const struct var_descriptor *descriptor = schema->descriptors[index];
    return (struct var_field){descriptor, nullptr, (char *)schema->fields + descriptor->offset};
}

bool parameter_schema_parse(const struct parameter_schema *schema, const struct var_parse_input *input,
                            const struct document_value *map)
{
    const char *keys[MAX_PARAMETERS + 1] = {};
    for (size_t i = 0; schema->descriptors[i]; i++)
        keys[i] = schema->descriptors[i]->name;
    if (!input->parser.is_lenient && !document_value_check_keys(map, keys, schema->description, input->parser.error))
        return false;
    for (size_t i = 0; schema->descriptors[i]; i++) {
        const struct var_field field = get_field(schema, i);
        struct var_parse_input parameter = *input;
        parameter.value = document_value_lookup(map, keys[i]);
        parameter.parser.field_name = keys[i];
        if (parameter.value && parameter.value->kind != VALUE_NULL &&
            !field.descriptor->type->parse(&field, &parameter))
            return false;
    }
    return true;
}

struct document_value parameter_make_text_value(struct arena *arena, const char *text)
{
    struct document_value value = var_make_text_value(arena, text);
    const bool is_bare = g_ascii_isalpha(*text) && g_ascii_strcasecmp(text, "null") != 0 &&
                         !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_|./")];
    value.kind = is_bare ? VALUE_BARE : VALUE_TEXT;
    return value;
}

/* Flags and enumerators are returned by name, for readability. */
static struct document_value read_parameter(const struct var_field *field, struct arena *arena)
{
    g_autoptr(GString) formatted = g_string_new(nullptr);
    if (field->descriptor->type->format && field->descriptor->type->format(field, formatted) &&
        g_ascii_isalpha(*formatted->str))
        return parameter_make_text_value(arena, formatted->str);
    const struct document_value value = field->descriptor->type->read(field, arena);
    return value.kind == VALUE_TEXT ? parameter_make_text_value(arena, value.text) : value;
}

struct document_value parameter_schema_read(const struct parameter_schema *schema, const void *defaults,
                                            struct arena *arena)
{
    struct document_value *keys = arena_alloc(arena, MAX_PARAMETERS * sizeof *keys);
    struct document_value *items = arena_alloc(arena, MAX_PARAMETERS * sizeof *items);
    uint32_t count = 0;
    for (size_t i = 0; schema->descriptors[i]; i++) {
        const struct var_field field = get_field(schema, i);
        const char *default_field = (const char *)defaults + field.descriptor->offset;
        if (memcmp(field.data, default_field, field.descriptor->type->size) == 0)
            continue;
        keys[count] = parameter_make_text_value(arena, field.descriptor->name);
        items[count++] = read_parameter(&field, arena);
    }
    return (struct document_value){.kind = VALUE_MAP, .count = count, .items = items, .keys = keys};
}
