/* Checks on raw YAML text for the YAML parser, since libyaml's events omit comments. */
#pragma once

#include "engine/base/error.h"

#include <yaml.h>

/* Initialize the first three fields. `cursor` makes a sequence of lookups in ascending order take
 * linear time in total. */
struct yaml_source_scanner {
    const char *bytes;
    size_t length;
    struct source_location start;
    size_t cursor, line, column;
};

struct source_location yaml_source_get_location(const struct yaml_source_scanner *scanner, yaml_mark_t mark);
char yaml_source_get_byte(struct yaml_source_scanner *scanner, yaml_mark_t mark);

/* Rejects an empty value if the comment that follows was intended as the value. `mark` is the end
 * of its key or of its list item's dash. */
bool yaml_source_check_empty_value(struct yaml_source_scanner *scanner, yaml_mark_t mark, bool after_key,
                                   GError **error);

/* Rejects a comment between `from` and `to` that is inside brackets where a value is expected. Such
 * a comment is the likely cause of a syntax error, since it includes the closing bracket. */
bool yaml_source_check_brackets(struct yaml_source_scanner *scanner, yaml_mark_t from, yaml_mark_t to, GError **error);

/* Rejects a no-break space between the start of the line of `from` and `to`. Text pasted from a web
 * page contains them, and YAML does not treat them as whitespace. */
bool yaml_source_check_spaces(struct yaml_source_scanner *scanner, yaml_mark_t from, yaml_mark_t to, GError **error);
