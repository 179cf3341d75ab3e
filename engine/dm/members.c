/* The var sources and the procs of a program that skips bodies. A map uses few of a project's types, so the members of
 * a type stay packed until they are needed. */
#include "engine/dm/packing.h"
#include "engine/dm/program_private.h"

/* A member is a byte of these flags, its name, its line, its column, and the fields that the flags announce. */
enum { IS_PROC = 1, IS_DECLARATION = 2, IS_DEFERRED = 4, HAS_MACRO = 8, HAS_TEXT = 16 };

/* Consecutive members of one type in one file. A zero byte follows the last. */
struct member_run {
    const struct member_run *previous;
    const char *file;
    uint8_t bytes[];
};

void program_flush_members(struct dm_program *program)
{
    struct member_buffer *buffer = &program->member_buffer;
    if (buffer->bytes->len == 0)
        return;
    struct member_run *run = arena_alloc(program->arena, sizeof *run + buffer->bytes->len + 1);
    run->previous = buffer->type->packed_members;
    run->file = buffer->file;
    memcpy(run->bytes, buffer->bytes->str, buffer->bytes->len);
    buffer->type->packed_members = run;
    g_string_truncate(buffer->bytes, 0);
}

static void pack_member(struct dm_program *program, struct type_node *type, const struct dm_var_source *member,
                        uint8_t flags)
{
    struct member_buffer *buffer = &program->member_buffer;
    if (buffer->type != type || buffer->file != member->location.file)
        program_flush_members(program);
    buffer->type = type;
    buffer->file = member->location.file;
    uint8_t bytes[1 + 2 * sizeof(void *) + 3 * (size_t)PACKED_INTEGER_MAX_SIZE];
    bytes[0] = flags;
    uint8_t *out = pack_pointer(bytes + 1, member->name);
    out = pack_integer(pack_integer(out, member->location.line), member->location.column);
    if (flags & IS_DEFERRED)
        out = pack_integer(out, member->macro_version);
    if (flags & HAS_MACRO)
        out = pack_pointer(out, member->macro_name);
    append_short_bytes(buffer->bytes, bytes, (size_t)(out - bytes));
}

static void link_var_source(const struct dm_program *program, struct type_node *type,
                            const struct dm_var_source *header, const char *text)
{
    const size_t text_size = strlen(text) + 1;
    struct dm_var_source *source = arena_alloc(program->arena, sizeof *source + text_size);
    *source = *header;
    source->previous = type->sources;
    memcpy(source->text, text, text_size);
    type->sources = source;
}

void program_add_var_source(struct dm_program *program, struct type_node *type, const struct dm_var_source *header,
                            const char *text)
{
    if (header->is_const || type == program->root) {
        link_var_source(program, type, header, text);
        return;
    }
    const int value_flags = header->is_deferred ? IS_DEFERRED : HAS_TEXT | (header->macro_name ? HAS_MACRO : 0);
    pack_member(program, type, header, (uint8_t)(value_flags | (header->is_declaration ? IS_DECLARATION : 0)));
    if (!header->is_deferred)
        append_short_bytes(program->member_buffer.bytes, text, strlen(text) + 1);
}

void program_add_skipped_proc(struct dm_program *program, struct type_node *type, const char *name,
                              struct source_location location)
{
    pack_member(program, type, &(struct dm_var_source){.name = name, .location = location}, IS_PROC);
}

static void unpack_run(const struct dm_program *program, struct type_node *type, const struct member_run *run)
{
    const uint8_t *cursor = run->bytes;
    for (uint8_t flags; (flags = *cursor++);) {
        struct dm_var_source member = {.name = unpack_pointer(&cursor),
                                       .location.file = run->file,
                                       .is_declaration = flags & IS_DECLARATION,
                                       .is_deferred = flags & IS_DEFERRED};
        member.location.line = unpack_integer(&cursor);
        member.location.column = unpack_integer(&cursor);
        if (flags & IS_DEFERRED)
            member.macro_version = unpack_integer(&cursor);
        if (flags & HAS_MACRO)
            member.macro_name = unpack_pointer(&cursor);
        const char *text = flags & HAS_TEXT ? (const char *)cursor : "";
        cursor += flags & HAS_TEXT ? strlen(text) + 1 : 0;
        if (flags & IS_PROC)
            program_add_proc(program, type, member.name, nullptr, member.location);
        else
            link_var_source(program, type, &member, text);
    }
}

void dm_program_unpack_members(const struct dm_program *program, const struct dm_type *type)
{
    struct type_node *node = program->types->pdata[type->index];
    if (!node->packed_members)
        return;
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    for (; node->packed_members; node->packed_members = node->packed_members->previous)
        g_ptr_array_add(runs, (void *)(uintptr_t)node->packed_members);
    for (guint i = runs->len; i-- > 0;)
        unpack_run(program, node, runs->pdata[i]);
}
