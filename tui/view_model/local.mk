libtui_a_SOURCES += \
	tui/view_model/camera.c \
	tui/view_model/camera.h \
	tui/view_model/downscale.c \
	tui/view_model/downscale.h \
	tui/view_model/draw_overrides.c \
	tui/view_model/draw_overrides.h \
	tui/view_model/frame_prefetch.c \
	tui/view_model/frame_prefetch.h \
	tui/view_model/initial_view.c \
	tui/view_model/initial_view.h \
	tui/view_model/mip_tile_cache.c \
	tui/view_model/mip_tile_cache.h \
	tui/view_model/navigate.c \
	tui/view_model/navigate.h \
	tui/view_model/resolved_overrides.c \
	tui/view_model/resolved_overrides.h \
	tui/view_model/selection_diff.c \
	tui/view_model/selection_diff.h \
	tui/view_model/sprite_search.c \
	tui/view_model/sprite_search.h \
	tui/view_model/timeline_markers.c \
	tui/view_model/timeline_markers.h \
	tui/view_model/view_model.c \
	tui/view_model/view_model.h \
	tui/view_model/viewport_cache.c \
	tui/view_model/viewport_cache.h
