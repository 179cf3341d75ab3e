libtui_a_SOURCES += \
	tui/sources/agi/agi_guides.c \
	tui/sources/agi/agi_guides.h \
	tui/sources/agi/agi_panes.h \
	tui/sources/agi/agi_screen_pane.c \
	tui/sources/agi/agi_tables.c \
	tui/sources/agi/agi_tables.h \
	tui/sources/agi/agi_text_view.c \
	tui/sources/agi/agi_text_view.h \
	tui/sources/agi/agi_ui.c \
	tui/sources/agi/agi_variables_pane.c \
	tui/sources/agi/disassembly.c \
	tui/sources/agi/disassembly.h \
	tui/sources/map/map_ui.c \
	tui/sources/map/run_command.c \
	tui/sources/map/runtime_popups.c \
	tui/sources/map/runtime_popups.h \
	tui/sources/map/runtime_ui.c \
	tui/sources/map/types_command.c \
	tui/sources/round/round_ui.c \
	tui/sources/source_tables.c \
	tui/sources/source_ui.c \
	tui/sources/source_ui.h
