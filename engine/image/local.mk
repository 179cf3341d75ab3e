libengine_a_SOURCES += \
	engine/image/cel.c \
	engine/image/cel.h \
	engine/image/cel_loader.h \
	engine/image/dmi/dmi_metadata.c \
	engine/image/dmi/dmi_metadata.h \
	engine/image/dmi/dmi_v4_decoder.c \
	engine/image/dmi/dmi_v4_decoder.h \
	engine/image/icon.c \
	engine/image/icon.h \
	engine/image/icon_cache.c \
	engine/image/icon_cache.h \
	engine/image/icon_file.c \
	engine/image/icon_file.h \
	engine/image/icon_metadata.h \
	engine/image/png/png_decoder.c \
	engine/image/png/png_decoder.h \
	engine/image/png/png_writer.c \
	engine/image/png/png_writer.h \
	engine/image/png/scanline_cache.c \
	engine/image/png/scanline_cache.h \
	engine/image/stb_decoder.c \
	engine/image/stb_decoder.h

tests_libsupport_a_SOURCES += \
	tests/support/test_png.c \
	tests/support/test_png.h

check_PROGRAMS += tests/image/suite
TESTS += tests/image/suite
tests_image_suite_SOURCES = \
	tests/image/cel_test.c \
	tests/image/dmi_metadata_test.c \
	tests/image/icon_animation_test.c \
	tests/image/icon_cache_test.c \
	tests/image/icon_file_test.c \
	tests/image/png_decoder_test.c \
	tests/image/png_writer_test.c \
	tests/image/scanline_cache_test.c \
	tests/image/test_icon.h
