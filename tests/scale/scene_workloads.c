#include "tests/scale/workloads.h"

#define HERO "{id: hero, x: 100, y: 100, icon: box"

static void write_header(FILE *out, const char *keys)
{
    fprintf(out, "{" SCENE_START ", frames: 20, %s atoms: [\n", keys);
}

/* The roof covers the hero, so that there is a cause to explain and to fix. */
static void write_footer(FILE *out)
{
    fputs("{id: roof, x: 100, y: 100, icon: box, layer: 9, velocity: [0.125, 0]}]}\n", out);
}

static void write_scattered_atoms(FILE *out, int size, const char *keys, const char *vars)
{
    write_header(out, keys);
    fputs(HERO "},\n", out);
    for (int i = 0; i < size; i++)
        fprintf(out, "{id: a%d, x: %d, y: %d, icon: dot, %s},\n", i, compute_scatter_x(i), compute_scatter_y(i), vars);
    write_footer(out);
}

static void write_scattered(FILE *out, int size)
{
    write_scattered_atoms(out, size, "", "windows: [game, plot]");
}

static void write_priorities(FILE *out, int size)
{
    write_scattered_atoms(out, size, "picture: {shapes: [{rect: [0, 0, 320, 480], priority: 12}]},", "priority: auto");
}

static void write_filters(FILE *out, int size)
{
    write_scattered_atoms(out, size, "", "filters: [{type: outline}, {type: alpha, icon: ring}]");
}

static void write_maptext(FILE *out, int size)
{
    write_scattered_atoms(out, size, "", "maptext: '<b>12</b> hp'");
}

static void write_particles(FILE *out, int size)
{
    write_scattered_atoms(out, size, "", "particles: {width: 32, height: 32, lifespan: 8, velocity: [1, 1]}");
}

static void write_groups(FILE *out, int size)
{
    write_scattered_atoms(out, size, "",
                          "appearance_flags: KEEP_TOGETHER, alpha: 200, overlays: [{icon: ring, pixel_x: 2}, "
                          "{icon: dot, pixel_y: 2, appearance_flags: KEEP_APART}]");
}

/* The map grows with the atom count; otherwise the number of overlapping pairs would grow
 * quadratically. */
static void write_side_map(FILE *out, int size)
{
    write_header(out, "map: {format: side},");
    fputs(HERO "},\n", out);
    for (int i = 0; i < size; i++)
        fprintf(out, "{x: %d, y: %d, icon: box},\n", i % 100 * 20, 31 + i / 100 * 20 + i % 7);
    write_footer(out);
}

static void write_stacked_atoms(FILE *out, int size, const char *hero_vars, bool has_layers)
{
    write_header(out, "");
    fprintf(out, HERO "%s},\n", hero_vars);
    for (int i = 0; i < size; i++)
        fprintf(out, "{id: a%d, x: %d, y: %d, icon: box, layer: 4.%06d},\n", i, 100 + i % 3, 100 + i % 5,
                has_layers ? i : 0);
    write_footer(out);
}

static void write_overlapping_atoms(FILE *out, int size)
{
    write_stacked_atoms(out, size, "", true);
}

static void write_ties(FILE *out, int size)
{
    write_stacked_atoms(out, size, ", overlays: [{icon: dot}]", false);
}

static void write_overlays(FILE *out, int size, const char *vars, const char *layer)
{
    write_header(out, "");
    fprintf(out, HERO "%s, overlays: [\n", vars);
    for (int i = 0; i < size; i++)
        fprintf(out, "{icon: dot, pixel_x: %d, pixel_y: %d, layer: %s%d},\n", i % 37, i % 29, layer, 1 + i % 1000);
    fputs("]},\n", out);
    write_footer(out);
}

static void write_floating_overlays(FILE *out, int size)
{
    write_overlays(out, size, "", "-");
}

static void write_fixed_layer_overlays(FILE *out, int size)
{
    write_overlays(out, size, "", "3.");
}

static void write_large_group(FILE *out, int size)
{
    write_overlays(out, size, ", appearance_flags: KEEP_TOGETHER, alpha: 200", "3.");
}

static void write_overlapping_group(FILE *out, int size)
{
    write_header(out, "");
    fputs(HERO ", appearance_flags: KEEP_TOGETHER, overlays: [\n", out);
    for (int i = 0; i < size; i++)
        fprintf(out, "{icon: dot, color: '#%06x80'},\n", (unsigned)i * 997);
    fputs("]},\n", out);
    write_footer(out);
}

