#include "engine/render_list/sprite_lookup.h"
#include "tui/report/json_encode.h"
#include "tui/report/why/explanation_writer.h"
#include "tui/report/why/why_report.h"

static const char *const NOTE_NAMES[] = {
    [NOTE_FALLBACK_STATE] = "fallback-state",
    [NOTE_REMOVED_DESCENDANT] = "removed-part",
    [NOTE_DISPUTED_LAYER] = "disputed",
    [NOTE_FLOATING_ROOT] = "floating-root",
    [NOTE_TIE] = "tie",
    [NOTE_UNSORTED] = "unsorted",
    [NOTE_ALPHA_RANGE] = "alpha-range",
    [NOTE_CLIPPED_RECT] = "bad-rect",
    [NOTE_UNVERIFIED] = "unverified",
    [NOTE_STATIC_MAP] = "unrun",
    [NOTE_DIMMED] = "dimmed",
    [NOTE_TINTED] = "tinted",
    [NOTE_APPROXIMATE] = "approximate",
    [NOTE_FILTER_SOURCE_UNAVAILABLE] = "filter-source",
    [NOTE_SIGHT_IGNORED] = "sight-ignored",
    [NOTE_MASK] = "mask",
    [NOTE_MASKED_BY] = "masked-by",
    [NOTE_NO_EFFECT] = "no-effect",
    [NOTE_DECIDING_FLAG] = "flag",
    [NOTE_RELAY_OFFSET] = "relay-offset",
    [NOTE_OWN_COLOR] = "own-color",
    [NOTE_ENDLESS_ANIMATION] = "endless-animation",
    [NOTE_OTHER_ICON] = "other-icon",
    [NOTE_IN_SIGHT] = "in-sight",
    [NOTE_OPACITY_IGNORED] = "opacity-ignored",
    [NOTE_ABOVE_LIGHTING] = "above-lighting",
    [NOTE_OFFSET_TIE] = "unverified",
    [NOTE_UNDERLAY_ORDER] = "unverified",
    [NOTE_TRANSFORMED_OFFSET] = "unverified",
    [NOTE_BLOCKER_SETTING] = "blocker-setting",
};

static json_t *encode_sprite_array(const struct render_list *list, const struct sprite_array *sprites)
{
    json_t *ids = json_array();
    for (uint32_t i = 0; i < sprites->count; i++)
        json_array_append_new(ids, encode_sprite(list, sprites->items[i]));
    return ids;
}

/* Sets "related" in `object` to the distinct lines that `writer` has collected, if there are any. */
static void add_related_origins(json_t *object, const struct explanation_writer *writer)
{
    if (writer->related_origins->len == 0)
        return;
    json_t *array = json_array();
    for (guint i = 0; i < writer->related_origins->len; i++) {
        const struct origin *related = writer->related_origins->pdata[i];
        json_t *item = json_object();
        encode_set_field(item, "origin", encode_origin(related));
        encode_set_field(item, "text", encode_string(related->constant));
        json_array_append_new(array, item);
    }
    encode_set_field(object, "related", array);
}

static json_t *encode_cause(const struct render_list *list, const struct cause *cause)
{
    json_t *object = json_object();
    encode_set_field(object, "cause", encode_string(cause_get_name(cause->kind)));
    if (cause->is_from_background)
        encode_set_field(object, "by", encode_string("picture"));
    else if (cause->cause_sprite != NO_SPRITE)
        encode_set_field(object, "by", encode_sprite(list, cause->cause_sprite));
    if (cause->kind == CAUSE_COVERED)
        encode_set_field(object, "rule", encode_string(sort_rule_get_name(cause->comparison.rule)));
    if (cause->kind == CAUSE_COVERED && cause->via != NO_SPRITE)
        encode_set_field(object, "via", encode_sprite(list, cause->via));
    if (cause->kind == CAUSE_COVERED && cause->comparison.rule == SORT_RULE_CYCLE)
        encode_set_field(
            object, "cycle",
            encode_sprite_array(list, &list->cycles[list->sprites[cause->comparison.later].cycle_number - 1].members));
    if (cause->is_under_control_line)
        encode_set_field(object, "borrowed", json_true());
    if ((cause->kind == CAUSE_KILLED || cause->kind == CAUSE_ABSENT) && cause->since_frame >= 0)
        encode_set_field(object, "since", json_integer(cause->since_frame));
    if (cause->suggestion)
        encode_set_field(object, "suggest", encode_string(cause->suggestion));
    if (cause_is_per_pixel(cause->kind))
        encode_set_field(object, "pixels", json_integer(cause->pixel_count));
    encode_set_field(object, "origin", encode_origin(&cause->origin));
    const struct origin own_origin = cause_get_subject_origin(cause, list);
    if (own_origin.kind != ORIGIN_DEFAULT)
        encode_set_field(object, "own_origin", encode_origin(&own_origin));
    return object;
}

static json_t *encode_causes(const struct explanation *explanation)
{
    json_t *causes = json_array();
    for (guint i = 0; i < explanation->causes->len; i++) {
        const struct cause *cause = &g_array_index(explanation->causes, struct cause, i);
        json_t *object = encode_cause(explanation->composed->list, cause);
        /* Only running code has related origins. They are those of the sentences about the cause. */
        if (cause->origin.kind == ORIGIN_CODE || cause->origin.kind == ORIGIN_TYPE) {
            struct explanation_writer writer = explanation_writer_create(explanation, CHARSET_UTF8);
            write_cause(&writer, cause);
            add_related_origins(object, &writer);
            text_document_destroy(explanation_writer_finish(&writer));
        }
        json_array_append_new(causes, object);
    }
    return causes;
}

