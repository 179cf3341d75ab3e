#include "tui/report/why/explanation_writer.h"

#include "engine/base/text.h"
#include "engine/render_list/sprite_lookup.h"
#include "tui/report/text/value_format.h"

#include "tui/report/text/sprite_label.h"
#include <string.h>

/* In a fragment, this byte plus a text role switches to that role. Printable text has no such
 * bytes. */
enum { ROLE_MARKER_BASE = 0x10 };
G_STATIC_ASSERT(ROLE_MARKER_BASE + TEXT_ROLE_COUNT <= ' ');

struct explanation_writer explanation_writer_create(const struct explanation *explanation, enum charset charset)
{
    return (struct explanation_writer){.explanation = explanation,
                                       .list = explanation->composed->list,
                                       .document = text_document_create(charset),
                                       .sprite = NO_SPRITE,
                                       .related_origins = g_ptr_array_new(),
                                       .fragments = g_string_chunk_new(1024),
                                       .short_names = g_hash_table_new(g_str_hash, g_str_equal),
                                       .reported_origins =
                                           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr)};
}

struct text_document *explanation_writer_finish(struct explanation_writer *writer)
{
    g_ptr_array_unref(writer->related_origins);
    g_hash_table_unref(writer->short_names);
    g_hash_table_unref(writer->reported_origins);
    g_string_chunk_free(writer->fragments);
    return writer->document;
}

static void append_fragment(struct styled_text *styled, const char *fragment)
{
    enum text_role role = TEXT_ROLE_DEFAULT;
    while (*fragment) {
        size_t length = 0;
        while ((unsigned char)fragment[length] >= ' ')
            length++;
        g_autofree char *run = g_strndup(fragment, length);
        styled_text_append(styled, role, run);
        fragment += length;
        if (*fragment)
            role = (enum text_role)(*fragment++ - ROLE_MARKER_BASE);
    }
}

/* A name that ends in "s" gets only an apostrophe. */
static void fix_possessives(char *sentence)
{
    static const char pattern[] = {'s', ROLE_MARKER_BASE + TEXT_ROLE_DEFAULT, '\'', 's', '\0'};
    for (char *cursor = strstr(sentence, pattern); cursor; cursor = strstr(cursor + 1, pattern))
        memmove(cursor + 3, cursor + 4, strlen(cursor + 4) + 1);
}

/* Returns the start of the two words that end at `end`, such as "layer 3". */
static const char *find_previous_words(const char *sentence, const char *end)
{
    for (int space_count = 0; end > sentence && space_count < 2;)
        space_count += *--end == ' ';
    return end + (*end == ' ');
}

/* Removes the parenthesized origins that write_sentence omits. A default is too short to be worth omitting. */
static void remove_repeated_origins(struct explanation_writer *writer, char *sentence)
{
    enum { MAX_UNSHARED_LENGTH = 24 }; /* a shorter origin is clearer when it is repeated */
    static const char opening[] = {' ', '(', ROLE_MARKER_BASE + TEXT_ROLE_ORIGIN, '\0'};
    for (char *start = strstr(sentence, opening); start; start = strstr(start, opening)) {
        char *end = strchr(start, ROLE_MARKER_BASE + TEXT_ROLE_DEFAULT) + 1;
        if (*end++ != ')' || g_str_has_prefix(start + strlen(opening), "default")) {
            start++;
            continue;
        }
        const char *words = find_previous_words(sentence, start), *next = strchr(end, opening[2]);
        const bool is_new = g_hash_table_add(writer->reported_origins, g_strndup(words, (size_t)(end - words)));
        const bool is_shared =
            end - start > MAX_UNSHARED_LENGTH && next && strncmp(next - 2, start, (size_t)(end - start)) == 0;
        if (is_new && !is_shared)
            start = end;
        else
            memmove(start, end, strlen(end) + 1);
    }
}

/* Removes the directory from each file in an origin that has been given before. */
static void remove_repeated_directories(struct explanation_writer *writer, char *sentence)
{
    for (char *word = strchr(sentence, ROLE_MARKER_BASE + TEXT_ROLE_ORIGIN); word;
         word = strchr(word, ROLE_MARKER_BASE + TEXT_ROLE_ORIGIN)) {
        const char *end = strchr(++word, ROLE_MARKER_BASE + TEXT_ROLE_DEFAULT);
        const char *colon = memchr(word, ':', (size_t)(end - word));
        const char *slash = colon ? g_strrstr_len(word, colon - word, "/") : nullptr;
        char *constant_end = slash ? g_strrstr_len(word, slash - word, ", ") : nullptr;
        word = constant_end ? constant_end + 2 : word;
        if (slash && !g_hash_table_add(writer->reported_origins, g_strndup(word, (size_t)(colon - word))))
            memmove(word, slash + 1, strlen(slash + 1) + 1);
    }
}

