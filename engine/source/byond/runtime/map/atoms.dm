// The map and the network vars of /world, and the location of atoms. The natives are in atom_vars.c.

/world
	var/maxx = 0
	var/maxy = 0
	var/maxz = 0
	var/area = /area
	var/turf = /turf
	var/mob = /mob
	var/view = 5
	var/icon_size = 32
	var/map_format = TOPDOWN_MAP
	var/movement_mode = LEGACY_MOVEMENT_MODE
	var/list/contents

// There is no network and no hub.
/world
	var/address
	var/internet_address
	var/port = 0
	var/url
	var/reachable = 0
	var/host
	var/hub
	var/hub_password
	var/status
	var/visibility = 1
	var/game_state = 0
	var/cache_lifespan = 30
	var/executor

/world/proc/Topic(T, Addr, Master, Keys)
/world/proc/Export(Addr, File, Persist, Clients, Method)
/world/proc/Import()
/world/proc/OpenPort(port)
/world/proc/IsBanned(key, address, computer_id, type)
/world/proc/IsSubscribed(player, type)
/world/proc/GetConfig(config_set, param)
	return isnull(param) ? list() : null
/world/proc/SetConfig(config_set, param, value)
/world/proc/GetMedal(medal, player)
/world/proc/SetMedal(medal, player)
/world/proc/ClearMedal(medal, player)
/world/proc/GetScores(key, fields, count, skip)
/world/proc/SetScores(key, fields)
/world/proc/GetCredits(player)
/world/proc/AddCredits(player, credits, note)
/world/proc/PayCredits(player, credits, note)
/world/proc/Profile(command, type, format)

/world/proc/Reboot(reason)
	CRASH("world.Reboot() is not implemented")

/world/proc/Repop()

/atom
	var/tmp/atom/loc
	var/tmp/x = 0
	var/tmp/y = 0
	var/tmp/z = 0
	var/list/contents
	var/tmp/pixloc/pixloc

/atom/New(loc)

/atom/movable
	var/tmp/list/locs
	var/step_x = 0
	var/step_y = 0
	var/step_size = 32
	var/bound_x = 0
	var/bound_y = 0
	var/bound_width = 32
	var/bound_height = 32
	var/tmp/bounds

/mob
	var/sight = 0
	var/see_in_dark = 2
	var/see_invisible = 0
	var/see_infrared = 0
