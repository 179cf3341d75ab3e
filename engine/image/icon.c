#include "engine/image/icon.h"

#include "engine/base/spelling_match.h"
#include "engine/base/text.h"
#include "engine/image/cel_loader.h"
#include "engine/image/icon_file.h"

#include <math.h>
#include <string.h>

/* The first non-movement state and the first movement state with one name. */
struct state_variants {
    const struct icon_state *by_movement[2];
};

/* Cached, since a scene requests the same crop in every frame. */
struct cel_crop {
    const struct cel *source;
    struct rect area;
    const struct cel *cropped;
};

struct icon {
    struct arena *arena;
    const char *name, *path, *suggestion, *error_message;
    bool has_unparsed_states; /* the states are still in `bytes` or in the file at `path` */
    bool needs_load;
    GBytes *bytes;
    struct vfs *vfs;
    struct icon_file *file; /* decodes the entries of `cels` that are null */
    cel_loader *loader;     /* or computes them */
    void *loader_context;
    struct point cell_size;
    GPtrArray *states;    /* of struct icon_state */
    GHashTable *variants; /* by name */
    /* The entry for "", which most sprites of a scene request. */
    const struct state_variants *unnamed;
    GArray *cels;            /* of const struct cel *, by cell */
    GArray *state_spellings; /* of struct spelling_candidate, for the first `states`; created on first use */
    GHashTable *crops;       /* a set of struct cel_crop */
};

static char *copy_string(struct icon *icon, const char *text)
{
    return text ? arena_strndup(icon->arena, text, strlen(text)) : nullptr;
}

static guint hash_crop(gconstpointer key)
{
    const struct cel_crop *crop = key;
    guint hash = g_direct_hash(crop->source);
    const int32_t edges[] = {crop->area.x0, crop->area.y0, crop->area.x1, crop->area.y1};
    for (size_t i = 0; i < G_N_ELEMENTS(edges); i++)
        hash = hash * 8191 + (guint)edges[i];
    return hash;
}

static gboolean are_crops_equal(gconstpointer first, gconstpointer second)
{
    const struct cel_crop *a = first;
    const struct cel_crop *b = second;
    return a->source == b->source && rect_equal(a->area, b->area);
}

struct icon *icon_create(const char *name)
{
    struct icon *icon = g_new0(struct icon, 1);
    icon->arena = arena_create();
    icon->name = copy_string(icon, name);
    icon->states = g_ptr_array_new();
    icon->variants = g_hash_table_new(g_str_hash, g_str_equal);
    icon->cels = g_array_new(false, true, sizeof(const struct cel *));
    icon->crops = g_hash_table_new(hash_crop, are_crops_equal);
    return icon;
}

struct icon *icon_create_from_file(const char *name, struct vfs *vfs, const char *path)
{
    struct icon *icon = icon_create(name);
    icon->vfs = vfs;
    icon->path = copy_string(icon, path);
    icon->has_unparsed_states = icon->needs_load = true;
    return icon;
}

struct icon *icon_create_from_bytes(const char *name, GBytes *bytes)
{
    struct icon *icon = icon_create(name);
    icon->bytes = g_bytes_ref(bytes);
    icon->has_unparsed_states = icon->needs_load = true;
    return icon;
}

struct icon *icon_create_missing(const char *name, const char *suggestion)
{
    struct icon *icon = icon_create(name);
    icon->error_message = "was not found";
    icon->suggestion = copy_string(icon, suggestion);
    return icon;
}

void icon_destroy(struct icon *icon)
{
    if (!icon)
        return;
    g_bytes_unref(icon->bytes);
    icon_file_destroy(icon->file);
    g_ptr_array_unref(icon->states);
    g_hash_table_unref(icon->variants);
    g_array_unref(icon->cels);
    g_hash_table_unref(icon->crops);
    g_clear_pointer(&icon->state_spellings, g_array_unref);
    arena_destroy(icon->arena);
    g_free(icon);
}

