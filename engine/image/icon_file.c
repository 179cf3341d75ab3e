#include "engine/image/icon_file.h"

#include "engine/base/path.h"
#include "engine/image/dmi/dmi_metadata.h"
#include "engine/image/dmi/dmi_v4_decoder.h"
#include "engine/image/png/png_decoder.h"
#include "engine/image/stb_decoder.h"

#include <errno.h>
#include <string.h>

enum { MAX_FILE_BYTES = 1 << 30 };

/* Exactly one of the first three fields is set. */
struct icon_file {
    struct dmi_v4_decoder *dmi_v4;
    struct png_decoder *png;
    GBytes *stb_bytes; /* a BMP, GIF or JPEG file */
    struct point cell_size;
};

static GBytes *report_load_error(enum file_kind kind, GError **error)
{
    if (kind == FILE_DIRECTORY || kind == FILE_SPECIAL)
        error_set_code(error, ERROR_IO, NO_LOCATION,
                       kind == FILE_DIRECTORY ? "is a directory" : "is not a regular file");
    else if (errno == ENOENT || errno == EFBIG)
        error_set_code(error, errno == ENOENT ? ERROR_IO : ERROR_LIMIT_EXCEEDED, NO_LOCATION,
                       errno == ENOENT ? "was not found" : "exceeds the limit of 1 GiB");
    else if (errno == ENODATA)
        error_set_code(error, ERROR_IO, NO_LOCATION, "is not in the recording");
    else
        error_set_code(error, ERROR_IO, NO_LOCATION, "cannot be read: %s", g_strerror(errno));
    return nullptr;
}

static bool has_signature(GBytes *bytes, const char *signature)
{
    const void *start = g_bytes_get_region(bytes, 1, 0, strlen(signature));
    return start && memcmp(start, signature, strlen(signature)) == 0;
}

static bool has_stb_signature(GBytes *bytes)
{
    return has_signature(bytes, "BM") || has_signature(bytes, "GIF8") || has_signature(bytes, "\xff\xd8\xff");
}

static bool has_image_extension(const char *path)
{
    static const char *const extensions[] = {".dmi", ".png", ".jpg", ".jpeg", ".gif", ".bmp"};
    for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++)
        if (path_has_extension(path, extensions[i]))
            return true;
    return false;
}

GBytes *icon_file_load(struct vfs *vfs, const char *path, GError **error)
{
    const enum file_kind kind = vfs_get_file_kind(vfs, path);
    /* An untrusted scene may refer to any file, and reading some files has side effects or blocks
     * forever. */
    if (kind == FILE_REGULAR && !has_image_extension(path)) {
        if (vfs)
            vfs_add_file(vfs, path, nullptr);
        error_set(error, "has no .dmi, .png, .bmp, .gif or .jpg extension, so it was not read");
        return nullptr;
    }
    GBytes *bytes = kind == FILE_REGULAR ? vfs_load_file(vfs, path, MAX_FILE_BYTES) : nullptr;
    if (!bytes)
        return report_load_error(kind, error);
    if (!has_signature(bytes, "\004DMI") && !has_signature(bytes, "\x89PNG") &&
        !(has_stb_signature(bytes) && stb_decoder_read_size(bytes, &(struct point){}, nullptr)))
        vfs_redact_file(vfs, path);
    return bytes;
}

static const char *describe_unsupported_format(GBytes *bytes)
{
    static const struct {
        const char *signature, *message;
    } formats[] = {
        {"\003DMI", "is in an old icon format (DMI version 3); save it again in Dream Maker"},
        {"version https://git-lfs", "is a Git LFS pointer; run `git lfs pull`"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (has_signature(bytes, formats[i].signature))
            return formats[i].message;
    return g_bytes_get_size(bytes) == 0 ? "is empty" : "is not a PNG file";
}

static bool open_format(struct icon_file *file, GBytes *bytes, struct icon_metadata *metadata, GError **error)
{
    if (has_signature(bytes, "\004DMI")) {
        file->dmi_v4 = dmi_v4_decoder_open(bytes, metadata, error);
        return file->dmi_v4 != nullptr;
    }
    if (has_stb_signature(bytes)) {
        struct point size = {};
        file->stb_bytes = g_bytes_ref(bytes);
        return stb_decoder_read_size(bytes, &size, error) && dmi_metadata_parse(nullptr, size, metadata, error);
    }
    if (!has_signature(bytes, "\x89PNG"))
        return error_set(error, "%s", describe_unsupported_format(bytes));
    file->png = png_decoder_open(bytes, error);
    return file->png &&
           dmi_metadata_parse(png_decoder_get_description(file->png), png_decoder_get_size(file->png), metadata, error);
}

struct icon_file *icon_file_open(GBytes *bytes, struct icon_metadata *metadata, GError **error)
{
    struct icon_file *file = g_new0(struct icon_file, 1);
    if (open_format(file, bytes, metadata, error))
        file->cell_size = metadata->cell_size;
    else
        g_clear_pointer(&file, icon_file_destroy);
    return file;
}

void icon_file_destroy(struct icon_file *file)
{
    if (!file)
        return;
    dmi_v4_decoder_destroy(file->dmi_v4);
    png_decoder_destroy(file->png);
    g_bytes_unref(file->stb_bytes);
    g_free(file);
}

const struct cel *icon_file_decode_cel(struct icon_file *file, size_t cell_index, struct arena *arena, GError **error)
{
    if (file->dmi_v4)
        return dmi_v4_decoder_decode_cel(file->dmi_v4, cell_index, arena, error);
    const struct point size = file->cell_size;
    if (file->stb_bytes)
        return stb_decoder_decode_cel(file->stb_bytes, size, arena, error);
    const int column_count = png_decoder_get_size(file->png).x / size.x;
    const struct rect area = rect_from_size((int)cell_index % column_count * size.x,
                                            (int)cell_index / column_count * size.y, size.x, size.y);
    return png_decoder_decode_cel(file->png, area, arena, error);
}
