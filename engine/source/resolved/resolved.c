/* Presents resolved frames as a world. */
#include "engine/source/resolved_frames.h"

#include "engine/source/atom_name.h"
#include "engine/source/resolved/resolved_private.h"
#include "engine/world/debug_info.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct resolved_frame *get_frame(const struct resolved_source *resolved, int frame)
{
    return &g_array_index(resolved->frames, struct resolved_frame, frame);
}

static int get_frame_index(const struct resolved_source *resolved, int frame)
{
    return g_array_index(resolved->frame_indices, int, frame);
}

static int compare_versions(const void *first, const void *second)
{
    const struct atom_version *a = first, *b = second;
    return a->id != b->id ? id_list_compare_ids(&a->id, &b->id) : a->frame - b->frame;
}

/* Before its first version, an atom is known if its declaration says that it is created later. */
static int get_spawn_frame(const struct atom_version *version)
{
    const struct origin *origin =
        version->template ? debug_info_get_origin(version->template->origins, VAR_NONE) : nullptr;
    return origin && origin->kind == ORIGIN_EVENT ? origin->frame : 0;
}

const struct atom_version *resolved_get_version(const struct resolved_source *resolved, atom_id id)
{
    const struct atom_version *versions = (const void *)resolved->versions->data;
    const struct atom_version key = {id, .frame = resolved->frame_index};
    guint next = 0;
    for (guint end = resolved->versions->len; next < end;) {
        const guint middle = next + (end - next) / 2;
        if (compare_versions(&versions[middle], &key) <= 0)
            next = middle + 1;
        else
            end = middle;
    }
    if (next > 0 && versions[next - 1].id == id)
        return versions[next - 1].template ? &versions[next - 1] : nullptr;
    const bool is_not_spawned = next < resolved->versions->len && versions[next].id == id &&
                                get_spawn_frame(&versions[next]) > resolved->source.world.frame;
    return is_not_spawned ? &versions[next] : nullptr;
}

static bool get_atom(void *context, atom_id id, struct atom *atom)
{
    const struct resolved_source *resolved = context;
    const struct atom_version *version = resolved_get_version(resolved, id);
    if (!version)
        return false;
    *atom = version->template->atom;
    atom->x = version->x;
    atom->y = version->y;
    if (version->frame > resolved->frame_index) {
        *atom = atom_make_default(atom->appearance);
        atom->kind = version->template->atom.kind;
        atom->status = ATOM_STATUS_NOT_SPAWNED;
        atom->status_frame = get_spawn_frame(version);
    }
    return true;
}

static bool has_unbounded_margin(const struct appearance *appearance)
{
    return appearance->transform || appearance->filters || appearance->particles || appearance->maptext ||
           appearance->animation || appearance->screen_loc || appearance->render_source || appearance->render_target ||
           appearance->appearance_flags & PLANE_MASTER || appearance_references_atoms(appearance);
}

/* An upper bound, in pixels. A child that inherits its icon is no larger than its owner. */
static int get_margin(const struct resolved_source *resolved, const struct appearance *appearance)
{
    void *key = (void *)(uintptr_t)appearance;
    const int cached = GPOINTER_TO_INT(g_hash_table_lookup(resolved->margins, key));
    if (cached)
        return cached - 1;
    const struct appearance_list *const layers[] = {appearance->underlays, appearance->overlays};
    int child_margin = 0;
    for (size_t list = 0; list < G_N_ELEMENTS(layers); list++)
        for (uint32_t i = 0; layers[list] && i < layers[list]->count; i++) {
            const int margin = get_margin(resolved, layers[list]->items[i]);
            child_margin = MAX(child_margin, margin);
        }
    const struct point size = appearance->icon ? icon_get_cell_size(appearance->icon) : (struct point){};
    const float offset = fabsf(appearance->pixel_x) + fabsf(appearance->pixel_y) + fabsf(appearance->pixel_w) +
                         fabsf(appearance->pixel_z);
    const int margin = has_unbounded_margin(appearance)
                           ? LIMIT_COORDINATE
                           : MIN((int)ceilf(offset) + MAX(size.x, size.y) + child_margin, LIMIT_COORDINATE);
    g_hash_table_insert(resolved->margins, key, GINT_TO_POINTER(margin + 1));
    return margin;
}

static struct rect compute_root_box(struct resolved_source *resolved, atom_id id)
{
    const int32_t *tile = resolved->source.world.settings.map.icon_size;
    struct atom atom;
    if (!get_atom(resolved, id, &atom))
        return (struct rect){};
    const int glide = abs(fixed_floor_to_int(atom.glide.offset[0])) + abs(fixed_floor_to_int(atom.glide.offset[1]));
    return rect_inflate(rect_from_size(fixed_floor_to_int(atom.x), fixed_floor_to_int(atom.y), 1, 1),
                        MAX(get_margin(resolved, atom.appearance), MAX(tile[0], tile[1])) + glide + 1);
}

