#include "engine/capture/sdl2/frame_encoder.h"

#include "engine/capture/sdl2/art_writer.h"
#include "engine/capture/sdl2/sprite_ids.h"

#include <math.h>

struct frame_encoder {
    const char *art_directory;
    GArray *previous_sprites; /* the state of sprite_ids_assign */
    GArray *sprites;          /* struct sprite, in the order of the line */
    GArray *id_offsets;       /* size_t: where each sprite's id belongs in `body` */
    GString *body;            /* the atoms without their ids */
    char *screen;             /* the settings last written */
};

/* The part of a draw list that is shown, relative to which its draws are positioned. It is zero for the screen. */
struct region {
    const struct draw *owner;
    SDL_Rect rect;
};

struct frame_encoder *frame_encoder_create(const char *art_directory)
{
    struct frame_encoder *encoder = g_new(struct frame_encoder, 1);
    *encoder = (struct frame_encoder){.art_directory = art_directory,
                                      .previous_sprites = g_array_new(FALSE, FALSE, sizeof(struct sprite)),
                                      .sprites = g_array_new(FALSE, FALSE, sizeof(struct sprite)),
                                      .id_offsets = g_array_new(FALSE, FALSE, sizeof(size_t)),
                                      .body = g_string_new(nullptr)};
    return encoder;
}

void frame_encoder_destroy(struct frame_encoder *encoder)
{
    g_array_unref(encoder->previous_sprites);
    g_array_unref(encoder->sprites);
    g_array_unref(encoder->id_offsets);
    g_string_free(encoder->body, TRUE);
    g_free(encoder->screen);
    g_free(encoder);
}

/* Opens an atom whose icon occupies `box`. */
static void begin_atom(struct frame_encoder *encoder, const struct draw *draw, SDL_Rect box,
                       const struct region *region)
{
    GString *body = encoder->body;
    g_string_append(body, body->str[body->len - 1] == '[' ? "{\"id\":\"" : ",{\"id\":\"");
    struct sprite sprite = {draw->name, (uintptr_t)draw->name, {box.x, box.y}, .index = encoder->sprites->len};
    for (int i = 0; i < CALL_STACK_DEPTH; i++)
        sprite.stack_hash = mix_hash(mix_hash(sprite.stack_hash, 0), (uintptr_t)draw->stack.addresses[i]);
    g_array_append_val(encoder->sprites, sprite);
    g_array_append_val(encoder->id_offsets, body->len);
    if (region->owner)
        g_string_append_printf(body, "\",\"pixel_x\":%d,\"pixel_y\":%d", box.x - region->rect.x,
                               region->rect.y + region->rect.h - box.y - box.h);
    else
        g_string_append_printf(body, "\",\"x\":%d,\"y\":%d", box.x, box.y);
    g_string_append_printf(body, ",\"origin\":\"%s\"", call_stack_get_origin(&draw->stack));
}

/* SDL's software scaler rounds its step down to 16 fractional bits, which decides the samples on a pixel's edge. */
static double get_scaled_size(const struct draw *draw, int source_size, double destination_size)
{
    const double step = floor(source_size * 0x1p16 / destination_size) / 0x1p16;
    if (draw->flip || draw->angle != 0 || step == 0 || fmod(destination_size, source_size) == 0 ||
        step * destination_size == source_size)
        return destination_size;
    return MIN(source_size / (step - 0x1p-16 / destination_size), destination_size + 0.25) + 0x1p-12;
}

