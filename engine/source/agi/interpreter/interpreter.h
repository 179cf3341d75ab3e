/* The interpreter: its state, the decoded resources, and its pending error. */
#pragma once

#include "engine/source/agi/interpreter/agi_state.h"
#include "engine/source/agi/resources/agi_logic.h"
#include "engine/source/agi/resources/agi_view.h"
#include "engine/source/source.h"

enum {
    AGI_OPCODE_RETURN = 0,
    AGI_OPCODE_COUNT = 183,
    AGI_OPCODE_GOTO = 0xFE,
    AGI_OPCODE_IF = 0xFF,
    AGI_MAX_CYCLE_COST = 20000000, /* a cycle of a real game costs a few hundred */
};

/* The interpreter versions with special behavior. */
enum { AGI_VERSION_2_089 = 2089, AGI_VERSION_3_086 = 3002086, AGI_VERSION_3_098 = 3002098 };

struct agi_interpreter {
    const char *directory;
    struct intern_pool *pool;
    struct warnings *warnings;
    struct agi_resources *resources;
    struct agi_source_map *source_map;
    struct agi_interpreter_options {
        bool is_sound_off;         /* at the start; the game can turn it on */
        bool uses_version_1_rules; /* see struct agi_options */
    } options;
    GHashTable *dictionary;
    struct agi_items items;
    const struct agi_logic *logics[AGI_ID_COUNT];
    const struct agi_view *views[AGI_ID_COUNT];
    int64_t view_pixel_count; /* total of all decoded views */
    const struct agi_opcode *opcodes[AGI_OPCODE_COUNT];
    struct agi_screen *screen;

    /* These fields are valid for one step. */
    struct agi_code_location location; /* of the executing instruction */
    GError *error;
    int poll_count; /* reads of the keyboard, the mouse, the clock and the flag of a playing sound */
    /* A simple instruction costs 1, and slower operations add to the cost in proportion, so that an
     * infinite loop is detected in about the same time whatever it executes. */
    int64_t instruction_cost;

    struct agi_state state;
};

/* Initializes the state for the first cycle. */
void agi_interpreter_start(struct agi_interpreter *interpreter, uint16_t seed);
/* Implements restart.game, which preserves the UI configuration, the host state and the sound flag. */
void agi_restart_game(struct agi_interpreter *interpreter);
/* Enables every menu entry. */
void agi_enable_menu(struct agi_ui_config *ui);
void agi_interpreter_restore(struct agi_interpreter *interpreter, const struct agi_state *state);

/* Returns the destination for an error that ends the step, or null if an error is already
 * pending. */
static inline GError **agi_get_error_slot(struct agi_interpreter *interpreter)
{
    return interpreter->error ? nullptr : &interpreter->error;
}

/* Returns true, and sets the pending error, if the cycle's cost exceeds AGI_MAX_CYCLE_COST. */
static inline bool agi_check_cycle_budget(struct agi_interpreter *interpreter)
{
    return interpreter->instruction_cost > AGI_MAX_CYCLE_COST &&
           !error_set_code(agi_get_error_slot(interpreter), ERROR_LIMIT_EXCEEDED, NO_LOCATION,
                           "the cycle does not terminate; this command is in an infinite loop");
}

/* Reports a recoverable bug in the game at the current instruction. */
void agi_add_warning(struct agi_interpreter *interpreter, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Appends `location` to `out`, in the form "logic 3, byte 40, set.priority", after
 * "src/logic3.txt:12, " if the game has matching source code. */
void agi_format_location(const struct agi_interpreter *interpreter, struct agi_code_location location, GString *out);

/* agi_get_logic and agi_get_view return null and set the pending error on failure. */
const struct agi_logic *agi_get_logic(struct agi_interpreter *interpreter, uint8_t number);
const struct agi_view *agi_get_view(struct agi_interpreter *interpreter, uint8_t number);

struct agi_object *agi_get_object(struct agi_interpreter *interpreter, uint8_t number);
/* Moves `object` to (`x`, `y`), and clears its position correction and `has_walked`. */
void agi_set_position(struct agi_interpreter *interpreter, struct agi_object *object, int x, int y);
void agi_unanimate_object(const struct agi_interpreter *interpreter, struct agi_object *object);

static inline int agi_get_object_number(const struct agi_interpreter *interpreter, const struct agi_object *object)
{
    return (int)(object - interpreter->state.objects);
}

static inline const struct agi_cel *agi_get_sprite_cel(const struct agi_interpreter *interpreter,
                                                       const struct agi_sprite *sprite)
{
    return &interpreter->views[sprite->view]->loops[sprite->loop].cels[sprite->cel];
}

uint8_t agi_generate_random(struct agi_interpreter *interpreter);
