/* /regex, and the text procs that take one. */
#include "engine/dm/library/natives.h"
#include "engine/dm/library/regex/pattern.h"

/* One call that searches a text. */
struct regex_search {
    struct dm_vm *vm;
    struct dm_object *object;
    struct regex_state *state;
    dm_value haystack;
    struct text_view text;
    struct text_range range;
    int variant;
};

static dm_value peek_var(const struct dm_vm *vm, const struct dm_object *object, enum regex_var var)
{
    return dm_object_peek_slot(object, vm->library->regex_slots[var]);
}

static void set_var_owned(struct dm_vm *vm, struct dm_object *object, enum regex_var var, dm_value value)
{
    if (!object->is_deleted)
        dm_object_set_slot(vm, object, vm->library->regex_slots[var], value);
    dm_release(vm, value);
}

void library_destroy_regex(struct dm_vm *vm, struct dm_object *object)
{
    struct regex_state *state = dm_object_get_state(object);
    regex_pattern_release(vm, g_steal_pointer(&state->pattern));
}

static dm_value initialize_regex(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct dm_object *original = dm_as_instance(dm_peek_argument(arguments, 0), vm->library->regex_type);
    const dm_value source = original ? peek_var(vm, original, REGEX_NAME) : dm_peek_argument(arguments, 0);
    const dm_value flags = original ? peek_var(vm, original, REGEX_FLAGS) : dm_peek_argument(arguments, 1);
    if (!dm_as_string(source))
        return dm_is_null(source) ? source : dm_raise(vm, "the pattern of a /regex is not text");
    struct dm_object *object = dm_as_object(arguments->src);
    library_destroy_regex(vm, object);
    *(struct regex_state *)dm_object_get_state(object) = (struct regex_state){
        regex_pattern_compile(vm, library_view_text(source), library_view_text(flags).data),
        strchr(library_view_text(flags).data, 'g'),
    };
    set_var_owned(vm, object, REGEX_NAME, dm_retain(source));
    set_var_owned(vm, object, REGEX_FLAGS, dm_retain(flags));
    return (dm_value){};
}

/* REGEX_QUOTE and REGEX_QUOTE_REPLACEMENT expand to regex(text, 1) and regex(text, 2). */
static dm_value quote_text(struct dm_vm *vm, const char *text, bool is_replacement)
{
    GString *out = g_string_new(nullptr);
    for (; *text; text++) {
        if (strchr(is_replacement ? "$" : "\\^$.|?*+()[]{}", *text))
            g_string_append_c(out, is_replacement ? '$' : '\\');
        g_string_append_c(out, *text);
    }
    return library_finish_text(vm, out);
}

dm_value library_construct_regex(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const int64_t quoting = library_get_integer(arguments, 1, 0);
    if (quoting == 1 || quoting == 2)
        return quote_text(vm, library_get_text(arguments, 0).data, quoting == 2);
    return dm_instantiate(vm, dm_from_pointer(DM_KIND_TYPE, vm->library->regex_type), arguments);
}

/* The haystack is the first argument, and Start is at `start_index`. */
static struct regex_search start_search(struct dm_vm *vm, dm_value regex, const struct dm_arguments *arguments,
                                        uint32_t start_index)
{
    const struct text_view text = library_get_text(arguments, 0);
    const struct regex_search search = {
        .vm = vm,
        .object = dm_as_object(regex),
        .state = library_get_state(regex),
        .haystack = dm_peek_argument(arguments, 0),
        .text = text,
        .range = library_get_range(text, arguments, start_index),
        .variant = arguments->variant,
    };
    if (!search.state->pattern)
        dm_raise(vm, "the /regex has no valid pattern");
    return search;
}

/* A replacement proc may have deleted the regex since the previous match. */
static const struct text_range *find_match(const struct regex_search *search, size_t start)
{
    return search->state->pattern ? regex_pattern_match(search->vm, search->state->pattern, search->text,
                                                        (struct text_range){start, search->range.end})
                                  : nullptr;
}

