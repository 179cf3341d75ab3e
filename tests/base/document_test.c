#include "engine/base/document/document.h"
#include "engine/base/limits.h"
#include "tests/support/harness.h"

typedef const struct document_value *document_reader(struct arena *, const char *, size_t, struct source_location,
                                                     GError **);

/* Parses a copy of `text` without a NUL terminator, so that the sanitizers detect a read past the
 * end. */
static const struct document_value *parse_text(document_reader *reader, struct arena *arena, const char *text,
                                               GError **error)
{
    const size_t length = strlen(text);
    g_autofree char *copy = g_memdup2(text, MAX(length, 1));
    return reader(arena, copy, length, (struct source_location){"f", 1, 1}, error);
}

/* Returns the parsed value formatted on one line, or the error message. */
static char *parse_and_format(document_reader *reader, const char *text)
{
    struct arena *arena = arena_create();
    g_autoptr(GError) error = nullptr;
    const struct document_value *value = parse_text(reader, arena, text, &error);
    GString *out = g_string_new(error ? error->message : nullptr);
    if (value)
        document_value_format(out, value);
    arena_destroy(arena);
    return g_string_free(out, FALSE);
}

static void check_yaml(const char *text, const char *expected)
{
    g_autofree char *actual = parse_and_format(document_parse_yaml, text);
    CHECK_STRING_EQUAL(actual, expected);
}

static void check_parse_error(document_reader *reader, const char *text, const char *pattern)
{
    g_autofree char *actual = parse_and_format(reader, text);
    CHECK_REGEX(actual, pattern);
}

static void check_yaml_error(const char *text, const char *pattern)
{
    check_parse_error(document_parse_yaml, text, pattern);
}

TEST(yaml_preserves_scalar_text)
{
    check_yaml("", "null");
    check_yaml("# only a comment\n", "null");
    check_yaml("a: on\nb: 1.10\nc: '1'\nd:\ne: !!str 5\nf: ''",
               "{a: on, b: 1.10, c: \"1\", d: null, e: \"5\", f: \"\"}");
    check_yaml("rows: |\r\n  #.\r\n  .#\r\n", "{rows: \"#.\\n.#\\n\"}");
    check_yaml("- []\n- {}\n- [[a], {b: c}]", "[[], {}, [[a], {b: c}]]");
    check_yaml("y: 1\nY: 2", "{y: 1, Y: 2}");
}

TEST(yaml_values_record_location_and_text)
{
    struct arena *arena = arena_create();
    const struct document_value *map = parse_text(document_parse_yaml, arena, "é: ~\nID:\n  - x", nullptr);
    REQUIRE(map);
    CHECK_INT(map->items[0].kind, VALUE_NULL);
    CHECK_STRING_EQUAL(map->items[0].text, "~");
    CHECK_INT(map->items[0].location.column, 4);
    const struct document_value *item = &document_value_lookup(map, "id")->items[0];
    CHECK_INT(item->location.line, 3);
    CHECK_INT(item->location.column, 5);
    const struct document_value *list =
        document_parse_yaml(arena, "[a,\n b]", 7, (struct source_location){"f", 10, 20}, nullptr);
    CHECK_INT(list->items[0].location.line, 10);
    CHECK_INT(list->items[0].location.column, 21);
    CHECK_INT(list->items[1].location.line, 11);
    CHECK_INT(list->items[1].location.column, 2);
    arena_destroy(arena);
}

TEST(yaml_rejects_unquoted_value_starting_with_hash)
{
    check_yaml_error("é: 1\r\ncolor: #f00\r\n", "^f:2:8: .*quote it: \"#f00\"");
    check_yaml_error("color: #f00", "^f:1:8: .*quote it");
    check_yaml_error("color: &red #f00 # red\nx: 1", "^f:1:13: .*quote it: \"#f00\"");
    check_yaml_error("pixels:\n  - .##.\n  - #..#\n", "^f:3:5: .*quote it: \"#..#\"");
    check_yaml_error("pixels:\n- ####\n", "^f:2:3: .*quote it");
    check_yaml_error("atoms:\n  - {id: 'a #b', color: #f00}\n  - {id: b}\n", "^f:2:25: .*\"#f00\"");
    check_yaml_error("a: {color: #f00,\n  }", "^f:1:12: .*quote it");
    check_yaml_error("a: {color: #f00,\n  x: 1}", "^f:1:12: .*quote it");
    check_yaml_error("pixels: [####, .##.]\nb: 1", "^f:1:10: .*\"####\"");
}

