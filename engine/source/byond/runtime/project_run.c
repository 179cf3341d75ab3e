#include "engine/source/byond/runtime/project_run.h"

#include "engine/base/malloc_tuning.h"
#include "engine/dm/library/files.h"
#include "engine/dm/library/library.h"
#include "engine/dm/load.h"
#include "engine/dm/vm/heap.h"
#include "engine/source/byond/runtime/client/client.h"

enum {
    MAX_STARTUP_TICKS = 100000,
    MAX_TILE_SIZE_PX = 512, /* every tile position of the largest map then fits in fixed point */
    TILED_ICON_MAP = 32768,
};

/* Several times what the largest station needs before login. */
static constexpr double DEFAULT_MAX_STARTUP_INSTRUCTIONS = 2e10;

#define EVAL_PREFIX "eval="
#define EVAL_FILE_NAME "eval"

/* Implements preset_report_progress(name, fraction). */
static dm_value report_preset_progress(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct open_context *context = &((const struct project_run *)vm->host)->config->context;
    const struct dm_string *name = dm_as_string(dm_peek_argument(arguments, 0));
    const float fraction = dm_to_number(dm_peek_argument(arguments, 1));
    if (name && context->on_progress)
        context->on_progress(context->progress_context, name->text, fraction > 0 ? MIN(fraction, 1) : 0);
    return (dm_value){};
}

/* Implements preset_set_startup_limit(instruction_count). */
static dm_value set_startup_limit(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    ((struct project_run *)vm->host)->max_instructions = dm_to_number(dm_peek_argument(arguments, 0));
    return (dm_value){};
}

static const struct dm_module preset_module = {
    .name = "<preset>",
    .procs = (const struct dm_native_proc[]){{"preset_report_progress", .function = report_preset_progress},
                                             {"preset_set_startup_limit", .function = set_startup_limit},
                                             {}},
};

const struct dm_module *const RUNTIME_MODULES[] = {
    &dm_core_module,  &dm_library_module, &atom_module,   &appearance_module, &icon_module, &pixloc_module,
    &movement_module, &range_module,      &client_module, &preset_module,     nullptr,
};

static void report_error_object(struct dm_vm *vm, struct dm_object *object, const struct dm_runtime_error *error)
{
    frame_log_add_error(runtime_from_vm(vm)->log, object, error);
}

static bool poll_interrupt(void *data)
{
    struct project_run *run = data;
    const struct open_context *context = &run->config->context;
    malloc_tuning_request_huge_pages();
    if (!run->has_logged_in && (double)dm_vm_get_instruction_count(run->runtime.vm) > run->max_instructions)
        dm_raise_fatal(run->runtime.vm, "start-up exceeds the limit of %.0f instructions", run->max_instructions);
    run->is_interrupted |= context->should_interrupt && context->should_interrupt(context->interrupt_context);
    return run->is_interrupted;
}

static struct runtime_types find_built_in_types(const struct dm_program *program)
{
    return (struct runtime_types){.atom = dm_program_find_type(program, "/atom"),
                                  .movable = dm_program_find_type(program, "/atom/movable"),
                                  .obj = dm_program_find_type(program, "/obj"),
                                  .mob = dm_program_find_type(program, "/mob"),
                                  .turf = dm_program_find_type(program, "/turf"),
                                  .area = dm_program_find_type(program, "/area"),
                                  .image = dm_program_find_type(program, "/image"),
                                  .client = dm_program_find_type(program, "/client"),
                                  .pixloc = dm_program_find_type(program, "/pixloc")};
}

