# Floating sprites sort next to the icon, and use the first fixed layer between them and it.
#? list => {"sprites": ["u2", "w2", "w1", "u3", "u1", "hero", "o3", "o2", "i2", "v2", "o1", "i1", "v1"]}
#? trace => {"resolved": {"has": [{"id": "u3", "var": "layer", "value": 3, "from": "hero", "skipped": ["u1"], "disputed": false}, {"id": "v2", "var": "layer", "value": 3, "skipped": []}]}}
screen: {width: 64, height: 64}
icons:
  red: {size: [32, 32], fill: "#ff0000"}
  blue: {size: [32, 32], fill: "#0000ff"}
  dot: {size: [8, 8], fill: "#00ff00"}
atoms:
  - id: hero
    x: 0
    y: 31
    icon: red
    underlays:
      - {id: u1, icon: dot, layer: -1}
      - {id: u2, icon: dot, layer: 1}
      - {id: u3, icon: dot, layer: -2}
    overlays:
      - {id: o1, icon: dot, layer: 7}
      - {id: o2, icon: dot, layer: -1}
      - {id: o3, icon: dot, layer: -2}
    images:
      - {id: i1, icon: dot, layer: 8}
      - {id: i2, icon: dot}
    vis_contents:
      - {id: v1, icon: dot, layer: 9}
      - {id: v2, icon: dot, layer: -1}
      - {id: w1, icon: dot, layer: -1, vis_flags: VIS_UNDERLAY}
      - {id: w2, icon: dot, layer: 2, vis_flags: VIS_UNDERLAY}
