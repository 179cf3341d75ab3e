#include "engine/source/round/demo_records.h"
#include "tests/scale/workloads.h"
#include "tests/source/round/round_script.h"

enum { MAP_WIDTH = 50, DEFAULT_ROW_COUNT = 20, OBJECT_COUNT = 100, HERO_TILE = 7 * MAP_WIDTH + 9 };
enum test_appearance { FLOOR = 1, HERO, ROOF, OBJECT, BUTTON, FADED, FIRST_FREE_APPEARANCE = 0x10000 };
/* The hero is mob 1. */
enum { ROOF_INDEX = 1, FIRST_OBJECT_INDEX };

G_GNUC_PRINTF(2, 3) static void write_script(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *script = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GByteArray) bytes = round_script_assemble(script);
    fwrite(bytes->data, 1, bytes->len, out);
}

/* `fields` is the script for one atom's update record, starting at its flags. */
G_GNUC_PRINTF(3, 4) static void write_update(FILE *out, atom_id ref, const char *fields, ...)
{
    va_list arguments;
    va_start(arguments, fields);
    g_autofree char *record = g_strdup_vprintf(fields, arguments);
    va_end(arguments);
    write_script(out, "%02x ( v:%u 01 %s 00 )", ref_get_kind(ref) == REF_IMAGE ? 5 : ref_get_kind(ref) + 1,
                 ref_get_index(ref), record);
}

static atom_id make_turf_ref(int index)
{
    return ref_make(REF_TURF, (uint32_t)index);
}

static atom_id make_object_ref(int index)
{
    return ref_make(REF_OBJ, FIRST_OBJECT_INDEX + (uint32_t)index);
}

/* The appearance has a glide size, and its icon is rendered beforehand. */
static void write_definition(FILE *out, atom_id ref, int appearance, const char *name, double layer)
{
    write_update(out, ref, "01 d:%d d:0x402100 w:0 s'%s i'art.png 00 f:%g", 1 << 24 | appearance, name, layer);
}

static void write_placement(FILE *out, atom_id ref, int appearance, atom_id loc)
{
    write_update(out, ref, "03 d:%d d:%u", appearance, loc);
}

static void write_client_login(FILE *out, int client_index, atom_id mob)
{
    write_script(out, "09 ( w:%d 05 s'p%d s'P%d d:%u )", client_index, client_index, client_index, mob);
}

/* Writes floors, the hero under the roof, and `atom_count` scattered objects. */
static void write_initial_state(FILE *out, int row_count, int atom_count)
{
    write_script(out, "cb w:0 'abc d:0 01 ( w:%d w:%d w:1 )", MAP_WIDTH, row_count);
    write_definition(out, make_turf_ref(0), FLOOR, "floor", 2);
    write_definition(out, ref_make(REF_MOB, 1), HERO, SUBJECT, 4);
    write_definition(out, ref_make(REF_OBJ, ROOF_INDEX), ROOF, OTHER_SPRITE, 9);
    write_definition(out, make_object_ref(0), FADED, "thing", 3.5);
    write_update(out, make_object_ref(0), "01 d:%d d:0x500 w:0 s'button s'1,1 i'art.png 00", 1 << 24 | BUTTON);
    write_definition(out, make_object_ref(0), OBJECT, "thing", 3);
    write_placement(out, ref_make(REF_MOB, 1), HERO, make_turf_ref(HERO_TILE));
    write_placement(out, ref_make(REF_OBJ, ROOF_INDEX), ROOF, make_turf_ref(HERO_TILE));
    for (int i = 1; i < row_count * MAP_WIDTH; i++)
        write_update(out, make_turf_ref(i), "01 d:%d", FLOOR);
    for (int i = 0; i < atom_count; i++)
        write_placement(out, make_object_ref(i), OBJECT, make_turf_ref((int)(i * 7919LL % (row_count * MAP_WIDTH))));
}

static void write_initial_state_with_viewer(FILE *out, int atom_count)
{
    write_initial_state(out, DEFAULT_ROW_COUNT, atom_count);
    write_client_login(out, 0, ref_make(REF_MOB, 1));
}

/* In each frame, one object moves and another starts an animation. */
static void write_frames(FILE *out, int first, int end)
{
    for (int frame = first; frame < end; frame++) {
        write_script(out, "00 ( f:%d )", frame);
        write_update(out, make_object_ref(frame % OBJECT_COUNT), "02 d:%u",
                     make_turf_ref(frame % OBJECT_COUNT * 9 + frame / OBJECT_COUNT % 2));
        write_script(out, "07 ( d:%u d:%d 00 w:1 01 d:%d f:5 00 00 )", make_object_ref(frame % 7), FADED, OBJECT);
    }
}

static void write_atoms(FILE *out, int size)
{
    write_initial_state(out, size / 2 / MAP_WIDTH, size / 2);
    write_frames(out, 1, SHORT_FRAME_COUNT);
}

static void write_overlapping_atoms(FILE *out, int size)
{
    write_initial_state_with_viewer(out, OBJECT_COUNT);
    for (int i = 0; i < size; i++)
        write_placement(out, make_object_ref(OBJECT_COUNT + i), OBJECT, make_turf_ref(HERO_TILE));
    write_frames(out, 1, SHORT_FRAME_COUNT);
}

