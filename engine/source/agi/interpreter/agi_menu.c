#include "engine/source/agi/interpreter/agi_menu.h"

#include "engine/source/agi/interpreter/agi_message.h"
#include "engine/source/agi/interpreter/keyboard.h"

#include <string.h>

/* A menu's items are the entries after index `title` and before index `end`. */
struct menu_range {
    int title, end;
};

static struct menu_range find_enclosing_menu(const struct agi_ui_config *ui, int entry)
{
    struct menu_range menu = {entry, entry + 1};
    while (menu.title > 0 && !ui->menu[menu.title].is_title)
        menu.title--;
    while (menu.end < ui->menu_count && !ui->menu[menu.end].is_title)
        menu.end++;
    return menu;
}

static int get_first_item(struct menu_range menu)
{
    return MIN(menu.title + 1, menu.end - 1);
}

static int get_selected_entry(const struct agi_ui_config *ui)
{
    return MAX(ui->menu_selection, get_first_item(find_enclosing_menu(ui, ui->menu_selection)));
}

bool agi_menu_handle_key(struct agi_state *state, uint16_t key)
{
    struct agi_ui_config *ui = &state->ui;
    int selection = get_selected_entry(ui);
    const struct menu_range menu = find_enclosing_menu(ui, selection);
    const struct agi_menu_entry *entry = &ui->menu[selection];
    if (key == AGI_KEY_ENTER && !entry->is_title && !entry->is_disabled) {
        state->controllers[entry->controller] = true;
        return true;
    }
    if (key == AGI_KEY_UP)
        selection = selection > get_first_item(menu) ? selection - 1 : menu.end - 1;
    else if (key == AGI_KEY_DOWN)
        selection = selection + 1 < menu.end ? selection + 1 : menu.title;
    else if (key == AGI_KEY_RIGHT)
        selection = menu.end % ui->menu_count;
    else if (key == AGI_KEY_LEFT)
        selection = find_enclosing_menu(ui, (menu.title ? menu.title : ui->menu_count) - 1).title;
    ui->menu_selection = (uint8_t)selection;
    return key == AGI_KEY_ESCAPE;
}

static struct agi_cell get_entry_attribute(const struct agi_menu_entry *entry, bool is_selected)
{
    if (is_selected)
        return (struct agi_cell){' ', entry->is_disabled ? AGI_GRAY : AGI_WHITE, AGI_BLACK};
    return (struct agi_cell){' ', entry->is_disabled ? AGI_GRAY : AGI_BLACK, AGI_WHITE};
}

static void draw_items(const struct agi_ui_config *ui, struct agi_cell (*cells)[AGI_COLUMNS], struct menu_range menu,
                       int column)
{
    enum { FIRST_ROW = 2 };
    int width = 0;
    for (int i = menu.title + 1; i < menu.end; i++)
        width = MAX(width, (int)strnlen(ui->menu[i].text, AGI_COLUMNS - 2));
    if (width == 0)
        return;
    column = MIN(column, AGI_COLUMNS - 1 - width);
    agi_draw_border(cells, rect_from_size(column, FIRST_ROW, width, menu.end - menu.title - 1), AGI_BLACK);
    for (int i = menu.title + 1; i < menu.end; i++)
        agi_write_text(cells, (struct point){column, FIRST_ROW + i - menu.title - 1},
                       get_entry_attribute(&ui->menu[i], i == get_selected_entry(ui)), ui->menu[i].text);
}

void agi_menu_draw(const struct agi_ui_config *ui, struct agi_cell (*cells)[AGI_COLUMNS])
{
    const struct menu_range selected_menu = find_enclosing_menu(ui, ui->menu_selection);
    struct point position = {1, 0};
    agi_fill_cells(cells, rect_from_size(0, 0, AGI_COLUMNS, 1), (struct agi_cell){' ', AGI_BLACK, AGI_WHITE});
    for (int i = 0; i < ui->menu_count; i = find_enclosing_menu(ui, i).end) {
        if (i == selected_menu.title)
            draw_items(ui, cells, selected_menu, position.x);
        position = agi_write_text(cells, position, get_entry_attribute(&ui->menu[i], i == selected_menu.title),
                                  ui->menu[i].text);
        position.x++;
    }
}
