#include "engine/source/agi/code/source_map.h"

#include "engine/base/path.h"
#include "engine/source/agi/code/source_parser.h"
#include "engine/source/agi/ops/opcodes.h"

#include <string.h>

struct logic_map {
    bool is_loaded;
    struct agi_logic_source source; /* zeroed unless it matches */
    GHashTable *lines;              /* offset -> struct source_location in `source` */
    struct source_location mismatch;
};

struct agi_source_map {
    const struct agi_interpreter *interpreter;
    const struct agi_files *files;
    GKeyFile *project; /* WinAGI's .wag file, or empty; null until it is first needed */
    struct logic_map logics[AGI_ID_COUNT];
};

struct agi_source_map *agi_source_map_create(const struct agi_interpreter *interpreter)
{
    struct agi_source_map *map = g_new0(struct agi_source_map, 1);
    map->interpreter = interpreter;
    map->files = interpreter->resources->files;
    return map;
}

static void clear_logic_map(struct logic_map *logic)
{
    agi_logic_source_clear(&logic->source);
    g_clear_pointer(&logic->lines, g_hash_table_unref);
}

void agi_source_map_destroy(struct agi_source_map *map)
{
    if (!map)
        return;
    for (size_t i = 0; i < AGI_ID_COUNT; i++)
        clear_logic_map(&map->logics[i]);
    g_clear_pointer(&map->project, g_key_file_unref);
    g_free(map);
}

static GKeyFile *load_project(const struct agi_files *files)
{
    GKeyFile *project = g_key_file_new();
    g_auto(GStrv) names = agi_files_list(files, "");
    for (size_t i = 0; names[i]; i++) {
        g_autofree char *text = path_has_extension(names[i], ".wag") ? agi_files_read_source(files, names[i]) : nullptr;
        if (text && g_key_file_load_from_data(project, text, strlen(text), G_KEY_FILE_NONE, nullptr))
            break;
    }
    return project;
}

/* Returns null if the key is absent. Free with g_free. */
static char *get_project_value(struct agi_source_map *map, const char *group, const char *key)
{
    if (!map->project)
        map->project = load_project(map->files);
    char *value = g_key_file_get_value(map->project, group, key, nullptr);
    return value ? g_strstrip(g_strdelimit(value, "\"", ' ')) : nullptr;
}

/* Returns the path of the source of logic `number`, or null. Free with g_free. */
static char *find_source_file(struct agi_source_map *map, uint8_t number)
{
    static const char *const EXTENSIONS[] = {".lgc", ".txt"};
    g_autofree char *group = g_strdup_printf("Logic%d", number);
    g_autofree char *id = get_project_value(map, group, "ID");
    g_autofree char *directory_name = get_project_value(map, "General", "ResDir");
    g_autofree char *directory = agi_files_find(map->files, "", directory_name ? directory_name : "src");
    char *path = nullptr;
    for (size_t i = 0; directory && !path && i < G_N_ELEMENTS(EXTENSIONS); i++) {
        g_autofree char *name = g_strconcat(id ? id : group, EXTENSIONS[i], nullptr);
        path = agi_files_find(map->files, directory, name);
    }
    return path;
}

static bool is_command_name(const struct agi_interpreter *interpreter, const char *name)
{
    for (size_t i = 0; i < AGI_OPCODE_COUNT; i++)
        if (g_ascii_strcasecmp(interpreter->opcodes[i]->name, name) == 0)
            return true;
    return false;
}

static bool is_same_operation(const struct agi_interpreter *interpreter, const struct agi_statement *statement,
                              uint8_t opcode)
{
    if (statement->kind == AGI_STATEMENT_IF || opcode >= AGI_OPCODE_COUNT)
        return statement->kind == AGI_STATEMENT_IF && opcode == AGI_OPCODE_IF;
    /* An assignment has one of many opcodes, and compilers disagree on the names of the rarer commands. */
    return statement->kind == AGI_STATEMENT_ASSIGNMENT ||
           g_ascii_strcasecmp(interpreter->opcodes[opcode]->name, statement->command) == 0 ||
           !is_command_name(interpreter, statement->command);
}

