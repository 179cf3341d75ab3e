/* Parses the text chunk of a .dmi file, which defines how the image is divided into icon states. */
#pragma once

#include "engine/image/icon_metadata.h"

/* Fills `metadata`, which must be empty, and checks that every cell fits in `image_size`. If `text`
 * is null or is not DMI metadata, the entire image is one unnamed state. */
bool dmi_metadata_parse(const char *text, struct point image_size, struct icon_metadata *metadata, GError **error);
