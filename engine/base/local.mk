libengine_a_SOURCES += \
	engine/base/affine.c \
	engine/base/affine.h \
	engine/base/affine_interpolation.c \
	engine/base/affine_interpolation.h \
	engine/base/arena.c \
	engine/base/arena.h \
	engine/base/atomic_file.c \
	engine/base/atomic_file.h \
	engine/base/autoptr.h \
	engine/base/color.c \
	engine/base/color.h \
	engine/base/cow_array.c \
	engine/base/cow_array.h \
	engine/base/decompress.c \
	engine/base/decompress.h \
	engine/base/document/async_reader.c \
	engine/base/document/async_reader.h \
	engine/base/document/document.h \
	engine/base/document/document_json.c \
	engine/base/document/document_value.c \
	engine/base/document/document_value.h \
	engine/base/document/document_yaml.c \
	engine/base/document/jsonl_reader.c \
	engine/base/document/jsonl_reader.h \
	engine/base/document/yaml_source_scanner.c \
	engine/base/document/yaml_source_scanner.h \
	engine/base/error.c \
	engine/base/error.h \
	engine/base/fixed.h \
	engine/base/graph.c \
	engine/base/graph.h \
	engine/base/intern_pool.c \
	engine/base/intern_pool.h \
	engine/base/limits.h \
	engine/base/malloc_tuning.c \
	engine/base/malloc_tuning.h \
	engine/base/mask.c \
	engine/base/mask.h \
	engine/base/parallel.c \
	engine/base/parallel.h \
	engine/base/patch.c \
	engine/base/patch.h \
	engine/base/path.c \
	engine/base/path.h \
	engine/base/rect.h \
	engine/base/spatial_grid.c \
	engine/base/spatial_grid.h \
	engine/base/spelling_match.c \
	engine/base/spelling_match.h \
	engine/base/task.c \
	engine/base/task.h \
	engine/base/text.c \
	engine/base/text.h \
	engine/base/verbose_warnings.h \
	engine/base/vfs.c \
	engine/base/vfs.h \
	engine/base/warnings.c \
	engine/base/warnings.h

check_PROGRAMS += tests/base/suite
TESTS += tests/base/suite
tests_base_suite_SOURCES = \
	tests/base/color_test.c \
	tests/base/cow_array_test.c \
	tests/base/document_test.c \
	tests/base/duration_test.c \
	tests/base/geometry_test.c \
	tests/base/mask_test.c \
	tests/base/memory_test.c \
	tests/base/message_test.c \
	tests/base/parallel_test.c \
	tests/base/text_test.c
