#include "tui/report/why/fix_report.h"

#include "tui/report/json_encode.h"

#include "tui/report/text/sprite_label.h"
#include "tui/report/text/value_format.h"
#include <inttypes.h>
#include <string.h>

enum { MAX_LISTED_HIDDEN = 3 };

static void append_fix_result(struct styled_text *styled, const struct verdict *verdict)
{
    if (verdict->kind == VERDICT_VISIBLE)
        styled_text_append(styled, TEXT_ROLE_VISIBLE, "all of it");
    else
        styled_text_printf(styled, TEXT_ROLE_PARTIAL, "%" PRId64 " of its %" PRId64 " pixels", verdict->visible,
                           verdict->total);
}

/* Appends `text`, whose first `id_length` bytes may be an id. In CHARSET_PANE, a label replaces the id. */
static void append_text_with_id(struct styled_text *styled, enum text_role role, const struct explanation *explanation,
                                const char *text, size_t id_length)
{
    const struct world *world = &explanation->composed->world;
    g_autofree char *id = g_strndup(text, id_length);
    struct appearance_path path;
    if (styled->charset == CHARSET_PANE && world->traits.has_spatial_index &&
        world_find_sprite(world, id, &path, nullptr)) {
        struct sprite_label label = sprite_label_create(world, &path);
        if (label.short_id && path.atom == explanation->path.atom)
            g_clear_pointer(&label.owner, g_free);
        sprite_label_append_name(&label, styled, role);
        if (path.atom != explanation->path.atom)
            sprite_label_append_id(&label, styled);
        sprite_label_clear(&label);
        text += id_length;
    }
    styled_text_append(styled, role, text);
}

static void append_hidden_sprites(struct styled_text *styled, const struct explanation *explanation,
                                  const struct fix *fix)
{
    const size_t listed_count = MIN(fix->hidden_count, MAX_LISTED_HIDDEN);
    const size_t unlisted_count = fix->hidden_count - listed_count;
    styled_text_append(styled, TEXT_ROLE_DEFAULT,
                       !listed_count          ? ""
                       : fix->edit_count == 1 ? ", but hides "
                                              : ", but hide ");
    for (size_t i = 0; i < listed_count; i++) {
        styled_text_append(styled, TEXT_ROLE_DEFAULT, get_list_separator(i, listed_count + (unlisted_count > 0)));
        append_text_with_id(styled, TEXT_ROLE_NAME, explanation, fix->hidden_ids[i], strlen(fix->hidden_ids[i]));
    }
    if (unlisted_count)
        styled_text_printf(styled, TEXT_ROLE_DEFAULT, " and %zu more", unlisted_count);
}

void fix_report_append_lines(struct text_document *document, const struct explanation *explanation,
                             const struct fix_list *fixes)
{
    for (size_t i = 0; i < fixes->count; i++) {
        const struct fix *fix = &fixes->items[i];
        struct document_line *line = text_document_add_line(document, 0);
        struct styled_text *styled = &line->styled;
        line->origin = fix->edits[0].origin;
        styled_text_printf(styled, TEXT_ROLE_VISIBLE, "Fix %zu: ", i + 1);
        for (size_t j = 0; j < fix->edit_count; j++) {
            styled_text_append(styled, TEXT_ROLE_DEFAULT, get_list_separator(j, fix->edit_count));
            if (fix->edits[j].description)
                styled_text_append(styled, TEXT_ROLE_VALUE, fix->edits[j].description);
            else
                append_text_with_id(styled, TEXT_ROLE_VALUE, explanation, fix->edits[j].text,
                                    strcspn(fix->edits[j].text, "."));
            if (g_str_has_suffix(fix->edits[j].text, ".stopped=false"))
                styled_text_append(styled, TEXT_ROLE_DEFAULT, " (start.update)");
        }
        styled_text_append(styled, TEXT_ROLE_DEFAULT, fix->edit_count == 1 ? " shows " : " show ");
        append_fix_result(styled, &fix->verdict);
        append_hidden_sprites(styled, explanation, fix);
        styled_text_append(styled, TEXT_ROLE_DEFAULT, ".");
    }
}

static json_t *encode_fix(const struct fix *fix)
{
    json_t *edits = json_array(), *origins = json_array(), *hides = json_array();
    for (size_t i = 0; i < fix->edit_count; i++) {
        json_array_append_new(edits, encode_string(fix->edits[i].text));
        json_array_append_new(origins, encode_origin(&fix->edits[i].origin));
    }
    for (size_t i = 0; i < fix->hidden_count; i++)
        json_array_append_new(hides, encode_string(fix->hidden_ids[i]));
    json_t *object = json_object();
    encode_set_field(object, "set", edits);
    encode_set_field(object, "verdict", encode_string(verdict_get_name(fix->verdict.kind)));
    encode_set_field(object, "total", json_integer(fix->verdict.total));
    encode_set_field(object, "shown", json_integer(fix->verdict.visible));
    encode_set_field(object, "hides", hides);
    encode_set_field(object, "origins", origins);
    return object;
}

json_t *fix_report_create_json(const struct fix_list *fixes)
{
    json_t *array = json_array();
    for (size_t i = 0; i < fixes->count; i++)
        json_array_append_new(array, encode_fix(&fixes->items[i]));
    return array;
}
