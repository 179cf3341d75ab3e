/* Generates candidate edits for the settings and masks that an explanation's notes name. */
#include "engine/query/fix/candidate_edit.h"

#include "engine/explain/subject.h"

static void propose_for_relay(struct candidate_generator *generator, sprite_id relay)
{
    const char *control = generator->list->world->settings.screen.control;
    const struct root_sprite *root = render_list_get_root(generator->list, relay);
    struct appearance defaults = appearance_make_default(0);
    const struct var_target target = {.appearance = &defaults};
    propose_edit(generator, COST_DECIDING_SETTING, root->sprite, VAR_SCREEN_LOC, "%s%s1,1", control ? control : "",
                 control ? ":" : "");
    propose_value(generator, COST_DECIDING_SETTING, relay, VAR_PIXEL_W, &target);
    propose_value(generator, COST_DECIDING_SETTING, relay, VAR_PIXEL_Z, &target);
}

/* Proposes that `blocker` have the position, direction and order of the owner that it represents. */
static void propose_for_blocker(struct candidate_generator *generator, sprite_id blocker)
{
    const struct sprite *sprite = &generator->list->sprites[blocker];
    struct appearance defaults = appearance_make_default(FLOAT_LAYER);
    const struct var_target target = {.appearance = &defaults};
    const guint first = generator->candidates->len;
    for (enum var var = VAR_PIXEL_X; var <= VAR_PIXEL_Z; var++)
        propose_value(generator, COST_DECIDING_SETTING, blocker, var, &target);
    propose_value(generator, COST_DECIDING_SETTING, blocker, VAR_TRANSFORM, &target);
    propose_value(generator, COST_DECIDING_SETTING, blocker, VAR_LAYER, &target);
    if (sprite->role == ROLE_VIS)
        propose_flags(generator, COST_DECIDING_SETTING, blocker, VAR_VIS_FLAGS, VIS_INHERIT_DIR, 0);
    else
        propose_value(generator, COST_DECIDING_SETTING, blocker, VAR_DIR, &target);
    if (generator->candidates->len == first + (sprite->role == ROLE_VIS))
        propose_value(
            generator, COST_HIGH, blocker, VAR_ICON_STATE,
            &(struct var_target){.appearance = &(struct appearance){
                                     .icon_state = generator->list->sprites[sprite->parent].appearance->icon_state}});
}

static void propose_for_note(struct candidate_generator *generator, const struct note *note)
{
    struct appearance appearance = {};
    switch (note->kind) {
    case NOTE_DECIDING_FLAG:
        propose_flags(generator, COST_DECIDING_SETTING - 1, note->other, note->flag->flags_var, 0, note->flag->bit);
        break;
    case NOTE_RELAY_OFFSET:
        propose_for_relay(generator, note->other);
        break;
    case NOTE_OWN_COLOR:
        propose_edit(generator, COST_DECIDING_SETTING, note->sprite, VAR_COLOR, "null");
        break;
    case NOTE_ENDLESS_ANIMATION:
        appearance = *note->appearance;
        propose_value(generator, note->is_primary ? COST_DECIDING_SETTING : COST_MEDIUM, note->sprite, note->var,
                      &(struct var_target){.appearance = &appearance});
        break;
    case NOTE_OTHER_ICON:
        propose_text(generator, COST_RESTORE_INHERITANCE, note->sprite, VAR_ICON, note->text);
        break;
    case NOTE_MASKED_BY:
        if (note->blocker_status == BLOCKER_OUTSIDE_OWNER || note->blocker_status == BLOCKER_OUT_OF_ORDER)
            propose_for_blocker(generator, note->other);
        break;
    default:
        break;
    }
}

/* A mask's color selects its channels, so it is rarely meant to inherit its owner's. */
static void propose_for_tinted_mask(struct candidate_generator *generator)
{
    const sprite_id subject = generator->explanation->subject;
    const sprite_id owner = generator->list->sprites[subject].parent;
    if (owner != NO_SPRITE && generator->list->sprites[owner].appearance->color &&
        coverage_is_mask_sprite(composed_frame_get_coverage(generator->explanation->composed), subject))
        propose_flags(generator, COST_DECIDING_SETTING, subject, VAR_APPEARANCE_FLAGS, RESET_COLOR, 0);
}

void propose_for_settings(struct candidate_generator *generator)
{
    const GArray *notes = generator->explanation->notes;
    for (guint i = 0; i < notes->len; i++)
        propose_for_note(generator, &g_array_index(notes, struct note, i));
    propose_for_tinted_mask(generator);
}
