/* GLib implements its locks with futexes, which ThreadSanitizer cannot observe. These functions
 * interpose GLib's and report the happens-before edges to the sanitizer. */
#include <dlfcn.h>
#include <glib.h>

void sanitizer_acquire(void *address) __asm__("__tsan_acquire");
void sanitizer_release(void *address) __asm__("__tsan_release");

static void *glib_handle;

[[gnu::constructor]] static void open_glib(void)
{
    glib_handle = dlopen("libglib-2.0.so.0", RTLD_LAZY);
}

#define REAL(function) ((typeof(function) *)dlsym(glib_handle, #function))

void g_mutex_lock(GMutex *mutex)
{
    REAL(g_mutex_lock)(mutex);
    sanitizer_acquire(mutex);
}

void g_mutex_unlock(GMutex *mutex)
{
    sanitizer_release(mutex);
    REAL(g_mutex_unlock)(mutex);
}

void g_cond_wait(GCond *cond, GMutex *mutex)
{
    sanitizer_release(mutex);
    REAL(g_cond_wait)(cond, mutex);
    sanitizer_acquire(mutex);
}

gboolean g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 end_time)
{
    sanitizer_release(mutex);
    const gboolean is_signalled = REAL(g_cond_wait_until)(cond, mutex, end_time);
    sanitizer_acquire(mutex);
    return is_signalled;
}

void g_async_queue_push(GAsyncQueue *queue, gpointer data)
{
    sanitizer_release(queue);
    REAL(g_async_queue_push)(queue, data);
}

void g_async_queue_push_front(GAsyncQueue *queue, gpointer item)
{
    sanitizer_release(queue);
    REAL(g_async_queue_push_front)(queue, item);
}

gpointer g_async_queue_pop(GAsyncQueue *queue)
{
    gpointer data = REAL(g_async_queue_pop)(queue);
    sanitizer_acquire(queue);
    return data;
}

/* A job happens after its push and before its pool is freed. The pool's user_data stores the real
 * job function, which therefore cannot have user data. */
static void run_job(gpointer data, gpointer function)
{
    sanitizer_acquire(data);
    ((GFunc)function)(data, nullptr);
    sanitizer_release(function);
}

GThreadPool *g_thread_pool_new(GFunc func, gpointer user_data, gint max_threads, gboolean exclusive, GError **error)
{
    g_assert(!user_data);
    return REAL(g_thread_pool_new)(run_job, (gpointer)func, max_threads, exclusive, error);
}

gboolean g_thread_pool_push(GThreadPool *pool, gpointer data, GError **error)
{
    sanitizer_release(data);
    return REAL(g_thread_pool_push)(pool, data, error);
}

void g_thread_pool_free(GThreadPool *pool, gboolean immediate, gboolean wait_)
{
    gpointer function = pool->user_data;
    REAL(g_thread_pool_free)(pool, immediate, wait_);
    sanitizer_acquire(function);
}
