#include "engine/timeline/checkpoints.h"
#include "tests/support/harness.h"
#include "tests/support/test_timeline.h"

enum { FRAME_COUNT = 700, ATOM_COUNT = 12 };

static void append_atom(GString *yaml, GRand *random, int id)
{
    static const char *const responses[] = {"none", "bounce", "stop", "wrap"};
    const int x = g_rand_int_range(random, 0, 300);
    const int speed = g_rand_int_range(random, -9, 9);
    const int response = g_rand_int_range(random, 0, G_N_ELEMENTS(responses));
    g_string_append_printf(yaml,
                           "{id: a%d, x: %d, y: 99, velocity: [%d.3, 0], gravity: %s, on_attention:"
                           " %s, windows: [game, plot, kill], overlays: [id: o%d]}",
                           id, x, speed, id % 2 ? "true" : "false", responses[response], id);
}

static void append_event(GString *yaml, GRand *random, int frame)
{
    const int id = g_rand_int_range(random, 0, ATOM_COUNT);
    const int number = g_rand_int_range(random, 0, 4);
    g_string_append_printf(yaml, "- {frame: %d, ", frame);
    switch (g_rand_int_range(random, 0, 5)) {
    case 0:
        g_string_append_printf(yaml, "delete: a%d, spawn: ", id);
        append_atom(yaml, random, id);
        break;
    case 1:
        g_string_append_printf(yaml, "delete: %c%d", number ? 'o' : 'a', id);
        break;
    case 2:
        g_string_append_printf(yaml, "set: {a%d: {velocity: [%d, 0], windows: []}}", id, number);
        break;
    case 3:
        g_string_append_printf(yaml, "set: {o%d: {alpha: %d}}", id, number);
        break;
    default:
        g_string_append_printf(yaml, "set: {gravity: [0, 0.%d]}", number);
    }
    g_string_append(yaml, "}\n");
}

static struct timeline *open_random_scene(GRand *random)
{
    g_autoptr(GString) yaml = g_string_new(nullptr);
    g_string_printf(yaml, "frames: %d\nwindows: {kill: [-99, -99, 500, 500]}\natoms:\n", FRAME_COUNT);
    for (int id = 0; id < ATOM_COUNT; id++) {
        append_atom(g_string_append(yaml, "- "), random, id);
        g_string_append_c(yaml, '\n');
    }
    g_string_append(yaml, "events:\n");
    for (int i = 0; i < 100; i++)
        append_event(yaml, random, g_rand_int_range(random, 0, FRAME_COUNT));
    return test_scene_open(yaml->str);
}

static GBytes *serialize_world(const struct world *world)
{
    GByteArray *bytes = g_byte_array_new();
    struct atom atom;
    g_byte_array_append(bytes, (const guint8 *)&world->frame, sizeof world->frame);
    g_byte_array_append(bytes, (const guint8 *)world->settings.gravity, sizeof world->settings.gravity);
    for (atom_id id = 0; world_get_atom(world, id, &atom); id++)
        g_byte_array_append(bytes, (const guint8 *)&atom, sizeof atom);
    return g_byte_array_free_to_bytes(bytes);
}

static void check_seeks_against_replay(struct timeline *timeline, GRand *random)
{
    g_autoptr(GPtrArray) sequential = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (int frame = 0; frame < FRAME_COUNT; frame++)
        g_ptr_array_add(sequential, serialize_world(test_timeline_seek(timeline, frame)));
    int frame = 0;
    for (int i = 0; i < 400; i++) {
        const int max_distance = i % 40 ? 4 : FRAME_COUNT;
        frame = (frame + FRAME_COUNT + g_rand_int_range(random, -max_distance, max_distance / 2 + 1)) % FRAME_COUNT;
        g_autoptr(GBytes) after_seek = serialize_world(test_timeline_seek(timeline, frame));
        REQUIRE(g_bytes_equal(after_seek, sequential->pdata[frame]));
    }
}

