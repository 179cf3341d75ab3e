#include "tests/support/harness.h"

#include <CUnit/Basic.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct registration {
    const char *file, *name;
    void (*test)(void);
};

static GArray *registrations;
static GStringChunk *paths;
static char *temp_directory;

void harness_register_test(const char *file, const char *name, void (*test)(void))
{
    if (!registrations)
        registrations = g_array_new(FALSE, FALSE, sizeof(struct registration));
    const struct registration registration = {file, name, test};
    g_array_append_val(registrations, registration);
}

bool harness_check_condition(bool is_true, const char *description, const char *file, int line)
{
    CU_assertImplementation(is_true, (unsigned)line, description, file, "", CU_FALSE);
    return is_true;
}

void harness_abort_test(const char *description, const char *file, int line)
{
    CU_assertImplementation(CU_FALSE, (unsigned)line, description, file, "", CU_TRUE);
    abort();
}

bool harness_check_int(int64_t actual, int64_t expected, const char *description, const char *file, int line)
{
    if (actual == expected)
        return harness_check_condition(true, description, file, line);
    g_autofree char *message = g_strdup_printf("%s is %" PRId64 " (%#" PRIx64 "), not %" PRId64 " (%#" PRIx64 ")",
                                               description, actual, (uint64_t)actual, expected, (uint64_t)expected);
    return harness_check_condition(false, message, file, line);
}

bool harness_check_float(double actual, double expected, const char *description, const char *file, int line)
{
    if (actual == expected)
        return harness_check_condition(true, description, file, line);
    g_autofree char *message = g_strdup_printf("%s is %.17g, not %.17g", description, actual, expected);
    return harness_check_condition(false, message, file, line);
}

bool harness_check_string(const char *actual, const char *expected, const char *description, const char *file, int line)
{
    g_autofree char *message = g_strdup_printf("%s is \"%s\", not \"%s\"", description, actual ? actual : "NULL",
                                               expected ? expected : "NULL");
    return harness_check_condition(g_strcmp0(actual, expected) == 0, message, file, line);
}

bool harness_check_regex(const char *actual, const char *pattern, const char *description, const char *file, int line)
{
    g_autofree char *message =
        g_strdup_printf("%s is \"%s\", without /%s/", description, actual ? actual : "NULL", pattern);
    return harness_check_condition(actual && g_regex_match_simple(pattern, actual, 0, 0), message, file, line);
}

static const char *intern_path(const char *directory, const char *name)
{
    g_autofree char *path = g_build_filename(directory, name, nullptr);
    return g_string_chunk_insert(paths, path);
}

const char *harness_get_temp_path(const char *name)
{
    if (!temp_directory)
        temp_directory = g_dir_make_tmp("spritescope-test-XXXXXX", nullptr);
    REQUIRE(temp_directory);
    return intern_path(temp_directory, name);
}

const char *harness_write_file(const char *name, const void *bytes, gssize length)
{
    const char *path = harness_get_temp_path(name);
    g_autofree char *directory = g_path_get_dirname(path);
    REQUIRE(g_mkdir_with_parents(directory, 0700) == 0);
    remove(path); /* GLib does not truncate what it writes in place */
    REQUIRE(g_file_set_contents_full(path, bytes, length, G_FILE_SET_CONTENTS_NONE, 0600, nullptr));
    return path;
}

const char *harness_get_source_path(const char *name)
{
    const char *root = g_getenv("SPRITESCOPE_SOURCE");
    return intern_path(root ? root : ".", name);
}

const char *harness_get_data_path(const char *name)
{
    const char *root = g_getenv("SPRITESCOPE_DATA");
    const char *path = root ? intern_path(root, name) : nullptr;
    if (path && g_file_test(path, G_FILE_TEST_EXISTS))
        return path;
    printf("skipped %s: no %s in $SPRITESCOPE_DATA\n", CU_get_current_test()->pName, name);
    return nullptr;
}

static int remove_entry(const char *path, [[maybe_unused]] const struct stat *status, [[maybe_unused]] int kind,
                        [[maybe_unused]] struct FTW *walk)
{
    return remove(path);
}

static void remove_temp_directory(void)
{
    enum { MAX_OPEN_DIRECTORIES = 16 };
    if (temp_directory)
        nftw(temp_directory, remove_entry, MAX_OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
    g_clear_pointer(&temp_directory, g_free);
}

int main(int argc, char **argv)
{
    if (!registrations || CU_initialize_registry() != CUE_SUCCESS)
        return EXIT_FAILURE;
    paths = g_string_chunk_new(1024);
    for (guint i = 0; i < registrations->len; i++) {
        const struct registration *entry = &g_array_index(registrations, struct registration, i);
        if (argc > 1 && !strstr(entry->name, argv[1]))
            continue;
        CU_pSuite suite = CU_get_suite(entry->file);
        if (!suite)
            suite = CU_add_suite_with_setup_and_teardown(entry->file, nullptr, nullptr, nullptr, remove_temp_directory);
        CU_add_test(suite, entry->name, entry->test);
    }
    CU_basic_set_mode(CU_BRM_NORMAL);
    CU_basic_run_tests();
    const bool passed = CU_get_number_of_failures() == 0 && CU_get_number_of_tests_run() > 0;
    CU_cleanup_registry();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
