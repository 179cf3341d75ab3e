libengine_a_SOURCES += \
	engine/render_list/art_walk.c \
	engine/render_list/art_walk.h \
	engine/render_list/attachment_cels.c \
	engine/render_list/attachment_cels.h \
	engine/render_list/float_resolve.c \
	engine/render_list/float_trace.h \
	engine/render_list/generate.c \
	engine/render_list/group.c \
	engine/render_list/icon_preloader.c \
	engine/render_list/icon_preloader.h \
	engine/render_list/inherited_style.c \
	engine/render_list/inherited_style.h \
	engine/render_list/prefetch.h \
	engine/render_list/render_list.c \
	engine/render_list/render_list.h \
	engine/render_list/render_list_private.h \
	engine/render_list/render_targets.c \
	engine/render_list/render_targets.h \
	engine/render_list/sight/sight.c \
	engine/render_list/sight/sight.h \
	engine/render_list/sight/sight_grid.c \
	engine/render_list/sight/sight_grid.h \
	engine/render_list/sort/ground_bounds.c \
	engine/render_list/sort/ground_bounds.h \
	engine/render_list/sort/sort.c \
	engine/render_list/sort/sort_key.c \
	engine/render_list/sort/sort_key.h \
	engine/render_list/sort/sort_rules.c \
	engine/render_list/sort/sort_rules.h \
	engine/render_list/sort/topological_sort.c \
	engine/render_list/sort/topological_sort.h \
	engine/render_list/sprite_counter.c \
	engine/render_list/sprite_counter.h \
	engine/render_list/sprite_lookup.c \
	engine/render_list/sprite_lookup.h \
	engine/render_list/tree_builder.c \
	engine/render_list/tree_builder.h \
	engine/render_list/turf_contents.c \
	engine/render_list/turf_contents.h \
	engine/render_list/viewer_color.c

check_PROGRAMS += tests/render_list/suite
TESTS += tests/render_list/suite
tests_render_list_suite_SOURCES = \
	tests/render_list/animation_test.c \
	tests/render_list/icon_preloader_test.c \
	tests/render_list/render_list_test.c \
	tests/render_list/sight_test.c \
	tests/render_list/topological_sort_test.c
