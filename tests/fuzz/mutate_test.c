/* A short, seeded run of every fuzz target. If $FUZZ_EXPORT is set, writes the base files and the
 * seeds to that directory for libFuzzer instead. */
#include "tests/fuzz/seeds.h"
#include "tests/fuzz/targets.h"
#include "tests/support/harness.h"

enum { MUTANT_COUNT = 250, MAX_MUTATIONS = 3, MAX_SPAN_LENGTH = 24 };

static gssize pick_index(GRand *random, size_t count)
{
    return g_rand_int_range(random, 0, (gint32)count);
}

static void mutate_input(GRand *random, GString *input)
{
    static const char *const tokens[] = {"-1",   "0",  "65536", "2147483648", "1e38",
                                         "null", "\n", "\"",    "\033[2J",    "\xff\xff\xff\x7f"};
    if (input->len == 0)
        return;
    const gssize offset = pick_index(random, input->len);
    const gssize length = 1 + pick_index(random, MIN(input->len - (size_t)offset, MAX_SPAN_LENGTH));
    switch (pick_index(random, 6)) {
    case 0:
        g_string_erase(input, offset, length);
        break;
    case 1:
        g_string_insert_len(input, pick_index(random, input->len), input->str + offset, length);
        break;
    case 2:
        g_string_insert(input, offset, tokens[pick_index(random, G_N_ELEMENTS(tokens))]);
        break;
    case 3:
        input->str[offset] = (char)pick_index(random, 256);
        break;
    default: /* a low-bit flip, which usually maps digits to digits and letters to letters */
        input->str[offset] = (char)(input->str[offset] ^ 1 << pick_index(random, 3));
    }
}

static GString *create_mutant(GRand *random, GBytes *seed)
{
    GString *input = g_string_new_len(g_bytes_get_data(seed, nullptr), (gssize)g_bytes_get_size(seed));
    for (gssize remaining = pick_index(random, MAX_MUTATIONS); remaining >= 0; remaining--)
        mutate_input(random, input);
    return input;
}

static void export_file(const char *directory, const char *name, GBytes *bytes)
{
    g_autofree char *path = g_build_filename(g_getenv("FUZZ_EXPORT"), directory, name, nullptr);
    g_autofree char *parent = g_path_get_dirname(path);
    CHECK_INT(g_mkdir_with_parents(parent, 0777), 0);
    CHECK(g_file_set_contents(path, g_bytes_get_data(bytes, nullptr), (gssize)g_bytes_get_size(bytes), nullptr));
}

static void export_corpus(const char *target, GHashTable *base_files, const GPtrArray *seeds)
{
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, base_files);
    for (void *name, *bytes; g_hash_table_iter_next(&entries, &name, &bytes);)
        export_file("base", name, bytes);
    for (guint i = 0; i < seeds->len; i++) {
        g_autofree char *name = g_strdup_printf("%s/seed%u", target, i);
        export_file("corpus", name, seeds->pdata[i]);
    }
}

static void run_fuzz_target(const char *name)
{
    const struct fuzz_target *target = fuzz_target_find(name);
    g_autoptr(GHashTable) base_files = seeds_write_base_files();
    g_autoptr(GPtrArray) seeds = seeds_create(name, base_files);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    REQUIRE(target);
    REQUIRE(seeds->len > 0);
    if (g_getenv("FUZZ_EXPORT")) {
        export_corpus(name, base_files, seeds);
        return;
    }
    for (guint i = 0; i < seeds->len; i++) {
        g_autofree char *description = g_strdup_printf("%s takes seed %u", name, i);
        GBytes *seed = seeds->pdata[i];
        harness_check_condition(
            fuzz_run_input(target, base_files, g_bytes_get_data(seed, nullptr), g_bytes_get_size(seed)), description,
            __FILE__, __LINE__);
    }
    int accepted_count = 0;
    for (guint i = 0; i < MUTANT_COUNT; i++) {
        g_autoptr(GString) input = create_mutant(random, seeds->pdata[i % seeds->len]);
        accepted_count += fuzz_run_input(target, base_files, (const uint8_t *)input->str, input->len);
    }
    /* With fewer accepted inputs, the run would exercise little more than error paths. */
    CHECK(accepted_count >= MUTANT_COUNT / 50);
}

#define FUZZ(target)                             \
    TEST(fuzz_##target##_survives_mutated_input) \
    {                                            \
        run_fuzz_target(#target);                \
    }

FUZZ(yaml)
FUZZ(json)
FUZZ(session)
FUZZ(resolved)
FUZZ(dm)
FUZZ(parser)
FUZZ(compiler)
FUZZ(vm)
FUZZ(map)
FUZZ(icon)
FUZZ(agi)
FUZZ(round)
FUZZ(condition)
