#include "tests/source/agi/game_writer.h"

#include "engine/source/agi/ops/opcodes.h"

#include <stdio.h>
#include <string.h>

static void append_byte(GString *out, int byte)
{
    g_string_append_c(out, (char)byte);
}

static void append_u16(GString *out, size_t value)
{
    append_byte(out, (int)(value & 0xFF));
    append_byte(out, (int)(value >> 8 & 0xFF));
}

static void patch_u16(GString *out, size_t offset, size_t value)
{
    out->str[offset] = (char)value;
    out->str[offset + 1] = (char)(value >> 8);
}

static int assemble_token(const char *token)
{
    static const char *const TEST_OPCODES[] = {"equaln",     "equalv",      "lessn",     "lessv", "greatern",
                                               "greaterv",   "isset",       "issetv",    "has",   "obj.in.room",
                                               "posn",       "controller",  "have.key",  "said",  "compare.strings",
                                               "obj.in.box", "center.posn", "right.posn"};
    const struct agi_opcode *const tables[] = {AGI_TEXT_OPCODES, AGI_SYSTEM_OPCODES, AGI_ROOM_OPCODES,
                                               AGI_DATA_OPCODES, AGI_OBJECT_OPCODES, AGI_MOTION_OPCODES};
    for (size_t i = 0; i < G_N_ELEMENTS(TEST_OPCODES); i++)
        if (strcmp(token, TEST_OPCODES[i]) == 0)
            return (int)i + 1;
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const struct agi_opcode *action = tables[i]; action->name; action++)
            if (strcmp(token, action->name) == 0)
                return action->code;
    if (strcmp(token, "if") == 0 || strcmp(token, "{") == 0)
        return 0xFF;
    if (strcmp(token, "or") == 0 || strcmp(token, "not") == 0)
        return token[0] == 'o' ? 0xFC : 0xFD;
    gint64 number = 0;
    if (!g_ascii_string_to_signed(token, 10, INT8_MIN, UINT8_MAX, &number, nullptr))
        g_error("'%s' is no command, test or byte", token);
    return (int)number;
}

static void assemble_code(GString *out, const char *code)
{
    g_auto(GStrv) tokens = g_strsplit_set(code, " ;", -1);
    size_t open_blocks[8] = {}, depth = 0, loop_offset = 0;
    for (char **token = tokens; *token; token++) {
        if (strcmp(*token, "}") == 0) {
            if (depth-- == 0)
                g_error("a } closes nothing");
            patch_u16(out, open_blocks[depth] - 2, out->len - open_blocks[depth]);
        } else if (strcmp(*token, "loop") == 0) {
            loop_offset = out->len;
        } else if (strcmp(*token, "again") == 0) {
            append_byte(out, 0xFE);
            append_u16(out, loop_offset - out->len - 2);
        } else if (**token) {
            append_byte(out, assemble_token(*token));
        }
        if (strcmp(*token, "{") == 0) {
            append_u16(out, 0);
            open_blocks[depth++] = out->len;
        }
    }
}

static GString *make_logic(const char *source, bool is_encrypted)
{
    g_auto(GStrv) parts = g_strsplit(source, "|", -1);
    const size_t count = g_strv_length(parts) - 1;
    GString *out = g_string_new("..");
    g_autoptr(GString) text = g_string_new(nullptr);
    assemble_code(out, parts[0]);
    append_byte(out, 0);
    patch_u16(out, 0, out->len - 2);
    append_byte(out, (int)count);
    append_u16(out, 0);
    for (size_t i = 1; i <= count; i++) {
        append_u16(out, 2 + 2 * count + text->len);
        g_string_append_len(text, g_strdelimit(parts[i], "^", '|'), (gssize)strlen(parts[i]) + 1);
    }
    if (is_encrypted)
        agi_apply_cipher((uint8_t *)text->str, text->len);
    return g_string_append_len(out, text->str, (gssize)text->len);
}

/* Each row of a cel is one pixel of color 14, then five of the loop's color. */
static GString *make_view(void)
{
    enum { LOOPS = 4, CELS = 3, HEIGHT = 10, CEL_SIZE = 3 + 3 * HEIGHT };
    GString *out = g_string_new_len("\1\1\4\0\0........", 5 + 2 * LOOPS);
    for (size_t loop = 0; loop < LOOPS; loop++) {
        patch_u16(out, 5 + 2 * loop, loop == 1 ? 5 + 2 * LOOPS : out->len);
        if (loop == 1)
            continue;
        append_byte(out, CELS);
        for (size_t cel = 0; cel < CELS; cel++)
            append_u16(out, 1 + 2 * CELS + cel * CEL_SIZE);
        for (size_t cel = 0; cel < CELS; cel++) {
            g_string_append_printf(out, "\6%c%c", HEIGHT, loop ? 0 : 0x80);
            for (int row = 0; row < HEIGHT; row++)
                g_string_append_printf(out, "\xE1%c%c", (int)(1 + loop + cel) << 4 | 5, 0);
        }
    }
    patch_u16(out, 3, out->len);
    return g_string_append_len(out, "A block.", sizeof "A block.");
}