/* Returns the icon's copy of `name`. */
static const char *index_state(struct icon *icon, const char *name, const struct icon_state *state)
{
    char *key = copy_string(icon, name);
    struct state_variants *variants = g_hash_table_lookup(icon->variants, key);
    if (!variants) {
        variants = arena_alloc(icon->arena, sizeof *variants);
        g_hash_table_insert(icon->variants, key, variants);
        if (!*key)
            icon->unnamed = variants;
    }
    if (!variants->by_movement[state->movement])
        variants->by_movement[state->movement] = state;
    return key;
}

/* State names in old files are in the Windows code page. Each is indexed under those bytes, which
 * code of the same age uses, and under its UTF-8 form, which is displayed. */
static void set_state_name(struct icon *icon, struct icon_state *state, const char *name)
{
    state->name = index_state(icon, name, state);
    g_autofree char *converted = text_from_windows_1252(name);
    if (converted)
        state->name = index_state(icon, converted, state);
}

/* The new state's cels are null. */
static const struct icon_state *append_state(struct icon *icon, const struct icon_state *source_state)
{
    struct icon_state *state = arena_memdup(icon->arena, source_state, sizeof *source_state);
    set_state_name(icon, state, source_state->name ? source_state->name : "");
    if (source_state->delays_ds)
        state->delays_ds = arena_memdup(icon->arena, source_state->delays_ds,
                                        (size_t)source_state->frame_count * sizeof *source_state->delays_ds);
    state->loop_count = MAX(source_state->loop_count, 0);
    state->first_cell = icon->cels->len;
    g_array_set_size(icon->cels, icon->cels->len + (guint)(source_state->dir_count * source_state->frame_count));
    g_ptr_array_add(icon->states, state);
    return state;
}

static const struct cel **get_cel_slot(const struct icon *icon, size_t cell)
{
    return &g_array_index(icon->cels, const struct cel *, cell);
}

void icon_set_cel(struct icon *icon, size_t cell, const struct cel *cel)
{
    *get_cel_slot(icon, cell) = cel;
    icon->cell_size.x = MAX(icon->cell_size.x, cel->width);
    icon->cell_size.y = MAX(icon->cell_size.y, cel->height);
}

void icon_set_cel_loader(struct icon *icon, cel_loader *loader, void *context)
{
    icon->loader = loader;
    icon->loader_context = context;
}

void icon_set_cell_size(struct icon *icon, struct point size)
{
    icon->cell_size = size;
}

void icon_set_problem(struct icon *icon, const char *problem)
{
    icon->error_message = copy_string(icon, problem);
}

void icon_add_state(struct icon *icon, const struct icon_state *state, const struct cel *const *cels)
{
    const size_t first_cell = append_state(icon, state)->first_cell;
    for (size_t i = 0; cels && first_cell + i < icon->cels->len; i++)
        icon_set_cel(icon, first_cell + i, cels[i]);
}

static void load_bytes(struct icon *icon)
{
    if (!icon->has_unparsed_states || icon->bytes)
        return;
    g_autoptr(GError) error = nullptr;
    icon->bytes = icon_file_load(icon->vfs, icon->path, &error);
    icon->has_unparsed_states = icon->bytes != nullptr;
    if (error)
        icon_set_problem(icon, error->message);
}

bool icon_needs_load(const struct icon *icon)
{
    return icon->needs_load;
}

void icon_load_file(struct icon *icon)
{
    icon->needs_load = false;
    load_bytes(icon);
}

static void read_states(struct icon *icon)
{
    load_bytes(icon);
    icon->has_unparsed_states = false;
    g_autoptr(GBytes) bytes = g_steal_pointer(&icon->bytes);
    if (!bytes)
        return;
    g_autoptr(GError) error = nullptr;
    g_autoptr(arena_type) arena = arena_create();
    g_autoptr(GArray) states = g_array_new(false, false, sizeof(struct icon_state));
    struct icon_metadata metadata = {.arena = arena, .states = states};
    icon->file = icon_file_open(bytes, &metadata, &error);
    if (error)
        icon_set_problem(icon, error->message);
    else
        icon->cell_size = metadata.cell_size;
    for (guint i = 0; !error && i < states->len; i++)
        append_state(icon, &g_array_index(states, struct icon_state, i));
}

