/* Selects the visible part of the screen and its scale. The display consists of square display
 * pixels: either one cell wide and half a cell high, or the terminal's native pixels. */
#pragma once

#include "engine/world/settings.h"

struct camera {
    struct rect screen;
    double aspect;
    struct point cell_size, viewport_size; /* in display pixels */
    bool is_fitted;                        /* the entire screen is visible at any viewport size */
    /* Screen pixel rows per display pixel: an integer or the reciprocal of one. */
    double step;
    double center_x, center_y;
};

/* Maps screen pixels to display pixels. Display pixel x covers the screen pixels from x * step_x to
 * (x + 1) * step_x. */
struct viewport_mapping {
    double step_x, step_y;
    int line_width;          /* minimum visible line thickness, in display pixels */
    struct rect viewport;    /* the visible display pixels */
    struct rect display_box; /* the part of `viewport` that is within the screen */
    struct rect area;        /* the screen pixels that `display_box` covers */
};

struct camera camera_create(const struct settings *settings);
/* Every camera function keeps the camera within the screen. */
void camera_set_screen(struct camera *camera, const struct settings *settings);
void camera_set_viewport_size(struct camera *camera, struct point viewport_size);
/* Sets the number of display pixels per cell, approximately preserving the visible area. */
void camera_set_cell_size(struct camera *camera, struct point cell_size);
/* Returns true if display pixels are the terminal's native pixels. */
bool camera_is_high_resolution(const struct camera *camera);

void camera_fit_screen(struct camera *camera);
/* Centers the camera on `center` at scale `step`, zooming out no further than the fitted scale. */
void camera_set_center(struct camera *camera, struct point center, double step);
/* Zooms in as far as possible while showing `box` with a margin. */
void camera_fit_box(struct camera *camera, struct rect box);
/* Zooms in (`direction` 1) or out (-1) by one level, keeping the screen pixel `pivot`
 * stationary. */
void camera_zoom_step(struct camera *camera, int direction, struct point pivot);
void camera_pan_by(struct camera *camera, int delta_x, int delta_y);

struct viewport_mapping camera_get_mapping(const struct camera *camera);
/* Returns the screen pixel at the center of `display_pixel`. */
struct point viewport_mapping_get_screen_pixel(const struct viewport_mapping *mapping, struct point display_pixel);
/* Returns the screen x at the center of each column of `display_box`. Free with g_free. */
int *viewport_mapping_get_columns(const struct viewport_mapping *mapping, struct rect display_box);
/* Returns the display pixels that `box`, in screen pixels, intersects. */
struct rect viewport_mapping_map_box(const struct viewport_mapping *mapping, struct rect box);

struct point box_get_center(struct rect box);
/* Returns the point of `box` that is nearest to `point`. `box` must not be empty. */
struct point box_clamp_point(struct rect box, struct point point);
