/* The value of a DM number literal. */
#pragma once

/* Parses all of `text`, an unsigned literal such as 12, 0x1f, 1.5e-3 or 1.#INF. If `allows_octal`,
 * an integer that starts with 0 and has only octal digits is octal. */
bool dm_parse_number(const char *text, bool allows_octal, double *number);
