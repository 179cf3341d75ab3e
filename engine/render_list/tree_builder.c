#include "engine/render_list/tree_builder.h"

#include "engine/raster/text/maptext.h"
#include "engine/render_list/inherited_style.h"
#include "engine/render_list/turf_contents.h"
#include "engine/world/animation/glide.h"
#include "engine/world/particles.h"
#include "engine/world/viewpoint.h"
#include <string.h>

struct removal_state {
    enum cause_kind cause;
    sprite_id removed_by;
};

/* A child that is about to be generated. */
struct child_entry {
    const struct appearance *appearance;
    const struct debug_info *debug_info;
    atom_id atom;
    uint32_t sibling_index;
    float layer;
    enum sprite_role role;
    enum cause_kind status_cause;
    bool is_turf; /* that has a position */
};

/* The state that a sprite's children inherit while they are generated. */
struct inherited_state {
    sprite_id id;
    uint32_t root, depth;
    struct cel_selector selector;
    struct point bottom_left;
    double offset_x, offset_y; /* the sum of the pixel offsets, y up */
    struct removal_state removal;
    bool is_on_hud;
};

enum icon_side { BELOW_ICON, ABOVE_ICON };

static void generate_child(struct tree_builder *builder, const struct inherited_state *owner,
                           const struct child_entry *entry);

void tree_builder_reserve(struct tree_builder *builder, uint32_t sprite_count)
{
    struct render_list *list = builder->list;
    if (list->sprite_count + sprite_count <= builder->capacity)
        return;
    builder->capacity = MAX(list->sprite_count + sprite_count, builder->capacity * 3 / 2);
    /* Unlike realloc, this does not copy the unused capacity. */
    g_autofree struct sprite *previous = list->sprites;
    list->sprites = g_new(struct sprite, builder->capacity);
    if (previous)
        memcpy(list->sprites, previous, list->sprite_count * sizeof *previous);
}

void tree_builder_clear(struct tree_builder *builder)
{
    g_clear_pointer(&builder->entries, g_array_unref);
    g_clear_pointer(&builder->shown_atoms, g_hash_table_unref);
}

const struct appearance *render_list_evaluate_appearance(const struct render_list *list,
                                                         const struct appearance *appearance)
{
    if (!appearance->animation || animation_is_finished(appearance->animation, list->world->time_ds))
        return appearance;
    const size_t storage_size =
        appearance->filters ? sizeof(struct animated_appearance) : offsetof(struct animated_appearance, filters);
    return animation_evaluate(appearance, list->world->time_ds, arena_alloc(list->arena, storage_size));
}

enum cause_kind atom_status_to_removal_cause(enum atom_status status)
{
    switch (status) {
    case ATOM_STATUS_NOT_SPAWNED:
    case ATOM_STATUS_DELETED:
        return CAUSE_ABSENT;
    case ATOM_STATUS_KILLED:
        return CAUSE_KILLED;
    case ATOM_STATUS_ERASED:
        return CAUSE_ERASED;
    default:
        return CAUSE_NONE;
    }
}

/* Keeps the cause with the higher precedence. The causes are declared in order of precedence. */
static void merge_removal(struct removal_state *removal, enum cause_kind cause, sprite_id removed_by)
{
    if (cause != CAUSE_NONE && (removal->cause == CAUSE_NONE || cause < removal->cause))
        *removal = (struct removal_state){cause, removed_by};
}

static enum cause_kind get_own_removal_cause(const struct world *world, const struct child_entry *entry)
{
    enum { ALWAYS_INVISIBLE = 101 };
    const struct viewer_settings *viewer = &world->settings.viewer;
    const struct appearance *appearance = entry->appearance;
    struct removal_state removal = {entry->status_cause, NO_SPRITE};
    const bool has_invisibility = entry->role >= ROLE_VIS || !settings_has_byond_rules(&world->settings);
    if (has_invisibility && !viewer->is_editor &&
        (appearance->invisibility > viewer->see_invisible || appearance->invisibility >= ALWAYS_INVISIBLE))
        merge_removal(&removal, CAUSE_INVISIBLE, NO_SPRITE);
    if (!appearance->shown)
        merge_removal(&removal, CAUSE_OTHER_VIEWER, NO_SPRITE);
    if (entry->role == ROLE_VIS && (appearance->vis_flags & VIS_HIDE))
        merge_removal(&removal, CAUSE_VIS_HIDE, NO_SPRITE);
    return removal.cause;
}

