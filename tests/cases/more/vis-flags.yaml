# Each VIS_INHERIT bit, images, and the precedence of causes that cull an appearance.
#? why pet => {"causes": [{"cause": "covered", "by": "owner", "rule": "layer"}]}
#? why pet --set pet.vis_flags=VIS_INHERIT_LAYER => {"verdict": "visible"}
#? why pet --set pet.vis_flags=VIS_INHERIT_LAYER|VIS_UNDERLAY => {"causes": [{"by": "owner", "rule": "list-order"}]}
#? why pet --set pet.vis_flags=VIS_INHERIT_ICON => {"total": 1024}
#? why pet --set pet.plane=-3 --set pet.layer=9 --set pet.vis_flags=VIS_INHERIT_PLANE => {"verdict": "visible"}
#? why pet --set pet.vis_flags=VIS_HIDE --set pet.invisibility=5 => {"causes": [{"cause": "invisible"}]}
#? why pet --set pet.vis_flags=VIS_HIDE => {"causes": [{"cause": "vis-hide"}]}
#? why owner --set owner.vis_flags=VIS_HIDE => {"verdict": "visible"}
#? why mask => {"causes": [{"cause": "other-viewer"}]}
#? why scarf --set mask.shown=true => {"causes": [{"cause": "overridden", "by": "mask"}]}
#? why owner --set mask.shown=true => {"verdict": "visible", "total": 128}
#? why pet --set mask.shown=true => {"verdict": "visible"}
#? why owner:icon --set mask.shown=true => {"causes": [{"cause": "overridden", "by": "mask"}]}
#? why mask --set mask.shown=true --set owner.alpha=0 => {"causes": [{"cause": "alpha", "by": "owner"}]}
#? why scarf --set mask.shown=true --set mask.invisibility=9 => {"causes": [{"cause": "overridden"}]}
#? why owner:vis1 => {"id": "pet"}
#? why owner:overlay1:underlay1 => {"verdict": "hidden", "causes": [{"cause": "no-icon"}]}
#? why owner:overlay2 => exit 2 /overlay2/
#? why pet --set owner.plane=FLOAT_PLANE+2 --set pet.plane=FLOAT_PLANE-1 => {"causes": [{"rule": "plane"}]}
#? list --set owner.plane=FLOAT_PLANE+2 --set pet.plane=FLOAT_PLANE-1 => {"sprites": [{"id": "pet", "plane": 1, "atom": "pet"}, {"id": "owner", "plane": 2}, "scarf"]}
#? list --set owner.layer=-1 => {"sprites": [{"id": "owner", "layer": 0}, {"id": "scarf", "layer": 0}, "pet"]}
#? check => exit 1 {"findings": [{"id": "pet", "cause": "covered", "by": "owner"}]}
screen: {width: 64, height: 64}
icons:
  red: {size: [32, 32], fill: "#ff0000"}
  blue: {size: [32, 32], fill: "#0000ff"}
  dot: {size: [8, 8], fill: "#00ff00"}
atoms:
  - id: owner
    x: 0
    y: 31
    icon: red
    layer: 4
    overlays: [{id: scarf, icon: dot, pixel_y: 16, underlays: [{}]}]
    images: [{id: mask, icon: dot, override: true, shown: false, pixel_x: 16}]
    vis_contents: [pet]
  - {id: pet, icon: dot}
