// The programs of the benchmark's `dm` section. Each returns the same number as its namesake in programs.lua.

/proc/compute_fibonacci(n)
	if(n < 2)
		return n
	return compute_fibonacci(n - 1) + compute_fibonacci(n - 2)

/datum/counter
	var/count = 0

/datum/counter/proc/add(amount)
	count = (count + amount) % 1000
	return count

/proc/run_calls()
	var/datum/counter/counter = new
	for(var/i in 1 to 3000000)
		counter.add(7)
	return (compute_fibonacci(32) + counter.count) % 99991

/datum/particle
	var/x = 0
	var/y = 0
	var/dx = 1
	var/dy = 2

/proc/run_vars()
	var/list/particles = list()
	for(var/i in 1 to 1000)
		var/datum/particle/particle = new
		particle.dx = i % 5
		particles += particle
	for(var/frame in 1 to 4000)
		for(var/datum/particle/particle in particles)
			particle.x += particle.dx
			particle.y += particle.dy
			if(particle.x > 500)
				particle.x -= 500
	var/total = 0
	for(var/datum/particle/particle in particles)
		total += particle.x + particle.y
	return total % 99991

/proc/run_lists()
	var/total = 0
	for(var/pass in 1 to 200)
		var/list/items = list()
		for(var/i in 1 to 10000)
			items += i
		for(var/i in 2 to length(items))
			items[i] = (items[i] + items[i - 1]) % 1000
		for(var/item in items)
			total = (total + item) % 99991
	return total

/proc/run_associations()
	var/list/keys = list()
	for(var/i in 1 to 1000)
		keys += "key[i]"
	var/total = 0
	for(var/pass in 1 to 1000)
		var/list/counts = list()
		for(var/key in keys)
			counts[key] = pass
		for(var/key in keys)
			counts[key] += 1
		for(var/key in keys)
			total = (total + counts[key]) % 99991
	return total

/proc/run_text()
	var/total = 0
	for(var/i in 1 to 400000)
		var/line = "item [i % 5000] of [i % 77]"
		var/word = uppertext(copytext(line, 1, 8))
		total = (total + findtextEx(line, " of ") + length(word + line)) % 99991
	return total

/proc/run_arithmetic()
	var/total = 0
	for(var/i in 1 to 3000)
		for(var/j in 1 to 2000)
			var/value = (i * 3 + j) % 97
			if(value > 40)
				total += value * 2 - 1
			else
				total += value / 2 * 4
			if(total > 99991)
				total -= 99991
	return total
