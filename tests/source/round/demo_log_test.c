/* Tests the data structures that make seeking in a round fast and compact. */
#include "engine/source/round/round_private.h"
#include "tests/source/round/round_fixture.h"

static char *describe_client(const struct timeline *timeline)
{
    const struct round_client *client = &((const struct round *)timeline_get_source(timeline))->client;
    g_autoptr(GArray) screen = g_array_new(FALSE, FALSE, sizeof(atom_id));
    GString *text = g_string_new(nullptr);
    g_string_printf(text, "%x %x %dx%d screen", client->mob, client->eye, client->view[0], client->view[1]);
    client_list_screen(client, screen);
    for (guint i = 0; i < screen->len; i++)
        g_string_append_printf(text, " %u", g_array_index(screen, atom_id, i));
    g_string_append(text, " images");
    for (atom_id ref = 1; ref <= 4; ref++)
        g_string_append_printf(text, " %d", client_has_image(client, ref));
    return g_string_free(text, FALSE);
}

static void add_random_event(GString *script, GRand *rng)
{
    const int kind = g_rand_int_range(rng, 0, 12), number = g_rand_int_range(rng, 1, 9);
    if (kind == 0) {
        g_string_append(script, "09 ( w:1 03 s'ann s'Ann ) ");
    } else if (kind == 1) {
        g_string_append_printf(script, "09 ( w:1 0c d:0x300000%d %d 3 ) ", number, number);
    } else {
        g_string_append(script, "09 ( w:1 20 ");
        for (int list = 0; list < CLIENT_LIST_COUNT; list++)
            g_string_append_printf(script, "02 d:%d d:%d ", g_rand_int_range(rng, 1, 5), g_rand_int_range(rng, 1, 5));
        g_string_append(script, ") ");
    }
}

TEST(client_state_is_independent_of_seek_order)
{
    enum { FRAMES = 100 };
    g_autoptr(GRand) rng = g_rand_new_with_seed(6);
    g_autoptr(GString) script = g_string_new(TEST_ROUND_FLOORS "09 ( w:1 01 s'ann s'Ann ) ");
    for (int frame = 1; frame < FRAMES; frame++) {
        g_string_append_printf(script, "00 ( f:%d ) ", frame);
        for (int events = frame % 3; events > 0; events--)
            add_random_event(script, rng);
    }
    struct timeline *timeline = test_timeline_open(test_round_write_binary(script->str), nullptr);
    g_autoptr(GPtrArray) forward_results = g_ptr_array_new_with_free_func(g_free);
    for (int frame = 0; frame < FRAMES; frame++) {
        test_timeline_seek(timeline, frame);
        g_ptr_array_add(forward_results, describe_client(timeline));
    }
    for (int iteration = 0; iteration < 2 * FRAMES; iteration++) {
        const int frame = iteration < FRAMES ? FRAMES - 1 - iteration : g_rand_int_range(rng, 0, FRAMES);
        test_timeline_seek(timeline, frame);
        g_autofree char *actual = describe_client(timeline);
        CHECK_STRING_EQUAL(actual, forward_results->pdata[frame]);
    }
    timeline_destroy(timeline);
}

TEST(turf_update_does_not_affect_turfs_sharing_appearance)
{
    struct timeline *timeline = test_timeline_open(
        test_round_write_binary(TEST_ROUND_FLOORS "02 ( 01 01 01 d:2 00 ) 00 ( f:1 ) 02 ( 02 01 01 d:2 00 )"),
        &(struct source_options){.view.level = 1});
    static const int frames[] = {0, 1, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(frames); i++) {
        test_timeline_seek(timeline, frames[i]);
        CHECK_INT(test_round_get_tile_color(timeline, 2, 1), BLUE);
        CHECK_INT(test_round_get_tile_color(timeline, 3, 1), frames[i] ? BLUE : GREEN);
        CHECK_INT(test_round_get_tile_color(timeline, 4, 1), GREEN);
    }
    timeline_destroy(timeline);
}

/* Until frame 1, a box on tile 5,1 has a panel in its vis_contents, and the panel has a lamp that
 * is offset to tile 1,1. */
TEST(distant_vis_contents_update_on_seek)
{
    static const char script[] =
        TEST_ROUND_FLOORS "03 ( 01 03 07 d:2 d:0x1000004 01 d:0x2000002 05 d:2 01 d:0x2000003 01" ROUND_APPEARANCE(
            3, 0x10100, 0, "lamp", "red") "w:-128 w:0 00 ) 00 ( f:1 ) 03 ( 02 01 04 00 00 )";
    struct timeline *timeline = test_timeline_open(
        test_round_write_binary(script),
        &(struct source_options){.view.level = 1, .view.around.is_set = true, .view.around.tile = {1, 1}});
    CHECK_INT(test_frame_get_pixel(timeline, 5, 5), RED);
    test_timeline_seek(timeline, 1);
    CHECK_INT(test_frame_get_pixel(timeline, 5, 5), GREEN);
    test_timeline_seek(timeline, 0);
    CHECK_INT(test_frame_get_pixel(timeline, 5, 5), RED);
    timeline_destroy(timeline);
}

/* A file at the limit would be 2 GiB, so the test sets the count directly. */
TEST(appearance_count_is_limited)
{
    struct intern_pool *pool = intern_pool_create();
    struct demo *demo = demo_create(pool);
    const struct appearance_record record = {};
    appearance_record_id id = NO_APPEARANCE;
    demo->appearances->len = REF_INDEX_LIMIT + 1;
    CHECK_REGEX(demo_add_appearance(demo, &record, &id), "too many appearances .*16777216");
    demo->appearances->len = 1;
    REQUIRE(!demo_add_appearance(demo, &record, &id));
    CHECK_INT(id, 1);
    demo_destroy(demo);
    intern_pool_destroy(pool);
}
