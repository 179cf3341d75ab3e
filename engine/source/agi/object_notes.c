#include "engine/source/agi/object_notes.h"

#include "engine/raster/priority_screen.h"
#include "engine/source/agi/interpreter/agi_screen.h"
#include "engine/source/agi/interpreter/agi_text.h"

static const struct {
    const char *name, *description;
} COLLISIONS[] = {
    {"top", "the top edge"},
    {"right", "the right edge"},
    {"bottom", "the bottom edge"},
    {"left", "the left edge"},
    {"horizon", "the horizon"},
    {"block", "the block rectangle"},
    {"wall", "a wall (control 0)"},
    {"barrier", "a barrier (control 1)"},
    {"object", "another object's baseline"},
    {"shore", "object.on.water or object.on.land"},
    {"water", nullptr},
    {"signal", nullptr},
};

struct note_builder {
    const struct agi_interpreter *interpreter;
    const struct agi_object *object;
    const struct agi_sprite *sprite;
    GArray *notes;
};

const char *agi_get_collision_name(unsigned bit)
{
    return bit < G_N_ELEMENTS(COLLISIONS) ? COLLISIONS[bit].name : nullptr;
}

G_GNUC_PRINTF(3, 4)
static void add_note(const struct note_builder *builder, const char *kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const struct source_note note = {kind, intern_string(builder->interpreter->pool, text)};
    g_array_append_val(builder->notes, note);
}

static const char *format_location(const struct note_builder *builder, struct agi_code_location location)
{
    g_autoptr(GString) text = g_string_new(location.opcode ? "" : "no command");
    if (location.opcode)
        agi_format_location(builder->interpreter, location, text);
    return intern_string(builder->interpreter->pool, text->str);
}

static void add_absence_note(const struct note_builder *builder)
{
    const struct agi_object *object = builder->object;
    const char *last_draw_location = format_location(builder, object->draw_origin);
    if (!object->draw_origin.opcode)
        add_note(builder, "not-animated", "animate.obj has never been run for it.");
    else if (!(object->flags & AGI_ANIMATED))
        add_note(builder, "not-animated", "it is not animated: no animate.obj has followed %s.", last_draw_location);
    else if (!(object->flags & AGI_DRAWN))
        add_note(builder, "not-drawn", "it is animated, but no draw has followed %s%s.", last_draw_location,
                 object->flags & AGI_HAS_VIEW ? "" : ", and it has no view");
    else if (object->priority > AGI_MAX_DRAWN_PRIORITY)
        add_note(builder, "high-priority",
                 "it is animated and drawn, but a fixed priority above %d is never shown, and it has "
                 "%d (%s).",
                 AGI_MAX_DRAWN_PRIORITY, object->priority, format_location(builder, object->priority_origin));
}

static void add_correction_note(const struct note_builder *builder)
{
    const struct agi_object *object = builder->object;
    const struct agi_position_correction *correction = &object->correction;
    g_autoptr(GString) obstacles = g_string_new(nullptr);
    for (unsigned bit = 0; COLLISIONS[bit].description; bit++) {
        if (correction->collisions & 1U << bit)
            g_string_append_printf(obstacles, "%s%s", obstacles->len ? " and " : "", COLLISIONS[bit].description);
        if (correction->collisions & 1U << bit & AGI_COLLISION_HORIZON)
            g_string_append_printf(obstacles, " (row %d)", builder->interpreter->state.horizon);
    }
    if (correction->collisions)
        add_note(builder, "moved",
                 "%s kept it from %d,%d, so the interpreter put it at the nearest free position, %d,%d.",
                 obstacles->str, correction->x, correction->y, object->x, object->y);
}

static bool sprites_equal(const struct agi_sprite *a, const struct agi_sprite *b)
{
    return a->x == b->x && a->y == b->y && a->view == b->view && a->loop == b->loop && a->cel == b->cel &&
           a->priority == b->priority;
}

