#include "engine/source/edit_patch.h"

#include "engine/base/patch.h"
#include "engine/base/path.h"
#include "engine/base/text.h"
#include "engine/dm/preprocessor/macro_expansion.h"
#include "engine/source/byond/static_map/open_space.h"
#include "engine/source/byond/static_map/prefab_appearance.h"
#include "engine/source/byond/static_map/static_map.h"

#include <string.h>

struct patch_writer {
    struct static_map *map;
    struct patch *patch;
    struct arena *arena;
    GString *description;
    GError **error;
    /* The edit that is being written. */
    struct atom_location location;
    enum var var;
    const char *literal;    /* the value as a DM literal */
    const char *expression; /* the value in terms of constants, or null */
};

/* Returns the text of `file`, as origins name it, without its byte order mark. */
static const char *open_file(const struct patch_writer *writer, const char *file)
{
    g_autofree char *path = g_canonicalize_filename(file, writer->map->project->directory);
    g_autofree char *relative_path = path_make_relative(path, ".");
    const char *text = patch_open_file(writer->patch, path,
                                       g_str_has_prefix(relative_path, "../") ? file : relative_path, writer->error);
    return text && g_str_has_prefix(text, "\xef\xbb\xbf") ? text + 3 : text;
}

static const char *get_line_break(const char *text)
{
    return text[strcspn(text, "\r\n")] == '\r' ? "\r\n" : "\n";
}

/* Returns the start of the 1-based `line`, or the end of `text`. */
static const char *find_line(const char *text, uint32_t line)
{
    for (; line > 1 && *text; text++)
        line -= *text == '\n';
    return text;
}

static struct token read_token(struct lexer *lexer)
{
    struct token token;
    do
        lexer_next_token(lexer, &token);
    while (token.kind == TOKEN_LINE);
    return token;
}

/* The text of the value in `name = value`. */
struct value_span {
    const char *start, *end;
};

/* `lexer` is after the equals sign. Also consumes the semicolon, closing brace or line break that ends the value. */
static struct value_span read_value(struct lexer *lexer)
{
    struct token token = read_token(lexer);
    struct value_span span = {token.text, token.text};
    for (int depth = 0; token.kind != TOKEN_END && token.kind != TOKEN_ERROR; lexer_next_token(lexer, &token)) {
        if (depth == 0 && (token.kind == TOKEN_LINE || token.kind == TOKEN_DIRECTIVE || token_is_symbol(&token, ';') ||
                           token_is_symbol(&token, '}')))
            break;
        depth += token_get_nesting_delta(&token);
        span.end = token.kind == TOKEN_LINE ? span.end : token.text + token.length;
    }
    return span;
}

/* Sets the var `name` in `atom`, the text of a type and its var edits. A new var is inserted in alphabetical order, as
 * map editors write them. `separator` is the white space between two vars. */
static void set_atom_var(GString *atom, const char *name, const char *value, const char *separator)
{
    const char *padding = *separator == ' ' ? "" : separator;
    if (!strchr(atom->str, '{')) {
        g_string_append_printf(atom, "{%s%s = %s%s}", padding, name, value, padding);
        return;
    }
    struct lexer lexer = lexer_init(strchr(atom->str, '{') + 1, nullptr);
    lexer.is_interpolation_disabled = true;
    const char *last_end = nullptr, *next_name = nullptr;
    struct value_span existing = {};
    for (struct token token = read_token(&lexer), previous = {}; token.kind != TOKEN_END;
         previous = token, token = read_token(&lexer)) {
        if (!token_is_symbol(&token, '='))
            continue;
        const struct value_span span = read_value(&lexer);
        existing = token_is_identifier(&previous, name) ? span : existing;
        if (!next_name && previous.kind == TOKEN_IDENTIFIER && strncmp(previous.text, name, previous.length) > 0)
            next_name = previous.text;
        last_end = span.end;
    }
    if (existing.start) {
        const gssize offset = existing.start - atom->str;
        g_string_insert(g_string_erase(atom, offset, existing.end - existing.start), offset, value);
        return;
    }
    g_autofree char *edit = next_name  ? g_strdup_printf("%s = %s;%s", name, value, separator)
                            : last_end ? g_strdup_printf(";%s%s = %s", separator, name, value)
                                       : g_strdup_printf("%s%s = %s", padding, name, value);
    const char *position = next_name ? next_name : last_end ? last_end : strchr(atom->str, '{') + 1;
    g_string_insert(atom, position - atom->str, edit);
}

