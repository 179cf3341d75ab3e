libtui_a_SOURCES += \
	tui/report/change_groups.c \
	tui/report/change_groups.h \
	tui/report/check_report.c \
	tui/report/check_report.h \
	tui/report/click_report.c \
	tui/report/click_report.h \
	tui/report/diff_report.c \
	tui/report/diff_report.h \
	tui/report/json_encode.c \
	tui/report/json_encode.h \
	tui/report/tables/groups_table.c \
	tui/report/tables/list_table.c \
	tui/report/tables/pixel_table.c \
	tui/report/tables/report_tables.h \
	tui/report/tables/show_table.c \
	tui/report/tables/table.c \
	tui/report/tables/table.h \
	tui/report/tables/table_layout.c \
	tui/report/tables/table_layout.h \
	tui/report/tables/trace_table.c \
	tui/report/tables/windows_table.c \
	tui/report/text/sprite_label.c \
	tui/report/text/sprite_label.h \
	tui/report/text/styled_text.c \
	tui/report/text/styled_text.h \
	tui/report/text/text_document.c \
	tui/report/text/text_document.h \
	tui/report/text/value_format.c \
	tui/report/text/value_format.h \
	tui/report/why/explain_cause.c \
	tui/report/why/explain_culling.c \
	tui/report/why/explain_mask.c \
	tui/report/why/explain_note.c \
	tui/report/why/explain_order.c \
	tui/report/why/explain_setting.c \
	tui/report/why/explain_sight.c \
	tui/report/why/explanation_writer.c \
	tui/report/why/explanation_writer.h \
	tui/report/why/fix_report.c \
	tui/report/why/fix_report.h \
	tui/report/why/order_report.c \
	tui/report/why/order_report.h \
	tui/report/why/why_json.c \
	tui/report/why/why_report.h \
	tui/report/why/why_text.c

check_PROGRAMS += tests/report/suite
TESTS += tests/report/suite
tests_report_suite_SOURCES = \
	tests/report/table_layout_test.c \
	tests/report/why_test.c
