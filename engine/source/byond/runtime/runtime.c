#include "engine/source/byond/runtime/runtime.h"

#include "engine/base/path.h"
#include "engine/base/task.h"
#include "engine/dm/load.h"
#include "engine/source/byond/map_list.h"
#include "engine/source/byond/runtime/appearance/visual.h"
#include "engine/source/byond/runtime/client/client.h"
#include "engine/source/byond/runtime/frames/frame_view.h"
#include "engine/source/byond/runtime/project_run.h"
#include "engine/source/project_types.h"

/* A larger project's procs are only compiled when they are called, since the rest would delay the first frame. */
enum { MAX_EAGERLY_COMPILED_PROCS = 10000 };

struct running_project {
    struct source source;
    struct run_config config;
    struct project_run *run;
    struct frame_view view;
    guint reported_error_count; /* the runtime errors that have become warnings */
    bool warns_about_errors;
};

static const struct source_ops source_ops;

static struct running_project *get_project(const struct source *source)
{
    return (struct running_project *)(uintptr_t)source;
}

bool source_is_running_project(const struct source *source)
{
    return source->ops == &source_ops;
}

struct dm_vm *runtime_get_vm(const struct source *source)
{
    return get_project(source)->run->runtime.vm;
}

char **runtime_list_movable_types(const struct source *source, const char *path, GError **error)
{
    const struct running_project *project = get_project(source);
    const struct dm_type *type = dm_program_find_type(project->config.program, path);
    if (!type || !dm_type_is_subtype(type, project->run->runtime.types.movable)) {
        error_set_at(error, (struct source_location){.file = source->path}, "--types: %s is not %s", path,
                     type ? "a movable type, such as an /obj or a /mob" : "a type of the project");
        return nullptr;
    }
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (uint32_t i = 0; i <= type->subtype_count; i++)
        g_strv_builder_add(paths, dm_program_get_type(project->config.program, type->index + i)->path);
    return g_strv_builder_end(paths);
}

atom_id source_find_tagged_atom(const struct source *source, const char *tag)
{
    struct dm_vm *vm = runtime_get_vm(source);
    const dm_value value = dm_locate_text(vm, tag);
    struct dm_object *object = dm_as_instance(value, runtime_from_vm(vm)->types.atom);
    const atom_id id = object ? runtime_get_atom_id(vm, object) : NO_ATOM;
    dm_release(vm, value);
    return id;
}

GArray *source_list_distinct_atoms(const struct source *source, int level)
{
    if (!source_is_running_project(source))
        return nullptr;
    const struct frame_log *log = get_project(source)->view.log;
    GArray *atoms = g_array_new(FALSE, FALSE, sizeof(atom_id));
    g_autoptr(GHashTable) listed_keys = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, nullptr);
    for (atom_id id = 1; id < log->records->len; id++) {
        const struct atom_revision *revision = frame_log_get_live_revision(log, id);
        const struct atom_record *record = frame_log_get_record(log, id);
        const struct atom_record *turf =
            revision && record->category != ATOM_TURF ? frame_log_get_record(log, revision->loc) : record;
        if (!revision || record->category == ATOM_IMAGE || turf->category != ATOM_TURF ||
            (level && turf->tile[2] != level))
            continue;
        const struct dm_header *appearance = dm_get_pointer(visual_state_peek_key(log->vm, revision->state));
        const uint64_t key = (uint64_t)revision->type->index << 32 | (appearance ? appearance->id : UINT32_MAX);
        if (g_hash_table_contains(listed_keys, &key))
            continue;
        g_hash_table_add(listed_keys, g_memdup2(&key, sizeof key));
        g_array_append_val(atoms, id);
    }
    return atoms;
}

const char *source_get_ignore_preset(const struct source *source)
{
    const struct preset *preset = source_is_running_project(source) ? get_project(source)->config.preset : nullptr;
    return preset ? preset->ignore_preset : nullptr;
}

const GError *runtime_get_eval_error(const struct source *source)
{
    return get_project(source)->run->eval_error;
}

struct origin runtime_get_error_origin(const struct source *source, const struct dm_runtime_error *error)
{
    return visual_convert_trace(runtime_get_vm(source), error->trace);
}

