/* An SDL2 game that knows nothing of spritescope. Its argument selects how it draws. */
#include <SDL2/SDL.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WIDTH = 96, HEIGHT = 64, FRAME_COUNT = 4 };

static SDL_Renderer *renderer;
static SDL_Texture *hero, *crate, *canvas;
static SDL_Surface *hero_surface, *crate_surface;

/* Writes a file in which every pixel differs, and loads it. */
static SDL_Surface *load_image(const char *path, int size, Uint32 base_color)
{
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, size, size, 32, SDL_PIXELFORMAT_RGB888);
    for (int i = 0; i < size * size; i++)
        ((Uint32 *)surface->pixels)[i] = base_color | (Uint32)(i % size * 15) << 8 | (Uint32)(i / size * 15);
    SDL_SaveBMP(surface, path);
    SDL_FreeSurface(surface);
    return SDL_LoadBMP(path);
}

static void draw_sprite(SDL_Texture *texture, int x, int y, int size)
{
    SDL_RenderCopy(renderer, texture, nullptr, &(SDL_Rect){x, y, size, size});
}

static void draw_copies(int frame)
{
    draw_sprite(hero, 4 + frame, 4, 8); /* hero call */
    draw_sprite(crate, 2, 2, 16);       /* crate call */
    if (frame < 2)
        draw_sprite(crate, 40, 2, 16); /* temporary call */
    draw_sprite(crate, 60, 2, 16);     /* last crate call */
}

static void draw_transforms(int frame)
{
    SDL_RenderCopyEx(renderer, crate, nullptr, &(SDL_Rect){2, 2, 16, 16}, 0, nullptr, (SDL_RendererFlip)frame);
    SDL_RenderCopyEx(renderer, crate, nullptr, &(SDL_Rect){22, 2, 16, 16}, 90 * frame, nullptr, SDL_FLIP_HORIZONTAL);
    SDL_RenderCopyEx(renderer, hero, nullptr, &(SDL_Rect){60, 20, 8, 8}, 90 * frame, &(SDL_Point){0, 0}, SDL_FLIP_NONE);
    SDL_RenderCopy(renderer, crate, &(SDL_Rect){3, 5, 7, 9}, &(SDL_Rect){5, 30, 14, 27});
}

static void draw_blends(int frame)
{
    static const SDL_BlendMode modes[FRAME_COUNT] = {SDL_BLENDMODE_NONE, SDL_BLENDMODE_BLEND, SDL_BLENDMODE_ADD,
                                                     SDL_BLENDMODE_MOD};
    draw_sprite(crate, 0, 0, 32);
    SDL_SetTextureBlendMode(hero, modes[frame]);
    SDL_SetTextureColorMod(hero, 200, 100, 255);
    SDL_SetTextureAlphaMod(hero, 128);
    draw_sprite(hero, 10, 10, 16);
    SDL_SetRenderDrawBlendMode(renderer, modes[frame]);
    SDL_SetRenderDrawColor(renderer, 250, 120, 10, 100);
    SDL_RenderFillRect(renderer, &(SDL_Rect){20, 21, 31, 10});
    SDL_RenderDrawRect(renderer, &(SDL_Rect){60, 5, 20, 11});
}

static void draw_clipped(int frame)
{
    SDL_RenderSetViewport(renderer, &(SDL_Rect){10, 5, 60, 50});
    draw_sprite(crate, 50, 4, 16);
    SDL_RenderSetClipRect(renderer, &(SDL_Rect){4, 4, 21, 13}); /* clip call */
    draw_sprite(crate, 6 * frame, 0, 16);
    draw_sprite(hero, 30, 30, 8);
    SDL_RenderSetClipRect(renderer, nullptr);
    SDL_RenderSetViewport(renderer, nullptr);
}

static void draw_logical(int frame)
{
    SDL_RenderSetLogicalSize(renderer, 32, 32);
    draw_sprite(crate, 20 + frame, 3, 16);
    draw_sprite(hero, 1, 20, 8);
}

static void draw_target(int frame)
{
    SDL_SetRenderTarget(renderer, canvas);
    SDL_SetRenderDrawColor(renderer, 0, 0, 0, 0);
    SDL_RenderClear(renderer);
    draw_sprite(hero, 2, 2, 8);
    draw_sprite(crate, frame - 2, 0, 16);
    if (frame == 1)
        draw_sprite(hero, 15, 11, 8); /* nested call */
    SDL_SetRenderTarget(renderer, nullptr);
    SDL_RenderCopy(renderer, canvas, nullptr, &(SDL_Rect){3, 4, 48, 40});
    SDL_RenderCopy(renderer, canvas, &(SDL_Rect){11, 4, 9, 10}, &(SDL_Rect){70, 40, 9, 10});
}

