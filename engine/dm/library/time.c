/* The virtual calendar. The world's time zone is UTC. */
#include "engine/dm/library/natives.h"

enum { SECONDS_PER_DAY = 86400 };

double library_get_unix_time(const struct dm_vm *vm)
{
    return (double)START_UNIX_TIME + (dm_vm_get_time_ds(vm) + dm_vm_get_cpu_time_ds(vm)) / 10;
}

double dm_get_real_time_ds(const struct dm_vm *vm)
{
    return (library_get_unix_time(vm) - DM_EPOCH_UNIX_TIME) * 10;
}

GDateTime *library_create_date(double unix_time, double offset_hours)
{
    const double seconds = floor(unix_time + offset_hours * 3600);
    return fabs(seconds) < 1e12 ? g_date_time_new_from_unix_utc((int64_t)seconds) : nullptr;
}

/* Appends the field at the start of `format`, or else its first byte. Returns the length read. The
 * names are English in every locale. */
static size_t append_field(GString *out, const char *format, GDateTime *date)
{
    static const char *const months[] = {"January", "February", "March",     "April",   "May",      "June",
                                         "July",    "August",   "September", "October", "November", "December"};
    static const char *const days[] = {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};
    static const struct {
        const char *code;
        int (*get_number)(GDateTime *date);
        const char *const *names;
        int width;
    } fields[] = {
        {"YYYY", g_date_time_get_year, nullptr, 4},    {"YY", g_date_time_get_year, nullptr, 2},
        {"Month", g_date_time_get_month, months, 9},   {"MMM", g_date_time_get_month, months, 3},
        {"MM", g_date_time_get_month, nullptr, 2},     {"Day", g_date_time_get_day_of_week, days, 9},
        {"DDD", g_date_time_get_day_of_week, days, 3}, {"DD", g_date_time_get_day_of_month, nullptr, 2},
        {"hh", g_date_time_get_hour, nullptr, 2},      {"mm", g_date_time_get_minute, nullptr, 2},
        {"ss", g_date_time_get_second, nullptr, 2},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        const size_t length = strlen(fields[i].code);
        if (strncmp(format, fields[i].code, length) != 0)
            continue;
        const int number = fields[i].get_number(date);
        if (fields[i].names)
            g_string_append_printf(out, "%.*s", fields[i].width, fields[i].names[number - 1]);
        else
            g_string_append_printf(out, "%0*d", fields[i].width, fields[i].width == 2 ? number % 100 : number);
        return length;
    }
    g_string_append_c(out, *format);
    return 1;
}

dm_value library_format_time(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const double seconds = library_get_number(arguments, 0) / 10.0;
    const bool is_time_of_day = seconds >= 0 && seconds < SECONDS_PER_DAY;
    const double origin =
        is_time_of_day ? floor(library_get_unix_time(vm) / SECONDS_PER_DAY) * SECONDS_PER_DAY : DM_EPOCH_UNIX_TIME;
    g_autoptr(GDateTime) date = library_create_date(origin + seconds, library_get_number(arguments, 2));
    if (!date)
        return dm_raise(vm, "time2text(): the timestamp %g is out of range", seconds * 10);
    const struct text_view format = library_get_text(arguments, 1);
    GString *out = g_string_new(nullptr);
    for (const char *cursor = format.length ? format.data : "DDD MMM DD hh:mm:ss YYYY"; *cursor;)
        cursor += append_field(out, cursor, date);
    return library_finish_text(vm, out);
}
