#include "engine/source/byond/runtime/icon/icon_private.h"

#include "engine/base/color.h"

#include <math.h>

/* The items of a state. Its delays and then its cels follow them. */
enum { NAME, MOVEMENT, REWIND, LOOP_COUNT, DIR_COUNT, FRAME_COUNT, FIRST_DELAY };
enum { SLOT_COUNT = 8, MAX_ADDED_FRAMES = 16 };

int get_slot_dir(int slot)
{
    static const int dirs[SLOT_COUNT] = {DIR_SOUTH,
                                         DIR_NORTH,
                                         DIR_EAST,
                                         DIR_WEST,
                                         DIR_SOUTH | DIR_EAST,
                                         DIR_SOUTH | DIR_WEST,
                                         DIR_NORTH | DIR_EAST,
                                         DIR_NORTH | DIR_WEST};
    return dirs[slot];
}

int get_dir_slot_index(int dir)
{
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        if (get_slot_dir(slot) == dir)
            return slot;
    return -1;
}

static const char *get_name_text(dm_value name)
{
    const struct dm_string *string = dm_as_string(name);
    return string ? string->text : "";
}

struct state_view get_state_view(dm_value state)
{
    const dm_value *items = as_tuple(state)->items;
    const int frame_count = (int)dm_to_number(items[FRAME_COUNT]);
    return (struct state_view){items[NAME],
                               dm_is_true(items[MOVEMENT]),
                               dm_is_true(items[REWIND]),
                               (int)dm_to_number(items[LOOP_COUNT]),
                               (int)dm_to_number(items[DIR_COUNT]),
                               frame_count,
                               items + FIRST_DELAY,
                               items + FIRST_DELAY + frame_count};
}

struct icon_state describe_state(const struct state_view *view, float **delays_ds)
{
    float *delays = *delays_ds = g_new(float, view->frame_count);
    for (int i = 0; i < view->frame_count; i++)
        delays[i] = dm_to_number(view->delays[i]);
    return (struct icon_state){get_name_text(view->name), view->movement,   view->rewind,       view->dir_count,
                               view->frame_count,         view->loop_count, .delays_ds = delays};
}

/* Returns the cel that stands for `slot` and `frame`, which `view` may lack. */
static dm_value peek_nearest_cel(const struct state_view *view, int slot, int frame)
{
    if (slot >= view->dir_count)
        slot = view->dir_count == 1 ? 0 : get_dir_slot_index(get_slot_dir(slot) & (DIR_EAST | DIR_WEST));
    return view->cels[MIN(frame, view->frame_count - 1) * view->dir_count + slot];
}

/* A state that is being built. It owns its cels, which start as null. */
struct state_builder {
    dm_value *items, *delays, *cels;
    uint32_t cel_count;
};

/* Copies the fields of `view` but its cels. Frames beyond `delay_count` repeat the last delay. */
static struct state_builder begin_state(const struct state_view *view, int delay_count)
{
    const uint32_t cel_count = (uint32_t)(view->dir_count * view->frame_count);
    dm_value *items = g_new0(dm_value, FIRST_DELAY + view->frame_count + cel_count);
    items[NAME] = view->name;
    items[MOVEMENT] = dm_from_number(view->movement);
    items[REWIND] = dm_from_number(view->rewind);
    items[LOOP_COUNT] = dm_from_number((float)MIN(view->loop_count, 1 << 24));
    items[DIR_COUNT] = dm_from_number((float)view->dir_count);
    items[FRAME_COUNT] = dm_from_number((float)view->frame_count);
    for (int i = 0; i < view->frame_count; i++)
        items[FIRST_DELAY + i] = delay_count ? view->delays[MIN(i, delay_count - 1)] : dm_from_number(1);
    return (struct state_builder){items, items + FIRST_DELAY, items + FIRST_DELAY + view->frame_count, cel_count};
}

static dm_value finish_state(struct dm_vm *vm, const struct state_builder *builder)
{
    const dm_value state =
        tuple_create(vm, builder->items, (uint32_t)(builder->cels - builder->items) + builder->cel_count);
    release_values(vm, builder->cels, builder->cel_count);
    g_free(builder->items);
    dm_account_work(vm, 20 * (uint64_t)builder->cel_count);
    return state;
}