void write_sentence(struct explanation_writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    fix_possessives(sentence);
    remove_repeated_origins(writer, sentence);
    if (writer->document->charset == CHARSET_PANE)
        remove_repeated_directories(writer, sentence);
    struct document_line *line = text_document_add_line(writer->document, writer->indent);
    line->sprite = writer->sprite;
    line->origin = writer->origin;
    if (writer->prefix)
        append_fragment(&line->styled, g_steal_pointer(&writer->prefix));
    else
        sentence[0] = g_ascii_toupper(sentence[0]);
    append_fragment(&line->styled, sentence);
}

const char *format_fragment(struct explanation_writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(writer->fragments, text);
}

const char *format_styled(struct explanation_writer *writer, enum text_role role, const char *text)
{
    g_autofree char *printable = text_escape_unprintable(text);
    return format_fragment(writer, "%c%s%c", ROLE_MARKER_BASE + role, printable, ROLE_MARKER_BASE + TEXT_ROLE_DEFAULT);
}

const char *format_quoted(struct explanation_writer *writer, const char *text)
{
    return format_fragment(writer, "\"%s\"", format_styled(writer, TEXT_ROLE_VALUE, text ? text : ""));
}

const char *format_number(struct explanation_writer *writer, float number)
{
    char text[TEXT_NUMBER_SIZE];
    return format_styled(writer, TEXT_ROLE_VALUE, text_from_float(number, text));
}

/* Shortens "/obj/item/pen@12,34,1~2" to "item/pen~2". One path segment is ambiguous: many types end
 * in "hidden". The suffix "directional/north" that wall mounts share does not count as segments. */
static const char *shorten_id(struct explanation_writer *writer, const char *id)
{
    const char *cursor = id[0] == '/' ? strchr(id, '@') : nullptr;
    if (!cursor)
        return id;
    const char *direction = g_strrstr_len(id, cursor - id, "/directional/");
    const char *start = direction ? direction : cursor;
    for (int slashes = direction != nullptr; slashes < 2 && start > id;)
        slashes += *--start == '/';
    return format_fragment(writer, "%.*s%s", (int)(cursor - start - 1), start + 1,
                           cursor + 1 + strspn(cursor + 1, "0123456789,"));
}

static const char *find_display_name(const struct world *world, const struct appearance_path *path)
{
    struct atom atom;
    const struct appearance *appearance;
    const struct debug_info *debug_info;
    return world_get_atom(world, path->atom, &atom) && appearance_path_resolve(path, &atom, &appearance, &debug_info)
               ? get_display_name(world, appearance, debug_info, path->depth == 0 ? path->atom : NO_ATOM)
               : nullptr;
}

/* `id` is that of `path`. The first sprite with a name goes by that name alone from its second use. */
static const char *format_label(struct explanation_writer *writer, const struct appearance_path *path, const char *id)
{
    struct sprite_label label = sprite_label_create(writer->list->world, path);
    struct styled_text name = styled_text_create(CHARSET_PANE), suffix = styled_text_create(CHARSET_PANE);
    const bool is_sibling = path->atom == writer->explanation->path.atom && g_hash_table_size(writer->short_names) > 0;
    if (is_sibling && label.owner && label.short_id)
        g_clear_pointer(&label.owner, g_free);
    sprite_label_append_name(&label, &name, TEXT_ROLE_NAME);
    const char *key = label.owner && path->atom == writer->explanation->path.atom ? label.name : name.text->str;
    const char *existing_id = g_hash_table_lookup(writer->short_names, key);
    if (!existing_id)
        g_hash_table_insert(writer->short_names, g_string_chunk_insert(writer->fragments, key),
                            g_string_chunk_insert(writer->fragments, id));
    if (g_strcmp0(existing_id, id) != 0)
        sprite_label_append_id(&label, &suffix);
    if (!existing_id && !label.short_id && label.state)
        styled_text_printf(&suffix, TEXT_ROLE_SHORT_ID, " (%s)", label.state);
    const char *text =
        format_fragment(writer, "%s%s", format_styled(writer, TEXT_ROLE_NAME, name.text->str),
                        suffix.text->len ? format_styled(writer, TEXT_ROLE_SHORT_ID, suffix.text->str) : "");
    styled_text_destroy(&suffix);
    styled_text_destroy(&name);
    sprite_label_clear(&label);
    return text;
}

