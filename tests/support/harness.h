/* Shared code of the CUnit programs: main, test registration, assertions that print the actual
 * value, and temporary files. Each test file is a suite. A command-line argument selects the tests
 * whose names contain it. */
#pragma once

#include <CUnit/CUnit.h>
#include <glib.h>
#include <stdint.h>

#define TEST(name)                                         \
    static void name(void);                                \
    [[gnu::constructor]] static void register_##name(void) \
    {                                                      \
        harness_register_test(__FILE__, #name, name);      \
    }                                                      \
    static void name(void)

#define CHECK(condition) harness_check_condition((condition), #condition, __FILE__, __LINE__)
/* Aborts the test if `condition` is false. */
#define REQUIRE(condition) \
    ((condition) ? (void)harness_check_condition(true, "", "", 0) : harness_abort_test(#condition, __FILE__, __LINE__))
#define REQUIRE_NO_ERROR(error) ((error) ? harness_abort_test((error)->message, __FILE__, __LINE__) : (void)0)
/* Fails to compile for a floating-point `value`, which the cast would truncate. */
#define HARNESS_TO_INTEGER(value) ((int64_t)_Generic((value), float: (void)0, double: (void)0, default: (value)))
#define CHECK_INT(actual, expected) \
    harness_check_int(HARNESS_TO_INTEGER(actual), HARNESS_TO_INTEGER(expected), #actual, __FILE__, __LINE__)
/* Checks for exact equality. */
#define CHECK_FLOAT(actual, expected) harness_check_float((actual), (expected), #actual, __FILE__, __LINE__)
#define CHECK_STRING_EQUAL(actual, expected) harness_check_string((actual), (expected), #actual, __FILE__, __LINE__)
/* Checks that the regular expression `pattern` matches somewhere in `actual`. */
#define CHECK_REGEX(actual, pattern) harness_check_regex((actual), (pattern), #actual, __FILE__, __LINE__)

void harness_register_test(const char *file, const char *name, void (*test)(void));
bool harness_check_condition(bool is_true, const char *description, const char *file, int line);
[[noreturn]] void harness_abort_test(const char *description, const char *file, int line);
bool harness_check_int(int64_t actual, int64_t expected, const char *description, const char *file, int line);
bool harness_check_float(double actual, double expected, const char *description, const char *file, int line);
bool harness_check_string(const char *actual, const char *expected, const char *description, const char *file,
                          int line);
bool harness_check_regex(const char *actual, const char *pattern, const char *description, const char *file, int line);

/* The harness owns the paths returned below, which are valid until the program exits. */

/* Returns the path of `name` in the current test's temporary directory, which is removed after the
 * test. */
const char *harness_get_temp_path(const char *name);
/* Writes the file `name` in the temporary directory, creating its parent directories, and returns
 * its path. A `length` of -1 means that `bytes` is NUL-terminated. */
const char *harness_write_file(const char *name, const void *bytes, gssize length);
/* Returns the path of `name` in the source tree. */
const char *harness_get_source_path(const char *name);
/* Returns the path of `name` in $SPRITESCOPE_DATA, the directory of third-party data. If it does
 * not exist, returns null and reports the test as skipped. */
const char *harness_get_data_path(const char *name);
