#include "tui/report/json_encode.h"
#include "tui/report/tables/report_tables.h"
#include "tui/report/text/value_format.h"

enum { OBJECT, X, Y, GAME, PLOT, KILL, COLUMN_COUNT };

static const struct table_column COLUMNS[COLUMN_COUNT] = {
    [OBJECT] = {"object", ALIGN_LEFT, ELLIPSIZE_START, 0}, [X] = {"x", ALIGN_RIGHT, ELLIPSIZE_NONE, 1},
    [Y] = {"y", ALIGN_RIGHT, ELLIPSIZE_NONE, 2},           [GAME] = {"game", ALIGN_LEFT, ELLIPSIZE_NONE, 0},
    [PLOT] = {"plot", ALIGN_LEFT, ELLIPSIZE_NONE, 0},      [KILL] = {"kill", ALIGN_LEFT, ELLIPSIZE_NONE, 0},
};

static const struct atom *get_row_atom(const struct table *table, size_t index)
{
    return &table->composed->list->roots[table_get_row_key(table, index)->detail].atom;
}

static bool is_plotted(const struct atom *atom)
{
    return atom->status != ATOM_STATUS_KILLED && !(atom->flags & ATOM_UNPLOTTED);
}

/* Formats one decimal place, rounded down, so that the integer part is the pixel that is drawn. */
static void fill_position_cell(struct styled_text *cell, fixed position)
{
    const int64_t tenths = ((int64_t)position * 10) >> FIXED_BITS;
    styled_text_printf(cell, TEXT_ROLE_DEFAULT, "%s%d.%d", tenths < 0 ? "-" : "", (int)(ABS(tenths) / 10),
                       (int)(ABS(tenths) % 10));
}

/* Returns whether `atom` uses `window`. If it does not, appends a placeholder symbol to `cell`. */
static bool check_window_usage(const struct atom *atom, enum window_kind window, struct styled_text *cell)
{
    const bool is_used = atom->windows & 1 << window;
    if (!is_used)
        styled_text_append_symbol(cell, TEXT_ROLE_DIM, TEXT_SYMBOL_EMPTY);
    return is_used;
}

static void fill_row(const struct table *table, size_t index, struct table_row *row)
{
    const struct atom *atom = get_row_atom(table, index);
    const bool horizontal = atom->flags & ATOM_HORIZONTAL;
    const bool vertical = atom->flags & ATOM_VERTICAL;

    append_sprite_label(&row->cells[OBJECT], table->composed->list, row->sprite);
    fill_position_cell(&row->cells[X], atom->x);
    fill_position_cell(&row->cells[Y], atom->y);
    if (check_window_usage(atom, WINDOW_GAME, &row->cells[GAME]))
        styled_text_printf(&row->cells[GAME], horizontal || vertical ? TEXT_ROLE_PARTIAL : TEXT_ROLE_DEFAULT, "%s%s%s",
                           horizontal || vertical ? "out " : "in", horizontal ? "H" : "", vertical ? "V" : "");
    if (check_window_usage(atom, WINDOW_PLOT, &row->cells[PLOT]))
        styled_text_append(&row->cells[PLOT], is_plotted(atom) ? TEXT_ROLE_DEFAULT : TEXT_ROLE_HIDDEN,
                           is_plotted(atom) ? "in" : "out");
    if (atom->status == ATOM_STATUS_KILLED)
        styled_text_printf(&row->cells[KILL], TEXT_ROLE_HIDDEN, "frame %d", atom->status_frame);
    else if (check_window_usage(atom, WINDOW_KILL, &row->cells[KILL]))
        styled_text_append(&row->cells[KILL], TEXT_ROLE_DEFAULT, "in");
}

static json_t *encode_row(const struct table *table, size_t index)
{
    const struct atom *atom = get_row_atom(table, index);
    json_t *object = json_object();
    encode_set_field(object, "id", encode_sprite(table->composed->list, table_get_row_key(table, index)->sprite));
    encode_set_field(object, "x", encode_number(fixed_to_double(atom->x)));
    encode_set_field(object, "y", encode_number(fixed_to_double(atom->y)));
    encode_set_field(object, "horizontal", json_boolean(atom->flags & ATOM_HORIZONTAL));
    encode_set_field(object, "vertical", json_boolean(atom->flags & ATOM_VERTICAL));
    encode_set_field(object, "plotted", json_boolean(is_plotted(atom)));
    encode_set_field(object, "killed",
                     atom->status == ATOM_STATUS_KILLED ? json_integer(atom->status_frame) : json_null());
    return object;
}

static const struct table_kind KIND = {
    .json_key = "objects",
    .empty_message = "No atom names a game, plot or kill window.",
    .columns = COLUMNS,
    .column_count = COLUMN_COUNT,
    .indented_column = OBJECT,
    .fill_row = fill_row,
    .encode_row = encode_row,
};

struct table *windows_table_create(struct composed_frame *composed)
{
    const struct source_tables *replacements = source_tables_get(&composed->world);
    if (replacements)
        return replacements->create_windows_table(composed);
    struct table *table = table_create(&KIND, composed);
    for (uint32_t i = 0; i < composed->list->root_count; i++) {
        const struct root_sprite *root = &composed->list->roots[i];
        const enum atom_status status = root->atom.status;
        if (root->atom.windows && (status == ATOM_STATUS_PLACED || status == ATOM_STATUS_KILLED))
            table_add_row(table, (struct table_row_key){.sprite = root->sprite, .detail = i});
    }
    return table;
}
