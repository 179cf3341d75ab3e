/* Actions that search across frames and manage breakpoints. */
#include "engine/query/search/watch_condition.h"
#include "tui/debugger/actions/handlers.h"

#include <string.h>

static struct watch_condition *parse_condition(const struct action_context *context)
{
    return watch_condition_parse(timeline_get_world(context->model->timeline), context->argument, context->error);
}

/* Builds the condition directly instead of parsing it, because the id may contain any character. */
enum reaction action_find_verdict_change(const struct action_context *context)
{
    const char *selection = context->model->selection;
    if (!selection) {
        error_set(context->error, "select a sprite first");
        return REACTION_NONE;
    }
    g_autofree char *text = g_strdup_printf("%s changes", selection);
    struct arena *arena = arena_create();
    struct watch_condition condition = {.text = arena_strndup(arena, text, strlen(text)),
                                        .kind = WATCH_VERDICT,
                                        .op = COMPARISON_CHANGES,
                                        .sprite = sprite_tracker_copy(&context->model->tracker),
                                        .arena = arena};
    condition.sprite.name = arena_strndup(arena, selection, strlen(selection));
    playback_start_search(context->playback, g_memdup2(&condition, sizeof condition), context->parameter);
    return REACTION_NONE;
}

enum reaction action_find_condition(const struct action_context *context)
{
    struct watch_condition *condition = parse_condition(context);
    if (condition)
        playback_start_search(context->playback, condition, context->parameter);
    return REACTION_NONE;
}

/* A missing sprite may appear in a later frame, so it only causes a warning. */
enum reaction action_add_breakpoint(const struct action_context *context)
{
    GPtrArray *breakpoints = playback_get_breakpoints(context->playback);
    g_autoptr(watch_condition_type) condition = parse_condition(context);
    g_autoptr(GError) lookup_error = nullptr;
    guint index = breakpoints->len;
    if (!condition)
        return REACTION_NONE;
    if (!g_ptr_array_find_with_equal_func(breakpoints, context->argument, g_str_equal, &index)) {
        index = breakpoints->len;
        g_ptr_array_add(breakpoints, g_strdup(context->argument));
    }
    if (condition->sprite.name &&
        !sprite_tracker_resolve(&condition->sprite, timeline_get_world(context->model->timeline), &lookup_error))
        status_line_show(context->status, COLOR_ROLE_WARNING, "breakpoint %u is set, but currently %s", index + 1,
                         lookup_error->message);
    else
        status_line_show(context->status, COLOR_ROLE_DEFAULT, "breakpoint %u is set; %s runs to it, and %s lists them",
                         index + 1, status_line_get_key_name(context->status, "continue"),
                         status_line_get_key_name(context->status, "breakpoints"));
    return REACTION_NONE;
}

bool require_breakpoints(const struct action_context *context)
{
    return playback_get_breakpoints(context->playback)->len > 0 ||
           error_set(context->error, "there are no breakpoints; %s sets one",
                     status_line_get_key_name(context->status, "break"));
}

enum reaction action_list_breakpoints(const struct action_context *context)
{
    const GArray *bookmarks = playback_get_bookmarks(context->playback);
    const GPtrArray *breakpoints = playback_get_breakpoints(context->playback);
    if (bookmarks->len == 0 && !require_breakpoints(context))
        return REACTION_NONE;
    struct text_document *document = text_document_create(CHARSET_UTF8);
    for (guint i = 0; i < breakpoints->len; i++) {
        struct styled_text *line = &text_document_add_line(document, 0)->styled;
        styled_text_printf(line, TEXT_ROLE_VALUE, "%u  ", i + 1);
        styled_text_append(line, TEXT_ROLE_DEFAULT, breakpoints->pdata[i]);
    }
    styled_text_printf(&text_document_add_line(document, 0)->styled, TEXT_ROLE_DIM,
                       "%s sets a breakpoint, and :delete N or :delete all removes it.",
                       status_line_get_key_name(context->status, "break"));
    struct styled_text *line = bookmarks->len ? &text_document_add_line(document, 0)->styled : nullptr;
    for (guint i = 0; i < bookmarks->len; i++)
        styled_text_printf(line, TEXT_ROLE_DEFAULT, "%s%d",
                           i ? ", " : "Bookmarked frames: ", g_array_index(bookmarks, int, i));
    workspace_open_text_popup(context->workspace, "Breakpoints", document);
    return REACTION_NONE;
}

enum reaction action_delete_breakpoint(const struct action_context *context)
{
    GPtrArray *breakpoints = playback_get_breakpoints(context->playback);
    guint64 number = 0;
    if (g_ascii_strcasecmp(context->argument, "all") == 0) {
        g_ptr_array_set_size(breakpoints, 0);
        status_line_show(context->status, COLOR_ROLE_DEFAULT, "removed all breakpoints");
    } else if (g_ascii_string_to_unsigned(context->argument, 10, 1, breakpoints->len, &number, nullptr)) {
        g_autofree char *text = g_ptr_array_steal_index(breakpoints, (guint)number - 1);
        status_line_show(context->status, COLOR_ROLE_DEFAULT, "removed the breakpoint %s", text);
    } else {
        error_set(context->error, "expected a number from 1 to %u, or all", breakpoints->len);
    }
    return REACTION_NONE;
}

enum reaction action_run_to_breakpoint(const struct action_context *context)
{
    playback_start_breakpoint_scan(context->playback, context->parameter, context->error);
    return REACTION_NONE;
}
