#include "engine/query/export/export_scene.h"

#include "engine/query/export/export_paths.h"
#include "engine/query/export/icon_exporter.h"
#include "engine/query/export/yaml_writer.h"
#include "engine/raster/priority_screen.h"
#include "engine/render_list/sprite_lookup.h"
#include "engine/source/exported_state.h"
#include "engine/world/animation/glide.h"
#include "engine/world/background_image.h"
#include "engine/world/filter.h"
#include "engine/world/particles.h"
#include "engine/world/viewpoint.h"

/* The visual or the priority plane of the background, over an area. */
struct background_plane {
    const struct background_image *background;
    struct rect area;
    bool is_priority;
    struct mask exported;
};

static uint32_t get_plane_value(const struct background_plane *plane, int x, int y)
{
    const struct background_image *background = plane->background;
    if (plane->is_priority)
        return background->priority[(size_t)y * (size_t)background->width + (size_t)x];
    return cel_get_row(background->visual, y)[x];
}

static bool is_uniform_and_pending(const struct background_plane *plane, struct rect box, uint32_t value)
{
    if (!rect_contains_rect(plane->area, box))
        return false;
    for (int y = box.y0; y < box.y1; y++)
        for (int x = box.x0; x < box.x1; x++)
            if (mask_test_bit(&plane->exported, x, y) || get_plane_value(plane, x, y) != value)
                return false;
    return true;
}

/* Extracts the widest run of equal values from (`x`, `y`), extended down as many rows as
 * possible. */
static struct rect extract_box(struct background_plane *plane, int x, int y)
{
    const uint32_t value = get_plane_value(plane, x, y);
    struct rect box = rect_from_size(x, y, 1, 1);
    while (is_uniform_and_pending(plane, rect_from_size(box.x1, y, 1, 1), value))
        box.x1++;
    while (is_uniform_and_pending(plane, rect_from_size(x, box.y1, rect_get_width(box), 1), value))
        box.y1++;
    for (int row = box.y0; row < box.y1; row++)
        for (int column = box.x0; column < box.x1; column++)
            mask_set_bit(&plane->exported, column, row);
    return box;
}

static void write_shape(const struct background_plane *plane, struct rect box, struct yaml_writer *writer)
{
    const struct background_image *background = plane->background;
    const uint32_t value = get_plane_value(plane, box.x0, box.y0);
    struct origin origin = {};
    if (plane->is_priority ? value == PRIORITY_BACKGROUND : color_get_alpha(value) == 0)
        return;
    g_string_append_printf(writer->out, "    - {rect: [%d, %d, %d, %d], ", box.x0, box.y0, box.x1, box.y1);
    if (plane->is_priority)
        g_string_append_printf(writer->out, "priority: %u", value);
    else
        yaml_writer_append_color(g_string_append(writer->out, "color: "), value);
    if (plane->is_priority && background->get_priority_origin)
        origin = background->get_priority_origin(background, box.x0, box.y0);
    g_string_append_c(writer->out, '}');
    yaml_writer_end_line(writer, &origin);
}

static void write_shapes(struct background_plane *plane, struct yaml_writer *writer)
{
    g_autoptr(arena_type) arena = arena_create();
    plane->exported = mask_create(arena, plane->area);
    for (int y = plane->area.y0; y < plane->area.y1; y++)
        for (int x = plane->area.x0; x < plane->area.x1; x++)
            if (!mask_test_bit(&plane->exported, x, y))
                write_shape(plane, extract_box(plane, x, y), writer);
}

/* A control line uses the priority of the first pixel below it that is not a control line. */
static void extend_below_control_lines(struct background_plane *plane)
{
    const int last = plane->area.y1 - 1;
    for (int x = plane->area.x0; x < plane->area.x1; x++) {
        int y = last;
        while (y + 1 < plane->background->height && get_plane_value(plane, x, y) <= PRIORITY_LAST_CONTROL)
            y++;
        plane->area.y1 = MAX(plane->area.y1, y + 1);
    }
}

/* Writes the `picture` key, with everything that determines a pixel of `area`, which is in world
 * pixels. */
static void write_background(const struct background_image *background, struct rect area, struct yaml_writer *writer)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    struct yaml_writer shapes = {.out = text};
    if (background->priority) {
        const struct rect full_bounds = rect_from_size(0, 0, background->width, background->height);
        struct background_plane plane = {background, rect_intersect(area, full_bounds), .is_priority = true};
        extend_below_control_lines(&plane);
        write_shapes(&plane, &shapes);
    }
    if (background->visual) {
        const struct rect full_bounds = rect_from_size(0, 0, background->visual->width, background->visual->height);
        write_shapes(&(struct background_plane){.background = background, .area = rect_intersect(area, full_bounds)},
                     &shapes);
    }
    if (text->len > 0)
        g_string_append_printf(writer->out, "picture:\n  shapes:\n%s", text->str);
}

