/* The DM procs that this file calls are in engine/source/byond/runtime/preset/samples.dm. */
#include "engine/query/check/type_samples.h"

#include "engine/explain/composed_frame.h"
#include "engine/explain/explanation_notes.h"
#include "engine/query/sprite_instances.h"
#include "engine/render_list/sprite_lookup.h"
#include "engine/source/project_types.h"

struct sampler {
    struct timeline *timeline;
    sample_visitor *visit;
    void *context;
    struct world_ops ops;            /* the source's, with a query that returns no roots */
    GHashTable *isolated_atoms;      /* the `edited_atoms` of `composed`, which are therefore its only roots */
    struct composed_frame *composed; /* of one sample in the current frame, or null if that is not on the map */
    sprite_id root;                  /* of that sample */
    GHashTable *excluded_art;        /* the results of format_art_key that are not selected */
    size_t displayed_count;
    bool is_base_type; /* the sample has subtypes, so it need not have an icon state */
};

/* Evaluates the DM statement `call` in the next frame, and frees it. */
static bool queue_call(struct sampler *sampler, char *call, GError **error)
{
    g_autofree char *owned_call = call;
    g_autofree char *entry = g_strconcat("eval=", owned_call, nullptr);
    return timeline_add_input(sampler->timeline, timeline_get_world(sampler->timeline)->frame + 1, entry, error);
}

static void query_no_roots(void *, struct rect, unsigned, GArray *)
{
}

static void isolate_atom(const struct sampler *sampler, atom_id id, const struct atom *atom)
{
    g_hash_table_insert(sampler->isolated_atoms, GUINT_TO_POINTER(id), g_memdup2(atom, sizeof *atom));
}

/* Retains the plane masters that divert a plane other than `plane`, so that a glow or a blocker does not cover its
 * owner. */
static void isolate_plane_masters(const struct sampler *sampler, const struct world *world, int32_t plane)
{
    g_autoptr(GArray) roots = g_array_new(FALSE, FALSE, sizeof(atom_id));
    world_query_roots(world, (struct rect){}, roots);
    for (guint i = 0; i < roots->len; i++) {
        struct atom atom;
        if (world_get_atom(world, g_array_index(roots, atom_id, i), &atom) &&
            atom.appearance->appearance_flags & PLANE_MASTER && atom.appearance->render_target &&
            atom.appearance->plane != plane)
            isolate_atom(sampler, g_array_index(roots, atom_id, i), &atom);
    }
}

static bool compose_isolated_atoms(struct sampler *sampler, GError **error)
{
    struct world world = *timeline_get_world(sampler->timeline);
    world.ops = &sampler->ops;
    world.edited_atoms = sampler->isolated_atoms;
    world.settings.viewer.eye = settings_make_default().viewer.eye;
    world.settings.map.is_dark = false;
    sampler->composed = composed_frame_create(&world, settings_get_screen_box(&world.settings), error);
    return sampler->composed != nullptr;
}

/* Composes the atom that has `tag` without its surroundings, so that neither lighting nor a neighbor hides it. */
static bool compose_sample(struct sampler *sampler, const char *tag, GError **error)
{
    g_clear_pointer(&sampler->composed, composed_frame_unref);
    const struct world *world = timeline_get_world(sampler->timeline);
    const atom_id id = source_find_tagged_atom(timeline_get_source(sampler->timeline), tag);
    struct atom atom;
    if (id == NO_ATOM || !world_get_atom(world, id, &atom) || atom.status != ATOM_STATUS_PLACED)
        return true;
    g_hash_table_remove_all(sampler->isolated_atoms);
    isolate_atom(sampler, id, &atom);
    isolate_plane_masters(sampler, world, atom.appearance->plane);
    if (!compose_isolated_atoms(sampler, error))
        return false;
    sampler->root = render_list_find_sprite(sampler->composed->list, &(struct appearance_path){.atom = id}, 0);
    if (sampler->root == NO_SPRITE)
        g_clear_pointer(&sampler->composed, composed_frame_unref);
    return true;
}

/* Like queue_call, and then composes the atom that has `tag` in that frame. */
static bool run_call(struct sampler *sampler, char *call, const char *tag, GError **error)
{
    g_clear_pointer(&sampler->composed, composed_frame_unref);
    return queue_call(sampler, call, error) &&
           timeline_seek(sampler->timeline, timeline_get_world(sampler->timeline)->frame + 1, error) &&
           compose_sample(sampler, tag, error);
}

/* Identifies art across frames, in which the index of an overlay may differ. Free with g_free. */
static char *format_art_key(const struct render_list *list, sprite_id id)
{
    const struct cel_selector selector = render_list_get_cel_selector(list, id);
    return g_strconcat(selector.icon ? icon_get_name(selector.icon) : "", "\n", selector.state, nullptr);
}

