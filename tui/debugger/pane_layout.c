#include "tui/debugger/pane_layout.h"

#include <glib.h>

/* The minimum terminal sizes for showing all panes, and for showing more than one. */
enum { FULL_WIDTH = 110, FULL_HEIGHT = 32, SPLIT_WIDTH = 60, SPLIT_HEIGHT = 16 };
enum { TIMELINE_HEIGHT = 24, MIN_PANE_WIDTH = 20, MIN_PANE_HEIGHT = 3 };

struct layout_builder {
    const struct layout_request *request;
    struct pane_layout layout;
};

static struct rect split_bottom(struct rect *box, int height)
{
    const struct rect part = {box->x0, MAX(box->y1 - height, box->y0), box->x1, box->y1};
    box->y1 = part.y0;
    return part;
}

static bool is_any_visible(const struct layout_builder *builder, unsigned panes)
{
    return (panes & ~builder->request->hidden_panes) != 0;
}

/* Splits off `default_size` rows plus the pane's border offset, leaving space for `panes_above`
 * panes. */
static struct rect split_pane_below(struct layout_builder *builder, enum pane_id pane, struct rect *available,
                                    int default_size, int panes_above)
{
    if (panes_above == 0)
        return split_bottom(available, rect_get_height(*available));
    const int max_size = rect_get_height(*available) - panes_above * MIN_PANE_HEIGHT;
    const int height = CLAMP(default_size + builder->request->border_offset[pane], MIN_PANE_HEIGHT, max_size);
    const struct rect part = split_bottom(available, height);
    builder->layout.borders[pane] =
        (struct pane_border){{part.x0, part.y0 - 1, part.x1, part.y0 + 1}, false, height - default_size};
    return part;
}

/* Splits off the column that contains the tables. */
static struct rect split_table_column(struct layout_builder *builder, struct rect *available, int default_size)
{
    const int max_size = rect_get_width(*available) - MIN_PANE_WIDTH;
    const int width = CLAMP(default_size + builder->request->border_offset[PANE_LIST], MIN_PANE_WIDTH, max_size);
    const struct rect part = {available->x1 - width, available->y0, available->x1, available->y1};
    available->x1 = part.x0;
    builder->layout.borders[PANE_LIST] =
        (struct pane_border){{part.x0 - 1, part.y0, part.x0 + 1, part.y1}, true, width - default_size};
    return part;
}

static void lay_out_tables(struct layout_builder *builder, struct rect available)
{
    const int max_size = rect_get_height(available) / 5 + 1;
    int panes_above = 0;
    for (enum pane_id i = PANE_LIST; i <= PANE_WINDOWS; i++)
        panes_above += is_any_visible(builder, PANE_BIT(i));
    for (enum pane_id i = PANE_WINDOWS; i >= PANE_LIST; i--) {
        if (!is_any_visible(builder, PANE_BIT(i)))
            continue;
        const int line_count = builder->request->line_counts[i];
        panes_above--;
        builder->layout.panes[i] =
            line_count == 0 && panes_above > 0
                ? split_bottom(&available, 1)
                : split_pane_below(builder, i, &available, CLAMP(line_count + 2, MIN_PANE_HEIGHT, max_size),
                                   panes_above);
    }
}

/* The picture is as tall as possible, with the Why pane below it and the tables beside both. */
static void lay_out_all_panes(struct layout_builder *builder, struct rect available)
{
    struct rect *panes = builder->layout.panes;
    const bool shows_screen = is_any_visible(builder, PANE_BIT(PANE_SCREEN));
    if (!is_any_visible(builder, ALL_PANES & ~TABLE_PANES))
        lay_out_tables(builder, available);
    else if (is_any_visible(builder, TABLE_PANES))
        lay_out_tables(builder,
                       split_table_column(builder, &available, CLAMP(rect_get_width(available) * 2 / 5, 50, 100)));
    if (is_any_visible(builder, PANE_BIT(PANE_WHY)))
        panes[PANE_WHY] =
            split_pane_below(builder, PANE_WHY, &available, CLAMP(rect_get_height(available) / 4, 8, 12), shows_screen);
    if (shows_screen)
        panes[PANE_SCREEN] = available;
}

