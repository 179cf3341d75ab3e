#include "engine/world/debug_info.h"

enum { ORIGIN_SLOTS = VAR_NONE + 1 };

/* Each array is interned separately, so that changing one shares the others. */
struct debug_info {
    const char *id;
    const struct var_origin *origins; /* sorted by var */
    size_t origin_count;
    struct {
        const struct debug_info *const *items;
        size_t count;
    } children[CHILD_OVERLAYS + 1];
};

static struct debug_info copy_debug_info(const struct debug_info *debug_info)
{
    return debug_info ? *debug_info : (struct debug_info){};
}

static void fill_slots(const struct origin *slots[static ORIGIN_SLOTS], const struct var_origin *origins, size_t count)
{
    for (size_t i = 0; i < count; i++)
        slots[origins[i].var] = &origins[i].origin;
}

static const struct debug_info *intern_with_slots(struct intern_pool *pool, struct debug_info debug_info,
                                                  const struct origin *const slots[static ORIGIN_SLOTS])
{
    struct var_origin origins[ORIGIN_SLOTS];
    size_t count = 0;
    for (int var = 0; var < ORIGIN_SLOTS; var++)
        if (slots[var])
            origins[count++] = (struct var_origin){*slots[var], var};
    debug_info.origins = count ? intern_bytes(pool, origins, count * sizeof *origins) : nullptr;
    debug_info.origin_count = count;
    return intern_bytes(pool, &debug_info, sizeof debug_info);
}

const struct debug_info *debug_info_create(struct intern_pool *pool, const char *id, const struct var_origin *origins,
                                           size_t origin_count)
{
    const struct origin *slots[ORIGIN_SLOTS] = {};
    fill_slots(slots, origins, origin_count);
    return intern_with_slots(pool, (struct debug_info){.id = id}, slots);
}

const struct debug_info *debug_info_set_origin(struct intern_pool *pool, const struct debug_info *debug_info,
                                               const struct var_set *vars, const struct origin *origin)
{
    const struct debug_info copy = copy_debug_info(debug_info);
    const struct origin *slots[ORIGIN_SLOTS] = {};
    fill_slots(slots, copy.origins, copy.origin_count);
    for (int var = 0; var < ORIGIN_SLOTS; var++)
        if (var_set_contains(vars, var))
            slots[var] = origin;
    return intern_with_slots(pool, copy, slots);
}

const struct debug_info *debug_info_set_children(struct intern_pool *pool, const struct debug_info *debug_info,
                                                 enum child_list list, const struct debug_info *const *children,
                                                 size_t count)
{
    struct debug_info copy = copy_debug_info(debug_info);
    copy.children[list].items = count ? intern_bytes(pool, children, count * sizeof *children) : nullptr;
    copy.children[list].count = count;
    return intern_bytes(pool, &copy, sizeof copy);
}

const char *debug_info_get_id(const struct debug_info *debug_info)
{
    return debug_info ? debug_info->id : nullptr;
}

const struct origin *debug_info_get_origin(const struct debug_info *debug_info, enum var var)
{
    for (size_t i = 0; debug_info && i < debug_info->origin_count; i++)
        if (debug_info->origins[i].var == var)
            return &debug_info->origins[i].origin;
    return nullptr;
}

size_t debug_info_get_child_count(const struct debug_info *debug_info, enum child_list list)
{
    return debug_info ? debug_info->children[list].count : 0;
}

const struct debug_info *debug_info_get_child(const struct debug_info *debug_info, enum child_list list, size_t index)
{
    if (!debug_info || list > CHILD_OVERLAYS || index >= debug_info->children[list].count)
        return nullptr;
    return debug_info->children[list].items[index];
}
