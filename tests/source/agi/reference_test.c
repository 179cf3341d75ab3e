/* Compares with the output of other interpreters for the same games. The two complete games are
 * read from the directory $SPRITESCOPE_CHECKOUTS. */
#include "engine/source/agi/interpreter/agi_screen.h"
#include "tests/source/agi/agi_fixture.h"

#include <string.h>

static const char *const RESOURCE_SETS[][2] = {
    {"probe", "agi/probe"}, {"buddhies", "agi/buddhies-art"}, {"template", "agi/template-art"}};

/* Returns the rows of a TSV file, each a string vector of its fields, or null if the test data is
 * missing. */
static GPtrArray *read_table(const char *game, const char *kind)
{
    g_autofree char *name = g_strdup_printf("agi/expected/%s.%s.tsv", game, kind);
    const char *path = harness_get_data_path(name);
    g_autofree char *text = nullptr;
    if (!path)
        return nullptr;
    REQUIRE(g_file_get_contents(path, &text, nullptr, nullptr));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (char **line = lines; *line; line++)
        if (g_ascii_isdigit(**line))
            g_ptr_array_add(rows, (void *)g_strsplit(*line, "\t", -1));
    REQUIRE(rows->len > 0);
    return rows;
}

static int parse_integer(const char *text)
{
    return (int)g_ascii_strtoll(text, nullptr, 10);
}

static bool check_hash(const uint8_t *bytes, size_t size, const char *expected)
{
    g_autofree char *hash = g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes, size);
    return CHECK_STRING_EQUAL(hash, expected);
}

static bool check_screens(const struct timeline *timeline, char *const *hashes)
{
    const struct agi_planes *planes = agi_screen_get_planes(test_agi_get_interpreter(timeline), AGI_PASS_UPDATING);
    return check_hash(planes->visual, AGI_PIXELS, hashes[0]) && check_hash(planes->priority, AGI_PIXELS, hashes[1]) &&
           CHECK(test_agi_painter_matches_interpreter(timeline));
}

static struct timeline *open_picture(size_t game, int number)
{
    return test_timeline_open(harness_get_data_path(RESOURCE_SETS[game][1]),
                              &(struct source_options){.agi.picture.is_set = true, .agi.picture.value = number});
}

TEST(pictures_match_reference_hashes)
{
    for (size_t game = 0; game < G_N_ELEMENTS(RESOURCE_SETS); game++) {
        g_autoptr(GPtrArray) rows = read_table(RESOURCE_SETS[game][0], "pictures");
        for (guint i = 0; rows && i < rows->len; i++) {
            char **row = (char **)rows->pdata[i];
            g_autoptr(timeline_type) timeline = open_picture(game, parse_integer(row[0]));
            check_screens(timeline, row + 1);
        }
    }
}

TEST(cels_match_reference_hashes)
{
    for (size_t game = 0; game < G_N_ELEMENTS(RESOURCE_SETS); game++) {
        g_autoptr(GPtrArray) rows = read_table(RESOURCE_SETS[game][0], "cels");
        g_autoptr(timeline_type) timeline = rows ? open_picture(game, 1) : nullptr;
        for (guint i = 0; rows && i < rows->len; i++) {
            char **row = (char **)rows->pdata[i];
            const struct agi_view *view =
                agi_get_view(test_agi_get_interpreter(timeline), (uint8_t)parse_integer(row[0]));
            REQUIRE(view);
            const struct agi_cel *cel = &view->loops[parse_integer(row[1])].cels[parse_integer(row[2])];
            CHECK_INT(cel->width, parse_integer(row[3]));
            CHECK_INT(cel->transparent, parse_integer(row[5]));
            check_hash(cel->pixels, (size_t)cel->width * (size_t)cel->height, row[6]);
        }
    }
}

TEST(probe_rooms_match_reference_hashes)
{
    g_autoptr(GPtrArray) rows = read_table("probe", "scenes");
    for (guint i = 0; rows && i < rows->len; i++) {
        char **row = (char **)rows->pdata[i];
        g_autoptr(timeline_type) timeline = test_timeline_open(
            harness_get_data_path("agi/probe"),
            &(struct source_options){.agi.room.is_set = true, .agi.room.value = parse_integer(row[0])});
        test_agi_seek(timeline, 2);
        check_screens(timeline, row + 1);
    }
}

static char *describe_objects(const struct agi_state *state)
{
    GString *text = g_string_new(nullptr);
    for (int i = 0; i < state->object_count; i++) {
        const struct agi_object *object = &state->objects[i];
        if (agi_object_has_flags(object, AGI_VISIBLE))
            g_string_append_printf(text, "%so%d:%d,%d,%d,%d,%d,%d,%d", text->len ? " " : "", i, object->x, object->y,
                                   object->view, object->loop, object->cel, object->priority, object->direction);
    }
    return g_string_free(text, FALSE);
}

static bool check_cycle(struct timeline *timeline, char *const *row)
{
    const struct agi_state *state = test_agi_seek(timeline, parse_integer(row[0]));
    g_autofree char *objects = describe_objects(state);
    g_autoptr(GString) variables = g_string_new(nullptr);
    g_autoptr(GString) flags = g_string_new(nullptr);
    for (int i = 0, byte = 0; i < AGI_ID_COUNT; i++) {
        g_string_append_printf(variables, "%02x", state->variables[i]);
        byte = (byte << 1 | state->flags[i]) & 0xFF;
        if (i % 8 == 7)
            g_string_append_printf(flags, "%02x", byte);
    }
    return CHECK_STRING_EQUAL(objects, row[2]) && CHECK_STRING_EQUAL(variables->str, row[5]) &&
           CHECK_STRING_EQUAL(flags->str, row[6]) && check_screens(timeline, row + 3);
}

static void check_trace(const char *game, const char *directory)
{
    static const struct source_options options = {
        .keys = "20:enter,40:left,70:up,100:right,150:down,190:up-left,230:up-right,280:down-right,"
                "330:down-left"};
    const char *checkouts_directory = g_getenv("SPRITESCOPE_CHECKOUTS");
    /* Requesting missing test data marks the test as skipped. */
    g_autoptr(GPtrArray) rows = read_table(checkouts_directory ? game : "none", "trace");
    if (!rows)
        return;
    g_autofree char *path = g_build_filename(checkouts_directory, directory, nullptr);
    g_autoptr(timeline_type) timeline = test_timeline_open(path, &options);
    guint match_count = 0;
    while (match_count < rows->len && check_cycle(timeline, (char **)rows->pdata[match_count]))
        match_count++;
    CHECK_INT(match_count, 400);
    for (guint row_index = match_count; row_index > 37;)
        check_cycle(timeline, (char **)rows->pdata[row_index -= 37]);
}

TEST(buddhies_matches_reference_trace_in_both_directions)
{
    check_trace("buddhies", "buddhies");
}

TEST(template_matches_reference_trace_in_both_directions)
{
    check_trace("template", "agistudio/template");
}
