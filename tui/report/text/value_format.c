#include "tui/report/text/value_format.h"

#include "engine/base/text.h"
#include "engine/render_list/sprite_lookup.h"
#include "tui/report/text/sprite_label.h"
#include <string.h>

static struct sprite_label create_label(const struct render_list *list, sprite_id sprite)
{
    struct appearance_path path;
    render_list_get_path(list, sprite, &path);
    return sprite_label_create(list->world, &path);
}

void append_sprite_id(struct styled_text *styled, enum text_role role, const struct render_list *list, sprite_id sprite)
{
    if (styled->charset == CHARSET_PANE) {
        struct sprite_label label = create_label(list, sprite);
        sprite_label_append_name(&label, styled, role);
        sprite_label_clear(&label);
        return;
    }
    g_autoptr(GString) name = g_string_new(nullptr);
    render_list_format_id(list, sprite, name);
    styled_text_append(styled, role, name->str);
}

const char *get_display_name(const struct world *world, const struct appearance *appearance,
                             const struct debug_info *debug_info, atom_id root)
{
    const bool is_root = root != NO_ATOM;
    if (is_root && !appearance->name && world->ops->get_alias)
        return world->ops->get_alias(world->context, root);
    /* A user-assigned id needs no display name, nor does a map's id, which contains the type
     * path. */
    if (debug_info_get_id(debug_info) || (is_root && world->traits.has_type_path_ids))
        return nullptr;
    const char *display_name =
        is_root || (appearance->name && !appearance->icon_state) ? appearance->name : appearance->icon_state;
    return display_name && *display_name ? display_name : nullptr;
}

void append_sprite_label(struct styled_text *styled, const struct render_list *list, sprite_id sprite)
{
    if (styled->charset == CHARSET_PANE) {
        struct sprite_label label = create_label(list, sprite);
        sprite_label_append_name(&label, styled, TEXT_ROLE_NAME);
        if (label.state)
            styled_text_printf(styled, TEXT_ROLE_QUALIFIER, " \"%s\"", label.state);
        if (label.short_id)
            styled_text_printf(styled, TEXT_ROLE_SHORT_ID, " %s", label.short_id);
        sprite_label_clear(&label);
        return;
    }
    const struct sprite *self = &list->sprites[sprite];
    const char *display_name = get_display_name(list->world, self->appearance, self->debug_info,
                                                self->role == ROLE_ROOT ? self->atom : NO_ATOM);
    append_sprite_id(styled, TEXT_ROLE_NAME, list, sprite);
    if (display_name)
        styled_text_printf(styled, TEXT_ROLE_DIM, " \"%s\"", display_name);
}

void append_styled_float(struct styled_text *styled, enum text_role role, float number)
{
    char text[TEXT_NUMBER_SIZE];
    styled_text_append(styled, role, text_from_float(number, text));
}

void append_styled_origin(struct styled_text *styled, enum text_role role, const struct origin *origin)
{
    g_autoptr(GString) description = g_string_new(nullptr);
    struct origin shown = *origin;
    if (styled->charset == CHARSET_PANE && shown.location.file && strchr(shown.location.file, '/'))
        shown.location.file = strrchr(shown.location.file, '/') + 1;
    origin_format_long(description, &shown);
    styled_text_append(styled, role, description->str);
}

void append_parenthesized_origin(struct styled_text *styled, const struct origin *origin)
{
    styled_text_append(styled, TEXT_ROLE_DEFAULT, " (");
    append_styled_origin(styled, TEXT_ROLE_ORIGIN, origin);
    styled_text_append(styled, TEXT_ROLE_DEFAULT, ")");
}

const char *get_list_separator(size_t index, size_t count)
{
    return index == 0 ? "" : index + 1 == count ? " and " : ", ";
}

const char *get_draw_pass_name(const struct root_sprite *root)
{
    if (root->atom.status != ATOM_STATUS_PLACED)
        return nullptr;
    return root->atom.is_stopped ? "stopped" : "updating";
}

void append_sort_keys(struct styled_text *first, struct styled_text *second, const struct render_list *list,
                      sprite_id sprite)
{
    const struct root_sprite *root = render_list_get_root(list, sprite);
    if (list->world->traits.has_draw_calls) {
        const struct origin origin = render_list_get_origin(list, sprite, VAR_NONE);
        append_styled_origin(second, TEXT_ROLE_ORIGIN, &origin);
    } else if (!list->world->traits.has_draw_passes) {
        styled_text_printf(first, TEXT_ROLE_DEFAULT, "%d", list->sprites[sprite].plane);
        append_styled_float(second, TEXT_ROLE_DEFAULT, list->sprites[sprite].layer);
    } else if (get_draw_pass_name(root)) {
        styled_text_append(first, TEXT_ROLE_DEFAULT, get_draw_pass_name(root));
        styled_text_printf(second, TEXT_ROLE_DEFAULT, "%d", root->baseline);
    }
}

enum text_role verdict_get_text_role(enum verdict_kind kind)
{
    return kind == VERDICT_VISIBLE ? TEXT_ROLE_VISIBLE : kind == VERDICT_PARTIAL ? TEXT_ROLE_PARTIAL : TEXT_ROLE_HIDDEN;
}

int compute_percentage(int64_t part, int64_t total)
{
    if (part <= 0 || part >= total)
        return part <= 0 ? 0 : 100;
    const int percent = (int)((part * 200 + total) / (total * 2));
    return CLAMP(percent, 1, 99);
}

void append_verdict_summary(struct styled_text *styled, const struct verdict *verdict)
{
    const enum text_role role = verdict_get_text_role(verdict->kind);
    if (verdict->kind == VERDICT_PARTIAL) {
        styled_text_append_symbol(styled, role, TEXT_SYMBOL_PARTIAL);
        styled_text_printf(styled, role, " %d%%", compute_percentage(verdict->visible, verdict->total));
        return;
    }
    const bool is_visible = verdict->kind == VERDICT_VISIBLE;
    styled_text_append_symbol(styled, role, is_visible ? TEXT_SYMBOL_VISIBLE : TEXT_SYMBOL_HIDDEN);
    styled_text_append(styled, role, is_visible ? " all" : " none");
}

struct var_target var_storage_load(struct var_storage *storage, const struct render_list *list, sprite_id sprite)
{
    *storage = (struct var_storage){.settings = list->world->settings};
    if (sprite != NO_SPRITE) {
        storage->appearance = *list->sprites[sprite].appearance;
        world_get_atom(list->world, list->sprites[sprite].atom, &storage->atom);
    }
    return (struct var_target){&storage->appearance, &storage->atom, &storage->settings};
}