static void add_note_details(json_t *object, const struct render_list *list, const struct note *note)
{
    if (note->kind == NOTE_MASKED_BY || (note->kind == NOTE_MASK && note->is_primary))
        encode_set_field(object, "pixels", json_integer(note->pixel_count));
    if (note->kind == NOTE_MASK && note->is_primary) {
        json_t *affected = json_array();
        for (size_t i = 0; i < note->related_count; i++)
            json_array_append_new(affected, encode_sprite(list, note->related[i]));
        encode_set_field(object, "affects", affected);
    }
    if (note->kind == NOTE_MASKED_BY)
        encode_set_field(object, "via", encode_sprite(list, note->reader));
    if (note->blocker_status != BLOCKER_CORRECT)
        encode_set_field(object, "blocker",
                         encode_string(note->blocker_status == BLOCKER_MISSING ? "missing" : "misplaced"));
    if (note->kind == NOTE_DECIDING_FLAG)
        encode_set_field(object, "flag", encode_string(note->flag->name));
    if (note->kind == NOTE_BLOCKER_SETTING)
        encode_set_field(object, "origin", encode_origin(note->origin));
    if (note->kind == NOTE_OTHER_ICON)
        encode_set_field(object, "suggest", encode_string(note->text));
}

static json_t *encode_note(const struct explanation *explanation, const struct note *note)
{
    struct explanation_writer writer = explanation_writer_create(explanation, CHARSET_UTF8);
    write_note(&writer, note);
    const struct document_line *line = writer.document->lines->pdata[0];

    json_t *object = json_object();
    encode_set_field(object, "note", encode_string(note->name ? note->name : NOTE_NAMES[note->kind]));
    if (note->kind == NOTE_DIMMED || note->kind == NOTE_TINTED || note->kind == NOTE_UNSORTED ||
        (note->kind >= NOTE_MASK && note->kind <= NOTE_ABOVE_LIGHTING && note->other != NO_SPRITE)) {
        encode_set_field(object, "by", encode_sprite(explanation->composed->list, note->other));
        encode_set_field(object, "origin", encode_origin(&line->origin));
    }
    add_note_details(object, explanation->composed->list, note);
    encode_set_field(object, "text", encode_string(line->styled.text->str));
    add_related_origins(object, &writer);
    text_document_destroy(explanation_writer_finish(&writer));
    return object;
}

static json_t *encode_notes(const struct explanation *explanation)
{
    json_t *notes = json_array();
    for (guint i = 0; i < explanation->notes->len; i++)
        json_array_append_new(notes, encode_note(explanation, &g_array_index(explanation->notes, struct note, i)));
    return notes;
}

static json_t *encode_occluded_sprites(const struct explanation *explanation)
{
    json_t *array = json_array();
    for (guint i = 0; i < explanation->occluded_sprites->len; i++) {
        const struct occluded_sprite *occluded =
            &g_array_index(explanation->occluded_sprites, struct occluded_sprite, i);
        json_t *object = json_object();
        encode_set_field(object, "id", encode_sprite(explanation->composed->list, occluded->sprite));
        encode_set_field(object, "pixels", json_integer(occluded->pixel_count));
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *encode_part(struct composed_frame *composed, sprite_id part)
{
    const enum verdict_kind verdict = composed_frame_get_verdict(composed, part).kind;
    json_t *object = json_object();
    encode_set_field(object, "id", encode_sprite(composed->list, part));
    encode_set_field(object, "verdict", encode_string(verdict_get_name(verdict)));
    if (verdict != VERDICT_VISIBLE)
        encode_set_field(object, "cause",
                         encode_string(cause_get_name(composed_frame_get_main_cause(composed, part).kind)));
    return object;
}

static json_t *encode_parts(const struct explanation *explanation)
{
    json_t *parts = json_array();
    if (explanation->path.component != COMPONENT_ALL)
        return parts;
    const sprite_id end = explanation->composed->list->sprites[explanation->subject].subtree_end;
    for (sprite_id part = explanation->subject + 1; part < end; part++)
        json_array_append_new(parts, encode_part(explanation->composed, part));
    return parts;
}

json_t *why_create_json(const struct explanation *explanation)
{
    json_t *object = json_object();
    encode_set_field(object, "frame", json_integer(explanation->composed->world.frame));
    encode_set_field(object, "id", encode_appearance_path(&explanation->composed->world, &explanation->path));
    encode_set_field(object, "verdict", encode_string(verdict_get_name(explanation->verdict.kind)));
    encode_set_field(object, "total", json_integer(explanation->verdict.total));
    encode_set_field(object, "shown", json_integer(explanation->verdict.visible));
    encode_set_field(object, "causes", encode_causes(explanation));
    encode_set_field(object, "notes", encode_notes(explanation));
    encode_set_field(object, "covers", encode_occluded_sprites(explanation));
    encode_set_field(object, "parts", encode_parts(explanation));
    return object;
}