TEST(yaml_accepts_comments)
{
    check_yaml("atoms: #mine\n  - a", "{atoms: [a]}");
    check_yaml("atoms: # none yet\nb: ## later\nc: #\n#d: 1", "{atoms: null, b: null, c: null}");
    check_yaml("- #first\n  id: a", "[{id: a}]");
    check_yaml("a: [ #first\n  1]", "{a: [1]}");
    check_yaml("a: 1 #f00", "{a: 1}");
}

TEST(yaml_errors_report_location)
{
    check_yaml_error("a: 1\nb: 2\n'a': 3", "^f:3:1: the key \"a\" is repeated");
    check_yaml_error("a: 1\n---\nb: 2", "^f:2:1: a second YAML document");
    check_yaml_error("a:\n\tb: 1", "^f:2:1: .*tab");
    check_yaml_error("a: 1\nb: caf\xe9 x\n", "^f:2:7: .*not UTF-8 \\(byte 0xe9\\)");
    check_yaml_error("a: \x1b", "^f:1:4: .*control characters");
    check_yaml_error("a: \"x\\0y\"", "^f:1:4: .*NUL");
    check_yaml_error("a: [1,\n 2\nb: 3", "^f:3:2: .*starts on line 1");
    check_yaml_error("render_target: *light", "^f:1:16: .*\\*light.*quote it");
    check_yaml_error("a: &loop [*loop]", "^f:1:11: .*no complete anchor");
    check_yaml_error("layer: !HIGH", "^f:1:8: .*tag");
    check_yaml_error("[a]: 1", "^f:1:1: a key must be");
    check_yaml("---\na: 1\n...\n---\n", "{a: 1}");
}

TEST(yaml_merge_prefers_explicit_then_earlier_keys)
{
    check_yaml("- &a {x: 1, y: 1}\n- &b {<<: *a, x: 2}\n- {z: 3, <<: [*b, {y: 4, w: 4}]}",
               "[{x: 1, y: 1}, {x: 2, y: 1}, {z: 3, x: 2, y: 1, w: 4}]");
    check_yaml("'<<': 1", "{\"<<\": 1}");
    check_yaml_error("<<: 1", "^f:1:5: << merges a map");
}

TEST(yaml_aliases_share_storage_and_count_expanded_size)
{
    g_autoptr(GString) text = g_string_new("- &a0 [x, x]\n");
    for (int i = 1; i < 20; i++)
        g_string_append_printf(text, "- &a%d [*a%d, *a%d]\n", i, i - 1, i - 1);
    struct arena *arena = arena_create();
    const struct document_value *list = parse_text(document_parse_yaml, arena, text->str, nullptr);
    REQUIRE(list);
    CHECK(list->items[19].items[1].items == list->items[18].items);
    arena_destroy(arena);
    g_string_append(text, "- [*a19, *a19, *a19, *a19]\n");
    check_yaml_error(text->str, "^f:21:\\d+: aliases expand to more than");
}

static char *format_nested_list(gsize depth, const char *content)
{
    g_autofree char *opening = g_strnfill(depth, '[');
    g_autofree char *closing = g_strnfill(depth, ']');
    return g_strconcat(opening, content, closing, nullptr);
}

TEST(nesting_limit_includes_aliases)
{
    g_autofree char *deepest = format_nested_list(LIMIT_NESTING, "1");
    g_autofree char *too_deep = format_nested_list(LIMIT_NESTING + 1, "1");
    g_autofree char *extremely_deep = format_nested_list(1000000, "1");
    check_yaml(deepest, deepest);
    check_yaml_error(too_deep, "^f:1:257: nested deeper");
    check_yaml_error(extremely_deep, "^f:1:257: nested deeper");
    check_parse_error(document_parse_json, deepest, "^\\[+1]+$");
    check_parse_error(document_parse_json, too_deep, "^f:1:257: nested deeper");
    check_parse_error(document_parse_json, extremely_deep, "^f:1:\\d+: nested deeper");
    g_autofree char *inner = format_nested_list(200, "1");
    g_autofree char *outer = format_nested_list(200, "*a");
    g_autofree char *both = g_strdup_printf("- &a %s\n- %s", inner, outer);
    check_yaml_error(both, "^f:2:203: nested deeper");
}

