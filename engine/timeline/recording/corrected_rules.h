/* Finds the rendering rules that draw a frame differently than the release that made version 1
 * recordings. A digest of that version covers few of them. */
#pragma once

#include "engine/timeline/recording/digest.h"

struct rule_scanner;

struct rule_scanner *rule_scanner_create(void);
void rule_scanner_destroy(struct rule_scanner *scanner);

/* Appends to `messages` an allocated message for each corrected rule that applies to the frame of
 * `world` and applied to no frame scanned before. `digest` is that frame's. */
void rule_scanner_scan_frame(struct rule_scanner *scanner, const struct world *world, const struct frame_digest *digest,
                             GPtrArray *messages);
