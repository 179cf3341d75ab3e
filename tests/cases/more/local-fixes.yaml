# A fix changes the subject, and neither hides its owner nor reorders a relay.
#? why pen => {"fixes": {"lacks": [{"set": ["relay.plane=0"]}, {"set": ["relay.plane=-1"]}]}}
#? why shadow => {"fixes": {"lacks": [{"verdict": "visible"}], "has": [{"set": ["hat.layer=0.9"]}]}}
screen: {width: 64, height: 32}
atoms:
  - {id: pen, tile: [1, 1], icon: {size: 8, fill: red}}
  - {id: roof, tile: [1, 1], plane: 1, icon: {fill: gray}}
  - {screen_loc: "1,1", plane: 1, appearance_flags: PLANE_MASTER, render_target: "*roofs"}
  - {id: relay, screen_loc: "1,1", plane: 5, render_source: "*roofs"}
  - {id: hero, tile: [2, 1], layer: 4, icon: {size: 8, fill: teal}, underlays: [{id: shadow, layer: 1, icon: {size: 16, fill: navy}}]}
  - {id: hat, tile: [2, 1], layer: 5, pixel_y: 8, icon: {size: [16, 8], fill: white}}
