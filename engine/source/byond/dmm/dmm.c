#include "engine/source/byond/dmm/dmm.h"

#include "engine/base/limits.h"
#include "engine/base/task.h"
#include "engine/dm/lexer.h"

#include <string.h>

struct dmm_grid_block {
    struct tile_coordinates southwest;
    struct tile_coordinates northeast; /* all 0 unless the header has two coordinates */
    struct source_location location;   /* of the header */
    const char *rows, *end;            /* inside the quotes */
};

struct dmm_grid {
    const char *path, *text; /* `text` is the complete file, for error locations */
    GArray *blocks;          /* struct dmm_grid_block */
    GHashTable *keys;        /* maps a key to its entry index */
    size_t key_length;
};

struct row_span {
    const char *start, *end;
};

/* Advances `row` to the next nonblank line of `block`, and trims it. Initialize `row->end` to
 * `block->rows`. */
static bool advance_row(const struct dmm_grid_block *block, struct row_span *row)
{
    row->start = row->end;
    while (row->start < block->end && g_ascii_isspace(*row->start))
        row->start++;
    if (row->start == block->end)
        return false;
    const char *line_end = memchr(row->start, '\n', (size_t)(block->end - row->start));
    row->end = line_end ? line_end : block->end;
    while (g_ascii_isspace(row->end[-1]))
        row->end--;
    return true;
}

static struct source_location get_byte_location(const struct dmm_grid *grid, const char *byte)
{
    return source_location_from_offset(grid->path, grid->text, (size_t)(byte - grid->text));
}

/* Stores the size of `block`, in tiles, in `size`. */
static bool measure_block(const struct dmm_grid *grid, const struct dmm_grid_block *block, struct point *size,
                          GError **error)
{
    *size = (struct point){};
    for (struct row_span row = {.end = block->rows}; advance_row(block, &row); size->y++) {
        const size_t length = (size_t)(row.end - row.start);
        if (grid->key_length == 0)
            return error_set_at(error, block->location, "the map defines no keys for this block to use");
        if (length % grid->key_length != 0)
            return error_set_at(error, get_byte_location(grid, row.start),
                                "this row has %zu characters, but each key has %zu", length, grid->key_length);
        const int width = (int)(length / grid->key_length);
        if (size->y > 0 && width != size->x)
            return error_set_at(error, get_byte_location(grid, row.start),
                                "this row is %d wide, but the rows before it are %d", width, size->x);
        size->x = width;
    }
    if (size->y == 0 && block->northeast.z == 0)
        return error_set_at(error, block->location, "this block has no rows");
    return true;
}

static bool extend_map(struct dmm *dmm, const struct dmm_grid_block *block, struct point size, GError **error)
{
    dmm->width = MAX(dmm->width, MAX(block->southwest.x + size.x - 1, block->northeast.x));
    dmm->height = MAX(dmm->height, MAX(block->southwest.y + size.y - 1, block->northeast.y));
    dmm->level_count = MAX(dmm->level_count, MAX(block->southwest.z, block->northeast.z));
    if (dmm->width <= LIMIT_MAP_SIDE && dmm->height <= LIMIT_MAP_SIDE && dmm->level_count <= LIMIT_MAP_LEVELS &&
        dmm_get_tile_count(dmm) <= LIMIT_MAP_TILES)
        return true;
    return error_set_code(error, ERROR_LIMIT_EXCEEDED, block->location,
                          "this block makes the map %d x %d x %d tiles; the limit is %d x %d x %d, and "
                          "%d million in total",
                          dmm->width, dmm->height, dmm->level_count, LIMIT_MAP_SIDE, LIMIT_MAP_SIDE, LIMIT_MAP_LEVELS,
                          LIMIT_MAP_TILES / 1000000);
}

static bool fill_block(const struct dmm_grid *grid, const struct dmm_grid_block *block, int height, struct dmm *dmm,
                       GError **error)
{
    g_autofree char *key = g_malloc0(grid->key_length + 1);
    uint32_t entry = 0;
    struct tile_coordinates row_start = {block->southwest.x, block->southwest.y + height - 1, block->southwest.z};
    for (struct row_span row = {.end = block->rows}; advance_row(block, &row); row_start.y--) {
        uint32_t *tile = &dmm->tiles[dmm_tile_to_index(dmm, row_start)];
        for (const char *p = row.start; p < row.end; p += grid->key_length) {
            if (memcmp(key, p, grid->key_length) != 0) {
                memcpy(key, p, grid->key_length);
                entry = GPOINTER_TO_UINT(g_hash_table_lookup(grid->keys, key));
            }
            if (entry == 0)
                return error_set_at(error, get_byte_location(grid, p), "the key \"%s\" is not defined", key);
            *tile++ = entry;
        }
    }
    return true;
}

