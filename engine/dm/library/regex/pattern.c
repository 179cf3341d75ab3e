#include "engine/dm/library/regex/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    MAX_CACHED_PATTERNS = 2048,
    /* A repeated group takes some bytes of stack for each repetition. The pages are mapped on demand. */
    MIN_STACK_SIZE = 32 << 10,
    MAX_STACK_SIZE = 256 << 20,
    MAX_BACKTRACKS = 200000000,
};

struct regex_pattern {
    pcre2_code *code;
    pcre2_match_data *match_data;
    struct text_range *groups;
    size_t memory_size;
    uint32_t ref_count, group_count;
};

struct regex_engine {
    GHashTable *patterns; /* the flags and the source -> struct regex_pattern, counted */
    pcre2_jit_stack *stack;
    pcre2_match_context *context;
};

static void unref_pattern(void *pointer)
{
    struct regex_pattern *pattern = pointer;
    if (--pattern->ref_count > 0)
        return;
    pcre2_match_data_free(pattern->match_data);
    pcre2_code_free(pattern->code);
    g_free(pattern->groups);
    g_free(pattern);
}

void regex_pattern_release(struct dm_vm *vm, struct regex_pattern *pattern)
{
    if (!pattern)
        return;
    if (pattern->ref_count == 1)
        dm_account_memory(vm, -(int64_t)pattern->memory_size);
    unref_pattern(pattern);
}

static struct regex_engine *get_engine(struct dm_library *library)
{
    if (library->regex_engine)
        return library->regex_engine;
    struct regex_engine *engine = library->regex_engine = g_new(struct regex_engine, 1);
    engine->patterns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, unref_pattern);
    engine->stack = pcre2_jit_stack_create(MIN_STACK_SIZE, MAX_STACK_SIZE, nullptr);
    engine->context = pcre2_match_context_create(nullptr);
    pcre2_jit_stack_assign(engine->context, nullptr, engine->stack);
    pcre2_set_match_limit(engine->context, MAX_BACKTRACKS);
    pcre2_set_heap_limit(engine->context, MAX_STACK_SIZE >> 10);
    return engine;
}

void library_destroy_regex_engine(struct regex_engine *engine)
{
    if (!engine)
        return;
    g_hash_table_unref(engine->patterns);
    pcre2_match_context_free(engine->context);
    pcre2_jit_stack_free(engine->stack);
    g_free(engine);
}

static const struct {
    char letter;
    const char *outside_set, *inside_set;
} class_escapes[] = {
    {'l', "[A-Za-z]", "A-Za-z"}, {'L', "[^A-Za-z\\n]", "[:^alpha:]"}, {'d', "\\d", "\\d"}, {'D', "[^\\d\\n]", "\\D"},
    {'w', "\\w", "\\w"},         {'W', "[^\\w\\n]", "\\W"},           {'s', "\\s", "\\s"}, {'S', "\\S", "\\S"},
};

/* Returns the translation of the escape at the start of `source` if it is a character class, or null. */
static const char *find_class_escape(const char *source, bool is_in_set)
{
    for (size_t i = 0; source[0] == '\\' && i < G_N_ELEMENTS(class_escapes); i++)
        if (class_escapes[i].letter == source[1])
            return is_in_set ? class_escapes[i].inside_set : class_escapes[i].outside_set;
    return nullptr;
}

/* Each of these translates the start of `source`, and returns the length that it read. */

static size_t translate_escape(GString *out, const char *source, bool is_in_set)
{
    const char letter = source[1];
    const int digit_count = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 6 : 0;
    if (find_class_escape(source, is_in_set)) {
        /* A hyphen after a class is literal; the hyphen itself is then escaped. */
        g_string_append(out, find_class_escape(source, is_in_set));
        if (is_in_set && source[2] == '-')
            g_string_append(out, "\\-");
        return is_in_set && source[2] == '-' ? 3 : 2;
    }
    if (digit_count && strspn(source + 2, "0123456789abcdefABCDEF") >= (size_t)digit_count) {
        g_string_append_printf(out, "\\x{%.*s}", digit_count, source + 2);
        return 2 + digit_count;
    }
    if (!letter) {
        g_string_append(out, "\\\\");
        return 1;
    }
    if (!is_in_set && letter >= '1' && letter <= '9')
        g_string_append_printf(out, "\\g{%c}", letter);
    else if (!is_in_set && letter == 'Z')
        g_string_append(out, "\\z");
    else if (g_ascii_ispunct(letter) || strchr(is_in_set ? "nrtf" : "nrtfbBA", letter))
        g_string_append_len(out, source, 2);
    else
        return 1; /* any other character stands for itself */
    return 2;
}

static size_t translate_character(GString *out, const char *source)
{
    const gunichar character = g_utf8_get_char_validated(source, -1);
    g_string_append_unichar(out, g_unichar_validate(character) ? character : 0xfffd);
    return g_unichar_validate(character) ? g_unichar_to_utf8(character, nullptr) : 1;
}

