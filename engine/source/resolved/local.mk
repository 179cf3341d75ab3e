libengine_a_SOURCES += \
	engine/source/resolved/decoder.c \
	engine/source/resolved/decoder.h \
	engine/source/resolved/encoder.c \
	engine/source/resolved/encoder.h \
	engine/source/resolved/find.c \
	engine/source/resolved/id_list.c \
	engine/source/resolved/id_list.h \
	engine/source/resolved/line_batch.c \
	engine/source/resolved/line_batch.h \
	engine/source/resolved/reader.c \
	engine/source/resolved/resolved.c \
	engine/source/resolved/resolved_private.h \
	engine/source/resolved/schema.c \
	engine/source/resolved/schema.h \
	engine/source/resolved/writer.c
