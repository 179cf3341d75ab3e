#include "tui/commands/command.h"

#include "engine/base/path.h"
#include "tui/commands/source_kinds.h"

#include "engine/world/name_lookup.h"
#include <string.h>

const struct command *const COMMANDS[] = {
    &WHY_COMMAND,   &LIST_COMMAND,   &TRACE_COMMAND,       &GROUPS_COMMAND,  &WINDOWS_COMMAND,
    &PIXEL_COMMAND, &SHOW_COMMAND,   &RENDER_COMMAND,      &FIND_COMMAND,    &DIFF_COMMAND,
    &CHECK_COMMAND, &EXPORT_COMMAND, &RECORD_COMMAND,      &CAPTURE_COMMAND, &REPLAY_COMMAND,
    &TYPES_COMMAND, &RUN_COMMAND,    &DISASSEMBLE_COMMAND, nullptr,
};

const struct command *command_find(const char *name)
{
    const struct command *const *command = COMMANDS;
    while (*command && strcmp((*command)->name, name) != 0)
        command++;
    return *command;
}

unsigned command_get_option_sets(const struct command *command)
{
    unsigned sets = OPTIONS_COMMON;
    for (const struct source_kind *kind = SOURCE_KINDS; kind->name; kind++)
        sets |= kind->set;
    return sets | (command ? OPTIONS_BATCH | command->options : OPTIONS_DEBUGGER);
}

void command_raise_exit_status(const struct command_context *context, int status)
{
    *context->exit_status = MAX(*context->exit_status, status);
}

bool command_is_json(const struct command_context *context)
{
    return options_has(context->options, OPTION_JSON);
}

struct explanation *command_explain_argument(const struct command_context *context, GError **error)
{
    const struct world *world = timeline_get_world(context->timeline);
    struct appearance_path path;
    return world_find_sprite_or_child(world, context->argument, &path, error) ? explanation_create(world, &path, error)
                                                                              : nullptr;
}

static bool has_extension(const char *path, const char *extensions)
{
    g_auto(GStrv) extension_list = g_strsplit(extensions, " ", -1);
    for (char **extension = extension_list; *extension; extension++)
        if (path_has_extension(path, *extension))
            return true;
    return false;
}

bool command_check_output_path(const struct command_context *context, const char *path, enum output_format format,
                               GError **error)
{
    const char *extensions = format == OUTPUT_FORMAT_PNG ? ".png .apng" : ".yaml .yml";
    static const char known_extensions[] = ".png .jpg .jpeg .gif .bmp .webp .yaml .yml .json .jsonl .ndjson .session "
                                           ".demo .dm .dme .dmm .dmp";
    if (strcmp(path, "-") == 0)
        return set_usage_error(error, "only record writes to standard output; name a file with -o");
    const struct source *source = timeline_get_source(context->timeline);
    if (has_extension(path, known_extensions) && !has_extension(path, extensions) && !source_uses_file(source, path))
        return set_usage_error(error, "%s has the extension of another format; use %.*s", path,
                               (int)strcspn(extensions, " "), extensions);
    return output_guard_check_path(source, path, format, error);
}
