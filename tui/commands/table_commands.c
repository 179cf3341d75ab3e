/* The commands that print one table of a frame. */
#include "tui/commands/command.h"
#include "tui/report/tables/report_tables.h"

/* Prints the table that `create` builds for the entire screen, as text or JSON. */
static bool print_table(const struct command_context *context, struct table *(*create)(struct composed_frame *composed),
                        GError **error)
{
    const struct world *world = timeline_get_world(context->timeline);
    g_autoptr(composed_frame_type) composed =
        composed_frame_create(world, settings_get_screen_box(&world->settings), error);
    if (!composed)
        return false;
    struct table *table = create(composed);
    if (command_is_json(context))
        output_write_json_table(context->output, json_pack("{si}", "frame", world->frame), table);
    else
        output_write_table(context->output, table);
    table_destroy(table);
    return true;
}

static struct table *create_drawn_table(struct composed_frame *composed)
{
    return list_table_create(composed, false);
}

static struct table *create_full_table(struct composed_frame *composed)
{
    return list_table_create(composed, true);
}

static bool run_list(const struct command_context *context, GError **error)
{
    return print_table(context, options_has(context->options, OPTION_ALL) ? create_full_table : create_drawn_table,
                       error);
}

const struct command LIST_COMMAND = {
    .name = "list",
    .summary = "the rendering list, in draw order",
    .details = "Later rows are drawn over earlier ones. Each says how much of the sprite\n"
               "shows, and what hides most of the rest.\n\n"
               "    spritescope list tour --all\n",
    .options = OPTIONS_LIST,
    .open_mode = OPEN_MODE_FRAME,
    .run = run_list,
};

static bool run_trace(const struct command_context *context, GError **error)
{
    return print_table(context, trace_table_create, error);
}

const struct command TRACE_COMMAND = {
    .name = "trace",
    .summary = "how each floating layer and plane was resolved",
    .details = "Each row gives the value as declared, its resolved value, and its source.\n"
               "A step is disputed when that is not the owner's layer. In an AGI game, each\n"
               "row is an object's priority: fixed, or the band of its row.\n\n"
               "    spritescope trace tour\n",
    .open_mode = OPEN_MODE_FRAME,
    .run = run_trace,
};

static bool run_groups(const struct command_context *context, GError **error)
{
    return print_table(context, groups_table_create, error);
}

const struct command GROUPS_COMMAND = {
    .name = "groups",
    .summary = "KEEP_TOGETHER groups, plane masters, render targets",
    .details = "Each group is followed by its members in draw order, and by what left it;\n"
               "each render target by its readers.\n\n"
               "    spritescope groups tour\n",
    .open_mode = OPEN_MODE_FRAME,
    .run = run_groups,
};

static bool run_windows(const struct command_context *context, GError **error)
{
    return print_table(context, windows_table_create, error);
}

const struct command WINDOWS_COMMAND = {
    .name = "windows",
    .summary = "the game, plot and kill windows' flags",
    .details = "A row for each atom that names a window. H and V are the horizontal and\n"
               "vertical flags of the game window. In an AGI game, each row is what an object\n"
               "met in the last cycle: an edge, the horizon, the block or a control line.\n\n"
               "    spritescope windows tour --frame 40\n",
    .open_mode = OPEN_MODE_FRAME,
    .run = run_windows,
};
