#include "engine/world/expression/constants.h"

#include "engine/base/spelling_match.h"
#include "engine/dm/const_procs.h"
#include "engine/world/animation/animation.h"
#include "engine/world/filter.h"
#include "engine/world/particles.h"

#define NAMED(constant) {#constant, constant}

const struct constant dir_constants[] = {
    {"NORTH", DIR_NORTH},
    {"SOUTH", DIR_SOUTH},
    {"EAST", DIR_EAST},
    {"WEST", DIR_WEST},
    {"NORTHEAST", DIR_NORTH | DIR_EAST},
    {"SOUTHEAST", DIR_SOUTH | DIR_EAST},
    {"NORTHWEST", DIR_NORTH | DIR_WEST},
    {"SOUTHWEST", DIR_SOUTH | DIR_WEST},
    {0},
};

const struct constant blend_mode_constants[] = {
    NAMED(BLEND_DEFAULT),
    NAMED(BLEND_OVERLAY),
    NAMED(BLEND_ADD),
    NAMED(BLEND_SUBTRACT),
    NAMED(BLEND_MULTIPLY),
    NAMED(BLEND_INSET_OVERLAY),
    {0},
};

const struct constant appearance_flag_constants[] = {
    NAMED(LONG_GLIDE),
    NAMED(RESET_COLOR),
    NAMED(RESET_ALPHA),
    NAMED(RESET_TRANSFORM),
    NAMED(NO_CLIENT_COLOR),
    NAMED(KEEP_TOGETHER),
    NAMED(KEEP_APART),
    NAMED(PLANE_MASTER),
    NAMED(TILE_BOUND),
    NAMED(PIXEL_SCALE),
    NAMED(PASS_MOUSE),
    NAMED(TILE_MOVER),
    {0},
};

const struct constant vis_flag_constants[] = {
    NAMED(VIS_INHERIT_ICON),
    NAMED(VIS_INHERIT_ICON_STATE),
    NAMED(VIS_INHERIT_DIR),
    NAMED(VIS_INHERIT_LAYER),
    NAMED(VIS_INHERIT_PLANE),
    NAMED(VIS_INHERIT_ID),
    NAMED(VIS_UNDERLAY),
    NAMED(VIS_HIDE),
    {0},
};

const struct constant distribution_constants[] = {
    NAMED(UNIFORM_RAND), NAMED(NORMAL_RAND), NAMED(LINEAR_RAND), NAMED(SQUARE_RAND), {0},
};

/* Ordered by value. Filter types are strings in DM, so constant_find does not search them. */
const struct constant filter_type_constants[] = {
    {"alpha", FILTER_ALPHA},
    {"angular_blur", FILTER_ANGULAR_BLUR},
    {"bloom", FILTER_BLOOM},
    {"blur", FILTER_BLUR},
    {"color", FILTER_COLOR},
    {"displace", FILTER_DISPLACE},
    {"drop_shadow", FILTER_DROP_SHADOW},
    {"layer", FILTER_LAYER},
    {"motion_blur", FILTER_MOTION_BLUR},
    {"outline", FILTER_OUTLINE},
    {"radial_blur", FILTER_RADIAL_BLUR},
    {"rays", FILTER_RAYS},
    {"ripple", FILTER_RIPPLE},
    {"wave", FILTER_WAVE},
    {0},
};

static const struct constant layer_and_plane_constants[] = {
    NAMED(FLOAT_LAYER),
    NAMED(AREA_LAYER),
    NAMED(TURF_LAYER),
    NAMED(OBJ_LAYER),
    NAMED(MOB_LAYER),
    NAMED(FLY_LAYER),
    NAMED(EFFECTS_LAYER),
    NAMED(TOPDOWN_LAYER),
    NAMED(BACKGROUND_LAYER),
    NAMED(FLOAT_PLANE),
    {0},
};