static bool is_ancestor(const struct render_list *list, sprite_id id, atom_id atom)
{
    for (; id != NO_SPRITE; id = list->sprites[id].parent)
        if (list->sprites[id].atom == atom)
            return true;
    return false;
}

/* Returns false if the atom does not exist, or if showing it would create a cycle. */
static bool init_atom_entry(const struct render_list *list, sprite_id owner, enum sprite_role role, atom_id id,
                            uint32_t sibling_index, struct child_entry *entry)
{
    const struct sprite *sprite = &list->sprites[owner];
    struct atom atom;
    if (is_ancestor(list, owner, id) || !world_get_atom(list->world, id, &atom))
        return false;
    atom.appearance = render_list_evaluate_appearance(list, atom.appearance);
    const bool inherits_layer = role == ROLE_VIS && (atom.appearance->vis_flags & VIS_INHERIT_LAYER);
    *entry = (struct child_entry){.appearance = atom.appearance,
                                  .debug_info = atom.debug_info,
                                  .atom = id,
                                  .sibling_index = sibling_index,
                                  .layer = inherits_layer ? sprite->declared_layer : atom.appearance->layer,
                                  .role = role,
                                  .status_cause = atom_status_to_removal_cause(atom.status),
                                  .is_turf = atom_is_located_turf(&atom)};
    return true;
}

/* Children with floating layers sort to the end that adjoins the icon, lowest first; the others
 * keep their order. */
static gint compare_entries(gconstpointer first, gconstpointer second, gpointer side)
{
    const float a = ((const struct child_entry *)first)->layer, b = ((const struct child_entry *)second)->layer;
    if (a < 0 && b < 0)
        return (a > b) - (a < b);
    return *(const enum icon_side *)side == ABOVE_ICON ? (b < 0) - (a < 0) : (a < 0) - (b < 0);
}

/* Generates the entries on the stack from index `base` up, and pops them. */
static void generate_entries(struct tree_builder *builder, const struct inherited_state *owner, guint base,
                             enum icon_side side)
{
    struct render_list *list = builder->list;
    const guint end = builder->entries->len;
    if (end - base > 1)
        g_qsort_with_data(&g_array_index(builder->entries, struct child_entry, base), (gint)(end - base),
                          sizeof(struct child_entry), compare_entries, &side);
    const sprite_id first = list->sprite_count;
    const uint32_t first_generation_index = builder->next_generation_index;
    for (guint i = base; i < end && list->sprite_count <= LIMIT_SPRITES; i++) {
        const struct child_entry entry = g_array_index(builder->entries, struct child_entry, i);
        generate_child(builder, owner, &entry);
    }
    for (sprite_id id = first; id < list->sprite_count; id = list->sprites[id].subtree_end)
        list->sprites[id].sibling_list_edge =
            side == ABOVE_ICON ? first_generation_index : builder->next_generation_index - 1;
    g_array_set_size(builder->entries, base);
}

static void generate_appearances(struct tree_builder *builder, const struct inherited_state *owner,
                                 enum sprite_role role)
{
    const struct sprite *sprite = &builder->list->sprites[owner->id];
    const struct appearance_list *appearances =
        role == ROLE_UNDERLAY ? sprite->appearance->underlays : sprite->appearance->overlays;
    if (!appearances)
        return;
    const guint base = builder->entries->len;
    g_array_set_size(builder->entries, base + appearances->count);
    for (uint32_t i = 0; i < appearances->count; i++) {
        const struct appearance *appearance = render_list_evaluate_appearance(builder->list, appearances->items[i]);
        g_array_index(builder->entries, struct child_entry, base + i) =
            (struct child_entry){.appearance = appearance,
                                 .debug_info = debug_info_get_child(sprite->debug_info, (enum child_list)role, i),
                                 .atom = sprite->atom,
                                 .sibling_index = i,
                                 .layer = appearance->layer,
                                 .role = role};
    }
    generate_entries(builder, owner, base, role == ROLE_UNDERLAY ? BELOW_ICON : ABOVE_ICON);
}

