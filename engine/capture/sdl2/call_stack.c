#include "engine/capture/sdl2/call_stack.h"

#include "engine/capture/sdl2/draw.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdlib.h>
#include <unistd.h>
#include <unwind.h>

enum {
    CACHE_SIZE = 16381,
    MAX_CALL_SITES = 16, /* of one stack, including inlined calls */
    /* A helper may reach SDL through this many wrappers that have a single caller. */
    MAX_WRAPPER_COUNT = 2,
};

/* Unwinding takes microseconds, so the stack slot of each return address is cached by the addresses inside it. */
static struct cached_slot {
    uint64_t key;
    void *const *slot; /* null at the end of the stack */
} slot_cache[CACHE_SIZE];

struct unwinder {
    struct call_stack stack;
    uint64_t key;
    int depth;
};

/* One line of the game's source code. */
struct call_site {
    char *origin;
    const struct call_site *caller; /* in `frame_number` */
    int frame_number;
    bool is_in_helper;
};

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *data)
{
    struct unwinder *unwinder = data;
    void *address = (void *)_Unwind_GetIP(context);
    if (unwinder->depth == 0 && address != unwinder->stack.addresses[0])
        return _URC_NO_REASON;
    void *const *slot = (void *const *)_Unwind_GetCFA(context) - 1;
    /* An ABI that stores the address elsewhere gets no cache hits. */
    if (unwinder->depth > 0)
        slot_cache[unwinder->key % CACHE_SIZE] =
            (struct cached_slot){address && *slot != address ? 0 : unwinder->key, address ? slot : nullptr};
    unwinder->stack.addresses[unwinder->depth] = address;
    unwinder->key = mix_hash(unwinder->key, (uintptr_t)address);
    return ++unwinder->depth == CALL_STACK_DEPTH ? _URC_END_OF_STACK : _URC_NO_REASON;
}

struct call_stack call_stack_capture(void *return_address)
{
    struct unwinder unwinder = {{{return_address}}, .key = mix_hash(0, (uintptr_t)__builtin_frame_address(0))};
    struct call_stack stack = unwinder.stack;
    uint64_t key = unwinder.key;
    for (int depth = 1; depth < CALL_STACK_DEPTH; depth++) {
        key = mix_hash(key, (uintptr_t)stack.addresses[depth - 1]);
        const struct cached_slot *entry = &slot_cache[key % CACHE_SIZE];
        if (entry->key != key) {
            _Unwind_Backtrace(visit_frame, &unwinder);
            return unwinder.stack;
        }
        if (!entry->slot)
            break;
        stack.addresses[depth] = *entry->slot;
    }
    return stack;
}

static Dwfl_Module *find_module(Dwarf_Addr address)
{
    /* Unlike the standard callback, this one never downloads debug information. */
    static const Dwfl_Callbacks callbacks = {.find_elf = dwfl_linux_proc_find_elf,
                                             .find_debuginfo = dwfl_build_id_find_debuginfo};
    static Dwfl *session;
    Dwfl_Module *module = session ? dwfl_addrmodule(session, address) : nullptr;
    if (module)
        return module;
    dwfl_end(session);
    session = dwfl_begin(&callbacks);
    if (!session)
        return nullptr;
    dwfl_linux_proc_report(session, getpid());
    dwfl_report_end(session, nullptr, nullptr);
    return dwfl_addrmodule(session, address);
}

/* `position` is a line if `is_line`, and otherwise an offset in the module at `path`. */
static void append_call_site(GPtrArray *sites, const char *path, size_t position, bool is_line)
{
    static GHashTable *sites_by_origin;
    if (!sites_by_origin)
        sites_by_origin = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *name = g_filename_display_basename(path);
    for (char *character = name; *character; character++)
        if ((guchar)*character < ' ' || *character == '"' || *character == '\\')
            *character = '_';
    g_autofree char *origin = g_strdup_printf(is_line ? "%s:%zu" : "%s+0x%zx", name, position);
    struct call_site *site = g_hash_table_lookup(sites_by_origin, origin);
    if (!site) {
        site = g_new(struct call_site, 1);
        *site = (struct call_site){g_steal_pointer(&origin), .is_in_helper = g_str_has_prefix(name, "libSDL")};
        g_hash_table_insert(sites_by_origin, site->origin, site);
    }
    g_ptr_array_add(sites, site);
}

