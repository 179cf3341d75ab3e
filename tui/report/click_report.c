#include "tui/report/click_report.h"

#include "engine/explain/hit_test.h"
#include "engine/render_list/sprite_lookup.h"
#include "tui/report/json_encode.h"
#include "tui/report/text/value_format.h"

enum { MAX_LISTED_MISSES = 8 };

static struct origin get_miss_origin(const struct render_list *list, const struct hit_miss *miss)
{
    static const enum var vars[] = {[HIT_MISS_MOUSE_OPACITY] = VAR_MOUSE_OPACITY,
                                    [HIT_MISS_TRANSPARENT] = VAR_NONE,
                                    [HIT_MISS_MASKED] = VAR_FILTERS};
    return render_list_get_origin(list, miss->cause_sprite, vars[miss->reason]);
}

static void append_origin(struct document_line *line, struct origin origin)
{
    line->origin = origin;
    styled_text_append(&line->styled, TEXT_ROLE_DEFAULT, " (");
    append_styled_origin(&line->styled, TEXT_ROLE_ORIGIN, &origin);
    styled_text_append(&line->styled, TEXT_ROLE_DEFAULT, ")");
}

static void write_target(struct document_line *line, const struct render_list *list, const struct hit_test *test)
{
    struct styled_text *text = &line->styled;
    line->sprite = test->target;
    styled_text_append(text, TEXT_ROLE_DEFAULT, "A click here reaches ");
    if (test->target == NO_SPRITE) {
        styled_text_append(text, TEXT_ROLE_DEFAULT, "nothing.");
        return;
    }
    append_sprite_label(text, list, test->target);
    if (test->sprite != test->target) {
        styled_text_append(text, TEXT_ROLE_DEFAULT, ", through ");
        append_sprite_id(text, TEXT_ROLE_NAME, list, test->sprite);
    }
    if (list->sprites[test->target].appearance->mouse_opacity == MOUSE_ICON_BOX) {
        styled_text_append(text, TEXT_ROLE_DEFAULT, "; with mouse_opacity 2");
        append_origin(line, render_list_get_origin(list, test->target, VAR_MOUSE_OPACITY));
        styled_text_append(text, TEXT_ROLE_DEFAULT, " its transparent pixels count too");
    }
    styled_text_append(text, TEXT_ROLE_DEFAULT, ".");
}

static void write_miss(struct document_line *line, const struct render_list *list, const struct hit_miss *miss)
{
    static const char *const reasons[] = {[HIT_MISS_MOUSE_OPACITY] = " has mouse_opacity 0",
                                          [HIT_MISS_TRANSPARENT] = " is transparent here",
                                          [HIT_MISS_MASKED] = " has an alpha filter that removes this pixel"};
    struct styled_text *text = &line->styled;
    line->sprite = miss->sprite;
    append_sprite_label(text, list, miss->sprite);
    if (miss->cause_sprite != miss->sprite) {
        const bool is_master = list->sprites[miss->cause_sprite].removal_cause == CAUSE_PLANE_MASTER;
        styled_text_append(text, TEXT_ROLE_DEFAULT, is_master ? " is skipped: the plane master " : " is skipped: ");
        append_sprite_id(text, TEXT_ROLE_NAME, list, miss->cause_sprite);
    }
    styled_text_append(text, TEXT_ROLE_DEFAULT, reasons[miss->reason]);
    append_origin(line, get_miss_origin(list, miss));
    styled_text_append(text, TEXT_ROLE_DEFAULT, ".");
}

struct text_document *click_report_create_document(const struct composed_frame *composed, struct point pixel,
                                                   enum charset charset)
{
    struct text_document *document = text_document_create(charset);
    if (!list_has_byond_rules(composed->list) || !world_supports_var(&composed->world, VAR_MOUSE_OPACITY))
        return document;
    struct hit_test test = hit_test_create(composed, pixel);
    write_target(text_document_add_line(document, 0), composed->list, &test);
    for (guint i = 0; i < MIN(test.misses->len, MAX_LISTED_MISSES); i++)
        write_miss(text_document_add_line(document, 1), composed->list,
                   &g_array_index(test.misses, struct hit_miss, i));
    if (test.misses->len > MAX_LISTED_MISSES)
        styled_text_printf(&text_document_add_line(document, 1)->styled, TEXT_ROLE_DEFAULT,
                           "It passes through %u more.", test.misses->len - MAX_LISTED_MISSES);
    hit_test_destroy(&test);
    return document;
}

json_t *click_report_create_json(const struct composed_frame *composed, struct point pixel)
{
    const struct render_list *list = composed->list;
    struct hit_test test = hit_test_create(composed, pixel);
    json_t *skipped = json_array();
    for (guint i = 0; i < test.misses->len; i++) {
        const struct hit_miss *miss = &g_array_index(test.misses, struct hit_miss, i);
        const struct origin origin = get_miss_origin(list, miss);
        json_t *entry = json_object();
        encode_set_field(entry, "id", encode_sprite(list, miss->sprite));
        encode_set_field(entry, "reason", encode_string(hit_miss_reason_get_name(miss->reason)));
        encode_set_field(entry, "by", encode_sprite(list, miss->cause_sprite));
        encode_set_field(entry, "origin", encode_origin(&origin));
        json_array_append_new(skipped, entry);
    }
    json_t *object = json_object();
    encode_set_field(object, "id", encode_sprite(list, test.target));
    encode_set_field(object, "sprite", encode_sprite(list, test.sprite));
    encode_set_field(object, "skipped", skipped);
    hit_test_destroy(&test);
    return object;
}
