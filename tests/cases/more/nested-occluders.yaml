# `by` is the outermost group that excludes the subject; `via` is the subject's group whose key decided.
#? why gem => {"causes": [{"cause": "covered", "by": "cart", "rule": "layer", "via": "box"}]}
#? why gem --set cart.layer=1 => {"verdict": "visible"}
#? why gem --set cart.layer=1 --set lid.pixel_x=0 => {"causes": [{"by": "lid", "rule": "layer", "via": "pouch"}], "notes": [{"note": "disputed"}]}
#? why gem --set wheel.appearance_flags=KEEP_TOGETHER|KEEP_APART => {"causes": [{"by": "wheel", "rule": "layer", "via": "box"}]}
#? why gem --set spoke.appearance_flags=KEEP_APART => {"causes": [{"by": "cart"}]}
#? why gem --set spoke.plane=2 => {"causes": [{"by": "spoke", "rule": "plane"}]}
#? why gem --set gem.plane=1 => {"verdict": "visible"}
#? groups --set gem.plane=1 => {"groups": {"has": [{"owner": "box", "parent": null, "members": ["box", "pouch", "lid"], "escaped": [{"id": "gem", "reason": "plane"}]}, {"owner": "pouch", "parent": "box", "members": ["pouch"], "escaped": [{"id": "gem", "reason": "plane"}]}]}}
#? groups --set gem.appearance_flags=KEEP_APART => {"groups": {"has": [{"owner": "box", "members": ["box", "pouch", "gem", "lid"], "escaped": []}, {"owner": "pouch", "escaped": [{"id": "gem", "reason": "keep-apart"}]}]}}
#? why gem --set cart.layer=1 --set box.alpha=0 --set gem.appearance_flags=RESET_ALPHA => {"causes": [{"cause": "alpha", "by": "box"}]}
#? why gem --set cart.layer=1 --set pouch.alpha=0 --set gem.appearance_flags=KEEP_APART|RESET_ALPHA => {"verdict": "visible"}
#? why gem --set cart.layer=1 --set pouch.alpha=0 --set gem.appearance_flags=KEEP_APART => {"causes": [{"cause": "alpha", "by": "pouch"}]}
#? why gem --set cart.layer=1 --set box.alpha=0 --set gem.plane=1 => {"causes": [{"cause": "alpha", "by": "box"}]}
#? why gem --set cart.layer=1 --set box.alpha=0 --set pouch.appearance_flags=KEEP_TOGETHER|RESET_ALPHA --set gem.plane=1 => {"verdict": "visible"}
#? why gem --set cart.alpha=200 => {"verdict": "visible"}
#? why gem --set "cart.filters=[{type: alpha, icon: red, flags: MASK_INVERSE}]" => {"verdict": "visible"}
#? list => {"sprites": [{"id": "gem", "group": "pouch", "atom": "box", "layer": 10}, {"id": "lid", "group": "box"}, {"id": "spoke", "group": "wheel", "layer": 4}]}
#? pixel 2,28 => {"color": "#0000ffff", "history": [{"id": "gem", "drawn": true}, {"id": "spoke", "drawn": true, "after": "#0000ffff"}]}
#? check => exit 1 {"findings": [{"id": "pouch", "cause": "covered", "by": "cart"}]}
screen: {width: 96, height: 64}
icons:
  red: {size: [32, 32], fill: "#ff0000"}
  blue: {size: [32, 32], fill: "#0000ff"}
  dot: {size: [8, 8], fill: "#00ff00"}
atoms:
  - id: box
    x: 0
    y: 31
    appearance_flags: KEEP_TOGETHER
    overlays:
      - {id: pouch, layer: -2, appearance_flags: KEEP_TOGETHER, overlays: [{id: gem, icon: dot, layer: 10}]}
      - {id: lid, icon: red, pixel_x: 40}
  - id: cart
    x: 0
    y: 31
    layer: 4
    appearance_flags: KEEP_TOGETHER
    overlays: [{id: wheel, appearance_flags: KEEP_TOGETHER, overlays: [{id: spoke, icon: blue}]}]
