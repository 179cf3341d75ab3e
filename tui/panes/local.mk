libtui_a_SOURCES += \
	tui/panes/draw_text.c \
	tui/panes/draw_text.h \
	tui/panes/legend.c \
	tui/panes/legend.h \
	tui/panes/list_popup.c \
	tui/panes/list_popup.h \
	tui/panes/pane.c \
	tui/panes/pane.h \
	tui/panes/row_filter.c \
	tui/panes/row_filter.h \
	tui/panes/screen_pane.c \
	tui/panes/selection_overlay.c \
	tui/panes/selection_overlay.h \
	tui/panes/standard_panes.h \
	tui/panes/standard_tables.c \
	tui/panes/table_pane.c \
	tui/panes/table_pane.h \
	tui/panes/timeline_bar.c \
	tui/panes/timeline_bar.h \
	tui/panes/why_pane.c
