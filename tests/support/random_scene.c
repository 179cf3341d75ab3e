#include "tests/support/random_scene.h"

struct scene_generator {
    GRand *random;
    GString *yaml;
    unsigned features;
    int appearance_count;
};

static int pick_int(struct scene_generator *generator, int min, int max)
{
    return g_rand_int_range(generator->random, min, max + 1);
}

static bool roll_chance(struct scene_generator *generator, int one_in)
{
    return pick_int(generator, 1, one_in) == 1;
}

/* With probability 1 / `one_in`, sets `var` to one of the semicolon-separated `choices`. */
static void maybe_append_var(struct scene_generator *generator, int one_in, const char *var, const char *choices)
{
    if (!roll_chance(generator, one_in))
        return;
    g_auto(GStrv) values = g_strsplit(choices, ";", 0);
    g_string_append_printf(generator->yaml, ", %s: %s", var,
                           values[pick_int(generator, 0, (int)g_strv_length(values) - 1)]);
}

static void append_style(struct scene_generator *generator)
{
    maybe_append_var(generator, 2, "layer", "2;3;3.5;4;-1;-2;BACKGROUND_LAYER+1");
    maybe_append_var(generator, 5, "plane", "0;1;2;FLOAT_PLANE+1");
    maybe_append_var(generator, 6, "alpha", "0;128;200");
    maybe_append_var(generator, 5, "color", "'#808080';'#ffff80';[0,0,1,0,1,0,1,0,0]");
    maybe_append_var(generator, generator->features & RANDOM_NESTED_GROUPS ? 1 : 3, "appearance_flags",
                     "KEEP_TOGETHER;KEEP_TOGETHER;KEEP_APART;RESET_ALPHA;RESET_COLOR|PIXEL_SCALE");
    maybe_append_var(generator, 25, "shown", "false");
    maybe_append_var(generator, 3, "pixel_x", "-5;3;9");
    maybe_append_var(generator, 3, "pixel_y", "-4;2;7");
    maybe_append_var(generator, 6, "blend_mode",
                     generator->features & RANDOM_BLENDS ? "2;3;4;5" : "BLEND_ADD;BLEND_OVERLAY");
    if (generator->features & RANDOM_TRANSFORMS)
        maybe_append_var(generator, 5, "transform",
                         "[2,0,0,0,2,0];[0,1,0,-1,0,0];[0.7,0.7,0,-0.7,0.7,0];[0.5,0,1,0,0.5,0];[0,0,0,0,1,0]");
    if (generator->features & RANDOM_FILTERS) {
        maybe_append_var(generator, 6, "filters",
                         "{type: alpha, icon: block, x: 2};{type: alpha, render_source: '*b', flags: "
                         "MASK_INVERSE};"
                         "{type: outline};{type: drop_shadow, size: 2};{type: layer, icon: ring};[{type: "
                         "blur}, {type: layer, render_source: a}]");
        maybe_append_var(generator, 12, "maptext", "Hi");
    }
    if (generator->features & RANDOM_RENDER_TARGETS) {
        maybe_append_var(generator, 8, "render_target", "a;'*b';'*c'");
        maybe_append_var(generator, 8, "render_source", "a;'*b';'*c'");
    }
}

static void append_appearance(struct scene_generator *generator, int depth)
{
    static const char *const lists[] = {"underlays", "overlays", "images", "vis_contents"};
    g_string_append_printf(generator->yaml, "id: s%d", generator->appearance_count++);
    maybe_append_var(generator, 1, "icon", "block;block;slab;ring;glass;null");
    append_style(generator);
    const bool is_deeply_nested = generator->features & RANDOM_NESTED_GROUPS;
    for (size_t i = 0; depth < (is_deeply_nested ? 4 : 2) && i < G_N_ELEMENTS(lists); i++) {
        if (!roll_chance(generator, i == 1 ? 3 - is_deeply_nested : 8))
            continue;
        g_string_append_printf(generator->yaml, ", %s: [", lists[i]);
        for (int remaining = pick_int(generator, 1, 2); remaining > 0; remaining--) {
            g_string_append(generator->yaml, "{");
            append_appearance(generator, depth + 1);
            g_string_append(generator->yaml, "},");
        }
        g_string_append(generator->yaml, "]");
    }
}

static void append_atom(struct scene_generator *generator)
{
    const int x = pick_int(generator, -6, 30), y = pick_int(generator, 4, 44);
    g_string_append_printf(generator->yaml, "  - {x: %d, y: %d, ", x, y);
    append_appearance(generator, 0);
    if (generator->features & RANDOM_PRIORITIES)
        maybe_append_var(generator, 2, "priority", "auto;3;5;9;12");
    g_string_append(generator->yaml, "}\n");
}

char *random_scene_generate(guint32 seed, unsigned features, int *count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    struct scene_generator generator = {random, g_string_new(nullptr), features, 0};
    g_string_append(generator.yaml, "screen: {width: 40, height: 40, background: '#404040'}\n"
                                    "icons:\n"
                                    "  block: {size: [12, 12], fill: '#c08040'}\n"
                                    "  slab: {size: [24, 20], fill: '#4080c0'}\n"
                                    "  glass: {size: [10, 14], fill: '#80ff8080'}\n"
                                    "  ring: {palette: {o: '#ffffff'}, pixels: [.ooo., o...o, o...o, .ooo.]}\n");
    if (features & RANDOM_PRIORITIES)
        g_string_append(generator.yaml, "picture:\n  shapes:\n"
                                        "    - {rect: [10, 20, 22, 30], priority: 10}\n"
                                        "    - {rect: [0, 12, 40, 14], priority: 1}\n"
                                        "    - {rect: [15, 5, 16, 20], priority: 2}\n");
    g_string_append(generator.yaml, "atoms:\n");
    for (int remaining = pick_int(&generator, 4, 9); remaining > 0; remaining--)
        append_atom(&generator);
    for (int plane = 0; plane < 3; plane++) {
        if (!roll_chance(&generator, 4))
            continue;
        g_string_append_printf(generator.yaml, "  - {screen_loc: '1,1', plane: %d, appearance_flags: PLANE_MASTER",
                               plane);
        maybe_append_var(&generator, 3, "alpha", "0;128");
        if (features & RANDOM_TRANSFORMS)
            maybe_append_var(&generator, 3, "transform", "[1,0,3,0,1,-2];[1.5,0,0,0,1.5,0]");
        g_string_append(generator.yaml, "}\n");
    }
    *count = generator.appearance_count;
    return g_string_free(generator.yaml, FALSE);
}
