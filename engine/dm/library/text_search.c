/* The procs that find, replace and split at plain text. regex.c has their forms for a /regex. */
#include "engine/dm/library/natives.h"

struct text_search {
    struct dm_vm *vm;
    struct text_view haystack, needle;
    bool matches_case;
};

static bool has_regex_needle(const struct dm_vm *vm, const struct dm_arguments *arguments)
{
    return library_as_instance(dm_peek_argument(arguments, 1), vm->library->regex_type);
}

static struct text_search start_search(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    return (struct text_search){vm, library_get_text(arguments, 0), library_get_text(arguments, 1),
                                arguments->variant & TEXT_MATCH_CASE};
}

/* Returns the number of bytes of the needle that match at `start`. Only letters whose two cases have
 * the same length in UTF-8 are equivalent, so a match is as long as the needle. */
static size_t count_matching_bytes(const struct text_search *search, size_t start)
{
    const char *candidate = search->haystack.data + start;
    const char *needle = search->needle.data;
    size_t i = 0;
    while (i < search->needle.length) {
        if (search->matches_case || (unsigned char)needle[i] < 0xc0) {
            if (candidate[i] != needle[i] &&
                (search->matches_case || (candidate[i] ^ needle[i]) != 0x20 || !g_ascii_isalpha(needle[i])))
                break;
            i++;
            continue;
        }
        const size_t next = library_skip_character(search->needle, i);
        if (library_skip_character(search->haystack, start + i) != start + next ||
            g_unichar_tolower(library_decode_character(search->haystack, start + i)) !=
                g_unichar_tolower(library_decode_character(search->needle, i)))
            break;
        i = next;
    }
    return i;
}

/* The needle must fit in the haystack at `start`. */
static bool is_match_at(const struct text_search *search, size_t start)
{
    enum { UNCOUNTED_LENGTH = 16 };
    const size_t length = count_matching_bytes(search, start);
    if (length > UNCOUNTED_LENGTH)
        dm_account_work(search->vm, length / 4);
    return length == search->needle.length;
}

/* Returns the offset of the first match that lies within `range`, or -1. */
static ptrdiff_t find_match(const struct text_search *search, struct text_range range)
{
    /* Bit 5 is the case of an ASCII letter. Two cases of another letter may differ in any lower bit. */
    const unsigned char first = search->needle.data[0];
    const unsigned mask = search->needle.length == 0 ? 0 : search->matches_case ? 0xff : first < 0x80 ? 0xdf : 0x80;
    size_t offset = range.start;
    ptrdiff_t found = -1;
    for (; found < 0 && offset + search->needle.length <= range.end; offset++) {
        if (((unsigned char)search->haystack.data[offset] ^ first) & mask)
            continue;
        if (search->vm->has_error)
            break;
        found = is_match_at(search, offset) ? (ptrdiff_t)offset : -1;
    }
    dm_account_work(search->vm, 1 + (offset - range.start) / 8);
    return found;
}

dm_value library_find_text(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    if (has_regex_needle(vm, arguments))
        return library_find_regex(vm, arguments);
    if (!dm_as_string(dm_peek_argument(arguments, 0)) || !dm_as_string(dm_peek_argument(arguments, 1)))
        return dm_from_number(0);
    const struct text_search search = start_search(vm, arguments);
    const ptrdiff_t offset = find_match(&search, library_get_range(search.haystack, arguments, 2));
    return offset < 0 ? dm_from_number(0) : library_offset_to_position(search.haystack, offset, arguments->variant);
}

dm_value library_find_last_text(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct text_search search = start_search(vm, arguments);
    if (search.needle.length == 0 || search.needle.length > search.haystack.length)
        return dm_from_number(0);
    const int variant = arguments->variant;
    const int64_t end = library_get_integer(arguments, 3, 1);
    const size_t highest = library_position_to_offset(search.haystack, library_get_integer(arguments, 2, 0), variant);
    const size_t lowest = library_position_to_offset(search.haystack, end ? end : 1, variant);
    size_t offset = MIN(highest, search.haystack.length - search.needle.length) + 1;
    for (; offset > lowest && !vm->has_error; offset--) {
        if (is_match_at(&search, offset - 1))
            return library_offset_to_position(search.haystack, offset - 1, variant);
        dm_account_work(vm, 1);
    }
    return dm_from_number(0);
}

static size_t count_ascii_letters(const char *text, size_t length, bool is_upper)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += is_upper ? g_ascii_isupper(text[i]) : g_ascii_islower(text[i]);
    return count;
}

/* For a needle in lower case, the replacement takes the capitals of the text that it replaces. */
static void append_in_matching_case(GString *out, struct text_view needle, const char *match,
                                    struct text_view replacement)
{
    const size_t start = out->len;
    const bool adapts_case = count_ascii_letters(needle.data, needle.length, true) == 0;
    if (adapts_case && count_ascii_letters(match, needle.length, true) > 1 &&
        count_ascii_letters(match, needle.length, false) == 0) {
        library_append_in_case(out, replacement, true);
        return;
    }
    g_string_append_len(out, replacement.data, (gssize)replacement.length);
    if (adapts_case && g_ascii_isupper(*match))
        out->str[start] = g_ascii_toupper(out->str[start]);
}

