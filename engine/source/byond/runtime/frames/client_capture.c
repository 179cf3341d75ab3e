/* Reads the client's vars at the end of a tick. */
#include "engine/source/byond/runtime/client/client.h"
#include "engine/source/byond/runtime/frames/frame_log.h"

#include <stdlib.h>

/* BYOND fits the default view to a map of at most this many tiles on each side. */
enum { MAX_FITTED_MAP_SIDE = 21 };

static atom_id get_optional_id(struct dm_vm *vm, struct dm_object *object)
{
    return object ? runtime_get_atom_id(vm, object) : 0;
}

static const struct atom_list *capture_list(struct dm_vm *vm, dm_value client, const char *name)
{
    const struct runtime *runtime = runtime_from_vm(vm);
    const struct dm_list *list = dm_as_list(runtime_peek_var(vm, client, name));
    g_autofree atom_id *ids = g_new(atom_id, list->length);
    size_t count = 0;
    for (uint32_t i = 0; i < list->length; i++)
        if (runtime_as_movable(vm, list->items[i]) || dm_as_instance(list->items[i], runtime->types.image))
            ids[count++] = runtime_get_atom_id(vm, dm_as_object(list->items[i]));
    return atom_list_intern(runtime->source->pool, ids, count);
}

static void capture_view_image(struct dm_vm *vm, struct viewer_settings *viewer)
{
    struct visual_state *state = visual_capture(vm, client_peek_view_image(vm, client_peek_object(vm)));
    struct settings settings = {.viewer = *viewer};
    settings_set_viewer_appearance(&settings, visual_state_convert(vm, state).appearance);
    *viewer = settings.viewer;
    visual_state_release(vm, state);
}

/* Parses "x1,y1 to x2,y2". Any other text means the whole map. */
static struct rect capture_edge_limit(dm_value value, const struct logged_frame *frame)
{
    if (!dm_as_string(value) || !dm_is_true(value))
        return (struct rect){};
    g_auto(GStrv) fields = g_regex_split_simple(",|to", dm_as_string(value)->text, 0, 0);
    int numbers[] = {1, 1, frame->map_size.x, frame->map_size.y};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers) && g_strv_length(fields) == G_N_ELEMENTS(numbers); i++) {
        const int number = runtime_to_coordinate((float)g_ascii_strtod(fields[i], nullptr));
        numbers[i] = number > 0 ? MIN(number, LIMIT_MAP_SIDE) : numbers[i];
    }
    return (struct rect){numbers[0], numbers[1], numbers[2] + 1, numbers[3] + 1};
}

static void capture_view(struct dm_vm *vm, dm_value client, struct logged_frame *frame)
{
    const struct dm_var *world_view =
        dm_type_find_var(vm->program, dm_as_object(vm->world)->class->type, runtime_intern_name(vm, "view"));
    const dm_value view = runtime_peek_var(vm, client, "view");
    struct point size = runtime_get_world_view(vm);
    runtime_parse_view(view, &size);
    frame->shows_entire_map = world_view == world_view->declaration &&
                              view.bits == dm_as_object(vm->world)->class->defaults[world_view->slot].bits &&
                              MIN(frame->map_size.x, frame->map_size.y) > 0 &&
                              MAX(frame->map_size.x, frame->map_size.y) <= MAX_FITTED_MAP_SIDE;
    if (frame->shows_entire_map)
        size = frame->map_size;
    frame->viewer.view[0] = CLAMP(size.x, 1, MAX_VIEW_SIZE);
    frame->viewer.view[1] = CLAMP(size.y, 1, MAX_VIEW_SIZE);
}

/* Returns how many tiles the mob may be from the eye on each axis. `lazy_eye` is a distance or a size such as "0x5". */
static struct point parse_lazy_eye(dm_value lazy_eye)
{
    if (!dm_as_string(lazy_eye)) {
        const int distance = MAX(runtime_to_coordinate(dm_to_number(lazy_eye)), 0);
        return (struct point){distance, distance};
    }
    char *end = nullptr;
    const gint64 width = g_ascii_strtoll(dm_as_string(lazy_eye)->text, &end, 10);
    const gint64 height = g_ascii_tolower(*end) == 'x' ? g_ascii_strtoll(end + 1, nullptr, 10) : 0;
    return (struct point){(int)CLAMP(width / 2, 0, LIMIT_MAP_SIDE), (int)CLAMP(height / 2, 0, LIMIT_MAP_SIDE)};
}

/* The eye moves by `max_distance` when the mob steps out of range, and to the mob when it is further away. */
static int follow_lazily(int eye, int mob, int max_distance)
{
    const int distance = abs(mob - eye);
    if (distance <= max_distance)
        return eye;
    return distance > 2 * max_distance ? mob : eye + (mob > eye ? max_distance : -max_distance);
}

struct dm_object *client_peek_virtual_eye(struct dm_vm *vm, dm_value client)
{
    const struct runtime *runtime = runtime_from_vm(vm);
    struct dm_object *eye = runtime_as_atom(vm, runtime_peek_var(vm, client, "eye"));
    const struct point max_distance = parse_lazy_eye(runtime_peek_var(vm, client, "lazy_eye"));
    struct dm_object *turf = eye && eye == client_peek_mob(vm) ? atom_peek_turf(vm, eye) : nullptr;
    if (!turf || (max_distance.x == 0 && max_distance.y == 0))
        return eye;
    const int frame_count = (int)runtime->log->frames->len;
    const atom_id previous_id = frame_count ? frame_log_get_frame(runtime->log, frame_count - 1)->eye : 0;
    const struct atom_record *previous = frame_log_get_record(runtime->log, previous_id);
    const uint16_t *tile = atom_get_state(turf)->tile;
    if (!previous->object || previous->category != ATOM_TURF || previous->tile[2] != tile[2])
        return turf;
    return map_peek_turf(runtime->map,
                         (struct tile_coordinates){follow_lazily(previous->tile[0], tile[0], max_distance.x),
                                                   follow_lazily(previous->tile[1], tile[1], max_distance.y), tile[2]});
}

void frame_capture_client(struct dm_vm *vm, struct logged_frame *frame)
{
    const struct runtime *runtime = runtime_from_vm(vm);
    const dm_value client = dm_from_object(client_peek_object(vm));
    struct viewer_settings *viewer = &frame->viewer;
    *viewer = settings_make_default().viewer;
    frame->message_count = runtime->client->messages->len;
    if (runtime->client->waits_for_answers && !runtime->client->answer)
        frame->prompt = runtime->client->prompt;
    capture_view(vm, client, frame);
    if (dm_is_null(client))
        return;
    frame->mob = get_optional_id(vm, client_peek_mob(vm));
    frame->eye = get_optional_id(vm, client_peek_virtual_eye(vm, client));
    frame->perspective = runtime_get_integer_var(vm, client, "perspective");
    frame->edge_limit = capture_edge_limit(runtime_peek_var(vm, client, "edge_limit"), frame);
    frame->screen = capture_list(vm, client, "screen");
    frame->images = capture_list(vm, client, "images");
    if (frame->mob)
        runtime_read_mob_sight(vm, client_peek_mob(vm), viewer);
    const int dir = runtime_get_integer_var(vm, client, "dir");
    viewer->dir = dir == DM_SOUTH || dir == DM_EAST || dir == DM_WEST ? dir : DM_NORTH;
    capture_view_image(vm, viewer);
    const char *style_sheet = skin_get_style_sheet(runtime->client->skin);
    viewer->style_sheet = *style_sheet ? intern_string(runtime->source->pool, style_sheet) : nullptr;
}
