/* All mutable state of a running game. It is plain data, so a copy is a checkpoint: its pointers
 * refer to immutable data, and the two planes are derived from it. A saved game is interned, so all
 * padding is explicit. */
#pragma once

#include "engine/base/rect.h"
#include "engine/source/agi/resources/dictionary.h"

enum {
    AGI_ROWS = 25,
    AGI_COLUMNS = 40,
    AGI_STRING_COUNT = 24,
    AGI_LINE_SIZE = AGI_COLUMNS + 1,
    AGI_MAX_BINDINGS = 64,
    AGI_MAX_MENU_ENTRIES = 128,
    AGI_MAX_KEYS = 128,
    AGI_MAX_CALL_DEPTH = 64,
    AGI_INVENTORY_ROOM = 255,
    AGI_EGO = 0,
    AGI_DEFAULT_HORIZON = 36,
};

#define AGI_ALL_CELLS ((struct rect){0, 0, AGI_COLUMNS, AGI_ROWS})

enum agi_variable {
    V_ROOM,
    V_PREVIOUS_ROOM,
    V_EGO_EDGE,
    V_SCORE,
    V_EDGE_OBJECT,
    V_OBJECT_EDGE,
    V_EGO_DIRECTION,
    V_MAX_SCORE,
    V_FREE_PAGES,
    V_UNKNOWN_WORD,
    V_CYCLE_DELAY,
    V_SECONDS,
    V_MINUTES,
    V_HOURS,
    V_DAYS,
    V_EGO_VIEW = 16,
    V_KEY = 19,
    V_WINDOW_TIMER = 21,
    V_SOUND_CHANNELS,
    V_INPUT_LENGTH = 24,
    V_SELECTED_ITEM,
    V_MONITOR,
    V_MOUSE_BUTTON, /* these three only in games for the AGI Mouse interpreter */
    V_MOUSE_X,
    V_MOUSE_Y,
};

enum agi_flag {
    F_EGO_ON_WATER,
    F_EGO_HIDDEN,
    F_LINE_ENTERED,
    F_EGO_ON_SIGNAL,
    F_SAID_MATCHED,
    F_NEW_ROOM,
    F_RESTARTED,
    F_SOUND_ON = 9,
    F_RESTORED = 12,
    F_ITEMS_SELECTABLE,
    F_MENU_ALLOWED,
    F_NON_MODAL_WINDOW,
    F_SKIP_RESTART_PROMPT,
    F_AUTO_LOOP_LARGE_VIEWS = 20,
};

/* The location of an instruction in a logic. */
struct agi_code_location {
    uint16_t offset;
    uint8_t logic;
    uint8_t opcode; /* 0 for none; may be AGI_USER_ROOM_CHANGE or AGI_USER_CHANGE */
};
enum { AGI_USER_ROOM_CHANGE = 0xFE, AGI_USER_CHANGE };

enum agi_object_flag {
    AGI_ANIMATED = 1,
    AGI_DRAWN = 2,
    AGI_UPDATING = 4,
    AGI_CYCLING = 8,
    AGI_FIXED_PRIORITY = 16,
    AGI_FIXED_LOOP = 32,
    AGI_IGNORES_HORIZON = 64,
    AGI_IGNORES_BLOCKS = 128,
    AGI_IGNORES_OBJECTS = 256,
    AGI_REQUIRES_WATER = 512,
    AGI_REQUIRES_LAND = 1024,
    AGI_REPOSITIONED = 2048,
    AGI_SKIPS_CEL = 4096,
    AGI_MOTIONLESS = 8192,
    AGI_HAS_VIEW = 16384,
    AGI_VISIBLE = AGI_ANIMATED | AGI_DRAWN,
    AGI_ACTIVE = AGI_VISIBLE | AGI_UPDATING,
};

