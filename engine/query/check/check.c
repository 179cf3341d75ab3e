#include "engine/query/check/check.h"

#include "engine/explain/attribution/attribution.h"
#include "engine/explain/attribution/cause_accumulator.h"
#include "engine/explain/composed_frame.h"
#include "engine/explain/explanation_notes.h"
#include "engine/explain/subject.h"
#include "engine/query/check/baseline.h"
#include "engine/query/check/draw_batches.h"
#include "engine/query/check/ignore_rules.h"
#include "engine/query/check/ties.h"
#include "engine/query/sprite_instances.h"
#include "engine/render_list/render_targets.h"
#include "engine/render_list/sight/sight.h"
#include "engine/render_list/sprite_lookup.h"
#include "engine/world/particles.h"

#include "engine/base/task.h"
#include <string.h>

struct check_context {
    const struct check_options *options;
    GArray *causes;               /* scratch */
    GHashTable *groups;           /* maps the GBytes of a group key to the index of its finding */
    GHashTable *reported_icons;   /* the names of the missing icons reported for a sprite */
    GHashTable *duplicated_atoms; /* the first copy on each tile that a finding counts */
    struct check_result result;
    /* The remaining fields describe the current composed frame. */
    const struct render_list *list;
    const bool *selected_sprites; /* null for all */
    const struct sprite_instances *instances;
    sprite_id *ties;             /* null if they are not reported */
    GHashTable *visible_batches; /* null under BYOND's rules */
};

static struct rule_subject make_rule_subject(const struct render_list *list, sprite_id sprite)
{
    return sprite == NO_SPRITE ? (struct rule_subject){}
                               : (struct rule_subject){list->world, nullptr, list, sprite, list->sprites[sprite].atom};
}

static bool is_ignored(const struct check_context *context, finding_kind kind, sprite_id sprite, sprite_id cause_sprite,
                       const struct load_problem *problem)
{
    const struct finding_key key = {context->options->file, kind, make_rule_subject(context->list, sprite),
                                    make_rule_subject(context->list, cause_sprite), problem};
    return check_rules_is_ignored(context->options->rules, &key);
}

/* On a map, the tiles that share a map key repeat their findings, which then have equal keys. */
struct map_key_group {
    const char *cause_type;
    finding_kind kind;
    uint32_t line, column;  /* of the atom in the map */
    uint32_t sprite_offset; /* from its root */
};

/* Returns null if `finding` is not grouped by its map key. */
static GBytes *make_map_key_group(const struct render_list *list, const struct finding *finding)
{
    if (!list->world->traits.has_fixed_positions || finding->problem.message || finding->kind == CAUSE_CYCLE ||
        finding->kind == CAUSE_MISSING_ICON || finding->kind == CAUSE_MISSING_STATE)
        return nullptr;
    const sprite_id sprite = finding->kind == FINDING_DUPLICATE ? finding->cause_sprite : finding->sprite;
    const sprite_id root = render_list_get_root(list, sprite)->sprite;
    const struct source_location location = render_list_get_origin(list, root, VAR_NONE).location;
    struct atom_identity cause = {};
    if (finding->cause_sprite != NO_SPRITE)
        world_identify_atom(list->world, list->sprites[finding->cause_sprite].atom, &cause);
    const struct map_key_group key = {intern_string(list->world->vars.pool, cause.type), finding->kind, location.line,
                                      location.column, sprite - root};
    return location.line == 0 ? nullptr : g_bytes_new(&key, sizeof key);
}

/* Returns the key that findings share when they are reported as one, or null if `finding` is
 * reported separately. */
