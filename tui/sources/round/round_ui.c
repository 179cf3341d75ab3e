/* The debugger's actions for a recorded round, which choose its viewer. */
#include "engine/source/round/round.h"
#include "engine/timeline/recording/recording.h"
#include "tui/sources/source_ui.h"
#include "tui/view_model/navigate.h"

static struct source *get_source(const struct action_context *context)
{
    return timeline_get_source(context->model->timeline);
}

/* Returns the options with which the source would be reopened or recorded. */
static const struct source_options *get_source_options(const struct action_context *context)
{
    const struct recording *recording = timeline_get_recording(context->model->timeline);
    return recording ? &recording->options : reloader_get_options(context->reloader);
}

static bool is_round(const struct view_model *model)
{
    return source_is_round(timeline_get_source(model->timeline));
}

static bool require_round(const struct action_context *context)
{
    return is_round(context->model) || error_set(context->error, "this source is not a recorded round");
}

static bool can_change_viewer(const struct action_context *context, GError **error)
{
    const struct edits *edits = get_source(context)->edits;
    for (size_t i = 0; i < edits_get_count(edits); i++)
        if (edits_get_var(edits, i) == VAR_VIEWER_EYE)
            return error_set(error, "%s overrides the eye; %s undoes it", edits_get_text(edits, i),
                             status_line_get_key_name(context->status, "reset"));
    return !recording_control_get_path(context->recording) ||
           error_set(error, "a recording has one viewer; %s stops it",
                     status_line_get_key_name(context->status, "recording"));
}

/* `viewer` may be null, and `level` may be 0. */
static bool set_viewer(const struct action_context *context, const char *viewer, int level, GError **error)
{
    struct view_model *model = context->model;
    struct source *source = get_source(context);
    struct source_options options = *get_source_options(context);
    options.round.viewer = g_intern_string(viewer);
    options.view.level = level;
    options.view.around.is_set = options.view.eye.is_set = false;
    if (!can_change_viewer(context, error))
        return false;
    if (!round_set_viewer(source, &options, error))
        return false;
    struct recording *recording = timeline_get_recording(model->timeline);
    if (recording)
        recording->options = options;
    else
        reloader_set_options(context->reloader, &options);
    /* Undoing zero edits republishes the world. */
    timeline_undo_edits(model->timeline, edits_get_count(source->edits), nullptr);
    view_model_refresh(model);
    playback_invalidate_frames(context->playback);
    g_clear_pointer(&context->model->matches, g_ptr_array_unref);
    return true;
}

/* Returns the screen position of tile 1,1, which may be far outside the screen. */
static struct point get_map_origin(const struct view_model *model)
{
    const struct settings *settings = &timeline_get_world(model->timeline)->settings;
    const struct rect tile = settings_get_tile_box(settings, 1, 1);
    return (struct point){tile.x0 - settings->screen.camera[0], tile.y0 - settings->screen.camera[1]};
}

static bool enter_free_camera(const struct action_context *context, int level)
{
    struct view_model *model = context->model;
    const struct camera before = model->camera;
    const struct point old_origin = get_map_origin(model);
    if (!set_viewer(context, nullptr, level ? level : get_source(context)->level, context->error))
        return false;
    const struct point new_origin = get_map_origin(model);
    model->cursor =
        box_clamp_point(model->camera.screen, (struct point){(int)before.center_x + new_origin.x - old_origin.x,
                                                             (int)before.center_y + new_origin.y - old_origin.y});
    camera_set_center(&model->camera, model->cursor, before.step);
    status_line_show(context->status, COLOR_ROLE_DEFAULT, "free camera on level %d; %s changes it, %s follows a mob",
                     get_source(context)->level, status_line_get_key_name(context->status, "level"),
                     status_line_get_key_name(context->status, "eye"));
    return true;
}

static enum reaction action_free_camera(const struct action_context *context)
{
    enter_free_camera(context, 0);
    return REACTION_NONE;
}

static void follow_viewer(const struct action_context *context, const char *viewer)
{
    struct view_model *model = context->model;
    const double step = model->camera.step;
    const char *name = viewer ? viewer : round_get_player_key(get_source(context), 0);
    if (!name) {
        error_set(context->error, "this round has no player; select a mob to follow");
    } else if (set_viewer(context, viewer, 0, context->error)) {
        model->cursor = box_get_center(model->camera.screen);
        camera_set_center(&model->camera, model->cursor, step);
        if (viewer)
            status_line_show(context->status, COLOR_ROLE_DEFAULT, "following %s; %s goes back to the player", name,
                             status_line_get_key_name(context->status, "eye"));
        else
            status_line_show(context->status, COLOR_ROLE_DEFAULT, "following %s", name);
    }
}

static void complete_viewers(struct completion *completion)
{
    const struct source *source = timeline_get_source(completion->model->timeline);
    for (size_t i = 0; source_is_round(source) && round_get_player_key(source, i); i++)
        completion_add_candidate(completion, round_get_player_key(source, i));
    g_autoptr(GArray) mobs = source_is_round(source) ? round_list_mobs(source) : nullptr;
    for (guint i = 0; mobs && i < mobs->len; i++)
        if (g_array_index(mobs, struct round_mob, i).name)
            completion_add_candidate(completion, g_array_index(mobs, struct round_mob, i).name);
}

