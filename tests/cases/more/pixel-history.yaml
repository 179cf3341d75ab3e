# A pixel's history includes rejected writes as well as drawn ones.
#? pixel 6,28 => {"color": "#807f00ff", "priority": 9, "history": [{"id": "pen", "drawn": true, "cause": null, "after": "#00ff00ff"}, {"id": "glass", "drawn": true, "after": "#807f00ff"}]}
#? pixel 2,28 => {"priority": 12, "history": [{"id": "pen", "drawn": false, "cause": "priority", "after": "#000000ff"}, "glass"]}
#? pixel 63,63 => {"color": "#000000ff", "priority": 4, "history": []}
#? pixel 64,0 => exit 2 /off the screen/
screen: {width: 64, height: 64}
icons:
  red: {size: [32, 32], fill: "#ff0000"}
  dot: {size: [8, 8], fill: "#00ff00"}
picture: {shapes: [{rect: [0, 0, 4, 64], priority: 12}]}
atoms:
  - {id: pen, x: 0, y: 31, icon: dot, priority: 9}
  - {id: glass, x: 0, y: 31, icon: red, layer: 4, alpha: 128}