static char *make_group_key(const struct render_list *list, const struct finding *finding)
{
    struct atom_identity identity;
    const struct load_problem *problem = &finding->problem;
    if (problem->message)
        return finding->sprite == NO_SPRITE
                   ? nullptr
                   : g_strdup_printf("problem %s:%u %s %s", problem->at.file ? problem->at.file : "", problem->at.line,
                                     problem->subject, problem->message);
    if (finding->kind == CAUSE_CYCLE && !finding->cycle)
        return g_strdup_printf("cycle %u", list->dependency_components[finding->sprite]);
    if (finding->kind == CAUSE_MISSING_ICON && list->world->traits.has_project_icons)
        return g_strconcat("icon ", icon_get_name(render_list_get_cel_selector(list, finding->sprite).icon), nullptr);
    if (!list_has_byond_rules(list) && finding->kind < CAUSE_KIND_COUNT &&
        cause_is_per_pixel((enum cause_kind)finding->kind))
        return draw_batches_format_group_key(list, finding->sprite, (enum cause_kind)finding->kind);
    if (!world_identify_atom(list->world, list->sprites[finding->sprite].atom, &identity))
        return nullptr;
    switch (finding->kind) {
    case CAUSE_MISSING_STATE:
        return g_strconcat("state ", identity.type, nullptr);
    case FINDING_DUPLICATE:
        return g_strdup_printf("duplicate %u", list->sprites[finding->cause_sprite].atom);
    default:
        return nullptr;
    }
}

static void add_finding(struct check_context *context, struct finding finding)
{
    struct check_result *result = &context->result;
    struct baseline_section *baseline = context->options->baseline;
    if (baseline && baseline_match_finding(baseline, context->list, &finding)) {
        result->baseline_count++;
        return;
    }
    g_autoptr(GBytes) key = make_map_key_group(context->list, &finding);
    if (key)
        finding.tile_count = finding.kind != FINDING_DUPLICATE ||
                             g_hash_table_add(context->duplicated_atoms,
                                              GUINT_TO_POINTER(context->list->sprites[finding.cause_sprite].atom));
    char *key_text = key ? nullptr : make_group_key(context->list, &finding);
    if (key_text)
        key = g_bytes_new_take(key_text, strlen(key_text));
    gpointer index;
    if (key && g_hash_table_lookup_extended(context->groups, key, nullptr, &index)) {
        struct finding *group = &g_array_index(result->findings, struct finding, GPOINTER_TO_UINT(index));
        group->count++;
        group->tile_count += finding.tile_count;
        return;
    }
    if (key)
        g_hash_table_insert(context->groups, g_steal_pointer(&key), GUINT_TO_POINTER(result->findings->len));
    finding.count = 1;
    finding.area = context->instances->composed->area;
    finding.composed = composed_frame_ref(context->instances->composed);
    g_array_append_val(result->findings, finding);
}

static void report_finding(struct check_context *context, struct finding finding)
{
    if (is_ignored(context, finding.kind, finding.sprite, finding.cause_sprite,
                   finding.problem.message ? &finding.problem : nullptr))
        context->result.ignored_count++;
    else
        add_finding(context, finding);
}

/* Returns a finding whose origin is where `var` of `sprite` was set. */
static struct finding make_finding(const struct render_list *list, finding_kind kind, sprite_id sprite, enum var var)
{
    struct finding finding = {
        .kind = kind, .sprite = sprite, .cause_sprite = NO_SPRITE, .cause = cause_from_kind(CAUSE_NONE)};
    cause_set_origin(&finding.cause, list, sprite, var);
    return finding;
}

static void report_problem(struct check_context *context, sprite_id sprite, const struct load_problem *problem)
{
    const struct finding finding = {.kind = finding_kind_from_problem(problem),
                                    .sprite = sprite,
                                    .cause_sprite = NO_SPRITE,
                                    .cause = cause_from_kind(CAUSE_NONE),
                                    .problem = *problem};
    report_finding(context, finding);
}

static struct finding finding_from_cause(sprite_id sprite, const struct cause *cause, struct verdict verdict)
{
    return (struct finding){.kind = cause->kind,
                            .sprite = sprite,
                            .cause_sprite = cause->cause_sprite,
                            .cause = *cause,
                            .verdict = verdict};
}

