/* The procs that slice, join, compare and convert the case of text. */
#include "engine/dm/library/natives.h"
#include "engine/dm/text_macros.h"

static bool is_continuation_byte(char byte)
{
    return (byte & 0xc0) == 0x80;
}

size_t library_skip_character(struct text_view text, size_t offset)
{
    do
        offset++;
    while (is_continuation_byte(text.data[offset]));
    return offset;
}

gunichar library_decode_character(struct text_view text, size_t offset)
{
    const unsigned char byte = text.data[offset];
    if (byte < 0x80)
        return byte;
    const gunichar character = g_utf8_get_char_validated(text.data + offset, (gssize)(text.length - offset));
    return g_unichar_validate(character) ? character : byte;
}

static size_t count_characters(const char *text, size_t length)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += !is_continuation_byte(text[i]);
    return count;
}

size_t library_position_to_offset(struct text_view text, int64_t position, int variant)
{
    const int64_t length = (int64_t)text.length;
    if (!(variant & TEXT_BY_CHARACTER))
        return (size_t)(position > 0 ? MIN(position - 1, length) : MAX(length + position, 0));
    size_t offset = position > 0 ? 0 : text.length;
    for (; position > 1 && offset < text.length; position--)
        offset = library_skip_character(text, offset);
    while (position < 0 && offset > 0)
        position += !is_continuation_byte(text.data[--offset]);
    return offset;
}

dm_value library_offset_to_position(struct text_view text, size_t offset, int variant)
{
    return dm_from_number((float)(1 + (variant & TEXT_BY_CHARACTER ? count_characters(text.data, offset) : offset)));
}

struct text_range library_get_range(struct text_view text, const struct dm_arguments *arguments, uint32_t index)
{
    return (struct text_range){
        library_position_to_offset(text, library_get_integer(arguments, index, 1), arguments->variant),
        library_position_to_offset(text, library_get_integer(arguments, index + 1, 0), arguments->variant),
    };
}

dm_value library_count_characters(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct dm_list *list = dm_as_list(dm_peek_argument(arguments, 0));
    if (list)
        return dm_from_number((float)dm_list_get_length(vm, list));
    const struct text_view text = library_get_text(arguments, 0);
    dm_account_work(vm, text.length / 16);
    return dm_from_number(
        (float)(arguments->variant & TEXT_BY_CHARACTER ? count_characters(text.data, text.length) : text.length));
}

dm_value library_add_text(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    GString *out = g_string_new(nullptr);
    for (uint32_t i = 0; i < arguments->count && library_check_size(vm, out->len); i++)
        g_string_append(out, library_get_text(arguments, i).data);
    return library_finish_text(vm, out);
}

dm_value library_copy_text(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct text_view text = library_get_text(arguments, 0);
    const struct text_range range = library_get_range(text, arguments, 1);
    const size_t length = range.end > range.start ? range.end - range.start : 0;
    dm_account_work(vm, (arguments->variant & TEXT_BY_CHARACTER ? range.start + length : length) / 8);
    return dm_create_string_len(vm, text.data + range.start, length);
}

dm_value library_splice_text(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct text_view text = library_get_text(arguments, 0);
    const dm_value inserted = dm_peek_argument(arguments, 3);
    if (text.length == 0)
        return dm_retain(dm_is_null(inserted) ? dm_peek_argument(arguments, 0) : inserted);
    const struct text_range range = library_get_range(text, arguments, 1);
    if (range.end < range.start)
        return dm_raise(vm, "splicetext(): End is before Start");
    GString *out = g_string_new_len(text.data, (gssize)range.start);
    dm_append_text(vm, out, inserted);
    return library_finish_text(vm, g_string_append(out, text.data + range.end));
}

dm_value library_join_text(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const dm_value list = dm_peek_argument(arguments, 0);
    if (dm_as_string(list))
        return dm_retain(list);
    if (!dm_as_list(list))
        return dm_raise(vm, "jointext(): the first argument is not a list");
    return dm_call_method(
        vm, "Join",
        &(struct dm_arguments){.src = list, .values = arguments->values + 1, .count = arguments->count - 1});
}

