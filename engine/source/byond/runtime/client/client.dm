// The client, its connection to a mob, and its input. The procs whose names begin with an underscore and
// are not defined here are in client.c.

// The flags of `as`.
#define _AS_MOB 1
#define _AS_OBJ 2
#define _AS_NUM 8
#define _AS_TURF 32
#define _AS_NULL 128
#define _AS_AREA 256
#define _AS_ATOM (_AS_MOB | _AS_OBJ | _AS_TURF | _AS_AREA)

/mob
	var/tmp/client/client
	var/key
	var/tmp/ckey
	var/list/group

/mob/proc/Login()
	client?.statobj = src
	if(loc)
		return
	for(var/turf/start in block(1, 1, 1, world.maxx, world.maxy, 1))
		if(!start.density && Move(start))
			return

/mob/proc/Logout()

/atom/proc/Stat()
/atom/proc/Click(location, control, params)
/atom/proc/DblClick(location, control, params)
/atom/proc/MouseDown(location, control, params)
/atom/proc/MouseUp(location, control, params)
/atom/proc/MouseEntered(location, control, params)
/atom/proc/MouseExited(location, control, params)
/atom/proc/MouseMove(location, control, params)
/atom/proc/MouseWheel(delta_x, delta_y, location, control, params)
/atom/proc/MouseDrag(over_object, src_location, over_location, src_control, over_control, params)
/atom/proc/MouseDrop(over_object, src_location, over_location, src_control, over_control, params)

/client
	parent_type = /datum
	var/mob/mob
	var/list/screen
	var/list/images
	var/list/verbs
	var/atom/eye
	var/atom/virtual_eye
	var/lazy_eye = 0
	var/perspective = MOB_PERSPECTIVE
	var/edge_limit
	var/view
	var/dir = NORTH
	var/color
	var/pixel_x = 0
	var/pixel_y = 0
	var/pixel_w = 0
	var/pixel_z = 0
	var/glide_size = 0
	var/list/bounds
	var/bound_x = 0
	var/bound_y = 0
	var/bound_width = 0
	var/bound_height = 0
	var/key = "Player"
	var/ckey = "player"
	var/gender = "neuter"
	var/address = "127.0.0.1"
	var/computer_id = "1234567890"
	var/connection = "seeker"
	var/byond_version = DM_VERSION
	var/byond_build = DM_BUILD
	var/authenticate = 1
	var/CGI
	var/command_text
	var/control_freak = 0
	var/default_verb_category = "Commands"
	var/fps = 0
	var/tick_lag = 0
	var/inactivity = 0
	var/mouse_pointer_icon
	var/preload_rsc = 1
	var/script
	var/show_map = 1
	var/show_popup_menus = 1
	var/show_verb_panel = 1
	var/atom/statobj
	var/statpanel
	var/timezone = 0

/client/New(TopicData)
	if(!mob)
		var/mob/body = _find_mob_with_key(ckey)
		if(!body && world.mob)
			body = new world.mob
			body.name = key
			body.gender = gender
		mob = body
	return mob

/client/Del()
	if(mob)
		usr = mob
		mob.Logout()
	return ..()

/client/Topic(href, list/href_list, datum/hsrc)
	return hsrc?.Topic(href, href_list)

/client/proc/Stat()
	if(isloc(statobj))
		statobj.Stat()

/client/proc/Move(loc, dir)
	if(!mob)
		return 0
	walk(mob, 0)
	if(dir && !_moves_by_tile(mob))
		return step(mob, dir)
	return mob.Move(loc, dir)

/client/proc/North()
	return Move(get_step(mob, NORTH), NORTH)

/client/proc/South()
	return Move(get_step(mob, SOUTH), SOUTH)

/client/proc/East()
	return Move(get_step(mob, EAST), EAST)

/client/proc/West()
	return Move(get_step(mob, WEST), WEST)

/client/proc/Northeast()
	return Move(get_step(mob, NORTHEAST), NORTHEAST)

/client/proc/Northwest()
	return Move(get_step(mob, NORTHWEST), NORTHWEST)

/client/proc/Southeast()
	return Move(get_step(mob, SOUTHEAST), SOUTHEAST)

/client/proc/Southwest()
	return Move(get_step(mob, SOUTHWEST), SOUTHWEST)

/client/proc/Center()
	walk(mob, 0)

/client/proc/Click(atom/object, location, control, params)
	return object?.Click(location, control, params)

/client/proc/DblClick(atom/object, location, control, params)
	return object?.DblClick(location, control, params)

