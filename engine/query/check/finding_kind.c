#include "engine/query/check/finding_kind.h"

#include "engine/base/spelling_match.h"

G_STATIC_ASSERT(FINDING_KIND_COUNT < 64);

const char *finding_kind_get_name(finding_kind kind)
{
    static const char *const NAMES[FINDING_KIND_COUNT] = {
        [FINDING_TIE] = "tie",
        [FINDING_DUPLICATE] = "duplicate",
        [FINDING_MISSING_TYPE] = "missing-type",
        [FINDING_MISSING_INCLUDE] = "missing-include",
        [FINDING_BAD_VALUE] = "bad-value",
        [FINDING_BAD_SYNTAX] = "bad-syntax",
        [FINDING_AMBIGUOUS_PROJECT] = "ambiguous-project",
        [FINDING_TRUNCATED] = "truncated",
    };
    return kind < CAUSE_KIND_COUNT ? cause_get_name((enum cause_kind)kind) : NAMES[kind];
}

finding_kind finding_kind_from_problem(const struct load_problem *problem)
{
    static const finding_kind KINDS[LOAD_PROBLEM_KIND_COUNT] = {
        [LOAD_MISSING_ICON] = CAUSE_MISSING_ICON,
        [LOAD_MISSING_STATE] = CAUSE_MISSING_STATE,
        [LOAD_MISSING_TYPE] = FINDING_MISSING_TYPE,
        [LOAD_BAD_VALUE] = FINDING_BAD_VALUE,
        [LOAD_BAD_SYNTAX] = FINDING_BAD_SYNTAX,
        [LOAD_MISSING_PROJECT] = FINDING_MISSING_TYPE,
        [LOAD_AMBIGUOUS_PROJECT] = FINDING_AMBIGUOUS_PROJECT,
        [LOAD_MISSING_INCLUDE] = FINDING_MISSING_INCLUDE,
        [LOAD_TRUNCATED] = FINDING_TRUNCATED,
    };
    return KINDS[problem->kind];
}

bool finding_kind_is_reported(finding_kind kind)
{
    return kind >= CAUSE_MISSING_ICON && kind != CAUSE_EMPTY_ICON;
}

bool finding_kinds_add(finding_kinds *kinds, const char *name, struct source_location location, GError **error)
{
    struct {
        const char *name;
        finding_kinds kinds;
    } choices[3 + FINDING_KIND_COUNT] = {
        {"none", 0}, {"any", FINDING_BIT(FINDING_KIND_COUNT) - 1}, {"hidden", FINDINGS_HIDDEN}};
    size_t count = 3;
    for (finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (finding_kind_is_reported(kind))
            choices[count++] = (typeof(*choices)){finding_kind_get_name(kind), FINDING_BIT(kind)};
    struct spelling_match spelling = {.word = name};
    for (size_t i = 0; i < count; i++) {
        if (g_ascii_strcasecmp(name, choices[i].name) == 0) {
            *kinds |= choices[i].kinds;
            return true;
        }
        spelling_match_add_candidate(&spelling, choices[i].name);
    }
    if (spelling.best)
        return error_set_at(error, location, "unknown finding kind \"%s\"; did you mean %s?", name, spelling.best);
    return error_set_at(error, location,
                        "unknown finding kind \"%s\"; expected hidden, a cause such as covered "
                        "or missing-state, tie, cycle, duplicate, any or none",
                        name);
}