static enum reaction action_follow_viewer(const struct action_context *context)
{
    follow_viewer(context, *context->argument ? context->argument : nullptr);
    return REACTION_NONE;
}

/* Returns the id of the mob that is or contains the selection. Returns null if there is none, or if
 * that mob is already the eye. */
static char *get_selected_mob_id(struct view_model *model)
{
    const struct world *world = timeline_get_world(model->timeline);
    const struct explanation *explanation = view_model_get_explanation(model);
    struct atom atom;
    if (!explanation || !world_get_atom(world, explanation->path.atom, &atom) || atom.kind != ATOM_MOB ||
        explanation->path.atom == world->settings.viewer.eye.self)
        return nullptr;
    GString *id = g_string_new(nullptr);
    world_format_name(world, &(struct appearance_path){.atom = explanation->path.atom}, id);
    return g_string_free(id, FALSE);
}

static enum reaction action_follow_selection(const struct action_context *context)
{
    g_autofree char *mob = get_selected_mob_id(context->model);
    follow_viewer(context, mob);
    return REACTION_NONE;
}

static bool follow_listed_mob(void *data, const char *viewer, GError **error)
{
    struct action_context context = *(const struct action_context *)data;
    context.error = error;
    struct appearance_path path;
    follow_viewer(&context, viewer);
    if (!*error && world_find_sprite(timeline_get_world(context.model->timeline), viewer, &path, nullptr)) {
        g_autoptr(GString) id = g_string_new(nullptr);
        world_format_name(timeline_get_world(context.model->timeline), &path, id);
        navigate_jump_to_id(context.model, id->str);
    }
    return !*error;
}

/* Sorts players first, then the mobs on the map, and then by name. */
static int compare_mobs(const void *first, const void *second)
{
    const struct round_mob *a = first, *b = second;
    const int rank_order = 2 * (!a->player_key - !b->player_key) + !a->z - !b->z;
    return rank_order ? rank_order : g_ascii_strcasecmp(a->name ? a->name : "", b->name ? b->name : "");
}

static enum reaction action_list_mobs(const struct action_context *context)
{
    static const struct list_popup_kind kind = {"Mobs", "follow it", follow_listed_mob, false};
    g_autoptr(GArray) mobs = round_list_mobs(get_source(context));
    if (mobs->len == 0) {
        error_set(context->error, "there is no mob in this frame");
        return REACTION_NONE;
    }
    g_array_sort(mobs, compare_mobs);
    struct list_popup_items items = list_popup_items_create();
    styled_text_printf(&list_popup_items_add_line(&items, 0, nullptr)->styled, TEXT_ROLE_HEADING,
                       "%u mob%s in frame %d", mobs->len, mobs->len == 1 ? "" : "s",
                       view_model_get_frame(context->model));
    items.first_selectable = 1;
    for (guint i = 0; i < mobs->len; i++) {
        enum { NAME_WIDTH = 30 };
        const struct round_mob *mob = &g_array_index(mobs, struct round_mob, i);
        g_autofree char *id = g_strdup_printf("0x%08x", mob->ref);
        g_autofree char *tile = mob->z ? g_strdup_printf("%d,%d,%d", mob->x, mob->y, mob->z) : g_strdup("nowhere");
        struct styled_text *line =
            &list_popup_items_add_line(&items, 0, mob->player_key ? mob->player_key : id)->styled;
        styled_text_append(line, TEXT_ROLE_NAME, mob->name && *mob->name ? mob->name : "(unnamed)");
        styled_text_append_spaces(line, NAME_WIDTH - styled_text_get_width(line));
        styled_text_printf(line, TEXT_ROLE_DEFAULT, "  %-10s  ", tile);
        styled_text_append(line, TEXT_ROLE_DIM, id);
        if (mob->player_key)
            styled_text_printf(line, TEXT_ROLE_VALUE, "  %s", mob->player_key);
    }
    workspace_open_list_popup(context->workspace, &kind, items);
    return REACTION_NONE;
}

/* At the edge of a viewer's range, switches to the free camera. */
static bool extend_screen(const struct action_context *context)
{
    const struct source_options *options = get_source_options(context);
    const bool is_free_camera = options->view.level && !options->view.around.is_set && !options->view.eye.is_set;
    return !is_free_camera && enter_free_camera(context, 0);
}

static const struct action ACTIONS[] = {
    ACTION("eye", "E", "follow the selected mob, or else the player", .run = action_follow_selection,
           .precondition = require_round),
    ACTION("watch", "", "follow a round's player or mob by name", .run = action_follow_viewer,
           .precondition = require_round, .argument = "NAME", .prompt = "Follow: ", .complete = complete_viewers),
    ACTION("mobs", "@", "list a round's mobs, and follow one", .run = action_list_mobs, .precondition = require_round),
    ACTION("roam", "", "leave the viewer, and see the whole level", .run = action_free_camera,
           .precondition = require_round),
    {0},
};

static const struct key_hint HINTS[] = {{"mobs", "mobs", false}, {"eye", "follow", false}, {}};

const struct source_ui ROUND_UI = {
    .matches = is_round,
    .action_group = "Games and rounds",
    .actions = ACTIONS,
    .hints = HINTS,

    .open_level = enter_free_camera,
    .extend_screen = extend_screen,
};
