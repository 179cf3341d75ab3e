/* Icon resources, both files and generated ones, and the engine's icons for them. */
#include "engine/source/byond/runtime/icon/icon_private.h"

#include "engine/dm/library/files.h"
#include "engine/dm/library/library.h"
#include "engine/image/cel_loader.h"
#include "engine/source/byond/runtime/appearance/appearance_private.h"

/* The `attachment` of a generated resource. */
struct generated_icon {
    struct dm_vm *vm;
    const struct tuple *resource;
    struct icon *icon; /* null until it is displayed */
    GArray *cels;      /* of dm_value, by cell of `icon`; borrowed from `resource` */
    uint32_t serial_number;
};

struct icon_context *get_icon_context(const struct dm_vm *vm)
{
    return get_context(vm)->icons;
}

static void destroy_generated_resource(struct dm_vm *vm, struct dm_handle *handle)
{
    struct generated_icon *generated = ((struct tuple *)handle)->attachment;
    if (generated->icon) {
        icon_set_cel_loader(generated->icon, nullptr, nullptr);
        g_array_unref(generated->cels);
    }
    g_free(generated);
    tuple_destroy(vm, handle);
}

static void append_resource_name(struct dm_vm *vm, struct dm_handle *handle, GString *out)
{
    dm_append_text(vm, out, ((struct tuple *)handle)->items[RESOURCE_NAME]);
}

static const struct dm_handle_class generated_class = {
    .ref_type = DM_GENERATED_ICON_REF_TYPE, .destroy = destroy_generated_resource, .append_text = append_resource_name};

dm_value create_generated_resource(struct dm_vm *vm, const dm_value *items, uint32_t count)
{
    const dm_value resource = tuple_intern(vm, &generated_class, items, count);
    struct tuple *tuple = dm_get_pointer(resource);
    if (!tuple->attachment) {
        const struct generated_icon generated = {vm, tuple, .serial_number = ++get_icon_context(vm)->generated_count};
        tuple->attachment = g_memdup2(&generated, sizeof generated);
    }
    return resource;
}

const struct tuple *as_generated_resource(dm_value value)
{
    return get_handle_of_class(value, &generated_class);
}

static struct icon *create_file_icon(struct dm_vm *vm, const char *name, struct source_location location)
{
    const struct source *source = runtime_from_vm(vm)->source;
    g_autofree char *path = dm_files_find_resource(vm->files, name);
    if (path)
        return icon_create_from_file(name, source->vfs, path);
    g_autoptr(GBytes) bytes = dm_files_read_resource(vm->files, name);
    if (bytes)
        return icon_create_from_bytes(name, bytes);
    warnings_add_problem(source->warnings, LOAD_MISSING_ICON, name, location, "icon '%s' was not found", name);
    return icon_create_missing(name, nullptr);
}

struct opened_icon *open_icon_file(struct dm_vm *vm, dm_value resource, struct source_location location)
{
    const struct icon_context *context = get_icon_context(vm);
    struct dm_string *name = dm_get_pointer(resource);
    struct opened_icon *opened = g_hash_table_lookup(context->files, name);
    if (!opened) {
        opened = g_new0(struct opened_icon, 1);
        opened->icon = icon_cache_insert(context->cache, create_file_icon(vm, name->text, location), true);
        g_hash_table_insert(context->files, dm_get_pointer(dm_retain(resource)), opened);
    }
    return opened;
}

static const struct cel *load_generated_cel(void *context, struct icon *icon, size_t cell)
{
    const struct generated_icon *generated = context;
    const struct point size = icon_get_cell_size(icon);
    const uint32_t *pixels = cel_graph_evaluate(generated->vm, g_array_index(generated->cels, dm_value, cell));
    g_autofree uint32_t *blank_row = pixels ? nullptr : g_new0(uint32_t, size.x);
    return cel_create(icon_get_arena(icon), pixels ? pixels : blank_row, pixels ? (size_t)size.x : 0, size.x, size.y);
}

static char *create_icon_name(const struct icon_context *context, const struct generated_icon *generated)
{
    const struct dm_string *name = dm_as_string(generated->resource->items[RESOURCE_NAME]);
    if (name && !icon_cache_lookup_name(context->cache, name->text))
        return g_strdup(name->text);
    return g_strdup_printf("generated-%u", generated->serial_number);
}