/* Returns the offset at which to search after `match`; past the end of the text if nothing is left. */
static size_t get_next_offset(struct text_view text, struct text_range match)
{
    if (match.end > match.start)
        return match.end;
    return match.end < text.length ? library_skip_character(text, match.end) : text.length + 1;
}

static dm_value copy_group(const struct regex_search *search, struct text_range group)
{
    return group.start == SIZE_MAX
               ? (dm_value){}
               : dm_create_string_len(search->vm, search->text.data + group.start, group.end - group.start);
}

/* Appends the texts of `groups` from the index `first` on; index 0 is the whole match. */
static struct dm_list *append_groups(const struct regex_search *search, struct dm_list *list,
                                     const struct text_range *groups, uint32_t first)
{
    for (uint32_t i = first; i <= regex_pattern_get_group_count(search->state->pattern); i++)
        dm_list_append_owned(search->vm, list, copy_group(search, groups[i]));
    return list;
}

/* Sets the vars match, group and index. Returns the index. */
static dm_value store_match(const struct regex_search *search, const struct text_range *groups)
{
    struct dm_vm *vm = search->vm;
    const uint32_t count = groups ? regex_pattern_get_group_count(search->state->pattern) : 0;
    const dm_value index =
        groups ? library_offset_to_position(search->text, groups[0].start, search->variant) : dm_from_number(0);
    set_var_owned(vm, search->object, REGEX_MATCH, groups ? copy_group(search, groups[0]) : (dm_value){});
    set_var_owned(vm, search->object, REGEX_GROUP,
                  dm_from_list(count ? append_groups(search, dm_list_create(vm, count), groups, 1) : nullptr));
    set_var_owned(vm, search->object, REGEX_INDEX, index);
    return index;
}

static dm_value find_and_store(const struct regex_search *search, bool is_past_end)
{
    const struct text_range *groups =
        dm_as_string(search->haystack) && !is_past_end ? find_match(search, search->range.start) : nullptr;
    dm_value next = {};
    if (groups) {
        const size_t offset = get_next_offset(search->text, groups[0]);
        next = library_offset_to_position(search->text, offset, search->variant);
    }
    const dm_value index = store_match(search, groups);
    set_var_owned(search->vm, search->object, REGEX_TEXT, dm_retain(search->haystack));
    set_var_owned(search->vm, search->object, REGEX_NEXT, next);
    return index;
}

static dm_value find_in_text(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct regex_search search = start_search(vm, arguments->src, arguments, 1);
    dm_value start = dm_peek_argument(arguments, 1);
    if (dm_is_null(start) && search.state->is_global &&
        peek_var(vm, search.object, REGEX_TEXT).bits == search.haystack.bits)
        start = peek_var(vm, search.object, REGEX_NEXT);
    const int64_t position = dm_is_true(start) ? library_to_integer(dm_to_number(start)) : 1;
    search.range.start = library_position_to_offset(search.text, position, search.variant);
    const bool is_past_end =
        search.range.start == search.text.length &&
        dm_to_number(start) > dm_to_number(library_offset_to_position(search.text, search.text.length, search.variant));
    return find_and_store(&search, is_past_end);
}

dm_value library_find_regex(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct regex_search search = start_search(vm, arguments->values[1], arguments, 2);
    return find_and_store(&search, false);
}

static void append_template(const struct regex_search *search, GString *out, const char *template,
                            const struct text_range *groups)
{
    const uint32_t group_count = regex_pattern_get_group_count(search->state->pattern);
    for (; *template && library_check_size(search->vm, out->len); template++) {
        const char code = *template == '$' ? template[1] : '\0';
        struct text_range range = {};
        if (code == '`') {
            range.end = groups[0].start;
        } else if (code == '\'') {
            range = (struct text_range){groups[0].end, search->text.length};
        } else if (code == '&' || g_ascii_isdigit(code)) {
            const uint32_t index = code == '&' ? 0 : code - '0';
            range = index <= group_count && groups[index].start != SIZE_MAX ? groups[index] : range;
        } else {
            g_string_append_c(out, *template);
            template += code == '$';
            continue;
        }
        g_string_append_len(out, search->text.data + range.start, (gssize)(range.end - range.start));
        template++;
    }
}

