/* The debugger's actions for a map, which replace it with another level or map. */
#include "engine/source/byond/map_list.h"
#include "engine/source/byond/static_map/static_map.h"
#include "tui/sources/source_ui.h"
#include "tui/view_model/initial_view.h"

#include <string.h>

static const struct dm_project *get_project(const struct action_context *context)
{
    return map_get_project(timeline_get_source(context->model->timeline));
}

static bool require_project(const struct action_context *context)
{
    return (get_project(context) && get_project(context)->path) ||
           error_set(context->error, "this source is not a map of a project");
}

static bool open_numbered_map(void *context, const char *number, [[maybe_unused]] GError **error)
{
    action_run(context, action_get_by_name("map"), number);
    return true;
}

static enum reaction action_list_maps(const struct action_context *context)
{
    static const struct list_popup_kind kind = {"Maps", "open it", open_numbered_map, false};
    const struct dm_project *project = get_project(context);
    const char *current_name = timeline_get_source(context->model->timeline)->map_file_name;
    g_autoptr(GPtrArray) maps = map_list_create(project);
    if (maps->len == 0) {
        error_set(context->error, "the project's directory contains no map");
        return REACTION_NONE;
    }
    struct list_popup_items items = list_popup_items_create();
    for (guint i = 0; i < maps->len; i++) {
        const char *name = project_get_relative_name(project, maps->pdata[i]);
        const bool is_current = strcmp(name, current_name) == 0;
        g_autofree char *number = g_strdup_printf("%u", i + 1);
        struct styled_text *line = &list_popup_items_add_line(&items, 0, number)->styled;
        styled_text_printf(line, TEXT_ROLE_VALUE, "%3s%s ", number, is_current ? "*" : " ");
        styled_text_append(line, is_current ? TEXT_ROLE_NAME : TEXT_ROLE_DEFAULT, name);
        items.cursor = is_current ? i : items.cursor;
    }
    workspace_open_list_popup(context->workspace, &kind, items);
    return REACTION_NONE;
}

/* Returns the path of the map that `text` names or numbers. Free with g_free. */
static char *choose_map(const struct dm_project *project, const char *text, GError **error)
{
    g_autoptr(GPtrArray) maps = text[strspn(text, G_CSET_DIGITS)] ? nullptr : map_list_create(project);
    guint64 number = 0;
    if (maps && maps->len > 0 && g_ascii_string_to_unsigned(text, 10, 1, maps->len, &number, nullptr))
        return g_strdup(maps->pdata[number - 1]);
    return map_list_choose(project, text, error);
}

static enum reaction action_open_map(const struct action_context *context)
{
    const struct dm_project *project = get_project(context);
    g_autofree char *path = choose_map(project, context->argument, context->error);
    if (!path)
        return REACTION_NONE;
    struct source_options options = *reloader_get_options(context->reloader);
    options.map.project = project->path;
    options.map.name = nullptr;
    options.view.level = 0;
    options.view.around.is_set = false;
    if (!reloader_open_in_project(context->reloader, path, options, context->error))
        return REACTION_NONE;
    workspace_close_popup(context->workspace);
    view_model_select_id(context->model, nullptr);
    initial_view_choose(context->model);
    return REACTION_NONE;
}

static bool open_level(const struct action_context *context, int level)
{
    struct source_options options = *reloader_get_options(context->reloader);
    options.view.level = level;
    return reloader_open_in_project(context->reloader, timeline_get_source(context->model->timeline)->path, options,
                                    context->error);
}

static bool is_map(const struct view_model *model)
{
    return map_get_project(timeline_get_source(model->timeline)) != nullptr;
}

static const struct action ACTIONS[] = {
    ACTION("maps", "m", "list the maps of the project", .run = action_list_maps, .precondition = require_project),
    ACTION("map", "M", "open another map of the project", .run = action_open_map, .precondition = require_project,
           .busy_message = "opening the map…", .argument = "NAME", .prompt = "Open map: ", .preserves_popup = true),
    {0},
};

const struct source_ui MAP_UI = {
    .matches = is_map,
    .action_group = "Picture",
    .actions = ACTIONS,
    .open_level = open_level,
};
