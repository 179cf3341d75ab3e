// Adds one of everything that the capture library writes to the village fixture.

/obj/plane_master
	appearance_flags = PLANE_MASTER
	screen_loc = "1,1"
	plane = 2
	blend_mode = BLEND_MULTIPLY

/obj/block
	icon_state = "path"

/proc/add_features(mob/hero)
	var/client/client = hero.client
	client.view = "7x5"
	client.color = "#ffeedd"

	var/icon/generated = icon('art.dmi', "lamp")
	generated.Blend("#ff0000", ICON_MULTIPLY)
	var/obj/block/painted = new(locate(2, 2, 1))
	painted.icon = generated
	painted.icon_state = ""
	painted.name = "\improper Painted \"lamp\""
	painted.transform = matrix(1.5, 0, 2, 0, 1, 0)
	painted.layer = 3.0000124
	painted.filters += filter(type = "outline", size = 1, color = "#00ff00")
	painted.filters += filter(type = "alpha", icon = icon('art.dmi', "tree"))

	var/image/inner = image('art.dmi', icon_state = "cap", pixel_y = 3)
	var/image/outer = image('art.dmi', icon_state = "hair", pixel_x = 4)
	outer.overlays += inner
	outer.color = list(0, 1, 0, 1, 0, 0, 0, 0, 1)
	hero.underlays += outer

	var/obj/block/held = new(hero)
	held.pixel_x = -12
	held.alpha = 128
	hero.vis_contents += held
	held.vis_contents += hero

	var/image/disguise = image('art.dmi', locate(/obj/lamp), "tree")
	disguise.override = TRUE
	client.images += disguise

	var/obj/block/button = new
	button.screen_loc = "EAST,NORTH"
	button.maptext = "<b>HP</b>"
	button.maptext_width = 16
	client.screen += button

	var/obj/block/shade = new(locate(6, 2, 1))
	shade.plane = 2
	client.screen += new /obj/plane_master

	var/obj/block/wall = new(locate(3, 2, 1))
	wall.opacity = TRUE

	world.maxz = 2
	new /obj/lamp(locate(2, 1, 2))
	var/obj/window = new(locate(5, 1, 1))
	window.icon = null
	window.vis_contents += block(locate(1, 1, 2), locate(2, 1, 2))

// Four directions, each in another color.
/proc/add_directional_overlays(mob/hero)
	var/icon/arrows = icon('art.dmi', "path")
	for(var/dir in list(NORTH, SOUTH, EAST, WEST))
		var/icon/cel = icon('art.dmi', "path")
		cel.Blend(rgb(dir * 30, 0, 255 - dir * 30), ICON_MULTIPLY)
		arrows.Insert(cel, "arrow", dir)
	hero.dir = EAST
	hero.overlays += image(arrows, icon_state = "arrow", pixel_x = -16)
	hero.overlays += image(arrows, icon_state = "arrow", pixel_x = 16, dir = SOUTH)
