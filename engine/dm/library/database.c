/* The native part of /database, on SQLite. A database is always in memory. The prelude has the rest. */
#include "engine/dm/library/natives.h"

#include <sqlite3.h>

enum { MAX_SQLITE_MEMORY = 256 << 20, PROGRESS_INTERVAL = 1000 };

struct database {
    struct open_file file;
    sqlite3 *connection;
    int64_t accounted_size;
};

static int reject_open(sqlite3_vfs *, const char *, sqlite3_file *file, int, int *)
{
    file->pMethods = nullptr;
    return SQLITE_CANTOPEN;
}

static int get_start_time(sqlite3_vfs *, sqlite3_int64 *julian_ms)
{
    constexpr int64_t UNIX_EPOCH_JULIAN_MS = 210866760000000;
    *julian_ms = UNIX_EPOCH_JULIAN_MS + START_UNIX_TIME * 1000;
    return SQLITE_OK;
}

/* Registers a VFS that opens no file and whose clock is constant. */
static void *register_vfs(void *)
{
    static sqlite3_vfs vfs;
    vfs = *sqlite3_vfs_find(nullptr);
    vfs.zName = "dm-sandbox";
    vfs.xOpen = reject_open;
    vfs.xCurrentTimeInt64 = get_start_time;
    sqlite3_vfs_register(&vfs, false);
    sqlite3_hard_heap_limit64(MAX_SQLITE_MEMORY);
    return &vfs;
}

/* VACUUM also attaches a database, so it is denied too. */
static int authorize_action(void *, int action, const char *first, const char *, const char *, const char *)
{
    static const char *const allowed_pragmas[] = {"table_info",   "table_list",       "index_info",   "index_list",
                                                  "foreign_keys", "foreign_key_list", "user_version", nullptr};
    if (action == SQLITE_ATTACH || action == SQLITE_DETACH)
        return SQLITE_DENY;
    if (action != SQLITE_PRAGMA)
        return SQLITE_OK;
    g_autofree char *pragma = g_ascii_strdown(first, -1);
    return g_strv_contains(allowed_pragmas, pragma) ? SQLITE_OK : SQLITE_IGNORE;
}

static int account_progress(void *context)
{
    struct dm_vm *vm = context;
    dm_account_work(vm, 4 * (uint64_t)PROGRESS_INTERVAL);
    return vm->has_error;
}

static void return_seeded_random(sqlite3_context *context, int, sqlite3_value **)
{
    const struct dm_vm *vm = sqlite3_user_data(context);
    sqlite3_result_int64(context, (sqlite3_int64)library_mix_bits(g_rand_int(vm->library->random)));
}

