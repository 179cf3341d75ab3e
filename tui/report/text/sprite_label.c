#include "tui/report/text/sprite_label.h"

#include "tui/report/text/value_format.h"
#include <string.h>

static const char *get_nonempty(const char *text)
{
    return text && *text ? text : nullptr;
}

/* Shortens the suffix "@12,34,1~2" of an id to "@12,34~2". Free with g_free. */
static char *omit_level(const char *suffix)
{
    const char *first_comma = strchr(suffix, ','), *last_comma = strrchr(suffix, ',');
    return first_comma == last_comma ? g_strdup(suffix)
                                     : g_strdup_printf("%.*s%s", (int)(last_comma - suffix), suffix,
                                                       last_comma + strspn(last_comma, "," G_CSET_DIGITS));
}

static struct sprite_label create_atom_label(const struct world *world, atom_id index, const struct atom *atom,
                                             const char *id)
{
    const struct appearance *appearance = atom->appearance;
    const char *name = get_nonempty(appearance->name), *state = get_nonempty(appearance->icon_state);
    /* A relay that is named after its long render source is easier to recognize by its type. */
    if (g_strcmp0(name, appearance->render_source) == 0)
        name = nullptr;
    /* The state of a generated icon is a type path. */
    if (state && *state == '/')
        state = strrchr(state, '/') + 1;
    const char *suffix = id[0] == '/' ? strpbrk(id, "@#") : nullptr;
    if (suffix) {
        const char *last_segment = g_strrstr_len(id, suffix - id, "/") + 1;
        return (struct sprite_label){.name = name ? g_strdup(name)
                                                  : g_strndup(last_segment, (size_t)(suffix - last_segment)),
                                     .state = g_strdup(state),
                                     .short_id = omit_level(suffix)};
    }
    /* A ref, or a tag that a running project has generated, such as "mob_2564". */
    const bool is_generated =
        g_str_has_prefix(id, "0x") || (world->traits.has_type_path_ids && strpbrk(id, "*" G_CSET_DIGITS));
    if (is_generated && (name || state))
        return (struct sprite_label){
            .name = g_strdup(name ? name : state), .state = g_strdup(state), .short_id = g_strdup(id)};

    return (struct sprite_label){.name = g_strdup(id),
                                 .state = g_strdup(get_display_name(world, appearance, atom->debug_info, index))};
}

/* `steps` is the end of the child's id, such as "overlay2". Frees `owner`. */
static struct sprite_label create_child_label(struct sprite_label owner, const struct appearance *appearance,
                                              const char *steps)
{
    const char *name = get_nonempty(appearance->icon_state) ? appearance->icon_state : get_nonempty(appearance->name);
    const struct sprite_label label = {.owner = g_steal_pointer(&owner.name),
                                       .name = g_strdup(name ? name : steps),
                                       .short_id = name ? g_strdup(steps) : nullptr};
    sprite_label_clear(&owner);
    return label;
}

struct sprite_label sprite_label_create(const struct world *world, const struct appearance_path *path)
{
    g_autoptr(GString) id = g_string_new(nullptr);
    g_autoptr(GString) atom_id_text = g_string_new(nullptr);
    struct appearance_path whole_path = *path;
    whole_path.component = COMPONENT_ALL;
    world_format_name(world, &whole_path, id);
    world_format_name(world, &(struct appearance_path){.atom = path->atom}, atom_id_text);
    struct atom atom;
    const struct appearance *appearance = nullptr;
    const struct debug_info *debug_info = nullptr;
    struct sprite_label label = {};
    const bool exists =
        world_get_atom(world, path->atom, &atom) && appearance_path_resolve(path, &atom, &appearance, &debug_info);
    if (exists && path->depth == 0)
        label = create_atom_label(world, path->atom, &atom, id->str);
    else if (exists && !debug_info_get_id(debug_info) && g_str_has_prefix(id->str, atom_id_text->str) &&
             id->str[atom_id_text->len] == ':')
        label = create_child_label(create_atom_label(world, path->atom, &atom, atom_id_text->str), appearance,
                                   id->str + atom_id_text->len + 1);
    else
        label.name = g_strdup(id->str);
    if (g_strcmp0(label.state, label.name) == 0)
        g_clear_pointer(&label.state, g_free);
    if (path->component != COMPONENT_ALL) {
        g_autofree char *whole_name = label.name;
        label.name = g_strconcat(whole_name, ":", sprite_component_get_name(path->component), nullptr);
    }
    return label;
}

void sprite_label_clear(struct sprite_label *label)
{
    g_free(label->owner);
    g_free(label->name);
    g_free(label->state);
    g_free(label->short_id);
}

void sprite_label_append_name(const struct sprite_label *label, struct styled_text *styled, enum text_role role)
{
    if (label->owner) {
        styled_text_append(styled, TEXT_ROLE_QUALIFIER, label->owner);
        styled_text_append(styled, role, ":");
    }
    styled_text_append(styled, role, label->name);
}

void sprite_label_append_id(const struct sprite_label *label, struct styled_text *styled)
{
    if (label->short_id)
        styled_text_printf(styled, TEXT_ROLE_SHORT_ID, strchr("@#", *label->short_id) ? "%s" : " (%s)",
                           label->short_id);
}
