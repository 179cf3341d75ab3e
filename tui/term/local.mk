libtui_a_SOURCES += \
	tui/term/canvas.c \
	tui/term/canvas.h \
	tui/term/escape_sequences.h \
	tui/term/graphics/image_layer.c \
	tui/term/graphics/image_layer.h \
	tui/term/graphics/image_protocols.h \
	tui/term/graphics/kitty.c \
	tui/term/graphics/sixel.c \
	tui/term/pixel_layer.c \
	tui/term/pixel_layer.h \
	tui/term/signals.c \
	tui/term/signals.h \
	tui/term/terminal.c \
	tui/term/terminal.h \
	tui/term/terminal_capabilities.c \
	tui/term/terminal_capabilities.h \
	tui/term/terminal_event.h \
	tui/term/terminal_input.c \
	tui/term/terminal_input.h \
	tui/term/terminal_palette.c \
	tui/term/terminal_palette.h \
	tui/term/text_layer.c \
	tui/term/text_layer.h \
	tui/term/theme.c \
	tui/term/theme.h \
	tui/term/unicode_width.c \
	tui/term/unicode_width.h

check_PROGRAMS += tests/term/suite
TESTS += tests/term/suite tests/term/tmux.sh
tests_term_suite_SOURCES = \
	tests/screen/emulator.c \
	tests/term/canvas_test.c \
	tests/term/canvas_text.c \
	tests/term/canvas_text.h \
	tests/term/image_protocols_test.c
EXTRA_DIST += tests/term/tmux.sh
