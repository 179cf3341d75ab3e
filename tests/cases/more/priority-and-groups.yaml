# A group is tested once, after its colour and masks; a master's members are tested singly.
#? why low => {"verdict": "hidden", "causes": [{"cause": "priority", "by": "high", "pixels": 1024}]}
#? why low --set high.alpha=0 => {"verdict": "visible"}
#? why low --set high.alpha=1 => {"verdict": "hidden"}
#? why low --set high.priority=null => {"verdict": "visible"}
#? why low --set "high.render_target=*x" => {"verdict": "visible"}
#? why low --set high.render_target=x => {"verdict": "hidden"}
#? why low --set "high.filters=[{type: alpha, icon: dot, flags: MASK_INVERSE}]" => {"shown": 64, "causes": [{"cause": "priority", "by": "high", "pixels": 960}]}
#? why low --set high.appearance_flags=0 => {"causes": [{"cause": "priority", "by": "skin"}]}
#? why low --set master.plane=0 => {"causes": [{"cause": "priority", "by": "high"}]}
#? why low --set master.plane=0 --set master.alpha=0 => {"causes": {"has": [{"cause": "priority", "by": "high"}, {"cause": "alpha", "by": "master"}]}}
#? why skin --set high.x=40 => {"shown": 768, "causes": [{"cause": "priority", "by": "picture", "pixels": 256}]}
#? pixel 2,2 => {"priority": 10, "color": "#ff0000ff", "history": [{"id": "skin", "drawn": true}, {"id": "low", "drawn": false, "cause": "priority"}]}
#? pixel 2,2 --set high.alpha=0 => {"priority": 6, "color": "#0000ffff"}
#? list => {"sprites": [{"id": "skin", "priority": 10}, {"id": "low", "priority": 6}]}
#? why low --set low.layer=3 => {"causes": [{"cause": "covered", "by": "high", "rule": "priority"}]}
#? why low --set low.layer=3 --set low.priority=null => {"causes": [{"cause": "covered", "by": "high", "rule": "priority"}]}
#? why high --set low.layer=3 --set low.priority=10 => {"causes": [{"cause": "covered", "by": "low", "rule": "number"}]}
#? why low --set low.layer=3 --set low.priority=10 --set high.number=5 => {"causes": [{"cause": "covered", "rule": "number"}]}
#? why high --set low.layer=3 --set low.priority=10 --set high.number=1 => {"causes": [{"cause": "covered", "rule": "tie"}]}
#? why low --set high.priority=null --set low.priority=3 => {"causes": [{"cause": "priority", "by": "picture"}]}
#? why low --set low.priority=16 => exit 2 /priority/
screen: {width: 96, height: 64}
picture:
  shapes: [{rect: [64, 0, 96, 64], priority: 12}]
icons:
  red: {size: [32, 32], fill: "#ff0000"}
  blue: {size: [32, 32], fill: "#0000ff"}
  dot: {size: [8, 8], fill: "#00ff00"}
atoms:
  - {id: high, x: 0, y: 31, priority: 10, appearance_flags: KEEP_TOGETHER, overlays: [{id: skin, icon: red}]}
  - {id: low, x: 0, y: 31, icon: blue, priority: 6, layer: 4}
  - {id: master, screen_loc: "1,1", plane: 9, appearance_flags: PLANE_MASTER}
