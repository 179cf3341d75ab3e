#include "engine/render_list/sprite_lookup.h"
#include "tui/commands/command.h"
#include "tui/report/json_encode.h"
#include "tui/report/tables/report_tables.h"
#include "tui/report/text/value_format.h"

static void print_json(const struct command_context *context, const struct table *table, sprite_id sprite)
{
    json_t *vars = json_object();
    for (size_t i = 0; i < table_get_row_count(table); i++)
        encode_set_field(vars, var_get_name(show_table_get_var(table, i)), table_encode_row(table, i));
    output_write_json(context->output,
                      json_pack("{si so so}", "frame", table->composed->world.frame, "id",
                                encode_sprite(table->composed->list, sprite), table->kind->json_key, vars));
}

static void print_text(const struct command_context *context, const struct table *table, sprite_id sprite)
{
    const struct origin origin = render_list_get_origin(table->composed->list, sprite, VAR_NONE);

    struct styled_text title = styled_text_create(context->output->charset);
    append_sprite_id(&title, TEXT_ROLE_NAME, table->composed->list, sprite);
    styled_text_append(&title, TEXT_ROLE_ORIGIN, " (");
    append_styled_origin(&title, TEXT_ROLE_ORIGIN, &origin);
    styled_text_append(&title, TEXT_ROLE_ORIGIN, ")");
    output_write_line(context->output, &title);
    styled_text_destroy(&title);
    output_write_table(context->output, table);
}

/* An explanation's composed frame always lists its subject, and on a map few other sprites. */
static bool run_show(const struct command_context *context, GError **error)
{
    g_autoptr(explanation_type) explanation = command_explain_argument(context, error);
    if (!explanation)
        return false;
    struct table *table = show_table_create(explanation->composed, explanation->subject, true);
    if (command_is_json(context))
        print_json(context, table, explanation->subject);
    else
        print_text(context, table, explanation->subject);
    table_destroy(table);
    return true;
}

const struct command SHOW_COMMAND = {
    .name = "show",
    .argument = "SPRITE",
    .summary = "a sprite's vars, each with where it was set",
    .details = "Values are as declared; a floating layer or plane also shows its result.\n\n"
               "    spritescope show tour cat\n",
    .open_mode = OPEN_MODE_FRAME,
    .run = run_show,
};
