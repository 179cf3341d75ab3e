#include "tui/report/text/styled_text.h"

#include "engine/base/text.h"

#include <string.h>

static const char *const SYMBOLS[][2] = {
    [TEXT_SYMBOL_VISIBLE] = {"●", "*"}, [TEXT_SYMBOL_PARTIAL] = {"◐", "~"},    [TEXT_SYMBOL_HIDDEN] = {"✗", "x"},
    [TEXT_SYMBOL_GROUP] = {"▾", "+"},   [TEXT_SYMBOL_GROUP_EXIT] = {"↳", ">"}, [TEXT_SYMBOL_ARROW] = {"→", "->"},
    [TEXT_SYMBOL_EMPTY] = {"·", "."},   [TEXT_SYMBOL_ELLIPSIS] = {"…", "~"},
};

struct styled_text styled_text_create(enum charset charset)
{
    return (struct styled_text){g_string_new(nullptr), g_array_new(false, false, sizeof(struct style_run)), charset};
}

void styled_text_destroy(struct styled_text *styled)
{
    g_string_free(styled->text, true);
    g_array_unref(styled->runs);
}

void styled_text_clear(struct styled_text *styled)
{
    g_string_truncate(styled->text, 0);
    g_array_set_size(styled->runs, 0);
}

/* Assigns `role` to the text from byte offset `start` to the end. */
static void add_style_run(struct styled_text *styled, enum text_role role, size_t start)
{
    const struct style_run run = {role, start, styled->text->len - start};
    GArray *runs = styled->runs;
    if (run.length == 0)
        return;
    if (runs->len > 0 && g_array_index(runs, struct style_run, runs->len - 1).role == role)
        g_array_index(runs, struct style_run, runs->len - 1).length += run.length;
    else
        g_array_append_val(runs, run);
}

static void append_bytes(struct styled_text *styled, enum text_role role, const char *bytes, size_t length)
{
    const size_t start = styled->text->len;
    g_string_append_len(styled->text, bytes, (gssize)length);
    add_style_run(styled, role, start);
}

/* Each run is encoded as its role plus one, its text and a NUL. One more NUL follows the last
 * run. */
void styled_text_serialize(const struct styled_text *styled, GString *bytes)
{
    for (guint i = 0; i < styled->runs->len; i++) {
        const struct style_run *run = &g_array_index(styled->runs, struct style_run, i);
        g_string_append_c(bytes, (char)(run->role + 1));
        g_string_append_len(bytes, styled->text->str + run->start, (gssize)run->length);
        g_string_append_c(bytes, '\0');
    }
    g_string_append_c(bytes, '\0');
}

const char *styled_text_deserialize(struct styled_text *styled, const char *bytes)
{
    styled_text_clear(styled);
    while (*bytes) {
        const size_t length = strlen(bytes + 1);
        append_bytes(styled, (enum text_role)(*bytes - 1), bytes + 1, length);
        bytes += length + 2;
    }
    return bytes + 1;
}

void styled_text_append(struct styled_text *styled, enum text_role role, const char *text)
{
    size_t ascii_length = 0;
    while (text[ascii_length] >= ' ' && text[ascii_length] <= '~')
        ascii_length++;
    append_bytes(styled, role, text, ascii_length);
    if (text[ascii_length] == '\0')
        return;
    g_autofree char *printable = text_escape_unprintable(text + ascii_length);
    g_autofree char *ascii = styled->charset == CHARSET_ASCII ? g_str_to_ascii(printable, "C") : nullptr;
    const char *suffix = ascii ? ascii : printable;
    append_bytes(styled, role, suffix, strlen(suffix));
}

void styled_text_printf(struct styled_text *styled, enum text_role role, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    styled_text_append(styled, role, text);
}

void styled_text_append_symbol(struct styled_text *styled, enum text_role role, enum text_symbol symbol)
{
    const char *text = SYMBOLS[symbol][styled->charset == CHARSET_ASCII];
    append_bytes(styled, role, text, strlen(text));
}

void styled_text_append_spaces(struct styled_text *styled, int count)
{
    const size_t start = styled->text->len;
    if (count <= 0)
        return;
    g_string_set_size(styled->text, start + (size_t)count);
    memset(styled->text->str + start, ' ', (size_t)count);
    add_style_run(styled, TEXT_ROLE_DEFAULT, start);
}

void styled_text_append_slice(struct styled_text *styled, const struct styled_text *other, size_t start, size_t end)
{
    for (guint i = 0; i < other->runs->len; i++) {
        const struct style_run *run = &g_array_index(other->runs, struct style_run, i);
        const size_t from = MAX(start, run->start);
        const size_t to = MIN(end, run->start + run->length);
        if (from < to)
            append_bytes(styled, run->role, other->text->str + from, to - from);
    }
}

static int get_character_width(const char *character)
{
    if ((unsigned char)*character < 0x80)
        return 1;
    const gunichar code = g_utf8_get_char(character);
    return g_unichar_iszerowidth(code) ? 0 : g_unichar_iswide(code) ? 2 : 1;
}

int styled_text_get_width(const struct styled_text *styled)
{
    unsigned char combined_bits = 0;
    for (size_t i = 0; i < styled->text->len; i++)
        combined_bits |= (unsigned char)styled->text->str[i];
    if (combined_bits < 0x80)
        return (int)styled->text->len;
    int width = 0;
    for (const char *cursor = styled->text->str; *cursor; cursor = text_skip_character(cursor))
        width += get_character_width(cursor);
    return width;
}

