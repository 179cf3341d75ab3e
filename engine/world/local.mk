libengine_a_SOURCES += \
	engine/world/animation/animation.c \
	engine/world/animation/animation.h \
	engine/world/animation/animation_interpolate.c \
	engine/world/animation/animation_interpolate.h \
	engine/world/animation/animation_private.h \
	engine/world/animation/easing.c \
	engine/world/animation/easing.h \
	engine/world/animation/glide.c \
	engine/world/animation/glide.h \
	engine/world/appearance.c \
	engine/world/appearance.h \
	engine/world/appearance_path.c \
	engine/world/appearance_path.h \
	engine/world/atom.c \
	engine/world/atom.h \
	engine/world/background_image.h \
	engine/world/cause.c \
	engine/world/cause.h \
	engine/world/cel_lookup.c \
	engine/world/cel_lookup.h \
	engine/world/debug_info.c \
	engine/world/debug_info.h \
	engine/world/edits.c \
	engine/world/edits.h \
	engine/world/expression/constants.c \
	engine/world/expression/constants.h \
	engine/world/expression/expression.c \
	engine/world/expression/expression.h \
	engine/world/filter.c \
	engine/world/filter.h \
	engine/world/hud_border.c \
	engine/world/hud_border.h \
	engine/world/inline_icon.c \
	engine/world/inline_icon.h \
	engine/world/name_lookup.c \
	engine/world/name_lookup.h \
	engine/world/origin.c \
	engine/world/origin.h \
	engine/world/particles.h \
	engine/world/screen_loc.c \
	engine/world/screen_loc.h \
	engine/world/settings.c \
	engine/world/settings.h \
	engine/world/source_traits.h \
	engine/world/vars/parameter_schema.c \
	engine/world/vars/parameter_schema.h \
	engine/world/vars/value_parser.c \
	engine/world/vars/value_parser.h \
	engine/world/vars/var_colors.c \
	engine/world/vars/var_filters.c \
	engine/world/vars/var_geometry.c \
	engine/world/vars/var_particles.c \
	engine/world/vars/var_references.c \
	engine/world/vars/var_scalars.c \
	engine/world/vars/var_type.h \
	engine/world/vars/vars.c \
	engine/world/vars/vars.h \
	engine/world/viewpoint.c \
	engine/world/viewpoint.h \
	engine/world/world.c \
	engine/world/world.h

check_PROGRAMS += tests/world/suite
TESTS += tests/world/suite
tests_world_suite_SOURCES = \
	tests/world/easing_test.c \
	tests/world/edits_test.c \
	tests/world/effect_vars_test.c \
	tests/world/expression_test.c \
	tests/world/inline_icon_test.c \
	tests/world/screen_loc_test.c \
	tests/world/vars_test.c \
	tests/world/world_fixture.c \
	tests/world/world_fixture.h