static size_t count_key_tiles(const struct dmm *dmm, const struct dmm_key_entry *entry)
{
    size_t count = 0;
    for (uint32_t tile = 0; tile < dmm_get_tile_count(dmm); tile++)
        count += dmm_get_tile_entry(dmm, tile) == entry;
    return count;
}

/* A map is not preprocessed when the game loads it, so it gets the literal. */
static bool write_map_edit(const struct patch_writer *writer)
{
    const struct dmm_atom *atom = &writer->location.entry->atoms[writer->location.slot];
    const struct prefab *prefab = atom->prefab;
    if (!prefab->text)
        return error_set(writer->error, "%s is a default of the world, and is not in the map", prefab->path);
    const char *text = open_file(writer, writer->map->file_name);
    if (!text)
        return false;
    struct lexer lexer = lexer_init(find_line(text, atom->line), nullptr);
    lexer.is_interpolation_disabled = true;
    struct token token = read_token(&lexer);
    while (token.kind != TOKEN_END && token.location.line == 1 && token.location.column < atom->column)
        token = read_token(&lexer);
    if (token.kind == TOKEN_END || !g_str_has_prefix(token.text, prefab->text))
        return error_set(writer->error, "%s was not found at %s:%u:%u", prefab->path, writer->map->file_name,
                         atom->line, atom->column);
    /* In the TGM format, each atom and each var starts a line. */
    g_autofree char *separator = atom->column == 1 ? g_strconcat(get_line_break(text), "\t", nullptr) : g_strdup(" ");
    set_atom_var(patch_replace_range(writer->patch, token.text, strlen(prefab->text)), var_get_name(writer->var),
                 writer->literal, separator);
    const size_t tile_count = count_key_tiles(writer->map->dmm, writer->location.entry);
    g_string_append_printf(writer->description, "Set %s of %s at %d,%d,%d", var_get_name(writer->var), prefab->path,
                           writer->location.tile.x, writer->location.tile.y, writer->location.tile.z);
    if (tile_count > 1)
        g_string_append_printf(writer->description, ", and on the %zu other tile%s with its map key", tile_count - 1,
                               tile_count == 2 ? "" : "s");
    g_string_append(writer->description, ".\n");
    return true;
}

/* Returns the index of `file` in the order in which the project's files were read, or 0 if it is built in. */
static size_t get_read_index(const struct dm_project *project, const char *file)
{
    g_autofree char *path = g_canonicalize_filename(file, project->directory);
    for (size_t i = 0; project->vfs && i < vfs_get_file_count(project->vfs); i++)
        if (strcmp(vfs_get_file(project->vfs, i)->path, path) == 0)
            return i;
    return 0;
}

/* Returns the expression of the value if its macros are defined at `location`, and otherwise its literal. */
static const char *select_code_value(const struct patch_writer *writer, struct source_location location)
{
    const struct dm_project *project = writer->map->project;
    struct lexer lexer = lexer_init(writer->expression ? writer->expression : "", nullptr);
    for (struct token token = read_token(&lexer); token.kind != TOKEN_END; token = read_token(&lexer)) {
        const struct macro *macro = token.kind == TOKEN_IDENTIFIER
                                        ? macro_table_find(dm_program_get_macros(project->program), &token)
                                        : nullptr;
        const struct source_location definition = macro ? macro->name.location : (struct source_location){};
        if (definition.file && (macro->is_undefined || (strcmp(definition.file, location.file) == 0
                                                            ? definition.line > location.line
                                                            : get_read_index(project, definition.file) >
                                                                  get_read_index(project, location.file))))
            return writer->literal;
    }
    return writer->expression ? writer->expression : writer->literal;
}

