#include "engine/base/arena.h"
#include "engine/base/intern_pool.h"
#include "engine/source/agi/interpreter/agi_state.h"
#include "engine/world/animation/animation_private.h"
#include "engine/world/debug_info.h"
#include "engine/world/filter.h"
#include "engine/world/particles.h"
#include "engine/world/settings.h"
#include "tests/support/harness.h"

static bool is_filled_with(const unsigned char *bytes, size_t size, unsigned char value)
{
    for (size_t i = 0; i < size; i++)
        if (bytes[i] != value)
            return false;
    return true;
}

TEST(arena_blocks_are_zeroed_aligned_and_disjoint)
{
    static const size_t sizes[] = {0, 1, 7, 2040, 9, 5000, 131072, 3, 131073, 3000000, 100000, 8};
    unsigned char *blocks[G_N_ELEMENTS(sizes)];
    /* The second iteration reuses memory that the first one wrote to. */
    for (int iteration = 0; iteration < 2; iteration++) {
        struct arena *arena = arena_create();
        for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
            blocks[i] = arena_alloc(arena, sizes[i]);
            REQUIRE(blocks[i]);
            CHECK_INT((uintptr_t)blocks[i] % alignof(double), 0);
            CHECK(is_filled_with(blocks[i], sizes[i], 0));
            memset(blocks[i], (int)i + 1, sizes[i]);
        }
        for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
            CHECK(is_filled_with(blocks[i], sizes[i], (unsigned char)(i + 1)));
        arena_destroy(arena);
    }
}

TEST(arena_copies_text_and_bytes)
{
    struct arena *arena = arena_create();
    CHECK_STRING_EQUAL(arena_strndup(arena, "lantern", 4), "lant");
    CHECK_STRING_EQUAL(arena_strndup(arena, nullptr, 0), "");
    CHECK_STRING_EQUAL(arena_memdup(arena, "cat", 4), "cat");
    CHECK(arena_memdup(arena, nullptr, 0) != nullptr);
    arena_destroy(arena);
}

TEST(intern_pool_returns_same_pointer_for_equal_strings)
{
    struct intern_pool *pool = intern_pool_create();
    const char *name = intern_string(pool, "walk");
    CHECK(intern_string_len(pool, "walking", 4) == name);
    CHECK(intern_string(pool, "Walk") != name);
    CHECK(intern_string(pool, nullptr) == nullptr);
    CHECK(intern_string(pool, "") == intern_string_len(pool, nullptr, 0));
    CHECK_STRING_EQUAL(intern_string_len(pool, "running", 3), "run");
    intern_pool_destroy(pool);
}

TEST(intern_pool_distinguishes_content_and_size)
{
    enum { MAX_SIZE = 180 };
    struct intern_pool *pool = intern_pool_create();
    g_autoptr(GPtrArray) first = g_ptr_array_new();
    g_autoptr(GHashTable) distinct = g_hash_table_new(nullptr, nullptr);
    for (int iteration = 0; iteration < 2; iteration++) {
        guint count = 0;
        for (size_t size = 0; size < MAX_SIZE; size++) {
            for (size_t set_index = 0; set_index <= size; set_index++, count++) {
                char bytes[MAX_SIZE] = {};
                bytes[set_index] = 1;
                void *interned = (void *)(uintptr_t)intern_bytes(pool, bytes, size);
                REQUIRE(memcmp(interned, bytes, size) == 0);
                if (iteration == 0)
                    g_ptr_array_add(first, interned);
                REQUIRE(first->pdata[count] == interned);
                g_hash_table_add(distinct, interned);
            }
        }
    }
    CHECK_INT(g_hash_table_size(distinct), first->len);
    intern_pool_destroy(pool);
}

#if __has_builtin(__builtin_clear_padding)
#define CHECK_NO_PADDING(type)                                                                     \
    do {                                                                                           \
        static type value;                                                                         \
        memset(&value, 0xFF, sizeof value);                                                        \
        __builtin_clear_padding(&value);                                                           \
        harness_check_condition(is_filled_with((const unsigned char *)&value, sizeof value, 0xFF), \
                                #type " has no padding", __FILE__, __LINE__);                      \
    } while (false)

TEST(interned_structs_have_no_padding)
{
    CHECK_NO_PADDING(struct affine);
    CHECK_NO_PADDING(struct agi_background_op);
    CHECK_NO_PADDING(struct agi_state);
    CHECK_NO_PADDING(struct animation_step);
    CHECK_NO_PADDING(struct appearance);
    CHECK_NO_PADDING(struct atom);
    CHECK_NO_PADDING(struct color);
    CHECK_NO_PADDING(struct color_matrix);
    CHECK_NO_PADDING(struct filter);
    CHECK_NO_PADDING(struct flick);
    CHECK_NO_PADDING(struct origin);
    CHECK_NO_PADDING(struct particles);
    CHECK_NO_PADDING(struct settings);
    CHECK_NO_PADDING(struct var_origin);
}
#endif

TEST(bounded_pool_keeps_values_that_moved_to_its_file)
{
    enum { COUNT = 300'000 };
    g_autoptr(intern_pool_type) pool = intern_pool_create_bounded();
    g_autofree const int64_t **values = g_new(const int64_t *, COUNT);
    for (int64_t i = 0; i < COUNT; i++)
        values[i] = intern_bytes(pool, (int64_t[4]){i}, sizeof(int64_t[4]));
    int mismatch_count = 0;
    for (int64_t i = 0; i < COUNT; i++)
        mismatch_count += *values[i] != i;
    CHECK_INT(mismatch_count, 0);
}
