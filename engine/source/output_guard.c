#include "engine/source/output_guard.h"

#include "engine/base/path.h"
#include "engine/image/png/png_decoder.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_HEADER_BYTES = 64 << 10 };

/* `header_pattern` matches the start of what every release has written in the format. */
static const struct {
    const char *name, *header_pattern;
} FORMATS[] = {
    [OUTPUT_FORMAT_PNG] = {"a PNG file", "\\x89PNG\\r\\n"},
    [OUTPUT_FORMAT_EXPORT] = {"an earlier export",
                              "(\\xef\\xbb\\xbf)?# [^\\n]* pixels show\\), as in frame \\d+ of its "
                              "source\\."},
    [OUTPUT_FORMAT_RECORDING] = {"a recording", "(\\xef\\xbb\\xbf)?\\{\\s*\"spritescope\":\\s*\\d+,\\s*"
                                                "\"recording\":"},
};

static bool has_format_header(GBytes *contents, enum output_format format)
{
    g_autoptr(GRegex) regex = g_regex_new(FORMATS[format].header_pattern, G_REGEX_RAW | G_REGEX_ANCHORED, 0, nullptr);
    return g_regex_match_full(regex, g_bytes_get_data(contents, nullptr),
                              (gssize)MIN(g_bytes_get_size(contents), MAX_HEADER_BYTES), 0, 0, nullptr, nullptr);
}

static bool has_same_base_name(const char *icon_name, const char *path)
{
    g_autofree char *slashed_name = g_strdelimit(g_strdup(icon_name), "\\", '/');
    g_autofree char *icon_base_name = g_path_get_basename(slashed_name);
    g_autofree char *base_name = g_path_get_basename(path);
    return g_ascii_strcasecmp(icon_base_name, base_name) == 0;
}

bool source_is_icon_at_path(const struct source *source, const char *icon_name, const char *last_directory,
                            const char *path)
{
    g_autofree char *direct_path = g_build_filename(source->directory, icon_name, nullptr);
    if (vfs_is_same_file(path, direct_path))
        return true;
    /* icon_cache_open warns of a missing icon, so it is given only the likely names. */
    return has_same_base_name(icon_name, path) &&
           vfs_is_same_file(path, icon_get_path(icon_cache_open(source->icons, icon_name, last_directory,
                                                                (struct source_location){})));
}

static bool contains_png_literal(GBytes *contents)
{
    static const char suffix[] = ".png'";
    const ptrdiff_t suffix_length = sizeof suffix - 1;
    const char *text = g_bytes_get_data(contents, nullptr);
    for (const char *end = text; end && (end = strchr(end, '\''));)
        if (++end - text >= suffix_length && g_ascii_strncasecmp(end - suffix_length, suffix, suffix_length) == 0)
            return true;
    return false;
}

struct vfs *output_guard_create_vfs(void)
{
    return vfs_create_filtered(contains_png_literal);
}

static bool reject_path(const char *path, const char *reason, GError **error)
{
    return error_set_at(error, (struct source_location){.file = path},
                        "%s, so it is not overwritten; choose another name", reason);
}

bool output_guard_check_path(const struct source *source, const char *path, enum output_format format, GError **error)
{
    if (strcmp(path, "-") == 0 || vfs_get_file_kind(nullptr, path) != FILE_REGULAR)
        return true;
    if (source_uses_file(source, path))
        return reject_path(path, "is part of the source", error);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, nullptr);
    if (!file)
        return reject_path(path, "exists and cannot be read", error);
    /* An empty file, as from mktemp or a shell redirection, has no data to lose. */
    if (g_mapped_file_get_length(file) == 0)
        return true;
    g_autoptr(GBytes) contents = g_mapped_file_get_bytes(file);
    if (!has_format_header(contents, format)) {
        g_autofree char *reason = g_strconcat("exists and is not ", FORMATS[format].name, nullptr);
        return reject_path(path, reason, error);
    }
    if (format != OUTPUT_FORMAT_PNG)
        return true;
    g_autofree char *real_path = realpath(path, nullptr);
    const char *target = real_path ? real_path : path;
    if (path_has_extension(path, ".dmi") || path_has_extension(target, ".dmi") || png_has_dmi_metadata(contents))
        return reject_path(path, "is a DMI icon", error);
    return !source->ops->references_image || vfs_is_in_memory(source->vfs) ||
           !source->ops->references_image(source, target) ||
           reject_path(path, "is an image that the project references", error);
}
