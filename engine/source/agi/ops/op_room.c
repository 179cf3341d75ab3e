/* Opcode handlers for rooms, pictures and resource loading. */
#include "engine/raster/priority_screen.h"
#include "engine/source/agi/interpreter/collision.h"
#include "engine/source/agi/ops/opcodes.h"

#include <string.h>

void agi_load_resource(struct agi_interpreter *interpreter, enum agi_resource_kind kind, uint8_t number)
{
    uint8_t *loaded = &interpreter->state.loaded[number];
    if (*loaded & 1 << kind)
        return;
    *loaded |= 1 << kind;
    if (kind == AGI_LOGIC)
        interpreter->state.scan_starts[number] = 0;
    agi_screen_redraw_sprites(interpreter, AGI_PASS_STOPPED);
}

static void load_resource(const struct agi_call *call)
{
    agi_load_resource(call->interpreter, call->parameter, call->operands[0]);
}

static void discard_resource(const struct agi_call *call)
{
    call->state->loaded[call->operands[0]] &= ~(1 << call->parameter);
    agi_screen_redraw_sprites(call->interpreter, AGI_PASS_STOPPED);
}

static void move_ego_to_entry_edge(struct agi_interpreter *interpreter)
{
    struct agi_object *ego = &interpreter->state.objects[AGI_EGO];
    const struct point entry_positions[] = {
        {ego->x, AGI_HEIGHT - 1}, {0, ego->y}, {ego->x, AGI_DEFAULT_HORIZON + 1}, {AGI_WIDTH - ego->width, ego->y}};
    const size_t edge = interpreter->state.variables[V_EGO_EDGE];
    if (edge >= 1 && edge <= G_N_ELEMENTS(entry_positions))
        agi_set_position(interpreter, ego, entry_positions[edge - 1].x, entry_positions[edge - 1].y);
    interpreter->state.variables[V_EGO_EDGE] = 0;
}

void agi_change_room(struct agi_interpreter *interpreter, uint8_t room)
{
    struct agi_state *state = &interpreter->state;
    uint8_t *variables = state->variables;
    agi_stop_sound(state);
    state->room_origin = interpreter->location;
    agi_screen_bake_sprites(interpreter);
    for (int i = 0; i < state->object_count; i++) {
        struct agi_object *object = &state->objects[i];
        agi_unanimate_object(interpreter, object);
        object->flags |= AGI_UPDATING;
        object->step_size = object->step_time = object->step_count = 1;
        object->cycle_time = object->cycle_count = 1;
    }
    memset(state->loaded, 0, sizeof state->loaded);
    memset(state->controllers, 0, sizeof state->controllers);
    state->loaded[0] = 1 << AGI_LOGIC;
    agi_load_resource(interpreter, AGI_LOGIC, room);
    state->is_program_control = state->has_block = false;
    state->has_entered_room = state->flags[F_NEW_ROOM] = true;
    state->horizon = AGI_DEFAULT_HORIZON;
    variables[V_PREVIOUS_ROOM] = variables[V_ROOM];
    variables[V_ROOM] = room;
    variables[V_EDGE_OBJECT] = variables[V_OBJECT_EDGE] = 0;
    variables[V_EGO_VIEW] = state->objects[AGI_EGO].view;
    move_ego_to_entry_edge(interpreter);
    state->call_depth = 0;
}

static void change_room(const struct agi_call *call)
{
    agi_change_room(call->interpreter, call->operands[0]);
}

static void overlay_picture(struct agi_interpreter *interpreter, uint8_t number)
{
    if (!agi_get_resource(interpreter->resources, AGI_PICTURE, number, agi_get_error_slot(interpreter)))
        return;
    agi_screen_add_background_op(interpreter,
                                 (struct agi_background_op){.kind = AGI_BACKGROUND_PICTURE, .picture = number});
    agi_screen_redraw_sprites(interpreter, AGI_PASS_STOPPED);
    interpreter->state.is_picture_pending = true;
    interpreter->state.picture_origin = interpreter->location;
}

void agi_draw_picture(struct agi_interpreter *interpreter, uint8_t number)
{
    interpreter->state.background = nullptr;
    overlay_picture(interpreter, number);
}

static void draw_pic(const struct agi_call *call)
{
    agi_draw_picture(call->interpreter, call->operands[0]);
}

static void overlay_pic(const struct agi_call *call)
{
    overlay_picture(call->interpreter, call->operands[0]);
    /* Paint immediately: the cost is only known after painting, and a logic could queue thousands
     * of overlays. */
    agi_screen_get_background(call->interpreter);
    agi_screen_present_sprites(call->interpreter, AGI_PASS_STOPPED);
}

/* AGI256 games use this opcode to replace the picture's colors. Its original purpose, a default name
 * for saved games, does not apply. */
static void draw_bitmap(const struct agi_call *call)
{
    struct agi_interpreter *interpreter = call->interpreter;
    const struct agi_bytes *picture = agi_get_resource(interpreter->resources, AGI_PICTURE, call->operands[0], nullptr);
    if (!picture || !agi_picture_is_bitmap(picture) || interpreter->options.uses_version_1_rules)
        return;
    const bool was_pending = call->state->is_picture_pending;
    overlay_pic(call);
    call->state->is_picture_pending = was_pending;
}

