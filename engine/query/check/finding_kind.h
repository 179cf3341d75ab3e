/* The kinds of finding: each cause that `check` reports, and those that have no cause. */
#pragma once

#include "engine/base/warnings.h"
#include "engine/world/cause.h"

/* An enum cause_kind, or one of these. */
typedef int finding_kind;
enum {
    FINDING_TIE = CAUSE_KIND_COUNT,
    FINDING_DUPLICATE,
    FINDING_MISSING_TYPE,
    FINDING_MISSING_INCLUDE,
    FINDING_BAD_VALUE,
    FINDING_BAD_SYNTAX,
    FINDING_AMBIGUOUS_PROJECT,
    FINDING_TRUNCATED,
    FINDING_KIND_COUNT,
};

typedef uint64_t finding_kinds; /* one bit per kind */
#define FINDING_BIT(kind) (UINT64_C(1) << (kind))
#define FINDINGS_HIDDEN (FINDING_BIT(CAUSE_KIND_COUNT) - FINDING_BIT(CAUSE_OFF_SCREEN))

const char *finding_kind_get_name(finding_kind kind);
finding_kind finding_kind_from_problem(const struct load_problem *problem);
bool finding_kind_is_reported(finding_kind kind);

/* Adds to `kinds` those that `name` selects, case-insensitively: a kind's name, `hidden` (every
 * cause that hides pixels), `any` or `none`. */
bool finding_kinds_add(finding_kinds *kinds, const char *name, struct source_location location, GError **error);
