/* The natives behind verbs, input() and alert(). */
#include "engine/source/byond/runtime/client/client.h"

#include "engine/dm/vm/verb.h"

/* Code that asks until it gets another answer then sleeps, instead of exceeding the instruction limit. */
enum { MAX_DEFAULT_ANSWERS_PER_TICK = 64 };

static const char *intern_value_text(struct dm_vm *vm, dm_value value)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    dm_append_text(vm, text, value);
    return intern_string(runtime_from_vm(vm)->source->pool, text->str);
}

/* _open_prompt(message, choices): returns false if the caller must wait and try again. */
dm_value call_open_prompt(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct runtime *runtime = runtime_from_vm(vm);
    struct client_state *client = runtime->client;
    if (client->is_prompt_open)
        return dm_from_number(false);
    if (!client->waits_for_answers)
        return dm_from_number(++client->default_count <= MAX_DEFAULT_ANSWERS_PER_TICK);
    struct dm_list *choices = dm_as_list(dm_peek_argument(arguments, 1));
    const uint32_t count = choices ? dm_list_get_length(vm, choices) : 0;
    g_autofree const char **texts = g_new0(const char *, count + 1);
    for (uint32_t i = 0; i < count; i++)
        texts[i] = intern_value_text(vm, choices->items[i]);
    client->prompt = (struct client_prompt){intern_value_text(vm, dm_peek_argument(arguments, 0)),
                                            intern_bytes(runtime->source->pool, texts, (count + 1) * sizeof *texts)};
    client->is_prompt_open = true;
    return dm_from_number(true);
}

dm_value call_is_prompt_pending(struct dm_vm *vm, [[maybe_unused]] const struct dm_arguments *arguments)
{
    const struct client_state *client = runtime_from_vm(vm)->client;
    return dm_from_number(client->is_prompt_open && client->waits_for_answers && !client->answer);
}

/* A choice is selected by its text, or else by its 1-based number. */
dm_value call_take_answer(struct dm_vm *vm, [[maybe_unused]] const struct dm_arguments *arguments)
{
    struct client_state *client = runtime_from_vm(vm)->client;
    g_autofree char *answer = g_steal_pointer(&client->answer);
    const char *const *choices = client->prompt.choices;
    client->prompt = (struct client_prompt){};
    client->is_prompt_open = false;
    if (!answer || !choices[0])
        return answer ? dm_create_string(vm, answer) : (dm_value){};
    guint64 count = 0, number = 0;
    for (; choices[count]; count++)
        if (g_ascii_strcasecmp(choices[count], answer) == 0)
            return dm_from_number((float)(count + 1));
    return g_ascii_string_to_unsigned(answer, 10, 1, count, &number, nullptr) ? dm_from_number((float)number)
                                                                              : (dm_value){};
}

static const struct dm_proc *get_proc_argument(const struct dm_arguments *arguments)
{
    const dm_value value = dm_peek_argument(arguments, 0);
    return dm_get_kind(value) == DM_KIND_PROC ? dm_get_pointer(value) : nullptr;
}

/* Reads a quoted text, or a word, or with `takes_rest` all that remains. Returns the text after it. */
static const char *read_argument(const char *text, bool takes_rest, GString *out)
{
    const bool is_quoted = *text == '"';
    for (text += is_quoted; *text && (is_quoted ? *text != '"' : takes_rest || *text != ' '); text++) {
        text += is_quoted && *text == '\\' && text[1];
        g_string_append_c(out, *text);
    }
    return text + (*text != '\0');
}

