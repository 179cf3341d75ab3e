#include "engine/dm/library/formulas.h"

#include <glib.h>
#include <math.h>
#include <string.h>

/* A component is identified by its first letter, and the third one's name determines the space. */
int dm_find_rgb_argument(const char *name, double *space)
{
    static const char letters[] = "rhgscbvlya";
    static const int argument_indices[] = {0, 0, 1, 1, 1, 2, 2, 2, 2, DM_RGB_ALPHA};
    if (strcmp(name, "space") == 0)
        return DM_RGB_SPACE;
    const char *letter = *name ? strchr(letters, *name) : nullptr;
    if (!letter)
        return -1;
    if (strchr("vly", *name))
        *space = *name == 'v' ? DM_COLOR_SPACE_HSV : *name == 'l' ? DM_COLOR_SPACE_HSL : DM_COLOR_SPACE_HCY;
    return argument_indices[letter - letters];
}

static double compute_luma(const double rgb[static 3])
{
    return 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2];
}

/* Computes the fully saturated color of `hue`, and returns its lightness in `space`. */
static double compute_pure_hue(enum dm_color_space space, double hue, double rgb[static 3])
{
    const double sector = (hue - 360 * floor(hue / 360)) / 60;
    rgb[0] = CLAMP(fabs(sector - 3) - 1, 0, 1);
    rgb[1] = CLAMP(2 - fabs(sector - 2), 0, 1);
    rgb[2] = CLAMP(2 - fabs(sector - 4), 0, 1);
    return space == DM_COLOR_SPACE_HSV ? 1 : space == DM_COLOR_SPACE_HSL ? 0.5 : compute_luma(rgb);
}

static double compute_max_chroma(double lightness, double hue_lightness)
{
    return lightness <= hue_lightness ? lightness / hue_lightness : (1 - lightness) / (1 - hue_lightness);
}

void dm_convert_to_rgb(enum dm_color_space space, double components[static 3])
{
    if (space == DM_COLOR_SPACE_RGB)
        return;
    double pure_hue[3];
    const double hue_lightness = compute_pure_hue(space, components[0], pure_hue);
    const double lightness = CLAMP(components[2] / 100, 0, 1);
    const double chroma = CLAMP(components[1] / 100, 0, 1) * compute_max_chroma(lightness, hue_lightness);
    for (int i = 0; i < 3; i++)
        components[i] = round(255 * (lightness + (pure_hue[i] - hue_lightness) * chroma));
}

void dm_convert_from_rgb(enum dm_color_space space, double components[static 3])
{
    if (space == DM_COLOR_SPACE_RGB)
        return;
    const double rgb[] = {components[0] / 255, components[1] / 255, components[2] / 255};
    const double high = fmax(rgb[0], fmax(rgb[1], rgb[2]));
    const double chroma = high - fmin(rgb[0], fmin(rgb[1], rgb[2]));
    const int highest = high == rgb[0] ? 0 : high == rgb[1] ? 1 : 2;
    const double sector = chroma > 0 ? 2 * highest + (rgb[(highest + 1) % 3] - rgb[(highest + 2) % 3]) / chroma : 0;
    const double lightness = space == DM_COLOR_SPACE_HSV   ? high
                             : space == DM_COLOR_SPACE_HSL ? high - chroma / 2
                                                           : compute_luma(rgb);
    double pure_hue[3];
    components[0] = 60 * (sector < 0 ? sector + 6 : sector);
    const double hue_lightness = compute_pure_hue(space, components[0], pure_hue);
    components[1] = chroma > 0 ? 100 * chroma / compute_max_chroma(lightness, hue_lightness) : 0;
    components[2] = 100 * lightness;
}

bool dm_format_rgb(const double arguments[static DM_RGB_ARGUMENT_COUNT], char text[static COLOR_TEXT_SIZE])
{
    const double space = arguments[DM_RGB_SPACE];
    if (!(space >= DM_COLOR_SPACE_RGB && space <= DM_COLOR_SPACE_HCY) || space != floor(space))
        return false;
    double channels[] = {arguments[0], arguments[1], arguments[2], arguments[DM_RGB_ALPHA]};
    dm_convert_to_rgb((enum dm_color_space)space, channels);
    *text++ = '#';
    for (int i = 0; i < (isnan(channels[3]) ? 3 : 4); i++) {
        const unsigned channel = (unsigned)fmin(fmax(channels[i], 0), 255);
        *text++ = "0123456789abcdef"[channel >> 4];
        *text++ = "0123456789abcdef"[channel & 15];
    }
    *text = '\0';
    return true;
}

double dm_sin_degrees(double degrees)
{
    return fmod(degrees, 180) == 0 ? 0 : sin(degrees * G_PI / 180);
}

double dm_cos_degrees(double degrees)
{
    return dm_sin_degrees(degrees + 90);
}

double dm_tan_degrees(double degrees)
{
    return dm_sin_degrees(degrees) / dm_cos_degrees(degrees);
}

double dm_round_to_multiple(double number, double step)
{
    return step == 0 ? number : floor(number / step + 0.5) * step;
}

struct affine dm_get_rotation(double degrees)
{
    const double sine = dm_sin_degrees(degrees);
    const double cosine = dm_cos_degrees(degrees);
    return (struct affine){cosine, sine, 0, 0 - sine, cosine, 0};
}
