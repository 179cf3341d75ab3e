#include "engine/query/check/unread_input.h"
#include "engine/query/search/frame_search.h"
#include "tui/commands/command.h"
#include "tui/report/json_encode.h"

static bool choose_end_frame(const struct command_context *context, int start_frame, int *end_frame, GError **error)
{
    const bool is_backward = options_has(context->options, OPTION_BACK);
    if (!options_has(context->options, OPTION_TO)) {
        *end_frame = is_backward ? 0 : frame_search_get_default_end(context->timeline, start_frame);
        return true;
    }
    *end_frame = MIN(context->options->to_frame, timeline_get_frame_count(context->timeline) - 1);
    if (is_backward ? *end_frame <= start_frame : *end_frame >= start_frame)
        return true;
    return set_usage_error(error, "--to %d is %s frame %d; %s --back", *end_frame, is_backward ? "after" : "before",
                           start_frame, is_backward ? "omit" : "add");
}

static enum search_status run_search(struct frame_search *search, struct progress_line *progress, GError **error)
{
    enum search_status status;
    while ((status = frame_search_step(search, error)) == SEARCH_RUNNING)
        progress_line_report(progress, "searching", frame_search_get_progress(search));
    progress_line_clear(progress);
    return status;
}

/* Free with g_free. */
static char *format_watch_value(const struct watch_condition *condition, const struct watch_value *value)
{
    GString *text = g_string_new(nullptr);
    watch_condition_format_value(text, condition, value);
    return g_string_free(text, false);
}

static void print_json(const struct command_context *context, const struct watch_condition *condition,
                       const struct frame_search_hit *hit)
{
    g_autofree char *before =
        hit && condition->op == COMPARISON_CHANGES ? format_watch_value(condition, &hit->previous) : nullptr;
    g_autofree char *current = hit ? format_watch_value(condition, &hit->current) : nullptr;
    output_write_json(context->output, json_pack("{so so* so*}", "frame", hit ? json_integer(hit->frame) : json_null(),
                                                 "before", before ? encode_string(before) : nullptr, "value",
                                                 current ? encode_string(current) : nullptr));
}

static void append_hit(struct styled_text *line, const struct watch_condition *condition,
                       const struct frame_search_hit *hit)
{
    g_autofree char *current = format_watch_value(condition, &hit->current);
    styled_text_append(line, TEXT_ROLE_DEFAULT, "Frame ");
    styled_text_printf(line, TEXT_ROLE_NAME, "%d", hit->frame);
    styled_text_printf(line, TEXT_ROLE_DEFAULT, ": %s", condition->text);
    if (condition->op == COMPARISON_CHANGES) {
        g_autofree char *before = format_watch_value(condition, &hit->previous);
        styled_text_append(line, TEXT_ROLE_DEFAULT, ", from ");
        styled_text_append(line, TEXT_ROLE_VALUE, before);
        styled_text_append(line, TEXT_ROLE_DEFAULT, " to ");
        styled_text_append(line, TEXT_ROLE_VALUE, current);
    } else if (condition->op != COMPARISON_EQUAL && condition->kind != WATCH_CAUSE && condition->kind != WATCH_FLAG) {
        styled_text_append(line, TEXT_ROLE_DEFAULT, "; it is ");
        styled_text_append(line, TEXT_ROLE_VALUE, current);
    }
    styled_text_append(line, TEXT_ROLE_DEFAULT, ".");
}

static void print_text(const struct command_context *context, const struct watch_condition *condition,
                       const struct frame_search_hit *hit, int start_frame, int end_frame)
{
    struct styled_text line = styled_text_create(context->output->charset);
    if (hit)
        append_hit(&line, condition, hit);
    else if (start_frame == end_frame)
        styled_text_printf(&line, TEXT_ROLE_DEFAULT, "Not found: there is no frame %s %d to search.",
                           options_has(context->options, OPTION_BACK) ? "before" : "after", start_frame);
    else
        styled_text_printf(&line, TEXT_ROLE_DEFAULT, "Not found: \"%s\" is true in no frame from %d to %d.",
                           condition->text, end_frame > start_frame ? start_frame + 1 : start_frame - 1, end_frame);
    output_write_line(context->output, &line);
    styled_text_destroy(&line);
}

/* "Not found" is an answer only about a source that was read. */
static bool require_complete_input(const struct command_context *context, const struct watch_condition *condition,
                                   GError **error)
{
    const struct load_problem *problem =
        unread_input_find(context->timeline, condition->kind != WATCH_VAR && condition->kind != WATCH_NUMBER);
    return !problem || error_set_at(error, problem->at, "%s; a match may therefore be undetected", problem->message);
}

static bool run_find(const struct command_context *context, GError **error)
{
    const int start_frame = timeline_get_world(context->timeline)->frame;
    int end_frame;
    g_autoptr(watch_condition_type) condition =
        watch_condition_parse(timeline_get_world(context->timeline), context->argument, error);
    if (!condition || !choose_end_frame(context, start_frame, &end_frame, error))
        return false;
    struct frame_search *search = frame_search_create(context->timeline, condition, start_frame, end_frame);
    enum search_status status = run_search(search, context->progress, error);
    if (status == SEARCH_EXHAUSTED && !require_complete_input(context, condition, error))
        status = SEARCH_FAILED;
    const struct frame_search_hit *hit = status == SEARCH_FOUND ? frame_search_get_result(search) : nullptr;
    if (status != SEARCH_FAILED && command_is_json(context))
        print_json(context, condition, hit);
    else if (status != SEARCH_FAILED)
        print_text(context, condition, hit, start_frame, end_frame);
    if (status == SEARCH_EXHAUSTED)
        command_raise_exit_status(context, EXIT_NEGATIVE);
    frame_search_destroy(search);
    return status != SEARCH_FAILED;
}

const struct command FIND_COMMAND = {
    .name = "find",
    .argument = "CONDITION",
    .summary = "the next frame at which a condition is true",
    .details = "The search starts next to --frame, and exits with 1 if it finds nothing.\n\n"
               "    hero is hidden       also partial, visible, a cause, horizontal, vertical\n"
               "    hero changes         its verdict\n"
               "    hero.layer changes   any var; also pixel 3,4 changes\n"
               "    hero.x > 100         also == != < <= >=; in an AGI game room == 12, v30 > 2\n\n"
               "    spritescope find tour \"cat changes\"\n",
    .options = OPTIONS_FIND | OPTIONS_RANGE,
    .run = run_find,
};