struct source_location runtime_locate_error(const struct dm_runtime_error *error)
{
    struct source_location location = {.file = "<built-in>"};
    for (const struct dm_trace *trace = error->trace; trace; trace = trace->caller) {
        const struct dm_trace_frame frame = dm_trace_get_frame(trace);
        location = frame.location;
        if (!frame.proc || !frame.proc->is_built_in)
            break;
    }
    return location;
}

struct runtime_output runtime_get_output(const struct source *source, int frame)
{
    const struct runtime *runtime = &get_project(source)->run->runtime;
    const struct dm_vm *vm = runtime->vm;
    const struct logged_frame latest = {.log_line_count = vm->log->len,
                                        .message_count = runtime->client->messages->len,
                                        .error_count = vm->errors->len};
    const struct logged_frame *logged =
        (guint)frame < runtime->log->frames->len ? frame_log_get_frame(runtime->log, frame) : &latest;
    return (struct runtime_output){.log_lines = (const char *const *)vm->log->pdata,
                                   .messages = (const void *)runtime->client->messages->data,
                                   .errors = (const struct dm_runtime_error *const *)vm->errors->pdata,
                                   .log_line_count = logged->log_line_count,
                                   .message_count = logged->message_count,
                                   .error_count = logged->error_count,
                                   .prompt = logged->prompt};
}

static void warn_about_runtime_errors(struct running_project *project)
{
    const GPtrArray *errors = project->run->runtime.vm->errors;
    for (; project->warns_about_errors && project->reported_error_count < errors->len;
         project->reported_error_count++) {
        const struct dm_runtime_error *error = errors->pdata[project->reported_error_count];
        warnings_add(project->source.warnings, "runtime errors", runtime_locate_error(error), "runtime error: %s",
                     error->message);
    }
}

static bool advance_run(struct running_project *project, GError **error)
{
    struct source *source = &project->source;
    const int frame = source->world.frame + 1;
    if (!project_run_advance(project->run, &source->world, input_log_get_frame_entries(source->input_log, frame),
                             error))
        return false;
    frame_view_show(&project->view, frame);
    warn_about_runtime_errors(project);
    return true;
}

bool runtime_start(struct source *source, GError **error)
{
    struct running_project *project = get_project(source);
    if (!project_run_start(project->run, error))
        return false;
    project->view.log = project->run->runtime.log;
    frame_view_show(&project->view, 0);
    source->frame_duration_ds = source->world.settings.map.tick_lag;
    warn_about_runtime_errors(project);
    /* The progress callback belongs to the caller that opens the source, so a later run reports to the current task. */
    project->config.context.on_progress = task_report_step;
    return true;
}

/* Replaces the run with one that has reached `frame`. Keeps the old one if that fails or is interrupted. */
static bool restart_run(struct running_project *project, int frame, GError **error)
{
    const int previous_frame = project->source.world.frame;
    const guint reported_error_count = project->reported_error_count;
    struct project_run *previous = project->run;
    project->run = project_run_create(&project->config);
    project->reported_error_count = 0;
    bool succeeded = runtime_start(&project->source, error);
    while (succeeded && project->source.world.frame < frame) {
        task_report_step(nullptr, "earlier frames", (double)project->source.world.frame / frame);
        succeeded = advance_run(project, error);
    }
    struct project_run *unused = succeeded ? previous : project->run;
    if (!succeeded) {
        project->run = previous;
        project->reported_error_count = reported_error_count;
        project->view.log = previous->runtime.log;
        frame_view_show(&project->view, previous_frame);
    }
    project_run_destroy(unused);
    task_report_step(nullptr, nullptr, 1);
    return succeeded;
}

static bool is_input_unchanged(const struct running_project *project, int frame)
{
    const struct input_span consumed = input_log_get_frame_entries(project->run->consumed_input, frame);
    const struct input_span current = input_log_get_frame_entries(project->source.input_log, frame);
    for (size_t i = 0; i < MIN(consumed.count, current.count); i++)
        if (strcmp(consumed.items[i].text, current.items[i].text) != 0)
            return false;
    return consumed.count == current.count;
}

