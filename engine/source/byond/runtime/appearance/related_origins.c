/* Builds the `related` list of an origin: the assignments that its value passed through, and the definitions of the
 * constants that they name. */
#include "engine/dm/load.h"
#include "engine/dm/preprocessor/macro_table.h"
#include "engine/source/byond/runtime/appearance/appearance_private.h"

enum { MAX_RELATED_ORIGINS = 12, MAX_QUOTED_MACRO_LENGTH = 40 };

struct origin_list {
    struct dm_vm *vm;
    struct intern_pool *pool;
    struct origin items[MAX_RELATED_ORIGINS];
    size_t count;
};

struct origin convert_value_step(struct dm_vm *vm, const struct dm_value_step *step)
{
    struct intern_pool *pool = get_context(vm)->vars.pool;
    struct origin origin = {.location = step->location,
                            .detail = step->type   ? step->type->path
                                      : step->proc ? step->proc->path
                                                   : nullptr,
                            .constant = intern_string(pool, step->constant),
                            .kind = step->type ? ORIGIN_TYPE : ORIGIN_CODE};
    origin.location.file = intern_string(pool, origin.location.file);
    origin.detail = intern_string(pool, origin.detail);
    return origin;
}

bool is_prelude_file(const struct dm_vm *vm, const char *file)
{
    for (const struct dm_module *const *module = vm->modules; *module; module++)
        if (g_strcmp0((*module)->name, file) == 0)
            return true;
    return !file || strcmp(file, DM_STDDEF_NAME) == 0;
}

/* Appends `step`, described by `text`. Returns false if it is built in or already listed, or if `list` is full. */
static bool append_step(struct origin_list *list, struct dm_value_step step, const char *text)
{
    step.constant = text;
    const struct origin origin = convert_value_step(list->vm, &step);
    for (size_t i = 0; i < list->count; i++)
        if (memcmp(&list->items[i], &origin, sizeof origin) == 0)
            return false;
    if (list->count == MAX_RELATED_ORIGINS || !step.location.line || is_prelude_file(list->vm, step.location.file))
        return false;
    list->items[list->count++] = origin;
    return true;
}

/* Prefers a definition that precedes `use` in its file to the project's last one. */
static const struct macro *find_macro(const struct dm_program *program, const char *name, struct source_location use)
{
    const struct token token = {.text = name, .length = (uint32_t)strlen(name), .kind = TOKEN_IDENTIFIER};
    const struct macro *last = macro_table_find(dm_program_get_macros(program), &token);
    for (const struct macro *macro = last; macro; macro = macro->previous)
        if (g_strcmp0(macro->name.location.file, use.file) == 0 && macro->name.location.line <= use.line)
            return macro;
    return last;
}

static void append_definitions(struct origin_list *list, const char *expression, struct source_location use);

static void append_definition(struct origin_list *list, const char *name, struct source_location use)
{
    const struct dm_program *program = list->vm->program;
    const struct macro *macro = find_macro(program, name, use);
    if (macro && !macro->has_parameters) {
        g_autoptr(GString) body = g_string_new(nullptr);
        for (uint32_t i = 0; i < macro->body_length; i++)
            token_append_text(body, &macro->body[i].token);
        const bool is_short = strlen(g_strstrip(body->str)) <= MAX_QUOTED_MACRO_LENGTH;
        g_autofree char *text = g_strconcat("#define ", name, is_short ? " " : nullptr, body->str, nullptr);
        if (append_step(list, (struct dm_value_step){.location = macro->name.location}, text) && is_short)
            append_definitions(list, body->str, macro->name.location);
        return;
    }
    const struct dm_var *var =
        dm_type_find_var(program, dm_program_get_type(program, 0), runtime_intern_name(list->vm, name));
    if (var && var->node->flags & DM_FLAG_CONST) {
        g_autofree char *text = g_strconcat("var/const/", name, nullptr);
        append_step(list, (struct dm_value_step){.location = var->node->location}, text);
    }
}

/* `expression` may be null. */
static void append_definitions(struct origin_list *list, const char *expression, struct source_location use)
{
    for (const char *cursor = expression; cursor && *cursor && *cursor != '"' && *cursor != '\'';) {
        const size_t length = strspn(cursor, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
        g_autofree char *name = length > 0 && !g_ascii_isdigit(*cursor) ? g_strndup(cursor, length) : nullptr;
        if (name)
            append_definition(list, name, use);
        cursor += MAX(length, 1);
    }
}

const struct origin *create_related_origins(struct dm_vm *vm, const struct origin *origin, const GArray *steps)
{
    struct origin_list list = {.vm = vm, .pool = get_context(vm)->vars.pool};
    const guint step_count = steps ? steps->len : 0;
    for (guint i = 0; i < step_count; i++) {
        const struct dm_value_step *step = &g_array_index(steps, struct dm_value_step, i);
        g_autofree char *text = g_strconcat(step->name, step->constant ? " = " : nullptr, step->constant, nullptr);
        if (text && (step->location.line != origin->location.line ||
                     g_strcmp0(step->location.file, origin->location.file) != 0))
            append_step(&list, *step, text);
    }
    append_definitions(&list, origin->constant, origin->location);
    for (guint i = 0; i < step_count; i++) {
        const struct dm_value_step *step = &g_array_index(steps, struct dm_value_step, i);
        append_definitions(&list, step->constant, step->location);
    }
    const struct origin *related = nullptr;
    while (list.count-- > 0) {
        list.items[list.count].related = related;
        related = intern_bytes(list.pool, &list.items[list.count], sizeof *related);
    }
    return related;
}

void visual_list_var_origins(struct dm_vm *vm, struct dm_object *object, const char *name, GArray *origins)
{
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(struct dm_value_step));
    dm_object_list_var_steps(vm, object, runtime_intern_name(vm, name), steps);
    const struct origin *origin = create_related_origins(vm, &(struct origin){}, steps);
    if (origin)
        g_array_append_vals(origins, origin, 1);
}
