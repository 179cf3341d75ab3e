# A named state is cut from the bottom left, and its own name is a thumbnail.
#? why corner => {"total": 64}
#? why thumbnail => {"total": 1024}
#? why beyond => {"causes": [{"cause": "missing-state"}]}
frames: 1
screen: {width: 96, height: 32}
map: {tiled_icons: true}
icons: {door: {states: {open: {size: 40, fill: red}}}}
atoms:
  - {id: corner, tile: [1, 1], icon: door, icon_state: "open 1,1"}
  - {id: thumbnail, tile: [2, 1], icon: door, icon_state: open}
  - {id: beyond, tile: [3, 1], icon: door, icon_state: "open 2,0"}
