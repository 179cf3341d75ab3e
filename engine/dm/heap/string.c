/* Interned strings. The hash is a CRC, so that of a concatenation continues from that of its prefix. */
#include "engine/dm/heap/heap_private.h"

#include <isa-l/crc.h>

enum { INITIAL_SLOT_COUNT = 1024, MAX_STRING_LENGTH = 1 << 30 };

static uint32_t extend_hash(uint32_t hash, const char *text, size_t length)
{
    return crc32_iscsi((unsigned char *)(uintptr_t)text, (int)length, hash);
}

/* Rounds a long string's size up by at most an eighth, which leaves room to append in place. */
static size_t get_allocation_size(size_t length)
{
    const size_t size = sizeof(struct dm_string) + length + 1;
    const size_t step = size < 256 ? 8 : (size_t)1 << g_bit_storage(size / 16);
    return (size + step - 1) & ~(step - 1);
}

void dm_string_table_init(struct dm_string_table *table)
{
    *table = (struct dm_string_table){
        .slots = g_new0(struct dm_string *, INITIAL_SLOT_COUNT),
        .mask = INITIAL_SLOT_COUNT - 1,
        .by_id = g_hash_table_new(nullptr, nullptr),
    };
}

void dm_string_table_clear(struct dm_string_table *table)
{
    for (uint32_t i = 0; i <= table->mask; i++)
        g_free(table->slots[i]);
    g_free(table->slots);
    g_hash_table_unref(table->by_id);
}

static void store_in_free_slot(struct dm_string_table *table, struct dm_string *string)
{
    uint32_t i = string->hash & table->mask;
    while (table->slots[i])
        i = (i + 1) & table->mask;
    table->slots[i] = string;
}

static void insert_string(struct dm_string_table *table, struct dm_string *string)
{
    if (++table->count > table->mask / 2) {
        g_autofree struct dm_string **previous = table->slots;
        const uint32_t previous_count = table->mask + 1;
        table->mask = previous_count * 2 - 1;
        table->slots = g_new0(struct dm_string *, table->mask + 1);
        for (uint32_t i = 0; i < previous_count; i++)
            if (previous[i])
                store_in_free_slot(table, previous[i]);
    }
    store_in_free_slot(table, string);
}

/* Moves later strings of the cluster back, so that the table needs no tombstones. */
static void remove_string(struct dm_string_table *table, const struct dm_string *string)
{
    const uint32_t mask = table->mask;
    uint32_t gap = string->hash & mask;
    while (table->slots[gap] != string)
        gap = (gap + 1) & mask;
    for (uint32_t i = (gap + 1) & mask; table->slots[i]; i = (i + 1) & mask) {
        if (((i - table->slots[i]->hash) & mask) >= ((i - gap) & mask)) {
            table->slots[gap] = table->slots[i];
            gap = i;
        }
    }
    table->slots[gap] = nullptr;
    table->count--;
    if (string->header.id)
        g_hash_table_remove(table->by_id, GUINT_TO_POINTER(string->header.id));
}

/* The text of a string that may not exist yet, in two parts. */
struct string_key {
    const char *prefix, *suffix;
    size_t prefix_length, suffix_length;
    uint32_t hash;
};

static inline struct dm_string *find_string(const struct dm_string_table *table, const struct string_key *key)
{
    for (uint32_t i = key->hash & table->mask; table->slots[i]; i = (i + 1) & table->mask) {
        struct dm_string *string = table->slots[i];
        if (string->hash == key->hash && string->length == key->prefix_length + key->suffix_length &&
            memcmp(string->text, key->prefix, key->prefix_length) == 0 &&
            (!key->suffix_length || memcmp(string->text + key->prefix_length, key->suffix, key->suffix_length) == 0))
            return string;
    }
    return nullptr;
}

static inline dm_value intern_key(struct dm_vm *vm, const struct string_key *key)
{
    const size_t length = key->prefix_length + key->suffix_length;
    dm_heap_account_scan(vm, length / 16);
    struct dm_string *string = find_string(&vm->heap->strings, key);
    if (string)
        return dm_retain(dm_from_string(string));
    const size_t size = get_allocation_size(length);
    dm_heap_account(vm, (int64_t)size);
    string = g_malloc(size);
    *string = (struct dm_string){.header.ref_count = 1, .length = (uint32_t)length, .hash = key->hash};
    memcpy(string->text, key->prefix, key->prefix_length);
    if (key->suffix_length)
        memcpy(string->text + key->prefix_length, key->suffix, key->suffix_length);
    string->text[length] = '\0';
    insert_string(&vm->heap->strings, string);
    return dm_from_string(string);
}

