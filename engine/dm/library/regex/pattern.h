/* Regular expressions in BYOND's dialect, compiled by PCRE2. */
#pragma once

#include "engine/dm/library/library_private.h"

struct regex_pattern;

/* Returns a reference to the compiled `source`, from a cache. `flags` has the letters i and m.
 * Raises an error and returns null if `source` is invalid. */
struct regex_pattern *regex_pattern_compile(struct dm_vm *vm, struct text_view source, const char *flags);
/* `pattern` may be null. */
void regex_pattern_release(struct dm_vm *vm, struct regex_pattern *pattern);
uint32_t regex_pattern_get_group_count(const struct regex_pattern *pattern);

/* Finds the first match that begins in `range`; it may extend past it. Returns the whole match and
 * then each group, valid until the next match of `pattern`; a group that took no part starts at
 * SIZE_MAX. Returns null if there is no match or an error was raised. The time does not depend on
 * the length of the text outside the part that is searched. */
const struct text_range *regex_pattern_match(struct dm_vm *vm, struct regex_pattern *pattern, struct text_view subject,
                                             struct text_range range);
