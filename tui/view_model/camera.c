#include "tui/view_model/camera.h"

#include <math.h>

enum { MAX_MAGNIFICATION = 16, MAX_FIT_MAGNIFICATION = 4 };

bool camera_is_high_resolution(const struct camera *camera)
{
    return camera->cell_size.x > 1;
}

/* Returns the factor by which the magnification limits increase for the terminal's native pixels,
 * which are much smaller. */
static int get_resolution_factor(const struct camera *camera)
{
    return camera_is_high_resolution(camera) ? 4 : 1;
}

static double quantize_step(const struct camera *camera, double min_step)
{
    return min_step > 1 ? ceil(min_step)
                        : 1 / MIN(floor(1 / min_step), MAX_MAGNIFICATION * get_resolution_factor(camera));
}

static double compute_step_for_box(const struct camera *camera, struct rect box)
{
    return MAX(rect_get_width(box) * camera->aspect / camera->viewport_size.x,
               (double)rect_get_height(box) / camera->viewport_size.y);
}

static double compute_fit_step(const struct camera *camera)
{
    return quantize_step(camera, compute_step_for_box(camera, camera->screen));
}

static double clamp_center(double center, double visible_length, int length)
{
    return visible_length >= length ? length / 2.0 : CLAMP(center, visible_length / 2, length - visible_length / 2);
}

static void clamp_camera(struct camera *camera)
{
    if (camera->is_fitted)
        camera->step = compute_fit_step(camera);
    camera->center_x =
        clamp_center(camera->center_x, camera->viewport_size.x * camera->step / camera->aspect, camera->screen.x1);
    camera->center_y = clamp_center(camera->center_y, camera->viewport_size.y * camera->step, camera->screen.y1);
}

static void set_step(struct camera *camera, double step)
{
    camera->is_fitted = step >= compute_fit_step(camera);
    camera->step = step;
    clamp_camera(camera);
}

struct camera camera_create(const struct settings *settings)
{
    struct camera camera = {.cell_size = {1, 2}, .viewport_size = {1, 1}, .is_fitted = true};
    camera_set_screen(&camera, settings);
    return camera;
}

void camera_set_screen(struct camera *camera, const struct settings *settings)
{
    const double aspect = settings->screen.pixel_aspect;
    camera->aspect = aspect > 0 ? CLAMP(aspect, 0.125, 8) : 1;
    camera->screen = rect_union(settings_get_screen_box(settings), rect_from_size(0, 0, 1, 1));
    clamp_camera(camera);
}

void camera_set_viewport_size(struct camera *camera, struct point viewport_size)
{
    camera->viewport_size = (struct point){MAX(viewport_size.x, 1), MAX(viewport_size.y, 1)};
    clamp_camera(camera);
}

void camera_set_cell_size(struct camera *camera, struct point cell_size)
{
    const struct point old_cell_size = camera->cell_size;
    camera->cell_size = cell_size;
    camera->step = quantize_step(camera, camera->step * old_cell_size.y / cell_size.y);
    camera_set_viewport_size(camera, (struct point){camera->viewport_size.x / old_cell_size.x * cell_size.x,
                                                    camera->viewport_size.y / old_cell_size.y * cell_size.y});
}

void camera_fit_screen(struct camera *camera)
{
    set_step(camera, INFINITY);
}

void camera_set_center(struct camera *camera, struct point center, double step)
{
    camera->center_x = center.x;
    camera->center_y = center.y;
    set_step(camera, step);
}

void camera_fit_box(struct camera *camera, struct rect box)
{
    const double tight_step = compute_step_for_box(camera, box);
    const double padded_step =
        MAX(quantize_step(camera, 2 * tight_step), 1.0 / MAX_FIT_MAGNIFICATION / get_resolution_factor(camera));
    /* Prefer showing every pixel to showing the margin. */
    camera_set_center(camera, box_get_center(box),
                      padded_step <= 1 ? padded_step : MAX(1, quantize_step(camera, tight_step)));
}

/* Steps double from 8 upward, so that each coarser level can be downscaled from the previous
 * one. */
