/* Decodes version 4 of the binary .dmi format, which BYOND used before PNG. */
#pragma once

#include "engine/image/icon_metadata.h"

struct dmi_v4_decoder;

/* Fills `metadata`, which must be empty, and retains a reference to `bytes`. Returns null on
 * error. */
struct dmi_v4_decoder *dmi_v4_decoder_open(GBytes *bytes, struct icon_metadata *metadata, GError **error);
void dmi_v4_decoder_destroy(struct dmi_v4_decoder *decoder);

/* Decodes the cell at `cell_index` into `arena`. Returns null if the cell is corrupt. */
const struct cel *dmi_v4_decoder_decode_cel(const struct dmi_v4_decoder *decoder, size_t cell_index,
                                            struct arena *arena, GError **error);
