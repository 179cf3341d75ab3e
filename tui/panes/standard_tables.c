/* The four panes that show a table. */
#include "tui/panes/standard_panes.h"
#include "tui/panes/table_pane.h"
#include "tui/report/tables/report_tables.h"

/* Includes culled sprites, which are often what the user is searching for. */
static struct table *create_list_table(struct composed_frame *composed)
{
    return list_table_create(composed, true);
}

/* Appends the map coordinates of the south-west and north-east tiles. */
static void describe_tiles(const struct composed_frame *composed, GString *detail)
{
    const struct settings *settings = &composed->world.settings;
    const struct rect first = settings_get_tile_box(settings, 1, 1);
    const struct rect area = rect_translate(composed->area, settings->screen.camera[0], settings->screen.camera[1]);
    const int width = rect_get_width(first);
    const int height = rect_get_height(first);
    g_string_append_printf(detail, " in %d,%d–%d,%d", (area.x0 - first.x0) / width + 1,
                           (first.y1 - area.y1) / height + 1, (area.x1 - 1 - first.x0) / width + 1,
                           (first.y1 - 1 - area.y0) / height + 1);
}

static void describe_table(const struct table *table, GString *detail)
{
    const size_t count = table_get_row_count(table);
    const struct composed_frame *composed = table->composed;
    g_string_append_printf(detail, "%zu sprite%s", count, count == 1 ? "" : "s");
    if (!rect_equal(composed->area, settings_get_screen_box(&composed->world.settings)))
        describe_tiles(composed, detail);
}

struct pane *list_pane_create(struct view_model *model)
{
    static const struct table_pane_kind kind = {"Rendering list", "List", create_list_table, describe_table, true};
    return table_pane_create(&kind, model);
}

struct pane *trace_pane_create(struct view_model *model)
{
    static const struct table_pane_kind kind = {
        .title = "Float trace", .short_title = "Trace", .create_table = trace_table_create};
    return table_pane_create(&kind, model);
}

struct pane *groups_pane_create(struct view_model *model)
{
    static const struct table_pane_kind kind = {
        .title = "Groups", .short_title = "Groups", .create_table = groups_table_create};
    return table_pane_create(&kind, model);
}

struct pane *windows_pane_create(struct view_model *model)
{
    static const struct table_pane_kind kind = {
        .title = "Windows", .short_title = "Windows", .create_table = windows_table_create};
    return table_pane_create(&kind, model);
}