/* Sets the size and the tiles of `dmm`. A map that exceeds the limits is rejected before its tiles
 * are allocated. */
static bool fill_tiles(const struct dmm_grid *grid, struct dmm *dmm, GError **error)
{
    const struct dmm_grid_block *blocks = (const void *)grid->blocks->data;
    g_autofree struct point *sizes = g_new(struct point, grid->blocks->len);
    for (guint i = 0; i < grid->blocks->len; i++) {
        if (!measure_block(grid, &blocks[i], &sizes[i], error) || !extend_map(dmm, &blocks[i], sizes[i], error))
            return false;
    }
    dmm->tiles = g_new0(uint32_t, dmm_get_tile_count(dmm));
    for (guint i = 0; i < grid->blocks->len; i++) {
        if (!fill_block(grid, &blocks[i], sizes[i].y, dmm, error))
            return false;
    }
    return true;
}

struct dmm_parser {
    struct dmm *dmm;
    const struct dm_type_tree *types;
    struct warnings *warnings;
    const char *file_name;
    struct lexer lexer;
    struct token token;
    const char *previous_token_end;
    struct dmm_grid grid;
    GHashTable *prefabs; /* keyed by source text */
    GArray *atoms;       /* struct dmm_atom, for the entry being parsed */
    GString *scratch;
    /* For dmm_list_edits; otherwise null. */
    GArray *edits;
    struct arena *edit_arena;
    GError **error;
};

static void advance_token(struct dmm_parser *parser)
{
    parser->previous_token_end = parser->token.text + parser->token.length;
    do
        lexer_next_token(&parser->lexer, &parser->token);
    while (parser->token.kind == TOKEN_LINE);
}

static bool report_expected(const struct dmm_parser *parser, const char *expected)
{
    enum { MAX_QUOTED_LENGTH = 40 };
    const struct token *token = &parser->token;
    if (token->kind == TOKEN_ERROR)
        return error_set_at(parser->error, token->location, "%s", token->text);
    if (token->kind == TOKEN_END)
        return error_set_at(parser->error, token->location, "expected %s, but the file ends", expected);
    if (g_str_has_prefix(token->text, "<<<<<<<"))
        return error_set_at(parser->error, token->location, "this is an unresolved merge conflict");
    const char *text = token->kind == TOKEN_DIRECTIVE ? token->text + token->length : token->text;
    const size_t length = token->kind == TOKEN_DIRECTIVE ? 1 : token->length;
    g_autofree char *quoted =
        g_utf8_make_valid(text, (gssize)MIN(MIN(length, MAX_QUOTED_LENGTH), strcspn(text, "\r\n")));
    return error_set_at(parser->error, token->location, "expected %s, not `%s`", expected, quoted);
}

static bool accept_symbol(struct dmm_parser *parser, uint32_t symbol)
{
    if (!token_is_symbol(&parser->token, symbol))
        return false;
    advance_token(parser);
    return true;
}

static bool expect_symbol(struct dmm_parser *parser, uint32_t symbol, const char *expected)
{
    return accept_symbol(parser, symbol) || report_expected(parser, expected);
}

/* The result is valid until the scratch buffer is next used. */
static const char *copy_span(struct dmm_parser *parser, const char *start, const char *end)
{
    g_string_truncate(parser->scratch, 0);
    return g_string_append_len(parser->scratch, start, end - start)->str;
}

static struct source_location make_stored_location(const struct dmm_parser *parser, struct source_location location)
{
    return (struct source_location){parser->file_name, location.line, location.column};
}

static bool is_operand(const struct token *token)
{
    return token->kind >= TOKEN_IDENTIFIER && token->kind <= TOKEN_RESOURCE;
}

/* Copies the value into the scratch buffer. Two consecutive operands indicate a missing quote or
 * semicolon. */