struct scene_writer {
    const struct render_list *list;
    struct yaml_writer yaml;
    struct icon_exporter *icon_exporter;
    GHashTable *declared; /* the atoms that are declared in the scene, or will be as roots */
    bool has_matrix;
};

static void write_text(struct scene_writer *writer, const char *key, const char *text, const struct origin *origin)
{
    yaml_writer_begin_key(&writer->yaml, key);
    yaml_writer_append_string(g_string_append_c(writer->yaml.out, ' '), text);
    yaml_writer_end_line(&writer->yaml, origin);
}

static void write_id(struct scene_writer *writer, sprite_id id)
{
    g_autoptr(GString) name = g_string_new(nullptr);
    render_list_format_id(writer->list, id, name);
    const struct origin origin = render_list_get_origin(writer->list, id, VAR_NONE);
    write_text(writer, "id", name->str, &origin);
}

/* The icon and state are written after inheritance, since the exported icons are reduced to single
 * cels. */
static void write_icon_and_state(struct scene_writer *writer, sprite_id id)
{
    const struct render_list *list = writer->list;
    const struct cel_selector selector = render_list_get_cel_selector(list, id);
    const struct origin icon_origin = render_list_get_origin(list, id, VAR_ICON);
    const struct origin state_origin = render_list_get_origin(list, id, VAR_ICON_STATE);
    if (selector.icon)
        write_text(writer, var_get_name(VAR_ICON),
                   icon_exporter_add(writer->icon_exporter, &selector, list->sprites[id].cel, list->world->time_ds),
                   &icon_origin);
    if (selector.state)
        write_text(writer, var_get_name(VAR_ICON_STATE), selector.state, &state_origin);
    /* A valid rect is already applied to the cel. An invalid one is also outside the exported cel. */
    if (list->sprites[id].removal_cause == CAUSE_BAD_RECT) {
        const struct origin rect = render_list_get_origin(list, id, VAR_RECT);
        struct appearance appearance = {.rect = selector.rect};
        yaml_writer_write_var(&writer->yaml, &(struct var_target){.appearance = &appearance}, VAR_RECT, &rect);
    }
}

static void add_effect_icon(struct scene_writer *writer, struct icon *icon, const char *state)
{
    if (icon)
        icon_exporter_add(writer->icon_exporter, &(struct cel_selector){.icon = icon, .state = state, .dir = DIR_SOUTH},
                          nullptr, writer->list->world->time_ds);
}

static void add_effects(struct scene_writer *writer, const struct appearance *appearance)
{
    writer->has_matrix |= appearance->color && appearance->color->matrix;
    for (size_t i = 0; appearance->filters && i < appearance->filters->count; i++) {
        add_effect_icon(writer, appearance->filters->items[i]->icon, appearance->filters->items[i]->icon_state);
        writer->has_matrix |= appearance->filters->items[i]->matrix != nullptr;
    }
    if (appearance->particles)
        add_effect_icon(writer, appearance->particles->icon, appearance->particles->icon_state);
}

static bool is_written_separately(enum var var)
{
    return var == VAR_ICON || var == VAR_ICON_STATE || var == VAR_RECT || var == VAR_TILE ||
           (var >= VAR_UNDERLAYS && var <= VAR_VIS_CONTENTS);
}

/* Returns whether `var` is significant even at its default value. */
static bool is_always_written(const struct var_target *target, enum var var)
{
    switch (var) {
    case VAR_X:
    case VAR_Y:
        return target->atom->status == ATOM_STATUS_PLACED || target->atom->status >= ATOM_STATUS_NOT_SPAWNED;
    case VAR_NUMBER:
        return target->atom->priority != PRIORITY_NONE;
    case VAR_ALPHA: /* a color's text may have an alpha component that was overridden later */
        return target->appearance->color != nullptr;
    default:
        return false;
    }
}

static void write_vars(struct scene_writer *writer, sprite_id id, enum var_scope scope, const struct var_target *target,
                       const struct var_target *defaults)
{
    for (enum var var = 0; var < VAR_COUNT; var++) {
        if (var_get_scope(var) != scope || is_written_separately(var))
            continue;
        const bool is_optional = var != VAR_X && var != VAR_Y && var != VAR_NUMBER;
        const struct origin origin = render_list_get_origin(writer->list, id, var);
        if (is_always_written(target, var) || (is_optional && !var_equal(target, defaults, var)))
            yaml_writer_write_var(&writer->yaml, target, var, &origin);
    }
}