static void draw_streaming(int frame)
{
    const Uint32 pixels[] = {0xffff0000, 0xff00ff00, 0xff0000ff, 0xff000000 | (Uint32)frame * 60};
    SDL_UpdateTexture(canvas, &(SDL_Rect){2 * frame, 1, 2, 2}, pixels, 2 * sizeof *pixels);
    SDL_RenderCopy(renderer, canvas, nullptr, &(SDL_Rect){0, 0, 72, 60});
}

static void draw_shapes(int frame)
{
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(renderer, 250, 120, 10, 100);
    SDL_RenderDrawPoints(renderer, (SDL_Point[]){{1, 1}, {3, 1 + frame}}, 2);
    SDL_RenderDrawPointF(renderer, 5.5F, 2.25F);
    SDL_RenderDrawLines(renderer, (SDL_Point[]){{10, 2}, {20, 2}, {20, 9 + frame}, {14, 9 + frame}}, 4);
    SDL_RenderDrawLineF(renderer, 30, 20, 30, 5);
    SDL_RenderDrawLine(renderer, 40, 2, 50, 12);
    SDL_RenderDrawRectsF(renderer, (SDL_FRect[]){{2, 30, 9, 7}, {20, 30, 12, 12}}, 2);
    SDL_RenderFillRectsF(renderer, (SDL_FRect[]){{60.5F, 30, 9, 7.5F}}, 1);
}

static void draw_geometry(int frame)
{
    const SDL_Color white = {255, 255, 255, 255};
    const SDL_Vertex triangle[] = {{{2, 2}, {255, 0, 0, 255}, {}},
                                   {{30, 5 + (float)frame}, {0, 255, 0, 255}, {}},
                                   {{12, 27}, {0, 0, 255, 255}, {}}};
    const SDL_Vertex quad[] = {
        {{40, 2}, white, {0, 0}}, {{56, 2}, white, {1, 0}}, {{56, 18}, white, {1, 1}}, {{40, 18}, white, {0, 1}}};
    const SDL_Vertex wedge[] = {{{60, 30}, white, {0, 0}}, {{90, 35}, white, {1, 0}}, {{70, 60}, white, {0, 1}}};
    SDL_RenderGeometry(renderer, nullptr, triangle, 3, nullptr, 0);
    draw_sprite(hero, 42, 4, 8);
    SDL_RenderGeometry(renderer, crate, quad, 4, (int[]){0, 1, 2, 0, 2, 3}, 6);
    SDL_RenderGeometry(renderer, crate, wedge, 3, nullptr, 0);
}

static void draw_scaled(int frame)
{
    SDL_SetTextureScaleMode(hero, SDL_ScaleModeLinear);
    SDL_SetTextureScaleMode(canvas, SDL_ScaleModeLinear);
    draw_sprite(hero, 1, 1, 13 + 4 * frame);
    draw_sprite(crate, 30, 1, 24 - 5 * frame);
    SDL_SetRenderTarget(renderer, canvas);
    draw_sprite(crate, -4, -4, 32);
    draw_sprite(crate, 4, 2, 16);
    SDL_SetRenderTarget(renderer, nullptr);
    SDL_RenderCopy(renderer, canvas, nullptr, &(SDL_Rect){56, 30, 36, 30});
}

static void draw_translucent_target(int frame)
{
    SDL_Surface *converted = SDL_ConvertSurfaceFormat(crate_surface, SDL_PIXELFORMAT_ARGB8888, 0);
    SDL_DestroyTexture(crate);
    crate = SDL_CreateTextureFromSurface(renderer, converted);
    SDL_FreeSurface(converted);
    SDL_SetTextureAlphaMod(crate, 128);
    draw_target(20);
    SDL_SetRenderTarget(renderer, canvas);
    draw_sprite(crate, 10, frame, 8);
    SDL_SetRenderDrawColor(renderer, 0, 0, 0, 0);
    if (frame % 2)
        SDL_RenderFillRect(renderer, &(SDL_Rect){0, 0, 5, 5});
    SDL_SetRenderTarget(renderer, nullptr);
    SDL_RenderCopy(renderer, canvas, nullptr, &(SDL_Rect){60, 4, 24, 20});
}

static void draw_video(int frame)
{
    const Uint8 luma[] = {60, 90, 120, 150, 180, 210, 16, 235}, blue[] = {100, 140}, red[] = {(Uint8)(90 + frame), 160};
    SDL_Texture *video = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_YV12, SDL_TEXTUREACCESS_STREAMING, 4, 2);
    SDL_UpdateYUVTexture(video, nullptr, luma, 4, blue, 2, red, 2);
    SDL_RenderCopy(renderer, video, nullptr, &(SDL_Rect){0, 0, 16, 8});
    SDL_DestroyTexture(video);
}

