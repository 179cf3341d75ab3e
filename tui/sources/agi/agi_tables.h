/* The tables that replace the trace and windows tables when the source is an AGI game. */
#pragma once

#include "tui/report/tables/table.h"

/* Creates a table of each drawn object's priority: fixed, or derived from the band of its row. */
struct table *agi_trace_table_create(struct composed_frame *composed);
/* Creates a table of what each drawn object collided with or stood on in the last cycle. */
struct table *agi_collision_table_create(struct composed_frame *composed);
