# The reasons that a sprite can be seen.
#? why coin => {"notes": {"has": [{"note": "in-sight"}, {"note": "opacity-ignored", "by": "curtain"}]}}
#? why statue => {"notes": {"has": [{"note": "in-sight", "text": "Its tile 5,1 is out of sight, but its picture reaches tile 4,1, which is in sight, and it (why-it-is-visible.yaml:11) has no TILE_BOUND."}]}}
#? why statue --set statue.appearance_flags=TILE_BOUND => {"verdict": "hidden"}
screen: {width: 160, height: 32}
viewer: {eye: [1, 1]}
atoms:
  - {id: rail, tile: [2, 1], vis_contents: [{id: curtain, icon: {fill: red}, opacity: 1}]}
  - {id: coin, tile: [3, 1], icon: {size: 8, fill: yellow}}
  - {id: wall, tile: [4, 1], icon: {fill: gray}, opacity: 1}
  - {id: statue, tile: [5, 1], layer: 4, pixel_x: -8, icon: {fill: white}}
