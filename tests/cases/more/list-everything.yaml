# `list` omits sprites with nothing to draw, unless --all is given.
#? list => {"sprites": [{"id": "holder:overlay1", "atom": "holder", "plane": 0, "layer": 3.6, "priority": null, "group": null, "verdict": "visible"}, {"id": "badge", "atom": "holder"}, {"id": "pet", "atom": "pet"}, {"id": "collar", "atom": "pet"}]}
#? list --all => {"sprites": {"has": [{"id": "holder", "cause": "no-icon", "verdict": "visible"}, {"id": "badge", "cause": null}, {"id": "ghost", "cause": "invisible", "verdict": "hidden"}]}}
#? why ghost => {"total": 0, "causes": [{"cause": "invisible", "by": "ghost", "origin": "list-everything.yaml:18"}]}
#? why ghost --set viewer.see_invisible=50 => {"verdict": "visible"}
screen: {width: 64, height: 64}
icons:
  red: {size: [32, 32], fill: "#ff0000"}
  dot: {size: [8, 8], fill: "#00ff00"}
atoms:
  - id: holder
    x: 0
    y: 31
    layer: 3.6
    overlays: [{icon: dot}]
    images: [{id: badge, icon: dot, pixel_x: 10}]
    vis_contents: [{id: pet, icon: dot, pixel_x: 20, layer: 4, overlays: [{id: collar, icon: dot}]}]
  - {id: ghost, x: 32, y: 31, icon: red, layer: 5, invisibility: 50}
