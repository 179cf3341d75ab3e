#include "engine/source/agi/interpreter/agi_screen.h"

#include "engine/raster/priority_screen.h"

#include <string.h>

/* Sprites in draw order. */
struct sprite_list {
    size_t count;
    struct agi_sprite items[AGI_ID_COUNT];
};

struct sprite_pass {
    struct agi_planes planes;
    struct sprite_list sprites;
    bool is_stale; /* the underlying planes have changed */
    bool is_ego_visible;
};

struct agi_screen {
    struct agi_background background;
    struct agi_background_checkpoints checkpoints;
    struct sprite_pass passes[AGI_PASS_COUNT];
};

struct agi_screen *agi_screen_create(void)
{
    struct agi_screen *screen = g_new0(struct agi_screen, 1);
    agi_planes_clear(&screen->background.planes);
    screen->checkpoints.by_last_op = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
    screen->passes[AGI_PASS_STOPPED].is_stale = true;
    return screen;
}

void agi_screen_destroy(struct agi_screen *screen)
{
    g_hash_table_unref(screen->checkpoints.by_last_op);
    g_free(screen);
}

const struct agi_background *agi_screen_get_background(struct agi_interpreter *interpreter)
{
    struct agi_screen *screen = interpreter->screen;
    if (screen->background.last_op != interpreter->state.background) {
        agi_background_paint(&screen->background, &screen->checkpoints, interpreter, interpreter->state.background);
        screen->passes[AGI_PASS_STOPPED].is_stale = true;
    }
    return &screen->background;
}

static int get_sort_key(const struct agi_state *state, const struct agi_sprite *sprite)
{
    return sprite->is_fixed
               ? priority_get_fixed_sort_key(sprite->priority, state->priority_base, state->has_priority_base)
               : sprite->y;
}

static void list_sprites(struct agi_interpreter *interpreter, enum agi_pass pass, struct sprite_list *list)
{
    const struct agi_state *state = &interpreter->state;
    int ranks[AGI_ID_COUNT]; /* each encodes the sort key, then the object number */
    list->count = 0;
    for (int i = 0; i < state->object_count; i++) {
        const struct agi_sprite *sprite = &state->objects[i].drawn[pass];
        if (!sprite->is_drawn)
            continue;
        const int rank = get_sort_key(state, sprite) * AGI_ID_COUNT + i;
        size_t index = list->count++;
        for (; index > 0 && ranks[index - 1] > rank; index--)
            ranks[index] = ranks[index - 1];
        ranks[index] = rank;
    }
    for (size_t i = 0; i < list->count; i++)
        list->items[i] = state->objects[(uint8_t)ranks[i]].drawn[pass];
    interpreter->instruction_cost += state->object_count / 8 + (int64_t)(list->count * list->count) / 32;
}

static void erase_sprites(const struct agi_interpreter *interpreter, struct sprite_pass *pass,
                          const struct agi_planes *base_planes)
{
    if (pass->is_stale)
        pass->planes = *base_planes;
    for (size_t i = 0; !pass->is_stale && i < pass->sprites.count; i++) {
        const struct rect box = agi_sprite_get_bounds(interpreter, &pass->sprites.items[i]);
        for (int y = box.y0; y < box.y1 && box.x0 < box.x1; y++) {
            const int index = y * AGI_WIDTH + box.x0;
            memcpy(pass->planes.visual + index, base_planes->visual + index, (size_t)rect_get_width(box));
            memcpy(pass->planes.priority + index, base_planes->priority + index, (size_t)rect_get_width(box));
        }
    }
    pass->is_stale = false;
}

/* Returns true if the pass changed. */
static bool update_pass(struct agi_interpreter *interpreter, enum agi_pass number, const struct agi_planes *base_planes)
{
    struct sprite_pass *pass = &interpreter->screen->passes[number];
    struct sprite_list current;
    list_sprites(interpreter, number, &current);
    const size_t size = current.count * sizeof *current.items;
    if (!pass->is_stale && current.count == pass->sprites.count &&
        memcmp(current.items, pass->sprites.items, size) == 0)
        return false;
    interpreter->instruction_cost += pass->is_stale ? AGI_ID_COUNT : 0;
    erase_sprites(interpreter, pass, base_planes);
    pass->sprites.count = current.count;
    memcpy(pass->sprites.items, current.items, size);
    for (size_t i = 0; i < current.count; i++) {
        const bool is_visible = agi_sprite_draw(interpreter, &current.items[i], &pass->planes, nullptr, nullptr);
        if (current.items[i].number == AGI_EGO)
            pass->is_ego_visible = is_visible;
    }
    return true;
}

const struct agi_planes *agi_screen_get_planes(struct agi_interpreter *interpreter, enum agi_pass pass)
{
    struct sprite_pass *passes = interpreter->screen->passes;
    if (update_pass(interpreter, AGI_PASS_STOPPED, &agi_screen_get_background(interpreter)->planes))
        passes[AGI_PASS_UPDATING].is_stale = true;
    if (pass == AGI_PASS_UPDATING)
        update_pass(interpreter, AGI_PASS_UPDATING, &passes[AGI_PASS_STOPPED].planes);
    return &passes[pass].planes;
}

