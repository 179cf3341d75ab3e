#include "tui/report/diff_report.h"

#include "tui/report/json_encode.h"
#include "tui/report/text/value_format.h"

static const char *get_cause_sprite_name(const struct sprite_snapshot *snapshot)
{
    return snapshot->is_hidden_by_background ? "picture"
           : snapshot->cause_sprite          ? snapshot->cause_sprite->id
                                             : nullptr;
}

/* In a pane, a name precedes a ref, as in "pen (0x02000001)". `snapshot` may be null. */
static void append_sprite_name(struct styled_text *styled, const char *id, const struct sprite_snapshot *snapshot)
{
    const struct sprite_snapshot *root = snapshot;
    while (root && root->parent)
        root = root->parent;
    const char *name = root && root->appearance ? root->appearance->name : nullptr;
    if (styled->charset != CHARSET_PANE || !g_str_has_prefix(id, "0x") || !name || !*name) {
        styled_text_append(styled, TEXT_ROLE_NAME, id);
        return;
    }
    const char *state = snapshot != root && snapshot->appearance ? snapshot->appearance->icon_state : nullptr;
    styled_text_append(styled, TEXT_ROLE_NAME, name);
    if (state && *state)
        styled_text_printf(styled, TEXT_ROLE_NAME, ":%s", state);
    styled_text_printf(styled, TEXT_ROLE_SHORT_ID, " (%s)", id);
}

/* Appends text such as "hidden (covered by sofa, rule layer)". */
static void append_verdict(struct styled_text *styled, const struct sprite_snapshot *snapshot)
{
    const enum verdict_kind kind = snapshot->verdict.kind;
    styled_text_append(styled, verdict_get_text_role(kind),
                       kind == VERDICT_PARTIAL ? "partly hidden" : verdict_get_name(kind));
    if (snapshot->cause == CAUSE_NONE)
        return;
    styled_text_printf(styled, TEXT_ROLE_DEFAULT, " (%s", cause_get_name(snapshot->cause));
    if (get_cause_sprite_name(snapshot)) {
        styled_text_append(styled, TEXT_ROLE_DEFAULT, " by ");
        append_sprite_name(styled, get_cause_sprite_name(snapshot), snapshot->cause_sprite);
    }
    if (snapshot->cause == CAUSE_COVERED)
        styled_text_printf(styled, TEXT_ROLE_DEFAULT, ", rule %s", sort_rule_get_name(snapshot->rule));
    styled_text_append(styled, TEXT_ROLE_DEFAULT, ")");
}

static bool is_now_later(const struct difference *difference)
{
    return difference->after->draw_index > difference->swapped_with->draw_index;
}

static void append_difference(struct styled_text *styled, const struct difference *difference)
{
    const struct sprite_snapshot *after = difference->after;
    append_sprite_name(styled, difference->id, difference->kind == DIFFERENCE_DISAPPEARED ? difference->before : after);
    switch (difference->kind) {
    case DIFFERENCE_NONE:
        styled_text_append(styled, TEXT_ROLE_DEFAULT, after ? " is still " : " is still absent");
        if (after)
            append_verdict(styled, after);
        break;
    case DIFFERENCE_APPEARED:
        append_parenthesized_origin(styled, &difference->origin);
        styled_text_append(styled, TEXT_ROLE_DEFAULT, " appeared, and is ");
        append_verdict(styled, after);
        break;
    case DIFFERENCE_DISAPPEARED:
        append_parenthesized_origin(styled, &difference->origin);
        styled_text_printf(styled, TEXT_ROLE_DEFAULT, " is %s",
                           after && after->cause != CAUSE_ABSENT ? cause_get_name(after->cause) : "gone");
        break;
    case DIFFERENCE_VERDICT:
        styled_text_append(styled, TEXT_ROLE_DEFAULT, " was ");
        append_verdict(styled, difference->before);
        styled_text_append(styled, TEXT_ROLE_DEFAULT, ", and is now ");
        append_verdict(styled, after);
        break;
    case DIFFERENCE_ORDER:
        styled_text_printf(styled, TEXT_ROLE_DEFAULT, " is now drawn %s ", is_now_later(difference) ? "over" : "under");
        append_sprite_name(styled, difference->swapped_with->id, difference->swapped_with);
        break;
    }
    styled_text_append(styled, TEXT_ROLE_DEFAULT, ".");
}

static bool origins_equal(const struct origin *a, const struct origin *b)
{
    g_autoptr(GString) first = g_string_new(nullptr);
    g_autoptr(GString) second = g_string_new(nullptr);
    origin_format_long(first, a);
    origin_format_long(second, b);
    return g_string_equal(first, second);
}

static void append_var_change(struct styled_text *styled, const struct diff_reason *reason)
{
    styled_text_printf(styled, TEXT_ROLE_DEFAULT, ".%s changed from ", var_get_name(reason->var));
    styled_text_append(styled, TEXT_ROLE_VALUE, reason->before);
    if (!origins_equal(&reason->before_origin, &reason->after_origin))
        append_parenthesized_origin(styled, &reason->before_origin);
    styled_text_append(styled, TEXT_ROLE_DEFAULT, " to ");
    styled_text_append(styled, TEXT_ROLE_VALUE, reason->after);
}

