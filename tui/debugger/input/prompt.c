#include "tui/debugger/input/prompt.h"

#include "tui/debugger/input/line_edit.h"
#include "tui/debugger/input/prompt_history.h"
#include "tui/term/unicode_width.h"

#include <string.h>

enum { NO_CANDIDATE = -1 };

struct prompt {
    struct view_model *model;
    struct status_line *status;
    struct prompt_request request;
    bool is_open;
    GString *text;
    size_t tail_length;  /* bytes after the caret */
    GArray *history;     /* struct prompt_history_entry, oldest first */
    guint history_index; /* an index into `history`, or its length */
    char *saved_input;   /* the input before history navigation began */
    /* Non-null only while cycling through completions. */
    GPtrArray *candidates;
    int candidate_index;
    size_t word_offset; /* the byte offset at which a candidate is inserted */
};

struct prompt *prompt_create(struct view_model *model, struct status_line *status)
{
    struct prompt *prompt = g_new(struct prompt, 1);
    *prompt = (struct prompt){
        .model = model, .status = status, .text = g_string_new(nullptr), .history = prompt_history_create()};
    return prompt;
}

static void reset_navigation(struct prompt *prompt)
{
    prompt->history_index = prompt->history->len;
    g_clear_pointer(&prompt->saved_input, g_free);
    g_clear_pointer(&prompt->candidates, g_ptr_array_unref);
}

void prompt_destroy(struct prompt *prompt)
{
    reset_navigation(prompt);
    g_array_unref(prompt->history);
    g_string_free(prompt->text, TRUE);
    g_free(prompt);
}

GArray *prompt_get_history(const struct prompt *prompt)
{
    return prompt->history;
}

void prompt_open(struct prompt *prompt, struct prompt_request request, const char *text)
{
    prompt->request = request;
    prompt->is_open = true;
    g_string_assign(prompt->text, text);
    prompt->tail_length = 0;
    reset_navigation(prompt);
}

bool prompt_is_open(const struct prompt *prompt)
{
    return prompt->is_open;
}

const char *prompt_get_name(const struct prompt *prompt)
{
    return prompt->request.name;
}

const char *prompt_get_text(const struct prompt *prompt)
{
    return prompt->text->str;
}

static enum prompt_result submit_input(struct prompt *prompt)
{
    prompt->is_open = false;
    g_string_truncate(prompt->text, strlen(g_strstrip(prompt->text->str)));
    if (prompt->text->len > 0)
        prompt_history_add(prompt->history, prompt->request.name, prompt->text->str);
    return prompt->text->len > 0 || prompt->request.accepts_empty ? PROMPT_SUBMITTED : PROMPT_KEY_USED;
}

/* Recalls the next history entry in `direction` that belongs to this prompt and starts with
 * `saved_input`. */
static void recall_history(struct prompt *prompt, int direction)
{
    const guint count = prompt->history->len;
    g_clear_pointer(&prompt->candidates, g_ptr_array_unref);
    if (!prompt->saved_input)
        prompt->saved_input = g_strdup(prompt->text->str);
    for (int64_t i = (int64_t)prompt->history_index + direction; i >= 0 && i <= count; i += direction) {
        const struct prompt_history_entry *line =
            i < count ? &g_array_index(prompt->history, struct prompt_history_entry, i) : nullptr;
        if (!line || (strcmp(line->action_name, prompt->request.name) == 0 &&
                      g_str_has_prefix(line->text, prompt->saved_input))) {
            g_string_assign(prompt->text, line ? line->text : prompt->saved_input);
            prompt->history_index = (guint)i;
            prompt->tail_length = 0;
            return;
        }
    }
}

static void insert_candidate(struct prompt *prompt, const char *candidate, size_t length)
{
    g_string_erase(prompt->text, (gssize)prompt->word_offset,
                   (gssize)(prompt->text->len - prompt->tail_length - prompt->word_offset));
    g_string_insert_len(prompt->text, (gssize)prompt->word_offset, candidate, (gssize)length);
}

/* Returns the length in bytes, rounded down to a character boundary. */
static size_t get_common_prefix_length(const GPtrArray *candidates)
{
    const char *first = candidates->pdata[0];
    size_t length = strlen(first);
    for (guint i = 1; i < candidates->len; i++)
        while (g_ascii_strncasecmp(first, candidates->pdata[i], length) != 0)
            length--;
    while (length > 0 && (first[length] & 0xc0) == 0x80)
        length--;
    return length;
}

