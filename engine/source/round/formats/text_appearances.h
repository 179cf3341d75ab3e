/* Parses the text format's numbers and appearances. The byte reader spans one line. */
#pragma once

#include "engine/source/round/demo.h"
#include "engine/source/round/formats/byte_reader.h"

enum { SPACE_STATE_COUNT = 25 };

struct text_tables {
    struct demo *demo;
    struct byte_reader input;
    GPtrArray *icons, *names; /* of interned strings or null, in order of definition */
    GHashTable *states;       /* a similar array for each resource, and for null */
    GHashTable *resources;    /* keyed by path */
    appearance_record_id space_appearances[SPACE_STATE_COUNT];
};

struct text_tables text_tables_create(struct demo *demo);
void text_tables_clear(struct text_tables *tables);

/* Returns the next character, or 0 at the end of the line. */
char text_demo_peek_char(const struct byte_reader *input);
/* Consumes `literal` and returns true if it is next. */
bool text_demo_accept(struct byte_reader *input, const char *literal);
void text_demo_expect(struct byte_reader *input, const char *literal, const char *error_message);
float text_demo_read_number(struct byte_reader *input);
/* Reads a number, rounds it, and clamps it between `min_value` and `max_value`. */
int text_demo_read_integer(struct byte_reader *input, int min_value, int max_value);

/* Reads an appearance. `base` is the appearance that `=` and `~` refer to. */
appearance_record_id text_demo_read_appearance(struct text_tables *tables, appearance_record_id base);
/* Returns the appearance of a space turf with icon state number `state`. */
appearance_record_id text_demo_get_space_appearance(struct text_tables *tables, int state);
