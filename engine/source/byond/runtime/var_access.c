/* Reads the vars of built-in types from C. */
#include "engine/source/byond/runtime/runtime_private.h"

const char *runtime_intern_name(const struct dm_vm *vm, const char *name)
{
    return intern_string(dm_program_get_pool(vm->program), name);
}

dm_value runtime_peek_var(struct dm_vm *vm, dm_value object, const char *name)
{
    if (!dm_as_object(object) || dm_as_object(object)->is_deleted)
        return (dm_value){};
    const dm_value value = dm_get_var(vm, object, runtime_intern_name(vm, name));
    dm_release(vm, value);
    return value;
}

int runtime_get_integer_var(struct dm_vm *vm, dm_value object, const char *name)
{
    return runtime_to_coordinate(dm_to_number(runtime_peek_var(vm, object, name)));
}

int runtime_get_initial_world_integer(struct dm_vm *vm, const char *name)
{
    const struct dm_class *class = dm_as_object(vm->world)->class;
    const struct dm_var *var = dm_type_find_var(vm->program, class->type, runtime_intern_name(vm, name));
    return runtime_to_coordinate(dm_to_number(class->defaults[var->slot]));
}

void runtime_assign_list(struct dm_vm *vm, struct dm_list *list, dm_value value)
{
    if (dm_as_list(value) == list)
        return;
    struct dm_list *items = dm_as_list(value) ? dm_list_copy(vm, dm_as_list(value)) : dm_list_create(vm, 1);
    if (dm_as_object(value))
        dm_list_append(vm, items, value);
    dm_list_cut(vm, list, 0, dm_list_get_length(vm, list));
    for (uint32_t i = 0; i < items->length && !vm->has_error; i++)
        dm_list_append(vm, list, items->items[i]);
    dm_release(vm, dm_from_list(items));
}

bool runtime_parse_size(dm_value value, struct point *size)
{
    if (!dm_as_string(value))
        return false;
    char *end = nullptr;
    const gint64 width = g_ascii_strtoll(dm_as_string(value)->text, &end, 10);
    const gint64 height = g_ascii_tolower(*end) == 'x' ? g_ascii_strtoll(end + 1, nullptr, 10) : 0;
    if (width < 1 || height < 1)
        return false;
    *size = (struct point){(int)MIN(width, LIMIT_COORDINATE), (int)MIN(height, LIMIT_COORDINATE)};
    return true;
}

bool runtime_parse_view(dm_value value, struct point *size)
{
    if (!dm_is_number(value))
        return runtime_parse_size(value, size);
    const int distance = MIN(runtime_to_coordinate(dm_to_number(value)), LIMIT_MAP_SIDE);
    size->x = size->y = MAX(2 * distance + 1, 0);
    return true;
}

struct point runtime_get_world_view(struct dm_vm *vm)
{
    const struct settings defaults = settings_make_default();
    struct point size = {defaults.viewer.view[0], defaults.viewer.view[1]};
    runtime_parse_view(runtime_peek_var(vm, vm->world, "view"), &size);
    return (struct point){MIN(size.x, MAX_VIEW_SIZE), MIN(size.y, MAX_VIEW_SIZE)};
}

void runtime_read_mob_sight(struct dm_vm *vm, struct dm_object *mob, struct viewer_settings *viewer)
{
    const dm_value value = dm_from_object(mob);
    viewer->sight = runtime_get_integer_var(vm, value, "sight") |
                    (runtime_get_integer_var(vm, value, "see_infrared") ? SEE_INFRA : 0);
    viewer->see_in_dark = runtime_get_integer_var(vm, value, "see_in_dark");
    viewer->see_invisible = runtime_get_integer_var(vm, value, "see_invisible");
}
