/* BYOND's built-in constants. */
#pragma once

#include <stdint.h>

/* An array of constants is terminated by a null `name`. */
struct constant {
    const char *name;
    int32_t value;
};

extern const struct constant dir_constants[], blend_mode_constants[], appearance_flag_constants[], vis_flag_constants[],
    distribution_constants[], filter_type_constants[], sight_constants[], easing_constants[],
    animation_flag_constants[], mask_constants[], outline_constants[], wave_constants[], filter_layer_constants[],
    color_space_constants[];

/* Returns the constant called `name`, matched case-insensitively, or null. */
const struct constant *constant_find(const char *name);
/* Returns the constant name of which `name` may be a misspelling, or null. */
const char *constant_suggest_name(const char *name);
