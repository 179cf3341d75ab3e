#include "tui/sources/map/runtime_popups.h"

#include "engine/dm/vm/vm.h"
#include "engine/source/byond/runtime/runtime.h"

#include "tui/report/text/value_format.h"
#include <string.h>

enum { MAX_LOG_ENTRIES = 1000, MAX_LISTED_ERRORS = 1000 };

static void append_origin(struct document_line *line, const struct origin *origin)
{
    append_styled_origin(&line->styled, TEXT_ROLE_ORIGIN, origin);
    line->origin = *origin;
}

static void add_text(struct list_popup_items *items, enum text_role role, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(*text ? text : " ", "\n", -1);
    for (char **line = lines; *line; line++)
        styled_text_append(&list_popup_items_add_line(items, 0, nullptr)->styled, role, g_strdelimit(*line, "\t", ' '));
}

/* Adds the last MAX_LOG_ENTRIES log lines and client messages, in the order in which they were written. */
static void add_output(struct list_popup_items *items, const struct runtime_output *output)
{
    const size_t count = output->log_line_count + output->message_count;
    const size_t omitted_count = count - MIN(count, MAX_LOG_ENTRIES);
    if (omitted_count > 0)
        styled_text_printf(&list_popup_items_add_line(items, 0, nullptr)->styled, TEXT_ROLE_DIM,
                           "%zu earlier entries are omitted; `spritescope run` prints all of them", omitted_count);
    for (size_t i = 0, message_index = 0; i < count; i++) {
        const size_t line_index = i - message_index;
        const bool is_message =
            message_index < output->message_count && output->messages[message_index].log_line_count <= line_index;
        if (i >= omitted_count)
            add_text(items, is_message ? TEXT_ROLE_VALUE : TEXT_ROLE_DEFAULT,
                     is_message ? output->messages[message_index].text : output->log_lines[line_index]);
        message_index += is_message;
    }
}

static void add_errors(struct list_popup_items *items, const struct source *source, const struct runtime_output *output)
{
    if (output->error_count > 0)
        styled_text_printf(&list_popup_items_add_line(items, 0, nullptr)->styled, TEXT_ROLE_HEADING,
                           "Runtime errors (%zu)", output->error_count);
    for (size_t i = 0; i < MIN(output->error_count, MAX_LISTED_ERRORS); i++) {
        const struct origin origin = runtime_get_error_origin(source, output->errors[i]);
        struct document_line *line = list_popup_items_add_line(items, 0, nullptr);
        append_origin(line, &origin);
        styled_text_printf(&line->styled, TEXT_ROLE_HIDDEN, ": %s", output->errors[i]->message);
    }
}

enum reaction action_show_log(const struct action_context *context)
{
    static const struct list_popup_kind kind = {.title = "Log"};
    const struct source *source = timeline_get_source(context->model->timeline);
    const int frame = view_model_get_frame(context->model);
    const struct runtime_output output = runtime_get_output(source, frame);
    if (output.log_line_count + output.message_count + output.error_count == 0) {
        status_line_show(context->status, COLOR_ROLE_DEFAULT, "the log is empty up to frame %d", frame);
        return REACTION_NONE;
    }
    struct list_popup_items items = list_popup_items_create();
    add_output(&items, &output);
    add_errors(&items, source, &output);
    items.cursor = items.values->len - 1;
    workspace_open_list_popup(context->workspace, &kind, items);
    return REACTION_NONE;
}

static bool is_same_line(struct source_location a, struct source_location b)
{
    return a.line == b.line && g_strcmp0(a.file, b.file) == 0;
}

enum reaction action_show_stack(const struct action_context *context)
{
    static const struct list_popup_kind kind = {.title = "Call stack"};
    const struct origin origin = get_cursor_origin(context);
    if (!origin.stack) {
        error_set(context->error, "that was not set by a proc, so it has no call stack");
        return REACTION_NONE;
    }
    struct list_popup_items items = list_popup_items_create();
    bool has_found_origin = false;
    for (const struct origin *frame = origin.stack; frame; frame = frame->stack) {
        const bool is_origin = !has_found_origin && is_same_line(frame->location, origin.location);
        if (is_origin)
            items.cursor = items.values->len;
        has_found_origin |= is_origin;
        struct document_line *line = list_popup_items_add_line(&items, 0, nullptr);
        append_origin(line, is_origin ? &origin : frame);
        line->origin.stack = origin.stack;
    }
    workspace_open_list_popup(context->workspace, &kind, items);
    return REACTION_NONE;
}
