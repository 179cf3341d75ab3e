// Writes what a client sees as a session for spritescope. Include this file, and call spritescope_capture from code
// that only you can reach. It defines no verb, and changes nothing in the world.

#define SPRITESCOPE_HEADER "{\"spritescope\":1,\"server\":"
// Turfs that visual contents show from other levels are this many pixels apart for each level.
#define SPRITESCOPE_LEVEL_STRIDE 16384

// Writes the view of `viewer`, a client or its mob, to the file `path`, and returns that path.
// With `seconds`, it sleeps and writes up to ten frames a second. `margin` is the number of tiles around the view whose
// atoms are included. Without `embed_icons`, the icons are copied to a directory beside the file.
/proc/spritescope_capture(viewer, path, seconds = 0, margin = 6, embed_icons = TRUE)
	var/client/client = ismob(viewer) ? viewer:client : viewer
	if(!istype(client))
		CRASH("spritescope_capture: viewer must be a client, or a mob that has one")
	path = path || "spritescope/[client.ckey]-[time2text(world.realtime, "YYYYMMDD-hhmmss")].session"
	if(fexists(path) && findtextEx(file2text(path), SPRITESCOPE_HEADER) != 1)
		CRASH("spritescope_capture: [path] exists and is not a capture, so it is not overwritten")
	fdel(path)
	var/spritescope_capture/capture = new(client, path, margin, embed_icons)
	var/start_time = world.time
	capture.write_frame(client, 0)
	while(client && world.time - start_time < seconds * 10)
		sleep(max(1, world.tick_lag))
		if(client)
			capture.write_frame(client, round(world.time - start_time, 1))
	return path

/spritescope_capture
	parent_type = /datum
	var/path
	var/margin
	var/embed_icons
	var/tile_width
	var/tile_height
	// The appearance vars that are written as they are, with the value that the session assumes for each.
	var/list/default_vars = list(
		"icon" = null, "icon_state" = null, "plane" = FLOAT_PLANE, "color" = null, "alpha" = 255, "blend_mode" = 0,
		"appearance_flags" = 0, "vis_flags" = 0, "invisibility" = 0, "opacity" = 0, "luminosity" = 0,
		"infra_luminosity" = 0, "mouse_opacity" = 1, "pixel_x" = 0, "pixel_y" = 0, "pixel_w" = 0, "pixel_z" = 0,
		"icon_w" = 0, "icon_z" = 0, "render_target" = null, "render_source" = null, "override" = 0)
	var/can_detect_own_dir

	// These persist between frames. None refers to an atom, so the game can still delete them.
	var/list/icon_names = list() // by icon
	var/list/appearance_members = list() // JSON, by appearance
	var/list/ids = list() // JSON, by ref and type
	var/list/id_counts = list()
	var/list/previous_atoms = list() // JSON, by id
	var/previous_settings

	// The frame that is being written.
	var/frame
	var/level
	var/screen_height
	var/mob/viewer_mob
	var/list/atoms // JSON, by id
	var/list/ancestors // the atoms whose children are being encoded, so that a cycle can be broken
	var/list/images_by_loc
	var/list/hud_atoms
	var/list/content_turfs // the turfs in visual contents

/spritescope_capture/New(client/client, path, margin, embed_icons)
	src.path = path
	src.margin = margin
	src.embed_icons = embed_icons
	var/list/icon_size = parse_size(world.icon_size)
	tile_width = icon_size[1]
	tile_height = icon_size[2]
	// An older BYOND lacks some of the vars.
	var/mutable_appearance/probe = new
	for(var/name in default_vars.Copy())
		if(!(name in probe.vars))
			default_vars -= name
	var/image/south = image(null, dir = SOUTH)
	can_detect_own_dir = has_own_dir(south.appearance, SOUTH) && !has_own_dir(probe.appearance, SOUTH)
	var/format = world.map_format == ISOMETRIC_MAP ? "isometric" : world.map_format == SIDE_MAP ? "side" : "topdown"
	viewer_mob = client.mob
	var/server = "{\"time\":[encode(world.time)],\"usr\":[viewer_mob ? get_id(viewer_mob) : "null"]}"
	write_line("[SPRITESCOPE_HEADER][server],\"rules\":\"byond\",\"map\":" + encode_map(list(
		"format" = format, "icon_size" = icon_size, "tick_lag" = world.tick_lag,
		"tiled_icons" = world.map_format == TILED_ICON_MAP)) + "}")

