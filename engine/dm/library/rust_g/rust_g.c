#include "engine/dm/library/rust_g/rust_g.h"

#include "engine/dm/library/natives.h"
#include "engine/dm/library/rust_g/toml.h"

enum fixed_reply { REPLY_VERSION, REPLY_HTTP, REPLY_SQL_ERROR, REPLY_SQL_OFFLINE, REPLY_IN_JOB = 8 };

static dm_value return_fixed_reply(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    static const char *const replies[] = {
        [REPLY_VERSION] = "4.0.0",
        [REPLY_HTTP] = "the sandbox has no network",
        [REPLY_SQL_ERROR] = "{\"status\":\"err\",\"data\":\"the sandbox has no network\"}",
        [REPLY_SQL_OFFLINE] = "{\"status\":\"offline\"}",
    };
    const char *reply = replies[arguments->variant & ~REPLY_IN_JOB];
    return arguments->variant & REPLY_IN_JOB ? dm_add_external_job(vm, reply) : dm_create_string(vm, reply);
}

static dm_value create_boolean(struct dm_vm *vm, bool is_true)
{
    return dm_create_string(vm, is_true ? "true" : "false");
}

static dm_value test_file(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    return create_boolean(vm, dm_is_true(library_test_file(vm, arguments)));
}

/* Returns an empty text on success, and otherwise a message. */
static dm_value write_text(struct dm_vm *vm, dm_value file, const char *text, bool should_append)
{
    const char *path = library_peek_path(file);
    const bool is_written = path && dm_write_file(vm, path, text, strlen(text), should_append);
    return dm_create_string(vm, is_written ? "" : "the path is not that of a file in the project");
}

/* The variant is true to append. */
static dm_value write_file(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    return write_text(vm, dm_peek_argument(arguments, 1), library_get_text(arguments, 0).data, arguments->variant);
}

/* The variant is true to return the number of lines, and false to return the line at a 0-based index. */
static dm_value seek_line(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const dm_value text = library_read_text_file(vm, arguments);
    const int64_t target = arguments->variant ? -1 : library_to_integer(rust_g_parse_number(arguments, 1));
    const char *line = library_view_text(text).data;
    int64_t index = 0;
    for (; *line && index != target; index++) {
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
    dm_value result = {};
    if (arguments->variant && !dm_is_null(text))
        result = library_create_string_owned(vm, g_strdup_printf("%" PRId64, index));
    else if (*line)
        result = dm_create_string_len(vm, line, strcspn(line, "\n"));
    dm_release(vm, text);
    return result;
}

/* GLib has no code for a fraction of a second, which is %.3f and the like in `format`. Free with g_free. */
static char *format_current_time(const struct dm_vm *vm, const char *format, double offset_hours)
{
    const double now = library_get_unix_time(vm);
    g_autoptr(GDateTime) date = library_create_date(now, offset_hours);
    g_autoptr(GString) expanded = g_string_new(format);
    for (int digit_count = 3; digit_count <= 9; digit_count += 3) {
        const char code[] = {'%', '.', (char)('0' + digit_count), 'f', '\0'};
        char fraction[sizeof ".123456789"];
        g_snprintf(fraction, digit_count + 2, ".%09d", (int)(fmod(now, 1) * 1e9));
        g_string_replace(expanded, code, fraction, 0);
    }
    return date && g_utf8_validate(format, -1, nullptr) ? g_date_time_format(date, expanded->str) : nullptr;
}

static dm_value format_timestamp(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const char *format = library_get_text(arguments, 0).data;
    char *text = format_current_time(vm, format, rust_g_parse_number(arguments, 1));
    return text ? library_create_string_owned(vm, text)
                : dm_raise(vm, "formatted_timestamp: the format \"%s\" is not implemented", format);
}

static dm_value write_log(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const bool is_raw = strcmp(library_get_text(arguments, 2).data, "false") == 0;
    g_autofree char *timestamp = is_raw ? g_strdup("") : format_current_time(vm, "[%F %T%.3f] ", 0);
    g_autofree char *line =
        g_strconcat(timestamp ? timestamp : "", library_get_text(arguments, 1).data, is_raw ? "" : "\n", nullptr);
    return write_text(vm, dm_peek_argument(arguments, 0), line, true);
}

static dm_value format_number(struct dm_vm *vm, const char *format, double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return dm_create_string(vm, g_ascii_formatd(text, sizeof text, format, number));
}

static dm_value get_unix_timestamp(struct dm_vm *vm, const struct dm_arguments *)
{
    return format_number(vm, "%.6f", library_get_unix_time(vm));
}

/* The variant is the number of units in a second, or 0 to restart the timer. */
static dm_value read_timer(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    enum { TIMER_OVERHEAD = 96 };
    const struct text_view name = library_get_text(arguments, 0);
    const double now = library_get_unix_time(vm);
    double *start = g_hash_table_lookup(vm->library->timers, name.data);
    if (!start) {
        start = g_memdup2(&now, sizeof now);
        g_hash_table_insert(vm->library->timers, g_strdup(name.data), start);
        dm_account_memory(vm, TIMER_OVERHEAD + (int64_t)name.length);
    }
    if (arguments->variant)
        return format_number(vm, "%.0f", (now - *start) * arguments->variant);
    *start = now;
    return (dm_value){};
}

/* The variant is true if the second argument is a path. */
static dm_value compute_hash(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    static const char *const names[] = {[G_CHECKSUM_MD5] = "md5",
                                        [G_CHECKSUM_SHA1] = "sha1",
                                        [G_CHECKSUM_SHA256] = "sha256",
                                        [G_CHECKSUM_SHA512] = "sha512"};
    const char *algorithm = library_get_text(arguments, 0).data;
    const struct text_view text = library_get_text(arguments, 1);
    g_autoptr(GBytes) contents = arguments->variant ? dm_read_file_value(vm, dm_peek_argument(arguments, 1))
                                                    : g_bytes_new_static(text.data, text.length);
    if (!contents)
        return (dm_value){};
    const size_t size = g_bytes_get_size(contents);
    dm_account_work(vm, size / 4);
    if (strcmp(algorithm, "base64") == 0)
        return library_create_string_owned(vm, g_base64_encode(g_bytes_get_data(contents, nullptr), size));
    for (size_t type = 0; type < G_N_ELEMENTS(names); type++)
        if (strcmp(algorithm, names[type]) == 0)
            return library_create_string_owned(vm, g_compute_checksum_for_bytes((GChecksumType)type, contents));
    return dm_raise(vm, "the hash algorithm \"%s\" is not implemented", algorithm);
}

static dm_value decode_base64(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    size_t size;
    g_autofree char *data = (char *)g_base64_decode(library_get_text(arguments, 0).data, &size);
    return dm_create_string_len(vm, data, strnlen(data, size));
}

static dm_value validate_json(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct text_view text = library_get_text(arguments, 0);
    json_auto_t *value = json_loads(text.data, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, nullptr);
    dm_account_work(vm, text.length);
    return create_boolean(vm, value);
}

dm_value rust_g_format_json(struct dm_vm *vm, const json_t *value)
{
    char *json = json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(15));
    const dm_value text = json ? dm_create_string(vm, json) : (dm_value){};
    free(json);
    return text;
}

