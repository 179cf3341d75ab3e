// Displays one type at a time, for `check --types`. A sample is tagged with its type, and its wearer with "worn" and
// that type. The hooks that a preset may define are described in docs/check.md.

/proc/_sample_call_hook(name, ...)
	var/hook = text2path("/proc/preset_[name]")
	return hook ? call(hook)(arglist(args.Copy(2))) : null

/proc/_sample_find_tile()
	for(var/direction in list(EAST, WEST, NORTH, SOUTH))
		var/turf/tile = get_step(usr, direction)
		if(tile && !tile.density)
			return tile
	CRASH("the viewer's mob has no free tile beside it on which to display a type")

// The wearer waits on the viewer's tile, where it does not cover the sample.
/proc/_sample_create(sample_type)
	if(_sample_call_hook("is_abstract", sample_type))
		return
	var/turf/tile = _sample_find_tile()
	var/atom/movable/sample = new sample_type(tile)
	if(sample?.loc != tile)
		CRASH("[sample_type] is not checked, since it did not remain on the tile on which it was created")
	sample.tag = "[sample_type]"
	var/mob/wearer = _sample_call_hook("create_wearer", sample)
	if(wearer)
		wearer.tag = "worn[sample_type]"
	_sample_call_hook("update_appearances")

/proc/_sample_wear(sample_type)
	var/mob/wearer = locate("worn[sample_type]")
	var/atom/movable/sample = locate("[sample_type]")
	if(!wearer || !sample)
		return
	wearer.loc = sample.loc
	_sample_call_hook("wear", wearer, sample)
	_sample_call_hook("update_appearances")

/proc/_sample_turn(sample_tag, direction)
	var/atom/movable/sample = locate(sample_tag)
	if(!sample)
		return
	_sample_call_hook("turn", sample, direction)
	sample.dir = direction

/proc/_sample_delete(sample_type)
	for(var/sample_tag in list("[sample_type]", "worn[sample_type]"))
		var/atom/movable/sample = locate(sample_tag)
		if(!sample)
			continue
		_sample_call_hook("delete", sample)
		sample?.tag = null
		sample?.loc = null
