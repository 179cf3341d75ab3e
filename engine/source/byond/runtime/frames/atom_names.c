/* The ids of running atoms: a script's variable, a tag, `/obj/pen@12,34,1~2` for a turf or a mapped atom, and
 * `/obj/pen#7` for any other. */
#include "engine/base/spelling_match.h"
#include "engine/source/atom_name.h"
#include "engine/source/byond/runtime/frames/frame_view.h"

static void append_type_id(const struct atom_revision *revision, const struct atom_record *record, GString *out)
{
    g_string_append(out, revision->type->path);
    if (record->tile[2] == 0) {
        g_string_append_printf(out, "#%u", record->number);
        return;
    }
    g_string_append_printf(out, "@%u,%u,%u", record->tile[0], record->tile[1], record->tile[2]);
    if (record->number > 1)
        g_string_append_printf(out, "~%u", record->number);
}

void frame_view_append_name(void *context, atom_id id, GString *out)
{
    const struct frame_view *view = context;
    const struct atom_revision *revision = frame_view_get_revision(view, id);
    if (!revision)
        return;
    const struct atom_record *record = frame_log_get_record(view->log, id & ~AREA_TILE_BIT);
    if (!(id & AREA_TILE_BIT) && (record->variable || revision->tag))
        g_string_append(out, record->variable ? record->variable : revision->tag);
    else
        append_type_id(revision, record, out);
}

/* A better match has a higher rank. */
enum match_rank { RANK_NONE, RANK_PARTIAL, RANK_TYPE, RANK_ID, RANK_TAG, RANK_VARIABLE };
enum display_status {
    DISPLAY_STATUS_ABSENT,
    DISPLAY_STATUS_ELSEWHERE,
    DISPLAY_STATUS_AREA,
    DISPLAY_STATUS_DISPLAYED,
    DISPLAY_STATUS_COUNT
};

struct name_search {
    const struct frame_view *view;
    const char *text;
    char *type_or_name;
    struct tile_suffix suffix;
    guint64 serial;             /* after #, or 0 */
    const struct dm_type *type; /* the one whose path is `type_or_name`, or null */
    uint8_t *type_matches;      /* by type index: 0 if it is not known yet, and otherwise 1 + whether it matches */
    struct name_matches *matches;
    int best_score;
};

static bool is_on_tile(const struct name_search *search, const uint16_t tile[static 3])
{
    const struct tile_suffix *suffix = &search->suffix;
    return tile[0] == suffix->x && tile[1] == suffix->y && (suffix->z == 0 || tile[2] == suffix->z);
}

static bool matches_type_or_name(const struct name_search *search, const struct atom_revision *revision)
{
    uint8_t *type_match = &search->type_matches[revision->type->index];
    if (*type_match == 0)
        *type_match =
            1 + (!*search->type_or_name || type_path_has_segments(revision->type->path, search->type_or_name));
    if (*type_match == 2)
        return true;
    const struct dm_string *name = dm_as_string(visual_state_peek_var(revision->state, VISUAL_NAME));
    return name && g_ascii_strcasecmp(name->text, search->type_or_name) == 0;
}

/* A tile matches where a map placed the atom, and where it is now. */
static enum match_rank rank_by_type(const struct name_search *search, atom_id id, const struct atom_revision *revision)
{
    const struct frame_log *log = search->view->log;
    const struct atom_record *record = frame_log_get_record(log, id & ~AREA_TILE_BIT);
    const struct tile_suffix *suffix = &search->suffix;
    const bool is_mapped_there = suffix->x && is_on_tile(search, record->tile);
    if ((search->serial && (record->tile[2] || record->number != search->serial)) ||
        (suffix->duplicate_index && suffix->duplicate_index != MAX(record->number, 1)))
        return RANK_NONE;
    if (suffix->x && !is_mapped_there) {
        const struct atom_record *loc = frame_log_get_record(log, revision->loc);
        if (loc->category != ATOM_TURF || !is_on_tile(search, loc->tile))
            return RANK_NONE;
    }
    if (revision->type != search->type)
        return matches_type_or_name(search, revision) ? RANK_PARTIAL : RANK_NONE;
    const bool is_id = is_mapped_there && suffix->z && MAX(record->number, 1) == MAX(suffix->duplicate_index, 1);
    return is_id || search->serial ? RANK_ID : RANK_TYPE;
}

static enum display_status get_display_status(const struct frame_view *view, atom_id id,
                                              const struct atom_revision *revision)
{
    const struct atom_record *record = frame_log_get_record(view->log, id & ~AREA_TILE_BIT);
    const struct atom_record *turf =
        record->category == ATOM_TURF ? record : frame_log_get_record(view->log, revision->loc);
    if (!record->current || revision->is_deleted)
        return DISPLAY_STATUS_ABSENT;
    if (turf->category == ATOM_TURF && turf->tile[2] == view->level)
        return id & AREA_TILE_BIT ? DISPLAY_STATUS_AREA : DISPLAY_STATUS_DISPLAYED;
    return frame_view_is_on_hud(view, revision) ? DISPLAY_STATUS_DISPLAYED : DISPLAY_STATUS_ELSEWHERE;
}

