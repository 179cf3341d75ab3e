# The viewer's offsets and dir move the map but not the HUD, and the offsets and color can be animated.
#? pixel 68,60 => {"color": "#00ff00ff"}
#? pixel 36,60 --set viewer.pixel_x=32 => {"color": "#00ff00ff"}
#? pixel 68,92 --set viewer.pixel_z=32 => {"color": "#00ff00ff"}
#? pixel 4,60 --set viewer.dir=SOUTH => {"color": "#00ff00ff"}
#? pixel 36,28 --set viewer.dir=EAST => {"color": "#00ff00ff"}
#? pixel 36,92 --set viewer.dir=WEST => {"color": "#00ff00ff"}
#? pixel 4,92 --set viewer.dir=SOUTH --set viewer.pixel_x=32 => {"color": "#ff0000ff"}
#? pixel 52,60 --frame 15 => {"color": "#008000ff"}
#? pixel 68,60 --frame 17 => {"history": ["coin"]}
frames: 20
screen: {width: 96, height: 96}
atoms:
  - {id: coin, tile: [3, 2], icon: {size: 8, fill: lime}}
  - {id: button, screen_loc: "1,1", icon: {size: 8, fill: red}}
events:
  - {frame: 10, animate: {id: viewer, time: 10, to: {pixel_x: 32, color: black}}}
  - {frame: 17, set: {viewer: {pixel_x: 0}}}