TEST(json_values_record_location_and_text)
{
    struct arena *arena = arena_create();
    const struct document_value *map =
        parse_text(document_parse_json, arena,
                   "{\"z\\\"é\": [[], {}, null, true],\r\n \"id\": 1.10, \"a\": \"\\ud83d\\ude00\"}", nullptr);
    REQUIRE(map);
    REQUIRE(map->count == 3);
    CHECK_STRING_EQUAL(map->keys[0].text, "z\"é");
    const struct document_value *list = map->items[0].items;
    CHECK_INT(list[2].kind, VALUE_NULL);
    CHECK_INT(list[3].kind, VALUE_BARE);
    CHECK_STRING_EQUAL(list[3].text, "true");
    CHECK_INT(list[3].location.column, 25);
    const struct document_value *id = document_value_lookup(map, "id");
    CHECK_INT(id->kind, VALUE_NUMBER);
    CHECK_FLOAT(id->number, 1.1);
    CHECK_INT(id->location.line, 2);
    CHECK_INT(id->location.column, 8);
    CHECK_STRING_EQUAL(id->text, "1.10");
    CHECK_STRING_EQUAL(map->items[2].text, "😀");
    CHECK_STRING_EQUAL(parse_text(document_parse_json, arena, "-1e+30", nullptr)->text, "-1e+30");
    arena_destroy(arena);
}

TEST(json_errors_report_location)
{
    check_parse_error(document_parse_json, "", "^f:1:1: not valid JSON");
    check_parse_error(document_parse_json, "{\"a\": 1,\n \"a\": 2}", "^f:2:4: .*repeated.*\"a\"");
    check_parse_error(document_parse_json, "[1,\n]", "^f:2:1: not valid JSON");
    check_parse_error(document_parse_json, "{} {}", "^f:1:4: not valid JSON");
    check_parse_error(document_parse_json, "[\"caf\xe9\"]", "^f:1:\\d: .*not UTF-8");
    check_parse_error(document_parse_json, "[\"\\u0000\"]", "^f:1:\\d: .*NUL");
}

static void check_keys(const char *text, const char *expected)
{
    static const char *const known[] = {"width", "height", nullptr};
    struct arena *arena = arena_create();
    g_autoptr(GError) error = nullptr;
    const struct document_value *map = parse_text(document_parse_yaml, arena, text, nullptr);
    CHECK_INT(document_value_check_keys(map, known, "screen", &error), !expected);
    CHECK_STRING_EQUAL(error ? error->message : nullptr, expected);
    arena_destroy(arena);
}

TEST(key_validation_is_case_insensitive)
{
    check_keys("{WIDTH: 1, height: 2}", nullptr);
    check_keys("{widht: 1}", "f:1:2: unknown key \"widht\" in screen; did you mean \"width\"?");
    check_keys("{h: 1}", "f:1:2: unknown key \"h\" in screen; the nearest known key is \"width\"");
    check_keys("{width: 1, Width: 2}", "f:1:12: the key \"Width\" is repeated in screen");
    check_keys("[width]", "f:1:1: screen must be a map of keys and values");
}

TEST(formatted_values_round_trip)
{
    const char *printed = "{a: \"rgb(1, 2, 3)\", b: \"q\\\"\\\\\\x1b\", c: [A|B, -1]}";
    check_yaml("a: rgb(1, 2, 3)\nb: \"q\\\"\\\\\\e\"\nc: [A|B, -1]", printed);
    check_yaml(printed, printed);
    const struct document_value numbers[] = {{.kind = VALUE_NUMBER, .number = 3.6F},
                                             {.kind = VALUE_NUMBER, .number = 0.1},
                                             {.kind = VALUE_NUMBER, .number = 2147483647},
                                             {.kind = VALUE_RESOURCE, .text = "a.dmi"}};
    g_autoptr(GString) out = g_string_new(nullptr);
    document_value_format(out, &(struct document_value){.kind = VALUE_LIST, .count = 4, .items = numbers});
    CHECK_STRING_EQUAL(out->str, "[3.6, 0.1, 2147483647, 'a.dmi']");
}

static int get_parse_error_code(document_reader *reader, const char *text)
{
    g_autoptr(arena_type) arena = arena_create();
    g_autoptr(GError) error = nullptr;
    return parse_text(reader, arena, text, &error) ? -1 : error->code;
}

TEST(error_code_distinguishes_nesting_limit_from_syntax_error)
{
    g_autofree char *opening = g_strnfill(LIMIT_NESTING + 2, '[');
    g_autofree char *closing = g_strnfill(LIMIT_NESTING + 2, ']');
    g_autofree char *nested = g_strconcat(opening, closing, nullptr);
    CHECK_INT(get_parse_error_code(document_parse_json, nested), ERROR_LIMIT_EXCEEDED);
    CHECK_INT(get_parse_error_code(document_parse_yaml, nested), ERROR_LIMIT_EXCEEDED);
    CHECK_INT(get_parse_error_code(document_parse_json, "[}"), ERROR_INVALID_INPUT);
    CHECK_INT(get_parse_error_code(document_parse_yaml, "[}"), ERROR_INVALID_INPUT);
}