/* Returns the box of the untransformed icon, and sets `matrix` to the transform from there. */
static SDL_Rect compute_transform(const struct draw *draw, double matrix[static 6])
{
    const SDL_FRect *destination = &draw->destination;
    const SDL_Rect *source = &draw->source;
    const double width = get_scaled_size(draw, source->w, destination->w),
                 height = get_scaled_size(draw, source->h, destination->h);
    const double x = destination->x + (width - source->w) / 2, y = destination->y + (height - source->h) / 2;
    const double scale_x = (draw->flip & SDL_FLIP_HORIZONTAL ? -width : width) / source->w;
    const double scale_y = (draw->flip & SDL_FLIP_VERTICAL ? -height : height) / source->h;
    const double sine = sin(draw->angle * G_PI / 180), cosine = cos(draw->angle * G_PI / 180);
    const double values[] = {scale_x * cosine, scale_y * sine,   x - floor(x),
                             -scale_x * sine,  scale_y * cosine, floor(y) - y};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        matrix[i] = fabs(values[i]) < 1e-9 ? 0 : values[i];
    return (SDL_Rect){(int)floor(x), (int)floor(y), source->w, source->h};
}

/* Returns null for ordinary blending. A mode from SDL_ComposeCustomBlendMode is approximated by its color equation. */
static const char *get_blend_mode_name(SDL_BlendMode mode)
{
    const unsigned operation = mode & 0xf, source_factor = mode >> 4 & 0xf, target_factor = mode >> 8 & 0xf;
    if (mode == SDL_BLENDMODE_MOD || mode == SDL_BLENDMODE_MUL || source_factor == SDL_BLENDFACTOR_DST_COLOR ||
        target_factor == SDL_BLENDFACTOR_SRC_COLOR || (target_factor && operation == SDL_BLENDOPERATION_MINIMUM))
        return "BLEND_MULTIPLY";
    if (target_factor && operation == SDL_BLENDOPERATION_REV_SUBTRACT)
        return "BLEND_SUBTRACT";
    return mode == SDL_BLENDMODE_ADD || target_factor == SDL_BLENDFACTOR_ONE ||
                   target_factor == SDL_BLENDFACTOR_ONE_MINUS_SRC_COLOR
               ? "BLEND_ADD"
               : nullptr;
}

static void append_number(GString *body, const char *prefix, double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE]; /* the game's locale may have a decimal comma */
    g_string_append(g_string_append(body, prefix), g_ascii_formatd(text, sizeof text, "%.9g", number));
}

static void append_style(GString *body, const struct draw *draw)
{
    const SDL_Color color = draw->color;
    if ((color.r & color.g & color.b) != SDL_MAX_UINT8)
        g_string_append_printf(body, ",\"color\":\"#%02x%02x%02x\"", color.r, color.g, color.b);
    if (color.a != SDL_ALPHA_OPAQUE && !draw->ignores_alpha)
        g_string_append_printf(body, ",\"alpha\":%d", color.a);
    const char *blend_mode = get_blend_mode_name(draw->blend_mode);
    if (blend_mode)
        g_string_append_printf(body, ",\"blend_mode\":\"%s\"", blend_mode);
}

/* Returns whether the draw at `index` may be translucent, and has no draw below its center. */
static bool is_blended_onto_nothing(const GArray *draws, guint index)
{
    const struct draw *items = (const void *)draws->data, *draw = &items[index];
    if (draw->blend_mode != SDL_BLENDMODE_BLEND || draw_has_opaque_source(draw))
        return false;
    const SDL_FRect box = draw->destination;
    const SDL_FPoint center = {box.x + box.w / 2, box.y + box.h / 2};
    for (const struct draw *below = items; below < draw; below++)
        if (center.x >= below->destination.x && center.x < below->destination.x + below->destination.w &&
            center.y >= below->destination.y && center.y < below->destination.y + below->destination.h)
            return false;
    return true;
}

static bool is_integer(float value)
{
    return value == truncf(value);
}

/* Returns whether `size`, `flip` and `rotation` reproduce `draw`. They sample the nearest pixel. */
static bool has_simple_geometry(const struct draw *draw)
{
    const SDL_FRect box = draw->destination;
    const bool is_scaled = box.w != (float)draw->source.w || box.h != (float)draw->source.h;
    return is_integer(box.x) && is_integer(box.y) && is_integer(box.w) && is_integer(box.h) &&
           !(draw->members && (is_scaled || draw->flip || draw->angle != 0)) &&
           !(draw->is_smooth && (is_scaled || draw->angle != 0)) &&
           get_scaled_size(draw, draw->source.w, box.w) == box.w &&
           get_scaled_size(draw, draw->source.h, box.h) == box.h;
}

