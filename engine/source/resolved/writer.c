#include "engine/source/resolved_frames.h"

#include "engine/render_list/art_walk.h"
#include "engine/render_list/sight/sight.h"
#include "engine/source/resolved/encoder.h"
#include "engine/source/resolved/id_list.h"
#include "engine/world/debug_info.h"
#include "engine/world/viewpoint.h"

#include <string.h>

enum {
    ATOMS_PER_LINE = 4096,
    /* A fix for an empty icon tries this many of its first states. */
    STATES_TRIED_BY_FIXES = 4,
};

/* An atom as it was last written. */
struct tracked_atom {
    struct atom atom;
    const struct note_list *notes;
    int frame;       /* the last in which it was visited */
    bool was_placed; /* in any frame; an atom that never was is only a part of another */
};

/* The numbers that a row of an `atoms` line stores as differences from the row before. */
struct atom_row {
    int64_t id, x, y;
};

struct resolved_writer {
    const struct source *source;
    struct line_batch *batch;
    struct redactor *redactor;
    struct object_encoder *encoder;
    struct intern_pool *pool; /* of templates, settings, origins and notes */
    struct art_walker *art, *edited_art;
    GHashTable *tracked;       /* struct tracked_atom, by id */
    GHashTable *constants;     /* a set of the names that were written */
    GArray *roots, *occluders; /* atom_id, of the previous frame */
    int frame;
    size_t state_count, problem_count;

    /* While a frame is written. */
    GArray *queue; /* atom_id */
    json_t *changed_atoms;
    struct atom_row previous_row; /* in changed_atoms */
    GArray *notes;
    GString *name;
};

static void add_line(const struct resolved_writer *writer, const char *key, json_t *body)
{
    line_batch_add(writer->batch, json_pack("{so}", key, body));
}

/* Writes the moving and the still variant. */
static void write_named_states(struct resolved_writer *writer, struct icon *icon, const char *name)
{
    for (size_t i = 0; name && i < icon_get_state_count(icon); i++)
        if (strcmp(icon_get_state(icon, i)->name, name) == 0)
            writer->state_count += object_encoder_write_cels(writer->encoder, icon, i);
}

/* Also writes the states that a fix may try in place of a missing or empty one. */
static uint64_t write_art(void *context, const struct art_use *use)
{
    struct resolved_writer *writer = context;
    struct icon *icon = use->icon;
    if (!icon)
        return 0;
    if (use->state && !object_encoder_has_cels(writer->encoder, use->state))
        write_named_states(writer, icon, use->state->name);
    if (!icon_find_state(icon, use->state_name, false))
        write_named_states(writer, icon, icon_find_nearest_state(icon, use->state_name));
    const bool is_empty = use->cel && use->cel->alpha_pixel_count == 0;
    for (size_t i = 0; is_empty && i < MIN(icon_get_state_count(icon), STATES_TRIED_BY_FIXES); i++)
        write_named_states(writer, icon, icon_get_state(icon, i)->name);
    return 0;
}

static void write_constant(struct resolved_writer *writer, const char *name, const struct document_value *value)
{
    if (!g_hash_table_add(writer->constants, g_strdup(name)))
        return;
    g_autoptr(GString) text = g_string_new(nullptr);
    document_value_format(text, value);
    add_line(
        writer, "constant",
        json_pack("[oo]", recorded_text_encode(name),
                  value->kind == VALUE_NUMBER ? encode_stored_number(value->number) : recorded_text_encode(text->str)));
}

/* Fixes are written in terms of these. */
static void write_layer_constants(struct resolved_writer *writer)
{
    const struct symbol_resolver *scope = writer->source->world.vars.constants;
    if (!scope || !scope->list_numbers)
        return;
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(struct named_number));
    scope->list_numbers(scope->context, "_LAYER", numbers);
    scope->list_numbers(scope->context, "_PLANE", numbers);
    for (guint i = 0; i < numbers->len; i++) {
        const struct named_number *constant = &g_array_index(numbers, struct named_number, i);
        write_constant(writer, constant->name,
                       &(struct document_value){.kind = VALUE_NUMBER, .number = constant->number});
    }
}

