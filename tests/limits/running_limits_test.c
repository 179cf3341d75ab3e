/* Tests the limits on running DM code, under memory and CPU time limits. */
#include "tests/limits/resource_limits.h"

enum { MEMORY_LIMIT_MB = 400 };

TEST(recursion_of_running_code_is_limited)
{
    harness_write_file("game.dm", "/proc/recurse()\n\treturn recurse()\n", -1);
    check_command_fails(MEMORY_LIMIT_MB, "run game.dm --eval 'recurse()'",
                        "^game.dm:2:\\d+: the recursion exceeds the limit of 10000 calls");
}

/* The second list, of 2 GiB, is refused before it is allocated. */
TEST(memory_of_running_code_is_limited)
{
    harness_write_file("game.dm", "/world/New()\n\tvar/list/first = new(1.35e8)\n\tvar/list/second = new(268435456)\n",
                       -1);
    check_command_fails(1500, "run game.dm", "^game.dm:3:\\d+: the code exceeds the limit of 3072 MiB of memory");
}

/* A search for instances counts an instruction for each unused object id, which makes the limit quick to reach. */
TEST(instructions_between_sleeps_are_limited)
{
    harness_write_file("game.dm",
                       "/datum/absent\n/world/New()\n\tvar/list/objects = list()\n"
                       "\tfor(var/i in 1 to 5000) objects += new /datum\n\tobjects = null\n"
                       "\twhile(1) for(var/datum/absent/found) break\n",
                       -1);
    check_command_fails(MEMORY_LIMIT_MB, "run game.dm",
                        "^game.dm:6:\\d+: the code exceeds the limit of 2000000000 instructions without a sleep");
}

TEST(startup_ticks_are_limited)
{
    harness_write_file("game.dm", "/proc/wait_forever()\n\twhile(1) sleep(1)\n", -1);
    check_command_fails(MEMORY_LIMIT_MB, "run game.dm --eval 'wait_forever()'",
                        "^--eval:1: the code has not finished after the limit of 100000 start-up ticks");
}