static Dwarf_Word read_attribute(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word value;
    return dwarf_formudata(dwarf_attr(entry, name, &attribute), &value) == 0 ? value : 0;
}

static void append_inlined_calls(GPtrArray *sites, Dwfl_Module *module, Dwarf_Addr address)
{
    Dwarf_Addr bias;
    Dwarf_Files *files;
    Dwarf_Die *unit = dwfl_module_addrdie(module, address, &bias);
    g_autofree Dwarf_Die *lexical_scopes = nullptr, *scopes = nullptr;
    if (!unit || dwarf_getsrcfiles(unit, &files, nullptr) != 0 ||
        dwarf_getscopes(unit, address - bias, &lexical_scopes) <= 0)
        return;
    const int scope_count = dwarf_getscopes_die(lexical_scopes, &scopes);
    for (int i = 0; i < scope_count; i++) {
        const char *file = dwarf_filesrc(files, read_attribute(&scopes[i], DW_AT_call_file), nullptr, nullptr);
        if (dwarf_tag(&scopes[i]) == DW_TAG_inlined_subroutine && file)
            append_call_site(sites, file, read_attribute(&scopes[i], DW_AT_call_line), true);
    }
}

/* Returns the call before `return_address`, followed by the calls that it was inlined into. */
static const GPtrArray *resolve_address(void *return_address)
{
    static GHashTable *sites_by_address;
    if (!sites_by_address)
        sites_by_address = g_hash_table_new(nullptr, nullptr);
    GPtrArray *sites = g_hash_table_lookup(sites_by_address, return_address);
    if (sites)
        return sites;
    sites = g_ptr_array_new();
    g_hash_table_insert(sites_by_address, return_address, sites);
    const Dwarf_Addr address = (uintptr_t)return_address - 1;
    Dwfl_Module *module = find_module(address);
    Dwfl_Line *line = module ? dwfl_module_getsrc(module, address) : nullptr;
    int line_number = 0;
    const char *file = line ? dwfl_lineinfo(line, nullptr, &line_number, nullptr, nullptr, nullptr) : nullptr;
    if (file) {
        append_call_site(sites, file, (size_t)line_number, true);
        append_inlined_calls(sites, module, address);
    } else if (module) {
        Dwarf_Addr start = 0;
        const char *path = dwfl_module_info(module, nullptr, &start, nullptr, nullptr, nullptr, nullptr, nullptr);
        append_call_site(sites, path, address - start, false);
    }
    return sites;
}

/* Fills `sites`, innermost first, and returns their count. */
static int list_call_sites(const struct call_stack *stack, struct call_site *sites[static MAX_CALL_SITES])
{
    int count = 0;
    for (int depth = 0; depth < CALL_STACK_DEPTH && stack->addresses[depth]; depth++) {
        const GPtrArray *resolved = resolve_address(stack->addresses[depth]);
        for (guint i = 0; i < resolved->len && count < MAX_CALL_SITES; i++)
            sites[count++] = resolved->pdata[i];
    }
    return count;
}

void call_stack_add_sample(const struct call_stack *stack, int frame_number)
{
    struct call_site *sites[MAX_CALL_SITES];
    const int count = list_call_sites(stack, sites);
    for (int i = 0; i + 1 < count; i++) {
        struct call_site *site = sites[i];
        site->is_in_helper |= site->caller && site->frame_number == frame_number && site->caller != sites[i + 1];
        site->caller = sites[i + 1];
        site->frame_number = frame_number;
    }
}

const char *call_stack_get_origin(const struct call_stack *stack)
{
    struct call_site *sites[MAX_CALL_SITES];
    const int count = list_call_sites(stack, sites);
    int index = 0;
    for (int i = 0; i + 1 < count && i <= index + MAX_WRAPPER_COUNT; i++)
        if (sites[i]->is_in_helper)
            index = i + 1;
    return count ? sites[index]->origin : "unknown";
}
