/* Converts values to numbers, enumerators and colors, with error messages that name the field being
 * parsed. */
#pragma once

#include "engine/world/expression/constants.h"
#include "engine/world/expression/expression.h"

/* The maximum width or height of a screen, icon or tile, and the maximum absolute position. */
enum { MAX_DIMENSION = 1 << 19 };

struct value_parser {
    const char *field_name;                  /* the var or key */
    const struct symbol_resolver *constants; /* may be null */
    bool is_lenient;                         /* round and clamp numbers instead of rejecting them */
    GError **error;
};

/* Sets the error "FIELD_NAME must be EXPECTED, not VALUE" at the location of `value`. Always
 * returns false. */
bool value_parser_reject(const struct value_parser *parser, const struct document_value *value, const char *expected);

/* Returns whether `value` is quoted or bare text, which may contain an expression. */
bool document_value_is_text(const struct document_value *value);
/* Evaluates `value` if it is text that contains a call, such as rgb(1, 2, 3). Any other value is
 * unchanged. */
bool value_parser_evaluate_call(const struct value_parser *parser, struct arena *arena, struct document_value *value);

/* Reads a finite number within the range of a float. */
bool value_parser_read_number(const struct value_parser *parser, const struct document_value *value, double *number);
/* Reads a list of exactly `count` numbers. `expected_form` describes it in errors, such as "[x, y]". */
bool value_parser_read_numbers(const struct value_parser *parser, const struct document_value *value, size_t count,
                               const char *expected_form, double *numbers);
bool value_parser_read_integer(const struct value_parser *parser, const struct document_value *value, int32_t min,
                               int32_t max, int32_t *integer);
bool value_parser_read_boolean(const struct value_parser *parser, const struct document_value *value, bool *boolean);
/* Reads n, [w, h] or "WxH", each from 1 to MAX_DIMENSION. */
bool value_parser_read_size(const struct value_parser *parser, const struct document_value *value,
                            int32_t size[static 2]);
/* Reads a color. `has_alpha` may be null. */
bool value_parser_read_color(const struct value_parser *parser, const struct document_value *value, uint32_t *color,
                             bool *has_alpha);

/* Returns the entry of `enumerators` that matches `text`, ignoring case, hyphens and underscores,
 * or null. */
const struct constant *constant_find_enumerator(const struct constant *enumerators, const char *text);

/* Returns whether `value` is a color of the form [r, g, b] or [r, g, b, a], as opposed to a color matrix. DM has no
 * such form, so this is false for a lenient `parser`. */
bool value_parser_is_rgba_list(const struct value_parser *parser, const struct document_value *value);
