# Planes chained through render targets are ordered in their nearest common target.
#? why mouse => {"causes": [{"cause": "covered", "by": "rug", "rule": "layer", "via": "to-game"}]}
#? why mouse --set to-game.layer=9 => {"verdict": "visible"}
#? why rug --set to-game.layer=9 => {"shown": 960, "causes": [{"by": "mouse", "rule": "layer", "via": "to-floor"}]}
#? why rug --set out.alpha=0 => {"causes": [{"cause": "alpha", "by": "out"}]}
#? why rug --set plate.alpha=0 => {"causes": [{"cause": "alpha", "by": "plate"}]}
#? why rug --set plate.transform=[0,0,0,0,0,0] => {"total": 1024, "causes": [{"cause": "transform", "by": "plate"}]}
#? why rug --set out.render_source=null => {"causes": [{"cause": "render-target", "by": "plate"}]}
#? why rug --set out.invisibility=1 => {"causes": [{"cause": "render-target", "by": "plate"}]}
#? why rug --set out.blend_mode=BLEND_MULTIPLY --set screen.background=#00000000 => {"causes": [{"cause": "blend"}]}
#? why rug --set out.pixel_w=-16 => {"total": 1024, "shown": 512, "causes": [{"cause": "off-screen", "pixels": 512}]}
#? why rug --set rug.blend_mode=BLEND_MULTIPLY => {"causes": [{"cause": "blend", "pixels": 1024}]}
#? why rug --set out.plane=20 => {"verdict": "hidden"}
#? check --set out.plane=20 => exit 1 {"findings": {"has": [{"cause": "cycle"}]}}
#? why plate:icon --set plate.icon=red => {"causes": [{"cause": "plane-master"}]}
#? why out => {"verdict": "visible", "total": 1024}
#? pixel 2,28 => {"color": "#ff0000ff"}
#? check => exit 1 {"findings": [{"id": "mouse", "cause": "covered", "by": "rug"}, "to-game"]}
#? groups => {"groups": {"has": [{"owner": "plate", "kind": "plane-master", "parent": null, "members": ["to-game", "to-floor"]}]}}
screen: {width: 64, height: 64}
icons:
  red: {size: [32, 32], fill: "#ff0000"}
  blue: {size: [32, 32], fill: "#0000ff"}
  dot: {size: [8, 8], fill: "#00ff00"}
atoms:
  - {id: mouse, x: 0, y: 31, icon: dot, plane: 2}
  - {id: rug, x: 0, y: 31, icon: red, plane: 1}
  - {id: floor, screen_loc: "1,1", plane: 1, appearance_flags: PLANE_MASTER, render_target: "*floor"}
  - {id: game, screen_loc: "1,1", plane: 2, appearance_flags: PLANE_MASTER, render_target: "*game"}
  - {id: to-game, screen_loc: "1,1", plane: 20, layer: 1, render_source: "*game"}
  - {id: to-floor, screen_loc: "1,1", plane: 20, layer: 2, render_source: "*floor"}
  - {id: plate, screen_loc: "1,1", plane: 20, appearance_flags: PLANE_MASTER, render_target: "*plate"}
  - {id: out, screen_loc: "1,1", plane: 30, render_source: "*plate"}