static dm_value create_file_state(struct dm_vm *vm, const struct icon_sheet *sheet, uint32_t index)
{
    const struct icon_state *state = icon_get_state(sheet->file->icon, index);
    const struct state_view view = {
        dm_create_string(vm, state->name), state->movement, state->rewind, state->loop_count, state->dir_count,
        .frame_count = state->frame_count};
    const struct state_builder builder = begin_state(&view, 0);
    for (int frame = 0; state->delays_ds && frame < state->frame_count; frame++)
        builder.delays[frame] = dm_from_number(state->delays_ds[frame]);
    for (int i = 0; i < (int)builder.cel_count; i++) {
        const int frame = i / state->dir_count;
        const struct cel_operation operation = {
            CEL_FILE,
            sheet->size,
            sheet->size,
            3,
            {(float)index, (float)get_slot_dir(i % state->dir_count), (float)frame}};
        builder.cels[i] = cel_graph_create_node(vm, &operation, (dm_value){}, sheet->resource);
    }
    const dm_value result = finish_state(vm, &builder);
    dm_release(vm, view.name);
    return result;
}

uint32_t icon_sheet_get_state_count(const struct icon_sheet *sheet)
{
    if (sheet->file)
        return (uint32_t)icon_get_state_count(sheet->file->icon);
    if (sheet->states)
        return sheet->states->len;
    return dm_is_null(sheet->resource) ? 0 : as_generated_resource(sheet->resource)->count - RESOURCE_FIRST_STATE;
}

static dm_value peek_generated_state(const struct icon_sheet *sheet, uint32_t index)
{
    return sheet->states ? g_array_index(sheet->states, dm_value, index)
                         : as_generated_resource(sheet->resource)->items[RESOURCE_FIRST_STATE + index];
}

dm_value icon_sheet_peek_state(struct dm_vm *vm, const struct icon_sheet *sheet, uint32_t index)
{
    if (!sheet->file)
        return peek_generated_state(sheet, index);
    if (!sheet->file->states)
        sheet->file->states = g_new0(dm_value, icon_sheet_get_state_count(sheet));
    if (dm_is_null(sheet->file->states[index]))
        sheet->file->states[index] = create_file_state(vm, sheet, index);
    return sheet->file->states[index];
}

const char *icon_sheet_get_state_name(const struct icon_sheet *sheet, uint32_t index)
{
    return sheet->file ? icon_get_state(sheet->file->icon, index)->name
                       : get_name_text(as_tuple(peek_generated_state(sheet, index))->items[NAME]);
}

static bool is_movement_state(const struct icon_sheet *sheet, uint32_t index)
{
    return sheet->file ? icon_get_state(sheet->file->icon, index)->movement
                       : get_state_view(peek_generated_state(sheet, index)).movement;
}

int64_t icon_sheet_find_state(const struct icon_sheet *sheet, const char *name, int movement)
{
    const uint32_t count = icon_sheet_get_state_count(sheet);
    int64_t fallback = -1;
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(icon_sheet_get_state_name(sheet, i), name) != 0)
            continue;
        if (is_movement_state(sheet, i) == (movement > 0))
            return i;
        if (movement < 0 && fallback < 0)
            fallback = i;
    }
    return fallback;
}

void icon_sheet_clear(struct dm_vm *vm, struct icon_sheet *sheet)
{
    if (sheet->states) {
        release_values(vm, (const void *)sheet->states->data, sheet->states->len);
        g_array_unref(sheet->states);
    }
    dm_release(vm, sheet->resource);
    *sheet = (struct icon_sheet){};
}

bool icon_sheet_load(struct dm_vm *vm, struct icon_sheet *sheet, dm_value value)
{
    const dm_value resource = icon_value_to_resource(vm, value);
    icon_sheet_clear(vm, sheet);
    if (dm_is_null(resource))
        return false;
    sheet->resource = resource;
    const struct tuple *generated = as_generated_resource(resource);
    if (generated) {
        sheet->size = (struct point){(int)dm_to_number(generated->items[RESOURCE_WIDTH]),
                                     (int)dm_to_number(generated->items[RESOURCE_HEIGHT])};
        return true;
    }
    const struct dm_trace *trace = dm_capture_trace(vm);
    sheet->file = open_icon_file(vm, resource, trace ? dm_trace_get_frame(trace).location : NO_LOCATION);
    sheet->size = icon_get_cell_size(sheet->file->icon);
    return true;
}

static GArray *create_state_array(void)
{
    return g_array_new(FALSE, FALSE, sizeof(dm_value));
}

