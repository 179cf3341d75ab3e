/* The arithmetic of built-in procs, as plain functions for constant evaluation and for the VM. */
#pragma once

#include "engine/base/affine.h"
#include "engine/base/color.h"

/* The values of the COLORSPACE_ macros. */
enum dm_color_space { DM_COLOR_SPACE_RGB, DM_COLOR_SPACE_HSV, DM_COLOR_SPACE_HSL, DM_COLOR_SPACE_HCY };

/* The indices of the arguments of rgb(). */
enum { DM_RGB_ALPHA = 3, DM_RGB_SPACE, DM_RGB_ARGUMENT_COUNT };

/* Returns the index of the argument `name` of rgb(), or -1. Sets `space` if the name implies one. */
int dm_find_rgb_argument(const char *name, double *space);
/* Writes the result of rgb(). An omitted alpha is NAN. Returns false for an unknown color space. */
bool dm_format_rgb(const double arguments[static DM_RGB_ARGUMENT_COUNT], char text[static COLOR_TEXT_SIZE]);
/* Converts `components` in place, between `space` and red, green and blue in [0, 255]. */
void dm_convert_to_rgb(enum dm_color_space space, double components[static 3]);
void dm_convert_from_rgb(enum dm_color_space space, double components[static 3]);

/* The results are exactly 0 at the multiples of 90 degrees where they should be. */
double dm_sin_degrees(double degrees);
double dm_cos_degrees(double degrees);
double dm_tan_degrees(double degrees);
/* Implements round(number, step). */
double dm_round_to_multiple(double number, double step);
/* Returns the matrix that turns clockwise by `degrees`. */
struct affine dm_get_rotation(double degrees);
