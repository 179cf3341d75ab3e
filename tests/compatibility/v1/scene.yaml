spritescope: 1
frames: 8
screen: {width: 64, height: 48, background: "#102030", camera: [0, 0]}
map: {format: side, icon_size: 16}
viewer: {eye: hero, view: 3, see_invisible: 1}
windows: {game: [0, 0, 64, 48], plot: [0, 0, 64, 48], kill: [-8, -8, 72, 56]}
gravity: [0, 0.25]
picture:
  shapes: [{rect: [10, 10, 20, 40], color: "#aa5500", priority: 12}]
icons:
  box: &box {size: [8, 8], fill: "#aa5500"}
  twin: *box
  lamp: {states: {lit: {palette: {y: "#ffd75f"}, pixels: [".yy.", "yyyy"]}}}
atoms:
  - id: hero
    x: 8
    y: 30
    icon: art.dmi
    icon_state: red
    priority: auto
    velocity: [1.5, 0]
    gravity: true
    windows: [game, plot, kill]
    on_attention: bounce
    appearance_flags: KEEP_TOGETHER|RESET_COLOR
    filters: [{type: outline, size: 1, color: red}, {type: alpha, render_source: "*mask"}]
    overlays: [{id: hat, icon: box, layer: FLOAT_LAYER-1, pixel_y: 8, maptext: "<b>hi</b>"}]
    vis_contents: [lamp]
  - {id: lamp, icon: lamp, icon_state: lit, transform: [2, 0, 0, 0, 2, 0]}
  - {id: mask, tile: [1, 1], icon: twin, render_target: "*mask", opacity: 1}
  - {id: plane, screen_loc: "1,1", plane: 0, appearance_flags: [PLANE_MASTER], alpha: 200}
events:
  - {frame: 1, set: {hat: {layer: 5}}}
  - {frame: 1, animate: {id: hero, time: 3, easing: SINE_EASING, to: {alpha: 0}}}
  - {frame: 2, spawn: {id: shot, x: 0, y: 9, icon: box, blend_mode: BLEND_MULTIPLY}}
  - {frame: 3, delete: shot}
