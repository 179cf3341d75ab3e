// Every kind of line that the DM reader knows.
#define TABLE_LAYER (OBJ_LAYER + 0.5)
#define PAINT(r, g...) rgb(r, ##g)
#define KIND(name, state) /obj/##name { icon_state = #state; layer = 2 ** 2 % 3 }
#if defined(TABLE_LAYER) && DM_VERSION >= 500 || !fexists("art.dmi")
var/const/GLOW = 1 << 3 | 0x10
#elif 0
#error not read
#else
#warn not read
#endif
#undef NOTHING

/world
	icon_size = "32x32"
	view = 5
	map_format = TOPDOWN_MAP
	turf = /turf/floor
	area = /area/room

/area/room
	luminosity = 1
/turf
	icon = 'art.dmi'
	floor/icon_state = "green"
	wall
		icon_state = "white"
		opacity = TRUE
/obj
	icon = 'art.dmi'
	var/list/parts = list("a" = 1, /obj/pen, null)
	pen
		name = "\improper Pen [1 + 2]"
		icon_state = "red"
		pixel_x = -4 ? 2.5e1 : 1.#INF
		color = PAINT(1, 2, 3)
	table
		desc = {"two
lines"} /* and /* nested */ comments */
		icon_state = @"blue"
		layer = \
			TABLE_LAYER
		transform = matrix(1, 0, 2, 0, 1, 0)
		appearance_flags = KEEP_TOGETHER | RESET_COLOR
		proc/flip(turns = 1)
			for (var/i in 1 to turns)
				world << "[i] of ["[turns]"]"
/lamp
	parent_type = /obj/pen
	plane = GLOW
	blend_mode = BLEND_ADD
KIND(cup, white)
