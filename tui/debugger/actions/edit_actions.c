/* Actions that apply fixes, set vars and undo edits. */
#include "engine/base/task.h"
#include "engine/query/project_edits.h"
#include "tui/debugger/actions/handlers.h"
#include "tui/debugger/reload/reload.h"
#include "tui/report/why/fix_report.h"
#include "tui/view_model/navigate.h"

#include <string.h>

static const struct edits *get_edits(const struct action_context *context)
{
    return timeline_get_source(context->model->timeline)->edits;
}

/* Editing a var that the simulation step reads recomputes every frame up to the current one, so it can be canceled. */
static bool truncate_edits(const struct action_context *context, size_t count, GError **error)
{
    task_set_label("undoing the edit…");
    const bool succeeded = timeline_undo_edits(context->model->timeline, count, error);
    task_set_label(nullptr);
    GArray *spans = context->model->fix_spans;
    while (spans->len > 0 &&
           g_array_index(spans, struct edit_span, spans->len - 1).end > edits_get_count(get_edits(context)))
        g_array_set_size(spans, spans->len - 1);
    return succeeded;
}

/* Applies all of the edits in `lines`, one per line, or none. */
static bool apply_edits(const struct action_context *context, const char *lines, GError **error)
{
    g_auto(GStrv) texts = g_strsplit(lines, "\n", 0);
    struct edit_span span = {.first = edits_get_count(get_edits(context))};
    size_t added_count;
    task_set_label("applying the edit…");
    const bool succeeded =
        timeline_add_edits(context->model->timeline, (const char *const *)texts, &added_count, error);
    task_set_label(nullptr);
    if (!succeeded) {
        timeline_undo_edits(context->model->timeline, span.first, nullptr);
        return false;
    }
    span.end = edits_get_count(get_edits(context));
    g_array_append_val(context->model->fix_spans, span);
    g_autofree char *joined = g_strjoinv(", ", texts);
    status_line_show(context->status, COLOR_ROLE_GOOD, "%s undoes %s",
                     status_line_get_key_name(context->status, "undo"), joined);
    return true;
}

static bool apply_fix(void *context, const char *value, GError **error)
{
    return apply_edits(context, value, error);
}

static const struct list_popup_kind FIXES_POPUP = {"Fixes", "try it", apply_fix, true};

static char *join_fix_edits(const struct fix *fix)
{
    GString *lines = g_string_new(nullptr);
    for (size_t i = 0; i < fix->edit_count; i++)
        g_string_append_printf(lines, "%s%s", i > 0 ? "\n" : "", fix->edits[i].text);
    return g_string_free(lines, FALSE);
}

static void show_fixes_popup(const struct action_context *context, const struct fix_list *fixes)
{
    struct list_popup_items items = list_popup_items_create();
    fix_report_append_lines(items.document, view_model_get_explanation(context->model), fixes);
    for (size_t i = 0; i < fixes->count; i++)
        g_ptr_array_add(items.values, join_fix_edits(&fixes->items[i]));
    workspace_open_list_popup(context->workspace, &FIXES_POPUP, items);
}

static void find_fixes(const struct action_context *context)
{
    const struct explanation *explanation = navigate_require_explanation(context->model, context->error);
    if (!explanation)
        return;
    const struct fix_list *fixes = nullptr;
    task_set_label("looking for fixes…");
    while (!fixes && !task_is_canceled())
        fixes = view_model_search_fixes(context->model);
    task_set_label(nullptr);
    if (!fixes)
        return;
    if (fixes->count > 1) {
        show_fixes_popup(context, fixes);
    } else if (fixes->count == 1) {
        g_autofree char *lines = join_fix_edits(&fixes->items[0]);
        apply_edits(context, lines, context->error);
    } else {
        status_line_show(context->status, COLOR_ROLE_DEFAULT, "%s",
                         explanation->verdict.kind == VERDICT_VISIBLE ? "it is already fully visible"
                                                                      : "no fix was found; :set changes any var");
    }
}

