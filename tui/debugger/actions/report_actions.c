/* Actions that show the results of the batch commands in list popups. */
#include "engine/base/task.h"
#include "engine/query/check/ignore_rules.h"
#include "engine/render_list/sprite_lookup.h"
#include "engine/world/name_lookup.h"
#include "tui/debugger/actions/handlers.h"
#include "tui/report/check_report.h"
#include "tui/report/click_report.h"
#include "tui/report/diff_report.h"
#include "tui/report/tables/report_tables.h"
#include "tui/report/why/order_report.h"
#include "tui/view_model/navigate.h"

enum { MAX_ENTRIES = 500 };

static struct styled_text *add_heading(struct list_popup_items *items)
{
    items->first_selectable++;
    return &list_popup_items_add_line(items, 0, nullptr)->styled;
}

static bool activate_sprite_item(void *context, const char *id, [[maybe_unused]] GError **error)
{
    navigate_jump_to_id(((const struct action_context *)context)->model, id);
    return true;
}

/* `value` is the "VAR=" prefix of an edit. */
static bool prompt_for_value(void *context, const char *value, [[maybe_unused]] GError **error)
{
    action_open_prompt(context, action_get_by_name("set"), value);
    return true;
}

/* Sorts explicitly set vars first. */
static int compare_vars(const void *a, const void *b, void *data)
{
    const struct render_list *list = data;
    const struct table_row_key *first = a, *second = b;
    return (render_list_get_origin(list, first->sprite, first->detail).kind == ORIGIN_DEFAULT) -
           (render_list_get_origin(list, second->sprite, second->detail).kind == ORIGIN_DEFAULT);
}

enum reaction action_show_vars(const struct action_context *context)
{
    static const struct list_popup_kind kind = {"Vars", "set it", prompt_for_value, true};
    const struct explanation *explanation = view_model_get_explanation(context->model);
    struct table *table = show_table_create(explanation->composed, explanation->subject, true);
    g_array_sort_with_data(table->row_keys, compare_vars, explanation->composed->list);
    struct list_popup_items items = list_popup_items_create();
    styled_text_append(add_heading(&items), TEXT_ROLE_NAME, context->model->selection);
    list_popup_items_add_table(&items, table, workspace_get_popup_text_width(context->workspace));
    for (guint i = 0; i < table_get_row_count(table); i++) {
        const enum var var = show_table_get_var(table, i);
        struct document_line *line = items.document->lines->pdata[items.first_selectable + i];
        line->origin = render_list_get_origin(explanation->composed->list, explanation->subject, var);
        g_free(items.values->pdata[items.first_selectable + i]);
        items.values->pdata[items.first_selectable + i] = g_strconcat(var_get_name(var), "=", nullptr);
    }
    workspace_open_list_popup(context->workspace, &kind, items);
    table_destroy(table);
    return REACTION_NONE;
}

static void show_history(const struct action_context *context, const struct table *table, struct point pixel)
{
    static const struct list_popup_kind kind = {"Pixel history", "select", activate_sprite_item, true};
    char color[COLOR_TEXT_SIZE];
    color_format(pixel_table_get_history(table)->color, color);
    struct list_popup_items items = list_popup_items_create();
    styled_text_printf(add_heading(&items), TEXT_ROLE_HEADING, "Pixel %d,%d is %s", pixel.x, pixel.y, color);
    struct text_document *click = click_report_create_document(table->composed, pixel, CHARSET_PANE);
    for (guint i = 0; i < click->lines->len; i++) {
        const struct document_line *line = click->lines->pdata[i];
        styled_text_append(add_heading(&items), TEXT_ROLE_DEFAULT, line->styled.text->str);
    }
    text_document_destroy(click);
    list_popup_items_add_table(&items, table, workspace_get_popup_text_width(context->workspace));
    items.cursor = items.values->len - 1;
    for (guint i = 0; i < table_get_row_count(table); i++)
        if (view_model_is_selected(context->model, table_get_row_key(table, i)->sprite))
            items.cursor = items.first_selectable + i;
    workspace_open_list_popup(context->workspace, &kind, items);
}