/* Blits to a surface, writes pixels directly, and uploads the result. */
static void draw_uploaded(int frame)
{
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, 24, 20, 32, SDL_PIXELFORMAT_RGB888);
    SDL_Texture *texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING, 24, 20);
    SDL_BlitSurface(hero_surface, nullptr, surface, &(SDL_Rect){.x = 4, .y = 4});
    SDL_BlitSurface(crate_surface, nullptr, surface, &(SDL_Rect){.x = 2, .y = 2});
    void *pixels;
    int pitch;
    if (frame % 2 && SDL_LockTexture(texture, nullptr, &pixels, &pitch) == 0) {
        SDL_ConvertPixels(24, 20, SDL_PIXELFORMAT_RGB888, surface->pixels, surface->pitch, SDL_PIXELFORMAT_RGB888,
                          pixels, pitch);
        SDL_UnlockTexture(texture);
    } else {
        ((Uint32 *)surface->pixels)[5 * 24 + 5 + frame] = 0x00ff00;
        SDL_UpdateTexture(texture, nullptr, surface->pixels, surface->pitch);
    }
    SDL_RenderCopy(renderer, texture, nullptr, &(SDL_Rect){0, 0, 48, 40});
    SDL_DestroyTexture(texture);
    SDL_FreeSurface(surface);
}

static int blit_surfaces(void *)
{
    SDL_Surface *source = SDL_CreateRGBSurfaceWithFormat(0, 8, 8, 32, SDL_PIXELFORMAT_RGB888);
    SDL_Surface *target = SDL_DuplicateSurface(source);
    for (int i = 0; i < 200; i++)
        SDL_BlitSurface(source, nullptr, target, nullptr);
    SDL_FreeSurface(source);
    SDL_FreeSurface(target);
    return 0;
}

/* Forks a child that uses SDL and exits, while a thread blits. */
static void draw_concurrently(int frame)
{
    SDL_Thread *thread = SDL_CreateThread(blit_surfaces, "blit", nullptr);
    const pid_t child = fork();
    if (child == 0) {
        SDL_FillRect(hero_surface, nullptr, 0);
        exit(0);
    }
    draw_copies(frame);
    waitpid(child, nullptr, 0);
    SDL_WaitThread(thread, nullptr);
}

static void draw_before_clear(int frame)
{
    draw_sprite(hero, frame, 4, 8);
    SDL_RenderClear(renderer); /* clear call */
}

/* One call draws three crates, of which the first disappears. */
static void draw_loop(int frame)
{
    for (int i = frame >= 2; i < 3; i++)
        draw_sprite(crate, 30 * i + frame, 2, 16);
}

/* Cycles the palette of a sprite, and of an indexed surface that has draws. */
static void run_palette_game(SDL_Window *window)
{
    SDL_Surface *screen = SDL_GetWindowSurface(window);
    SDL_Surface *sprite = SDL_CreateRGBSurfaceWithFormat(0, 8, 8, 8, SDL_PIXELFORMAT_INDEX8);
    SDL_Surface *backdrop = SDL_CreateRGBSurfaceWithFormat(0, 32, 32, 8, SDL_PIXELFORMAT_INDEX8);
    SDL_SetSurfacePalette(backdrop, sprite->format->palette);
    SDL_FillRect(sprite, &(SDL_Rect){2, 2, 4, 4}, 1);
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        SDL_SetPaletteColors(sprite->format->palette, &(SDL_Color){(Uint8)(50 * frame), 0, 0, 255}, 1, 1);
        SDL_BlitSurface(sprite, nullptr, backdrop, &(SDL_Rect){.x = 8 * frame, .y = 4});
        SDL_BlitSurface(backdrop, nullptr, screen, nullptr);
        SDL_SetPaletteColors(sprite->format->palette, &(SDL_Color){0, (Uint8)(50 * frame), 0, 255}, 0, 1);
        SDL_BlitSurface(sprite, nullptr, screen, &(SDL_Rect){.x = 50});
        SDL_UpdateWindowSurface(window);
    }
}