/* If the fixes popup is already open, applies the fix at its cursor. */
enum reaction action_apply_fix(const struct action_context *context)
{
    struct pane *popup = g_steal_pointer(&context->workspace->popup);
    playback_pause(context->playback);
    if (popup && popup->title == FIXES_POPUP.title)
        popup->ops->activate(popup, context->error);
    else
        find_fixes(context);
    g_clear_pointer(&popup, pane_destroy);
    return REACTION_NONE;
}

/* Returns the `NAME=VALUE` texts of the macro overrides. Free with g_strfreev. */
static char **list_macro_overrides(const struct action_context *context)
{
    const char *lines = reloader_get_options(context->reloader)->map.macro_overrides;
    return g_strsplit(lines ? lines : "", "\n", -1);
}

/* A macro applies as the code is read, so the source is reopened. `lines` replaces all overrides. */
static bool replace_macro_overrides(const struct action_context *context, const char *lines)
{
    struct source_options options = *reloader_get_options(context->reloader);
    g_autofree char *path = g_strdup(timeline_get_source(context->model->timeline)->path);
    options.map.macro_overrides = *lines ? g_intern_string(lines) : nullptr;
    return reloader_open_in_project(context->reloader, path, options, context->error);
}

/* Returns the text before the equals sign of `edit`. Free with g_free. */
static char *copy_edit_target(const char *edit)
{
    return g_strstrip(g_strndup(edit, strcspn(edit, "=")));
}

/* An argument without a value removes the override of the macro `name`. */
static void override_macro(const struct action_context *context, const char *name)
{
    g_auto(GStrv) overrides = list_macro_overrides(context);
    g_autoptr(GString) lines = g_string_new(nullptr);
    bool was_overridden = false;
    for (char **override = overrides; *override; override++) {
        g_autofree char *target = copy_edit_target(*override);
        if (g_str_equal(target, name))
            was_overridden = true;
        else
            g_string_append_printf(lines, "%s%s", lines->len ? "\n" : "", *override);
    }
    const char *suffix = context->argument + strcspn(context->argument, "=");
    if (suffix[strspn(suffix, "= ")]) {
        g_string_append_printf(lines, "%s%s", lines->len ? "\n" : "", context->argument);
        if (replace_macro_overrides(context, lines->str))
            status_line_show(context->status, COLOR_ROLE_GOOD, ":set %s= undoes %s", name, context->argument);
    } else if (!was_overridden) {
        error_set(context->error, "%s has no override to remove; :set %s=VALUE adds one", name, name);
    } else if (replace_macro_overrides(context, lines->str)) {
        status_line_show(context->status, COLOR_ROLE_DEFAULT, "restored %s", name);
    }
}

enum reaction action_set_var(const struct action_context *context)
{
    struct view_model *model = context->model;
    const bool is_short = edit_lacks_sprite_name(context->argument);
    g_autofree char *name = copy_edit_target(context->argument);
    if (is_short && g_ascii_isupper(*name) && var_find(SCOPE_ATOM, name) == VAR_NONE &&
        timeline_has_project_code(model->timeline)) {
        override_macro(context, name);
        return REACTION_NONE;
    }
    if (is_short && !navigate_require_explanation(model, context->error))
        return REACTION_NONE;
    g_autofree char *text =
        is_short ? g_strconcat(model->selection, ".", context->argument, nullptr) : g_strdup(context->argument);
    apply_edits(context, text, context->error);
    return REACTION_NONE;
}

enum reaction action_hide_types(const struct action_context *context)
{
    const char *names = context->argument;
    struct atom_identity identity;
    if (!names) {
        const struct explanation *explanation = navigate_require_explanation(context->model, context->error);
        if (!explanation)
            return REACTION_NONE;
        if (!world_identify_atom(&explanation->composed->world, explanation->path.atom, &identity)) {
            error_set(context->error, "the selection has no type");
            return REACTION_NONE;
        }
        names = identity.type;
    }
    g_autofree char *text = hidden_types_format_edit(context->model->timeline, names, context->error);
    if (text)
        apply_edits(context, text, context->error);
    return REACTION_NONE;
}

