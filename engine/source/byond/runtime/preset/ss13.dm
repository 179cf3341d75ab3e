// The code of the ss13 preset. A copy named spritescope-preset.dm beside a .dme replaces this file.
//
// It is compiled after the project, with the project's macros. Forks differ in their types, vars and procs, so it
// looks those up by name at run time.
//
// Each hook receives the path of the map that was opened (null for a .dme, or for a map that the project includes),
// and the x, y and z of the tile that was requested (0 where none was).

// Runs before the global vars are initialized.
/proc/preset_prepare(map_path)
	_ss13_select_station(map_path)
	_ss13_copy_example_config()
	_ss13_add_browser_placeholders()

// Runs after world/New. The client logs in when it returns.
/proc/preset_wait_until_ready()
	var/master = _ss13_get_global("Master")
	if(!master)
		return _ss13_wait_for_pregame()
	_ss13_skip_subsystems()
	_ss13_add_transit_level()
	var/deadline = world.time + 3000
	while(!_ss13_is_initialized(master))
		var/list/pending = _ss13_list_pending_subsystems(master)
		var/current = _ss13_get_var(master, "current_initializing_subsystem") || (length(pending) ? pending[1] : null)
		var/name = current ? current:name : "the master controller"
		if(world.time > deadline)
			CRASH("start-up stopped in [name], with [length(pending)] subsystems not initialized after 300 seconds of game time")
		preset_report_progress(name, 1 - length(pending) / max(length(master:subsystems), 1))
		sleep(world.tick_lag)

// Runs after the client has logged in, with its mob as usr.
/proc/preset_enter(map_path, x, y, z)
	var/client/viewer = _ss13_wait_for_login()
	if(!viewer)
		CRASH("the codebase disconnected the client during login")
	if(map_path && !_ss13_find_station(map_path))
		z = _ss13_load_template(map_path) || z
	z ||= _ss13_get_station_level(map_path)
	var/turf/start = x ? locate(x, y, z) : _ss13_find_start(z)
	if(!start)
		CRASH("the map has no tile for the viewer's body")
	var/mob/body = ss13_human(null, null, start)
	body.key = viewer.key
	_ss13_start_round()

// Runs after the scripts, and performs the queued work that changes the picture.
/proc/preset_finish_startup()
	// In a tick that is used up, a spawn(0) that draws a new mob only runs in the next one.
	sleep(0)
	preset_update_appearances()

/proc/preset_update_appearances()
#ifdef CAM_RANGE
	// Goonstation creates a human's limbs after a delay.
	sleep(5)
	for(var/mob/body)
		if(hascall(body, "update_icons_if_needed"))
			call(body, "update_icons_if_needed")()
#endif
	var/list/names = list("SSicon_smooth", "SSicon_update", "SSao", "SSoverlays", "SSoverlay", "SSambience", "SSlighting", "SSopen_space", "SSzcopy")
	for(var/name in names)
		var/subsystem = _ss13_get_global(name)
#ifdef SS_NO_FIRE
		if(subsystem && !(_ss13_get_var(subsystem, "flags") & SS_NO_FIRE))
			_ss13_fire_subsystem(subsystem)
#endif

#ifdef INITSTAGE_MAX
// A tick runs more code here than in BYOND, so a map module that sleeps while it loads could otherwise still be
// loading when the atoms are initialized.
/datum/controller/subsystem/atoms/Initialize()
	var/loader_type = text2path("/obj/modular_map_root")
	var/deadline = world.time + 100
	while(loader_type && locate(loader_type) && world.time < deadline)
		sleep(world.tick_lag)
	return ..()
#elif defined(LOWMEMORYMODE) && defined(ZTRAIT_MINING)
// An escape pod's landing site moves to a random tile of the mining level, which LOWMEMORYMODE omits.
/datum/controller/subsystem/atoms/Initialize()
	var/site_type = text2path("/obj/docking_port/stationary/random")
	for(var/obj/site in world)
		if(istype(site, site_type))
			del site
	return ..()
#endif

#ifdef CAM_RANGE
// Goonstation recomputes the view of every camera for each new one. Only an AI sees the result.
/world/updateCameraVisibility()
#endif

// Helpers for --eval. An item is a type or an instance.

// Creates a human, by default on the tile east of the viewer.
/proc/ss13_human(outfit, species, turf/location)
	var/mob/human = ss13_spawn(_ss13_get_human_type(), location)
	if(species)
		_ss13_set_species(human, species)
	if(outfit)
		_ss13_equip_outfit(human, outfit)
	return human