static void report_pair(struct check_context *context, finding_kind kind, sprite_id sprite, sprite_id cause_sprite)
{
    struct finding finding = make_finding(context->list, kind, sprite, VAR_NONE);
    finding.cause_sprite = cause_sprite;
    report_finding(context, finding);
}

static bool is_unreported_tie(const struct check_context *context, const struct cause *cause)
{
    return cause->comparison.rule == SORT_RULE_TIE && !context->ties;
}

/* Stores the causes of sprite `id` in the context. A few of its occluders usually suffice to report it. */
static void compute_causes(struct check_context *context, sprite_id id, struct verdict verdict)
{
    enum { FEW_OCCLUDERS = 5 };
    const GArray *causes = context->causes;
    sprite_instances_get_causes(context->instances, id, FEW_OCCLUDERS, context->causes);
    if (causes->len < FEW_OCCLUDERS - 1)
        return;
    int64_t pixel_count = 0;
    for (guint i = 0; i < causes->len && pixel_count < verdict.total; i++) {
        const struct cause *cause = &g_array_index(causes, struct cause, i);
        if (!is_unreported_tie(context, cause) && !is_ignored(context, cause->kind, id, cause->cause_sprite, nullptr))
            pixel_count += cause->pixel_count;
        else if (i == 0)
            break;
    }
    if (pixel_count < verdict.total)
        sprite_instances_get_causes(context->instances, id, MAX_LISTED_OCCLUDERS, context->causes);
}

/* A sprite is reported when its causes, excluding ignored ones and unreported ties, are sufficient
 * to hide it. */
static void report_hidden(struct check_context *context, sprite_id id, struct verdict verdict)
{
    if (is_ignored(context, CAUSE_NONE, id, NO_SPRITE, nullptr)) {
        context->result.ignored_count++;
        return;
    }
    const struct cause *main_cause = nullptr;
    int64_t pixel_count = 0;
    bool has_tie = false, is_rule_matched = false;
    compute_causes(context, id, verdict);
    for (guint i = 0; i < context->causes->len; i++) {
        const struct cause *cause = &g_array_index(context->causes, struct cause, i);
        if (is_unreported_tie(context, cause)) {
            has_tie = true;
        } else if (is_ignored(context, cause->kind, id, cause->cause_sprite, nullptr) ||
                   (context->visible_batches &&
                    draw_batches_is_routine(context->visible_batches, context->list, id, cause->kind))) {
            is_rule_matched = true;
        } else {
            main_cause = main_cause ? main_cause : cause;
            pixel_count += cause->pixel_count;
        }
    }
    if (main_cause && (pixel_count >= verdict.total || !(has_tie || is_rule_matched))) {
        add_finding(context, finding_from_cause(id, main_cause, verdict));
        return;
    }
    context->result.ignored_count += is_rule_matched;
    if (has_tie && context->options->baseline)
        baseline_mark_sprite(context->options->baseline, context->list, id, false);
}

/* Returns whether code that the source has not run may change the appearance of `atom`. */
static bool has_startup_change(const struct world *world, atom_id atom)
{
    g_autoptr(GArray) notes = g_array_new(false, false, sizeof(struct source_note));
    if (world->traits.is_uninitialized && world->ops->get_notes)
        world->ops->get_notes(world->context, atom, notes);
    for (guint i = 0; i < notes->len; i++)
        if (strcmp(g_array_index(notes, struct source_note, i).kind, "unrun") == 0)
            return true;
    return false;
}

/* Returns whether several states of the icon of `appearance` begin with its state, as "soap1" and "soap2" do. */
static bool is_state_prefix(const struct appearance *appearance)
{
    size_t count = 0;
    for (size_t i = 0; appearance->icon && i < icon_get_state_count(appearance->icon); i++)
        count += g_str_has_prefix(icon_get_state(appearance->icon, i)->name, appearance->icon_state);
    return count > 1;
}

