#include "tui/panes/draw_text.h"
#include "tui/panes/standard_panes.h"
#include "tui/report/why/why_report.h"
#include "tui/view_model/navigate.h"
#include "tui/view_model/selection_diff.h"

/* The text is formatted and wrapped on every redraw, and many overlapping sprites produce thousands
 * of causes. */
enum { MAX_CAUSES = 100 };

struct why_pane {
    struct pane pane;
    struct scroll_state scroll;
    GArray *wrapped_lines; /* struct wrapped_line, as last drawn */
    int cursor;            /* index of a wrapped line */
    char *subject;         /* the selection that the cursor belongs to */
};

static const struct fix_list *get_available_fixes(const struct view_model *model)
{
    return model->fix_job ? fix_job_get_result(model->fix_job) : nullptr;
}

/* Moves the first fix up as far as is needed for it to end within `size`, but not above the verdict. */
static void move_first_fix_into_view(struct text_document *document, struct point size)
{
    guint fix_index = 0;
    while (fix_index < document->lines->len &&
           !g_str_has_prefix(((struct document_line *)document->lines->pdata[fix_index])->styled.text->str, "Fix 1: "))
        fix_index++;
    if (fix_index == document->lines->len)
        return;
    g_autoptr(GArray) wrapped_lines = wrap_text_document(document, size.x);
    int available_height = size.y;
    for (guint i = 0; i < wrapped_lines->len; i++)
        available_height -= g_array_index(wrapped_lines, struct wrapped_line, i).line_index == fix_index;
    const guint first_overflowing =
        g_array_index(wrapped_lines, struct wrapped_line, CLAMP(available_height, 0, (int)wrapped_lines->len - 1))
            .line_index;
    if (first_overflowing < fix_index)
        g_ptr_array_insert(document->lines, (int)MAX(first_overflowing, 1),
                           g_ptr_array_steal_index(document->lines, fix_index));
}

static struct text_document *create_document(const struct pane *pane)
{
    struct view_model *model = pane->model;
    const struct explanation *explanation = view_model_get_explanation(model);
    if (explanation) {
        struct text_document *document =
            why_create_document(explanation, get_available_fixes(model), MAX_CAUSES, CHARSET_PANE);
        const int diff_height = model->selection_diff ? (int)model->selection_diff->lines->len : 0;
        move_first_fix_into_view(document, (struct point){pane->size.x, pane->size.y - diff_height});
        return selection_diff_prepend(model, document);
    }
    struct text_document *document = text_document_create(CHARSET_PANE);
    struct styled_text *line = &text_document_add_line(document, 0)->styled;
    if (!model->selection) {
        styled_text_append(line, TEXT_ROLE_DIM, "Select a row or click the picture to see why a sprite shows.");
        return document;
    }
    styled_text_append(line, TEXT_ROLE_NAME, model->selection);
    styled_text_append(line, TEXT_ROLE_DEFAULT, " cannot be explained in this frame.");
    styled_text_append(&text_document_add_line(document, 0)->styled, TEXT_ROLE_DIM, model->explanation_error->message);
    return document;
}

/* Returns the sprite linked from wrapped `line` or, if `search_forward` is set, the first one from
 * that line on. */
static sprite_id find_linked_sprite(const struct why_pane *why, const struct text_document *document, int line,
                                    bool search_forward)
{
    const struct explanation *explanation = view_model_get_explanation(why->pane.model);
    if (!explanation || line < 0 || line >= (int)why->wrapped_lines->len)
        return NO_SPRITE;
    for (guint i = g_array_index(why->wrapped_lines, struct wrapped_line, line).line_index; i < document->lines->len;
         i++) {
        const sprite_id sprite = ((const struct document_line *)document->lines->pdata[i])->sprite;
        if (sprite != NO_SPRITE && sprite != explanation->subject)
            return sprite;
        if (!search_forward)
            break;
    }
    return NO_SPRITE;
}

static void follow_selection(struct pane *pane)
{
    struct why_pane *why = (struct why_pane *)pane;
    if (g_strcmp0(why->subject, pane->model->selection) == 0)
        return;
    g_free(why->subject);
    why->subject = g_strdup(pane->model->selection);
    why->cursor = why->scroll.top = 0;
}

/* A line about a visible sprite may link to a sprite that it covers, which is not a cause. */
static void add_jump_hint(const struct why_pane *why, const struct text_document *document,
                          struct pane_decoration *decoration)
{
    struct view_model *model = why->pane.model;
    const struct explanation *explanation = view_model_get_explanation(model);
    const bool has_external_cause = explanation && navigate_find_external_cause(explanation);
    if (why->pane.has_focus ? find_linked_sprite(why, document, why->cursor, true) != NO_SPRITE
                            : has_external_cause && decoration->is_table_in_focus)
        pane_decoration_add_hint(decoration, "open", has_external_cause ? "go to the cause" : "go to that sprite");
    else if (model->selection_history->len > 0)
        pane_decoration_add_hint(decoration, "return", "go back");
}