/* Excludes the art of the composed sample: all of it, or only what is at least partly visible. */
static void exclude_art(struct sampler *sampler, bool is_visible_only)
{
    const struct render_list *list = sampler->composed->list;
    const sprite_id root = sampler->root;
    struct sprite_instances instances = sprite_instances_create(sampler->composed);
    for (sprite_id id = root; id < list->sprites[root].subtree_end; id++)
        if (!is_visible_only || (list->sprites[id].cel && sprite_instances_get_verdict(&instances, id).visible > 0))
            g_hash_table_add(sampler->excluded_art, format_art_key(list, id));
    sprite_instances_destroy(&instances);
}

static bool is_missing_art(const struct sprite *sprite)
{
    return sprite->removal_cause == CAUSE_MISSING_ICON || sprite->removal_cause == CAUSE_MISSING_STATE;
}

/* Returns whether sprite `id` lacks only the unnamed state, which is how code draws nothing. */
static bool lacks_unnamed_state(const struct render_list *list, sprite_id id)
{
    const char *state = render_list_get_cel_selector(list, id).state;
    return list->sprites[id].removal_cause == CAUSE_MISSING_STATE && !(state && *state);
}

/* A render source is not art of the sample. Missing art is selected once, although a blocker repeats it. Art on another
 * plane than the sample's is selected only if it is missing. Free the result with g_free. */
static bool *select_sprites(const struct sampler *sampler)
{
    const struct render_list *list = sampler->composed->list;
    const struct sprite *root = &list->sprites[sampler->root];
    bool *selected_sprites = g_new0(bool, list->sprite_count);
    bool has_art = false;
    for (const struct sprite *sprite = root; sprite < list->sprites + root->subtree_end; sprite++)
        has_art |= sprite->cel && sprite->plane == root->plane;
    g_autoptr(GHashTable) missing_art = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (sprite_id id = sampler->root; id < root->subtree_end; id++) {
        const struct sprite *sprite = &list->sprites[id];
        g_autofree char *key = format_art_key(list, id);
        /* A root whose only descendants are blockers is reported through one of those. */
        const bool may_lack_state = sampler->is_base_type || sprite->atom != root->atom ||
                                    (sprite == root && sprite->appearance->overlays) ||
                                    (sprite->plane != root->plane && has_art);
        if (sprite->appearance->render_source || g_hash_table_contains(sampler->excluded_art, key) ||
            (may_lack_state && lacks_unnamed_state(list, id)))
            continue;
        selected_sprites[id] = is_missing_art(sprite) || is_unintended_fallback(list, id)
                                   ? g_hash_table_add(missing_art, g_steal_pointer(&key))
                                   : sprite->plane == root->plane;
    }
    return selected_sprites;
}

static bool has_hidden_art(const struct sampler *sampler)
{
    g_autofree bool *selected_sprites = select_sprites(sampler);
    const struct check_options options = {.selected_sprites = selected_sprites};
    g_autoptr(GArray) findings = check_frame_for_findings(sampler->composed, &options).findings;
    for (guint i = 0; i < findings->len; i++)
        if (g_array_index(findings, struct finding, i).verdict.total > 0)
            return true;
    return false;
}

/* Visits the composed sample, which has `tag`, facing south. */
static bool visit_sample(struct sampler *sampler, const char *tag, GError **error)
{
    static const int dirs[] = {DIR_NORTH, DIR_EAST, DIR_WEST, DIR_SOUTH};
    const bool should_turn = sampler->composed && has_hidden_art(sampler);
    for (size_t i = 0; should_turn && sampler->composed && i < G_N_ELEMENTS(dirs); i++) {
        exclude_art(sampler, true);
        if (!run_call(sampler, g_strdup_printf("_sample_turn(\"%s\", %d)", tag, dirs[i]), tag, error))
            return false;
    }
    g_autofree bool *selected_sprites = sampler->composed ? select_sprites(sampler) : nullptr;
    if (selected_sprites)
        sampler->visit(sampler->context, sampler->composed, selected_sprites);
    return true;
}

static bool visit_type(struct sampler *sampler, const char *type, GError **error)
{
    g_autofree char *wearer_tag = g_strconcat("worn", type, nullptr);
    g_hash_table_remove_all(sampler->excluded_art);
    if (!run_call(sampler, g_strdup_printf("_sample_create(%s)", type), type, error))
        return false;
    if (!sampler->composed)
        return true;
    sampler->displayed_count++;
    if (!visit_sample(sampler, type, error) || !compose_sample(sampler, wearer_tag, error))
        return false;
    if (!sampler->composed)
        return true;
    /* Clothing covers its wearer by design, so only the art that it adds is selected. */
    g_hash_table_remove_all(sampler->excluded_art);
    exclude_art(sampler, false);
    return run_call(sampler, g_strdup_printf("_sample_wear(%s)", type), wearer_tag, error) &&
           visit_sample(sampler, wearer_tag, error);
}

