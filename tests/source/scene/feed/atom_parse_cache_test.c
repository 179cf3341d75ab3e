/* Compares full frames read through the atom parse cache with the same frames parsed without it. */
#include "engine/timeline/recording/digest.h"
#include "engine/timeline/recording/recording.h"
#include "tests/source/scene/feed/session_fixture.h"

#include <string.h>

enum { FRAME_COUNT = 60, ATOM_COUNT = 8 };

static const char *const POSITIONS[] = {
    "'x': X, 'y': 3",         "'y': -X.25,'x':X",     "'x': 4, 'y': Xe0",
    "'X': X, 'y': null",      "'tile': [2, 1]",       "'x': X, 'tile': [1, 2]",
    "'tile': [1, 1], 'y': X", "'x': X, 'tile': null", "'x': 'X+1', 'y' : X ",
};

static const char *const APPEARANCES[] = {
    "'icon': 'red'",
    "'icon': 'blink'",
    "'icon': 'blink', 'glide_size': 1, 'number': 3",
    "'icon': {'size': [3, 3], 'fill': 'red'}, 'name': 'caf\xc3\xa9 \\'}]\\\\'",
    "'icon': 'red', 'velocity': [1, 0.5], 'windows': ['kill']",
    "'icon': 'red', 'overlays': [{'icon': 'blink'}], 'origin': 'main.lua:8'",
    "'icon': 'red', 'overlays': [{'id': 'hat#', 'icon': 'blink'}]",
    "'icon': 'red', 'vis_contents': [{'icon': 'blink'}]",
    "'filters': [{'type': 'drop_shadow', 'x': X}], 'alpha': 7.5",
};

static const char *const EXTRA_KEYS[] = {
    "'origin': 'game.c:X'",
    "'set': {'screen': {'height': 6X}}",
    "'set': {'a0': {'icon': 'blink', 'x': X}}",
    "'animate': {'id': 'a0', 'time': 3, 'to': {'alpha': X}}",
    "'delete': 'a0'",
};

struct feed_generator {
    GRand *random;
    GString *text;
    guint position_index[ATOM_COUNT], appearance_index[ATOM_COUNT];
};

static guint pick_random_index(const struct feed_generator *generator, guint count)
{
    return (guint)g_rand_int_range(generator->random, 0, (int)count);
}

/* Replaces X in `template_text` with a random digit, and # with `atom`. */
static void append_template(const struct feed_generator *generator, const char *template_text, int atom)
{
    for (const char *next = template_text; *next; next++) {
        const bool is_digit = *next == 'X' && strncmp(next, "X':", 3) != 0;
        const int digit = is_digit ? (int)pick_random_index(generator, 10) : atom;
        g_string_append_c(generator->text, is_digit || *next == '#' ? (char)('0' + digit) : *next);
    }
}

static void append_atom(struct feed_generator *generator, int atom)
{
    if (pick_random_index(generator, 12) == 0)
        generator->position_index[atom] = pick_random_index(generator, G_N_ELEMENTS(POSITIONS));
    if (pick_random_index(generator, 12) == 0)
        generator->appearance_index[atom] = pick_random_index(generator, G_N_ELEMENTS(APPEARANCES));
    append_template(generator, atom % 4 == 3 ? "{" : "{'id': 'a#', ", atom);
    append_template(generator, POSITIONS[generator->position_index[atom]], atom);
    g_string_append(generator->text, ", ");
    append_template(generator, APPEARANCES[generator->appearance_index[atom]], atom);
    g_string_append(generator->text, "}");
}

static void append_frame(struct feed_generator *generator, int frame)
{
    const guint extra = frame ? pick_random_index(generator, 4 * G_N_ELEMENTS(EXTRA_KEYS)) : G_MAXUINT;
    g_string_append(generator->text, "{");
    if (extra < G_N_ELEMENTS(EXTRA_KEYS)) {
        append_template(generator, EXTRA_KEYS[extra], 0);
        g_string_append(generator->text, ", ");
    }
    g_string_append(generator->text, "'atoms': [");
    append_atom(generator, 0);
    for (int atom = 1; atom < ATOM_COUNT; atom++) {
        if (pick_random_index(generator, 10) == 0)
            continue;
        g_string_append(generator->text, ",");
        append_atom(generator, atom);
    }
    g_string_append_printf(generator->text, "], 'frame': %d}\r\n", frame);
}

/* The frame splitter recognizes only the lowercase key `atoms`, so `ATOMS` bypasses the cache. */
static const char *write_uncached_feed(const char *text)
{
    g_autoptr(GString) other = g_string_new(text);
    g_string_replace(other, "'atoms'", "'ATOMS'", 0);
    return test_session_write_file("f.jsonl", other->str);
}