static struct icon *open_generated_icon(struct dm_vm *vm, dm_value resource)
{
    struct generated_icon *generated = as_generated_resource(resource)->attachment;
    const struct icon_context *context = get_icon_context(vm);
    if (generated->icon)
        return generated->icon;
    g_autofree char *name = create_icon_name(context, generated);
    struct icon_sheet sheet = {};
    icon_sheet_load(vm, &sheet, resource);
    generated->icon = icon_cache_insert(context->cache, icon_create(name), true);
    generated->cels = g_array_new(FALSE, FALSE, sizeof(dm_value));
    for (uint32_t i = 0; i < icon_sheet_get_state_count(&sheet); i++) {
        const struct state_view view = get_state_view(icon_sheet_peek_state(vm, &sheet, i));
        g_autofree float *delays_ds = nullptr;
        const struct icon_state state = describe_state(&view, &delays_ds);
        icon_add_state(generated->icon, &state, nullptr);
        g_array_append_vals(generated->cels, view.cels, (guint)(view.dir_count * view.frame_count));
    }
    icon_set_cell_size(generated->icon, sheet.size);
    icon_set_cel_loader(generated->icon, load_generated_cel, generated);
    g_ptr_array_add(context->retained, dm_get_pointer(dm_retain(resource)));
    icon_sheet_clear(vm, &sheet);
    return generated->icon;
}

struct icon *icon_value_open(struct dm_vm *vm, dm_value resource, struct source_location location)
{
    if (dm_get_kind(resource) == DM_KIND_RESOURCE)
        return open_icon_file(vm, resource, location)->icon;
    return as_generated_resource(resource) ? open_generated_icon(vm, resource) : nullptr;
}

static GBytes *encode_icon_value(struct dm_vm *vm, dm_value value)
{
    if (!peek_icon_sheet(vm, value) && !as_generated_resource(value))
        return nullptr;
    struct icon_sheet sheet = {};
    icon_sheet_load(vm, &sheet, value);
    GBytes *bytes = sheet.file ? dm_read_file_value(vm, sheet.resource) : encode_dmi(vm, &sheet);
    icon_sheet_clear(vm, &sheet);
    return bytes;
}

static GBytes *encode_deferred_file(void *context)
{
    const struct generated_icon *generated = context;
    return encode_icon_value(generated->vm, make_handle_value(generated->resource));
}

bool write_icon_file(struct dm_vm *vm, const char *path, struct icon_sheet *sheet)
{
    const dm_value name = dm_create_string(vm, path);
    const dm_value resource = icon_sheet_to_resource(vm, sheet, name);
    dm_release(vm, name);
    g_ptr_array_add(get_icon_context(vm)->retained, dm_get_pointer(resource));
    return dm_files_write_deferred(vm->files, path, encode_deferred_file, as_generated_resource(resource)->attachment);
}

dm_value icon_value_to_resource(struct dm_vm *vm, dm_value value)
{
    if (dm_get_kind(value) == DM_KIND_RESOURCE || as_generated_resource(value))
        return dm_retain(value);
    struct icon_sheet *sheet = peek_icon_sheet(vm, value);
    if (sheet)
        return icon_sheet_to_resource(vm, sheet, (dm_value){});
    if (dm_get_kind(value) != DM_KIND_FILE && !dm_as_string(value))
        return (dm_value){};
    const struct dm_string *path = dm_get_pointer(value);
    const struct generated_icon *deferred = dm_files_get_deferred_context(vm->files, path->text);
    return deferred ? dm_retain(make_handle_value(deferred->resource)) : dm_copy_to_resource(vm, value);
}

struct icon_context *icon_context_create(struct dm_vm *vm, struct icon_cache *cache)
{
    struct icon_context *context = g_new(struct icon_context, 1);
    *context = (struct icon_context){
        .vm = vm,
        .cache = cache,
        .icon_type = dm_program_find_type(vm->program, "/icon"),
        .files = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free),
        .retained = g_ptr_array_new(),
        .greyscale_configs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, destroy_greyscale_config),
    };
    dm_set_file_encoder(vm, encode_icon_value);
    dm_add_external_functions(vm, "rust_g", rust_g_icon_functions);
    return context;
}

void icon_context_release_values(struct icon_context *context)
{
    GHashTableIter iterator;
    void *name = nullptr, *entry = nullptr;
    for (g_hash_table_iter_init(&iterator, context->files); g_hash_table_iter_next(&iterator, &name, &entry);) {
        struct opened_icon *opened = entry;
        if (opened->states)
            release_values(context->vm, opened->states, icon_get_state_count(opened->icon));
        g_free(opened->states);
        dm_release(context->vm, dm_from_pointer(DM_KIND_RESOURCE, name));
    }
    g_hash_table_remove_all(context->files);
    for (guint i = 0; i < context->retained->len; i++)
        dm_release(context->vm, make_handle_value(context->retained->pdata[i]));
    g_ptr_array_set_size(context->retained, 0);
}

void icon_context_destroy(struct icon_context *context)
{
    g_hash_table_unref(context->files);
    g_ptr_array_unref(context->retained);
    g_hash_table_unref(context->greyscale_configs);
    g_free(context);
}