static bool parse_value(struct dmm_parser *parser)
{
    const struct token *token = &parser->token;
    bool follows_operand = false;
    g_string_truncate(parser->scratch, 0);
    for (int depth = 0; depth > 0 || !(token_is_symbol(token, ';') || token_is_symbol(token, '}'));) {
        depth += token_get_nesting_delta(token);
        if (depth < 0 || (is_operand(token) ? follows_operand : token->kind != TOKEN_SYMBOL))
            return report_expected(parser, "`;` or `}` after the value");
        follows_operand = is_operand(token);
        token_append_text(parser->scratch, token);
        advance_token(parser);
    }
    return true;
}

const struct dmm_edit *dmm_find_edit(const GArray *edits, const char *name)
{
    for (guint i = 0; i < edits->len; i++)
        if (strcmp(g_array_index(edits, struct dmm_edit, i).name, name) == 0)
            return &g_array_index(edits, struct dmm_edit, i);
    return nullptr;
}

/* The value is in the scratch buffer. */
static void append_listed_edit(const struct dmm_parser *parser, const struct token *name)
{
    const struct dmm_edit edit = {arena_strndup(parser->edit_arena, name->text, name->length),
                                  arena_strndup(parser->edit_arena, parser->scratch->str, parser->scratch->len),
                                  name->location.line - 1};
    const struct dmm_edit *repeated = dmm_find_edit(parser->edits, edit.name);
    if (repeated)
        g_array_remove_index(parser->edits, (guint)(repeated - &g_array_index(parser->edits, struct dmm_edit, 0)));
    g_array_append_val(parser->edits, edit);
}

/* Parses one var edit, and adds it to `prefab` unless that is null. */
static bool parse_edit(struct dmm_parser *parser, struct prefab *prefab)
{
    /* Dream Maker saves a var that the code no longer has as !INVALID_VAR!. */
    const bool is_invalid = accept_symbol(parser, '!');
    const struct token name = parser->token;
    if (name.kind != TOKEN_IDENTIFIER)
        return report_expected(parser, "the name of a var, or `}`");
    const enum map_var var =
        prefab ? type_tree_find_var(parser->types, copy_span(parser, name.text, name.text + name.length)) : DM_NONE;
    advance_token(parser);
    if ((is_invalid && !expect_symbol(parser, '!', "`!` after the name of the var")) ||
        !expect_symbol(parser, '=', "`=` after the name of the var"))
        return false;
    const struct source_location location = make_stored_location(parser, parser->token.location);
    if (!parse_value(parser))
        return false;
    if (parser->edits)
        append_listed_edit(parser, &name);
    if (var < DM_ATOM_VAR_COUNT) {
        struct arena *arena = parser->dmm->arena;
        const struct dm_var_override edit = {.previous = prefab->edits,
                                             .text = arena_strndup(arena, parser->scratch->str, parser->scratch->len),
                                             .location = location,
                                             .var = var};
        prefab->edits = arena_memdup(arena, &edit, sizeof edit);
    }
    return true;
}

static bool parse_edits(struct dmm_parser *parser, struct prefab *prefab)
{
    if (!accept_symbol(parser, '{'))
        return true;
    while (!accept_symbol(parser, '}')) {
        if (!accept_symbol(parser, ';') && !parse_edit(parser, prefab))
            return false;
    }
    return true;
}

static bool is_adjacent_token(const struct dmm_parser *parser)
{
    return parser->token.text == parser->previous_token_end;
}

static bool skip_path(struct dmm_parser *parser)
{
    if (!token_is_symbol(&parser->token, '/'))
        return report_expected(parser, "a type, such as /obj/table");
    do {
        advance_token(parser);
        if ((parser->token.kind != TOKEN_IDENTIFIER && parser->token.kind != TOKEN_NUMBER) ||
            !is_adjacent_token(parser))
            return report_expected(parser, "a name after `/`");
        advance_token(parser);
    } while (token_is_symbol(&parser->token, '/') && is_adjacent_token(parser));
    return true;
}

GArray *dmm_list_edits(const struct prefab *prefab, struct arena *arena)
{
    g_autoptr(GString) scratch = g_string_new(nullptr);
    struct dmm_parser parser = {
        .scratch = scratch, .edits = g_array_new(FALSE, FALSE, sizeof(struct dmm_edit)), .edit_arena = arena};
    if (!prefab->text || !strchr(prefab->text, '{'))
        return parser.edits;
    parser.lexer = lexer_init(prefab->text, nullptr);
    parser.lexer.is_interpolation_disabled = true;
    parser.token.text = prefab->text;
    advance_token(&parser);
    if (skip_path(&parser))
        parse_edits(&parser, nullptr);
    return parser.edits;
}

