#include "tui/report/why/order_report.h"

#include "tui/report/json_encode.h"
#include "tui/report/why/explanation_writer.h"

#include <inttypes.h>

static void write_not_drawn_note(struct explanation_writer *writer, const struct order_comparison *comparison,
                                 sprite_id sprite)
{
    if (composed_frame_get_verdict(comparison->explanation->composed, sprite).total > 0)
        return;
    const struct cause cause = composed_frame_get_main_cause(comparison->explanation->composed, sprite);
    writer->prefix = format_styled(writer, TEXT_ROLE_NOTE, "Note: ");
    write_sentence(writer, "%s draws nothing in this frame (%s).", format_sprite_name(writer, sprite),
                   cause_get_name(cause.kind));
}

struct text_document *order_report_create_document(const struct order_comparison *comparison, enum charset charset)
{
    struct explanation_writer writer = explanation_writer_create(comparison->explanation, charset);
    const char *later = format_sprite_name(&writer, comparison->later);
    const char *earlier = format_sprite_name(&writer, comparison->earlier);
    if (comparison->order.comparison.rule == SORT_RULE_NONE) {
        write_sentence(&writer,
                       "%s and %s have no order: one is drawn inside the other, or only to a render target "
                       "that nothing shows.",
                       earlier, later);
        return explanation_writer_finish(&writer);
    }
    writer.sprite = comparison->other;
    writer.origin = comparison->order.origin;
    write_sentence(&writer, "%s is drawn after %s, by rule %s; %s.", later, earlier,
                   format_styled(&writer, TEXT_ROLE_VALUE, sort_rule_get_name(comparison->order.comparison.rule)),
                   comparison->overlap_pixel_count == 0
                       ? "they do not overlap"
                       : format_fragment(&writer, "they overlap in %" PRId64 " pixel%s",
                                         comparison->overlap_pixel_count,
                                         comparison->overlap_pixel_count == 1 ? "" : "s"));
    if (comparison->later_via != NO_SPRITE)
        write_sort_proxy(&writer, comparison->later, comparison->later_via);
    write_order(&writer, &comparison->order);
    write_not_drawn_note(&writer, comparison, comparison->earlier);
    write_not_drawn_note(&writer, comparison, comparison->later);
    return explanation_writer_finish(&writer);
}

json_t *order_report_create_json(const struct order_comparison *comparison)
{
    const struct render_list *list = comparison->explanation->composed->list;
    const struct cause *order = &comparison->order;
    const bool is_ordered = order->comparison.rule != SORT_RULE_NONE;
    json_t *object = json_object();
    encode_set_field(object, "frame", json_integer(list->world->frame));
    encode_set_field(object, "id", encode_sprite(list, comparison->explanation->subject));
    encode_set_field(object, "against", encode_sprite(list, comparison->other));
    encode_set_field(object, "earlier", encode_sprite(list, is_ordered ? comparison->earlier : NO_SPRITE));
    encode_set_field(object, "later", encode_sprite(list, is_ordered ? comparison->later : NO_SPRITE));
    encode_set_field(object, "rule", encode_string(sort_rule_get_name(order->comparison.rule)));
    encode_set_field(object, "earlier_via", encode_sprite(list, order->via));
    encode_set_field(object, "later_via", encode_sprite(list, comparison->later_via));
    encode_set_field(object, "origin", is_ordered ? encode_origin(&order->origin) : json_null());
    encode_set_field(object, "unverified", json_boolean(order->comparison.is_unverified));
    encode_set_field(object, "overlap", json_integer(comparison->overlap_pixel_count));
    return object;
}
