#include "engine/base/malloc_tuning.h"

#include <stdlib.h>

#ifdef __GLIBC__
#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

static char *heap_start; /* the program break at start-up, or null */
#endif

void malloc_tuning_retain_freed_memory(void)
{
#ifdef __GLIBC__
    enum { MMAP_THRESHOLD_BYTES = 32 << 20, TRIM_THRESHOLD_BYTES = 64 << 20 };
    mallopt(M_MMAP_THRESHOLD, MMAP_THRESHOLD_BYTES);
    mallopt(M_TRIM_THRESHOLD, TRIM_THRESHOLD_BYTES);
    heap_start = sbrk(0);
#endif
}

void malloc_tuning_request_huge_pages(void)
{
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
    enum { MIN_HEAP_BYTES = 16 << 20, TOP_PAD_BYTES = 32 << 20 };
    static char *_Atomic advised_end;
    char *heap_end = sbrk(0);
    if (!heap_start || heap_end - heap_start < MIN_HEAP_BYTES || heap_end == advised_end)
        return;
    advised_end = heap_end;
    /* The advice does not extend to later growth, so the heap must grow well before its pages are touched. */
    mallopt(M_TOP_PAD, TOP_PAD_BYTES);
    char *first_page = heap_start + -(uintptr_t)heap_start % (size_t)getpagesize();
    madvise(first_page, (size_t)(heap_end - first_page), MADV_HUGEPAGE);
#endif
}
