check_LIBRARIES += tests/libsupport.a
tests_libsupport_a_SOURCES = \
	tests/support/harness.c \
	tests/support/harness.h \
	tests/support/random_scene.c \
	tests/support/random_scene.h \
	tests/support/test_frame.c \
	tests/support/test_frame.h

# The libraries of every CUnit program.
LDADD = tests/libsupport.a libtui.a libengine.a $(ENGINE_LIBS) $(TERMINAL_LIBS) $(TESTING_LIBS)
AM_TESTS_ENVIRONMENT = export SPRITESCOPE_SOURCE='$(abs_top_srcdir)' \
	SPRITESCOPE='$(abs_top_builddir)/spritescope';
