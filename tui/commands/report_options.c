#include "tui/commands/report_options.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>

bool read_report_format(const struct command_context *context, enum report_format *format, GError **error)
{
    const char *text = options_get_value(context->options, OPTION_FORMAT);
    const bool is_json = command_is_json(context);
    if (is_json && text && strcmp(text, "json") != 0)
        return set_usage_error(error, "--json and --format %s specify different formats", text);
    if (is_json || g_strcmp0(text, "json") == 0)
        *format = FORMAT_JSON;
    else
        *format = g_strcmp0(text, "github") == 0 ? FORMAT_GITHUB : FORMAT_TEXT;
    return true;
}

struct check_rules *read_ignore_rule_options(const struct command_options *options, const char *source_path,
                                             GError **error)
{
    const char *preset = options_get_value(options, OPTION_PRESET);
    g_autofree char *path = options_has(options, OPTION_RULES) ? g_strdup(options_get_value(options, OPTION_RULES))
                            : source_path                      ? check_rules_find_file(source_path)
                                                               : nullptr;
    struct check_rules *rules = check_rules_create();
    if ((!preset || check_rules_add_preset(rules, preset, (struct source_location){}, error)) &&
        (!path || check_rules_read(rules, path, error)))
        return rules;
    check_rules_destroy(rules);
    return nullptr;
}

/* GitHub discards a summary of more than 1 MiB. The remainder is for the headings and the counts of all
 * the runs of one step. */
enum { MAX_ENTRY_BYTES = 1000 * 1000 };

/* An indented code block has no closing delimiter, so no text can end it. */
static void append_code_lines(GString *markdown, const char *entry)
{
    g_auto(GStrv) lines = g_strsplit(entry, "\n", -1);
    for (char **line = lines; *line; line++)
        if (**line)
            g_string_append_printf(markdown, "    %s\n", *line);
}

static GString *format_summary(const char *command_name, const GPtrArray *entries, size_t existing_bytes)
{
    GString *markdown = g_string_new(nullptr);
    g_string_printf(markdown, "\n### spritescope %s\n\n", command_name);
    for (guint i = 0; i < entries->len; i++) {
        const size_t length = markdown->len;
        append_code_lines(markdown, entries->pdata[i]);
        if (existing_bytes + markdown->len > MAX_ENTRY_BYTES) {
            g_string_append_printf(g_string_truncate(markdown, length), "\nThe log of this step has %u more.\n",
                                   entries->len - i);
            break;
        }
    }
    return markdown;
}

bool step_summary_append(const char *command_name, const GPtrArray *entries, GError **error)
{
    const char *path = g_getenv("GITHUB_STEP_SUMMARY");
    if (!path || !*path || entries->len == 0)
        return true;
    GStatBuf status;
    g_autoptr(GString) markdown =
        format_summary(command_name, entries, g_stat(path, &status) == 0 ? (size_t)status.st_size : 0);
    FILE *file = fopen(path, "a");
    const bool is_written = file && fputs(markdown->str, file) != EOF;
    return (file && fclose(file) == 0 && is_written) ||
           error_set_at(error, (struct source_location){.file = path}, "the step summary cannot be written: %s",
                        g_strerror(errno));
}

bool options_select_one_map(const struct command_options *options)
{
    return options->source.map.name || options->source.view.around.is_set || options->source.view.eye.is_set ||
           options_has(options, OPTION_SET);
}
