# Maptext takes classes from the style sheet. A class outranks a tag, and a style attribute both.
#? pixel 0,27 => {"color": "#ff0000ff"}
#? pixel 32,27 => {"color": "#0000ffff"}
#? pixel 64,27 => {"color": "#008000ff"}
#? pixel 96,27 => {"color": "#ffff00ff"}
frames: 1
screen: {width: 128, height: 32}
viewer:
  style_sheet: "<STYLE>/* { */ .Alert, .other {color: red} span {color: #00f} body {color: yellow}</STYLE>"
atoms:
  - {tile: [1, 1], maptext: "<span class='maptext alert'>H</span>"}
  - {tile: [2, 1], maptext: "<span class=unknown>H</span>"}
  - {tile: [3, 1], maptext: "<span class=alert style='color: rgb(0, 50%, 0)'>H</span>"}
  - {tile: [4, 1], maptext: H}
