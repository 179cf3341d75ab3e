# A sprite avoids darkening above the lighting plane, but not on it.
#? why crate => {"causes": [{"cause": "darkened", "by": "lighting"}], "fixes": {"has": [{"set": ["crate.plane=16"]}]}}
screen: {width: 32, height: 32}
atoms:
  - {id: crate, x: 0, y: 31, icon: {size: [8, 8], fill: red}}
  - {id: dark, x: 0, y: 31, icon: {size: [32, 32], fill: black}, plane: 15, layer: 1}
  - {id: lighting, screen_loc: "1,1", plane: 15, appearance_flags: PLANE_MASTER, blend_mode: BLEND_MULTIPLY}
