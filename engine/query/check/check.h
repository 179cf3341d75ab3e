/* What is wrong with a frame: hidden sprites, missing art, ties, cycles, duplicates, and load
 * problems. */
#pragma once

#include "engine/explain/explanation.h"
#include "engine/query/check/finding_kind.h"
#include "engine/timeline/timeline.h"

struct check_rules;
struct baseline_section;

struct finding {
    /* A reference to the frame that has its sprites, or null; use findings_get_frame. */
    struct composed_frame *composed;
    struct rect area; /* of that frame */
    finding_kind kind;
    sprite_id sprite; /* NO_SPRITE for a load problem of the whole source */
    /* The sprite responsible, the later sprite of a tie, the first duplicate, or NO_SPRITE. */
    sprite_id cause_sprite;
    struct cause cause;             /* its kind is CAUSE_NONE, unless `why` would report this cause */
    struct verdict verdict;         /* for a cause that hides pixels */
    uint32_t count;                 /* of the sprites that the finding represents */
    uint32_t tile_count;            /* of the tiles that share its map key; 0 unless grouped by key */
    const struct sort_cycle *cycle; /* of a side map, or null */
    /* The render source that one of the sprite's filters cannot read, or null. */
    const char *unavailable_source;
    struct load_problem problem; /* its message is null, unless the finding is a load problem */
};

struct check_options {
    const struct check_rules *rules; /* may be null */
    const char *file;                /* the source's path, for the rules that match files */
    const bool *selected_sprites;    /* whether to check each sprite; null for all */
    bool include_ties;               /* on a map; elsewhere ties are always reported */
    /* The screen is part of a map, so sprites that extend past it are skipped. */
    bool is_cropped;
    /* The load problems of this source that belong to no sprite are reported too; may be null. */
    const struct source *source;
    /* Receives every finding, and suppresses the accepted ones; may be null. */
    struct baseline_section *baseline;
};

struct check_result {
    GArray *findings;      /* struct finding */
    size_t ignored_count;  /* findings that the rules ignore */
    size_t baseline_count; /* findings that the baseline accepts */
};

/* Checks `composed`, which must cover the entire screen. The caller frees the result's
 * `findings`. */
struct check_result check_frame_for_findings(struct composed_frame *composed, const struct check_options *options);
/* Composes and checks the entire screen of `world`, and ignores `selected_sprites`. The result's `findings` is null
 * if a limit is exceeded; otherwise the caller frees it before the source steps. */
struct check_result check_screen_for_findings(const struct world *world, const struct check_options *options,
                                              GError **error);
/* Returns the frame of the finding at `index`, composing it from `world` again if it was released to save memory. The
 * frame is valid until the next call, and the calls must be in order of `index`. Returns null only if the task is
 * canceled. */
struct composed_frame *findings_get_frame(GArray *findings, guint index, const struct world *world);