static void push_atom_entry(struct tree_builder *builder, const struct child_entry *entry)
{
    g_hash_table_add(builder->shown_atoms, GUINT_TO_POINTER(entry->atom));
    g_array_append_vals(builder->entries, entry, 1);
}

/* Pushes `turf`, a visual content of `owner`, and then the atoms on it, relative to `origin`. */
static void push_turf_entries(struct tree_builder *builder, const struct inherited_state *owner,
                              const struct child_entry *turf, struct point origin)
{
    const struct render_list *list = builder->list;
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(atom_id));
    struct atom atom;
    world_get_atom(list->world, turf->atom, &atom);
    g_array_append_vals(ids, &turf->atom, 1);
    turf_contents_query(list->world, turf->atom, &atom, ids);
    for (guint i = 0; i < ids->len; i++) {
        const atom_id id = g_array_index(ids, atom_id, i);
        struct child_entry entry;
        if (!init_atom_entry(list, owner->id, ROLE_VIS, id, turf->sibling_index, &entry) ||
            !world_get_atom(list->world, id, &atom))
            continue;
        entry.appearance = turf_contents_add_offset(list, &atom, entry.appearance, origin, owner->is_on_hud);
        push_atom_entry(builder, &entry);
    }
}

static void generate_atoms(struct tree_builder *builder, const struct inherited_state *owner, enum sprite_role role,
                           enum icon_side side)
{
    const struct appearance *appearance = builder->list->sprites[owner->id].appearance;
    const struct atom_list *atoms = role == ROLE_IMAGE ? appearance->images : appearance->vis_contents;
    if (!atoms)
        return;
    if (!builder->shown_atoms)
        builder->shown_atoms = g_hash_table_new(nullptr, nullptr);
    const guint base = builder->entries->len;
    struct point turf_origin = {};
    bool has_turf_origin = false;
    for (uint32_t i = 0; i < atoms->count; i++) {
        struct child_entry entry;
        if (!init_atom_entry(builder->list, owner->id, role, atoms->items[i], i, &entry))
            continue;
        const bool is_below = role == ROLE_VIS && (entry.appearance->vis_flags & VIS_UNDERLAY);
        if (is_below != (side == BELOW_ICON))
            continue;
        if (role != ROLE_VIS || !entry.is_turf || !list_has_byond_rules(builder->list)) {
            push_atom_entry(builder, &entry);
            continue;
        }
        if (!has_turf_origin)
            turf_origin = turf_contents_find_origin(builder->list->world, atoms);
        has_turf_origin = true;
        push_turf_entries(builder, owner, &entry, turf_origin);
    }
    generate_entries(builder, owner, base, side);
}

/* Returns the last override image that is visible to the viewer, or NO_ATOM. */
static atom_id find_override(const struct render_list *list, sprite_id owner)
{
    const struct atom_list *images = list->sprites[owner].appearance->images;
    for (uint32_t i = images ? images->count : 0; i-- > 0;) {
        struct child_entry entry;
        if (init_atom_entry(list, owner, ROLE_IMAGE, images->items[i], i, &entry) && entry.appearance->override &&
            get_own_removal_cause(list->world, &entry) == CAUSE_NONE)
            return entry.atom;
    }
    return NO_ATOM;
}

/* The override image is generated after the sprites that it replaces, so their `removed_by` is the
 * owner until this function sets it to the image. */
static void attribute_to_override(struct render_list *list, sprite_id owner, sprite_id first_image, atom_id atom)
{
    sprite_id image = first_image;
    while (image < list->sprite_count && list->sprites[image].atom != atom)
        image = list->sprites[image].subtree_end;
    for (sprite_id id = owner; id < first_image; id++) {
        struct sprite *sprite = &list->sprites[id];
        if (sprite->removal_cause == CAUSE_OVERRIDDEN && sprite->removed_by == owner)
            sprite->removed_by = image;
    }
}

