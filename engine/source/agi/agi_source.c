#include "engine/source/agi/agi_source.h"

#include "engine/source/agi/interpreter/agi_input.h"
#include "engine/source/agi/interpreter/cycle.h"
#include "engine/source/agi/ops/opcodes.h"
#include "engine/source/agi/world_adapter.h"

#include <string.h>

struct agi_source {
    struct source source;
    struct agi_world adapter;
    struct background_image background_image;
    const struct agi_background_op *published_op; /* the last operation included in `background_image` */
    struct arena *image_arena;
    struct agi_state state_before_step; /* restored if the current step fails */
};

static struct agi_interpreter *get_interpreter(const struct source *source)
{
    return ((const struct agi_source *)source)->adapter.interpreter;
}

struct agi_interpreter *agi_get_interpreter(const struct world *world)
{
    return world->ops == &agi_world_ops ? ((struct agi_world *)world->context)->interpreter : nullptr;
}

static struct origin find_priority_origin(const struct background_image *image, int x, int y)
{
    struct agi_interpreter *interpreter = get_interpreter(image->context);
    return agi_background_get_origin(agi_screen_get_background(interpreter), interpreter, x, y);
}

static void update_background_image(struct agi_source *game)
{
    const struct agi_background *background = agi_screen_get_background(game->adapter.interpreter);
    if (game->image_arena && game->published_op == background->last_op)
        return;
    g_clear_pointer(&game->image_arena, arena_destroy);
    game->image_arena = arena_create();
    game->published_op = background->last_op;
    game->background_image = (struct background_image){
        .width = AGI_WIDTH,
        .height = AGI_HEIGHT,
        .visual = agi_planes_to_cel(&background->planes, game->image_arena),
        .priority = background->planes.priority,
        .get_priority_origin = find_priority_origin,
        .context = &game->source,
    };
}

static void update_world(struct source *source)
{
    const struct agi_state *state = &get_interpreter(source)->state;
    struct world *world = &source->world;
    update_background_image((struct agi_source *)source);
    world->frame = state->host.frame;
    world->time_ds = (double)state->host.elapsed_ticks / 2;
    world->settings.map.has_priority_base = state->has_priority_base;
    world->settings.map.priority_base = state->priority_base;
    source->frame_duration_ds = MAX(state->variables[V_CYCLE_DELAY], 1) / 2.0;
}

static void close_game(struct source *source)
{
    struct agi_source *game = (struct agi_source *)source;
    g_clear_pointer(&game->image_arena, arena_destroy);
    agi_interpreter_destroy(game->adapter.interpreter);
}

static bool rewind_game(struct source *source, [[maybe_unused]] GError **error)
{
    agi_interpreter_start(get_interpreter(source), (uint16_t)source->world.settings.seed);
    update_world(source);
    return true;
}

static bool step_game(struct source *source, GError **error)
{
    struct agi_source *game = (struct agi_source *)source;
    struct agi_interpreter *interpreter = game->adapter.interpreter;
    memcpy(&game->state_before_step, &interpreter->state, agi_state_get_size(&interpreter->state));
    const bool succeeded =
        agi_run_cycle(interpreter, input_log_get_frame_entries(source->input_log, source->world.frame + 1), error);
    if (!succeeded)
        agi_interpreter_restore(interpreter, &game->state_before_step);
    update_world(source);
    return succeeded;
}

static GBytes *save_game(const struct source *source)
{
    const struct agi_state *state = &get_interpreter(source)->state;
    return g_bytes_new(state, agi_state_get_size(state));
}

static void restore_game(struct source *source, GBytes *saved)
{
    agi_interpreter_restore(get_interpreter(source), g_bytes_get_data(saved, nullptr));
    update_world(source);
}

/* Resets the interpreter to frame 0 without updating the world. Returns the argument for restore_saved_state. */
static GBytes *save_and_rewind(const struct source *source)
{
    GBytes *saved_state = save_game(source);
    agi_interpreter_start(get_interpreter(source), (uint16_t)source->world.settings.seed);
    return saved_state;
}

static void restore_saved_state(const struct source *source, GBytes *saved_state)
{
    agi_interpreter_restore(get_interpreter(source), g_bytes_get_data(saved_state, nullptr));
    /* The world's background image borrows its priority plane. */
    agi_screen_get_background(get_interpreter(source));
    g_bytes_unref(saved_state);
}

/* Runs the game to find the frame, since the game controls the duration of each cycle. */
static int find_frame_at(const struct source *source, double time_ds)
{
    struct agi_interpreter *interpreter = get_interpreter(source);
    const struct agi_host_state *host = &interpreter->state.host;
    GBytes *saved_state = save_and_rewind(source);
    int frame = 0;
    while (frame < SOURCE_UNBOUNDED_FRAME_COUNT - 1 &&
           agi_run_cycle(interpreter, input_log_get_frame_entries(source->input_log, frame + 1), nullptr) &&
           (double)host->elapsed_ticks <= time_ds * 2 + 1e-6)
        frame++;
    /* If a cycle failed before `time_ds`, return its frame, so that seeking to it reports the
     * error. */
    frame += (double)host->elapsed_ticks <= time_ds * 2 && host->frame > frame;
    restore_saved_state(source, saved_state);
    return frame;
}

