/* The conversion of values to text, and the expansion of text macros. */
#include "engine/dm/heap/heap_private.h"
#include "engine/dm/text_macros.h"

#include <math.h>

static void append_integer(GString *out, int64_t number)
{
    char digits[24];
    size_t start = sizeof digits;
    uint64_t magnitude = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    do {
        digits[--start] = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude);
    if (number < 0)
        digits[--start] = '-';
    g_string_append_len(out, digits + start, (gssize)(sizeof digits - start));
}

void dm_append_number(GString *out, float number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (fabsf(number) <= 0x1p24F && number == (float)(int32_t)number)
        append_integer(out, (int32_t)number);
    else
        g_string_append(out, isnan(number) ? "nan" : g_ascii_formatd(text, sizeof text, "%g", number));
}

void dm_append_plain_text(GString *out, const char *text)
{
    for (const char *escape; (escape = strchr(text, DM_TEXT_ESCAPE)); text = escape + (escape[1] ? 2 : 1))
        g_string_append_len(out, text, escape - text);
    g_string_append(out, text);
}

/* Returns the value of the var `name` of `object` if that is a string, and otherwise null. */
static dm_value get_text_var(struct dm_vm *vm, struct dm_object *object, const struct dm_var *var)
{
    const dm_value value = var ? dm_get_var(vm, dm_from_object(object), var->name) : (dm_value){};
    if (dm_as_string(value))
        return value;
    dm_release(vm, value);
    return (dm_value){};
}

/* Appends the name of `object` with its \proper or \improper macro. Returns false if it has no name,
 * in which case the text is its type or that of a native class. */
static bool append_object_name(struct dm_vm *vm, GString *out, struct dm_object *object, bool can_run_code)
{
    if (object->is_deleted)
        return false;
    const struct dm_class_details *details = object->class->details;
    dm_value name = {};
    if (details->text_proc && can_run_code) {
        name = dm_call_proc(vm, details->text_proc, &(struct dm_arguments){.src = dm_from_object(object)});
    } else {
        const struct dm_native_class *last = nullptr;
        for (const struct dm_native_class *const *native = object->class->natives; *native; native++)
            last = (*native)->append_text ? *native : last;
        if (last && !dm_as_known_instance(vm, dm_from_object(object), DM_TYPE_ATOM)) {
            last->append_text(vm, object, out);
            return false;
        }
        name = get_text_var(vm, object, details->name_var);
    }
    const struct dm_string *string = dm_as_string(name);
    const bool is_atom = dm_as_known_instance(vm, dm_from_object(object), DM_TYPE_ATOM);
    if (string)
        g_string_append_len(out, string->text, string->length);
    else if (!is_atom)
        g_string_append(out, object->class->type->path);
    dm_release(vm, name);
    return string;
}

static void append_object_text(struct dm_vm *vm, GString *out, struct dm_object *object, bool can_run_code)
{
    const size_t start = out->len;
    append_object_name(vm, out, object, can_run_code);
    if (strchr(out->str + start, DM_TEXT_ESCAPE)) {
        g_autofree char *name = g_strdup(out->str + start);
        g_string_truncate(out, start);
        dm_append_plain_text(out, name);
    }
}

void dm_append_text(struct dm_vm *vm, GString *out, dm_value value)
{
    void *pointer = dm_get_pointer(value);
    switch (dm_get_kind(value)) {
    case DM_KIND_NULL:
        break;
    case DM_KIND_NUMBER:
        dm_append_number(out, dm_to_number(value));
        break;
    case DM_KIND_TYPE:
    case DM_KIND_MODIFIED_TYPE:
        g_string_append(out, dm_heap_get_type(value)->path);
        break;
    case DM_KIND_PROC:
        dm_append_proc_path(out, pointer);
        break;
    case DM_KIND_STRING:
    case DM_KIND_RESOURCE:
    case DM_KIND_FILE:
        g_string_append_len(out, ((struct dm_string *)pointer)->text, ((struct dm_string *)pointer)->length);
        break;
    case DM_KIND_LIST:
        g_string_append(out, ((struct dm_list *)pointer)->is_alist ? "/alist" : "/list");
        break;
    case DM_KIND_OBJECT:
        append_object_text(vm, out, pointer, true);
        break;
    case DM_KIND_HANDLE: {
        struct dm_handle *handle = pointer;
        if (handle->class->append_text)
            handle->class->append_text(vm, handle, out);
        else if (handle->class->type_path)
            g_string_append(out, handle->class->type_path);
        break;
    }
    }
}