static void ensure_states_loaded(struct icon *icon)
{
    if (G_UNLIKELY(icon->has_unparsed_states))
        read_states(icon);
}

struct arena *icon_get_arena(struct icon *icon)
{
    return icon->arena;
}

const char *icon_get_name(const struct icon *icon)
{
    return icon->name;
}

const char *icon_get_path(const struct icon *icon)
{
    return icon->path;
}

const char *icon_get_error(struct icon *icon)
{
    ensure_states_loaded(icon);
    return icon->error_message;
}

const char *icon_peek_error(const struct icon *icon)
{
    return icon->error_message;
}

const char *icon_get_suggestion(const struct icon *icon)
{
    return icon->suggestion;
}

struct point icon_get_cell_size(struct icon *icon)
{
    ensure_states_loaded(icon);
    return icon->cell_size;
}

size_t icon_get_state_count(struct icon *icon)
{
    ensure_states_loaded(icon);
    return icon->states->len;
}

const struct icon_state *icon_get_state(struct icon *icon, size_t index)
{
    return index < icon_get_state_count(icon) ? g_ptr_array_index(icon->states, index) : nullptr;
}

const struct icon_state *icon_find_state(struct icon *icon, const char *name, bool is_moving)
{
    ensure_states_loaded(icon);
    const struct state_variants *variants = name && *name ? g_hash_table_lookup(icon->variants, name) : icon->unnamed;
    if (!variants)
        return nullptr;
    const struct icon_state *preferred = variants->by_movement[is_moving];
    return preferred ? preferred : variants->by_movement[!is_moving];
}

const char *icon_find_nearest_state(struct icon *icon, const char *name)
{
    struct spelling_match match = {.word = name ? name : "", .should_find_closest = true};
    if (!icon->state_spellings)
        icon->state_spellings = g_array_new(false, false, sizeof(struct spelling_candidate));
    for (size_t i = icon->state_spellings->len; i < icon_get_state_count(icon); i++) {
        const struct spelling_candidate candidate = spelling_candidate_create(icon_get_state(icon, i)->name);
        g_array_append_val(icon->state_spellings, candidate);
    }
    spelling_match_add_candidates(&match, (const void *)icon->state_spellings->data, icon->state_spellings->len);
    return match.closest;
}

static int get_dir_slot(int dir, int dir_count)
{
    enum { SOUTH, NORTH, EAST, WEST, SOUTHEAST, SOUTHWEST, NORTHEAST, NORTHWEST };
    static const struct {
        uint8_t eight_dir_slot, four_dir_slot;
    } slots[] = {
        [DIR_NORTH] = {NORTH, NORTH},
        [DIR_EAST] = {EAST, EAST},
        [DIR_WEST] = {WEST, WEST},
        [DIR_SOUTH | DIR_EAST] = {SOUTHEAST, EAST},
        [DIR_SOUTH | DIR_WEST] = {SOUTHWEST, WEST},
        [DIR_NORTH | DIR_EAST] = {NORTHEAST, EAST},
        [DIR_NORTH | DIR_WEST] = {NORTHWEST, WEST},
    };
    if (dir_count < 4 || (size_t)dir >= G_N_ELEMENTS(slots))
        return SOUTH;
    return dir_count < 8 ? slots[dir].four_dir_slot : slots[dir].eight_dir_slot;
}

static const struct cel *decode_cell(struct icon *icon, size_t cell)
{
    g_autoptr(GError) error = nullptr;
    const struct cel *cel = icon_file_decode_cel(icon->file, cell, icon->arena, &error);
    if (error) {
        icon_set_problem(icon, error->message);
        g_clear_pointer(&icon->file, icon_file_destroy);
    }
    return cel;
}

const struct cel *icon_get_cel(struct icon *icon, const struct icon_state *state, int dir, int frame)
{
    const size_t cell = state->first_cell + (size_t)get_dir_slot(dir, state->dir_count) +
                        (size_t)CLAMP(frame, 0, state->frame_count - 1) * (size_t)state->dir_count;
    const struct cel **cel = get_cel_slot(icon, cell);
    if (G_UNLIKELY(!*cel && icon->file))
        *cel = decode_cell(icon, cell);
    else if (G_UNLIKELY(!*cel && icon->loader))
        *cel = icon->loader(icon->loader_context, icon, cell);
    return *cel;
}

