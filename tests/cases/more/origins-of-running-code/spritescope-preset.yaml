blocker_vars: blocks_glow
blocker_advice: 0 adds one.
