/* Actions that show the help and the warnings. */
#include "tui/debugger/actions/handlers.h"
#include "tui/sources/source_ui.h"
#include "tui/term/unicode_width.h"

#include <string.h>

enum { KEYS_WIDTH = 16, HELP_WIDTH = 42, MAX_WARNINGS_PER_KIND = 100 };

/* The key that opens a popup also closes it. */
static bool close_if_open(const struct action_context *context, const char *title)
{
    const bool is_open = context->workspace->popup && strcmp(context->workspace->popup->title, title) == 0;
    workspace_close_popup(context->workspace);
    return is_open;
}

static struct styled_text *add_line(struct text_document *document)
{
    return &text_document_add_line(document, 0)->styled;
}

static struct styled_text *add_entry(struct text_document *document, const char *keys, const char *help)
{
    struct styled_text *line = add_line(document);
    styled_text_append(line, TEXT_ROLE_VALUE, keys);
    styled_text_append_spaces(line, MAX(KEYS_WIDTH - glyphs_get_width(keys), 1));
    styled_text_append(line, TEXT_ROLE_DEFAULT, help);
    return line;
}

static void add_action(struct text_document *document, const struct keymap *keymap, const struct action *action,
                       const char *help)
{
    g_autofree char *keys = keymap_format_keys(keymap, action);
    struct styled_text *line = add_entry(document, keys, help);
    styled_text_append_spaces(line, MAX(HELP_WIDTH - glyphs_get_width(help), 1));
    styled_text_printf(line, TEXT_ROLE_DIM, ":%s", action->name);
    if (action->argument)
        styled_text_printf(line, TEXT_ROLE_DIM, " %s", action->argument);
}

static void add_group(struct text_document *document, const struct keymap *keymap, const struct action_group *group)
{
    styled_text_append(add_line(document), TEXT_ROLE_HEADING, group->title);
    g_autoptr(GPtrArray) actions = action_list_by_group(group);
    for (guint i = 0; i < actions->len; i++) {
        const struct action *action = actions->pdata[i];
        add_action(document, keymap, action, action->help);
    }
    add_line(document);
}

static const struct pane_help pane_helps[PANE_COUNT] = {
    [PANE_SCREEN] = {"the selection is outlined, and its hidden pixels hatched",
                     "move the pixel cursor; so do all arrows", "select what is there, then what is under"},
    [PANE_LIST] = {"every sprite in draw order, from back to front", "select the next sprite", "go to what hides it"},
    [PANE_TRACE] = {"how floating layers and planes were resolved", "select the next sprite",
                    "go to the sprite that gave the value"},
    [PANE_GROUPS] = {"what is drawn together, and what left its group", "select the next row",
                     "go to what the row points to"},
    [PANE_WINDOWS] = {"each object against the game, plot and kill windows", "select the next object",
                      "go to what hides it"},
    [PANE_WHY] = {"what hides the selection, and by which rule", "next line", "go to the line's cause"},
};

static void add_pane_help(struct text_document *document, const struct action_context *context)
{
    const enum pane_id pane = context->workspace->layout_request.focus;
    const struct pane_help *overrides = source_ui_get(context->model)->pane_helps;
    const struct pane_help *pane_help = overrides && overrides[pane].purpose ? &overrides[pane] : &pane_helps[pane];
    struct styled_text *heading = add_line(document);
    styled_text_append(heading, TEXT_ROLE_HEADING, context->workspace->panes[pane]->title);
    styled_text_printf(heading, TEXT_ROLE_DEFAULT, ": %s", pane_help->purpose);
    add_action(document, context->keymap, action_get_by_name("down"), pane_help->down_help);
    if (pane_help->open_help)
        add_action(document, context->keymap, action_get_by_name("open"), pane_help->open_help);
    g_autoptr(GPtrArray) actions = action_list_by_prefix("");
    for (guint i = 0; i < actions->len; i++) {
        const struct action *action = actions->pdata[i];
        if (action->panes & PANE_BIT(pane))
            add_action(document, context->keymap, action, action->help);
    }
    add_line(document);
}

enum reaction action_show_help(const struct action_context *context)
{
    if (close_if_open(context, "Help"))
        return REACTION_NONE;
    struct text_document *document = text_document_create(CHARSET_UTF8);
    add_pane_help(document, context);
    for (const struct action_group *group = action_groups; group->title; group++)
        add_group(document, context->keymap, group);
    styled_text_append(add_line(document), TEXT_ROLE_HEADING, "Prompts");
    add_entry(document, "Tab S-Tab", "complete; again for the next choice");
    add_entry(document, "Up Down", "earlier lines that start with what is typed");
    add_entry(document, "C-a C-e C-w C-u", "edit as in a shell; Escape cancels");
    add_line(document);
    styled_text_append(add_line(document), TEXT_ROLE_HEADING, "Mouse");
    add_entry(document, "click", "select a row or a pixel; again for the sprite under it");
    add_entry(document, "drag", "pan the picture, move a border, or go along the timeline");
    add_entry(document, "wheel", "scroll, or zoom the picture");
    add_line(document);
    styled_text_append(add_line(document), TEXT_ROLE_DIM,
                       "Keys and colors are set in ~/.config/spritescope/config.ini.");
    workspace_open_text_popup(context->workspace, "Help", document);
    return REACTION_NONE;
}

enum reaction action_show_warnings(const struct action_context *context)
{
    if (close_if_open(context, "Warnings"))
        return REACTION_NONE;
    const struct warnings *warnings = timeline_get_source(context->model->timeline)->warnings;
    if (warnings_get_count(warnings) == 0) {
        status_line_show(context->status, COLOR_ROLE_DEFAULT, "there are no warnings");
        return REACTION_NONE;
    }
    g_auto(GStrv) lines = warnings_format_summary(warnings, MAX_WARNINGS_PER_KIND);
    struct text_document *document = text_document_create(CHARSET_UTF8);
    for (char **line = lines; *line; line++)
        styled_text_append(add_line(document), TEXT_ROLE_DEFAULT, *line);
    workspace_open_text_popup(context->workspace, "Warnings", document);
    return REACTION_NONE;
}
