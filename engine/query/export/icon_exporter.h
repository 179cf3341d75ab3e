/* Writes an export's icons inline, with only the cels that its frame shows. */
#pragma once

#include "engine/query/export/yaml_writer.h"
#include "engine/world/cel_lookup.h"

struct icon_exporter;

struct icon_exporter *icon_exporter_create(void);
void icon_exporter_destroy(struct icon_exporter *exporter);

/* Adds `cel`, or if that is null the cel that `selector` resolves to at `time_ds`, and returns the
 * name of an icon whose state `selector->state` gives that cel. This is the icon's own name unless
 * two sprites show different cels of one state. The name is owned by `exporter`. */
const char *icon_exporter_add(struct icon_exporter *exporter, const struct cel_selector *selector,
                              const struct cel *cel, double time_ds);

/* Writes the `icons` key. Set `preserves_transparent_colors` if a color matrix can reveal the
 * colors of transparent pixels. */
void icon_exporter_write(const struct icon_exporter *exporter, struct yaml_writer *writer,
                         bool preserves_transparent_colors);