TEST(random_seeks_match_sequential_replay)
{
    for (guint32 seed = 1; seed <= 8; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(timeline_type) timeline = open_random_scene(random);
        check_seeks_against_replay(timeline, random);
        test_timeline_apply_edit(timeline, "a1.velocity=[1, 1]");
        test_timeline_apply_edit(timeline, "windows.game=[0, 0, 99, 200]");
        check_seeks_against_replay(timeline, random);
    }
}

/* Spawns and deletes many atoms, so that snapshots share most of them. */
static struct timeline *open_spawning_scene(GRand *random)
{
    g_autoptr(GString) yaml = g_string_new(nullptr);
    g_string_printf(yaml, "frames: %d\nevents:\n", FRAME_COUNT);
    for (int frame = 0; frame < FRAME_COUNT; frame += 2) {
        g_string_append_printf(yaml, "- {frame: %d, spawn: {id: s%d, x: 9, y: 9, velocity: [%d, 0], windows: [%s]}}\n",
                               frame, frame, g_rand_int_range(random, 0, 3) * 9, frame % 3 ? "kill" : "");
        g_string_append_printf(yaml, "- {frame: %d, delete: s%d}\n", frame + g_rand_int_range(random, 0, 200), frame);
    }
    return test_scene_open(yaml->str);
}

TEST(seeks_with_spawned_atoms_match_sequential_replay)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(timeline_type) timeline = open_spawning_scene(random);
    check_seeks_against_replay(timeline, random);
    test_timeline_apply_edit(timeline, "s300.velocity=[0, 7]");
    check_seeks_against_replay(timeline, random);
}

/* Each scene is idle for a range of frames, and then changes. */
static const char *const IDLE_SCENES[] = {
    "atoms: [{id: a, x: 9, y: 99, gravity: true, windows: [game], on_attention: stop}]\n"
    "events: [{frame: 90, set: {gravity: [0, 1]}}, {frame: 400, set: {screen: {height: 999}}}]",
    "atoms: [{id: a, x: 99999, y: 99, windows: [game], on_attention: wrap}]",
    "atoms: [{id: a, x: 0, y: 99, glide_size: 0.25}]\nevents: [{frame: 9, set: {a: {x: 99}}}]",
    "atoms: [{id: a, x: 0, y: 99, velocity: [99999, 0]}]\nevents: [{frame: 200, delete: a}]",
    "atoms: [{id: a, x: -4, y: 9, windows: [kill], icon: {delay: 300, frames: "
    "[{size: 8, fill: red}, {size: 2, fill: red}]}}]",
    "icons: {big: {size: 8, fill: red}, small: {size: 2, fill: red}}\n"
    "atoms: [{id: a, x: -4, y: 9, windows: [kill], icon: big}]\n"
    "events: [{frame: 1, animate: {id: a, delay: 300, to: {icon: small}}}]",
};

static void check_skipping_matches_stepping(const char *yaml, const char *edit)
{
    g_autoptr(timeline_type) stepped = test_scene_open(yaml);
    if (edit)
        test_timeline_apply_edit(stepped, edit);
    for (int frame = 0; frame < 600; frame++) {
        test_timeline_seek(stepped, frame);
        const struct atom expected = test_timeline_get_atom(stepped, "a");
        if (frame % 67 != 62)
            continue;
        g_autoptr(timeline_type) skipped = test_scene_open(yaml);
        if (edit)
            test_timeline_apply_edit(skipped, edit);
        test_timeline_seek(skipped, frame);
        struct atom actual = test_timeline_get_atom(skipped, "a");
        actual.appearance = expected.appearance;
        actual.debug_info = expected.debug_info;
        g_autoptr(GBytes) first = g_bytes_new(&actual, sizeof actual);
        g_autoptr(GBytes) second = g_bytes_new(&expected, sizeof expected);
        REQUIRE(g_bytes_equal(first, second));
    }
}