/* Returns the `as` flags of `parameter`. Without any, a parameter of an atom's type accepts that kind of atom. */
static unsigned get_input_flags(const struct dm_vm *vm, const struct dm_node *parameter)
{
    const struct runtime_types *types = &runtime_from_vm(vm)->types;
    const struct {
        const struct dm_type *type;
        unsigned flag;
    } kinds[] = {
        {types->mob, DM_AS_MOB}, {types->obj, DM_AS_OBJ}, {types->turf, DM_AS_TURF}, {types->area, DM_AS_AREA}};
    const struct dm_node *path = parameter->children[0];
    const struct dm_type *type = path ? dm_program_find_type(vm->program, path->text) : nullptr;
    unsigned flags = parameter->as_flags;
    for (size_t i = 0; type && !parameter->as_flags && i < G_N_ELEMENTS(kinds); i++)
        if (dm_type_is_subtype(type, kinds[i].type) || dm_type_is_subtype(kinds[i].type, type))
            flags |= kinds[i].flag;
    return parameter->children[1] ? flags | DM_AS_NULL : flags;
}

/* _parse_verb_arguments(verb, text, holder): returns list(name, `as` flags, choices, typed text) for each parameter.
 * The last two may be null. */
dm_value call_parse_verb_arguments(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct dm_proc *proc = get_proc_argument(arguments);
    const struct dm_string *string = dm_as_string(dm_peek_argument(arguments, 1));
    const struct dm_arguments scope = {.src = dm_peek_argument(arguments, 2), .usr = arguments->usr};
    const uint32_t count = proc && proc->parameters && string ? proc->parameters->child_count : 0;
    const char *text = string ? string->text : "";
    struct dm_list *rows = dm_list_create(vm, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct dm_node *parameter = proc->parameters->children[i];
        g_autoptr(GString) word = g_string_new(nullptr);
        const bool is_given = *(text += strspn(text, " "));
        text = read_argument(text, i + 1 == count, word);
        struct dm_list *row = dm_list_create(vm, 4);
        dm_list_append_owned(vm, row, dm_create_string(vm, parameter->text));
        dm_list_append_owned(vm, row, dm_from_number((float)get_input_flags(vm, parameter)));
        dm_list_append_owned(vm, row, dm_evaluate_verb_choices(vm, proc, i, &scope));
        dm_list_append_owned(vm, row, is_given ? dm_create_string(vm, word->str) : (dm_value){});
        dm_list_append_owned(vm, rows, dm_from_list(row));
    }
    return dm_from_list(rows);
}

/* _call_verb(verb, holder, values). A `verbs` list may have a verb of an unrelated type, which runs with `holder` as
 * its src. */
dm_value call_verb(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct dm_proc *verb = get_proc_argument(arguments);
    struct dm_object *holder = dm_as_object(dm_peek_argument(arguments, 1));
    struct dm_list *values = dm_as_list(dm_peek_argument(arguments, 2));
    if (!verb || !holder || holder->is_deleted || !values)
        return (dm_value){};
    const struct dm_proc *own = dm_type_find_proc(vm->program, holder->class->type, verb->name);
    const bool is_own = own && own->declaration == verb->declaration;
    /* A native proc depends on the state of its own type. */
    if (!is_own && verb->declaration->is_built_in)
        return dm_raise(vm, "%s cannot be a verb of %s", verb->path, holder->class->type->path);
    const uint32_t count = dm_list_get_length(vm, values);
    return dm_call_proc(
        vm, is_own ? own : verb,
        &(struct dm_arguments){
            .src = dm_from_object(holder), .usr = arguments->usr, .values = values->items, .count = count});
}

/* _get_verb_distance(verb): how many tiles from usr its `set src` reaches, -1 for usr's contents, or null
 * if it has no such setting. */
dm_value call_get_verb_distance(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct dm_proc *proc = get_proc_argument(arguments);
    const struct dm_verb_source source = proc ? dm_get_verb_source(vm, proc) : (struct dm_verb_source){};
    if (!source.name)
        return (dm_value){};
    if (source.distance >= 0)
        return dm_from_number(source.distance);
    if (g_strv_contains((const char *const[]){"view", "oview", "range", "orange", "world", nullptr}, source.name))
        return dm_from_number(INFINITY);
    return dm_from_number(strcmp(source.name, "loc") == 0 ? 0 : -1);
}