static void test_atom(struct name_search *search, atom_id id, bool is_exact_pass)
{
    const struct atom_revision *revision = frame_view_get_revision(search->view, id);
    if (!revision)
        return;
    enum match_rank rank = RANK_NONE;
    if (!is_exact_pass)
        rank = rank_by_type(search, id, revision);
    else if (g_strcmp0(frame_log_get_record(search->view->log, id)->variable, search->text) == 0)
        rank = RANK_VARIABLE;
    else if (revision->tag && strcmp(revision->tag, search->text) == 0)
        rank = RANK_TAG;
    if (rank == RANK_NONE)
        return;
    const int score = (int)rank * DISPLAY_STATUS_COUNT + (int)get_display_status(search->view, id, revision);
    /* A later script's variable replaces an earlier one's. */
    if (score > search->best_score || (score == search->best_score && rank == RANK_VARIABLE))
        search->matches->count = 0;
    search->best_score = MAX(search->best_score, score);
    if (score == search->best_score)
        name_matches_add(search->matches, &(struct appearance_path){.atom = id});
}

static void search_by_type(struct name_search *search)
{
    const struct frame_log *log = search->view->log;
    const struct dm_program *program = log->vm->program;
    g_autofree char *type_or_name = search->type_or_name = atom_name_split(search->text, &search->suffix);
    g_autofree uint8_t *type_matches = search->type_matches = g_malloc0(dm_program_get_type_count(program));
    char *hash = strrchr(type_or_name, '#');
    if (hash && g_ascii_string_to_unsigned(hash + 1, 10, 1, UINT32_MAX, &search->serial, nullptr))
        *hash = '\0';
    search->type = type_or_name[0] == '/' ? dm_program_find_type(program, type_or_name) : nullptr;
    for (atom_id id = 1; id < log->records->len; id++)
        test_atom(search, id, false);
    const struct tile_suffix *suffix = &search->suffix;
    const atom_id turf = frame_log_get_turf(
        log, (struct tile_coordinates){suffix->x, suffix->y, suffix->z ? suffix->z : search->view->level});
    if (turf)
        test_atom(search, turf | AREA_TILE_BIT, false);
    search->type_or_name = nullptr;
    search->type_matches = nullptr;
}

static char *suggest_name(const struct frame_view *view, const char *text)
{
    struct spelling_match spelling = {.word = text};
    g_autofree bool *is_listed = g_new0(bool, dm_program_get_type_count(view->log->vm->program));
    for (atom_id id = 1; id < view->log->records->len; id++) {
        const struct atom_revision *revision = frame_view_get_revision(view, id);
        const char *variable = frame_log_get_record(view->log, id)->variable;
        if (!revision)
            continue;
        if (variable || revision->tag)
            spelling_match_add_candidate(&spelling, variable ? variable : revision->tag);
        if (!is_listed[revision->type->index])
            spelling_match_add_candidate(&spelling, text[0] == '/' ? revision->type->path
                                                                   : strrchr(revision->type->path, '/') + 1);
        is_listed[revision->type->index] = true;
    }
    return g_strdup(spelling.best);
}

/* The debugger looks up its selection in every frame, and a search visits every atom. Returns 0 unless a recent result
 * is displayed and has the id `text`. */
static atom_id find_recent_result(struct frame_view *view, const char *text)
{
    if (view->found_variable_count != view->log->variable_count)
        memset(view->found_ids, 0, sizeof view->found_ids);
    view->found_variable_count = view->log->variable_count;
    g_autoptr(GString) name = g_string_new(nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(view->found_ids); i++) {
        const atom_id id = view->found_ids[i];
        const struct atom_revision *revision = frame_view_get_revision(view, id);
        frame_view_append_name(view, id, g_string_truncate(name, 0));
        /* Another atom may have acquired the same tag. */
        if (revision && !revision->tag && strcmp(name->str, text) == 0 &&
            get_display_status(view, id, revision) == DISPLAY_STATUS_DISPLAYED)
            return id;
    }
    return 0;
}

void frame_view_find_atoms(void *context, const char *text, struct name_matches *matches)
{
    struct frame_view *view = context;
    struct name_search search = {.view = view, .text = text, .matches = matches};
    const atom_id known_id =
        strcmp(text, "usr") == 0 && view->frame.mob ? view->frame.mob : find_recent_result(view, text);
    if (known_id) {
        name_matches_add(matches, &(struct appearance_path){.atom = known_id});
        return;
    }
    for (atom_id id = 1; id < view->log->records->len; id++)
        test_atom(&search, id, true);
    if (matches->count == 0 && *text)
        search_by_type(&search);
    if (matches->count == 1) {
        memmove(view->found_ids + 1, view->found_ids, sizeof view->found_ids - sizeof *view->found_ids);
        view->found_ids[0] = matches->paths[0].atom;
    }
    if (matches->count == 0 && !strpbrk(text, ":@"))
        matches->suggestion = suggest_name(view, text);
}
