#include "tui/commands/command_options.h"

#include "engine/base/spelling_match.h"
#include "engine/base/text.h"
#include "tui/term/terminal_capabilities.h"
#include "tui/term/terminal_palette.h"

#include <limits.h>
#include <string.h>

enum { DEFAULT_RADIUS = 7, MAX_SCALE = 64 };

#define INTEGER(member, min_value, max_value) \
    .offset = offsetof(struct command_options, member), .type = OPTION_TYPE_INTEGER, min_value, max_value

static const struct option_spec COMMAND_OPTION_SPECS[OPTION_COUNT] = {
    [OPTION_AGAINST] = {"against", 0, OPTIONS_WHY, "SPRITE",
                        .summary = "report which of the two is drawn later, and why"},
    [OPTION_PATCH] = {"patch", 0, OPTIONS_WHY, "TARGET", .summary = "print a fix as a patch", .choices = "map or code"},
    [OPTION_FIX] = {"fix", 0, OPTIONS_WHY, "N", .summary = "which fix --patch prints", INTEGER(fix_number, 1, INT_MAX)},
    [OPTION_ALL] = {"all", 0, OPTIONS_LIST, nullptr, .summary = "also list what has nothing to draw, and why"},
    [OPTION_OUTPUT] = {"output", 'o', OPTIONS_OUTPUT, "FILE", .summary = "the file to write; for diff, a directory"},
    [OPTION_FORCE] = {"force", 0, OPTIONS_FORCE, nullptr, .summary = "replace the file if it exists"},
    [OPTION_SCREEN] = {"screen", 0, OPTIONS_RENDER, "KIND", .summary = "which screen", .choices = "visual or priority"},
    [OPTION_SCALE] = {"scale", 0, OPTIONS_RENDER, "N", .summary = "write each pixel as N by N",
                      INTEGER(scale, 1, MAX_SCALE)},
    [OPTION_ANIMATE] = {"animate", 0, OPTIONS_RENDER, nullptr, .summary = "write the frames as one animated PNG"},
    [OPTION_BACK] = {"back", 0, OPTIONS_FIND, nullptr, .summary = "search backwards"},
    [OPTION_TO] = {"to", 0, OPTIONS_RANGE, "N", .summary = "the frame to stop at", INTEGER(to_frame, 0, INT_MAX)},
    [OPTION_FRAMES] = {"frames", 0, OPTIONS_RECORD, "N", .summary = "how many frames, from frame 0",
                       INTEGER(frame_count, 1, INT_MAX)},
    [OPTION_COMPILE_ONLY] = {"compile-only", 0, OPTIONS_RUN_COMMAND, nullptr,
                             .summary = "compile every proc, report the errors, and stop"},
    [OPTION_SAVE_FILES] = {"save-files", 0, OPTIONS_RUN_COMMAND, "DIR",
                           .summary = "write there the files that the code wrote"},
    [OPTION_VERIFY] = {"verify", 0, OPTIONS_REPLAY, nullptr, .summary = "check each frame against its digest"},
    [OPTION_COMPARE] = {"compare", 0, OPTIONS_CAPTURE, nullptr,
                        .summary = "compare each frame with the game's own pixels"},
    [OPTION_PRESET] = {"preset", 0, OPTIONS_COMMON, "NAME", .summary = "built-in ignore rules and hidden types",
                       .choices = "ss13"},
    [OPTION_REVISION] = {"revision", 0, OPTIONS_DIFF, "REV",
                         .summary = "compare that git revision with the working tree"},
    [OPTION_RULES] = {"rules", 0, OPTIONS_REPORT, "FILE", .summary = "ignore rules, instead of the nearest file"},
    [OPTION_TIES] = {"ties", 0, OPTIONS_CHECK, nullptr, .summary = "report ties on maps too"},
    [OPTION_TYPES] = {"types", 0, OPTIONS_CHECK, "PATH", .summary = "run the project, and check each subtype"},
    [OPTION_BASELINE] = {"baseline", 0, OPTIONS_CHECK, "FILE",
                         .summary = "report only the findings that are not in it"},
    [OPTION_WRITE_BASELINE] = {"write-baseline", 0, OPTIONS_CHECK, "FILE",
                               .summary = "write the current findings to it"},
    [OPTION_FAIL_ON] = {"fail-on", 0, OPTIONS_CHECK, "KIND,...",
                        .summary = "exit with 1 only for: hidden, a cause, tie, none"},
    [OPTION_FORMAT] = {"format", 0, OPTIONS_REPORT, "FORMAT", .summary = "how to print findings",
                       .choices = "text, json or github"},
    [OPTION_SELECT] = {"select", 0, OPTIONS_DEBUGGER, "SPRITE", .summary = "open the debugger on that sprite"},
    [OPTION_GRAPHICS] = {"graphics", 0, OPTIONS_DEBUGGER, "HOW", .summary = "pictures", .choices = GRAPHICS_VALUES},
    [OPTION_JSON] = {"json", 0, OPTIONS_BATCH, nullptr, .summary = "answer with one JSON object"},
    [OPTION_WARNINGS] = {"warnings", 0, OPTIONS_BATCH, nullptr, .summary = "print every warning about the source"},
    [OPTION_FRAME] = {"frame", 0, OPTIONS_COMMON, "N", .summary = "the frame to inspect (default: the first)",
                      INTEGER(frame, 0, INT_MAX)},
    [OPTION_AT] = {"at", 0, OPTIONS_COMMON, "TIME", .summary = "the last frame at or before a time: 90s, 1:30"},
    [OPTION_SET] = {"set", 0, OPTIONS_COMMON, "SPRITE.VAR=VALUE",
                    .summary = "what if: override a var, or MACRO=VALUE; repeatable"},
    [OPTION_HIDE] = {"hide", 0, OPTIONS_COMMON, "TYPE", .summary = "what if: omit the atoms of a type; repeatable"},
    [OPTION_COLOR] = {"color", 0, OPTIONS_COMMON, "WHEN", .summary = "colors", .choices = COLOR_VALUES},
    [OPTION_HELP] = {"help", 'h', OPTIONS_COMMON, nullptr, .summary = "show this help"},
    [OPTION_VERSION] = {"version", 0, OPTIONS_COMMON, nullptr, .summary = "show the version"},
};

