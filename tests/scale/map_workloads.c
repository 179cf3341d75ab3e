#include "tests/scale/workloads.h"

enum { MAP_WIDTH = 50, LETTER_COUNT = 26 };

/* The icon is rendered beforehand, as art.png. */
static void write_project(int type_count)
{
    g_autoptr(GString) code = g_string_new("#define STEP(n) (OBJ_LAYER + (n) / 100000)\n"
                                           "/atom/icon = 'art.png'\n"
                                           "/turf/floor\n/area/room\n/obj/hero\n"
                                           "/obj/roof/layer = 9\n");
    for (int i = 0; i < type_count; i++)
        g_string_append_printf(code,
                               "#define LAYER_%d STEP(%d)\n"
                               "/obj/kind%d/thing%d\n\tlayer = LAYER_%d\n\tvar/uses%d = 3\n"
                               "\tproc/use%d(mob/user)\n\t\tuser << \"[src] clicks\"\n",
                               i, i, i % 50, i, i, i, i);
    g_file_set_contents("game.dme", code->str, (gssize)code->len, nullptr);
}

static void write_key(FILE *out, int key)
{
    fprintf(out, "%c%c%c", 'a' + key / LETTER_COUNT / LETTER_COUNT, 'a' + key / LETTER_COUNT % LETTER_COUNT,
            'a' + key % LETTER_COUNT);
}

static void write_map(FILE *out, int type_count, int prefab_count, int row_count, int level_count)
{
    write_project(type_count);
    fputs("\"aaa\" = (/obj/hero,/obj/roof,/turf/floor,/area/room)\n", out);
    for (int i = 0; i < prefab_count; i++) {
        fputc('"', out);
        write_key(out, i + 1);
        fprintf(out, "\" = (/obj/kind%d/thing%d{pixel_x = %d; name = \"n%d\"},", i % type_count % 50, i % type_count,
                i % 5, i);
        fputs("/turf/floor,/area/room)\n", out);
    }
    for (int level = 0, tile = 0; level < level_count; level++) {
        fprintf(out, "\n(1,1,%d) = {\"\n", level + 1);
        for (int i = 0; i < row_count * MAP_WIDTH; i++, tile++) {
            write_key(out, tile ? 1 + tile % prefab_count : 0);
            if (i % MAP_WIDTH == MAP_WIDTH - 1)
                fputc('\n', out);
        }
        fputs("\"}\n", out);
    }
}

static void write_tiles(FILE *out, int size)
{
    write_map(out, 50, size / 2, size / MAP_WIDTH, 1);
}

static void write_levels(FILE *out, int size)
{
    write_map(out, 50, 500, 20, size);
}

static void write_types(FILE *out, int size)
{
    write_map(out, size, 500, 20, 1);
}

/* A running world that deletes a list of objects, each with a sleeping proc. */
static void write_deletions(FILE *out, int size)
{
    fprintf(out,
            "/world\n\tmaxx = 1\n\tmaxy = 1\n\tview = 2\n/obj/icon = 'art.png'\n"
            "/obj/hero/tag = \"hero\"\n/obj/roof\n\ttag = \"roof\"\n\tlayer = 9\n"
            "/obj/item/New()\n\tspawn sleep(10000)\n"
            "/mob/Login()\n\t..()\n\tnew /obj/hero(loc)\n\tnew /obj/roof(loc)\n\tvar/list/items = list()\n"
            "\tfor(var/i in 1 to %d)\n\t\titems += new /obj/item(src)\n"
            "\tfor(var/obj/item in items)\n\t\tdel item\n",
            size);
}

const struct workload MAP_WORKLOADS[] = {
    {"tiles", "level.dmm", 1000, .write = write_tiles},
    {"levels", "level.dmm", 2, .write = write_levels},
    {"types", "level.dmm", 2000, .write = write_types},
    {"deletions", "game.dm", 1000, .write = write_deletions},
    {0},
};
