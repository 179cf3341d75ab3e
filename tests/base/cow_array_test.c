#include "engine/base/cow_array.h"
#include "tests/support/harness.h"

#include <string.h>

enum { SNAPSHOT_COUNT = 8 };

struct array_fixture {
    GArray *current, *initial; /* guint */
    struct cow_array *array;
};

static void grow_arrays(const struct array_fixture *fixture, guint length)
{
    for (guint i = fixture->current->len; i < length; i++) {
        g_array_append_val(fixture->current, i);
        g_array_append_val(fixture->initial, i);
    }
}

static struct array_fixture create_fixture(guint length)
{
    struct array_fixture fixture = {g_array_new(FALSE, FALSE, sizeof(guint)), g_array_new(FALSE, FALSE, sizeof(guint)),
                                    nullptr};
    grow_arrays(&fixture, length);
    fixture.array = cow_array_create(fixture.current, fixture.initial);
    return fixture;
}

static void destroy_fixture(const struct array_fixture *fixture)
{
    cow_array_destroy(fixture->array);
    g_array_unref(fixture->current);
    g_array_unref(fixture->initial);
}

static void set_element(const struct array_fixture *fixture, guint index, guint value)
{
    cow_array_mark_dirty(fixture->array, index);
    g_array_index(fixture->current, guint, index) = value;
}

/* `copy` is null for the initial snapshot, in which no element has been modified. */
static void check_contents(const struct array_fixture *fixture, const GArray *copy)
{
    for (guint i = 0; i < fixture->current->len; i++)
        REQUIRE(g_array_index(fixture->current, guint, i) ==
                (copy && i < copy->len ? g_array_index(copy, guint, i) : i));
}

TEST(cow_snapshot_restore_matches_full_copy)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const struct array_fixture fixture = create_fixture(3);
    struct cow_snapshot *snapshots[SNAPSHOT_COUNT] = {};
    GArray *copies[SNAPSHOT_COUNT] = {};
    for (int iteration = 0; iteration < 600; iteration++) {
        const int slot = g_rand_int_range(random, 0, SNAPSHOT_COUNT);
        grow_arrays(&fixture, fixture.current->len + g_rand_int(random) % 20);
        for (int i = g_rand_int_range(random, 0, 9); i > 0; i--)
            set_element(&fixture, g_rand_int(random) % fixture.current->len, g_rand_int(random));
        if (g_rand_boolean(random)) {
            cow_array_restore_snapshot(fixture.array, snapshots[slot], nullptr, nullptr);
            check_contents(&fixture, copies[slot]);
            continue;
        }
        cow_array_release_snapshot(fixture.array, snapshots[slot]);
        g_clear_pointer(&copies[slot], g_array_unref);
        snapshots[slot] = cow_array_save_snapshot(fixture.array);
        copies[slot] = g_array_copy(fixture.current);
    }
    for (int i = 0; i < SNAPSHOT_COUNT; i++) {
        cow_array_release_snapshot(fixture.array, snapshots[i]);
        g_clear_pointer(&copies[i], g_array_unref);
    }
    destroy_fixture(&fixture);
}

static void count_visit(void *visit_count, [[maybe_unused]] uint32_t index)
{
    ++*(int *)visit_count;
}

TEST(cow_snapshot_cost_is_proportional_to_dirty_pages)
{
    enum { LENGTH = 100000 };
    const struct array_fixture fixture = create_fixture(LENGTH);
    for (guint i = 0; i < LENGTH; i++)
        set_element(&fixture, i, 0);
    struct cow_snapshot *first = cow_array_save_snapshot(fixture.array);
    set_element(&fixture, 777, 1);
    struct cow_snapshot *second = cow_array_save_snapshot(fixture.array);
    int visit_count = 0;
    CHECK(cow_array_get_snapshot_bytes(fixture.array) < LENGTH / 10);
    cow_array_restore_snapshot(fixture.array, first, count_visit, &visit_count);
    CHECK(visit_count >= 1);
    CHECK(visit_count <= 16);
    for (guint i = 0; i < LENGTH; i++)
        set_element(&fixture, i, 2);
    cow_array_release_snapshot(fixture.array, cow_array_save_snapshot(fixture.array));
    CHECK(cow_array_get_snapshot_bytes(fixture.array) >= LENGTH * sizeof(guint));
    cow_array_release_snapshot(fixture.array, first);
    cow_array_release_snapshot(fixture.array, second);
    CHECK(cow_array_get_snapshot_bytes(fixture.array) < LENGTH / 10);
    destroy_fixture(&fixture);
}
