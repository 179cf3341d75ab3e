/* The libFuzzer entry point. tests/fuzz/run sets $FUZZ_TARGET and $FUZZ_GROUND. */
#include "tests/fuzz/targets.h"

/* NOLINTNEXTLINE(misc-use-internal-linkage): libFuzzer calls it */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct fuzz_target *target;
    static GHashTable *base_files;
    if (!target) {
        target = fuzz_target_find(g_getenv("FUZZ_TARGET"));
        if (!target || !g_getenv("FUZZ_GROUND"))
            g_error("FUZZ_TARGET must name a target, and FUZZ_GROUND a directory");
        base_files = fuzz_read_directory(g_getenv("FUZZ_GROUND"));
    }
    fuzz_run_input(target, base_files, data, size);
    return 0;
}