struct bit_writer {
    GString *out;
    size_t bit_count;
};

static void append_bits(struct bit_writer *writer, unsigned code, unsigned width)
{
    for (unsigned i = 0; i < width; i++, writer->bit_count++) {
        if (writer->bit_count % 8 == 0)
            append_byte(writer->out, 0);
        ((uint8_t *)writer->out->str)[writer->bit_count / 8] |= (code >> i & 1) << writer->bit_count % 8;
    }
}

GString *game_writer_compress(const GString *uncompressed)
{
    enum { RESET = 256, END, FIRST_FREE, SLOTS = 2048 };
    struct bit_writer writer = {g_string_new(nullptr), 0};
    g_autoptr(GHashTable) table = g_hash_table_new(nullptr, nullptr);
    unsigned next = FIRST_FREE, code = (uint8_t)uncompressed->str[0];
    append_bits(&writer, RESET, 9);
    for (size_t i = 1; i <= uncompressed->len; i++) {
        const uint8_t byte = (uint8_t)uncompressed->str[i];
        void *key = GUINT_TO_POINTER(code << 8 | byte);
        if (i < uncompressed->len && g_hash_table_contains(table, key)) {
            code = GPOINTER_TO_UINT(g_hash_table_lookup(table, key));
            continue;
        }
        /* The decoder's table lags by one entry. */
        append_bits(&writer, code, g_bit_storage(next - 1));
        g_hash_table_insert(table, key, GUINT_TO_POINTER(next++));
        code = byte;
        if (next == SLOTS) {
            append_bits(&writer, RESET, g_bit_storage(next - 1));
            g_hash_table_remove_all(table);
            next = FIRST_FREE;
        }
    }
    append_bits(&writer, END, g_bit_storage(next - 1));
    return writer.out;
}

static GString *compress_picture(const GString *uncompressed)
{
    g_autoptr(GString) nibbles = g_string_new(nullptr);
    GString *out = g_string_new(nullptr);
    for (size_t i = 0; i < uncompressed->len; i++) {
        if (i == 0 || (uncompressed->str[i - 1] != '\xF0' && uncompressed->str[i - 1] != '\xF2'))
            append_byte(nibbles, (uint8_t)uncompressed->str[i] >> 4);
        append_byte(nibbles, uncompressed->str[i] & 0xF);
    }
    for (size_t i = 0; i < nibbles->len; i += 2)
        append_byte(out, nibbles->str[i] << 4 | nibbles->str[i + 1]);
    return out;
}

struct volume_writer {
    bool is_version_3;
    GString *volume, *directories[AGI_KIND_COUNT];
};

/* Takes ownership of `resource` and adds it with the next number of `kind`. A null `resource`
 * leaves that number unused. */
static void add_resource(struct volume_writer *writer, enum agi_resource_kind kind, GString *resource)
{
    g_autoptr(GString) uncompressed = resource;
    const size_t entry = uncompressed ? writer->volume->len : 0xFFFFFF;
    for (int shift = 16; shift >= 0; shift -= 8)
        append_byte(writer->directories[kind], (int)(entry >> shift & 0xFF));
    if (!uncompressed)
        return;
    g_autoptr(GString) compressed = !writer->is_version_3 ? nullptr
                                    : kind == AGI_PICTURE ? compress_picture(uncompressed)
                                                          : game_writer_compress(uncompressed);
    /* Equal lengths would mark the resource as uncompressed. */
    if (compressed && compressed->len == uncompressed->len)
        append_byte(compressed, 0);
    const GString *stored = compressed ? compressed : uncompressed;
    append_u16(writer->volume, 0x3412);
    append_byte(writer->volume, compressed && kind == AGI_PICTURE ? 0x80 : 0);
    if (compressed)
        append_u16(writer->volume, uncompressed->len);
    append_u16(writer->volume, stored->len);
    g_string_append_len(writer->volume, stored->str, (gssize)stored->len);
}

#define BYTES(text) g_string_new_len(text, sizeof(text) - 1)

static GString *copy_bytes(struct agi_bytes bytes)
{
    return g_string_new_len((const char *)bytes.data, (gssize)bytes.size);
}

