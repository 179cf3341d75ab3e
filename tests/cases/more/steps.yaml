# Events, then motion, then windows.
#? windows --frame 2 => {"objects": {"has": [{"id": "ball", "x": 3, "y": 20.25}]}}
#? windows --frame 0 => {"objects": {"has": [{"id": "gone", "killed": null, "plotted": false}, {"id": "rim", "horizontal": true, "vertical": false}]}}
#? why gone --frame 1 => {"causes": [{"cause": "killed", "since": 1}]}
#? why gone => {"causes": [{"cause": "plot-window"}]}
#? windows --frame 1 => {"objects": {"has": [{"id": "rim", "x": 62, "horizontal": true}]}}
#? windows --frame 2 => {"objects": {"has": [{"id": "rim", "x": 60, "horizontal": true}, {"id": "loop", "x": -8}]}}
#? windows --frame 3 => {"objects": {"has": [{"id": "rim", "x": 58}, {"id": "shot", "x": 11}]}}
#? windows --frame 4 => {"objects": {"has": [{"id": "rim", "x": 56, "horizontal": false}]}}
#? windows --frame 2 --set rim.on_attention=stop => {"objects": {"has": [{"id": "rim", "x": 62}]}}
#? windows --frame 3 --set ball.x=9 => {"objects": {"has": [{"id": "ball", "x": 9}]}}
#? windows --frame 3 --set ball.velocity=[2,0] => {"objects": {"has": [{"id": "ball", "x": 6}]}}
#? why gone --frame 5 --set windows.kill=[-999,-999,999,999] => {"causes": [{"cause": "plot-window"}]}
#? find "gone is killed" => {"frame": 1}
#? find "gone.x >= 100" => {"frame": 1}
#? find "gone.layer changes" => exit 1 {"frame": null}
#? find "rim is horizontal" --frame 3 => exit 1 {"frame": null}
#? find "ball.x > 4" => {"frame": 3}
#? find "ball.x>=4.5" => {"frame": 3}
#? find "shot changes" => {"frame": 3}
#? find "shot changes" --frame 3 --back => exit 1 {"frame": null}
#? find "shot changes" --frame 9 --back => {"frame": 6}
#? find "shot is absent" --frame 3 => {"frame": 6}
#? find "pixel 12,50 changes" => {"frame": 3}
#? find "ball.layer == MOB_LAYER" => {"frame": 7}
#? find "ball.layer changes" => {"frame": 7}
#? find "ball is sleepy" => exit 2 /sleepy/
#? why ball --frame 10 => exit 2 /frame/
#? why ball --at 0.35s => {"frame": 3}
#? why ball --at 0.3s => {"frame": 3}
#? why ball --at 0.7s => {"frame": 7}
#? why ball --at 1:30 => {"frame": 9}
frames: 10
screen: {width: 64, height: 64}
gravity: [0, 0.25]
icons:
  red: {size: [32, 32], fill: "#ff0000"}
  blue: {size: [32, 32], fill: "#0000ff"}
  dot: {size: [8, 8], fill: "#00ff00"}
atoms:
  - {id: ball, x: 0, y: 20, icon: dot, velocity: [1.5, 0], gravity: true, windows: [game]}
  - {id: gone, x: 100, y: 20, icon: dot, windows: [plot, kill]}
  - {id: rim, x: 60, y: 30, icon: dot, velocity: [2, 0], windows: game, on_attention: bounce}
  - {id: loop, x: 60, y: 40, icon: dot, velocity: [2, 0], windows: [game], on_attention: wrap}
events:
  - {frame: 3, spawn: {id: shot, x: 10, y: 52, icon: dot, velocity: [1, 0], windows: [plot]}}
  - {frame: 6, delete: shot}
  - {frame: 7, set: {ball: {layer: 4}}}
