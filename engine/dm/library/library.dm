// The built-in types of the library. A proc without a body is native.

#define REGEX_QUOTE(text) regex((text), 1)
#define REGEX_QUOTE_REPLACEMENT(text) regex((text), 2)

/datum/proc/Read(savefile/F)
/datum/proc/Write(savefile/F)

/matrix
	var/a = 1
	var/b = 0
	var/c = 0
	var/d = 0
	var/e = 1
	var/f = 0
	New()
	proc/Add(m)
	proc/Subtract(m)
	proc/Multiply(m)
	proc/Invert()
	proc/Turn(angle)
	proc/Scale(x, y)
	proc/Translate(x, y)
	proc/Interpolate(m, t)

/vector
	var/x = 0
	var/y = 0
	var/z = 0
	var/len = 2
	var/size = 0
	New(x, y, z)
	proc/Dot(B)
	proc/Cross(B)
	proc/Interpolate(B, t)
	proc/Normalize()
	proc/Turn(angle)

// BYOND's undocumented MySQL client. The sandbox has no network, so no connection ever opens.
/proc/_dm_db_new_con()
	return new /datum
/proc/_dm_db_new_query()
	return new /datum
/proc/_dm_db_connect(connection, dbi, user, password, cursor, unused)
	return FALSE
/proc/_dm_db_is_connected(connection)
	return FALSE
/proc/_dm_db_close(handle)
	return TRUE
/proc/_dm_db_error_msg(handle)
	return "the sandbox has no network"
/proc/_dm_db_quote(connection, text)
	return null
/proc/_dm_db_execute(query, sql, connection, cursor, unused)
	return FALSE
/proc/_dm_db_next_row(query, list/item, list/conversions)
	return FALSE
/proc/_dm_db_rows_affected(query)
	return 0
/proc/_dm_db_row_count(query)
	return 0
/proc/_dm_db_columns(query, column_type)
	return list()

// turn() for what is neither a direction, a matrix nor a vector.
/proc/_turn_object(value, angle)
	if(istype(value, /generator))
		return value:Turn(angle)
	if(!isicon(value))
		CRASH("turn(): [value] is not a direction, an icon, a matrix or a vector")
	var/icon_type = text2path("/icon")
	var/turned = new icon_type(value)
	turned:Turn(angle)
	return turned

/regex
	var/name
	var/flags
	var/text
	var/match
	var/index
	var/next
	var/list/group
	New(pattern, flags)
	proc/Find(haystack, Start, End)
	proc/Find_char(haystack, Start, End)
	proc/Replace(haystack, replacement, Start, End)
	proc/Replace_char(haystack, replacement, Start, End)

/savefile
	var/name
	var/cd
	var/list/dir
	var/eof
	var/byond_version = 0
	var/byond_build = 0
	proc/New(filename, timeout)
	proc/ExportText(path, file)
	proc/ImportText(path, source)
	proc/Flush()
	proc/Lock(timeout)
		return 1
	proc/Unlock()
		return 1

/sound
	var/file
	var/repeat = 0
	var/wait = 0
	var/channel = 0
	var/volume = 100
	var/frequency = 0
	var/pitch = 0
	var/pan = 0
	var/offset
	var/len = 0
	var/params
	var/priority = 0
	var/status = 0
	var/x = 0
	var/y = 0
	var/z = 0
	var/falloff = 1
	var/environment = -1
	var/echo
	var/atom
	var/transform

/sound/New(file, repeat, wait, channel, volume)
	if(istype(file, /sound))
		file = file:file
	if(file)
		src.file = (istext(file) || isfile(file)) && fcopy_rsc(file) || file
	if(!isnull(repeat))
		src.repeat = repeat
	if(!isnull(wait))
		src.wait = wait
	if(!isnull(channel))
		src.channel = channel
	if(!isnull(volume))
		src.volume = volume

/proc/sound(file, repeat, wait, channel, volume)
	return new /sound(file, repeat, wait, channel, volume)

/generator
	var/name
	// list(type, A, B, rand). For a generator that an operator made, the type is the operator.
	var/list/_arguments

/proc/generator(type, A, B, rand)
	return new /generator(type, A, B, rand)

/generator/New(type, A, B, rand)
	_arguments = list(type, A, B, rand || UNIFORM_RAND)
	var/static/list/distributions = list("UNIFORM_RAND", "NORMAL_RAND", "LINEAR_RAND", "SQUARE_RAND")
	name = "generator(\"[type]\", [A], [B], [distributions[clamp(rand + 1, 1, 4)]])"

/generator/proc/operator+(B)
	return new /generator("+", src, B)

/generator/proc/operator-(B)
	return args.len ? new /generator("-", src, B) : new /generator("*", src, -1)

/generator/proc/operator*(B)
	return new /generator("*", src, B)

/generator/proc/operator/(B)
	return new /generator("/", src, B)

/generator/proc/Turn(angle)
	return new /generator("turn", src, angle)