static void write_appearance(struct scene_writer *writer, sprite_id id)
{
    const struct sprite *sprite = &writer->list->sprites[id];
    struct appearance appearance = *sprite->appearance;
    struct appearance defaults = appearance_make_default(sprite->role >= ROLE_VIS ? OBJ_LAYER : FLOAT_LAYER);
    appearance.vis_flags &= ~(VIS_INHERIT_ICON | VIS_INHERIT_ICON_STATE);
    if (writer->list->world->settings.viewer.is_editor)
        appearance.invisibility = 0;
    if (sprite->role == ROLE_ROOT && !atom_get_screen_loc(&render_list_get_root(writer->list, id)->atom))
        appearance.screen_loc = nullptr;
    /* The text's alpha part is already in `alpha`, and the generic rules would apply it again. */
    struct color opaque_color = {};
    if (appearance.color && appearance.color->text && !list_has_byond_rules(writer->list)) {
        opaque_color.rgb = appearance.color->rgb;
        appearance.color = &opaque_color;
    }
    write_icon_and_state(writer, id);
    add_effects(writer, &appearance);
    write_vars(writer, id, SCOPE_APPEARANCE, &(struct var_target){.appearance = &appearance},
               &(struct var_target){.appearance = &defaults});
}

static void write_exported_state(struct scene_writer *writer, const struct atom *atom)
{
    g_autoptr(GString) state_text = g_string_new(nullptr);
    if (exported_state_append_yaml(state_text, atom))
        yaml_writer_write_line(&writer->yaml, EXPORTED_STATE_KEY, "%s", state_text->str);
}

/* The scene has one frame, in which a velocity only indicates that the atom is moving. */
static void write_root_vars(struct scene_writer *writer, const struct root_sprite *root)
{
    const struct world *world = writer->list->world;
    struct atom atom = root->atom, defaults = atom_make_default(nullptr);
    struct settings settings = world->settings;
    const struct point glide = glide_get_offset(&atom, &settings, world->time_ds);
    const bool is_moving = (atom.flags & ATOM_MOVING) || glide_is_running(&atom, &settings, world->time_ds);
    atom.x = fixed_saturate(atom.x + (int64_t)glide.x * FIXED_ONE);
    atom.y = fixed_saturate(atom.y + (int64_t)glide.y * FIXED_ONE);
    if (is_moving && !atom.velocity[0] && !atom.velocity[1])
        atom.velocity[0] = FIXED_ONE;
    if (atom.priority == PRIORITY_AUTO && settings.map.has_priority_base)
        atom.stale_priority = root->priority;
    write_vars(writer, root->sprite, SCOPE_ATOM, &(struct var_target){.atom = &atom, .settings = &settings},
               &(struct var_target){.atom = &defaults, .settings = &settings});
    write_exported_state(writer, &atom);
}

static void write_sprite(struct scene_writer *writer, sprite_id id);

static void write_child(struct scene_writer *writer, sprite_id id)
{
    const struct sprite *sprite = &writer->list->sprites[id];
    if (sprite->role != ROLE_VIS || !g_hash_table_contains(writer->declared, GUINT_TO_POINTER(sprite->atom))) {
        write_sprite(writer, id);
        return;
    }
    /* A turf in visual contents also draws the atoms on it. */
    if (writer->list->sprites[sprite->parent].appearance->vis_contents->items[sprite->sibling_index] != sprite->atom)
        return;
    g_autoptr(GString) name = g_string_new(nullptr);
    render_list_format_id(writer->list, id, name);
    g_string_append_printf(writer->yaml.out, "%*s- ", writer->yaml.indent, "");
    yaml_writer_append_string(writer->yaml.out, name->str);
    yaml_writer_end_line(&writer->yaml, nullptr);
}

static gint compare_sibling_indices(gconstpointer first, gconstpointer second, gpointer sprites)
{
    const uint32_t a = ((const struct sprite *)sprites)[*(const sprite_id *)first].sibling_index;
    const uint32_t b = ((const struct sprite *)sprites)[*(const sprite_id *)second].sibling_index;
    return (a > b) - (a < b);
}

static void write_children(struct scene_writer *writer, sprite_id owner, enum sprite_role role)
{
    struct sprite *sprites = writer->list->sprites;
    g_autoptr(GArray) children = g_array_new(FALSE, FALSE, sizeof(sprite_id));
    for (sprite_id id = owner + 1; id < sprites[owner].subtree_end; id = sprites[id].subtree_end)
        if (sprites[id].role == role)
            g_array_append_val(children, id);
    if (children->len == 0)
        return;
    g_array_sort_with_data(children, compare_sibling_indices, sprites);
    yaml_writer_begin_block(&writer->yaml, var_get_name((enum var)(VAR_UNDERLAYS + (int)role)));
    for (guint i = 0; i < children->len; i++)
        write_child(writer, g_array_index(children, sprite_id, i));
    yaml_writer_end_block(&writer->yaml);
}