TEST(skipping_idle_frames_matches_stepping)
{
    for (size_t i = 0; i < G_N_ELEMENTS(IDLE_SCENES); i++) {
        check_skipping_matches_stepping(IDLE_SCENES[i], nullptr);
        check_skipping_matches_stepping(IDLE_SCENES[i], "a.velocity=[0, 0.01]");
        check_skipping_matches_stepping(IDLE_SCENES[i], "a.x=-3");
    }
}

TEST(seek_through_idle_scene_uses_few_steps)
{
    g_autoptr(timeline_type) timeline =
        test_scene_open("frames: 2000000001\ngravity: [0, 1]\n"
                        "atoms: [{id: a, x: 9, y: 99, gravity: true, windows: [game], on_attention: stop}]\n"
                        "events: [{frame: 999999, animate: {id: a, time: 9, to: {alpha: 0}}}]");
    REQUIRE(timeline_seek_toward(timeline, 2000000000, 200, nullptr));
    CHECK_INT(timeline_get_world(timeline)->frame, 2000000000);
    CHECK_INT(test_timeline_get_appearance(timeline, "a")->alpha, 0);
}

static void record_progress(void *context, const char *file, double fraction)
{
    g_string_append_printf(context, file ? "%.1f " : "end ", fraction);
}

TEST(long_seek_reports_progress)
{
    g_autoptr(timeline_type) timeline = test_scene_open("frames: 9999\natoms: [{id: a, x: 0, velocity: [1, 0]}]");
    g_autoptr(GString) progress_log = g_string_new(nullptr);
    timeline_set_progress_callback(timeline, &(struct source_options){.context.on_progress = record_progress,
                                                                      .context.progress_context = progress_log});
    /* A seek cannot skip the frames of an edited atom that moves. */
    test_timeline_apply_edit(timeline, "a.velocity=[3, 0]");
    REQUIRE(timeline_seek_toward(timeline, 2560, 10, nullptr));
    CHECK(timeline_get_world(timeline)->frame < 20); /* an attempt to skip counts as one step, but runs two */
    test_timeline_seek(timeline, 2560);
    test_timeline_apply_edit(timeline, "a.velocity=[2, 0]");
    CHECK_REGEX(progress_log->str, "^(0.4 0.8 end ){2}$");
}

static guint count_roots(const char *path, bool omits_absent_atoms)
{
    g_autoptr(timeline_type) timeline =
        timeline_open(path, &(struct source_options){.scene.omits_absent_atoms = omits_absent_atoms}, nullptr);
    g_autoptr(GArray) roots = g_array_new(FALSE, FALSE, sizeof(atom_id));
    REQUIRE(timeline);
    world_query_roots(timeline_get_world(timeline), (struct rect){}, roots);
    return roots->len;
}

TEST(only_interactive_source_skips_many_absent_atoms)
{
    for (int unspawned_count = 1000; unspawned_count <= 1001; unspawned_count++) {
        g_autoptr(GString) yaml = g_string_new("atoms: [{}]\nevents: [{frame: 1, spawn: [{}");
        for (int i = 1; i < unspawned_count; i++)
            g_string_append(yaml, ", {}");
        const char *path = harness_write_file("s.yaml", g_string_append(yaml, "]}]")->str, -1);
        CHECK_INT(count_roots(path, false), 1 + unspawned_count);
        CHECK_INT(count_roots(path, true), unspawned_count > 1000 ? 1 : 1 + unspawned_count);
    }
}

TEST(seek_rejects_out_of_range_frame)
{
    g_autoptr(timeline_type) timeline = test_scene_open("frames: 10");
    g_autoptr(GError) error = nullptr;
    test_timeline_seek(timeline, 9);
    CHECK(!timeline_seek(timeline, -1, nullptr));
    CHECK(!timeline_seek(timeline, 10, &error));
    CHECK_REGEX(error->message, "no frame 10.* 0 to 9");
    CHECK_INT(timeline_get_world(timeline)->frame, 9);
}