static bool is_source_option(enum option_id option)
{
    return option >= OPTION_FIRST_SOURCE && option < OPTION_FIRST_SOURCE + SOURCE_OPTION_COUNT;
}

const struct option_spec *option_get_spec(enum option_id option)
{
    return is_source_option(option) ? &SOURCE_OPTION_SPECS[option - OPTION_FIRST_SOURCE]
                                    : &COMMAND_OPTION_SPECS[option];
}

char **option_split_choices(const struct option_spec *spec)
{
    return g_regex_split_simple(", | or ", spec->choices ? spec->choices : "", 0, 0);
}

bool set_usage_error(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(G_OPTION_ERROR, G_OPTION_ERROR_FAILED, format, arguments));
    va_end(arguments);
    return false;
}

bool options_has(const struct command_options *options, enum option_id option)
{
    return options->flags[option] || options->values[option];
}

const char *options_get_value(const struct command_options *options, enum option_id option)
{
    char **values = options->values[option];
    return values ? values[g_strv_length(values) - 1] : nullptr;
}

int parse_numbers(const char *text, int min_count, int max_count, int *numbers)
{
    g_auto(GStrv) fields = g_strsplit(text, ",", max_count);
    int count = 0;
    for (gint64 number; fields[count]; count++) {
        if (!g_ascii_string_to_signed(g_strstrip(fields[count]), 10, INT_MIN, INT_MAX, &number, nullptr))
            return 0;
        numbers[count] = (int)number;
    }
    return count < min_count ? 0 : count;
}

static bool report_invalid_value(const struct command_options *options, enum option_id option, const char *expected,
                                 GError **error)
{
    return set_usage_error(error, "--%s takes %s, not \"%s\"", option_get_spec(option)->name, expected,
                           options_get_value(options, option));
}

static bool read_integer(const struct command_options *options, enum option_id option, int *number, GError **error)
{
    const struct option_spec *spec = option_get_spec(option);
    if (parse_numbers(options_get_value(options, option), 1, 1, number) && *number >= spec->min_value &&
        *number <= spec->max_value)
        return true;
    g_autofree char *expected = spec->max_value == INT_MAX
                                    ? g_strdup_printf("an integer from %d", spec->min_value)
                                    : g_strdup_printf("an integer from %d to %d", spec->min_value, spec->max_value);
    return report_invalid_value(options, option, expected, error);
}

