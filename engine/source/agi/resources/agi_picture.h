/* PICTURE resources: drawing commands for the visual and the priority plane. */
#pragma once

#include "engine/base/intern_pool.h"
#include "engine/image/cel.h"
#include "engine/source/agi/resources/resources.h"
#include "engine/world/origin.h"

enum { AGI_WIDTH = 160, AGI_HEIGHT = 168, AGI_PIXELS = AGI_WIDTH * AGI_HEIGHT };
enum { AGI_BLACK = 0, AGI_RED = 4, AGI_GRAY = 7, AGI_WHITE = 15 };

/* In row-major order. Values are from 0 to 15, except for the colors of an AGI256 game. */
struct agi_planes {
    uint8_t visual[AGI_PIXELS], priority[AGI_PIXELS];
};

/* Fills `planes` with white at priority 4. */
void agi_planes_clear(struct agi_planes *planes);
/* Returns a color of VGA's default palette, whose first 16 are those of EGA. */
uint32_t agi_get_palette_color(uint8_t index);
/* Converts the visual plane to a cel. */
const struct cel *agi_planes_to_cel(const struct agi_planes *planes, struct arena *arena);

/* Returns whether `picture` is an AGI256 bitmap, which replaces the visual plane and has no priorities. */
bool agi_picture_is_bitmap(const struct agi_bytes *picture);
/* Appends the command at `offset` of `picture`, and returns the offset of the next one. */
size_t agi_picture_format_command(const struct agi_bytes *picture, size_t offset, GString *out);

/* Draws `picture` over `planes`, and returns the number of pixel writes. Where a command writes a
 * priority, stores its offset + 1 in `command_offsets`. */
int64_t agi_picture_draw(const struct agi_bytes *picture, struct agi_planes *planes,
                         uint16_t command_offsets[static AGI_PIXELS]);

/* Returns an origin such as "picture 2, byte 310, F8 fill" for an element of `command_offsets`. A
 * `command_offset` of 0 means that no command wrote the pixel. */
struct origin agi_picture_get_origin(struct intern_pool *pool, const struct agi_bytes *picture, int number,
                                     unsigned command_offset);