static struct sampler create_sampler(struct timeline *timeline, sample_visitor *visit, void *context)
{
    struct sampler sampler = {timeline,
                              visit,
                              context,
                              *timeline_get_world(timeline)->ops,
                              g_hash_table_new_full(nullptr, nullptr, nullptr, g_free),
                              .excluded_art = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr)};
    sampler.ops.query_roots = query_no_roots;
    return sampler;
}

static void clear_sampler(struct sampler *sampler)
{
    composed_frame_unref(sampler->composed);
    g_hash_table_unref(sampler->isolated_atoms);
    g_hash_table_unref(sampler->excluded_art);
}

bool visit_type_samples(struct timeline *timeline, const char *path, sample_visitor *visit, void *context,
                        GError **error)
{
    g_auto(GStrv) types = source_list_movable_types(timeline_get_source(timeline), path, error);
    if (!types)
        return false;
    struct sampler sampler = create_sampler(timeline, visit, context);
    bool succeeded = true;
    for (char **type = types; succeeded && *type; type++) {
        sampler.is_base_type = type[1] && g_str_has_prefix(type[1], *type) && type[1][strlen(*type)] == '/';
        succeeded = visit_type(&sampler, *type, error) &&
                    queue_call(&sampler, g_strdup_printf("_sample_delete(%s)", *type), error);
    }
    clear_sampler(&sampler);
    return succeeded && (sampler.displayed_count > 0 ||
                         error_set(error, "--types: no instance of %s or of a subtype could be displayed", path));
}

/* Selects the missing art of the composed frame that `excluded_art` does not have yet, and adds it there. Free the
 * result with g_free. */
static bool *select_new_missing_art(const struct sampler *sampler)
{
    const struct render_list *list = sampler->composed->list;
    bool *selected_sprites = g_new0(bool, list->sprite_count + 1);
    for (sprite_id id = 0; id < list->sprite_count; id++) {
        const struct sprite *sprite = &list->sprites[id];
        struct atom_identity identity;
        if (!is_missing_art(sprite) || sprite->is_culled || lacks_unnamed_state(list, id) ||
            !world_identify_atom(list->world, sprite->atom, &identity))
            continue;
        g_autofree char *art = format_art_key(list, id);
        selected_sprites[id] =
            g_hash_table_add(sampler->excluded_art, sprite->removal_cause == CAUSE_MISSING_ICON
                                                        ? g_strndup(art, strcspn(art, "\n"))
                                                        : g_strconcat(identity.type, "\n", art, nullptr));
    }
    return selected_sprites;
}

/* Composes `count` of `atoms`, from `first_index` on. They are moved off the screen, so that none is painted. */
static bool compose_batch(struct sampler *sampler, const GArray *atoms, guint first_index, guint count, GError **error)
{
    g_clear_pointer(&sampler->composed, composed_frame_unref);
    g_hash_table_remove_all(sampler->isolated_atoms);
    for (guint i = first_index; i < MIN(first_index + count, atoms->len); i++) {
        struct atom atom;
        if (!world_get_atom(timeline_get_world(sampler->timeline), g_array_index(atoms, atom_id, i), &atom))
            continue;
        atom.status = ATOM_STATUS_PLACED;
        atom.x = fixed_from_int(-LIMIT_MAP_SIDE);
        isolate_atom(sampler, g_array_index(atoms, atom_id, i), &atom);
    }
    return compose_isolated_atoms(sampler, error);
}

bool visit_missing_art(struct timeline *timeline, int level, sample_visitor *visit, void *context, GError **error)
{
    enum { BATCH_SIZE = 256 };
    g_autoptr(GArray) atoms = source_list_distinct_atoms(timeline_get_source(timeline), level);
    if (!atoms)
        return true;
    const struct world *world = timeline_get_world(timeline);
    struct sampler sampler = create_sampler(timeline, visit, context);
    sampler.composed = composed_frame_create(world, settings_get_screen_box(&world->settings), error);
    bool succeeded = sampler.composed != nullptr;
    if (succeeded)
        g_free(select_new_missing_art(&sampler));
    for (guint i = 0; succeeded && i < atoms->len; i += BATCH_SIZE) {
        succeeded = compose_batch(&sampler, atoms, i, BATCH_SIZE, error);
        g_autofree bool *selected_sprites = succeeded ? select_new_missing_art(&sampler) : nullptr;
        if (succeeded)
            visit(context, sampler.composed, selected_sprites);
    }
    clear_sampler(&sampler);
    return succeeded;
}
