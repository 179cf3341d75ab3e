# The border has negative coordinates, and SCREEN_ and edge keywords are relative to it.
#? pixel -30,90 => {"color": "#00ff00ff", "history": ["corner"]}
#? pixel -30,2 => {"color": "#0000ffff"}
#? pixel 97,0 => exit 2 /off the screen/
#? why bound => {"verdict": "partial", "shown": 1024}
#? why percent => {"verdict": "hidden", "causes": [{"cause": "off-screen"}]}
#? why parallax => {"verdict": "hidden", "causes": [{"cause": "off-screen"}]}
#? why distant => {"verdict": "hidden", "causes": [{"cause": "off-screen"}]}
#? why bound --set bound.appearance_flags=0 => {"verdict": "visible"}
#? why side --set map.rules=generic => {"verdict": "hidden", "causes": [{"cause": "off-screen"}]}
frames: 1
screen: {width: 96, height: 96}
atoms:
  - {id: side, screen_loc: "0,2", icon: {fill: red}}
  - {id: corner, screen_loc: SCREEN_SOUTHWEST, icon: {fill: lime}}
  - {id: edge, screen_loc: TOPLEFT, icon: {size: 8, fill: blue}}
  - {id: bound, screen_loc: NORTHEAST, icon: {size: 64, fill: gray}, appearance_flags: TILE_BOUND}
  - {id: percent, screen_loc: "400%,1", icon: {fill: gray}}
  - {id: parallax, screen_loc: "2,1:-192", icon: {fill: gray}}
  - {id: distant, screen_loc: "500,1", icon: {fill: gray}}
