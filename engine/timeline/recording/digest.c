#include "engine/timeline/recording/digest.h"

#include "engine/render_list/art_walk.h"
#include "engine/render_list/sight/sight.h"
#include "engine/sim/sim_event.h"
#include "engine/world/animation/animation.h"
#include "engine/world/animation/glide.h"
#include "engine/world/viewpoint.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Stored recordings depend on every hash in this file: a change needs a new format version.
 * Version 1 hashes every frame of the declared state. Version 2 hashes the cel that is drawn. */

enum { MAX_CACHE_ENTRIES = 1 << 18 };

struct frame_hasher {
    int version;
    struct art_walker *art;
    GHashTable *cache;   /* maps an appearance or a cel to its hash */
    struct arena *arena; /* for values, during one digest */
    const struct world *world;
    GArray *queue;      /* atom_id: the roots, then their images and visual contents */
    GHashTable *queued; /* the images and visual contents already in `queue` */
    GArray *atoms;      /* struct digest_atom */
    GString *name;
};

static uint64_t hash_art_use(void *context, const struct art_use *use);

struct frame_hasher *frame_hasher_create(int version)
{
    struct frame_hasher *hasher = g_new0(struct frame_hasher, 1);
    hasher->version = version;
    hasher->art = art_walker_create(hash_art_use, hasher);
    hasher->cache = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
    hasher->queue = g_array_new(FALSE, FALSE, sizeof(atom_id));
    hasher->queued = g_hash_table_new(nullptr, nullptr);
    hasher->atoms = g_array_sized_new(FALSE, FALSE, sizeof(struct digest_atom), 1);
    hasher->name = g_string_new(nullptr);
    return hasher;
}

void frame_hasher_destroy(struct frame_hasher *hasher)
{
    if (!hasher)
        return;
    art_walker_destroy(hasher->art);
    g_hash_table_unref(hasher->cache);
    g_array_unref(hasher->queue);
    g_hash_table_unref(hasher->queued);
    g_array_unref(hasher->atoms);
    g_string_free(hasher->name, TRUE);
    g_free(hasher);
}

static uint64_t add_integer(uint64_t hash, int64_t number)
{
    return hash_combine(hash, (uint64_t)number);
}

static uint64_t add_integers(uint64_t hash, const int32_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = add_integer(hash, numbers[i]);
    return hash;
}

static uint64_t add_text(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = add_integer(hash, (unsigned char)*text);
    return add_integer(hash, -1);
}

static uint64_t add_number(uint64_t hash, double number)
{
    const double bound = 0x1p40;
    return add_integer(hash, isnan(number) ? 0 : llround(CLAMP(number, -bound, bound) * FIXED_ONE));
}

static uint64_t add_value(uint64_t hash, const struct document_value *value)
{
    if (value->kind == VALUE_NUMBER)
        return add_number(hash, value->number);
    for (uint32_t i = 0; i < value->count; i++)
        hash = add_value(value->keys ? add_text(hash, value->keys[i].text) : hash, &value->items[i]);
    return value->kind != VALUE_NULL && value->text ? add_text(hash, value->text) : add_integer(hash, value->count);
}

/* Omits the names of icons, which a recording may replace. Their pixels are hashed instead. */
static uint64_t add_value_without_icons(uint64_t hash, const struct document_value *value)
{
    if (value->count == 0)
        return add_value(hash, value);
    for (uint32_t i = 0; i < value->count; i++)
        if (!value->keys)
            hash = add_value_without_icons(hash, &value->items[i]);
        else if (strcmp(value->keys[i].text, var_get_name(VAR_ICON)) != 0)
            hash = add_value_without_icons(add_text(hash, value->keys[i].text), &value->items[i]);
    return add_integer(hash, value->count);
}

/* Version 1 predates these vars. The cel that `cardinal_dir` selects is hashed instead of it. */
static bool is_hashed_var(int version, enum var var)
{
    return var != VAR_CARDINAL_DIR &&
           (version > 1 || (var != VAR_INFRA_LUMINOSITY && var != VAR_MOUSE_OPACITY && var != VAR_ANIMATE_MOVEMENT &&
                            var != VAR_MAP_TILED_ICONS && var != VAR_VIEWER_STYLE_SHEET));
}

/* The hashes are summed, so that the result is independent of the order of the var table. */
static uint64_t hash_vars(struct frame_hasher *hasher, const struct var_target *target,
                          const struct var_target *defaults, enum var_scope first, enum var_scope last)
{
    uint64_t sum = 0;
    for (enum var var = 0; var < VAR_COUNT; var++) {
        if (var_get_scope(var) < first || var_get_scope(var) > last || var_equal(target, defaults, var) ||
            !is_hashed_var(hasher->version, var))
            continue;
        const struct document_value value = var_read(hasher->arena, target, var);
        const uint64_t name = add_text(0, var_get_name(var));
        if (hasher->version == 1)
            sum += add_value(name, &value);
        else
            sum += var == VAR_ICON ? name : add_value_without_icons(name, &value);
    }
    return sum;
}

