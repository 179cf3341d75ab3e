#include "tui/report/check_report.h"

#include "engine/base/path.h"
#include "engine/base/text.h"
#include "engine/render_list/sprite_lookup.h"
#include "tui/report/json_encode.h"
#include "tui/report/why/explanation_writer.h"

#include <string.h>

const char *source_get_display_path(const struct source *source, const char *file)
{
    g_autofree char *directory = g_canonicalize_filename(source->directory ? source->directory : ".", nullptr);
    const bool is_source = !file || (strcmp(file, source->path) == 0 && !source->map_file_name);
    g_autofree char *absolute =
        g_canonicalize_filename(is_source ? source->path : file, is_source ? nullptr : directory);
    g_autofree char *relative = path_make_relative(absolute, ".");
    const bool is_outside_directory = g_path_is_absolute(source->path) && g_str_has_prefix(relative, "../");
    return intern_string(source->pool, is_outside_directory ? absolute : relative);
}

/* Running code adds most overlays in shared procs, so a finding is located by its cause: for missing art, by the var
 * that the value was copied from, and for a covered sprite, by its own value of the deciding var. */
static struct source_location locate_in_code(const struct finding *finding, const struct render_list *list)
{
    const struct origin subject_origin = cause_get_subject_origin(&finding->cause, list);
    const struct origin *origin = subject_origin.location.file ? &subject_origin : &finding->cause.origin;
    const bool is_missing_art = finding->kind == CAUSE_MISSING_ICON || finding->kind == CAUSE_MISSING_STATE;
    for (const struct origin *related = origin->related; related && is_missing_art; related = related->related)
        if (related->detail)
            origin = related;
    return origin->kind == ORIGIN_CODE || origin->kind == ORIGIN_TYPE ? origin->location : (struct source_location){};
}

struct source_location finding_get_location(struct path_cache *cache, const struct composed_frame *composed,
                                            const struct finding *finding)
{
    struct source_location location = finding->problem.at;
    struct origin declaration = {};
    for (sprite_id id = finding->sprite; id != NO_SPRITE && !declaration.location.file;
         id = composed->list->sprites[id].parent)
        declaration = render_list_get_origin(composed->list, id, VAR_NONE);
    if (!location.file && (declaration.kind == ORIGIN_CODE || !declaration.location.file))
        location = locate_in_code(finding, composed ? composed->list : nullptr);
    if (!location.file)
        location = declaration.location;
    if (!cache->path || cache->file != location.file)
        *cache =
            (struct path_cache){cache->source, location.file, source_get_display_path(cache->source, location.file)};
    location.file = cache->path;
    return location;
}

static void write_group_count(struct explanation_writer *writer, const struct finding *finding)
{
    const uint32_t other_count = finding->count - 1;
    if (finding->tile_count > 1)
        write_sentence(writer, "its map key has this finding on %u tiles.", finding->tile_count);
    if (other_count > 0 && (finding->kind == CAUSE_MISSING_ICON || finding->kind == CAUSE_MISSING_STATE))
        write_sentence(writer, "the same goes for %u more atom%s %s.", other_count, other_count == 1 ? "" : "s",
                       finding->kind == CAUSE_MISSING_ICON ? "with that icon" : "of this type");
    else if (other_count > 0 && finding->tile_count == 0 && finding->verdict.total > 0)
        write_sentence(writer, "the same goes for %u more sprite%s drawn like it.", other_count,
                       other_count == 1 ? "" : "s");
}

