#include "tests/screen/emulator.h"

#include "tests/support/harness.h"

#include <string.h>
#include <zlib.h>

enum { MAX_IMAGES = 256, MAX_REGISTERS = 256 };

struct emulator {
    struct surface screen, images[MAX_IMAGES];
    struct point cursor; /* in pixels */
    char *controls;      /* control data of a kitty image's first chunk */
    GString *payload;
};

/* Parses semicolon-separated integers into `numbers` and returns their count. */
static int read_numbers(const char **text, int numbers[static 5])
{
    int count = 0;
    do {
        char *end = nullptr;
        *text += count > 0;
        numbers[count++] = (int)g_ascii_strtoll(*text, &end, 10);
        *text = end;
    } while (**text == ';' && count < 5);
    return count;
}

static int get_control_value(const char *controls, char key)
{
    const char pattern[] = {',', key, '=', '\0'};
    const char *found = strstr(controls, pattern);
    return found ? (int)g_ascii_strtoll(found + strlen(pattern), nullptr, 10) : 0;
}

static void finish_image(struct emulator *emulator)
{
    g_autofree char *controls = g_steal_pointer(&emulator->controls);
    REQUIRE(strstr(controls, "a=T"));
    REQUIRE(strstr(controls, "o=z"));
    REQUIRE(get_control_value(controls, 'f') == 24);
    const struct rect box = rect_from_size(emulator->cursor.x + get_control_value(controls, 'X'),
                                           emulator->cursor.y + get_control_value(controls, 'Y'),
                                           get_control_value(controls, 's'), get_control_value(controls, 'v'));
    gsize length = 0;
    uLongf size = (uLongf)rect_get_area(box) * 3;
    g_autofree uint8_t *deflated = g_base64_decode(emulator->payload->str, &length);
    g_autofree uint8_t *rgb = g_malloc(size);
    REQUIRE(uncompress(rgb, &size, deflated, length) == Z_OK);
    REQUIRE(size == (uLongf)rect_get_area(box) * 3);
    struct surface *image = &emulator->images[get_control_value(controls, 'i') % MAX_IMAGES];
    surface_destroy(image);
    *image = surface_create(box);
    for (size_t i = 0; i < size; i += 3)
        image->pixels[i / 3] = 0xff000000 | (uint32_t)(rgb[i] << 16 | rgb[i + 1] << 8 | rgb[i + 2]);
    g_string_truncate(emulator->payload, 0);
}

static void handle_kitty_command(struct emulator *emulator, const char *body)
{
    const size_t length = strcspn(body, ";");
    g_autofree char *controls = g_strdup_printf(",%.*s", (int)length, body);
    if (strstr(controls, "a=d,d=I"))
        surface_destroy(&emulator->images[get_control_value(controls, 'i') % MAX_IMAGES]);
    if (strstr(controls, "a=d") || strstr(controls, "a=q"))
        return;
    REQUIRE(body[length]);
    REQUIRE(strlen(body + length + 1) <= 4096);
    g_string_append(emulator->payload, body + length + 1);
    if (!emulator->controls)
        emulator->controls = g_strdup(controls);
    if (get_control_value(controls, 'm') == 0)
        finish_image(emulator);
}

static void draw_sixel(struct surface *screen, struct point position, int bits, uint32_t color)
{
    for (int i = 0; i < 6; i++) {
        if (!(bits >> i & 1))
            continue;
        REQUIRE(rect_contains_point(screen->box, position.x, position.y + i));
        *surface_get_pixel(screen, position.x, position.y + i) = color;
    }
}

static uint32_t color_from_percentages(const int percentages[static 3])
{
    uint32_t color = 0xff;
    for (int i = 0; i < 3; i++)
        color = color << 8 | (uint32_t)(percentages[i] * 255 + 50) / 100;
    return color;
}

static void decode_sixels(struct emulator *emulator, const char *body)
{
    uint32_t registers[MAX_REGISTERS] = {};
    struct point position = emulator->cursor;
    int numbers[5] = {};
    int register_index = 0;
    REQUIRE(g_str_has_prefix(body, "0;1q"));
    for (body += strlen("0;1q"); *body;) {
        char command = *body++;
        const int count = strchr("\"#!", command) ? read_numbers(&body, numbers) : 0;
        const int repeat_count = command == '!' ? numbers[0] : 1;
        if (command == '!')
            command = *body++;
        register_index = command == '#' ? numbers[0] : register_index;
        REQUIRE(register_index < MAX_REGISTERS);
        if (command == '#' && count == 5)
            registers[register_index] = color_from_percentages(numbers + 2);
        else if (command == '$' || command == '-')
            position = (struct point){emulator->cursor.x, position.y + (command == '-' ? 6 : 0)};
        for (int i = 0; command >= '?' && i < repeat_count; i++, position.x++)
            draw_sixel(&emulator->screen, position, command - '?', registers[register_index]);
    }
}

static void handle_csi(struct emulator *emulator, const char *body, struct point cell_size)
{
    int numbers[5] = {};
    read_numbers(&body, numbers);
    if (*body == 'H')
        emulator->cursor = (struct point){(numbers[1] - 1) * cell_size.x, (numbers[0] - 1) * cell_size.y};
    else if (*body == 'J' && numbers[0] == 2)
        surface_fill(&emulator->screen, 0);
}

struct surface emulator_render_images(const char *bytes, struct point size, struct point cell_size)
{
    struct emulator emulator = {.screen = surface_create(rect_from_size(0, 0, size.x, size.y)),
                                .payload = g_string_new(nullptr)};
    for (const char *sequence = strchr(bytes, '\033'); sequence; sequence = strchr(sequence + 1, '\033')) {
        const char *end = sequence[1] == '_' || sequence[1] == 'P' ? strstr(sequence, "\033\\") : nullptr;
        g_autofree char *body = end ? g_strndup(sequence + 2, (size_t)(end - sequence - 2)) : nullptr;
        if (sequence[1] == '[')
            handle_csi(&emulator, sequence + 2, cell_size);
        else if (body && sequence[1] == '_')
            handle_kitty_command(&emulator, body + 1);
        else if (body)
            decode_sixels(&emulator, body);
    }
    for (int i = 0; i < MAX_IMAGES; i++) {
        surface_copy(&emulator.screen, &emulator.images[i]);
        surface_destroy(&emulator.images[i]);
    }
    g_free(emulator.controls);
    g_string_free(emulator.payload, TRUE);
    return emulator.screen;
}
