// The vars of appearances, and the types that consist of one.

// An /image is not an /atom, but has the same appearance vars.
#define COMMON_APPEARANCE_VARS \
	var/name; var/desc; var/suffix; var/text; var/gender = NEUTER; var/density = 0; \
	var/icon/icon; var/icon_state; var/dir = SOUTH; var/icon_w = 0; var/icon_z = 0; \
	var/layer = FLOAT_LAYER; var/plane = FLOAT_PLANE; \
	var/color; var/alpha = 255; var/blend_mode = 0; var/matrix/transform; \
	var/appearance_flags = 0; var/vis_flags = 0; var/override = 0; \
	var/invisibility = 0; var/opacity = 0; var/luminosity = 0; var/infra_luminosity = 0; \
	var/pixel_x = 0; var/pixel_y = 0; var/pixel_w = 0; var/pixel_z = 0; \
	var/maptext; var/maptext_x = 0; var/maptext_y = 0; var/maptext_width = 32; var/maptext_height = 32; \
	var/render_target; var/render_source; \
	var/mouse_opacity = 1; var/mouse_drop_zone = 0; \
	var/mouse_over_pointer = 0; var/mouse_drag_pointer = 0; var/mouse_drop_pointer = 1; \
	var/tmp/list/filters; var/tmp/list/underlays; var/tmp/list/overlays; var/tmp/list/verbs; \
	var/tmp/list/vis_contents; var/tmp/list/vis_locs; var/tmp/mutable_appearance/appearance

#define MOVABLE_APPEARANCE_VARS \
	var/glide_size = 0; var/animate_movement = FORWARD_STEPS; var/screen_loc; var/particles/particles

/atom
	COMMON_APPEARANCE_VARS
	layer = TURF_LAYER
	plane = 0

/atom/movable
	MOVABLE_APPEARANCE_VARS
	layer = OBJ_LAYER

/area
	layer = AREA_LAYER
	luminosity = 1

/mob
	layer = MOB_LAYER
	density = 1

/image
	COMMON_APPEARANCE_VARS
	MOVABLE_APPEARANCE_VARS
	var/tmp/atom/loc
	var/tmp/x = 0
	var/tmp/y = 0
	var/tmp/z = 0

#undef COMMON_APPEARANCE_VARS
#undef MOVABLE_APPEARANCE_VARS

/mutable_appearance
	parent_type = /image

// The type of the result of filter(), for declarations.
/dm_filter
	var/name
	var/x
	var/y
	var/size
	var/offset
	var/icon
	var/icon_state
	var/render_source
	var/color
	var/space
	var/threshold
	var/alpha
	var/matrix/transform
	var/blend_mode
	var/density
	var/factor
	var/repeat
	var/radius
	var/falloff
	var/flags

/particles
	var/width = 100
	var/height = 100
	var/count = 100
	var/spawning = 1
	var/bound1
	var/bound2
	var/gravity
	var/list/gradient
	var/transform
	var/lifespan
	var/fade
	var/fadein
	var/icon
	var/icon_state
	var/color
	var/color_change
	var/position
	var/velocity
	var/scale
	var/grow
	var/rotation
	var/spin
	var/friction
	var/drift
