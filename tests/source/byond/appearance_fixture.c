#include "tests/source/byond/appearance_fixture.h"

#include "engine/dm/vm/vm.h"
#include "engine/source/byond/runtime/runtime.h"
#include "tests/support/test_png.h"

static struct source *current_source;
static GString *result;

[[gnu::destructor]] static void clear_fixture(void)
{
    g_clear_pointer(&current_source, source_close);
    if (result)
        g_string_free(g_steal_pointer(&result), true);
}

static GString *begin_result(void)
{
    result = result ? g_string_truncate(result, 0) : g_string_new(nullptr);
    return result;
}

struct source *run_appearance_script(const char *declarations, const char *statements)
{
    static const uint32_t colors[] = {0xffff0000, 0xff00ff00, 0x800000ff, 0xffff0000, 0xff00ff00,
                                      0xff0000ff, 0xffffffff, 0xffff0000, 0xff00ff00};
    clear_fixture();
    test_png_write_dmi("art.dmi", 4, colors, G_N_ELEMENTS(colors),
                       "state = \"red\"\nstate = \"green\"\nstate = \"faint\"\nstate = \"arrow\"\ndirs = 4\n"
                       "state = \"blink\"\nframes = 2\ndelay = 2,3");
    g_autofree char *code = g_strconcat(declarations, "\n/world\n\tmaxx = 1\n\tmaxy = 1\n\tmaxz = 1\n",
                                        "/proc/log_json(value)\n\tworld.log << json_encode(value)\n", nullptr);
    g_autofree char *script = g_strconcat("var/obj/box = new(locate(1, 1, 1))\n", statements, nullptr);
    const struct source_options options = {.run.evals = (char *[]){script, nullptr}};
    g_autoptr(GError) error = nullptr;
    current_source = runtime_open(harness_write_file("test.dm", code, -1), &options, &error);
    REQUIRE_NO_ERROR(error);
    return current_source;
}

const char *get_appearance_script_log(const char *declarations, const char *statements)
{
    const struct runtime_output output = runtime_get_output(run_appearance_script(declarations, statements), 0);
    GString *text = begin_result();
    for (size_t i = 0; i < output.log_line_count; i++)
        g_string_append_printf(text, "%s%s", i ? "\n" : "", output.log_lines[i]);
    for (size_t i = 0; i < output.error_count; i++)
        g_string_append_printf(text, "%serror: %s", text->len ? "\n" : "", output.errors[i]->message);
    return text->str;
}

struct appearance_path find_script_sprite(const struct source *source, const char *id)
{
    struct appearance_path path;
    g_autoptr(GError) error = nullptr;
    world_find_sprite(&source->world, id, &path, &error);
    REQUIRE_NO_ERROR(error);
    return path;
}

const char *format_drawn_var(const struct source *source, const char *id, enum var var)
{
    const struct appearance_path path = find_script_sprite(source, id);
    struct animated_appearance storage;
    struct appearance appearance = *world_evaluate_appearance(&source->world, &path, &storage);
    var_format(begin_result(), &(struct var_target){.appearance = &appearance}, var);
    return result->str;
}

const char *format_var_origin(const struct source *source, const char *id, enum var var)
{
    const struct appearance_path path = find_script_sprite(source, id);
    const struct origin origin = world_get_origin(&source->world, &path, var);
    origin_format_long(begin_result(), &origin);
    return result->str;
}

void step_script_frames(struct source *source, int frame_count)
{
    g_autoptr(GError) error = nullptr;
    for (int i = 0; i < frame_count && !error; i++)
        source->ops->step(source, &error);
    REQUIRE_NO_ERROR(error);
}
