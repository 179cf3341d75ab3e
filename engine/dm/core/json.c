/* json_encode() and json_decode(). DM's dialect has comments, NaN, single quotes, unquoted keys and
 * repeated keys, and its strings need not be valid UTF-8, so a JSON library cannot read or write it. */
#include "engine/dm/core/core.h"
#include "engine/dm/library/library.h"
#include "engine/dm/text_macros.h"

#include <math.h>

enum { JSON_PRETTY_PRINT = 1, JSON_STRICT = 1, JSON_ALLOW_COMMENTS = 2, MAX_DEPTH = 200 };
static const char escaped_characters[] = "\"\\\b\f\n\r\t/", escape_letters[] = "\"\\bfnrt/";
static const char special_number_key[] = "__number__";

struct json_encoder {
    struct dm_vm *vm;
    GString *out;
    const struct dm_list *open_lists[MAX_DEPTH];
    size_t accounted_size;
    uint32_t depth;
    bool is_pretty;
};

static void encode_value(struct json_encoder *encoder, dm_value value);

static void encode_text(struct json_encoder *encoder, dm_value value)
{
    GString *out = encoder->out;
    g_autoptr(GString) converted = dm_as_string(value) ? nullptr : g_string_new(nullptr);
    if (converted)
        dm_append_text(encoder->vm, converted, value);
    g_string_append_c(out, '"');
    for (const char *byte = converted ? converted->str : dm_as_string(value)->text; *byte; byte++) {
        if (*byte == DM_TEXT_ESCAPE) {
            byte += byte[1] != '\0';
        } else if ((unsigned char)*byte >= ' ' && *byte != '"' && *byte != '\\') {
            g_string_append_c(out, *byte);
        } else {
            const char *escaped = strchr(escaped_characters, *byte);
            if (escaped)
                g_string_append_printf(out, "\\%c", escape_letters[escaped - escaped_characters]);
            else
                g_string_append_printf(out, "\\u%04x", (unsigned)*byte);
        }
    }
    g_string_append_c(out, '"');
}

static void encode_number(struct json_encoder *encoder, float number)
{
    const char *infinity = number < 0 ? "-Infinity" : "Infinity";
    if (isfinite(number))
        dm_append_number(encoder->out, number);
    else
        g_string_append_printf(encoder->out, "{\"%s\":%s\"%s\"}", special_number_key, encoder->is_pretty ? " " : "",
                               isnan(number) ? "NaN" : infinity);
}

static void encode_numbers(struct json_encoder *encoder, const float *numbers, uint32_t count)
{
    g_string_append_c(encoder->out, '[');
    for (uint32_t i = 0; i < count; i++) {
        if (i)
            g_string_append(encoder->out, encoder->is_pretty ? ", " : ",");
        encode_number(encoder, numbers[i]);
    }
    g_string_append_c(encoder->out, ']');
}

static void start_line(struct json_encoder *encoder)
{
    if (!encoder->is_pretty)
        return;
    g_string_append_c(encoder->out, '\n');
    for (uint32_t i = 0; i < encoder->depth; i++)
        g_string_append_c(encoder->out, '\t');
}

static void encode_item(struct json_encoder *encoder, struct dm_list *list, dm_value item, bool is_associative)
{
    struct dm_vm *vm = encoder->vm;
    start_line(encoder);
    if (is_associative) {
        encode_text(encoder, item);
        g_string_append(encoder->out, encoder->is_pretty ? ": " : ":");
        const dm_value value = dm_list_get_associated(vm, list, item);
        encode_value(encoder, value);
        dm_release(vm, value);
    } else {
        encode_value(encoder, item);
    }
    dm_account_work(vm, 8);
    dm_heap_account(vm, (int64_t)(encoder->out->len - encoder->accounted_size));
    encoder->accounted_size = encoder->out->len;
}

static void encode_list(struct json_encoder *encoder, struct dm_list *list)
{
    struct dm_vm *vm = encoder->vm;
    for (uint32_t i = 0; i < encoder->depth; i++) {
        if (encoder->open_lists[i] == list) {
            g_string_append(encoder->out, "null");
            return;
        }
    }
    if (encoder->depth == MAX_DEPTH) {
        dm_raise(vm, "json_encode: lists are nested more than %d deep", MAX_DEPTH);
        return;
    }
    const bool is_associative = dm_list_is_associative(list);
    g_string_append_c(encoder->out, is_associative ? '{' : '[');
    encoder->open_lists[encoder->depth++] = list;
    for (uint32_t i = 0; i < dm_list_get_length(vm, list) && !vm->has_error; i++) {
        if (i)
            g_string_append_c(encoder->out, ',');
        /* An operator"" may change the list. */
        const dm_value item = dm_retain(list->items[i]);
        encode_item(encoder, list, item, is_associative);
        dm_release(vm, item);
    }
    encoder->depth--;
    if (list->length)
        start_line(encoder);
    g_string_append_c(encoder->out, is_associative ? '}' : ']');
}

