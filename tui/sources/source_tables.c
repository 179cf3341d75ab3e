/* Registers the report tables of each kind of source. It is separate from the debugger's registry,
 * so that a report does not link the debugger. */
#include "engine/source/agi/agi_source.h"
#include "tui/report/tables/report_tables.h"
#include "tui/sources/agi/agi_tables.h"

const struct source_tables *source_tables_get(const struct world *world)
{
    static const struct source_tables AGI_TABLES = {agi_trace_table_create, agi_collision_table_create};
    return agi_get_interpreter(world) ? &AGI_TABLES : nullptr;
}