static dm_value read_toml_file(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const dm_value text = library_read_text_file(vm, arguments);
    const char *path = library_peek_path(dm_peek_argument(arguments, 0));
    g_autoptr(GError) error = nullptr;
    json_auto_t *table = dm_is_null(text) ? nullptr : toml_parse(library_view_text(text).data, path, &error);
    dm_account_work(vm, library_view_text(text).length);
    dm_release(vm, text);
    const dm_value content = table ? rust_g_format_json(vm, table)
                                   : dm_create_string(vm, error ? error->message : "No such file or directory");
    json_auto_t *reply = json_pack("{sbss}", "success", table != nullptr, "content", library_view_text(content).data);
    dm_release(vm, content);
    return rust_g_format_json(vm, reply);
}

#define FUNCTION(name, function, variant) {name, function, nullptr, variant, false}

const struct dm_native_proc rust_g_functions[] = {
    FUNCTION("get_version", return_fixed_reply, REPLY_VERSION),
    FUNCTION("log_write", write_log, 0),
    FUNCTION("log_close_all", library_ignore_call, 0),
    /* A run does not depend on the repository that has the project. */
    FUNCTION("rg_git_revparse", library_ignore_call, 0),
    FUNCTION("rg_git_commit_date", library_ignore_call, 0),
    FUNCTION("rg_git_commit_date_head", library_ignore_call, 0),
    FUNCTION("time_reset", read_timer, 0),
    FUNCTION("time_milliseconds", read_timer, 1000),
    FUNCTION("time_microseconds", read_timer, 1000000),
    FUNCTION("unix_timestamp", get_unix_timestamp, 0),
    FUNCTION("formatted_timestamp", format_timestamp, 0),
    FUNCTION("file_read", library_read_text_file, 0),
    FUNCTION("file_exists", test_file, 0),
    FUNCTION("file_write", write_file, false),
    FUNCTION("file_append", write_file, true),
    FUNCTION("file_get_line_count", seek_line, true),
    FUNCTION("file_seek_line", seek_line, false),
    FUNCTION("hash_string", compute_hash, false),
    FUNCTION("hash_file", compute_hash, true),
    FUNCTION("decode_base64", decode_base64, 0),
    FUNCTION("url_encode", library_encode_url, 0),
    FUNCTION("url_decode", library_decode_url, 0),
    FUNCTION("json_is_valid", validate_json, 0),
    FUNCTION("toml_file_to_json", read_toml_file, 0),
    FUNCTION("sound_len", rust_g_measure_sound, 0),
    FUNCTION("sound_len_list", rust_g_measure_sounds, 0),
    FUNCTION("cnoise_generate", rust_g_generate_cellular_noise, 0),
    FUNCTION("dbp_generate", rust_g_generate_perlin_grid, 0),
    FUNCTION("noise_get_at_coordinates", rust_g_sample_perlin_noise, 0),
    FUNCTION("start_http_client", library_ignore_call, 0),
    FUNCTION("shutdown_http_client", library_ignore_call, 0),
    FUNCTION("http_request_fire_and_forget", library_ignore_call, 0),
    FUNCTION("http_request_blocking", return_fixed_reply, REPLY_HTTP),
    FUNCTION("http_request_async", return_fixed_reply, REPLY_HTTP | REPLY_IN_JOB),
    FUNCTION("http_check_request", dm_take_external_job, 0),
    FUNCTION("sql_connect_pool", return_fixed_reply, REPLY_SQL_ERROR),
    FUNCTION("sql_connected", return_fixed_reply, REPLY_SQL_OFFLINE),
    FUNCTION("sql_disconnect_pool", return_fixed_reply, REPLY_SQL_OFFLINE),
    FUNCTION("sql_query_blocking", return_fixed_reply, REPLY_SQL_OFFLINE),
    FUNCTION("sql_query_async", return_fixed_reply, REPLY_SQL_OFFLINE | REPLY_IN_JOB),
    FUNCTION("sql_check_query", dm_take_external_job, 0),
    {},
};
