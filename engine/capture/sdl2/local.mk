sdl2_capture_sources = \
	engine/capture/sdl2/art_writer.c \
	engine/capture/sdl2/call_stack.c \
	engine/capture/sdl2/draw.c \
	engine/capture/sdl2/draw_pruning.c \
	engine/capture/sdl2/feed_writer.c \
	engine/capture/sdl2/frame_encoder.c \
	engine/capture/sdl2/image.c \
	engine/capture/sdl2/loader_hooks.c \
	engine/capture/sdl2/mesh.c \
	engine/capture/sdl2/renderer_hooks.c \
	engine/capture/sdl2/shape_hooks.c \
	engine/capture/sdl2/sprite_ids.c \
	engine/capture/sdl2/surface_hooks.c \
	engine/capture/sdl2/texture_hooks.c
sdl2_capture_headers = \
	engine/capture/protocol.h \
	engine/capture/sdl2/art_writer.h \
	engine/capture/sdl2/call_stack.h \
	engine/capture/sdl2/draw.h \
	engine/capture/sdl2/draw_pruning.h \
	engine/capture/sdl2/feed_writer.h \
	engine/capture/sdl2/frame_encoder.h \
	engine/capture/sdl2/image.h \
	engine/capture/sdl2/renderer.h \
	engine/capture/sdl2/sprite_ids.h
EXTRA_DIST += $(sdl2_capture_sources) $(sdl2_capture_headers) tests/capture/capture.py tests/capture/game.c
TESTS += tests/capture/capture.py

if HAVE_SDL2
# The program finds the library relative to itself.
capturedir = $(bindir)/../lib/spritescope
capture_DATA = spritescope-sdl2.so
check_DATA = tests/capture/game tests/capture/game-optimized
CLEANFILES += spritescope-sdl2.so $(check_DATA)
endif

# A sanitizer's runtime cannot be preloaded into a game, so its flags are overridden.
SDL2_LINK = $(CC) $(AM_CPPFLAGS) $(SDL2_CFLAGS) $(CPPFLAGS) $(AM_CFLAGS) $(CFLAGS) $(LDFLAGS) -fno-sanitize=all

spritescope-sdl2.so: $(sdl2_capture_sources) $(sdl2_capture_headers)
	$(AM_V_CCLD)$(SDL2_LINK) -shared -fPIC -fvisibility=hidden -o $@ \
	    $(srcdir)/engine/capture/sdl2/*.c $(SDL2_LIBS) -lm

tests/capture/game: tests/capture/game.c
	$(AM_V_CCLD)$(MKDIR_P) tests/capture && $(SDL2_LINK) -O0 -g -o $@ $(srcdir)/tests/capture/game.c $(SDL2_LIBS)

tests/capture/game-optimized: tests/capture/game.c
	$(AM_V_CCLD)$(MKDIR_P) tests/capture && $(SDL2_LINK) -O2 -g -o $@ $(srcdir)/tests/capture/game.c $(SDL2_LIBS)
