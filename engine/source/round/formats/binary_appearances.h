/* Parses the binary format's strings, resources, filters and appearances. Each kind has a table of
 * ids that any chunk may define or redefine, so a reference is resolved when it is read. */
#pragma once

#include "engine/source/round/demo.h"
#include "engine/source/round/formats/byte_reader.h"

struct binary_tables {
    struct demo *demo;
    struct byte_reader input;
    GHashTable *strings, *resources, *filters;
    /* Of appearance_record_id; an array, since a snapshot performs a million lookups. */
    GArray *appearances;
    GArray *stack; /* the items of the lists being read */
};

struct binary_tables binary_tables_create(struct demo *demo);
void binary_tables_clear(struct binary_tables *tables);

/* Reads a string reference or definition. Never returns null. */
const char *binary_read_string(struct binary_tables *tables);
struct demo_resource *binary_get_resource_by_id(struct binary_tables *tables, uint32_t id);
/* Reads a resource reference or definition. Returns null for the empty reference. */
struct demo_resource *binary_read_resource(struct binary_tables *tables);
appearance_record_id binary_read_appearance(struct binary_tables *tables);
