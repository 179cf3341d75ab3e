/* The run command: runs DM code without a picture, and prints its log and its runtime errors. */
#include "engine/base/atomic_file.h"
#include "engine/base/text.h"
#include "engine/dm/library/files.h"
#include "engine/dm/library/library.h"
#include "engine/source/byond/runtime/runtime.h"
#include "tui/commands/command.h"
#include "tui/report/json_encode.h"

#include <errno.h>
#include <signal.h>

static volatile sig_atomic_t has_interrupt_signal;

static void handle_interrupt([[maybe_unused]] int signal_number)
{
    has_interrupt_signal = true;
}

static bool should_interrupt([[maybe_unused]] void *context)
{
    return has_interrupt_signal;
}

/* The first Ctrl-C stops the code, so that its stack is printed. A second one ends the process. */
static void catch_interrupt(struct source_options *options)
{
    sigaction(SIGINT, &(struct sigaction){.sa_handler = handle_interrupt, .sa_flags = (int)SA_RESETHAND}, nullptr);
    options->context.should_interrupt = should_interrupt;
}

static char *format_location(struct source_location location)
{
    return g_strdup_printf("%s:%u", location.file ? location.file : "<built-in>", location.line);
}

static json_t *encode_error(const struct dm_runtime_error *error)
{
    json_t *object = json_object(), *stack = json_array();
    for (const struct dm_trace *trace = error->trace; trace; trace = trace->caller) {
        const struct dm_trace_frame frame = dm_trace_get_frame(trace);
        g_autofree char *origin = format_location(frame.location);
        json_t *entry = json_object();
        encode_set_field(entry, "proc", encode_string(frame.proc ? frame.proc->path : nullptr));
        encode_set_field(entry, "origin", encode_string(origin));
        json_array_append_new(stack, entry);
    }
    g_autofree char *origin = format_location(runtime_locate_error(error));
    encode_set_field(object, "message", encode_string(error->message));
    encode_set_field(object, "origin", encode_string(origin));
    encode_set_field(object, "stack", stack);
    encode_set_field(object, "count", json_integer(error->count));
    return object;
}

static void print_json(struct command_output *output, const struct runtime_output *result)
{
    json_t *object = json_object(), *log = json_array(), *messages = json_array(), *errors = json_array();
    for (size_t i = 0; i < result->log_line_count; i++)
        json_array_append_new(log, encode_string(result->log_lines[i]));
    for (size_t i = 0; i < result->message_count; i++)
        json_array_append_new(messages, encode_string(result->messages[i].text));
    for (size_t i = 0; i < result->error_count; i++)
        json_array_append_new(errors, encode_error(result->errors[i]));
    encode_set_field(object, "log", log);
    encode_set_field(object, "output", messages);
    encode_set_field(object, "errors", errors);
    output_write_json(output, object);
}

/* Escapes the control characters of each line of `text`. */
static void print_lines(struct command_output *output, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line || line == lines; line++) {
        g_autofree char *escaped = text_escape_unprintable(*line ? g_strdelimit(*line, "\t", ' ') : "");
        output_printf(output, "%s\n", escaped);
        if (!*line)
            break;
    }
}

static void print_runtime_error(struct command_output *output, const struct dm_runtime_error *error)
{
    enum { MAX_STACK_LINES = 20 };
    g_autoptr(GString) text = g_string_new(nullptr);
    g_autofree char *origin = format_location(runtime_locate_error(error));
    g_string_printf(text, "%s: runtime error: %s", origin, error->message);
    if (error->count > 1)
        g_string_append_printf(text, " (%u times)", error->count);
    const struct dm_trace *trace = error->trace;
    for (int i = 0; trace && i < MAX_STACK_LINES; trace = trace->caller, i++) {
        const struct dm_trace_frame frame = dm_trace_get_frame(trace);
        g_autofree char *location = format_location(frame.location);
        g_string_append_printf(text, "\n    %s%s%s", location, frame.proc ? " in " : "",
                               frame.proc ? frame.proc->path : "");
    }
    g_string_append(text, trace ? "\n    ..." : "");
    print_lines(output, text->str);
}

static void print_text(struct command_output *output, const struct runtime_output *result)
{
    size_t message_index = 0;
    for (size_t i = 0; i <= result->log_line_count; i++) {
        while (message_index < result->message_count && result->messages[message_index].log_line_count == i)
            print_lines(output, result->messages[message_index++].text);
        if (i < result->log_line_count)
            print_lines(output, result->log_lines[i]);
    }
    for (size_t i = 0; i < result->error_count; i++)
        print_runtime_error(output, result->errors[i]);
}

