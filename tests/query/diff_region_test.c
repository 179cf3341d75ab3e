/* A diff limited to the region around the changed tiles must equal a diff of the entire screen. */
#include "engine/timeline/timeline.h"
#include "tests/support/harness.h"
#include "tests/support/test_png.h"
#include "tui/report/diff_report.h"

enum { MAP_SIZE = 12, ITERATION_COUNT = 40 };

static const char CODE[] = "/atom/icon = 'tile.png'\n"
                           "/obj/pen/icon = 'dot.png'\n"
                           "/obj/table/layer = 3.5\n"
                           "/obj/tree{icon = 'big.png'; layer = 3.2}\n"
                           "/obj/ghost/icon = null\n";
static const char KEYS[] = "\"a\" = (/turf,/area)\n"
                           "\"b\" = (/obj/pen,/turf,/area)\n"
                           "\"c\" = (/obj/pen,/obj/table,/turf,/area)\n"
                           "\"d\" = (/obj/pen{layer = 4},/obj/table,/turf,/area)\n"
                           "\"e\" = (/obj/tree,/turf,/area)\n"
                           "\"f\" = (/obj/tree{layer = 3.6},/obj/ghost,/turf,/area)\n"
                           "\"g\" = (/obj/table{pixel_x = 20; pixel_y = -7},/turf,/area)\n"
                           "\"h\" = (/obj/pen{transform = matrix(9, 0, 0, 0, 9, 0)},/turf,/area)\n"
                           "\"i\" = (/obj/table{invisibility = 9},/obj/pen,/turf,/area)\n";

static void write_square(const char *name, int size)
{
    g_autofree uint32_t *pixels = g_new(uint32_t, (size_t)size *(size_t)size);
    for (int i = 0; i < size * size; i++)
        pixels[i] = COLOR_WHITE;
    g_autoptr(GBytes) png = test_png_encode(pixels, size, size, nullptr);
    harness_write_file(name, g_bytes_get_data(png, nullptr), (gssize)g_bytes_get_size(png));
}

static struct timeline *open_map(const char *name, char tiles[MAP_SIZE][MAP_SIZE],
                                 const struct timeline *shared_project)
{
    g_autoptr(GString) text = g_string_append(g_string_new(KEYS), "(1,1,1) = {\"\n");
    for (int y = 0; y < MAP_SIZE; y++)
        g_string_append_printf(text, "%.*s\n", MAP_SIZE, tiles[y]);
    const struct source_options options = {.context.shared_project_source =
                                               shared_project ? timeline_get_source(shared_project) : nullptr};
    struct timeline *timeline =
        timeline_open(harness_write_file(name, g_string_append(text, "\"}\n")->str, -1), &options, nullptr);
    REQUIRE(timeline != nullptr);
    return timeline;
}

/* Takes ownership of `before` and `after`. Free the result with free. */
static char *diff_to_json_text(struct snapshot *before, struct snapshot *after)
{
    struct diff *diff = diff_create(before, after);
    json_t *changes = diff_report_create_json(diff);
    char *text = json_dumps(changes, JSON_INDENT(1));
    json_decref(changes);
    diff_destroy(diff);
    snapshot_destroy(after);
    snapshot_destroy(before);
    return text;
}

/* Returns whether the diff is nonempty and the region excluded at least one sprite. */
static bool check_region_diff(const struct world *old, const struct world *new)
{
    struct snapshot *full = snapshot_create_for_screen(old, nullptr);
    struct snapshot *regional = snapshot_create_for_diff(old, new, nullptr);
    const bool is_smaller = regional->count < full->count;
    g_autofree char *expected = diff_to_json_text(full, snapshot_create_for_screen(new, nullptr));
    g_autofree char *actual = diff_to_json_text(regional, snapshot_create_for_diff(new, old, nullptr));
    CHECK_STRING_EQUAL(actual, expected);
    return is_smaller && !g_str_equal(expected, "[]");
}

static char generate_key(GRand *random)
{
    return (char)g_rand_int_range(random, 'a', 'i' + 1);
}

TEST(region_diff_matches_full_screen_diff)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    harness_write_file("game.dme", CODE, -1);
    write_square("tile.png", 32);
    write_square("dot.png", 8);
    write_square("big.png", 70);
    int reduced_count = 0;
    for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
        char tiles[MAP_SIZE][MAP_SIZE];
        for (int i = 0; i < MAP_SIZE * MAP_SIZE; i++)
            tiles[i / MAP_SIZE][i % MAP_SIZE] = generate_key(random);
        struct timeline *old = open_map("old.dmm", tiles, nullptr);
        for (int edit = 0; edit < iteration % 4; edit++) {
            char *row = tiles[g_rand_int_range(random, 0, MAP_SIZE)];
            const int column = g_rand_int_range(random, 0, MAP_SIZE);
            row[column] = generate_key(random);
        }
        struct timeline *new = open_map("new.dmm", tiles, old);
        reduced_count += check_region_diff(timeline_get_world(old), timeline_get_world(new));
        timeline_destroy(new);
        timeline_destroy(old);
    }
    CHECK(reduced_count > ITERATION_COUNT / 4);
}
