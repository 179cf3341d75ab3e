/* The state of one player's client at one frame, computed by replaying that player's events. */
#pragma once

#include "engine/source/round/demo.h"

struct round_client {
    const struct demo_player *player; /* null for no player, whose client is always empty */
    atom_id mob, eye;
    uint8_t view[2];             /* 0 if not recorded */
    GHashTable *screen, *images; /* keyed by ref */
    uint32_t addition_count;
    /* The values that each applied event replaced, so that it can be undone. */
    GArray *event_undo_log, *member_undo_log;
};

void client_init(struct round_client *client, const struct demo_player *player);
void client_clear(struct round_client *client);

void client_seek(struct round_client *client, const struct demo *demo, int frame);

bool client_has_on_screen(const struct round_client *client, atom_id ref);
bool client_has_image(const struct round_client *client, atom_id ref);
/* Appends the refs on the screen to `refs`, in the order in which they were added. */
void client_list_screen(const struct round_client *client, GArray *refs);
