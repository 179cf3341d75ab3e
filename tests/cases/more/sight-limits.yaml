# The view's range, walls and the sight flags.
#? why far => {"causes": [{"cause": "out-of-sight"}]}
#? why rim => {"verdict": "visible"}
#? why far --set viewer.view=6 => {"verdict": "visible"}
#? why far --set viewer.view=13x3 => {"verdict": "visible"}
#? why far --set far.pixel_x=-4 => {"verdict": "visible"}
#? why far --set far.pixel_x=-4 --set far.appearance_flags=TILE_BOUND => {"causes": [{"cause": "out-of-sight"}]}
#? why rim --set wall.opacity=1 => {"causes": [{"cause": "out-of-sight", "by": "wall"}]}
#? why rim --set wall.opacity=1 --set viewer.sight=SEE_THRU => {"verdict": "visible"}
#? why rim --set wall.opacity=1 --set viewer.sight=SEE_OBJS => {"verdict": "visible"}
#? why rim --set wall.opacity=1 --set wall.invisibility=50 => {"causes": [{"cause": "out-of-sight", "by": "wall"}]}
#? why rim --set wall.opacity=1 --set viewer.eye=null => {"verdict": "visible"}
#? why rim --set guard.opacity=1 => {"verdict": "visible"}
#? why rim --set viewer.sight=BLIND => {"causes": [{"cause": "out-of-sight"}]}
#? why hud --set viewer.sight=BLIND => {"verdict": "visible"}
#? why far --eye 7,1 => {"verdict": "visible"}
#? pixel 2,28 --set viewer.color=#008000 => {"color": "#008000ff"}
#? pixel 2,28 --set viewer.color=#008000 --set guard.appearance_flags=NO_CLIENT_COLOR => {"color": "#00ff00ff"}
#? check => {"findings": []}
screen: {width: 256, height: 32}
viewer: {eye: guard}
icons:
  red: {size: [32, 32], fill: "#ff0000"}
  blue: {size: [32, 32], fill: "#0000ff"}
  dot: {size: [8, 8], fill: "#00ff00"}
atoms:
  - {id: guard, tile: [1, 1], icon: dot}
  - {id: wall, tile: [3, 1], icon: red}
  - {id: rim, tile: [6, 1], icon: dot}
  - {id: far, tile: [7, 1], icon: dot}
  - {id: hud, screen_loc: "8,1", icon: dot}
