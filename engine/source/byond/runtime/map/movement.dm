// Movement. The procs whose names begin with an underscore and are not defined here are in movement.c.

/atom/proc/Enter(atom/movable/O, atom/oldloc)
	if(isarea(src))
		return Cross(O)
	if(!isturf(src))
		return 1
	if(!Cross(O))
		return 0
	for(var/atom/movable/other in contents)
		if(other != O && _is_checked_by_turf(other) && !other.Cross(O))
			return 0
	return 1

/atom/proc/Exit(atom/movable/O, atom/newloc)
	if(isarea(src))
		return Uncross(O)
	if(!isturf(src))
		return 1
	if(!Uncross(O))
		return 0
	for(var/atom/movable/other in contents)
		if(other != O && _is_checked_by_turf(other) && !other.Uncross(O))
			return 0
	return 1

/atom/proc/Entered(atom/movable/Obj, atom/OldLoc)
	if(isturf(src) || isarea(src))
		Crossed(Obj)

/atom/proc/Exited(atom/movable/Obj, atom/newloc)
	if(isturf(src) || isarea(src))
		Uncrossed(Obj)

/atom/proc/Cross(atom/movable/O)
	if(!density || !O?.density)
		return 1
	if(!ismob(src) || !ismob(O))
		return 0
	var/mob/self = src
	return (O in self.group) && !(_is_checked_by_turf(src) && _moves_by_tile(O))

/atom/proc/Uncross(atom/movable/O)
	return 1

/atom/proc/Crossed(atom/movable/O)

/atom/proc/Uncrossed(atom/movable/O)

/atom/movable/proc/Bump(atom/Obstacle)
	var/mob/other = Obstacle
	if(!ismob(other) || !(src in other.group) || !_moves_by_tile(src) || !_moves_by_tile(other))
		return
	var/atom/destination = other.loc
	other.loc = loc
	loc = destination

/atom/movable/proc/Move(atom/NewLoc, Dir = 0, step_x = 0, step_y = 0)
	if(istype(NewLoc, /pixloc))
		var/pixloc/position = NewLoc
		step_x = position.step_x - bound_x
		step_y = position.step_y - bound_y
		NewLoc = position.loc
	if(!isloc(NewLoc))
		return 0
	if(!Dir)
		Dir = _get_move_dir(src, NewLoc, step_x, step_y)
	if(Dir & (NORTH | SOUTH | EAST | WEST))
		dir = Dir
	var/atom/old_loc = loc
	var/leaves_container = old_loc && old_loc != NewLoc && !isturf(old_loc)
	var/enters_container = old_loc != NewLoc && !isturf(NewLoc)
	var/list/before = _list_overlaps(src, old_loc, src.step_x, src.step_y)
	if(leaves_container && !old_loc.Exit(src, NewLoc))
		return 0
	for(var/atom/left in before - _list_overlaps(src, NewLoc, step_x, step_y))
		if(ismovable(left) ? !(_is_checked_by_turf(left) || left.Uncross(src)) : !left.Exit(src, NewLoc))
			return 0

	var/list/obstacles = list()
	var/max_distance = 1e6
	if(enters_container && !NewLoc.Enter(src, old_loc))
		obstacles += NewLoc
		max_distance = 0
	var/list/contacts = _list_contacts(src, NewLoc, step_x, step_y)
	for(var/atom/contact as anything in contacts)
		if(!contact || (contact in before))
			continue
		var/distance = contacts[contact] - 1
		if(distance > max_distance)
			break
		if(contact == world)
			max_distance = distance
		else if(ismovable(contact) ? !(_is_checked_by_turf(contact) || contact.Cross(src)) : !contact.Enter(src, old_loc))
			max_distance = distance
			obstacles |= _find_obstacle(src, contact)

	. = max_distance > 0 && _complete_move(src, NewLoc, step_x, step_y, max_distance)
	if(.)
		var/atom/new_loc = loc
		var/list/after = _list_overlaps(src, new_loc, src.step_x, src.step_y)
		if(leaves_container)
			old_loc?.Exited(src, new_loc)
		for(var/atom/left in before - after)
			if(ismovable(left))
				left.Uncrossed(src)
			else
				left.Exited(src, new_loc)
		if(enters_container)
			new_loc?.Entered(src, old_loc)
		for(var/atom/reached in after - before)
			if(ismovable(reached))
				reached.Crossed(src)
			else
				reached.Entered(src, old_loc)
	for(var/atom/obstacle in obstacles)
		Bump(obstacle)

// A turf that refuses `mover` because of a dense atom on it is not itself the obstacle.
/proc/_find_obstacle(atom/movable/mover, atom/refuser)
	. = refuser
	if(!isturf(refuser) || refuser.density)
		return
	for(var/atom/movable/other in refuser)
		if(other != mover && other.density && _is_checked_by_turf(other))
			. = other

/proc/_step_by_pixels(atom/movable/Ref, east, north, Dir)
	var/pixloc/position = pixloc(Ref, east, north)
	if(!position || (!east && !north))
		return 0
	if(!position.loc)
		return !!Ref.Move(Ref.loc, Dir, Ref.step_x + east, Ref.step_y + north)
	return !!Ref.Move(position.loc, Dir, position.step_x - Ref.bound_x, position.step_y - Ref.bound_y)