/* A game leaves the icon state of smoothed walls, tables and people empty, and draws them with overlays. It also
 * chooses a state as it starts, or appends a variant to the state of a type. */
static bool has_placeholder_state(const struct render_list *list, sprite_id id)
{
    const struct sprite *sprite = &list->sprites[id];
    const struct appearance *appearance = sprite->appearance;
    if (!list->world->traits.allows_empty_icon_states || sprite->removal_cause != CAUSE_MISSING_STATE)
        return false;
    if (!appearance->icon_state || !*appearance->icon_state)
        return appearance->overlays || has_startup_change(list->world, sprite->atom);
    return render_list_get_origin(list, id, VAR_ICON_STATE).kind == ORIGIN_TYPE && is_state_prefix(appearance) &&
           has_startup_change(list->world, sprite->atom);
}

static void check_missing_icon(struct check_context *context, sprite_id id)
{
    enum cause_kind removal_cause = context->list->sprites[id].removal_cause;
    /* A map has many fallbacks that startup code replaces, so only those of `selected_sprites` are reported. */
    if (removal_cause == CAUSE_NONE && context->options->selected_sprites && is_unintended_fallback(context->list, id))
        removal_cause = CAUSE_MISSING_STATE;
    if (!finding_kind_is_reported(removal_cause) || has_placeholder_state(context->list, id))
        return;
    struct cause cause = cause_from_removed_sprite(context->list, id);
    cause.kind = removal_cause;
    if (removal_cause == CAUSE_MISSING_ICON)
        g_hash_table_add(context->reported_icons,
                         g_strdup(icon_get_name(render_list_get_cel_selector(context->list, id).icon)));
    report_finding(context, finding_from_cause(id, &cause, (struct verdict){}));
}

/* `icon` is that of a filter or of particles, and may be null. */
static void check_effect_icon(struct check_context *context, sprite_id id, struct icon *icon)
{
    const char *reason = icon ? icon_get_error(icon) : nullptr;
    if (!reason)
        return;
    g_hash_table_add(context->reported_icons, g_strdup(icon_get_name(icon)));
    g_autofree char *message = g_strdup_printf("icon '%s' %s", icon_get_name(icon), reason);
    const struct load_problem problem = {.kind = LOAD_MISSING_ICON,
                                         .subject = icon_get_name(icon),
                                         .message = intern_string(context->list->world->vars.pool, message)};
    report_problem(context, id, &problem);
}

static bool is_selected(const struct check_context *context, sprite_id id)
{
    return !context->selected_sprites || context->selected_sprites[id];
}

static void check_sprite_problems(struct check_context *context, sprite_id id)
{
    const struct sprite *sprite = &context->list->sprites[id];
    if (context->instances->primary_instance[id] != id || sprite_is_attachment(sprite) || !is_selected(context, id))
        return;
    const struct load_problem *const *problems =
        sprite->role == ROLE_ROOT ? world_get_atom_problems(context->list->world, sprite->atom) : nullptr;
    for (; problems && *problems; problems++)
        report_problem(context, id, *problems);
    if (sprite->is_culled)
        return;
    const struct appearance *appearance = sprite->appearance;
    for (size_t i = 0; appearance->filters && i < appearance->filters->count; i++)
        check_effect_icon(context, id, appearance->filters->items[i]->icon);
    if (appearance->particles)
        check_effect_icon(context, id, appearance->particles->icon);
}

static void check_source_problems(struct check_context *context, const struct source *source)
{
    icon_cache_report_errors(source->icons);
    const struct load_problem *problem;
    for (size_t i = 0; (problem = warnings_get_problem(source->warnings, i)); i++) {
        /* The icon cache of a map or a round also has the icons of other maps and other views. */
        if (problem->kind != LOAD_MISSING_ICON || !(source->world.traits.has_project_icons ||
                                                    g_hash_table_contains(context->reported_icons, problem->subject)))
            report_problem(context, NO_SPRITE, problem);
    }
}

