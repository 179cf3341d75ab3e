#include "engine/source/agi/interpreter/agi_condition.h"

#include "engine/source/agi/interpreter/keyboard.h"

#include <string.h>

enum test_opcode {
    EQUAL_N = 1,
    EQUAL_V,
    LESS_N,
    LESS_V,
    GREATER_N,
    GREATER_V,
    IS_SET,
    IS_SET_V,
    HAS_ITEM,
    ITEM_IN_ROOM,
    LEFT_IN_BOX,
    CONTROLLER,
    HAVE_KEY,
    SAID = AGI_TEST_SAID,
    COMPARE_STRINGS,
    BASELINE_IN_BOX,
    CENTER_IN_BOX,
    RIGHT_IN_BOX,
    TEST_COUNT,
};

const struct agi_test AGI_TESTS[TEST_COUNT] = {
    {"false", ""},           {"equaln", "vn"},
    {"equalv", "vv"},        {"lessn", "vn"},
    {"lessv", "vv"},         {"greatern", "vn"},
    {"greaterv", "vv"},      {"isset", "f"},
    {"issetv", "v"},         {"has", "i"},
    {"obj.in.room", "iv"},   {"posn", "onnnn"},
    {"controller", "c"},     {"have.key", ""},
    {"said", "n"},           {"compare.strings", "ss"},
    {"obj.in.box", "onnnn"}, {"center.posn", "onnnn"},
    {"right.posn", "onnnn"},
};

bool agi_is_condition_byte(uint8_t byte)
{
    return byte < TEST_COUNT || byte == AGI_TEST_OR || byte == AGI_TEST_NOT;
}

size_t agi_get_test_length(const uint8_t *test)
{
    size_t length = 1;
    if (*test >= TEST_COUNT)
        return length;
    for (const char *type = AGI_TESTS[*test].operand_types; *type; type++)
        length++;
    return length + (*test == SAID ? 2U * test[1] : 0);
}

/* A loop that tests the flag of the playing sound is waiting for it. */
static bool read_flag(struct agi_interpreter *interpreter, uint8_t number)
{
    const struct agi_state *state = &interpreter->state;
    interpreter->poll_count += state->host.sound_end_ticks && number == state->host.sound_flag;
    return state->flags[number];
}

static bool is_in_box(struct agi_interpreter *interpreter, const uint8_t *test)
{
    const struct agi_object *object = agi_get_object(interpreter, test[1]);
    int left = object->x, right = object->x + object->width - 1;
    if (test[0] == CENTER_IN_BOX)
        left += object->width / 2;
    else if (test[0] == RIGHT_IN_BOX)
        left = right;
    if (test[0] != BASELINE_IN_BOX)
        right = left;
    return left >= test[2] && object->y >= test[3] && right <= test[4] && object->y <= test[5];
}

static bool has_key(struct agi_interpreter *interpreter)
{
    uint8_t *last_key = &interpreter->state.variables[V_KEY];
    interpreter->poll_count++;
    for (uint16_t key; !*last_key && (key = agi_dequeue_key(&interpreter->state));)
        if (key < AGI_KEY_DIRECTION) {
            *last_key = (uint8_t)key;
            return true;
        }
    return *last_key != 0;
}

static bool match_said_words(struct agi_state *state, const uint8_t *groups, int count)
{
    const struct agi_sentence *sentence = &state->sentence;
    int matched_count = 0;
    if (!state->flags[F_LINE_ENTERED] || state->flags[F_SAID_MATCHED] || sentence->count == 0)
        return false;
    for (; matched_count < count; matched_count++, groups += 2) {
        const unsigned group = agi_read_u16(groups);
        if (group == AGI_REST_OF_LINE) {
            matched_count = sentence->count;
            break;
        }
        if (matched_count == sentence->count || (group != AGI_ANY_WORD && group != sentence->groups[matched_count]))
            return false;
    }
    state->flags[F_SAID_MATCHED] = matched_count == sentence->count;
    return state->flags[F_SAID_MATCHED];
}

/* Compares two string slots, ignoring case, spaces and punctuation. */
static bool strings_equal(const struct agi_ui_config *ui, uint8_t first, uint8_t second)
{
    static const char IGNORED[] = " \t.,;:'!-";
    const char *a = first < AGI_STRING_COUNT ? ui->strings[first] : "";
    const char *b = second < AGI_STRING_COUNT ? ui->strings[second] : "";
    for (;; a++, b++) {
        a += strspn(a, IGNORED);
        b += strspn(b, IGNORED);
        if (!*a || g_ascii_tolower(*a) != g_ascii_tolower(*b))
            return !*a && !*b;
    }
}

static bool evaluate_comparison(struct agi_interpreter *interpreter, const uint8_t *test)
{
    const int left = agi_read_variable(interpreter, test[1]);
    const int right = test[0] % 2 ? test[2] : agi_read_variable(interpreter, test[2]);
    return test[0] <= EQUAL_V ? left == right : test[0] <= LESS_V ? left < right : left > right;
}

static bool evaluate_test(struct agi_interpreter *interpreter, const uint8_t *test)
{
    struct agi_state *state = &interpreter->state;
    switch (test[0]) {
    case 0:
        return false;
    case IS_SET:
        return read_flag(interpreter, test[1]);
    case IS_SET_V:
        return read_flag(interpreter, state->variables[test[1]]);
    case HAS_ITEM:
        return state->item_rooms[test[1]] == AGI_INVENTORY_ROOM;
    case ITEM_IN_ROOM:
        return state->item_rooms[test[1]] == state->variables[test[2]];
    case CONTROLLER:
        return state->controllers[test[1]];
    case HAVE_KEY:
        return has_key(interpreter);
    case SAID:
        return match_said_words(state, test + 2, test[1]);
    case COMPARE_STRINGS:
        interpreter->instruction_cost += AGI_COLUMNS;
        return strings_equal(&state->ui, test[1], test[2]);
    default:
        return test[0] <= GREATER_V ? evaluate_comparison(interpreter, test) : is_in_box(interpreter, test);
    }
}

bool agi_evaluate_condition(struct agi_interpreter *interpreter, const struct agi_logic *logic, size_t *offset)
{
    bool is_true = true, in_or_group = false, is_or_group_true = false, is_negated = false;
    const uint8_t *test = logic->bytes + *offset, *end = logic->bytes + logic->end;
    while (test < end && agi_is_condition_byte(*test)) {
        if (*test == AGI_TEST_OR) {
            is_true = is_true && (!in_or_group || is_or_group_true);
            in_or_group = !in_or_group;
            is_or_group_true = false;
        } else if (*test != AGI_TEST_NOT && is_true && !is_or_group_true) {
            const bool result = evaluate_test(interpreter, test) != is_negated;
            is_true = in_or_group || result;
            is_or_group_true = in_or_group && result;
        }
        is_negated = *test == AGI_TEST_NOT && !is_negated;
        test += agi_get_test_length(test);
    }
    interpreter->instruction_cost += (test - (logic->bytes + *offset)) / 4;
    *offset = (size_t)(test - logic->bytes) + 1;
    if (test >= end)
        error_set(agi_get_error_slot(interpreter), "the logic ends inside a condition");
    else if (*test != AGI_OPCODE_IF)
        error_set(agi_get_error_slot(interpreter), "unknown test opcode %d", *test);
    return is_true;
}