static void write_finding(struct explanation_writer *writer, const struct finding *finding, const char *prefix)
{
    const char *subject = format_subject(writer);
    writer->prefix = prefix;
    writer->sprite = finding->cause_sprite;
    if (finding->kind == FINDING_DUPLICATE) {
        const uint32_t copy_count = finding->count / MAX(finding->tile_count, 1) + 1;
        write_sentence(writer, "%s is on its tile %s, with the same vars.",
                       format_sprite_name(writer, finding->cause_sprite),
                       copy_count == 2 ? "twice" : format_fragment(writer, "%u times", copy_count));
    } else if (finding->kind == FINDING_TIE) {
        write_sentence(writer, "%s overlaps %s, and both have %s and %s, so BYOND may draw either on top.", subject,
                       format_sprite_name(writer, finding->cause_sprite),
                       format_sort_key(writer, finding->sprite, VAR_PLANE),
                       format_sort_key(writer, finding->sprite, VAR_LAYER));
    } else if (finding->cycle) {
        write_sentence(writer, "%s is one of %u sprites that no order satisfies, so BYOND may flicker between orders.",
                       subject, finding->cycle->members.count);
        write_cycle_edges(writer, finding->cycle);
    } else if (finding->unavailable_source) {
        write_sentence(
            writer, "%s has a filter (%s) that does nothing: its render source %s %s.", subject,
            format_origin(writer, &finding->cause.origin), format_quoted(writer, finding->unavailable_source),
            finding->kind == CAUSE_CYCLE ? "depends on the filter's own outcome" : "is no sprite's render_target");
    } else {
        const char *outcome = cause_is_per_pixel(finding->cause.kind) ? "is hidden" : "draws nothing";
        if (finding->kind == CAUSE_MISSING_STATE && writer->list->sprites[finding->sprite].uses_fallback_state)
            outcome = "draws the unnamed state";
        writer->prefix = format_fragment(writer, "%s%s %s: ", prefix, subject, outcome);
        write_cause(writer, &finding->cause);
    }
    write_group_count(writer, finding);
}

static const char *format_heading(struct explanation_writer *writer, const struct finding *finding,
                                  const struct source_location *location)
{
    g_autoptr(GString) prefix = g_string_new(nullptr);
    source_location_append_prefix(prefix, *location);
    return format_fragment(writer, "%s%s: ", format_styled(writer, TEXT_ROLE_ORIGIN, prefix->str),
                           format_styled(writer, TEXT_ROLE_HIDDEN, finding_kind_get_name(finding->kind)));
}

static struct text_document *describe_problem(const struct render_list *list, const struct finding *finding,
                                              const struct source_location *location, enum charset charset)
{
    struct text_document *document = text_document_create(charset);
    struct styled_text *line = &text_document_add_line(document, 0)->styled;
    g_autoptr(GString) text = g_string_new(nullptr);
    if (location) {
        source_location_append_prefix(text, *location);
        styled_text_append(line, TEXT_ROLE_ORIGIN, text->str);
        styled_text_append(line, TEXT_ROLE_HIDDEN, finding_kind_get_name(finding->kind));
        styled_text_append(line, TEXT_ROLE_DEFAULT, ": ");
    }
    styled_text_printf(line, TEXT_ROLE_DEFAULT, "%s%s", finding->problem.message,
                       g_str_has_suffix(finding->problem.message, "?") ? "" : ".");
    if (finding->sprite == NO_SPRITE)
        return document;
    line = &text_document_add_line(document, 1)->styled;
    render_list_format_id(list, finding->sprite, g_string_truncate(text, 0));
    styled_text_append(line, TEXT_ROLE_DEFAULT, "It affects ");
    styled_text_append(line, TEXT_ROLE_NAME, text->str);
    if (finding->count > 1)
        styled_text_printf(line, TEXT_ROLE_DEFAULT, " and %u more", finding->count - 1);
    styled_text_append(line, TEXT_ROLE_DEFAULT, ".");
    return document;
}

/* Returns the bounding box of the drawable icons of `sprite` and its descendants. */
static struct rect compute_icon_bounds(const struct render_list *list, sprite_id sprite)
{
    struct rect box = {};
    for (sprite_id id = sprite; id < list->sprites[sprite].subtree_end; id++)
        if (list->sprites[id].removal_cause == CAUSE_NONE)
            box = rect_union(box, list->sprites[id].box);
    return box;
}

