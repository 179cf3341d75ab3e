#include "engine/base/arena.h"

#include "engine/base/malloc_tuning.h"

#include <fcntl.h>
#include <glib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ALIGNMENT = 8, INITIAL_BLOCK_SIZE = 2 << 10, MAX_BLOCK_SIZE = 1 << 20 };

struct block {
    struct block *previous;
    alignas(ALIGNMENT) char bytes[];
};

struct file_mapping {
    void *address;
    size_t size;
};

struct backing_file {
    int fd; /* -1 until it is needed */
    size_t heap_size, file_size;
    GArray *mappings; /* struct file_mapping */
};

struct arena {
    struct block *blocks;
    struct backing_file *file; /* null unless the arena is file-backed */
    char *next;
    size_t available_size, block_size;
    alignas(ALIGNMENT) char initial_block[INITIAL_BLOCK_SIZE];
};

struct arena *arena_create(void)
{
    struct arena *arena = g_new(struct arena, 1);
    arena->blocks = nullptr;
    arena->file = nullptr;
    arena->next = arena->initial_block;
    arena->available_size = arena->block_size = INITIAL_BLOCK_SIZE;
    return arena;
}

static void unmap_file(void *data)
{
    const struct file_mapping *mapping = data;
    munmap(mapping->address, mapping->size);
}

struct arena *arena_create_file_backed(void)
{
    struct arena *arena = arena_create();
    arena->file = g_new(struct backing_file, 1);
    *arena->file = (struct backing_file){.fd = -1, .mappings = g_array_new(FALSE, FALSE, sizeof(struct file_mapping))};
    g_array_set_clear_func(arena->file->mappings, unmap_file);
    return arena;
}

void arena_destroy(struct arena *arena)
{
    if (!arena)
        return;
    if (arena->file) {
        if (arena->file->fd >= 0)
            close(arena->file->fd);
        g_array_unref(arena->file->mappings);
        g_free(arena->file);
    }
    while (arena->blocks) {
        struct block *block = arena->blocks;
        arena->blocks = block->previous;
        g_free(block);
    }
    g_free(arena);
}

static char *link_block(struct arena *arena, struct block *block)
{
    malloc_tuning_request_huge_pages();
    block->previous = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

/* A large allocation gets a dedicated block, so that the current block's free space is not
 * wasted. */
static bool is_large_allocation(size_t size)
{
    return size > MAX_BLOCK_SIZE / 8;
}

static size_t add_header_size(size_t size)
{
    return MIN(size, G_MAXSIZE - sizeof(struct block)) + sizeof(struct block);
}

/* Returns `size` new bytes of `file`, and evicts the earlier ones. Returns null if the heap should or must be used. */
static char *map_file_block(struct backing_file *file, size_t size)
{
    enum { MAX_HEAP_SIZE = 4 << 20 };
    if (file->heap_size < MAX_HEAP_SIZE) {
        file->heap_size += size;
        return nullptr;
    }
    g_autofree char *path = nullptr;
    if (file->fd < 0)
        file->fd = g_file_open_tmp("spritescope-XXXXXX", &path, nullptr);
    if (path) {
        unlink(path);
        fcntl(file->fd, F_SETFD, FD_CLOEXEC);
    }
    size = (size + MAX_BLOCK_SIZE - 1) / MAX_BLOCK_SIZE * MAX_BLOCK_SIZE;
    /* Without reserved space, a write to a full disk would raise SIGBUS. */
    if (file->fd < 0 || posix_fallocate(file->fd, (off_t)file->file_size, (off_t)size) != 0)
        return nullptr;
    const struct file_mapping mapping = {
        mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file->fd, (off_t)file->file_size), size};
    if (mapping.address == MAP_FAILED)
        return nullptr;
    for (guint i = 0; i < file->mappings->len; i++)
        madvise(g_array_index(file->mappings, struct file_mapping, i).address,
                g_array_index(file->mappings, struct file_mapping, i).size, MADV_DONTNEED);
    g_array_append_val(file->mappings, mapping);
    file->file_size += size;
    return mapping.address;
}

static char *allocate_block(struct arena *arena, size_t size)
{
    char *bytes = arena->file ? map_file_block(arena->file, size) : nullptr;
    return bytes ? bytes : link_block(arena, g_malloc(add_header_size(size)));
}

static char *allocate_bytes(struct arena *arena, size_t size)
{
    if (is_large_allocation(size))
        return allocate_block(arena, size);
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (size > arena->available_size) {
        arena->block_size = MIN(2 * MAX(arena->block_size, size), MAX_BLOCK_SIZE);
        arena->next = allocate_block(arena, arena->block_size);
        arena->available_size = arena->block_size;
    }
    char *bytes = arena->next;
    arena->next += size;
    arena->available_size -= size;
    return bytes;
}

void *arena_alloc(struct arena *arena, size_t size)
{
    /* calloc can skip zeroing pages that are newly mapped by the kernel. */
    if (is_large_allocation(size))
        return link_block(arena, g_malloc0(add_header_size(size)));
    return memset(allocate_bytes(arena, size), 0, size);
}

void *arena_memdup(struct arena *arena, const void *bytes, size_t size)
{
    char *copy = allocate_bytes(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_strndup(struct arena *arena, const char *text, size_t length)
{
    char *copy = allocate_bytes(arena, length + 1);
    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}