static void write_edit_constants(struct resolved_writer *writer, const char *edit)
{
    const struct symbol_resolver *scope = writer->source->world.vars.constants;
    const char *assignment = strchr(edit, '=');
    if (!scope || !assignment)
        return;
    g_autoptr(GRegex) pattern = g_regex_new("(?:/[\\w/]+::)?[A-Za-z_]\\w*", G_REGEX_RAW, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    g_autoptr(arena_type) arena = arena_create();
    for (g_regex_match(pattern, assignment, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, nullptr)) {
        g_autofree char *name = g_match_info_fetch(match, 0);
        struct document_value value;
        if (scope->find_symbol(scope->context, name, arena, &value))
            write_constant(writer, name, &value);
    }
}

static GArray *create_id_array(void)
{
    return g_array_new(FALSE, FALSE, sizeof(atom_id));
}

static json_t *encode_traits(struct source_traits traits)
{
    json_t *names = json_array();
#define APPEND_TRAIT(name) json_array_append_new(names, traits.name ? json_string(#name) : nullptr);
    SOURCE_TRAITS(APPEND_TRAIT) /* a null value is not appended */
#undef APPEND_TRAIT
    return names;
}

struct resolved_writer *resolved_writer_create(const struct source *source, struct line_sink sink,
                                               struct redactor *redactor)
{
    struct resolved_writer *writer = g_new(struct resolved_writer, 1);
    struct line_batch *batch = line_batch_create(sink);
    *writer = (struct resolved_writer){.source = source,
                                       .batch = batch,
                                       .redactor = redactor,
                                       .encoder = object_encoder_create(batch, redactor),
                                       .pool = intern_pool_create(),
                                       .art = art_walker_create(write_art, writer),
                                       .edited_art = art_walker_create(write_art, writer),
                                       .tracked = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free),
                                       .constants = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
                                       .roots = create_id_array(),
                                       .occluders = create_id_array(),
                                       .queue = create_id_array(),
                                       .changed_atoms = json_array(),
                                       .notes = g_array_new(FALSE, FALSE, sizeof(struct source_note)),
                                       .name = g_string_new(nullptr)};
    const struct world *world = &source->world;
    add_line(writer, "world",
             json_pack("{so si so si si}", "traits", encode_traits(world->traits), "lenient", world->vars.is_lenient,
                       "frame_time", encode_stored_number(source->frame_duration_ds), "opening_frame",
                       source->initial_frame, "levels", source->level_count));
    write_layer_constants(writer);
    return writer;
}

void resolved_writer_destroy(struct resolved_writer *writer)
{
    if (!writer)
        return;
    object_encoder_destroy(writer->encoder);
    line_batch_destroy(writer->batch);
    intern_pool_destroy(writer->pool);
    art_walker_destroy(writer->art);
    art_walker_destroy(writer->edited_art);
    g_hash_table_unref(writer->tracked);
    g_hash_table_unref(writer->constants);
    g_array_unref(writer->roots);
    g_array_unref(writer->occluders);
    g_array_unref(writer->queue);
    json_decref(writer->changed_atoms);
    g_array_unref(writer->notes);
    g_string_free(writer->name, TRUE);
    g_free(writer);
}

static const struct debug_info *collect_origins(const struct resolved_writer *writer, atom_id id)
{
    const struct world *world = &writer->source->world;
    struct var_origin origins[VAR_NONE + 1];
    size_t count = 0;
    for (enum var var = 0; world->ops->get_origin && var <= VAR_NONE; var++) {
        origins[count] = (struct var_origin){.var = var};
        if (var == VAR_NONE || var_get_scope(var) <= SCOPE_ATOM)
            count += world->ops->get_origin(world->context, id, var, &origins[count].origin);
    }
    return count ? debug_info_create(writer->pool, nullptr, origins, count) : nullptr;
}

static const struct note_list *collect_notes(const struct resolved_writer *writer, atom_id id, const struct atom *atom)
{
    const struct world *world = &writer->source->world;
    GArray *notes = g_array_set_size(writer->notes, 0);
    if (world->ops->get_notes)
        world->ops->get_notes(world->context, id, notes);
    if (notes->len == 0)
        return nullptr;
    g_autofree char *tile = note_format_tile(&world->settings, atom->x, atom->y);
    world_format_name(world, &(struct appearance_path){.atom = id}, g_string_truncate(writer->name, 0));
    for (guint i = 0; i < notes->len; i++) {
        struct source_note *note = &g_array_index(notes, struct source_note, i);
        g_autofree char *redacted = redactor_replace_in_text(writer->redactor, note->text);
        g_autoptr(GString) text = g_string_new(redacted);
        g_string_replace(text, writer->name->str, NOTE_NAME_MARK, 1);
        g_string_replace(text, tile, NOTE_TILE_MARK, 1);
        note->text = intern_string(writer->pool, text->str);
    }
    const size_t size = sizeof(struct note_list) + notes->len * sizeof(struct source_note);
    g_autofree struct note_list *list = g_malloc(size);
    list->count = notes->len;
    memcpy(list->items, notes->data, notes->len * sizeof(struct source_note));
    return intern_bytes(writer->pool, list, size);
}