/* These vars of the world cannot change after compilation. */
static void read_map_settings(struct runtime *runtime)
{
    struct dm_vm *vm = runtime->vm;
    struct map_settings *map = &runtime->source->world.settings.map;
    struct point size = {runtime_get_initial_world_integer(vm, "icon_size"), 0};
    size.y = size.x;
    runtime_parse_size(runtime_peek_var(vm, vm->world, "icon_size"), &size);
    if (size.x > 0) {
        map->icon_size[0] = MIN(size.x, MAX_TILE_SIZE_PX);
        map->icon_size[1] = MIN(size.y, MAX_TILE_SIZE_PX);
    }
    memcpy(runtime->icon_size, map->icon_size, sizeof runtime->icon_size);
    const int format = runtime_get_initial_world_integer(vm, "map_format");
    map->format = format == MAP_ISOMETRIC || format == MAP_SIDE ? format : MAP_TOPDOWN;
    map->has_tiled_icons = format == TILED_ICON_MAP;
    /* BYOND stores a square view such as "15x15" as its distance. */
    struct point view;
    if (runtime_parse_size(runtime_peek_var(vm, vm->world, "view"), &view) && view.x == view.y && view.x % 2 == 1)
        dm_set_var(vm, vm->world, runtime_intern_name(vm, "view"), dm_from_number((float)(view.x - 1) / 2));
    dm_set_var(vm, vm->world, runtime_intern_name(vm, "movement_mode"),
               dm_from_number((float)runtime_get_initial_world_integer(vm, "movement_mode")));
}

struct project_run *project_run_create(const struct run_config *config)
{
    struct source *source = config->source;
    struct project_run *run = g_new(struct project_run, 1);
    *run = (struct project_run){.runtime = {.source = source,
                                            .types = find_built_in_types(config->program),
                                            .map = map_create(),
                                            .client = client_create(source->vfs, config->program)},
                                .config = config,
                                .max_instructions = DEFAULT_MAX_STARTUP_INSTRUCTIONS,
                                .files = dm_files_create(source->vfs, source->directory),
                                .unfinished_scripts = g_ptr_array_new(),
                                .consumed_input = input_log_create()};
    for (const char *const *directory = dm_program_get_file_dirs(config->program); *directory; directory++)
        dm_files_add_resource_directory(run->files, *directory);
    struct runtime *runtime = &run->runtime;
    const struct dm_vm_options options = {
        .modules = RUNTIME_MODULES,
        .files = run->files,
        .host = runtime,
        .traced_vars = config->preset ? (const char *const *)config->preset->traced_vars : nullptr,
        .seed = config->seed,
        .should_interrupt = poll_interrupt,
        .report_error_object = report_error_object,
        .context = run};
    runtime->vm = dm_vm_create(config->program, &options);
    runtime->tag_slot =
        dm_type_find_var(config->program, runtime->types.atom, runtime_intern_name(runtime->vm, "tag"))->slot;
    runtime->log = frame_log_create(runtime->vm);
    read_map_settings(runtime);
    runtime->appearances = appearance_context_create(runtime->vm, &source->world.vars);
    return run;
}

void project_run_destroy(struct project_run *run)
{
    if (!run)
        return;
    struct runtime *runtime = &run->runtime;
    runtime->is_closing = true;
    frame_log_destroy(g_steal_pointer(&runtime->log));
    appearance_context_release_values(runtime->appearances);
    dm_vm_destroy(runtime->vm);
    appearance_context_destroy(runtime->appearances);
    map_loader_destroy(run->map_loader);
    map_destroy(runtime->map);
    client_destroy(runtime->client);
    dm_files_destroy(run->files);
    g_ptr_array_unref(run->unfinished_scripts);
    input_log_destroy(run->consumed_input);
    g_clear_error(&run->eval_error);
    g_free(run);
}

static bool check_vm(const struct project_run *run, GError **error)
{
    const GError *fatal_error = dm_vm_get_fatal_error(run->runtime.vm);
    if (fatal_error)
        g_propagate_error(error, g_error_copy(fatal_error));
    return !fatal_error;
}

static void call_world_proc(struct dm_vm *vm, const char *name)
{
    dm_release(vm, dm_call_method(vm, name, &(struct dm_arguments){.src = vm->world}));
}

static void begin_tick(struct project_run *run)
{
    run->runtime.client->default_count = 0;
    dm_vm_run_tick(run->runtime.vm);
}

