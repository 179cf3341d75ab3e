#include "tests/fuzz/seeds.h"

#include "engine/source/agi/resources/resources.h"
#include "tests/commands/program.h"
#include "tests/fuzz/targets.h"
#include "tests/source/agi/agi_fixture.h"
#include "tests/source/round/round_fixture.h"
#include "tests/support/random_scene.h"
#include "tests/support/test_png.h"

#include <stdio.h>
#include <string.h>

static const char LOGIC[] = "if said 2 2 0 4 0 { print 1 } if or controller 1 has 0 not posn 0 1 1 9 9 or { get 1 } "
                            "addn 30 1; set.string 1 2; display 2 3 1; distance 0 1 31; random 1 9 32; call 2"
                            "|%v30|3 %s1 %m2 %w1 %g1 %01|tree";

static void write_game(const char *name, bool is_version_3)
{
    const struct agi_game_spec spec = {.entry_code = AGI_TEST_OBJECTS
                                       "draw 1; wander 1; add.to.pic 1 0 0 60 90 9 1; set.key 0 61 1; "
                                       "set.menu 2; set.menu.item 2 1; submit.menu; move.obj 0 60 104 2 40",
                                       .cycle_code = LOGIC,
                                       .is_version_3 = is_version_3};
    REQUIRE(rename(test_agi_write_game(&spec), harness_get_temp_path(name)) == 0);
}

static void write_base_file(void *name, void *bytes, void *)
{
    harness_write_file(name, g_bytes_get_data(bytes, nullptr), (gssize)g_bytes_get_size(bytes));
}

GHashTable *seeds_write_base_files(void)
{
    static const uint32_t colors[] = {RED, GREEN, BLUE, COLOR_WHITE};
    g_autoptr(GHashTable) samples = fuzz_read_directory(harness_get_source_path("tests/fuzz/samples"));
    g_hash_table_foreach(samples, write_base_file, nullptr);
    test_png_write_dmi("art.dmi", 32, colors, G_N_ELEMENTS(colors),
                       "state = \"red\"\nstate = \"green\"\nstate = \"blue\"\nstate = \"white\"\n");
    write_game("game2", false);
    write_game("game3", true);
    return fuzz_read_directory(harness_get_temp_path(""));
}

static void add_text(GPtrArray *seeds, const char *text)
{
    g_ptr_array_add(seeds, g_bytes_new(text, strlen(text)));
}

static void add_script(GPtrArray *seeds, const char *script)
{
    g_ptr_array_add(seeds, g_byte_array_free_to_bytes(round_script_assemble(script)));
}

static void add_source_file(GPtrArray *seeds, const char *name)
{
    GBytes *bytes = vfs_load_file(nullptr, harness_get_source_path(name), LIMIT_TEXT_BYTES);
    REQUIRE(bytes);
    g_ptr_array_add(seeds, bytes);
}

static void add_scenes(GPtrArray *seeds)
{
    enum { RANDOM_SCENE_COUNT = 3 };
    add_source_file(seeds, "fixtures/desk.yaml");
    add_source_file(seeds, "fixtures/orchard.yaml");
    add_source_file(seeds, "fixtures/effects.yaml");
    add_source_file(seeds, "tests/cases/byond/sight.yaml");
    add_source_file(seeds, "tests/cases/byond/side-map-cycle.yaml");
    for (guint32 seed = 1; seed <= RANDOM_SCENE_COUNT; seed++) {
        int count;
        g_autofree char *scene = random_scene_generate(seed, RANDOM_ALL_FEATURES, &count);
        add_text(seeds, scene);
    }
}

/* Adds a recording, and a feed whose full frames are mostly identical. */
static void add_sessions(GPtrArray *seeds)
{
    g_autoptr(GString) feed = g_string_new("{\"spritescope\": 1}\n");
    for (int frame = 0; frame < 4; frame++)
        g_string_append_printf(feed,
                               "{\"frame\": %d, \"atoms\": [{\"id\": \"a\", \"x\": %d, \"y\": 40, "
                               "\"icon\": \"art.dmi\", "
                               "\"icon_state\": \"red\"}, {\"id\": \"b\", \"x\": 5, \"y\": 40, "
                               "\"overlays\": [{}]}]}\n",
                               frame, frame / 2);
    add_text(seeds, feed->str);
    add_source_file(seeds, "tests/fuzz/samples/recording.session");
}

