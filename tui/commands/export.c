#include "engine/query/export/export.h"
#include "tui/commands/command.h"
#include "tui/report/json_encode.h"

static bool run_export(const struct command_context *context, GError **error)
{
    const char *path = options_get_value(context->options, OPTION_OUTPUT);
    if (!path)
        return set_usage_error(error, "export needs a file to write: -o F.yaml");
    if (!command_check_output_path(context, path, OUTPUT_FORMAT_EXPORT, error))
        return false;
    if (!options_has(context->options, OPTION_FORCE) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return set_usage_error(error, "%s already exists; --force replaces it", path);
    g_autoptr(explanation_type) explanation = command_explain_argument(context, error);
    const bool is_saved =
        explanation && export_save_file(explanation, path, options_has(context->options, OPTION_FORCE), error);
    if (is_saved && command_is_json(context))
        output_write_json(context->output,
                          json_pack("{si so so}", "frame", explanation->composed->world.frame, "id",
                                    encode_appearance_path(&explanation->composed->world, &explanation->path), "file",
                                    encode_string(path)));
    return is_saved;
}

const struct command EXPORT_COMMAND = {
    .name = "export",
    .argument = "SPRITE",
    .summary = "save it and what affects it as a scene, with -o",
    .details = "The scene needs no other file, and why gives the same answer about it, so it\n"
               "can go into a bug report. It contains the art of the sprites that it shows.\n\n"
               "    spritescope export tour cat -o cat.yaml\n",
    .options = OPTIONS_OUTPUT | OPTIONS_FORCE,
    .run = run_export,
};
