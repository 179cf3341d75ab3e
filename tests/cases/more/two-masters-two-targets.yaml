# Of two masters on a plane, or two targets of one name, the last wins.
#? pixel 1,30 => {"color": "#800000ff"}
#? groups => {"groups": [{"owner": "second", "kind": "plane-master", "members": ["sign", "first", "logo"]}]}
#? why first => {"verdict": "hidden", "causes": [{"cause": "plane-master"}]}
#? why second => {"verdict": "visible", "total": 64}
#? pixel 33,30 => {"color": "#0000ffff"}
#? why old => {"causes": [{"cause": "render-target", "by": "old"}]}
#? why new => {"verdict": "visible", "total": 1024}
#? why new --set screen1.x=100 => {"causes": [{"cause": "off-screen"}]}
#? why new --set lid.x=32 => {"causes": [{"cause": "covered", "by": "lid", "rule": "layer", "via": "screen1"}]}
#? why screen1 --set lid.x=32 => {"causes": [{"cause": "covered", "by": "lid", "rule": "layer"}]}
#? why lid --set lid.x=32 --set lid.layer=1 => {"causes": [{"cause": "covered", "by": "new", "rule": "layer"}]}
#? why screen1 --set screen1.render_source=gone => {"verdict": "hidden", "total": 0}
#? why screen1 --set screen1.render_source=gone --set screen1.icon=dot => {"verdict": "hidden"}
#? check --set screen1.render_source=gone => exit 1 {"findings": {"has": [{"id": "new", "cause": "render-target"}]}}
#? check --set new.render_source=me --set screen1.render_target=me => exit 1 {"findings": {"has": [{"cause": "cycle"}]}}
#? why sign --set second.blend_mode=BLEND_MULTIPLY --set screen.background=#0000 => {"causes": [{"cause": "blend", "by": "second"}]}
#? why sign --set second.transform=[1,0,-16,0,1,0] => {"shown": 512, "causes": [{"cause": "off-screen", "pixels": 512}]}
#? why sign --set second.invisibility=1 => {"causes": [{"cause": "alpha", "by": "first"}]}
#? why sign --set "second.filters=[{type: alpha, icon: dot}]" => {"causes": [{"cause": "masked", "by": "second"}]}
#? why sign --set sign.x=-16 --set second.transform=[1,0,16,0,1,0] => {"shown": 512, "causes": [{"cause": "off-screen", "pixels": 512}]}
screen: {width: 96, height: 64}
icons:
  red: {size: [32, 32], fill: "#ff0000"}
  blue: {size: [32, 32], fill: "#0000ff"}
  dot: {size: [8, 8], fill: "#00ff00"}
atoms:
  - {id: sign, x: 0, y: 31, icon: red, plane: 2}
  - {id: first, screen_loc: "1,1", plane: 2, icon: dot, appearance_flags: PLANE_MASTER, alpha: 0}
  - {id: second, screen_loc: "1,1", plane: 2, appearance_flags: PLANE_MASTER, color: "#808080", overlays: [{id: logo, icon: dot}]}
  - {id: old, x: 64, y: 63, icon: red, render_target: "*tv"}
  - {id: new, x: 64, y: 63, icon: blue, render_target: "*tv"}
  - {id: screen1, x: 32, y: 31, render_source: "*tv"}
  - {id: lid, x: 64, y: 31, icon: red, layer: 4}