static void append_replacement(const struct regex_search *search, GString *out, dm_value replacement,
                               const struct text_range *groups)
{
    if (dm_as_string(replacement)) {
        append_template(search, out, dm_as_string(replacement)->text, groups);
    } else if (dm_get_kind(replacement) == DM_KIND_PROC) {
        struct dm_list *texts = append_groups(search, dm_list_create(search->vm, 0), groups, 0);
        store_match(search, groups);
        library_append_call_result(search->vm, out, replacement, texts->items, texts->length);
        dm_release(search->vm, dm_from_list(texts));
    } else {
        dm_append_text(search->vm, out, replacement);
    }
}

static dm_value replace_matches(const struct regex_search *search, dm_value replacement)
{
    struct dm_vm *vm = search->vm;
    if (!dm_as_string(search->haystack))
        return dm_retain(search->haystack);
    GString *out = g_string_sized_new(search->text.length);
    const bool is_global = search->state->is_global;
    const struct text_range *groups = find_match(search, search->range.start);
    size_t copied = 0;
    dm_value next = {};
    if (!is_global)
        store_match(search, groups);
    while (groups && library_check_size(vm, out->len)) {
        const struct text_range match = groups[0];
        g_string_append_len(out, search->text.data + copied, (gssize)(match.start - copied));
        append_replacement(search, out, replacement, groups);
        copied = match.end;
        if (!is_global)
            next = library_offset_to_position((struct text_view){out->str, out->len}, out->len, search->variant);
        groups = is_global ? find_match(search, get_next_offset(search->text, match)) : nullptr;
    }
    const dm_value result = library_finish_text(vm, g_string_append(out, search->text.data + copied));
    if (!is_global) {
        set_var_owned(vm, search->object, REGEX_TEXT, dm_retain(result));
        set_var_owned(vm, search->object, REGEX_NEXT, next);
    }
    return result;
}

static dm_value replace_in_text(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct regex_search search = start_search(vm, arguments->src, arguments, 2);
    const dm_value regex = dm_retain(arguments->src);
    const dm_value result = replace_matches(&search, dm_peek_argument(arguments, 1));
    dm_release(vm, regex);
    return result;
}

dm_value library_replace_regex(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const dm_value values[] = {arguments->values[0], dm_peek_argument(arguments, 2), dm_peek_argument(arguments, 3),
                               dm_peek_argument(arguments, 4)};
    return replace_in_text(vm, &(struct dm_arguments){.src = arguments->values[1],
                                                      .values = values,
                                                      .count = G_N_ELEMENTS(values),
                                                      .variant = arguments->variant});
}

dm_value library_split_by_regex(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct regex_search search = start_search(vm, arguments->values[1], arguments, 2);
    struct dm_list *list = dm_list_create(vm, 0);
    size_t copied = 0;
    for (const struct text_range *groups = find_match(&search, search.range.start); groups;
         groups = find_match(&search, get_next_offset(search.text, groups[0]))) {
        if (groups[0].end == copied || groups[0].start == search.text.length)
            continue;
        dm_list_append_owned(vm, list, copy_group(&search, (struct text_range){copied, groups[0].start}));
        append_groups(&search, list, groups, !dm_is_true(dm_peek_argument(arguments, 4)));
        copied = groups[0].end;
    }
    dm_list_append_owned(vm, list, dm_create_string(vm, search.text.data + copied));
    return dm_from_list(list);
}

const struct dm_native_proc library_regex_procs[] = {
    {"New", initialize_regex, "pattern,flags", 0, false},
    {"Find", find_in_text, "haystack,Start,End", 0, false},
    {"Find_char", find_in_text, "haystack,Start,End", TEXT_BY_CHARACTER, false},
    {"Replace", replace_in_text, "haystack,replacement,Start,End", 0, false},
    {"Replace_char", replace_in_text, "haystack,replacement,Start,End", TEXT_BY_CHARACTER, false},
    {},
};
