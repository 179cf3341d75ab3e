libengine_a_SOURCES += \
	engine/dm/arithmetic.h \
	engine/dm/ast.h \
	engine/dm/compiler/assignment.c \
	engine/dm/compiler/bytecode.h \
	engine/dm/compiler/call.c \
	engine/dm/compiler/compiler.c \
	engine/dm/compiler/compiler.h \
	engine/dm/compiler/constants.c \
	engine/dm/compiler/expression.c \
	engine/dm/compiler/intrinsics.c \
	engine/dm/compiler/loop.c \
	engine/dm/compiler/names.c \
	engine/dm/compiler/settings.c \
	engine/dm/compiler/statement.c \
	engine/dm/compiler/unit.c \
	engine/dm/compiler/unit.h \
	engine/dm/const_eval.c \
	engine/dm/const_eval.h \
	engine/dm/const_procs.c \
	engine/dm/const_procs.h \
	engine/dm/core/core.c \
	engine/dm/core/core.h \
	engine/dm/core/json.c \
	engine/dm/core/list_procs.c \
	engine/dm/core/params.c \
	engine/dm/core/world.c \
	engine/dm/heap/deletion.c \
	engine/dm/heap/heap.c \
	engine/dm/heap/heap_private.h \
	engine/dm/heap/list.c \
	engine/dm/heap/list_operators.c \
	engine/dm/heap/map.c \
	engine/dm/heap/map.h \
	engine/dm/heap/object.c \
	engine/dm/heap/operators.c \
	engine/dm/heap/paths.c \
	engine/dm/heap/refs.c \
	engine/dm/heap/string.c \
	engine/dm/heap/text.c \
	engine/dm/heap/vars.c \
	engine/dm/interpreter/calls.c \
	engine/dm/interpreter/dispatch.c \
	engine/dm/interpreter/errors.c \
	engine/dm/interpreter/frames.c \
	engine/dm/interpreter/interpreter.h \
	engine/dm/interpreter/operations.c \
	engine/dm/interpreter/operators.c \
	engine/dm/interpreter/scheduler.c \
	engine/dm/interpreter/trace.c \
	engine/dm/interpreter/vm.c \
	engine/dm/lexer.c \
	engine/dm/lexer.h \
	engine/dm/link.c \
	engine/dm/load.c \
	engine/dm/load.h \
	engine/dm/parser/control.c \
	engine/dm/parser/declarations.c \
	engine/dm/parser/declarations.h \
	engine/dm/parser/expression.c \
	engine/dm/parser/literal.c \
	engine/dm/parser/literal.h \
	engine/dm/parser/packed_tokens.c \
	engine/dm/parser/packed_tokens.h \
	engine/dm/parser/parser.c \
	engine/dm/parser/parser.h \
	engine/dm/parser/parser_private.h \
	engine/dm/parser/statement.c \
	engine/dm/parser/token_reader.c \
	engine/dm/parser/token_reader.h \
	engine/dm/parser/var.c \
	engine/dm/preprocessor/directives.c \
	engine/dm/preprocessor/directives.h \
	engine/dm/preprocessor/include_stack.c \
	engine/dm/preprocessor/include_stack.h \
	engine/dm/preprocessor/macro_expansion.c \
	engine/dm/preprocessor/macro_expansion.h \
	engine/dm/preprocessor/macro_table.c \
	engine/dm/preprocessor/macro_table.h \
	engine/dm/preprocessor/preprocessor_host.h \
	engine/dm/preprocessor/token_stream.c \
	engine/dm/preprocessor/token_stream.h \
	engine/dm/program.c \
	engine/dm/program.h \
	engine/dm/program_private.h \
	engine/dm/text_macros.h

EXTRA_DIST += engine/dm/core/core.dm engine/dm/stddef.dm

check_PROGRAMS += tests/dm/parser/suite
TESTS += tests/dm/parser/suite
tests_dm_parser_suite_SOURCES = \
	tests/dm/parser/lexer_test.c \
	tests/dm/parser/program_test.c \
	tests/dm/parser/syntax_test.c \
	tests/dm/parser/tree_text.c \
	tests/dm/parser/tree_text.h