// Creates an instance of atom_type, by default on the tile east of the viewer.
/proc/ss13_spawn(atom_type, turf/location)
	return new atom_type(location || get_step(usr, EAST))

// Equips an item in a slot, by default the first that accepts it, and returns the item.
/proc/ss13_wear(mob/wearer, item, slot)
	if(ispath(item))
		item = new item(wearer.loc)
	if(isnull(slot))
		preset_wear(wearer, item)
	else
		call(wearer, hascall(wearer, "equip_to_slot_if_possible") ? "equip_to_slot_if_possible" : "equip_if_possible")(item, slot)
	if(item:loc != wearer)
		CRASH("[wearer.type] cannot wear [item:type][isnull(slot) ? "" : " in slot [slot]"]")
	return item

// Puts an item in a free hand, and returns the item.
/proc/ss13_hold(mob/holder, item)
	if(ispath(item))
		item = new item(holder.loc)
	call(holder, hascall(holder, "put_in_hands") ? "put_in_hands" : "put_in_hand")(item)
	if(item:loc != holder)
		CRASH("[holder.type] cannot hold [item:type]")
	return item

// A codebase whose mobs have a `species` var identifies a species by a text, and not by its type.
/proc/_ss13_set_species(mob/human, species)
	if(!hascall(human, "set_species"))
		return call(human, "set_mutantrace")(species)
	if(ispath(species) && ("species" in human.vars))
		species = ("uid" in human:species:vars) ? initial(species:uid) : initial(species:name)
	call(human, "set_species")(species)

/proc/_ss13_equip_outfit(mob/human, outfit)
	if(hascall(human, "equipOutfit"))
		return call(human, "equipOutfit")(outfit)
	if(text2path("/proc/arm_equipment"))
		return call(text2path("/proc/arm_equipment"))(human, outfit)
	if(hascall(human, "Equip_Job_Slots"))
		return call(human, "Equip_Job_Slots")(new outfit)
	var/repository = findtext("[outfit]", "/decl/") == 1 && _ss13_get_global("decls_repository")
	var/instance = repository ? call(repository, "get_decl")(outfit) : new outfit
	call(instance, hascall(instance, "equip_outfit") ? "equip_outfit" : "equip")(human)

var/_ss13_is_logging_in

/client/New()
	_ss13_is_logging_in = TRUE
	. = ..()
	_ss13_is_logging_in = FALSE

// Returns the client once client/New, which may sleep, has returned; or null if it is disconnected.
/proc/_ss13_wait_for_login()
	var/deadline = world.time + 600
	for(var/client/viewer)
		while(viewer && _ss13_is_logging_in && world.time < deadline)
			sleep(world.tick_lag)
		return viewer

/proc/_ss13_get_human_type()
	return text2path("/mob/living/carbon/human") || text2path("/mob/living/human")

/proc/_ss13_get_global(name)
	return (name in global.vars) ? global.vars[name] : null

/proc/_ss13_get_var(datum/object, name)
	return (object && (name in object.vars)) ? object.vars[name] : null

// Returns the path of the JSON file that lists map_path, or else the /datum/map subtype that has it; or null.
/proc/_ss13_find_station(map_path)
	for(var/directory in list("_maps/", "maps/"))
		for(var/name in flist(directory))
			var/list/station = copytext(name, -5) == ".json" && json_decode(file2text(directory + name))
			if(!islist(station))
				continue
			for(var/map_file in list() + station["map_file"])
				if(cmptext("[directory][station["map_path"]]/[map_file]", map_path))
					return directory + name
	for(var/map_type in typesof("/datum/map"))
		try
			if(cmptext(initial(map_type:map_path), map_path))
				return map_type
		catch
			return null

// Returns whether `station` is the path of the JSON file of a ship, in a codebase that also has a ground map.
/proc/_ss13_is_ship(station)
	return istext(station) && findtext(file2text(station), "Main Ship")

// Writes the file from which the codebase reads the map of the next round.
/proc/_ss13_select_station(map_path)
	var/station = map_path && _ss13_find_station(map_path)
	if(ispath(station))
		text2file("[station]", "data/next_map.txt")
	else if(station)
		fcopy(station, _ss13_is_ship(station) ? "data/next_ship.json" : "data/next_map.json")
	else
		for(var/debug_station in list("maps/runtime.json", "_maps/runtimestation.json"))
			if(fexists(debug_station))
				fcopy(debug_station, "data/next_map.json")