static void write_identity(struct scene_writer *writer, sprite_id id)
{
    const struct sprite *sprite = &writer->list->sprites[id];
    struct atom atom;
    if (sprite->role == ROLE_ROOT) {
        write_id(writer, id);
        write_root_vars(writer, render_list_get_root(writer->list, id));
    } else if (sprite->role <= ROLE_OVERLAY) {
        if (debug_info_get_id(sprite->debug_info))
            write_id(writer, id);
    } else if (g_hash_table_add(writer->declared, GUINT_TO_POINTER(sprite->atom))) {
        write_id(writer, id);
        if (world_get_atom(writer->list->world, sprite->atom, &atom))
            write_exported_state(writer, &atom);
    }
}

static void write_sprite(struct scene_writer *writer, sprite_id id)
{
    struct yaml_writer *yaml = &writer->yaml;
    yaml->indent += 2;
    yaml->opens_item = true;
    write_identity(writer, id);
    write_appearance(writer, id);
    for (enum sprite_role role = ROLE_UNDERLAY; role <= ROLE_VIS; role++)
        write_children(writer, id, role);
    if (yaml->opens_item)
        g_string_append_printf(yaml->out, "%*s{}\n", yaml->indent, "- ");
    yaml->opens_item = false;
    yaml->indent -= 2;
}

static void write_settings(struct scene_writer *writer, struct settings settings, enum var_scope scope)
{
    struct settings default_settings = settings_make_default();
    struct animated_appearance storage;
    viewpoint_evaluate_animation(&settings, writer->list->world->time_ds, &storage);
    const struct var_target target = {.settings = &settings}, defaults = {.settings = &default_settings};
    bool is_open = false;
    for (enum var var = 0; var < VAR_COUNT; var++) {
        if (var_get_scope(var) != scope || var_equal(&target, &defaults, var))
            continue;
        if (!is_open)
            yaml_writer_begin_block(&writer->yaml, var_scope_get_name(scope));
        is_open = true;
        const struct origin origin = world_get_setting_origin(writer->list->world, var);
        yaml_writer_write_var(&writer->yaml, &target, var, &origin);
    }
    if (is_open)
        yaml_writer_end_block(&writer->yaml);
}

static void write_atoms(struct scene_writer *writer, const bool *is_selected)
{
    const struct render_list *list = writer->list;
    g_autoptr(GArray) roots = g_array_new(FALSE, FALSE, sizeof(sprite_id));
    /* The instances of a HUD range are roots of one atom. */
    for (uint32_t i = 0; i < list->root_count; i++)
        if (is_selected[i] && list->sprites[list->roots[i].sprite].atom != BLACKNESS_ATOM &&
            g_hash_table_add(writer->declared, GUINT_TO_POINTER(list->sprites[list->roots[i].sprite].atom)))
            g_array_append_val(roots, list->roots[i].sprite);
    yaml_writer_begin_block(&writer->yaml, "atoms");
    for (guint i = 0; i < roots->len; i++)
        write_sprite(writer, g_array_index(roots, sprite_id, i));
    yaml_writer_end_block(&writer->yaml);
}

static bool has_maptext(const struct export_selection *selection)
{
    const struct render_list *list = selection->list;
    for (uint32_t i = 0; i < list->root_count; i++) {
        const sprite_id root = list->roots[i].sprite;
        for (sprite_id id = root; selection->is_selected[i] && id < list->sprites[root].subtree_end; id++)
            if (list->sprites[id].appearance->maptext)
                return true;
    }
    return false;
}

void export_scene(const struct export_selection *selection, GString *out)
{
    const struct world *world = selection->list->world;
    g_autoptr(GHashTable) declared = g_hash_table_new(nullptr, nullptr);
    struct scene_writer writer = {selection->list, {.out = out}, icon_exporter_create(), declared, false};
    g_string_append(out, "spritescope: 1\nframes: 1\n");
    struct settings settings = selection->settings;
    /* A project's style sheet can be longer than the rest of the scene, and affects only maptext. */
    if (!has_maptext(selection))
        settings.viewer.style_sheet = nullptr;
    for (enum var_scope scope = SCOPE_SCREEN; scope <= SCOPE_WINDOWS; scope++)
        write_settings(&writer, settings, scope);
    write_atoms(&writer, selection->is_selected);
    if (world->background)
        write_background(world->background, selection->background_area, &writer.yaml);
    icon_exporter_write(writer.icon_exporter, &writer.yaml, writer.has_matrix);
    export_rename_absolute_icons(out, world->vars.icons);
    yaml_writer_finish(&writer.yaml);
    icon_exporter_destroy(writer.icon_exporter);
}