static bool read_tile(const struct command_options *options, enum option_id option, struct tile_option *tile,
                      GError **error)
{
    const struct option_spec *spec = option_get_spec(option);
    const bool has_radius = spec->type == OPTION_TYPE_REGION;
    int numbers[] = {0, 0, has_radius ? DEFAULT_RADIUS : 0};
    if (parse_numbers(options_get_value(options, option), 2, 2 + has_radius, numbers) &&
        numbers[2] >= spec->min_value && numbers[2] <= spec->max_value) {
        *tile = (struct tile_option){true, {numbers[0], numbers[1]}, numbers[2]};
        return true;
    }
    g_autofree char *expected =
        has_radius
            ? g_strdup_printf("a tile and an optional radius up to %d, such as 40,52 or 40,52,3", spec->max_value)
            : g_strdup("a tile, such as 40,52");
    return report_invalid_value(options, option, expected, error);
}

/* Normalizes the stored value to lower case. */
static bool read_choice(struct command_options *options, enum option_id option, GError **error)
{
    const struct option_spec *spec = option_get_spec(option);
    char **text = &options->values[option][g_strv_length(options->values[option]) - 1];
    g_auto(GStrv) choices = option_split_choices(spec);
    for (char **choice = choices; *choice; choice++)
        if (g_ascii_strcasecmp(*text, *choice) == 0) {
            g_free(*text);
            *text = g_strdup(*choice);
            return true;
        }
    return report_invalid_value(options, option, spec->choices, error);
}

/* Validates the value of a specified `option`, and stores it in the member that its row names. */
static bool read_option(struct command_options *options, enum option_id option, GError **error)
{
    const struct option_spec *spec = option_get_spec(option);
    if (spec->choices && !read_choice(options, option, error))
        return false;
    void *member = (is_source_option(option) ? (char *)&options->source : (char *)options) + spec->offset;
    switch (spec->type) {
    case OPTION_TYPE_NONE:
        break;
    case OPTION_TYPE_FLAG:
        *(bool *)member = true;
        break;
    case OPTION_TYPE_INTEGER:
        return read_integer(options, option, member, error);
    case OPTION_TYPE_OPTIONAL_INTEGER:
        ((struct integer_option *)member)->is_set = true;
        return read_integer(options, option, &((struct integer_option *)member)->value, error);
    case OPTION_TYPE_TILE:
    case OPTION_TYPE_REGION:
        return read_tile(options, option, member, error);
    case OPTION_TYPE_TEXT:
    case OPTION_TYPE_PATH:
        *(const char **)member = options_get_value(options, option);
        break;
    case OPTION_TYPE_TEXT_LIST:
        *(char *const **)member = options->values[option];
        break;
    }
    return true;
}

/* Moves each MACRO=VALUE from the values of --set to the source options, since it applies as the code is read. */
static void extract_macro_overrides(struct command_options *options)
{
    char **edits = options->values[OPTION_SET];
    size_t edit_count = 0;
    for (size_t i = 0; edits && edits[i]; i++) {
        g_autofree char *text = g_steal_pointer(&edits[i]);
        if (!edit_lacks_sprite_name(text)) {
            edits[edit_count++] = g_steal_pointer(&text);
            continue;
        }
        options->macro_overrides =
            options->macro_overrides ? g_string_append_c(options->macro_overrides, '\n') : g_string_new(nullptr);
        options->source.map.macro_overrides = g_string_append(options->macro_overrides, text)->str;
    }
    if (edit_count == 0)
        g_clear_pointer(&options->values[OPTION_SET], g_free);
}

static bool read_values(struct command_options *options, GError **error)
{
    progress_line_attach(&options->progress, &options->source);
    extract_macro_overrides(options);
    for (enum option_id option = 0; option < OPTION_COUNT; option++)
        if (options_has(options, option) && !read_option(options, option, error))
            return false;
    if (g_strcmp0(options_get_value(options, OPTION_SCREEN), "priority") == 0)
        options->screen = SCREEN_PRIORITY;
    const char *time = options_get_value(options, OPTION_AT);
    if (time && options_has(options, OPTION_FRAME))
        return set_usage_error(error, "specify --at or --frame, not both");
    return !time || text_parse_duration(time, &options->time_ds) ||
           report_invalid_value(options, OPTION_AT, "a time such as 90s, 2.5s or 1:30", error);
}