/spritescope_capture/proc/write_line(text)
	if(!text2file(text, path))
		CRASH("spritescope_capture: cannot write [path]")

// Returns list(width, height) for a number or for text such as "19x15".
/spritescope_capture/proc/parse_size(size)
	var/list/parts = splittext(lowertext("[size]"), "x")
	return list(text2num(parts[1]), text2num(parts[parts.len]))

// JSON

// json_encode would round a layer to six digits, and cannot encode icons, matrices or generators.
/spritescope_capture/proc/encode(value)
	if(isnum(value))
		return abs(value) < 1e38 ? num2text(value, 9) : "0"
	if(istext(value))
		return json_encode(value)
	if(isfile(value) || istype(value, /icon))
		return json_encode(get_icon_name(value))
	if(istype(value, /matrix))
		var/matrix/matrix = value
		return encode(list(matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f))
#if DM_VERSION >= 516
	if(istype(value, /vector))
		var/vector/vector = value
		return encode(list(vector.x, vector.y, vector.z))
#endif
	if(!islist(value))
		return findtextEx("[value]", "generator(") == 1 ? json_encode("[value]") : "null"
	var/list/items = list()
	for(var/item in value)
		// A gradient may have a color space.
		items += item == "space" ? "{\"space\":[encode(value[item])]}" : encode(item)
	return "\[[jointext(items, ",")]\]"

/spritescope_capture/proc/encode_map(list/map)
	var/list/members = list()
	for(var/key in map)
		if(!isnull(map[key]))
			members += "\"[key]\":[encode(map[key])]"
	return "{[jointext(members, ",")]}"

// Icons

// Returns the file data of `icon` in base64, as a savefile exports it, or null.
/spritescope_capture/proc/export_base64(icon)
	var/savefile/savefile = new
	savefile["icon"] << icon
	var/text = savefile.ExportText("icon")
	var/encoding = findtextEx(text, "encoding=base64")
	var/start = encoding && findtextEx(text, "{\"", encoding)
	return start ? replacetext(copytext(text, start + 2, findtextEx(text, "\"}", start)), "\n", "") : null

// Writes `icon` when it is first used. An icon that was made at run time has no file name.
/spritescope_capture/proc/get_icon_name(icon)
	var/resource = isfile(icon) ? icon : fcopy_rsc(icon)
	if(icon_names[resource])
		return icon_names[resource]
	var/name = "[resource]" || "generated-[icon_names.len + 1].dmi"
	var/base64 = embed_icons && (export_base64(resource) || export_base64(icon(resource)))
	if(base64)
		write_line("{\"frame\":[encode(frame)],\"icons\":{[json_encode(name)]:{\"base64\":\"[base64]\"}}}")
	else
		var/list/path_parts = splittext(replacetext(path, "\\", "/"), "/")
		var/suffix = ".icons/[icon_names.len + 1]-[replacetext(replacetext(name, "/", "-"), "\\", "-")]"
		if(fcopy(resource, "[path][suffix]"))
			name = "[path_parts[path_parts.len]][suffix]"
	icon_names[resource] = name
	return name

// Appearances

// An overlay or image follows its owner unless image() gave it a dir, which no var reveals. Giving it the same dir
// again leaves the appearance unchanged only in that case.
/spritescope_capture/proc/has_own_dir(appearance, dir)
	var/mutable_appearance/copy = new
	copy.appearance = appearance
	var/image/turned = image(copy, dir = dir)
	return turned.appearance == appearance

/spritescope_capture/proc/encode_child_dir(appearance, dir)
	return (can_detect_own_dir ? has_own_dir(appearance, dir) : dir != SOUTH) ? ",\"dir\":[dir]" : ""

// Reading a var that a filter's type lacks may be an error.
#define SPRITESCOPE_READ(name) try { parameters[#name] = filter:name } catch { }

