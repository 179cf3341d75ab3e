#include "tests/fuzz/dm_program.h"

#include "engine/dm/library/files.h"
#include "engine/dm/library/library.h"
#include "engine/dm/load.h"
#include "engine/dm/vm/heap.h"
#include "tests/fuzz/pipeline.h"

enum { TICK_COUNT = 4, MAX_MEMORY = 16 << 20, MAX_POLL_COUNT = 4 };

/* Bounds the whole run, which the limit between two sleeps does not. */
static bool count_poll(void *poll_count)
{
    return ++*(int *)poll_count > MAX_POLL_COUNT;
}

static void run_main(struct dm_vm *vm)
{
    dm_vm_initialize_globals(vm);
    dm_script_start(vm, "main()", "script", (dm_value){}, nullptr);
    dm_vm_run_ready(vm);
    for (int i = 0; i < TICK_COUNT; i++)
        dm_vm_run_tick(vm);
}

bool fuzz_run_dm_program(struct vfs *vfs, const char *path, bool should_run)
{
    static const struct dm_module *const modules[] = {&dm_core_module, &dm_library_module, nullptr};
    const struct dm_prelude preludes[] = {{dm_core_module.name, dm_core_module.prelude},
                                          {dm_library_module.name, dm_library_module.prelude}};
    g_autoptr(warnings_type) warnings = warnings_create();
    const struct dm_load_options load_options = {
        .path = path, .preludes = preludes, .prelude_count = G_N_ELEMENTS(preludes), .vfs = vfs, .warnings = warnings};
    GError *error = nullptr;
    g_autoptr(dm_program_type) program = dm_program_load(&load_options, &error);
    if (!pipeline_check_result(program, &error))
        return false;
    g_autoptr(dm_files_type) files = dm_files_create(vfs, dm_program_get_directory(program));
    int poll_count = 0;
    const struct dm_vm_options options = {.modules = modules,
                                          .files = files,
                                          .max_memory = MAX_MEMORY,
                                          .should_interrupt = count_poll,
                                          .context = &poll_count};
    struct dm_vm *vm = dm_vm_create(program, &options);
    g_autoptr(GPtrArray) errors = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
    dm_vm_compile_all(vm, errors);
    if (should_run)
        run_main(vm);
    dm_vm_destroy(vm);
    return errors->len == 0;
}
