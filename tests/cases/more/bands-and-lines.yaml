# Bands, control lines, the camera and Sierra's order.
#? list --set a.y=47 => {"sprites": {"has": [{"id": "a", "priority": 4}]}}
#? list --set a.y=48 => {"sprites": {"has": [{"id": "a", "priority": 5}]}}
#? list --set a.y=59.9 => {"sprites": {"has": [{"id": "a", "priority": 5}]}}
#? list --set a.y=200 => {"sprites": {"has": [{"id": "a", "priority": 14}]}}
#? list --set a.y=-20 => {"sprites": {"has": [{"id": "a", "priority": 4}]}}
#? list --set a.pixel_y=50 => {"sprites": {"has": [{"id": "a", "priority": 7}]}}
#? why a --set a.x=40 => {"shown": 0, "causes": [{"cause": "priority", "by": "picture", "pixels": 56}, {"cause": "priority", "by": "picture", "borrowed": true, "pixels": 8}]}
#? pixel 41,76 --set a.x=40 --set a.priority=13 => {"priority": 1, "color": "#00ff00ff"}
#? pixel 41,77 --set a.x=40 --set a.priority=13 => {"priority": 13}
#? pixel 1,1 => {"priority": 4, "color": "#000000ff", "history": []}
#? pixel 1,1 --set screen.camera=[40,60] => {"priority": 12, "color": "#aa5500ff"}
#? why a --set a.x=40 --set screen.camera=[30,50] => {"shown": 0}
#? why a --against b => {"later": "b", "rule": "number"}
#? why a --against b --set map.depth_order=sierra => {"later": "a", "rule": "baseline"}
#? why a --against b --set map.depth_order=sierra --set b.y=80 => {"later": "b", "rule": "number"}
#? why a --against b --set map.depth_order=sierra --set b.priority=8 => {"later": "b", "rule": "baseline"}
#? why a --set a.x=40 --set a.priority=15 => {"verdict": "visible"}
#? why a --set a.priority=0 => {"verdict": "hidden"}
#? why a --set a.x=40 --set a.priority=null => {"verdict": "visible"}
screen: {width: 160, height: 168}
picture:
  shapes:
    - {rect: [40, 60, 50, 120], color: "#aa5500", priority: 12}
    - {rect: [0, 76, 160, 77], priority: 1}
icons:
  red: {size: [32, 32], fill: "#ff0000"}
  blue: {size: [32, 32], fill: "#0000ff"}
  dot: {size: [8, 8], fill: "#00ff00"}
atoms:
  - {id: a, x: 10, y: 80, icon: dot, priority: auto}
  - {id: b, x: 12, y: 78, icon: dot, priority: auto}
