libengine_a_SOURCES += \
	engine/explain/attribution/attribute_occlusion.c \
	engine/explain/attribution/attribute_priority.c \
	engine/explain/attribution/attribution.c \
	engine/explain/attribution/attribution.h \
	engine/explain/attribution/cause_accumulator.c \
	engine/explain/attribution/cause_accumulator.h \
	engine/explain/attribution/overlap_scan.c \
	engine/explain/attribution/overlap_scan.h \
	engine/explain/composed_frame.c \
	engine/explain/composed_frame.h \
	engine/explain/coverage/coverage.c \
	engine/explain/coverage/coverage.h \
	engine/explain/coverage/draw_masks.c \
	engine/explain/coverage/draw_masks.h \
	engine/explain/coverage/filter_clipping.c \
	engine/explain/coverage/filter_clipping.h \
	engine/explain/coverage/mask_transform.c \
	engine/explain/coverage/mask_transform.h \
	engine/explain/coverage/occluder_index.c \
	engine/explain/coverage/occluder_index.h \
	engine/explain/coverage/own_tile_view.c \
	engine/explain/coverage/own_tile_view.h \
	engine/explain/coverage/pass_usage.c \
	engine/explain/coverage/pass_usage.h \
	engine/explain/coverage/sparse_mask.c \
	engine/explain/coverage/sparse_mask.h \
	engine/explain/coverage/traced_pixels.c \
	engine/explain/coverage/traced_pixels.h \
	engine/explain/deciding_flag.c \
	engine/explain/deciding_flag.h \
	engine/explain/explanation.c \
	engine/explain/explanation.h \
	engine/explain/explanation_notes.c \
	engine/explain/explanation_notes.h \
	engine/explain/hit_test.c \
	engine/explain/hit_test.h \
	engine/explain/influence.c \
	engine/explain/influence.h \
	engine/explain/mask_notes.c \
	engine/explain/mask_notes.h \
	engine/explain/order_comparison.c \
	engine/explain/order_comparison.h \
	engine/explain/overlap_notes.c \
	engine/explain/overlap_notes.h \
	engine/explain/pixel_history.c \
	engine/explain/pixel_history.h \
	engine/explain/setting_notes.c \
	engine/explain/setting_notes.h \
	engine/explain/subject.c \
	engine/explain/subject.h \
	engine/explain/verdict.c \
	engine/explain/visibility_notes.c \
	engine/explain/visibility_notes.h

check_PROGRAMS += tests/explain/suite
TESTS += tests/explain/suite
tests_explain_suite_SOURCES = \
	tests/explain/effects_test.c \
	tests/explain/explanation_test.c \
	tests/explain/large_scene_test.c \
	tests/explain/mask_property_test.c \
	tests/explain/mask_transform_test.c \
	tests/explain/property_test.c
