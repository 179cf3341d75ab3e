# Every form of screen_loc. The screen is five tiles by three.
#? pixel 64,63 --set h.screen_loc=CENTER => {"history": ["h"]}
#? pixel 64,63 --set h.screen_loc=CENTER,CENTER => {"history": ["h"]}
#? pixel 128,31 --set h.screen_loc=NORTHEAST => {"history": ["h"]}
#? pixel 128,31 --set h.screen_loc=NORTH,EAST => {"history": ["h"]}
#? pixel 100,65 --set h.screen_loc=EAST-1:4,SOUTH+1:-2 => {"history": ["h"]}
#? pixel 99,65 --set h.screen_loc=EAST-1:4,SOUTH+1:-2 => {"history": []}
#? pixel 16,95 --set h.screen_loc=1.5,1 => {"history": ["h"]}
#? pixel 152,0 --set h.screen_loc=RIGHT,TOP => {"history": ["h"]}
#? pixel 0,95 --set h.screen_loc=LEFT,BOTTOM => {"history": ["h"]}
#? pixel 0,95 --set h.screen_loc=SCREEN_WEST,SCREEN_SOUTH => {"history": ["h"]}
#? why h --set "h.screen_loc=WEST,SOUTH to EAST,NORTH" => {"total": 960}
#? why h --set "h.screen_loc=SOUTHWEST to NORTHEAST" => {"total": 960}
#? why h --set h.screen_loc=50%,50% => {"verdict": "visible"}
#? why h --set h.screen_loc=map:1,1 => {"verdict": "visible"}
#? why h --set h.screen_loc=one,two => exit 2 /screen_loc/
#? pixel 0,95 --set h.pixel_x=20 => {"history": ["h"]}
#? pixel 0,95 --set screen.camera=[32,0] => {"history": ["t", "h"]}
#? why h --against t --set t.layer=900 => {"later": "h", "rule": "sub-plane"}
#? why h --against t --set h.layer=BACKGROUND_LAYER+5 => {"later": "t", "rule": "sub-plane"}
#? why h --against t --set h.plane=-1 => {"later": "t", "rule": "plane"}
#? why h --against t --set t.layer=EFFECTS_LAYER+1 => {"later": "h", "rule": "sub-plane"}
screen: {width: 160, height: 96}
icons:
  red: {size: [32, 32], fill: "#ff0000"}
  blue: {size: [32, 32], fill: "#0000ff"}
  dot: {size: [8, 8], fill: "#00ff00"}
atoms:
  - {id: h, screen_loc: "1,1", icon: dot}
  - {id: t, tile: [2, 1], icon: red}
