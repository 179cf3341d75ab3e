# Flat shapes of different brightness, so that the picture can be read as text.
frames: 40
screen: {width: 32, height: 24, background: "#202020"}
map: {icon_size: 8}
windows: {game: [0, 0, 32, 24], kill: [0, 0, 32, 24]}
icons:
  small: {size: [4, 4], fill: "#ff0000"}
  large: {size: [10, 8], fill: "#a0a0a0"}
  tall: {size: [4, 8], fill: "#606060"}
atoms:
  - {id: rug, icon: large, x: 2, y: 13, layer: 2}
  - {id: pen, icon: small, x: 6, y: 11}
  - {id: table, icon: large, x: 4, y: 11, layer: 3.5}
  - id: hero
    icon: tall
    x: 22
    y: 13
    layer: MOB_LAYER
    appearance_flags: [KEEP_TOGETHER]
    overlays:
      - {id: hat, icon: small, pixel_y: 8}
      - {id: halo, icon: small, pixel_x: 5, appearance_flags: [KEEP_APART]}
  - {id: ghost, icon: small, x: 16, y: 6, invisibility: 50}
  - {id: ball, icon: small, x: 2, y: 21, velocity: [1, 0], windows: [game, kill]}
events:
  - {frame: 5, set: {pen: {layer: 4}}}