/* Inserts the common prefix of the candidates, and stores them if there are several. */
static void start_completion(struct prompt *prompt)
{
    g_autofree char *before_caret = g_strndup(prompt->text->str, prompt->text->len - prompt->tail_length);
    reset_navigation(prompt);
    g_autoptr(GPtrArray) candidates =
        completion_get_candidates(prompt->model, prompt->request.complete, before_caret, &prompt->word_offset);
    if (candidates->len == 0) {
        status_line_show(prompt->status, COLOR_ROLE_DIM, "no completion");
        return;
    }
    insert_candidate(prompt, candidates->pdata[0], get_common_prefix_length(candidates));
    prompt->candidate_index = NO_CANDIDATE;
    if (candidates->len > 1)
        prompt->candidates = g_steal_pointer(&candidates);
}

static void cycle_completion(struct prompt *prompt, int direction)
{
    if (!prompt->candidates) {
        start_completion(prompt);
        return;
    }
    const int count = (int)prompt->candidates->len;
    const int from = direction < 0 ? MAX(prompt->candidate_index, 0) : prompt->candidate_index;
    prompt->candidate_index = (from + direction + count) % count;
    const char *candidate = prompt->candidates->pdata[prompt->candidate_index];
    insert_candidate(prompt, candidate, strlen(candidate));
}

static bool is_either_key(const struct terminal_event *event, const char *key, const char *other)
{
    return strcmp(event->key, key) == 0 || strcmp(event->key, other) == 0;
}

enum prompt_result prompt_handle_key(struct prompt *prompt, const struct terminal_event *event)
{
    if (is_either_key(event, "Enter", "C-j"))
        return submit_input(prompt);
    if (is_either_key(event, "Escape", "C-g") || (is_either_key(event, "Backspace", "C-h") && prompt->text->len == 0))
        prompt->is_open = false;
    else if (is_either_key(event, "Up", "C-p") || is_either_key(event, "Down", "C-n"))
        recall_history(prompt, is_either_key(event, "Up", "C-p") ? -1 : 1);
    else if (is_either_key(event, "Tab", "S-Tab"))
        cycle_completion(prompt, event->key[0] == 'S' ? -1 : 1);
    else if (line_edit_handle_key(prompt->text, &prompt->tail_length, event))
        reset_navigation(prompt);
    else
        return PROMPT_KEY_UNUSED;
    return PROMPT_KEY_USED;
}

/* Starts at the earliest candidate that leaves the selected one visible. */
static void draw_candidates(const struct prompt *prompt, struct canvas_view region)
{
    char *const *candidates = (char *const *)prompt->candidates->pdata;
    const int count = (int)prompt->candidates->len;
    const int width = rect_get_width(region.box) - (int)strlen(" +99999");
    int i = MAX(prompt->candidate_index, 0);
    for (int used = glyphs_get_width(candidates[i]) + 2; i > 0; i--) {
        used += glyphs_get_width(candidates[i - 1]) + 2;
        if (used > width)
            break;
    }
    canvas_view_fill(region, rect_from_size(0, 0, rect_get_width(region.box), 1), COLOR_ROLE_DEFAULT, " ");
    int x = 1;
    for (; i < count && (x == 1 || x + glyphs_get_width(candidates[i]) < width); i++) {
        const unsigned style = COLOR_ROLE_ACCENT | (i == prompt->candidate_index ? STYLE_REVERSE : 0);
        x = canvas_view_draw_ellipsized_start(region, x, 0, width - x, style, candidates[i]) + 2;
    }
    g_autofree char *overflow_text = g_strdup_printf("+%d", count - i);
    if (i < count)
        canvas_view_draw_text(region, x - 1, 0, COLOR_ROLE_DIM, overflow_text);
}

void prompt_draw(const struct prompt *prompt, struct canvas_view root_view, struct rect line)
{
    const struct canvas_view region = canvas_view_clip(root_view, line);
    const int width = rect_get_width(region.box);
    const size_t caret = prompt->text->len - prompt->tail_length;
    g_autofree char *before_caret = g_strndup(prompt->text->str, caret);
    int x = canvas_view_draw_text(region, 0, 0, COLOR_ROLE_ACCENT | STYLE_BOLD, prompt->request.label);
    const int reserved = CLAMP(glyphs_get_width(prompt->text->str + caret), 1, MAX(width / 4, 1));
    x = canvas_view_draw_ellipsized_start(region, x, 0, width - x - reserved, COLOR_ROLE_DEFAULT, before_caret);
    canvas_view_set_caret(region, x, 0);
    x = canvas_view_draw_ellipsized(region, x, 0, width - x, COLOR_ROLE_DEFAULT, prompt->text->str + caret);
    if (prompt->status->message)
        canvas_view_draw_ellipsized(region, x + 2, 0, width - x - 2, prompt->status->style, prompt->status->message);
    if (prompt->candidates)
        draw_candidates(prompt, canvas_view_clip(root_view, rect_translate(line, 0, -1)));
}