/* An attachment has no vars of its own: it has a floating layer, and inherits the other vars from
 * its owner. */
static void add_attachment(struct tree_builder *builder, sprite_id id, enum sprite_role role, struct point size,
                           struct point bottom_left)
{
    struct render_list *list = builder->list;
    tree_builder_reserve(builder, 1);
    const struct sprite *owner = &list->sprites[id];
    const struct appearance appearance = appearance_make_default(FLOAT_LAYER);
    const bool is_removed_with_icon = owner->removal_cause != CAUSE_NONE && owner->removal_cause < CAUSE_NO_ICON;
    const sprite_id attachment = list->sprite_count++;
    list->sprites[attachment] =
        (struct sprite){.appearance = arena_memdup(list->arena, &appearance, sizeof appearance),
                        .box = rect_from_size(bottom_left.x, bottom_left.y - size.y, size.x, size.y),
                        .atom = owner->atom,
                        .root = owner->root,
                        .parent = id,
                        .subtree_end = attachment + 1,
                        .render_source = NO_SPRITE,
                        .declared_layer = FLOAT_LAYER,
                        .removed_by = is_removed_with_icon ? owner->removed_by : attachment,
                        .removal_cause = is_removed_with_icon ? owner->removal_cause : CAUSE_NONE,
                        .role = role,
                        .is_culled = is_removed_with_icon};
    builder->has_attachments = true;
}

/* The footprint of a tile is square unless the map is top-down. */
static struct point get_default_maptext_size(const struct render_list *list)
{
    const struct map_settings *map = &list->world->settings.map;
    const bool is_square = map->format != MAP_TOPDOWN && list_has_byond_rules(list);
    return (struct point){map->icon_size[0], map->icon_size[is_square ? 0 : 1]};
}

/* Adds the maptext and particles of `owner`, which must be the last sprite generated so far. */
static void add_attachments(struct tree_builder *builder, sprite_id owner)
{
    struct render_list *list = builder->list;
    const struct appearance *appearance = list->sprites[owner].appearance;
    const struct rect icon_box = list->sprites[owner].box;
    if (appearance->maptext)
        add_attachment(builder, owner, ROLE_MAPTEXT, maptext_get_size(appearance, get_default_maptext_size(list)),
                       (struct point){icon_box.x0 + appearance->maptext_x, icon_box.y1 - appearance->maptext_y});
    if (appearance->particles) {
        const struct point size = {appearance->particles->width, appearance->particles->height};
        add_attachment(
            builder, owner, ROLE_PARTICLES, size,
            (struct point){(icon_box.x0 + icon_box.x1 - size.x) >> 1, (icon_box.y0 + icon_box.y1 + size.y) >> 1});
    }
}

/* Assigns generation indices to the icon of `owner`, and then to its attachments. */
static void assign_generation_indices(struct tree_builder *builder, sprite_id owner)
{
    struct render_list *list = builder->list;
    list->sprites[owner].generation_index = builder->next_generation_index++;
    for (sprite_id id = owner + 1; id < list->sprite_count && sprite_is_attachment(&list->sprites[id]); id++) {
        struct sprite *attachment = &list->sprites[id];
        attachment->generation_index = attachment->first_generation_index = attachment->sibling_list_edge =
            builder->next_generation_index++;
    }
}

static void generate_children(struct tree_builder *builder, const struct inherited_state *self)
{
    struct render_list *list = builder->list;
    if (!builder->entries)
        builder->entries = g_array_new(FALSE, FALSE, sizeof(struct child_entry));
    const atom_id override = find_override(list, self->id);
    struct inherited_state replaced = *self;
    if (override != NO_ATOM) {
        merge_removal(&replaced.removal, CAUSE_OVERRIDDEN, self->id);
        list->sprites[self->id].removal_cause = replaced.removal.cause;
        list->sprites[self->id].removed_by = replaced.removal.removed_by;
    }
    add_attachments(builder, self->id);
    generate_atoms(builder, self, ROLE_VIS, BELOW_ICON);
    generate_appearances(builder, &replaced, ROLE_UNDERLAY);
    assign_generation_indices(builder, self->id);
    generate_appearances(builder, &replaced, ROLE_OVERLAY);
    const sprite_id first_image = list->sprite_count;
    generate_atoms(builder, self, ROLE_IMAGE, ABOVE_ICON);
    if (override != NO_ATOM)
        attribute_to_override(list, self->id, first_image, override);
    generate_atoms(builder, self, ROLE_VIS, ABOVE_ICON);
}

