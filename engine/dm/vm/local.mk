libengine_a_SOURCES += \
	engine/dm/vm/heap.h \
	engine/dm/vm/list.h \
	engine/dm/vm/native.h \
	engine/dm/vm/object.h \
	engine/dm/vm/value.h \
	engine/dm/vm/value_trace.h \
	engine/dm/vm/verb.h \
	engine/dm/vm/vm.h

EXTRA_DIST += tests/dm/opendream tests/dm/opendream_failures.tsv
check_PROGRAMS += tests/dm/suite
TESTS += tests/dm/opendream tests/dm/suite
tests_dm_suite_SOURCES = \
	tests/dm/fixture.c \
	tests/dm/fixture.h \
	tests/dm/format_test.c \
	tests/dm/heap_test.c \
	tests/dm/language_test.c \
	tests/dm/library/math_test.c \
	tests/dm/library/regex_test.c \
	tests/dm/library/rust_g_test.c \
	tests/dm/library/sandbox_test.c \
	tests/dm/library/storage_test.c \
	tests/dm/library/text_test.c \
	tests/dm/list_test.c \
	tests/dm/scheduler_test.c \
	tests/dm/trace_test.c