static void encode_value(struct json_encoder *encoder, dm_value value)
{
    struct affine matrix;
    struct dm_vector vector;
    if (dm_is_null(value))
        g_string_append(encoder->out, "null");
    else if (dm_is_number(value))
        encode_number(encoder, dm_to_number(value));
    else if (dm_as_list(value))
        encode_list(encoder, dm_as_list(value));
    else if (dm_as_object(value) && dm_get_matrix(encoder->vm, value, &matrix))
        encode_numbers(encoder,
                       (float[]){(float)matrix.a, (float)matrix.b, (float)matrix.c, (float)matrix.d, (float)matrix.e,
                                 (float)matrix.f},
                       6);
    else if (dm_as_object(value) && dm_get_vector(encoder->vm, value, &vector))
        encode_numbers(encoder, vector.components, vector.length);
    else
        encode_text(encoder, value);
}

dm_value dm_encode_json(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    g_autoptr(GString) out = g_string_new(nullptr);
    struct json_encoder encoder = {
        .vm = vm, .out = out, .is_pretty = dm_heap_to_index(dm_peek_argument(arguments, 1)) & JSON_PRETTY_PRINT};
    encode_value(&encoder, dm_peek_argument(arguments, 0));
    dm_heap_account(vm, -(int64_t)encoder.accounted_size);
    return vm->has_error ? (dm_value){} : dm_create_string_len(vm, out->str, out->len);
}

struct json_decoder {
    struct dm_vm *vm;
    const char *text, *position;
    GString *buffer;
    uint32_t depth;
    bool is_strict, allows_comments;
};

static dm_value decode_value(struct json_decoder *decoder, bool is_key);

static dm_value raise_expected(struct json_decoder *decoder, const char *expected)
{
    if (decoder->vm->has_error)
        return (dm_value){};
    return dm_raise(decoder->vm, "json_decode: expected %s at byte %td", expected,
                    decoder->position - decoder->text + 1);
}

/* Skips white space and comments, and returns the next byte. */
static char peek_token(struct json_decoder *decoder)
{
    for (;;) {
        while (g_ascii_isspace(*decoder->position))
            decoder->position++;
        const char *start = decoder->position;
        if (*start != '/' || !decoder->allows_comments)
            return *start;
        const char *end = start[1] == '*' ? strstr(start + 2, "*/") : nullptr;
        if (start[1] != '/' && !end)
            return *start;
        decoder->position = end ? end + 2 : start + strcspn(start, "\n");
    }
}

static bool accept_token(struct json_decoder *decoder, char token)
{
    const bool is_match = peek_token(decoder) == token;
    decoder->position += is_match;
    return is_match;
}

/* Returns the code unit of the \u escape at `text`, or -1 if there is none. */
static int32_t parse_code_unit(const char *text)
{
    if (text[0] != '\\' || text[1] != 'u')
        return -1;
    int32_t unit = 0;
    for (int i = 2; i < 6; i++) {
        if (!g_ascii_isxdigit(text[i]))
            return -1;
        unit = unit * 16 + g_ascii_xdigit_value(text[i]);
    }
    return unit;
}

/* Decodes the escape at `text`, and returns its end. An unknown escape stands for its character. */
static const char *decode_escape(GString *out, const char *text)
{
    int32_t character = parse_code_unit(text);
    if (character < 0) {
        const char *letter = strchr(escape_letters, text[1]);
        g_string_append_c(out, letter ? escaped_characters[letter - escape_letters] : text[1]);
        return text + 2;
    }
    text += 6;
    const int32_t low = parse_code_unit(text);
    if (character >> 10 == 0xd800 >> 10 && low >> 10 == 0xdc00 >> 10) {
        character = 0x10000 + ((character & 0x3ff) << 10) + (low & 0x3ff);
        text += 6;
    }
    if (character)
        g_string_append_unichar(out, g_unichar_validate((gunichar)character) ? (gunichar)character : 0xfffd);
    return text;
}

static dm_value decode_string(struct json_decoder *decoder)
{
    const char delimiters[] = {*decoder->position++, '\\', '\0'};
    GString *buffer = g_string_truncate(decoder->buffer, 0);
    for (;;) {
        const size_t length = strcspn(decoder->position, delimiters);
        g_string_append_len(buffer, decoder->position, (gssize)length);
        decoder->position += length;
        if (*decoder->position == delimiters[0])
            break;
        if (!decoder->position[0] || !decoder->position[1])
            return raise_expected(decoder, "the end of the string");
        decoder->position = decode_escape(buffer, decoder->position);
    }
    decoder->position++;
    return dm_create_string_len(decoder->vm, buffer->str, buffer->len);
}

static bool parse_special_number(const char *text, dm_value *number)
{
    if (strcmp(text, "NaN") == 0)
        *number = dm_from_number(NAN);
    else if (strcmp(text + (*text == '-'), "Infinity") == 0)
        *number = dm_from_number(*text == '-' ? -INFINITY : INFINITY);
    else
        return false;
    return true;
}

