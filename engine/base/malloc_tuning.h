/* Configures the C library's allocator. */
#pragma once

/* Raises glibc's mmap and trim thresholds. Each frame allocates and frees the same large arrays. By
 * default glibc returns them to the system every time, and the resulting page faults take a quarter
 * of the frame time. A program must call this before it starts any thread. */
void malloc_tuning_retain_freed_memory(void);

/* Requests transparent huge pages for a large heap, which reduces TLB misses. Code that allocates much memory calls
 * this periodically, from any thread. It has no effect before malloc_tuning_retain_freed_memory. */
void malloc_tuning_request_huge_pages(void);