static bool step_project(struct source *source, GError **error)
{
    struct running_project *project = get_project(source);
    const int frame = source->world.frame + 1;
    const bool is_logged = (guint)frame < project->view.log->frames->len;
    /* A VM that has stopped runs no more code, so only a new run can attempt the failed tick again. */
    const bool has_failed = !is_logged && dm_vm_get_fatal_error(project->run->runtime.vm);
    if ((has_failed && project->run->is_interrupted) ||
        ((is_logged || has_failed) && !is_input_unchanged(project, frame)))
        return restart_run(project, frame - 1, error) && advance_run(project, error);
    if (!is_logged)
        return advance_run(project, error);
    frame_view_show(&project->view, frame);
    return true;
}

/* Shows a frame that has been logged. If the log has since discarded it, the project runs again up to it. */
static bool show_logged_frame(struct running_project *project, int frame, GError **error)
{
    if (frame < project->view.log->first_frame)
        return restart_run(project, frame, error);
    frame_view_show(&project->view, frame);
    return true;
}

static bool rewind_project(struct source *source, GError **error)
{
    return show_logged_frame(get_project(source), 0, error);
}

/* The log or a new run provides the state of every frame, so a snapshot is only a frame number. */
static GBytes *save_frame(const struct source *source)
{
    return g_bytes_new(&source->world.frame, sizeof source->world.frame);
}

static void restore_frame(struct source *source, GBytes *snapshot)
{
    struct running_project *project = get_project(source);
    const int frame = *(const int *)g_bytes_get_data(snapshot, nullptr);
    /* After a failure the timeline is at another frame, which it detects. */
    show_logged_frame(project, MIN(frame, (int)project->view.log->frames->len - 1), nullptr);
}

static bool check_input(const struct source *source, const char *text, GError **error)
{
    return project_run_check_input(&get_project(source)->config, text, error);
}

static void close_project(struct source *source)
{
    struct running_project *project = get_project(source);
    frame_view_clear(&project->view);
    project_run_destroy(project->run);
    compiled_maps_destroy(project->config.maps);
    g_array_unref(project->config.scripts);
    preset_destroy(project->config.preset);
    g_free(project->config.hook_arguments);
    g_clear_pointer(&project->config.program, dm_program_destroy);
}

static const struct source_ops source_ops = {.close = close_project,
                                             .rewind = rewind_project,
                                             .step = step_project,
                                             .save = save_frame,
                                             .restore = restore_frame,
                                             .check_input = check_input,
                                             .option_group = OPTION_GROUP_RUN};

static const char *get_file_name(void *context, const char *absolute_path)
{
    const struct source *source = context;
    g_autofree char *name = path_make_relative(absolute_path, source->directory);
    return intern_string(source->pool, name);
}

static void report_progress(void *context, const char *file_name, double fraction)
{
    const struct open_context *open_context = &get_project(context)->config.context;
    if (open_context->on_progress)
        open_context->on_progress(open_context->progress_context, file_name, fraction);
}

static bool load_program(struct running_project *project, const char *project_path,
                         const struct source_options *options, GError **error)
{
    struct source *source = &project->source;
    g_autoptr(GArray) preludes = g_array_new(FALSE, FALSE, sizeof(struct dm_prelude));
    for (const struct dm_module *const *module = RUNTIME_MODULES; *module; module++)
        if ((*module)->prelude)
            g_array_append_vals(preludes, &(struct dm_prelude){(*module)->name, (*module)->prelude}, 1);
    g_array_append_vals(preludes, &SAMPLE_PRELUDE, 1);
    if (!preset_find(source->vfs, project_path, &project->config.preset, error))
        return false;
    const struct preset *preset = project->config.preset;
    g_auto(GStrv) defines = preset_merge_defines(preset, options->map.defines);
    const struct dm_load_options load_options = {
        .path = project_path,
        .preludes = (const void *)preludes->data,
        .prelude_count = preludes->len,
        .last_include = path_has_extension(source->path, ".dm") && options->map.project ? source->path : nullptr,
        .epilogue = preset ? &preset->code : nullptr,
        .defines = defines,
        .macro_overrides = options->map.macro_overrides,
        .ignored_macros = preset ? preset->ignored_macros : nullptr,
        .vfs = source->vfs,
        .warnings = source->warnings,
        .context = source,
        .get_file_name = get_file_name,
        .report_progress = report_progress,
    };
    project->config.program = dm_program_load(&load_options, error);
    report_progress(source, nullptr, 1);
    if (!project->config.program)
        return false;
    icon_cache_add_directory(source->icons, source->directory);
    for (const char *const *directory = dm_program_get_file_dirs(project->config.program); *directory; directory++)
        icon_cache_add_directory(source->icons, *directory);
    return true;
}