/* Every object has a unique appearance and name. */
static void write_appearances(FILE *out, int size)
{
    write_initial_state(out, DEFAULT_ROW_COUNT, size);
    for (int i = 0; i < size; i++) {
        g_autofree char *name = g_strdup_printf("thing%d", i);
        write_definition(out, make_object_ref(i), FIRST_FREE_APPEARANCE + i, name, 3 + (double)i / size);
    }
    write_frames(out, 1, SHORT_FRAME_COUNT);
}

/* Each client has a mob, a screen button, and an image on the hero that no other client sees. */
static void write_viewers(FILE *out, int size)
{
    write_initial_state_with_viewer(out, OBJECT_COUNT);
    for (int i = 1; i < size; i++) {
        const atom_id mob = ref_make(REF_MOB, 1 + (uint32_t)i), image = ref_make(REF_IMAGE, (uint32_t)i);
        write_placement(out, mob, OBJECT, make_turf_ref(i % (DEFAULT_ROW_COUNT * MAP_WIDTH)));
        write_placement(out, image, OBJECT, ref_make(REF_MOB, 1));
        write_placement(out, make_object_ref(OBJECT_COUNT + i), BUTTON, 0);
        write_client_login(out, i, mob);
        write_script(out, "09 ( w:%d 20 00 01 d:%u 00 01 d:%u )", i, make_object_ref(OBJECT_COUNT + i), image);
    }
    write_frames(out, 1, SHORT_FRAME_COUNT);
}

/* `size` off-screen objects share one panel in their vis_contents, and the panel has `size`
 * children. */
static void write_shared_contents(FILE *out, int size)
{
    const atom_id panel = make_object_ref(OBJECT_COUNT + size);
    g_autoptr(GString) children = g_string_new(nullptr);
    write_initial_state_with_viewer(out, OBJECT_COUNT);
    for (int i = 0; i < size; i++) {
        write_update(out, make_object_ref(OBJECT_COUNT + i), "07 d:%d d:%u 01 d:%u", OBJECT,
                     make_turf_ref(HERO_TILE + 20), panel);
        g_string_append_printf(children, " d:%u", make_object_ref(OBJECT_COUNT + size + 1 + i));
        write_placement(out, make_object_ref(OBJECT_COUNT + size + 1 + i), OBJECT, 0);
    }
    write_update(out, panel, "05 d:%d v:%d%s", OBJECT, size, children->str);
    write_frames(out, 1, SHORT_FRAME_COUNT);
}

/* The player's screen changes in every frame too. */
static void write_long_round(FILE *out, int size)
{
    enum { BUTTON_COUNT = 20 };
    write_initial_state_with_viewer(out, OBJECT_COUNT);
    for (int i = 0; i < BUTTON_COUNT; i++)
        write_placement(out, make_object_ref(OBJECT_COUNT + i), BUTTON, 0);
    for (int frame = 1; frame < size; frame++) {
        write_frames(out, frame, frame + 1);
        write_script(out, "09 ( w:0 20 01 d:%u 01 d:%u 00 00 )", make_object_ref(OBJECT_COUNT + frame % BUTTON_COUNT),
                     make_object_ref(OBJECT_COUNT + (frame + BUTTON_COUNT / 2) % BUTTON_COUNT));
    }
}

static void write_text_round(FILE *out, int size)
{
    fprintf(out, "demo version 1\ninit %d %d 1\n{\"art.png\";\"\";\"floor\"},%d\n", MAP_WIDTH, DEFAULT_ROW_COUNT,
            MAP_WIDTH * DEFAULT_ROW_COUNT);
    fprintf(out, "%d,[0x3000001]={1;1;\"" SUBJECT "\";;4},[1]={1;1;\"" OTHER_SPRITE "\";;9}\n\n", HERO_TILE);
    fputs("login p0\nsetmob p0 [0x3000001]\n", out);
    for (int frame = 1; frame < size; frame++) {
        fprintf(out, "time %d\nnew [%d] %d,%d,1 {1;1;\"thing%d\";;3}\n", frame, FIRST_OBJECT_INDEX + frame,
                1 + frame % MAP_WIDTH, 1 + frame % DEFAULT_ROW_COUNT, frame);
        if (frame > OBJECT_COUNT)
            fprintf(out, "del [%d]\n", FIRST_OBJECT_INDEX + frame - OBJECT_COUNT);
    }
}

const struct workload ROUND_WORKLOADS[] = {
    {"round-atoms", "round.demo", 2000, .write = write_atoms},
    {"round-overlap", "round.demo", 1000, .write = write_overlapping_atoms},
    {"round-appearances", "round.demo", 2000, .write = write_appearances},
    {"round-viewers", "round.demo", 300, .write = write_viewers},
    {"round-shared", "round.demo", 500, .write = write_shared_contents},
    {"round-long", "round.demo", 500, .write = write_long_round, .is_long = true},
    {"round-text", "round.demo", 500, .write = write_text_round, .is_long = true},
    {"round-day", "round.demo", 20000, .write = write_long_round, .is_long = true, .is_seek_only = true},
    {0},
};
