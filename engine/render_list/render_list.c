#include "engine/render_list/render_list.h"

#include "engine/base/task.h"
#include "engine/render_list/render_list_private.h"
#include "engine/render_list/sight/sight.h"

static bool run_passes(struct render_list *list, struct rect area, atom_id subject, GError **error)
{
    uint32_t resolved_count = 0;
    if (!sight_compute(list, error) || !render_list_generate(list, area, subject, &resolved_count, error))
        return false;
    render_list_resolve_floats(list, resolved_count);
    render_list_build_groups(list, resolved_count);
    if (!task_check_canceled(error) || !render_list_sort(list, error) || !task_check_canceled(error) ||
        !render_list_link_targets(list, error))
        return false;
    render_list_apply_viewer_color(list);
    return true;
}

struct render_list *render_list_create(const struct world *world, struct rect area, atom_id subject, GError **error)
{
    struct render_list *list = g_new0(struct render_list, 1);
    list->world = world;
    list->arena = arena_create();
    if (run_passes(list, area, subject, error))
        return list;
    render_list_destroy(list);
    return nullptr;
}

void render_list_destroy(struct render_list *list)
{
    if (!list)
        return;
    g_free(list->sprites);
    g_free(list->roots);
    g_free(list->groups);
    g_free(list->group_exits);
    g_free(list->cycles);
    g_clear_pointer(&list->render_targets, g_hash_table_unref);
    sight_destroy(list->sight);
    arena_destroy(list->arena);
    g_free(list);
}
