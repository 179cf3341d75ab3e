#include "tests/support/test_frame.h"

#include "engine/render_list/sprite_lookup.h"
#include "tests/support/harness.h"

#include <inttypes.h>

static GString *text;

static void clear_text(void)
{
    text = text ? g_string_truncate(text, 0) : g_string_new(nullptr);
}

struct composed_frame *test_frame_compose(const struct timeline *timeline)
{
    const struct world *world = timeline_get_world(timeline);
    GError *error = nullptr;
    struct composed_frame *composed = composed_frame_create(world, settings_get_screen_box(&world->settings), &error);
    REQUIRE_NO_ERROR(error);
    return composed;
}

struct explanation *test_frame_explain(const struct timeline *timeline, const char *id)
{
    const struct appearance_path path = test_timeline_find_sprite(timeline, id);
    GError *error = nullptr;
    struct explanation *explanation = explanation_create(timeline_get_world(timeline), &path, &error);
    REQUIRE_NO_ERROR(error);
    return explanation;
}

struct surface test_frame_paint(const struct timeline *timeline)
{
    g_autoptr(composed_frame_type) view = test_frame_compose(timeline);
    struct surface surface = surface_create(view->area);
    composed_frame_paint(view, SCREEN_VISUAL, &surface);
    return surface;
}

uint32_t test_frame_get_pixel(const struct timeline *timeline, int x, int y)
{
    struct surface surface = test_frame_paint(timeline);
    const uint32_t pixel = color_unpremultiply(*surface_get_pixel(&surface, x, y));
    surface_destroy(&surface);
    return pixel;
}

bool test_surfaces_equal(const struct surface *a, const struct surface *b)
{
    const struct rect box = rect_intersect(a->box, b->box);
    for (int y = box.y0; y < box.y1; y++)
        if (memcmp(surface_get_pixel(a, box.x0, y), surface_get_pixel(b, box.x0, y),
                   (size_t)rect_get_width(box) * sizeof *a->pixels) != 0)
            return false;
    return !rect_is_empty(box);
}

const char *test_frame_format_order(const struct timeline *timeline)
{
    g_autoptr(composed_frame_type) view = test_frame_compose(timeline);
    const struct render_list *list = view->list;
    clear_text();
    for (uint32_t i = 0; i < list->draw_order.count; i++) {
        if (list->sprites[list->draw_order.items[i]].removal_cause != CAUSE_NONE)
            continue;
        g_string_append(text, text->len ? " " : "");
        render_list_format_id(list, list->draw_order.items[i], text);
    }
    return text->str;
}

static void append_sprite(const struct render_list *list, const char *keyword, sprite_id sprite)
{
    if (sprite == NO_SPRITE)
        return;
    g_string_append_printf(text, " %s ", keyword);
    render_list_format_id(list, sprite, text);
}

const char *test_frame_format_explanation(const struct timeline *timeline, const char *id)
{
    g_autoptr(explanation_type) explanation = test_frame_explain(timeline, id);
    clear_text();
    g_string_printf(text, "%s %" PRId64 "/%" PRId64, verdict_get_name(explanation->verdict.kind),
                    explanation->verdict.visible, explanation->verdict.total);
    for (guint i = 0; i < explanation->causes->len; i++) {
        const struct cause *cause = &g_array_index(explanation->causes, struct cause, i);
        g_string_append_printf(text, "; %s%s%s", cause_get_name(cause->kind),
                               cause->is_from_background ? " by picture" : "",
                               cause->is_under_control_line ? " borrowed" : "");
        append_sprite(explanation->composed->list, "by", cause->cause_sprite);
        if (cause->kind == CAUSE_COVERED)
            g_string_append_printf(text, " rule %s", sort_rule_get_name(cause->comparison.rule));
        append_sprite(explanation->composed->list, "via", cause->via);
        if (cause_is_per_pixel(cause->kind))
            g_string_append_printf(text, " %" PRId64, cause->pixel_count);
    }
    return text->str;
}
