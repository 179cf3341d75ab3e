// The types of the language itself.

/datum
	var/tag
	var/tmp/type
	var/tmp/parent_type
	var/tmp/list/vars

	proc/New()
	proc/Del()
	proc/Topic(href, list/href_list)

/list
	var/len
	var/tmp/type

/alist
	var/len
	var/tmp/type

/callee
	var/list/args
	var/callee/caller
	var/category
	var/desc
	var/file
	var/line
	var/name
	var/proc
	var/src
	var/usr

/exception
	var/name
	var/desc
	var/file
	var/line

	New(name, file, line)
		src.name = name
		src.file = file
		src.line = line

/world
	var/tmp/type
	var/tmp/parent_type
	var/tmp/list/vars
	var/name = "BYOND"
	var/icon
	var/log
	var/list/params = list()
	var/time
	var/timeofday
	var/realtime
	var/timezone = 0
	var/tick_lag = 1
	var/fps = 10
	var/tick_usage
	var/cpu = 0
	var/map_cpu = 0
	var/loop_checks = 1
	var/sleep_offline = 0
	var/version = 0
	var/byond_version = DM_VERSION
	var/byond_build = DM_BUILD
	var/system_type = MS_WINDOWS
	var/process = 1

	proc/New()
	proc/Del()
	proc/Error(exception/error)
	proc/Tick()

// A ref has a type of one or two hexadecimal digits, and an id of six. The type of a pointer is 0x3c.
/proc/ispointer(Value)
	var/text = ref(Value)
	return length(text) == 12 && findtext(text, "0x3c") == 2