static void run_surface_game(SDL_Window *window)
{
    SDL_Surface *screen = SDL_GetWindowSurface(window);
    SDL_Surface *backdrop = SDL_CreateRGBSurfaceWithFormat(0, 40, 40, 32, SDL_PIXELFORMAT_RGB888);
    SDL_BlitSurface(hero_surface, &(SDL_Rect){1, 2, 7, 6}, backdrop, &(SDL_Rect){.x = 10, .y = 20});
    SDL_SetColorKey(crate_surface, SDL_TRUE, SDL_MapRGB(crate_surface->format, 0x80, 0, 0));
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        SDL_FillRect(screen, nullptr, SDL_MapRGB(screen->format, 20, 30, (Uint8)(40 * frame)));
        SDL_BlitSurface(hero_surface, nullptr, screen, &(SDL_Rect){.x = 4 + frame, .y = 4});
        SDL_BlitSurface(crate_surface, nullptr, screen, &(SDL_Rect){.x = 2, .y = 2});
        ((Uint32 *)screen->pixels)[25 * WIDTH + 45 + frame] = 0xffffff;
        ((Uint32 *)screen->pixels)[3 * WIDTH + 3 + frame] = 0xffffff;
        SDL_BlitScaled(crate_surface, &(SDL_Rect){1, 2, 8, 8}, screen, &(SDL_Rect){40, 20, 16, 24});
        SDL_BlitSurface(backdrop, &(SDL_Rect){11, 21, 3 + 2 * frame, 4}, screen, &(SDL_Rect){.x = 70, .y = 2});
        SDL_UpdateWindowSurface(window);
    }
}

/* Draws the background once, and afterwards only where the hero was. */
static void run_dirty_rect_game(SDL_Window *window)
{
    SDL_Surface *screen = SDL_GetWindowSurface(window);
    SDL_BlitSurface(crate_surface, nullptr, screen, nullptr);
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        SDL_Rect rect = {2 * frame, frame, 8, 8};
        SDL_BlitSurface(hero_surface, nullptr, screen, &rect);
        SDL_UpdateWindowSurface(window);
        SDL_BlitSurface(crate_surface, &(SDL_Rect){rect.x, rect.y, rect.w, rect.h}, screen, &rect);
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*draw)(int frame);
    } modes[] = {{"copies", draw_copies},
                 {"transforms", draw_transforms},
                 {"blends", draw_blends},
                 {"clipped", draw_clipped},
                 {"logical", draw_logical},
                 {"target", draw_target},
                 {"streaming", draw_streaming},
                 {"endless", draw_copies},
                 {"idle", draw_copies},
                 {"shapes", draw_shapes},
                 {"geometry", draw_geometry},
                 {"scaled", draw_scaled},
                 {"translucent", draw_translucent_target},
                 {"video", draw_video},
                 {"uploaded", draw_uploaded},
                 {"concurrent", draw_concurrently},
                 {"cleared", draw_before_clear},
                 {"loop", draw_loop},
                 {"uncleared", draw_loop}};
    if (argc != 2 || SDL_Init(SDL_INIT_VIDEO) != 0)
        return 1;
    SDL_Window *window = SDL_CreateWindow("game", 0, 0, WIDTH, HEIGHT, 0);
    hero_surface = load_image("hero.bmp", 8, 0xff0000);
    crate_surface = load_image("crate.bmp", 16, 0x800000);
    if (strcmp(argv[1], "opengl") == 0)
        SDL_GL_SwapWindow(window);
    if (strcmp(argv[1], "opengl-window") == 0)
        SDL_CreateWindow("game", 0, 0, WIDTH, HEIGHT, SDL_WINDOW_OPENGL);
    if (strcmp(argv[1], "palette") == 0)
        run_palette_game(window);
    if (strcmp(argv[1], "dirty") == 0)
        run_dirty_rect_game(window);
    if (strcmp(argv[1], "surfaces") == 0)
        run_surface_game(window);
    for (size_t i = 0; i < SDL_arraysize(modes); i++) {
        if (strcmp(argv[1], modes[i].name) != 0)
            continue;
        renderer = SDL_CreateRenderer(window, -1, SDL_RENDERER_SOFTWARE);
        hero = SDL_CreateTextureFromSurface(renderer, hero_surface);
        crate = SDL_CreateTextureFromSurface(renderer, crate_surface);
        canvas = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_TARGET, 24, 20);
        SDL_SetTextureBlendMode(canvas, SDL_BLENDMODE_BLEND);
        const bool is_endless = strcmp(argv[1], "endless") == 0;
        for (int frame = 0; is_endless ? !SDL_QuitRequested() : frame < FRAME_COUNT; frame++) {
            SDL_SetRenderDrawColor(renderer, 20, 30, (Uint8)(40 * frame), 255);
            if (frame == 0 || strcmp(argv[1], "uncleared") != 0)
                SDL_RenderClear(renderer);
            modes[i].draw(frame % FRAME_COUNT);
            SDL_RenderPresent(renderer);
            SDL_Delay(is_endless ? 16 : 0);
        }
        while (strcmp(argv[1], "idle") == 0 && !SDL_QuitRequested())
            SDL_Delay(16);
    }
    SDL_Quit();
    return 0;
}
