/* The origins of values. */
#include "engine/dm/vm/heap.h"
#include "engine/dm/vm/value_trace.h"
#include "tests/dm/fixture.h"

static void log_origin(struct dm_vm *vm, dm_value value, bool is_argument)
{
    const struct dm_value_trace *trace =
        dm_trace_value(vm, &(struct dm_value_query){value, true, is_argument, 1, "depth", nullptr});
    const struct dm_value_step origin = dm_value_trace_get_origin(trace);
    GString *text = g_string_new(nullptr);
    g_string_printf(text, "%u %s", origin.location.line, origin.constant ? origin.constant : "-");
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(struct dm_value_step));
    dm_value_trace_list_steps(vm, trace, steps);
    for (guint i = 0; i < steps->len; i++) {
        const struct dm_value_step *step = &g_array_index(steps, struct dm_value_step, i);
        g_string_append_printf(text, " < %u %s=%s", step->location.line, step->name ? step->name : "",
                               step->constant ? step->constant : "-");
    }
    g_ptr_array_add(vm->log, g_string_free(text, FALSE));
}

static dm_value get_depth(struct dm_vm *, struct dm_object *, int)
{
    return (dm_value){};
}

static void set_depth(struct dm_vm *vm, struct dm_object *, int, dm_value value)
{
    log_origin(vm, value, false);
}

static dm_value call_probe(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    log_origin(vm, dm_peek_argument(arguments, 1), true);
    return (dm_value){};
}

/* Returns "LINE CONSTANT" for each write to /sprite/var/depth, and for each argument `depth` of probe().
 * "< LINE NAME=CONSTANT" follows for each step. */
static const char *find_origins(const char *source)
{
    static const struct dm_native_var vars[] = {{.name = "depth", .get = get_depth, .set = set_depth}, {}};
    static const struct dm_native_class classes[] = {{.path = "/sprite", .vars = vars}, {}};
    static const struct dm_native_proc procs[] = {{.name = "probe", .function = call_probe}, {}};
    static const struct dm_module module = {"sprite.dm",
                                            "#define HAT 6\n/sprite/var/depth\n/sprite/proc/reset()\n\tdepth = 0\n"
                                            "var/sprite/sprite = new\n",
                                            procs, classes};
    static const struct dm_module *const modules[] = {&dm_core_module, &module, nullptr};
    return run_dm_with_options(source, (struct dm_vm_options){.modules = modules})->log;
}

TEST(an_origin_names_its_constant)
{
    CHECK_STRING_EQUAL(find_origins("/proc/main()\n\tsprite.depth = -HAT\n\tsprite.depth = FLY_LAYER + 0.5\n"
                                    "\tsprite.depth = 3\n"),
                       "2 -HAT\n3 FLY_LAYER + 0.5\n4 -");
}

TEST(an_origin_follows_parameters_and_their_copies_to_the_caller)
{
    CHECK_STRING_EQUAL(find_origins("/proc/f(a, b)\n\tvar/copy = b\n\tsprite.depth = copy\n/proc/g(c)\n\tf(b = c)\n"
                                    "/proc/main()\n\tg(HAT)\n"),
                       "7 HAT");
}

TEST(an_origin_stops_at_a_parameter_that_is_changed)
{
    CHECK_STRING_EQUAL(find_origins("/proc/f(a)\n\ta++\n\tsprite.depth = a\n/proc/main()\n\tf(HAT)\n"), "3 - < 2 a=-");
}

TEST(an_origin_follows_a_negated_parameter)
{
    CHECK_STRING_EQUAL(find_origins("/proc/f(a)\n\tsprite.depth = -a\n/proc/main()\n\tf(HAT)\n\tf(-HAT)\n"
                                    "\tf(HAT + 1)\n"),
                       "4 -HAT\n5 HAT\n6 -(HAT + 1)");
}

TEST(an_origin_follows_a_fallback_only_in_the_calls_that_use_it)
{
    CHECK_STRING_EQUAL(find_origins("/proc/f(a, b)\n\tvar/chosen = a || b\n\tsprite.depth = chosen\n"
                                    "/proc/main()\n\tfor(var/a in list(0, 2, 0))\n\t\tf(a, HAT)\n"),
                       "6 HAT\n6 -\n6 HAT");
}

TEST(the_origin_of_a_default_is_the_call_that_omits_it)
{
    CHECK_STRING_EQUAL(find_origins("/proc/f(a = HAT)\n\tsprite.depth = a\n/proc/main()\n\tf()\n"), "4 HAT");
}

TEST(an_origin_follows_a_parent_call_and_a_sleep)
{
    CHECK_STRING_EQUAL(find_origins("/sprite/New(a)\n\tset waitfor = FALSE\n\tsleep(1)\n\tif(a)\n\t\tprobe(0, a)\n"
                                    "/sprite/child/New(a)\n\t..()\n/proc/main()\n\tnew /sprite/child(HAT)\n"),
                       "9 HAT");
}

TEST(an_origin_is_never_in_a_prelude)
{
    CHECK_STRING_EQUAL(find_origins("/proc/main()\n\tsprite.reset()\n"), "2 -");
}

TEST(an_origin_follows_a_parameter_through_a_ternary_and_a_zero_offset)
{
    CHECK_STRING_EQUAL(find_origins("/proc/f(a, b)\n\tsprite.depth = b < 0 ? a : a - 100 * b\n"
                                    "/proc/main()\n\tf(HAT, -1)\n\tf(HAT, 0)\n"),
                       "4 HAT\n5 HAT");
}

TEST(arithmetic_that_changes_a_parameter_is_the_origin_and_the_argument_is_a_step)
{
    CHECK_STRING_EQUAL(find_origins("/proc/f(a)\n\tsprite.depth = a + 0.5\n/proc/main()\n\tf(HAT)\n"), "2 - < 4 a=HAT");
}

TEST(an_origin_follows_a_parameter_only_in_the_calls_that_do_not_assign_it)
{
    CHECK_STRING_EQUAL(
        find_origins("/proc/f(a)\n\tif(!a)\n\t\ta = HAT\n\tsprite.depth = a\n/proc/main()\n\tf(0)\n\tf(2)\n"),
        "4 HAT < 3 a=HAT\n7 -");
}

TEST(the_initializer_of_a_copied_var_is_a_step)
{
    CHECK_STRING_EQUAL(
        find_origins("/hat/var/worn_layer\n/hat/low/worn_layer = HAT + 1\n"
                     "/hat/proc/wear(a)\n\tsprite.depth = -(worn_layer || a)\n"
                     "/proc/main()\n\tfor(var/hat/hat in list(new /hat, new /hat/low))\n\t\that.wear(HAT)\n"),
        "7 -HAT\n4 - < 2 worn_layer=HAT + 1");
}

TEST(the_last_write_to_a_traced_var_is_a_step)
{
    CHECK_STRING_EQUAL(find_origins("/hat/var/worn_layer = 1\n/hat/New(a)\n\tworn_layer = a\n"
                                    "/proc/main()\n\tvar/hat/hat = new(HAT)\n\tsprite.depth = hat.worn_layer\n"),
                       "6 - < 5 worn_layer=HAT");
}

TEST(a_changed_var_that_is_not_traced_has_no_step)
{
    CHECK_STRING_EQUAL(find_origins("/hat/var/height = 1\n/proc/main()\n\tvar/hat/hat = new\n\that.height = 2\n"
                                    "\tsprite.depth = hat.height\n"),
                       "5 -");
}