void dm_append_repr(struct dm_vm *vm, GString *out, dm_value value)
{
    enum { MAX_SHOWN_LENGTH = 200 };
    struct dm_object *object = dm_as_object(value);
    const struct dm_string *string = dm_as_string(value);
    if (dm_is_null(value)) {
        g_string_append(out, "null");
    } else if (string) {
        size_t length = MIN(string->length, MAX_SHOWN_LENGTH);
        while (length && (string->text[length] & 0xc0) == 0x80)
            length--;
        g_autofree char *prefix = g_strndup(string->text, length);
        g_string_append_c(out, '"');
        dm_append_plain_text(out, prefix);
        g_string_append(out, length < string->length ? "...\"" : "\"");
    } else if (dm_get_kind(value) == DM_KIND_RESOURCE) {
        g_string_append_printf(out, "'%s'", ((const struct dm_string *)dm_get_pointer(value))->text);
    } else if (object) {
        append_object_text(vm, out, object, false);
        g_string_append_printf(out, " (%s)", object->class->type->path);
    } else {
        dm_append_text(vm, out, value);
    }
}

dm_value dm_raise_with_value(struct dm_vm *vm, const char *prefix, dm_value value, const char *suffix)
{
    g_autoptr(GString) shown = g_string_new(nullptr);
    dm_append_repr(vm, shown, value);
    return dm_raise(vm, "%s%s%s", prefix, shown->str, suffix);
}

enum gender { GENDER_NEUTER, GENDER_MALE, GENDER_FEMALE, GENDER_PLURAL, GENDER_COUNT };

static enum gender get_gender(struct dm_vm *vm, dm_value value)
{
    static const char *const names[GENDER_COUNT] = {"neuter", "male", "female", "plural"};
    struct dm_object *object = dm_as_object(value);
    if (!object || object->is_deleted)
        return GENDER_NEUTER;
    const dm_value text =
        get_text_var(vm, object, dm_type_find_var(vm->program, object->class->type, vm->heap->names.gender));
    enum gender gender = GENDER_NEUTER;
    for (int i = 0; i < GENDER_COUNT && dm_as_string(text); i++)
        if (strcmp(dm_as_string(text)->text, names[i]) == 0)
            gender = (enum gender)i;
    dm_release(vm, text);
    return gender;
}

static void append_pronoun(struct dm_vm *vm, GString *out, enum dm_text_macro macro, dm_value value)
{
    static const char *const pronouns[][GENDER_COUNT] = {
        [DM_TEXT_HE] = {"it", "he", "she", "they"},
        [DM_TEXT_HE_CAPITAL] = {"It", "He", "She", "They"},
        [DM_TEXT_HIS] = {"its", "his", "her", "their"},
        [DM_TEXT_HIS_CAPITAL] = {"Its", "His", "Her", "Their"},
        [DM_TEXT_HIM] = {"it", "him", "her", "them"},
        [DM_TEXT_HIMSELF] = {"itself", "himself", "herself", "themself"},
        [DM_TEXT_HERS] = {"its", "his", "hers", "theirs"},
        [DM_TEXT_HERS_CAPITAL] = {"Its", "His", "Hers", "Theirs"},
    };
    g_string_append(out, pronouns[(int)macro][get_gender(vm, value)]);
}

static bool is_improper_noun(const char *name)
{
    if (name[0] == DM_TEXT_ESCAPE && (name[1] == DM_TEXT_PROPER || name[1] == DM_TEXT_IMPROPER))
        return name[1] == DM_TEXT_IMPROPER;
    while (g_ascii_isspace(*name))
        name++;
    const gunichar first = g_utf8_get_char_validated(name, -1);
    return *name && !(g_unichar_validate(first) && g_unichar_isupper(first));
}

static const char *get_article(struct dm_vm *vm, enum dm_text_macro macro, dm_value value, const char *plain_name)
{
    if (macro == DM_TEXT_THE || macro == DM_TEXT_THE_CAPITAL)
        return macro == DM_TEXT_THE ? "the " : "The ";
    if (get_gender(vm, value) == GENDER_PLURAL)
        return macro == DM_TEXT_A ? "some " : "Some ";
    if (plain_name[0] && strchr("aeiouAEIOU", plain_name[0]))
        return macro == DM_TEXT_A ? "an " : "An ";
    return macro == DM_TEXT_A ? "a " : "A ";
}

/* Appends `value`, after the article of `macro` if it is an improper noun. */
static void append_noun(struct dm_vm *vm, GString *out, enum dm_text_macro macro, dm_value value)
{
    if (dm_is_number(value))
        return;
    g_autoptr(GString) name = g_string_new(nullptr);
    bool is_noun = dm_as_string(value);
    if (dm_as_object(value))
        is_noun = append_object_name(vm, name, dm_as_object(value), true);
    else
        dm_append_text(vm, name, value);
    const size_t start = out->len;
    dm_append_plain_text(out, name->str);
    if (is_noun && is_improper_noun(name->str))
        g_string_insert(out, (gssize)start, get_article(vm, macro, value, out->str + start));
}

