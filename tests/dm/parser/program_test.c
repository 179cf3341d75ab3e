#include "tests/dm/parser/tree_text.h"

static struct dm_program *load_plain(const char *code)
{
    return load_code(code, (struct dm_load_options){});
}

static const struct dm_var *find_var(const struct dm_program *program, const char *path, const char *name)
{
    const struct dm_var *var = dm_type_find_var(program, dm_program_find_type(program, path),
                                                intern_string(dm_program_get_pool(program), name));
    REQUIRE(var);
    return var;
}

static const struct dm_proc *find_proc(const struct dm_program *program, const char *path, const char *name)
{
    const struct dm_proc *proc = dm_type_find_proc(program, dm_program_find_type(program, path),
                                                   intern_string(dm_program_get_pool(program), name));
    REQUIRE(proc);
    return proc;
}

TEST(var_blocks_give_their_type_and_flags_to_their_vars)
{
    g_autoptr(dm_program_type) program =
        load_plain("obj\n\tvar\n\t\ttmp/list\n\t\t\ta\n\t\tlist\n\t\tb[2]; c = 1, d\n");
    CHECK_STRING_EQUAL(format_tree(find_var(program, "/obj", "a")->node), "(var!tmp:a /list _)");
    CHECK_STRING_EQUAL(format_tree(find_var(program, "/obj", "list")->node), "(var:list _ _)");
    CHECK_STRING_EQUAL(format_tree(find_var(program, "/obj", "b")->node), "(var:b /list _ 2)");
    CHECK_INT(find_var(program, "/obj", "d")->slot, 4);
}

TEST(a_typed_var_after_a_comma_keeps_the_prefix_of_its_block)
{
    g_autoptr(dm_program_type) program = load_plain("/obj/var/mob\n\thero/a, npc/b\n\tc\n");
    CHECK_STRING_EQUAL(format_tree(find_var(program, "/obj", "b")->node), "(var:b /mob/npc _)");
    CHECK_STRING_EQUAL(format_tree(find_var(program, "/obj", "c")->node), "(var:c /mob _)");
}

TEST(an_override_may_precede_its_declaration)
{
    g_autoptr(dm_program_type) program =
        load_plain("/obj/a/v = 1\n/obj/a/f()\n/obj/f()\n/datum/var/u\n/obj/var/v\n/obj/proc/f()\n");
    CHECK_STRING_EQUAL(format_errors(program), "");
    CHECK(find_var(program, "/obj/a", "v")->declaration == find_var(program, "/obj", "v"));
    CHECK_INT(find_var(program, "/obj/a", "v")->slot, 1);
    const struct dm_proc *proc = find_proc(program, "/obj/a", "f");
    CHECK_STRING_EQUAL(proc->overridden->path, "/obj/proc/f");
    CHECK_INT(proc->overridden->overridden->location.line, 3);
}

TEST(parent_type_determines_the_subtypes)
{
    g_autoptr(dm_program_type) program =
        load_plain("/hero/parent_type = /mob\n/hero/a\n/thing\n/obj/parent_type = /obj/a\n/obj/a\n");
    CHECK(dm_type_is_subtype(dm_program_find_type(program, "/hero/a"), dm_program_find_type(program, "/atom")));
    CHECK_INT(dm_program_find_type(program, "/mob")->subtype_count, 2);
    CHECK_STRING_EQUAL(dm_program_find_type(program, "/thing")->parent->path, "/datum");
    CHECK_STRING_EQUAL(format_errors(program),
                       "test.dm:4:20: this parent_type is ignored: the type would be its own ancestor");
}

TEST(statics_are_ordered_by_the_first_mention_of_their_types)
{
    g_autoptr(dm_program_type) program =
        load_plain("#define CACHE(x) var/static/x\n/world\n/datum/a/var/static/c\nvar/e\n"
                   "/datum/var/global/d\n/world/proc/f()\n\tCACHE(a)\n\tif(1)\n\t\tCACHE(b)\n");
    const uint32_t first = dm_program_get_global_count(program) - 5;
    for (uint32_t i = 0; i < 5; i++)
        CHECK_INT(dm_program_get_global(program, first + i)->name[0], 'a' + i);
    CHECK(dm_program_get_global(program, first)->proc == find_proc(program, "/world", "f"));
}

TEST(proc_headers_have_operators_parameters_and_return_types)
{
    g_autoptr(dm_program_type) program =
        load_plain("/a\n\tproc/operator[]=(i, v)\n\tproc/operator/(v) as /a\n\tproc/operator\"\"()\n"
                   "\tverb/v(var/mob/m as mob in view(), l[], n = 1, ...)\n");
    CHECK_STRING_EQUAL(format_errors(program), "");
    CHECK_INT(find_proc(program, "/a", "operator[]=")->parameters->child_count, 2);
    CHECK_INT(find_proc(program, "/a", "operator/")->location.line, 3);
    CHECK_INT(find_proc(program, "/a", "operator\"\"")->location.line, 4);
    CHECK_STRING_EQUAL(format_tree(find_proc(program, "/a", "v")->parameters),
                       "(vars (var!as1:m /mob _ (call view)) (var:l /list _) (var:n _ 1))");
}