// Some codebases tell their users to do this before the first start.
/proc/_ss13_copy_example_config()
	if(fexists("config/config.txt") || fexists("config/config.toml"))
		return
	for(var/name in flist("config/example/"))
		if(copytext(name, -1) != "/" && !fexists("config/[name]"))
			fcopy("config/example/[name]", "config/[name]")

// A checkout lacks these files until its browser interface is built. They are never drawn.
/proc/_ss13_add_browser_placeholders()
	if(!fexists("tgui/public/"))
		return
	var/list/paths = list("tgui/packages/tgfont/static/tgfont.eot")
	for(var/bundle in list("tgui", "tgui-panel", "tgui-say"))
		paths += list("tgui/public/[bundle].bundle.js", "tgui/public/[bundle].bundle.css")
	for(var/path in paths)
		if(!fexists(path))
			text2file("", path)

// These subsystems serve only browser windows and external services.
/proc/_ss13_skip_subsystems()
#ifdef SS_NO_INIT
	for(var/name in list("SSassets", "SSearly_assets", "SSasset_loading", "SSgreyscale_previews", "SSlua", "SStts"))
		var/subsystem = _ss13_get_global(name)
		if(subsystem)
			subsystem:flags |= SS_NO_INIT
			subsystem:can_fire = FALSE
#endif

// Older forks create this level only without LOWMEMORYMODE, but always use it.
/proc/_ss13_add_transit_level()
#if defined(LOWMEMORYMODE) && defined(ZTRAIT_RESERVED)
	var/datum/mapping = _ss13_get_global("SSmapping")
	if(!mapping || !("transit" in mapping.vars) || !hascall(mapping, "InitializeDefaultZLevels"))
		return
	if(hascall(mapping, "add_reservation_zlevel"))
		return
	call(mapping, "InitializeDefaultZLevels")()
	mapping.vars["transit"] ||= call(mapping, "add_new_zlevel")("Transit/Reserved", list(ZTRAIT_RESERVED = TRUE))
#endif

/proc/_ss13_list_pending_subsystems(master)
	. = list()
#ifdef SS_NO_INIT
	for(var/subsystem in master:subsystems)
		if(!(subsystem:flags & SS_NO_INIT) && !_ss13_get_var(subsystem, "initialized"))
			. += subsystem
#endif

/proc/_ss13_is_initialized(master)
#ifdef INITSTAGE_MAX
	return master:init_stage_completed == INITSTAGE_MAX
#else
	return _ss13_get_var(master, "current_runlevel") || _ss13_get_var(master, "iteration")
#endif

// The ready condition of a codebase that has no master controller.
/proc/_ss13_wait_for_pregame()
#ifdef GAME_STATE_PREGAME
	var/deadline = world.time + 3000
	while(!(_ss13_get_global("current_state") >= GAME_STATE_PREGAME || _ss13_get_var(_ss13_get_global("ticker"), "current_state") >= GAME_STATE_PREGAME))
		if(world.time > deadline)
			CRASH("start-up has not reached GAME_STATE_PREGAME after 300 seconds of game time")
		sleep(world.tick_lag)
#endif

// Loads map_path on a new level, and returns that level.
/proc/_ss13_load_template(map_path)
	var/template_type = text2path("/datum/map_template")
	if(!template_type)
		CRASH("[map_path] is not included in the project, and the codebase has no /datum/map_template to load it")
	if(!fexists(map_path))
		CRASH("[map_path] is outside the project's directory, so its code cannot read it")
	var/level = world.maxz + 1
	var/template = new template_type(("mappaths" in _ss13_list_vars(template_type)) ? list(map_path) : map_path, map_path)
	call(template, "load_new_z")()
	if(world.maxz < level)
		CRASH("the codebase did not load [map_path] as a template")
	return level

/proc/_ss13_list_vars(object_type)
	var/datum/object = new object_type
	return object.vars.Copy()

/proc/_ss13_get_landmark_type()
	return text2path("/obj/effect/landmark/start") || text2path("/obj/abstract/landmark/start") || text2path("/obj/landmark/start")

