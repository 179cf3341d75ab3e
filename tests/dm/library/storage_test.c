#include "tests/dm/fixture.h"

static const char node_type[] = "/datum/node\n\tvar/label = \"none\"\n\tvar/datum/node/next\n\tvar/tmp/cache\n";

TEST(a_savefile_keeps_its_values_after_it_is_closed)
{
    CHECK_DM_STATEMENTS(
        "var/savefile/F = new(\"a.sav\")\nF[\"a b/c=\"] << list(1.5, \"x,\\\"\\n\" = list(null), /datum)\n"
        "F = null\nF = new(\"A.SAV\")\nvar/list/L = F[\"a b/c=\"]\n"
        "world.log << json_encode(list(L[1], L[2], L[L[2]], L[3] == /datum))",
        "[1.5,\"x,\\\"\\n\",[null],1]");
}

TEST(a_savefile_buffer_is_read_in_order)
{
    CHECK_DM_STATEMENTS("var/savefile/F = new\nF.cd = \"list\"\nF << 1\nF << \"two\"\nF.eof = 0\nvar/value\n"
                        "while(!F.eof)\n\tF >> value\n\tworld.log << value",
                        "1\ntwo");
}

TEST(write_skips_tmp_vars_and_initial_values)
{
    CHECK_STRING_EQUAL(
        run_dm_statements(node_type,
                          "var/datum/node/N = new\nN.cache = 1\nN.next = new\nN.next.label = \"b\"\n"
                          "var/savefile/F = new\nF[\"n\"] << N\nworld.log << json_encode(F.ExportText(\"n/.0\"))"),
        "\"\\ntype = /datum/node\\nnext = object(\\\".0\\\")\\n\\t.0\\n\\t\\ttype = /datum/node\\n\\t\\tlabel = "
        "\\\"b\\\"\\n\"");
}

TEST(a_cycle_of_objects_survives_export_and_import)
{
    CHECK_STRING_EQUAL(run_dm_statements(node_type,
                                         "var/datum/node/N = new\nN.next = new\nN.next.next = N\n"
                                         "var/savefile/F = new\nvar/savefile/G = new\nF[\"n\"] << N\n"
                                         "G.ImportText(\"copy\", F.ExportText())\nvar/datum/node/M = G[\"copy/n\"]\n"
                                         "world.log << \"[M != N] [M.next != M] [M.next.next == M]\""),
                       "1 1 1");
}

TEST(the_dir_list_adds_renames_and_removes_directories)
{
    CHECK_DM_STATEMENTS(
        "var/savefile/F = new\nF[\"a\"] = 1\nF[\"b\"] = 2\nF.dir += \"c\"\nF.dir -= \"b\"\nF.dir[1] = \"z\"\n"
        "world.log << json_encode(list(F.dir, F[\"z\"]))",
        "[[\"z\",\"c\"],1]");
}

TEST(saving_a_list_that_contains_itself_is_a_runtime_error)
{
    CHECK_DM_STATEMENTS("var/list/L = list(1)\nL[1] = L\nvar/savefile/F = new\nF << L",
                        "error: the values in a savefile are nested more than 200 levels deep");
}

TEST(a_binary_savefile_is_reported_as_not_implemented)
{
    harness_write_file("a.sav", "\x14\0\0\0", 4);
    CHECK_DM_STATEMENTS("new /savefile(\"a.sav\")",
                        "error: cannot open the savefile a.sav: BYOND's binary format is not implemented");
}

TEST(a_database_can_be_copied_and_queried)
{
    CHECK_DM_STATEMENTS(
        "var/database/D = new(\"a.db\")\nvar/database/query/Q = new(\"CREATE TABLE t (id INT, name TEXT)\")\n"
        "Q.Execute(D)\nQ.Add(\"INSERT INTO t VALUES (?, ?), (2, NULL)\", 1, \"it's\")\nQ.Execute()\n"
        "world.log << Q.RowsAffected()\nfcopy(\"a.db\", \"b.db\")\nQ.Add(\"SELECT * FROM t\")\nQ.Execute(\"b.db\")\n"
        "while(Q.NextRow())\n\tworld.log << json_encode(Q.GetRowData())",
        "2\n{\"id\":1,\"name\":\"it's\"}\n{\"id\":2,\"name\":null}");
}

TEST(add_starts_a_new_query_after_close)
{
    CHECK_DM_STATEMENTS("var/database/query/Q = new(\"SELECT 1\")\nQ.Execute(\"a.db\")\nQ.Close()\nQ.Add(\"SELECT\")\n"
                        "Q.Add(\"?\", 2)\nQ.Execute()\nQ.NextRow()\nworld.log << Q.GetColumn(0)",
                        "2");
}

TEST(an_endless_query_exceeds_the_instruction_limit)
{
    const char *source =
        "/proc/main()\n\tvar/database/query/Q = new(\"WITH r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) "
        "SELECT count(*) FROM r\")\n\tQ.Execute(\"a.db\")\n";
    CHECK_REGEX(run_dm_with_options(source, (struct dm_vm_options){.max_instructions = 1000000})->fatal_error,
                "instructions");
}

TEST(mysql_connection_never_opens)
{
    CHECK_DM_STATEMENTS("var/connection = _dm_db_new_con()\n_dm_db_connect(connection, \"dbi:mysql:game\")\n"
                        "world.log << \"[_dm_db_is_connected(connection)] [_dm_db_error_msg(connection)]\"",
                        "0 the sandbox has no network");
}