static void query_roots(void *context, struct rect area, unsigned filter, GArray *roots)
{
    struct resolved_source *resolved = context;
    const int frame = resolved->frame_index;
    /* An eye that an edit has moved has no recorded occluders, so the roots are returned too. */
    if (filter & ROOT_FILTER_SIGHT) {
        const GArray *occluders = id_list_history_get(resolved->occluders, frame);
        g_array_append_vals(roots, occluders->data, occluders->len);
    }
    const GArray *ids = id_list_history_get(resolved->roots, frame);
    GArray *boxes = resolved->root_boxes;
    if (rect_contains_rect(area, *get_frame(resolved, frame)->area)) {
        g_array_append_vals(roots, ids->data, ids->len);
        return;
    }
    while (boxes->len < ids->len) {
        const struct rect box = compute_root_box(resolved, g_array_index(ids, atom_id, boxes->len));
        g_array_append_val(boxes, box);
    }
    for (guint i = 0; i < ids->len; i++) {
        const struct rect box = g_array_index(boxes, struct rect, i);
        if (rect_overlaps(box, area) || rect_get_width(box) > LIMIT_COORDINATE)
            g_array_append_val(roots, g_array_index(ids, atom_id, i));
    }
}

static void append_name(void *context, atom_id id, GString *out)
{
    const struct atom_version *version = resolved_get_version(context, id);
    g_autofree char *default_name = version ? nullptr : format_default_atom_name(id);
    if (version && version->template->name_prefix)
        g_string_append(out, version->template->name_prefix);
    g_string_append(out, version ? version->name_suffix : default_name);
}

static const struct atom_template *get_current_template(const struct resolved_source *resolved, atom_id id)
{
    const struct atom_version *version = resolved_get_version(resolved, id);
    return version && version->frame <= resolved->frame_index ? version->template : nullptr;
}

static bool get_origin(void *context, atom_id id, enum var var, struct origin *origin)
{
    const struct atom_template *template = get_current_template(context, id);
    const struct origin *found = template ? debug_info_get_origin(template->origins, var) : nullptr;
    if (found)
        *origin = *found;
    return found != nullptr;
}

static void append_notes(void *context, atom_id id, GArray *notes)
{
    const struct resolved_source *resolved = context;
    const struct atom_template *template = get_current_template(resolved, id);
    if (!template || !template->notes)
        return;
    const struct atom_version *version = resolved_get_version(resolved, id);
    g_autofree char *tile = note_format_tile(get_frame(resolved, version->frame)->settings, version->x, version->y);
    g_autoptr(GString) name = g_string_new(nullptr);
    append_name(context, id, name);
    for (size_t i = 0; i < template->notes->count; i++) {
        struct source_note note = template->notes->items[i];
        g_autoptr(GString) text = g_string_new(note.text);
        g_string_replace(text, NOTE_TILE_MARK, tile, 1);
        g_string_replace(text, NOTE_NAME_MARK, name->str, 1);
        note.text = intern_string(resolved->source.pool, text->str);
        g_array_append_val(notes, note);
    }
}

static bool identify_atom(void *context, atom_id id, struct atom_identity *identity)
{
    const struct atom_version *version = resolved_get_version(context, id);
    struct tile_suffix tile;
    if (!((const struct source *)context)->world.traits.has_type_path_ids || !version ||
        !version->template->name_prefix || !atom_name_parse_suffix(version->name_suffix, &tile))
        return false;
    *identity = (struct atom_identity){version->template->name_prefix, tile.x, tile.y, tile.z};
    return true;
}

static atom_id find_first_duplicate(void *context, atom_id id)
{
    const struct atom_template *template = get_current_template(context, id);
    return template && template->original_distance ? id - template->original_distance : NO_ATOM;
}

static const struct load_problem *const *get_atom_problems(void *context, atom_id id)
{
    const struct atom_template *template = get_current_template(context, id);
    return template && template->problems ? template->problems->items : nullptr;
}

static const struct load_problem *find_missing_type(void *context)
{
    const GArray *versions = ((const struct resolved_source *)context)->versions;
    for (guint i = 0; i < versions->len; i++) {
        const struct atom_template *template = g_array_index(versions, struct atom_version, i).template;
        const struct problem_list *problems = template ? template->problems : nullptr;
        for (size_t k = 0; problems && k < problems->count; k++)
            if (problems->items[k]->kind == LOAD_MISSING_TYPE)
                return problems->items[k];
    }
    return nullptr;
}

