/* A thread that reads ahead from a file, a pipe or standard input, so that the writer of a pipe
 * does not block on the debugger. */
#pragma once

#include "engine/base/error.h"

struct async_reader;

/* Starts reading `path`. "-" is standard input, which may be closed or replaced afterward. If
 * `follows` is true, the reader waits for more data at the end of a file. */
struct async_reader *async_reader_open(const char *path, bool follows, GError **error);
void async_reader_close(struct async_reader *reader);
/* Makes the next end of file end the input. */
void async_reader_stop_following(struct async_reader *reader);

/* Returns a descriptor that is readable from the arrival of data or the end of input until
 * async_reader_pop_chunk returns READ_STATUS_WAITING. */
int async_reader_get_fd(const struct async_reader *reader);

enum read_status { READ_STATUS_READY, READ_STATUS_WAITING, READ_STATUS_ENDED, READ_STATUS_FAILED };
/* On READ_STATUS_READY, the caller owns `chunk`. An error message has no source location. */
enum read_status async_reader_pop_chunk(struct async_reader *reader, bool should_block, GBytes **chunk, GError **error);