static void end_tick(struct dm_vm *vm)
{
    dm_vm_run_ready(vm);
    call_world_proc(vm, "Tick");
    dm_vm_run_ready(vm);
}

static struct dm_script *start_script(struct project_run *run, const char *text, const char *file, GError **error)
{
    struct dm_vm *vm = run->runtime.vm;
    struct dm_script *script = dm_script_start(vm, text, file, dm_from_object(client_peek_mob(vm)), error);
    if (script)
        g_ptr_array_add(run->unfinished_scripts, script);
    return script;
}

static void commit_frame(struct project_run *run)
{
    for (guint i = 0; i < run->unfinished_scripts->len;) {
        const struct dm_script *script = run->unfinished_scripts->pdata[i];
        const char *name = nullptr;
        dm_value value;
        for (uint32_t index = 0; (name = dm_script_peek_var(script, index, &value)); index++)
            frame_log_name_value(run->runtime.log, value, name);
        if (dm_script_is_finished(script))
            g_ptr_array_remove_index(run->unfinished_scripts, i);
        else
            i++;
    }
    frame_log_commit(run->runtime.log);
}

/* Runs a tick that precedes frame 0. `file` names what start-up is waiting for. */
static bool run_startup_tick(struct project_run *run, const char *file, GError **error)
{
    if (++run->startup_tick_count > MAX_STARTUP_TICKS)
        return error_set_code(error, ERROR_LIMIT_EXCEEDED, (struct source_location){.file = file, .line = 1},
                              "the code has not finished after the limit of %d start-up ticks; use spawn() for "
                              "statements that continue after frame 0",
                              MAX_STARTUP_TICKS);
    end_tick(run->runtime.vm);
    begin_tick(run);
    return check_vm(run, error);
}

static bool run_script(struct project_run *run, const char *text, const char *file, GError **error)
{
    const struct dm_script *script = start_script(run, text, file, error);
    if (!script)
        return false;
    for (dm_vm_run_ready(run->runtime.vm); !dm_script_is_finished(script);)
        if (!run_startup_tick(run, file, error))
            return false;
    return true;
}

/* Runs the preset's proc `name` to its end, if the preset defines it. */
static bool run_hook(struct project_run *run, const char *name, GError **error)
{
    const struct run_config *config = run->config;
    if (!name || !config->preset ||
        !dm_type_find_proc(config->program, dm_program_get_type(config->program, 0),
                           runtime_intern_name(run->runtime.vm, name)))
        return true;
    g_autofree char *call = g_strdup_printf("%s(%s)", name, config->hook_arguments);
    return run_script(run, call, "<preset>", error) && check_vm(run, error);
}

static bool create_map(struct project_run *run, [[maybe_unused]] GError **error)
{
    run->map_loader = map_loader_create(run->runtime.vm, run->config->maps);
    return true;
}

static bool initialize_globals(struct project_run *run, [[maybe_unused]] GError **error)
{
    dm_vm_initialize_globals(run->runtime.vm);
    return true;
}

static bool initialize_map(struct project_run *run, [[maybe_unused]] GError **error)
{
    map_loader_initialize_atoms(run->map_loader);
    map_loader_call_new(run->map_loader);
    return true;
}

static bool start_world(struct project_run *run, [[maybe_unused]] GError **error)
{
    call_world_proc(run->runtime.vm, "New");
    dm_vm_run_ready(run->runtime.vm);
    return true;
}

static bool log_in(struct project_run *run, [[maybe_unused]] GError **error)
{
    client_log_in(run->runtime.vm);
    dm_vm_run_ready(run->runtime.vm);
    return true;
}

static bool run_scripts(struct project_run *run, GError **error)
{
    run->has_logged_in = true;
    for (guint i = 0; i < run->config->scripts->len; i++) {
        const struct startup_script *source = &g_array_index(run->config->scripts, struct startup_script, i);
        if (!run_script(run, source->text, source->file, error))
            return false;
    }
    return true;
}