/* Finds `name = value` on the line that starts at `line`. Returns false if a macro wrote it instead. */
static bool find_assignment_text(const char *line, const char *name, const char **name_start, struct value_span *span)
{
    struct lexer lexer = lexer_init(line, nullptr);
    for (struct token token = read_token(&lexer), previous = {}; token.kind != TOKEN_END && token.location.line == 1;
         previous = token, token = read_token(&lexer))
        if (token_is_symbol(&token, '=') && token_is_identifier(&previous, name)) {
            *name_start = previous.text;
            *span = read_value(&lexer);
            return span->end > span->start;
        }
    return false;
}

/* Replaces the value of `source`, or else adds a line like it after it. Returns false if its text has another form. */
static bool edit_at_var_source(const struct patch_writer *writer, const char *text, const struct dm_var_source *source)
{
    const char *line = find_line(text, source->location.line), *name;
    struct value_span span;
    if (line[strspn(line, " \t")] == '#' || !find_assignment_text(line, source->name, &name, &span))
        return false;
    const char *value = select_code_value(writer, source->location);
    if (strcmp(source->name, var_get_name(writer->var)) == 0) {
        g_string_assign(patch_replace_range(writer->patch, span.start, (size_t)(span.end - span.start)), value);
        return true;
    }
    /* The indentation, or the path of `/obj/pen/layer = 3`. */
    g_autofree char *prefix = g_strndup(line, (size_t)(name - line));
    g_autofree char *remainder = g_strndup(span.end, strcspn(span.end, "\r\n"));
    if (!g_regex_match_simple("^\\s*[\\w/]*$", prefix, G_REGEX_RAW, 0) ||
        !g_regex_match_simple("^\\s*(//.*[^\\\\])?$", remainder, G_REGEX_RAW, 0))
        return false;
    g_string_append_printf(patch_replace_range(writer->patch, span.end + strlen(remainder), 0), "%s%s%s = %s",
                           get_line_break(text), prefix, var_get_name(writer->var), value);
    return true;
}

/* Reopens `type` at the end of `file`, which overrides what a macro in that file sets. */
static bool append_definition(const struct patch_writer *writer, const struct dm_type *type, const char *file)
{
    const char *text = open_file(writer, file);
    if (!text)
        return false;
    const char *line_break = get_line_break(text);
    g_string_append_printf(patch_replace_range(writer->patch, text + strlen(text), 0), "%s%s%s%s\t%s = %s%s",
                           g_str_has_suffix(text, "\n") ? "" : line_break, line_break, type->path, line_break,
                           var_get_name(writer->var),
                           select_code_value(writer, (struct source_location){file, UINT32_MAX, 1}), line_break);
    return true;
}

/* Returns the latest assignment of the var `name` on `type`, or else of any var; or null. */
static const struct dm_var_source *find_var_source(const struct dm_type *type, const char *name)
{
    const struct dm_var_source *latest = nullptr;
    for (const struct dm_var_source *source = dm_type_get_var_sources(type); source; source = source->previous) {
        if (source->is_declaration)
            continue;
        if (strcmp(source->name, name) == 0)
            return source;
        latest = latest ? latest : source;
    }
    return latest;
}

static bool write_code_edit(const struct patch_writer *writer, const struct prefab *prefab)
{
    const struct dm_type *type = writer->map->prefab_types[prefab->index].type;
    if (strcmp(type->path, prefab->path) != 0 || !writer->map->project->path)
        return error_set(writer->error, "the project has no type %s", prefab->path);
    g_string_append_printf(writer->description, "Set %s of %s, on every map.\n", var_get_name(writer->var), type->path);
    const struct dm_var_source *source = find_var_source(type, var_get_name(writer->var));
    if (!source)
        return append_definition(writer, type, type->location.file);
    const char *text = open_file(writer, source->location.file);
    return text && (edit_at_var_source(writer, text, source) || append_definition(writer, type, source->location.file));
}

