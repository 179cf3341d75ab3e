# From south, northeast is nearer to east. From east, northwest is nearer to north, which overlays inherit.
#? pixel 4,28 --frame 1 => {"color": "#0000ffff"}
#? pixel 4,28 --frame 2 => {"color": "#00ff00ff"}
#? pixel 20,28 --frame 3 => {"color": "#00ff00ff"}
frames: 20
screen: {width: 32, height: 32}
icons:
  arrow: {size: 8, dirs: {south: {fill: red}, north: {fill: lime}, east: {fill: blue}, west: {fill: white}}}
atoms:
  - {id: hero, tile: [1, 1], icon: arrow, overlays: [{icon: arrow, pixel_x: 16}]}
events:
  - {frame: 1, set: {hero: {dir: NORTHEAST}}}
  - {frame: 2, set: {hero: {dir: NORTHWEST}}}
  - {frame: 3, set: {hero: {layer: 4}}}
