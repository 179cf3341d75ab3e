/* Finds the game's own call behind a draw. */
#pragma once

enum { CALL_STACK_DEPTH = 5 };

struct call_stack {
    void *addresses[CALL_STACK_DEPTH]; /* return addresses, innermost first; null where unknown */
};

/* Returns the stack from `return_address`, which is that of a hook. The capture lock must be held. */
struct call_stack call_stack_capture(void *return_address);

/* The remaining functions are for the writer thread only. */

/* Records that `stack` drew in `frame_number`. A call that has several callers in one frame is in a draw helper. */
void call_stack_add_sample(const struct call_stack *stack, int frame_number);
/* Returns the innermost call outside the draw helpers as "file:line", or else as "module+offset". The string is never
 * freed. */
const char *call_stack_get_origin(const struct call_stack *stack);
