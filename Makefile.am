# One non-recursive build. Each directory's local.mk adds its own sources and tests.

AM_CPPFLAGS = -I$(top_srcdir) -D_XOPEN_SOURCE=700 $(LIBRARY_CFLAGS)
# Frames must be the same on every machine, so floating point is never contracted.
AM_CFLAGS = -std=c23 -ffp-contract=off $(WARNING_CFLAGS)
ARFLAGS = cr

bin_PROGRAMS =
noinst_LIBRARIES = libengine.a libtui.a
libengine_a_SOURCES =
libengine_a_LIBADD =
libtui_a_SOURCES =
EXTRA_PROGRAMS =
check_PROGRAMS =
check_LIBRARIES =
TESTS =
CLEANFILES =
EXTRA_DIST = bootstrap .clang-format .clang-tidy CHANGELOG.md CONTRIBUTING.md LICENSE README.md

include tests/support/local.mk
include engine/base/local.mk
include engine/capture/dm/local.mk
include engine/capture/sdl2/local.mk
include engine/dm/local.mk
include engine/dm/vm/local.mk
include engine/dm/library/local.mk
include engine/image/local.mk
include engine/world/local.mk
include engine/raster/local.mk
include engine/render_list/local.mk
include engine/paint/local.mk
include engine/explain/local.mk
include engine/sim/local.mk
include engine/source/local.mk
include engine/source/scene/local.mk
include engine/source/byond/local.mk
include engine/source/agi/local.mk
include engine/source/round/local.mk
include engine/source/resolved/local.mk
include engine/source/scene/feed/local.mk
include engine/timeline/local.mk
include engine/query/local.mk
include tui/report/local.mk
include tui/commands/local.mk
include tui/term/local.mk
include tui/view_model/local.mk
include tui/panes/local.mk
include tui/debugger/local.mk
include tui/sources/local.mk
include tui/local.mk
include fixtures/local.mk
include tests/local.mk
include docs/local.mk

if !HAVE_TESTING
# Named through a variable, since automake would take a rule for check-am as replacing its own.
NEEDS_TESTING = check-am
$(NEEDS_TESTING): no-testing
endif

no-testing:
	@echo 'The tests need CUnit and pixman (in Debian: libcunit1-dev libpixman-1-dev), which' \
	    'configure did not find. Run ./bootstrap check, or install them and configure again.' >&2
	@exit 1

FIND_SOURCE_FILES = find $(srcdir)/engine $(srcdir)/tui $(srcdir)/tests $(srcdir)/fixtures -name

lint: lint-format lint-tidy

lint-format:
	$(FIND_SOURCE_FILES) '*.[ch]' -exec clang-format-22 --dry-run --Werror {} +

lint-tidy:
	$(FIND_SOURCE_FILES) '*.c' -print0 | xargs -0 -P "$$(getconf _NPROCESSORS_ONLN)" -I{} \
	    $(srcdir)/tests/lint/tidy {} $(DEFS) $(AM_CPPFLAGS)

.PHONY: no-testing lint lint-format lint-tidy
