#include "engine/source/byond/icon_browser.h"

#include "engine/base/spelling_match.h"
#include "engine/world/debug_info.h"
#include "engine/world/expression/constants.h"

#include <math.h>
#include <string.h>

enum { GAP = 2, MAX_DIRS = 8, MAX_FRAMES = 100000 };

/* A mid-gray, so that both black and white pixels are visible. */
static const uint32_t BACKGROUND = 0xff505860;

struct icon_browser {
    struct source source;
    struct icon *icon;
    const char *file_name;
    GArray *atoms; /* struct atom */
};

static const char *get_atom_name(const struct icon_browser *browser, atom_id id)
{
    return debug_info_get_id(g_array_index(browser->atoms, struct atom, id).debug_info);
}

static bool get_atom(void *context, atom_id id, struct atom *atom)
{
    const struct icon_browser *browser = context;
    if (id < browser->atoms->len)
        *atom = g_array_index(browser->atoms, struct atom, id);
    return id < browser->atoms->len;
}

static void query_roots(void *context, [[maybe_unused]] struct rect area, [[maybe_unused]] unsigned filter,
                        GArray *roots)
{
    const struct icon_browser *browser = context;
    for (atom_id id = 0; id < browser->atoms->len; id++)
        g_array_append_val(roots, id);
}

static void append_name(void *context, atom_id id, GString *out)
{
    g_string_append(out, get_atom_name(context, id));
}

static bool find_with_comparator(const struct icon_browser *browser, const char *text,
                                 int (*compare)(const char *, const char *), struct name_matches *matches)
{
    const size_t previous_count = matches->count;
    for (atom_id id = 0; id < browser->atoms->len; id++) {
        if (compare(get_atom_name(browser, id), text) == 0)
            name_matches_add(matches, &(struct appearance_path){.atom = id});
    }
    return matches->count > previous_count;
}

static void find_by_name(void *context, const char *text, struct name_matches *matches)
{
    const struct icon_browser *browser = context;
    if (find_with_comparator(browser, text, strcmp, matches) ||
        find_with_comparator(browser, text, g_ascii_strcasecmp, matches))
        return;
    struct spelling_match spelling = {.word = text};
    for (atom_id id = 0; id < browser->atoms->len; id++)
        spelling_match_add_candidate(&spelling, get_atom_name(browser, id));
    matches->suggestion = g_strdup(spelling.best);
}

static bool seek_frame(struct source *source, int frame, [[maybe_unused]] GError **error)
{
    source->world.frame = frame;
    source->world.time_ds = frame * source->frame_duration_ds;
    return true;
}

static void close_browser(struct source *source)
{
    g_array_unref(((struct icon_browser *)source)->atoms);
}

/* Returns an interned id such as `door`, `door@north` or `door~moving@north`. */
static const char *make_id(struct intern_pool *pool, const struct icon_state *state, const struct constant *dir)
{
    g_autoptr(GString) id = g_string_new(state->name[0] ? state->name : "(unnamed)");
    g_autofree char *dir_name = g_ascii_strdown(dir->name, -1);
    if (state->movement)
        g_string_append(id, "~moving");
    if (dir->value != DIR_SOUTH)
        g_string_append_printf(id, "@%s", dir_name);
    return intern_string(pool, id->str);
}

static void add_atom(struct icon_browser *browser, const struct icon_state *state, int dir_index,
                     struct point bottom_left)
{
    static const char *const dir_names[MAX_DIRS] = {"SOUTH",     "NORTH",     "EAST",      "WEST",
                                                    "SOUTHEAST", "SOUTHWEST", "NORTHEAST", "NORTHWEST"};
    struct intern_pool *pool = browser->source.pool;
    const struct constant *dir = constant_find(dir_names[dir_index]);
    const struct origin origin = {.location = {.file = browser->file_name}, .kind = ORIGIN_FILE};
    const struct var_origin origins[] = {
        {origin, VAR_NONE}, {origin, VAR_ICON}, {origin, VAR_ICON_STATE}, {origin, VAR_DIR}};
    struct appearance appearance = appearance_make_default(OBJ_LAYER);
    appearance.icon = browser->icon;
    appearance.icon_state = intern_string(pool, state->name);
    appearance.dir = dir->value;
    struct atom atom = atom_make_default(appearance_intern(pool, &appearance));
    atom.debug_info = debug_info_create(pool, make_id(pool, state, dir), origins, G_N_ELEMENTS(origins));
    atom.x = fixed_from_int(bottom_left.x);
    atom.y = fixed_from_int(bottom_left.y - 1);
    atom.status = ATOM_STATUS_PLACED;
    atom.flags = state->movement ? ATOM_MOVING : 0;
    g_array_append_val(browser->atoms, atom);
}