/* Decodes a number, a keyword or an unquoted key. */
static dm_value decode_word(struct json_decoder *decoder, bool is_key)
{
    const size_t length = strcspn(decoder->position, ",:[]{}\"/ \t\r\n");
    const char *word =
        g_string_append_len(g_string_truncate(decoder->buffer, 0), decoder->position, (gssize)length)->str;
    dm_value value = {};
    if (is_key && length) {
        value = dm_create_string(decoder->vm, word);
    } else if (strcmp(word, "true") == 0 || strcmp(word, "false") == 0) {
        value = dm_from_number(*word == 't');
    } else if (strcmp(word, "null") != 0 && (decoder->is_strict || !parse_special_number(word, &value))) {
        char *end;
        value = dm_from_number((float)g_ascii_strtod(word, &end));
        if (!length || *end || strspn(word, "0123456789+-.eE") != length)
            return raise_expected(decoder, "a value");
    }
    decoder->position += length;
    return value;
}

static void decode_member(struct json_decoder *decoder, struct dm_list *list)
{
    struct dm_vm *vm = decoder->vm;
    const bool is_allowed = !decoder->is_strict || peek_token(decoder) == '"';
    const dm_value key = is_allowed ? decode_value(decoder, true) : raise_expected(decoder, "a quoted key");
    if (!vm->has_error && accept_token(decoder, ':')) {
        const dm_value value = decode_value(decoder, false);
        dm_list_set_associated(vm, list, key, value);
        dm_release(vm, value);
    } else {
        raise_expected(decoder, "':'");
    }
    dm_release(vm, key);
}

/* Returns false unless `list` is the encoding of NaN or of an infinity. */
static bool get_special_number(struct dm_vm *vm, struct dm_list *list, dm_value *number)
{
    const struct dm_string *key = list->length == 1 ? dm_as_string(list->items[0]) : nullptr;
    if (!key || strcmp(key->text, special_number_key) != 0)
        return false;
    const dm_value value = dm_list_get_associated(vm, list, list->items[0]);
    const bool is_number = dm_as_string(value) && parse_special_number(dm_as_string(value)->text, number);
    dm_release(vm, value);
    return is_number;
}

static dm_value decode_list(struct json_decoder *decoder)
{
    struct dm_vm *vm = decoder->vm;
    if (decoder->depth == MAX_DEPTH)
        return dm_raise(vm, "json_decode: values are nested more than %d deep", MAX_DEPTH);
    const bool is_object = *decoder->position++ == '{';
    const char closer = is_object ? '}' : ']';
    struct dm_list *list = dm_list_create(vm, 0);
    decoder->depth++;
    while (!vm->has_error && !accept_token(decoder, closer)) {
        if (is_object)
            decode_member(decoder, list);
        else
            dm_list_append_owned(vm, list, decode_value(decoder, false));
        if (accept_token(decoder, ',') ? decoder->is_strict && peek_token(decoder) == closer
                                       : peek_token(decoder) != closer)
            raise_expected(decoder, is_object ? "another member or '}'" : "another value or ']'");
    }
    decoder->depth--;
    dm_value number = {};
    if (!vm->has_error && !get_special_number(vm, list, &number))
        return dm_from_list(list);
    dm_release(vm, dm_from_list(list));
    return number;
}

static dm_value decode_value(struct json_decoder *decoder, bool is_key)
{
    const char token = peek_token(decoder);
    if (token == '[' || token == '{')
        return decode_list(decoder);
    if (token == '"' || (token == '\'' && !decoder->is_strict))
        return decode_string(decoder);
    return decode_word(decoder, is_key);
}

dm_value dm_decode_json(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct dm_string *json = dm_as_string(dm_peek_argument(arguments, 0));
    if (!json)
        return dm_raise_with_value(vm, "json_decode: expected text, not ", dm_peek_argument(arguments, 0), "");
    const dm_value flags_value = dm_peek_argument(arguments, 1);
    const int32_t flags = dm_is_number(flags_value) ? dm_heap_to_index(flags_value) : JSON_ALLOW_COMMENTS;
    g_autoptr(GString) buffer = g_string_new(nullptr);
    struct json_decoder decoder = {
        .vm = vm,
        .text = json->text,
        .position = json->text + (g_str_has_prefix(json->text, "\ufeff") ? strlen("\ufeff") : 0),
        .buffer = buffer,
        .is_strict = flags & JSON_STRICT,
        .allows_comments = flags & JSON_ALLOW_COMMENTS,
    };
    dm_account_work(vm, json->length);
    const dm_value value = decode_value(&decoder, false);
    if (!vm->has_error && !peek_token(&decoder))
        return value;
    dm_release(vm, value);
    return raise_expected(&decoder, "the end of the text");
}
