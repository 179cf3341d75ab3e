# size, scale, flip, rotation, clip, colors as lists, and inline image data. The icon `quad` has a red top-left pixel,
# a green top-right one, a blue bottom-left one and a white bottom-right one.
#? pixel 10,10 => {"color": "#ff0000ff"}
#? pixel 10,10 --set a.flip=x => {"color": "#00ff00ff"}
#? pixel 10,10 --set a.flip=vertical => {"color": "#0000ffff"}
#? pixel 10,10 --set a.flip=[true,true] => {"color": "#ffffffff"}
#? pixel 10,10 --set a.flip=[false,true] => {"color": "#0000ffff"}
#? pixel 10,10 --set a.flip=2 => {"color": "#0000ffff"}
#? pixel 10,10 --set a.flip=diagonal => exit 2 /flip must be x, y, both/
#? pixel 10,10 --set a.rotation=90 => {"color": "#0000ffff"}
#? pixel 10,10 --set a.rotation=90 --set a.flip=x => {"color": "#ffffffff"}
#? pixel 13,13 --set a.scale=4 => {"color": "#ff0000ff"}
#? pixel 14,13 --set a.scale=4 => {"color": "#00ff00ff"}
#? pixel 9,10 --set a.scale=[-1,1] => {"color": "#ff0000ff"}
#? pixel 10,3 --set a.scale=4 --set screen.anchor=bottom-left => {"color": "#ff0000ff"}
#? pixel 15,19 --set a.size=[6,10] => {"color": "#ffffffff"}
#? why a --set a.size=6x10 --set a.scale=2 => {"verdict": "visible", "total": 240}
#? why a --set a.scale=0 => {"verdict": "hidden", "causes": [{"cause": "transform", "by": "a"}]}
#? why a --set a.size=[0,4] => {"verdict": "hidden", "causes": [{"cause": "transform", "by": "a"}]}
#? pixel 10,10 --set a.color=[128,255,255] => {"color": "#800000ff"}
#? pixel 10,10 --set a.color=[255,255,255,128] => {"color": "#800000ff"}
#? pixel 10,10 --set a.color=[256,0,0] => exit 2 /from 0 to 255/
#? pixel 0,0 --set screen.background=[1,2,3] => {"color": "#010203ff"}
#? why a --set a.clip=[0,0,11,64] => {"shown": 2, "causes": [{"cause": "clipped", "by": "a", "pixels": 2}]}
#? why a --set a.clip=[0,0,11,64] --set a.scale=4 => {"shown": 8, "causes": [{"cause": "clipped", "pixels": 56}]}
#? why a --set a.clip=[10,10,10,10] => {"verdict": "hidden", "causes": [{"cause": "clipped"}]}
#? why a --set a.clip=[0,0,11,64] --set a.blend_mode=BLEND_MULTIPLY => {"causes": [{"cause": "clipped", "pixels": 2}]}
#? pixel 11,10 --set a.clip=[0,0,11,64] => {"color": "#000000ff"}
#? why row => {"shown": 32, "causes": [{"cause": "clipped", "by": "panel", "origin": "ui.c:40"}]}
#? why floor => {"shown": 32, "causes": [{"cause": "covered", "by": "row"}]}
#? why member => {"shown": 16, "causes": [{"cause": "clipped", "by": "member", "pixels": 48}]}
#? pixel 50,0 => {"color": "#00ff00ff"}
#? pixel 52,0 => {"color": "#00ff00ff"}
screen: {width: 64, height: 64, anchor: top-left}
icons:
  quad: {size: 2, rgba: /wAA/wD/AP8AAP///////w==}
  block: {size: 8, fill: [90, 90, 90]}
  file: {base64: R0lGODlhAQABAIAAAAD/AAAAACwAAAAAAQABAAACAkQBADs=}
atoms:
  - {id: a, x: 10, y: 10, icon: quad}
  - {id: floor, x: 40, y: 40, icon: block, layer: 2}
  - id: panel
    x: 40
    y: 16
    clip: {rect: [0, 0, 44, 64], origin: "ui.c:40"}
    overlays: [{id: row, icon: block}]
  - id: target
    x: 0
    y: 50
    icon: {size: 8, fill: [0, 0, 0, 0]}
    appearance_flags: KEEP_TOGETHER
    vis_contents: [{id: member, icon: block, clip: [0, 0, 4, 4]}]
  - {id: named, x: 50, y: 0, icon: file}
  - {id: url, x: 52, y: 0, icon: "data:image/gif;base64,R0lGODlhAQABAIAAAAD/AAAAACwAAAAAAQABAAACAkQBADs="}