static bool log_first_frame(struct project_run *run, [[maybe_unused]] GError **error)
{
    end_tick(run->runtime.vm);
    if (!dm_vm_get_fatal_error(run->runtime.vm))
        commit_frame(run);
    return true;
}

/* Replaces the `error` of a preset's start-up with a warning and a frame 0. Returns false if that does not apply. */
static bool recover_startup(struct project_run *run, const char *step_name, GError **error)
{
    const struct run_config *config = run->config;
    if (!config->preset || !config->shows_partial_startup || run->is_interrupted ||
        !dm_vm_get_fatal_error(run->runtime.vm))
        return false;
    warnings_add(config->source->warnings, "start-up errors", NO_LOCATION,
                 "start-up stopped during %s, so the frame is incomplete: %s", step_name,
                 dm_vm_get_fatal_error(run->runtime.vm)->message);
    g_clear_error(error);
    commit_frame(run);
    return true;
}

bool project_run_start(struct project_run *run, GError **error)
{
    static const struct {
        const char *name;
        bool (*perform)(struct project_run *run, GError **error);
        const char *hook;    /* the preset's proc that follows `perform`, or null */
        bool is_recoverable; /* see recover_startup */
    } steps[] = {
        {"the map", create_map, "preset_prepare", false}, {"global vars", initialize_globals, nullptr, false},
        {"mapped atoms", initialize_map, nullptr, true},  {"world/New", start_world, "preset_wait_until_ready", true},
        {"login", log_in, "preset_enter", true},          {"scripts", run_scripts, "preset_finish_startup", false},
        {"frame 0", log_first_frame, nullptr, false},
    };
    const struct open_context *context = &run->config->context;
    bool succeeded = true;
    for (size_t i = 0; i < G_N_ELEMENTS(steps) && succeeded; i++) {
        if (context->on_progress)
            context->on_progress(context->progress_context, steps[i].name, (double)i / (double)G_N_ELEMENTS(steps));
        succeeded = steps[i].perform(run, error) && check_vm(run, error) && run_hook(run, steps[i].hook, error);
        if (!succeeded && steps[i].is_recoverable && recover_startup(run, steps[i].name, error)) {
            succeeded = true;
            break;
        }
    }
    if (context->on_progress)
        context->on_progress(context->progress_context, nullptr, 1);
    return succeeded;
}

bool project_run_check_input(const struct run_config *config, const char *text, GError **error)
{
    if (!g_str_has_prefix(text, EVAL_PREFIX))
        return client_check_input(text, error);
    g_autoptr(arena_type) arena = arena_create();
    return dm_program_parse_statements(config->program, text + strlen(EVAL_PREFIX), EVAL_FILE_NAME, arena, error) !=
           nullptr;
}

/* An entry that does not compile is skipped, so that the frames after it still exist. */
static void apply_input(struct project_run *run, const struct world *world, const char *text)
{
    g_autoptr(GError) error = nullptr;
    if (!g_str_has_prefix(text, EVAL_PREFIX))
        client_apply_input(run->runtime.vm, world, text);
    else
        start_script(run, text + strlen(EVAL_PREFIX), EVAL_FILE_NAME, &error);
    if (!error)
        return;
    warnings_add(run->runtime.source->warnings, "compile errors", NO_LOCATION, "%s", error->message);
    g_clear_error(&run->eval_error);
    run->eval_error = g_steal_pointer(&error);
}

bool project_run_advance(struct project_run *run, const struct world *world, struct input_span input, GError **error)
{
    if (!check_vm(run, error))
        return false;
    g_clear_error(&run->eval_error);
    begin_tick(run);
    client_update_keys(run->runtime.vm);
    for (size_t i = 0; i < input.count; i++) {
        input_log_add(run->consumed_input, input.items[i].frame, input.items[i].text);
        apply_input(run, world, input.items[i].text);
    }
    end_tick(run->runtime.vm);
    if (!check_vm(run, error))
        return false;
    commit_frame(run);
    return true;
}
