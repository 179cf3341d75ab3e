#include "tests/support/test_timeline.h"

#include "tests/support/harness.h"

#include <string.h>

static struct timeline *open_path(const char *path, const struct source_options *options, GError **error)
{
    return timeline_open(path, options ? options : &(struct source_options){}, error);
}

struct timeline *test_timeline_open(const char *path, const struct source_options *options)
{
    GError *error = nullptr;
    struct timeline *timeline = open_path(path, options, &error);
    REQUIRE_NO_ERROR(error);
    return timeline;
}

const char *test_timeline_get_open_error(const char *path, const struct source_options *options)
{
    g_autoptr(GError) error = nullptr;
    g_autoptr(timeline_type) timeline = open_path(path, options, &error);
    return timeline ? "" : g_intern_string(error->message);
}

static struct source *open_text(const char *yaml, GError **error)
{
    return source_open_text(harness_get_temp_path("scene.yaml"), yaml, strlen(yaml), error);
}

struct timeline *test_scene_open(const char *yaml)
{
    GError *error = nullptr;
    struct source *source = open_text(yaml, &error);
    REQUIRE_NO_ERROR(error);
    return timeline_create(source);
}

const struct world *test_timeline_seek(struct timeline *timeline, int frame)
{
    GError *error = nullptr;
    timeline_seek(timeline, frame, &error);
    REQUIRE_NO_ERROR(error);
    return timeline_get_world(timeline);
}

void test_timeline_apply_edit(struct timeline *timeline, const char *edit)
{
    GError *error = nullptr;
    timeline_add_edit(timeline, edit, &error);
    REQUIRE_NO_ERROR(error);
}

struct appearance_path test_timeline_find_sprite(const struct timeline *timeline, const char *id)
{
    GError *error = nullptr;
    struct appearance_path path = {};
    world_find_sprite(timeline_get_world(timeline), id, &path, &error);
    REQUIRE_NO_ERROR(error);
    return path;
}

struct atom test_timeline_get_atom(const struct timeline *timeline, const char *id)
{
    struct atom atom;
    REQUIRE(world_get_atom(timeline_get_world(timeline), test_timeline_find_sprite(timeline, id).atom, &atom));
    return atom;
}

const struct appearance *test_timeline_get_appearance(const struct timeline *timeline, const char *id)
{
    const struct appearance_path path = test_timeline_find_sprite(timeline, id);
    const struct atom atom = test_timeline_get_atom(timeline, id);
    const struct appearance *appearance;
    const struct debug_info *debug_info;
    REQUIRE(appearance_path_resolve(&path, &atom, &appearance, &debug_info));
    return appearance;
}

struct origin test_timeline_get_origin(const struct timeline *timeline, const char *id, enum var var)
{
    const struct appearance_path path = test_timeline_find_sprite(timeline, id);
    return world_get_origin(timeline_get_world(timeline), &path, var);
}

const char *test_timeline_get_warnings(const struct timeline *timeline)
{
    g_auto(GStrv) lines = warnings_format_summary(timeline_get_source(timeline)->warnings, 100);
    g_autofree char *text = g_strjoinv("\n", lines);
    return g_intern_string(text);
}

char *test_scene_get_open_error(const char *yaml)
{
    g_autoptr(GError) error = nullptr;
    source_close(open_text(yaml, &error));
    return error ? g_strdup(error->message) : nullptr;
}
