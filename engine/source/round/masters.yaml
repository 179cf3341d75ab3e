# What a recorded round leaves out about its plane masters. These are Yogstation's planes of 2023.
#
# Each row is a master, with the vars of an appearance.
# - A recorded master on the row's plane gets the row's render_target.
# - A recorded alpha filter gets the flags of the one here that has the same render_source.
# - A view with no recorded masters gets the whole row: roaming, following a mob, a text round.
masters:
  - name: emissive blockers
    plane: 12
    render_target: "*EMISSIVE_BLOCKER_PLANE"
  - name: emissive
    plane: 13
    render_target: "*EMISSIVE_PLANE"
    filters:
      - {type: alpha, render_source: "*EMISSIVE_BLOCKER_PLANE", flags: MASK_INVERSE}
  - name: unblockable emissive
    plane: 14
    render_target: "*EMISSIVE_UNBLOCKABLE_PLANE"
  - name: lighting
    plane: 15
    blend_mode: BLEND_MULTIPLY
    filters:
      - {type: alpha, render_source: "*EMISSIVE_PLANE", flags: MASK_INVERSE}
      - {type: alpha, render_source: "*EMISSIVE_UNBLOCKABLE_PLANE", flags: MASK_INVERSE}
