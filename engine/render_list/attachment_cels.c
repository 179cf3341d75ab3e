#include "engine/render_list/attachment_cels.h"

#include "engine/raster/noise.h"
#include "engine/raster/particles/particle_renderer.h"
#include "engine/raster/text/maptext.h"
#include "engine/raster/text/style_sheet.h"
#include "engine/render_list/sprite_lookup.h"

/* A frame with more particle sets than this renders only this many samples of each. */
enum { MAX_PARTICLE_SAMPLES = 256 };

/* The cel that all attachments with the same content and size share. */
struct attachment_cel {
    const void *content; /* interned: the text, or the particle set */
    int width, height;
    uint32_t sample; /* selects the random sample of a particle set */
    const struct cel *cel;
};

static guint hash_attachment_cel(gconstpointer data)
{
    const struct attachment_cel *entry = data;
    return g_direct_hash(entry->content) + (guint)(entry->width * MAX_CANVAS_SIZE + entry->height) + entry->sample;
}

static gboolean attachment_cel_equal(gconstpointer first, gconstpointer second)
{
    const struct attachment_cel *a = first, *b = second;
    return a->content == b->content && a->width == b->width && a->height == b->height && a->sample == b->sample;
}

static uint32_t count_particle_sets(const struct render_list *list)
{
    uint32_t count = 0;
    for (sprite_id id = 0; id < list->sprite_count; id++)
        count += list->sprites[id].role == ROLE_PARTICLES;
    return count;
}

/* The sample depends on the sprite's id, so that it is the same in every frame and in an export. */
static uint32_t select_sample(const struct render_list *list, const struct sprite *attachment, bool is_limited)
{
    if (attachment->role != ROLE_PARTICLES)
        return 0;
    g_autoptr(GString) id = g_string_new(nullptr);
    render_list_format_id(list, attachment->parent, id);
    const uint32_t sample = (uint32_t)noise_mix_key(0, g_str_hash(id->str));
    return is_limited ? sample % MAX_PARTICLE_SAMPLES : sample;
}

static struct attachment_cel make_cel_key(const struct render_list *list, const struct sprite *attachment,
                                          bool limits_samples)
{
    const struct appearance *appearance = list->sprites[attachment->parent].appearance;
    return (struct attachment_cel){.content = attachment->role == ROLE_MAPTEXT ? (const void *)appearance->maptext
                                                                               : (const void *)appearance->particles,
                                   .width = rect_get_width(attachment->box),
                                   .height = rect_get_height(attachment->box),
                                   .sample = select_sample(list, attachment, limits_samples)};
}

static bool collect_cel_keys(const struct render_list *list, GHashTable *cel_cache, bool limits_samples, GError **error)
{
    int64_t pixel_count = 0, particle_count = 0;
    for (sprite_id id = 0; id < list->sprite_count; id++) {
        const struct sprite *attachment = &list->sprites[id];
        if (!sprite_is_attachment(attachment))
            continue;
        const struct attachment_cel entry = make_cel_key(list, attachment, limits_samples);
        if (!g_hash_table_add(cel_cache, g_memdup2(&entry, sizeof entry)))
            continue;
        pixel_count += rect_get_area(attachment->box);
        if (attachment->role == ROLE_PARTICLES)
            particle_count += list->sprites[attachment->parent].appearance->particles->count;
        if (pixel_count > LIMIT_PIXELS)
            return render_list_set_limit_error(list, attachment->parent,
                                               "makes the frame's maptext and particle pixel count too large",
                                               LIMIT_PIXELS, error);
        if (particle_count > LIMIT_SPRITES)
            return render_list_set_limit_error(list, attachment->parent, "makes the frame's particle count too large",
                                               LIMIT_SPRITES, error);
    }
    return true;
}

static const struct cel *render_attachment(const struct render_list *list, const struct sprite *attachment,
                                           const struct attachment_cel *key)
{
    const struct settings *settings = &list->world->settings;
    struct appearance appearance = *list->sprites[attachment->parent].appearance;
    if (attachment->role == ROLE_PARTICLES)
        return particles_render_cel(list->arena, appearance.particles,
                                    (uint32_t)noise_mix_key(settings->seed, key->sample), list->world->time_ds);
    g_autofree char *text = style_sheet_prepend(settings->viewer.style_sheet, appearance.maptext);
    appearance.maptext = text;
    return maptext_render_cel(list->arena, &appearance, (struct point){key->width, key->height});
}

bool render_list_render_attachments(struct render_list *list, GError **error)
{
    g_autoptr(GHashTable) cel_cache = g_hash_table_new_full(hash_attachment_cel, attachment_cel_equal, g_free, nullptr);
    const bool limits_samples = count_particle_sets(list) > MAX_PARTICLE_SAMPLES;
    if (!collect_cel_keys(list, cel_cache, limits_samples, error))
        return false;
    for (struct sprite *attachment = list->sprites; attachment < list->sprites + list->sprite_count; attachment++) {
        if (!sprite_is_attachment(attachment))
            continue;
        const struct attachment_cel key = make_cel_key(list, attachment, limits_samples);
        struct attachment_cel *entry = g_hash_table_lookup(cel_cache, &key);
        if (!entry->cel)
            entry->cel = render_attachment(list, attachment, &key);
        attachment->cel = entry->cel;
        if (attachment->removal_cause == CAUSE_NONE && attachment->cel->alpha_pixel_count == 0)
            attachment->removal_cause = CAUSE_EMPTY_ICON;
    }
    return true;
}