static const struct constant general_constants[] = {
    {"FALSE", 0},
    {"TRUE", 1},
    {"UP", 16},
    {"DOWN", 32},
    {"TOPDOWN_MAP", MAP_TOPDOWN},
    {"ISOMETRIC_MAP", MAP_ISOMETRIC},
    {"SIDE_MAP", MAP_SIDE},
    {"TILED_ICON_MAP", 32768},
    {"FILTER_COLOR_RGB", COLORSPACE_RGB},
    {"FILTER_COLOR_HSV", COLORSPACE_HSV},
    {"FILTER_COLOR_HSL", COLORSPACE_HSL},
    {"FILTER_COLOR_HCY", COLORSPACE_HCY},
    NAMED(MATRIX_ROTATE),
    NAMED(MATRIX_SCALE),
    NAMED(MATRIX_TRANSLATE),
    {0},
};

const struct constant sight_constants[] = {
    NAMED(BLIND),     NAMED(SEE_MOBS),   NAMED(SEE_OBJS), NAMED(SEE_TURFS),     NAMED(SEE_SELF),
    NAMED(SEE_INFRA), NAMED(SEE_PIXELS), NAMED(SEE_THRU), NAMED(SEE_BLACKNESS), {0},
};

const struct constant easing_constants[] = {
    NAMED(LINEAR_EASING), NAMED(SINE_EASING),    NAMED(CIRCULAR_EASING), NAMED(CUBIC_EASING),
    NAMED(BOUNCE_EASING), NAMED(ELASTIC_EASING), NAMED(BACK_EASING),     NAMED(QUAD_EASING),
    NAMED(JUMP_EASING),   NAMED(EASE_IN),        NAMED(EASE_OUT),        {0},
};

const struct constant animation_flag_constants[] = {
    NAMED(ANIMATION_END_NOW),  NAMED(ANIMATION_LINEAR_TRANSFORM), NAMED(ANIMATION_PARALLEL), NAMED(ANIMATION_SLICE),
    NAMED(ANIMATION_END_LOOP), NAMED(ANIMATION_RELATIVE),         NAMED(ANIMATION_CONTINUE), {0},
};

const struct constant mask_constants[] = {NAMED(MASK_INVERSE), NAMED(MASK_SWAP), {0}};
const struct constant outline_constants[] = {NAMED(OUTLINE_SHARP), NAMED(OUTLINE_SQUARE), {0}};
const struct constant wave_constants[] = {NAMED(WAVE_SIDEWAYS), NAMED(WAVE_BOUNDED), {0}};
const struct constant filter_layer_constants[] = {NAMED(FILTER_OVERLAY), NAMED(FILTER_UNDERLAY), {0}};
const struct constant color_space_constants[] = {
    NAMED(COLORSPACE_RGB), NAMED(COLORSPACE_HSV), NAMED(COLORSPACE_HSL), NAMED(COLORSPACE_HCY), {0}};

static const struct constant *const constant_tables[] = {
    dir_constants,          layer_and_plane_constants, general_constants,
    blend_mode_constants,   appearance_flag_constants, vis_flag_constants,
    sight_constants,        easing_constants,          animation_flag_constants,
    mask_constants,         outline_constants,         wave_constants,
    filter_layer_constants, color_space_constants,     distribution_constants,
};

const struct constant *constant_find(const char *name)
{
    const char initial = g_ascii_toupper(*name);
    for (size_t i = 0; i < G_N_ELEMENTS(constant_tables); i++)
        for (const struct constant *constant = constant_tables[i]; constant->name; constant++)
            if (*constant->name == initial && g_ascii_strcasecmp(constant->name, name) == 0)
                return constant;
    return nullptr;
}

const char *constant_suggest_name(const char *name)
{
    struct spelling_match match = {.word = name};
    for (size_t i = 0; i < G_N_ELEMENTS(constant_tables); i++)
        for (const struct constant *constant = constant_tables[i]; constant->name; constant++)
            spelling_match_add_candidate(&match, constant->name);
    return match.best;
}
