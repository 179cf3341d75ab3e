/* The properties in which kinds of source differ. Code outside a kind's directory tests the trait
 * that it depends on, never the kind. A scene has none of them. */
#pragma once

/* Recordings store these names, so renaming one changes the recording format. */
#define SOURCE_TRAITS(X)                                                                           \
    /* world_ops.query_roots omits the roots that are far from the area. */                        \
    X(has_spatial_index)                                                                           \
    /* The screen is a region of a larger map, which --around selects. */                          \
    X(is_screen_map_region)                                                                        \
    /* The screen is an entire level unless --around is set, so it is too costly to list. */       \
    X(is_screen_entire_level)                                                                      \
    /* A hidden root may enter or leave a query between frames although it has not changed. */     \
    X(has_unstable_query_boundary)                                                                 \
    /* No code has run, so an icon state that the game would set is still unset. */                \
    X(is_uninitialized)                                                                            \
    /* No edit can change an atom's tile, and only an area has no location. */                     \
    X(has_fixed_positions)                                                                         \
    /* Origins and cels are valid for the lifetime of the source, not only until it steps. */      \
    X(has_immutable_atoms)                                                                         \
    /* An atom's id is its type path and tile, such as `/obj/item/pen@12,34,1`, not a ref. */      \
    X(has_type_path_ids)                                                                           \
    /* world_ops.get_notes reports unread values, which also affect what an atom occludes. */      \
    X(has_load_notes)                                                                              \
    /* Players have line of sight, so a screen without an eye shows more than they see. */         \
    X(has_player_sight)                                                                            \
    /* Line of sight cannot be computed if the map format is isometric. */                         \
    X(rejects_isometric_sight)                                                                     \
    /* Many atoms share each icon file, and the icon cache also has the icons of other screens. */ \
    X(has_project_icons)                                                                           \
    /* An atom with overlays may intentionally have an empty icon state that its icon lacks. */    \
    X(allows_empty_icon_states)                                                                    \
    /* Sprites with equal sort keys are too common to report by default. */                        \
    X(has_frequent_ties)                                                                           \
    /* The input includes far more than is drawn, so a recording stores frames, not files. */      \
    X(records_resolved_frames)                                                                     \
    /* Reports show AGI passes and priorities instead of planes and layers. */                     \
    X(has_draw_passes)                                                                             \
    /* Sprites are the draw calls of an immediate-mode renderer, which has no planes or layers. */ \
    X(has_draw_calls)

struct source_traits {
#define DECLARE_TRAIT(name) bool name : 1;
    SOURCE_TRAITS(DECLARE_TRAIT)
#undef DECLARE_TRAIT
};

#define BYOND_WORLD_TRAITS                                                                                        \
    .has_spatial_index = true, .is_screen_map_region = true, .has_player_sight = true, .has_project_icons = true, \
    .allows_empty_icon_states = true, .has_frequent_ties = true, .records_resolved_frames = true

static constexpr struct source_traits ROUND_TRAITS = {BYOND_WORLD_TRAITS, .has_unstable_query_boundary = true};
static constexpr struct source_traits RUNNING_PROJECT_TRAITS = {BYOND_WORLD_TRAITS, .has_unstable_query_boundary = true,
                                                                .has_type_path_ids = true,
                                                                .rejects_isometric_sight = true};
static constexpr struct source_traits STATIC_MAP_TRAITS = {
    BYOND_WORLD_TRAITS,          .is_screen_entire_level = true, .is_uninitialized = true,
    .has_fixed_positions = true, .has_immutable_atoms = true,    .has_type_path_ids = true,
    .has_load_notes = true,      .rejects_isometric_sight = true};
