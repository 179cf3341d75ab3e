/* Selects the frame's roots, checks them against the limits, and generates their sprites. */
#include "engine/base/task.h"
#include "engine/raster/priority_screen.h"
#include "engine/render_list/attachment_cels.h"
#include "engine/render_list/icon_preloader.h"
#include "engine/render_list/inherited_style.h"
#include "engine/render_list/prefetch.h"
#include "engine/render_list/render_list_private.h"
#include "engine/render_list/sight/sight.h"
#include "engine/render_list/sprite_counter.h"
#include "engine/render_list/tree_builder.h"
#include "engine/world/animation/glide.h"
#include "engine/world/screen_loc.h"
#include "engine/world/viewpoint.h"

struct root_generator {
    struct render_list *list;
    struct tree_builder tree;
    struct sprite_counter counter;
    uint32_t root_capacity, resolved_count;
    uint32_t atom_count; /* that the world returned for the area */
};

static bool is_unplaced(const struct atom *atom)
{
    return atom->status == ATOM_STATUS_CONTAINED || atom->status == ATOM_STATUS_OTHER_LEVEL ||
           (atom->status == ATOM_STATUS_NO_LOCATION && !atom_get_screen_loc(atom));
}

static enum cause_kind get_root_removal_cause(const struct atom *atom)
{
    const enum cause_kind cause = is_unplaced(atom) ? CAUSE_ABSENT : atom_status_to_removal_cause(atom->status);
    return cause == CAUSE_NONE && (atom->flags & ATOM_UNPLOTTED) ? CAUSE_PLOT_WINDOW : cause;
}

static void set_depth_keys(struct render_list *list, struct root_sprite *root)
{
    const struct settings *settings = &list->world->settings;
    const struct cel *cel = list->sprites[root->sprite].cel;
    const int base = settings->map.has_priority_base ? settings->map.priority_base : PRIORITY_BASE;
    root->priority = root->atom.priority;
    if (root->priority == PRIORITY_AUTO) {
        root->baseline = settings_get_atom_box(settings, &root->atom, cel).y1 - 1;
        root->priority =
            root->atom.stale_priority ? root->atom.stale_priority : priority_from_row(root->baseline, base);
    } else if (root->priority != PRIORITY_NONE) {
        root->baseline = priority_get_fixed_sort_key(root->priority, base, settings->map.has_priority_base);
    }
    list->has_priorities |= root->priority != PRIORITY_NONE;
    const int32_t *tile_size = settings->map.icon_size;
    if (settings->map.format != MAP_TOPDOWN || !settings_has_byond_rules(settings))
        return;
    if (root->atom.flags & ATOM_MOVING)
        root->micro_layer = 2;
    else if (cel && (cel->width > tile_size[0] || cel->height > tile_size[1]))
        root->micro_layer = 1;
}

static void add_root_instance(struct root_generator *generator, atom_id id, const struct atom *atom,
                              const struct point *bottom_left, enum cause_kind removal_cause)
{
    struct render_list *list = generator->list;
    if (list->root_count == generator->root_capacity) {
        generator->root_capacity = generator->root_capacity * 2 + 1;
        list->roots = g_renew(struct root_sprite, list->roots, generator->root_capacity);
    }
    const uint32_t index = list->root_count++;
    /* Fields are assigned individually, because zeroing the struct first is slow. */
    struct root_sprite *root = &list->roots[index];
    root->atom = *atom;
    root->baseline = root->micro_layer = 0;
    root->is_on_hud = bottom_left != nullptr;
    tree_builder_add_root(&generator->tree, index, id, bottom_left, removal_cause);
    set_depth_keys(list, root);
    if (generator->resolved_count + 1 != list->sprite_count || generator->tree.has_composites)
        return;
    render_list_resolve_floats(list, generator->resolved_count++);
    list->sprites[root->sprite].group = NO_GROUP;
    list->sprites[root->sprite].style = style_resolve(list, root->sprite);
}

/* Returns false if the atom's `screen_loc` is not on this screen. */
static bool resolve_hud_position(const struct world *world, const struct atom *atom, struct screen_loc_result *position)
{
    const struct cel_selector selector = cel_selector_from_root(&world->settings, atom->appearance, false);
    const struct rect box = settings_get_atom_box(&world->settings, atom, cel_resolve(&selector, world->time_ds).cel);
    const struct point size = {rect_get_width(box), rect_get_height(box)};
    return screen_loc_resolve(atom->appearance->screen_loc, &world->settings, size, position, nullptr) &&
           position->column_count > 0 && position->row_count > 0;
}