/* Sets `literal` and `expression` from `text`, the value of an edit. */
static bool convert_value(struct patch_writer *writer, const char *text)
{
    const struct world *world = &writer->map->source.world;
    struct appearance appearance = appearance_make_default(OBJ_LAYER);
    const struct var_target target = {.appearance = &appearance};
    const struct document_value *parsed = var_parse_user_text(writer->arena, text, writer->error);
    if (!parsed || !var_assign(&world->vars, &target, writer->var, parsed, nullptr, writer->error))
        return false;
    const struct document_value value = var_read(writer->arena, &target, writer->var);
    g_autoptr(GString) literal = g_string_new(nullptr);
    char number[TEXT_NUMBER_SIZE];
    writer->expression = value.kind == VALUE_NUMBER && parsed->kind == VALUE_BARE ? text : nullptr;
    if (value.kind == VALUE_NUMBER) {
        g_string_append(literal, writer->expression && expression_parse_number(text, strlen(text), &(double){})
                                     ? text
                                     : text_from_float((float)value.number, number));
    } else if (value.kind == VALUE_TEXT) {
        g_string_append(literal, value.text);
        for (const char *const *special = (const char *const[]){"\\", "\"", "'", "[", nullptr}; *special; special++)
            g_string_replace(literal, *special, (char[]){'\\', **special, '\0'}, 0);
        const char quote = writer->var == VAR_ICON ? '\'' : '"';
        g_string_append_c(g_string_prepend_c(literal, quote), quote);
    } else if (value.kind == VALUE_NULL || parsed->kind == VALUE_NULL ||
               (parsed->kind == VALUE_LIST && parsed->count == 0)) {
        g_string_append(literal, "null");
    } else {
        return error_set(writer->error, "the value of %s has no DM literal", var_get_name(writer->var));
    }
    writer->literal = arena_strndup(writer->arena, literal->str, literal->len);
    return true;
}

static bool write_edit(struct patch_writer *writer, const char *edit, enum patch_target target)
{
    g_auto(GStrv) parts = g_regex_split_simple("^([^=]*)\\.(\\w+)=(.*)$", edit, G_REGEX_RAW | G_REGEX_DOTALL, 0);
    struct appearance_path path;
    writer->var = g_strv_length(parts) > 3 ? var_find(SCOPE_APPEARANCE, parts[2]) : VAR_NONE;
    if ((int)writer->var >= DM_STEP_X || writer->var == VAR_RECT ||
        !world_find_sprite(&writer->map->source.world, parts[1], &path, nullptr) || path.depth > 0 ||
        !atom_index_locate(writer->map, path.atom, &writer->location))
        return error_set(writer->error, "%s does not set a var of an atom of the map", edit);
    if (writer->var == VAR_PLANE && open_space_shows_tile(writer->map, writer->location.tile))
        return error_set(writer->error, "%s sets the plane of an atom on another level; use --level %d", edit,
                         writer->location.tile.z);
    if (!convert_value(writer, parts[3]))
        return false;
    const struct prefab *prefab = writer->location.entry->atoms[writer->location.slot].prefab;
    const struct dm_var_override *assignment = prefab_get_appearance(writer->map, prefab)->assignments[writer->var];
    return target == PATCH_TARGET_MAP || (assignment && !assignment->owner) ? write_map_edit(writer)
                                                                            : write_code_edit(writer, prefab);
}

char *source_format_patch(struct source *source, const char *const *edits, size_t count, enum patch_target target,
                          GError **error)
{
    if (!map_get_project(source)) {
        error_set(error, "only a .dmm map that has not been run can be patched");
        return nullptr;
    }
    g_autoptr(patch_type) patch = patch_create();
    g_autoptr(arena_type) arena = arena_create();
    g_autoptr(GString) text = g_string_new(nullptr);
    struct patch_writer writer = {
        .map = (struct static_map *)source, .patch = patch, .arena = arena, .description = text, .error = error};
    for (size_t i = 0; i < count; i++)
        if (!write_edit(&writer, edits[i], target))
            return nullptr;
    patch_format(patch, g_string_append_c(text, '\n'));
    return g_string_free(g_steal_pointer(&text), false);
}
