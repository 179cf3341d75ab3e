#include "engine/explain/coverage/pass_usage.h"
#include "tui/report/text/value_format.h"
#include "tui/report/why/explanation_writer.h"
#include "tui/report/why/fix_report.h"
#include "tui/report/why/why_report.h"

#include <inttypes.h>

static const char *format_verdict(struct explanation_writer *writer)
{
    const struct explanation *explanation = writer->explanation;
    const enum verdict_kind kind = explanation->verdict.kind;
    const char *verdict_text = kind == VERDICT_PARTIAL ? "partly hidden" : verdict_get_name(kind);
    return format_fragment(writer, "%s is %s%s", format_subject(writer),
                           format_styled(writer, verdict_get_text_role(kind), verdict_text),
                           explanation->instance_count > 1 && explanation->verdict.total > 0
                               ? format_fragment(writer, ", over its %u copies", explanation->instance_count)
                               : "");
}

static void write_sort_keys(struct explanation_writer *writer)
{
    const sprite_id subject = writer->explanation->subject;
    const struct root_sprite *root = &writer->list->roots[writer->list->sprites[subject].root];
    if (writer->list->world->traits.has_draw_calls) {
        write_sentence(writer, "it is drawn by %s.", format_var_origin(writer, subject, VAR_NONE));
        return;
    }
    if (writer->list->world->traits.has_draw_passes) {
        write_sentence(writer, "it is drawn with %s.", format_sort_key(writer, subject, VAR_PRIORITY));
        return;
    }
    write_sentence(writer, "it is drawn on %s, at %s%s.", format_sort_key(writer, subject, VAR_PLANE),
                   format_sort_key(writer, subject, VAR_LAYER),
                   root->priority == PRIORITY_NONE
                       ? ""
                       : format_fragment(writer, ", with %s", format_sort_key(writer, subject, VAR_PRIORITY)));
}

static bool is_picture_cause(const struct cause *cause)
{
    return cause->kind == CAUSE_PRIORITY && cause->is_from_background;
}

/* Returns `causes`, with those that blame the picture's priority merged into the first of them.
 * Causes under a control line are merged separately, and `merged_counts` is indexed by that flag.
 * Free with g_array_unref. */
static GArray *merge_picture_causes(const GArray *causes, guint merged_counts[static 2])
{
    GArray *merged = g_array_new(FALSE, FALSE, sizeof(struct cause));
    guint first_indices[] = {G_MAXUINT, G_MAXUINT};
    for (guint i = 0; i < causes->len; i++) {
        const struct cause *cause = &g_array_index(causes, struct cause, i);
        guint *first_index = &first_indices[cause->is_under_control_line];
        if (is_picture_cause(cause) && *first_index < merged->len) {
            g_array_index(merged, struct cause, *first_index).pixel_count += cause->pixel_count;
            merged_counts[cause->is_under_control_line]++;
            continue;
        }
        *first_index = is_picture_cause(cause) ? merged->len : *first_index;
        g_array_append_val(merged, *cause);
    }
    return merged;
}

static bool has_no_effect(const struct explanation *explanation)
{
    for (guint i = 0; i < explanation->notes->len; i++)
        if (g_array_index(explanation->notes, struct note, i).kind == NOTE_NO_EFFECT)
            return true;
    return false;
}

static void write_verdict(struct explanation_writer *writer, guint cause_count, bool are_fixes_next)
{
    const struct verdict *verdict = &writer->explanation->verdict;
    const char *prefix = format_verdict(writer);
    if (verdict->kind == VERDICT_VISIBLE && has_no_effect(writer->explanation)) {
        write_sentence(writer, "%s: nothing hides it, but it changes no pixel.", prefix);
        write_sort_keys(writer);
    } else if (verdict->kind == VERDICT_VISIBLE) {
        write_sentence(writer, "%s: %s.", prefix,
                       verdict->total == 1
                           ? "its one pixel shows"
                           : format_fragment(writer, "all %" PRId64 " of its pixels show", verdict->total));
        write_sort_keys(writer);
    } else if (verdict->kind == VERDICT_PARTIAL) {
        write_sentence(writer, "%s: %" PRId64 " of its %" PRId64 " pixels show%s (%d%%).", prefix, verdict->visible,
                       verdict->total, verdict->visible == 1 ? "s" : "",
                       compute_percentage(verdict->visible, verdict->total));
    } else if (are_fixes_next) {
        write_sentence(writer, "%s.", prefix);
    } else if (cause_count == 1) {
        writer->prefix = format_fragment(writer, "%s: ", prefix);
    } else if (cause_count == 0) {
        write_sentence(writer, "%s: it has nothing to draw.", prefix);
    } else {
        write_sentence(writer, "%s, for %u reasons.", prefix, cause_count);
    }
}

static void write_occluded_sprites(struct explanation_writer *writer)
{
    enum { MAX_LISTED = 4 };
    const GArray *occluded_sprites = writer->explanation->occluded_sprites;
    const char *names = "";
    for (guint i = 0; i < MIN(occluded_sprites->len, MAX_LISTED); i++) {
        const struct occluded_sprite *occluded = &g_array_index(occluded_sprites, struct occluded_sprite, i);
        names = format_fragment(writer, "%s%s%s (%" PRId64 "%s)", names, get_list_separator(i, occluded_sprites->len),
                                format_sprite_name(writer, occluded->sprite), occluded->pixel_count,
                                i > 0                        ? ""
                                : occluded->pixel_count == 1 ? " pixel"
                                                             : " pixels");
    }
    writer->sprite = NO_SPRITE;
    writer->origin = (struct origin){.kind = ORIGIN_DEFAULT};
    write_sentence(writer, "it covers %s%s.", names,
                   occluded_sprites->len > MAX_LISTED
                       ? format_fragment(writer, " and %u more", occluded_sprites->len - MAX_LISTED)
                       : "");
}