/* Returns the root sprite of `atom`, which is on the same tile as sprite `id` and precedes it, or
 * NO_SPRITE. */
static sprite_id find_earlier_root(const struct render_list *list, sprite_id id, atom_id atom)
{
    for (uint32_t root = list->sprites[id].root; root-- > 0;)
        if (list->sprites[list->roots[root].sprite].atom <= atom)
            return list->sprites[list->roots[root].sprite].atom == atom ? list->roots[root].sprite : NO_SPRITE;
    return NO_SPRITE;
}

static void check_duplicate(struct check_context *context, sprite_id id)
{
    const struct render_list *list = context->list;
    const struct sprite *sprite = &list->sprites[id];
    const atom_id original_atom =
        sprite->role == ROLE_ROOT ? world_find_first_duplicate(list->world, sprite->atom) : NO_ATOM;
    const sprite_id original = original_atom == NO_ATOM ? NO_SPRITE : find_earlier_root(list, id, original_atom);
    if (original != NO_SPRITE && list->sprites[original].appearance == sprite->appearance)
        report_pair(context, FINDING_DUPLICATE, id, original);
}

static bool is_checkable(const struct check_context *context, sprite_id id)
{
    const struct render_list *list = context->list;
    return context->instances->primary_instance[id] == id && is_selected(context, id) &&
           (!context->options->is_cropped || render_list_get_root(list, id)->is_on_hud ||
            rect_contains_rect(settings_get_screen_box(&list->world->settings), list->sprites[id].box));
}

/* A glow in a lit room and a blocker with nothing to block change no pixel, and are not faults. */
static bool draws_only_masks(const struct check_context *context, sprite_id owner)
{
    struct composed_frame *composed = context->instances->composed;
    bool has_mask = false;
    for (sprite_id id = owner; composed->list->render_targets && id < composed->list->sprites[owner].subtree_end;
         id++) {
        if (composed->graph->icon_draws[id] == NO_DRAW)
            continue;
        if (!coverage_is_mask_sprite(composed_frame_get_coverage(composed), id))
            return false;
        has_mask = true;
    }
    return has_mask;
}

/* Blackness hides what is out of sight by design. */
static bool is_on_black_tile(const struct render_list *list, sprite_id id)
{
    return list->sight && sight_draws_blackness(&list->world->settings) && !render_list_get_root(list, id)->is_on_hud &&
           sight_get_report(list, id).visibility != TILE_VISIBILITY_VISIBLE;
}

static void check_sprites(struct check_context *context)
{
    enum { SPRITES_PER_POLL = 1024 };
    const struct render_list *list = context->list;
    sprite_id hidden_end = 0;
    for (sprite_id id = 0; id < list->sprite_count; id++) {
        if (id % SPRITES_PER_POLL == 0)
            task_set_progress((double)id / list->sprite_count);
        if (task_is_canceled())
            return;
        check_sprite_problems(context, id);
        const bool should_check = is_checkable(context, id);
        if (context->options->is_cropped && context->options->baseline)
            baseline_mark_sprite(context->options->baseline, list, id, should_check);
        if (!should_check)
            continue;
        check_duplicate(context, id);
        if (list->sprites[id].is_culled || is_on_black_tile(list, id))
            continue;
        check_missing_icon(context, id);
        const struct verdict verdict = id < hidden_end || draws_only_masks(context, id)
                                           ? (struct verdict){}
                                           : sprite_instances_get_verdict(context->instances, id);
        if (verdict.kind == VERDICT_HIDDEN && verdict.total > 0) {
            report_hidden(context, id, verdict);
            hidden_end = list->sprites[id].subtree_end;
        }
        if (context->ties && context->ties[id] != NO_SPRITE)
            report_pair(context, FINDING_TIE, id, context->ties[id]);
    }
}