static void describe_atom(const struct world *world, atom_id id, const struct atom *atom, GString *out)
{
    const struct appearance_path path = {.atom = id};
    world_format_name(world, &path, out);
    g_string_append_printf(out, " %d %d %d %g %d ", atom->status, atom->status_frame, atom->number,
                           atom->appearance->state_start_ds, atom->glide.offset[0]);
    for (enum var var = 0; var < VAR_SCREEN_WIDTH; var++) {
        const struct origin origin = world_get_origin(world, &path, var);
        if (origin.kind != ORIGIN_DEFAULT)
            origin_format_long(out, &origin);
    }
    g_string_append_c(out, '\n');
}

static char *describe_session(const char *path)
{
    g_autoptr(timeline_type) timeline = test_timeline_open(path, nullptr);
    GString *out = g_string_new(test_timeline_get_warnings(timeline));
    struct frame_hasher *hasher = frame_hasher_create(RECORDING_VERSION);
    test_timeline_apply_edit(timeline, "map.icon_size=16");
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        const struct world *world = test_timeline_seek(timeline, frame);
        struct atom atom;
        g_string_append(out, frame_hasher_compute_digest(hasher, world).text);
        for (atom_id id = 0; world_get_atom(world, id, &atom); id++)
            describe_atom(world, id, &atom, out);
    }
    frame_hasher_destroy(hasher);
    return g_string_free(out, FALSE);
}

TEST(cached_atoms_match_full_parse)
{
    for (guint32 seed = 1; seed <= 20; seed++) {
        g_autoptr(GRand) rng = g_rand_new_with_seed(seed);
        g_autoptr(GString) text = g_string_new(SESSION_START);
        struct feed_generator generator = {.random = rng, .text = text};
        for (int frame = 0; frame < FRAME_COUNT; frame++)
            append_frame(&generator, frame);
        g_autofree char *cached = describe_session(test_session_write_file("f.jsonl", text->str));
        g_autofree char *parsed = describe_session(write_uncached_feed(text->str));
        REQUIRE(strcmp(cached, parsed) == 0);
    }
}

static char *get_open_error(const char *path)
{
    g_autoptr(GError) error = nullptr;
    REQUIRE(!source_open(path, &(struct source_options){}, &error));
    return g_strdup(error->message);
}

TEST(invalid_atom_error_matches_full_parse)
{
    static const char *const atoms[] = {
        "{'id': 'a', 'x': 01}",    "{'id': 'a', 'x': 1.}",           "{'id': 'a', 'x': -}",
        "{'id': 'a', 'x': 1e99}",  "{'id': 'a', 'x': 1,}",           "{'id': 'a', 'x': 1}, {'id': 'a', 'x': 2}",
        "{'id': 'a', 'x': 1},",    "{'id': 'a', 'x': 1} {}",         "{'id': 'a', 'x': [1}}",
        "{'id': 'a\xff', 'x': 1}", "{'id': 'a\t', 'x': 1}",          "{'id': '\xc3\xa9'}, {'id': 'a', 'layr': 1}",
        "{'id': 'a', 'x': }",      "{'id': 'a', 'name': '\\u0000'}", "{'id': 'a', 'x': 1}, 'b'",
        "{'id': 'a', 'x': 1}]} {",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(atoms); i++) {
        g_autofree char *text = g_strdup_printf("{}\n{'frame': 0, 'atoms': [{'id': 'a', 'x': 1}]}\n"
                                                "{'frame': 1, 'atoms': [%s]}\n",
                                                atoms[i]);
        g_autofree char *cached = get_open_error(test_session_write_file("f.jsonl", text));
        g_autofree char *parsed = get_open_error(write_uncached_feed(text));
        CHECK_STRING_EQUAL(cached, parsed);
    }
}

TEST(carriage_return_in_atoms_preserves_error_location)
{
    static const char text[] = "{}\n{'frame': 0, 'atoms': [{'id': 'a',\r'x': 1}], 'sett': {}}\n";
    g_autofree char *cached = get_open_error(test_session_write_file("f.jsonl", text));
    g_autofree char *parsed = get_open_error(write_uncached_feed(text));
    CHECK_REGEX(cached, "f.jsonl:3:11: .*sett");
    CHECK_STRING_EQUAL(cached, parsed);
}

TEST(duplicate_key_in_full_frame_is_rejected)
{
    static const char *const lines[] = {
        "{}\n{'frame': 0, 'atoms': [{'x': 1, 'x': 1}]}\n",
        "{}\n{'frame': 0, 'atoms': [{'id': 'a', 'id': 'a'}]}\n",
        "{}\n{'frame': 0, 'atoms': [{'frozen': {}, 'frozen': {}}]}\n",
        "{}\n{'frame': 0, 'atoms': [{'x': 1}], 'atoms': [{'x': 1}]}\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autofree char *message = get_open_error(test_session_write_file("f.jsonl", lines[i]));
        CHECK_REGEX(message, "f.jsonl:2:\\d+: .*repeated");
    }
}