/* Returns the first frame of the next few seconds that shows ego, else the first that shows a
 * picture, else `initial_frame`. */
static int find_initial_frame(const struct source *source, int frame_count)
{
    enum { MAX_CYCLES = 100, MAX_TOTAL_COST = 1000000 };
    struct agi_interpreter *interpreter = get_interpreter(source);
    const struct agi_state *state = &interpreter->state;
    const int last_frame = MIN(source->initial_frame + MAX_CYCLES, frame_count - 1);
    GBytes *saved_state = save_and_rewind(source);
    int ego_frame = 0, picture_frame = 0;
    for (int64_t frame = 1, total_cost = 0; frame <= last_frame && !ego_frame && total_cost < MAX_TOTAL_COST; frame++) {
        if (!agi_run_cycle(interpreter, input_log_get_frame_entries(source->input_log, (int)frame), nullptr))
            break;
        total_cost += interpreter->instruction_cost;
        if (frame < source->initial_frame || !state->background || state->is_picture_pending || state->is_text_mode)
            continue;
        picture_frame = picture_frame ? picture_frame : (int)frame;
        ego_frame = agi_world_get_sprite(state, AGI_EGO) ? (int)frame : 0;
    }
    restore_saved_state(source, saved_state);
    return ego_frame ? ego_frame : MAX(picture_frame, source->initial_frame);
}

static bool check_resource(const struct source *source, enum agi_resource_kind kind, int number, GError **error)
{
    struct agi_resources *resources = get_interpreter(source)->resources;
    if (agi_get_resource(resources, kind, (uint8_t)number, error))
        return true;
    g_prefix_error(error, "%s: ", source->path);
    return false;
}

static bool show_picture(struct source *source, int number, GError **error)
{
    if (!check_resource(source, AGI_PICTURE, number, error))
        return false;
    agi_draw_picture(get_interpreter(source), (uint8_t)number);
    get_interpreter(source)->state.is_picture_pending = false;
    update_world(source);
    return true;
}

static bool prepare_run(struct source *source, const struct source_options *options, GError **error)
{
    enum { ROOM_CYCLE = 2 };
    source->frame_count = SOURCE_UNBOUNDED_FRAME_COUNT;
    if (!agi_resource_exists(get_interpreter(source)->resources, AGI_LOGIC, 0))
        return error_set_at(error, (struct source_location){.file = source->path},
                            "has no logic 0, so it cannot run; --picture N shows a picture alone");
    source->initial_frame = options->agi.room.is_set ? ROOM_CYCLE : 1;
    if (options->agi.room.is_set) {
        g_autofree char *entry = g_strdup_printf("room=%d", options->agi.room.value);
        input_log_add(source->input_log, ROOM_CYCLE, entry);
        if (!check_resource(source, AGI_LOGIC, options->agi.room.value, error))
            return false;
    }
    return source_add_input_list(source, options->keys, error);
}

static void init_world(struct agi_source *game, const struct source_options *options)
{
    struct world *world = &game->source.world;
    world->ops = &agi_world_ops;
    world->traits.has_draw_passes = true;
    world->context = &game->adapter;
    world->background = &game->background_image;
    world->settings.screen.width = AGI_WIDTH;
    world->settings.screen.height = AGI_HEIGHT;
    world->settings.screen.pixel_aspect = 2;
    world->settings.map.depth_order = DEPTH_SIERRA;
    if (options->seed.is_set)
        world->settings.seed = (uint32_t)options->seed.value;
}

struct source *agi_open(const char *path, const struct source_options *options, GError **error)
{
    static const struct source_ops picture_ops = {.close = close_game, .option_group = OPTION_GROUP_AGI};
    static const struct source_ops game_ops = {.close = close_game,
                                               .option_group = OPTION_GROUP_AGI,
                                               .rewind = rewind_game,
                                               .step = step_game,
                                               .save = save_game,
                                               .restore = restore_game,
                                               .get_frame_at_time = find_frame_at,
                                               .check_input = agi_input_check,
                                               .find_initial_frame = find_initial_frame};
    struct source *source =
        source_create(sizeof(struct agi_source), options->agi.picture.is_set ? &picture_ops : &game_ops, path, path,
                      options->context.vfs);
    struct agi_source *game = (struct agi_source *)source;
    game->adapter.interpreter = agi_interpreter_create(source, error);
    game->adapter.icon_cache = source->icons;
    if (game->adapter.interpreter)
        game->adapter.interpreter->options =
            (struct agi_interpreter_options){.is_sound_off = g_strcmp0(options->agi.sound, "off") == 0,
                                             .uses_version_1_rules = options->agi.uses_version_1_rules};
    init_world(game, options);
    if (game->adapter.interpreter && rewind_game(source, error) &&
        (options->agi.picture.is_set ? show_picture(source, options->agi.picture.value, error)
                                     : prepare_run(source, options, error)))
        return source;
    source_close(source);
    return nullptr;
}