/proc/step(atom/movable/Ref, Dir, Speed = 0)
	if(!ismovable(Ref) || !Dir)
		return 0
	if(istype(Dir, /vector))
		var/vector/offset = Dir
		return _step_by_pixels(Ref, offset.x, offset.y, 0)
	if(!_moves_by_tile(Ref, Speed))
		var/distance = Speed || Ref.step_size
		var/east = !!(Dir & EAST) - !!(Dir & WEST)
		var/north = !!(Dir & NORTH) - !!(Dir & SOUTH)
		return _step_by_pixels(Ref, east * distance, north * distance, Dir)
	var/turf/destination = get_step(Ref, Dir)
	if(!destination)
		return 0
	if(Ref.step_x || Ref.step_y)
		return !!Ref.Move(destination, Dir, Ref.step_x, Ref.step_y)
	return !!Ref.Move(destination, Dir)

/proc/get_step_towards(Ref, Trg)
	return get_step(Ref, get_dir(Ref, Trg))

/proc/get_step_to(Ref, Trg, Min = 0)
	var/list/steps = get_steps_to(Ref, Trg, Min)
	return steps ? get_step(Ref, steps[1]) : null

/proc/get_step_rand(Ref)
	return get_step(Ref, pick(NORTH, SOUTH, EAST, WEST, NORTHEAST, NORTHWEST, SOUTHEAST, SOUTHWEST)) || 0

/proc/step_towards(atom/movable/Ref, Trg, Speed = 0)
	if(!ismovable(Ref))
		return 0
	var/pixloc/target = _moves_by_tile(Ref, Speed) ? null : bound_pixloc(Trg, 0)
	if(!target)
		return step(Ref, get_dir(Ref, Trg), Speed)
	var/pixloc/center = bound_pixloc(Ref, 0)
	var/distance = Speed || Ref.step_size
	var/east = clamp(round(target.x - center.x, 1), -distance, distance)
	var/north = clamp(round(target.y - center.y, 1), -distance, distance)
	return _step_by_pixels(Ref, east, north, 0)

/proc/step_to(atom/movable/Ref, Trg, Min = 0, Speed = 0)
	var/list/steps = get_steps_to(Ref, Trg, Min)
	if(steps)
		return step(Ref, steps[1], Speed)
	// A pixel mover is not yet at its target when they are on the same tile.
	return !Min && get_dist(Ref, Trg) == 0 && step_towards(Ref, Trg, Speed)

/proc/step_away(atom/movable/Ref, Trg, Max = 5, Speed = 0)
	return step(Ref, get_dir(Ref, get_step_away(Ref, Trg, Max)), Speed)

/proc/step_rand(atom/movable/Ref, Speed = 0)
	return step(Ref, get_dir(Ref, get_step_rand(Ref)), Speed)

// Stops the walk of `Ref`. Unless `kind` is null, starts another in the background.
/proc/_walk(atom/movable/Ref, kind, target, distance, Lag, Speed)
	set waitfor = 0
	var/walk_id = _get_walk_id(Ref, TRUE)
	while(kind && target)
		sleep(max(Lag || 0, 1) * world.tick_lag)
		if(!ismovable(Ref) || _get_walk_id(Ref) != walk_id || !target)
			return
		switch(kind)
			if("dir")
				step(Ref, target, Speed)
			if("to")
				step_to(Ref, target, distance, Speed)
			if("towards")
				step_towards(Ref, target, Speed)
			if("away")
				step_away(Ref, target, distance, Speed)
			if("rand")
				step_rand(Ref, Speed)

/proc/walk(Ref, Dir, Lag = 0, Speed = 0)
	_walk(Ref, "dir", istype(Dir, /vector) ? Dir * 1 : Dir, 0, Lag, Speed)

/proc/walk_to(Ref, Trg, Min = 0, Lag = 0, Speed = 0)
	_walk(Ref, "to", Trg, Min, Lag, Speed)

/proc/walk_towards(Ref, Trg, Lag = 0, Speed = 0)
	_walk(Ref, "towards", Trg, 0, Lag, Speed)

/proc/walk_away(Ref, Trg, Max = 5, Lag = 0, Speed = 0)
	_walk(Ref, "away", Trg, Max, Lag, Speed)

/proc/walk_rand(Ref, Lag = 0, Speed = 0)
	_walk(Ref, "rand", TRUE, 0, Lag, Speed)

/proc/missile(Type, Start, End)
	set waitfor = 0
	var/client/viewer = _get_client()
	var/turf/destination = get_step(End, 0)
	var/image/projectile = image(Type, get_step(Start, 0), layer = FLY_LAYER)
	if(!viewer || !projectile.loc || destination?.z != projectile.z)
		return
	viewer.images += projectile
	while(projectile.loc && destination && projectile.loc != destination)
		projectile.dir = get_dir(projectile.loc, destination)
		sleep(world.tick_lag)
		projectile.loc = get_step_towards(projectile.loc, destination)
	viewer?.images -= projectile
