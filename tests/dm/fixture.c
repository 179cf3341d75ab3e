#include "tests/dm/fixture.h"

#include "engine/dm/library/files.h"
#include "engine/dm/library/library.h"
#include "engine/dm/load.h"
#include "engine/dm/vm/heap.h"

enum { MAX_TICK_COUNT = 1000 };

static struct dm_test_result result;
static char *output;

[[gnu::destructor]] static void clear_result(void)
{
    g_clear_pointer(&result.log, g_free);
    g_clear_pointer(&result.errors, g_free);
    g_clear_pointer(&result.compile_errors, g_free);
    g_clear_pointer(&result.fatal_error, g_free);
    g_clear_pointer(&output, g_free);
}

static void append_line(GString *text, const char *line)
{
    if (text->len)
        g_string_append_c(text, '\n');
    g_string_append(text, line);
}

static struct dm_program *load_program(const char *path, const struct dm_module *const *modules, struct vfs *vfs)
{
    g_autoptr(GArray) preludes = g_array_new(false, false, sizeof(struct dm_prelude));
    for (; *modules; modules++)
        if ((*modules)->prelude)
            g_array_append_vals(preludes, &(struct dm_prelude){(*modules)->name, (*modules)->prelude}, 1);
    g_autoptr(warnings_type) warnings = warnings_create();
    g_autoptr(GError) error = nullptr;
    const struct dm_load_options options = {.path = path,
                                            .preludes = (const void *)preludes->data,
                                            .prelude_count = preludes->len,
                                            .vfs = vfs,
                                            .warnings = warnings};
    struct dm_program *program = dm_program_load(&options, &error);
    REQUIRE_NO_ERROR(error);
    return program;
}

static char *collect_compile_errors(struct dm_vm *vm)
{
    GString *text = g_string_new(nullptr);
    for (const char *const *message = dm_program_get_errors(vm->program); *message; message++)
        append_line(text, *message);
    g_autoptr(GPtrArray) errors = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
    dm_vm_compile_all(vm, errors);
    for (uint32_t i = 0; i < errors->len; i++)
        append_line(text, ((const GError *)errors->pdata[i])->message);
    return g_string_free(text, false);
}

static void collect_results(const struct dm_vm *vm)
{
    GString *log = g_string_new(nullptr), *errors = g_string_new(nullptr);
    for (uint32_t i = 0; i < vm->log->len; i++)
        g_string_append_printf(log, "%s%s", i ? "\n" : "", (const char *)vm->log->pdata[i]);
    for (uint32_t i = 0; i < vm->errors->len; i++)
        append_line(errors, ((const struct dm_runtime_error *)vm->errors->pdata[i])->message);
    result.log = g_string_free(log, false);
    result.errors = g_string_free(errors, false);
    result.fatal_error = g_strdup(dm_vm_get_fatal_error(vm) ? dm_vm_get_fatal_error(vm)->message : "");
}

const struct dm_test_result *run_dm_with_options(const char *source, struct dm_vm_options options)
{
    static const struct dm_module *const default_modules[] = {&dm_core_module, &dm_library_module, nullptr};
    const char *path = harness_write_file("test.dm", source, -1);
    clear_result();
    options.modules = options.modules ? options.modules : default_modules;
    g_autoptr(vfs_type) vfs = vfs_create();
    g_autoptr(dm_program_type) program = load_program(path, options.modules, vfs);
    g_autoptr(dm_files_type) files = dm_files_create(vfs, dm_program_get_directory(program));
    options.files = files;
    struct dm_vm *vm = dm_vm_create(program, &options);
    result.compile_errors = collect_compile_errors(vm);
    dm_vm_initialize_globals(vm);
    const char *name = intern_string(dm_program_get_pool(program), "main");
    const struct dm_proc *main_proc = dm_type_find_proc(program, dm_program_get_type(program, 0), name);
    if (main_proc)
        dm_release(vm, dm_call_proc(vm, main_proc, nullptr));
    dm_vm_run_ready(vm);
    for (int i = 0; i < MAX_TICK_COUNT && !dm_vm_get_fatal_error(vm); i++)
        dm_vm_run_tick(vm);
    collect_results(vm);
    dm_vm_destroy(vm);
    return &result;
}

const struct dm_test_result *run_dm(const char *source)
{
    return run_dm_with_options(source, (struct dm_vm_options){});
}

const char *get_dm_output(const char *source)
{
    run_dm(source);
    GString *text = g_string_new(result.log);
    const char *const errors[] = {result.compile_errors, result.errors, result.fatal_error};
    for (size_t i = 0; i < G_N_ELEMENTS(errors); i++) {
        g_auto(GStrv) lines = g_strsplit(errors[i], "\n", -1);
        for (char **line = lines; *line; line++) {
            append_line(text, "error: ");
            g_string_append(text, *line);
        }
    }
    output = g_string_free(text, false);
    return output;
}

const char *run_dm_statements(const char *declarations, const char *statements)
{
    g_autoptr(GString) body = g_string_new(statements);
    g_string_replace(body, "\n", "\n\t", 0);
    g_autofree char *source = g_strdup_printf("%s\n/proc/main()\n\t%s\n", declarations, body->str);
    return get_dm_output(source);
}

const char *evaluate_dm(const char *expression)
{
    g_autofree char *statement = g_strdup_printf("world.log << json_encode(%s)", expression);
    return run_dm_statements("", statement);
}