static void write_reason(struct text_document *document, const struct diff_reason *reason)
{
    struct document_line *line = text_document_add_line(document, 1);
    line->origin = reason->kind == REASON_DISAPPEARED ? reason->before_origin : reason->after_origin;
    styled_text_append(&line->styled, TEXT_ROLE_NAME, reason->id);
    if (reason->kind == REASON_VAR)
        append_var_change(&line->styled, reason);
    else if (reason->kind == REASON_REORDERED)
        styled_text_append(&line->styled, TEXT_ROLE_DEFAULT, " moved in the list order");
    else
        styled_text_append(&line->styled, TEXT_ROLE_DEFAULT,
                           reason->kind == REASON_DISAPPEARED ? " is gone" : " appeared");
    append_parenthesized_origin(&line->styled, &line->origin);
    styled_text_append(&line->styled, TEXT_ROLE_DEFAULT, ".");
}

static void write_difference(struct text_document *document, const struct difference *difference)
{
    struct document_line *line = text_document_add_line(document, 0);
    line->origin = difference->origin;
    append_difference(&line->styled, difference);
    for (uint32_t i = 0; i < difference->reason_count; i++)
        write_reason(document, &difference->reasons[i]);
    if (difference->reason_count == 0 && difference->kind >= DIFFERENCE_VERDICT)
        styled_text_append(&text_document_add_line(document, 1)->styled, TEXT_ROLE_DIM,
                           difference->kind == DIFFERENCE_ORDER
                               ? "No var of either changed: the order that they are listed in did, or a "
                                 "layer that one floats to, or whether one is gliding."
                               : "No var of it or of a sprite that hides it changed: an icon's picture did, or the "
                                 "order that they are listed in.");
}

struct text_document *diff_report_describe_difference(const struct difference *difference, enum charset charset)
{
    struct text_document *document = text_document_create(charset);
    write_difference(document, difference);
    return document;
}

struct text_document *diff_report_create_document(const struct diff *diff, enum charset charset)
{
    struct text_document *document = text_document_create(charset);
    for (guint i = 0; i < diff->differences->len; i++)
        write_difference(document, &g_array_index(diff->differences, struct difference, i));
    return document;
}

static json_t *encode_snapshot(const struct sprite_snapshot *snapshot)
{
    if (!snapshot)
        return json_null();
    json_t *object = json_object();
    encode_set_field(object, "verdict", encode_string(verdict_get_name(snapshot->verdict.kind)));
    encode_set_field(object, "total", json_integer(snapshot->verdict.total));
    encode_set_field(object, "shown", json_integer(snapshot->verdict.visible));
    encode_set_field(object, "cause", encode_string(cause_get_name(snapshot->cause)));
    encode_set_field(object, "by", encode_string(get_cause_sprite_name(snapshot)));
    return object;
}

static json_t *encode_reason(const struct diff_reason *reason)
{
    static const char *const KIND_NAMES[] = {[REASON_VAR] = "var",
                                             [REASON_APPEARED] = "appeared",
                                             [REASON_DISAPPEARED] = "went",
                                             [REASON_REORDERED] = "reordered"};
    static const char *const RELATION_NAMES[] = {[RELATED_SELF] = "self",
                                                 [RELATED_OWNER] = "owner",
                                                 [RELATED_DESCENDANT] = "part",
                                                 [RELATED_CAUSE] = "culprit",
                                                 [RELATED_SETTING] = "setting"};
    json_t *object = json_object();
    encode_set_field(object, "id", encode_string(reason->id));
    encode_set_field(object, "role", encode_string(RELATION_NAMES[reason->relation]));
    encode_set_field(object, "change", encode_string(KIND_NAMES[reason->kind]));
    if (reason->kind == REASON_VAR) {
        encode_set_field(object, "var", encode_string(var_get_name(reason->var)));
        encode_set_field(object, "before", encode_string(reason->before));
        encode_set_field(object, "after", encode_string(reason->after));
    }
    if (reason->kind != REASON_APPEARED)
        encode_set_field(object, "before_origin", encode_origin(&reason->before_origin));
    if (reason->kind != REASON_DISAPPEARED)
        encode_set_field(object, "after_origin", encode_origin(&reason->after_origin));
    return object;
}

static json_t *encode_difference(const struct difference *difference)
{
    static const char *const KIND_NAMES[] = {[DIFFERENCE_NONE] = "none",
                                             [DIFFERENCE_APPEARED] = "appeared",
                                             [DIFFERENCE_DISAPPEARED] = "went",
                                             [DIFFERENCE_VERDICT] = "verdict",
                                             [DIFFERENCE_ORDER] = "order"};
    json_t *object = json_object();
    json_t *reasons = json_array();
    encode_set_field(object, "id", encode_string(difference->id));
    encode_set_field(object, "change", encode_string(KIND_NAMES[difference->kind]));
    encode_set_field(object, "origin", encode_origin(&difference->origin));
    encode_set_field(object, "before", encode_snapshot(difference->before));
    encode_set_field(object, "after", encode_snapshot(difference->after));
    if (difference->swapped_with)
        encode_set_field(object, is_now_later(difference) ? "over" : "under",
                         encode_string(difference->swapped_with->id));
    for (uint32_t i = 0; i < difference->reason_count; i++)
        json_array_append_new(reasons, encode_reason(&difference->reasons[i]));
    encode_set_field(object, "reasons", reasons);
    return object;
}

json_t *diff_report_create_json(const struct diff *diff)
{
    json_t *array = json_array();
    for (guint i = 0; i < diff->differences->len; i++)
        json_array_append_new(array, encode_difference(&g_array_index(diff->differences, struct difference, i)));
    return array;
}