static void add_root(struct root_generator *generator, atom_id id, struct atom *atom)
{
    const struct world *world = generator->list->world;
    struct screen_loc_result position;
    atom->appearance = render_list_evaluate_appearance(generator->list, atom->appearance);
    if (glide_is_running(atom, &world->settings, world->time_ds))
        atom->flags |= ATOM_MOVING;
    if (!atom_get_screen_loc(atom) || is_unplaced(atom)) {
        /* A secondary map control displays only screen objects. */
        add_root_instance(generator, id, atom, nullptr,
                          world->settings.screen.control ? CAUSE_ABSENT : get_root_removal_cause(atom));
        return;
    }
    if (!resolve_hud_position(world, atom, &position)) {
        add_root_instance(generator, id, atom, nullptr, CAUSE_ABSENT);
        return;
    }
    const int32_t *tile_size = world->settings.map.icon_size;
    for (int row = 0; row < position.row_count; row++)
        for (int column = 0; column < position.column_count; column++) {
            const struct point bottom_left = {position.bottom_left.x + column * tile_size[0],
                                              position.bottom_left.y - row * tile_size[1]};
            add_root_instance(generator, id, atom, &bottom_left, get_root_removal_cause(atom));
        }
}

/* Returns how many times the atom is drawn: a `screen_loc` range repeats it on the HUD. */
static uint64_t count_hud_instances(const struct world *world, atom_id id)
{
    struct atom atom;
    struct screen_loc_result position;
    if (!world_get_atom(world, id, &atom) || !atom_get_screen_loc(&atom) || is_unplaced(&atom) ||
        !resolve_hud_position(world, &atom, &position))
        return 1;
    return MIN((uint64_t)position.column_count * (uint64_t)position.row_count, LIMIT_SPRITES + 1);
}

/* Adds the root's sprite count to `sprite_total`. Fails if a limit is exceeded. */
static bool count_root_sprites(struct root_generator *generator, atom_id id, const struct appearance *appearance,
                               uint64_t *sprite_total, GError **error)
{
    const struct world *world = generator->list->world;
    const struct subtree_size size = sprite_counter_measure(&generator->counter, appearance);
    const uint64_t instance_count = appearance->screen_loc ? count_hud_instances(world, id) : 1;
    *sprite_total += instance_count * size.sprite_count;
    if (size.depth > LIMIT_NESTING)
        return set_frame_limit_error(world, &(struct appearance_path){.atom = id}, "is nested too deeply",
                                     LIMIT_NESTING, error);
    if (*sprite_total > LIMIT_SPRITES)
        return set_frame_limit_error(world, &(struct appearance_path){.atom = id},
                                     "makes the frame's sprite count too large", LIMIT_SPRITES, error);
    /* Shared appearances and HUD ranges let a few lines of input generate millions of sprites. */
    const uint64_t max_sprites =
        MAX((uint64_t)generator->atom_count * LIMIT_SPRITES_PER_ATOM, LIMIT_UNRESTRICTED_SPRITES);
    return *sprite_total <= max_sprites ||
           set_frame_limit_error(world, &(struct appearance_path){.atom = id},
                                 "makes the frame's sprite count too large for its number of atoms", (int)max_sprites,
                                 error);
}

/* Reads the atoms of an array in order, and prefetches the appearances of the following ones. */
struct atom_reader {
    const struct world *world;
    const GArray *ids;
    guint next_index;                      /* of the next atom to fetch */
    struct atom atoms[2 * PREFETCH_AHEAD]; /* a ring buffer; an atom that does not exist has no appearance */
};

/* Returns null if the atom does not exist. `index` must not decrease. */
static struct atom *read_atom(struct atom_reader *reader, guint index)
{
    for (; reader->next_index < MIN(index + PREFETCH_AHEAD, reader->ids->len); reader->next_index++) {
        struct atom *atom = &reader->atoms[reader->next_index % G_N_ELEMENTS(reader->atoms)];
        if (!world_get_atom(reader->world, g_array_index(reader->ids, atom_id, reader->next_index), atom))
            atom->appearance = nullptr;
        prefetch_appearance(atom->appearance);
    }
    struct atom *atom = &reader->atoms[index % G_N_ELEMENTS(reader->atoms)];
    return atom->appearance ? atom : nullptr;
}