static void check_filter_sources(struct check_context *context)
{
    g_autoptr(GArray) edges = render_list_collect_target_edges(context->list);
    for (guint i = 0; i < edges->len; i++) {
        const struct render_target_edge *edge = &g_array_index(edges, struct render_target_edge, i);
        if (!edge->filter || edge->error_cause == CAUSE_NONE || !is_checkable(context, edge->reader))
            continue;
        struct finding finding = make_finding(context->list, edge->error_cause, edge->reader, VAR_FILTERS);
        finding.unavailable_source = edge->name;
        report_finding(context, finding);
    }
}

static void check_side_cycles(struct check_context *context)
{
    const struct render_list *list = context->list;
    for (uint32_t i = 0; i < list->cycle_count; i++) {
        const struct sprite_array *shortest_cycle = &list->cycles[i].shortest_cycle;
        if (!is_selected(context, shortest_cycle->items[0]))
            continue;
        struct finding finding = make_finding(list, CAUSE_CYCLE, shortest_cycle->items[0], VAR_LAYER);
        finding.cause_sprite = shortest_cycle->items[1];
        finding.cycle = &list->cycles[i];
        report_finding(context, finding);
    }
}

static void clear_finding(void *data)
{
    composed_frame_unref(((struct finding *)data)->composed);
}

static struct check_context create_context(const struct check_options *options)
{
    GArray *findings = g_array_new(false, false, sizeof(struct finding));
    g_array_set_clear_func(findings, clear_finding);
    return (struct check_context){
        .options = options,
        .causes = g_array_new(false, false, sizeof(struct cause)),
        .groups = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, nullptr),
        .reported_icons = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
        .duplicated_atoms = g_hash_table_new(nullptr, nullptr),
        .result.findings = findings};
}

/* Frees `context`, and returns its result. */
static struct check_result finish_context(struct check_context *context)
{
    g_array_unref(context->causes);
    g_hash_table_unref(context->groups);
    g_hash_table_unref(context->reported_icons);
    g_hash_table_unref(context->duplicated_atoms);
    return context->result;
}

/* The load problems of the source are reported if the frame `is_last`, since checking may load more icons. */
static void check_composed_frame(struct check_context *context, struct composed_frame *composed,
                                 const bool *selected_sprites, bool is_last)
{
    const bool reports_ties = context->options->include_ties || !composed->world.traits.has_frequent_ties;
    context->list = composed->list;
    context->selected_sprites = selected_sprites;
    struct sprite_instances instances = sprite_instances_create(composed);
    context->instances = &instances;
    context->ties = reports_ties ? find_ties(composed) : nullptr;
    check_filter_sources(context);
    check_side_cycles(context);
    g_autoptr(GHashTable) visible_batches =
        list_has_byond_rules(context->list) ? nullptr : draw_batches_find_visible(context->instances);
    context->visible_batches = visible_batches;
    check_sprites(context);
    if (is_last && context->options->source)
        check_source_problems(context, context->options->source);
    context->instances = nullptr;
    sprite_instances_destroy(&instances);
    g_free(context->ties);
}

struct check_result check_frame_for_findings(struct composed_frame *composed, const struct check_options *options)
{
    struct check_context context = create_context(options);
    check_composed_frame(&context, composed, options->selected_sprites, true);
    return finish_context(&context);
}

/* Returns a row of screen pixels that `root` draws on, or else the top row of its box. */
static int get_root_row(const struct composed_frame *composed, sprite_id root)
{
    const struct render_graph *graph = composed->graph;
    const draw_call_id draw = graph->icon_draws[root];
    const bool is_direct = draw != NO_DRAW && graph->draws[draw].target == render_graph_get_screen_pass(graph);
    return is_direct ? graph->boxes[draw].y0 : composed->list->sprites[root].box.y0;
}

