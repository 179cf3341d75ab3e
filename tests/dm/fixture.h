/* Runs small DM programs with the core and library modules. The project is the test's temporary
 * directory, so a test can add files to it with harness_write_file. */
#pragma once

#include "engine/dm/vm/vm.h"
#include "tests/support/harness.h"

/* In each text, the lines are joined by newlines; it is empty if there are none. */
struct dm_test_result {
    char *log;
    char *errors;         /* the messages of the uncaught runtime errors */
    char *compile_errors; /* those of loading and of compiling every proc, with their locations */
    char *fatal_error;    /* the message of an exceeded limit */
};

/* Loads `source` as test.dm, and calls its global proc main(), which may sleep for up to 1,000
 * ticks. The result is valid until the next run. */
const struct dm_test_result *run_dm(const char *source);
/* Like run_dm, with the seed and the limits of `options`. Its `modules` may be null. */
const struct dm_test_result *run_dm_with_options(const char *source, struct dm_vm_options options);

/* These functions return the log, followed by a line "error: MESSAGE" for each error of any kind.
 * The text is valid until the next run. */

const char *get_dm_output(const char *source);
/* Runs `statements`, which are not indented, as the body of main(). `declarations` precede it. */
const char *run_dm_statements(const char *declarations, const char *statements);
/* Logs json_encode(`expression`). */
const char *evaluate_dm(const char *expression);

#define CHECK_DM_OUTPUT(source, expected) CHECK_STRING_EQUAL(get_dm_output(source), expected)
#define CHECK_DM_STATEMENTS(statements, expected) CHECK_STRING_EQUAL(run_dm_statements("", statements), expected)
#define CHECK_DM_VALUE(expression, expected_json) CHECK_STRING_EQUAL(evaluate_dm(expression), expected_json)