static double get_next_step(double step, int direction)
{
    static const double zoom_steps[] = {1.0 / 64, 1.0 / 32, 1.0 / 16, 1.0 / 8, 1.0 / 6, 1.0 / 4, 1.0 / 3,
                                        1.0 / 2,  1,        2,        3,       4,       6,       8};
    const size_t count = G_N_ELEMENTS(zoom_steps);
    if (direction < 0) {
        for (size_t i = 0; i < count; i++)
            if (zoom_steps[i] > step)
                return zoom_steps[i];
        return exp2(floor(log2(step)) + 1);
    }
    if (step > zoom_steps[count - 1])
        return exp2(ceil(log2(step)) - 1);
    size_t i = count - 1;
    while (i > 0 && zoom_steps[i] >= step)
        i--;
    return zoom_steps[i];
}

void camera_zoom_step(struct camera *camera, int direction, struct point pivot)
{
    const double step =
        MAX(get_next_step(camera->step, direction), 1.0 / MAX_MAGNIFICATION / get_resolution_factor(camera));
    const double ratio = step / camera->step;
    camera->center_x = pivot.x + 0.5 + (camera->center_x - pivot.x - 0.5) * ratio;
    camera->center_y = pivot.y + 0.5 + (camera->center_y - pivot.y - 0.5) * ratio;
    set_step(camera, step);
}

void camera_pan_by(struct camera *camera, int delta_x, int delta_y)
{
    camera->center_x += delta_x * camera->step / camera->aspect;
    camera->center_y += delta_y * camera->step;
    clamp_camera(camera);
}

/* The epsilon compensates for inexact thirds and sixths. The clamp prevents overflow for distant
 * sprites. */
static int round_down(double value)
{
    return (int)floor(CLAMP(value, -1e9, 1e9) + 1e-6);
}

static int round_up(double value)
{
    return -round_down(-value);
}

static int get_viewport_start(double center, double step, int viewport_size, int screen_size)
{
    if (screen_size <= viewport_size)
        return -((viewport_size - screen_size) / 2);
    return CLAMP(round_down(center / step - viewport_size / 2.0 + 0.5), 0, screen_size - viewport_size);
}

struct viewport_mapping camera_get_mapping(const struct camera *camera)
{
    struct viewport_mapping mapping = {
        .step_x = camera->step / camera->aspect, .step_y = camera->step, .line_width = MAX(camera->cell_size.y / 8, 1)};
    const struct rect full_box = viewport_mapping_map_box(&mapping, camera->screen);
    mapping.viewport =
        rect_from_size(get_viewport_start(camera->center_x, mapping.step_x, camera->viewport_size.x, full_box.x1),
                       get_viewport_start(camera->center_y, mapping.step_y, camera->viewport_size.y, full_box.y1),
                       camera->viewport_size.x, camera->viewport_size.y);
    mapping.display_box = rect_intersect(mapping.viewport, full_box);
    const struct rect area = {
        round_down(mapping.display_box.x0 * mapping.step_x), round_down(mapping.display_box.y0 * mapping.step_y),
        round_up(mapping.display_box.x1 * mapping.step_x), round_up(mapping.display_box.y1 * mapping.step_y)};
    mapping.area = rect_intersect(area, camera->screen);
    return mapping;
}

struct point viewport_mapping_get_screen_pixel(const struct viewport_mapping *mapping, struct point display_pixel)
{
    return (struct point){round_down((display_pixel.x + 0.5) * mapping->step_x),
                          round_down((display_pixel.y + 0.5) * mapping->step_y)};
}

int *viewport_mapping_get_columns(const struct viewport_mapping *mapping, struct rect display_box)
{
    int *columns = g_new(int, MAX(rect_get_width(display_box), 1));
    for (int x = display_box.x0; x < display_box.x1; x++)
        columns[x - display_box.x0] = viewport_mapping_get_screen_pixel(mapping, (struct point){x, 0}).x;
    return columns;
}

struct rect viewport_mapping_map_box(const struct viewport_mapping *mapping, struct rect box)
{
    return (struct rect){round_down(box.x0 / mapping->step_x), round_down(box.y0 / mapping->step_y),
                         round_up(box.x1 / mapping->step_x), round_up(box.y1 / mapping->step_y)};
}

struct point box_get_center(struct rect box)
{
    return (struct point){box.x0 + rect_get_width(box) / 2, box.y0 + rect_get_height(box) / 2};
}

struct point box_clamp_point(struct rect box, struct point point)
{
    return (struct point){CLAMP(point.x, box.x0, box.x1 - 1), CLAMP(point.y, box.y0, box.y1 - 1)};
}