/* Takes ownership of `states`. */
static void replace_states(struct dm_vm *vm, struct icon_sheet *sheet, GArray *states, struct point size)
{
    icon_sheet_clear(vm, sheet);
    *sheet = (struct icon_sheet){.states = states, .size = size};
}

/* Returns the states of `sheet`, which the caller may change. */
static dm_value *edit_states(struct dm_vm *vm, struct icon_sheet *sheet)
{
    if (!sheet->states) {
        GArray *states = create_state_array();
        for (uint32_t i = 0; i < icon_sheet_get_state_count(sheet); i++)
            g_array_append_vals(states, (dm_value[]){dm_retain(icon_sheet_peek_state(vm, sheet, i))}, 1);
        replace_states(vm, sheet, states, sheet->size);
    }
    return (void *)sheet->states->data;
}

dm_value icon_sheet_to_resource(struct dm_vm *vm, struct icon_sheet *sheet, dm_value name)
{
    if (!dm_is_null(sheet->resource) && dm_is_null(name))
        return dm_retain(sheet->resource);
    const uint32_t count = icon_sheet_get_state_count(sheet);
    g_autofree dm_value *items = g_new(dm_value, RESOURCE_FIRST_STATE + count);
    items[RESOURCE_NAME] = name;
    items[RESOURCE_WIDTH] = dm_from_number((float)sheet->size.x);
    items[RESOURCE_HEIGHT] = dm_from_number((float)sheet->size.y);
    for (uint32_t i = 0; i < count; i++)
        items[RESOURCE_FIRST_STATE + i] = icon_sheet_peek_state(vm, sheet, i);
    const dm_value resource = create_generated_resource(vm, items, RESOURCE_FIRST_STATE + count);
    const struct point size = sheet->size;
    icon_sheet_clear(vm, sheet);
    *sheet = (struct icon_sheet){.resource = dm_retain(resource), .size = size};
    return resource;
}

/* Returns null if `state` lacks the selected direction or frame. */
static dm_value extract_state(struct dm_vm *vm, dm_value state, dm_value name, const struct icon_selector *selector)
{
    const struct state_view source = get_state_view(state);
    const int first_slot = selector->dir ? get_dir_slot_index(selector->dir) : 0;
    const int first_frame = MAX(selector->frame - 1, 0);
    if (first_slot < 0 || first_slot >= source.dir_count || first_frame >= source.frame_count)
        return (dm_value){};
    struct state_view view = source;
    view.name = dm_is_null(name) ? source.name : name;
    view.movement &= selector->movement < 0;
    view.dir_count = selector->dir ? 1 : source.dir_count;
    view.frame_count = selector->frame ? 1 : source.frame_count;
    view.delays += first_frame;
    const struct state_builder builder = begin_state(&view, view.frame_count);
    for (int i = 0; i < (int)builder.cel_count; i++)
        builder.cels[i] =
            dm_retain(peek_nearest_cel(&source, first_slot + i % view.dir_count, first_frame + i / view.dir_count));
    return finish_state(vm, &builder);
}

void icon_sheet_extract(struct dm_vm *vm, struct icon_sheet *sheet, const struct icon_selector *selector)
{
    const char *name = dm_as_string(selector->state) ? dm_as_string(selector->state)->text : nullptr;
    if (!name && !selector->dir && !selector->frame && selector->movement < 0)
        return;
    if (name && icon_sheet_find_state(sheet, name, -1) < 0)
        name = "";
    const dm_value new_name = name ? dm_create_string(vm, "") : (dm_value){};
    const uint32_t count = icon_sheet_get_state_count(sheet);
    GArray *states = create_state_array();
    for (uint32_t i = 0; i < count; i++) {
        if ((name && strcmp(icon_sheet_get_state_name(sheet, i), name) != 0) ||
            (selector->movement >= 0 && is_movement_state(sheet, i) != selector->movement))
            continue;
        const dm_value state = extract_state(vm, icon_sheet_peek_state(vm, sheet, i), new_name, selector);
        if (!dm_is_null(state))
            g_array_append_val(states, state);
    }
    dm_release(vm, new_name);
    replace_states(vm, sheet, states, sheet->size);
}

