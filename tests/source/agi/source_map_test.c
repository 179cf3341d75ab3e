/* Tests the disassembler, and the mapping from bytecode to a game's source code. */
#include "tests/commands/program.h"
#include "tests/source/agi/agi_fixture.h"

#include <string.h>

#define ENTRY_CODE "animate.obj 1; set.view 1 1; position 1 52 104; draw 1; assignv 30 31; addn 30 7; print 1;"
#define CYCLE_CODE "if not isset 40 or said 1 2 0 lessn 30 3 or { increment 31 }|Hi"

/* The source of logic 1, with `position_x` as an operand on line 11. */
static char *format_source(int position_x)
{
    return g_strdup_printf("\xEF\xBB\xBF#include \"Defines.txt\"\r\n"
                           "#define guard o1 [ a comment\r\n"
                           "/* draw(guard);\r\n"
                           "*/\r\n"
                           "if (new_room) {\r\n"
                           "  v255 = 2; draw.pic(v255);\r\n"
                           "  show.pic();\r\n"
                           "  accept.input(); // erase(guard);\r\n"
                           "  animate.obj(guard);\r\n"
                           "  set.view(guard, 1);\r\n"
                           "  position(guard, %d, 104);\r\n"
                           "  draw(guard);\r\n"
                           "  coins = v31 + 7;\r\n"
                           "  print(\"H\"\r\n"
                           "        \"i\");\r\n"
                           "}\r\n"
                           "if (!f40 && (said(\"look\") || coins < 3)) { v31++; }\r\n"
                           "return();\r\n",
                           position_x);
}

static void write_game_with_source(const char *path, int position_x)
{
    g_autofree char *source = format_source(position_x);
    g_autofree char *directory = g_path_get_dirname(path);
    g_autofree char *defines_path = g_build_filename(directory, "defines.txt", nullptr);
    test_agi_write_game(&(struct agi_game_spec){.entry_code = ENTRY_CODE, .cycle_code = CYCLE_CODE, .picture = 2});
    harness_write_file(defines_path, "#define new_room f5\n#define coins v30\n#include \"defines.txt\"", -1);
    harness_write_file(path, source, -1);
}

TEST(disassembly_spells_operands_and_marks_the_origin)
{
    test_agi_write_game(&(struct agi_game_spec){.entry_code = ENTRY_CODE, .cycle_code = CYCLE_CODE});
    const char *listing = program_run("disassemble game 'logic 1, byte 21, position'").out;
    CHECK_REGEX(listing, "^logic 1\n +2  if \\(isset\\(f5\\)\\) else goto 34\n");
    CHECK_REGEX(listing, "\n> +20  position\\(o1, 52, 104\\)\n");
    CHECK_REGEX(listing, "assignv\\(v30, v31\\)\n.*addn\\(v30, 7\\)\n.*print\\(\"Hi\"\\)\n");
    CHECK_REGEX(listing, "if \\(!isset\\(f40\\) && \\(said\\(\"look\"\\) \\|\\| lessn\\(v30, 3\\)\\)\\) else goto");
}

TEST(disassembly_lists_picture_commands)
{
    test_agi_write_game(&(struct agi_game_spec){});
    CHECK_REGEX(program_run("disassemble game picture2").out, "\n +12  F8 fill 50 80\n +15  FF end\n$");
    CHECK_REGEX(program_run("disassemble game picture2 --json").out, "\"byte\": ?12, ?\"text\": ?\"F8 fill 50 80\"");
}

TEST(disassembly_of_an_invalid_resource_reports_error)
{
    test_agi_write_game(&(struct agi_game_spec){.logic_2_code = "increment 30; 200"});
    CHECK_REGEX(program_run("disassemble game 2").out, "increment\\(v30\\)\n +4  \\(invalid instruction\\)\n$");
    CHECK_REGEX(program_run("disassemble game 9").err, "logic 9 is not in the game");
    CHECK_REGEX(program_run("disassemble game view1").err, "'view1' is not a resource");
    CHECK_REGEX(program_run("disassemble tour 1").err, "not an AGI game");
}

TEST(origin_cites_the_matching_source_line)
{
    write_game_with_source("game/src/logic1.txt", 52);
    CHECK_REGEX(program_run("why game o1 --frame 1").out, "src/logic1.txt:11, logic 1, byte 20, position");
}

TEST(source_names_select_objects_and_variables)
{
    write_game_with_source("game/src/logic1.txt", 52);
    CHECK_REGEX(program_run("why game guard --frame 1").out, "^o1 \\(guard\\) is hidden");
    CHECK_REGEX(program_run("find game 'coins == 7' --frame 1 --json").out, "\"value\": ?\"7\"");
    CHECK_REGEX(program_run("disassemble game 1").out, "addn\\(coins, 7\\)  src/logic1.txt:13");
}

TEST(winagi_project_names_the_source_file)
{
    write_game_with_source("game/Code/Hall.lgc", 52);
    harness_write_file("game/game.wag", "# project\r\n[General]\r\n   ResDir = code\r\n[Logic1]\r\n   ID = Hall\r\n",
                       -1);
    CHECK_REGEX(program_run("why game o1 --frame 1").out, "Code/Hall.lgc:11,");
}

TEST(source_that_differs_from_bytecode_is_reported_and_not_cited)
{
    write_game_with_source("game/src/logic1.txt", 53);
    const char *answer = program_run("why game o1 --frame 1").out;
    CHECK_REGEX(answer, "logic 1, byte 20, position; src/logic1.txt does not match the bytecode");
    CHECK(!strstr(answer, "guard"));
    CHECK_REGEX(program_run("disassemble game 1").out, "^logic 1: its source differs .* at src/logic1.txt:11\n");
}

TEST(why_merges_picture_commands_and_puts_the_fix_first)
{
    /* Three vertical lines of priority 12 across ego. */
    static const uint8_t picture[] = {0xF2, 12, 0xF4, 50, 0, 150, 0xF4, 51, 0, 150, 0xF4, 52, 0, 150, 0xFF};
    test_agi_write_game(&(struct agi_game_spec){.entry_code = AGI_TEST_OBJECTS,
                                                .picture_1 = {.data = picture, .size = sizeof picture}});
    const char *answer = program_run("why game ego --frame 1").out;
    CHECK_REGEX(answer, "^o0 is partly hidden.*\nFix 1: ");
    CHECK_REGEX(answer, "\n30 .*behind the picture.*\n.*\n.*2 other commands hid the rest.*\n$");
}