/* GOption names the unknown option only in its message. */
static bool report_unknown_option(const char *message, GError **error)
{
    const char *argument = message + strcspn(message, "-");
    const char *name = argument + strspn(argument, "-");
    g_autofree char *option_name = g_strndup(name, strcspn(name, "="));
    struct spelling_match match = {.word = option_name};
    const char *prefix_match = nullptr;
    for (enum option_id i = 0; i < OPTION_COUNT; i++) {
        const char *candidate = option_get_spec(i)->name;
        spelling_match_add_candidate(&match, candidate);
        if (strlen(option_name) > 1 && g_str_has_prefix(candidate, option_name) &&
            (!prefix_match || strlen(candidate) < strlen(prefix_match)))
            prefix_match = candidate;
    }
    if (prefix_match || match.best)
        return set_usage_error(error, "unknown option %s; did you mean --%s?", argument,
                               prefix_match ? prefix_match : match.best);
    return set_usage_error(error, "unknown option %s; --help lists them", argument);
}

/* Every value is parsed as a file name, because GOption converts other strings according to the
 * locale. */
static GOptionEntry create_option_entry(struct command_options *options, enum option_id option)
{
    const struct option_spec *spec = option_get_spec(option);
    return (GOptionEntry){.long_name = spec->name,
                          .short_name = spec->short_name,
                          .arg = spec->placeholder ? G_OPTION_ARG_FILENAME_ARRAY : G_OPTION_ARG_NONE,
                          .arg_data = spec->placeholder ? (void *)&options->values[option] : &options->flags[option]};
}

/* GOption would take a pixel in the screen's border, such as -4,20, for an option, so it gets a
 * leading space. The value of an option is left unchanged. */
static void escape_negative_pixels(char **arguments)
{
    for (size_t i = 1; arguments[0] && arguments[i] && strcmp(arguments[i], "--") != 0; i++) {
        char *argument = arguments[i];
        if (argument[0] != '-' || !g_ascii_isdigit(argument[1]) || !strchr(argument, ',') || arguments[i - 1][0] == '-')
            continue;
        arguments[i] = g_strconcat(" ", argument, nullptr);
        g_free(argument);
    }
}

bool options_parse(struct command_options *options, char **arguments, GError **error)
{
    *options = (struct command_options){.scale = 1};
    GOptionEntry entries[OPTION_COUNT + 2] = {[OPTION_COUNT] = {.long_name = G_OPTION_REMAINING,
                                                                .arg = G_OPTION_ARG_FILENAME_ARRAY,
                                                                .arg_data = &options->positional_arguments}};
    for (enum option_id option = 0; option < OPTION_COUNT; option++)
        entries[option] = create_option_entry(options, option);

    g_autoptr(GOptionContext) context = g_option_context_new(nullptr);
    g_auto(GStrv) copy = g_strdupv(arguments);
    g_autoptr(GError) parse_error = nullptr;
    escape_negative_pixels(copy);
    g_option_context_set_help_enabled(context, false);
    g_option_context_add_main_entries(context, entries, nullptr);
    if (!g_option_context_parse_strv(context, &copy, &parse_error))
        return parse_error->code == G_OPTION_ERROR_UNKNOWN_OPTION
                   ? report_unknown_option(parse_error->message, error)
                   : set_usage_error(error, "%c%s", g_ascii_tolower(parse_error->message[0]), parse_error->message + 1);
    if (!options->positional_arguments)
        options->positional_arguments = g_new0(char *, 1);
    return read_values(options, error);
}

void options_release(struct command_options *options)
{
    vfs_unref(options->source.context.vfs);
    g_strfreev(options->positional_arguments);
    if (options->macro_overrides)
        g_string_free(options->macro_overrides, true);
    for (enum option_id i = 0; i < OPTION_COUNT; i++)
        g_strfreev(options->values[i]);
}
