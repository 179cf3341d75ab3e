libengine_a_SOURCES += \
	engine/paint/painter.c \
	engine/paint/painter.h \
	engine/paint/render_graph.c \
	engine/paint/render_graph.h \
	engine/paint/render_graph_builder.c \
	engine/paint/render_graph_builder.h \
	engine/paint/render_graph_filters.c \
	engine/paint/render_graph_sprites.c

check_PROGRAMS += tests/paint/suite
TESTS += tests/paint/suite
tests_paint_suite_SOURCES = \
	tests/paint/painter_test.c
