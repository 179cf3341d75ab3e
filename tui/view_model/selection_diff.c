#include "tui/view_model/selection_diff.h"

#include "tui/report/diff_report.h"

static struct snapshot *create_snapshot_at(struct view_model *model, int frame)
{
    const struct explanation *explanation =
        view_model_seek(model, frame, nullptr) ? view_model_get_explanation(model) : nullptr;
    return explanation ? snapshot_create(explanation->composed)
                       : snapshot_create_empty(timeline_get_world(model->timeline));
}

static bool has_changes(const struct diff *diff)
{
    const struct difference *first = (const struct difference *)diff->differences->data;
    return diff->differences->len > 0 && (first->kind != DIFFERENCE_NONE || first->reason_count > 0);
}

void selection_diff_seek(struct view_model *model, int frame)
{
    if (frame == 0 || !model->selection) {
        view_model_seek(model, frame, nullptr);
        return;
    }
    struct snapshot *before = create_snapshot_at(model, frame - 1);
    g_autofree char *previous_id = g_strdup(model->selection);
    struct snapshot *after = create_snapshot_at(model, frame);
    struct diff *diff = diff_create_for_sprite(before, after, model->selection);
    if (has_changes(diff) && g_str_equal(previous_id, model->selection))
        model->selection_diff = diff_report_create_document(diff, CHARSET_UTF8);
    diff_destroy(diff);
    snapshot_destroy(after);
    snapshot_destroy(before);
}

struct text_document *selection_diff_prepend(const struct view_model *model, struct text_document *document)
{
    for (guint i = 0; model->selection_diff && i < model->selection_diff->lines->len; i++) {
        const struct document_line *diff_line = model->selection_diff->lines->pdata[i];
        struct document_line *line = text_document_add_line(document, diff_line->indent);
        line->origin = diff_line->origin;
        if (i == 0)
            styled_text_printf(&line->styled, TEXT_ROLE_NOTE,
                               "Since frame %d: ", timeline_get_world(model->timeline)->frame - 1);
        styled_text_append_slice(&line->styled, &diff_line->styled, 0, diff_line->styled.text->len);
        g_ptr_array_steal_index(document->lines, document->lines->len - 1);
        g_ptr_array_insert(document->lines, (int)i, line);
    }
    return document;
}
