/* Sorts all the sprites once, and distributes them to their groups. */
#include "engine/render_list/prefetch.h"
#include "engine/render_list/render_list_private.h"
#include "engine/render_list/sort/sort_key.h"
#include "engine/render_list/sort/topological_sort.h"

#include <string.h>

enum { DIGIT_BITS = 8, RADIX = 1 << DIGIT_BITS };

static void sort_by_digit(const struct sort_key *keys, const sprite_id *input, sprite_id *output, uint32_t count,
                          size_t word, unsigned shift)
{
    uint32_t starts[RADIX + 1] = {};
    /* The digits fit in the first-level cache, unlike the keys. */
    g_autofree uint8_t *digits = g_new(uint8_t, count);
    for (uint32_t i = 0; i < count; i++) {
        digits[i] = (uint8_t)(keys[i].words[word] >> shift);
        starts[digits[i] + 1]++;
    }
    for (size_t digit = 1; digit < RADIX; digit++)
        starts[digit] += starts[digit - 1];
    for (uint32_t i = 0; i < count; i++)
        output[starts[digits[input[i]]]++] = input[i];
}

/* A stable radix sort, starting from generation order. It skips the bits that are equal in all
 * keys, which are most of them. */
static sprite_id *sort_sprites(const struct render_list *list)
{
    const uint32_t count = list->sprite_count;
    g_autofree struct sort_key *keys = g_new(struct sort_key, count);
    uint64_t differing_bits[2] = {0, 0};
    for (sprite_id id = 0; id < count; id++) {
        /* The index of the root is itself prefetched first. */
        const struct sprite *upcoming = prefetch_get_sprite_ahead(list, id + PREFETCH_AHEAD);
        __builtin_prefetch(&upcoming->root);
        __builtin_prefetch(&upcoming->plane);
        __builtin_prefetch(&list->roots[prefetch_get_sprite_ahead(list, id)->root].is_on_hud);
        keys[id] = sort_key_compute(list, id);
        differing_bits[0] |= keys[id].words[0] ^ keys[0].words[0];
        differing_bits[1] |= keys[id].words[1] ^ keys[0].words[1];
    }
    sprite_id *sorted = g_memdup2(list->generation_order, count * sizeof *sorted);
    g_autofree sprite_id *scratch = g_new(sprite_id, count);
    for (size_t word = 2; word-- > 0;)
        while (differing_bits[word]) {
            const unsigned shift = (unsigned)__builtin_ctzll(differing_bits[word]);
            sort_by_digit(keys, sorted, scratch, count, word, shift);
            differing_bits[word] &= ~((uint64_t)(RADIX - 1) << shift);
            sprite_id *const unsorted = sorted;
            sorted = scratch;
            scratch = unsorted;
        }
    return sorted;
}

static struct sprite_array *get_members(struct render_list *list, group_id group)
{
    return group == NO_GROUP ? &list->top_level : &list->groups[group].members;
}

/* Only increments the count while `members->items` is not allocated. */
static void append_member(struct sprite_array *members, sprite_id id)
{
    if (members->items)
        members->items[members->count] = id;
    members->count++;
}

static void distribute_to_groups(struct render_list *list, const sprite_id *sorted)
{
    for (uint32_t i = 0; i < list->sprite_count; i++) {
        if (sprite_is_attachment(&list->sprites[sorted[i]]))
            continue;
        const group_id owned_group = render_list_get_owned_group(list, sorted[i]);
        append_member(get_members(list, render_list_get_container(list, sorted[i])), sorted[i]);
        if (owned_group != NO_GROUP && list->groups[owned_group].kind == GROUP_KEEP_TOGETHER)
            append_member(get_members(list, owned_group), sorted[i]);
    }
}

static void allocate_members(struct render_list *list, struct sprite_array *members)
{
    members->items = arena_alloc(list->arena, members->count * sizeof *members->items);
    members->count = 0;
}

static void flatten_sprite(struct render_list *list, sprite_id id)
{
    for (sprite_id attachment = id; attachment != NO_SPRITE;
         attachment = render_list_get_next_attachment(list, id, attachment)) {
        list->sprites[attachment].draw_index = list->draw_order.count;
        append_member(&list->draw_order, attachment);
    }
}

static void flatten_group(struct render_list *list, group_id group)
{
    const struct sprite_array *members = get_members(list, group);
    for (uint32_t i = 0; i < members->count; i++) {
        __builtin_prefetch(&prefetch_get_member_ahead(list, members, i)->draw_index, 1);
        const sprite_id id = members->items[i];
        const group_id owned_group = render_list_get_owned_group(list, id);
        const bool owns_nested_group = owned_group != NO_GROUP && owned_group != group;
        if (!owns_nested_group || list->groups[owned_group].kind == GROUP_PLANE_MASTER)
            flatten_sprite(list, id);
        if (owns_nested_group)
            flatten_group(list, owned_group);
    }
}

bool render_list_sort(struct render_list *list, GError **error)
{
    g_autofree sprite_id *sorted = sort_sprites(list);
    if (list->group_count == 0)
        list->top_level.count = list->sprite_count;
    else
        distribute_to_groups(list, sorted);
    allocate_members(list, &list->top_level);
    for (group_id group = 0; group < list->group_count; group++)
        allocate_members(list, get_members(list, group));
    if (list->is_flat)
        for (uint32_t i = 0; i < list->sprite_count; i++)
            append_member(&list->top_level, sorted[i]);
    else
        distribute_to_groups(list, sorted);
    if (list->world->settings.map.format != MAP_TOPDOWN && !render_list_sort_topologically(list, error))
        return false;
    if (!list->is_flat) {
        list->draw_order.items = arena_alloc(list->arena, list->sprite_count * sizeof(sprite_id));
        flatten_group(list, NO_GROUP);
        return true;
    }
    list->draw_order = list->top_level;
    for (uint32_t i = 0; i < list->sprite_count; i++)
        list->sprites[list->draw_order.items[i]].draw_index = i;
    return true;
}
