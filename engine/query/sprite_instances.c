#include "engine/query/sprite_instances.h"

#include "engine/explain/attribution/attribution.h"
#include "engine/render_list/sprite_lookup.h"

struct sprite_instances sprite_instances_create(struct composed_frame *composed)
{
    const uint32_t count = composed->list->sprite_count;
    struct sprite_instances instances = {composed, render_list_map_first_instances(composed->list),
                                         g_new(sprite_id, count), g_new(sprite_id, count)};
    for (sprite_id id = 0; id < count; id++) {
        instances.primary_instance[id] = id;
        instances.next[id] = NO_SPRITE;
    }
    /* Iterates backward, inserting each instance directly after the first. */
    for (sprite_id id = count; id-- > 0;)
        if (instances.first[id] != id) {
            instances.next[id] = instances.next[instances.first[id]];
            instances.next[instances.first[id]] = id;
        }
    for (sprite_id id = 0; id < count; id++) {
        sprite_id *primary = &instances.primary_instance[instances.first[id]];
        if (composed->list->sprites[*primary].is_culled && !composed->list->sprites[id].is_culled)
            *primary = id;
    }
    for (sprite_id id = 0; id < count; id++)
        instances.primary_instance[id] = instances.primary_instance[instances.first[id]];
    return instances;
}

void sprite_instances_destroy(struct sprite_instances *instances)
{
    g_free(instances->first);
    g_free(instances->next);
    g_free(instances->primary_instance);
}

/* Returns the sprite ranges that `subject` borrows. The caller clears `subject`, then frees the
 * result. */
static GArray *init_subject(const struct sprite_instances *instances, sprite_id sprite, struct subject *subject)
{
    GArray *ranges = g_array_new(false, false, sizeof(struct sprite_range));
    for (sprite_id id = instances->first[sprite]; id != NO_SPRITE; id = instances->next[id]) {
        const struct sprite_range range = {id, instances->composed->list->sprites[id].subtree_end};
        g_array_append_val(ranges, range);
    }
    subject_init(subject, instances->composed, &g_array_index(ranges, struct sprite_range, 0), ranges->len);
    return ranges;
}

struct verdict sprite_instances_get_verdict(const struct sprite_instances *instances, sprite_id sprite)
{
    if (instances->next[instances->first[sprite]] == NO_SPRITE)
        return composed_frame_get_verdict(instances->composed, sprite);
    struct subject subject;
    g_autoptr(GArray) ranges = init_subject(instances, sprite, &subject);
    const struct verdict verdict = subject_get_verdict(&subject);
    subject_clear(&subject);
    return verdict;
}

void sprite_instances_get_causes(const struct sprite_instances *instances, sprite_id sprite, size_t max_occluders,
                                 GArray *causes)
{
    struct subject subject;
    g_autoptr(GArray) ranges = init_subject(instances, sprite, &subject);

    g_array_set_size(causes, 0);
    attribute_subject(&subject, instances->primary_instance[sprite], max_occluders, causes);
    subject_clear(&subject);
}
