#include "engine/base/text.h"

#include <float.h>
#include <math.h>
#include <string.h>

char *text_from_windows_1252(const char *text)
{
    return g_utf8_validate(text, -1, nullptr) ? nullptr
                                              : g_convert(text, -1, "UTF-8", "WINDOWS-1252", nullptr, nullptr, nullptr);
}

int text_compare_indirect(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Matches the bidirectional marks, embeddings, overrides and isolates, and the Unicode line and
 * paragraph separators. */
static bool is_bidi_control_or_separator(gunichar c)
{
    return c == 0x061c || c == 0x200e || c == 0x200f || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

static void append_character(GString *out, gunichar c)
{
    if (c == '\n' || c == '\r' || c == '\t')
        g_string_append(out, c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t");
    else if (c < 0x20 || c == 0x7f)
        g_string_append_printf(out, "\\x%02x", c);
    else if ((c >= 0x80 && c < 0xa0) || is_bidi_control_or_separator(c))
        g_string_append_printf(out, "\\u%04x", c);
    else
        g_string_append_unichar(out, c);
}

char *text_escape_unprintable(const char *text)
{
    size_t ascii_length = 0;
    while (text[ascii_length] >= ' ' && text[ascii_length] <= '~')
        ascii_length++;
    if (!text[ascii_length])
        return g_strdup(text);
    GString *out = g_string_sized_new(strlen(text));
    while (*text) {
        const gunichar c = g_utf8_get_char_validated(text, -1);
        if (g_unichar_validate(c)) {
            append_character(out, c);
            text = text_skip_character(text);
        } else {
            g_string_append_printf(out, "\\x%02x", (unsigned char)*text++);
        }
    }
    return g_string_free(out, FALSE);
}

const char *text_from_float(float number, char text[static TEXT_NUMBER_SIZE])
{
    static const char *const formats[] = {"%.1g", "%.2g", "%.3g", "%.4g", "%.5g", "%.6g", "%.7g", "%.8g", "%.9g"};
    if (fabsf(number) <= 1 << 24 && number == truncf(number)) {
        g_snprintf(text, TEXT_NUMBER_SIZE, "%d", (int)number);
        return text;
    }
    double shortest = number;
    /* If fewer than FLT_DIG digits suffice, FLT_DIG digits give the same number. */
    for (size_t i = isnormal(number) ? FLT_DIG - 1 : 0; i < G_N_ELEMENTS(formats); i++) {
        shortest = g_ascii_strtod(g_ascii_formatd(text, TEXT_NUMBER_SIZE, formats[i], number), nullptr);
        if ((float)shortest == number)
            break;
    }
    /* Formats again with higher precision, so that 1e+08 is written as 100000000. */
    return g_ascii_formatd(text, TEXT_NUMBER_SIZE, "%.15g", shortest);
}

bool text_parse_duration(const char *text, double *time_ds)
{
    static const struct {
        const char *name;
        double length_ds;
    } units[] = {{"", 10}, {"s", 10}, {"ms", 0.01}, {"m", 600}, {"h", 36000}};
    if (!g_regex_match_simple("^(\\d+(:[0-5]?\\d){1,2}(\\.\\d+)?|\\d*\\.?\\d+[a-z]*)$", text,
                              G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return false;
    char *suffix = nullptr;
    double amount = g_ascii_strtod(text, &suffix);
    while (*suffix == ':')
        amount = 60 * amount + g_ascii_strtod(suffix + 1, &suffix);
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_ascii_strcasecmp(suffix, units[i].name) == 0) {
            *time_ds = amount * units[i].length_ds;
            return true;
        }
    return false;
}
