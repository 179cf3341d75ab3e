#include "engine/source/scene/scene_symbols.h"

static void destroy_symbol(void *data)
{
    struct id_symbol *symbol = data;
    g_clear_pointer(&symbol->previous_owners, g_array_unref);
    g_free(symbol);
}

struct scene_symbols scene_symbols_create(void)
{
    return (struct scene_symbols){
        .slots = g_array_new(FALSE, FALSE, sizeof(struct atom_slot_info)),
        .roots = g_array_new(FALSE, FALSE, sizeof(atom_id)),
        .ids = g_ptr_array_new_with_free_func(destroy_symbol),
        .by_id = g_hash_table_new(g_str_hash, g_str_equal),
    };
}

void scene_symbols_clear(struct scene_symbols *symbols)
{
    g_hash_table_unref(symbols->by_id);
    g_ptr_array_unref(symbols->ids);
    g_array_unref(symbols->roots);
    g_array_unref(symbols->slots);
    intern_pool_destroy(symbols->feed_pool);
}

struct id_symbol *scene_symbols_find(const struct scene_symbols *symbols, const char *id)
{
    return g_hash_table_lookup(symbols->by_id, id);
}

struct id_symbol *scene_symbols_get_or_add(struct scene_symbols *symbols, const char *id)
{
    struct id_symbol *symbol = scene_symbols_find(symbols, id);
    if (symbol)
        return symbol;
    symbol = g_new(struct id_symbol, 1);
    *symbol = (struct id_symbol){.id = id, .atom = NO_ATOM, .placeholder = NO_ATOM, .owner = NO_ATOM};
    g_ptr_array_add(symbols->ids, symbol);
    g_hash_table_insert(symbols->by_id, (void *)(uintptr_t)id, symbol);
    return symbol;
}

void scene_symbols_rename(struct scene_symbols *symbols, struct id_symbol *symbol, const char *id)
{
    g_hash_table_remove(symbols->by_id, symbol->id);
    g_hash_table_insert(symbols->by_id, (void *)(uintptr_t)id, symbol);
    scene_symbols_get_slot(symbols, symbol->atom)->name = symbol->id = id;
    symbols->has_recycled_slots = true;
}

void id_symbol_set_owner(struct id_symbol *symbol, atom_id owner)
{
    if (symbol->owner != NO_ATOM && symbol->owner != owner) {
        if (!symbol->previous_owners)
            symbol->previous_owners = g_array_new(FALSE, FALSE, sizeof(atom_id));
        g_array_append_val(symbol->previous_owners, symbol->owner);
    }
    symbol->owner = owner;
}
