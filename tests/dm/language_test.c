/* Expressions, statements and calls. */
#include "tests/dm/fixture.h"

static const char shapes[] = "/datum/shape\n"
                             "\tvar/size = 1\n"
                             "\tvar/datum/shape/next\n"
                             "\tvar/list/parts = list(1)\n"
                             "\tvar/static/total = 0\n"
                             "/datum/shape/proc/describe(a, b = 2)\n"
                             "\treturn \"[a],[b],[args.len]\"\n"
                             "/datum/shape/square/size = 4\n"
                             "/datum/shape/square/describe(a, b)\n"
                             "\ta = \"square\"\n"
                             "\treturn ..()\n"
                             "/datum/shape/proc/operator+(other)\n"
                             "\treturn size + other\n"
                             "/datum/shape/proc/operator<(other)\n"
                             "\treturn size < other\n"
                             "/datum/shape/proc/operator[](index)\n"
                             "\treturn index * 2\n"
                             "/datum/other\n"
                             "\tvar/padding\n"
                             "\tvar/size = 9\n"
                             "/proc/trace(value)\n"
                             "\tworld.log << value\n"
                             "\treturn value\n";

#define CHECK_WITH_SHAPES(statements, expected) CHECK_STRING_EQUAL(run_dm_statements(shapes, statements), expected)

TEST(logical_operators_return_the_deciding_operand)
{
    CHECK_WITH_SHAPES("world.log << (trace(0) || trace(\"a\") || trace(3))", "0\na\na");
    CHECK_WITH_SHAPES("world.log << (trace(2) && trace(0) && trace(3))", "2\n0\n0");
}

TEST(a_left_operand_is_read_before_the_right_one_changes_it)
{
    CHECK_DM_STATEMENTS("var/a = 1\nworld.log << a + (a = 5)\nworld.log << a++ + a", "6\n11");
}

TEST(a_var_keeps_its_value_while_its_new_one_is_built)
{
    CHECK_DM_STATEMENTS("var/a = 1\na = list(a, \"k\" = a)\nworld.log << json_encode(a[\"k\"])", "1");
    CHECK_DM_STATEMENTS("var/a = 3\nvar/b\na = b || a\nworld.log << a", "3");
}

TEST(a_null_before_a_safe_access_skips_the_whole_chain)
{
    CHECK_WITH_SHAPES("var/datum/shape/a\na?.next.size = trace(1)\nworld.log << isnull(a?.next.describe(trace(2)))",
                      "1");
}

TEST(an_inline_cache_follows_the_type_of_each_object)
{
    CHECK_WITH_SHAPES("for(var/a in newlist(/datum/shape, /datum/other, /datum/shape/square))\n\tworld.log << a:size",
                      "1\n9\n4");
    CHECK_WITH_SHAPES("for(var/datum/shape/a in newlist(/datum/shape, /datum/other, /datum/shape/square))\n"
                      "\tworld.log << a.describe(1)",
                      "1,2,2\nsquare,2,2");
}

TEST(named_arguments_and_arglist_select_parameters)
{
    CHECK_WITH_SHAPES("var/datum/shape/a = new\nworld.log << a.describe(b = 5)", ",5,2");
    CHECK_WITH_SHAPES("var/datum/shape/a = new\nworld.log << a.describe(arglist(list(1, b = null)))", "1,2,2");
    CHECK_WITH_SHAPES("var/datum/shape/a = new\na.describe(c = 5)",
                      "error: bad arg name 'c' in /datum/shape/proc/describe");
}

TEST(a_parent_call_passes_on_extra_arguments)
{
    CHECK_WITH_SHAPES("var/datum/shape/square/a = new\nworld.log << a.describe(1, 3, 5, 7)", "square,3,4");
}

