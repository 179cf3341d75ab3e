/* Assembles the bytes of a binary round from a text script. */
#pragma once

#include <glib.h>

/* Returns the bytes that `script` encodes. Its space-separated tokens are:
 * `1f`: a byte, in hex
 * `w:N`, `d:N`: a 16-bit or 32-bit integer, with N in C syntax
 * `f:N`: a float
 * `'text`: the text and a NUL
 * `( ... )`: the length of the contents, then the contents
 * `v:N`: a variable-length integer, seven bits per byte
 * `s'text`: a string that defines id 1
 * `i'path`: a resource that defines id 1 */
GByteArray *round_script_assemble(const char *script);