/* Finds the set pixel of `mask` that is nearest to the center of its box. */
static bool find_central_pixel(const struct mask *mask, struct point *pixel)
{
    const struct point center = box_get_center(mask->box);
    int min_distance = G_MAXINT;
    for (int y = mask->box.y0; mask->bits && y < mask->box.y1; y++) {
        for (int x = mask->box.x0; x < mask->box.x1; x++) {
            const int distance = ABS(x - center.x) + ABS(y - center.y);
            if (distance < min_distance && mask_test_bit(mask, x, y)) {
                min_distance = distance;
                *pixel = (struct point){x, y};
            }
        }
    }
    return min_distance < G_MAXINT;
}

/* If the pixel cursor is hidden, uses a pixel of the selection, preferably a hidden one. */
enum reaction action_show_pixel_history(const struct action_context *context)
{
    struct view_model *model = context->model;
    const struct explanation *explanation = view_model_get_explanation(model);
    struct point pixel = model->cursor;
    if (!model->shows_cursor && explanation && !find_central_pixel(&explanation->hidden_mask, &pixel))
        find_central_pixel(&explanation->visible_mask, &pixel);
    navigate_move_cursor(model, pixel);
    struct composed_frame *composed = view_model_get_composed_frame(model);
    if (!composed) {
        error_set(context->error, "%s", model->compose_error->message);
        return REACTION_NONE;
    }
    pixel = box_clamp_point(composed->area, model->cursor);
    struct table *table = pixel_table_create(composed, pixel.x, pixel.y);
    if (table_get_row_count(table) > 0)
        show_history(context, table, pixel);
    else
        status_line_show(context->status, COLOR_ROLE_DEFAULT, "no sprite touches pixel %d,%d", pixel.x, pixel.y);
    table_destroy(table);
    return REACTION_NONE;
}

enum reaction action_compare_order(const struct action_context *context)
{
    static const struct list_popup_kind kind = {"Order", "select", activate_sprite_item, true};
    struct view_model *model = context->model;
    const struct world *world = timeline_get_world(model->timeline);
    const struct explanation *explanation = view_model_get_explanation(model);
    struct appearance_path other;
    if (!world_find_sprite_or_child(world, context->argument, &other, context->error))
        return REACTION_NONE;
    struct order_comparison *comparison = order_comparison_create(world, &explanation->path, &other, context->error);
    if (!comparison)
        return REACTION_NONE;
    struct list_popup_items items = list_popup_items_create();
    list_popup_items_add_document(&items, order_report_create_document(comparison, CHARSET_PANE),
                                  comparison->explanation->composed, nullptr);
    workspace_open_list_popup(context->workspace, &kind, items);
    order_comparison_destroy(comparison);
    return REACTION_NONE;
}

static void add_count(struct styled_text *heading, guint count, const char *noun)
{
    if (count > MAX_ENTRIES)
        styled_text_printf(heading, TEXT_ROLE_HEADING, "The first %d of ", MAX_ENTRIES);
    styled_text_printf(heading, TEXT_ROLE_HEADING, "%u %s%s", count, noun, count == 1 ? "" : "s");
}

static void show_diff(const struct action_context *context, const struct diff *diff)
{
    static const struct list_popup_kind kind = {"Diff", "select", activate_sprite_item, true};
    const int from = diff->before->world.frame, to = diff->after->world.frame;
    if (diff->differences->len == 0) {
        status_line_show(context->status, COLOR_ROLE_DEFAULT, "no verdict or order changed from frame %d to frame %d",
                         from, to);
        return;
    }
    struct list_popup_items items = list_popup_items_create();
    struct styled_text *heading = add_heading(&items);
    add_count(heading, diff->differences->len, "change");
    styled_text_printf(heading, TEXT_ROLE_HEADING, " from frame %d to frame %d", from, to);
    for (guint i = 0; i < MIN(diff->differences->len, MAX_ENTRIES); i++) {
        const struct difference *difference = &g_array_index(diff->differences, struct difference, i);
        list_popup_items_add_document(&items, diff_report_describe_difference(difference, CHARSET_PANE), nullptr,
                                      difference->id);
    }
    workspace_open_list_popup(context->workspace, &kind, items);
}

static struct snapshot *create_snapshot_at(struct timeline *timeline, int frame, GError **error)
{
    return timeline_seek(timeline, frame, error) ? snapshot_create_for_screen(timeline_get_world(timeline), error)
                                                 : nullptr;
}