TEST(args_is_a_live_view_that_outlives_its_proc)
{
    CHECK_STRING_EQUAL(run_dm_statements("/proc/f(a, b)\n\targs[1] = 7\n\tb = a + 1\n\treturn args",
                                         "world.log << json_encode(f(1, 2, 3))"),
                       "[7,8,3]");
    CHECK_STRING_EQUAL(
        run_dm_statements("/proc/f(a)\n\tfor(var/i in 1 to 99)\n\t\targs += i\n\treturn args.len", "world.log << f(1)"),
        "100");
}

TEST(call_dispatches_by_name_and_by_path)
{
    CHECK_WITH_SHAPES("var/a = new /datum/shape/square\nworld.log << call(a, \"describe\")(1)\n"
                      "world.log << call(a, /datum/shape/proc/describe)(1)\ncall(/proc/trace)(3)",
                      "square,2,2\nsquare,2,2\n3");
}

TEST(operators_call_their_overloads)
{
    CHECK_WITH_SHAPES(
        "var/datum/shape/a = new\nworld.log << \"[a + 2] [a < 5] [a >= 5] [a[4]]\"\na += 5\nworld.log << a",
        "3 1 0 8\n6");
}

TEST(a_pointer_to_a_local_outlives_its_proc)
{
    CHECK_STRING_EQUAL(run_dm_statements("/proc/f()\n\tvar/a = 1\n\t. = &a\n\t*. += 1\n\ta *= 5",
                                         "var/p = f()\n*p += 1\nworld.log << *p"),
                       "11");
}

TEST(each_instance_runs_its_initializers_and_then_its_overrides)
{
    CHECK_WITH_SHAPES("var/datum/shape/a = new\nvar/datum/shape/b = new /datum/shape{size = 6; parts = list(2)}\n"
                      "var/datum/shape/c = new\na.parts += 3\n"
                      "world.log << json_encode(list(b.size, b.parts, c.parts, initial(b.size)))",
                      "[6,[2],[1],1]");
}

TEST(a_switch_takes_the_first_matching_case)
{
    CHECK_DM_STATEMENTS("for(var/a in list(2, \"x\", 9))\n\tswitch(a)\n\t\tif(1, 2)\n\t\t\tworld.log << 1\n"
                        "\t\tif(2, \"x\", 4)\n\t\t\tworld.log << 2\n\t\telse\n\t\t\tworld.log << 3",
                        "1\n2\n3");
    CHECK_DM_STATEMENTS("for(var/a in list(2, \"x\"))\n\tswitch(a)\n\t\tif(1 to 3)\n\t\t\tworld.log << 1\n"
                        "\t\tif(2, \"x\")\n\t\t\tworld.log << 2",
                        "1\n2");
}

TEST(a_loop_iterates_over_a_copy_of_its_list)
{
    CHECK_DM_STATEMENTS("var/list/L = list(1, 2)\nfor(var/a in L)\n\tL += a\nworld.log << json_encode(L)", "[1,2,1,2]");
}

TEST(a_label_selects_the_loop_to_continue)
{
    CHECK_DM_STATEMENTS(
        "outer:\n\tfor(var/i in 5 to 1 step -4)\n\t\twhile(TRUE)\n\t\t\tworld.log << i\n\t\t\tcontinue outer", "5\n1");
}

TEST(a_label_needs_no_colon)
{
    CHECK_DM_STATEMENTS("goto end\nworld.log << 1\nend\nworld.log << 2", "2");
}

TEST(a_weighted_pick_evaluates_only_its_choice)
{
    CHECK_WITH_SHAPES("pick(0; trace(1), 5; trace(2), prob(0); trace(3))", "2");
}

TEST(a_temporary_does_not_keep_an_object_alive)
{
    CHECK_WITH_SHAPES("var/datum/shape/a = new\na.next = new\nvar/datum/shape/b = a.next\nif(a.next && a.next.size)\n"
                      "\ta.next.describe(a.next, \"[a.next]\")\nfor(var/c in list(b))\n\tc = null\n"
                      "world.log << refcount(b)",
                      "2");
}