// Returns a number from `low` to `high`, in the generator's distribution.
/generator/proc/_sample_number(low, high)
	var/distribution = _arguments[4]
	if(distribution == NORMAL_RAND)
		return lerp(low, high, (rand() + rand() + rand()) / 3)
	var/exponent = distribution == LINEAR_RAND ? 2 : distribution == SQUARE_RAND ? 3 : 1
	var/power = lerp(sign(low) * abs(low) ** exponent, sign(high) * abs(high) ** exponent, rand())
	return sign(power) * abs(power) ** (1 / exponent)

/generator/proc/_to_vector(value)
	return isnum(value) || isnull(value) ? vector(value, value, value || 0) : vector(value)

// Returns a point on the unit circle, sphere, square or cube.
/generator/proc/_sample_surface(shape)
	if(shape == "circle" || shape == "sphere")
		var/angle = rand() * 360
		var/z = shape == "sphere" ? rand() * 2 - 1 : 0
		var/radius = sqrt(1 - z * z)
		return vector(radius * cos(angle), radius * sin(angle), z)
	var/vector/point = vector(rand() * 2 - 1, rand() * 2 - 1, shape == "cube" ? rand() * 2 - 1 : 0)
	point[rand(1, shape == "cube" ? 3 : 2)] = pick(-1, 1)
	return point

/generator/proc/Rand()
	var/A = istype(_arguments[2], /generator) ? _arguments[2]:Rand() : _arguments[2]
	var/B = istype(_arguments[3], /generator) ? _arguments[3]:Rand() : _arguments[3]
	switch(_arguments[1])
		if("num")
			return _sample_number(A, B)
		if("vector")
			return lerp(_to_vector(A), _to_vector(B), _sample_number(0, 1))
		if("box")
			var/vector/low = _to_vector(A)
			var/vector/high = _to_vector(B)
			return vector(_sample_number(low.x, high.x), _sample_number(low.y, high.y), _sample_number(low.z, high.z))
		if("circle", "sphere", "square", "cube")
			return _sample_surface(_arguments[1]) * _sample_number(A, B)
		if("color")
			var/fraction = _sample_number(0, 1)
			if(!islist(A) && !islist(B))
				return gradient(A, B, fraction)
			if(!islist(A) || !islist(B) || length(A) != length(B))
				CRASH("generator.Rand() between colors of different forms is not implemented")
			var/list/mixed = list()
			for(var/i in 1 to length(A))
				mixed += lerp(A[i], B[i], fraction)
			return mixed
		if("+")
			return A + B
		if("-")
			return A - B
		if("*")
			return A * B
		if("/")
			return A / B
		if("turn")
			return turn(A, -B)
	CRASH("\"[_arguments[1]]\" is not a type of generator")

/database
	var/_error = 0
	var/_error_message
	proc/Open(filename)
	proc/Close()
	proc/_execute(text, list/parameters)

/database/New(filename)
	if(filename)
		Open(filename)

/database/proc/Error()
	return _error

/database/proc/ErrorMsg()
	return _error_message

/database/query
	var/database/database
	var/_text = ""
	var/list/_parameters
	// After Execute(): the list of the column names, and then a list for each row.
	var/list/_table
	var/_row_index = 1
	var/_changed_count = 0
	var/_is_executed = FALSE

/database/query/New(text)
	Clear()
	if(text)
		Add(arglist(args))

/database/query/Close()
	_table = null
	_row_index = 1

/database/query/proc/Clear()
	Close()
	_is_executed = FALSE
	_text = ""
	_parameters = list()

/database/query/proc/Add(text)
	if(_is_executed)
		Clear()
	if(istext(text))
		_text += _text ? " [text]" : text
		_parameters += args.Copy(2)

/database/query/proc/Execute(target)
	if(target)
		database = istype(target, /database) ? target : new /database(target)
	if(!_text)
		return 0
	if(!database)
		CRASH("Bad database: the query has none")
	var/list/result = database._execute(_text, _parameters)
	database._error = _error = result[1]
	database._error_message = _error_message = result[2]
	_changed_count = result[3]
	_table = result[4]
	_is_executed = TRUE
	_row_index = 1
	return !_error

/database/query/proc/RowsAffected()
	return _changed_count

/database/query/proc/Reset()
	_row_index = 1

/database/query/proc/NextRow()
	return ++_row_index <= length(_table)

// Returns whether the query has the row at `index` of the table, and the column at the 0-based `column`.
/database/query/proc/_check_cell(index, column)
	if(index >= 1 && index <= length(_table) && column >= 0 && column < length(_table[index]))
		return TRUE
	_error = 25
	_error_message = "there is no such row or column"
	return FALSE

/database/query/proc/Columns(column)
	if(isnull(column))
		return length(_table) ? _table[1]:Copy() : list()
	return _check_cell(1, column) ? _table[1][column + 1] : null

/database/query/proc/GetColumn(column)
	return _check_cell(_row_index > 1 && _row_index, column) ? _table[_row_index][column + 1] : null

/database/query/proc/GetRowData()
	var/list/row = list()
	if(_check_cell(_row_index > 1 && _row_index, 0))
		for(var/i in 1 to length(_table[1]))
			row[_table[1][i]] = _table[_row_index][i]
	return row
