#include "tui/commands/command.h"
#include "tui/report/click_report.h"
#include "tui/report/json_encode.h"
#include "tui/report/tables/report_tables.h"

static void print_json(const struct command_context *context, const struct table *table, struct point pixel)
{
    const struct pixel_history *history = pixel_table_get_history(table);
    json_t *object = json_pack("{si si si so si so}", "frame", table->composed->world.frame, "x", pixel.x, "y", pixel.y,
                               "color", encode_color(history->color), "priority", history->priority, "click",
                               click_report_create_json(table->composed, pixel));
    output_write_json_table(context->output, object, table);
}

static void print_text(const struct command_context *context, const struct table *table, struct point pixel)
{
    const struct pixel_history *history = pixel_table_get_history(table);
    char color[COLOR_TEXT_SIZE];
    color_format(history->color, color);

    struct styled_text title = styled_text_create(context->output->charset);
    styled_text_printf(&title, TEXT_ROLE_DEFAULT, "Pixel %d,%d is ", pixel.x, pixel.y);
    styled_text_append(&title, TEXT_ROLE_VALUE, color);
    if (composed_frame_has_priorities(table->composed))
        styled_text_printf(&title, TEXT_ROLE_DEFAULT, ", with priority %d", history->priority);
    styled_text_append(&title, TEXT_ROLE_DEFAULT, ".");
    output_write_line(context->output, &title);
    styled_text_destroy(&title);
    output_write_table(context->output, table);
    output_write_document(context->output,
                          click_report_create_document(table->composed, pixel, context->output->charset));
}

static bool parse_pixel(const char *text, struct rect screen, struct point *pixel, GError **error)
{
    int numbers[2];
    if (!parse_numbers(text, 2, 2, numbers))
        return set_usage_error(error, "a pixel is X,Y, such as 12,34, not \"%s\"", text);
    *pixel = (struct point){numbers[0], numbers[1]};
    return rect_contains_point(screen, pixel->x, pixel->y) ||
           set_usage_error(error, "pixel %d,%d is off the screen, which spans %d,%d to %d,%d", pixel->x, pixel->y,
                           screen.x0, screen.y0, screen.x1 - 1, screen.y1 - 1);
}

static bool run_pixel(const struct command_context *context, GError **error)
{
    const struct world *world = timeline_get_world(context->timeline);
    struct point pixel = {};
    if (!parse_pixel(context->argument, settings_get_screen_box(&world->settings), &pixel, error))
        return false;
    g_autoptr(composed_frame_type) composed =
        composed_frame_create(world, rect_from_size(pixel.x, pixel.y, 1, 1), error);
    if (!composed)
        return false;
    struct table *table = pixel_table_create(composed, pixel.x, pixel.y);
    if (command_is_json(context))
        print_json(context, table, pixel);
    else
        print_text(context, table, pixel);
    table_destroy(table);
    return true;
}

const struct command PIXEL_COMMAND = {
    .name = "pixel",
    .argument = "X,Y",
    .summary = "everything that touched one screen pixel",
    .details = "0,0 is the screen's top-left pixel. Sprites come in draw order, each with\n"
               "the color that the pixel had after it. The last lines say what gets a click.\n\n"
               "    spritescope pixel tour 80,60\n",
    .open_mode = OPEN_MODE_FRAME,
    .run = run_pixel,
};