static void append_roman(GString *out, float number, bool is_capital)
{
    static const struct {
        const char *numeral;
        int value;
    } numerals[] = {{"m", 1000}, {"cm", 900}, {"d", 500}, {"cd", 400}, {"c", 100}, {"xc", 90}, {"l", 50},
                    {"xl", 40},  {"x", 10},   {"ix", 9},  {"v", 5},    {"iv", 4},  {"i", 1}};
    if (number < 0 || isnan(number))
        g_string_append_c(out, '-');
    if (!(fabsf(number) <= 0x1p24F)) {
        if (!isnan(number))
            dm_append_number(out, fabsf(number));
        return;
    }
    int remainder = (int)fabsf(number);
    for (size_t i = 0; i < G_N_ELEMENTS(numerals); i++)
        for (; remainder >= numerals[i].value; remainder -= numerals[i].value)
            for (const char *letter = numerals[i].numeral; *letter; letter++)
                g_string_append_c(out, is_capital ? g_ascii_toupper(*letter) : *letter);
}

static int64_t get_ordinal(dm_value value)
{
    return fabsf(dm_to_number(value)) < 0x1p62F ? (int64_t)dm_to_number(value) : 0;
}

static const char *get_ordinal_suffix(int64_t number)
{
    static const char *const suffixes[] = {"th", "st", "nd", "rd"};
    return number > 0 && number % 10 <= 3 && number % 100 / 10 != 1 ? suffixes[number % 10] : "th";
}

static bool is_sentence_start(const GString *out)
{
    size_t end = out->len;
    while (end && out->str[end - 1] == ' ')
        end--;
    return !end || (end < out->len && strchr(".!?", out->str[end - 1])) || out->str[end - 1] == '\n';
}

/* `macro` is the one that applies to `value`, or 0. `rest` is the format after the expression. */
static void append_embedded(struct dm_vm *vm, GString *out, enum dm_text_macro macro, dm_value value, const char *rest)
{
    if (macro == DM_TEXT_REF)
        dm_append_ref(vm, out, value);
    else if (macro == DM_TEXT_ROMAN || macro == DM_TEXT_ROMAN_CAPITAL)
        append_roman(out, dm_to_number(value), macro == DM_TEXT_ROMAN_CAPITAL);
    else if (macro >= DM_TEXT_THE && macro <= DM_TEXT_A_CAPITAL)
        append_noun(vm, out, macro, value);
    else if (macro == DM_TEXT_ICON)
        return;
    else if (rest[0] == DM_TEXT_ESCAPE && rest[1] == DM_TEXT_ORDINAL)
        append_integer(out, get_ordinal(value));
    else if (dm_as_known_instance(vm, value, DM_TYPE_ATOM))
        append_noun(vm, out, is_sentence_start(out) ? DM_TEXT_THE_CAPITAL : DM_TEXT_THE, value);
    else
        dm_append_text(vm, out, value);
}

/* Expands a macro that refers to the previous embedded expression, `value`. */
static void append_suffix(struct dm_vm *vm, GString *out, enum dm_text_macro macro, dm_value value)
{
    if (macro == DM_TEXT_ORDINAL)
        g_string_append(out, get_ordinal_suffix(get_ordinal(value)));
    else if (macro == DM_TEXT_PLURAL)
        g_string_append(out, dm_to_number(value) == 1 ? "" : "s");
    else
        append_pronoun(vm, out, macro, value);
}

static void expand_format(struct dm_vm *vm, GString *out, const char *format, const dm_value *values, uint32_t count)
{
    enum dm_text_macro prefix = 0;
    dm_value previous = {};
    uint32_t index = 0;
    for (const char *escape; (escape = strchr(format, DM_TEXT_ESCAPE)) && escape[1];) {
        g_string_append_len(out, format, escape - format);
        const enum dm_text_macro macro = (enum dm_text_macro)escape[1];
        format = escape + 2;
        if (macro == DM_TEXT_VALUE) {
            previous = index < count ? values[index++] : (dm_value){};
            append_embedded(vm, out, prefix, previous, format);
            prefix = 0;
        } else if (macro == DM_TEXT_PROPER || macro == DM_TEXT_IMPROPER) {
            g_string_append_len(out, escape, 2);
        } else if (macro >= DM_TEXT_THE && macro <= DM_TEXT_ROMAN_CAPITAL) {
            prefix = macro;
            /* An article supplies the space that separates the macro from the expression. */
            format += macro <= DM_TEXT_A_CAPITAL && *format == ' ';
        } else if (macro >= DM_TEXT_HE && macro <= DM_TEXT_PLURAL) {
            append_suffix(vm, out, macro, previous);
        }
    }
    g_string_append(out, format);
}

dm_value dm_format_text(struct dm_vm *vm, const char *format, const dm_value *values, uint32_t count)
{
    /* An operator"" may format text too, so the buffer is taken while it is in use. */
    GString *out = vm->heap->format_buffer ? g_steal_pointer(&vm->heap->format_buffer) : g_string_new(nullptr);
    out->len = 0;
    out->str[0] = '\0';
    expand_format(vm, out, format, values, count);
    const dm_value text = dm_create_string_len(vm, out->str, out->len);
    if (vm->heap->format_buffer)
        g_string_free(out, true);
    else
        vm->heap->format_buffer = out;
    return text;
}