/* What an object collided with, or stood on, during a cycle. */
enum agi_collision {
    AGI_COLLISION_TOP = 1, /* the first four are 1 << (edge code - 1) */
    AGI_COLLISION_RIGHT = 2,
    AGI_COLLISION_BOTTOM = 4,
    AGI_COLLISION_LEFT = 8,
    AGI_COLLISION_HORIZON = 16,
    AGI_COLLISION_BLOCK = 32,    /* the block rectangle */
    AGI_COLLISION_WALL = 64,     /* control 0 */
    AGI_COLLISION_BARRIER = 128, /* control 1 */
    AGI_COLLISION_OBJECT = 256,
    AGI_COLLISION_TERRAIN = 512, /* it is restricted to water or to land */
    AGI_COLLISION_WATER = 1024,
    AGI_COLLISION_SIGNAL = 2048,
    AGI_COLLISION_NON_BLOCKING = AGI_COLLISION_WATER | AGI_COLLISION_SIGNAL,
};

enum agi_motion { AGI_MOVE_NORMAL, AGI_MOVE_WANDER, AGI_MOVE_FOLLOW, AGI_MOVE_TO };
enum agi_cycling { AGI_CYCLE_FORWARD, AGI_CYCLE_TO_END, AGI_CYCLE_TO_START, AGI_CYCLE_BACKWARD };
enum agi_pass { AGI_PASS_STOPPED, AGI_PASS_UPDATING, AGI_PASS_COUNT };

/* A cel as it was drawn. The struct has no implicit padding. */
struct agi_sprite {
    int16_t x, y;
    uint8_t number, view, loop, cel, priority;
    bool is_fixed, is_drawn;
    uint8_t padding;
};

/* Records that the interpreter moved an object away from its requested position. */
struct agi_position_correction {
    int16_t x, y;        /* the requested position */
    uint16_t collisions; /* enum agi_collision flags; 0 if the object was not moved */
};

struct agi_object {
    int16_t x, y, previous_x, previous_y;
    uint16_t flags, collisions;
    uint8_t view, loop, cel, width, height;
    uint8_t priority, direction, motion, cycling;
    uint8_t step_size, step_time, step_count, cycle_time, cycle_count;
    /* All motion types and end.of.loop store their arguments here, as in Sierra's interpreter. */
    uint8_t arguments[4];
    bool has_walked; /* since its position was last set */
    uint8_t padding;
    struct agi_position_correction correction;
    struct agi_sprite drawn[AGI_PASS_COUNT];
    struct agi_code_location position_origin, priority_origin, view_origin, draw_origin, update_origin;
};

/* The background is a linked list of operations back to the last draw.pic. They are interned, and
 * have no padding. */
enum agi_background_op_kind { AGI_BACKGROUND_PICTURE, AGI_BACKGROUND_ADD_TO_PIC, AGI_BACKGROUND_BAKED_SPRITE };
struct agi_background_op {
    const struct agi_background_op *previous;
    struct agi_sprite sprite;
    struct agi_code_location location;
    int16_t kind, picture;
    /* The control box of add.to.pic; none if `margin_rows` is 0. */
    int16_t margin, margin_rows;
};

struct agi_cell {
    uint8_t character; /* in code page 437; 0 is transparent */
    uint8_t foreground : 4, background : 4;
};

/* The reason why a game is suspended. */
enum agi_wait : uint8_t {
    AGI_WAIT_NONE,
    AGI_WAIT_WINDOW,
    AGI_WAIT_QUIT, /* a confirmation window */
    AGI_WAIT_RESTART,
    AGI_WAIT_PRIORITY_SCREEN,
    AGI_WAIT_INVENTORY,
    AGI_WAIT_STRING,
    AGI_WAIT_NUMBER,
    AGI_WAIT_MENU,
    AGI_WAIT_LOOP, /* a logic is polling the keyboard or the clock */
    AGI_WAIT_ENDED,
};

struct agi_window {
    const char *text;           /* interned; null if the window is closed */
    int64_t deadline_ticks;     /* compared with `elapsed_ticks`; 0 waits for a key */
    uint8_t row, column, width; /* a `width` of 0 selects the default */
    uint8_t view;
    bool has_position, has_view; /* set by print.at and show.obj respectively */
    uint8_t padding[2];
};

struct agi_prompt {
    const char *text; /* interned */
    char input_text[AGI_LINE_SIZE];
    uint8_t row, column, max_length, target;
    uint8_t padding[3];
};

struct agi_menu_entry {
    const char *text;
    uint8_t controller;
    bool is_title, is_disabled;
    uint8_t padding[5];
};