/* Selects the sprites of the roots whose rows are in `band`. A root that is above or below the screen belongs to the
 * nearest band. Free with g_free. */
static bool *select_band_sprites(const struct composed_frame *composed, struct rect band)
{
    const struct render_list *list = composed->list;
    const struct rect screen = settings_get_screen_box(&composed->world.settings);
    bool *selected_sprites = g_new0(bool, list->sprite_count);
    for (sprite_id root = 0; root < list->sprite_count; root = list->sprites[root].subtree_end) {
        const int row = get_root_row(composed, root);
        if ((row >= band.y0 || band.y0 == screen.y0) && (row < band.y1 || band.y1 == screen.y1))
            memset(selected_sprites + root, true, list->sprites[root].subtree_end - root);
    }
    return selected_sprites;
}

/* A level that is much larger than a station's is composed in horizontal bands, which bounds the memory. */
static int get_band_height(const struct world *world, struct rect screen)
{
    enum { MAX_UNDIVIDED_PIXELS = 1 << 27, BAND_PIXELS = 1 << 24 };
    if (!world->traits.is_screen_entire_level || settings_has_eye(&world->settings) ||
        rect_get_area(screen) <= MAX_UNDIVIDED_PIXELS)
        return rect_get_height(screen);
    const int tile_height = world->settings.map.icon_size[1];
    return MAX(BAND_PIXELS / rect_get_width(screen) / tile_height, 1) * tile_height;
}

/* Composes `area` without the lower levels that are seen through open space, which are checked by themselves. */
static struct composed_frame *compose_level(const struct world *world, struct rect area, GError **error)
{
    struct world level = *world;
    level.root_filter |= ROOT_FILTER_LEVEL;
    return composed_frame_create(&level, area, error);
}

/* Composing is deterministic, so the sprite ids of a finding remain valid. A cycle points into its frame. */
static void release_frames(GArray *findings, guint first_index)
{
    for (guint i = first_index; i < findings->len; i++)
        if (!g_array_index(findings, struct finding, i).cycle)
            g_clear_pointer(&g_array_index(findings, struct finding, i).composed, composed_frame_unref);
}

struct composed_frame *findings_get_frame(GArray *findings, guint index, const struct world *world)
{
    struct finding *finding = &g_array_index(findings, struct finding, index);
    if (finding->composed)
        return finding->composed;
    g_autoptr(composed_frame_type) previous = index > 0 ? g_steal_pointer(&finding[-1].composed) : nullptr;
    finding->composed = previous && rect_equal(previous->area, finding->area)
                            ? g_steal_pointer(&previous)
                            : compose_level(world, finding->area, nullptr);
    return finding->composed;
}

struct check_result check_screen_for_findings(const struct world *world, const struct check_options *options,
                                              GError **error)
{
    const struct rect screen = settings_get_screen_box(&world->settings);
    const int band_height = get_band_height(world, screen);
    struct check_context context = create_context(options);
    struct rect band = {screen.x0, screen.y0, screen.x1, screen.y0};
    do {
        band.y0 = band.y1;
        band.y1 = MIN(band.y0 + band_height, screen.y1);
        g_autoptr(composed_frame_type) composed = compose_level(world, band, error);
        if (!composed) {
            g_clear_pointer(&context.result.findings, g_array_unref);
            break;
        }
        if (composed_frame_set_area(composed, screen))
            band.y1 = screen.y1;
        g_autofree bool *selected_sprites = rect_equal(band, screen) ? nullptr : select_band_sprites(composed, band);
        const guint first_index = context.result.findings->len;
        check_composed_frame(&context, composed, selected_sprites, band.y1 == screen.y1);
        if (band.y1 < screen.y1)
            release_frames(context.result.findings, first_index);
    } while (band.y1 < screen.y1);
    return finish_context(&context);
}