static int clamp_offset(double offset)
{
    return (int)CLAMP(offset, -LIMIT_COORDINATE, LIMIT_COORDINATE);
}

static struct rect compute_icon_box(const struct world *world, const struct inherited_state *self,
                                    const struct appearance *appearance, const struct cel *cel)
{
    const int width = cel ? cel->width : world->settings.map.icon_size[0];
    const int height = cel ? cel->height : world->settings.map.icon_size[1];
    return rect_from_size(self->bottom_left.x + clamp_offset(self->offset_x - appearance->icon_w),
                          self->bottom_left.y - clamp_offset(self->offset_y - appearance->icon_z) - height, width,
                          height);
}

static inline struct cel_lookup resolve_cel(struct tree_builder *builder, const struct appearance *appearance,
                                            const struct cel_selector *selector)
{
    if (appearance->appearance_flags & PLANE_MASTER)
        return (struct cel_lookup){.cause = CAUSE_PLANE_MASTER};
    if (appearance->render_source)
        return (struct cel_lookup){};
    const uint64_t hash = ((uintptr_t)selector->icon * 31 + (uintptr_t)selector->state + (uintptr_t)selector->rect +
                           (uint64_t)selector->dir) *
                          UINT64_C(0x9e3779b97f4a7c15);
    struct cel_cache_entry *entry = &builder->cel_cache[hash >> (64 - CEL_CACHE_BITS)];
    const struct cel_selector *cached = &entry->selector;
    /* `tile_size` is the same for the entire frame. */
    if (!selector->icon || cached->icon != selector->icon || cached->state != selector->state ||
        cached->rect != selector->rect || cached->dir != selector->dir ||
        cached->cardinal_dir != selector->cardinal_dir || cached->is_moving != selector->is_moving ||
        cached->state_start_ds != selector->state_start_ds)
        *entry = (struct cel_cache_entry){*selector, cel_resolve(selector, builder->list->world->time_ds)};
    return entry->lookup;
}

/* On entry, `self` has the sprite's inherited state, its own cel selector and its own offsets. */
static void generate_sprite(struct tree_builder *builder, struct inherited_state *self, const struct child_entry *entry,
                            const struct cel_lookup *lookup)
{
    struct render_list *list = builder->list;
    const sprite_id parent = self->id;
    tree_builder_reserve(builder, 1);
    self->id = list->sprite_count++;
    merge_removal(&self->removal, get_own_removal_cause(list->world, entry), self->id);
    struct removal_state icon_removal = self->removal;
    merge_removal(&icon_removal, lookup->cause, self->id);
    struct sprite *sprite = &list->sprites[self->id];
    *sprite = builder->zero_sprite;
    sprite->appearance = entry->appearance;
    sprite->debug_info = entry->debug_info;
    sprite->cel = lookup->cel;
    sprite->box = compute_icon_box(list->world, self, entry->appearance, lookup->cel);
    sprite->atom = entry->atom;
    sprite->root = self->root;
    sprite->parent = parent;
    sprite->sibling_index = entry->sibling_index;
    sprite->first_generation_index = builder->next_generation_index;
    sprite->render_source = NO_SPRITE;
    sprite->declared_layer = entry->layer;
    sprite->removed_by = icon_removal.removed_by;
    sprite->removal_cause = icon_removal.cause;
    sprite->role = entry->role;
    sprite->is_culled = self->removal.cause != CAUSE_NONE;
    sprite->uses_fallback_state = lookup->is_fallback;
    const struct appearance *appearance = entry->appearance;
    list->has_clips |= appearance->clip != nullptr;
    builder->has_composites |= appearance->render_source || appearance->render_target || appearance->filters ||
                               (appearance->appearance_flags & (KEEP_TOGETHER | PLANE_MASTER));
    if ((appearance->underlays || appearance->overlays || appearance->images || appearance->vis_contents ||
         appearance->maptext || appearance->particles) &&
        self->depth < LIMIT_NESTING)
        generate_children(builder, self);
    else
        list->sprites[self->id].generation_index = builder->next_generation_index++;
    list->sprites[self->id].subtree_end = list->sprite_count;
}