void icon_sheet_apply(struct dm_vm *vm, struct icon_sheet *sheet, struct cel_operation operation)
{
    dm_value *states = edit_states(vm, sheet);
    operation.input_size = sheet->size;
    if (operation.size.x == 0)
        operation.size = sheet->size;
    for (guint i = 0; i < sheet->states->len; i++) {
        const struct state_view view = get_state_view(states[i]);
        const struct state_builder builder = begin_state(&view, view.frame_count);
        for (uint32_t cell = 0; cell < builder.cel_count; cell++)
            builder.cels[cell] = cel_graph_create_node(vm, &operation, view.cels[cell], (dm_value){});
        dm_store_owned(vm, &states[i], finish_state(vm, &builder));
    }
    sheet->size = operation.size;
}

bool icon_sheet_check_size(struct dm_vm *vm, struct point size)
{
    if (size.x > 0 && size.y > 0 && MAX(size.x, size.y) <= MAX_ICON_SIDE && size.x * size.y <= MAX_ICON_AREA)
        return true;
    dm_raise(vm, "an icon cannot be %dx%d: each side must be from 1 to %d, and the area at most %d pixels", size.x,
             size.y, MAX_ICON_SIDE, MAX_ICON_AREA);
    return false;
}

void icon_sheet_scale(struct dm_vm *vm, struct icon_sheet *sheet, struct point size)
{
    if ((size.x != sheet->size.x || size.y != sheet->size.y) && icon_sheet_check_size(vm, size))
        icon_sheet_apply(vm, sheet, (struct cel_operation){CEL_SCALE, .size = size});
}

void icon_sheet_blend_color(struct dm_vm *vm, struct icon_sheet *sheet, uint32_t color, enum icon_blend mode)
{
    icon_sheet_apply(
        vm, sheet,
        (struct cel_operation){CEL_BLEND_COLOR, .parameter_count = 3,
                               .parameters = {mode, (float)(color & RGB_BITS), (float)color_get_alpha(color)}});
}

/* Returns the state of `sheet` to combine with the state `name`: its namesake, the unnamed one or the only one. */
static dm_value peek_matching_state(struct dm_vm *vm, const struct icon_sheet *sheet, const char *name, bool movement)
{
    int64_t index = icon_sheet_find_state(sheet, name, movement);
    if (index < 0)
        index = icon_sheet_find_state(sheet, name, -1);
    if (index < 0)
        index = icon_sheet_find_state(sheet, "", movement);
    if (index < 0 && (icon_sheet_get_state_count(sheet) == 1 || (icon_sheet_get_state_count(sheet) > 0 && !*name)))
        index = 0;
    return index < 0 ? (dm_value){} : icon_sheet_peek_state(vm, sheet, (uint32_t)index);
}

/* The result has the directions and the frames of whichever state has more. */
static dm_value blend_states(struct dm_vm *vm, const struct cel_operation *operation, const struct state_view *base,
                             const struct state_view *other)
{
    struct state_view view = other->frame_count > base->frame_count ? *other : *base;
    view.name = base->name;
    view.movement = base->movement;
    view.dir_count = MAX(base->dir_count, other->dir_count);
    const struct state_builder builder = begin_state(&view, view.frame_count);
    for (int i = 0; i < (int)builder.cel_count; i++) {
        const int slot = i % view.dir_count, frame = i / view.dir_count;
        builder.cels[i] = cel_graph_create_node(vm, operation, peek_nearest_cel(base, slot, frame % base->frame_count),
                                                peek_nearest_cel(other, slot, frame % other->frame_count));
    }
    return finish_state(vm, &builder);
}

void icon_sheet_blend(struct dm_vm *vm, struct icon_sheet *sheet, const struct icon_sheet *other, enum icon_blend mode,
                      struct point offset)
{
    const struct cel_operation operation = {CEL_BLEND,
                                            sheet->size,
                                            sheet->size,
                                            5,
                                            {mode, (float)offset.x, (float)(sheet->size.y - offset.y - other->size.y),
                                             (float)other->size.x, (float)other->size.y}};
    dm_value *states = edit_states(vm, sheet);
    for (guint i = 0; i < sheet->states->len; i++) {
        const struct state_view base = get_state_view(states[i]);
        const dm_value match = peek_matching_state(vm, other, get_name_text(base.name), base.movement);
        if (dm_is_null(match))
            continue;
        const struct state_view match_view = get_state_view(match);
        dm_store_owned(vm, &states[i], blend_states(vm, &operation, &base, &match_view));
    }
}

struct insertion {
    struct state_view source; /* with the name and the movement flag of the destination */
    int slot, frame;          /* -1 for all */
    float delay_ds;
};

