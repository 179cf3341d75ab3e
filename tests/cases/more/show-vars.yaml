# Values are as declared, and each reports its origin.
#? show hero => {"vars": {"layer": {"value": 3.6, "origin": "show-vars.yaml:15"}, "plane": {"value": 0, "origin": "default"}, "icon": {"value": "red"}, "icon_state": {"value": null}, "x": {"value": 1.5}}}
#? show hat => {"vars": {"layer": {"value": -1, "origin": "default"}}}
#? show hero --frame 3 => {"vars": {"alpha": {"value": 100, "origin": "show-vars.yaml:18"}}}
#? show hero --set hero.layer=7 => {"vars": {"layer": {"value": 7, "origin": "--set"}}}
screen: {width: 64, height: 64}
icons:
  red: {size: [32, 32], fill: "#ff0000"}
  dot: {size: [8, 8], fill: "#00ff00"}
atoms:
  - id: hero
    x: 1.5
    y: 31
    icon: red
    layer: MOB_LAYER-0.4
    overlays: [{id: hat, icon: dot}]
events:
  - {frame: 3, set: {hero: {alpha: 100}}}