/client/proc/MouseDown(atom/object, location, control, params)
	return object?.MouseDown(location, control, params)

/client/proc/MouseUp(atom/object, location, control, params)
	return object?.MouseUp(location, control, params)

/client/proc/MouseEntered(atom/object, location, control, params)
	return object?.MouseEntered(location, control, params)

/client/proc/MouseExited(atom/object, location, control, params)
	return object?.MouseExited(location, control, params)

/client/proc/MouseMove(atom/object, location, control, params)
	return object?.MouseMove(location, control, params)

/client/proc/MouseWheel(atom/object, delta_x, delta_y, location, control, params)
	return object?.MouseWheel(delta_x, delta_y, location, control, params)

/client/proc/MouseDrag(atom/src_object, over_object, src_location, over_location, src_control, over_control, params)
	return src_object?.MouseDrag(over_object, src_location, over_location, src_control, over_control, params)

/client/proc/MouseDrop(atom/src_object, over_object, src_location, over_location, src_control, over_control, params)
	return src_object?.MouseDrop(over_object, src_location, over_location, src_control, over_control, params)

/client/proc/Command(command)
/client/proc/MeasureText(text, style, width = 0)

/client/proc/RenderIcon(object)
	CRASH("client.RenderIcon() is not implemented")

/client/proc/AllowUpload(filename, filelength)
	return 1

/client/proc/IsByondMember()
	return 0

/client/proc/CheckPassport(passport_identifier)
	return 0

/client/proc/SoundQuery()
	return list()

/client/proc/Export(file)
/client/proc/Import(Query)
/client/proc/SendPage(msg, recipient, options)
/client/proc/GetAPI(Api, Name)
/client/proc/SetAPI(Api, Key, Value)

/proc/_find_mob_with_key(ckey)
	for(var/mob/candidate)
		if(candidate.ckey == ckey)
			return candidate

/proc/_log_in(client/viewer)
	if(isnull(viewer.view))
		viewer.view = world.view
	usr = _find_mob_with_key(viewer.ckey)
	_update_stat_panel(viewer)
	viewer.New(null)

/proc/_update_stat_panel(client/viewer)
	set waitfor = 0
	while(viewer)
		sleep(8 * world.tick_lag)
		usr = viewer?.mob
		viewer?.Stat()

// Returns the name under which a player types a verb.
/proc/_get_command_name(name)
	return lowertext(replacetext(replacetext("[name]", "_", "-"), " ", "-"))

/proc/_run_command(client/viewer, command)
	var/name_end = findtext(command, " ") || length(command) + 1
	var/name = _get_command_name(copytext(command, 1, name_end))
	var/argument_text = copytext(command, name_end + 1)
	var/static/list/directions = list(
		".north" = NORTH, ".south" = SOUTH, ".east" = EAST, ".west" = WEST, ".center" = 0,
		".northeast" = NORTHEAST, ".northwest" = NORTHWEST, ".southeast" = SOUTHEAST, ".southwest" = SOUTHWEST)
	if(name in directions)
		var/rotation = viewer.dir == EAST ? -90 : viewer.dir == WEST ? 90 : viewer.dir == SOUTH ? 180 : 0
		var/direction = directions[name] && turn(directions[name], rotation)
		for(var/candidate in directions)
			if(directions[candidate] == direction)
				return call(viewer, uppertext(candidate[2]) + copytext(candidate, 3))()
	var/list/holders = list(viewer)
	if(viewer.mob)
		holders |= list(viewer.mob) + view(viewer.mob)
	for(var/holder in holders)
		for(var/held_verb in holder:verbs)
			if(_get_command_name(held_verb:name) == name && _is_verb_in_reach(held_verb, holder, viewer.mob))
				return _run_verb(holder, held_verb, argument_text)
	viewer.Command(command)
	if(copytext(name, 1, 2) != ".")
		viewer << "Unrecognized or inaccessible verb: [name]"

// An argument that is required, and is not in `argument_text`, is asked for.
/proc/_run_verb(holder, held_verb, argument_text)
	var/list/values = list()
	for(var/list/parameter in _parse_verb_arguments(held_verb, argument_text, holder))
		var/as_flags = parameter[2]
		var/list/choices = _list_choices(as_flags, parameter[3])
		var/typed_text = parameter[4]
		var/value
		if(!isnull(typed_text))
			value = choices ? _find_choice(choices, typed_text) : as_flags & _AS_NUM ? text2num(typed_text) : typed_text
		else if(!(as_flags & _AS_NULL))
			value = _input(as_flags, choices, usr, parameter[1])
		if(choices && isnull(value) && !(as_flags & _AS_NULL))
			usr << "The verb [held_verb:name] has no value[typed_text ? " \"[typed_text]\"" : ""] for [parameter[1]]"
			return
		values += list(value)
	return _call_verb(held_verb, holder, values)