static void restrict_connection(struct dm_vm *vm, sqlite3 *connection)
{
    sqlite3_exec(connection, "PRAGMA temp_store = MEMORY", nullptr, nullptr, nullptr);
    sqlite3_limit(connection, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_db_config(connection, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
    sqlite3_db_config(connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
    sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, nullptr);
    sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER, 0, nullptr);
    sqlite3_drop_modules(connection, nullptr);
    sqlite3_create_function(connection, "random", 0, SQLITE_UTF8, vm, return_seeded_random, nullptr, nullptr);
    sqlite3_set_authorizer(connection, authorize_action, nullptr);
    sqlite3_progress_handler(connection, PROGRESS_INTERVAL, account_progress, vm);
}

static int load_contents(sqlite3 *connection, GBytes *contents)
{
    enum { WRITE_VERSION_OFFSET = 18, READ_VERSION_OFFSET };
    const size_t size = contents ? g_bytes_get_size(contents) : 0;
    if (size == 0)
        return SQLITE_OK;
    unsigned char *copy = sqlite3_malloc64(size);
    if (!copy)
        return SQLITE_NOMEM;
    memcpy(copy, g_bytes_get_data(contents, nullptr), size);
    /* A database in memory cannot be in WAL mode. */
    if (size > READ_VERSION_OFFSET)
        copy[WRITE_VERSION_OFFSET] = copy[READ_VERSION_OFFSET] = 1;
    return sqlite3_deserialize(connection, "main", copy, (sqlite3_int64)size, (sqlite3_int64)size,
                               SQLITE_DESERIALIZE_FREEONCLOSE | SQLITE_DESERIALIZE_RESIZEABLE);
}

static struct open_file *load_database(struct dm_vm *vm, const char *path, GBytes *contents)
{
    static GOnce vfs_once = G_ONCE_INIT;
    const sqlite3_vfs *vfs = g_once(&vfs_once, register_vfs, nullptr);
    sqlite3 *connection;
    int status = sqlite3_open_v2(":memory:", &connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, vfs->zName);
    if (status == SQLITE_OK)
        status = load_contents(connection, contents);
    if (status != SQLITE_OK) {
        sqlite3_close(connection);
        dm_raise(vm, "cannot open the database %s: %s", path, sqlite3_errstr(status));
        return nullptr;
    }
    restrict_connection(vm, connection);
    struct database *database = g_new0(struct database, 1);
    database->connection = connection;
    return &database->file;
}

static GBytes *serialize_database(struct open_file *file)
{
    sqlite3 *connection = ((struct database *)file)->connection;
    sqlite3_int64 size = 0;
    /* It runs PRAGMA page_count. */
    sqlite3_set_authorizer(connection, nullptr, nullptr);
    unsigned char *data = sqlite3_serialize(connection, "main", &size, 0);
    sqlite3_set_authorizer(connection, authorize_action, nullptr);
    if (!data)
        return size == 0 ? g_bytes_new_static("", 0) : nullptr;
    return g_bytes_new_with_free_func(data, size, sqlite3_free, data);
}

static void destroy_database(struct dm_vm *vm, struct open_file *file)
{
    struct database *database = (struct database *)file;
    dm_account_memory(vm, -database->accounted_size);
    sqlite3_close(database->connection);
    g_free(database);
}

void library_close_database(struct dm_vm *vm, struct dm_object *object)
{
    library_close_file(vm, g_steal_pointer((struct open_file **)dm_object_get_state(object)));
}

static dm_value close_source(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    library_close_database(vm, dm_as_object(arguments->src));
    return (dm_value){};
}

static dm_value open_source(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    static const struct open_file_class class = {load_database, serialize_database, destroy_database};
    close_source(vm, arguments);
    const dm_value name = dm_peek_argument(arguments, 0);
    struct open_file **file = library_get_state(arguments->src);
    *file = library_open_file(vm, &class, strcmp(library_view_text(name).data, ":memory:") ? name : (dm_value){});
    return dm_from_number(*file != nullptr);
}

static void bind_parameter(struct dm_vm *vm, sqlite3_stmt *statement, int index, dm_value value)
{
    const double number = dm_to_number(value);
    g_autoptr(GBytes) blob = dm_get_kind(value) > DM_KIND_STRING ? dm_read_file_value(vm, value) : nullptr;
    if (blob) {
        sqlite3_bind_blob64(statement, index, g_bytes_get_data(blob, nullptr), g_bytes_get_size(blob),
                            SQLITE_TRANSIENT);
    } else if (dm_is_number(value) && number == (double)library_to_integer(number)) {
        sqlite3_bind_int64(statement, index, library_to_integer(number));
    } else if (dm_is_number(value)) {
        sqlite3_bind_double(statement, index, number);
    } else if (!dm_is_null(value)) {
        const dm_value text = library_to_text(vm, value);
        sqlite3_bind_text(statement, index, library_view_text(text).data, -1, SQLITE_TRANSIENT);
        dm_release(vm, text);
    }
}

static dm_value read_column(struct dm_vm *vm, sqlite3_stmt *statement, int index)
{
    const int type = sqlite3_column_type(statement, index);
    if (type == SQLITE_INTEGER || type == SQLITE_FLOAT)
        return dm_from_number((float)sqlite3_column_double(statement, index));
    const char *data = (const char *)sqlite3_column_text(statement, index);
    if (!data)
        return (dm_value){};
    return type == SQLITE_BLOB ? library_create_resource(vm, "blob", data, sqlite3_column_bytes(statement, index))
                               : dm_create_string(vm, data);
}

/* Appends to `table` a list of the column names, and then a list for each row. Returns SQLite's status. */
static int read_table(struct dm_vm *vm, sqlite3_stmt *statement, struct dm_list *table)
{
    const int column_count = sqlite3_column_count(statement);
    int status = SQLITE_ROW;
    for (bool is_header = true; status == SQLITE_ROW && !vm->has_error; is_header = false) {
        struct dm_list *row = dm_list_create(vm, column_count);
        for (int i = 0; i < column_count; i++) {
            const char *name = is_header ? sqlite3_column_name(statement, i) : nullptr;
            dm_list_append_owned(vm, row,
                                 is_header ? dm_create_string(vm, name ? name : "") : read_column(vm, statement, i));
        }
        dm_list_append_owned(vm, table, dm_from_list(row));
        status = sqlite3_step(statement);
    }
    return status == SQLITE_DONE ? SQLITE_OK : status;
}

/* Runs the first statement of `text`. */
static int run_statement(struct dm_vm *vm, struct database *database, const char *text, struct dm_list *parameters,
                         struct dm_list *table)
{
    sqlite3_stmt *statement = nullptr;
    int status = sqlite3_prepare_v2(database->connection, text, -1, &statement, nullptr);
    if (!statement)
        return status;
    const int parameter_count = sqlite3_bind_parameter_count(statement);
    if (dm_list_get_length(vm, parameters) < (uint32_t)parameter_count)
        status = SQLITE_RANGE;
    for (int i = 0; i < parameter_count && status == SQLITE_OK; i++)
        bind_parameter(vm, statement, i + 1, parameters->items[i]);
    if (status == SQLITE_OK)
        status = read_table(vm, statement, table);
    database->file.is_dirty |= !sqlite3_stmt_readonly(statement) || sqlite3_column_count(statement) == 0;
    sqlite3_finalize(statement);
    return status;
}

static void account_cache(struct dm_vm *vm, struct database *database)
{
    int size = 0;
    sqlite3_db_status(database->connection, SQLITE_DBSTATUS_CACHE_USED, &size, &(int){}, false);
    dm_account_memory(vm, size - database->accounted_size);
    database->accounted_size = size;
}

/* _execute(text, parameters) returns list(error code, error message, changed row count, table). */
static dm_value execute_query(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    struct database *database = *(struct database **)library_get_state(arguments->src);
    struct dm_list *parameters = dm_as_list(dm_peek_argument(arguments, 1));
    if (!database || !parameters)
        return dm_raise(vm, "Bad database: it is not open");
    struct dm_list *table = dm_list_create(vm, 0);
    const int status = run_statement(vm, database, library_get_text(arguments, 0).data, parameters, table);
    const char *message = status == SQLITE_RANGE ? "too few parameters" : sqlite3_errmsg(database->connection);
    struct dm_list *result = dm_list_create(vm, 4);
    dm_list_append(vm, result, dm_from_number((float)status));
    dm_list_append_owned(vm, result, status == SQLITE_OK ? (dm_value){} : dm_create_string(vm, message));
    dm_list_append(vm, result, dm_from_number((float)sqlite3_changes(database->connection)));
    dm_list_append_owned(vm, result, dm_from_list(table));
    account_cache(vm, database);
    return dm_from_list(result);
}

const struct dm_native_proc library_database_procs[] = {
    {"Open", open_source, "filename", 0, false},
    {"Close", close_source, nullptr, 0, false},
    {"_execute", execute_query, nullptr, 0, false},
    {},
};
