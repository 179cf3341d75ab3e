# NO_STEPS disables gliding, and icon_w moves an icon but not its overlays.
#? pixel 36,28 --frame 1 => {"color": "#00ff00ff"}
#? pixel 68,28 => {"color": "#ff0000ff"}
#? pixel 100,28 => {"color": "#0000ffff"}
frames: 20
screen: {width: 128, height: 32}
atoms:
  - {id: frog, tile: [1, 1], icon: {size: 8, fill: lime}, glide_size: 1, animate_movement: NO_STEPS}
  - {tile: [4, 1], icon: {size: 8, fill: red}, icon_w: 32, overlays: [{icon: {size: 8, fill: blue}}]}
events:
  - {frame: 1, set: {frog: {tile: [2, 1]}}}
