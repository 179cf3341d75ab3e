#include "tui/view_model/draw_overrides.h"

#include "engine/render_list/sprite_lookup.h"

#include <string.h>

static void clear_rule(void *data)
{
    sprite_tracker_clear(&((struct draw_override_rule *)data)->sprite);
}

struct draw_overrides draw_overrides_create(void)
{
    const struct draw_overrides overrides = {.rules = g_array_new(FALSE, FALSE, sizeof(struct draw_override_rule))};
    g_array_set_clear_func(overrides.rules, clear_rule);
    return overrides;
}

void draw_overrides_destroy(struct draw_overrides *overrides)
{
    g_array_unref(overrides->rules);
}

bool draw_overrides_is_empty(const struct draw_overrides *overrides)
{
    return overrides->rules->len == 0 && !overrides->stops_at_selection && !overrides->shows_surface;
}

void draw_overrides_clear(struct draw_overrides *overrides)
{
    *overrides = (struct draw_overrides){.rules = g_array_set_size(overrides->rules, 0)};
}

/* Mute and solo are mutually exclusive for one sprite or plane. */
static void toggle_rule(struct draw_overrides *overrides, const char *id, int32_t plane, bool is_solo)
{
    for (guint i = 0; i < overrides->rules->len; i++) {
        struct draw_override_rule *existing = &g_array_index(overrides->rules, struct draw_override_rule, i);
        if (g_strcmp0(existing->sprite.id, id) != 0 || existing->plane != plane)
            continue;
        if (existing->is_solo == is_solo)
            g_array_remove_index(overrides->rules, i);
        else
            existing->is_solo = is_solo;
        return;
    }
    const struct draw_override_rule rule = {{.id = g_strdup(id), .path.atom = NO_ATOM}, plane, is_solo};
    g_array_append_val(overrides->rules, rule);
}

void draw_overrides_toggle_sprite(struct draw_overrides *overrides, const char *id, bool is_solo)
{
    toggle_rule(overrides, id, 0, is_solo);
}

void draw_overrides_toggle_plane(struct draw_overrides *overrides, int32_t plane, bool is_solo)
{
    toggle_rule(overrides, nullptr, plane, is_solo);
}

static bool has_surface(const struct composed_frame *composed, sprite_id sprite)
{
    return !rect_is_empty(composed_frame_get_surface_box(composed, sprite));
}

sprite_id draw_overrides_find_surface_owner(const struct composed_frame *composed, sprite_id sprite)
{
    const struct render_list *list = composed->list;
    const sprite_id source = list->sprites[sprite].render_source;
    if (has_surface(composed, sprite) || render_list_get_owned_group(list, sprite) != NO_GROUP)
        return sprite;
    if (source != NO_SPRITE)
        return source;
    const group_id group = list->sprites[sprite].group;
    return group == NO_GROUP ? NO_SPRITE : list->groups[group].owner;
}

static void describe_rules(const struct draw_overrides *overrides, bool is_solo, GString *out)
{
    enum { MAX_ID_LENGTH = 16 };
    const char *mode_name = is_solo ? "solo" : "muted";
    const struct draw_override_rule *last = nullptr;
    guint count = 0;
    for (guint i = 0; i < overrides->rules->len; i++)
        if (g_array_index(overrides->rules, struct draw_override_rule, i).is_solo == is_solo) {
            last = &g_array_index(overrides->rules, struct draw_override_rule, i);
            count++;
        }
    if (!last)
        return;
    if (count == 1 && !last->sprite.id)
        g_string_append_printf(out, "plane %d %s · ", last->plane, mode_name);
    else if (count == 1 && strlen(last->sprite.id) <= MAX_ID_LENGTH)
        g_string_append_printf(out, "%s %s · ", last->sprite.id, mode_name);
    else
        g_string_append_printf(out, "%u %s · ", count, mode_name);
}

static void describe_surface(const struct explanation *selection, GString *out)
{
    const sprite_id owner =
        selection ? draw_overrides_find_surface_owner(selection->composed, selection->subject) : NO_SPRITE;
    g_string_append(out, owner == NO_SPRITE ? "no surface but the screen" : "surface of ");
    if (owner != NO_SPRITE)
        render_list_format_id(selection->composed->list, owner, out);
    g_string_append(out, " · ");
}

void draw_overrides_describe(const struct draw_overrides *overrides, const struct explanation *selection, GString *out)
{
    describe_rules(overrides, true, out);
    describe_rules(overrides, false, out);
    if (overrides->stops_at_selection)
        g_string_append(out, "up to the selection · ");
    if (overrides->shows_surface)
        describe_surface(selection, out);
}
