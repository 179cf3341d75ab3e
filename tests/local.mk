TESTS += tests/cases/all.sh tests/includes/check_includes
EXTRA_DIST += tests/cases tests/lint tests/includes tests/threads
include tests/bench/local.mk
include tests/fuzz/local.mk
include tests/limits/local.mk
include tests/scale/local.mk
include tests/compatibility/local.mk