// Returns the items of `source` that `as_flags` accepts, or null if the value is typed rather than chosen.
/proc/_list_choices(as_flags, source)
	var/atom_flags = as_flags & _AS_ATOM
	if(isnull(source) && !atom_flags)
		return null
	. = list()
	for(var/item in isnull(source) ? view(usr) : source)
		var/flag = ismob(item) ? _AS_MOB : isobj(item) ? _AS_OBJ : isturf(item) ? _AS_TURF : isarea(item) ? _AS_AREA : 0
		if(!atom_flags || atom_flags & flag)
			. += list(item)

/proc/_find_choice(list/choices, typed_text)
	for(var/choice in choices)
		if(_get_command_name(isloc(choice) ? choice:name : choice) == _get_command_name(typed_text))
			return choice

/proc/_is_verb_in_reach(held_verb, holder, mob/user)
	if(holder == user || istype(holder, /client))
		return TRUE
	var/atom/target = holder
	var/distance = _get_verb_distance(held_verb)
	if(isnull(distance))
		return ismovable(target) ? isobj(target) && target.loc == user : get_dist(user, target) <= 0 || isarea(target)
	return target.loc == user || (distance >= 0 && get_dist(user, target) <= distance)

// Returns the index in `choices` of the answer, the answer itself if there are no choices, or null for the default.
/proc/_ask(recipient, message, list/choices)
	if(ismob(recipient))
		recipient = recipient:client
	if(!recipient || recipient != _get_client())
		return null
	while(!_open_prompt("[message]", choices))
		sleep(world.tick_lag)
	while(_is_prompt_pending())
		sleep(world.tick_lag)
	return _take_answer()

/proc/_input(as_flags, choices, Recipient, Message, Title, Default)
	if(istext(Recipient))
		return _input(as_flags, choices, usr, Recipient, Message, Title)
	var/list/options = _list_choices(as_flags, choices)
	var/answer = _ask(Recipient || usr, Message, options)
	if(length(options))
		return answer ? options[answer] : (Default in options) ? Default : options[1]
	if(options)
		return null
	var/is_number = as_flags & _AS_NUM
	if(!isnull(answer))
		return is_number ? text2num(answer) : answer
	return !isnull(Default) || (as_flags & _AS_NULL) ? Default : is_number ? 0 : ""

/proc/alert(Usr, Message, Title, Button1, Button2, Button3)
	if(istext(Usr))
		return alert(usr, Usr, Message, Title, Button1, Button2)
	var/list/buttons = list(Button1 || "Ok")
	for(var/button in list(Button2, Button3))
		if(button)
			buttons += button
	return buttons[_ask(Usr || usr, Message, buttons) || 1]

/proc/winset(player, control_id, params)
	var/list/values = islist(params) ? params : params2list(params)
	for(var/name in values)
		var/dot = control_id ? 0 : findlasttext(name, ".")
		_set_skin_value(dot ? copytext(name, 1, dot) : "[control_id]", copytext(name, dot + 1), "[values[name]]")

/proc/winget(player, control_id, params)
	var/list/controls = splittext("[control_id]", ";")
	var/list/names = splittext("[params]", ";")
	if(controls.len <= 1 && names.len <= 1)
		return _get_skin_value("[control_id]", "[params]")
	var/list/values = list()
	for(var/control in controls)
		for(var/name in names)
			values += "[controls.len > 1 ? "[control].[name]" : name]=[_get_skin_value(control, name)]"
	return jointext(values, ";")

/proc/winexists(player, control_id)
	return _get_skin_value("[control_id]", "type")

/proc/winshow(player, window, show = 1)
	winset(player, window, "is-visible=[show ? "true" : "false"]")

/proc/winclone(player, window_name, clone_name)
/proc/browse(Body, Options)
/proc/browse_rsc(File, FileName)
/proc/load_resource(File, KeepTime)
/proc/stat(Name, Value)

/proc/statpanel(Panel, Name, Value)
	return 0

// Text for a grid cell or a browser's script is not displayed.
/proc/output(msg, control)
	return istext(msg) && !findtext("[control]", ":") ? msg : null