/* Returns an interned copy of `problem` that names no absolute path. */
static const struct load_problem *redact_problem(const struct resolved_writer *writer,
                                                 const struct load_problem *problem)
{
    const bool is_about_file = problem->kind == LOAD_MISSING_ICON || problem->kind == LOAD_MISSING_INCLUDE;
    if (is_about_file)
        redactor_replace_path(writer->redactor, problem->subject);
    g_autofree char *subject = redactor_replace_in_text(writer->redactor, problem->subject);
    g_autofree char *message = redactor_replace_in_text(writer->redactor, problem->message);
    g_autofree struct load_problem *copy = g_new0(struct load_problem, 1); /* zeroes the padding */
    copy->kind = problem->kind;
    copy->at =
        (struct source_location){intern_string(writer->pool, problem->at.file), problem->at.line, problem->at.column};
    copy->subject = intern_string(writer->pool, subject);
    copy->message = intern_string(writer->pool, message);
    return intern_bytes(writer->pool, copy, sizeof *copy);
}

static const struct problem_list *collect_problems(const struct resolved_writer *writer, atom_id id)
{
    const struct load_problem *const *problems = world_get_atom_problems(&writer->source->world, id);
    size_t count = 0;
    while (problems && problems[count])
        count++;
    if (count == 0)
        return nullptr;
    const size_t size = sizeof(struct problem_list) + count * sizeof(struct load_problem *);
    g_autofree struct problem_list *list = g_malloc(size);
    list->count = count;
    for (size_t i = 0; i < count; i++)
        list->items[i] = redact_problem(writer, problems[i]);
    return intern_bytes(writer->pool, list, size);
}

/* Writes the load problems, so that `check` fails for a recording of an incomplete source. */
static void write_source_problems(struct resolved_writer *writer)
{
    const struct load_problem *problem;
    for (; (problem = warnings_get_problem(writer->source->warnings, writer->problem_count)); writer->problem_count++)
        add_line(writer, "warning",
                 object_encoder_encode(writer->encoder, OBJECT_PROBLEM, redact_problem(writer, problem)));
}

static void flush_atoms(struct resolved_writer *writer)
{
    if (json_array_size(writer->changed_atoms) == 0)
        return;
    add_line(writer, "atoms", writer->changed_atoms);
    writer->changed_atoms = json_array();
    writer->previous_row = (struct atom_row){};
}

static void write_atom(struct resolved_writer *writer, atom_id id, const struct tracked_atom *tracked)
{
    const struct world *world = &writer->source->world;
    GString *name = g_string_truncate(writer->name, 0);
    world_format_name(world, &(struct appearance_path){.atom = id}, name);
    const char *at = strrchr(name->str, '@');
    const atom_id original = world_find_first_duplicate(world, id);
    struct atom_template template = {
        .atom = tracked->atom,
        .name_prefix = at ? intern_string_len(writer->pool, name->str, (size_t)(at - name->str)) : nullptr,
        .origins = collect_origins(writer, id),
        .notes = tracked->notes,
        .problems = collect_problems(writer, id),
        .original_distance = original == NO_ATOM ? 0 : id - original};
    template.atom.x = template.atom.y = 0;
    json_t *reference =
        object_encoder_encode(writer->encoder, OBJECT_TEMPLATE, intern_bytes(writer->pool, &template, sizeof template));
    const struct atom_row row = {id, tracked->atom.x, tracked->atom.y};
    const struct atom_row *previous = &writer->previous_row;
    g_autofree char *default_name = format_default_atom_name(id);
    json_array_append_new(
        writer->changed_atoms,
        json_pack("[Ioooo*]", (json_int_t)(row.id - previous->id), reference,
                  encode_stored_number((double)(row.x - previous->x) / FIXED_ONE),
                  encode_stored_number((double)(row.y - previous->y) / FIXED_ONE),
                  strcmp(name->str, default_name) ? recorded_text_encode(at ? at : name->str) : nullptr));
    writer->previous_row = row;
    if (json_array_size(writer->changed_atoms) == ATOMS_PER_LINE)
        flush_atoms(writer);
}