/spritescope_capture/proc/encode_filter(filter)
	var/list/parameters = list()
	SPRITESCOPE_READ(type)
	SPRITESCOPE_READ(name)
	SPRITESCOPE_READ(x)
	SPRITESCOPE_READ(y)
	SPRITESCOPE_READ(size)
	SPRITESCOPE_READ(offset)
	SPRITESCOPE_READ(icon)
	SPRITESCOPE_READ(icon_state)
	SPRITESCOPE_READ(render_source)
	SPRITESCOPE_READ(color)
	SPRITESCOPE_READ(space)
	SPRITESCOPE_READ(threshold)
	SPRITESCOPE_READ(alpha)
	SPRITESCOPE_READ(transform)
	SPRITESCOPE_READ(blend_mode)
	SPRITESCOPE_READ(density)
	SPRITESCOPE_READ(factor)
	SPRITESCOPE_READ(repeat)
	SPRITESCOPE_READ(radius)
	SPRITESCOPE_READ(falloff)
	SPRITESCOPE_READ(flags)
	return encode_map(parameters)

#undef SPRITESCOPE_READ

/spritescope_capture/proc/encode_particles(particles/particles)
	var/static/list/names = list(
		"width", "height", "count", "spawning", "bound1", "bound2", "gravity", "gradient", "transform", "lifespan",
		"fade", "fadein", "icon", "icon_state", "color", "color_change", "position", "velocity", "scale", "grow",
		"rotation", "spin", "friction", "drift")
	var/list/parameters = list()
	for(var/name in names)
		var/value = particles.vars[name]
		// Only the first of a list of icons or states is drawn.
		if(islist(value) && (name == "icon" || name == "icon_state"))
			value = length(value) ? value[1] : null
		parameters[name] = value
	return encode_map(parameters)

/spritescope_capture/proc/encode_layers(key, list/layers)
	var/list/items = list()
	for(var/layer in layers)
		items += "{[get_appearance_members(layer)][encode_child_dir(layer, layer:dir)]}"
	return "\"[key]\":\[[jointext(items, ",")]\]"

// Returns the vars of the read-only `appearance`, without `dir` and `screen_loc`, as the members of a JSON object.
/spritescope_capture/proc/get_appearance_members(appearance)
	. = appearance_members[appearance]
	if(.)
		return
	var/mutable_appearance/copy = new
	copy.appearance = appearance
	var/list/members = list("\"layer\":[encode(copy.layer)]")
	if(copy.name)
		members += "\"name\":[encode(replacetext(replacetext("[copy.name]", "\improper ", ""), "\proper ", ""))]"
	for(var/name in default_vars)
		if(copy.vars[name] != default_vars[name])
			members += "\"[name]\":[encode(copy.vars[name])]"
	var/transform = encode(copy.transform)
	if(transform != "\[1,0,0,0,1,0\]")
		members += "\"transform\":[transform]"
	if(copy.maptext)
		for(var/name in list("maptext", "maptext_x", "maptext_y", "maptext_width", "maptext_height"))
			members += "\"[name]\":[encode(copy.vars[name])]"
	if(length(copy.filters))
		var/list/filters = list()
		for(var/index in 1 to length(copy.filters))
			filters += encode_filter(copy.filters[index])
		members += "\"filters\":\[[jointext(filters, ",")]\]"
	if(length(copy.underlays))
		members += encode_layers("underlays", copy.underlays)
	if(length(copy.overlays))
		members += encode_layers("overlays", copy.overlays)
	. = jointext(members, ",")
	appearance_members[appearance] = .

// Atoms

// An id is the atom's tag, or else its type with the tile where it was first seen, as in /obj/pen@12,34,1.
/spritescope_capture/proc/get_id(atom/atom, turf/tile)
	var/key = "\ref[atom][atom.type][tile ? "\ref[tile]" : ""]"
	. = ids[key]
	if(.)
		return
	var/atom/location = tile || (isturf(atom) ? atom : atom.loc)
	var/is_on_tile = isturf(location)
	var/name = (!tile && atom.tag) || (atom == viewer_mob && "usr")
	var/id = name || (is_on_tile ? "[atom.type]@[location.x],[location.y],[location.z]" : "[atom.type]")
	var/count = id_counts[id] + 1
	id_counts[id] = count
	if(!name && !is_on_tile)
		id += "#[encode(count)]"
	else if(count > 1)
		id += "~[encode(count)]"
	. = json_encode(id)
	ids[key] = .

