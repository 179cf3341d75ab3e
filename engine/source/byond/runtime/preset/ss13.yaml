# The settings of the ss13 preset. A copy named spritescope-preset.yaml beside a .dme replaces this file.

# The preset applies if the .dme contains each of these, in any letter case and with either kind of slash.
detect:
  - mob/living/
  - /human

defines:
  - CBT=CBT # silences the warnings about the build tool; expands to itself, since some forks have a var of this name
  - LOWMEMORYMODE # skips ruins, mining and empty space levels
  - DISABLE_DREAMLUAU # a native library
  - SKIP_FEA_SETUP=1 # Goonstation's atmospherics
  - SKIP_Z5_SETUP=1 # Goonstation's mining level

# A #define of one of these has no effect.
ignored_macros:
  - FORCE_MAP # preset_prepare() selects the station
  - FORCE_MAP_DIRECTORY
  - SKIP_FEA_SETUP
  - SKIP_Z5_SETUP

# The vars that determine whether an atom gets an emissive blocker. `why` cites them if a glow shows through it.
blocker_vars:
  - blocks_emissive
  - bodyparts.blocks_emissive
blocker_advice: EMISSIVE_BLOCK_GENERIC or EMISSIVE_BLOCK_UNIQUE adds a blocker.

# The ignore rules that `check --run` uses, as with --preset.
ignore_preset: ss13