/* Returns the fields of the state that results from `insertion`. `old` is null for a new state. */
static struct state_view get_merged_view(const struct insertion *insertion, const struct state_view *old,
                                         int *delay_count)
{
    const struct state_view *source = &insertion->source;
    const bool takes_timing = !old || (insertion->frame < 0 && source->frame_count >= old->frame_count);
    const int dir_count = insertion->slot < 0   ? source->dir_count
                          : insertion->slot < 1 ? 1
                          : insertion->slot < 4 ? 4
                                                : 8;
    const int frame_count = insertion->frame < 0 ? source->frame_count : insertion->frame + 1;
    struct state_view view = takes_timing ? *source : *old;
    *delay_count = !old && insertion->frame >= 0 ? 0 : view.frame_count;
    view.dir_count = MAX(dir_count, old ? old->dir_count : 1);
    view.frame_count = MAX(frame_count, old ? old->frame_count : 1);
    if (insertion->delay_ds != 0)
        view.rewind = insertion->delay_ds < 0;
    return view;
}

static dm_value merge_state(struct dm_vm *vm, const struct insertion *insertion, const struct state_view *old)
{
    int delay_count = 0;
    const struct state_view view = get_merged_view(insertion, old, &delay_count);
    const struct state_builder builder = begin_state(&view, delay_count);
    /* Inserting a single cel leaves the other new cels blank. */
    const bool is_single_cel = insertion->slot >= 0 && insertion->frame >= 0;
    for (int i = 0; i < (int)builder.cel_count; i++) {
        const int slot = i % view.dir_count, frame = i / view.dir_count;
        const bool is_selected_frame = insertion->frame < 0 || insertion->frame == frame;
        if (is_selected_frame && insertion->delay_ds != 0)
            builder.delays[frame] = dm_from_number(fabsf(insertion->delay_ds));
        if (is_selected_frame && (insertion->slot < 0 || insertion->slot == slot))
            builder.cels[i] = dm_retain(peek_nearest_cel(&insertion->source, slot, insertion->frame < 0 ? frame : 0));
        else if (old && (!is_single_cel || (slot < old->dir_count && frame < old->frame_count)))
            builder.cels[i] = dm_retain(peek_nearest_cel(old, slot, frame));
    }
    return finish_state(vm, &builder);
}

static void insert_state(struct dm_vm *vm, struct icon_sheet *sheet, dm_value state,
                         const struct icon_selector *selector, float delay_ds)
{
    struct insertion insertion = {get_state_view(state), get_dir_slot_index(selector->dir), selector->frame - 1,
                                  delay_ds};
    if (dm_as_string(selector->state))
        insertion.source.name = selector->state;
    if (selector->movement >= 0)
        insertion.source.movement = selector->movement;
    dm_value *states = edit_states(vm, sheet);
    const int64_t index = icon_sheet_find_state(sheet, get_name_text(insertion.source.name), insertion.source.movement);
    const struct state_view old = index < 0 ? (struct state_view){} : get_state_view(states[index]);
    if (selector->frame > old.frame_count + MAX_ADDED_FRAMES)
        return;
    if (selector->frame > MAX_STATE_FRAMES) {
        dm_raise(vm, "an icon state has at most %d frames", MAX_STATE_FRAMES);
        return;
    }
    const bool replaces_state = index < 0 || (insertion.slot < 0 && insertion.frame < 0);
    const dm_value merged = merge_state(vm, &insertion, replaces_state ? nullptr : &old);
    if (index < 0)
        g_array_append_val(sheet->states, merged);
    else
        dm_store_owned(vm, &states[index], merged);
}

void icon_sheet_insert(struct dm_vm *vm, struct icon_sheet *sheet, const struct icon_sheet *other,
                       const struct icon_selector *selector, float delay_ds)
{
    const uint32_t count = icon_sheet_get_state_count(other);
    if (count == 0)
        return;
    icon_sheet_scale(vm, sheet, other->size);
    if (vm->has_error)
        return;
    const struct dm_string *name = dm_as_string(selector->state);
    if (name) {
        const dm_value match = peek_matching_state(vm, other, name->text, selector->movement > 0);
        insert_state(vm, sheet, dm_is_null(match) ? icon_sheet_peek_state(vm, other, 0) : match, selector, delay_ds);
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        insert_state(vm, sheet, icon_sheet_peek_state(vm, other, i), selector, delay_ds);
}