static bool find_constant(void *context, const char *name, [[maybe_unused]] struct arena *arena,
                          struct document_value *value)
{
    const struct document_value *found = g_tree_lookup(context, name);
    if (found)
        *value = *found;
    return found != nullptr;
}

static void list_constants(void *context, const char *suffix, GArray *numbers)
{
    for (GTreeNode *node = g_tree_node_first(context); node; node = g_tree_node_next(node)) {
        const struct document_value *value = g_tree_node_value(node);
        const struct named_number number = {g_tree_node_key(node), value->number};
        if (value->kind == VALUE_NUMBER && g_str_has_suffix(number.name, suffix))
            g_array_append_val(numbers, number);
    }
}

static bool seek_frame(struct source *source, int frame, [[maybe_unused]] GError **error)
{
    struct resolved_source *resolved = (struct resolved_source *)source;
    resolved->frame_index = get_frame_index(resolved, frame);
    const struct resolved_frame *recorded = get_frame(resolved, resolved->frame_index);
    source->world.frame = frame;
    source->world.time_ds = recorded->time;
    source->world.settings = *recorded->settings;
    source->level = recorded->level;
    g_array_set_size(resolved->root_boxes, 0);
    return true;
}

static int find_frame_at(const struct source *source, double time)
{
    const struct resolved_source *resolved = (const struct resolved_source *)source;
    int first = 0;
    for (int last = source->frame_count - 1; first < last;) {
        const int middle = last - (last - first) / 2;
        if (get_frame(resolved, get_frame_index(resolved, middle))->time <= time + 1e-6)
            first = middle;
        else
            last = middle - 1;
    }
    return first;
}

static void close_source(struct source *source)
{
    struct resolved_source *resolved = (struct resolved_source *)source;
    object_decoder_destroy(resolved->decoder);
    g_array_unref(resolved->versions);
    g_array_unref(resolved->frames);
    g_array_unref(resolved->frame_indices);
    id_list_history_destroy(resolved->roots);
    id_list_history_destroy(resolved->occluders);
    g_tree_unref(resolved->constants);
    g_hash_table_unref(resolved->margins);
    g_array_unref(resolved->root_boxes);
    arena_destroy(resolved->arena);
}

static const struct world_ops world_ops = {.get_atom = get_atom,
                                           .query_roots = query_roots,
                                           .format_name = append_name,
                                           .find_by_name = resolved_find_atoms,
                                           .get_origin = get_origin,
                                           .get_notes = append_notes,
                                           .identify_atom = identify_atom,
                                           .get_atom_problems = get_atom_problems,
                                           .find_first_duplicate = find_first_duplicate,
                                           .find_missing_type = find_missing_type};
static const struct source_ops map_ops = {.close = close_source};
static const struct source_ops timed_ops = {
    .close = close_source, .seek = seek_frame, .get_frame_at_time = find_frame_at};

struct source *resolved_create(const char *path)
{
    g_autoptr(vfs_type) no_files = vfs_create_in_memory();
    struct source *source = source_create(sizeof(struct resolved_source), &timed_ops, path, ".", no_files);
    struct resolved_source *resolved = (struct resolved_source *)source;
    resolved->arena = arena_create();
    resolved->decoder = object_decoder_create(source->pool, source->icons);
    resolved->versions = g_array_new(FALSE, FALSE, sizeof(struct atom_version));
    resolved->frame_indices = g_array_new(FALSE, FALSE, sizeof(int));
    resolved->frames = g_array_new(FALSE, FALSE, sizeof(struct resolved_frame));
    resolved->roots = id_list_history_create();
    resolved->occluders = id_list_history_create();
    resolved->constants = g_tree_new((GCompareFunc)strcmp);
    resolved->constant_scope = (struct symbol_resolver){find_constant, resolved->constants, list_constants};
    resolved->margins = g_hash_table_new(nullptr, nullptr);
    resolved->root_boxes = g_array_new(FALSE, FALSE, sizeof(struct rect));
    source->world.ops = &world_ops;
    source->world.context = resolved;
    source->world.vars.constants = &resolved->constant_scope;
    return source;
}

bool resolved_finish(struct source *source, int frame_count, GError **error)
{
    struct resolved_source *resolved = (struct resolved_source *)source;
    if ((guint)frame_count > resolved->frame_indices->len)
        return error_set_at(error, (struct source_location){.file = source->path},
                            "frame %u of the recording has no `view` line", resolved->frame_indices->len);
    g_clear_pointer(&resolved->decoder, object_decoder_destroy);
    g_array_sort(resolved->versions, compare_versions);
    source->frame_count = frame_count;
    if (frame_count == 1 && source->world.traits.has_immutable_atoms)
        source->ops = &map_ops;
    return seek_frame(source, 0, error);
}