struct agi_sprite agi_sprite_from_object(const struct agi_object *object, int number)
{
    return (struct agi_sprite){
        .x = object->x,
        .y = object->y,
        .number = (uint8_t)number,
        .view = object->view,
        .loop = object->loop,
        .cel = object->cel,
        .priority = MIN(object->priority, PRIORITY_MAX),
        .is_fixed = agi_object_has_flags(object, AGI_FIXED_PRIORITY),
        .is_drawn = true,
    };
}

static bool is_in_pass(const struct agi_object *object, enum agi_pass pass)
{
    return (object->flags & AGI_ACTIVE) == (pass == AGI_PASS_UPDATING ? AGI_ACTIVE : AGI_VISIBLE) &&
           !(agi_object_has_flags(object, AGI_FIXED_PRIORITY) && object->priority > AGI_MAX_DRAWN_PRIORITY);
}

void agi_screen_redraw_sprites(struct agi_interpreter *interpreter, enum agi_pass first_pass)
{
    struct agi_state *state = &interpreter->state;
    interpreter->instruction_cost += state->object_count;
    for (enum agi_pass pass = first_pass; pass < AGI_PASS_COUNT; pass++) {
        for (int i = 0; i < state->object_count; i++) {
            struct agi_object *object = &state->objects[i];
            object->drawn[pass] = is_in_pass(object, pass) ? agi_sprite_from_object(object, i) : (struct agi_sprite){};
        }
        if (state->objects[AGI_EGO].drawn[pass].is_drawn) {
            agi_screen_get_planes(interpreter, pass);
            state->flags[F_EGO_HIDDEN] = !interpreter->screen->passes[pass].is_ego_visible;
        }
    }
}

/* Text and graphics use one screen, so presenting a sprite overwrites the text under it. */
static void erase_text(struct agi_interpreter *interpreter, const struct agi_sprite *sprite)
{
    struct agi_state *state = &interpreter->state;
    const struct rect cells = agi_get_cells_in_box(state, agi_sprite_get_bounds(interpreter, sprite));
    interpreter->instruction_cost += 1 + rect_get_area(cells) / 16;
    for (int row = cells.y0; !state->is_text_mode && row < cells.y1; row++)
        for (int column = cells.x0; column < cells.x1; column++)
            state->cells[row][column] = (struct agi_cell){};
}

static void record_movement(struct agi_object *object)
{
    if (object->step_count != object->step_time)
        return;
    object->flags &= ~AGI_MOTIONLESS;
    if (object->x == object->previous_x && object->y == object->previous_y)
        object->flags |= AGI_MOTIONLESS;
    object->previous_x = object->x;
    object->previous_y = object->y;
}

void agi_screen_present_sprites(struct agi_interpreter *interpreter, enum agi_pass first_pass)
{
    for (int i = 0; i < interpreter->state.object_count; i++) {
        struct agi_object *object = &interpreter->state.objects[i];
        for (enum agi_pass pass = first_pass; pass < AGI_PASS_COUNT; pass++)
            if (object->drawn[pass].is_drawn) {
                record_movement(object);
                if (!interpreter->state.is_picture_pending)
                    erase_text(interpreter, &object->drawn[pass]);
            }
    }
}

void agi_screen_add_background_op(struct agi_interpreter *interpreter, struct agi_background_op op)
{
    enum { BACKGROUND_OP_COST = 100 };
    const struct agi_background_op *last_op = interpreter->state.background;
    interpreter->instruction_cost += BACKGROUND_OP_COST;
    if (op.kind != AGI_BACKGROUND_PICTURE) {
        /* Add the cost now, since painting may be deferred past the end of the cycle. The priority
         * test can scan down to the last row. */
        const struct rect box = agi_sprite_get_bounds(interpreter, &op.sprite);
        interpreter->instruction_cost += rect_get_width(box) * (AGI_HEIGHT - box.y0) / 4;
    }
    /* A logic that adds the same cel in every cycle must not make the list grow. */
    op.previous = last_op ? last_op->previous : nullptr;
    if (last_op && op.kind == AGI_BACKGROUND_ADD_TO_PIC && memcmp(&op, last_op, sizeof op) == 0)
        return;
    op.previous = last_op;
    interpreter->state.background = intern_bytes(interpreter->pool, &op, sizeof op);
}

void agi_screen_bake_sprites(struct agi_interpreter *interpreter)
{
    struct agi_state *state = &interpreter->state;
    struct sprite_list list;
    for (enum agi_pass pass = 0; pass < AGI_PASS_COUNT; pass++) {
        list_sprites(interpreter, pass, &list);
        for (size_t i = 0; i < list.count; i++) {
            agi_screen_add_background_op(interpreter, (struct agi_background_op){.kind = AGI_BACKGROUND_BAKED_SPRITE,
                                                                                 .sprite = list.items[i],
                                                                                 .location = interpreter->location});
            state->objects[list.items[i].number].drawn[pass] = (struct agi_sprite){};
        }
    }
}
