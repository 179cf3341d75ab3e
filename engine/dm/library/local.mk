libengine_a_SOURCES += \
	engine/dm/library/colors.c \
	engine/dm/library/database.c \
	engine/dm/library/encoding.c \
	engine/dm/library/external.c \
	engine/dm/library/file_procs.c \
	engine/dm/library/files.c \
	engine/dm/library/files.h \
	engine/dm/library/formulas.c \
	engine/dm/library/formulas.h \
	engine/dm/library/library.c \
	engine/dm/library/library.h \
	engine/dm/library/library_private.h \
	engine/dm/library/math.c \
	engine/dm/library/matrix.c \
	engine/dm/library/module.c \
	engine/dm/library/natives.h \
	engine/dm/library/random.c \
	engine/dm/library/regex/pattern.c \
	engine/dm/library/regex/pattern.h \
	engine/dm/library/regex/regex.c \
	engine/dm/library/rust_g/noise.c \
	engine/dm/library/rust_g/rust_g.c \
	engine/dm/library/rust_g/rust_g.h \
	engine/dm/library/rust_g/sound_length.c \
	engine/dm/library/rust_g/toml.c \
	engine/dm/library/rust_g/toml.h \
	engine/dm/library/savefile/savefile.c \
	engine/dm/library/savefile/tree.c \
	engine/dm/library/savefile/tree.h \
	engine/dm/library/savefile/values.c \
	engine/dm/library/savefile/values.h \
	engine/dm/library/text.c \
	engine/dm/library/text_search.c \
	engine/dm/library/time.c \
	engine/dm/library/vector.c

EXTRA_DIST += engine/dm/library/library.dm