void complete_edit(struct completion *completion)
{
    const char *dot = strrchr(completion->word, '.');
    if (strchr(completion->word, '='))
        return;
    if (dot)
        completion->word = dot + 1;
    else
        complete_sprites(completion);
    for (enum var var = 0; var < VAR_COUNT; var++) {
        g_autofree char *candidate = g_strconcat(var_get_name(var), "=", nullptr);
        if (dot || var_get_scope(var) <= SCOPE_ATOM)
            completion_add_candidate(completion, candidate);
    }
}

enum reaction action_undo_edit(const struct action_context *context)
{
    const GArray *spans = context->model->fix_spans;
    const size_t count = edits_get_count(get_edits(context));
    if (count == 0) {
        status_line_show(context->status, COLOR_ROLE_DEFAULT, "there is no edit to undo");
        return REACTION_NONE;
    }
    const struct edit_span last =
        spans->len > 0 ? g_array_index(spans, struct edit_span, spans->len - 1) : (struct edit_span){};
    const size_t first = last.end == count ? last.first : count - 1;
    status_line_show(context->status, COLOR_ROLE_DEFAULT, "undid %s%s", edits_get_text(get_edits(context), first),
                     first + 1 < count ? " and the rest of its fix" : "");
    truncate_edits(context, first, context->error);
    return REACTION_NONE;
}

/* Adds a line with the command-line option that makes the edit `text`, quoted for a shell. */
static void append_edit_option(struct text_document *document, const char *text)
{
    static const char SHELL_SAFE_CHARACTERS[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.,:/@=+-";
    const bool has_option = g_str_has_prefix(text, EYE_EDIT_OPTION " ") || g_str_has_prefix(text, HIDE_EDIT_OPTION " ");
    const char *value = has_option ? strchr(text, ' ') + 1 : text;
    g_autofree char *option = has_option ? g_strndup(text, (size_t)(value - text)) : g_strdup("--set ");
    g_autofree char *quoted = value[strspn(value, SHELL_SAFE_CHARACTERS)] ? g_shell_quote(value) : g_strdup(value);
    struct styled_text *line = &text_document_add_line(document, 0)->styled;
    styled_text_append(line, TEXT_ROLE_DIM, option);
    styled_text_append(line, TEXT_ROLE_VALUE, quoted);
}

enum reaction action_list_edits(const struct action_context *context)
{
    const struct edits *edits = get_edits(context);
    g_auto(GStrv) overrides = list_macro_overrides(context);
    if (edits_get_count(edits) == 0 && !*overrides) {
        status_line_show(context->status, COLOR_ROLE_DEFAULT, "there are no edits");
        return REACTION_NONE;
    }
    struct text_document *document = text_document_create(CHARSET_UTF8);
    for (char **override = overrides; *override; override++)
        append_edit_option(document, *override);
    for (size_t i = 0; i < edits_get_count(edits); i++)
        append_edit_option(document, edits_get_text(edits, i));
    workspace_open_text_popup(context->workspace, "Edits", document);
    return REACTION_NONE;
}

enum reaction action_reset_modifications(const struct action_context *context)
{
    const bool has_macro_overrides = reloader_get_options(context->reloader)->map.macro_overrides != nullptr;
    if (has_macro_overrides && !replace_macro_overrides(context, ""))
        return REACTION_NONE;
    const bool has_edits = edits_get_count(get_edits(context)) > 0;
    const bool is_modified = has_macro_overrides || has_edits || !draw_overrides_is_empty(&context->model->overrides);
    status_line_show(context->status, COLOR_ROLE_DEFAULT, "the picture is %s the source has it",
                     is_modified ? "restored to how" : "already as");
    draw_overrides_clear(view_model_edit_overrides(context->model));
    if (has_edits)
        truncate_edits(context, 0, context->error);
    return REACTION_NONE;
}