/* The metadata is uncompressed, so that mutating one byte changes one character. */
static void add_icons(GPtrArray *seeds)
{
    enum { IMAGE_SIZE = 4, END_OF_HEADER = 33 };
    static const char text[] = "Description\0# BEGIN DMI\nversion = 4.0\n\twidth = 1\n\theight = 2\nstate = \"a\\\"\"\n"
                               "\tdirs = 4\n\tmovement = 1\nstate = \"\"\n\tframes = 3\n\tdelay = 1,0.5,2\n\tloop = 2\n"
                               "\trewind = 1\n\thotspot = 1,1,1\n# END DMI\n";
    const uint32_t pixels[IMAGE_SIZE * IMAGE_SIZE] = {RED, 0, GREEN, 0x80123456, BLUE, [15] = RED};
    g_autoptr(GByteArray) png = g_bytes_unref_to_array(test_png_encode(pixels, IMAGE_SIZE, IMAGE_SIZE, nullptr));
    GByteArray *file = g_byte_array_append(g_byte_array_new(), png->data, END_OF_HEADER);
    test_png_append_chunk(file, "tEXt", text, sizeof text - 1);
    g_byte_array_append(file, png->data + END_OF_HEADER, png->len - END_OF_HEADER);
    g_ptr_array_add(seeds, g_byte_array_free_to_bytes(file));
    add_script(seeds, "04 44 4d 49 01 w:5 c0 c0 c0 1 1 1 2 2 2 3 3 3 10 20 30 w:1 "
                      "w:1 w:1 w:1 0 w:5 'door d:0 w:5 ff ff ff ff 4 08 47 0");
}

static void add_part(GPtrArray *seeds, size_t part, const void *data, size_t size)
{
    GByteArray *seed = g_byte_array_append(g_byte_array_new(), &(uint8_t){(uint8_t)part}, 1);
    g_ptr_array_add(seeds, g_byte_array_free_to_bytes(g_byte_array_append(seed, data, (guint)size)));
}

static void add_game_parts(GPtrArray *seeds, GHashTable *base_files)
{
    static const enum agi_resource_kind kinds[] = {AGI_LOGIC, AGI_PICTURE, AGI_VIEW};
    struct agi_resources *game = agi_resources_open(nullptr, harness_get_temp_path("game2"), nullptr);
    REQUIRE(game);
    for (size_t part = 0; part < FUZZ_AGI_FILE; part++) {
        const struct agi_bytes *bytes = agi_get_resource(game, kinds[part], part == FUZZ_AGI_PICTURE ? 2 : 1, nullptr);
        add_part(seeds, part, bytes->data, bytes->size);
    }
    agi_resources_close(game);
    for (size_t i = 0; FUZZ_AGI_FILES[i]; i++) {
        GBytes *file = g_hash_table_lookup(base_files, FUZZ_AGI_FILES[i]);
        add_part(seeds, FUZZ_AGI_FILE + i, g_bytes_get_data(file, nullptr), g_bytes_get_size(file));
    }
}

#define WITH_OBJ(appearance) TEST_ROUND_FLOORS "03 ( 01 01 03" appearance "d:0x1000000 00 ) "
#define BOX(bits) ROUND_APPEARANCE(3, bits, 0, "box", "red")
#define EVERY_FIELD                                                                              \
    " d:0x1000003 d:0xc25fff8c w:34 s'pen s'desc s'1,1 i'art.dmi s'red s'hi w:1 w:-2 w:64 w:16 " \
    "02 d:2 d:0xffff 01 d:1 00 w:3 w:-4 w:5 w:6 f:4 f:3.5 w:-7 f:2 f:0 f:1 f:0 f:3 f:0 "         \
    "10 20 30 80 41 "
#define TWO_FILTERS                                                                      \
    "02 d:0x1000001 0d 00 f:1 f:2 'src 02 01 02 00 00 00 00 f:2 f:0 f:0 f:0 f:2 f:0 04 " \
    "d:0x1000002 0c 00 f:0 f:0 f:9 01 02 03 04 f:5 f:6 f:0.25 f:0.5 01 "
#define CHAT_SOUND_MOVE_DELETION                                        \
    "00 ( f:10 ) 08 ( 02 05 01 00 'blue ) 0b ( 02 01 03 07 'art.dmi ) " \
    "03 ( 01 01 02 d:0x1000004 00 ) 00 ( f:20.5 ) 03 ( 01 01 01 d:0xffff 00 ) "
