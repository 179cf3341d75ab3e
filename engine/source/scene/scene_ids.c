#include "engine/source/scene/scene_ids.h"

/* Whether the atom has been killed depends on motion, and so on edits. If it has not been, it is
 * replaced. */
static void release_if_killable(struct scene_parser *parser, const struct id_symbol *symbol)
{
    if (!symbol->is_in_use || symbol->owner != symbol->atom)
        return;
    const int first_killable_frame = scene_symbols_get_slot(parser->symbols, symbol->atom)->first_killable_frame;
    if (first_killable_frame > 0 && parser->frame > first_killable_frame)
        scene_ids_delete_atom(parser, symbol->atom);
}

bool scene_ids_acquire(struct scene_parser *parser, struct id_symbol *symbol, struct source_location location,
                       GError **error)
{
    if (parser->replaced)
        symbol->is_in_use = scene_parser_is_redeclared(parser, symbol->full_frame_serial);
    else
        release_if_killable(parser, symbol);
    symbol->full_frame_serial = parser->full_frame_serial;
    if (symbol->is_in_use)
        return error_set_at(error, location, "the id \"%s\" is repeated: line %u has it%s", symbol->id,
                            symbol->declaration.line,
                            parser->in_event && !parser->replaced ? ", and that atom still exists" : " too");
    symbol->is_in_use = true;
    symbol->declaration = location;
    return true;
}

atom_id scene_ids_assign_slot(struct scene_parser *parser, struct id_symbol *symbol, enum atom_slot_kind kind,
                              struct source_location location)
{
    const bool is_new = symbol->atom == NO_ATOM;
    const enum atom_slot_kind previous_kind =
        is_new ? SLOT_FORWARD_DECLARED : scene_symbols_get_slot(parser->symbols, symbol->atom)->kind;
    if (is_new || (previous_kind != SLOT_FORWARD_DECLARED && previous_kind != kind))
        symbol->atom = scene_parser_add_slot(parser, kind, symbol->id, location);
    struct atom_slot_info *slot = scene_symbols_get_slot(parser->symbols, symbol->atom);
    if (kind == SLOT_ROOT && previous_kind != SLOT_ROOT) {
        slot->root_index = parser->symbols->roots->len;
        g_array_append_val(parser->symbols->roots, symbol->atom);
    }
    slot->kind = kind;
    slot->location = location;
    id_symbol_set_owner(symbol, symbol->atom);
    return symbol->atom;
}

/* Returns the symbol of the oldest deleted root that nothing else refers to, or null. */
static struct id_symbol *pop_recyclable_symbol(struct scene_parser *parser)
{
    while (parser->deleted_roots.length > parser->max_deleted_roots) {
        const atom_id slot = GPOINTER_TO_UINT(g_queue_pop_head(&parser->deleted_roots));
        struct atom_slot_info *info = scene_symbols_get_slot(parser->symbols, slot);
        struct id_symbol *symbol = scene_symbols_find(parser->symbols, info->name);
        info->is_queued = false;
        if (atom_is_absent(scene_parser_get_atom(parser, slot)) && symbol->atom == slot && symbol->owner == slot &&
            !symbol->is_in_use && !symbol->is_referenced && symbol->placeholder == NO_ATOM && !symbol->previous_owners)
            return symbol;
    }
    return nullptr;
}

struct id_symbol *scene_ids_get_symbol(struct scene_parser *parser, const char *id, bool is_root)
{
    struct id_symbol *symbol = scene_symbols_find(parser->symbols, id);
    if (symbol)
        return symbol;
    id = intern_string(parser->debug_pool, id);
    symbol = is_root ? pop_recyclable_symbol(parser) : nullptr;
    if (!symbol)
        return scene_symbols_get_or_add(parser->symbols, id);
    scene_symbols_rename(parser->symbols, symbol, id);
    parser->recycled_slot = symbol->atom;
    return symbol;
}

static struct id_symbol *get_referenced_symbol(struct scene_parser *parser, const char *id)
{
    struct id_symbol *symbol = scene_ids_get_symbol(parser, id, false);
    symbol->is_referenced = true;
    return symbol;
}

atom_id scene_ids_resolve_reference(struct scene_parser *parser, const char *id, struct source_location location)
{
    struct id_symbol *symbol = get_referenced_symbol(parser, id);
    if (symbol->atom == NO_ATOM)
        symbol->atom = scene_parser_add_slot(parser, SLOT_FORWARD_DECLARED, symbol->id, location);
    return symbol->atom;
}

void scene_ids_set_placeholder(struct scene_parser *parser, struct id_symbol *symbol, struct appearance_ref ref,
                               enum atom_status status)
{
    if (symbol->placeholder == NO_ATOM)
        symbol->placeholder = scene_parser_add_slot(parser, SLOT_PLACEHOLDER, symbol->id, symbol->declaration);
    struct atom atom = atom_make_default(ref.appearance);
    atom.debug_info = ref.debug_info;
    atom.status = status;
    atom.status_frame = parser->frame;
    scene_parser_commit_change(
        parser, (struct sim_event){.kind = SIM_EVENT_SET_ATOM, .slot = symbol->placeholder, .atom = atom});
}

/* The explanation of a deleted appearance refers to its declaration origin, so set that origin to
 * the deleting event. A draw call has no such event, and keeps its origin. */
static const struct debug_info *add_deletion_origin(const struct scene_parser *parser,
                                                    const struct debug_info *debug_info)
{
    if (parser->source->world.traits.has_draw_calls)
        return debug_info;
    const struct origin origin = scene_parser_make_origin(parser, parser->event_location, parser->origin_override);
    struct var_set declaration = {};
    var_set_add(&declaration, VAR_NONE);
    return debug_info_set_origin(parser->debug_pool, debug_info, &declaration, &origin);
}