static void show_pic(const struct agi_call *call)
{
    struct agi_state *state = call->state;
    const struct rect cells = agi_get_cells_in_box(state, (struct rect){0, 0, AGI_WIDTH, AGI_HEIGHT});
    call->interpreter->instruction_cost += rect_get_height(cells) / 2;
    for (int row = cells.y0; !state->is_text_mode && row < cells.y1; row++)
        memset(state->cells[row], 0, sizeof state->cells[row]);
    state->flags[F_NON_MODAL_WINDOW] = state->is_picture_pending = false;
    state->window.text = nullptr;
}

/* Returns the number of rows from the baseline of `object` up to the top of its priority band or of
 * its cel, whichever is nearer. */
static int count_margin_rows(const struct agi_object *object, int priority_base)
{
    int row_count = 1;
    while (row_count < object->height &&
           priority_from_row(object->y - row_count, priority_base) == priority_from_row(object->y, priority_base))
        row_count++;
    return row_count;
}

static void add_to_pic(const struct agi_call *call)
{
    enum { VIEW, LOOP, CEL, X, Y, PRIORITY, MARGIN, LAST_MARGIN = 3 };
    const uint8_t *operands = call->operands;
    const int priority_base = call->state->priority_base;
    struct agi_object object = {
        .view = operands[VIEW], .x = operands[X], .y = operands[Y], .flags = AGI_IGNORES_HORIZON};
    if (!agi_get_view(call->interpreter, operands[VIEW]))
        return;
    agi_set_loop_and_cel(call->interpreter, &object, operands[LOOP], operands[CEL]);
    agi_clamp_position(call->state, &object);
    const int priority =
        operands[PRIORITY] & 0xF ? operands[PRIORITY] & 0xF : priority_from_row(object.y, priority_base);
    agi_screen_add_background_op(
        call->interpreter,
        (struct agi_background_op){
            .kind = AGI_BACKGROUND_ADD_TO_PIC,
            .sprite = {.x = object.x,
                       .y = object.y,
                       .view = object.view,
                       .loop = object.loop,
                       .cel = object.cel,
                       .priority = (uint8_t)priority},
            .location = call->interpreter->location,
            .margin = operands[MARGIN],
            .margin_rows = (int16_t)(operands[MARGIN] <= LAST_MARGIN ? count_margin_rows(&object, priority_base) : 0),
        });
    agi_screen_redraw_sprites(call->interpreter, AGI_PASS_STOPPED);
    agi_screen_present_sprites(call->interpreter, AGI_PASS_STOPPED);
}

static void set_horizon(const struct agi_call *call)
{
    call->state->horizon = call->operands[0];
}

static void set_block(const struct agi_call *call)
{
    const uint8_t *operands = call->operands;
    call->state->has_block = call->parameter;
    call->state->block = (struct rect){operands[0], operands[1], operands[2], operands[3]};
}

static void set_priority_base(const struct agi_call *call)
{
    call->state->has_priority_base = true;
    call->state->priority_base = call->operands[0];
}

const struct agi_opcode AGI_ROOM_OPCODES[] = {
    AGI_OPCODE(18, "new.room", "n", change_room),
    AGI_OPCODE(19, "new.room.v", "v", change_room),
    AGI_OPCODE_WITH_PARAMETER(20, "load.logics", "n", load_resource, AGI_LOGIC),
    AGI_OPCODE_WITH_PARAMETER(21, "load.logics.v", "v", load_resource, AGI_LOGIC),
    AGI_OPCODE_WITH_PARAMETER(24, "load.pic", "v", load_resource, AGI_PICTURE),
    AGI_OPCODE(25, "draw.pic", "v", draw_pic),
    AGI_OPCODE(26, "show.pic", "", show_pic),
    AGI_OPCODE_WITH_PARAMETER(27, "discard.pic", "v", discard_resource, AGI_PICTURE),
    AGI_OPCODE(28, "overlay.pic", "v", overlay_pic),
    AGI_OPCODE_WITH_PARAMETER(30, "load.view", "n", load_resource, AGI_VIEW),
    AGI_OPCODE_WITH_PARAMETER(31, "load.view.v", "v", load_resource, AGI_VIEW),
    AGI_OPCODE_WITH_PARAMETER(32, "discard.view", "n", discard_resource, AGI_VIEW),
    AGI_OPCODE(63, "set.horizon", "n", set_horizon),
    AGI_OPCODE_WITH_PARAMETER(90, "block", "nnnn", set_block, true),
    AGI_OPCODE_WITH_PARAMETER(91, "unblock", "", set_block, false),
    AGI_OPCODE_WITH_PARAMETER(98, "load.sound", "n", load_resource, AGI_SOUND),
    AGI_OPCODE(122, "add.to.pic", "nnnnnnn", add_to_pic),
    AGI_OPCODE(123, "add.to.pic.v", "vvvvvvv", add_to_pic),
    AGI_OPCODE_WITH_PARAMETER(153, "discard.view.v", "v", discard_resource, AGI_VIEW),
    AGI_OPCODE(170, "set.simple", "v", draw_bitmap),
    AGI_OPCODE(174, "set.pri.base", "n", set_priority_base),
    AGI_OPCODE_WITH_PARAMETER(175, "discard.sound", "n", discard_resource, AGI_SOUND),
    {0},
};
