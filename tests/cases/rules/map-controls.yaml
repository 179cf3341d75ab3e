# A secondary map control is a screen of its own.
#? why preview => {"verdict": "hidden", "causes": [{"cause": "covered", "by": "static"}]}
#? why hat => {"verdict": "visible"}
#? why floor --set screen.control=cam => {"verdict": "visible"}
#? pixel 4,28 => {"color": "#808080ff"}
#? pixel 4,28 --set screen.control=cam => {"color": "#0000ffff"}
frames: 1
screen: {width: 64, height: 32}
atoms:
  - {id: floor, tile: [1, 1], icon: {fill: gray}}
  - {id: preview, screen_loc: "cam:1,1", icon: {fill: red}}
  - {id: static, screen_loc: "cam:1,1", layer: 4, icon: {fill: blue}}
  - {id: doll, screen_loc: "cam:2,1", vis_contents: [{id: hat, icon: {fill: lime}}]}