static void add_fix_hint(const struct view_model *model, struct pane_decoration *decoration)
{
    const struct fix_list *fixes = get_available_fixes(model);
    if (fixes && fixes->count > 0)
        pane_decoration_add_hint(decoration, "fix", "try a fix");
    else if (!fixes && model->fix_job)
        pane_decoration_add_message(decoration, "looking for fixes…");
}

/* The text abbreviates the ids of maps and rounds, so the title gives the full one. */
static void describe_selection(const struct view_model *model, GString *detail)
{
    if (model->selection && timeline_get_world(model->timeline)->traits.has_spatial_index)
        g_string_append(detail, model->selection);
}

static void draw_pane(struct pane *pane, struct canvas_view region, struct pane_decoration *decoration)
{
    struct why_pane *why = (struct why_pane *)pane;
    struct text_document *document = create_document(pane);
    g_array_unref(why->wrapped_lines);
    why->wrapped_lines = wrap_text_document(document, rect_get_width(region.box));
    why->scroll = (struct scroll_state){why->scroll.top, rect_get_height(region.box), (int)why->wrapped_lines->len};
    scroll_set_top(&why->scroll, why->scroll.top);
    draw_wrapped_lines(region, document, why->wrapped_lines, why->scroll.top);
    why->cursor = MIN(why->cursor, why->scroll.count - 1);
    if (pane->has_focus)
        canvas_view_draw_text(region, 0, why->cursor - why->scroll.top, COLOR_ROLE_ACCENT, "▸");
    describe_selection(pane->model, decoration->detail);
    add_jump_hint(why, document, decoration);
    add_fix_hint(pane->model, decoration);
    decoration->scroll = why->scroll;
    text_document_destroy(document);
}

static void move_cursor(struct pane *pane, enum cursor_motion motion)
{
    struct why_pane *why = (struct why_pane *)pane;
    why->cursor = scroll_apply_motion(&why->scroll, why->cursor, motion);
    scroll_reveal_line(&why->scroll, why->cursor);
}

static bool jump_from_line(struct why_pane *why, int line, bool search_forward)
{
    struct view_model *model = why->pane.model;
    struct text_document *document = create_document(&why->pane);
    const sprite_id cause_sprite = find_linked_sprite(why, document, line, search_forward);
    text_document_destroy(document);
    if (cause_sprite != NO_SPRITE)
        navigate_jump_to_sprite(model, view_model_get_explanation(model)->composed, cause_sprite);
    return cause_sprite != NO_SPRITE;
}

static bool open_line(struct pane *pane, GError **error)
{
    struct why_pane *why = (struct why_pane *)pane;
    return jump_from_line(why, why->cursor, true) || navigate_to_cause_sprite(pane->model, error);
}

/* A click on the cursor's line is equivalent to Enter. */
static bool handle_mouse(struct pane *pane, const struct terminal_event *event, [[maybe_unused]] GError **error)
{
    struct why_pane *why = (struct why_pane *)pane;
    const int line = why->scroll.top + event->position.y;
    if (scroll_handle_wheel(&why->scroll, event) || event->kind != EVENT_PRESS)
        return true;
    if (line != why->cursor || !jump_from_line(why, line, false))
        why->cursor = line;
    return true;
}

struct origin why_pane_get_origin(struct pane *pane)
{
    const struct why_pane *why = (struct why_pane *)pane;
    struct text_document *document = create_document(pane);
    const bool is_on_line = why->cursor >= 0 && why->cursor < (int)why->wrapped_lines->len;
    const struct origin origin = text_document_find_origin(
        document, is_on_line ? g_array_index(why->wrapped_lines, struct wrapped_line, why->cursor).line_index : 0);
    text_document_destroy(document);
    return origin;
}

static void release_pane(struct pane *pane)
{
    struct why_pane *why = (struct why_pane *)pane;
    g_array_unref(why->wrapped_lines);
    g_free(why->subject);
}

struct pane *why_pane_create(struct view_model *model)
{
    static const struct pane_ops ops = {.draw = draw_pane,
                                        .move_cursor = move_cursor,
                                        .handle_mouse = handle_mouse,
                                        .activate = open_line,
                                        .update_layout = follow_selection,
                                        .release = release_pane};
    struct why_pane *why =
        pane_create(sizeof *why, (struct pane){.ops = &ops, .title = "Why", .short_title = "Why", .model = model});
    why->wrapped_lines = g_array_new(FALSE, FALSE, sizeof(struct wrapped_line));
    return &why->pane;
}
