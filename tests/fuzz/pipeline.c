#include "tests/fuzz/pipeline.h"

#include "engine/base/text.h"
#include "engine/paint/render_graph.h"
#include "engine/render_list/sprite_lookup.h"
#include "tui/report/check_report.h"
#include "tui/report/tables/report_tables.h"
#include "tui/report/why/fix_report.h"
#include "tui/report/why/why_report.h"

#include <string.h>

enum {
    LAST_FRAME = 4,
    AREA_SIZE = 96,
    MAX_ROWS = 8,
    MAX_VERDICT_DRAW_AREA = 1 << 22, /* pixels; a valid verdict may count up to 2^30 */
    FIX_SEARCH_PERIOD = 8,           /* a fix search paints the frame many times */
};

static void assert_printable(const char *text)
{
    g_autofree char *printable = text_escape_unprintable(text);
    g_assert_cmpstr(text, ==, printable);
}

bool pipeline_check_result(bool succeeded, GError **error)
{
    g_assert_true(succeeded == !*error);
    if (*error)
        assert_printable((*error)->message);
    g_clear_error(error);
    return succeeded;
}

static void consume_document(struct text_document *document)
{
    for (guint i = 0; i < document->lines->len; i++)
        assert_printable(((const struct document_line *)document->lines->pdata[i])->styled.text->str);
    text_document_destroy(document);
}

static void consume_table(struct table *table)
{
    struct table_row row = table_row_create(CHARSET_UTF8);
    for (size_t i = 0; i < MIN(table_get_row_count(table), MAX_ROWS); i++) {
        table_fill_row(table, i, &row);
        for (int column = 0; column < table->kind->column_count; column++)
            assert_printable(row.cells[column].text->str);
        json_decref(table_encode_row(table, i));
    }
    table_row_destroy(&row);
    table_destroy(table);
}

static void paint_frame(const struct composed_frame *composed)
{
    struct surface surface = surface_create(composed->area);
    composed_frame_paint(composed, SCREEN_VISUAL, &surface);
    if (composed_frame_has_priorities(composed))
        composed_frame_paint(composed, SCREEN_PRIORITY, &surface);
    surface_destroy(&surface);
}

static void run_check(struct composed_frame *composed)
{
    g_autoptr(GArray) findings = check_frame_for_findings(composed, &(struct check_options){.file = ""}).findings;
    for (guint i = 0; i < MIN(findings->len, MAX_ROWS); i++)
        consume_document(
            finding_create_document(composed, &g_array_index(findings, struct finding, i), nullptr, CHARSET_UTF8));
}

static void explain_sprite(const struct timeline *timeline, const struct appearance_path *path, bool should_find_fixes)
{
    GError *error = nullptr;
    struct explanation *explanation = explanation_create(timeline_get_world(timeline), path, &error);
    if (!pipeline_check_result(explanation, &error))
        return;
    g_assert_true(explanation->verdict.visible >= 0 && explanation->verdict.visible <= explanation->verdict.total);
    struct text_document *document = why_create_document(explanation, nullptr, G_MAXUINT, CHARSET_UTF8);
    if (should_find_fixes) {
        struct fix_list *fixes = fix_list_find(timeline, explanation);
        fix_report_append_lines(document, explanation, fixes);
        fix_list_destroy(fixes);
    }
    consume_document(document);
    json_decref(why_create_json(explanation));
    explanation_destroy(explanation);
}

static bool has_oversized_draw(const struct render_graph *graph)
{
    for (draw_call_id id = 0; id < graph->draw_count; id++)
        if (graph->draws[id].blit.transform.affine && rect_get_area(graph->boxes[id]) > MAX_VERDICT_DRAW_AREA)
            return true;
    return false;
}

static void run_reports(const struct timeline *timeline, struct composed_frame *composed, unsigned selector)
{
    consume_table(list_table_create(composed, true));
    consume_table(trace_table_create(composed));
    consume_table(groups_table_create(composed));
    consume_table(windows_table_create(composed));
    consume_table(pixel_table_create(composed, (int)(selector % (unsigned)composed->area.x1),
                                     (int)(selector / AREA_SIZE % (unsigned)composed->area.y1)));
    paint_frame(composed);
    if (rect_get_area(composed->area) == rect_get_area(settings_get_screen_box(&composed->world.settings)))
        run_check(composed);
    if (composed->list->sprite_count == 0)
        return;
    const sprite_id subject = selector / FIX_SEARCH_PERIOD % composed->list->sprite_count;
    struct appearance_path path;
    render_list_get_path(composed->list, subject, &path);
    consume_table(show_table_create(composed, subject, false));
    explain_sprite(timeline, &path, selector % FIX_SEARCH_PERIOD == 0);
}

void pipeline_run(struct timeline *timeline, unsigned selector)
{
    GError *error = nullptr;
    const int last = MIN(timeline_get_frame_count(timeline) - 1, LAST_FRAME);
    if (!pipeline_check_result(timeline_seek(timeline, last, &error), &error) ||
        !pipeline_check_result(timeline_seek(timeline, (int)(selector >> 16) % (last + 1), &error), &error))
        return;
    const struct world *world = timeline_get_world(timeline);
    const struct rect area =
        rect_intersect(settings_get_screen_box(&world->settings), rect_from_size(0, 0, AREA_SIZE, AREA_SIZE));
    struct composed_frame *composed = composed_frame_create(world, area, &error);
    if (!pipeline_check_result(composed, &error))
        return;
    if (has_oversized_draw(composed->graph))
        paint_frame(composed);
    else
        run_reports(timeline, composed, selector);
    composed_frame_unref(composed);
}