/* A source whose only state is its frame number, and which counts its steps. */
struct counting_source {
    struct source source;
    int step_count;
    int snapshot_count; /* snapshots not yet released */
};

enum { STATE_BYTES = 1000 };

static void close_counter([[maybe_unused]] struct source *source)
{
}

static bool rewind_counter(struct source *source, [[maybe_unused]] GError **error)
{
    source->world.frame = 0;
    return true;
}

static bool step_counter(struct source *source, [[maybe_unused]] GError **error)
{
    ((struct counting_source *)source)->step_count++;
    source->world.frame++;
    return true;
}

struct counter_state {
    struct counting_source *counter;
    int frame;
};

static void release_counter_state(void *state)
{
    ((struct counter_state *)state)->counter->snapshot_count--;
    g_free(state);
}

static GBytes *save_counter(const struct source *source)
{
    struct counter_state *state = g_malloc0(STATE_BYTES);
    *state = (struct counter_state){(struct counting_source *)(uintptr_t)source, source->world.frame};
    state->counter->snapshot_count++;
    return g_bytes_new_with_free_func(state, STATE_BYTES, release_counter_state, state);
}

static int get_saved_frame(GBytes *saved)
{
    return ((const struct counter_state *)g_bytes_get_data(saved, nullptr))->frame;
}

static void restore_counter(struct source *source, GBytes *saved)
{
    source->world.frame = get_saved_frame(saved);
}

static struct counting_source *create_counter(void)
{
    static const struct source_ops ops = {.close = close_counter,
                                          .rewind = rewind_counter,
                                          .step = step_counter,
                                          .save = save_counter,
                                          .restore = restore_counter};
    struct source *source = source_create(sizeof(struct counting_source), &ops, "counter", ".", nullptr);
    source->frame_count = INT32_MAX;
    source->world.settings.map.rules = RULES_GENERIC; /* so that it is not queried for screen objects */
    return (struct counting_source *)source;
}

TEST(backward_stepping_costs_no_more_steps_than_forward)
{
    struct counting_source *counter = create_counter();
    g_autoptr(timeline_type) timeline = timeline_create(&counter->source);
    test_timeline_seek(timeline, 5000);
    counter->step_count = 0;
    for (int frame = 4999; frame >= 0; frame--)
        REQUIRE(test_timeline_seek(timeline, frame)->frame == frame);
    CHECK(counter->step_count <= 5000);
    counter->step_count = 0;
    test_timeline_seek(timeline, 4321);
    CHECK(counter->step_count < 64);
}

TEST(checkpoints_stay_evenly_spaced_within_memory_budget)
{
    enum { BUDGET = 61 * STATE_BYTES, LAST_FRAME = 100000 };
    struct source *source = &create_counter()->source;
    struct checkpoints *checkpoints = checkpoints_create(source, BUDGET);
    int max_snapshot_count = 0;
    while (source->world.frame < LAST_FRAME) {
        step_counter(source, nullptr);
        checkpoints_save_periodic(checkpoints);
        checkpoints_save_recent(checkpoints, LAST_FRAME);
        max_snapshot_count = MAX(max_snapshot_count, ((struct counting_source *)source)->snapshot_count);
    }
    CHECK(max_snapshot_count * STATE_BYTES <= BUDGET);
    CHECK_INT(checkpoints_find_nearest(checkpoints, LAST_FRAME - 9).frame, LAST_FRAME - 9);
    for (int frame = LAST_FRAME / 10; frame < LAST_FRAME; frame += 997) {
        const struct checkpoint found = checkpoints_find_nearest(checkpoints, frame);
        REQUIRE(found.state);
        CHECK_INT(get_saved_frame(found.state), found.frame);
        CHECK(found.frame <= frame);
        CHECK(frame - found.frame < LAST_FRAME / 15);
    }
    checkpoints_destroy(checkpoints);
    source_close(source);
}