/* Snapshots the other frame first, so that the timeline ends at the current frame. */
enum reaction action_show_diff(const struct action_context *context)
{
    struct view_model *model = context->model;
    const int current_frame = timeline_get_world(model->timeline)->frame;
    const int count = timeline_get_frame_count(model->timeline);
    /* Simulating a game up to a distant frame could take arbitrarily long. */
    const int last =
        count == SOURCE_UNBOUNDED_FRAME_COUNT ? MAX(timeline_get_max_visited_frame(model->timeline), 1) : count - 1;
    gint64 frame = current_frame > 0 ? current_frame - 1 : 1;
    if (context->argument && *context->argument &&
        !g_ascii_string_to_signed(context->argument, 10, 0, last, &frame, nullptr)) {
        error_set(context->error, "a frame must be a number from 0 to %d", last);
        return REACTION_NONE;
    }
    task_set_stage(0, 0.45);
    struct snapshot *other = create_snapshot_at(model->timeline, (int)frame, context->error);
    task_set_stage(0.45, 0.9);
    struct snapshot *current = create_snapshot_at(model->timeline, current_frame, other ? context->error : nullptr);
    if (other && current && !task_is_canceled()) {
        struct diff *diff = frame < current_frame ? diff_create(other, current) : diff_create(current, other);
        show_diff(context, diff);
        diff_destroy(diff);
    }
    snapshot_destroy(current);
    snapshot_destroy(other);
    return REACTION_NONE;
}

static void show_findings(const struct action_context *context, const struct check_result *result)
{
    static const struct list_popup_kind kind = {"Check", "select", activate_sprite_item, true};
    struct list_popup_items items = list_popup_items_create();
    struct styled_text *heading = add_heading(&items);
    add_count(heading, result->findings->len, "finding");
    if (result->ignored_count > 0)
        styled_text_printf(heading, TEXT_ROLE_DIM, "; %zu ignored by rules", result->ignored_count);
    g_autoptr(GString) id = g_string_new(nullptr);
    for (guint i = 0; i < MIN(result->findings->len, MAX_ENTRIES); i++) {
        const struct finding *finding = &g_array_index(result->findings, struct finding, i);
        struct composed_frame *composed =
            findings_get_frame(result->findings, i, timeline_get_world(context->model->timeline));
        if (!composed)
            break;
        struct text_document *document = finding_create_document(composed, finding, nullptr, CHARSET_PANE);
        struct document_line *first = document->lines->pdata[0];
        if (finding->sprite == NO_SPRITE) {
            first->origin = (struct origin){.location = finding->problem.at, .kind = ORIGIN_FILE};
            list_popup_items_add_document(&items, document, composed, nullptr);
            continue;
        }
        first->sprite = finding->sprite;
        first->origin = render_list_get_origin(composed->list, finding->sprite, VAR_NONE);
        render_list_format_id(composed->list, finding->sprite, g_string_truncate(id, 0));
        if (g_strcmp0(id->str, context->model->selection) == 0)
            items.cursor = items.values->len;
        list_popup_items_add_document(&items, document, composed, id->str);
    }
    workspace_open_list_popup(context->workspace, &kind, items);
}

static void run_check_rules(const struct action_context *context, const struct check_rules *rules)
{
    const struct world *world = timeline_get_world(context->model->timeline);
    const struct check_options options = {.rules = rules,
                                          .file = timeline_get_source(context->model->timeline)->path,
                                          .source = timeline_get_source(context->model->timeline),
                                          .include_ties = check_rules_includes_ties(rules),
                                          .is_cropped = world->traits.is_screen_map_region &&
                                                        (reloader_get_options(context->reloader)->view.around.is_set ||
                                                         !world->traits.is_screen_entire_level)};
    const struct check_result result = check_screen_for_findings(world, &options, context->error);
    if (!result.findings)
        return;
    if (task_check_canceled(context->error) && result.findings->len > 0)
        show_findings(context, &result);
    else
        status_line_show(context->status, COLOR_ROLE_GOOD, "no findings");
    g_array_unref(result.findings);
}

enum reaction action_run_check(const struct action_context *context)
{
    const char *preset = context->argument && *context->argument ? context->argument : context->model->preset;
    if (view_model_load_rules(context->model, preset, context->error))
        run_check_rules(context, context->model->rules);
    return REACTION_NONE;
}
