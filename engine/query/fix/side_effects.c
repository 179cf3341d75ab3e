#include "engine/query/fix/side_effects.h"

#include "engine/paint/render_graph.h"
#include "engine/render_list/sprite_lookup.h"

struct visible_set {
    struct composed_frame *composed; /* null if the area exceeds a limit */
    bool owns_frame;
    /* For each sprite: equal for its instances, and in any other composed frame. */
    uint64_t *keys;
    GHashTable *visible_keys; /* a set of keys */
};

static bool covers_screen(const struct composed_frame *composed)
{
    return rect_equal(composed->required_area, settings_get_screen_box(&composed->world.settings));
}

static bool is_edited(const struct sprite *sprite, const struct candidate_edit *const *candidates, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (candidates[i]->atom == sprite->atom)
            return true;
    return false;
}

static struct rect compute_root_box(const struct composed_frame *composed, sprite_id id)
{
    const sprite_id root = render_list_get_root(composed->list, id)->sprite;
    struct rect box = {};
    for (draw_call_id draw = 0; draw < composed->graph->draw_count; draw++)
        if (render_list_is_descendant(composed->list, root, composed->graph->draws[draw].sprite))
            box = rect_union(box, composed->graph->boxes[draw]);
    return box;
}

struct rect side_effects_get_area(const struct explanation *explanation, const struct candidate_edit *const *candidates,
                                  size_t count)
{
    const struct composed_frame *composed = explanation->composed;
    const struct rect screen = settings_get_screen_box(&composed->world.settings);
    bool affects_screen = covers_screen(composed);
    for (size_t i = 0; i < count; i++)
        affects_screen |= candidates[i]->atom == NO_ATOM;
    if (affects_screen)
        return screen;
    struct rect area = explanation->box;
    for (sprite_id id = 0; id < composed->list->sprite_count; id++)
        if (is_edited(&composed->list->sprites[id], candidates, count))
            area = rect_union(area, compute_root_box(composed, id));
    return rect_intersect(area, screen);
}

static uint64_t compute_sprite_key(const struct visible_set *set, const struct sprite *sprite)
{
    if (sprite->role > ROLE_OVERLAY && !sprite_is_attachment(sprite))
        return sprite->atom;
    const uint64_t step = ((uint64_t)sprite->sibling_index << 3 | sprite->role) + 1;
    const uint64_t mixed = (set->keys[sprite->parent] ^ step << 32) * 0x9e3779b97f4a7c15U;
    return mixed ^ mixed >> 29;
}

/* Iterating backward avoids computing the verdicts of an owner with a visible descendant, and of a
 * sprite's other instances. */
static void collect_visible_sprites(struct visible_set *set)
{
    const struct render_list *list = set->composed->list;
    g_autofree bool *has_visible_descendant = g_new0(bool, list->sprite_count);
    set->keys = g_new0(uint64_t, list->sprite_count);
    for (sprite_id id = 0; id < list->sprite_count; id++)
        set->keys[id] = compute_sprite_key(set, &list->sprites[id]);
    for (sprite_id id = list->sprite_count; id-- > 0;) {
        const sprite_id owner = list->sprites[id].parent;
        const bool is_in_set = g_hash_table_contains(set->visible_keys, &set->keys[id]);
        if (is_in_set && (owner == NO_SPRITE || has_visible_descendant[owner]))
            continue;
        if (!has_visible_descendant[id] && composed_frame_get_verdict(set->composed, id).visible == 0)
            continue;
        if (!is_in_set)
            g_hash_table_add(set->visible_keys, &set->keys[id]);
        if (owner != NO_SPRITE)
            has_visible_descendant[owner] = true;
    }
}

struct visible_set *visible_set_create(const struct explanation *explanation, struct rect area)
{
    struct visible_set *set = g_new0(struct visible_set, 1);
    set->owns_frame = !covers_screen(explanation->composed);
    set->composed =
        set->owns_frame ? composed_frame_create(&explanation->composed->world, area, nullptr) : explanation->composed;
    set->visible_keys = g_hash_table_new(g_int64_hash, g_int64_equal);
    if (set->composed)
        collect_visible_sprites(set);
    return set;
}

void visible_set_destroy(struct visible_set *set)
{
    if (!set)
        return;
    if (set->owns_frame)
        composed_frame_unref(set->composed);
    g_hash_table_unref(set->visible_keys);
    g_free(set->keys);
    g_free(set);
}

void visible_set_collect_removed(const struct visible_set *before, const struct visible_set *after, struct arena *arena,
                                 GPtrArray *ids)
{
    if (!before->composed || !after->composed)
        return;
    g_autoptr(GString) name = g_string_new(nullptr);
    for (sprite_id id = 0; id < before->composed->list->sprite_count; id++) {
        const uint64_t *key = &before->keys[id];
        /* The set stores the key pointer of only one instance. */
        if (g_hash_table_lookup(before->visible_keys, key) != key || g_hash_table_contains(after->visible_keys, key) ||
            (before->owns_frame && !composed_frame_area_contains(before->composed, id)))
            continue;
        render_list_format_id(before->composed->list, id, g_string_truncate(name, 0));
        g_ptr_array_add(ids, arena_strndup(arena, name->str, name->len));
    }
}
