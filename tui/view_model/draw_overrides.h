/* Solo, mute and draw-up-to settings, which omit sprites from the picture to reveal what is under
 * them. They do not affect verdicts. */
#pragma once

#include "engine/explain/explanation.h"
#include "engine/query/search/sprite_tracker.h"

/* Selects either a sprite, with its descendants and group members, or a plane. */
struct draw_override_rule {
    struct sprite_tracker sprite; /* its id is null for a plane */
    int32_t plane;
    bool is_solo; /* false means muted */
};

struct draw_overrides {
    GArray *rules; /* struct draw_override_rule */
    /* These two apply to the current selection. */
    bool stops_at_selection; /* nothing is drawn after the selection */
    /* Shows the surface that the selection owns or is drawn on, instead of the screen. */
    bool shows_surface;
};

struct draw_overrides draw_overrides_create(void);
void draw_overrides_destroy(struct draw_overrides *overrides);

bool draw_overrides_is_empty(const struct draw_overrides *overrides);
void draw_overrides_clear(struct draw_overrides *overrides);
/* Both functions add the rule, or remove it if it already exists. */
void draw_overrides_toggle_sprite(struct draw_overrides *overrides, const char *id, bool is_solo);
void draw_overrides_toggle_plane(struct draw_overrides *overrides, int32_t plane, bool is_solo);

/* Appends a description of each active override to `out`, each followed by " · ". `selection` may
 * be null. */
void draw_overrides_describe(const struct draw_overrides *overrides, const struct explanation *selection, GString *out);

/* Returns the owner of the surface that `sprite` shows, creates or is drawn on; or NO_SPRITE. */
sprite_id draw_overrides_find_surface_owner(const struct composed_frame *composed, sprite_id sprite);
