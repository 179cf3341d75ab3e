/* Generates candidate edits for a source whose sprites are draw calls. A higher layer emulates a later call. */
#include "engine/query/fix/candidate_edit.h"

#include "engine/base/text.h"
#include "engine/query/fix/fix.h"
#include "engine/render_list/sprite_lookup.h"

static void propose_later_call(struct candidate_generator *generator, sprite_id earlier, sprite_id later)
{
    const struct render_list *list = generator->list;
    const guint index = generator->candidates->len;
    char layer[TEXT_NUMBER_SIZE];
    propose_edit(generator, COST_LOW, earlier, VAR_LAYER, "%s",
                 text_from_float(find_adjacent_layer(list->sprites[later].layer, 1), layer));
    if (index == generator->candidates->len)
        return;
    const struct origin origin = render_list_get_origin(list, later, VAR_NONE);
    g_autoptr(GString) text = g_string_new("drawing ");
    render_list_format_id(list, earlier, text);
    render_list_format_id(list, later, g_string_append(text, " after "));
    origin_format_short(g_string_append(text, " ("), &origin);
    g_string_append_c(text, ')');
    struct candidate_edit *candidate = generator->candidates->pdata[index];
    candidate->description = arena_strndup(generator->arena, text->str, text->len);
}

static int compare_sprites(const void *a, const void *b)
{
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

void propose_draw_order(struct candidate_generator *generator)
{
    const GArray *causes = generator->explanation->causes;
    /* Sprites are numbered in the order of their calls. This is the last occluder of each covered sprite. */
    g_autoptr(GTree) last_occluders = g_tree_new(compare_sprites);
    for (guint i = 0; i < causes->len; i++) {
        const struct cause *cause = &g_array_index(causes, struct cause, i);
        if (cause->kind != CAUSE_COVERED && cause->kind != CAUSE_DARKENED)
            continue;
        const bool is_covered = cause->kind == CAUSE_COVERED;
        const sprite_id later = is_covered ? cause->comparison.later : cause->cause_sprite;
        void *earlier = GUINT_TO_POINTER(is_covered ? cause->comparison.earlier : cause->affected_sprite);
        if (later >= GPOINTER_TO_UINT(g_tree_lookup(last_occluders, earlier)))
            g_tree_insert(last_occluders, earlier, GUINT_TO_POINTER(later));
    }
    GTreeNode *node = g_tree_node_first(last_occluders);
    for (int count = 0; node && count < FIX_MAX_EDITS; count++, node = g_tree_node_next(node))
        propose_later_call(generator, GPOINTER_TO_UINT(g_tree_node_key(node)),
                           GPOINTER_TO_UINT(g_tree_node_value(node)));
}
