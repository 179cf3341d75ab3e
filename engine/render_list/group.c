/* Builds the KEEP_TOGETHER and plane master groups, and records the sprites that exit them. */
#include "engine/render_list/inherited_style.h"
#include "engine/render_list/prefetch.h"
#include "engine/render_list/render_list_private.h"

struct group_builder {
    struct render_list *list;
    /* Maps a plane to its master's group; null if there is no plane master. */
    GHashTable *master_groups;
    GArray *group_exits;
};

static bool has_flag(const struct sprite *sprite, enum appearance_flag flag)
{
    return !sprite->is_culled && (sprite->appearance->appearance_flags & (int32_t)flag);
}

static group_id add_group(struct render_list *list, enum group_kind kind, sprite_id owner, group_id parent)
{
    list->groups[list->group_count] = (struct sprite_group){.kind = kind, .owner = owner, .parent = parent};
    return list->group_count++;
}

/* A plane master also contains sprites that precede it, so these groups are created first. */
static void add_plane_master_groups(struct group_builder *builder)
{
    struct render_list *list = builder->list;
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(sprite_id));
    size_t owner_count = 0;
    for (sprite_id id = 0; id < list->sprite_count; id++) {
        owner_count += has_flag(&list->sprites[id], KEEP_TOGETHER | PLANE_MASTER);
        if (has_flag(&list->sprites[id], PLANE_MASTER))
            g_array_append_val(candidates, id);
    }
    list->groups = g_new0(struct sprite_group, owner_count);
    if (candidates->len == 0)
        return;
    g_autoptr(GHashTable) last_master_by_plane = g_hash_table_new(nullptr, nullptr);
    for (guint i = 0; i < candidates->len; i++) {
        const sprite_id id = g_array_index(candidates, sprite_id, i);
        g_hash_table_insert(last_master_by_plane, GINT_TO_POINTER(list->sprites[id].plane), GUINT_TO_POINTER(id));
    }
    builder->master_groups = g_hash_table_new(nullptr, nullptr);
    for (guint i = 0; i < candidates->len; i++) {
        const sprite_id id = g_array_index(candidates, sprite_id, i);
        gpointer plane = GINT_TO_POINTER(list->sprites[id].plane);
        if (g_hash_table_lookup(last_master_by_plane, plane) == GUINT_TO_POINTER(id))
            g_hash_table_insert(builder->master_groups, plane,
                                GUINT_TO_POINTER(add_group(list, GROUP_PLANE_MASTER, id, NO_GROUP)));
    }
}

static group_id find_master_group(const struct group_builder *builder, int32_t plane)
{
    gpointer group;
    return builder->master_groups &&
                   g_hash_table_lookup_extended(builder->master_groups, GINT_TO_POINTER(plane), nullptr, &group)
               ? GPOINTER_TO_UINT(group)
               : NO_GROUP;
}

static bool is_keep_together_group(const struct render_list *list, group_id group)
{
    return group != NO_GROUP && list->groups[group].kind == GROUP_KEEP_TOGETHER;
}

static group_id exit_group(struct group_builder *builder, sprite_id id, group_id group, enum group_exit_reason reason)
{
    const struct group_exit group_exit = {id, group, reason};
    if (!builder->list->sprites[id].is_culled)
        g_array_append_val(builder->group_exits, group_exit);
    return builder->list->groups[group].parent;
}

static group_id find_container(struct group_builder *builder, sprite_id id)
{
    const struct render_list *list = builder->list;
    const struct sprite *sprite = &list->sprites[id];
    if (sprite->parent == NO_SPRITE)
        return find_master_group(builder, sprite->plane);
    const struct sprite *parent = &list->sprites[sprite->parent];
    group_id group = parent->group;
    if (sprite->plane != parent->plane) {
        /* Nested groups have the same plane; otherwise the inner group would have exited the outer
         * one. */
        while (is_keep_together_group(list, group))
            group = exit_group(builder, id, group, GROUP_EXIT_PLANE);
        return find_master_group(builder, sprite->plane);
    }
    if (is_keep_together_group(list, group) && (sprite->appearance->appearance_flags & KEEP_APART))
        return exit_group(builder, id, group, GROUP_EXIT_KEEP_APART);
    return group;
}

static void assign_group_and_style(struct group_builder *builder, sprite_id id)
{
    struct render_list *list = builder->list;
    struct sprite *sprite = &list->sprites[id];
    sprite->group = has_flag(sprite, PLANE_MASTER) ? find_master_group(builder, sprite->plane) : NO_GROUP;
    if (render_list_get_owned_group(list, id) == NO_GROUP) {
        sprite->group = find_container(builder, id);
        if (has_flag(sprite, KEEP_TOGETHER))
            sprite->group = add_group(list, GROUP_KEEP_TOGETHER, id, sprite->group);
    }
    sprite->style = style_resolve(list, id);
    if (render_list_get_owned_group(list, id) != NO_GROUP) {
        list->groups[sprite->group].style = sprite->style;
        sprite->style = STYLE_DEFAULT;
    }
}

void render_list_build_groups(struct render_list *list, uint32_t resolved_count)
{
    struct group_builder builder = {.list = list, .group_exits = g_array_new(FALSE, FALSE, sizeof(struct group_exit))};
    if (!list->is_flat)
        add_plane_master_groups(&builder);
    for (sprite_id id = list->is_flat ? resolved_count : 0; id < list->sprite_count; id++) {
        prefetch_appearance(prefetch_get_sprite_ahead(list, id)->appearance);
        assign_group_and_style(&builder, id);
    }
    list->group_exit_count = builder.group_exits->len;
    list->group_exits = g_array_steal(builder.group_exits, nullptr);
    g_array_unref(builder.group_exits);
    g_clear_pointer(&builder.master_groups, g_hash_table_unref);
}