/* Most atoms repeat an earlier one, so each is only validated at first, and is parsed again if it
 * is new. */
static bool parse_atom(struct dmm_parser *parser)
{
    const struct token first = parser->token;
    if (!skip_path(parser))
        return false;
    struct dmm_parser edits_parser = *parser;
    if (!parse_edits(parser, nullptr))
        return false;
    struct prefab *prefab =
        g_hash_table_lookup(parser->prefabs, copy_span(parser, first.text, parser->previous_token_end));
    if (!prefab) {
        char *text = arena_strndup(parser->dmm->arena, parser->scratch->str, parser->scratch->len);
        prefab = dmm_add_prefab(parser->dmm, copy_span(parser, first.text, edits_parser.previous_token_end),
                                make_stored_location(parser, first.location));
        prefab->text = text;
        g_hash_table_insert(parser->prefabs, text, prefab);
        parse_edits(&edits_parser, prefab);
    }
    const struct dmm_atom atom = {.prefab = prefab, .line = first.location.line, .column = first.location.column};
    g_array_append_val(parser->atoms, atom);
    return true;
}

/* A search and replace over a map can leave an unmatched brace, which mapping tools accept. */
static void skip_unmatched_brace(struct dmm_parser *parser)
{
    const struct source_location location = make_stored_location(parser, parser->token.location);
    if (accept_symbol(parser, '}'))
        warnings_add(parser->warnings, "errors in the map", location, "this } has no matching {, and is ignored");
}

static bool parse_key(struct dmm_parser *parser)
{
    const struct token *token = &parser->token;
    struct dmm_grid *grid = &parser->grid;
    const char *key = copy_span(parser, token->text + 1, token->text + token->length - 1);
    if (g_hash_table_size(grid->keys) == 0)
        grid->key_length = strlen(key);
    if (strlen(key) != grid->key_length)
        return error_set_at(parser->error, token->location,
                            "the key \"%s\" has a length of %zu, but the keys before it have %zu", key, strlen(key),
                            grid->key_length);
    if (!g_hash_table_insert(grid->keys, g_strdup(key), GUINT_TO_POINTER(parser->dmm->entries->len)))
        return error_set_at(parser->error, token->location, "the key \"%s\" is defined twice", key);
    advance_token(parser);
    return true;
}

static bool parse_entry(struct dmm_parser *parser)
{
    if (!parse_key(parser) || !expect_symbol(parser, '=', "`=` after the key") ||
        !expect_symbol(parser, '(', "`(` before the key's atoms"))
        return false;
    g_array_set_size(parser->atoms, 0);
    while (!accept_symbol(parser, ')')) {
        if (!parse_atom(parser))
            return false;
        skip_unmatched_brace(parser);
        if (!token_is_symbol(&parser->token, ')') && !expect_symbol(parser, ',', "`,` or `)` after the atom"))
            return false;
    }
    struct dmm_key_entry entry = {.count = parser->atoms->len};
    if (entry.count > 0)
        entry.atoms = arena_memdup(parser->dmm->arena, parser->atoms->data, entry.count * sizeof *entry.atoms);
    g_array_append_val(parser->dmm->entries, entry);
    return true;
}

static bool parse_coordinate(struct dmm_parser *parser, int *coordinate)
{
    const struct token *token = &parser->token;
    guint64 number = 0;
    if (token->kind != TOKEN_NUMBER ||
        !g_ascii_string_to_unsigned(copy_span(parser, token->text, token->text + token->length), 10, 1, INT32_MAX / 2,
                                    &number, nullptr))
        return report_expected(parser, "a coordinate, from 1 to the limit of 1000");
    *coordinate = (int)number;
    advance_token(parser);
    return true;
}

static bool parse_tile_coordinates(struct dmm_parser *parser, struct tile_coordinates *tile)
{
    return parse_coordinate(parser, &tile->x) && expect_symbol(parser, ',', "`,` and then y") &&
           parse_coordinate(parser, &tile->y) && expect_symbol(parser, ',', "`,` and then z") &&
           parse_coordinate(parser, &tile->z);
}

