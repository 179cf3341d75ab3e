# Each answer names the setting that decided, and its first fix changes that setting.
#? why lamp --frame 25 => {"notes": {"has": [{"note": "endless-animation", "by": "lamp"}]}, "fixes": {"has": [{"set": ["lamp.pixel_y=0"]}]}}
#? why badge => {"notes": {"has": [{"note": "flag", "flag": "RESET_ALPHA", "origin": "deciding-settings.yaml:12"}]}}
#? show badge => {"vars": {"alpha": {"flag": "RESET_ALPHA"}}}
#? why robot => {"notes": {"has": [{"note": "own-color", "by": "visor"}]}}
#? why coin => {"causes": [{"cause": "off-screen", "by": "inner_relay"}, {"by": "outer_relay"}], "fixes": [{"set": ["inner_relay.screen_loc=1,1", "outer_relay.screen_loc=1,1"]}]}
#? why giant => {"verdict": "partial", "shown": 48, "causes": [{"cause": "clipped", "by": "giant", "pixels": 16}]}
#? why twin => {"verdict": "visible", "notes": {"has": [{"note": "no-effect", "by": "original"}]}}
screen: {width: 96, height: 96}
atoms:
  - {id: lamp, tile: [1, 3], icon: {fill: yellow}}
  - {id: ghost, tile: [1, 1], alpha: 0, icon: {fill: white}, overlays: [{id: badge, icon: {size: 8, fill: red}, appearance_flags: RESET_ALPHA}]}
  - {id: robot, tile: [2, 1], color: red, icon: {fill: white}, overlays: [{id: visor, icon: {size: 8, fill: white}, color: blue}]}
  - {id: giant, tile: [3, 1], icon: {size: 8, fill: teal}, filters: {type: displace, size: 2, icon: {size: 8, fill: "#80ff00"}}}
  - {id: original, tile: [1, 2], icon: {fill: navy}}
  - {id: twin, tile: [1, 2], layer: 4, icon: {fill: navy}}
  - {id: coin, tile: [3, 3], plane: 1, icon: {size: 8, fill: lime}}
  - {screen_loc: "1,1", plane: 1, appearance_flags: PLANE_MASTER, render_target: "*game"}
  - {id: inner_relay, screen_loc: CENTER, plane: 2, render_source: "*game"}
  - {screen_loc: "1,1", plane: 2, appearance_flags: PLANE_MASTER, render_target: "*plate"}
  - {id: outer_relay, screen_loc: CENTER, plane: 3, render_source: "*plate"}
events:
  - {frame: 1, animate: {id: lamp, loop: -1, steps: [{time: 5, to: {pixel_y: 40}}, {time: 5, to: {pixel_y: 0}}]}}
  - {frame: 12, animate: {id: lamp, flags: PARALLEL, time: 2, to: {alpha: 200}}}
