/* Minimized fuzzer findings outside the parsers, with their expected output. */
#include "tests/commands/program.h"

TEST(empty_maptext_and_particles_are_explained)
{
    harness_write_file("s.yaml",
                       "atoms:\n"
                       "- {id: a, x: 0, y: 9, maptext: '<b>'}\n"
                       "- {id: b, x: 0, y: 9, particles: {count: 0}}\n",
                       -1);
    CHECK_REGEX(program_run("why s.yaml a:maptext").out,
                "is hidden.*[Tt]he maptext \\(s.yaml:2\\) has nothing to show");
    CHECK_REGEX(program_run("why s.yaml b:particles").out, "is hidden.*[Nn]o particle of the set \\(s.yaml:3\\) shows");
}