const struct cel *icon_crop_cel(struct icon *icon, const struct cel *cel, struct rect area)
{
    const struct rect box = rect_from_size(0, 0, cel->width, cel->height);
    struct cel_crop crop = {.source = cel, .area = rect_intersect(area, box)};
    if (rect_is_empty(crop.area))
        return nullptr;
    if (rect_equal(crop.area, box))
        return cel;
    const struct cel_crop *cached = g_hash_table_lookup(icon->crops, &crop);
    if (cached)
        return cached->cropped;
    const int width = rect_get_width(crop.area), height = rect_get_height(crop.area);
    crop.cropped = cel->stride == 0 ? cel_create_fill(icon->arena, cel->pixels[0], width, height)
                                    : cel_create(icon->arena, cel_get_row(cel, crop.area.y0) + crop.area.x0,
                                                 cel->stride, width, height);
    g_hash_table_add(icon->crops, arena_memdup(icon->arena, &crop, sizeof crop));
    return crop.cropped;
}

const struct cel *icon_scale_cel(struct icon *icon, const struct cel *cel, struct point size)
{
    /* A negative area distinguishes the entry from every crop. */
    struct cel_crop entry = {.source = cel, .area = {0, 0, -size.x, -size.y}};
    const struct cel_crop *cached = g_hash_table_lookup(icon->crops, &entry);
    if (cached)
        return cached->cropped;
    size = (struct point){MIN(size.x, cel->width), MIN(size.y, cel->height)};
    uint32_t *pixels = arena_alloc(icon->arena, (size_t)size.x * (size_t)size.y * sizeof *pixels);
    for (int64_t y = 0; y < size.y; y++)
        for (int64_t x = 0; x < size.x; x++)
            pixels[y * size.x + x] =
                cel_get_row(cel, (int)((2 * y + 1) * cel->height / size.y / 2))[(2 * x + 1) * cel->width / size.x / 2];
    entry.cropped = cel_create_borrowed(icon->arena, pixels, size.x, size.y);
    g_hash_table_add(icon->crops, arena_memdup(icon->arena, &entry, sizeof entry));
    return entry.cropped;
}

/* Time is counted in integer ticks, so that three delays of 0.1 end exactly at 0.3. */
enum { TICKS_PER_DS = 10000 };

static double ds_to_ticks(double time_ds)
{
    return time_ds > 0 ? rint(time_ds * TICKS_PER_DS) : 0;
}

static int get_step_frame(const struct icon_state *state, int step)
{
    return step < state->frame_count ? step : 2 * (state->frame_count - 1) - step;
}

static double get_step_ticks(const struct icon_state *state, int step)
{
    return ds_to_ticks(state->delays_ds ? state->delays_ds[get_step_frame(state, step)] : 1);
}

static int count_steps(const struct icon_state *state)
{
    return state->rewind && state->frame_count > 1 ? 2 * (state->frame_count - 1) : state->frame_count;
}

static double get_loop_ticks(const struct icon_state *state)
{
    double total_ticks = 0;
    for (int step = 0; step < count_steps(state); step++)
        total_ticks += get_step_ticks(state, step);
    return total_ticks;
}

double icon_state_get_duration(const struct icon_state *state)
{
    return get_loop_ticks(state) / TICKS_PER_DS;
}

int icon_state_get_frame(const struct icon_state *state, double time_ds)
{
    if (state->frame_count <= 1)
        return 0;
    const int step_count = count_steps(state);
    const double period_ticks = get_loop_ticks(state);
    const double time_ticks = ds_to_ticks(time_ds);
    if (state->loop_count > 0 && time_ticks >= period_ticks * state->loop_count)
        return get_step_frame(state, step_count - 1);
    if (period_ticks == 0)
        return 0;
    double remaining_ticks = fmod(time_ticks, period_ticks);
    int step = 0;
    while (step < step_count - 1 && remaining_ticks >= get_step_ticks(state, step))
        remaining_ticks -= get_step_ticks(state, step++);
    return get_step_frame(state, step);
}
