/* The state that all panes share: a frame, a camera, a cursor and one selected sprite. Derived
 * results are computed on demand and cached until that state changes. */
#pragma once

#include "engine/explain/explanation.h"
#include "engine/query/check/ignore_rules.h"
#include "engine/query/fix/fix.h"
#include "engine/query/search/sprite_tracker.h"
#include "engine/timeline/timeline.h"
#include "tui/report/tables/table.h"
#include "tui/report/text/text_document.h"
#include "tui/view_model/viewport_cache.h"

enum screen_mode { SCREEN_MODE_VISUAL, SCREEN_MODE_PRIORITY, SCREEN_MODE_BOTH, SCREEN_MODE_COUNT };

/* The guides drawn over a game's picture. Each level includes the previous one. */
enum guide_level { GUIDES_NONE, GUIDES_LINES, GUIDES_OCCLUSION, GUIDES_COUNT };

typedef struct table *table_factory(struct composed_frame *composed);

struct cached_table {
    table_factory *factory;
    struct table *table;
};

/* A range of edits that was applied as one fix, and is undone as one. */
struct edit_span {
    size_t first, end;
};

struct view_model {
    struct timeline *timeline; /* borrowed */
    struct camera camera;
    enum screen_mode mode;
    struct point cursor; /* a screen pixel; the center for zooming and for a map's tables */
    bool shows_cursor;
    bool has_few_colors;    /* if true, an overlay that is only a tint would not be visible */
    bool has_palette_cells; /* a legend is limited to 256 colors, although the picture is not */
    enum guide_level guides;
    bool hides_text;               /* hides a game's text */
    const char *selection;         /* the id in `tracker`; may be null */
    struct sprite_tracker tracker; /* follows the selection across frames */
    const char *preset;            /* the name of the built-in ignore rules; may be null */
    struct check_rules *rules;     /* which hidden sprites are intended; may be null */
    GPtrArray *selection_history;  /* the selections before each jump */
    /* See selection_diff.h; cleared when the frame or the selection changes. */
    struct text_document *selection_diff;
    struct draw_overrides overrides; /* modify through view_model_edit_overrides */
    bool is_stale;                   /* the source's files changed and could not be reloaded */
    struct fix_job *fix_job;         /* the fix search for the explanation, or null until it starts */
    unsigned revision;               /* incremented for each new selection and each new composed frame */

    GArray *fix_spans;  /* struct edit_span, in order */
    GPtrArray *matches; /* ids from the last search; may be null */
    guint match_index;
    GHashTable *visited_atoms; /* the atom_ids that hidden_search_select has selected */

    /* Cached results; access them through the functions below. */
    int cached_frame;
    unsigned cached_generation;
    struct composed_frame *composed;
    GError *compose_error;
    GArray *tables; /* struct cached_table */
    struct viewport_cache *viewport_cache;
    struct explanation *explanation;
    GError *explanation_error;
    int64_t preloaded_block_count;

    /* See frame_prefetch.h. */
    int step_direction;          /* 1 or -1: of the likely next step; 0 if there is nothing to prefetch */
    struct view_model *prefetch; /* holds the results of an adjacent frame; may be null */
    bool has_simulated_ahead;    /* the source has run the next frame only to prefetch it */
};

struct view_model *view_model_create(struct timeline *timeline);
void view_model_destroy(struct view_model *model);

/* If the timeline's frame or generation has changed, discards the cached results and clamps the
 * camera and the cursor to the screen. The functions below call it; call it directly only before
 * reading fields. */
void view_model_refresh(struct view_model *model);
/* Replaces the timeline, after which the previous one may be destroyed. */
void view_model_set_timeline(struct view_model *model, struct timeline *timeline);

/* Replaces the ignore rules with those of `preset` (the source's own if null) and of the source's rules file. */
bool view_model_load_rules(struct view_model *model, const char *preset, GError **error);

int view_model_get_frame(const struct view_model *model);
int view_model_get_last_frame(const struct view_model *model);
bool view_model_seek(struct view_model *model, int frame, GError **error);
/* Returns the timeline to the visible `frame` after work on other frames. Frames are deterministic,
 * so the cached results stay valid. */
void view_model_restore_frame(struct view_model *model, int frame);

/* Adds `entry` to the input of the next frame. With `has_simulated_ahead` it steps forward first, because input for a
 * frame that has run would restart a running project. */
bool view_model_queue_input(struct view_model *model, const char *entry, GError **error);

/* Returns the composed frame of the entire screen. On a map it covers the visible area, limited to
 * a region around the cursor that can be listed between two key presses. Returns null and sets
 * `compose_error` if a limit is exceeded. */
struct composed_frame *view_model_get_composed_frame(struct view_model *model);
/* Returns the cached table that `factory` creates, or null if there is no composed frame. */
const struct table *view_model_get_table(struct view_model *model, table_factory *factory);
/* Returns the viewport image of `kind`, or null if there is no composed frame. */
const struct viewport_image *view_model_get_image(struct view_model *model, enum picture_kind kind);
/* Paints more of an incomplete image; see viewport_cache_continue_painting. */
bool view_model_continue_painting(struct view_model *model);

/* Discards the cached images and returns the draw overrides. Modify them before requesting the next
 * image. */
struct draw_overrides *view_model_edit_overrides(struct view_model *model);

/* Lists a few more blocks of a map, so that their icons are decoded before they are needed. Returns
 * false when no work remains. */
bool view_model_preload_icons(struct view_model *model);

/* Continues the fix search for a few milliseconds. Returns null until it completes; a canceled search
 * starts again at the next call. The selection must have an explanation. */
const struct fix_list *view_model_search_fixes(struct view_model *model);

/* Selects the sprite named `id`, or clears the selection if `id` is null. */
void view_model_select_id(struct view_model *model, const char *id);
/* Selects the sprite that `tracker` has found in some frame. */
void view_model_select_tracked(struct view_model *model, const struct sprite_tracker *tracker);
/* Selects `sprite` of `composed`, which may cover any area of the current frame. */
void view_model_select_sprite(struct view_model *model, const struct composed_frame *composed, sprite_id sprite);
/* Returns the explanation of the selection. Returns null if nothing is selected, and also sets
 * `explanation_error` if the selection is not in this frame. */
const struct explanation *view_model_get_explanation(struct view_model *model);
/* Returns the first instance of the selection in the composed frame, or NO_SPRITE. */
sprite_id view_model_get_selected_sprite(struct view_model *model);
bool view_model_is_selected(struct view_model *model, sprite_id sprite);