static uint64_t hash_pixels(const struct cel *cel)
{
    const size_t count = (size_t)cel->width * (size_t)cel->height;
    uint64_t hash = add_integer(add_integer(0, cel->width), cel->height);
    const size_t step = cel->stride != 0; /* every pixel of a fill equals its first */
    for (size_t i = 0; i < count; i += 2)
        hash = hash_combine(hash, cel->pixels[i * step] | (uint64_t)cel->pixels[MIN(i + 1, count - 1) * step] << 32);
    return hash;
}

static uint64_t cache_hash(struct frame_hasher *hasher, const void *key, uint64_t hash)
{
    if (g_hash_table_size(hasher->cache) >= MAX_CACHE_ENTRIES)
        g_hash_table_remove_all(hasher->cache);
    g_hash_table_insert(hasher->cache, (void *)(uintptr_t)key, g_memdup2(&hash, sizeof hash));
    return hash;
}

static uint64_t hash_cel(struct frame_hasher *hasher, const struct cel *cel)
{
    const uint64_t *cached = g_hash_table_lookup(hasher->cache, cel);
    return cached ? *cached : cache_hash(hasher, cel, hash_pixels(cel));
}

static uint64_t hash_icon_state(struct frame_hasher *hasher, struct icon *icon, const struct appearance *appearance)
{
    const struct icon_state *state = icon ? icon_find_state(icon, appearance->icon_state, false) : nullptr;
    uint64_t hash = 0;
    for (int frame = 0; state && frame < state->frame_count; frame++) {
        const struct cel *cel = icon_get_cel(icon, state, appearance->dir, frame);
        if (cel)
            hash = hash_combine(hash, hash_cel(hasher, cel));
    }
    return hash;
}

/* Particles are a function of their vars, the seed, the time and every frame of their state. */
static uint64_t hash_art_use(void *context, const struct art_use *use)
{
    struct frame_hasher *hasher = context;
    const struct icon_state *state = use->state;
    if (!use->is_particles)
        return use->cel ? hash_cel(hasher, use->cel) : 0;
    uint64_t hash = add_number(add_integer(0, hasher->world->settings.seed), hasher->world->time_ds);
    for (int frame = 0; state && frame < state->frame_count; frame++) {
        const struct cel *cel = icon_get_cel(use->icon, state, DIR_SOUTH, frame);
        hash = add_number(hash_combine(hash, cel ? hash_cel(hasher, cel) : 0),
                          state->delays_ds ? state->delays_ds[frame] : 1);
    }
    return state ? add_integer(add_integer(hash, state->loop_count), state->rewind) : hash;
}

static uint64_t hash_name(struct frame_hasher *hasher, atom_id id, const struct atom *atom)
{
    if (debug_info_get_id(atom->debug_info))
        return add_text(0, debug_info_get_id(atom->debug_info));
    g_string_truncate(hasher->name, 0);
    hasher->world->ops->format_name(hasher->world->context, id, hasher->name);
    return add_text(0, hasher->name->str);
}

static uint64_t add_child_atoms(struct frame_hasher *hasher, uint64_t hash, const struct atom_list *list)
{
    struct atom atom;
    for (uint32_t i = 0; list && i < list->count; i++) {
        const atom_id id = list->items[i];
        if (!world_get_atom(hasher->world, id, &atom) || atom_is_absent(&atom))
            continue;
        hash = hash_combine(hash, hash_name(hasher, id, &atom));
        if (g_hash_table_add(hasher->queued, GUINT_TO_POINTER(id)))
            g_array_append_val(hasher->queue, id);
    }
    return hash;
}

/* Clears `is_cacheable` if the hash may differ in another frame. */
static uint64_t hash_appearance(struct frame_hasher *hasher, const struct appearance *declared, bool *is_cacheable)
{
    const uint64_t *cached = g_hash_table_lookup(hasher->cache, declared);
    if (cached)
        return *cached;
    struct animated_appearance storage;
    struct appearance appearance = *animation_evaluate(declared, hasher->world->time_ds, &storage);
    struct appearance defaults = appearance_make_default(0);
    if (hasher->version == 1)
        appearance.filters = declared->filters; /* it does not animate them */
    bool is_subtree_cacheable = !declared->animation && !appearance.images && !appearance.vis_contents;
    uint64_t hash = hash_vars(hasher, &(struct var_target){.appearance = &appearance},
                              &(struct var_target){.appearance = &defaults}, SCOPE_APPEARANCE, SCOPE_APPEARANCE);
    /* The value of `dir` is south if it is unset, but a child then inherits its owner's. */
    hash = hasher->version == 1 ? hash_combine(hash, hash_icon_state(hasher, appearance.icon, &appearance))
                                : add_integer(hash, appearance.dir);
    const struct appearance_list *const child_lists[] = {appearance.underlays, appearance.overlays};
    for (size_t list_index = 0; list_index < G_N_ELEMENTS(child_lists); list_index++)
        for (uint32_t i = 0; child_lists[list_index] && i < child_lists[list_index]->count; i++)
            hash =
                hash_combine(hash, hash_appearance(hasher, child_lists[list_index]->items[i], &is_subtree_cacheable));
    hash = add_child_atoms(hasher, add_child_atoms(hasher, hash, appearance.images), appearance.vis_contents);
    *is_cacheable &= is_subtree_cacheable;
    return is_subtree_cacheable ? cache_hash(hasher, declared, hash) : hash;
}

