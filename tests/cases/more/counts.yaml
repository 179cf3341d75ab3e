# What total, shown and pixels count.
#? why wide => {"total": 4096, "shown": 4096}
#? why flat => {"verdict": "hidden", "total": 64, "shown": 0, "causes": [{"cause": "transform", "by": "flat", "pixels": 64}]}
#? why edge => {"verdict": "partial", "total": 1024, "shown": 256, "causes": [{"cause": "off-screen", "pixels": 512}, {"cause": "covered", "by": "lid", "pixels": 256}]}
#? why lid => {"covers": [{"id": "edge", "pixels": 256}]}
#? why edge --set edge.alpha=0 => {"shown": 0, "causes": [{"cause": "alpha", "by": "edge", "pixels": 1024}, {"cause": "off-screen", "pixels": 512}, {"cause": "covered", "pixels": 256}]}
#? why edge --set lid.alpha=254 => {"shown": 512, "causes": [{"cause": "off-screen"}], "notes": {"has": [{"note": "dimmed"}]}}
#? why edge --set lid.blend_mode=BLEND_ADD => {"shown": 512}
#? why edge --set lid.blend_mode=BLEND_INSET_OVERLAY => {"shown": 256, "causes": {"has": [{"cause": "covered", "by": "lid"}]}}
#? why edge --set lid.blend_mode=BLEND_MULTIPLY => {"shown": 256, "causes": {"has": [{"cause": "darkened", "by": "lid", "pixels": 256}]}}
#? why edge --set lid.blend_mode=BLEND_SUBTRACT --set lid.icon=red => {"shown": 256, "causes": {"has": [{"cause": "darkened", "by": "lid", "pixels": 256}]}}
#? why edge --set lid.blend_mode=BLEND_SUBTRACT => {"shown": 512}
#? why pair => {"verdict": "visible", "total": 1088, "shown": 1088}
#? why pair --set far.shown=false => {"verdict": "visible", "total": 1024}
#? why pair:icon => {"verdict": "partial", "total": 1024, "shown": 960, "causes": [{"cause": "covered", "by": "near", "rule": "list-order"}]}
#? why pair --set pair.icon=null => {"verdict": "visible", "total": 128}
#? why pair:icon --set pair.icon=null => {"verdict": "hidden", "total": 0, "causes": [{"cause": "no-icon"}]}
#? why pair --set pair.invisibility=101 --set viewer.see_invisible=101 => {"total": 0, "causes": [{"cause": "invisible", "by": "pair"}]}
#? why near --set pair.invisibility=1 => {"total": 0, "causes": [{"cause": "invisible", "by": "pair"}]}
#? why pair --set pair.transform=[0,0,0,0,0,0] => {"total": 1088, "shown": 0, "causes": [{"cause": "transform", "by": "pair", "pixels": 1088}]}
#? why pair --set pair.transform=[0,0,0,0,0,0] --set pair.appearance_flags=KEEP_TOGETHER => {"total": 1088, "shown": 0, "causes": [{"cause": "transform", "by": "pair", "pixels": 1088}]}
#? why near --set pair.alpha=0 --set near.alpha=0 => {"causes": [{"cause": "alpha", "pixels": 64}, {"cause": "alpha", "pixels": 64}]}
#? why near --set pair.color=#ffffff00 => {"causes": [{"cause": "alpha", "by": "pair"}]}
#? why near --set pair.color=#000 => {"verdict": "visible", "notes": {"has": [{"note": "tinted"}]}}
screen: {width: 200, height: 128}
icons:
  red: {size: [32, 32], fill: "#ff0000"}
  blue: {size: [32, 32], fill: "#0000ff"}
  dot: {size: [8, 8], fill: "#00ff00"}
atoms:
  - {id: wide, x: 16, y: 47, icon: red, transform: [2, 0, 0, 0, 2, 0], appearance_flags: PIXEL_SCALE}
  - {id: flat, x: 70, y: 7, icon: dot, transform: [1, 0, 0, 0, 0, 0]}
  - {id: edge, x: -16, y: 127, icon: red}
  - {id: lid, x: -24, y: 127, icon: blue, layer: 4}
  - {id: pair, x: 100, y: 63, icon: red, overlays: [{id: near, icon: dot}, {id: far, icon: dot, pixel_x: 40}]}
