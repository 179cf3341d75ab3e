/* The pixels of generated icons, as a graph of operations that is evaluated when a cel is drawn or read. A node is an
 * interned tuple, and the null value is a transparent cel. */
#pragma once

#include "engine/base/rect.h"
#include "engine/dm/vm/vm.h"

enum icon_blend { ICON_ADD, ICON_SUBTRACT, ICON_MULTIPLY, ICON_OVERLAY, ICON_AND, ICON_OR, ICON_UNDERLAY };

/* Each comment lists the parameters. Coordinates are in pixels from the top left, and a color is two parameters: its
 * RGB bits and its alpha. */
enum cel_operator {
    CEL_FILE,        /* state index, dir, frame; `operand` is the resource */
    CEL_BLEND,       /* enum icon_blend, x, y, width, height; `operand` is the other cel */
    CEL_BLEND_COLOR, /* enum icon_blend, color */
    CEL_MAP_COLORS,  /* the 20 numbers of a color matrix */
    CEL_SWAP_COLOR,  /* old color, new color, whether alpha must match */
    CEL_DRAW_BOX,    /* color, x0, y0, x1, y1 (exclusive) */
    CEL_SCALE,
    /* a, b, c, d, e, f: the input position of each pixel's center; whether positions wrap */
    CEL_RESAMPLE,
};

enum { MAX_CEL_PARAMETERS = 21 };

struct cel_operation {
    enum cel_operator operator;
    struct point size, input_size;
    uint32_t parameter_count;
    float parameters[MAX_CEL_PARAMETERS];
};

dm_value cel_graph_create_node(struct dm_vm *vm, const struct cel_operation *operation, dm_value input,
                               dm_value operand);
/* Returns the pixels of `cel` with straight alpha, valid until the graph is next evaluated or released. Returns null
 * for a transparent cel, and if the memory limit is exceeded. */
const uint32_t *cel_graph_evaluate(struct dm_vm *vm, dm_value cel);

/* Fills `output` for any operator but CEL_FILE. A null `input` or `operand` is transparent. */
void cel_operation_apply(const struct cel_operation *operation, const uint32_t *input, const uint32_t *operand,
                         uint32_t *output);
