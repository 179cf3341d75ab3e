#include "engine/render_list/icon_preloader.h"

#include "engine/base/parallel.h"
#include "engine/world/cel_lookup.h"

void icon_preloader_add_appearance(struct icon_preloader *preloader, const struct appearance *appearance)
{
    /* A file that the frame does not use must not be read, or a corrupt one would cause a warning. */
    if (!appearance->icon || appearance->render_source || appearance->appearance_flags & PLANE_MASTER)
        return;
    if (!preloader->queued) {
        preloader->queued = g_hash_table_new(nullptr, nullptr);
        preloader->batch_by_icon = g_hash_table_new(nullptr, nullptr);
        preloader->batches = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    }
    gpointer key = (gpointer)(uintptr_t)appearance;
    if (!g_hash_table_add(preloader->queued, key))
        return;
    GPtrArray *batch = g_hash_table_lookup(preloader->batch_by_icon, appearance->icon);
    if (!batch) {
        batch = g_ptr_array_new();
        g_ptr_array_add(preloader->batches, batch);
        g_hash_table_insert(preloader->batch_by_icon, appearance->icon, batch);
    }
    g_ptr_array_add(batch, key);
}

static void add_subtree(struct icon_preloader *preloader, const struct appearance *appearance, bool is_state_known)
{
    if (appearance->animation)
        return;
    if (appearance->icon && icon_needs_load(appearance->icon) && is_state_known)
        icon_preloader_add_appearance(preloader, appearance);
    const struct appearance_list *const lists[] = {appearance->underlays, appearance->overlays};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
        for (uint32_t i = 0; lists[list] && i < lists[list]->count; i++)
            add_subtree(preloader, lists[list]->items[i], lists[list]->items[i]->icon_state != nullptr);
}

void icon_preloader_add_tree(struct icon_preloader *preloader, const struct appearance *appearance)
{
    add_subtree(preloader, appearance, true);
}

static void decode_batch(void *context, size_t index)
{
    const struct icon_preloader *preloader = context;
    const GPtrArray *batch = g_ptr_array_index(preloader->batches, index);
    for (guint i = 0; i < batch->len; i++) {
        const struct cel_selector selector = cel_selector_from_appearance(batch->pdata[i], false);
        cel_resolve(&selector, preloader->time_ds);
    }
}

void icon_preloader_run(struct icon_preloader *preloader, double time_ds)
{
    if (!preloader->queued)
        return;
    for (guint i = 0; i < preloader->batches->len; i++) {
        const GPtrArray *batch = preloader->batches->pdata[i];
        icon_load_file(((const struct appearance *)batch->pdata[0])->icon);
    }
    preloader->time_ds = time_ds;
    parallel_for(preloader->batches->len, decode_batch, preloader);
    g_hash_table_unref(preloader->queued);
    g_hash_table_unref(preloader->batch_by_icon);
    g_ptr_array_unref(preloader->batches);
    *preloader = (struct icon_preloader){};
}