static void add_resources(struct volume_writer *writer, const struct agi_game_spec *spec)
{
    const bool is_encrypted = !spec->is_version_3;
    g_autofree char *room = g_strdup_printf(
        "if isset 5 { assignn 255 %d; draw.pic 255; show.pic; accept.input; %s } %s", MAX(spec->picture, 1),
        spec->entry_code ? spec->entry_code : "", spec->cycle_code ? spec->cycle_code : "");
    add_resource(writer, AGI_LOGIC, make_logic("if equaln 0 0 { new.room 1 } call.v 0|zero", is_encrypted));
    add_resource(writer, AGI_LOGIC, make_logic(room, is_encrypted));
    add_resource(writer, AGI_LOGIC, make_logic(spec->logic_2_code ? spec->logic_2_code : "return", is_encrypted));
    add_resource(writer, AGI_PICTURE, nullptr);
    add_resource(writer, AGI_PICTURE, spec->picture_1.size ? copy_bytes(spec->picture_1) : BYTES("\xFF"));
    add_resource(writer, AGI_PICTURE, BYTES("\xF2\x0C\xF5\x28\x46\x46\x6E\x28\x46\xF0\x02\xF1\xF8\x32\x50\xFF"));
    add_resource(writer, AGI_PICTURE,
                 BYTES("\xF2\x00\xF4\x64\x00\xA7\xF2\x01\xF4\x14\x00\xA7\xF2\x02\xF5\x15\x96\x63"
                       "\xF2\x03\xF5\x15\xA0\x63\xFF"));
    add_resource(writer, AGI_SOUND, nullptr);
    add_resource(writer, AGI_SOUND,
                 BYTES("\x08\0\x0F\0\x19\0\x19\0"
                       "\x05\0abc\xFF\xFF"
                       "\x14\0abc\x28\0abc\xFF\xFF"));
    add_resource(writer, AGI_VIEW, nullptr);
    add_resource(writer, AGI_VIEW, spec->view_1.size ? copy_bytes(spec->view_1) : make_view());
}

static void write_file(const char *directory, const char *name, GString *contents)
{
    g_autofree char *path = g_build_filename(directory, name, nullptr);
    remove(path); /* GLib does not truncate a file that it overwrites in place */
    if (g_mkdir_with_parents(directory, 0777) != 0 ||
        !g_file_set_contents_full(path, contents->str, (gssize)contents->len, G_FILE_SET_CONTENTS_NONE, 0666, nullptr))
        g_error("cannot write %s", path);
    g_string_free(contents, TRUE);
}

static void write_words_and_items(const char *directory)
{
    static const struct {
        const char *suffix;
        int prefix_length, group;
    } WORDS[] = {{"look", 0, 2}, {"pick up", 0, 3}, {"the", 0, 0}, {"ree", 1, 4}};
    GString *words = g_string_new(nullptr), *items = BYTES("\6\0\x10\6\0\7\x0B\0\0lamp\0key\0");
    for (int letter = 0; letter < 26; letter++)
        append_u16(words, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++) {
        append_byte(words, WORDS[i].prefix_length);
        for (const char *at = WORDS[i].suffix; *at; at++)
            append_byte(words, *at ^ (at[1] ? 0x7F : 0xFF));
        append_u16(words, (size_t)WORDS[i].group << 8);
    }
    agi_apply_cipher((uint8_t *)items->str, items->len);
    write_file(directory, "Words.Tok", words);
    write_file(directory, "object", items);
}

void game_writer_write_files(const struct agi_game_spec *spec, const char *directory)
{
    static const char *const NAMES[] = {"LOGDIR", "picdir", "ViewDir", "SNDDIR"};
    struct volume_writer writer = {.is_version_3 = spec->is_version_3, .volume = g_string_new(nullptr)};
    g_autoptr(GString) combined_directory = g_string_new("........");
    for (size_t kind = 0; kind < AGI_KIND_COUNT; kind++)
        writer.directories[kind] = g_string_new(nullptr);
    add_resources(&writer, spec);
    for (size_t kind = 0; kind < AGI_KIND_COUNT; kind++) {
        patch_u16(combined_directory, 2 * kind, combined_directory->len);
        g_string_append_len(combined_directory, writer.directories[kind]->str, (gssize)writer.directories[kind]->len);
        if (spec->is_version_3)
            g_string_free(writer.directories[kind], TRUE);
        else
            write_file(directory, NAMES[kind], writer.directories[kind]);
    }
    if (spec->is_version_3)
        write_file(directory, "tgDIR", g_steal_pointer(&combined_directory));
    write_file(directory, spec->is_version_3 ? "TGvol.0" : "vol.0", writer.volume);
    write_words_and_items(directory);
}