static size_t translate_set(GString *out, const char *source)
{
    const char *const first = source + 1 + (source[1] == '^');
    g_string_append_len(out, source, first - source);
    const char *cursor = first;
    while (*cursor && (*cursor != ']' || cursor == first)) {
        if (*cursor == '\\') {
            cursor += translate_escape(out, cursor, true);
            continue;
        }
        /* PCRE2 would take these for a POSIX class or an invalid range. */
        if (strchr("[:.=", *cursor) || (*cursor == '-' && find_class_escape(cursor + 1, true)))
            g_string_append_c(out, '\\');
        cursor += translate_character(out, cursor);
    }
    return cursor - source;
}

static GString *translate_pattern(const char *source)
{
    GString *out = g_string_new(nullptr);
    while (*source)
        source += *source == '\\'  ? translate_escape(out, source, false)
                  : *source == '[' ? translate_set(out, source)
                                   : translate_character(out, source);
    return out;
}

static struct regex_pattern *create_pattern(struct dm_vm *vm, const char *source, uint32_t options)
{
    g_autoptr(GString) translated = translate_pattern(source);
    int error_code;
    PCRE2_SIZE error_offset;
    /* With PCRE2_MATCH_INVALID_UTF, a match does not first validate the whole subject. */
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)translated->str, translated->len,
                                     options | PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_USE_OFFSET_LIMIT |
                                         PCRE2_DOLLAR_ENDONLY | PCRE2_ALT_CIRCUMFLEX,
                                     &error_code, &error_offset, nullptr);
    if (!code) {
        PCRE2_UCHAR message[256];
        pcre2_get_error_message(error_code, message, sizeof message);
        dm_raise(vm, "invalid regular expression \"%s\": %s", source, (const char *)message);
        return nullptr;
    }
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    struct regex_pattern *pattern = g_new0(struct regex_pattern, 1);
    size_t machine_code_size = 0;
    pcre2_pattern_info(code, PCRE2_INFO_CAPTURECOUNT, &pattern->group_count);
    pcre2_pattern_info(code, PCRE2_INFO_SIZE, &pattern->memory_size);
    pcre2_pattern_info(code, PCRE2_INFO_JITSIZE, &machine_code_size);
    pattern->memory_size += machine_code_size + translated->len;
    pattern->code = code;
    pattern->match_data = pcre2_match_data_create_from_pattern(code, nullptr);
    pattern->groups = g_new(struct text_range, pattern->group_count + 1);
    pattern->ref_count = 1;
    dm_account_memory(vm, (int64_t)pattern->memory_size);
    dm_account_work(vm, pattern->memory_size);
    return pattern;
}

static void clear_cache(struct dm_vm *vm, GHashTable *patterns)
{
    GHashTableIter iterator;
    void *key;
    void *pattern;
    for (g_hash_table_iter_init(&iterator, patterns); g_hash_table_iter_next(&iterator, &key, &pattern);) {
        g_hash_table_iter_steal(&iterator);
        regex_pattern_release(vm, pattern);
        g_free(key);
    }
}

struct regex_pattern *regex_pattern_compile(struct dm_vm *vm, struct text_view source, const char *flags)
{
    GHashTable *patterns = get_engine(vm->library)->patterns;
    const bool ignores_case = strchr(flags, 'i');
    const bool is_multiline = strchr(flags, 'm');
    g_autofree char *key = g_strconcat(ignores_case ? "i" : "-", is_multiline ? "m" : "-", source.data, nullptr);
    struct regex_pattern *pattern = g_hash_table_lookup(patterns, key);
    if (!pattern) {
        pattern =
            create_pattern(vm, source.data, (ignores_case ? PCRE2_CASELESS : 0) | (is_multiline ? PCRE2_MULTILINE : 0));
        if (!pattern)
            return nullptr;
        if (g_hash_table_size(patterns) >= MAX_CACHED_PATTERNS)
            clear_cache(vm, patterns);
        g_hash_table_insert(patterns, g_steal_pointer(&key), pattern);
    }
    pattern->ref_count++;
    return pattern;
}

uint32_t regex_pattern_get_group_count(const struct regex_pattern *pattern)
{
    return pattern->group_count;
}

const struct text_range *regex_pattern_match(struct dm_vm *vm, struct regex_pattern *pattern, struct text_view subject,
                                             struct text_range range)
{
    const bool is_limited = range.end < subject.length;
    if (range.start + is_limited > range.end || vm->has_error)
        return nullptr;
    pcre2_match_context *context = vm->library->regex_engine->context;
    pcre2_set_offset_limit(context, is_limited ? range.end - 1 : PCRE2_UNSET);
    const int count = pcre2_match(pattern->code, (PCRE2_SPTR)subject.data, subject.length, range.start, 0,
                                  pattern->match_data, context);
    const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(pattern->match_data);
    dm_account_work(vm, 10 + ((count > 0 ? offsets[1] : range.end) - range.start) / 4);
    if (count < PCRE2_ERROR_NOMATCH) {
        PCRE2_UCHAR message[256];
        pcre2_get_error_message(count, message, sizeof message);
        dm_raise_fatal(vm, "a regular expression is too costly to match: %s", (const char *)message);
    }
    if (count <= 0)
        return nullptr;
    for (size_t i = 0; i <= pattern->group_count; i++)
        pattern->groups[i] = i < (size_t)count ? (struct text_range){offsets[2 * i], offsets[2 * i + 1]}
                                               : (struct text_range){SIZE_MAX, SIZE_MAX};
    return pattern->groups;
}