static void add_stopped_note(const struct note_builder *builder)
{
    const struct agi_object *object = builder->object;
    const struct agi_sprite current = agi_sprite_from_object(object, builder->sprite->number);
    const char *stop_location = format_location(builder, object->update_origin);
    if (builder->sprite != &object->drawn[AGI_PASS_STOPPED])
        return;
    if (object->flags & AGI_UPDATING)
        add_note(builder, "stale",
                 "this is the image that it left when it was stopped (%s). A command such as "
                 "move.obj or end.of.loop set it updating without erasing that; start.update would "
                 "have.",
                 stop_location);
    else if (!sprites_equal(&current, builder->sprite))
        add_note(builder, "stale",
                 "it has stopped updating (%s), so it stays as it was last drawn. force.update would "
                 "show it as it now is: at %d,%d, with view %d, loop %d, cel %d and priority %d.",
                 stop_location, current.x, current.y, current.view, current.loop, current.cel, object->priority);
    else
        add_note(builder, "stopped", "it has stopped updating (%s), so it is drawn before every object that updates.",
                 stop_location);
}

static void add_priority_notes(const struct note_builder *builder)
{
    const struct agi_sprite *sprite = builder->sprite;
    const int band = priority_from_row(sprite->y, builder->interpreter->state.priority_base);
    if (sprite->is_fixed && sprite->priority < PRIORITY_BACKGROUND)
        add_note(builder, "low-priority",
                 "its fixed priority %d (%s) is under 4, which is what even an empty picture has.", sprite->priority,
                 format_location(builder, builder->object->priority_origin));
    if (!sprite->is_fixed && sprite->priority != band)
        add_note(builder, "stale",
                 "row %d is in band %d, but it still has priority %d: an automatic priority changes "
                 "only when the object steps, is drawn or is repositioned.",
                 sprite->y, band, sprite->priority);
}

static bool is_under_text(const struct note_builder *builder)
{
    const struct agi_interpreter *interpreter = builder->interpreter;
    const struct rect box =
        agi_get_cells_in_box(&interpreter->state, agi_sprite_get_bounds(interpreter, builder->sprite));
    struct agi_cell cells[AGI_ROWS][AGI_COLUMNS];
    agi_text_compose(interpreter, cells);
    for (int row = box.y0; row < box.y1; row++)
        for (int column = box.x0; column < box.x1; column++)
            if (cells[row][column].character)
                return true;
    return false;
}

static void add_screen_notes(const struct note_builder *builder)
{
    const struct agi_state *state = &builder->interpreter->state;
    if (state->is_picture_pending)
        add_note(builder, "picture-not-shown",
                 "show.pic has not run since %s, so the player still sees the screen from before that.",
                 format_location(builder, state->picture_origin));
    if (state->is_text_mode || state->wait == AGI_WAIT_INVENTORY)
        add_note(builder, "text-mode",
                 "the game is showing a screen of text, so the player sees no picture and no object.");
    else if (is_under_text(builder))
        add_note(builder, "under-text", "%s lies over it on the player's screen.",
                 state->window.text ? "a message window or other text" : "text");
}

static void add_wait_note(const struct note_builder *builder)
{
    const struct agi_state *state = &builder->interpreter->state;
    const char *awaited_event = state->wait == AGI_WAIT_STRING || state->wait == AGI_WAIT_NUMBER ? "a typed line"
                                : state->wait == AGI_WAIT_LOOP                                   ? "a key or the clock"
                                                                                                 : "a key";
    if (state->wait == AGI_WAIT_ENDED)
        add_note(builder, "ended", "the game has quit, so nothing changes any more.");
    else if (state->wait != AGI_WAIT_NONE)
        add_note(builder, "waiting", "the game is in the middle of a cycle, waiting for %s.", awaited_event);
}

void agi_add_object_notes(const struct agi_interpreter *interpreter, const struct agi_object *object,
                          const struct agi_sprite *sprite, GArray *notes)
{
    const struct note_builder builder = {interpreter, object, sprite, notes};
    add_wait_note(&builder);
    if (!sprite) {
        add_absence_note(&builder);
        return;
    }
    add_screen_notes(&builder);
    add_priority_notes(&builder);
    add_stopped_note(&builder);
    add_correction_note(&builder);
}