// Returns list(x, y): the session's coordinates of the bottom-left pixel of a tile, displaced by a step.
/spritescope_capture/proc/get_position(tile_x, tile_y, step_x = 0, step_y = 0)
	if(world.map_format == ISOMETRIC_MAP)
		return list((tile_x + tile_y) * round(tile_width / 2) + round((step_x + step_y) / 2),
			(tile_x - tile_y) * round(tile_width / 4) - 1 + round((step_x - step_y) / 4))
	if(world.map_format == SIDE_MAP)
		step_y = round(step_y * tile_height / tile_width)
	return list((tile_x - 1) * tile_width + step_x, screen_height - 1 - (tile_y - 1) * tile_height - step_y)

/spritescope_capture/proc/encode_location(atom/atom, turf/tile)
	var/atom/movable/movable = ismovable(atom) ? atom : null
	var/list/position = get_position(tile.x, tile.y, movable?.step_x, movable?.step_y)
	var/list/frozen = list()
	if(tile.z != level)
		position[1] += tile.z % 31 * SPRITESCOPE_LEVEL_STRIDE
		frozen["gone"] = "other-level"
	. = ",\"x\":[encode(position[1])],\"y\":[encode(position[2])]"
	if(movable && (movable.bound_width != tile_width || movable.bound_height != tile_height))
		. += ",\"bounds\":[encode(list(movable.bound_width, movable.bound_height))]"
	if(movable && (movable.bound_x || movable.bound_y))
		frozen["bound_x"] = movable.bound_x
		frozen["bound_y"] = movable.bound_y
	if(frozen.len)
		. += ",\"frozen\":[encode_map(frozen)]"

// Returns the members for the images, visual contents and particles of `owner`, which is an atom or an image.
/spritescope_capture/proc/encode_children(datum/owner)
	. = ""
	var/list/items = list()
	for(var/image/image as anything in images_by_loc[owner])
		var/members = get_appearance_members(image.appearance) + encode_child_dir(image.appearance, image.dir)
		items += "{[members][encode_children(image)]}"
	if(items.len)
		. += ",\"images\":\[[jointext(items, ",")]\]"
	if(isarea(owner))
		return
	items = list()
	for(var/atom/content as anything in owner:vis_contents)
		if(!ancestors[content])
			items += add_atom(content)
			// A turf also shows the atoms on it, which are added later.
			if(isturf(content))
				content_turfs[content] = TRUE
	if(items.len)
		. += ",\"vis_contents\":\[[jointext(items, ",")]\]"
	if(ismovable(owner) && owner:particles)
		. += ",\"particles\":[encode_particles(owner:particles)]"

// Encodes `atom` once per frame, and returns its id. An area is encoded once for each `area_tile`.
/spritescope_capture/proc/add_atom(atom/atom, turf/area_tile)
	. = get_id(atom, area_tile)
	if(atoms[.])
		return
	var/atom/location = area_tile || (isturf(atom) ? atom : atom.loc)
	var/kind = area_tile ? "area" : isturf(atom) ? "turf" : ismob(atom) ? "mob" : "obj"
	var/placement
	if(hud_atoms[atom])
		placement = ",\"screen_loc\":[encode(atom:screen_loc)]"
	else if(isturf(location))
		placement = encode_location(atom, location)
	ancestors[atom] = TRUE
	var/children = encode_children(atom)
	ancestors -= atom
	var/members = get_appearance_members(atom.appearance)
	atoms[.] = "{\"id\":[.],\"kind\":\"[kind]\",[members],\"dir\":[atom.dir][placement][children]}"

// Adds the ids of `tile` and of the atoms on it to `order`.
/spritescope_capture/proc/add_tile(turf/tile, list/order, is_dark)
	var/area/area = tile.loc
	var/has_art = area.icon || length(area.overlays) || length(area.underlays) || area.maptext || images_by_loc[area]
	if(tile.z == level && (is_dark || has_art || area.opacity))
		order[add_atom(area, tile)] = TRUE
	order[add_atom(tile)] = TRUE
	for(var/atom/movable/movable as anything in tile.contents)
		// A large atom is in the contents of every turf that it overlaps.
		if(movable.loc == tile && !hud_atoms[movable])
			order[add_atom(movable)] = TRUE