/* A subject with `size` overlays under `size` occluders. */
static void write_occluded_overlays(FILE *out, int size)
{
    write_header(out, "");
    for (int owner = 0; owner < 2; owner++) {
        fputs(owner ? "{x: 100, y: 100, layer: 5, overlays: [\n" : HERO ", overlays: [\n", out);
        for (int i = 0; i < size; i++)
            fprintf(out, "{icon: dot, pixel_x: %d, pixel_y: %d},\n", i % 101, i / 101 % 97);
        fputs("]},\n", out);
    }
    write_footer(out);
}

/* `vars` applies to each level, and `sibling` is written after each nested level. */
static void write_nested_overlays(FILE *out, int size, int chain_count, const char *vars, const char *sibling)
{
    write_header(out, "");
    for (int chain = 0; chain < chain_count; chain++) {
        if (chain == 0)
            fputs(HERO, out);
        else
            fprintf(out, "{x: %d, y: %d, icon: box", compute_scatter_x(chain), compute_scatter_y(chain));
        for (int depth = 0; depth < size; depth++)
            fprintf(out, ", overlays: [{icon: dot, pixel_x: %d%s%s", depth % 2 ? 1 : -1,
                    chain % 2 ? "" : ", appearance_flags: KEEP_TOGETHER", vars);
        for (int depth = 0; depth < size; depth++)
            fprintf(out, "}%s]", sibling);
        fputs("},\n", out);
    }
    write_footer(out);
}

static void write_nesting(FILE *out, int size)
{
    write_nested_overlays(out, size, 50, "", "");
}

static void write_rotated_nesting(FILE *out, int size)
{
    write_nested_overlays(out, size, 6, ", transform: [0, 1, 0, -1, 0, 0]", "");
}

static void write_covered_nesting(FILE *out, int size)
{
    write_nested_overlays(out, size, 6, "", ", {icon: dot, pixel_y: 2}");
}

/* A subject with `size` overlays that fails the priority test against `size` sprites. */
static void write_priority_failures(FILE *out, int size)
{
    write_header(out, "");
    fputs(HERO ", priority: 4, layer: 5, overlays: [\n", out);
    for (int i = 0; i < size; i++)
        fprintf(out, "{icon: dot, pixel_x: %d},\n", i % 20);
    fputs("]},\n", out);
    for (int i = 0; i < size; i++)
        fprintf(out, "{x: %d, y: %d, icon: box, priority: %d},\n", 100 + i % 3, 100 + i % 7, 5 + i % 10);
    write_footer(out);
}

static void write_overlapping_render_target(FILE *out, int size)
{
    write_header(out, "");
    fputs(HERO "},\n{screen_loc: '1,1', appearance_flags: PLANE_MASTER, render_target: '*all'},\n"
               "{screen_loc: '1,1', plane: 1, render_source: '*all'},\n",
          out);
    for (int i = 0; i < size; i++)
        fprintf(out, "{x: %d, y: 100, icon: box, alpha: 64, layer: 4},\n", 100 + i % 3);
    write_footer(out);
}

/* One instance is under the roof, so that the fix search runs at any size. */
static void write_shared_contents(FILE *out, int size)
{
    write_header(out, "");
    fputs("{id: hero, icon: dot, overlays: [{icon: ring}, {icon: ring, pixel_x: 2}]},\n", out);
    fputs("{x: 100, y: 100, vis_contents: [hero]},\n", out);
    for (int i = 0; i < size; i++)
        fprintf(out, "{x: %d, y: %d, icon: ring, vis_contents: [hero]},\n", compute_scatter_x(i), compute_scatter_y(i));
    write_footer(out);
}

static void write_contents(FILE *out, int size)
{
    write_header(out, "");
    for (int i = 0; i < size; i++)
        fprintf(out, "{id: a%d, icon: dot, pixel_x: %d, pixel_y: %d},\n", i, i % 37, i % 29);
    fputs(HERO ", vis_contents: [", out);
    for (int i = 0; i < size; i++)
        fprintf(out, "a%d,\n", i);
    fputs("]},\n", out);
    write_footer(out);
}

