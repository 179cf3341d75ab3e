/* The lifetime of objects, their vars and refs, and the memory limit. */
#include "tests/dm/fixture.h"

static const char node_type[] = "/datum/node\n"
                                "\tvar/next\n"
                                "\tvar/weight = 3\n"
                                "\tvar/static/total = 8\n"
                                "/datum/node/logged/Del()\n"
                                "\tworld.log << \"Del\"\n"
                                "\t..()\n"
                                "/datum/node/pooled/Del()\n"
                                "\tweight++\n"
                                "var/datum/node/saved\n";

#define CHECK_WITH_NODES(statements, expected) CHECK_STRING_EQUAL(run_dm_statements(node_type, statements), expected)

TEST(writing_a_var_does_not_change_other_instances)
{
    CHECK_WITH_NODES("var/datum/node/a = new\nvar/datum/node/b = new\na.weight = 5\nb.next = 1\n"
                     "world.log << json_encode(list(a.weight, a.next, b.weight, b.next))",
                     "[5,null,3,1]");
}

TEST(del_clears_every_reference)
{
    CHECK_WITH_NODES("var/datum/node/a = new\nvar/datum/node/b = new\nb.next = a\nsaved = a\n"
                     "var/list/items = list(a, 1)\nvar/list/values = list(x = a)\ndel a\n"
                     "world.log << json_encode(list(a, b.next, saved, items, values))",
                     "[null,null,null,[null,1],{\"x\":null}]");
}

TEST(del_clears_references_that_are_far_from_the_object_the_stack_and_the_globals)
{
    CHECK_WITH_NODES(
        "for(var/i in 1 to 2)\n\tvar/datum/node/a = new\n\tvar/datum/node/b = new\n\tb.next = a\n"
        "\tsaved = list(list(list(list(a, b, x = a))))\n\tb = null\n\tdel a\n"
        "\tvar/list/items = saved[1][1][1]\n\tworld.log << json_encode(list(items[1], items[2]:next, items[\"x\"]))",
        "[null,null,null]\n[null,null,null]");
}

TEST(repeated_del_does_not_search_the_entire_heap_each_time)
{
    const char *source = "/datum/node\n\tvar/next\n"
                         "var/list/registry = list(list(list(list())))\n"
                         "/proc/register()\n\tregistry[1][1][1] += new /datum/node\n"
                         "/proc/delete_last()\n\tvar/last = registry[1][1][1][length(registry[1][1][1])]\n\tdel last\n"
                         "/proc/main()\n\tvar/list/others = list()\n"
                         "\tfor(var/i in 1 to 10000)\n\t\tothers += list(list())\n"
                         "\tfor(var/i in 1 to 200)\n\t\tregister()\n\t\tdelete_last()\n";
    CHECK_STRING_EQUAL(run_dm_with_options(source, (struct dm_vm_options){.max_instructions = 3000000})->fatal_error,
                       "");
}

TEST(an_unreferenced_object_gets_one_call_of_del)
{
    CHECK_WITH_NODES("saved = new /datum/node/logged\nworld.log << \"before\"\nsaved = null\nsleep(1)\n"
                     "world.log << \"after\"",
                     "before\nDel\nafter");
}

TEST(del_without_the_parent_call_keeps_the_object)
{
    CHECK_WITH_NODES("saved = new /datum/node/pooled\nvar/a = saved\nvar/b = saved\ndel a\ndel b\n"
                     "world.log << saved.weight",
                     "5");
}

TEST(a_tag_keeps_its_object_alive)
{
    CHECK_WITH_NODES("saved = new /datum/node/logged\nsaved.tag = \"first\"\nsaved = null\nsleep(1)\n"
                     "saved = locate(\"first\")\nworld.log << saved.weight",
                     "3");
}

TEST(freeing_a_long_chain_does_not_overflow_the_stack)
{
    CHECK_WITH_NODES("saved = new /datum/node/logged\nfor(var/i in 1 to 200000)\n\tvar/datum/node/head = new\n"
                     "\thead.next = list(saved)\n\tsaved = head\nsaved = null\nsleep(1)",
                     "Del");
}

TEST(a_ref_has_the_type_byte_and_locates_its_value)
{
    CHECK_REGEX(evaluate_dm("ref(list())"), "^\"\\[0xf[0-9a-f]{6}\\]\"$");
    CHECK_REGEX(evaluate_dm("ref(new /datum)"), "^\"\\[0x21[0-9a-f]{6}\\]\"$");
    CHECK_WITH_NODES("saved = new\nfor(var/value in list(saved, list(), \"text\", /datum, /proc/main))\n"
                     "\tASSERT(locate(ref(value)) == value)\nvar/text = ref(saved)\ndel saved\n"
                     "world.log << isnull(locate(text))",
                     "1");
}

TEST(the_vars_list_reads_and_writes_vars)
{
    CHECK_WITH_NODES("saved = new\nsaved.vars[\"weight\"] = saved.vars[\"total\"]\nworld.log << saved.weight\n"
                     "world.log << saved.vars.Join(\",\")",
                     "8\nnext,weight,total,tag,type,parent_type,vars");
    CHECK_WITH_NODES("saved = new\nsaved.vars[\"height\"] = 1", "error: undefined variable /datum/node/var/height");
}

TEST(typesof_lists_subtypes_and_procs)
{
    CHECK_WITH_NODES("world.log << jointext(typesof(/datum/node), \" \")",
                     "/datum/node /datum/node/logged /datum/node/pooled");
    CHECK_STRING_EQUAL(run_dm_statements("/datum/a/proc/first()\n/datum/a/verb/second()\n/datum/a/first()",
                                         "world.log << jointext(typesof(/datum/a/proc), \" \")"),
                       "/datum/a/proc/first");
}

static const char *get_memory_error(const char *statements)
{
    g_autofree char *source = g_strconcat("/proc/main()\n\t", statements, "\n", nullptr);
    return run_dm_with_options(source, (struct dm_vm_options){.max_memory = 8 << 20})->fatal_error;
}

TEST(growing_values_stop_at_the_memory_limit)
{
    CHECK_REGEX(get_memory_error("var/text = \"x\"\n\tfor()\n\t\ttext += text"), "memory");
    CHECK_REGEX(get_memory_error("var/list/L = list(1)\n\tfor()\n\t\tL += L"), "memory");
    CHECK_REGEX(get_memory_error("var/list/L = new /list(1000, 1000, 1000)"), "memory");
    CHECK_REGEX(get_memory_error("var/list/L\n\tfor(var/i in 1 to 60)\n\t\tL = list(L, L)\n\tjson_encode(L)"),
                "memory");
}

TEST(freed_values_do_not_count_against_the_memory_limit)
{
    CHECK_STRING_EQUAL(get_memory_error("var/L\n\tfor(var/i in 1 to 200000)\n\t\tL = list(\"[i]\" = new /datum)"), "");
}

TEST(a_type_reads_as_its_initial_values)
{
    CHECK_WITH_NODES("var/path = /datum/node\nworld.log << json_encode(list(path:weight, path:height))", "[3,null]");
}

TEST(a_callee_has_the_name_of_its_proc)
{
    CHECK_DM_VALUE("callee.name", "\"main\"");
}