// The view

/spritescope_capture/proc/find_turf(atom/atom)
	while(atom && !isturf(atom))
		atom = atom.loc
	return atom

// Centers a view that is larger than the range.
/spritescope_capture/proc/clamp_camera(start, length, range_start, range_end)
	if(range_end - range_start <= length)
		return round((range_start + range_end - length) / 2)
	return clamp(start, range_start, range_end - length)

// Returns list(x, y): the session's coordinates of the top-left pixel of a view of `size` tiles around `eye`.
/spritescope_capture/proc/get_camera(client/client, atom/eye, list/size, fits_map)
	while(eye && !isturf(eye) && !isturf(eye.loc))
		eye = eye.loc
	var/west = (eye ? eye.x : 1) - round(size[1] / 2)
	var/south = (eye ? eye.y : 1) - round(size[2] / 2)
	var/atom/movable/movable = ismovable(eye) ? eye : null
	var/list/south_west = get_position(west, south, movable?.step_x, movable?.step_y)
	var/list/north_west = get_position(west, south + size[2] - 1, movable?.step_x, movable?.step_y)
	var/list/camera = list(south_west[1], north_west[2] + 1 - tile_height)
	var/list/limit = list(1, 1, world.maxx, world.maxy)
	var/list/limit_parts = splittext(replacetext("[client.edge_limit]", "to", ","), ",")
	for(var/index in 1 to (limit_parts.len == 4 ? 4 : 0))
		limit[index] = text2num(limit_parts[index]) || limit[index]
	var/fits_view = client.edge_limit && limit[3] - limit[1] < size[1] && limit[4] - limit[2] < size[2]
	if(world.map_format == ISOMETRIC_MAP || !(fits_map || client.perspective & EDGE_PERSPECTIVE || fits_view))
		return camera
	return list(clamp_camera(camera[1], size[1] * tile_width, (limit[1] - 1) * tile_width, limit[3] * tile_width),
		clamp_camera(camera[2], screen_height, screen_height - limit[4] * tile_height,
			screen_height - (limit[2] - 1) * tile_height))

// `shown` is the list(west, south, east, north) of the tiles on the screen.
/spritescope_capture/proc/encode_viewer(client/client, turf/eye_turf, list/shown)
	var/list/viewer = list("color" = client.color || "", "dir" = client.dir, "pixel_x" = client.pixel_x,
		"pixel_y" = client.pixel_y, "pixel_w" = client.pixel_w, "pixel_z" = client.pixel_z, "eye" = "")
	var/script = isfile(client.script) ? file2text(client.script) : "[client.script]"
	var/style_start = findtext(script, "<style>")
	if(style_start)
		var/style_end = findtext(script, "</style>", style_start)
		viewer["style_sheet"] = copytext(script, style_start + length("<style>"), style_end)
	if(viewer_mob)
		viewer["sight"] = viewer_mob.sight | (viewer_mob.see_infrared ? SEE_INFRA : 0)
		viewer["see_in_dark"] = viewer_mob.see_in_dark
		viewer["see_invisible"] = viewer_mob.see_invisible
	if(!eye_turf || world.map_format == ISOMETRIC_MAP)
		return encode_map(viewer)
	var/turf/origin = find_turf(viewer_mob)
	if(origin?.z != level || client.perspective & EYE_PERSPECTIVE)
		origin = eye_turf
	// Only an eye that is an atom can see itself.
	var/is_mob = viewer_mob?.loc == origin && !viewer_mob.step_x && !viewer_mob.step_y && viewer_mob.sight & SEE_SELF
	viewer["eye"] = is_mob ? json_decode(add_atom(viewer_mob)) : list(origin.x, origin.y)
	var/list/size = list(shown[3] - shown[1] + 1, shown[4] - shown[2] + 1)
	if(origin.x - round(size[1] / 2) != shown[1] || origin.y - round(size[2] / 2) != shown[2])
		size = list(2 * max(abs(origin.x - shown[1]), abs(shown[3] - origin.x)) + 1,
			2 * max(abs(origin.y - shown[2]), abs(shown[4] - origin.y)) + 1)
	viewer["view"] = "[min(size[1], 255)]x[min(size[2], 255)]"
	return encode_map(viewer)