/* The game's screen and key configuration. It is preserved across restart.game. */
struct agi_ui_config {
    struct agi_menu_entry menu[AGI_MAX_MENU_ENTRIES];
    struct {
        uint16_t key;
        uint8_t controller, padding;
    } bindings[AGI_MAX_BINDINGS];
    char strings[AGI_STRING_COUNT][AGI_LINE_SIZE];
    uint8_t menu_count, menu_selection, binding_count;
    uint8_t picture_row, input_row, status_row, cursor, foreground, background;
    bool is_menu_submitted, is_menu_disabled, has_status_line, accepts_input;
    uint8_t padding[3];
};

/* State external to the game. It is preserved across both restart.game and restore.game. A tick is
 * 1/20 second. */
struct agi_host_state {
    /* From save.game; interned, with a size of agi_state_get_size. */
    const struct agi_state *saved_game;
    int64_t elapsed_ticks;
    int64_t sound_end_ticks; /* 0 if no sound is playing */
    uint8_t sound_flag;      /* set when the sound ends */
    /* The last click, on the 160 by 200 display. The game's next read releases the button. */
    uint8_t mouse_x, mouse_y, mouse_button;
    bool has_clicked;
    uint8_t padding[3];
    int32_t frame;
    uint16_t seed;
    uint16_t keys[AGI_MAX_KEYS]; /* the queue of unread keys */
    uint8_t key_count;
    bool windows_wait;
    /* The values in the previous frame. */
    uint8_t previous_variables[AGI_ID_COUNT];
    bool previous_flags[AGI_ID_COUNT];
};

struct agi_state {
    struct agi_host_state host;
    struct agi_ui_config ui;
    uint8_t variables[AGI_ID_COUNT];
    bool flags[AGI_ID_COUNT], controllers[AGI_ID_COUNT];
    uint8_t item_rooms[AGI_ID_COUNT];
    uint8_t loaded[AGI_ID_COUNT]; /* 1 << enum agi_resource_kind */
    uint16_t scan_starts[AGI_ID_COUNT];

    struct agi_call_frame {
        uint16_t next_offset;
        uint8_t logic;
        bool is_temporary; /* the logic was loaded for this call only */
    } calls[AGI_MAX_CALL_DEPTH];
    uint8_t call_depth; /* 0 between cycles */
    enum agi_wait wait;
    uint8_t clock_ticks; /* since v11 was last incremented */
    uint8_t call_padding[5];

    const struct agi_background_op *background; /* null if blank */
    struct agi_code_location picture_origin, room_origin;
    struct rect block; /* both corners are exclusive */
    uint8_t horizon, priority_base;
    bool has_block, has_priority_base, is_picture_pending, is_program_control, has_entered_room;
    uint8_t picture_padding[1];

    struct agi_cell cells[AGI_ROWS][AGI_COLUMNS];
    struct agi_window window;
    struct agi_prompt prompt;
    struct agi_sentence sentence;
    char line[AGI_LINE_SIZE], last_line[AGI_LINE_SIZE];
    uint8_t selected_item;
    bool is_text_mode, is_menu_requested;
    uint8_t input_padding[7];

    int object_count; /* later objects have never been referenced, and are not copied */
    struct agi_object objects[AGI_ID_COUNT];
};

static inline size_t agi_state_get_size(const struct agi_state *state)
{
    return offsetof(struct agi_state, objects) + (size_t)state->object_count * sizeof *state->objects;
}

/* Returns the text cells that intersect `box`, which is in picture pixels. */
static inline struct rect agi_get_cells_in_box(const struct agi_state *state, struct rect box)
{
    enum { CELL_WIDTH = 4, CELL_HEIGHT = 8 };
    const struct rect cells = {box.x0 / CELL_WIDTH, box.y0 / CELL_HEIGHT, (box.x1 + CELL_WIDTH - 1) / CELL_WIDTH,
                               (box.y1 + CELL_HEIGHT - 1) / CELL_HEIGHT};
    return rect_intersect(rect_translate(cells, 0, state->ui.picture_row), AGI_ALL_CELLS);
}

static inline void agi_stop_sound(struct agi_state *state)
{
    if (state->host.sound_end_ticks)
        state->flags[state->host.sound_flag] = true;
    state->host.sound_end_ticks = 0;
}

static inline bool agi_object_has_flags(const struct agi_object *object, unsigned flags)
{
    return (object->flags & flags) == flags;
}