/* Aims for a screen with an aspect ratio of about 3:2. */
static int choose_column_count(struct icon *icon, struct point pitch)
{
    double cell_count = 0;
    int max_dirs = 1;
    for (size_t i = 0; i < icon_get_state_count(icon); i++) {
        cell_count += icon_get_state(icon, i)->dir_count;
        max_dirs = MAX(max_dirs, icon_get_state(icon, i)->dir_count);
    }
    const double column_count = MIN(sqrt(1.5 * cell_count * pitch.y / pitch.x), cell_count);
    return (int)ceil(column_count / max_dirs) * max_dirs;
}

/* Updates `max_duration_ds` and `min_delay_ds`, so that the frames cover one playback of `state`
 * and skip none of its cels. */
static void include_animation_timing(const struct icon_state *state, double *max_duration_ds, double *min_delay_ds)
{
    double duration_ds = 0;
    for (int frame = 0; state->frame_count > 1 && frame < state->frame_count; frame++) {
        const double delay_ds = state->delays_ds ? state->delays_ds[frame] : 1;
        duration_ds += delay_ds;
        if (delay_ds > 0)
            *min_delay_ds = MIN(*min_delay_ds, MAX(delay_ds, 0.1));
    }
    *max_duration_ds = MAX(*max_duration_ds, state->rewind ? 2 * duration_ds : duration_ds);
}

static void lay_out_states(struct icon_browser *browser)
{
    struct source *source = &browser->source;
    struct screen_settings *screen = &source->world.settings.screen;
    const struct point cell_size = icon_get_cell_size(browser->icon);
    const struct point pitch = {cell_size.x + GAP, cell_size.y + GAP};
    const int column_count = choose_column_count(browser->icon, pitch);
    struct point grid_position = {0, 1};
    double max_duration_ds = 0;
    screen->width = 0;
    for (size_t i = 0; i < icon_get_state_count(browser->icon); i++) {
        const struct icon_state *state = icon_get_state(browser->icon, i);
        if (icon_find_state(browser->icon, state->name, state->movement) != state) {
            warnings_add(source->warnings, "repeated states", (struct source_location){.file = source->path},
                         "the state \"%s\" is repeated; only the first can be shown", state->name);
            continue;
        }
        if (grid_position.x + state->dir_count > column_count)
            grid_position = (struct point){0, grid_position.y + 1};
        for (int dir_index = 0; dir_index < MIN(state->dir_count, MAX_DIRS); dir_index++, grid_position.x++)
            add_atom(browser, state, dir_index,
                     (struct point){GAP + grid_position.x * pitch.x, grid_position.y * pitch.y});
        screen->width = MAX(screen->width, GAP + grid_position.x * pitch.x);
        include_animation_timing(state, &max_duration_ds, &source->frame_duration_ds);
    }
    screen->height = GAP + grid_position.y * pitch.y;
    screen->background = BACKGROUND;
    source->frame_count = (int)CLAMP(ceil(max_duration_ds / source->frame_duration_ds), 1, MAX_FRAMES);
}

struct source *icon_browser_open(const char *path, const struct source_options *options, GError **error)
{
    static const struct source_ops source_ops = {.close = close_browser, .seek = seek_frame};
    static const struct world_ops world_ops = {
        .get_atom = get_atom, .query_roots = query_roots, .format_name = append_name, .find_by_name = find_by_name};
    const struct source_location file = {.file = path};
    g_autofree char *directory = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    struct source *source =
        source_create(sizeof(struct icon_browser), &source_ops, path, directory, options->context.vfs);
    struct icon_browser *browser = (struct icon_browser *)source;
    source->world.ops = &world_ops;
    source->world.context = browser;
    icon_cache_add_directory(source->icons, directory);
    browser->atoms = g_array_new(FALSE, FALSE, sizeof(struct atom));
    browser->file_name = intern_string(source->pool, name);
    browser->icon = icon_cache_open(source->icons, name, nullptr, file);
    const char *error_message = icon_get_error(browser->icon);
    if (error_message || icon_get_state_count(browser->icon) == 0) {
        error_set_at(error, file, "the icon %s", error_message ? error_message : "has no states");
        source_close(source);
        return nullptr;
    }
    lay_out_states(browser);
    return source;
}