static void lay_out_tabbed_panes(struct layout_builder *builder, struct rect available)
{
    struct rect *panes = builder->layout.panes;
    const enum pane_id table = builder->request->active_table;
    const bool shows_screen = is_any_visible(builder, PANE_BIT(PANE_SCREEN));
    const bool shows_table = is_any_visible(builder, PANE_BIT(table));
    builder->layout.has_tabs = true;
    if (is_any_visible(builder, PANE_BIT(PANE_WHY)))
        panes[PANE_WHY] = split_pane_below(builder, PANE_WHY, &available, CLAMP(rect_get_height(available) / 3, 6, 10),
                                           shows_screen + shows_table);
    const bool is_tall = rect_get_height(available) * 2 > rect_get_width(available);
    if (shows_table && (is_tall || !shows_screen))
        panes[table] =
            split_pane_below(builder, PANE_LIST, &available, rect_get_height(available) * 2 / 5, shows_screen);
    else if (shows_table)
        panes[table] = split_table_column(builder, &available, rect_get_width(available) / 2 + 1);
    if (shows_screen)
        panes[PANE_SCREEN] = available;
}

struct pane_layout pane_layout_compute(const struct layout_request *request)
{
    struct rect available = {0, 0, request->size.x, request->size.y};
    struct layout_builder builder = {request, {.status_line = split_bottom(&available, 1)}};
    const bool has_timeline = request->size.y >= (request->has_frames ? TIMELINE_HEIGHT : FULL_HEIGHT);
    builder.layout.timeline_bar = has_timeline ? split_bottom(&available, 1) : builder.layout.status_line;
    if (request->is_maximized || request->size.x < SPLIT_WIDTH || request->size.y < SPLIT_HEIGHT)
        builder.layout.panes[request->focus] = available;
    else if (request->size.x < FULL_WIDTH || request->size.y < FULL_HEIGHT)
        lay_out_tabbed_panes(&builder, available);
    else
        lay_out_all_panes(&builder, available);
    return builder.layout;
}

enum pane_id pane_layout_find_border(const struct pane_layout *layout, enum pane_id pane, bool is_vertical)
{
    const struct rect box = layout->panes[pane];
    enum pane_id found = PANE_COUNT;
    for (enum pane_id i = 0; i < PANE_COUNT; i++) {
        const struct pane_border *border = &layout->borders[i];
        if (border->is_vertical == is_vertical && rect_overlaps(border->box, box) && (found == PANE_COUNT || i == pane))
            found = i;
    }
    return found;
}

static struct rect center_box(struct rect area, struct point size)
{
    const int height = MIN(size.y, rect_get_height(area));
    return rect_from_size(area.x0 + (rect_get_width(area) - size.x) / 2, area.y0 + (rect_get_height(area) - height) / 2,
                          size.x, height);
}

struct rect pane_layout_get_popup_box(const struct pane_layout *layout, struct point text_size, struct rect subject)
{
    enum { MIN_POPUP_HEIGHT = 7 };
    const struct rect all = {0, 0, layout->timeline_bar.x1, layout->timeline_bar.y0};
    /* Use the full width when only a narrow strip of the panes would remain on each side. */
    const struct point size = {text_size.x + 2 + 12 > all.x1 ? all.x1 : text_size.x + 2, text_size.y + 2};
    const struct rect areas[] = {{subject.x1, 0, all.x1, all.y1},
                                 {0, subject.y1, all.x1, all.y1},
                                 {0, 0, subject.x0, all.y1},
                                 {0, 0, all.x1, subject.y0}};
    struct rect best = center_box(all, size);
    if (!rect_overlaps(best, subject))
        return best;
    int best_height = MIN(size.y, MIN_POPUP_HEIGHT) - 1;
    for (size_t i = 0; i < G_N_ELEMENTS(areas); i++) {
        const struct rect box = center_box(areas[i], size);
        if (rect_get_width(areas[i]) >= size.x && rect_get_height(box) > best_height) {
            best = box;
            best_height = rect_get_height(box);
        }
    }
    return best;
}
