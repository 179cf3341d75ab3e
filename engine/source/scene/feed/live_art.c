#include "engine/source/scene/feed/live_art.h"

#include "engine/image/icon_file.h"
#include "engine/source/field_values.h"
#include "engine/source/scene/background_parser.h"
#include "engine/source/scene/feed/art_history.h"
#include "engine/world/filter.h"
#include "engine/world/particles.h"

#include <string.h>
#include <sys/stat.h>

/* A file this recent may still be incomplete, or be written again with the same timestamp. */
enum { RECENT_CHANGE_US = 50'000 };

struct image_file {
    char *path;
    struct icon *icon; /* the newest version */
    GBytes *bytes;     /* of `icon`; null if the file could not be read */
    struct stat status;
    bool is_status_valid; /* an equal status implies equal bytes */
};

struct picture_version {
    int first_frame;
    const struct background_image *picture;
};

struct live_art {
    struct source *source;
    struct arena *arena;                      /* the scene's */
    const struct document_value *picture_map; /* the `picture` of the first line, or null */
    GArray *pictures;                         /* struct picture_version, by frame; never empty */
    GArray *history;                          /* struct art_version; null unless a recording contains the feed */
    guint history_index;                      /* of the next version to apply */
    bool has_changed, has_picture_changed;    /* during the current poll */
    size_t icon_count;                        /* of the cached icons already examined */
    GPtrArray *files;                         /* struct image_file */
    GHashTable *files_by_icon;                /* from every version */
    GHashTable *updated_appearances;          /* memoizes live_art_update_appearance; null until an icon is
                                                 replaced */
};

static void destroy_image_file(void *data)
{
    struct image_file *file = data;
    g_free(file->path);
    g_bytes_unref(file->bytes);
    g_free(file);
}

/* Returns a deep copy of `count` values, without their file names. */
static const struct document_value *copy_values(struct arena *arena, const struct document_value *values, size_t count)
{
    if (!values || count == 0)
        return nullptr;
    struct document_value *copies = arena_memdup(arena, values, count * sizeof *values);
    for (struct document_value *copy = copies; copy < copies + count; copy++) {
        copy->text = copy->text ? arena_strndup(arena, copy->text, strlen(copy->text)) : nullptr;
        copy->items = copy_values(arena, copy->items, copy->count);
        copy->keys = copy_values(arena, copy->keys, copy->count);
        copy->location.file = nullptr;
    }
    return copies;
}

struct live_art *live_art_create(struct scene *scene, const struct document_value *header, GError **error)
{
    const bool is_embedded = vfs_is_in_memory(scene->source.vfs);
    GArray *history = is_embedded ? art_history_read(&scene->source, error) : nullptr;
    if (is_embedded && !history)
        return nullptr;
    struct live_art *art = g_new(struct live_art, 1);
    *art = (struct live_art){.source = &scene->source,
                             .history = history,
                             .arena = scene->arena,
                             .picture_map = copy_values(scene->arena, value_find_non_null(header, "picture"), 1),
                             .pictures = g_array_new(FALSE, FALSE, sizeof(struct picture_version)),
                             .files = g_ptr_array_new_with_free_func(destroy_image_file),
                             .files_by_icon = g_hash_table_new(nullptr, nullptr)};
    const struct picture_version first = {0, scene->source.world.background};
    g_array_append_val(art->pictures, first);
    return art;
}

void live_art_destroy(struct live_art *art)
{
    g_clear_pointer(&art->history, g_array_unref);
    g_array_unref(art->pictures);
    g_ptr_array_unref(art->files);
    g_hash_table_unref(art->files_by_icon);
    g_clear_pointer(&art->updated_appearances, g_hash_table_unref);
    g_free(art);
}

/* Returns the expected path of an icon that was not found. */
static char *build_expected_path(const struct live_art *art, const struct icon *icon)
{
    g_autofree char *name = g_strdelimit(g_strdup(icon_get_name(icon)), "\\", '/');
    return g_build_filename(g_path_is_absolute(name) ? "/" : art->source->directory, name, nullptr);
}

static void track_icon(struct live_art *art, struct icon *icon)
{
    const char *path = icon_get_path(icon);
    const bool is_inline = !path && !icon_peek_error(icon);
    if (is_inline || g_hash_table_contains(art->files_by_icon, icon))
        return;
    struct image_file *file = g_new(struct image_file, 1);
    *file = (struct image_file){.path = path ? g_strdup(path) : build_expected_path(art, icon),
                                .icon = icon,
                                .bytes = path ? icon_file_load(art->source->vfs, path, nullptr) : nullptr};
    /* This reads the file now. It would otherwise be read when a frame is first drawn. */
    icon_get_error(icon);
    g_ptr_array_add(art->files, file);
    g_hash_table_insert(art->files_by_icon, icon, file);
}

static int64_t get_change_time_us(const struct stat *status)
{
    return (int64_t)status->st_ctim.tv_sec * G_USEC_PER_SEC + status->st_ctim.tv_nsec / 1000;
}

static bool is_same_status(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
           get_change_time_us(a) == get_change_time_us(b);
}

/* Returns whether `bytes` is a PNG file without its final chunk, or too short to tell. */
static bool is_incomplete_png(GBytes *bytes)
{
    static const char signature[] = "\x89PNG", trailer[] = "IEND\xae\x42\x60\x82";
    size_t size;
    const char *data = g_bytes_get_data(bytes, &size);
    return size < strlen(trailer) || (memcmp(data, signature, strlen(signature)) == 0 &&
                                      memcmp(data + size - strlen(trailer), trailer, strlen(trailer)) != 0);
}

static bool is_in_picture(const struct live_art *art, const struct icon *icon)
{
    for (uint32_t i = 0; art->picture_map && i < art->picture_map->count; i++)
        if (g_strcmp0(art->picture_map->items[i].text, icon_get_name(icon)) == 0)
            return true;
    return false;
}

static void add_version(struct live_art *art, struct image_file *file, GBytes *bytes)
{
    file->icon = icon_cache_insert(art->source->icons, icon_create_from_bytes(icon_get_name(file->icon), bytes), true);
    g_hash_table_insert(art->files_by_icon, file->icon, file);
    g_bytes_unref(file->bytes);
    file->bytes = g_bytes_ref(bytes);
    art->has_changed = true;
    art->has_picture_changed |= is_in_picture(art, file->icon);
}

static void reload_file(struct live_art *art, struct image_file *file, uint32_t line_number)
{
    struct stat status;
    if (stat(file->path, &status) != 0 || (file->is_status_valid && is_same_status(&status, &file->status)))
        return;
    const bool is_recent = ABS(g_get_real_time() - get_change_time_us(&status)) < RECENT_CHANGE_US;
    file->status = status;
    file->is_status_valid = !is_recent;
    g_autoptr(GBytes) bytes = icon_file_load(nullptr, file->path, nullptr);
    if (!bytes || (file->bytes && g_bytes_equal(bytes, file->bytes)) || (is_recent && is_incomplete_png(bytes)))
        return;
    add_version(art, file, bytes);
    /* A file that is not an image may be private, so a recording does not get its contents. */
    art_history_append(art->source, line_number, icon_get_name(file->icon),
                       icon_get_error(file->icon) ? nullptr : bytes);
}

static void replay_history(struct live_art *art, uint32_t line_number)
{
    for (; art->history_index < art->history->len; art->history_index++) {
        const struct art_version *version = &g_array_index(art->history, struct art_version, art->history_index);
        if (version->line_number > line_number)
            return;
        for (guint i = 0; i < art->files->len; i++) {
            struct image_file *file = art->files->pdata[i];
            if (strcmp(icon_get_name(file->icon), version->icon_name) == 0)
                add_version(art, file, version->bytes);
        }
    }
}

static struct icon *get_newest_icon(const struct live_art *art, struct icon *icon)
{
    const struct image_file *file = g_hash_table_lookup(art->files_by_icon, icon);
    return file ? file->icon : icon;
}

static const struct appearance_list *update_appearances(struct live_art *art, const struct appearance_list *list)
{
    if (!list)
        return nullptr;
    g_autofree const struct appearance **appearances = g_new(const struct appearance *, list->count);
    for (uint32_t i = 0; i < list->count; i++)
        appearances[i] = live_art_update_appearance(art, list->items[i]);
    return appearance_list_intern(art->source->pool, appearances, list->count);
}

static const struct filter_list *update_filters(const struct live_art *art, const struct filter_list *list)
{
    if (!list)
        return nullptr;
    const struct filter *filters[MAX_FILTERS];
    for (size_t i = 0; i < list->count; i++) {
        struct filter filter = *list->items[i];
        filter.icon = get_newest_icon(art, filter.icon);
        filters[i] = filter_intern(art->source->pool, &filter);
    }
    return filter_list_intern(art->source->pool, filters, list->count);
}

static const struct particles *update_particles(const struct live_art *art, const struct particles *particles)
{
    if (!particles)
        return nullptr;
    struct particles updated = *particles;
    updated.icon = get_newest_icon(art, updated.icon);
    return intern_bytes(art->source->pool, &updated, sizeof updated);
}

const struct appearance *live_art_update_appearance(struct live_art *art, const struct appearance *appearance)
{
    if (!art->updated_appearances)
        return appearance;
    const struct appearance *result = g_hash_table_lookup(art->updated_appearances, appearance);
    if (result)
        return result;
    struct appearance updated = *appearance;
    updated.icon = get_newest_icon(art, appearance->icon);
    updated.underlays = update_appearances(art, appearance->underlays);
    updated.overlays = update_appearances(art, appearance->overlays);
    updated.filters = update_filters(art, appearance->filters);
    updated.particles = update_particles(art, appearance->particles);
    result = appearance_intern(art->source->pool, &updated);
    g_hash_table_insert(art->updated_appearances, (void *)(uintptr_t)appearance, (void *)(uintptr_t)result);
    return result;
}

static void update_atoms(struct live_art *art, struct scene_parser *parser)
{
    g_clear_pointer(&art->updated_appearances, g_hash_table_unref);
    art->updated_appearances = g_hash_table_new(nullptr, nullptr);
    for (atom_id slot = 0; slot < parser->atoms->len; slot++) {
        struct atom atom = *scene_parser_get_atom(parser, slot);
        if (atom_is_absent(&atom))
            continue;
        atom.appearance = live_art_update_appearance(art, atom.appearance);
        if (atom.appearance != scene_parser_get_atom(parser, slot)->appearance)
            scene_parser_commit_change(parser,
                                       (struct sim_event){.kind = SIM_EVENT_SET_VARS, .slot = slot, .atom = atom});
    }
}

static void update_picture(struct live_art *art, const struct scene_parser *parser)
{
    g_autoptr(GError) error = nullptr;
    const struct picture_version version = {parser->frame,
                                            scene_parse_background(parser, art->arena, art->picture_map, &error)};
    g_array_append_val(art->pictures, version);
    if (error)
        warnings_add(art->source->warnings, "corrupt icons", (struct source_location){.file = art->source->path},
                     "the picture is not drawn from frame %d: %s", parser->frame, error->message);
}

const struct background_image *live_art_get_picture(const struct live_art *art, int frame)
{
    guint index = art->pictures->len - 1;
    while (index > 0 && g_array_index(art->pictures, struct picture_version, index).first_frame > frame)
        index--;
    return g_array_index(art->pictures, struct picture_version, index).picture;
}

bool live_art_poll(struct live_art *art, struct scene_parser *parser, uint32_t line_number)
{
    const struct icon_cache *cache = art->source->icons;
    for (; art->icon_count < icon_cache_get_count(cache); art->icon_count++)
        track_icon(art, icon_cache_get_icon(cache, art->icon_count));
    art->has_changed = art->has_picture_changed = false;
    if (art->history)
        replay_history(art, line_number);
    else
        for (guint i = 0; i < art->files->len; i++)
            reload_file(art, art->files->pdata[i], line_number);
    if (art->has_picture_changed)
        update_picture(art, parser);
    if (art->has_changed)
        update_atoms(art, parser);
    return art->has_changed;
}