/* Sets `map_path` to the absolute path of the map to run on, or to null for the project's own. Free it with g_free. */
static bool choose_map(const struct source *source, const struct source_options *options, char **map_path,
                       GError **error)
{
    *map_path = is_map_path(source->path) ? g_canonicalize_filename(source->path, nullptr) : nullptr;
    if (!options->map.name || !path_has_extension(source->path, ".dme"))
        return true;
    struct dm_project *project = project_open(source->path, nullptr, options, error);
    *map_path = project ? map_list_choose(project, options->map.name, error) : nullptr;
    g_clear_pointer(&project, project_release);
    return *map_path != nullptr;
}

/* A map that the project does not include replaces those that it does, unless a preset loads it. */
static bool read_maps(struct running_project *project, const struct source_options *options, GError **error)
{
    const struct source *source = &project->source;
    g_autofree char *map_path = nullptr;
    if (!choose_map(source, options, &map_path, error))
        return false;
    const char *const *paths = dm_program_get_maps(project->config.program);
    guint index = 0;
    while (map_path && paths[index] && !vfs_is_same_file(map_path, paths[index]))
        index++;
    const bool is_included = map_path && paths[index];
    const bool is_replaced = map_path && !is_included && !project->config.preset;
    const char *const replacement[] = {map_path, nullptr};
    project->config.maps =
        compiled_maps_read(project->config.program, source, is_replaced ? replacement : paths, error);
    if (!project->config.maps)
        return false;
    if (is_included || is_replaced)
        project->view.map_level = compiled_maps_get_first_level(project->config.maps, is_replaced ? 0 : index);
    project->view.follows_eye_from_around = project->config.preset != nullptr;
    project->view.preset = project->config.preset;
    const struct view_options *view = &project->view.options;
    g_autofree char *name = map_path && !is_included ? path_make_relative(map_path, source->directory) : nullptr;
    project->config.hook_arguments =
        preset_format_arguments(name, view->around.is_set ? view->around.tile : (struct point){},
                                view->level ? view->level : project->view.map_level);
    return true;
}

static bool read_scripts(struct running_project *project, const struct run_options *options, GError **error)
{
    struct source *source = &project->source;
    for (char *const *path = options->scripts; path && *path; path++) {
        size_t length;
        g_autofree char *absolute_path = g_canonicalize_filename(*path, nullptr);
        const struct startup_script script = {vfs_read_text(source->vfs, *path, &length, error),
                                              g_path_is_absolute(*path) ? intern_string(source->pool, *path)
                                                                        : get_file_name(source, absolute_path)};
        if (!script.text)
            return false;
        g_array_append_val(project->config.scripts, script);
    }
    for (char *const *code = options->evals; code && *code; code++)
        g_array_append_vals(project->config.scripts, &(struct startup_script){g_strdup(*code), "--eval"}, 1);
    return true;
}

/* Free the result with g_free. */
static char *find_project_file(const char *path, const struct source_options *options, GError **error)
{
    if (options->map.project && !path_has_extension(path, ".dme"))
        return g_strdup(options->map.project);
    if (path_has_extension(path, ".dm") || path_has_extension(path, ".dme"))
        return g_strdup(path);
    int other_project_count = 0;
    char *project_path =
        is_map_path(path) ? project_find_dme(options->context.vfs, path, &other_project_count) : nullptr;
    if (!project_path)
        error_set_at(error, (struct source_location){.file = path}, "%s",
                     is_map_path(path) ? "no .dme file is in the map's directory or above it, so there is no code to "
                                         "run; name one with --project"
                                       : "cannot be run; expected DM code (.dm), a project (.dme) or a map (.dmm)");
    return project_path;
}

