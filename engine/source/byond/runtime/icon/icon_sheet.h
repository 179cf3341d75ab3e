/* The contents of an /icon: its size, and its states, whose cels are nodes of the cel graph. */
#pragma once

#include "engine/source/byond/runtime/icon/cel_graph.h"

enum { MAX_ICON_SIDE = 16384, MAX_ICON_AREA = 1 << 24, MAX_STATE_FRAMES = 4096 };

/* An icon file that has been opened. */
struct opened_icon {
    struct icon *icon;
    dm_value *states; /* by index; each is null until it is needed */
};

/* A zeroed sheet is an empty icon. At most one of `resource` and `states` is set. */
struct icon_sheet {
    dm_value resource;        /* what the sheet is an unchanged copy of */
    struct opened_icon *file; /* if `resource` is a file */
    GArray *states;           /* of dm_value, once the sheet has been changed */
    struct point size;
};

/* The fields of a state, which is an interned tuple. The cels are in the order of struct icon_state. */
struct state_view {
    dm_value name;
    bool movement, rewind;
    int loop_count, dir_count, frame_count;
    const dm_value *delays, *cels;
};

/* Selects a part of an icon. A null `state`, a `dir` or `frame` of 0, and a negative `movement` select all. */
struct icon_selector {
    dm_value state;
    int dir, frame, movement;
};

struct state_view get_state_view(dm_value state);
/* Returns the direction at `slot` of a state, or the reverse; -1 if `dir` is not one of the eight. */
int get_slot_dir(int slot);
int get_dir_slot_index(int dir);

/* Replaces `sheet` with the icon `value`. Returns false, leaving it empty, if `value` is not an icon or a file. */
bool icon_sheet_load(struct dm_vm *vm, struct icon_sheet *sheet, dm_value value);
void icon_sheet_clear(struct dm_vm *vm, struct icon_sheet *sheet);
/* Returns the immutable resource with the contents of `sheet`. `name` is its text, or null. */
dm_value icon_sheet_to_resource(struct dm_vm *vm, struct icon_sheet *sheet, dm_value name);

uint32_t icon_sheet_get_state_count(const struct icon_sheet *sheet);
const char *icon_sheet_get_state_name(const struct icon_sheet *sheet, uint32_t index);
dm_value icon_sheet_peek_state(struct dm_vm *vm, const struct icon_sheet *sheet, uint32_t index);
/* Returns the index of the state `name` with `movement`, or -1. A negative `movement` prefers 0 and accepts 1. */
int64_t icon_sheet_find_state(const struct icon_sheet *sheet, const char *name, int movement);

/* Reduces `sheet` to the selected part. A selected state becomes the unnamed one. */
void icon_sheet_extract(struct dm_vm *vm, struct icon_sheet *sheet, const struct icon_selector *selector);
/* Applies `operation` to every cel. A zero `size` in it keeps the size, and its `input_size` is ignored. */
void icon_sheet_apply(struct dm_vm *vm, struct icon_sheet *sheet, struct cel_operation operation);
/* Raises an error if `size` is out of range. */
bool icon_sheet_check_size(struct dm_vm *vm, struct point size);
void icon_sheet_scale(struct dm_vm *vm, struct icon_sheet *sheet, struct point size);
void icon_sheet_blend_color(struct dm_vm *vm, struct icon_sheet *sheet, uint32_t color, enum icon_blend mode);
/* `offset` is that of the bottom-left corner of `other`, right and up. `other` must not be `sheet`. */
void icon_sheet_blend(struct dm_vm *vm, struct icon_sheet *sheet, const struct icon_sheet *other, enum icon_blend mode,
                      struct point offset);
/* Implements Insert(); a `delay_ds` of 0 changes no delay. `other` must not be `sheet`. */
void icon_sheet_insert(struct dm_vm *vm, struct icon_sheet *sheet, const struct icon_sheet *other,
                       const struct icon_selector *selector, float delay_ds);
