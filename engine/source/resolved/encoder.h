/* Writes interned objects as lines of a recording: each once, and after those that it refers to.
 * A reference is the index of an object among those of its type. */
#pragma once

#include "engine/source/recorded_text.h"
#include "engine/source/resolved/line_batch.h"
#include "engine/source/resolved/schema.h"

#include <jansson.h>

struct object_encoder;

/* Borrows both arguments. */
struct object_encoder *object_encoder_create(struct line_batch *batch, struct redactor *redactor);
void object_encoder_destroy(struct object_encoder *encoder);

/* Returns a reference to `object`, or JSON's null if `object` is null. The object is identified by
 * its address, so it must be interned, and outlive the encoder. An icon is written without pixels.
 */
json_t *object_encoder_encode(struct object_encoder *encoder, enum object_type type, const void *object);

/* Writes the cels of the state at `state_index` of `icon`. Returns false if they were already
 * written. */
bool object_encoder_write_cels(struct object_encoder *encoder, struct icon *icon, size_t state_index);

bool object_encoder_has_cels(const struct object_encoder *encoder, const struct icon_state *state);

/* Returns `number` as a JSON number, or as text if it is not finite. */
json_t *encode_stored_number(double number);