/* A player with a mob that shows the box, an image and a button. The mob is animated, and then the
 * player logs out. */
#define PLAYER_EVENTS                                                                              \
    "04 ( 01 01 47 d:3 d:0x1000006 01 d:0x2000001 w:0 1e 00 ) 05 ( 01 01 03 d:2 d:0x3000001 00 ) " \
    "03 ( 02 01 01 d:0x1000004 d:0x500 w:0 s'button s'1,1 i'art.dmi s'white 00 ) "                 \
    "00 ( f:1 ) 09 ( w:1 2d s'ann s'Ann d:0x3000001 03 03 00 01 d:0x2000002 00 01 d:0xd000001 ) "  \
    "00 ( f:2 ) 07 ( d:0x3000001 d:2 00 w:0 02 d:1 f:3 00 00 d:3 f:3 01 01 ) "                     \
    "00 ( f:3 ) 09 ( w:1 20 01 d:0x2000002 00 00 00 ) 04 ( 01 01 02 d:0x1000007 00 ) "             \
    "00 ( f:4 ) 09 ( w:1 02 ) "

static void add_rounds(GPtrArray *seeds)
{
    add_script(seeds, WITH_OBJ(EVERY_FIELD));
    add_script(seeds, WITH_OBJ(BOX(0x20000100) TWO_FILTERS));
    add_script(seeds, WITH_OBJ(BOX(0x100)) CHAT_SOUND_MOVE_DELETION);
    add_script(seeds, WITH_OBJ(BOX(0x400100)) PLAYER_EVENTS);
}

static void add_recording(GPtrArray *seeds, const char *source)
{
    g_autofree char *arguments = g_strconcat("record -o - ", source, nullptr);
    const char *recording = program_run(arguments).out;
    /* A mutation of compressed lines would be rejected at their checksum. */
    REQUIRE(!strstr(recording, "\"xz\""));
    add_text(seeds, recording);
}

static void add_resolved_recordings(GPtrArray *seeds)
{
    g_autoptr(GPtrArray) rounds = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    add_rounds(rounds);
    for (guint i = 0; i < rounds->len; i++) {
        write_base_file((char[]){"seed.demo"}, rounds->pdata[i], nullptr);
        add_recording(seeds, "seed.demo");
    }
    add_recording(seeds, "round.demo");
    add_recording(seeds, "level.dmm --set viewer.eye=[1,1]");
}

static void add_conditions(GPtrArray *seeds)
{
    static const char *const texts[] = {
        "hero is not hidden\nhat.layer=FLOAT_LAYER-2*(1+1)\nhero:overlay1.color=\"#f008\"",
        "hero.x >= 10.5\nhero.velocity=[1, -2]\nviewer.eye=[1, 1]",
        "pixel 3,4 == #ff0000\nplane.transform=matrix(1,0,0,0,1,0)\nmap.format=isometric",
        "hero.icon_state != \"on fire\"\nhero.filters=[{type: blur, size: 2}]",
        "hat changes\nplane.screen_loc=\"WEST+1:4,CENTER to 2,2\"\nlamp.color=rgb(1,2,3)",
        "hero is covered\nlamp.particles={count: 4, spawning: 2, width: 16, height: 16}",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        add_text(seeds, texts[i]);
}

GPtrArray *seeds_create(const char *target, GHashTable *base_files)
{
    static const struct {
        const char *target, *sample;
        void (*add_more)(GPtrArray *seeds);
    } sources[] = {
        {"yaml", "scene.yaml", add_scenes},
        {"session", "feed.session", add_sessions},
        {"resolved", nullptr, add_resolved_recordings},
        {"dm", "types.dm", nullptr},
        {"parser", "syntax.dm", nullptr},
        {"compiler", "program.dm", nullptr},

        {"vm", "program.dm", nullptr},
        {"map", "level.dmm", nullptr},
        {"icon", "art.dmi", add_icons},
        {"round", "round.demo", add_rounds},
        {"condition", nullptr, add_conditions},
        {"json", "scene.json", nullptr},
    };
    GPtrArray *seeds = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    if (strcmp(target, "agi") == 0)
        add_game_parts(seeds, base_files);
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        if (strcmp(target, sources[i].target) != 0)
            continue;
        if (sources[i].sample)
            g_ptr_array_add(seeds, g_bytes_ref(g_hash_table_lookup(base_files, sources[i].sample)));
        if (sources[i].add_more)
            sources[i].add_more(seeds);
    }
    return seeds;
}
