/* Lists and alists, as DM code sees them. */
#include "tests/dm/fixture.h"

/* Runs `statements`, and returns the JSON of the list L that they declare. */
static const char *get_list_json(const char *statements)
{
    g_autofree char *all = g_strconcat(statements, "\nworld.log << json_encode(L)", nullptr);
    return run_dm_statements("", all);
}

TEST(adding_a_list_copies_its_associated_values)
{
    CHECK_DM_VALUE("list(\"x\" = 1) + list(\"y\" = 2)", "{\"x\":1,\"y\":2}");
    CHECK_DM_VALUE("(list(\"x\" = 1) + list(\"x\"))[\"x\"]", "1");
}

TEST(subtraction_removes_the_last_occurrence_of_each_item)
{
    CHECK_DM_VALUE("list(4, 5, 4, 6) - 4", "[4,5,6]");
    CHECK_DM_VALUE("list(1, 2, 1, 3, 1) - list(1, 1, 7, 7, 7, 7, 7, 7, 7, 7)", "[1,2,3]");
}

TEST(set_operators_keep_the_order_of_the_left_operand)
{
    CHECK_DM_VALUE("list(3, 1) | list(2, 1, 2)", "[3,1,2]");
    CHECK_DM_VALUE("list(3, 1, 2) & list(2, 3)", "[3,2]");
    CHECK_DM_VALUE("list(3, 1) ^ list(2, 1)", "[3,2]");
}

TEST(a_list_can_be_an_operand_of_its_own_assignment)
{
    CHECK_STRING_EQUAL(get_list_json("var/list/L = list(1, 2)\nL += L"), "[1,2,1,2]");
    CHECK_STRING_EQUAL(get_list_json("var/list/L = list(1, 2)\nL -= L"), "[]");
    CHECK_STRING_EQUAL(get_list_json("var/list/L = list(1, 2)\nL.Insert(2, L)"), "[1,1,2,2]");
}

TEST(a_list_is_no_longer_associative_after_its_last_key_is_removed)
{
    CHECK_STRING_EQUAL(get_list_json("var/list/L = list(\"x\" = 1, \"y\")\nL -= \"x\""), "[\"y\"]");
}

TEST(swap_keeps_associated_values)
{
    CHECK_STRING_EQUAL(get_list_json("var/list/L = list(x = 1, y = 2)\nL.Swap(1, 2)"), "{\"y\":2,\"x\":1}");
}

TEST(splice_replaces_a_range)
{
    CHECK_STRING_EQUAL(get_list_json("var/list/L = list(1, 2, 3, 4)\nL.Splice(2, -1, 7, list(8, 9))"), "[1,7,8,9,4]");
}

TEST(an_index_out_of_bounds_is_an_error)
{
    CHECK_DM_VALUE("list(1)[2]", "error: list index out of bounds");
    CHECK_DM_VALUE("list(1).Copy(1, 5)", "error: list index out of bounds");
    CHECK_DM_VALUE("list(1).Insert(3, 0)", "error: list index out of bounds");
}

TEST(an_alist_has_unique_keys_of_any_kind)
{
    CHECK_DM_VALUE("alist(5 = \"five\")[5]", "\"five\"");
    CHECK_DM_VALUE("alist(x = 1) + alist(x = 2, y = 3)", "{\"x\":1,\"y\":3}");
    CHECK_DM_VALUE("alist(x = 1, y = 2) ~= alist(y = 2, x = 1)", "1");
}

TEST(negative_zero_equals_zero_in_a_list)
{
    CHECK_DM_STATEMENTS("var/zero = 0\nzero *= -1\nworld.log << (zero in list(0))\nworld.log << alist(0 = 7)[zero]",
                        "1\n7");
}

/* The reference counts occurrences in a second list, by index, so it needs no search. */
TEST(random_changes_keep_the_index_of_a_long_list_consistent)
{
    CHECK_DM_STATEMENTS("rand_seed(1)\n"
                        "var/list/L = list()\n"
                        "var/list/counts = new /list(200)\n"
                        "var/mismatch_count = 0\n"
                        "for(var/round in 1 to 20000)\n"
                        "\tvar/item = rand(1, 200)\n"
                        "\tvar/index = rand(1, max(L.len, 1))\n"
                        "\tswitch(L.len < 60 ? 1 : rand(1, 200))\n"
                        "\t\tif(1 to 90)\n"
                        "\t\t\tL.Insert(index, item)\n"
                        "\t\t\tcounts[item]++\n"
                        "\t\tif(91 to 150)\n"
                        "\t\t\tcounts[item] -= L.Remove(item)\n"
                        "\t\tif(151 to 199)\n"
                        "\t\t\tcounts[L[1]]--\n"
                        "\t\t\tL.Cut(1, 2)\n"
                        "\t\telse\n"
                        "\t\t\tcounts[L[index]]--\n"
                        "\t\t\tL[index] = item\n"
                        "\t\t\tcounts[item]++\n"
                        "\titem = rand(1, 200)\n"
                        "\tmismatch_count += (item in L) != (counts[item] > 0)\n"
                        "world.log << mismatch_count",
                        "0");
}

/* With a linear search or removal, this would exceed the instruction limit a hundred times over. */
TEST(sets_and_queues_take_linear_work)
{
    const struct dm_test_result *result = run_dm_with_options("/proc/main()\n"
                                                              "\tvar/list/L = list()\n"
                                                              "\tfor(var/i in 1 to 100000)\n"
                                                              "\t\tL |= i\n"
                                                              "\tfor(var/i in 1 to 50000)\n"
                                                              "\t\tL -= i\n"
                                                              "\twhile(L.len > 1)\n"
                                                              "\t\tL.Cut(1, 2)\n"
                                                              "\tworld.log << L[1]\n",
                                                              (struct dm_vm_options){.max_instructions = 5000000});
    CHECK_STRING_EQUAL(result->log, "100000");
}

TEST(values_procs_skip_or_cut_values_that_are_not_numbers)
{
    CHECK_DM_VALUE("values_sum(list(x = 2, y = \"3\", z = 4))", "6");
    CHECK_DM_VALUE("values_dot(list(x = 2, y = 3), list(y = 5))", "15");
    CHECK_STRING_EQUAL(get_list_json("var/list/L = list(x = 1, y = \"0\", z = 3)\nvalues_cut_over(L, 1)"), "{\"x\":1}");
}