static bool parse_block(struct dmm_parser *parser)
{
    const struct token *token = &parser->token;
    struct dmm_grid_block block = {.location = token->location};
    advance_token(parser);
    if (!parse_tile_coordinates(parser, &block.southwest) ||
        (accept_symbol(parser, ',') && !parse_tile_coordinates(parser, &block.northeast)) ||
        !expect_symbol(parser, ')', "`)` after the coordinates") ||
        !expect_symbol(parser, '=', "`=` after the coordinates"))
        return false;
    if (token->kind != TOKEN_STRING || token->text[0] == '@')
        return report_expected(parser, "rows of keys between {\" and \"}");
    const size_t quote_length = token->text[0] == '{' ? 2 : 1;
    block.rows = token->text + quote_length;
    block.end = token->text + token->length - quote_length;
    g_array_append_val(parser->grid.blocks, block);
    advance_token(parser);
    return true;
}

static bool parse_items(struct dmm_parser *parser)
{
    for (advance_token(parser); parser->token.kind != TOKEN_END;) {
        if (!task_check_canceled(parser->error))
            return false;
        const bool is_key = parser->token.kind == TOKEN_STRING && parser->token.text[0] == '"';
        if (!is_key && !token_is_symbol(&parser->token, '('))
            return report_expected(parser, "a key such as \"aa\", or a block such as (1,1,1)");
        if (!(is_key ? parse_entry(parser) : parse_block(parser)))
            return false;
    }
    if (parser->grid.blocks->len == 0)
        return report_expected(parser, "a block of tiles such as (1,1,1) = {\"a\"}");
    return fill_tiles(&parser->grid, parser->dmm, parser->error);
}

static struct dmm *dmm_create(void)
{
    struct dmm *dmm = g_new0(struct dmm, 1);
    dmm->arena = arena_create();
    dmm->prefabs = g_ptr_array_new();
    dmm->prefabs_by_path = g_hash_table_new(g_str_hash, g_str_equal);
    dmm->entries = g_array_new(FALSE, TRUE, sizeof(struct dmm_key_entry));
    g_array_set_size(dmm->entries, 1);
    return dmm;
}

struct dmm *dmm_read(const struct dm_project *project, const char *path, const char *name, GError **error)
{
    g_autofree char *text = lexer_read_file(project->vfs, path, error);
    return text ? dmm_parse(project, text, path, name, error) : nullptr;
}

struct dmm *dmm_parse(const struct dm_project *project, const char *text, const char *path, const char *name,
                      GError **error)
{
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(struct dmm_grid_block));
    g_autoptr(GArray) atoms = g_array_new(FALSE, FALSE, sizeof(struct dmm_atom));
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_autoptr(GHashTable) prefabs = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) scratch = g_string_new(nullptr);
    struct dmm_parser parser = {.dmm = dmm_create(),
                                .types = project->types,
                                .warnings = project->warnings,
                                .file_name = name,
                                .lexer = lexer_init(text, path),
                                .token = {.text = text},
                                .grid = {.path = path, .text = text, .blocks = blocks, .keys = keys},
                                .prefabs = prefabs,
                                .atoms = atoms,
                                .scratch = scratch,
                                .error = error};
    parser.lexer.is_interpolation_disabled = true;
    if (parse_items(&parser))
        return parser.dmm;
    dmm_destroy(parser.dmm);
    return nullptr;
}

void dmm_destroy(struct dmm *dmm)
{
    if (!dmm)
        return;
    g_free(dmm->tiles);
    g_array_unref(dmm->entries);
    g_hash_table_unref(dmm->prefabs_by_path);
    g_ptr_array_unref(dmm->prefabs);
    arena_destroy(dmm->arena);
    g_free(dmm);
}

struct prefab *dmm_add_prefab(struct dmm *dmm, const char *path, struct source_location location)
{
    const struct prefab *first = g_hash_table_lookup(dmm->prefabs_by_path, path);
    char *path_copy = arena_strndup(dmm->arena, path, strlen(path));
    struct prefab *prefab = arena_alloc(dmm->arena, sizeof *prefab);
    *prefab = (struct prefab){.index = dmm->prefabs->len,
                              .first_of_type = first ? first->index : dmm->prefabs->len,
                              .path = path_copy,
                              .location = location};
    if (!first)
        g_hash_table_insert(dmm->prefabs_by_path, path_copy, prefab);
    g_ptr_array_add(dmm->prefabs, prefab);
    return prefab;
}
