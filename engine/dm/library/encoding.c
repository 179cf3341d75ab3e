/* The procs that convert text to and from numbers, HTML, URLs and hashes. */
#include "engine/dm/library/natives.h"
#include "engine/dm/text_macros.h"

enum { MIN_RADIX = 2, MAX_RADIX = 36 };

static dm_value format_in_radix(struct dm_vm *vm, float number, int64_t min_digit_count, int64_t radix)
{
    if (radix < MIN_RADIX || radix > MAX_RADIX)
        return dm_raise(vm, "num2text(): the radix %" PRId64 " is not from 2 to 36", radix);
    if (min_digit_count > 0 && !library_check_size(vm, min_digit_count))
        return (dm_value){};
    const int64_t integer = library_to_integer(number);
    GString *out = g_string_new(nullptr);
    for (int64_t rest = llabs(integer); rest > 0 || (int64_t)out->len < MAX(min_digit_count, 1); rest /= radix)
        g_string_append_c(out, "0123456789abcdefghijklmnopqrstuvwxyz"[rest % radix]);
    if (integer < 0)
        g_string_append_c(out, '-');
    g_strreverse(out->str);
    return library_finish_text(vm, out);
}

dm_value library_number_to_text(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    enum { DEFAULT_PRECISION = 6, MAX_PRECISION = 100 };
    const float number = library_get_number(arguments, 0);
    if (!dm_is_null(dm_peek_argument(arguments, 2)))
        return format_in_radix(vm, number, library_get_integer(arguments, 1, 0), library_get_integer(arguments, 2, 0));
    const int64_t precision = library_get_integer(arguments, 1, DEFAULT_PRECISION);
    char format[sizeof "%.100g"];
    char text[MAX_PRECISION + G_ASCII_DTOSTR_BUF_SIZE];
    g_snprintf(format, sizeof format, "%%.%dg", (int)CLAMP(precision, 1, MAX_PRECISION));
    return dm_create_string(vm, g_ascii_formatd(text, sizeof text, format, number + 0.0));
}

/* Returns MAX_RADIX for a character that is not a digit in any radix. */
static int get_digit_value(char character)
{
    if (g_ascii_isdigit(character))
        return character - '0';
    return g_ascii_isalpha(character) ? g_ascii_tolower(character) - 'a' + 10 : MAX_RADIX;
}

static double parse_in_radix(const char *text, int radix)
{
    if (radix == 16 && g_ascii_strncasecmp(text, "0x", 2) == 0)
        text += 2;
    double number = 0;
    for (; get_digit_value(*text) < radix; text++)
        number = number * radix + get_digit_value(*text);
    double scale = 1;
    if (*text == '.')
        while (get_digit_value(*++text) < radix)
            number += get_digit_value(*text) * (scale /= radix);
    return number;
}

dm_value library_text_to_number(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    if (dm_is_number(dm_peek_argument(arguments, 0)))
        return arguments->values[0];
    const int64_t radix = library_get_integer(arguments, 1, 10);
    if (radix < MIN_RADIX || radix > MAX_RADIX)
        return dm_raise(vm, "text2num(): the radix %" PRId64 " is not from 2 to 36", radix);
    const char *text = library_get_text(arguments, 0).data;
    text += strspn(text, " \t\r\n");
    const double sign = *text == '-' ? -1 : 1;
    text += *text == '-' || *text == '+';
    if (get_digit_value(text[*text == '.']) >= radix)
        return (dm_value){};
    return dm_from_number(
        (float)(sign * (radix == 10 ? g_ascii_strtod(text, nullptr) : parse_in_radix(text, (int)radix))));
}

static const struct {
    const char *entity, *text;
} entities[] = {
    {"&amp;", "&"}, {"&lt;", "<"},    {"&gt;", ">"},   {"&#34;", "\""},
    {"&#39;", "'"}, {"&quot;", "\""}, {"&apos;", "'"}, {"&nbsp;", "\u00a0"},
};