static bool are_operands_equal(const struct agi_statement *statement, const struct agi_instruction *instruction)
{
    const GArray *source = statement->operands, *compiled = instruction->operands;
    /* `flag = true` and `count += 1` can compile to a command with one operand. */
    if (source->len != compiled->len && (statement->kind != AGI_STATEMENT_ASSIGNMENT || compiled->len != 1))
        return false;
    for (guint i = 0; i < MIN(source->len, compiled->len); i++) {
        const int source_value = g_array_index(source, int, i), compiled_value = g_array_index(compiled, int, i);
        if (source_value != compiled_value && MIN(source_value, compiled_value) != AGI_UNKNOWN_OPERAND)
            return false;
    }
    return true;
}

/* Pairs statements with `instructions` in `logic->lines`. Returns the index of the first statement
 * that has no equal, which may be the statement count, or -1 if the source matches. */
static int align_statements(const struct agi_interpreter *interpreter, struct logic_map *logic,
                            const GArray *instructions)
{
    const GArray *statements = logic->source.statements;
    guint index = 0;
    for (guint i = 0; i < instructions->len; i++) {
        const struct agi_instruction *instruction = &g_array_index(instructions, struct agi_instruction, i);
        const bool is_implicit_return = index == statements->len && instruction->opcode == AGI_OPCODE_RETURN;
        if (instruction->opcode == AGI_OPCODE_GOTO || is_implicit_return)
            continue;
        if (index == statements->len)
            return (int)index;
        struct agi_statement *statement = &g_array_index(statements, struct agi_statement, index);
        if (!is_same_operation(interpreter, statement, instruction->opcode) ||
            !are_operands_equal(statement, instruction))
            return (int)index;
        g_hash_table_insert(logic->lines, GUINT_TO_POINTER(instruction->offset), &statement->location);
        index++;
    }
    return index == statements->len ? -1 : (int)index;
}

static const struct logic_map *get_logic_map(struct agi_source_map *map, uint8_t number)
{
    const struct agi_interpreter *interpreter = map->interpreter;
    struct logic_map *logic = &map->logics[number];
    if (logic->is_loaded)
        return logic;
    logic->is_loaded = true;
    g_autofree char *path = find_source_file(map, number);
    g_autoptr(GArray) instructions = path ? agi_disassemble_logic(interpreter, number, nullptr, nullptr) : nullptr;
    if (!instructions)
        return logic;
    g_autofree char *globals_path = agi_files_find(map->files, "", "globals.txt");
    logic->source = agi_parse_logic_source(map->files, interpreter->pool, path, globals_path);
    logic->lines = g_hash_table_new(nullptr, nullptr);
    const int index = align_statements(interpreter, logic, instructions);
    const GArray *statements = logic->source.statements;
    if (index < 0)
        return logic;
    logic->mismatch =
        statements->len == 0
            ? (struct source_location){.file = intern_string(interpreter->pool, path), .line = 1}
            : g_array_index(statements, struct agi_statement, MIN((guint)index, statements->len - 1)).location;
    clear_logic_map(logic);
    return logic;
}

struct source_location agi_source_map_get_line(struct agi_source_map *map, uint8_t logic, uint16_t offset)
{
    GHashTable *lines = get_logic_map(map, logic)->lines;
    const struct source_location *line = lines ? g_hash_table_lookup(lines, GUINT_TO_POINTER(offset)) : nullptr;
    return line ? *line : NO_LOCATION;
}

struct source_location agi_source_map_get_mismatch(struct agi_source_map *map, uint8_t logic)
{
    return get_logic_map(map, logic)->mismatch;
}

/* Looks `key` up in the definitions of the current room's logic, then in those of logic 0. */
static const char *find_definition(struct agi_source_map *map, const char *key, bool is_name)
{
    const uint8_t logics[] = {map->interpreter->state.variables[V_ROOM], 0};
    const char *result = nullptr;
    for (size_t i = 0; !result && i < G_N_ELEMENTS(logics); i++) {
        const struct agi_logic_source *source = &get_logic_map(map, logics[i])->source;
        result = source->names ? g_hash_table_lookup(is_name ? source->values : source->names, key) : nullptr;
    }
    return result;
}

const char *agi_source_map_get_name(struct agi_source_map *map, char letter, int number)
{
    char operand[sizeof "v255"];
    g_snprintf(operand, sizeof operand, "%c%d", letter, (uint8_t)number);
    return find_definition(map, operand, false);
}

const char *agi_source_map_resolve_name(struct agi_source_map *map, const char *name)
{
    const char *value = find_definition(map, name, true);
    return value ? value : name;
}

GArray *agi_source_map_disassemble(struct agi_source_map *map, uint8_t logic, GError **error)
{
    return agi_disassemble_logic(map->interpreter, logic, get_logic_map(map, logic)->source.names, error);
}
