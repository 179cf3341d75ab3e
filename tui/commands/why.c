#include "engine/base/text.h"
#include "engine/source/edit_patch.h"
#include "engine/world/name_lookup.h"
#include "tui/commands/command.h"
#include "tui/report/json_encode.h"
#include "tui/report/why/fix_report.h"
#include "tui/report/why/order_report.h"
#include "tui/report/why/why_report.h"

#include <string.h>
#include <unistd.h>

static bool run_order_comparison(const struct command_context *context, const char *other, GError **error)
{
    const struct world *world = timeline_get_world(context->timeline);
    struct appearance_path first, second;
    if (!world_find_sprite_or_child(world, context->argument, &first, error) ||
        !world_find_sprite_or_child(world, other, &second, error))
        return false;
    struct order_comparison *comparison = order_comparison_create(world, &first, &second, error);
    if (!comparison)
        return false;
    if (command_is_json(context))
        output_write_json(context->output, order_report_create_json(comparison));
    else
        output_write_document(context->output, order_report_create_document(comparison, context->output->charset));
    order_comparison_destroy(comparison);
    return true;
}

/* Returns the patch of the fix that --fix selects, or else of the first fix that has one. Free with g_free. */
static char *format_fix_patch(const struct command_context *context, const struct fix_list *fixes, GError **error)
{
    const size_t number = (size_t)context->options->fix_number;
    const bool is_code = strcmp(options_get_value(context->options, OPTION_PATCH), "code") == 0;
    if (fixes->count == 0 || number > fixes->count) {
        error_set(error, "--patch: `why` finds %zu fix%s for %s; run it without --patch to see the reason",
                  fixes->count, fixes->count == 1 ? "" : "es", context->argument);
        return nullptr;
    }
    g_autoptr(GError) first_error = nullptr;
    for (size_t i = number ? number - 1 : 0; i < (number ? number : fixes->count); i++) {
        const char *edits[FIX_MAX_EDITS] = {};
        for (size_t j = 0; j < fixes->items[i].edit_count; j++)
            edits[j] = fixes->items[i].edits[j].text;
        char *patch =
            source_format_patch(timeline_get_source(context->timeline), edits, fixes->items[i].edit_count,
                                is_code ? PATCH_TARGET_CODE : PATCH_TARGET_MAP, first_error ? nullptr : &first_error);
        if (patch)
            return patch;
    }
    g_propagate_prefixed_error(error, g_steal_pointer(&first_error), "--patch: ");
    return nullptr;
}

/* A patch must have the exact bytes of its files, except on a terminal. */
static void print_patch(struct command_output *output, const char *patch)
{
    if (!isatty(STDOUT_FILENO)) {
        output_printf(output, "%s", patch);
        return;
    }
    while (*patch) {
        const size_t length = strcspn(patch, "\t\r\n");
        g_autofree char *text = g_strndup(patch, length);
        g_autofree char *printable = text_escape_unprintable(text);
        output_printf(output, "%s%.*s", printable, patch[length] != '\r', patch + length);
        patch += length + (patch[length] != '\0');
    }
}

static bool check_patch_options(const struct command_options *options, GError **error)
{
    if (!options_has(options, OPTION_PATCH))
        return !options_has(options, OPTION_FIX) || set_usage_error(error, "--fix requires --patch");
    return !(options_has(options, OPTION_AGAINST) || options_has(options, OPTION_JSON)) ||
           set_usage_error(error, "--patch cannot be combined with --against or --json");
}

static bool run_why(const struct command_context *context, GError **error)
{
    if (!check_patch_options(context->options, error))
        return false;
    if (options_has(context->options, OPTION_AGAINST))
        return run_order_comparison(context, options_get_value(context->options, OPTION_AGAINST), error);
    g_autoptr(explanation_type) explanation = command_explain_argument(context, error);
    if (!explanation)
        return false;
    struct fix_list *fixes = fix_list_find(context->timeline, explanation);
    if (options_has(context->options, OPTION_PATCH)) {
        g_autofree char *patch = format_fix_patch(context, fixes, error);
        fix_list_destroy(fixes);
        if (patch)
            print_patch(context->output, patch);
        return patch != nullptr;
    }
    if (command_is_json(context)) {
        json_t *object = why_create_json(explanation);
        encode_set_field(object, "fixes", fix_report_create_json(fixes));
        output_write_json(context->output, object);
    } else {
        output_write_document(context->output,
                              why_create_document(explanation, fixes, G_MAXUINT, context->output->charset));
    }
    fix_list_destroy(fixes);
    return true;
}

const struct command WHY_COMMAND = {
    .name = "why",
    .argument = "SPRITE",
    .summary = "is it visible? what hides it, and what would fix it",
    .details = "SPRITE is an id such as hero, hero:overlay2 or /obj/item/pen@12,34,1, or a\n"
               "name or part of a type that matches just one thing, such as pen@12,34.\n\n"
               "    spritescope why tour cat\n"
               "    spritescope why tour cat --against crate\n",
    .options = OPTIONS_WHY,
    .open_mode = OPEN_MODE_FRAME,
    .run = run_why,
};