dm_value library_trim_text(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    if (!dm_as_string(dm_peek_argument(arguments, 0)))
        return (dm_value){};
    const struct text_view text = library_get_text(arguments, 0);
    struct text_range range = {};
    for (size_t offset = 0; offset < text.length;) {
        const bool is_macro = text.data[offset] == DM_TEXT_ESCAPE && offset + 1 < text.length;
        const size_t next = library_skip_character(text, offset + is_macro);
        const gunichar character = library_decode_character(text, offset);
        if (!g_unichar_isspace(character) && character != '\v')
            range = (struct text_range){range.end ? range.start : offset, next};
        offset = next;
    }
    dm_account_work(vm, text.length / 2);
    return dm_create_string_len(vm, text.data + range.start, range.end - range.start);
}

void library_append_in_case(GString *out, struct text_view text, bool is_upper)
{
    for (size_t offset = 0; offset < text.length;) {
        const char byte = text.data[offset];
        const size_t next = (byte & 0x80) ? library_skip_character(text, offset) : offset + 1;
        const gunichar character = library_decode_character(text, offset);
        if (next == offset + 1)
            g_string_append_c(out, is_upper ? g_ascii_toupper(byte) : g_ascii_tolower(byte));
        else
            g_string_append_unichar(out, is_upper ? g_unichar_toupper(character) : g_unichar_tolower(character));
        offset = next;
    }
}

dm_value library_change_case(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const dm_value text = dm_peek_argument(arguments, 0);
    if (!dm_as_string(text))
        return dm_retain(text);
    GString *out = g_string_sized_new(dm_as_string(text)->length);
    library_append_in_case(out, library_view_text(text), arguments->variant);
    return library_finish_text(vm, out);
}

dm_value library_make_key(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    if (!dm_as_string(dm_peek_argument(arguments, 0)))
        return (dm_value){};
    const bool keeps_case = arguments->variant & TEXT_MATCH_CASE;
    GString *out = g_string_new(nullptr);
    for (const char *cursor = library_get_text(arguments, 0).data; *cursor; cursor++)
        if (g_ascii_isalnum(*cursor) || strchr(keeps_case ? "@-_" : "@", *cursor))
            g_string_append_c(out, keeps_case ? *cursor : g_ascii_tolower(*cursor));
    return library_finish_text(vm, out);
}

/* Returns the code point at `*offset` after any text macros, or 0 at the end, and advances `*offset`. */
static gunichar read_comparable_character(struct text_view text, size_t *offset, int variant)
{
    while (text.data[*offset] == DM_TEXT_ESCAPE && *offset + 1 < text.length)
        *offset += 2;
    if (*offset == text.length)
        return 0;
    const gunichar character = library_decode_character(text, *offset);
    *offset = library_skip_character(text, *offset);
    return variant & TEXT_MATCH_CASE ? character : g_unichar_tolower(character);
}

/* Returns 1 if the argument at `index` sorts before the next one, -1 if after it, and otherwise 0. */
static int compare_neighbors(struct dm_vm *vm, const struct dm_arguments *arguments, uint32_t index)
{
    const struct text_view left = library_get_text(arguments, index);
    const struct text_view right = library_get_text(arguments, index + 1);
    for (size_t left_offset = 0, right_offset = 0;;) {
        const gunichar a = read_comparable_character(left, &left_offset, arguments->variant);
        const gunichar b = read_comparable_character(right, &right_offset, arguments->variant);
        if (a != b || a == 0) {
            dm_account_work(vm, left_offset);
            return (a < b) - (a > b);
        }
    }
}

dm_value library_compare_texts(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    for (uint32_t i = 0; i + 1 < arguments->count; i++)
        if (compare_neighbors(vm, arguments, i) != 0)
            return dm_from_number(0);
    return dm_from_number(1);
}

dm_value library_sort_texts(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const int order = compare_neighbors(vm, arguments, 0);
    for (uint32_t i = 1; i + 1 < arguments->count; i++)
        if (compare_neighbors(vm, arguments, i) != order)
            return dm_from_number(0);
    return dm_from_number((float)order);
}

dm_value library_text_to_code_point(struct dm_vm *, const struct dm_arguments *arguments)
{
    const struct text_view text = library_get_text(arguments, 0);
    const size_t offset = library_position_to_offset(text, library_get_integer(arguments, 1, 1), arguments->variant);
    return dm_from_number((float)library_decode_character(text, offset));
}

dm_value library_code_point_to_text(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const int64_t code_point = library_get_integer(arguments, 0, 0);
    const bool is_valid = code_point > 0 && code_point <= UINT32_MAX && g_unichar_validate((gunichar)code_point);
    char text[6] = "";
    return dm_create_string_len(vm, text, is_valid ? g_unichar_to_utf8((gunichar)code_point, text) : 0);
}