static const char *format_path_name(struct explanation_writer *writer, const struct appearance_path *path)
{
    g_autoptr(GString) name = g_string_new(nullptr);
    world_format_name(writer->list->world, path, name);
    if (writer->document->charset == CHARSET_PANE)
        return format_label(writer, path, name->str);
    const char *short_name = shorten_id(writer, name->str);
    const char *existing_id = g_hash_table_lookup(writer->short_names, short_name);
    if (!existing_id)
        g_hash_table_insert(writer->short_names, g_string_chunk_insert(writer->fragments, short_name),
                            g_string_chunk_insert(writer->fragments, name->str));
    const char *id =
        format_styled(writer, TEXT_ROLE_NAME, g_strcmp0(existing_id, name->str) == 0 ? short_name : name->str);
    const char *display_name = existing_id ? nullptr : find_display_name(writer->list->world, path);
    return display_name ? format_fragment(writer, "%s (%s)", id, format_styled(writer, TEXT_ROLE_DEFAULT, display_name))
                        : id;
}

const char *format_sprite_name(struct explanation_writer *writer, sprite_id sprite)
{
    struct appearance_path path;
    render_list_get_path(writer->list, sprite, &path);
    return format_path_name(writer, &path);
}

const char *format_subject(struct explanation_writer *writer)
{
    return format_path_name(writer, &writer->explanation->path);
}

const char *format_var_value(struct explanation_writer *writer, sprite_id sprite, enum var var)
{
    struct var_storage source;
    const struct var_target target = var_storage_load(&source, writer->list, sprite);
    g_autoptr(GString) value = g_string_new(nullptr);
    var_format(value, &target, var);
    return format_styled(writer, TEXT_ROLE_VALUE, value->str);
}

static gboolean are_same_line(const void *first, const void *second)
{
    const struct origin *a = first, *b = second;
    return a->location.file == b->location.file && a->location.line == b->location.line;
}

const char *format_origin(struct explanation_writer *writer, const struct origin *origin)
{
    for (const struct origin *related = origin->related; related; related = related->related)
        if (!g_ptr_array_find_with_equal_func(writer->related_origins, related, are_same_line, nullptr))
            g_ptr_array_add(writer->related_origins, (void *)(uintptr_t)related);
    g_autoptr(GString) description = g_string_new(nullptr);
    origin_format_long(description, origin);
    return format_styled(writer, TEXT_ROLE_ORIGIN, description->str);
}

const char *format_var_origin(struct explanation_writer *writer, sprite_id sprite, enum var var)
{
    const struct origin origin = sprite == NO_SPRITE ? world_get_setting_origin(writer->list->world, var)
                                                     : render_list_get_origin(writer->list, sprite, var);
    return format_origin(writer, &origin);
}

const char *format_var_with_origin(struct explanation_writer *writer, sprite_id sprite, enum var var)
{
    return format_fragment(writer, "%s %s (%s)", var_get_name(var), format_var_value(writer, sprite, var),
                           format_var_origin(writer, sprite, var));
}

const char *format_pronoun(struct explanation_writer *writer, sprite_id sprite)
{
    return sprite == writer->explanation->subject ? "it" : format_sprite_name(writer, sprite);
}

const char *format_possessive(struct explanation_writer *writer, sprite_id sprite)
{
    return sprite == writer->explanation->subject ? "its"
                                                  : format_fragment(writer, "%s's", format_sprite_name(writer, sprite));
}

const char *format_pronoun_or_owner(struct explanation_writer *writer, sprite_id sprite)
{
    const sprite_id subject = writer->explanation->subject;
    return sprite != subject && render_list_is_descendant(writer->list, sprite, subject)
               ? format_fragment(writer, "its owner %s", format_sprite_name(writer, sprite))
               : format_pronoun(writer, sprite);
}

const char *format_position(struct explanation_writer *writer, sprite_id sprite)
{
    return format_fragment(writer, "%s,%s", format_var_value(writer, sprite, VAR_X),
                           format_var_value(writer, sprite, VAR_Y));
}

void write_lead_sentence(struct explanation_writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *clause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const bool is_standalone = !writer->prefix;
    write_sentence(writer, "%s.", clause);
    writer->indent += is_standalone;
}

const char *format_owned_var(struct explanation_writer *writer, sprite_id sprite, enum var var)
{
    const char *owner = format_possessive(writer, sprite);
    return format_fragment(writer, "%s %s", owner, format_var_with_origin(writer, sprite, var));
}