static bool save_file(struct dm_files *files, const char *name, const char *path, GError **error)
{
    g_autoptr(GBytes) contents = dm_files_read(files, name);
    g_autofree char *directory = g_path_get_dirname(path);
    if (g_mkdir_with_parents(directory, 0777) != 0)
        return error_set_code(error, ERROR_IO, (struct source_location){.file = directory}, "cannot be created: %s",
                              g_strerror(errno));
    g_autoptr(atomic_file_type) file = atomic_file_create(path, error);
    return file && atomic_file_write(file, g_bytes_get_data(contents, nullptr), g_bytes_get_size(contents), error) &&
           atomic_file_commit(file, error);
}

/* The code chooses `name`, so a link in `directory` must not lead it elsewhere. */
static bool check_output_file(const char *directory, const char *name, bool may_replace, GError **error)
{
    g_autofree char *path = g_build_filename(directory, name, nullptr);
    if (!may_replace && g_file_test(path, G_FILE_TEST_EXISTS))
        return error_set(error, "%s already exists; --force replaces it", path);
    for (char *slash = path + strlen(path); slash && slash > path + strlen(directory); slash = strrchr(path, '/')) {
        *slash = '\0';
        if (g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            return error_set(error, "%s is a symbolic link, which --save-files does not follow", path);
    }
    return true;
}

/* Writes nothing if any file is refused. */
static bool save_files(struct dm_vm *vm, const struct command_options *options, GError **error)
{
    const char *directory = options_get_value(options, OPTION_SAVE_FILES);
    if (!directory)
        return true;
    dm_flush_open_files(vm);
    g_auto(GStrv) names = dm_files_list_written(vm->files);
    for (char **name = names; *name; name++)
        if (!check_output_file(directory, *name, options_has(options, OPTION_FORCE), error))
            return false;
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(directory, *name, nullptr);
        if (!save_file(vm->files, *name, path, error))
            return false;
    }
    return true;
}

/* Prints every error but the last, which becomes `error`. */
static bool compile_project(struct source *source, GError **error)
{
    g_auto(GStrv) messages = runtime_compile_all(source);
    for (char **message = messages; *message; message++) {
        g_autoptr(GError) earlier_error = nullptr;
        error_set(message[1] ? &earlier_error : error, "%s", *message);
        if (earlier_error)
            print_error(earlier_error);
    }
    return !messages[0];
}

static bool run_frames(struct source *source, int frame_count, GError **error)
{
    bool succeeded = runtime_start(source, error);
    while (succeeded && source->world.frame + 1 < frame_count)
        succeeded = source->ops->step(source, error);
    return succeeded;
}

static bool run_project(const struct command_context *context, struct source *source, GError **error)
{
    const struct command_options *options = context->options;
    if (!compile_project(source, error))
        return false;
    const bool succeeded = options_has(options, OPTION_COMPILE_ONLY) || run_frames(source, options->frame_count, error);
    const struct runtime_output result = runtime_get_output(source, INT_MAX);
    progress_line_clear(context->progress);
    (command_is_json(context) ? print_json : print_text)(context->output, &result);
    if (result.error_count > 0)
        command_raise_exit_status(context, EXIT_NEGATIVE);
    const bool is_written = output_close(context->output, succeeded ? error : nullptr);
    print_warning_summary(source->warnings, options);
    return succeeded && is_written && save_files(runtime_get_vm(source), options, error);
}

static bool run_code(const struct command_context *context, GError **error)
{
    struct source_options options = context->options->source;
    if (g_strcmp0(options_get_value(context->options, OPTION_SAVE_FILES), "") == 0)
        return set_usage_error(error, "--save-files takes a directory, not \"\"");
    catch_interrupt(&options);
    struct source *source = runtime_load(context->sources[0], &options, error);
    const bool succeeded = source && run_project(context, source, error);
    source_close(source);
    return succeeded;
}

const struct command RUN_COMMAND = {
    .name = "run",
    .summary = "run DM code, and print its log and runtime errors",
    .details = "PROJECT is a .dm file, a .dme or a map. The exit status is 1 after a runtime\n"
               "error, and 2 for a compile error or an exceeded limit.\n\n"
               "    spritescope run test.dm --eval 'RunTest()'\n",
    .options = OPTIONS_RECORD | OPTIONS_FORCE | OPTIONS_RUN_COMMAND,
    .sources = SOURCES_PROJECT,
    .run = run_code,
};
