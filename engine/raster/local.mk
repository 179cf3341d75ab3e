libengine_a_SOURCES += \
	engine/raster/blit.c \
	engine/raster/blit.h \
	engine/raster/downsample.c \
	engine/raster/downsample.h \
	engine/raster/filters/color_filter.c \
	engine/raster/filters/convolution.c \
	engine/raster/filters/convolution.h \
	engine/raster/filters/filter_apply.c \
	engine/raster/filters/filter_apply.h \
	engine/raster/filters/filter_job.h \
	engine/raster/filters/filter_kernels.h \
	engine/raster/filters/hue_kernel.h \
	engine/raster/filters/path_blur_kernel.h \
	engine/raster/filters/rays_filter.c \
	engine/raster/filters/warp_filter.c \
	engine/raster/filters/warp_kernel.h \
	engine/raster/kernels.c \
	engine/raster/kernels.h \
	engine/raster/noise.h \
	engine/raster/particles/generator.c \
	engine/raster/particles/generator.h \
	engine/raster/particles/particle_renderer.c \
	engine/raster/particles/particle_renderer.h \
	engine/raster/priority_screen.c \
	engine/raster/priority_screen.h \
	engine/raster/simd/box_downsample_kernel.h \
	engine/raster/simd/pixel_math.h \
	engine/raster/simd/sampler.h \
	engine/raster/simd/simd.h \
	engine/raster/simd/simd_f64.h \
	engine/raster/surface.c \
	engine/raster/surface.h \
	engine/raster/text/font.c \
	engine/raster/text/font.h \
	engine/raster/text/maptext.c \
	engine/raster/text/maptext.h \
	engine/raster/text/markup.c \
	engine/raster/text/markup.h \
	engine/raster/text/style_sheet.c \
	engine/raster/text/style_sheet.h

# The library only gives the second build its own flags; its object goes into libengine.a.
if X86_64
noinst_LIBRARIES += engine/raster/libavx2.a
engine_raster_libavx2_a_SOURCES = engine/raster/kernels.c
engine_raster_libavx2_a_CFLAGS = $(AM_CFLAGS) -mavx2 -DKERNELS=kernels_avx2
libengine_a_LIBADD += $(engine_raster_libavx2_a_OBJECTS)
endif

check_LIBRARIES += tests/raster/libportable.a
tests_raster_libportable_a_SOURCES = engine/raster/kernels.c
tests_raster_libportable_a_CFLAGS = $(AM_CFLAGS) -DSIMD_PORTABLE -DKERNELS=kernels_portable

check_PROGRAMS += tests/raster/suite
TESTS += tests/raster/suite
tests_raster_suite_LDADD = tests/raster/libportable.a $(LDADD)
tests_raster_suite_SOURCES = \
	tests/raster/blend_test.c \
	tests/raster/downsample_test.c \
	tests/raster/filter_test.c \
	tests/raster/maptext_test.c \
	tests/raster/pixman_reference.c \
	tests/raster/pixman_reference.h \
	tests/raster/priority_screen_test.c \
	tests/raster/random_inputs.c \
	tests/raster/random_inputs.h \
	tests/raster/reference_blit.c \
	tests/raster/reference_blit.h \
	tests/raster/scalar_filters.h \
	tests/raster/scalar_hue.c \
	tests/raster/scalar_warp.c \
	tests/raster/surface_test.c \
	tests/raster/transform_test.c