/* Opens the atom of `draw`, with its position and its shape. */
static void begin_draw(struct frame_encoder *encoder, const struct draw *draw, const struct region *region)
{
    static const char *const flip_names[] = {nullptr, "x", "y", "both"};
    GString *body = encoder->body;
    const char *flags = draw->members ? "KEEP_TOGETHER" : nullptr;
    if (has_simple_geometry(draw)) {
        const SDL_FRect box = draw->destination;
        begin_atom(encoder, draw, (SDL_Rect){(int)box.x, (int)box.y, (int)box.w, (int)box.h}, region);
        if ((int)box.w != draw->source.w || (int)box.h != draw->source.h)
            g_string_append_printf(body, ",\"size\":[%d,%d]", (int)box.w, (int)box.h);
        if (flip_names[draw->flip & 3])
            g_string_append_printf(body, ",\"flip\":\"%s\"", flip_names[draw->flip & 3]);
        if (draw->angle != 0)
            append_number(body, ",\"rotation\":", draw->angle);
    } else {
        double matrix[6];
        begin_atom(encoder, draw, compute_transform(draw, matrix), region);
        for (size_t i = 0; i < G_N_ELEMENTS(matrix); i++)
            append_number(body, i ? "," : ",\"transform\":[", matrix[i]);
        g_string_append_c(body, ']');
        if (!draw->is_smooth)
            flags = draw->members ? "KEEP_TOGETHER|PIXEL_SCALE" : "PIXEL_SCALE";
    }
    if (flags)
        g_string_append_printf(body, ",\"appearance_flags\":\"%s\"", flags);
}

/* A member is also clipped to the part of its target that is shown. */
static void append_clip(GString *body, const struct draw *draw, const struct region *region)
{
    if (!draw->has_clip && (!region->owner || is_rect_inside(draw_get_bounds(draw), region->rect)))
        return;
    SDL_Rect clip = draw->has_clip ? draw->clip : region->rect;
    if (region->owner && !SDL_IntersectRect(&clip, &region->rect, &clip))
        clip.w = clip.h = 0;
    const int x = clip.x - region->rect.x, y = clip.y - region->rect.y;
    g_string_append_printf(body, ",\"clip\":{\"rect\":[%d,%d,%d,%d],\"origin\":\"%s\"}", x, y, x + clip.w, y + clip.h,
                           call_stack_get_origin(draw->has_clip ? &draw->clip_stack : &region->owner->stack));
}

static void append_draws(struct frame_encoder *encoder, const GArray *draws, const struct region *region);

static void append_draw(struct frame_encoder *encoder, struct draw draw, const struct region *region)
{
    GString *body = encoder->body;
    const char *file_name = draw.art || draw.mesh ? art_writer_write_file(encoder->art_directory, &draw) : nullptr;
    if (art_writer_resamples(&draw)) {
        draw.source =
            (SDL_Rect){0, 0, MAX((int)lrintf(draw.destination.w), 1), MAX((int)lrintf(draw.destination.h), 1)};
        draw.is_cropped = false;
    }
    const SDL_Rect source = draw.source;
    begin_draw(encoder, &draw, region);
    append_style(body, &draw);
    append_clip(body, &draw, region);
    if (draw.members) {
        /* The icon gives the group its size. */
        g_string_append_printf(body, ",\"icon\":{\"size\":[%d,%d],\"fill\":\"#000000%s\"},\"vis_contents\":[", source.w,
                               source.h, draw.ignores_alpha ? "ff" : "00");
        append_draws(encoder, draw.members, &(struct region){&draw, source});
        g_string_append_c(body, ']');
    } else if (file_name) {
        g_string_append_printf(body, ",\"icon\":\"%s\"", file_name);
        if (draw.is_cropped)
            g_string_append_printf(body, ",\"rect\":[%d,%d,%d,%d]", source.x, source.y, source.x + source.w,
                                   source.y + source.h);
    } else {
        g_string_append(body, ",\"icon\":{\"size\":1,\"fill\":\"#ffffff\"}");
    }
    g_string_append_c(body, '}');
}

