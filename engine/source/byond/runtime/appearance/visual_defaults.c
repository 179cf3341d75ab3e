/* The initial appearances of types. */
#include "engine/source/byond/runtime/appearance/appearance_private.h"

static struct visual_defaults *allocate_defaults(struct dm_vm *vm, const struct dm_type *type)
{
    struct visual_defaults *defaults = g_new0(struct visual_defaults, 1);
    defaults->type = type;
    defaults->empty_state = g_new0(struct visual_state, 1);
    defaults->empty_state->ref_count = 1;
    defaults->empty_state->defaults = defaults;
    dm_account_memory(vm, sizeof *defaults + sizeof *defaults->empty_state);
    g_ptr_array_add(get_context(vm)->defaults, defaults);
    return defaults;
}

struct visual_defaults *visual_defaults_create_built_in(struct dm_vm *vm)
{
    const struct appearance_context *context = get_context(vm);
    struct visual_defaults *defaults = allocate_defaults(vm, nullptr);
    for (enum visual_var var = 0; var < VISUAL_FILTERS; var++) {
        const struct dm_var *declared = dm_type_find_var(vm->program, context->image_type, context->var_names[var]);
        bool is_constant = false;
        defaults->values[var] = dm_evaluate_initial_value(vm, declared->declaration, &is_constant);
    }
    return defaults;
}

void visual_list_default_verbs(struct dm_vm *vm, const struct dm_type *type, struct dm_list *out)
{
    const uint32_t start = out->length;
    for (; type; type = type->parent) {
        uint32_t index = start;
        for (const struct dm_proc *proc = type->procs; proc; proc = proc->next)
            if (proc->is_verb && proc->declaration == proc)
                dm_list_raw_insert(vm, out, index++, dm_from_pointer(DM_KIND_PROC, proc));
    }
}

/* Most types declare no verb, and share the list of their parent if that has been computed. */
static dm_value create_default_verbs(struct dm_vm *vm, const struct dm_type *type)
{
    for (; type; type = type->parent) {
        const struct visual_defaults *computed = dm_get_class(vm, type)->native_cache[0];
        if (computed)
            return dm_retain(computed->values[VISUAL_VERBS]);
        const struct dm_proc *proc = type->procs;
        while (proc && !(proc->is_verb && proc->declaration == proc))
            proc = proc->next;
        if (proc)
            break;
    }
    struct dm_list *verbs = dm_list_create(vm, 0);
    visual_list_default_verbs(vm, type, verbs);
    const dm_value tuple = tuple_create(vm, verbs->items, verbs->length);
    dm_release(vm, dm_from_list(verbs));
    return tuple;
}

void derive_name_and_text(struct dm_vm *vm, struct dm_class *class)
{
    struct intern_pool *pool = dm_program_get_pool(vm->program);
    const struct dm_var *name = dm_type_find_var(vm->program, class->type, intern_string(pool, "name"));
    const struct dm_var *text = dm_type_find_var(vm->program, class->type, intern_string(pool, "text"));
    if (name == name->declaration) {
        g_autofree char *derived = g_strdelimit(g_strdup(strrchr(class->type->path, '/') + 1), "_", ' ');
        class->defaults[name->slot] = dm_create_string(vm, derived);
    }
    const struct dm_string *name_text = dm_as_string(class->defaults[name->slot]);
    if (text != text->declaration || !name_text)
        return;
    g_autoptr(GString) plain_name = g_string_new(nullptr);
    dm_append_plain_text(plain_name, name_text->text);
    const size_t length = MIN((size_t)g_utf8_skip[(unsigned char)*plain_name->str], plain_name->len);
    class->defaults[text->slot] = dm_create_string_len(vm, plain_name->str, length);
}

static struct visual_defaults *create_class_defaults(struct dm_vm *vm, struct dm_class *class)
{
    const struct appearance_context *context = get_context(vm);
    const dm_value *built_in_values = context->built_in_defaults->values;
    struct visual_defaults *defaults = allocate_defaults(vm, class->type);
    int alpha = -1;
    for (enum visual_var var = 0; var < VISUAL_FILTERS; var++) {
        const struct dm_var *declared = dm_type_find_var(vm->program, class->type, context->var_names[var]);
        /* A var that the project redeclares is not native, and does not affect the appearance. */
        const bool is_native = declared && !(declared->declaration->node->flags & DM_FLAG_STATIC) &&
                               class->storage[declared->slot] == DM_STORAGE_NATIVE;
        const dm_value initial = is_native ? class->defaults[declared->slot] : built_in_values[var];
        defaults->values[var] =
            initial.bits == built_in_values[var].bits ? dm_retain(initial) : coerce_var(vm, var, initial, &alpha);
    }
    if (alpha >= 0 && defaults->values[VISUAL_ALPHA].bits == built_in_values[VISUAL_ALPHA].bits)
        defaults->values[VISUAL_ALPHA] = dm_from_number((float)alpha);
    defaults->values[VISUAL_VERBS] = create_default_verbs(vm, class->type);
    for (enum visual_var var = 0; var < VISUAL_VAR_COUNT; var++)
        if (defaults->values[var].bits != built_in_values[var].bits)
            defaults->mask |= VAR_BIT(var);
    return defaults;
}

struct visual_defaults *get_class_defaults(struct dm_vm *vm, struct dm_class *class)
{
    if (!class->native_cache[0])
        class->native_cache[0] = create_class_defaults(vm, class);
    return class->native_cache[0];
}

void visual_defaults_release_values(struct dm_vm *vm, struct visual_defaults *defaults)
{
    for (enum visual_var var = 0; var < VISUAL_VAR_COUNT; var++)
        dm_store_owned(vm, &defaults->values[var], (dm_value){});
    dm_store_owned(vm, &defaults->empty_state->key, (dm_value){});
}
