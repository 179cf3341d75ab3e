#define LIMIT 3
#define SHOW(x, rest...) world.log << "[#x] is [f(x, ##rest)]\s"
#define DECLARE(name) /datum/thing_##name{var/static/list/cache[LIMIT]}
#if DM_VERSION >= 516 && !defined(OLD)
DECLARE(first)
#endif

thing
	parent_type = /obj
	var
		tmp/count = 0x1f, total
		const/LABEL = @{"raw [text"}
	proc/operator[](index) as num
		return index ? count:total : -1.5e3 ** 2
	verb/look(mob/target as mob in view(), range = 5)
		set src in view(1)
		var/static/list/seen = list("a" = /thing{count = 2}, b = 'art.dmi')
		outer:
			for(var/key, value in seen)
				for(var/i = 1 to LIMIT step 2)
					if(key?.name) continue outer
					else if(locate(/thing) in value) { break; }
		switch(pick(10;1, 2))
			if(1 to 2, 4) SHOW(range, {"two
lines [new /thing(target).count]"})
			else
				try throw EXCEPTION("\the [target]")
				catch(var/problem) del problem
		do spawn(1) . = ..()
		while(/thing::count-- > 0)