// Returns the level that the codebase names, or else the one with the most spawn points.
/proc/_ss13_get_station_level(map_path)
	var/mapping = _ss13_get_global("SSmapping")
	var/station = map_path && _ss13_find_station(map_path)
	. = _ss13_get_var(mapping, "station_start") || (station && !_ss13_is_ship(station) && _ss13_get_var(mapping, "ground_start"))
	if(.)
		return
	var/landmark_type = _ss13_get_landmark_type()
	var/list/counts = new(world.maxz)
	for(var/obj/landmark in world)
		if(landmark.z && istype(landmark, landmark_type))
			counts[landmark.z]++
	return counts.Find(max(counts)) || 1

/proc/_ss13_is_free_floor(turf/tile)
	if(!tile || tile.density || findtext("[tile.type]", "space"))
		return FALSE
	for(var/atom/movable/occupant in tile)
		if(occupant.density)
			return FALSE
	return TRUE

// Returns a job's spawn point on the level, or else the free floor nearest to its center. The tile to the east is
// free too, since the helpers use it.
/proc/_ss13_find_start(level)
	var/list/tiles = block(1, 1, level, world.maxx, world.maxy, level)
	var/landmark_type = _ss13_get_landmark_type()
	var/turf/center = locate(round((world.maxx + 1) / 2), round((world.maxy + 1) / 2), level)
	var/best_cost = 1.#INF
	. = center
	for(var/turf/tile as anything in tiles)
		var/cost = get_dist(tile, center)
		if(!landmark_type || !length(tile.contents) || !(locate(landmark_type) in tile))
			cost += world.maxx + world.maxy
		if(cost < best_cost && _ss13_is_free_floor(tile) && _ss13_is_free_floor(get_step(tile, EAST)))
			best_cost = cost
			. = tile

// Lets the subsystems of a round run, without the jobs and antagonists that the ticker would assign.
/proc/_ss13_start_round()
#if defined(RUNLEVEL_GAME) && !defined(UNIT_TESTS)
	var/ticker = _ss13_get_global("SSticker")
	if(ticker)
		ticker:can_fire = FALSE
	call(_ss13_get_global("Master"), "SetRunLevel")(RUNLEVEL_GAME)
	// Every subsystem fires in the first two ticks, which would stall the first steps.
	sleep(2 * world.tick_lag)
#endif

/proc/_ss13_fire_subsystem(subsystem)
#ifdef SS_RUNNING
	var/master = _ss13_get_global("Master")
	var/previous_state = subsystem:state
	var/list/limits = ("current_ticklimit" in master:vars) ? master:vars : global.vars
	var/limit_name = limits == global.vars ? "CURRENT_TICKLIMIT" : "current_ticklimit"
	var/previous_limit = limits[limit_name]
	subsystem:state = SS_RUNNING
	limits[limit_name] = 1.#INF
	call(subsystem, "fire")(FALSE)
	limits[limit_name] = previous_limit
	subsystem:state = previous_state
#endif

// The hooks of `check --types`.

/proc/preset_is_abstract(sample_type)
	try
		return initial(sample_type:abstract_type) == sample_type
	catch
		return FALSE

/proc/preset_create_wearer(item)
	if(!_ss13_get_var(item, "slot_flags"))
		return null
	return ss13_spawn(text2path("/mob/living/carbon/human/consistent") || _ss13_get_human_type(), usr.loc)

/proc/preset_wear(mob/wearer, item)
#ifdef ITEM_SLOT_BELT
	// `equip_to_appropriate_slot` refuses a belt unless `wearer` has a uniform.
	if(item:slot_flags == ITEM_SLOT_BELT)
		return call(wearer, "equip_to_slot")(item, ITEM_SLOT_BELT)
#endif
	if(hascall(wearer, "equip_to_appropriate_slot"))
		return call(wearer, "equip_to_appropriate_slot")(item)
	for(var/slot_name in list("head", "wear_mask", "glasses", "ears", "gloves", "shoes", "w_uniform", "wear_suit", "back", "belt"))
		if(item:loc != wearer)
			call(wearer, "equip_if_possible")(item, _ss13_get_var(wearer, "slot_[slot_name]"))

/proc/preset_turn(atom/movable/sample, direction)
	if(hascall(sample, "setDir"))
		call(sample, "setDir")(direction)

/proc/preset_delete(atom/movable/sample)
	var/deletion_proc = text2path("/proc/qdel")
	if(deletion_proc)
		call(deletion_proc)(sample)
