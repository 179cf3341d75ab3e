/* rust-g's generators of terrain. They have the same parameters and statistics, not the same values. */
#include "engine/dm/library/rust_g/rust_g.h"

/* Returns false, having raised an error, unless a grid of that size is within the limits. */
static bool check_grid(struct dm_vm *vm, int64_t width, int64_t height)
{
    enum { MAX_SIDE = 4096 };
    if (width < 1 || height < 1 || width > MAX_SIDE || height > MAX_SIDE)
        dm_raise(vm, "the noise grid of %" PRId64 " by %" PRId64 " must be from 1 to %d on each side", width, height,
                 MAX_SIDE);
    return !vm->has_error && library_check_size(vm, 2 * width * height);
}

struct cell_grid {
    int64_t width, height, birth_limit, death_limit;
};

/* A cell is the digit 0 or 1. */
static int count_live_neighbors(const struct cell_grid *grid, const char *cells, int64_t x, int64_t y)
{
    int count = '0' - cells[y * grid->width + x];
    for (int64_t row = MAX(y - 1, 0); row <= MIN(y + 1, grid->height - 1); row++)
        for (int64_t column = MAX(x - 1, 0); column <= MIN(x + 1, grid->width - 1); column++)
            count += cells[row * grid->width + column] - '0';
    return count;
}

static void smooth_cells(const struct cell_grid *grid, char *cells)
{
    g_autofree char *previous = g_memdup2(cells, grid->width * grid->height);
    for (int64_t y = 0; y < grid->height; y++) {
        for (int64_t x = 0; x < grid->width; x++) {
            const int count = count_live_neighbors(grid, previous, x, y);
            char *cell = &cells[y * grid->width + x];
            *cell = (*cell == '1' ? count >= grid->death_limit : count > grid->birth_limit) ? '1' : '0';
        }
    }
}

static int64_t parse_integer(const struct dm_arguments *arguments, uint32_t index)
{
    return library_to_integer(rust_g_parse_number(arguments, index));
}

dm_value rust_g_generate_cellular_noise(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const struct cell_grid grid = {parse_integer(arguments, 4), parse_integer(arguments, 5),
                                   parse_integer(arguments, 2), parse_integer(arguments, 3)};
    if (!check_grid(vm, grid.width, grid.height))
        return (dm_value){};
    const double probability = rust_g_parse_number(arguments, 0) / 100;
    GString *cells = g_string_new(nullptr);
    for (int64_t i = 0; i < grid.width * grid.height; i++)
        g_string_append_c(cells, dm_get_random_fraction(vm) < probability ? '1' : '0');
    for (int64_t pass = parse_integer(arguments, 1); pass > 0 && !vm->has_error; pass--) {
        smooth_cells(&grid, cells->str);
        dm_account_work(vm, 4 * cells->len);
    }
    return library_finish_text(vm, cells);
}

/* Returns the contribution of the lattice point (`column`, `row`), which has a gradient of unit length. */
static double compute_corner(uint64_t seed, double column, double row, double x, double y)
{
    const uint64_t hash = library_mix_bits(library_mix_bits(seed ^ (uint64_t)library_to_integer(column)) ^
                                           (uint64_t)library_to_integer(row));
    const double angle = (double)(hash >> 40) * 0x1p-24 * 2 * G_PI;
    return cos(angle) * (x - column) + sin(angle) * (y - row);
}

static double smooth_step(double t)
{
    return t * t * t * (t * (t * 6 - 15) + 10);
}

/* Returns Perlin noise in [-1, 1]. */
static double compute_perlin_noise(uint64_t seed, double x, double y)
{
    const double column = floor(x);
    const double row = floor(y);
    const double u = smooth_step(x - column);
    const double v = smooth_step(y - row);
    const double low =
        (1 - u) * compute_corner(seed, column, row, x, y) + u * compute_corner(seed, column + 1, row, x, y);
    const double high =
        (1 - u) * compute_corner(seed, column, row + 1, x, y) + u * compute_corner(seed, column + 1, row + 1, x, y);
    return G_SQRT2 * ((1 - v) * low + v * high);
}

static uint64_t parse_seed(const struct dm_arguments *arguments)
{
    return library_mix_bits((uint64_t)parse_integer(arguments, 0));
}

dm_value rust_g_generate_perlin_grid(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const int64_t side = parse_integer(arguments, 3);
    if (!check_grid(vm, side, side))
        return (dm_value){};
    const uint64_t seed = parse_seed(arguments);
    const double period = fmax(rust_g_parse_number(arguments, 2), 1);
    const double low = rust_g_parse_number(arguments, 4);
    const double high = rust_g_parse_number(arguments, 5);
    GString *cells = g_string_new(nullptr);
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            const double noise = compute_perlin_noise(seed, x / period, y / period);
            g_string_append_c(cells, noise >= low && noise < high ? '1' : '0');
        }
    }
    dm_account_work(vm, 20 * cells->len);
    return library_finish_text(vm, cells);
}

dm_value rust_g_sample_perlin_noise(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const double noise = compute_perlin_noise(parse_seed(arguments), rust_g_parse_number(arguments, 1),
                                              rust_g_parse_number(arguments, 2));
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return dm_create_string(vm, g_ascii_formatd(text, sizeof text, "%.6f", fmin(fmax((noise + 1) / 2, 0), 1)));
}
