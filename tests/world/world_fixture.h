/* A small world, with the context needed to parse its values. Its atoms are:
 * - hero, with two overlays (hat, which has one overlay, and one without an id) and the image atom2
 * - 1.10, which has no location
 * - /obj/pen@1,2,1 and its duplicate ~2; the name `pen` matches both
 * - map
 * - a.x=b:icon */
#pragma once

#include "engine/world/edits.h"
#include "tests/support/harness.h"

enum { HERO, NUMERIC_ID, IMAGE, PEN, DUPLICATE_PEN, NAMED_MAP, PUNCTUATED_ID, FIXTURE_ATOM_COUNT };

struct world_fixture {
    struct arena *arena;
    struct warnings *warnings;
    struct atom atoms[FIXTURE_ATOM_COUNT];
    struct world world;
    struct edits *edits;
    GError *error;
};
typedef struct world_fixture world_fixture;

struct world_fixture *world_fixture_create(void);
void world_fixture_destroy(struct world_fixture *fixture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(world_fixture, world_fixture_destroy)

/* Parses `text` as the contents of t.yaml. */
const struct document_value *world_fixture_parse_yaml(struct world_fixture *fixture, const char *text);
/* The fixture owns the strings that these return. world_fixture_store_string frees `text`;
 * world_fixture_pop_error clears the fixture's error. */
const char *world_fixture_store_string(struct world_fixture *fixture, GString *text);
const char *world_fixture_pop_error(struct world_fixture *fixture);
