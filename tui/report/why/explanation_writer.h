/* Builds the sentences of `why`. A sentence is a printf format whose arguments are fragments, as
 * returned by the format_* functions below. A fragment is printable text with embedded role
 * markers, and is owned by the writer. */
#pragma once

#include "engine/explain/explanation.h"
#include "tui/report/text/text_document.h"

struct explanation_writer {
    const struct explanation *explanation;
    const struct render_list *list;
    struct text_document *document;
    /* Copied to each new line. */
    int indent;
    sprite_id sprite;
    struct origin origin;

    const char *prefix; /* a fragment that starts the next sentence, or null */
    /* Details already reported, which are not repeated for the next cause. */
    const struct sort_cycle *reported_cycle;
    sprite_id reported_part, reported_proxy;

    GPtrArray *related_origins; /* the distinct `related` lines of the origins that were cited */
    GStringChunk *fragments;
    GHashTable *short_names;      /* maps each short name to its full id */
    GHashTable *reported_origins; /* the set of files, and of values with their origins, that a line has given */
};

struct explanation_writer explanation_writer_create(const struct explanation *explanation, enum charset charset);
/* Releases `writer` and returns its document, which the caller then owns. */
struct text_document *explanation_writer_finish(struct explanation_writer *writer);

/* Appends a line. Capitalizes it unless it starts with a name or follows the writer's `prefix`. Omits a
 * long origin that the next one in the line repeats, and one that an earlier line gave for the same value. */
void write_sentence(struct explanation_writer *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Writes the first sentence of a cause, adding its period. The reasons that follow are indented, unless it
 * completes the verdict's sentence. */
void write_lead_sentence(struct explanation_writer *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Joins fragments. Text from a user's file must first pass through format_styled. */
const char *format_fragment(struct explanation_writer *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *format_styled(struct explanation_writer *writer, enum text_role role, const char *text);
const char *format_quoted(struct explanation_writer *writer, const char *text);
const char *format_number(struct explanation_writer *writer, float number);
/* Returns the full id on first use. Later uses shorten a map's long id to the last segments of its type path. In
 * CHARSET_PANE, returns the name, with the short id on first use. */
const char *format_sprite_name(struct explanation_writer *writer, sprite_id sprite);
const char *format_subject(struct explanation_writer *writer);
/* These return "it" or "its" for the subject. For another sprite they return "hero", "hero's" or,
 * where it applies, "its owner hero". */
const char *format_pronoun(struct explanation_writer *writer, sprite_id sprite);
const char *format_possessive(struct explanation_writer *writer, sprite_id sprite);
const char *format_pronoun_or_owner(struct explanation_writer *writer, sprite_id sprite);
/* Formats the x and y of the sprite's atom, such as "12,34". */
const char *format_position(struct explanation_writer *writer, sprite_id sprite);
/* Formats the declared value of `var` in source syntax. Pass NO_SPRITE as `sprite` for a
 * setting. */
const char *format_var_value(struct explanation_writer *writer, sprite_id sprite, enum var var);
/* Formats where `var` was set or, for VAR_NONE, where `sprite` was declared. */
const char *format_var_origin(struct explanation_writer *writer, sprite_id sprite, enum var var);
const char *format_origin(struct explanation_writer *writer, const struct origin *origin);
/* Formats text such as "alpha 0 (room.yaml:7)". */
const char *format_var_with_origin(struct explanation_writer *writer, sprite_id sprite, enum var var);
/* Like format_var_with_origin, but starts with the possessive of `sprite`. */
const char *format_owned_var(struct explanation_writer *writer, sprite_id sprite, enum var var);

/* Writes the sentences for `cause`. This and the following functions write the sections of an
 * explanation. */
void write_cause(struct explanation_writer *writer, const struct cause *cause);
/* Writes a cause that culls a sprite instead of hiding pixels. */
void write_cull_cause(struct explanation_writer *writer, const struct cause *cause);
/* Explains why the occluder of a CAUSE_COVERED `cause` is drawn later. */
void write_order(struct explanation_writer *writer, const struct cause *cause);
/* For CAUSE_OUT_OF_SIGHT: the first formats a summary such as "in the dark", and the second writes
 * the reasons. */
const char *format_tile_visibility(struct explanation_writer *writer, const struct cause *cause);
void write_sight(struct explanation_writer *writer, const struct cause *cause);
/* Explains that the sort key of `proxy`, a group owner or a render source reader, applies instead
 * of that of `sprite`. */
void write_sort_proxy(struct explanation_writer *writer, sprite_id sprite, sprite_id proxy);
/* Writes a line for each edge of `cycle`. */
void write_cycle_edges(struct explanation_writer *writer, const struct sort_cycle *cycle);
void write_note(struct explanation_writer *writer, const struct note *note);
/* These write the kinds of note that write_note delegates. */
void write_mask_note(struct explanation_writer *writer, const struct note *note);
void write_blocker_setting_note(struct explanation_writer *writer, const struct note *note);
void write_masked_by_note(struct explanation_writer *writer, const struct note *note);
void write_setting_note(struct explanation_writer *writer, const struct note *note);
/* Formats text such as "lighting's inverse alpha filter (room.yaml:9)". */
const char *format_map_filter(struct explanation_writer *writer, sprite_id reader, const struct filter *filter);
/* Formats a nonzero `shift` in screen pixels, such as "3 pixels left and 2 pixels up". */
const char *format_shift(struct explanation_writer *writer, struct point shift);
const char *format_tile(struct explanation_writer *writer, struct point tile);
/* Formats the vars that offset `sprite` from the position of its root, such as " with pixel_x -8
 * (room.yaml:3)". */
const char *format_offsets(struct explanation_writer *writer, sprite_id sprite);
/* Formats the resolved VAR_LAYER, VAR_PLANE or VAR_PRIORITY, such as "layer 4 (from hero,
 * room.yaml:3)". */
const char *format_sort_key(struct explanation_writer *writer, sprite_id sprite, enum var var);

/* Formats text such as "its icon tools.dmi (room.yaml:3) has no state ...", for a sprite whose icon
 * or state is missing. */
const char *format_missing_resource(struct explanation_writer *writer, sprite_id sprite);
/* For a sprite whose `rect` is empty or not within its image: "its rect [...] is empty". */
const char *format_bad_rect(struct explanation_writer *writer, sprite_id sprite);
/* Returns, in quotes, an existing state of which the sprite's missing state may be a misspelling;
 * or null. */
const char *format_similar_state(struct explanation_writer *writer, sprite_id sprite);
