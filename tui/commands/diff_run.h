/* Compares pairs of open sources for `diff`, and prints the changes. */
#pragma once

#include "engine/query/diff/diff_pictures.h"
#include "tui/commands/report_options.h"
#include "tui/report/change_groups.h"

struct diff_run {
    const struct command_context *context;
    struct check_rules *rules;
    /* When comparing every map of a project, the changes that come from its code or icons. Otherwise null. */
    struct change_groups *code_groups;
    json_t *changes, *atoms, *maps, *pictures;
    GPtrArray *summary_entries; /* for --format github: each change as text */
    GError *unread_input;       /* the first load problem that may conceal a change, or null */
    enum report_format format;
    guint change_count, ignored_count, region_count;
    guint map_count, changed_map_count, failed_map_count; /* when comparing every map of a project */
};

/* Two frames to compare. One side has a null timeline if the map was added or removed. */
struct source_pair {
    struct diff_side before, after;
    bool has_same_text; /* the two maps of a project comparison have identical files */
};

/* Reads the options of `context`. Call diff_run_clear afterwards, even on failure. */
bool diff_run_init(struct diff_run *run, const struct command_context *context, bool compares_all_maps, GError **error);
void diff_run_clear(struct diff_run *run);

/* Compares every level of `pair`, prints the changes, and writes the pictures. */
bool diff_run_compare(struct diff_run *run, const struct source_pair *pair, GError **error);
/* Records a problem of the project of `source` that could conceal a change on any map, such as a missing include. */
void diff_run_note_unread_code(struct diff_run *run, const struct source *source);
/* Prints what remains and the summary, and sets the exit status. `pair` gives the frames, and is null when comparing
 * every map of a project. Fails if nothing changed but some input was unread. */
bool diff_run_finish(struct diff_run *run, const struct source_pair *pair, GError **error);
