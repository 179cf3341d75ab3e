/* Applies the viewer's color, as the last tint, to everything drawn directly on the screen. */
#include "engine/render_list/inherited_style.h"
#include "engine/render_list/render_list_private.h"
#include "engine/render_list/render_targets.h"

/* The tint does not change alpha. */
static struct tint make_viewer_tint(struct arena *arena, const struct color *color)
{
    if (!color->matrix)
        return (struct tint){nullptr, color->rgb};
    struct color_matrix *matrix = color_matrix_copy_preserving_alpha(arena, color->matrix);
    for (size_t column = 0; column < MATRIX_ALPHA; column++)
        matrix->m[MATRIX_ALPHA][column] = 0;
    return (struct tint){matrix, COLOR_WHITE};
}

static bool ignores_client_color(const struct render_list *list, sprite_id id)
{
    for (; id != NO_SPRITE; id = style_find_ancestor(list, id, NO_GROUP, RESET_COLOR))
        if (list->sprites[id].appearance->appearance_flags & NO_CLIENT_COLOR)
            return true;
    return false;
}

static bool is_drawn_to_screen(const struct render_list *list, sprite_id id)
{
    return render_list_get_container(list, id) == NO_GROUP && !sprite_is_offscreen_only(&list->sprites[id]);
}

/* A sprite whose render source already has the viewer's color must not be tinted again. */
static bool has_tinted_render_source(const struct render_list *list, sprite_id id)
{
    const sprite_id source = list->sprites[id].render_source;
    return source != NO_SPRITE && is_drawn_to_screen(list, source) && !ignores_client_color(list, source);
}

void render_list_apply_viewer_color(struct render_list *list)
{
    struct animated_appearance storage;
    const struct appearance viewer = settings_get_viewer_appearance(&list->world->settings);
    const struct color *color = animation_evaluate(&viewer, list->world->time_ds, &storage)->color;
    if (!color)
        return;
    const struct tint tint = make_viewer_tint(list->arena, color);
    for (sprite_id id = 0; id < list->sprite_count; id++) {
        if (list->sprites[id].is_culled || !is_drawn_to_screen(list, id) || ignores_client_color(list, id) ||
            has_tinted_render_source(list, id))
            continue;
        const group_id owned_group = render_list_get_owned_group(list, id);
        struct inherited_style *style =
            owned_group == NO_GROUP ? &list->sprites[id].style : &list->groups[owned_group].style;
        style->tint = tint_combine(list->arena, style->tint, tint);
    }
}