/* Checks the roots from `first_index` on against the limits, reserves their sprites and decodes their icons. */
static bool count_and_preload_roots(struct root_generator *generator, const GArray *roots, guint first_index,
                                    GError **error)
{
    struct atom_reader reader = {.world = generator->list->world, .ids = roots, .next_index = first_index};
    struct icon_preloader preloader = {};
    uint64_t sprite_total = generator->list->sprite_count;
    bool is_within_limits = true;
    for (guint i = first_index; i < roots->len && is_within_limits; i++) {
        const struct atom *atom = read_atom(&reader, i);
        if (!atom || is_unplaced(atom))
            continue;
        is_within_limits =
            count_root_sprites(generator, g_array_index(roots, atom_id, i), atom->appearance, &sprite_total, error);
        if (is_within_limits)
            icon_preloader_add_tree(&preloader, atom->appearance);
    }
    icon_preloader_run(&preloader, generator->list->world->time_ds);
    if (is_within_limits)
        tree_builder_reserve(&generator->tree, (uint32_t)sprite_total - generator->list->sprite_count);
    return is_within_limits;
}

/* Returns whether a root with `appearance` is one sprite, whose icon is already decoded. */
static bool is_ready_leaf(const struct appearance *appearance)
{
    return !appearance->underlays && !appearance->overlays && !appearance->images && !appearance->vis_contents &&
           !appearance->screen_loc && !(appearance->icon && icon_needs_load(appearance->icon));
}

/* Adds the placed `roots` to the render list, and appends the others to `unplaced`. */
static bool add_placed_roots(struct root_generator *generator, const GArray *roots, GArray *unplaced, GError **error)
{
    enum { ROOTS_PER_POLL = 1024 };
    struct atom_reader reader = {.world = generator->list->world, .ids = roots};
    /* The separate pass that counts sprites begins at the first root that requires it. */
    bool is_counted = false;
    tree_builder_reserve(&generator->tree, MIN(roots->len, LIMIT_SPRITES));
    generator->root_capacity = roots->len;
    generator->list->roots = g_new(struct root_sprite, roots->len);
    for (guint i = 0; i < roots->len; i++) {
        if (i % ROOTS_PER_POLL == 0) {
            task_set_progress((double)i / roots->len);
            if (!task_check_canceled(error))
                return false;
        }
        const atom_id id = g_array_index(roots, atom_id, i);
        struct atom *atom = read_atom(&reader, i);
        if (!atom)
            continue;
        if (is_unplaced(atom)) {
            g_array_append_val(unplaced, id);
            continue;
        }
        if (!is_counted && (roots->len > LIMIT_SPRITES || !is_ready_leaf(atom->appearance))) {
            if (!count_and_preload_roots(generator, roots, i, error))
                return false;
            is_counted = true;
        }
        add_root(generator, id, atom);
    }
    return true;
}

/* Adds an atom that the first pass may have omitted, unless it is unplaced and an owner already
 * shows it. */
static bool add_deferred_root(struct root_generator *generator, atom_id id, GError **error)
{
    GHashTable *shown_atoms = generator->tree.shown_atoms;
    uint64_t sprite_total = generator->list->sprite_count;
    struct atom atom;
    if (id == BLACKNESS_ATOM || !world_get_atom(generator->list->world, id, &atom) ||
        (atom.status != ATOM_STATUS_PLACED && shown_atoms && g_hash_table_contains(shown_atoms, GUINT_TO_POINTER(id))))
        return true;
    if (!count_root_sprites(generator, id, atom.appearance, &sprite_total, error))
        return false;
    add_root(generator, id, &atom);
    return true;
}

static bool contains_atom(const GArray *atoms, atom_id id)
{
    for (guint i = 0; i < atoms->len; i++)
        if (g_array_index(atoms, atom_id, i) == id)
            return true;
    return false;
}

/* Culls the roots that are out of sight. An atom that blocks sight of a root is added too, wherever
 * it is, so that it can be reported. */
static bool apply_sight(struct root_generator *generator, GError **error)
{
    struct render_list *list = generator->list;
    for (uint32_t first = 0; list->sight && first < list->root_count;) {
        g_autoptr(GArray) blockers = g_array_new(FALSE, FALSE, sizeof(atom_id));
        sight_cull_roots(list, first, blockers);
        first = list->root_count;
        for (guint i = 0; i < blockers->len; i++)
            if (!add_deferred_root(generator, g_array_index(blockers, atom_id, i), error))
                return false;
    }
    return true;
}

