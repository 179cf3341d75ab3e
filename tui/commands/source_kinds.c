#include "tui/commands/source_kinds.h"

#include "engine/query/project_edits.h"

const struct source_kind SOURCE_KINDS[] = {
    {"maps", OPTIONS_MAP},
    {"maps and rounds", OPTIONS_LEVEL},
    {"DM code and its maps", OPTIONS_RUN},
    {"rounds", OPTIONS_ROUND},
    {"AGI games", OPTIONS_AGI},
    {"AGI games and running DM code", OPTIONS_INPUT},
    {"a session that a game writes", OPTIONS_FEED},
    {"recordings", OPTIONS_RECORDING},
    {0},
};

/* Returns the OPTIONS_ bits that apply to the source of `timeline`. */
static unsigned get_applicable_sets(const struct timeline *timeline)
{
    static const unsigned group_sets[] = {[OPTION_GROUP_ROUND] = OPTIONS_ROUND,
                                          [OPTION_GROUP_AGI] = OPTIONS_AGI | OPTIONS_INPUT,
                                          [OPTION_GROUP_RUN] = OPTIONS_RUN | OPTIONS_INPUT};
    const struct source *source = timeline_get_source(timeline);
    unsigned sets = group_sets[source->ops->option_group];
    if (source->level_count > 0)
        sets |= sets & OPTIONS_ROUND ? OPTIONS_LEVEL : OPTIONS_LEVEL | OPTIONS_MAP;
    if (timeline_has_project_code(timeline))
        sets |= OPTIONS_MAP;
    return sets | (source->ops->stream ? OPTIONS_FEED : 0) | (timeline_get_recording(timeline) ? OPTIONS_RECORDING : 0);
}

void warn_about_ignored_options(struct warnings *warnings, const struct timeline *timeline,
                                const struct command_options *options)
{
    for (const struct source_kind *kind = SOURCE_KINDS; kind->name; kind++)
        for (enum option_id option = 0; option < OPTION_COUNT; option++)
            if (option_get_spec(option)->set & kind->set & ~get_applicable_sets(timeline) &&
                options_has(options, option))
                warnings_add(warnings, "ignored options",
                             (struct source_location){.file = timeline_get_source(timeline)->path},
                             "--%s is only for %s, and was ignored", option_get_spec(option)->name, kind->name);
}