static uint64_t hash_position(const struct atom *atom)
{
    const int32_t numbers[] = {
        atom->x,           atom->y,
        atom->velocity[0], atom->velocity[1],
        atom->bounds[0],   atom->bounds[1],
        atom->priority,    atom->priority == PRIORITY_NONE ? 0 : atom->number,
        atom->is_stopped,  atom->stale_priority,
        atom->status,      atom->flags & (ATOM_HORIZONTAL | ATOM_VERTICAL | ATOM_UNPLOTTED),
    };
    return add_integers(0, numbers, G_N_ELEMENTS(numbers));
}

/* Hashes the remaining state that determines where and whether an atom is drawn. */
static uint64_t add_placement(uint64_t hash, const struct world *world, const struct atom *atom)
{
    struct animated_appearance storage;
    struct atom drawn = *atom;
    drawn.appearance = animation_evaluate(atom->appearance, world->time_ds, &storage);
    const struct point glide = glide_get_offset(&drawn, &world->settings, world->time_ds);
    const int32_t numbers[] = {glide.x,    glide.y,     atom->bound_offset[0], atom->bound_offset[1],
                               atom->kind, atom->number};
    return add_integers(hash, numbers, G_N_ELEMENTS(numbers));
}

static void hash_atoms(struct frame_hasher *hasher)
{
    g_array_set_size(hasher->queue, 0);
    g_array_set_size(hasher->atoms, 0);
    g_hash_table_remove_all(hasher->queued);
    const struct world world = world_skip_removed_atoms(hasher->world);
    world_query_roots(&world,
                      viewpoint_get_query_area(&world.settings, world.time_ds, settings_get_view_box(&world.settings)),
                      hasher->queue);
    for (guint i = 0; i < hasher->queue->len; i++) {
        const atom_id id = g_array_index(hasher->queue, atom_id, i);
        struct atom atom;
        bool is_cacheable = true;
        if (!world_get_atom(hasher->world, id, &atom) || atom_is_absent(&atom))
            continue;
        const uint64_t name_hash = hash_name(hasher, id, &atom);
        struct digest_atom entry = {id, name_hash, hash_combine(name_hash, hash_position(&atom)),
                                    hash_combine(name_hash, hash_appearance(hasher, atom.appearance, &is_cacheable))};
        if (hasher->version > 1) {
            entry.position_hash = add_placement(entry.position_hash, hasher->world, &atom);
            entry.appearance_hash = hash_combine(entry.appearance_hash, art_walker_visit_atom(hasher->art, &atom));
        }
        g_array_append_val(hasher->atoms, entry);
    }
}

static uint64_t hash_settings(struct frame_hasher *hasher)
{
    struct settings settings = hasher->world->settings;
    struct settings defaults = settings_make_default();
    struct animated_appearance storage;
    viewpoint_evaluate_animation(&settings, hasher->world->time_ds, &storage);
    /* Version 1 predates the settings that a map derives from its size and its areas. */
    if (hasher->version == 1 && hasher->world->traits.is_uninitialized) {
        if (world_get_setting_origin(hasher->world, VAR_VIEWER_VIEW).kind == ORIGIN_DEFAULT)
            memcpy(settings.viewer.view, defaults.viewer.view, sizeof settings.viewer.view);
        if (world_get_setting_origin(hasher->world, VAR_MAP_DARK).kind != ORIGIN_EDIT)
            settings.map.is_dark = false;
    }
    const uint64_t vars = hash_vars(hasher, &(struct var_target){.settings = &settings},
                                    &(struct var_target){.settings = &defaults}, SCOPE_SCREEN, SCOPE_WINDOWS);
    return add_integer(add_integer(vars, settings.gravity[0]), settings.gravity[1]);
}

static uint64_t hash_background(const struct background_image *background)
{
    if (!background)
        return 0;
    const size_t count = background->priority ? (size_t)background->width * (size_t)background->height : 0;
    uint64_t hash = background->visual ? hash_pixels(background->visual) : 0;
    for (size_t i = 0; i < count; i += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, background->priority + i, MIN(count - i, sizeof word));
        hash = hash_combine(hash, GUINT64_FROM_LE(word));
    }
    return hash;
}

