/* The visual and priority planes without sprites, painted from a linked list of operations, with
 * the operation that wrote each priority pixel. */
#pragma once

#include "engine/source/agi/interpreter/interpreter.h"
#include "engine/source/agi/resources/agi_picture.h"

struct agi_background {
    const struct agi_background_op *last_op; /* the last operation painted into `planes` */
    struct agi_planes planes;
    const struct agi_background_op *writers[AGI_PIXELS];
    uint16_t command_offsets[AGI_PIXELS]; /* valid where the writer is a picture */
    uint32_t checkpoint_count;
    int64_t paint_cost; /* accumulated since the last checkpoint */
};

enum { AGI_RANK_COUNT = 32, AGI_SLOTS_PER_RANK = 8 };

/* Cached copies of the background at intervals along a long list of operations. A game may add to
 * its picture in every cycle, and without them a backward step would repaint every operation. */
struct agi_background_checkpoints {
    /* By rank, which is the number of trailing zero bits in a checkpoint's number. Each rank retains its latest. */
    struct agi_background *slots[AGI_RANK_COUNT][AGI_SLOTS_PER_RANK];
    GHashTable *by_last_op; /* owns the checkpoints */
};

/* Paints `background` up to `last_op`, starting from the nearest operation that it or one of
 * `checkpoints` already includes. */
void agi_background_paint(struct agi_background *background, struct agi_background_checkpoints *checkpoints,
                          struct agi_interpreter *interpreter, const struct agi_background_op *last_op);
struct origin agi_background_get_origin(const struct agi_background *background,
                                        const struct agi_interpreter *interpreter, int x, int y);

/* Returns the bounds of the sprite's cel, clipped to the screen. */
struct rect agi_sprite_get_bounds(const struct agi_interpreter *interpreter, const struct agi_sprite *sprite);
/* Draws `sprite` with the priority test, and returns true if any pixel passed. If `writers` is not
 * null, stores `writer` in it wherever the priority plane is written. */
bool agi_sprite_draw(struct agi_interpreter *interpreter, const struct agi_sprite *sprite, struct agi_planes *planes,
                     const struct agi_background_op **writers, const struct agi_background_op *writer);