dm_value library_encode_html(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    static const char escaped[] = "&<>\"'"; /* in the order of `entities` */
    const dm_value text = library_to_text(vm, dm_peek_argument(arguments, 0));
    GString *out = g_string_new(nullptr);
    for (const char *cursor = library_view_text(text).data; *cursor; cursor++) {
        const char *special = strchr(escaped, *cursor);
        if (special)
            g_string_append(out, entities[special - escaped].entity);
        else if (*cursor == DM_TEXT_ESCAPE && cursor[1])
            cursor++;
        else
            g_string_append_c(out, *cursor);
    }
    dm_release(vm, text);
    return library_finish_text(vm, out);
}

/* Appends the character of the entity at the start of `text`, or else its ampersand. Returns the length read. */
static size_t decode_entity(GString *out, const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(entities); i++) {
        if (g_ascii_strncasecmp(text, entities[i].entity, strlen(entities[i].entity)) == 0) {
            g_string_append(out, entities[i].text);
            return strlen(entities[i].entity);
        }
    }
    if (text[1] == '#') {
        const bool is_hex = g_ascii_tolower(text[2]) == 'x';
        char *end;
        const uint64_t code_point = g_ascii_strtoull(text + 2 + is_hex, &end, is_hex ? 16 : 10);
        if (*end == ';' && code_point > 0 && code_point <= UINT32_MAX && g_unichar_validate((gunichar)code_point)) {
            g_string_append_unichar(out, (gunichar)code_point);
            return end + 1 - text;
        }
    }
    g_string_append_c(out, '&');
    return 1;
}

dm_value library_decode_html(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const dm_value text = library_to_text(vm, dm_peek_argument(arguments, 0));
    GString *out = g_string_new(nullptr);
    for (const char *cursor = library_view_text(text).data; *cursor;) {
        if (*cursor == '&')
            cursor += decode_entity(out, cursor);
        else
            g_string_append_c(out, *cursor++);
    }
    dm_release(vm, text);
    return library_finish_text(vm, out);
}

/* `unreserved` has the punctuation that is not escaped. A space becomes a plus sign if `is_query`. */
static dm_value encode_url(struct dm_vm *vm, struct text_view text, const char *unreserved, bool is_query)
{
    GString *out = g_string_new(nullptr);
    for (const char *cursor = text.data; *cursor; cursor++) {
        const unsigned char byte = *cursor;
        if (g_ascii_isalnum(byte) || strchr(unreserved, byte))
            g_string_append_c(out, *cursor);
        else if (byte == ' ' && is_query)
            g_string_append_c(out, '+');
        else
            g_string_append_len(out, (char[]){'%', "0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]}, 3);
    }
    return library_finish_text(vm, out);
}

dm_value library_encode_url(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const bool is_query = !dm_is_true(dm_peek_argument(arguments, 1));
    const dm_value text = library_to_text(vm, dm_peek_argument(arguments, 0));
    const dm_value result =
        encode_url(vm, library_view_text(text), is_query ? "-_.*" : "-_.*~!#$%&'()+,/:;=?@[]", is_query);
    dm_release(vm, text);
    return result;
}

dm_value library_decode_url(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    GString *out = g_string_new(nullptr);
    for (const char *cursor = library_get_text(arguments, 0).data; *cursor; cursor++) {
        char byte = *cursor == '+' ? ' ' : *cursor;
        if (byte == '%' && g_ascii_isxdigit(cursor[1]) && g_ascii_isxdigit(cursor[2])) {
            byte = (char)(g_ascii_xdigit_value(cursor[1]) << 4 | g_ascii_xdigit_value(cursor[2]));
            cursor += 2;
        }
        if (byte)
            g_string_append_c(out, byte);
    }
    return library_finish_text(vm, out);
}

dm_value library_compute_hash(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const dm_value value = dm_peek_argument(arguments, 0);
    const struct text_view text = library_view_text(value);
    g_autoptr(GBytes) contents =
        dm_as_string(value) ? g_bytes_new_static(text.data, text.length) : dm_read_file_value(vm, value);
    if (!contents)
        return (dm_value){};
    dm_account_work(vm, g_bytes_get_size(contents) / 4);
    return library_create_string_owned(vm, g_compute_checksum_for_bytes(arguments->variant, contents));
}