static void write_planes(FILE *out, int size)
{
    write_header(out, "");
    fputs(HERO "},\n", out);
    for (int i = 0; i < size; i++)
        fprintf(out,
                "{x: %d, y: %d, icon: box, plane: %d},\n"
                "{screen_loc: '1,1', plane: %d, appearance_flags: PLANE_MASTER, alpha: 200},\n",
                compute_scatter_x(i), compute_scatter_y(i), i + 1, i + 1);
    write_footer(out);
}

static void write_render_targets(FILE *out, int size, bool is_chain)
{
    write_header(out, "");
    fputs(HERO ", render_target: '*t0'},\n", out);
    for (int i = 0; i < size; i++)
        fprintf(out, "{x: %d, y: %d, render_source: '*t%d', render_target: '%st%d'},\n", compute_scatter_x(i),
                compute_scatter_y(i), is_chain ? i : 0, is_chain && i < size - 1 ? "*" : "", i + 1);
    write_footer(out);
}

static void write_render_target_chain(FILE *out, int size)
{
    write_render_targets(out, size, true);
}

static void write_render_target_fan_out(FILE *out, int size)
{
    write_render_targets(out, size, false);
}

static void write_hud(FILE *out, int size)
{
    write_header(out, "");
    fputs("{id: hero, icon: dot, screen_loc: '1,1 to 10,10'},\n", out);
    for (int i = 0; i < size; i++)
        fprintf(out, "{icon: ring, screen_loc: '1:%d,1:%d to 10:%d,10:%d'},\n", i % 31, i % 29, i % 31, i % 29);
    write_footer(out);
}

static void write_missing_icons(FILE *out, int size)
{
    write_header(out, "");
    fputs(HERO "},\n", out);
    for (int i = 0; i < size; i++)
        fprintf(out, "{x: %d, y: %d, icon: %s, icon_state: s%d},\n", compute_scatter_x(i), compute_scatter_y(i),
                i % 2 ? "dot" : "missing.dmi", i);
    write_footer(out);
}

static void write_icons(FILE *out, int size)
{
    write_header(out, "");
    fputs(HERO "},\n", out);
    for (int i = 0; i < size; i++)
        fprintf(out, "{x: %d, y: %d, icon: {size: [8, 8], fill: '#%06x'}},\n", compute_scatter_x(i),
                compute_scatter_y(i), (unsigned)i);
    write_footer(out);
}

static void add_edits(GStrvBuilder *options, int size)
{
    for (int i = 0; i < size; i++) {
        g_autofree char *edit = g_strdup_printf("--set=a%d.%s=%d", i, i % 2 ? "layer" : "x", i % 8);
        g_strv_builder_add(options, edit);
    }
}

#define SCENE(name_, size_, ...) \
    {.name = (name_), .file_name = "scene.yaml", .base_size = (size_), .write = __VA_ARGS__}

const struct workload SCENE_WORKLOADS[] = {
    SCENE("scattered", 2000, write_scattered),
    SCENE("overlap", 1000, write_overlapping_atoms),
    SCENE("ties", 1000, write_ties),
    SCENE("floating", 1000, write_floating_overlays),
    SCENE("fixed", 1000, write_fixed_layer_overlays),
    SCENE("large-group", 1000, write_large_group),
    SCENE("overlap-in-group", 500, write_overlapping_group),
    SCENE("occluded-overlays", 500, write_occluded_overlays),
    SCENE("groups", 300, write_groups),
    SCENE("nesting", 12, write_nesting),
    SCENE("rotated-nesting", 10, write_rotated_nesting),
    SCENE("occluded-nesting", 10, write_covered_nesting),
    SCENE("overlays-behind", 200, write_priority_failures),
    SCENE("overlap-in-target", 500, write_overlapping_render_target),
    SCENE("shared", 500, write_shared_contents),
    SCENE("contents", 1000, write_contents),
    SCENE("planes", 30, write_planes),
    SCENE("chain", 25, write_render_target_chain),
    SCENE("fan-out", 300, write_render_target_fan_out),
    SCENE("priorities", 1000, write_priorities),
    SCENE("side-map", 1000, write_side_map),
    SCENE("filters", 300, write_filters),
    SCENE("maptext", 300, write_maptext),
    SCENE("particles", 100, write_particles),
    SCENE("hud", 20, write_hud),
    SCENE("missing-icons", 500, write_missing_icons, .has_missing_icons = true),
    SCENE("icons", 500, write_icons),
    SCENE("edits", 300, write_scattered, .add_options = add_edits),
    {0},
};