/* Returns the end offset of the longest substring at `start` that fits in `max_width` cells, and
 * stores its width in `*width`. */
static size_t find_fitting_end(const struct styled_text *styled, size_t start, int max_width, int *width)
{
    const char *cursor = styled->text->str + start;
    int used_width = 0;
    while (used_width < max_width && cursor[used_width] && (unsigned char)cursor[used_width] < 0x80)
        used_width++;
    cursor += used_width;
    for (; *cursor && used_width + get_character_width(cursor) <= max_width; cursor = text_skip_character(cursor))
        used_width += get_character_width(cursor);
    *width = used_width;
    return (size_t)(cursor - styled->text->str);
}

/* Returns the width of `other` with each run limited to the entry of `max_widths` for its role; a limit of 0 omits the
 * run. Appends that text to `styled` unless it is null. */
static int append_limited_runs(struct styled_text *styled, const struct styled_text *other, const int *max_widths)
{
    int total_width = 0;
    for (guint i = 0; i < other->runs->len; i++) {
        const struct style_run *run = &g_array_index(other->runs, struct style_run, i);
        const char *text = other->text->str;
        const int max_width = max_widths[run->role];
        int width = 0;
        for (const char *cursor = text + run->start; cursor < text + run->start + run->length && width <= max_width;
             cursor = text_skip_character(cursor))
            width += get_character_width(cursor);
        const bool is_truncated = width > max_width;
        const size_t end =
            is_truncated ? find_fitting_end(other, run->start, max_width - 1, &width) : run->start + run->length;
        total_width += width + (is_truncated && max_width > 0);
        if (styled)
            append_bytes(styled, run->role, text + run->start, end - run->start);
        if (styled && is_truncated && max_width > 0)
            styled_text_append_symbol(styled, TEXT_ROLE_DIM, TEXT_SYMBOL_ELLIPSIS);
    }
    return total_width;
}

/* Omits the short id, then shortens the qualifier, and then the longest runs. Returns the number of cells appended,
 * or -1 if `other` cannot fit in `width`. */
static int append_shortened_label(struct styled_text *styled, const struct styled_text *other, int width)
{
    enum { MIN_QUALIFIER_WIDTH = 7, MIN_RUN_WIDTH = 3 };
    int max_widths[TEXT_ROLE_COUNT];
    for (int step = 2 * width; step >= MIN_RUN_WIDTH; step--) {
        for (int role = 0; role < TEXT_ROLE_COUNT; role++)
            max_widths[role] = step;
        max_widths[TEXT_ROLE_QUALIFIER] = MIN(step, MAX(step - width, MIN_QUALIFIER_WIDTH));
        max_widths[TEXT_ROLE_SHORT_ID] = 0;
        if (append_limited_runs(nullptr, other, max_widths) <= width)
            return append_limited_runs(styled, other, max_widths);
    }
    return -1;
}

int styled_text_append_ellipsized(struct styled_text *styled, const struct styled_text *other, int width,
                                  enum ellipsize_mode mode)
{
    int retained_width = styled_text_get_width(other);
    if (retained_width <= width) {
        styled_text_append_slice(styled, other, 0, other->text->len);
        return retained_width;
    }
    if (width <= 0)
        return 0;
    const bool is_label = mode == ELLIPSIZE_START && other->charset == CHARSET_PANE;
    const int label_width = is_label ? append_shortened_label(styled, other, width) : -1;
    if (label_width >= 0)
        return label_width;
    if (mode != ELLIPSIZE_START || is_label) {
        styled_text_append_slice(styled, other, 0, find_fitting_end(other, 0, width - 1, &retained_width));
        styled_text_append_symbol(styled, TEXT_ROLE_DIM, TEXT_SYMBOL_ELLIPSIS);
        return retained_width + 1;
    }
    const char *cursor = other->text->str;
    for (; *cursor && (retained_width >= width || get_character_width(cursor) == 0);
         cursor = text_skip_character(cursor))
        retained_width -= get_character_width(cursor);
    styled_text_append_symbol(styled, TEXT_ROLE_DIM, TEXT_SYMBOL_ELLIPSIS);
    styled_text_append_slice(styled, other, (size_t)(cursor - other->text->str), other->text->len);
    return retained_width + 1;
}

bool styled_text_append_wrapped(struct styled_text *styled, const struct styled_text *other, size_t *start, int width)
{
    const char *text = other->text->str;
    if (*start >= other->text->len)
        return false;
    int used_width;
    size_t end = find_fitting_end(other, *start, width, &used_width);
    if (end == *start)
        end = (size_t)(text_skip_character(text + end) - text);
    size_t break_offset = end;
    while (break_offset > *start && text[break_offset] != ' ' && text[break_offset] != '\0')
        break_offset--;
    /* A path or an id that is wider than the line is broken after a separator. */
    if (break_offset == *start)
        for (break_offset = end; break_offset > *start && !strchr("/:,|", text[break_offset - 1]);)
            break_offset--;
    if (break_offset > *start)
        end = break_offset;
    styled_text_append_slice(styled, other, *start, end);
    *start = end + strspn(text + end, " ");
    return true;
}