void library_append_call_result(struct dm_vm *vm, GString *out, dm_value proc, const dm_value *values, uint32_t count)
{
    const dm_value result =
        dm_call_proc(vm, dm_get_pointer(proc), &(struct dm_arguments){.values = values, .count = count});
    dm_append_text(vm, out, result);
    dm_release(vm, result);
}

/* An empty needle matches between each two characters. */
static ptrdiff_t find_character_boundary(struct text_view text, size_t previous, struct text_range range)
{
    if (previous >= text.length)
        return -1;
    const size_t offset = previous < range.start ? range.start : library_skip_character(text, previous);
    return offset <= range.end && offset < text.length ? (ptrdiff_t)offset : -1;
}

/* Returns the offset of the next match in `range`, given the end of the previous one, or -1. */
static ptrdiff_t find_next_match(const struct text_search *search, size_t previous, struct text_range range)
{
    if (search->vm->has_error)
        return -1;
    return search->needle.length ? find_match(search, (struct text_range){MAX(previous, range.start), range.end})
                                 : find_character_boundary(search->haystack, previous, range);
}

static dm_value replace_matches(const struct text_search *search, struct text_range range, dm_value replacement)
{
    struct dm_vm *vm = search->vm;
    GString *out = g_string_sized_new(search->haystack.length);
    size_t copied = 0;
    for (ptrdiff_t offset = find_next_match(search, 0, range); offset >= 0 && library_check_size(vm, out->len);
         offset = find_next_match(search, copied, range)) {
        const char *match = search->haystack.data + offset;
        g_string_append_len(out, search->haystack.data + copied, offset - (ptrdiff_t)copied);
        copied = offset + search->needle.length;
        if (dm_get_kind(replacement) == DM_KIND_PROC) {
            const dm_value text = dm_create_string_len(vm, match, search->needle.length);
            library_append_call_result(vm, out, replacement, &text, 1);
            dm_release(vm, text);
        } else if (dm_as_string(replacement) && !search->matches_case && search->needle.length) {
            append_in_matching_case(out, search->needle, match, library_view_text(replacement));
        } else {
            dm_append_text(vm, out, replacement);
        }
    }
    return library_finish_text(vm, g_string_append(out, search->haystack.data + copied));
}

dm_value library_replace_text(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    if (has_regex_needle(vm, arguments))
        return library_replace_regex(vm, arguments);
    if (dm_is_null(dm_peek_argument(arguments, 0)))
        return (dm_value){};
    const dm_value haystack = library_to_text(vm, arguments->values[0]);
    const dm_value needle = library_to_text(vm, dm_peek_argument(arguments, 1));
    const struct text_search search = {vm, library_view_text(haystack), library_view_text(needle),
                                       arguments->variant & TEXT_MATCH_CASE};
    const dm_value result =
        replace_matches(&search, library_get_range(search.haystack, arguments, 3), dm_peek_argument(arguments, 2));
    dm_release(vm, needle);
    dm_release(vm, haystack);
    return result;
}

dm_value library_split_text(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct text_search search = start_search(vm, arguments);
    if (search.haystack.length > 0 && has_regex_needle(vm, arguments))
        return library_split_by_regex(vm, arguments);
    struct dm_list *list = dm_list_create(vm, 0);
    if (search.haystack.length == 0)
        return dm_from_list(list);
    const struct text_range range = library_get_range(search.haystack, arguments, 2);
    size_t copied = 0;
    for (ptrdiff_t offset = find_next_match(&search, 0, range); offset >= 0;
         offset = find_next_match(&search, copied, range)) {
        dm_list_append_owned(vm, list, dm_create_string_len(vm, search.haystack.data + copied, offset - copied));
        if (dm_is_true(dm_peek_argument(arguments, 4)))
            dm_list_append(vm, list, arguments->values[1]);
        copied = offset + search.needle.length;
    }
    dm_list_append_owned(vm, list, dm_create_string(vm, search.haystack.data + copied));
    return dm_from_list(list);
}

dm_value library_span_text(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct text_view text = library_get_text(arguments, 0);
    const struct text_view needles = library_get_text(arguments, 1);
    const size_t start = library_position_to_offset(text, library_get_integer(arguments, 2, 1), arguments->variant);
    size_t offset = start;
    size_t character_count = 0;
    for (; offset < text.length && !vm->has_error; character_count++) {
        const size_t next = library_skip_character(text, offset);
        char character[5] = "";
        memcpy(character, text.data + offset, MIN(next - offset, sizeof character - 1));
        if (!strstr(needles.data, character) != !!(arguments->variant & TEXT_INVERTED))
            break;
        dm_account_work(vm, 1 + needles.length / 64);
        offset = next;
    }
    return dm_from_number((float)(arguments->variant & TEXT_BY_CHARACTER ? character_count : offset - start));
}
