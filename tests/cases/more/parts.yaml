# An explanation has a verdict for each descendant, which other descendants can occlude.
#? why hero => {"verdict": "visible", "parts": [{"id": "shirt", "verdict": "hidden", "cause": "covered"}, {"id": "coat", "verdict": "partial"}, {"id": "coat:overlay1", "verdict": "hidden", "cause": "alpha"}]}
#? why shirt => {"causes": [{"cause": "covered", "by": "coat", "rule": "list-order", "pixels": 64}]}
#? why hero:overlay2:overlay1 => {"id": "coat:overlay1", "notes": {"has": [{"note": "fallback-state"}]}}
#? why hero:icon => {"id": "hero:icon", "verdict": "partial", "shown": 960, "parts": []}
screen: {width: 64, height: 64}
icons:
  red: {size: [32, 32], fill: "#ff0000"}
  dot: {size: [8, 8], fill: "#00ff00"}
atoms:
  - id: hero
    x: 0
    y: 31
    icon: red
    overlays:
      - {id: shirt, icon: dot}
      - {id: coat, icon: dot, overlays: [{icon: dot, icon_state: none, pixel_x: 10, alpha: 0}]}
