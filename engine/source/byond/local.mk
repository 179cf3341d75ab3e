libengine_a_SOURCES += \
	engine/source/byond/code/startup_scanner.c \
	engine/source/byond/code/startup_scanner.h \
	engine/source/byond/code/type_tree.c \
	engine/source/byond/code/type_tree.h \
	engine/source/byond/dmm/dmm.c \
	engine/source/byond/dmm/dmm.h \
	engine/source/byond/icon_browser.c \
	engine/source/byond/icon_browser.h \
	engine/source/byond/map_list.c \
	engine/source/byond/map_list.h \
	engine/source/byond/project.c \
	engine/source/byond/project.h \
	engine/source/byond/runtime/appearance/animate.c \
	engine/source/byond/runtime/appearance/animation_history.c \
	engine/source/byond/runtime/appearance/appearance_module.c \
	engine/source/byond/runtime/appearance/appearance_private.h \
	engine/source/byond/runtime/appearance/children.c \
	engine/source/byond/runtime/appearance/conversion.c \
	engine/source/byond/runtime/appearance/filters.c \
	engine/source/byond/runtime/appearance/object_lists.c \
	engine/source/byond/runtime/appearance/particles.c \
	engine/source/byond/runtime/appearance/related_origins.c \
	engine/source/byond/runtime/appearance/tuple.c \
	engine/source/byond/runtime/appearance/tuple.h \
	engine/source/byond/runtime/appearance/var_coercion.c \
	engine/source/byond/runtime/appearance/visual.c \
	engine/source/byond/runtime/appearance/visual.h \
	engine/source/byond/runtime/appearance/visual_defaults.c \
	engine/source/byond/runtime/appearance/visual_state.c \
	engine/source/byond/runtime/appearance/write_origins.c \
	engine/source/byond/runtime/client/client.c \
	engine/source/byond/runtime/client/client.h \
	engine/source/byond/runtime/client/commands.c \
	engine/source/byond/runtime/client/input.c \
	engine/source/byond/runtime/client/mouse.c \
	engine/source/byond/runtime/client/skin.c \
	engine/source/byond/runtime/client/skin.h \
	engine/source/byond/runtime/frames/atom_names.c \
	engine/source/byond/runtime/frames/camera.c \
	engine/source/byond/runtime/frames/client_capture.c \
	engine/source/byond/runtime/frames/frame_log.c \
	engine/source/byond/runtime/frames/frame_log.h \
	engine/source/byond/runtime/frames/frame_view.c \
	engine/source/byond/runtime/frames/frame_view.h \
	engine/source/byond/runtime/frames/spatial_query.c \
	engine/source/byond/runtime/icon/cel_graph.c \
	engine/source/byond/runtime/icon/cel_graph.h \
	engine/source/byond/runtime/icon/cel_operations.c \
	engine/source/byond/runtime/icon/dmi_encoder.c \
	engine/source/byond/runtime/icon/greyscale.c \
	engine/source/byond/runtime/icon/icon_module.c \
	engine/source/byond/runtime/icon/icon_private.h \
	engine/source/byond/runtime/icon/icon_resources.c \
	engine/source/byond/runtime/icon/icon_sheet.c \
	engine/source/byond/runtime/icon/icon_sheet.h \
	engine/source/byond/runtime/icon/icon_value.h \
	engine/source/byond/runtime/icon/rust_g_icons.c \
	engine/source/byond/runtime/map/atom_vars.c \
	engine/source/byond/runtime/map/containment.c \
	engine/source/byond/runtime/map/map.h \
	engine/source/byond/runtime/map/map_loader.c \
	engine/source/byond/runtime/map/map_loader.h \
	engine/source/byond/runtime/map/movement.c \
	engine/source/byond/runtime/map/pixel_bounds.c \
	engine/source/byond/runtime/map/pixloc.c \
	engine/source/byond/runtime/map/range.c \
	engine/source/byond/runtime/map/turf_grid.c \
	engine/source/byond/runtime/preset/preset.c \
	engine/source/byond/runtime/preset/preset.h \
	engine/source/byond/runtime/project_run.c \
	engine/source/byond/runtime/project_run.h \
	engine/source/byond/runtime/runtime.c \
	engine/source/byond/runtime/runtime.h \
	engine/source/byond/runtime/runtime_private.h \
	engine/source/byond/runtime/var_access.c \
	engine/source/byond/scene_project.c \
	engine/source/byond/scene_project.h \
	engine/source/byond/static_map/atom_ids.c \
	engine/source/byond/static_map/atom_ids.h \
	engine/source/byond/static_map/atom_index.c \
	engine/source/byond/static_map/atom_index.h \
	engine/source/byond/static_map/datum_values.c \
	engine/source/byond/static_map/datum_values.h \
	engine/source/byond/static_map/edit_patch.c \
	engine/source/byond/static_map/map_changes.c \
	engine/source/byond/static_map/map_diff.c \
	engine/source/byond/static_map/map_diff.h \
	engine/source/byond/static_map/map_search.c \
	engine/source/byond/static_map/map_search.h \
	engine/source/byond/static_map/map_settings.c \
	engine/source/byond/static_map/map_settings.h \
	engine/source/byond/static_map/open_space.c \
	engine/source/byond/static_map/open_space.h \
	engine/source/byond/static_map/prefab_appearance.c \
	engine/source/byond/static_map/prefab_appearance.h \
	engine/source/byond/static_map/project_diff.c \
	engine/source/byond/static_map/row_bounds.c \
	engine/source/byond/static_map/row_bounds.h \
	engine/source/byond/static_map/static_map.c \
	engine/source/byond/static_map/static_map.h \
	engine/source/byond/static_map/tile_projection.c \
	engine/source/byond/static_map/tile_projection.h

check_PROGRAMS += tests/source/byond/suite
TESTS += tests/source/byond/suite
tests_source_byond_suite_SOURCES = \
	tests/source/byond/appearance_conversion_test.c \
	tests/source/byond/appearance_fixture.c \
	tests/source/byond/appearance_fixture.h \
	tests/source/byond/appearance_test.c \
	tests/source/byond/declarations_test.c \
	tests/source/byond/dmm_test.c \
	tests/source/byond/icon_browser_test.c \
	tests/source/byond/icon_procs_test.c \
	tests/source/byond/kepler_test.c \
	tests/source/byond/map_fixture.c \
	tests/source/byond/map_fixture.h \
	tests/source/byond/preprocessor_test.c \
	tests/source/byond/preset_test.c \
	tests/source/byond/project_test.c \
	tests/source/byond/runtime_test.c \
	tests/source/byond/static_map_test.c

EXTRA_DIST += \
	engine/source/byond/runtime/appearance/appearance.dm \
	engine/source/byond/runtime/icon/icon.dm

EXTRA_DIST += \
	engine/source/byond/runtime/client/client.dm \
	engine/source/byond/runtime/preset/samples.dm \
	engine/source/byond/runtime/map/atoms.dm \
	engine/source/byond/runtime/map/movement.dm

presetdir = $(pkgdatadir)/presets
dist_preset_DATA = \
	engine/source/byond/runtime/preset/ss13.dm \
	engine/source/byond/runtime/preset/ss13.yaml