/* Returns whether a string of `length` bytes can be allocated. Otherwise the VM has been stopped. */
static bool check_length(struct dm_vm *vm, size_t length)
{
    enum { MIN_CHECKED_LENGTH = 1 << 20 };
    if (length < MIN_CHECKED_LENGTH)
        return true;
    if (length > MAX_STRING_LENGTH) {
        dm_raise_fatal(vm, "a string of %zu bytes exceeds the limit of %d bytes", length, MAX_STRING_LENGTH);
        return false;
    }
    const bool is_within_limit = dm_account_memory(vm, (int64_t)length);
    dm_account_memory(vm, -(int64_t)length);
    return is_within_limit;
}

dm_value dm_create_string_len(struct dm_vm *vm, const char *text, size_t length)
{
    /* Callers rely on getting a string, even if the VM has been stopped. */
    if (length == 0 || !check_length(vm, length))
        return intern_key(vm, &(struct string_key){.prefix = "", .hash = UINT32_MAX});
    return intern_key(vm, &(struct string_key){
                              .prefix = text, .prefix_length = length, .hash = extend_hash(UINT32_MAX, text, length)});
}

dm_value dm_create_string(struct dm_vm *vm, const char *text)
{
    return dm_create_string_len(vm, text, strlen(text));
}

static struct string_key get_concatenation_key(const struct dm_string *left, const struct dm_string *right)
{
    return (struct string_key){left->text, right->text, left->length, right->length,
                               extend_hash(left->hash, right->text, right->length)};
}

dm_value dm_concatenate_strings(struct dm_vm *vm, const struct dm_string *left, const struct dm_string *right)
{
    if (!check_length(vm, (size_t)left->length + right->length))
        return (dm_value){};
    const struct string_key key = get_concatenation_key(left, right);
    return intern_key(vm, &key);
}

void dm_append_to_string(struct dm_vm *vm, dm_value *variable, const struct dm_string *suffix)
{
    struct dm_string *string = dm_get_pointer(*variable);
    struct dm_string_table *table = &vm->heap->strings;
    const size_t length = (size_t)string->length + suffix->length;
    if (string->header.ref_count > 1 || string == suffix ||
        get_allocation_size(length) != get_allocation_size(string->length)) {
        dm_store_owned(vm, variable, dm_concatenate_strings(vm, string, suffix));
        return;
    }
    const struct string_key key = get_concatenation_key(string, suffix);
    struct dm_string *existing = find_string(table, &key);
    if (existing) {
        dm_store_owned(vm, variable, dm_retain(dm_from_string(existing)));
        return;
    }
    remove_string(table, string);
    memcpy(string->text + string->length, suffix->text, suffix->length + 1);
    string->header.id = 0;
    string->length = (uint32_t)length;
    string->hash = key.hash;
    string->name = nullptr;
    insert_string(table, string);
}

void dm_string_free(struct dm_vm *vm, struct dm_string *string)
{
    remove_string(&vm->heap->strings, string);
    dm_heap_account(vm, -(int64_t)get_allocation_size(string->length));
    g_free(string);
}

uint32_t dm_string_get_id(struct dm_vm *vm, struct dm_string *string)
{
    struct dm_string_table *table = &vm->heap->strings;
    if (!string->header.id) {
        string->header.id = ++table->last_id;
        g_hash_table_insert(table->by_id, GUINT_TO_POINTER(string->header.id), string);
    }
    return string->header.id;
}

const char *dm_string_get_name(struct dm_vm *vm, struct dm_string *string)
{
    if (!string->name) {
        string->name = intern_string(dm_program_get_pool(vm->program), string->text);
        /* The pool never frees a name. Keeping the string too makes the memory limit count it once. */
        dm_retain(dm_from_string(string));
    }
    return string->name;
}

dm_value dm_peek_name_string(struct dm_vm *vm, const char *name)
{
    struct dm_string *string = g_hash_table_lookup(vm->heap->name_strings, name);
    if (!string) {
        string = dm_get_pointer(dm_create_string(vm, name));
        g_hash_table_insert(vm->heap->name_strings, (void *)(uintptr_t)name, string);
    }
    return dm_from_string(string);
}
