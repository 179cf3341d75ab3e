/* Writes a scene's YAML, one key at a time. */
#pragma once

#include "engine/world/debug_info.h"

struct yaml_writer {
    GString *out;
    int indent;
    bool opens_item; /* the next key is the first of a list item */
};

/* Begins a line with `key:`. `key` may be any text. */
void yaml_writer_begin_key(struct yaml_writer *writer, const char *key);
/* Writes a line with only `key:`, and indents the following lines until yaml_writer_end_block. */
void yaml_writer_begin_block(struct yaml_writer *writer, const char *key);
void yaml_writer_end_block(struct yaml_writer *writer);
/* Writes a complete line. The formatted value must already be valid YAML. */
void yaml_writer_write_line(struct yaml_writer *writer, const char *key, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Appends `text` to `out`, quoted if necessary. */
void yaml_writer_append_string(GString *out, const char *text);
/* Ends a line, with a comment that gives the `origin` of its value, if there is one. */
void yaml_writer_end_line(struct yaml_writer *writer, const struct origin *origin);
/* Writes a complete line with `var` of `target` and its `origin`. */
void yaml_writer_write_var(struct yaml_writer *writer, const struct var_target *target, enum var var,
                           const struct origin *origin);
/* Appends "#rrggbb" in quotes, with an alpha component if `color` is not opaque. */
void yaml_writer_append_color(GString *out, uint32_t color);
/* Escapes the characters that a terminal can display but that YAML does not allow unescaped. */
void yaml_writer_finish(struct yaml_writer *writer);
