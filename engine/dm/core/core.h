/* The natives of the core module, which core.c binds. */
#pragma once

#include "engine/dm/heap/heap_private.h"

/* json.c */
dm_native_function dm_encode_json, dm_decode_json;

/* params.c */
dm_native_function dm_encode_params, dm_decode_params;

/* list_procs.c */
/* The variants of dm_reduce_values and dm_cut_values. */
enum { DM_VALUES_SUM, DM_VALUES_PRODUCT, DM_VALUES_DOT, DM_VALUES_CUT_UNDER, DM_VALUES_CUT_OVER };
dm_native_function dm_reduce_values, dm_cut_values;

/* world.c */
extern const struct dm_native_var dm_world_vars[];
/* Applies the initial value of world.fps or world.tick_lag. */
void dm_initialize_world(struct dm_vm *vm, struct dm_object *world);
