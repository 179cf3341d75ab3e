/* The interface between `spritescope capture` and the library that it preloads. */
#pragma once

/* "FD:INODE" of the inherited pipe that receives the feed. */
#define CAPTURE_PIPE_VARIABLE "SPRITESCOPE_CAPTURE_PIPE"
/* The directory that receives the feed's art and the files below. */
#define CAPTURE_DIRECTORY_VARIABLE "SPRITESCOPE_CAPTURE_DIRECTORY"
/* If set, each frame's real pixels are written before its line. */
#define CAPTURE_COMPARE_VARIABLE "SPRITESCOPE_CAPTURE_COMPARE"
/* If set, the number of frames after which the library stops capturing. */
#define CAPTURE_FRAME_LIMIT_VARIABLE "SPRITESCOPE_CAPTURE_FRAME_LIMIT"

/* The screenshot of a frame: ARGB8888 in native byte order, without a header. */
#define CAPTURE_SCREENSHOT_FORMAT "%s/screenshot-%d"
/* Exists if the game presented its first frame with OpenGL. The feed is then one blank line. */
#define CAPTURE_OPENGL_FILE "opengl"
/* Exists if the game requested an OpenGL window before its first frame. */
#define CAPTURE_OPENGL_REQUEST_FILE "opengl-request"
