/* Finds the atom under the mouse, and calls the client's mouse procs. */
#include "engine/explain/hit_test.h"
#include "engine/source/byond/runtime/client/client.h"
#include "engine/source/byond/runtime/frames/frame_log.h"

struct mouse_target {
    atom_id atom, turf;      /* 0 if there is none */
    struct point icon_pixel; /* 1-based from the southwest of the atom's icon */
    struct point point;
};

static struct mouse_target find_target(struct dm_vm *vm, const struct world *world, struct point point)
{
    const struct frame_log *log = runtime_from_vm(vm)->log;
    struct mouse_target target = {.point = point};
    struct composed_frame *composed =
        rect_contains_point(settings_get_screen_box(&world->settings), point.x, point.y)
            ? composed_frame_create(world, rect_from_size(point.x, point.y, 1, 1), nullptr)
            : nullptr;
    if (!composed)
        return target;
    struct hit_test hit = hit_test_create(composed, point);
    if (hit.atom != NO_ATOM) {
        const struct render_list *list = composed->list;
        const struct root_sprite *root = render_list_get_root(list, hit.target);
        const struct rect box = list->sprites[hit.target].box;
        target.icon_pixel = (struct point){point.x - box.x0 + 1, box.y1 - point.y};
        target.atom = frame_log_resolve_area_tile(log, hit.atom);
        target.turf = root->is_on_hud ? 0 : frame_log_find_turf(log, list->sprites[root->sprite].atom);
    }
    hit_test_destroy(&hit);
    composed_frame_unref(composed);
    return target;
}

static dm_value create_params(struct dm_vm *vm, const struct settings *settings, const struct mouse_target *target,
                              const struct mouse_event *event)
{
    const int32_t *tile_size = settings->map.icon_size;
    const int x = MAX(target->point.x, 0), y = MAX(settings->screen.height - 1 - target->point.y, 0);
    g_autoptr(GString) text = g_string_new(nullptr);
    g_string_printf(text, "icon-x=%d;icon-y=%d;", target->icon_pixel.x, target->icon_pixel.y);
    if (event->action != MOUSE_HOVER)
        g_string_append_printf(text, "%s=1;button=%s;", event->button, event->button);
    g_string_append_printf(text, "%s%s%sscreen-loc=%d:%d,%d:%d", event->modifiers & MODIFIER_CTRL ? "ctrl=1;" : "",
                           event->modifiers & MODIFIER_SHIFT ? "shift=1;" : "",
                           event->modifiers & MODIFIER_ALT ? "alt=1;" : "", x / tile_size[0] + 1, x % tile_size[0] + 1,
                           y / tile_size[1] + 1, y % tile_size[1] + 1);
    return dm_create_string(vm, text->str);
}

struct mouse_call {
    struct dm_vm *vm;
    const struct settings *settings;
    const struct mouse_event *event;
    dm_value control;
};

/* `over` is the target of a drag, or null. */
static void call_mouse_proc(const struct mouse_call *call, const char *name, const struct mouse_target *target,
                            const struct mouse_target *over)
{
    struct dm_vm *vm = call->vm;
    const dm_value object = dm_from_object(runtime_peek_object(vm, target->atom));
    const dm_value location = dm_from_object(runtime_peek_object(vm, target->turf));
    if (!client_peek_object(vm) || dm_is_null(object))
        return;
    const dm_value params = create_params(vm, call->settings, over ? over : target, call->event);
    const dm_value values[] = {object, location, call->control, params};
    const dm_value drag_values[] = {object,        dm_from_object(over ? runtime_peek_object(vm, over->atom) : nullptr),
                                    location,      dm_from_object(over ? runtime_peek_object(vm, over->turf) : nullptr),
                                    call->control, call->control,
                                    params};
    const struct dm_arguments arguments = {.src = dm_from_object(client_peek_object(vm)),
                                           .usr = dm_from_object(client_peek_mob(vm)),
                                           .values = over ? drag_values : values,
                                           .count = over ? G_N_ELEMENTS(drag_values) : G_N_ELEMENTS(values)};
    dm_release(vm, dm_call_method(vm, name, &arguments));
    dm_release(vm, params);
    /* Time passes between real mouse events, so what one spawns runs before the next. */
    dm_vm_run_ready(vm);
}

static void move_pointer(const struct mouse_call *call, const struct mouse_target *target)
{
    struct client_state *client = runtime_from_vm(call->vm)->client;
    if (client->hovered == target->atom) {
        call_mouse_proc(call, "MouseMove", target, nullptr);
        return;
    }
    struct mouse_target previous = *target;
    previous.atom = client->hovered;
    client->hovered = target->atom;
    call_mouse_proc(call, "MouseExited", &previous, nullptr);
    call_mouse_proc(call, "MouseEntered", target, nullptr);
}

void client_send_mouse_event(struct dm_vm *vm, const struct world *world, const struct mouse_event *event)
{
    g_autofree char *control = skin_get_map_control(runtime_from_vm(vm)->client->skin);
    const struct mouse_call call = {vm, &world->settings, event, dm_create_string(vm, control)};
    const struct mouse_target target = find_target(vm, world, event->points[0]);
    move_pointer(&call, &target);
    if (event->action == MOUSE_DRAG) {
        const struct mouse_target over = find_target(vm, world, event->points[1]);
        call_mouse_proc(&call, "MouseDown", &target, nullptr);
        call_mouse_proc(&call, "MouseDrag", &target, &over);
        call_mouse_proc(&call, "MouseUp", &over, nullptr);
        call_mouse_proc(&call, "MouseDrop", &target, &over);
    }
    const int click_count = (event->action == MOUSE_CLICK) + 2 * (event->action == MOUSE_DOUBLE_CLICK);
    for (int i = 0; i < click_count; i++) {
        call_mouse_proc(&call, "MouseDown", &target, nullptr);
        call_mouse_proc(&call, "MouseUp", &target, nullptr);
        call_mouse_proc(&call, "Click", &target, nullptr);
    }
    if (click_count == 2)
        call_mouse_proc(&call, "DblClick", &target, nullptr);
    dm_release(vm, call.control);
}
