# Each tile tests one rule of mouse_opacity.
#? pixel 4,28 => {"click": {"id": "crate", "sprite": "label", "skipped": [{"id": "fog", "reason": "mouse-opacity", "by": "fog", "origin": "click-targets.yaml:11"}]}}
#? pixel 60,4 => {"click": {"id": "catcher", "skipped": [{"id": "ring", "reason": "transparent"}]}}
#? pixel 68,28 => {"click": {"id": "rug", "skipped": [{"id": "ghost", "reason": "mouse-opacity", "by": "ghost_master"}]}}
#? pixel 100,28 => {"click": {"id": "badge"}}
#? pixel 100,28 --set badge.vis_flags=VIS_INHERIT_ID => {"click": {"id": "guard", "sprite": "badge"}}
#? pixel 100,28 --set relay.appearance_flags=0 => {"click": {"id": "relay"}}
screen: {width: 160, height: 32}
atoms:
  - {id: crate, tile: [1, 1], icon: {fill: teal}, overlays: [{id: label, icon: {size: 8, fill: red}, mouse_opacity: 0}]}
  - {id: fog, tile: [1, 1], layer: 5, icon: {fill: "#fff8"}, mouse_opacity: 0}
  - {id: catcher, tile: [2, 1], icon: {size: 16, fill: "#0000"}, pixel_x: 8, pixel_y: 8, transform: [2, 0, 0, 0, 2, 0], mouse_opacity: 2}
  - {id: ring, tile: [2, 1], layer: 4, icon: {fill: red}, alpha: 0}
  - {id: rug, tile: [3, 1], icon: {fill: gray}}
  - {id: ghost, tile: [3, 1], plane: 2, icon: {fill: white}}
  - {id: ghost_master, screen_loc: "1,1", plane: 2, appearance_flags: PLANE_MASTER, mouse_opacity: 0}
  - {id: guard, tile: [4, 1], plane: 3, icon: {fill: navy}, vis_contents: [{id: badge, layer: 4, icon: {size: 8, fill: yellow}}]}
  - {id: guard_master, screen_loc: "1,1", plane: 3, appearance_flags: PLANE_MASTER, render_target: "*guards"}
  - {id: relay, screen_loc: "1,1", plane: 4, render_source: "*guards", appearance_flags: PASS_MOUSE}
#? pixel 140,4 => {"click": {"id": null, "skipped": []}}
