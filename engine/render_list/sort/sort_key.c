#include "engine/render_list/sort/sort_key.h"

#include <string.h>

enum key_field { PLANE, SUB_PLANE, LAYER, PRIORITY, PASS, BASELINE, NUMBER, MICRO_LAYER, FIELD_COUNT };

static const struct {
    enum sort_rule rule;
    unsigned word, shift, bits;
} fields[FIELD_COUNT] = {
    [PLANE] = {SORT_RULE_PLANE, 0, 40, 24},  [SUB_PLANE] = {SORT_RULE_SUB_PLANE, 0, 32, 4},
    [LAYER] = {SORT_RULE_LAYER, 0, 0, 32},   [PRIORITY] = {SORT_RULE_PRIORITY, 1, 56, 8},
    [PASS] = {SORT_RULE_PASS, 1, 55, 1},     [BASELINE] = {SORT_RULE_BASELINE, 1, 34, 21},
    [NUMBER] = {SORT_RULE_NUMBER, 1, 2, 32}, [MICRO_LAYER] = {SORT_RULE_MICRO_LAYER, 1, 0, 2},
};

static inline void set_field(struct sort_key *key, enum key_field field, int64_t value)
{
    const int64_t max_value = (INT64_C(1) << fields[field].bits) - 1;
    key->words[fields[field].word] |= (uint64_t)CLAMP(value, 0, max_value) << fields[field].shift;
}

static inline void set_signed_field(struct sort_key *key, enum key_field field, int64_t value)
{
    set_field(key, field, value + (INT64_C(1) << (fields[field].bits - 1)));
}

static bool subtract_special_layer(float *layer, float special_layer)
{
    if (*layer < special_layer)
        return false;
    *layer -= special_layer;
    return true;
}

struct sub_plane render_list_get_sub_plane(const struct render_list *list, sprite_id sprite)
{
    struct sub_plane sub_plane = {.hud = render_list_get_root(list, sprite)->is_on_hud,
                                  .layer = list->sprites[sprite].layer};
    if (!list_has_byond_rules(list))
        return sub_plane;
    sub_plane.background = subtract_special_layer(&sub_plane.layer, BACKGROUND_LAYER);
    sub_plane.topdown = subtract_special_layer(&sub_plane.layer, TOPDOWN_LAYER);
    sub_plane.effects = subtract_special_layer(&sub_plane.layer, EFFECTS_LAYER);
    return sub_plane;
}

static void set_depth_fields(struct sort_key *key, const struct render_list *list, const struct root_sprite *root)
{
    if (root->priority == PRIORITY_NONE)
        return;
    if (list->world->settings.map.depth_order == DEPTH_SIERRA) {
        set_field(key, PRIORITY, 1);
        set_field(key, PASS, !root->atom.is_stopped);
        set_signed_field(key, BASELINE, root->baseline);
    } else {
        set_field(key, PRIORITY, root->priority + 1);
    }
    set_signed_field(key, NUMBER, root->atom.number);
}

/* Maps a float to an unsigned integer with the same order. Both zeros map to one value. */
static uint32_t encode_layer(float layer)
{
    constexpr uint32_t sign_bit = UINT32_C(1) << 31;
    uint32_t bits;
    memcpy(&bits, &layer, sizeof bits);
    return layer < 0 ? ~bits : bits | sign_bit;
}

struct sort_key sort_key_compute(const struct render_list *list, sprite_id sprite)
{
    const struct root_sprite *root = render_list_get_root(list, sprite);
    const struct sub_plane sub_plane = render_list_get_sub_plane(list, sprite);
    struct sort_key key = {{0, 0}};
    set_signed_field(&key, PLANE, list->sprites[sprite].plane);
    set_field(&key, SUB_PLANE,
              !sub_plane.background << 3 | (sub_plane.hud || sub_plane.topdown) << 2 | sub_plane.effects << 1 |
                  sub_plane.hud);
    set_field(&key, LAYER, encode_layer(sub_plane.layer));
    set_depth_fields(&key, list, root);
    set_field(&key, MICRO_LAYER, root->micro_layer);
    return key;
}

enum sort_rule sort_key_find_deciding_rule(const struct sort_key *a, const struct sort_key *b)
{
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if ((a->words[fields[i].word] ^ b->words[fields[i].word]) >> fields[i].shift)
            return fields[i].rule;
    return SORT_RULE_NONE;
}
