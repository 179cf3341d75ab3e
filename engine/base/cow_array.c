#include "engine/base/cow_array.h"

#include <string.h>

/* A snapshot is a tree whose leaves are pages of records. A node is copied only when a descendant
 * changes while two trees share the node. */
enum { FANOUT_BITS = 4, FANOUT = 1 << FANOUT_BITS, ROOT_LEVEL = 32 / FANOUT_BITS - 1 };

struct cow_snapshot {
    uint32_t ref_count;
    uint32_t modified_bits; /* for a page: a bit for each record that is not in its initial state */
    /* FANOUT child pointers, or FANOUT records at level 0. */
    alignas(void *) char contents[];
};

struct page {
    uint16_t modified_bits;
    bool is_dirty;
};

struct cow_array {
    GArray *current;
    const GArray *initial;
    size_t record_size;
    struct cow_snapshot *base; /* equals `current`, except for the dirty pages */
    GArray *pages;             /* struct page; may have fewer pages than `current` spans */
    GArray *dirty_pages;       /* uint32_t page indices */
    size_t allocated_bytes;
};

struct restore_context {
    struct cow_array *array;
    void (*visit)(void *context, uint32_t index);
    void *context;
};

struct cow_array *cow_array_create(GArray *current, const GArray *initial)
{
    struct cow_array *array = g_new(struct cow_array, 1);
    *array = (struct cow_array){.current = current,
                                .initial = initial,
                                .record_size = g_array_get_element_size(current),
                                .pages = g_array_new(FALSE, TRUE, sizeof(struct page)),
                                .dirty_pages = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    return array;
}

void cow_array_destroy(struct cow_array *array)
{
    cow_array_release_snapshot(array, array->base);
    g_array_unref(array->pages);
    g_array_unref(array->dirty_pages);
    g_free(array);
}

static struct page *get_page(const struct cow_array *array, uint32_t page_index)
{
    return &g_array_index(array->pages, struct page, page_index);
}

void cow_array_mark_dirty(struct cow_array *array, uint32_t index)
{
    const uint32_t page_index = index / FANOUT;
    if (page_index >= array->pages->len)
        g_array_set_size(array->pages, page_index + 1);
    struct page *page = get_page(array, page_index);
    if (!page->is_dirty)
        g_array_append_val(array->dirty_pages, page_index);
    page->is_dirty = true;
    page->modified_bits |= 1U << index % FANOUT;
}

static size_t get_node_size(const struct cow_array *array, int level)
{
    return sizeof(struct cow_snapshot) + FANOUT * (level ? sizeof(void *) : array->record_size);
}

static struct cow_snapshot **get_children(struct cow_snapshot *node)
{
    return (void *)node->contents;
}

static struct cow_snapshot *get_child(struct cow_snapshot *node, uint32_t index)
{
    return node ? get_children(node)[index] : nullptr;
}

static struct cow_snapshot *ref_node(struct cow_snapshot *node)
{
    if (node)
        node->ref_count++;
    return node;
}

static void unref_node(struct cow_array *array, struct cow_snapshot *node, int level)
{
    if (!node || --node->ref_count > 0)
        return;
    for (uint32_t i = 0; level > 0 && i < FANOUT; i++)
        unref_node(array, get_child(node, i), level - 1);
    array->allocated_bytes -= get_node_size(array, level);
    g_free(node);
}

void cow_array_release_snapshot(struct cow_array *array, struct cow_snapshot *snapshot)
{
    unref_node(array, snapshot, ROOT_LEVEL);
}

/* Makes `*link` point to an unshared node, and returns it. A new page's contents are
 * uninitialized. */
static struct cow_snapshot *make_node_unique(struct cow_array *array, struct cow_snapshot **link, int level)
{
    struct cow_snapshot *shared = *link;
    if (shared && shared->ref_count == 1)
        return shared;
    struct cow_snapshot *node = *link = g_malloc(get_node_size(array, level));
    array->allocated_bytes += get_node_size(array, level);
    node->ref_count = 1;
    for (uint32_t i = 0; level > 0 && i < FANOUT; i++)
        get_children(node)[i] = ref_node(get_child(shared, i));
    unref_node(array, shared, level);
    return node;
}

/* Returns which child of a node at `level` contains the page at `page_index`. */
static uint32_t get_child_index(uint32_t page_index, int level)
{
    return page_index >> FANOUT_BITS * (level - 1) & (FANOUT - 1);
}

static uint32_t count_page_records(const struct cow_array *array, uint32_t page_index)
{
    return MIN(array->current->len - page_index * FANOUT, FANOUT);
}

static void save_page(struct cow_array *array, uint32_t page_index)
{
    struct cow_snapshot *node = make_node_unique(array, &array->base, ROOT_LEVEL);
    for (int level = ROOT_LEVEL; level > 0; level--)
        node = make_node_unique(array, &get_children(node)[get_child_index(page_index, level)], level - 1);
    node->modified_bits = get_page(array, page_index)->modified_bits;
    memcpy(node->contents, array->current->data + page_index * (FANOUT * array->record_size),
           count_page_records(array, page_index) * array->record_size);
    get_page(array, page_index)->is_dirty = false;
}

struct cow_snapshot *cow_array_save_snapshot(struct cow_array *array)
{
    for (guint i = 0; i < array->dirty_pages->len; i++)
        save_page(array, g_array_index(array->dirty_pages, uint32_t, i));
    g_array_set_size(array->dirty_pages, 0);
    return ref_node(array->base);
}

static void load_page(const struct restore_context *restore, uint32_t page_index, const struct cow_snapshot *node)
{
    const struct cow_array *array = restore->array;
    const size_t size = array->record_size;
    struct page *page = get_page(array, page_index);
    const uint32_t modified_bits = node ? node->modified_bits : 0;
    for (uint32_t remaining_bits = modified_bits | page->modified_bits; remaining_bits;
         remaining_bits &= remaining_bits - 1) {
        const uint32_t i = (uint32_t)__builtin_ctz(remaining_bits), index = page_index * FANOUT + i;
        memcpy(array->current->data + index * size,
               modified_bits >> i & 1 ? node->contents + i * size : array->initial->data + index * size, size);
        if (restore->visit)
            restore->visit(restore->context, index);
    }
    page->modified_bits = (uint16_t)modified_bits;
}

/* Skips dirty pages. `node_index` is the index among the nodes at `level`. */
static void load_differences(const struct restore_context *restore, struct cow_snapshot *from, struct cow_snapshot *to,
                             int level, uint32_t node_index)
{
    if (from == to)
        return;
    for (uint32_t i = 0; level > 0 && i < FANOUT; i++)
        load_differences(restore, get_child(from, i), get_child(to, i), level - 1, node_index * FANOUT + i);
    if (level == 0 && !get_page(restore->array, node_index)->is_dirty)
        load_page(restore, node_index, to);
}

void cow_array_restore_snapshot(struct cow_array *array, struct cow_snapshot *snapshot,
                                void (*visit)(void *context, uint32_t index), void *context)
{
    const struct restore_context restore = {array, visit, context};
    load_differences(&restore, array->base, snapshot, ROOT_LEVEL, 0);
    for (guint i = 0; i < array->dirty_pages->len; i++) {
        const uint32_t page_index = g_array_index(array->dirty_pages, uint32_t, i);
        struct cow_snapshot *node = snapshot;
        for (int level = ROOT_LEVEL; level > 0; level--)
            node = get_child(node, get_child_index(page_index, level));
        load_page(&restore, page_index, node);
        get_page(array, page_index)->is_dirty = false;
    }
    g_array_set_size(array->dirty_pages, 0);
    ref_node(snapshot);
    cow_array_release_snapshot(array, array->base);
    array->base = snapshot;
}

size_t cow_array_get_snapshot_bytes(const struct cow_array *array)
{
    const size_t single_copy_bytes = array->pages->len * (get_node_size(array, 0) + get_node_size(array, 1) / FANOUT);
    return array->allocated_bytes - MIN(single_copy_bytes, array->allocated_bytes);
}