/* The settings that are not vars, and the atoms outside the screen that affect sight. */
static uint64_t add_viewer_state(uint64_t hash, struct frame_hasher *hasher)
{
    const struct world *world = hasher->world;
    const struct settings *settings = &world->settings;
    const struct eye *eye = &settings->viewer.eye;
    g_autoptr(GArray) occluders = g_array_new(FALSE, FALSE, sizeof(atom_id));
    struct atom atom;
    uint64_t sum = 0;
    if (world->traits.has_spatial_index)
        sight_collect_atoms(world, occluders);
    for (guint i = 0; i < occluders->len; i++) {
        struct animated_appearance storage;
        world_get_atom(world, g_array_index(occluders, atom_id, i), &atom);
        const struct appearance *appearance = animation_evaluate(atom.appearance, world->time_ds, &storage);
        sum += add_integer(add_integer(hash_position(&atom), appearance->opacity), appearance->luminosity);
    }
    if (eye->is_tile && eye->self != NO_ATOM && world_get_atom(world, eye->self, &atom))
        hash = hash_combine(hash, hash_name(hasher, eye->self, &atom));
    hash = add_integer(add_integer(hash, settings->map.has_priority_base), settings->map.priority_base);
    return hash_combine(add_integer(hash, settings->viewer.is_editor), sum);
}

static uint64_t add_display_state(uint64_t hash, const struct world *world)
{
    if (!world->ops->encode_display_state)
        return hash;
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(int));
    world->ops->encode_display_state(world->context, values);
    return add_integers(hash, (const void *)values->data, values->len);
}

struct frame_digest frame_hasher_compute_digest(struct frame_hasher *hasher, const struct world *world)
{
    hasher->world = world;
    hasher->arena = arena_create();
    art_walker_set_world(hasher->art, world);
    hash_atoms(hasher);
    struct frame_digest digest = {.atoms = &g_array_index(hasher->atoms, struct digest_atom, 0),
                                  .atom_count = hasher->atoms->len};
    uint64_t components[DIGEST_COMPONENT_COUNT] = {[DIGEST_SETTINGS] = hash_settings(hasher),
                                                   [DIGEST_BACKGROUND] = hash_background(world->background)};
    if (hasher->version > 1) {
        components[DIGEST_SETTINGS] = add_viewer_state(components[DIGEST_SETTINGS], hasher);
        components[DIGEST_BACKGROUND] = add_display_state(components[DIGEST_BACKGROUND], world);
    }
    for (const struct digest_atom *atom = digest.atoms; atom < digest.atoms + digest.atom_count; atom++) {
        components[DIGEST_ATOMS] = hash_combine(components[DIGEST_ATOMS], atom->name_hash);
        components[DIGEST_POSITIONS] += atom->position_hash;
        components[DIGEST_APPEARANCES] += atom->appearance_hash;
        components[DIGEST_LOCATOR] += (atom->position_hash + atom->appearance_hash) * atom->name_hash;
    }
    uint64_t combined = 0;
    for (size_t component = 0; component < DIGEST_COMPONENT_COUNT; component++) {
        combined = hash_combine(combined, components[component]);
        digest.components[component] = (uint32_t)components[component];
        g_snprintf(digest.components_text + 8 * component, 8 + 1, "%08" PRIx32, digest.components[component]);
    }
    g_snprintf(digest.text, sizeof digest.text, "%016" PRIx64, combined);
    arena_destroy(hasher->arena);
    return digest;
}

bool digest_parse_components(const char *text, uint32_t components[static DIGEST_COMPONENT_COUNT])
{
    const size_t length = (size_t)8 * DIGEST_COMPONENT_COUNT;
    if (strspn(text, "0123456789abcdef") != length || text[length])
        return false;
    for (size_t i = 0; i < length; i++)
        components[i / 8] = (i % 8 ? components[i / 8] << 4 : 0) | (uint32_t)g_ascii_xdigit_value(text[i]);
    return true;
}

atom_id digest_find_changed_atom(const struct frame_digest *digest, const uint32_t other[static DIGEST_COMPONENT_COUNT])
{
    const uint32_t *components = digest->components;
    const uint32_t delta = components[DIGEST_POSITIONS] - other[DIGEST_POSITIONS] + components[DIGEST_APPEARANCES] -
                           other[DIGEST_APPEARANCES];
    for (size_t i = 0; delta && i < digest->atom_count; i++)
        if (delta * (uint32_t)digest->atoms[i].name_hash == components[DIGEST_LOCATOR] - other[DIGEST_LOCATOR])
            return digest->atoms[i].id;
    return NO_ATOM;
}
