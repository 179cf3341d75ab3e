# One finding for each outermost hidden appearance; at most one tie a sprite; of the first table only missing art.
#? check => exit 1 {"findings": [{"id": "a", "cause": "tie"}, {"id": "b", "cause": "tie", "by": "c"}, {"id": "ghost", "cause": "alpha"}, {"id": "bare", "cause": "off-screen"}, {"id": "typo", "cause": "missing-state"}, "typo2", {"id": "nofile", "cause": "missing-icon"}, "noname", {"id": "both", "cause": "missing-state"}, {"id": "both", "cause": "alpha"}]}
#? why noname => {"causes": [{"cause": "missing-icon", "suggest": "lamp"}]}
#? why blank => {"total": 0, "causes": [{"cause": "empty-icon"}]}
screen: {width: 160, height: 64}
icons:
  red: {size: [32, 32], fill: "#ff0000"}
  blue: {size: [32, 32], fill: "#0000ff"}
  dot: {size: [8, 8], fill: "#00ff00"}
  clear: {size: [8, 8], fill: "#0000"}
  lamp: {states: {lit: {size: [4, 4], fill: "#ff0"}}}
atoms:
  - {id: a, x: 0, y: 31, icon: red}
  - {id: b, x: 4, y: 31, icon: red}
  - {id: c, x: 8, y: 31, icon: red}
  - {id: ghost, x: 0, y: 63, icon: dot, alpha: 0, overlays: [{id: sheet, icon: dot}]}
  - {id: spy, x: 10, y: 63, icon: dot, invisibility: 1}
  - {id: blank, x: 20, y: 63, icon: clear}
  - {id: bare, x: 30, y: 63, overlays: [{id: lost, icon: dot, pixel_y: -20}]}
  - {id: typo, x: 40, y: 63, icon: lamp, icon_state: lt, overlays: [{id: glow, icon_state: lit}, {id: typo2, icon_state: x}]}
  - {id: nofile, x: 50, y: 63, icon: nothing.dmi}
  - {id: noname, x: 60, y: 63, icon: lmap}
  - {id: left, x: 100, y: 31, icon: {pixels: ["x."], palette: {x: red}}}
  - {id: right, x: 100, y: 31, icon: {pixels: [".x"], palette: {x: red}}}
  - {id: nowhere, icon: dot}
  - {id: both, x: 120, y: 31, icon: lamp, icon_state: q, alpha: 0, overlays: [{id: kid, icon: dot}]}
