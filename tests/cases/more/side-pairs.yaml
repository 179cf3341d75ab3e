# The pair rules of a side map, one at a time.
#? why a --against b => {"later": "b", "rule": "tie"}
#? why a --against b --set a.layer=4 => {"later": "a", "rule": "layer"}
#? why a --against b --set a.y=64 => {"later": "a", "rule": "position"}
#? why a --against b --set a.y=64 --set b.layer=4 => {"later": "b", "rule": "layer"}
#? why a --against b --set a.x=33 => {"later": "a", "rule": "position"}
#? why a --against b --set a.pixel_x=0.5 => {"later": "a", "rule": "position"}
#? why a --against b --set a.pixel_w=4 --set a.pixel_z=-4 => {"later": "b", "rule": "tie"}
#? why a --against b --set b.pixel_y=32 --set b.pixel_z=-32 --set b.layer=9 => {"later": "a", "rule": "position"}
#? why a --against b --set b.pixel_y=31 --set b.pixel_z=-32 --set b.layer=9 => {"later": "b", "rule": "layer"}
#? why a --against b --set b.pixel_y=32 --set b.pixel_z=-32 --set b.layer=TOPDOWN_LAYER+1 => {"later": "b", "rule": "sub-plane"}
#? why a --against b --set b.pixel_y=32 --set b.pixel_z=-32 --set b.layer=TOPDOWN_LAYER+2 --set a.layer=TOPDOWN_LAYER+1 => {"later": "b", "rule": "layer"}
#? why a --against b --set a.velocity=[1,0] => {"later": "b", "rule": "tie"}
#? why a --against b --set a.velocity=[1,0] --set map.format=topdown => {"later": "a", "rule": "micro-layer"}
#? why a --against b --set b.y=55 --set b.layer=9 --set a.bounds=[32,8] => {"later": "a", "rule": "position"}
#? why a --against b --set a.priority=9 --set b.priority=8 => {"later": "a", "rule": "priority"}
#? why hat --against b --set a.y=70 => {"later": "hat", "rule": "position"}
#? why hat --against a --set hat.pixel_y=20 => {"later": "a", "rule": "position"}
#? why hat --against a --set hat.pixel_y=0 --set hat.pixel_z=20 => {"later": "hat", "rule": "list-order"}
#? check => exit 1 {"findings": {"has": [{"id": "a", "cause": "tie", "by": "b"}]}}
#? why a --set a.layer=4 --set b.pixel_y=-32 --set b.pixel_z=32 => {"fixes": {"has": [{"set": ["b.pixel_y=0", "b.pixel_z=0"], "verdict": "visible"}]}}
screen: {width: 96, height: 96}
map: {format: side}
icons:
  red: {size: [32, 32], fill: "#ff0000"}
  blue: {size: [32, 32], fill: "#0000ff"}
  dot: {size: [8, 8], fill: "#00ff00"}
atoms:
  - {id: a, x: 32, y: 63, icon: red, overlays: [{id: hat, icon: dot, pixel_y: 4}]}
  - {id: b, x: 32, y: 63, icon: blue}