TEST(a_declaration_from_a_macro_is_located_at_its_use)
{
    g_autoptr(dm_program_type) program =
        load_plain("#define HAT 6\n#define MAKE(x) /obj/var/v = -x; /obj/proc/f() {}\n\nMAKE(HAT)\n");
    const struct dm_node *node = find_var(program, "/obj", "v")->node;
    CHECK_INT(node->location.line, 4);
    CHECK_INT(find_proc(program, "/obj", "f")->location.line, 4);
    CHECK(!node->children[1]->macro_name);
    CHECK_STRING_EQUAL(node->children[1]->children[0]->macro_name, "HAT");
}

TEST(a_bad_body_fails_only_its_proc)
{
    g_autoptr(dm_program_type) program =
        load_plain("/proc/a()\n\tf(1\n/proc/b()\n\tx = \"text\n/proc/c()\n\tg(\n/proc/d()\n\treturn 1\n");
    CHECK_STRING_EQUAL(format_errors(program), "");
    CHECK_STRING_EQUAL(format_body(program, "a"), "test.dm:2:4: a ) is missing");
    CHECK_STRING_EQUAL(format_body(program, "b"), "test.dm:4:6: this string has no closing \"");
    CHECK_STRING_EQUAL(format_body(program, "d"), "(return 1)");
}

TEST(a_bad_declaration_is_an_error_and_the_next_one_is_read)
{
    g_autoptr(dm_program_type) program =
        load_plain("/obj/var/a = 1 2\n/obj/var/b\n/obj/x/var/b\n/obj/c = 1\n/obj/f()\n");
    CHECK_STRING_EQUAL(format_errors(program), "test.dm:1:16: unexpected text after the end of the value\n"
                                               "test.dm:4:6: the var c is not declared for this type\n"
                                               "test.dm:3:12: the var b is already declared\n"
                                               "test.dm:5:6: the proc f is not declared for this type");
}

TEST(a_project_may_declare_a_name_that_a_prelude_has)
{
    const struct dm_prelude prelude = {"built-in", "/proc/sign(x)\n/atom/var/pixloc\n/matrix/var/a\n"};
    g_autoptr(dm_program_type) program =
        load_code("/proc/sign(x) return 1\n/obj/var/pixloc\nvar/const/UP = 3\n/datum/var/a\n",
                  (struct dm_load_options){.preludes = &prelude, .prelude_count = 1});
    CHECK_STRING_EQUAL(format_errors(program), "");
    CHECK_STRING_EQUAL(format_body(program, "sign"), "(return 1)");
    CHECK_STRING_EQUAL(format_tree(find_var(program, "", "UP")->node->children[1]), "3");
}

TEST(the_last_include_sees_defines_and_not_ignored_macros)
{
    static char define[] = "GIVEN=2";
    static char ignored[] = "NATIVE";
    g_autoptr(dm_program_type) program =
        load_code("#define NATIVE 1\n#define OWN 3\n",
                  (struct dm_load_options){.last_include =
                                               harness_write_file("last.dm", "/proc/main() f(GIVEN, NATIVE, OWN)", -1),
                                           .defines = (char *[]){define, nullptr},
                                           .ignored_macros = (char *[]){ignored, nullptr}});
    CHECK_STRING_EQUAL(format_body(program, "main"), "(call f 2 NATIVE 3)");
}

TEST(maps_skins_and_resource_directories_are_listed)
{
    const char *map = harness_write_file("art/m.dmm", "", -1);
    const char *skin = harness_write_file("s.dmf", "", -1);
    g_autoptr(dm_program_type) program =
        load_plain("#define FILE_DIR \"art\"\n#include \"art\\M.dmm\"\n#include \"missing.dmm\"\n#include \"s.dmf\"\n");
    CHECK_STRING_EQUAL(format_errors(program), "");
    CHECK_STRING_EQUAL(dm_program_get_maps(program)[0], map);
    CHECK_STRING_EQUAL(dm_program_get_skins(program)[0], skin);
    CHECK_STRING_EQUAL(dm_program_get_file_dirs(program)[0], harness_get_temp_path("art"));
}

TEST(pragma_multiple_allows_a_second_include)
{
    harness_write_file("part.dm", "#pragma multiple\n/obj/NAME\n", -1);
    g_autoptr(dm_program_type) program =
        load_plain("#define NAME a\n#include \"part.dm\"\n#define NAME b\n#include \"part.dm\"\n");
    CHECK_INT(dm_program_find_type(program, "/obj")->subtype_count, 2);
}

TEST(a_script_uses_the_macros_of_the_project)
{
    g_autoptr(dm_program_type) program = load_plain("#define N 3\n");
    g_autoptr(arena_type) arena = arena_create();
    g_autoptr(GError) error = nullptr;
    CHECK_STRING_EQUAL(format_tree(dm_program_parse_statements(program, "a = N; if(a)\n  b", "--eval", arena, nullptr)),
                       "(block (= a 3) (if a (block b) _))");
    CHECK(!dm_program_parse_statements(program, "a\nb = ,", "--eval", arena, &error));
    CHECK_STRING_EQUAL(error->message, "--eval:2:5: expected a value, not `,`");
}