/* Returns the symbol of `ref` if `owner` still had its id, or null. */
static struct id_symbol *release_appearance_ids(struct scene_parser *parser, atom_id owner, struct appearance_ref ref)
{
    for (enum child_list list = CHILD_UNDERLAYS; list <= CHILD_VIS_CONTENTS; list++)
        scene_ids_release_list(parser, owner, ref, list);
    const char *id = debug_info_get_id(ref.debug_info);
    struct id_symbol *symbol = id ? scene_symbols_find(parser->symbols, id) : nullptr;
    if (!symbol || !symbol->is_in_use || symbol->owner != owner ||
        scene_parser_is_redeclared(parser, symbol->full_frame_serial))
        return nullptr;
    symbol->is_in_use = false;
    return symbol;
}

void scene_ids_release_overlay(struct scene_parser *parser, atom_id owner, struct appearance_ref ref)
{
    struct id_symbol *symbol = release_appearance_ids(parser, owner, ref);
    if (symbol)
        scene_ids_set_placeholder(parser, symbol,
                                  (struct appearance_ref){ref.appearance, add_deletion_origin(parser, ref.debug_info)},
                                  ATOM_STATUS_DELETED);
}

/* An inline atom outlives its entry in a list, since another list may refer to it. */
static void release_atom_ids(struct scene_parser *parser, atom_id slot)
{
    const struct atom *atom = scene_parser_get_atom(parser, slot);
    scene_symbols_get_slot(parser->symbols, slot)->parent_slot = NO_ATOM;
    release_appearance_ids(parser, slot, (struct appearance_ref){atom->appearance, atom->debug_info});
}

void scene_ids_delete_atom(struct scene_parser *parser, atom_id slot)
{
    struct atom_slot_info *info = scene_symbols_get_slot(parser->symbols, slot);
    if (parser->max_deleted_roots && info->kind == SLOT_ROOT && !info->is_queued) {
        info->is_queued = true;
        g_queue_push_tail(&parser->deleted_roots, GUINT_TO_POINTER(slot));
    }
    release_atom_ids(parser, slot);
    const struct debug_info *debug_info = add_deletion_origin(parser, scene_parser_get_atom(parser, slot)->debug_info);
    scene_parser_commit_change(
        parser, (struct sim_event){.kind = SIM_EVENT_DELETE, .slot = slot, .atom.debug_info = debug_info});
}

void scene_ids_release_list(struct scene_parser *parser, atom_id owner, struct appearance_ref ref, enum child_list list)
{
    if (list <= CHILD_OVERLAYS) {
        const struct appearance_list *layers = appearance_get_layer_list(ref.appearance, list);
        for (uint32_t i = 0; layers && i < layers->count; i++)
            scene_ids_release_overlay(
                parser, owner,
                (struct appearance_ref){layers->items[i], debug_info_get_child(ref.debug_info, list, i)});
        return;
    }
    const struct atom_list *atoms = appearance_get_atom_list(ref.appearance, list);
    for (uint32_t i = 0; atoms && i < atoms->count; i++) {
        const struct atom_slot_info *slot = scene_symbols_get_slot(parser->symbols, atoms->items[i]);
        if (slot->parent_slot == owner && !scene_parser_is_redeclared(parser, slot->full_frame_serial))
            release_atom_ids(parser, atoms->items[i]);
    }
}

void scene_ids_add_unresolved(struct scene_parser *parser, const char *id, struct source_location location)
{
    const struct unresolved_id unresolved = {get_referenced_symbol(parser, id), location, parser->frame};
    g_array_append_val(parser->unresolved_ids, unresolved);
}

static bool report_unknown_id(const struct scene_parser *parser, const char *id, struct source_location location,
                              GError **error)
{
    const char *suggestion = scene_world_suggest_id(&parser->world, id);
    if (!suggestion)
        return error_set_at(error, location, "unknown id \"%s\"", id);
    return error_set_at(error, location, "unknown id \"%s\"; did you mean \"%s\"?", id, suggestion);
}

static bool check_forward_declarations(const struct scene_parser *parser, GError **error)
{
    for (atom_id id = 0; id < parser->symbols->slots->len; id++) {
        const struct atom_slot_info *slot = scene_symbols_get_slot(parser->symbols, id);
        if (slot->kind != SLOT_FORWARD_DECLARED)
            continue;
        if (scene_symbols_find(parser->symbols, slot->name)->owner == NO_ATOM)
            return report_unknown_id(parser, slot->name, slot->location, error);
        return error_set_at(error, slot->location,
                            "\"%s\" is an overlay or underlay; vis_contents can show only an atom", slot->name);
    }
    return true;
}

bool scene_ids_validate(struct scene_parser *parser, GError **error)
{
    for (guint i = 0; i < parser->unresolved_ids->len; i++) {
        const struct unresolved_id *unresolved = &g_array_index(parser->unresolved_ids, struct unresolved_id, i);
        if (unresolved->symbol->owner == NO_ATOM && !parser->symbols->has_recycled_slots)
            return report_unknown_id(parser, unresolved->symbol->id, unresolved->location, error);
        warnings_add_problem(parser->source->warnings, LOAD_BAD_VALUE, unresolved->symbol->id, unresolved->location,
                             "\"%s\" is not in the scene at frame %d, so this does nothing", unresolved->symbol->id,
                             unresolved->frame);
    }
    return parser->symbols->has_recycled_slots || check_forward_declarations(parser, error);
}