/* Queues the images and visual contents of `appearance` and of its underlays and overlays. */
static void queue_children(struct resolved_writer *writer, const struct appearance *appearance,
                           GHashTable *visited_appearances)
{
    if (!appearance_references_atoms(appearance) ||
        !g_hash_table_add(visited_appearances, (void *)(uintptr_t)appearance))
        return;
    const struct appearance_list *const layers[] = {appearance->underlays, appearance->overlays};
    const struct atom_list *const atoms[] = {appearance->images, appearance->vis_contents};
    for (size_t list = 0; list < 2; list++) {
        if (atoms[list])
            g_array_append_vals(writer->queue, atoms[list]->items, atoms[list]->count);
        for (uint32_t i = 0; layers[list] && i < layers[list]->count; i++)
            queue_children(writer, layers[list]->items[i], visited_appearances);
    }
}

static void visit_atom(struct resolved_writer *writer, atom_id id, GHashTable *visited_appearances)
{
    struct tracked_atom *tracked = g_hash_table_lookup(writer->tracked, GUINT_TO_POINTER(id));
    struct atom atom;
    if ((tracked && tracked->frame == writer->frame) || !world_get_atom(&writer->source->world, id, &atom))
        return;
    if (!tracked)
        g_hash_table_insert(writer->tracked, GUINT_TO_POINTER(id), tracked = g_new0(struct tracked_atom, 1));
    /* An atom has no padding, and a float with other bits must be written again. */
    const bool is_changed = memcmp((const void *)&tracked->atom, (const void *)&atom, sizeof atom) != 0;
    /* Notes include an atom's position, and contents and images move with their containers. */
    const struct note_list *notes = is_changed || atom.status == ATOM_STATUS_CONTAINED || atom.kind == ATOM_IMAGE
                                        ? collect_notes(writer, id, &atom)
                                        : tracked->notes;
    const bool needs_line = is_changed || notes != tracked->notes;
    *tracked =
        (struct tracked_atom){atom, notes, writer->frame, tracked->was_placed || atom.status == ATOM_STATUS_PLACED};
    if (needs_line)
        write_atom(writer, id, tracked);
    art_walker_visit_atom(writer->art, &atom);
    queue_children(writer, atom.appearance, visited_appearances);
}

static void visit_queue(struct resolved_writer *writer)
{
    g_autoptr(GHashTable) visited_appearances = g_hash_table_new(nullptr, nullptr);
    for (guint i = 0; i < writer->queue->len; i++)
        visit_atom(writer, g_array_index(writer->queue, atom_id, i), visited_appearances);
    g_array_set_size(writer->queue, 0);
}

/* Returns the ids, in ascending order, of the tracked atoms that this frame has not visited. */
static GArray *list_unvisited(const struct resolved_writer *writer)
{
    GArray *ids = create_id_array();
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, writer->tracked);
    for (void *id, *tracked; g_hash_table_iter_next(&entries, &id, &tracked);)
        if (((const struct tracked_atom *)tracked)->frame != writer->frame)
            g_array_append_vals(ids, &(atom_id){GPOINTER_TO_UINT(id)}, 1);
    g_array_sort(ids, id_list_compare_ids);
    return ids;
}

/* An undrawn atom stays in the recording while its cause is something other than being out of view. */
static bool should_retain_atom(const struct resolved_writer *writer, atom_id id)
{
    const struct tracked_atom *tracked = g_hash_table_lookup(writer->tracked, GUINT_TO_POINTER(id));
    struct atom atom;
    if (!world_get_atom(&writer->source->world, id, &atom))
        return false;
    const bool is_on_map = atom.status == ATOM_STATUS_PLACED || atom.status == ATOM_STATUS_OTHER_LEVEL;
    return atom.kind == ATOM_MOB || atom.status == ATOM_STATUS_DELETED || (tracked->was_placed && !is_on_map);
}

/* Returns the ids of the atoms that leave the recording. */
static json_t *update_undrawn_atoms(struct resolved_writer *writer)
{
    g_autoptr(GArray) ids = list_unvisited(writer);
    for (guint i = 0; i < ids->len; i++)
        if (should_retain_atom(writer, g_array_index(ids, atom_id, i)))
            g_array_append_val(writer->queue, g_array_index(ids, atom_id, i));
    visit_queue(writer);
    json_t *removed = json_array();
    for (guint i = 0; i < ids->len; i++) {
        const atom_id id = g_array_index(ids, atom_id, i);
        const struct tracked_atom *tracked = g_hash_table_lookup(writer->tracked, GUINT_TO_POINTER(id));
        if (tracked->frame != writer->frame)
            json_array_append_new(removed, json_integer(id));
        /* The last line of a deleted atom stays true. */
        if (tracked->frame != writer->frame || tracked->atom.status == ATOM_STATUS_DELETED)
            g_hash_table_remove(writer->tracked, GUINT_TO_POINTER(id));
    }
    return removed;
}