static void clear_script(void *data)
{
    g_free(((struct startup_script *)data)->text);
}

static struct running_project *create_project(const char *path, const char *project_path,
                                              const struct source_options *options)
{
    g_autofree char *absolute_path = g_canonicalize_filename(project_path, nullptr);
    g_autofree char *directory = g_path_get_dirname(absolute_path);
    struct source *source =
        source_create(sizeof(struct running_project), &source_ops, path, directory, options->context.vfs);
    struct running_project *project = get_project(source);
    project->config = (struct run_config){.source = source,
                                          .scripts = g_array_new(FALSE, FALSE, sizeof(struct startup_script)),
                                          .context = options->context,
                                          .seed = options->seed.is_set ? (uint32_t)options->seed.value : DEFAULT_SEED};
    g_array_set_clear_func(project->config.scripts, clear_script);
    frame_view_init(&project->view, source, &options->view);
    source->frame_count = SOURCE_UNBOUNDED_FRAME_COUNT;
    source->world.vars.is_lenient = true;
    source->world.traits = RUNNING_PROJECT_TRAITS;
    return project;
}

struct source *runtime_load(const char *path, const struct source_options *options, GError **error)
{
    g_autofree char *project_path = find_project_file(path, options, error);
    if (!project_path)
        return nullptr;
    struct running_project *project = create_project(path, project_path, options);
    if (!load_program(project, project_path, options, error) || !read_maps(project, options, error) ||
        !read_scripts(project, &options->run, error) ||
        !source_add_input_list(&project->source, options->keys, error)) {
        source_close(&project->source);
        return nullptr;
    }
    project->run = project_run_create(&project->config);
    return &project->source;
}

static GPtrArray *compile_procs(const struct source *source)
{
    GPtrArray *errors = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
    dm_vm_compile_all(runtime_get_vm(source), errors);
    return errors;
}

char **runtime_compile_all(struct source *source)
{
    g_autoptr(GStrvBuilder) messages = g_strv_builder_new();
    g_autoptr(GPtrArray) errors = compile_procs(source);
    for (const char *const *message = dm_program_get_errors(get_project(source)->config.program); *message; message++)
        g_strv_builder_add(messages, *message);
    for (guint i = 0; i < errors->len; i++)
        g_strv_builder_add(messages, ((const GError *)errors->pdata[i])->message);
    return g_strv_builder_end(messages);
}

static bool check_view_options(const struct running_project *project, GError **error)
{
    const struct view_options *options = &project->view.options;
    const struct point size = project->view.frame.map_size;
    const struct source_location file = {.file = project->source.path};
    const struct tile_option *tile = options->around.is_set ? &options->around : &options->eye;
    if (options->level > project->view.frame.level_count)
        return error_set_at(error, file, "there is no level %d: the map has %d", options->level,
                            project->view.frame.level_count);
    return !tile->is_set || rect_contains_point(rect_from_size(1, 1, size.x, size.y), tile->tile.x, tile->tile.y) ||
           error_set_at(error, file, "there is no tile %d,%d: the map is %d x %d", tile->tile.x, tile->tile.y, size.x,
                        size.y);
}

struct source *runtime_open(const char *path, const struct source_options *options, GError **error)
{
    struct source *source = runtime_load(path, options, error);
    if (!source)
        return nullptr;
    struct running_project *project = get_project(source);
    project->warns_about_errors = true;
    project->config.shows_partial_startup = true;
    if (dm_program_get_proc_count(project->config.program) <= MAX_EAGERLY_COMPILED_PROCS) {
        g_autoptr(GPtrArray) errors = compile_procs(source);
        for (guint i = 0; i < errors->len; i++)
            warnings_add(source->warnings, "compile errors", NO_LOCATION, "%s",
                         ((const GError *)errors->pdata[i])->message);
    }
    if (runtime_start(source, error) && check_view_options(project, error))
        return source;
    source_close(source);
    return nullptr;
}

bool runtime_is_requested(const char *path, const struct source_options *options)
{
    return path_has_extension(path, ".dm") ||
           ((is_map_path(path) || path_has_extension(path, ".dme")) &&
            (options->run.is_requested || options->run.evals || options->run.scripts));
}
