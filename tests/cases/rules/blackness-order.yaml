# Black tiles cover all of plane 0 except the HUD, and are cited at the viewer's sight.
#? why bird => {"verdict": "hidden", "causes": [{"cause": "covered", "by": "blackness"}]}
#? why button => {"verdict": "visible"}
#? why bird --set map.rules=generic => {"causes": [{"cause": "out-of-sight"}]}
#? check => {"findings": []}
#? pixel 90,2 => {"color": "#000000ff"}
frames: 1
screen: {width: 96, height: 32, background: white}
viewer: {eye: [1, 1], sight: SEE_PIXELS}
atoms:
  - {id: wall, tile: [2, 1], opacity: 1}
  - {id: bird, tile: [3, 1], layer: EFFECTS_LAYER+5, icon: {size: 8, fill: red}}
  - {id: button, screen_loc: "3:16,1", layer: 0, icon: {size: 8, fill: lime}}
