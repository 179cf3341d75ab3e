/* Keyboard and mouse events, independent of the terminal type. */
#pragma once

#include "engine/base/rect.h"

enum terminal_event_kind {
    EVENT_TEXT, /* a character was typed; `key` is its UTF-8 encoding */
    EVENT_KEY,  /* `key` is a libtermkey name: "Enter", "PageUp", "S-Left", "C-z", "M-x" */
    EVENT_PRESS,
    EVENT_DRAG,
    EVENT_RELEASE,
    EVENT_WHEEL_UP,
    EVENT_WHEEL_DOWN,
};

enum { KEY_NAME_SIZE = 32 };

struct terminal_event {
    enum terminal_event_kind kind;
    char key[KEY_NAME_SIZE];
    struct point position; /* the pointer's zero-based column and row */
};
