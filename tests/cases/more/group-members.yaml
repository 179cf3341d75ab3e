# An absent sprite belongs to no group.
#? groups => {"groups": [{"owner": "master", "parent": null, "members": ["hero"]}, {"owner": "hero", "parent": "master", "members": ["hero"], "escaped": []}]}
#? groups --frame 2 --set aura.shown=true --set spark.shown=true => {"groups": [{"members": ["hero", "late"]}, {"members": ["hero", "aura"], "escaped": [{"id": "spark", "reason": "plane"}]}]}
icons:
  dot: {size: [8, 8], fill: "#00ff00"}
atoms:
  - {id: master, screen_loc: "1,1", appearance_flags: PLANE_MASTER}
  - id: hero
    x: 0
    y: 31
    icon: dot
    appearance_flags: KEEP_TOGETHER
    overlays:
      - {id: aura, icon: dot, shown: false}
      - {id: spark, icon: dot, shown: false, plane: 2}
events:
  - {frame: 2, spawn: {id: late, x: 20, y: 31, icon: dot}}
