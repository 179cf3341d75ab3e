/datum/node
	var/datum/node/next
	var/list/items = list(1, "a" = 2)
	var/static/count = 0

/datum/node/New(first, second = 2)
	count += second
	items += args

/datum/node/Del()
	world.log << "[type] [callee.name]"
	..()

/datum/node/proc/operator+(other)
	return items[1] + other

/datum/node/proc/wait(delay)
	set waitfor = FALSE
	. = &delay
	sleep(delay)
	next?.wait(arglist(args))

/datum/node/leaf/wait(delay)
	args[1] = 0
	return ..()

/proc/main()
	var/datum/node/node = new(second = 3)
	node.next = new /datum/node/leaf{items = list(4)}
	var/pointer = node.wait(1)
	*pointer += node + 1
	outer:
		for(var/key, value in node.items)
			for(var/i in 1 to 5 step 2)
				switch(i)
					if(1, 2) continue
					if(3 to 4) node.items[key] ||= i << 2
					else break outer
	try
		call(node, "wait")(pick(1; 2, 3; 0))
		throw initial(node.count) ? "a" : list(node)
	catch(var/error)
		spawn(1) del node
	while(length(node.items) > 1 && istype(node.next))
		node.items.Cut(1, 2)
