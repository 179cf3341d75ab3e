# An animation is at its start in its event's frame, and ends `time` frames later.
#? pixel 1,30 --frame 5 => {"color": "#ff0000ff"}
#? pixel 1,30 --frame 10 => {"color": "#800000ff"}
#? why fade --frame 14 => {"verdict": "visible"}
#? why fade --frame 15 => {"causes": [{"cause": "alpha", "by": "fade"}]}
#? why fade --frame 15 --set fade.alpha=255 => {"verdict": "visible"}
#? pixel 33,30 --frame 7 => {"color": "#e70000ff"}
#? find "riser is visible" => {"frame": 11}
#? list --frame 10 => {"sprites": {"has": [{"id": "riser", "layer": 4}]}}
#? why slide --frame 10 => {"shown": 32, "causes": [{"cause": "off-screen", "pixels": 32}]}
#? why shrink --frame 15 => {"total": 1024, "causes": [{"cause": "transform", "by": "shrink"}]}
#? diff --frame 0 --to 15 => exit 1 {}
#? diff --frame 0 --to 1 => {}
#? find "fade.alpha < 120" => {"frame": 11}
screen: {width: 128, height: 64}
icons:
  red: {size: [32, 32], fill: "#ff0000"}
  blue: {size: [32, 32], fill: "#0000ff"}
  dot: {size: [8, 8], fill: "#00ff00"}
atoms:
  - {id: fade, x: 0, y: 31, icon: red}
  - {id: sine, x: 32, y: 31, icon: red}
  - {id: riser, x: 64, y: 31, icon: dot}
  - {id: roof, x: 64, y: 31, icon: red, layer: 4}
  - {id: slide, x: 0, y: 63, icon: dot}
  - {id: shrink, x: 64, y: 63, icon: red}
events:
  - {frame: 5, animate: {id: fade, time: 10, to: {alpha: 0}}}
  - {frame: 5, animate: {id: sine, time: 10, easing: SINE_EASING, to: {alpha: 0}}}
  - {frame: 5, animate: {id: riser, time: 10, to: {layer: 5}}}
  - {frame: 5, animate: {id: slide, time: 10, to: {pixel_x: -8}}}
  - {frame: 5, animate: {id: shrink, time: 10, to: {transform: [0, 0, 0, 0, 0, 0]}}}
