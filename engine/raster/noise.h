/* Counter-based random numbers: each is a function of its keys, so any one can be computed
 * independently. */
#pragma once

#include <stdint.h>

/* SplitMix64's mixer, by Steele, Lea and Flood. */
static inline uint64_t noise_mix_key(uint64_t key, uint64_t subkey)
{
    key += (subkey + 1) * UINT64_C(0x9e3779b97f4a7c15);
    key = (key ^ key >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    key = (key ^ key >> 27) * UINT64_C(0x94d049bb133111eb);
    return key ^ key >> 31;
}

/* Maps `hash` to the interval [0, 1). */
static inline double noise_to_unit_interval(uint64_t hash)
{
    return (double)(hash >> 11) * 0x1p-53;
}
