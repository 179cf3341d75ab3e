/* Sleeping, runtime errors and limits. */
#include "tests/dm/fixture.h"

TEST(sleepers_wake_in_order_of_time_and_then_of_scheduling)
{
    CHECK_DM_STATEMENTS("spawn(2) world.log << \"d[world.time]\"\nspawn(1.5) world.log << \"e[world.time]\"\n"
                        "spawn(0) world.log << \"c[world.time]\"\nspawn(-1) world.log << \"a\"\nworld.log << \"b\"",
                        "a\nb\nc0\nd2\ne2");
}

TEST(spawn_without_an_indented_block_delays_the_next_statement)
{
    CHECK_DM_STATEMENTS("spawn(2)\nworld.log << world.time\nworld.log << \"first\"", "first\n2");
}

TEST(a_spawned_block_has_a_copy_of_the_locals)
{
    CHECK_DM_STATEMENTS("for(var/i in 1 to 2)\n\tspawn(1) world.log << i", "1\n2");
}

TEST(an_override_inherits_waitfor)
{
    CHECK_STRING_EQUAL(run_dm_statements("/datum/proc/f()\n\tset waitfor = FALSE\n"
                                         "/datum/child/f()\n\t. = 1\n\tsleep(1)\n\tworld.log << 3\n\treturn 2",
                                         "var/datum/child/a = new\nworld.log << a.f()"),
                       "1\n3");
}

TEST(a_sleeper_ends_when_its_src_is_deleted)
{
    CHECK_STRING_EQUAL(run_dm_statements("/datum/proc/f()\n\t. = 1\n\tsleep(2)\n\treturn 2",
                                         "var/datum/a = new\nspawn(1) del a\nworld.log << a.f()"),
                       "1");
}

TEST(deletions_in_any_order_end_every_sleeper_of_their_objects)
{
    CHECK_STRING_EQUAL(run_dm_statements("/datum/proc/f(n)\n\tspawn(1) world.log << n",
                                         "var/list/L = list(new /datum, new /datum, new /datum, new /datum)\n"
                                         "for(var/i in 0 to 7)\n\tvar/datum/d = L[i % 4 + 1]\n\td.f(i)\n"
                                         "for(var/i in list(3, 1, 4))\n\tvar/datum/d = L[i]\n\tdel d"),
                       "1\n5");
}

TEST(a_deletion_clears_a_list_that_only_a_sleeper_holds)
{
    CHECK_STRING_EQUAL(run_dm_statements("/proc/f(a)\n\tvar/list/L = list(a)\n\tspawn(1) world.log << isnull(L[1])",
                                         "var/datum/a = new\nf(a)\ndel a"),
                       "1");
}

TEST(a_deletion_clears_every_occurrence_in_a_long_list)
{
    CHECK_DM_STATEMENTS("var/list/L = new(2000), datum/a = new, datum/b = new\n"
                        "L[1] = a; L[900] = a; L[2000] = a; L[901] = b; L[1500] = b\ndel a\ndel b\n"
                        "L.RemoveAll(null)\nworld.log << L.len",
                        "0");
}

TEST(an_endless_sleep_of_zero_lets_time_advance)
{
    CHECK_DM_STATEMENTS("while(world.time < 2)\n\tsleep(0)\nworld.log << world.time", "2");
}

TEST(a_background_loop_yields_at_the_end_of_a_tick)
{
    CHECK_DM_STATEMENTS("set background = TRUE\nworld.tick_lag = 0.01\nwhile(!world.time)\n\tcontinue\nworld.log << 1",
                        "1");
}

TEST(a_runtime_error_ends_only_its_proc_and_goes_to_the_world)
{
    CHECK_STRING_EQUAL(
        run_dm_statements("/proc/f()\n\t. = 1\n\tCRASH(\"failure\")\n"
                          "/world/Error(exception/e)\n\tworld.log << \"[e.name] [e.line] [caller.proc]\"",
                          "world.log << f()"),
        "failure 3 /proc/f\n1\nerror: failure");
}

TEST(an_exception_is_caught_after_a_sleep_but_not_from_a_spawned_block)
{
    CHECK_STRING_EQUAL(run_dm_statements("/proc/f()\n\tsleep(1)\n\tthrow 5",
                                         "try\n\tspawn(-1) throw 4\n\tf()\ncatch(var/e)\n\tworld.log << e"),
                       "5\nerror: 4");
}

TEST(an_exception_is_caught_through_a_built_in)
{
    CHECK_STRING_EQUAL(run_dm_statements("/datum/proc/operator\"\"()\n\tthrow 5",
                                         "try\n\tworld.log << \"[new /datum]\"\ncatch(var/e)\n\tworld.log << e"),
                       "5");
}

TEST(the_instruction_limit_gives_a_located_error_with_the_stack)
{
    const char *source =
        "/proc/f()\n\twhile(TRUE)\n\t\tcontinue\n/proc/main()\n\ttry\n\t\tf()\n\tcatch\n\tworld.log << 1\n";
    const struct dm_test_result *result =
        run_dm_with_options(source, (struct dm_vm_options){.max_instructions = 1000000});
    CHECK_REGEX(result->fatal_error, "^test.dm:[23]:\\d+: .* 1000000 instructions without a sleep, in /proc/f at "
                                     "test.dm:[23], called from /proc/main at test.dm:6$");
    CHECK_STRING_EQUAL(result->log, "");
}

TEST(a_sleep_restarts_the_instruction_limit)
{
    const char *source =
        "/proc/main()\n\tfor(var/i in 1 to 20)\n\t\tfor(var/j in 1 to 200000)\n\t\t\tcontinue\n\t\tsleep(1)\n";
    CHECK_STRING_EQUAL(run_dm_with_options(source, (struct dm_vm_options){.max_instructions = 1000000})->fatal_error,
                       "");
}

TEST(recursion_through_a_built_in_has_a_limit)
{
    CHECK_REGEX(run_dm("/datum/proc/operator\"\"()\n\treturn \"[src]\"\n/proc/main()\n\treturn \"[new /datum]\"\n")
                    ->fatal_error,
                "^test.dm:2:\\d+: the recursion through built-in procs exceeds the limit");
}

TEST(sleeping_procs_count_against_the_memory_limit)
{
    const char *source = "/proc/main()\n\twhile(TRUE)\n\t\tspawn(5) return\n";
    CHECK_REGEX(run_dm_with_options(source, (struct dm_vm_options){.max_memory = 4 << 20})->fatal_error,
                "^test.dm:3:\\d+: .* 4 MiB of memory, in /proc/main");
}

static bool interrupt_at_once(void *)
{
    return true;
}

TEST(the_host_can_interrupt_a_loop)
{
    const struct dm_vm_options options = {.should_interrupt = interrupt_at_once};
    CHECK_REGEX(run_dm_with_options("/proc/main()\n\tagain:\n\tgoto again\n", options)->fatal_error,
                "^test.dm:\\d+:\\d+: the run was interrupted");
}
