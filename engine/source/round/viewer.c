/* Selects the player or mob that the camera follows, or a free camera. */
#include "engine/source/round/round.h"
#include "engine/source/round/round_private.h"

#include <math.h>

enum { STATION_LEVEL = 2 };

/* At most one field is set. */
struct camera_target {
    const struct demo_player *player;
    atom_id mob;
};

static const struct demo_player *get_player(const struct demo *demo, size_t index)
{
    return index < demo->players->len ? demo->players->pdata[index] : nullptr;
}

const char *round_get_player_key(const struct source *source, size_t index)
{
    const struct demo_player *player = get_player(((const struct round *)source)->demo, index);
    return player ? player->key : nullptr;
}

static const struct demo_player *find_player(const struct demo *demo, const char *key)
{
    for (size_t i = 0; get_player(demo, i); i++)
        if (g_ascii_strcasecmp(get_player(demo, i)->key, key) == 0 ||
            g_ascii_strcasecmp(get_player(demo, i)->ckey, key) == 0)
            return get_player(demo, i);
    return nullptr;
}

static atom_id get_player_mob(const struct demo *demo, const struct demo_player *player)
{
    struct round_client client;
    client_init(&client, player);
    client_seek(&client, demo, demo->frame);
    const atom_id mob = client.mob;
    client_clear(&client);
    return mob;
}

atom_id round_find_player_mob(const struct round *round, const char *key)
{
    const struct demo_player *player = find_player(round->demo, key);
    return player ? get_player_mob(round->demo, player) : 0;
}

GArray *round_list_mobs(const struct source *source)
{
    const struct demo *demo = ((const struct round *)source)->demo;
    g_autoptr(GHashTable) players_by_mob = g_hash_table_new(nullptr, nullptr);
    for (guint i = 0; i < demo->players->len; i++)
        g_hash_table_insert(players_by_mob, GUINT_TO_POINTER(get_player_mob(demo, get_player(demo, i))),
                            demo->players->pdata[i]);
    GArray *mobs = g_array_new(FALSE, FALSE, sizeof(struct round_mob));
    for (uint32_t index = 0; index < demo->index_ends[REF_MOB]; index++) {
        const atom_id ref = ref_make(REF_MOB, index);
        const appearance_record_id appearance = demo_get_state(demo, ref)->appearance;
        if (!appearance)
            continue;
        const struct demo_player *player = g_hash_table_lookup(players_by_mob, GUINT_TO_POINTER(ref));
        const struct demo_tile tile = demo_get_atom_tile(demo, ref);
        const struct round_mob mob = {
            demo_get_appearance(demo, appearance)->name, player ? player->key : nullptr, ref, tile.x, tile.y, tile.z};
        g_array_append_val(mobs, mob);
    }
    return mobs;
}

/* `parsed_ref` is `text` parsed as a ref, or 0. A ref matches an atom of any kind. */
static bool is_matching_mob(const struct demo *demo, atom_id ref, const char *text, atom_id parsed_ref)
{
    if (parsed_ref ? ref != parsed_ref : ref_get_kind(ref) != REF_MOB)
        return false;
    const appearance_record_id appearance = demo_get_state(demo, ref)->appearance;
    const char *name = demo_get_appearance(demo, appearance)->name;
    return appearance && (parsed_ref || (name && g_ascii_strcasecmp(name, text) == 0));
}

/* Appends the mobs of the current frame that match `text` to `mobs`. */
static void find_mobs(const struct demo *demo, const char *text, GArray *mobs)
{
    const atom_id parsed_ref = atom_name_parse_ref(text);
    if (parsed_ref && is_matching_mob(demo, parsed_ref, text, parsed_ref))
        g_array_append_val(mobs, parsed_ref);
    for (uint32_t index = 0; !parsed_ref && index < demo->index_ends[REF_MOB]; index++) {
        const atom_id ref = ref_make(REF_MOB, index);
        if (is_matching_mob(demo, ref, text, 0))
            g_array_append_val(mobs, ref);
    }
}

static bool may_have_new_match(const struct demo *demo, const char *text)
{
    const atom_id parsed_ref = atom_name_parse_ref(text);
    g_autoptr(GArray) changed = g_array_new(FALSE, FALSE, sizeof(atom_id));
    demo_list_changed_refs(demo, changed);
    for (guint i = 0; i < changed->len; i++)
        if (is_matching_mob(demo, g_array_index(changed, atom_id, i), text, parsed_ref))
            return true;
    return demo->frame == 0;
}

static bool report_viewer_error(const struct round *round, const char *text, const GArray *mobs, GError **error)
{
    const struct source_location file = {.file = round->source.path};
    g_autoptr(GString) names = g_string_new(nullptr);
    for (guint i = 0; i < MIN(mobs->len, MAX_STORED_MATCHES); i++)
        g_string_append_printf(names, "%s0x%08x", i ? ", " : "", g_array_index(mobs, atom_id, i));
    if (mobs->len > 0)
        return error_set_at(error, file, "%u mobs are named '%s'; follow one by its ref, such as %s", mobs->len, text,
                            names->str);
    for (size_t i = 0; i < MAX_STORED_MATCHES && get_player(round->demo, i); i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "; its players include ", get_player(round->demo, i)->key);
    return error_set_at(error, file, "no player or mob is named '%s'%s", text, names->str);
}

/* Searches the current frame, then every frame, for mobs that match `text`. Returns the frame in
 * which they were found. */