/* Adds pixel_x and pixel_y, which follow the ground unless the sprite is on the HUD. */
static void add_ground_offset(const struct settings *settings, struct inherited_state *self,
                              const struct appearance *appearance)
{
    if (appearance->pixel_x == 0 && appearance->pixel_y == 0)
        return;
    const struct pixel_offset offset =
        self->is_on_hud ? (struct pixel_offset){appearance->pixel_x, appearance->pixel_y}
                        : viewpoint_transform_offset(settings, appearance->pixel_x, appearance->pixel_y);
    self->offset_x += offset.x;
    self->offset_y += offset.y;
}

static void generate_child(struct tree_builder *builder, const struct inherited_state *owner,
                           const struct child_entry *entry)
{
    const struct appearance *appearance = entry->appearance;
    struct inherited_state self = *owner;
    self.depth++;
    self.selector = cel_selector_inherit(appearance, entry->role, &owner->selector);
    self.offset_x += appearance->pixel_w;
    self.offset_y += appearance->pixel_z;
    add_ground_offset(&builder->list->world->settings, &self, appearance);
    const struct cel_lookup lookup = resolve_cel(builder, appearance, &self.selector);
    generate_sprite(builder, &self, entry, &lookup);
}

/* Returns the screen position of `corner`, the bottom-left corner of a tile in world pixels. */
static struct point convert_to_screen(const struct render_list *list, struct point corner)
{
    const struct settings *settings = &list->world->settings;
    if (viewpoint_is_rotated(settings))
        corner = viewpoint_rotate_corner(settings, corner);
    return (struct point){corner.x - settings->screen.camera[0] + list->viewer_offset.x,
                          corner.y - settings->screen.camera[1] + list->viewer_offset.y};
}

void tree_builder_add_root(struct tree_builder *builder, uint32_t root_index, atom_id atom,
                           const struct point *bottom_left, enum cause_kind removal_cause)
{
    const struct world *world = builder->list->world;
    struct root_sprite *root = &builder->list->roots[root_index];
    const struct appearance *appearance = root->atom.appearance;
    struct inherited_state self = {
        .id = NO_SPRITE,
        .root = root_index,
        .selector = cel_selector_from_root(&world->settings, appearance, root->atom.flags & ATOM_MOVING),
        .offset_x = appearance->pixel_w,
        .offset_y = appearance->pixel_z,
        .removal = {CAUSE_NONE, NO_SPRITE},
        .is_on_hud = bottom_left != nullptr};
    const struct cel_lookup lookup = resolve_cel(builder, appearance, &self.selector);
    if (bottom_left) {
        /* BYOND ignores pixel_x and pixel_y on the HUD. */
        self.bottom_left = *bottom_left;
    } else {
        const struct rect box = settings_get_atom_box(&world->settings, &root->atom, lookup.cel);
        const struct point glide_delta = glide_get_offset(&root->atom, &world->settings, world->time_ds);
        self.bottom_left =
            convert_to_screen(builder->list, (struct point){box.x0 + glide_delta.x, box.y1 + glide_delta.y});
        add_ground_offset(&world->settings, &self, appearance);
    }
    const struct child_entry entry = {.appearance = appearance,
                                      .debug_info = root->atom.debug_info,
                                      .atom = atom,
                                      .layer = appearance->layer,
                                      .role = ROLE_ROOT,
                                      .status_cause = removal_cause};
    root->sprite = builder->list->sprite_count;
    generate_sprite(builder, &self, &entry, &lookup);
}
