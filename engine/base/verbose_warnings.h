/* Warnings that are printed only on request, because they do not affect any result. */
#pragma once

#include "engine/base/warnings.h"

/* A `kind` for warnings_add. warnings_format_summary omits it unless `max_per_kind` is SIZE_MAX. */
#define VERBOSE_WARNING_KIND "verbose warnings"

size_t warnings_get_verbose_count(const struct warnings *warnings);