struct text_document *finding_create_document(struct composed_frame *composed, const struct finding *finding,
                                              const struct source_location *location, enum charset charset)
{
    if (finding->problem.message)
        return describe_problem(composed->list, finding, location, charset);
    /* Fill in only the fields that the sentences need; a complete explanation would rebuild the
     * render list. */
    struct explanation explanation = {.composed = composed,
                                      .subject = finding->sprite,
                                      .instance_count = 1,
                                      .verdict = finding->verdict,
                                      .box = compute_icon_bounds(composed->list, finding->sprite)};
    render_list_get_path(composed->list, finding->sprite, &explanation.path);
    struct explanation_writer writer = explanation_writer_create(&explanation, charset);
    write_finding(&writer, finding, location ? format_heading(&writer, finding, location) : "");
    struct text_document *document = explanation_writer_finish(&writer);
    for (guint i = 1; i < document->lines->len; i++)
        ((struct document_line *)document->lines->pdata[i])->indent = 1;
    return document;
}

json_t *finding_to_json(const struct composed_frame *composed, const struct finding *finding,
                        const struct source_location *location)
{
    const struct cause *cause = &finding->cause;
    json_t *object = json_object();
    encode_set_field(object, "id",
                     finding->sprite == NO_SPRITE ? encode_string(finding->problem.subject)
                                                  : encode_sprite(composed->list, finding->sprite));
    encode_set_field(object, "cause", encode_string(finding_kind_get_name(finding->kind)));
    encode_set_field(object, "by",
                     cause->is_from_background ? encode_string("picture")
                                               : encode_sprite(composed->list, finding->cause_sprite));
    if (cause->kind == CAUSE_COVERED)
        encode_set_field(object, "rule", encode_string(sort_rule_get_name(cause->comparison.rule)));
    if (cause->suggestion)
        encode_set_field(object, "suggest", encode_string(cause->suggestion));
    const struct load_problem *problem = &finding->problem;
    if (problem->message)
        encode_set_field(object, "message", encode_string(problem->message));
    const struct origin problem_origin = {.location = problem->at, .kind = ORIGIN_FILE};
    encode_set_field(object, "origin", encode_origin(problem->at.file ? &problem_origin : &cause->origin));
    encode_set_field(object, "count", json_integer(finding->count));
    if (finding->tile_count > 0)
        encode_set_field(object, "tiles", json_integer(finding->tile_count));
    encode_set_field(object, "file", encode_string(location->file));
    encode_set_field(object, "line", location->line ? json_integer(location->line) : json_null());
    return object;
}

/* The runner decodes %25, %0D and %0A in a message, and also %3A and %2C in a property. */
static void append_escaped(GString *out, const char *text, const char *reserved_characters)
{
    for (; *text; text++)
        if (strchr(reserved_characters, *text))
            g_string_append_printf(out, "%%%02X", (unsigned)*text);
        else
            g_string_append_c(out, *text);
}

static void append_property(GString *out, const char *name, const char *text)
{
    g_autofree char *printable = text_escape_unprintable(text);
    g_string_append_printf(out, "%s=", name);
    append_escaped(out, printable, "%:,");
}

char *github_format_annotation(bool is_error, const struct source_location *location, const char *title,
                               const char *message)
{
    GString *out = g_string_new(is_error ? "::error " : "::warning ");
    if (location) {
        append_property(out, "file", location->file);
        g_string_append_c(out, ',');
    }
    if (location && location->line)
        g_string_append_printf(out, "line=%u,", location->line);
    append_property(out, "title", title);
    append_escaped(g_string_append(out, "::"), message, "%\r\n");
    return g_string_free(out, false);
}

char *finding_format_annotation(struct composed_frame *composed, const struct finding *finding,
                                const struct source_location *location, bool is_error)
{
    struct text_document *document = finding_create_document(composed, finding, nullptr, CHARSET_UTF8);
    g_autoptr(GString) message = g_string_new(nullptr);
    for (guint i = 0; i < document->lines->len; i++) {
        const struct document_line *line = document->lines->pdata[i];
        g_string_append_printf(message, "%s%s", i ? "\n" : "", line->styled.text->str);
    }
    text_document_destroy(document);
    return github_format_annotation(is_error, location, finding_kind_get_name(finding->kind), message->str);
}

char *format_document_text(const struct text_document *document)
{
    GString *text = g_string_new(nullptr);
    for (guint i = 0; i < document->lines->len; i++) {
        const struct document_line *line = document->lines->pdata[i];
        g_string_append_printf(text, "%*s%s\n", 2 * line->indent, "", line->styled.text->str);
    }
    return g_string_free(text, false);
}
