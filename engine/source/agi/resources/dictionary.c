#include "engine/source/agi/resources/dictionary.h"

#include <string.h>

enum { INDEX_SIZE = 2 * 26, LAST_LETTER_FLAG = 0x80, LETTER_MASK = 0x7F, ITEM_SIZE = 3 };
enum { MAX_WORD_LENGTH = 64 }; /* longer than an input line */

GHashTable *agi_dictionary_read(struct agi_bytes file)
{
    GHashTable *dictionary = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_autoptr(GString) word = g_string_new(nullptr);
    for (size_t offset = INDEX_SIZE; offset < file.size; offset += 2) {
        g_string_truncate(word, MIN(file.data[offset], word->len));
        while (++offset < file.size) {
            if (word->len < MAX_WORD_LENGTH)
                g_string_append_c(word, g_ascii_tolower((char)(~file.data[offset] & LETTER_MASK)));
            if (file.data[offset] & LAST_LETTER_FLAG)
                break;
        }
        if (++offset + 2 <= file.size)
            g_hash_table_insert(dictionary, g_strdup(word->str),
                                GINT_TO_POINTER((file.data[offset] << 8 | file.data[offset + 1]) + 1));
    }
    return dictionary;
}

/* Returns `line` in lowercase, with one space between words. */
static char *normalize_line(const char *line)
{
    GString *text = g_string_new(nullptr);
    for (; *line; line++) {
        if (!strchr(" ,.?!();:[]{}'`-\"", *line))
            g_string_append_c(text, g_ascii_tolower(*line));
        else if (!strchr("'`-\"", *line) && text->len && text->str[text->len - 1] != ' ')
            g_string_append_c(text, ' ');
    }
    return g_strchomp(g_string_free(text, FALSE));
}

/* Returns the group of the longest entry that is a prefix of `text`, and stores its `length`. If
 * there is none, returns -1 and stores the length of the first word. */
static int find_longest_entry(GHashTable *dictionary, const char *text, size_t *length)
{
    g_autofree char *words = g_strdup(text);
    for (;;) {
        const int found = GPOINTER_TO_INT(g_hash_table_lookup(dictionary, words));
        char *space = strrchr(words, ' ');
        *length = strlen(words);
        if (found || !space)
            return found ? found - 1 : strcmp(words, "a") == 0 || strcmp(words, "i") == 0 ? 0 : -1;
        *space = '\0';
    }
}

struct agi_sentence agi_parse_sentence(GHashTable *dictionary, struct intern_pool *pool, const char *line)
{
    g_autofree char *text = normalize_line(line);
    struct agi_sentence sentence = {};
    size_t length = 0;
    for (const char *cursor = text; *cursor && sentence.count < AGI_MAX_WORDS && !sentence.has_unknown;
         cursor += length + (cursor[length] == ' ')) {
        const int group = find_longest_entry(dictionary, cursor, &length);
        if (group == 0)
            continue;
        sentence.has_unknown = group < 0;
        sentence.words[sentence.count] = intern_string_len(pool, cursor, length);
        sentence.groups[sentence.count++] = (uint16_t)MAX(group, 0);
    }
    return sentence;
}

static bool has_item_table(const uint8_t *data, size_t size)
{
    return size >= ITEM_SIZE && agi_read_u16(data) % ITEM_SIZE == 0 && agi_read_u16(data) + ITEM_SIZE <= size;
}

bool agi_items_read(struct agi_resources *resources, struct agi_items *items, GError **error)
{
    const struct agi_bytes file = resources->items;
    /* Some games without items have a placeholder that is too short for one item and its name. */
    if (file.size <= 2 * ITEM_SIZE)
        return true;
    uint8_t *data = (uint8_t *)arena_strndup(resources->arena, (const char *)file.data, file.size);
    /* The earliest games do not encrypt the file. */
    if (!has_item_table(data, file.size))
        agi_apply_cipher(data, file.size);
    if (!has_item_table(data, file.size))
        return error_set(error, "OBJECT is corrupt: the item table extends past the end of the file");
    items->count = MIN((int)agi_read_u16(data) / ITEM_SIZE, AGI_ID_COUNT);
    for (int i = 0; i < items->count; i++) {
        const uint8_t *entry = data + (size_t)(i + 1) * ITEM_SIZE;
        items->names[i] = (const char *)data + MIN(agi_read_u16(entry) + ITEM_SIZE, file.size);
        items->rooms[i] = entry[2];
    }
    return true;
}