static void write_omitted_count(struct explanation_writer *writer, guint count)
{
    writer->sprite = NO_SPRITE;
    writer->origin = (struct origin){.kind = ORIGIN_DEFAULT};
    writer->indent = 0;
    write_sentence(writer, "`spritescope why` lists %u more reason%s.", count, count == 1 ? "" : "s");
}

static void write_merged_count(struct explanation_writer *writer, guint count)
{
    writer->indent++;
    write_sentence(writer, "that hides the most; %u other command%s hid the rest (see --json).", count,
                   count == 1 ? "" : "s");
    writer->indent--;
}

/* Lists the lines behind the origins that have been cited since the last call. `written_count` is the number that are
 * already listed. */
static void write_related_origins(struct explanation_writer *writer, guint *written_count)
{
    for (; *written_count < writer->related_origins->len; ++*written_count) {
        writer->origin = *(const struct origin *)writer->related_origins->pdata[*written_count];
        writer->origin.related = nullptr;
        writer->indent = 1;
        write_sentence(writer, "see %s.", format_origin(writer, &writer->origin));
        writer->indent = 0;
    }
}

static bool is_relay_tint(const struct explanation_writer *writer, const struct note *note)
{
    return (note->kind == NOTE_DIMMED || note->kind == NOTE_TINTED) && note->other != NO_SPRITE &&
           sprite_is_plane_relay(writer->list, note->other);
}

/* Writes one note that names `parts`, an array of sprite_id. */
static void write_removed_parts(struct explanation_writer *writer, const GArray *parts)
{
    enum { MAX_LISTED = 8 };
    const guint listed_count = MIN(parts->len, MAX_LISTED);
    const char *names = "";
    for (guint i = 0; i < listed_count; i++)
        names = format_fragment(writer, "%s%s%s", names, get_list_separator(i, parts->len),
                                format_sprite_name(writer, g_array_index(parts, sprite_id, i)));
    writer->prefix = format_styled(writer, TEXT_ROLE_NOTE, "Note: ");
    writer->sprite = g_array_index(parts, sprite_id, 0);
    writer->origin = (struct origin){};
    write_sentence(writer, "an icon is also missing for %s%s.", names,
                   parts->len > listed_count ? format_fragment(writer, " and %u more", parts->len - listed_count) : "");
}

static bool has_missing_icon(const struct explanation_writer *writer, const struct note *note)
{
    return note->kind == NOTE_REMOVED_DESCENDANT &&
           writer->list->sprites[note->sprite].removal_cause == CAUSE_MISSING_ICON;
}

/* Lighting reaches a sprite through many relays, and a mob has many overlays, so the notes about several relays are
 * merged into one, as are those about missing icons after the first. */
static void write_notes(struct explanation_writer *writer, guint *related_count)
{
    const GArray *notes = writer->explanation->notes;
    guint relay_count = 0;
    for (guint i = 0; i < notes->len; i++)
        relay_count += is_relay_tint(writer, &g_array_index(notes, struct note, i));
    bool is_relay_written = false, is_missing_icon_written = false;
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(sprite_id));
    for (guint i = 0; i < notes->len; i++) {
        const struct note *note = &g_array_index(notes, struct note, i);
        const bool is_relay = is_relay_tint(writer, note);
        const bool is_merged_part = is_missing_icon_written && has_missing_icon(writer, note);
        is_missing_icon_written |= has_missing_icon(writer, note);
        if (is_merged_part)
            g_array_append_val(parts, note->sprite);
        if (is_merged_part || (is_relay && is_relay_written))
            continue;
        writer->prefix = format_styled(writer, TEXT_ROLE_NOTE, "Note: ");
        if (is_relay && relay_count > 2) {
            writer->sprite = note->other;
            writer->origin = (struct origin){};
            write_sentence(writer, "plane relays dim or tint it in %u ways (see --json).", relay_count);
            is_relay_written = true;
        } else {
            write_note(writer, note);
        }
        if (is_relay)
            g_ptr_array_set_size(writer->related_origins, (gint)*related_count);
        write_related_origins(writer, related_count);
    }
    if (parts->len > 0)
        write_removed_parts(writer, parts);
}

struct text_document *why_create_document(const struct explanation *explanation, const struct fix_list *fixes,
                                          guint max_causes, enum charset charset)
{
    struct explanation_writer writer = explanation_writer_create(explanation, charset);
    guint merged_counts[2] = {}, related_count = 0;
    g_autoptr(GArray) causes = merge_picture_causes(explanation->causes, merged_counts);
    const bool are_fixes_first = merged_counts[0] + merged_counts[1] > 0;
    write_verdict(&writer, causes->len, are_fixes_first);
    if (fixes && are_fixes_first)
        fix_report_append_lines(writer.document, explanation, fixes);
    for (guint i = 0; i < MIN(causes->len, max_causes); i++) {
        const struct cause *cause = &g_array_index(causes, struct cause, i);
        write_cause(&writer, cause);
        if (is_picture_cause(cause) && merged_counts[cause->is_under_control_line] > 0)
            write_merged_count(&writer, merged_counts[cause->is_under_control_line]);
        write_related_origins(&writer, &related_count);
    }
    write_related_origins(&writer, &related_count);
    if (causes->len > max_causes)
        write_omitted_count(&writer, causes->len - max_causes);
    if (fixes && !are_fixes_first)
        fix_report_append_lines(writer.document, explanation, fixes);
    if (explanation->verdict.visible > 0 && explanation->occluded_sprites->len > 0)
        write_occluded_sprites(&writer);
    write_notes(&writer, &related_count);
    return explanation_writer_finish(&writer);
}