/* Adds an instance of BLACKNESS_ATOM on each unseen tile of the view that overlaps `world_area`. */
static void add_blackness(struct root_generator *generator, struct rect world_area)
{
    struct render_list *list = generator->list;
    const struct settings *settings = &list->world->settings;
    const int32_t *tile_size = settings->map.icon_size;
    if (!list->sight || !sight_draws_blackness(settings) || (int64_t)tile_size[0] * tile_size[1] > LIMIT_SCREEN_PIXELS)
        return;
    const struct sight_grid *grid = &list->sight->grid;
    const struct cel *cel = cel_create_fill(list->arena, COLOR_BLACK, tile_size[0], tile_size[1]);
    struct atom atom;
    world_get_atom(list->world, BLACKNESS_ATOM, &atom);
    for (int y = grid->view.y1 - 1; y >= grid->view.y0; y--)
        for (int x = grid->view.x0; x < grid->view.x1; x++) {
            const struct rect box = settings_get_tile_box(settings, x, y);
            if (!rect_overlaps(box, world_area) ||
                sight_grid_get_visibility(grid, (struct point){x, y}) == TILE_VISIBILITY_VISIBLE)
                continue;
            atom.x = fixed_from_int(box.x0);
            atom.y = fixed_from_int(settings->screen.anchor == ANCHOR_TOP_LEFT ? box.y0 : box.y1 - 1);
            add_root_instance(generator, BLACKNESS_ATOM, &atom, nullptr, CAUSE_NONE);
            struct sprite *sprite = &list->sprites[list->sprite_count - 1];
            sprite->cel = cel;
            sprite->removal_cause = CAUSE_NONE;
            sprite->removed_by = NO_SPRITE;
        }
}

static bool add_roots(struct root_generator *generator, struct rect area, atom_id subject, GError **error)
{
    const struct world *world = generator->list->world;
    g_autoptr(GArray) roots = g_array_new(FALSE, FALSE, sizeof(atom_id));
    g_autoptr(GArray) deferred = g_array_new(FALSE, FALSE, sizeof(atom_id));
    world_query_roots(world, area, roots);
    generator->atom_count = roots->len;
    if (!add_placed_roots(generator, roots, deferred, error))
        return false;
    if (subject != NO_ATOM && !contains_atom(roots, subject))
        g_array_append_val(deferred, subject);
    for (guint i = 0; i < deferred->len; i++)
        if (!add_deferred_root(generator, g_array_index(deferred, atom_id, i), error))
            return false;
    /* Only interlocking cycles of visual contents can make the sprite counter underestimate. */
    return generator->list->sprite_count <= LIMIT_SPRITES ||
           error_set_code(error, ERROR_LIMIT_EXCEEDED, NO_LOCATION, "the frame has too many sprites (the limit is %d)",
                          LIMIT_SPRITES);
}

bool render_list_generate(struct render_list *list, struct rect area, atom_id subject, uint32_t *resolved_count,
                          GError **error)
{
    struct root_generator generator = {.list = list, .tree = {.list = list}, .counter = {.world = list->world}};
    const struct world *world = list->world;
    const struct rect world_area = viewpoint_get_query_area(&world->settings, world->time_ds, area);
    list->viewer_offset = viewpoint_get_map_offset(&world->settings, world->time_ds);
    const bool is_generated = add_roots(&generator, world_area, subject, error) && apply_sight(&generator, error) &&
                              (!generator.tree.has_attachments || render_list_render_attachments(list, error));
    if (is_generated)
        add_blackness(&generator, world_area);
    list->is_flat = !generator.tree.has_attachments && !generator.tree.has_composites;
    tree_builder_clear(&generator.tree);
    sprite_counter_clear(&generator.counter);
    if (!is_generated)
        return false;
    sprite_id *generation_order = arena_alloc(list->arena, list->sprite_count * sizeof *generation_order);
    *resolved_count = generator.resolved_count;
    for (sprite_id id = 0; id < list->sprite_count; id++)
        generation_order[id < *resolved_count ? id : list->sprites[id].generation_index] = id;
    list->generation_order = generation_order;
    return true;
}