static int search_for_mobs(struct demo *demo, const char *text, GArray *mobs)
{
    const int original_frame = demo->frame;
    int found_frame = original_frame;
    find_mobs(demo, text, mobs);
    for (int frame = 0; mobs->len == 0 && frame < demo_get_frame_count(demo); frame++) {
        found_frame = frame;
        demo_seek(demo, frame);
        if (may_have_new_match(demo, text))
            find_mobs(demo, text, mobs);
    }
    demo_seek(demo, original_frame);
    return found_frame;
}

/* For a mob, stores a frame in which it exists in `first_frame`. */
static bool find_viewer(const struct round *round, const char *text, struct camera_target *target, int *first_frame,
                        GError **error)
{
    *target = (struct camera_target){.player = text ? find_player(round->demo, text) : get_player(round->demo, 0)};
    if (!text || target->player)
        return true;
    g_autoptr(GArray) mobs = g_array_new(FALSE, FALSE, sizeof(atom_id));
    *first_frame = search_for_mobs(round->demo, text, mobs);
    if (mobs->len != 1)
        return report_viewer_error(round, text, mobs, error);
    target->mob = g_array_index(mobs, atom_id, 0);
    return true;
}

static bool check_tile(const struct round *round, struct point tile, GError **error)
{
    const struct demo *demo = round->demo;
    return demo_tile_to_turf(demo, (struct demo_tile){tile.x, tile.y, 1}) ||
           error_set_at(error, (struct source_location){.file = round->source.path},
                        "there is no tile %d,%d: the map is %d x %d", tile.x, tile.y, demo->width, demo->height);
}

static bool check_camera_options(const struct round *round, const struct source_options *options, GError **error)
{
    if (options->view.level < 0 || options->view.level > round->demo->level_count)
        return error_set_at(error, (struct source_location){.file = round->source.path},
                            "there is no level %d: the map has %d", options->view.level, round->demo->level_count);
    return (!options->view.around.is_set || check_tile(round, options->view.around.tile, error)) &&
           (!options->view.eye.is_set || check_tile(round, options->view.eye.tile, error));
}

static void set_camera_target(struct round *round, const struct source_options *options, struct camera_target target)
{
    if (options->view.level || options->view.around.is_set || options->view.eye.is_set)
        target = (struct camera_target){};
    client_clear(&round->client);
    client_init(&round->client, target.player);
    round->mob = target.mob;
    round->free_camera = (struct free_camera){.level = options->view.level ? options->view.level : round->default_level,
                                              .has_around = options->view.around.is_set,
                                              .has_eye = options->view.eye.is_set,
                                              .around = options->view.around.tile,
                                              .eye = options->view.eye.tile,
                                              .radius = CLAMP(options->view.around.radius, 0, LIMIT_MAP_SIDE)};
    round->source.world.settings.viewer.is_editor = options->view.editor;
    round_update_camera(round);
}

bool round_set_viewer(struct source *source, const struct source_options *options, GError **error)
{
    struct round *round = (struct round *)source;
    struct camera_target target;
    int first_frame = 0;
    if (!check_camera_options(round, options, error) ||
        !find_viewer(round, options->round.viewer, &target, &first_frame, error))
        return false;
    set_camera_target(round, options, target);
    return true;
}

/* A player in the lobby also has a mob, which is invisible. */
static bool is_visible_mob(const struct demo *demo, atom_id mob)
{
    enum { LOBBY_INVISIBILITY = 100 };
    const appearance_record_id appearance = demo_get_state(demo, mob)->appearance;
    return appearance && demo_get_appearance(demo, appearance)->invisibility < LOBBY_INVISIBILITY &&
           demo_get_atom_tile(demo, mob).z;
}

/* A human mob draws nothing until the game has added its limbs and clothes as overlays. */
static bool has_icon_or_overlays(const struct demo *demo, atom_id mob)
{
    const struct appearance_record *appearance = demo_get_appearance(demo, demo_get_state(demo, mob)->appearance);
    return appearance->overlays.count > 0 || (appearance->icon_state && *appearance->icon_state);
}

/* Finds, from the current frame on, the first frame in which `target` has a visible mob, or the
 * frame shortly afterward in which that mob has an icon state or overlays. */
static void find_initial_frame(struct round *round, struct camera_target target)
{
    enum { APPEARANCE_TIMEOUT_DS = 100 };
    struct demo *demo = round->demo;
    struct round_client client;
    double deadline_ds = INFINITY;
    client_init(&client, target.player);
    for (int frame = demo->frame; frame < demo_get_frame_count(demo) && demo_get_time(demo, frame) <= deadline_ds;
         frame++) {
        demo_seek(demo, frame);
        client_seek(&client, demo, frame);
        const atom_id mob = target.player ? client.mob : target.mob;
        if (!is_visible_mob(demo, mob) || (isfinite(deadline_ds) && !has_icon_or_overlays(demo, mob)))
            continue;
        round->source.initial_frame = frame;
        round->default_level = demo_get_atom_tile(demo, mob).z;
        deadline_ds = has_icon_or_overlays(demo, mob) ? -1 : demo_get_time(demo, frame) + APPEARANCE_TIMEOUT_DS;
    }
    client_clear(&client);
}

bool round_init_viewer(struct round *round, const struct source_options *options, GError **error)
{
    struct demo *demo = round->demo;
    struct camera_target target;
    int first_frame = 0;
    demo_seek(demo, 0);
    if (!check_camera_options(round, options, error) ||
        !find_viewer(round, options->round.viewer, &target, &first_frame, error))
        return false;
    demo_seek(demo, first_frame);
    round->source.initial_frame = first_frame;
    round->default_level = MIN(STATION_LEVEL, demo->level_count);
    if (target.player || target.mob)
        find_initial_frame(round, target);
    demo_seek(demo, 0);
    set_camera_target(round, options, target);
    return true;
}
