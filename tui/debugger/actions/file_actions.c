/* Actions that open the editor, reload the source and export a scene. */
#include "engine/query/export/export.h"
#include "engine/render_list/sprite_lookup.h"
#include "tui/debugger/actions/handlers.h"
#include "tui/debugger/editor.h"
#include "tui/sources/source_ui.h"

struct origin get_cursor_origin(const struct action_context *context)
{
    if (context->workspace->popup)
        return list_popup_get_origin(context->workspace->popup);
    struct origin origin = context->workspace->layout_request.focus == PANE_WHY
                               ? why_pane_get_origin(context->workspace->panes[PANE_WHY])
                               : (struct origin){};
    const struct explanation *explanation = view_model_get_explanation(context->model);
    for (sprite_id id = explanation ? explanation->subject : NO_SPRITE;
         id != NO_SPRITE && origin.kind == ORIGIN_DEFAULT; id = explanation->composed->list->sprites[id].parent)
        origin = render_list_get_origin(explanation->composed->list, id, VAR_NONE);
    return origin;
}

/* An origin override may have the form FILE:LINE. Free the result with g_free. */
static char *get_origin_file(const struct origin *origin, uint32_t *line)
{
    *line = origin->location.line;
    if (origin->kind != ORIGIN_CUSTOM || !origin->detail)
        return g_strdup(origin->location.file);
    g_auto(GStrv) parts = g_regex_split_simple("^(.+?):(\\d{1,9})\\b", origin->detail, 0, 0);
    if (g_strv_length(parts) < 3)
        return g_strdup(origin->location.file);
    *line = (uint32_t)g_ascii_strtoull(parts[2], nullptr, 10);
    return g_strdup(parts[1]);
}

static bool show_origin(const struct action_context *context, const struct origin *origin)
{
    const struct source_ui *ui = source_ui_get(context->model);
    return ui->show_origin && ui->show_origin(context, origin);
}

enum reaction action_open_editor(const struct action_context *context)
{
    const char *directory = timeline_get_source(context->model->timeline)->directory;
    const struct origin origin = get_cursor_origin(context);
    struct source_location location = {};
    g_autofree char *file = get_origin_file(&origin, &location.line);
    if (!file || location.line == 0) {
        if (!show_origin(context, &origin))
            error_set(context->error, "that was not set on a line of a file");
        return REACTION_NONE;
    }
    if (timeline_get_source(context->model->timeline)->is_built_in) {
        error_set(context->error, "the tour is built in, so there is no file to edit");
        return REACTION_NONE;
    }
    g_autofree char *base = g_canonicalize_filename(directory ? directory : ".", nullptr);
    g_autofree char *path = g_canonicalize_filename(file, base);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        if (!show_origin(context, &origin))
            error_set(context->error, "%s is not a file on this disk", file);
        return REACTION_NONE;
    }
    location.file = path;
    g_strfreev(context->workspace->editor_arguments);
    context->workspace->editor_arguments = editor_build_command(location, context->error);
    return context->workspace->editor_arguments ? REACTION_RUN_EDITOR : REACTION_NONE;
}

enum reaction action_reload_source(const struct action_context *context)
{
    reloader_begin(context->reloader);
    return REACTION_NONE;
}

enum reaction action_export_scene(const struct action_context *context)
{
    const char *input_path = context->argument;
    const struct explanation *explanation = view_model_get_explanation(context->model);
    g_autofree char *path = expand_home_path(input_path);
    if (!g_regex_match_simple("\\.ya?ml$", path, G_REGEX_CASELESS, 0))
        error_set(context->error, "a scene's file name must end in .yaml");
    else if (g_file_test(path, G_FILE_TEST_EXISTS))
        error_set(context->error, "%s already exists; choose another name", input_path);
    else if (export_save_file(explanation, path, false, context->error))
        status_line_show(context->status, COLOR_ROLE_GOOD, "saved %s", input_path);
    return REACTION_NONE;
}
