#include "tests/commands/program.h"

#include <sys/wait.h>

struct process_result program_run(const char *arguments)
{
    return program_run_with_prefix("", arguments);
}

struct process_result program_run_with_prefix(const char *prefix, const char *arguments)
{
    static char *out, *err;
    const char *configured_path = g_getenv("SPRITESCOPE");
    g_autofree char *program = g_canonicalize_filename(configured_path ? configured_path : "spritescope", nullptr);
    g_autofree char *command = g_strconcat(prefix, " \"$0\" ", arguments, nullptr);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "/bin/sh", "-c", command, program, nullptr);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_autofree char *directory = g_path_get_dirname(harness_write_file("marker", "", 0));
    int status = 0;

    g_clear_pointer(&out, g_free);
    g_clear_pointer(&err, g_free);
    REQUIRE(g_spawn_sync(directory, argv, nullptr, G_SPAWN_STDIN_FROM_DEV_NULL, nullptr, nullptr, &out, &err, &status,
                         nullptr));
    return (struct process_result){WIFEXITED(status) ? WEXITSTATUS(status) : -1, out, err};
}

void program_write_room_scene(void)
{
    harness_write_file("room.yaml",
                       "screen: {width: 64, height: 32}\n"
                       "icons:\n"
                       "  big: {size: [32, 32], fill: '#0000ff'}\n"
                       "  dot: {size: [8, 8], fill: '#00ff00'}\n"
                       "atoms:\n"
                       "  - {id: pen, x: 0, y: 31, icon: dot}\n"
                       "  - {id: table, x: 0, y: 31, icon: big, layer: 3.6}\n"
                       "  - id: hero\n"
                       "    x: 40\n"
                       "    y: 31\n"
                       "    icon: big\n"
                       "    layer: 4\n"
                       "    windows: [game]\n"
                       "    appearance_flags: KEEP_TOGETHER\n"
                       "    overlays:\n"
                       "      - {id: hat, icon: dot}\n"
                       "      - {id: halo, icon: dot, pixel_y: 8, appearance_flags: KEEP_APART}\n",
                       -1);
}
