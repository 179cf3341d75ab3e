/* Reads the objects that encoder.h writes, checking each number and reference. */
#pragma once

#include "engine/source/resolved/schema.h"

struct object_decoder;

/* Objects are interned in `pool`, and icons are added to `icons`. Borrows both. */
struct object_decoder *object_decoder_create(struct intern_pool *pool, struct icon_cache *icons);
void object_decoder_destroy(struct object_decoder *decoder);

/* Reads the line {`key`: `body`}, which defines an object or the cels of a state. */
bool object_decoder_read_line(struct object_decoder *decoder, const struct document_value *key,
                              const struct document_value *body, GError **error);

/* Sets `object` to the object of `type` that `reference` is the index of. */
bool object_decoder_resolve(const struct object_decoder *decoder, enum object_type type,
                            const struct document_value *reference, const void **object, GError **error);

/* Sets `text` to the interned text of `value`, or to null if `value` is JSON's null. */
bool object_decoder_read_text(const struct object_decoder *decoder, const struct document_value *value,
                              const char **text, GError **error);

/* Decodes the result of encode_stored_number into `number`. `name` identifies `value` in an error.
 */
bool decode_stored_number(const struct document_value *value, const char *name, double minimum, double maximum,
                          double *number, GError **error);

/* Rejects a `value` that is not a list of `min_count` to `max_count` items. */
bool check_list_length(const struct document_value *value, const char *name, uint32_t min_count, uint32_t max_count,
                       GError **error);