static void append_draws(struct frame_encoder *encoder, const GArray *draws, const struct region *region)
{
    const struct draw *owner = region->owner;
    /* SDL multiplies a draw onto transparent pixels by its alpha, and again when it blends the target. */
    const bool applies_alpha_twice =
        owner && (owner->blend_mode == SDL_BLENDMODE_BLEND || owner->blend_mode == SDL_BLENDMODE_ADD);
    for (guint i = 0; i < draws->len; i++) {
        struct draw draw = g_array_index(draws, struct draw, i);
        const SDL_Rect bounds = draw_get_bounds(&draw);
        if (owner && owner->is_cropped && !SDL_HasIntersection(&bounds, &region->rect))
            continue;
        if (applies_alpha_twice && is_blended_onto_nothing(draws, i)) {
            const SDL_Color color = draw.color;
            draw.color = (SDL_Color){(Uint8)(color.r * color.a / 255), (Uint8)(color.g * color.a / 255),
                                     (Uint8)(color.b * color.a / 255), color.a};
            draw.is_premultiplied = true;
        }
        append_draw(encoder, draw, region);
    }
}

static void sample_call_stacks(const GArray *draws, int frame_number)
{
    for (guint i = 0; i < draws->len; i++) {
        const struct draw *draw = &g_array_index(draws, struct draw, i);
        call_stack_add_sample(&draw->stack, frame_number);
        if (draw->members)
            sample_call_stacks(draw->members, frame_number);
    }
}

static void append_body_with_ids(const struct frame_encoder *encoder, GString *text)
{
    size_t start = 0;
    for (guint i = 0; i < encoder->sprites->len; i++) {
        const struct sprite *sprite = &g_array_index(encoder->sprites, struct sprite, i);
        const size_t end = g_array_index(encoder->id_offsets, size_t, i);
        g_string_append_len(text, encoder->body->str + start, (gssize)(end - start));
        g_string_append(text, sprite->name);
        if (sprite->number > 1)
            g_string_append_printf(text, "#%u", sprite->number);
        start = end;
    }
    g_string_append(text, encoder->body->str + start);
}

void frame_encoder_encode(struct frame_encoder *encoder, const struct frame *frame, int frame_number, GString *text)
{
    char *screen = g_strdup_printf(
        "\"screen\":{\"width\":%d,\"height\":%d,\"anchor\":\"top-left\",\"background\":\"#%02x%02x%02x\"}",
        frame->width, frame->height, frame->background.r, frame->background.g, frame->background.b);
    if (frame_number == 0)
        g_string_append_printf(text, "{\"spritescope\":1,\"immediate\":true,%s}\n", screen);
    g_string_append_printf(text, "{\"frame\":%d,", frame_number);
    if (frame_number > 0 && strcmp(screen, encoder->screen) != 0)
        g_string_append_printf(text, "\"set\":{%s},", screen);
    g_free(encoder->screen);
    encoder->screen = screen;

    g_array_set_size(encoder->sprites, 0);
    g_array_set_size(encoder->id_offsets, 0);
    g_string_assign(encoder->body, "\"atoms\":[");
    sample_call_stacks(frame->draws, frame_number);
    append_draws(encoder, frame->draws, &(struct region){});
    g_string_append(encoder->body, "]}\n");
    sprite_ids_assign(encoder->sprites, encoder->previous_sprites);
    append_body_with_ids(encoder, text);
}