// Returns the turfs within `margin` of `shown`, from north to south and then from west to east.
/spritescope_capture/proc/list_tiles(list/shown)
	. = list()
	for(var/y = min(shown[4] + margin, world.maxy), level && y >= max(shown[2] - margin, 1), y--)
		for(var/x in max(shown[1] - margin, 1) to min(shown[3] + margin, world.maxx))
			. += locate(x, y, level)

/spritescope_capture/proc/begin_frame(client/client)
	viewer_mob = client.mob
	atoms = list()
	ancestors = list()
	content_turfs = list()
	images_by_loc = list()
	hud_atoms = list()
	for(var/image/image in client.images)
		if(image.loc)
			images_by_loc[image.loc] = (images_by_loc[image.loc] || list()) + image
	for(var/atom/movable/movable as anything in client.screen)
		if(movable?.screen_loc)
			hud_atoms[movable] = TRUE

/spritescope_capture/proc/write_frame(client/client, frame)
	src.frame = frame
	begin_frame(client)
	var/atom/eye = client.virtual_eye || client.eye
	var/turf/eye_turf = find_turf(eye)
	level = eye_turf?.z
	var/list/size = parse_size(isnum(client.view) ? max(2 * client.view + 1, 1) : client.view)
	// The default view is adjusted to fit a small map.
	var/fits_map = client.view == 5 && world.view == 5 && eye_turf && max(world.maxx, world.maxy) <= 21
	if(fits_map)
		size = list(world.maxx, world.maxy)
	var/screen_width = size[1] * tile_width
	screen_height = size[2] * tile_height
	if(world.map_format == ISOMETRIC_MAP)
		screen_width = (size[1] + size[2] - 2) * round(tile_width / 2) + tile_width
		screen_height = (size[1] + size[2] - 2) * round(tile_width / 4) + tile_height
	var/list/camera = get_camera(client, eye, size, fits_map)
	var/list/shown = list(round(camera[1] / tile_width) + 1, round(-camera[2] / tile_height) + 1,
		round((camera[1] + screen_width - 1) / tile_width) + 1,
		round((screen_height - 1 - camera[2]) / tile_height) + 1)
	if(world.map_format == ISOMETRIC_MAP)
		shown = list(eye_turf?.x - round(size[1] / 2), eye_turf?.y - round(size[2] / 2),
			eye_turf?.x + round(size[1] / 2), eye_turf?.y + round(size[2] / 2))

	var/list/tiles = list_tiles(shown)
	var/is_dark = FALSE
	for(var/turf/tile as anything in tiles)
		is_dark = is_dark || tile.loc.luminosity < 1
	var/list/order = list()
	for(var/turf/tile as anything in tiles)
		add_tile(tile, order, is_dark)
	for(var/movable in hud_atoms)
		order[add_atom(movable)] = TRUE
	for(var/index = 1, index <= content_turfs.len, index++)
		add_tile(content_turfs[index], order, is_dark)
	var/screen = encode_map(list("width" = screen_width, "height" = screen_height, "camera" = camera))
	var/viewer = encode_viewer(client, eye_turf, shown)
	end_frame(order, "\"screen\":[screen],\"map\":{\"dark\":[is_dark]},\"viewer\":[viewer]")

// An atom that has not changed since the previous frame is written as its id.
/spritescope_capture/proc/end_frame(list/order, settings)
	for(var/id in atoms)
		order[id] = TRUE
	var/list/entries = list()
	for(var/id in order)
		entries += previous_atoms[id] == atoms[id] ? id : atoms[id]
	var/changed_settings = settings == previous_settings ? "" : "\"set\":{[settings]},"
	write_line("{\"frame\":[encode(frame)],[changed_settings]\"atoms\":\[[jointext(entries, ",")]\]}")
	previous_settings = settings
	previous_atoms = atoms
	viewer_mob = null
	images_by_loc = null
	hud_atoms = null
	content_turfs = null

#undef SPRITESCOPE_HEADER
#undef SPRITESCOPE_LEVEL_STRIDE
