/* Encodes engine values as JSON. Every encoder returns a new reference for any input. */
#pragma once

#include "engine/render_list/render_list.h"

#include <jansson.h>

/* Flags for json_dump*: the output has no terminal control bytes, and 3.6 prints as 3.6. */
#define ENCODE_DUMP_FLAGS (JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15))

/* Encodes a null `text` as JSON null, and replaces invalid UTF-8 with U+FFFD. */
json_t *encode_string(const char *text);
/* Encodes an integral `number` without a decimal point, and a non-finite one as null. */
json_t *encode_number(double number);
/* Encodes `number` as the shortest decimal that round-trips to the same float. */
json_t *encode_float(float number);
json_t *encode_color(uint32_t color);
json_t *encode_value(const struct document_value *value);
json_t *encode_origin(const struct origin *origin);
json_t *encode_appearance_path(const struct world *world, const struct appearance_path *path);
/* Encodes the id of `sprite`, or null for NO_SPRITE. */
json_t *encode_sprite(const struct render_list *list, sprite_id sprite);

/* Sets `key` of `object`, and takes ownership of `value`. `key` must be ASCII. */
void encode_set_field(json_t *object, const char *key, json_t *value);