TEST(an_undefined_var_of_a_list_reads_as_null)
{
    CHECK_WITH_SHAPES("var/datum/shape/mistyped = list(1, 2)\nworld.log << isnull(mistyped.size)", "1");
}

TEST(a_static_var_is_initialized_once_and_may_use_a_local_constant)
{
    CHECK_STRING_EQUAL(run_dm_statements("/proc/f()\n\tvar/const/first = 5\n\tvar/static/list/L = list(first)\n"
                                         "\treturn ++L[1]",
                                         "f()\nworld.log << f()"),
                       "7");
}

TEST(an_unknown_name_is_a_located_compile_error)
{
    CHECK_STRING_EQUAL(run_dm("/proc/f()\n\treturn missing\n")->compile_errors,
                       "test.dm:2:9: undefined var \"missing\"");
    CHECK_STRING_EQUAL(run_dm("/proc/f()\n\tmissing()\n")->compile_errors, "test.dm:2:2: undefined proc \"missing\"");
    CHECK_REGEX(run_dm("/proc/f(datum/a)\n\ta.missing = 1\n")->compile_errors,
                "^test.dm:2:\\d+: /datum has no var \"missing\"$");
    CHECK_STRING_EQUAL(run_dm("/proc/f(datum/a)\n\ta:missing = 1\n")->compile_errors, "");
}

TEST(a_proc_that_does_not_compile_is_a_runtime_error_when_it_is_called)
{
    const struct dm_test_result *result = run_dm("/proc/f()\n\tgoto missing\n/proc/main()\n\tf()\n\tworld.log << 1\n");
    CHECK_REGEX(result->errors, "^compile error: test.dm:2:\\d+: undefined label \"missing\"$");
    CHECK_STRING_EQUAL(result->log, "1");
}

#define LOGGED_OBJECTS                                                     \
    "/proc/note(text)\n\tworld.log << text\n\treturn text\n/proc/main()\n" \
    "/datum/first/New()\n\tnote(\"first\")\n/datum/second/New()\n\tnote(\"second\")\n"

TEST(global_vars_are_initialized_together_before_the_statics_of_later_types)
{
    CHECK_DM_OUTPUT("var/a\n/datum/var/static/b = note(\"static\")\nvar/c = note(\"global\")\n" LOGGED_OBJECTS,
                    "global\nstatic");
}

TEST(static_var_that_creates_an_object_is_initialized_after_the_global_vars)
{
    CHECK_DM_OUTPUT("/datum/var/static/datum/second/a = new\nvar/b = note(\"global\")\n" LOGGED_OBJECTS,
                    "global\nsecond");
}

TEST(global_var_is_initialized_after_a_later_one_that_it_reads)
{
    CHECK_DM_OUTPUT("var/a = note(\"[b]!\")\nvar/b = note(\"b\")\n" LOGGED_OBJECTS, "b\nb!");
}

TEST(global_var_is_initialized_after_a_static_member_that_it_reads)
{
    CHECK_DM_OUTPUT("var/datum/a = new\n/datum/var/static/b = note(\"b\")\nvar/c = note(\"[a.b]!\")\n" LOGGED_OBJECTS,
                    "b\nb!");
}

TEST(global_keyword_defers_a_constructor_call_with_parentheses)
{
    CHECK_DM_OUTPUT("var/global/datum/second/a = new()\nvar/global/datum/first/b = new\n" LOGGED_OBJECTS,
                    "first\nsecond");
    CHECK_DM_OUTPUT("var/global/datum/second/a = new()\nvar/datum/first/b = new()\n" LOGGED_OBJECTS, "first\nsecond");
}

TEST(global_alone_is_the_list_of_global_vars)
{
    CHECK_STRING_EQUAL(
        run_dm_statements("var/size = 1\n", "var/target = global\ntarget[\"size\"] = 2\nworld.log << size"), "2");
}