static void visit_edited_art(struct resolved_writer *writer, const struct world *edited)
{
    if (!edited->edited_atoms)
        return;
    art_walker_set_world(writer->edited_art, edited);
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, edited->edited_atoms);
    for (void *atom; g_hash_table_iter_next(&entries, nullptr, &atom);) {
        /* An edit names its icon even where an animation replaces it. */
        json_decref(object_encoder_encode(writer->encoder, OBJECT_APPEARANCE, ((const struct atom *)atom)->appearance));
        art_walker_visit_atom(writer->edited_art, atom);
    }
    /* An edited child may inherit its icon or its state from a root that is not edited. */
    for (guint i = 0; i < writer->roots->len; i++) {
        struct atom root;
        if (world_get_atom(edited, g_array_index(writer->roots, atom_id, i), &root) &&
            appearance_references_atoms(root.appearance))
            art_walker_visit_atom(writer->edited_art, &root);
    }
}

void resolved_writer_add_edit_data(struct resolved_writer *writer, const struct world *edited)
{
    const struct edits *edits = writer->source->edits;
    const struct icon_cache *icons = writer->source->icons;
    /* An edit may name any of them by an absolute path. */
    for (size_t i = 0; i < icon_cache_get_count(icons); i++)
        redactor_replace_path(writer->redactor, icon_get_name(icon_cache_get_icon(icons, i)));
    for (size_t i = 0; i < edits_get_count(edits); i++)
        write_edit_constants(writer, edits_get_text(edits, i));
    visit_edited_art(writer, edited);
    line_batch_flush(writer->batch);
}

/* Queues the atoms that the edits and the viewer refer to. */
static void queue_referenced_atoms(struct resolved_writer *writer, const struct world *edited)
{
    const struct eye *eye = &edited->settings.viewer.eye;
    struct appearance_path path;
    if (eye->is_tile && eye->self != NO_ATOM)
        g_array_append_val(writer->queue, eye->self);
    if (eye->name && world_find_sprite(edited, eye->name, &path, nullptr))
        g_array_append_val(writer->queue, path.atom);
    if (!edited->edited_atoms)
        return;
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, edited->edited_atoms);
    for (void *id; g_hash_table_iter_next(&entries, &id, nullptr);)
        g_array_append_vals(writer->queue, &(atom_id){GPOINTER_TO_UINT(id)}, 1);
}

/* Replaces `*previous` with `ids`, which it takes, and returns the difference. */
static json_t *update_id_list(struct resolved_writer *writer, GArray **previous, GArray *ids)
{
    json_t *difference = id_list_encode(*previous, ids);
    g_array_append_vals(writer->queue, ids->data, ids->len);
    g_array_unref(*previous);
    *previous = ids;
    return difference;
}

void resolved_writer_add_frame(struct resolved_writer *writer, const struct world *edited)
{
    const struct world *world = &writer->source->world;
    const struct rect area =
        viewpoint_get_query_area(&edited->settings, edited->time_ds, settings_get_view_box(&edited->settings));
    GArray *roots = create_id_array(), *occluders = create_id_array();
    world_query_roots(world, area, roots);
    sight_collect_atoms(edited, occluders);
    json_t *root_changes = update_id_list(writer, &writer->roots, roots);
    json_t *occluder_changes = update_id_list(writer, &writer->occluders, occluders);
    queue_referenced_atoms(writer, edited);
    art_walker_set_world(writer->art, world);
    visit_queue(writer);
    json_t *removed = update_undrawn_atoms(writer);
    flush_atoms(writer);
    visit_edited_art(writer, edited);
    write_source_problems(writer);
    json_t *settings = object_encoder_encode(writer->encoder, OBJECT_SETTINGS,
                                             intern_bytes(writer->pool, &world->settings, sizeof world->settings));
    json_t *area_reference =
        object_encoder_encode(writer->encoder, OBJECT_RECT, intern_bytes(writer->pool, &area, sizeof area));
    add_line(writer, "view",
             json_pack("{so so si so so so so}", "time", encode_stored_number(world->time_ds), "settings", settings,
                       "level", writer->source->level, "area", area_reference, "roots", root_changes, "occluders",
                       occluder_changes, "removed", removed));
    line_batch_flush(writer->batch);
    writer->frame++;
}

size_t resolved_writer_get_state_count(const struct resolved_writer *writer)
{
    return writer->state_count;
}
