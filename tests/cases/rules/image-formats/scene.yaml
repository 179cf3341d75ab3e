# Icons may be BMP, GIF or JPEG files.
#? pixel 0,0 => {"color": "#ff0000ff"}
#? pixel 1,0 => {"color": "#00ff00ff"}
#? pixel 4,4 => {"color": "#808080ff"}
screen: {width: 16, height: 8}
atoms:
  - {x: 0, y: 0, icon: red.bmp}
  - {x: 1, y: 0, icon: lime.gif}
  - {x: 2, y: 7, icon: gray.jpg}
