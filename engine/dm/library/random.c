/* The seeded random numbers, and the procs that use them. */
#include "engine/dm/library/natives.h"

double dm_get_random_fraction(struct dm_vm *vm)
{
    return g_rand_int(vm->library->random) * 0x1p-32;
}

uint32_t dm_get_random_index(struct dm_vm *vm, uint32_t count)
{
    return (uint32_t)((uint64_t)g_rand_int(vm->library->random) * count >> 32);
}

/* Uses only as many bits as a float has, so that the result is never rounded up to 1. */
static dm_value convert_to_fraction(uint32_t bits)
{
    return dm_from_number((float)(bits >> 8) * 0x1p-24F);
}

dm_value library_get_random(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    if (arguments->count == 0)
        return convert_to_fraction(g_rand_int(vm->library->random));
    const double first = (double)library_get_integer(arguments, 0, 0);
    const double second = (double)library_get_integer(arguments, 1, 0);
    return dm_from_number((float)(MIN(first, second) + floor(dm_get_random_fraction(vm) * (fabs(second - first) + 1))));
}

dm_value library_seed_random(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    g_rand_set_seed(vm->library->random, (uint32_t)library_get_integer(arguments, 0, 0));
    dm_account_work(vm, 200);
    return (dm_value){};
}

dm_value library_test_probability(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    return dm_from_number(dm_get_random_fraction(vm) * 100 < library_get_number(arguments, 0));
}

struct dice {
    int64_t count, side_count, offset;
};

/* Parses forms such as 3d4+5, d6 and 6. */
static bool parse_dice(const char *text, struct dice *dice)
{
    char *end;
    const int64_t first = g_ascii_strtoll(text, &end, 10);
    *dice = (struct dice){.count = 1, .side_count = first};
    if (g_ascii_tolower(*end) == 'd') {
        dice->count = end == text ? 1 : first;
        text = end + 1;
        dice->side_count = g_ascii_strtoll(text, &end, 10);
    }
    dice->offset = g_ascii_strtoll(end, nullptr, 10);
    return end != text;
}

dm_value library_roll_dice(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const bool has_count = arguments->count > 1;
    struct dice dice = {.count = has_count ? library_get_integer(arguments, 0, 0) : 1,
                        .side_count = library_get_integer(arguments, has_count, 0)};
    const struct dm_string *text = dm_as_string(dm_peek_argument(arguments, 0));
    if (text && !parse_dice(text->text, &dice))
        return dm_raise(vm, "roll(): \"%s\" is not of the form 3d6+1", text->text);
    double sum = (double)dice.offset;
    for (int64_t i = 0; i < dice.count && dice.side_count > 0 && !vm->has_error; i++) {
        sum += 1 + floor(dm_get_random_fraction(vm) * (double)dice.side_count);
        dm_account_work(vm, 2);
    }
    return dm_from_number((float)sum);
}

uint64_t library_mix_bits(uint64_t bits)
{
    bits += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

dm_value library_hash_noise(struct dm_vm *vm, const struct dm_arguments *arguments)
{
    const uint32_t first = dm_as_string(dm_peek_argument(arguments, 0)) != nullptr;
    struct dm_list *list = dm_as_list(dm_peek_argument(arguments, first));
    const uint32_t count = list ? dm_list_get_length(vm, list) : arguments->count;
    uint64_t hash = 0;
    for (uint32_t i = list ? 0 : first; i < count; i++)
        hash = library_mix_bits(hash ^
                                dm_from_number(dm_to_number((list ? list->items : arguments->values)[i]) + 0.0F).bits);
    dm_account_work(vm, count);
    return convert_to_fraction((uint32_t)hash);
}
