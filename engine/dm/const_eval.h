/* Evaluates constant expressions: those of scenes, static maps and #if. */
#pragma once

#include "engine/base/arena.h"
#include "engine/base/document/document_value.h"

/* The caller sets the fields up to and including `location`, and leaves the others zero. */
struct const_evaluator {
    struct arena *arena;
    /* Returns false if `name` is undefined. `name` may have the form `/type/path::var`. */
    bool (*resolve_name)(void *context, const char *name, struct arena *arena, struct document_value *value);
    void *context;
    struct source_location location; /* stored in the items of a list */
    /* After a failure, one of these is set. */
    const char *error_message;
    const char *unknown_name;
};

/* Parses and evaluates `text`. Only the operands that determine the result are evaluated. */
bool const_eval(struct const_evaluator *evaluator, const char *text, struct document_value *value);

/* Sets `error` to the reason why const_eval failed on `text`, which is not an unknown name. Returns false. */
bool const_report_error(const struct const_evaluator *evaluator, const char *text, GError **error);

bool const_is_true(const struct document_value *value);

static inline bool const_is_numeric(const struct document_value *value)
{
    return value->kind == VALUE_NUMBER || value->kind == VALUE_NULL;
}

static inline struct document_value const_from_number(float number)
{
    return (struct document_value){.kind = VALUE_NUMBER, .number = (double)number};
}
